import RLBounds.Npg.Basic

/-!
# NPG on a part of an MDP

What NPG does at a layer and state depends only on what can be reached from there. So a layer that
is put on top of an MDP can be tuned to the run below it without changing that run.

## Main results

* `Embeds.gap_npgPol`, `Embeds.cumulativeGap_eq`: an embedded MDP keeps its gaps.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {H S S' A k h₀ h : Nat}

/-- From layer `h₀` on, `M` is a closed part of `N`: its layer `h` and state `s` are the layer
`h + k` and state `f s` of `N`. -/
def Embeds (k : Nat) (M : MDP R H S A) (N : MDP R (H + k) S' A) (f : Fin S → Fin S') (h₀ : Nat) :
    Prop :=
  ∀ h, h₀ ≤ h → h ≤ H → ∀ v s a, N.backup v (h + k) (f s) a = M.backup (fun n => v (f n)) h s a

namespace Embeds

variable {M : MDP R H S A} {N : MDP R (H + k) S' A} {f : Fin S → Fin S'}

theorem Vstar_eq (he : Embeds k M N f h₀) (hlo : h₀ ≤ h) (hH : h ≤ H + 1) :
    ∀ s, Vstar N (h + k) (f s) = Vstar M h s := by
  refine layer_induction (motive := fun h => ∀ s, Vstar N (h + k) (f s) = Vstar M h s)
    (by simp [Nat.add_right_comm H 1 k]) (fun h hlo hH ih s => ?_) h hlo hH
  rw [N.Vstar_eq_maxFin (by omega), M.Vstar_eq_maxFin hH]
  congr 1
  funext a
  simp only [Qstar, he h hlo hH, Nat.add_right_comm h k 1, ih]

theorem V_npgPol (he : Embeds k M N f h₀) (η : R) (hlo : h₀ ≤ h) (hH : h ≤ H + 1) :
    ∀ t s, V N (npgPol N η t) (h + k) (f s) = V M (npgPol M η t) h s := by
  refine layer_induction
    (motive := fun h => ∀ t s, V N (npgPol N η t) (h + k) (f s) = V M (npgPol M η t) h s)
    (by simp [Nat.add_right_comm H 1 k]) (fun h hlo hH ih t s => ?_) h hlo hH
  have hQ (t a) : Q N (npgPol N η t) (h + k) (f s) a = Q M (npgPol M η t) h s a := by
    simp only [Q, he h hlo hH, Nat.add_right_comm h k 1, ih]
  have hπ : npgPol N η t (h + k) (f s) = npgPol M η t h s :=
    congrArg softmax (funext fun a => by simp only [MDP.npgLogit_eq_cumulative, hQ])
  rw [N.V_eq_sum_Q _ (by omega), M.V_eq_sum_Q _ hH]
  simp only [hQ, hπ]

theorem gap_npgPol (he : Embeds k M N f h₀) (η : R) (t : Nat) (hlo : h₀ ≤ h) (hH : h ≤ H + 1)
    (s : Fin S) : gap N (npgPol N η t) (h + k) (f s) = gap M (npgPol M η t) h s := by
  rw [gap, gap, he.Vstar_eq hlo hH, he.V_npgPol η hlo hH]

theorem cumulativeGap_eq (he : Embeds k M N f h₀) (η : R) (T : Nat) (hlo : h₀ ≤ h) (hH : h ≤ H + 1)
    (s : Fin S) : cumulativeGap N η T (h + k) (f s) = cumulativeGap M η T h s :=
  sumRange_congr fun t _ => he.gap_npgPol η t hlo hH s

end Embeds

end RLBounds
