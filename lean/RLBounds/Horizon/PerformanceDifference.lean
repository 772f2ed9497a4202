import RLBounds.Horizon.Value

/-!
# The performance-difference lemma

## Main results

* `MDP.gap_eq_expected_gap_add_advantage`: a gap is the next layer's gap plus an advantage.
* `MDP.performance_difference`: the difference of two policies' values is the expected sum, under
  the first, of the advantages of the second.
-/

namespace RLBounds.MDP

variable {R : Type} [OrderedField R] {H S A h : Nat} (M : MDP R H S A) {π' : Policy R S A}

theorem gap_eq_expected_gap_add_advantage (π : Policy R S A) {s : Fin S} {a : Fin A}
    (ha : Qstar M h s a = Vstar M h s) :
    gap M π h s = ∑ n, M.transition h s a n * gap M π (h + 1) n + advantage M π h s a := by
  have := M.backup_sub_backup (Vstar M (h + 1)) (V M π (h + 1)) h s a
  simp only [gap, advantage, Q, Qstar] at *
  grind

/-- With two actions, the advantage of one is its lead times the probability of the other. -/
theorem advantage_eq_of_two_actions (M : MDP R H S 2) {π : Policy R S 2} (hπ : IsPolicy π)
    (hH : h ≤ H) (s : Fin S) {a b : Fin 2} (hab : a ≠ b) :
    advantage M π h s a = π h s b * (Q M π h s a - Q M π h s b) := by
  rw [advantage, M.V_eq_sum_Q π hH,
    (hπ h s).sum_mul_eq_add (c := Q M π h s a) b fun c hc => congrArg _ (by omega)]
  grind

/-- The performance-difference lemma for one layer. -/
theorem V_sub_V (hπ' : IsPolicy π') (π : Policy R S A) (hH : h ≤ H) (s : Fin S) :
    V M π' h s - V M π h s = ∑ a, π' h s a * advantage M π h s a +
      ∑ n, (∑ a, π' h s a * M.transition h s a n) * (V M π' (h + 1) n - V M π (h + 1) n) := by
  simp only [sum_mul, mul_assoc]
  rw [sum_comm]
  simp only [← mul_sum, ← backup_sub_backup]
  simp only [advantage, mul_sub, sum_sub_distrib, (hπ' h s).sum_mul_const, M.V_eq_sum_Q π' hH, Q]
  grind

/-- The performance-difference lemma, stopped after `k` layers. -/
private theorem V_sub_V_eq_add (hπ' : IsPolicy π') (π : Policy R S A) (s : Fin S) (k : Nat)
    (hk : h + k ≤ H + 1) :
    V M π' h s - V M π h s =
      ∑ i < k, ∑ x, occupancy M π' h s i x * ∑ a, π' (h + i) x a * advantage M π (h + i) x a +
        ∑ x, occupancy M π' h s k x * (V M π' (h + k) x - V M π (h + k) x) := by
  induction k with
  | zero => simp [occupancy, sum_single_mul]
  | succ k ih =>
    rw [ih (by omega), sumRange_succ, add_assoc]
    simp only [M.V_sub_V hπ' π (h := h + k) (by omega), mul_add, sum_add_distrib, occupancy]
    congr 2
    simp only [sum_mul (n := S), mul_sum (n := S), mul_assoc]
    exact sum_comm _

/-- The **performance-difference lemma**. -/
theorem performance_difference (hπ' : IsPolicy π') (π : Policy R S A) (hH : h ≤ H + 1)
    (s : Fin S) :
    V M π' h s - V M π h s = ∑ i < H + 1 - h, ∑ x,
      occupancy M π' h s i x * ∑ a, π' (h + i) x a * advantage M π (h + i) x a := by
  simpa [Nat.add_sub_cancel' hH] using M.V_sub_V_eq_add (h := h) hπ' π s (H + 1 - h) (by omega)

end RLBounds.MDP
