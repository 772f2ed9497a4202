import RLBounds.Foundation.Archimedean
import RLBounds.Foundation.Exp

/-!
# Taylor bounds for the exponential

Integrating `1 ≤ exp x ≤ c` again and again gives the Taylor polynomials as bounds. Riemann sums
stand in for the integral.

## Main results

* `taylor_le_exp`, `exp_le_taylor`: the bounds, for `0 ≤ x` and for `0 ≤ x ≤ 1`.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {F G f g : R → R} {c x y : R}

/-- `1 + x + ⋯ + x ^ (n - 1) / (n - 1)! + c * x ^ n / n!`, by Horner's rule. -/
def taylor (x : R) : Nat → R → R
  | 0, c => c
  | n + 1, c => taylor x n (1 + c * x / (n + 1 : Nat))

/-- On `[0, ∞)`, `F` is a primitive of the increasing function `f`. -/
private def IsPrimitive (F f : R → R) : Prop :=
  ∀ x d, 0 ≤ x → 0 ≤ d → F x + d * f x ≤ F (x + d) ∧ F (x + d) ≤ F x + d * f (x + d)

/-- A left Riemann sum of `g` exceeds the right one of `f`, up to the two end terms. -/
private theorem IsPrimitive.le (hF : IsPrimitive F f) (hG : IsPrimitive G g) (h0 : F 0 = G 0)
    (hx : 0 ≤ x) (h : ∀ y, 0 ≤ y → y ≤ x → f y ≤ g y) : F x ≤ G x := by
  refine le_of_forall_le_add_div (c := x * (f x - f 0)) fun n hn => ?_
  have hd : 0 ≤ x / n := div_nonneg hx (cast_nonneg n)
  have hnd : n * (x / n) = x := by rw [mul_comm, div_mul_cancel₀ _ (ne_of_gt (cast_pos.2 hn))]
  rw [← Lean.Grind.Field.div_mul]
  generalize x / n = d at hd hnd
  suffices ∀ k ≤ n, F (k * d) ≤ G (k * d) + d * (f (k * d) - f 0) from hnd ▸ this n n.le_refl
  intro k hk
  induction k with
  | zero => simp [h0]
  | succ k ih =>
    have hy := mul_nonneg (cast_nonneg k) hd
    have hyx := hnd ▸ mul_le_mul_of_nonneg_right (cast_le.2 (Nat.le_of_succ_le hk)) hd
    have := mul_le_mul_of_nonneg_left (h _ hy hyx) hd
    have := (hF _ d hy hd).2
    have := (hG _ d hy hd).1
    have := ih (by omega)
    rw [cast_succ, add_mul, one_mul]
    clear h ih hnd hyx
    grind

private theorem isPrimitive_exp : IsPrimitive (exp : R → R) exp := fun x d _ _ => by
  have h₁ := mul_le_mul_of_nonneg_left (add_one_le_exp d) (exp_nonneg x)
  have h₂ := mul_le_mul_of_nonneg_left (add_one_le_exp (-d)) (exp_nonneg (x + d))
  rw [← exp_add] at h₁ h₂
  rw [show x + d + -d = x by grind] at h₂
  grind

/-- `x ^ n / n!`. -/
private def monomial (x : R) : Nat → R
  | 0 => 1
  | n + 1 => monomial x n * x / (n + 1 : Nat)

private theorem monomial_mono (hx : 0 ≤ x) (h : x ≤ y) :
    ∀ n, 0 ≤ monomial x n ∧ monomial x n ≤ monomial y n
  | 0 => ⟨zero_le_one, le_rfl⟩
  | n + 1 =>
    have ⟨h0, hn⟩ := monomial_mono hx h n
    ⟨div_nonneg (mul_nonneg h0 hx) (cast_nonneg _),
      div_le_div_of_nonneg_right (mul_le_mul hn h hx (le_trans h0 hn)) (cast_nonneg _)⟩

private theorem isPrimitive_monomial (n : Nat) :
    IsPrimitive (fun x : R => monomial x (n + 1)) (monomial · n) := by
  intro x d hx hd
  have step (x : R) (n : Nat) : monomial x (n + 1) * (n + 1 : Nat) = monomial x n * x :=
    div_mul_cancel₀ _ (ne_of_gt (cast_pos.2 n.succ_pos))
  dsimp only
  induction n with
  | zero => simp [monomial]
  | succ n ih =>
    have hn : (0 : R) < (n + 1 + 1 : Nat) := cast_pos.2 (by omega)
    have lower := mul_le_mul_of_nonneg_right ih.1 hx
    have upper := mul_le_mul_of_nonneg_right ih.2 (add_nonneg hx hd)
    have := mul_le_mul_of_nonneg_left (monomial_mono hx (y := x + d) (by grind) (n + 1)).2 hd
    rw [add_mul, mul_assoc, ← step _ n] at lower upper
    constructor <;> refine le_of_mul_le_mul_right ?_ hn <;>
      rw [add_mul, step, step, cast_succ (n + 1)] <;> clear step ih <;> grind

private theorem taylor_eq (n : Nat) (c : R) :
    taylor x n c = ∑ i < n, monomial x i + c * monomial x n := by
  induction n generalizing c with
  | zero => simp [taylor, monomial]
  | succ n ih => simp only [taylor, ih, sumRange_succ, monomial, div_eq_mul_inv]; grind

private theorem isPrimitive_taylor (hc : 0 ≤ c) (n : Nat) :
    IsPrimitive (taylor · (n + 1) c) (taylor · n c) := fun x d hx hd => by
  have h i := isPrimitive_monomial i x d hx hd
  have h₁ := add_le_add (sumRange_le_sumRange (n := n) fun i _ => (h i).1)
    (mul_le_mul_of_nonneg_left (h n).1 hc)
  have h₂ := add_le_add (sumRange_le_sumRange (n := n) fun i _ => (h i).2)
    (mul_le_mul_of_nonneg_left (h n).2 hc)
  simp only [sumRange_add_distrib, ← mul_sumRange] at h₁ h₂
  simp only [taylor_eq, sumRange_succ', monomial.eq_1]
  clear h
  grind

private theorem taylor_zero : ∀ n (c : R), taylor 0 (n + 1) c = 1
  | 0, _ => by simp [taylor]
  | n + 1, _ => taylor_zero n _

theorem taylor_le_exp (n : Nat) (hx : 0 ≤ x) : taylor x n 1 ≤ exp x := by
  induction n generalizing x with
  | zero => exact one_le_exp hx
  | succ n ih =>
    exact (isPrimitive_taylor zero_le_one n).le isPrimitive_exp (by simp [taylor_zero]) hx
      fun _ hy _ => ih hy

theorem exp_le_taylor (n : Nat) (hx : 0 ≤ x) (h : x ≤ 1) : exp x ≤ taylor x n 3 := by
  induction n generalizing x with
  | zero => exact le_trans (exp_le_exp.2 h) (le_of_lt exp_one_lt_three)
  | succ n ih =>
    exact isPrimitive_exp.le (isPrimitive_taylor (by grind) n) (by simp [taylor_zero]) hx
      fun _ hy hyx => ih hy (le_trans hyx h)

end RLBounds
