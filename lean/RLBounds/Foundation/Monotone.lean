import RLBounds.Foundation.Archimedean

/-!
# Monotonicity without derivatives

`le_of_sub_le_mul_sq` stands in for "a function with a nonnegative derivative is monotone".
-/

namespace RLBounds

variable {R : Type} [OrderedField R] [Archimedean R]

/-- A function that falls by at most a multiple of the squared step does not fall at all: over `n`
equal steps it falls by at most a multiple of `1 / n`. -/
theorem le_of_sub_le_mul_sq {f : R → R} {a b : R} (C : R) (hab : a ≤ b)
    (hf : ∀ x y, a ≤ x → x ≤ y → y ≤ b → f x - f y ≤ C * (y - x) ^ 2) : f a ≤ f b := by
  refine le_of_forall_le_add_div (c := C * (b - a) ^ 2) fun n hn => ?_
  have hn : (0 : R) < n := cast_pos.2 hn
  obtain ⟨d, hd, rfl⟩ : ∃ d, 0 ≤ d ∧ b = a + n * d :=
    ⟨(b - a) / n, div_nonneg (sub_nonneg.2 hab) (le_of_lt hn), by clear hf; grind⟩
  have hsteps : ∑ k < n, (f (a + k * d) - f (a + (k + 1 : Nat) * d)) ≤ ∑ _ < n, C * d ^ 2 :=
    sumRange_le_sumRange fun k hk => by
      have hlast := mul_le_mul_of_nonneg_right (cast_le.2 (Nat.succ_le_of_lt hk)) hd
      rw [cast_succ] at hlast ⊢
      have := hf (a + k * d) (a + (k + 1) * d) (by by_slack k * d) (by grind) (by grind)
      grind
  rw [sumRange_sub' (fun k => f (a + k * d)), sumRange_const, cast_zero, zero_mul, add_zero]
    at hsteps
  rw [show C * (a + n * d - a) ^ 2 / n = n * (C * d ^ 2) by clear hf hsteps; grind]
  grind

end RLBounds
