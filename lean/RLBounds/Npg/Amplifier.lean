import RLBounds.Npg.Embedding
import RLBounds.Npg.Fork

/-!
# The amplifier on top of any MDP

One more layer turns the cumulative gap of an MDP into the gap of a single iterate.

## Main definitions

* `withLane M w`: a fork between `M` and a flat lane that is worth `w`.
* `amplifier M η T s`: that MDP with `w = V* - C_T / T`.

## Main results

* `MDP.amplifier_gap_eq`: its gap is `(gap_T + (A - 1) C_T / T) / A`.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {H S A T : Nat}

/-- `M` below a new layer, and beside a new state `S` that pays `w / H` a layer. At the new layer
action `0` keeps the state, and the others move to `S`. -/
def withLane (M : MDP R H S A) (w : R) (hw : 0 ≤ w ∧ w ≤ H) : MDP R (H + 1) (S + 1) A where
  reward h s a :=
    if h = 1 then 0 else if hs : s.val < S then M.reward (h - 1) ⟨s, hs⟩ a else w / H
  transition h s a n :=
    if h = 1 then (if n = (if a.val = 0 then s else Fin.last S) then 1 else 0)
    else if hs : s.val < S then
      (if hn : n.val < S then M.transition (h - 1) ⟨s, hs⟩ a ⟨n, hn⟩ else 0)
    else if n = s then 1 else 0
  actions_pos := M.actions_pos
  reward_mem h h1 hH s a := by
    split
    · grind
    split
    · exact M.reward_mem (h - 1) (by omega) (by omega) _ a
    · exact ⟨div_nonneg hw.1 (cast_nonneg H), (div_le_one (cast_pos.2 (by omega))).2 hw.2⟩
  transition_isDistribution h h1 hH s a := by
    split
    · exact isDistribution_single _
    split
    next hs =>
      have hP := M.transition_isDistribution (h - 1) (by omega) (by omega) ⟨s, hs⟩ a
      exact ⟨fun n => by split <;> simp [hP.nonneg], by simp [sum_castSucc, hP.sum_eq_one]⟩
    next => exact isDistribution_single _

namespace MDP

variable (M : MDP R H S A)

/-- The average value of the iterates before `T` lies in `[0, H]`. -/
theorem Vstar_sub_cumulativeGap_div_mem (η : R) (hT : 1 ≤ T) (s : Fin S) :
    0 ≤ Vstar M 1 s - cumulativeGap M η T 1 s / T ∧
      Vstar M 1 s - cumulativeGap M η T 1 s / T ≤ H := by
  have := M.cumulativeGap_div_mem η hT (Nat.le_refl 1) (by omega) s
  have := M.Vstar_mem (Nat.le_refl 1) (by omega) s
  rw [cast_one] at this
  grind

end MDP

/-- `M` below a fork whose logits at state `s` tie at iterate `T`. -/
def amplifier (M : MDP R H S A) (η : R) (T : Nat) (s : Fin S) (hT : 1 ≤ T) :
    MDP R (H + 1) (S + 1) A :=
  withLane M (Vstar M 1 s - cumulativeGap M η T 1 s / T) (M.Vstar_sub_cumulativeGap_div_mem η hT s)

namespace MDP

variable (M : MDP R H S A) {w : R} (hw : 0 ≤ w ∧ w ≤ H)

theorem embeds_withLane : Embeds 1 M (withLane M w hw) Fin.castSucc 1 := by
  intro h h1 _ v s a
  simp [backup, withLane, sum_castSucc, show h ≠ 0 by omega]

theorem V_withLane_lane {π : Policy R (S + 1) A} (hπ : IsPolicy π) :
    V (withLane M w hw) π 2 (Fin.last S) = w := by
  rw [V_of_absorbing _ hπ (H + 1 + 1) (w / H) (by omega) (by omega) fun i _ _ v a => by
    simp [backup, withLane, sum_single_mul, show i ≠ 1 by omega], V_last]
  simp
  grind

theorem isFork_withLane (s : Fin S) :
    IsFork (withLane M w hw) 1 s.castSucc ⟨0, M.actions_pos⟩ w where
  layer_le := by omega
  backup_stay v := by simp [backup, withLane, sum_single_mul]
  Q_leave π hπ a ha := by
    refine Eq.trans ?_ (M.V_withLane_lane hw hπ)
    rw [Q]
    generalize V (withLane M w hw) π 2 = v
    simp [backup, withLane, sum_single_mul, Fin.val_ne_of_ne ha]

theorem amplifier_gap_eq (η : R) (hT : 1 ≤ T) (s : Fin S) :
    gap (amplifier M η T s hT) (npgPol (amplifier M η T s hT) η T) 1 s.castSucc =
      (gap M (npgPol M η T) 1 s + (A - 1) * (cumulativeGap M η T 1 s / T)) / A := by
  have he : Embeds 1 M (amplifier M η T s hT) Fin.castSucc 1 := M.embeds_withLane _
  have hC := he.cumulativeGap_eq η T (Nat.le_refl 1) (by omega) s
  rw [IsFork.gap_npgPol_of_tie (stay := ⟨0, M.actions_pos⟩) hT, hC,
    he.gap_npgPol η T (Nat.le_refl 1) (by omega)]
  rw [hC, he.Vstar_eq (Nat.le_refl 1) (by omega)]
  exact M.isFork_withLane _ s

end MDP

end RLBounds
