import RLBounds.Npg.Basic

/-!
# Forks

At a *fork* one action goes on to the next layer, and every other is worth `w` for certain. All the
hard instances are built from forks.

## Main results

* `IsFork.V_npgPol`: the value of an iterate at a fork with two actions.
* `IsFork.gap_npgPol_of_tie`: if `w = V* - C_T / T`, the logits tie at iterate `T`. This turns a
  cumulative gap into a last-iterate gap.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {H S A h T : Nat} {s : Fin S} {w η : R}

/-- At layer `h` and state `s`, action `stay` pays nothing and keeps the state, and every other
action is worth `w` whatever the policy. -/
structure IsFork (M : MDP R H S A) (h : Nat) (s : Fin S) (stay : Fin A) (w : R) : Prop where
  layer_le : h ≤ H
  backup_stay : ∀ v, M.backup v h s stay = v s
  Q_leave : ∀ π, IsPolicy π → ∀ a, a ≠ stay → Q M π h s a = w

namespace IsFork

variable {M : MDP R H S A} {stay : Fin A}

theorem congr {w' : R} (hf : IsFork M h s stay w) (hw : w = w') : IsFork M h s stay w' := hw ▸ hf

theorem Q_stay (hf : IsFork M h s stay w) (π : Policy R S A) :
    Q M π h s stay = V M π (h + 1) s :=
  hf.backup_stay _

theorem V_eq (hf : IsFork M h s stay w) {π : Policy R S A} (hπ : IsPolicy π) :
    V M π h s = w + π h s stay * (V M π (h + 1) s - w) := by
  rw [M.V_eq_sum_Q π hf.layer_le, (hπ h s).sum_mul_eq_add stay (hf.Q_leave π hπ), hf.Q_stay]

theorem Vstar_eq (hf : IsFork M h s stay w) (hw : w ≤ Vstar M (h + 1) s) :
    Vstar M h s = Vstar M (h + 1) s := by
  have hstay : Qstar M h s stay = Vstar M (h + 1) s := hf.backup_stay _
  have hleave := hf.Q_leave _ M.optimalPol_isPolicy
  rw [M.Q_optimalPol hf.layer_le] at hleave
  rw [M.Vstar_eq_maxFin hf.layer_le, maxFin_eq stay fun a => by grind, hstay]

theorem V_npgPol {M : MDP R H S 2} (hf : IsFork M h s 0 w) (η : R) (t : Nat) :
    V M (npgPol M η t) h s = w + sigmoid (η * ∑ k < t, (V M (npgPol M η k) (h + 1) s - w)) *
      (V M (npgPol M η t) (h + 1) s - w) := by
  rw [hf.V_eq (M.npgPol_isPolicy η t), M.npgPol_eq_sigmoid η t h s (b := 1) (by decide)]
  simp only [hf.Q_stay, hf.Q_leave _ (M.npgPol_isPolicy η _) 1 (by decide)]

/-- If leaving is worth the average value of the iterates before `T`, iterate `T` is uniform. -/
theorem npgPol_of_tie (hT : 1 ≤ T)
    (hf : IsFork M h s stay (Vstar M (h + 1) s - cumulativeGap M η T (h + 1) s / T)) (a : Fin A) :
    npgPol M η T h s a = 1 / A := by
  refine softmax_of_forall_eq (c := η * ∑ t < T, V M (npgPol M η t) (h + 1) s) (fun b => ?_) a
  rw [M.npgLogit_eq_cumulative]
  by_cases hb : b = stay
  · simp only [hb, hf.Q_stay]
  · have : (T : R) ≠ 0 := by positivity
    simp only [hf.Q_leave _ (M.npgPol_isPolicy η _) b hb, sumRange_const, cumulativeGap, gap,
      sumRange_sub_distrib]
    grind

theorem gap_npgPol_of_tie (hT : 1 ≤ T)
    (hf : IsFork M h s stay (Vstar M (h + 1) s - cumulativeGap M η T (h + 1) s / T)) :
    gap M (npgPol M η T) h s =
      (gap M (npgPol M η T) (h + 1) s + (A - 1) * (cumulativeGap M η T (h + 1) s / T)) / A := by
  have := M.cumulativeGap_div_mem η hT (h := h + 1) (by omega) (Nat.succ_le_succ hf.layer_le) s
  have : (A : R) ≠ 0 := ne_of_gt (cast_pos.2 stay.pos)
  rw [gap, gap, hf.Vstar_eq (by grind),
    hf.V_eq (M.npgPol_isPolicy η T), hf.npgPol_of_tie hT]
  grind

/-- With two actions, the gap at a tied fork is at least half the average gap below it. -/
theorem le_gap_npgPol_of_tie {M : MDP R H S 2} {C : R} (hT : 1 ≤ T)
    (hf : IsFork M h s 0 (Vstar M (h + 1) s - cumulativeGap M η T (h + 1) s / T))
    (hC : C ≤ cumulativeGap M η T (h + 1) s) : C / T / 2 ≤ gap M (npgPol M η T) h s := by
  have := M.gap_nonneg (M.npgPol_isPolicy η T) (h := h + 1) (by omega)
    (Nat.succ_le_succ hf.layer_le) s
  have := div_le_div_of_nonneg_right hC (cast_nonneg T)
  rw [hf.gap_npgPol_of_tie hT, cast_ofNat]
  grind

end IsFork

end RLBounds
