import RLBounds.Foundation.Tactic

/-!
# The exponential, the logarithm and the square root

Everything here follows from the laws of `ExpField`, without series or derivatives.

## Main results

* `exp_le_exp`, `log_le_log`, `sqrt_le_sqrt`: monotonicity.
* `log_le_sub_one`, `one_sub_inv_le_log`: the tangent bounds.
* `exp_one_lt_three`, `half_le_log_two`: numerical bounds.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {x y : R}

/-! ### The exponential -/

@[simp] theorem exp_zero : exp (0 : R) = 1 := by
  have h := exp_add (0 : R) 0
  have : (1 : R) ≤ exp 0 := by simpa using add_one_le_exp (0 : R)
  rw [add_zero] at h
  exact le_antisymm (le_of_mul_le_mul_left (a := exp 0) (by grind) (by grind)) this

theorem exp_mul_exp_neg (x : R) : exp x * exp (-x) = 1 := by
  rw [← exp_add, ← sub_eq_add_neg, sub_self, exp_zero]

theorem exp_half_mul_self (x : R) : exp (x / 2) * exp (x / 2) = exp x := by
  rw [← exp_add]; congr 1; grind

theorem exp_ne_zero (x : R) : exp x ≠ 0 := by have := exp_mul_exp_neg x; grind
theorem exp_nonneg (x : R) : 0 ≤ exp x := exp_half_mul_self x ▸ mul_self_nonneg _
theorem exp_pos (x : R) : 0 < exp x := by have := exp_nonneg x; have := exp_ne_zero x; grind

theorem exp_neg (x : R) : exp (-x) = (exp x)⁻¹ :=
  Lean.Grind.Field.eq_inv_of_mul_eq_one (mul_comm _ (exp x) ▸ exp_mul_exp_neg x)

theorem exp_sub (x y : R) : exp (x - y) = exp x / exp y := by
  rw [sub_eq_add_neg, exp_add, exp_neg, div_eq_mul_inv]

theorem exp_nat_mul (x : R) (n : Nat) : exp (n * x) = exp x ^ n := by
  induction n with
  | zero => simp
  | succ n ih => rw [cast_succ, add_mul, one_mul, exp_add, ih, pow_succ]

theorem exp_lt_exp_of_lt (h : x < y) : exp x < exp y := by
  have : 1 < exp (y - x) := by have := add_one_le_exp (y - x); grind
  rwa [exp_sub, lt_div_iff (exp_pos x), one_mul] at this

theorem exp_le_exp : exp x ≤ exp y ↔ x ≤ y := by
  have := @exp_lt_exp_of_lt R _ x y
  have := @exp_lt_exp_of_lt R _ y x
  grind

theorem exp_lt_exp : exp x < exp y ↔ x < y := by rw [← not_le, exp_le_exp, not_le]

theorem exp_injective (h : exp x = exp y) : x = y :=
  le_antisymm (exp_le_exp.1 (le_of_eq h)) (exp_le_exp.1 (le_of_eq h.symm))

theorem one_le_exp (h : 0 ≤ x) : 1 ≤ exp x := exp_zero (R := R) ▸ exp_le_exp.2 h
theorem one_lt_exp (h : 0 < x) : 1 < exp x := exp_zero (R := R) ▸ exp_lt_exp.2 h
theorem exp_le_one (h : x ≤ 0) : exp x ≤ 1 := exp_zero (R := R) ▸ exp_le_exp.2 h
theorem two_le_exp_one : (2 : R) ≤ exp 1 := by have := add_one_le_exp (1 : R); grind

theorem exp_le_one_div_one_sub (h : x < 1) : exp x ≤ 1 / (1 - x) := by
  have := mul_le_mul_of_nonneg_left (add_one_le_exp (-x)) (exp_nonneg x)
  rw [exp_mul_exp_neg] at this
  exact (le_div_iff (sub_pos.2 h)).2 (by grind)

theorem exp_one_lt_three : exp (1 : R) < 3 :=
  calc exp (1 : R) = exp (1 / 6) ^ 6 := by rw [← exp_nat_mul, cast_ofNat]; congr 1; grind
    _ ≤ (6 / 5) ^ 6 := pow_le_pow_left (exp_nonneg _)
        (le_trans (exp_le_one_div_one_sub (by grind)) (by grind)) 6
    _ < 3 := by grind

/-! ### The logarithm -/

attribute [simp] ExpField.log_zero

@[simp] theorem log_exp (x : R) : log (exp x) = x := exp_injective (exp_log (exp_pos x))
@[simp] theorem log_one : log (1 : R) = 0 := by rw [← exp_zero, log_exp]

theorem log_mul (hx : 0 < x) (hy : 0 < y) : log (x * y) = log x + log y := by
  rw [← log_exp (log x + log y), exp_add, exp_log hx, exp_log hy]

theorem log_inv (hx : 0 < x) : log x⁻¹ = -log x := by
  rw [← log_exp (-log x), exp_neg, exp_log hx]

theorem log_div (hx : 0 < x) (hy : 0 < y) : log (x / y) = log x - log y := by
  rw [← log_exp (log x - log y), exp_sub, exp_log hx, exp_log hy]

theorem log_pow (hx : 0 < x) (n : Nat) : log (x ^ n) = n * log x := by
  rw [← log_exp (n * log x), exp_nat_mul, exp_log hx]

theorem log_le_iff_le_exp (hx : 0 < x) : log x ≤ y ↔ x ≤ exp y := by rw [← exp_le_exp, exp_log hx]
theorem le_log_iff_exp_le (hy : 0 < y) : x ≤ log y ↔ exp x ≤ y := by rw [← exp_le_exp, exp_log hy]

theorem log_le_log_iff (hx : 0 < x) (hy : 0 < y) : log x ≤ log y ↔ x ≤ y := by
  rw [log_le_iff_le_exp hx, exp_log hy]

theorem log_le_log (hx : 0 < x) (h : x ≤ y) : log x ≤ log y :=
  (log_le_log_iff hx (lt_of_lt_of_le hx h)).2 h

theorem log_lt_log (hx : 0 < x) (h : x < y) : log x < log y := by
  rwa [← not_le, log_le_log_iff (lt_trans hx h) hx, not_le]

theorem log_nonneg (h : 1 ≤ x) : 0 ≤ log x := log_one (R := R) ▸ log_le_log zero_lt_one h
theorem log_pos (h : 1 < x) : 0 < log x := log_one (R := R) ▸ log_lt_log zero_lt_one h
theorem log_nonpos (hx : 0 < x) (h : x ≤ 1) : log x ≤ 0 := log_one (R := R) ▸ log_le_log hx h

theorem log_le_sub_one (hx : 0 < x) : log x ≤ x - 1 := by
  have := add_one_le_exp (log x)
  rw [exp_log hx] at this
  grind

theorem one_sub_inv_le_log (hx : 0 < x) : 1 - x⁻¹ ≤ log x := by
  have := log_le_sub_one (inv_pos.2 hx)
  rw [log_inv hx] at this
  grind

theorem half_le_log_two : (1 / 2 : R) ≤ log 2 := by
  have := one_sub_inv_le_log (x := (2 : R)) (by grind)
  grind

/-! ### The square root -/

theorem sqrt_of_nonpos (h : x ≤ 0) : sqrt x = 0 := if_neg (not_lt.2 h)
@[simp] theorem sqrt_zero : sqrt (0 : R) = 0 := sqrt_of_nonpos le_rfl
theorem sqrt_pos (h : 0 < x) : 0 < sqrt x := by rw [sqrt, if_pos h]; exact exp_pos _

theorem sqrt_nonneg (x : R) : 0 ≤ sqrt x := by
  unfold sqrt; split
  · exact exp_nonneg _
  · exact le_rfl

theorem mul_self_sqrt (h : 0 ≤ x) : sqrt x * sqrt x = x := by
  unfold sqrt; split
  · rw [exp_half_mul_self, exp_log ‹_›]
  · grind

theorem sq_sqrt (h : 0 ≤ x) : sqrt x ^ 2 = x := by rw [pow_two, mul_self_sqrt h]

theorem le_sqrt_of_sq_le (h : x ^ 2 ≤ y) : x ≤ sqrt y :=
  le_of_sq_le_sq (by rwa [sq_sqrt (le_trans (sq_nonneg x) h)]) (sqrt_nonneg y)

theorem sqrt_le_of_le_sq (hy : 0 ≤ y) (h : x ≤ y ^ 2) : sqrt x ≤ y := by
  rcases le_total x 0 with hx | hx
  · rwa [sqrt_of_nonpos hx]
  · exact le_of_sq_le_sq (by rwa [sq_sqrt hx]) hy

theorem sqrt_sq (h : 0 ≤ x) : sqrt (x ^ 2) = x :=
  le_antisymm (sqrt_le_of_le_sq h le_rfl) (le_sqrt_of_sq_le le_rfl)

@[simp] theorem sqrt_one : sqrt (1 : R) = 1 := by simpa using sqrt_sq (zero_le_one (R := R))

theorem sqrt_le_sqrt (h : x ≤ y) : sqrt x ≤ sqrt y := by
  rcases le_total x 0 with hx | hx
  · exact sqrt_of_nonpos hx ▸ sqrt_nonneg y
  · exact le_sqrt_of_sq_le (by rwa [sq_sqrt hx])

theorem sqrt_mul (hx : 0 ≤ x) (hy : 0 ≤ y) : sqrt (x * y) = sqrt x * sqrt y := by
  rw [← sqrt_sq (mul_nonneg (sqrt_nonneg x) (sqrt_nonneg y)), mul_pow, sq_sqrt hx, sq_sqrt hy]

theorem sqrt_div (hx : 0 ≤ x) (hy : 0 < y) : sqrt (x / y) = sqrt x / sqrt y := by
  have := sqrt_mul (div_nonneg hx (le_of_lt hy)) (le_of_lt hy)
  rw [div_mul_cancel₀ x (ne_of_gt hy)] at this
  rw [this, ← Lean.Grind.Field.mul_div, div_self (ne_of_gt (sqrt_pos hy)), mul_one]

macro_rules
  | `(tactic| positivity) => `(tactic| (with_reducible first
    | exact exp_pos _ | exact exp_nonneg _ | exact sqrt_nonneg _
    | apply sqrt_pos | apply log_nonneg | apply log_pos) <;> positivity)

end RLBounds
