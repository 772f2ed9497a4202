import RLBounds.Foundation.Real.Completion

/-!
# `exp` and `log` in a complete ordered field

No series is needed: `exp x` is the supremum of `(1 + x / 2 ^ k) ^ 2 ^ k`, and `log x` that of the
`y` with `exp y ≤ x`.

## Main result

* `Complete.expField`: a complete Archimedean ordered field is an `ExpField`.
-/

namespace RLBounds.Complete

variable {R : Type} [OrderedField R] {x y c : R}

/-- `(1 + x / 2 ^ k) ^ 2 ^ k`, with a negative base replaced by zero. -/
def approx : Nat → R → R
  | 0, x => max 0 (1 + x)
  | k + 1, x => approx k (x / 2) ^ 2

theorem approx_nonneg : ∀ (k) (x : R), 0 ≤ approx k x
  | 0, _ => le_max_left _ _
  | _ + 1, _ => sq_nonneg _

/-- The inequality of the arithmetic and geometric means. -/
theorem approx_mul_le (k : Nat) (x y : R) : approx k x * approx k y ≤ approx (k + 1) (x + y) := by
  induction k generalizing x y with
  | zero =>
    by_cases h : 0 ≤ 1 + x ∧ 0 ≤ 1 + y
    · simp only [approx, max_def, if_pos h.1, if_pos h.2]
      rw [if_pos (by grind)]
      by_slack ((x - y) / 2) ^ 2
    · have : approx 0 x = 0 ∨ approx 0 y = 0 := by grind [approx]
      rcases this with h | h <;> simpa [h] using approx_nonneg 1 (x + y)
  | succ k ih =>
    rw [approx, approx, approx, ← mul_pow, show (x + y) / 2 = x / 2 + y / 2 by grind]
    exact pow_le_pow_left (mul_nonneg (approx_nonneg _ _) (approx_nonneg _ _)) (ih _ _) 2

theorem approx_zero_right : ∀ k, approx k (0 : R) = 1
  | 0 => by grind [approx]
  | k + 1 => by rw [approx, zero_div, approx_zero_right k, one_pow]

theorem approx_mono {j k : Nat} (h : j ≤ k) (x : R) : approx j x ≤ approx k x := by
  induction h with
  | refl => exact le_rfl
  | @step k _ ih => exact le_trans ih (by simpa [approx_zero_right] using approx_mul_le k x 0)

theorem approx_mul_one_sub_le (k : Nat) (x : R) : approx k x * (1 - x) ≤ 1 := by
  have h := approx_mul_le k x (-x)
  rw [← sub_eq_add_neg, sub_self, approx_zero_right] at h
  refine le_trans (mul_le_mul_of_nonneg_left ?_ (approx_nonneg k x)) h
  exact sub_eq_add_neg 1 x ▸ le_trans (le_max_right _ _) (approx_mono k.zero_le (-x))

variable [Archimedean R]

theorem approx_bounded (x : R) : ∃ b, ∀ k, approx k x ≤ b := by
  obtain ⟨n, hn⟩ := exists_pow_lt x (a := 2) (by grind)
  induction n generalizing x with
  | zero => exact ⟨1 / (1 - x), fun k => (le_div_iff (by grind)).2 (approx_mul_one_sub_le k x)⟩
  | succ n ih =>
    obtain ⟨b, hb⟩ := ih (x / 2) (by rwa [div_lt_iff (by grind), ← pow_succ])
    exact ⟨b ^ 2, fun k =>
      le_trans (approx_mono k.le_succ x) (pow_le_pow_left (approx_nonneg _ _) (hb k) 2)⟩

variable [Complete R]

private theorem exists_exp (x : R) : ∃ s, IsLUB (fun y => ∃ k, y = approx k x) s :=
  have ⟨b, hb⟩ := approx_bounded x
  exists_isLUB ⟨_, 0, rfl⟩ ⟨b, fun _ ⟨k, h⟩ => h ▸ hb k⟩

/-- The supremum of `(1 + x / 2 ^ k) ^ 2 ^ k`. -/
noncomputable def exp (x : R) : R := (exists_exp x).choose

theorem approx_le_exp (k : Nat) (x : R) : approx k x ≤ exp x :=
  (exists_exp x).choose_spec.1 _ ⟨k, rfl⟩

theorem exp_nonneg (x : R) : 0 ≤ exp x := le_trans (approx_nonneg 0 x) (approx_le_exp 0 x)
theorem one_add_le_exp (x : R) : 1 + x ≤ exp x := le_trans (le_max_right _ _) (approx_le_exp 0 x)

theorem exp_mul_le (hc : 0 ≤ c) (h : ∀ k, approx k x * y ≤ c) : exp x * y ≤ c := by
  by_cases hy : 0 < y
  · exact (le_div_iff hy).1 <|
      (exists_exp x).choose_spec.2 _ fun _ ⟨k, e⟩ => e ▸ (le_div_iff hy).2 (h k)
  · exact le_trans (by simpa using mul_le_mul_of_nonneg_left (not_lt.1 hy) (exp_nonneg x)) hc

theorem exp_mul_exp_le (x y : R) : exp x * exp y ≤ exp (x + y) := by
  refine exp_mul_le (exp_nonneg _) fun j =>
    mul_comm (exp y) _ ▸ exp_mul_le (exp_nonneg _) fun k => ?_
  calc approx k y * approx j x ≤ approx (j + k) y * approx (j + k) x :=
        mul_le_mul (approx_mono (by omega) y) (approx_mono (by omega) x) (approx_nonneg _ _)
          (approx_nonneg _ _)
    _ ≤ exp (x + y) := mul_comm (approx _ x) _ ▸ le_trans (approx_mul_le _ x y) (approx_le_exp _ _)

/-- Halving `x` halves the error in `1 - x ^ 2 ≤ exp x * exp (-x)`. -/
private theorem one_le_exp_mul_exp_neg_add (k : Nat) (x : R) :
    1 ≤ exp x * exp (-x) + x ^ 2 / 2 ^ k := by
  induction k generalizing x with
  | zero =>
    have h₁ := one_add_le_exp x
    have h₂ := one_add_le_exp (-x)
    rw [pow_zero, div_one]
    rcases le_total 0 (1 + x) with h | h
    · have := mul_le_mul_of_nonneg_left h₂ h
      have := mul_le_mul_of_nonneg_right h₁ (exp_nonneg (-x))
      grind
    · have := mul_nonneg (exp_nonneg x) (exp_nonneg (-x))
      by_slack -(1 + x) * (1 - x)
  | succ k ih =>
    have half (x : R) : exp (x / 2) * exp (x / 2) ≤ exp x := by
      simpa only [show x / 2 + x / 2 = x by grind] using exp_mul_exp_le (x / 2) (x / 2)
    have h := mul_le_mul (half x) (half (-x)) (mul_self_nonneg _) (exp_nonneg x)
    have ih := ih (x / 2)
    rw [show -(x / 2) = -x / 2 by grind] at ih
    rw [pow_succ 2, ← Lean.Grind.Field.div_div_left]
    rw [div_eq_mul_inv _ (2 ^ k)] at ih ⊢
    clear half
    generalize exp (x / 2) = a, exp (-x / 2) = b, ((2 : R) ^ k)⁻¹ = d at *
    by_slack (a * b - 1) ^ 2

theorem exp_add (x y : R) : exp (x + y) = exp x * exp y := by
  refine le_antisymm ?_ (exp_mul_exp_le x y)
  have h := le_of_forall_le_add_div_two_pow fun k => one_le_exp_mul_exp_neg_add k y
  calc exp (x + y) ≤ exp (x + y) * (exp y * exp (-y)) := by
        simpa using mul_le_mul_of_nonneg_left h (exp_nonneg (x + y))
    _ = exp (x + y) * exp (-y) * exp y := by grind
    _ ≤ exp (x + y + -y) * exp y := mul_le_mul_of_nonneg_right (exp_mul_exp_le _ _) (exp_nonneg y)
    _ = exp x * exp y := by rw [show x + y + -y = x by grind]

/-- The graph of `exp` lies above its tangents. -/
theorem tangent_le_exp (x y : R) : exp x * (1 + (y - x)) ≤ exp y := by
  have := mul_le_mul_of_nonneg_left (one_add_le_exp (y - x)) (exp_nonneg x)
  rwa [← exp_add, show x + (y - x) = y by grind] at this

theorem exp_pos (x : R) : 0 < exp x := by
  have h := one_add_le_exp (x + -x)
  rw [exp_add] at h
  exact not_le.1 fun h' => by rw [le_antisymm h' (exp_nonneg x)] at h; grind

/-- The least upper bound of the `y` with `exp y ≤ x` has `exp y = x`: otherwise a step along a
tangent would give a greater such `y`, or a smaller bound. -/
theorem exists_exp_eq (hx : 0 < x) : ∃ y, exp y = x := by
  have step (y : R) : exp (y + (1 - exp y / x)) ≤ x := by
    have := tangent_le_exp (y + (1 - exp y / x)) y
    rw [show 1 + (y - (y + (1 - exp y / x))) = exp y / x by grind, Lean.Grind.Field.mul_div,
      div_le_iff hx, mul_comm] at this
    exact le_of_mul_le_mul_left this (exp_pos y)
  have bound (s y : R) (h : exp y ≤ x) : y ≤ s + (x / exp s - 1) := by
    have := (le_div_iff (exp_pos s)).2 (mul_comm (exp s) _ ▸ le_trans (tangent_le_exp s y) h)
    clear step
    grind
  obtain ⟨s, hs⟩ := exists_isLUB (p := fun y => exp y ≤ x) ⟨_, step 0⟩ ⟨_, bound 0⟩
  have h₁ := hs.1 _ (step s)
  have h₂ := hs.2 _ (bound s)
  clear step bound
  refine ⟨s, le_antisymm ?_ ?_⟩
  · simpa using (le_div_iff (exp_pos s)).1 (show 1 ≤ x / exp s by grind)
  · simpa using (le_div_iff hx).1 (show 1 ≤ exp s / x by grind)

/-- A complete Archimedean ordered field has an exponential and a logarithm. -/
@[instance_reducible] noncomputable def expField : ExpField R where
  exp := exp
  log x := if h : 0 < |x| then (exists_exp_eq h).choose else 0
  exp_add := exp_add
  add_one_le_exp x := add_comm 1 x ▸ one_add_le_exp x
  exp_log {x} hx := by
    have h : 0 < |x| := by grind
    rw [dif_pos h, (exists_exp_eq h).choose_spec, abs_of_nonneg (le_of_lt hx)]
  log_zero := dif_neg (by grind)
  log_neg_eq_log x := by simp only [abs_neg]

end RLBounds.Complete
