import RLBounds.Npg.Family
import RLBounds.Npg.Lock

/-!
# Bounds that NPG does not meet

## Main results

* `Family.eta_term_lt_gap`: for large `η` the family exceeds `C H log 2 / (η T)`.
* `Lock.linear_lt_gap`: for large `m` the lock exceeds `C H log 2 / (η T) + C' H / T`.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {H T m : Nat} {η C C' : R}

theorem Family.eta_term_lt_gap (hH : 2 ≤ H) (hT : 1 ≤ T) (hη : 0 < η) (hC : 8 * C * log 2 < η) :
    C * H * log 2 / (η * T) <
      gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 := by
  have : (2 : R) ≤ H := by simpa using (cast_le (R := R)).2 hH
  refine lt_of_lt_of_le ?_ (gap_ge_eta_free hH hT η)
  rw [div_lt_div_iff (by positivity) (by positivity)]
  by_slack (η - 8 * C * log 2) * H * T / 2 + (H - 2) * η * T / 2

theorem Lock.log_two_le (hm : 1 ≤ m) : (log 2 : R) ≤ 8 * log (4 * m : R) := by
  have : (1 : R) ≤ m := one_le_cast.2 hm
  have := log_le_log (x := (2 : R)) (y := 4 * m) (by grind) (by grind)
  have := half_le_log_two (R := R)
  grind

theorem Lock.step_pos (hm : 1 ≤ m) (hη : 8 * log (4 * m : R) ≤ η) : 0 < η :=
  lt_of_lt_of_le (log_pos (by grind)) (le_trans (log_two_le hm) hη)

theorem Lock.linear_lt_gap (hm : 1 ≤ m) (hT : m ≤ T) (hη : 8 * log (4 * m : R) ≤ η)
    (hC : 24 * (|C| + |C'|) < m) :
    C * (2 * m + 1) * log 2 / (η * T) + C' * (2 * m + 1) / T <
      gap (hardLock m η T hm hT) (npgPol (hardLock m η T hm hT) η T) 1 0 := by
  have hpos := step_pos hm hη
  have hm1 : (1 : R) ≤ m := one_le_cast.2 hm
  have hT0 : (0 : R) < T := by positivity
  have hratio : C * (log 2 / η) ≤ |C| * 1 :=
    mul_le_mul (le_abs_self C) ((div_le_one hpos).2 (le_trans (log_two_le hm) hη))
      (by positivity) (abs_nonneg C)
  have hconst : C * (log 2 / η) + C' < m / 24 := by have := le_abs_self C'; grind
  have hlin : (C * (log 2 / η) + C') * (2 * m + 1) < (m : R) ^ 2 / 8 :=
    lt_of_lt_of_le (mul_lt_mul_of_pos_right hconst (by grind)) (by by_slack (m : R) * (m - 1) / 24)
  calc C * (2 * m + 1) * log 2 / (η * T) + C' * (2 * m + 1) / T
      = (C * (log 2 / η) + C') * (2 * m + 1) / T := by clear hC hratio hconst hlin; grind
    _ < (m : R) ^ 2 / 8 / T := (div_lt_div_iff hT0 hT0).2 (mul_lt_mul_of_pos_right hlin hT0)
    _ = (m : R) ^ 2 / (8 * T) := by clear hC hratio hconst hlin; grind
    _ ≤ _ := gap_ge hm hT hη

end RLBounds
