import RLBounds.Horizon.Value
import RLBounds.Npg.Softmax

/-!
# NPG is exponential weights on the cumulative action values

## Main results

* `MDP.npgPol_zero`, `MDP.npgPol_succ`, `MDP.npgPol_isPolicy`: the definition by logits is the
  multiplicative update from the uniform policy.
* `MDP.npgLogit_eq_cumulative`: `Lₜ = η ∑ k < t, Qₖ`.
* `MDP.npgPol_eq_sigmoid`: the iterates with two actions.
-/

namespace RLBounds.MDP

variable {R : Type} [ExpField R] {H S A h T : Nat} (M : MDP R H S A) (η : R)

theorem npgPol_isPolicy (t : Nat) : IsPolicy (npgPol M η t) :=
  fun _ _ => softmax_isDistribution M.actions_pos _

theorem npgPol_zero : npgPol M η 0 = uniformPol M := by
  funext h s a
  exact softmax_of_forall_eq (fun _ => rfl) a

theorem npgLogit_succ (t h : Nat) (s : Fin S) :
    npgLogit M η (t + 1) h s = fun a => npgLogit M η t h s a + η * Q M (npgPol M η t) h s a := rfl

theorem npgPol_succ (t h : Nat) (s : Fin S) (a : Fin A) :
    npgPol M η (t + 1) h s a = npgPol M η t h s a * exp (η * Q M (npgPol M η t) h s a) /
      ∑ b, npgPol M η t h s b * exp (η * Q M (npgPol M η t) h s b) :=
  softmax_add _ _ a

theorem npgLogit_eq_cumulative (t h : Nat) (s : Fin S) (a : Fin A) :
    npgLogit M η t h s a = η * ∑ k < t, Q M (npgPol M η k) h s a := by
  induction t with
  | zero => simp [npgLogit]
  | succ t ih => rw [npgLogit_succ, sumRange_succ, mul_add, ← ih]

theorem npgPol_eq_sigmoid (M : MDP R H S 2) (η : R) (t h : Nat) (s : Fin S) {a b : Fin 2}
    (hab : a ≠ b) : npgPol M η t h s a =
      sigmoid (η * ∑ k < t, (Q M (npgPol M η k) h s a - Q M (npgPol M η k) h s b)) := by
  simp only [npgPol, softmax_eq_sigmoid _ hab, npgLogit_eq_cumulative, sumRange_sub_distrib,
    mul_sub]

/-! ### The cumulative gap -/

theorem cumulativeGap_mono {T' : Nat} (h1 : 1 ≤ h) (hH : h ≤ H + 1) (hT : T ≤ T') (s : Fin S) :
    cumulativeGap M η T h s ≤ cumulativeGap M η T' h s :=
  sumRange_mono (fun t => M.gap_nonneg (M.npgPol_isPolicy η t) h1 hH s) hT

/-- The average gap lies between `0` and the optimal value. -/
theorem cumulativeGap_div_mem (hT : 1 ≤ T) (h1 : 1 ≤ h) (hH : h ≤ H + 1) (s : Fin S) :
    0 ≤ cumulativeGap M η T h s / T ∧ cumulativeGap M η T h s / T ≤ Vstar M h s := by
  refine ⟨div_nonneg (M.cumulativeGap_mono η h1 hH T.zero_le s) (cast_nonneg T), ?_⟩
  rw [div_le_iff (cast_pos.2 hT), mul_comm, ← sumRange_const]
  exact sumRange_le_sumRange fun t _ => by
    have := M.V_mem (M.npgPol_isPolicy η t) h1 hH s
    grind [gap]

/-- The average gap, as a share of an optimal value `v`, lies in `[0, 1]`. -/
theorem cumulativeGap_div_div_mem {v : R} {s : Fin S} (hT : 1 ≤ T) (h1 : 1 ≤ h) (hH : h ≤ H + 1)
    (hv : Vstar M h s = v) (hpos : 0 < v) :
    0 ≤ cumulativeGap M η T h s / T / v ∧ cumulativeGap M η T h s / T / v ≤ 1 :=
  have hC := M.cumulativeGap_div_mem η hT h1 hH s
  ⟨div_nonneg hC.1 (le_of_lt hpos), (div_le_one hpos).2 (hv ▸ hC.2)⟩

end RLBounds.MDP
