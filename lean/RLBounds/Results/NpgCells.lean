import RLBounds.Results.NpgLowerBounds

/-!
# Single cells of the lower bounds

These statements range over finitely many points, so the simulator must prove them outright.

## Main results

* `amplified_gap_cells`: exact gaps at `η = log q`, where every iterate that they need is rational.
* `lock_gap_cells`, `twoStateLock_gap_cells`: the locks up to horizons `65` and `57`.
-/

namespace RLBounds

private theorem lastGap_log {q : Real} (hq : 0 < q) (H T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T) :
    lastGap (hardFamily H (log q) T hH hT) (log q) T =
      ((H - 1) / (1 + q ^ T) + (H - 1) * (∑ t < T, 1 / (1 + q ^ t)) / T) / 2 := by
  simp only [amplified_gap_eq, mistakes, mul_comm (log q), exp_nat_mul, exp_log hq]

/-- Exact gaps of the amplified family. -/
theorem amplified_gap_cells :
    lastGap (hardFamily 2 (log 3) 1 (by decide) (by decide)) (log 3) 1 = 3 / 8 ∧
    lastGap (hardFamily 3 (log 2) 2 (by decide) (by decide)) (log 2) 2 = 37 / 60 ∧
    lastGap (hardFamily 4 (log 2) 5 (by decide) (by decide)) (log 2) 5 = 22801 / 56100 ∧
    lastGap (hardFamily 6 (log (3 / 2)) 3 (by decide) (by decide)) (log (3 / 2)) 3 = 1723 / 1092 ∧
    lastGap (hardFamily 12 (log 10) 3 (by decide) (by decide)) (log 10) 3 = 40697 / 36764 := by
  refine ⟨?_, ?_, ?_, ?_, ?_⟩ <;> rw [lastGap_log (by grind)] <;>
    simp only [sumRange_succ, sumRange_zero, cast_ofNat] <;> grind

private theorem log_128_le : log (128 : Real) ≤ 5 := by
  have h : (2 : Real) ≤ exp (5 / 7) :=
    calc (2 : Real) ≤ (5 / 84 + 1) ^ 12 := by grind
      _ ≤ exp (5 / 84) ^ 12 := pow_le_pow_left (by grind) (add_one_le_exp _) 12
      _ = exp (5 / 7) := by rw [← exp_nat_mul, cast_ofNat]; congr 1; grind
  have := (log_le_iff_le_exp (by grind)).2 h
  rw [show (128 : Real) = 2 ^ 7 by grind, log_pow (by grind), cast_ofNat]
  grind

/-- The lock at `η = 40`, for the horizons `3, 5, 9, 17, 33` and `65`. -/
theorem lock_gap_cells (m T : Nat) (hgrid : m ∈ [1, 2, 4, 8, 16, 32]) (_hT : T ∈ [m, 3 * m])
    (hm : 1 ≤ m) (hT : m ≤ T) :
    (m : Real) ^ 2 / (8 * T) ≤ lastGap (hardLock m 40 T hm hT) 40 T := by
  have : (m : Real) ≤ 32 := by simpa using (cast_le (R := Real)).2 (show m ≤ 32 by grind)
  have := le_trans (log_le_log (x := (4 * m : Real)) (by positivity) (by grind)) log_128_le
  exact lock_gap_ge m 40 T hm hT (by grind)

theorem lock_gap_cells_witness :
    ∃ m T : Nat, m ∈ [1, 2, 4, 8, 16, 32] ∧ T ∈ [m, 3 * m] ∧ 1 ≤ m ∧ m ≤ T :=
  ⟨32, 32, by decide⟩

/-- The two-state lock at small and large step sizes, for the horizons `15, 29` and `57`. -/
theorem twoStateLock_gap_cells (r : Nat) (η : Real) (T : Nat) (_hr : r ∈ [1, 2, 4])
    (hη : η ∈ [1 / 10, 1, 40]) (_hT : T ∈ [r, 3 * r]) (hr : 1 ≤ r) (hT : r ≤ T) :
    (14 * r : Real) ^ 2 / (200 * T) ≤ lastGap (hardTwoStateLock r η T hr hT) η T :=
  twoStateLock_gap_ge r η T hr hT <| by
    simp only [List.mem_cons, List.not_mem_nil, or_false] at hη
    rcases hη with rfl | rfl | rfl <;> positivity

theorem twoStateLock_gap_cells_witness : ∃ (r : Nat) (η : Real) (T : Nat),
    r ∈ [1, 2, 4] ∧ η ∈ [1 / 10, 1, 40] ∧ T ∈ [r, 3 * r] ∧ 1 ≤ r ∧ r ≤ T :=
  ⟨4, 1, 4, by decide, by simp, by decide⟩

end RLBounds
