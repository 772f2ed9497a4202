import RLBounds.Foundation.Divergence
import RLBounds.Foundation.Monotone

/-!
# Relative entropy between Bernoulli laws

## Main results

* `kl_add_le`: `kl p (p + e) ≤ e² / (2 p (1 - p - e))`.
* `two_mul_sq_le_kl`: Pinsker's inequality for Bernoulli laws.
* `le_kl`: the tangent planes of `kl`, which invert it.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {p q e u v x y : R}

/-- The Fenchel–Young inequality for one term of a relative entropy. -/
theorem le_mul_log_div (hp : 0 ≤ p) (hq : 0 ≤ q) (hpq : q = 0 → p = 0) (hu : 0 < u) :
    p * log u + p - q * u ≤ p * log (p / q) := by
  by_cases hzero : p = 0
  · subst hzero; by_slack q * u
  have hq : 0 < q := by grind
  have hratio : 0 < p / q := div_pos (by grind) hq
  have := mul_le_mul_of_nonneg_left (log_le_sub_one (div_pos hu hratio)) hp
  rw [log_div hu hratio, mul_sub, show p * (u / (p / q) - 1) = q * u - p by grind] at this
  grind

@[simp] theorem mul_log_div_self (p : R) : p * log (p / p) = 0 := by
  by_cases h : p = 0 <;> simp [h, div_self]

@[simp] theorem kl_self (p : R) : kl p p = 0 := by simp [kl]

theorem kl_one_sub (p q : R) : kl (1 - p) (1 - q) = kl p q := by
  simp only [kl, show ∀ x : R, 1 - (1 - x) = x by grind, add_comm]

/-- `kl` lies above each of its tangent planes. -/
theorem le_kl (hp : 0 ≤ p ∧ p ≤ 1) (hq : 0 ≤ q ∧ q ≤ 1) (hzero : q = 0 → p = 0)
    (hone : q = 1 → p = 1) (hu : 0 < u) (hv : 0 < v) :
    p * log u + (1 - p) * log v + 1 - q * u - (1 - q) * v ≤ kl p q := by
  have := le_mul_log_div hp.1 hq.1 hzero hu
  have := le_mul_log_div (sub_nonneg.2 hp.2) (sub_nonneg.2 hq.2) (by grind) hv
  unfold kl
  grind

private theorem le_mul_log_div_sub (hp : 0 ≤ p) (hx : 0 < x) (hy : 0 < y) :
    p * (x - y) / x ≤ p * log (p / y) - p * log (p / x) := by
  by_cases hzero : p = 0
  · simp [hzero]
  have := le_mul_log_div hp (le_of_lt hy) (by grind) (div_pos (a := p) (by grind) hx)
  rw [show p * (x - y) / x = p - y * (p / x) by grind]
  grind

/-- `kl p` is convex, with slope `(x - p) / (x (1 - x))` at `x`. -/
private theorem le_kl_sub_kl (hp : 0 ≤ p ∧ p ≤ 1) (hx : 0 < x ∧ x < 1) (hy : 0 < y ∧ y < 1) :
    (y - x) * (x - p) / (x * (1 - x)) ≤ kl p y - kl p x := by
  have hsum := add_le_add (le_mul_log_div_sub hp.1 hx.1 hy.1)
    (le_mul_log_div_sub (sub_nonneg.2 hp.2) (sub_pos.2 hx.2) (sub_pos.2 hy.2))
  exact le_trans (le_of_eq (by grind)) (le_trans hsum (by unfold kl; grind))

theorem kl_add_le (hp : 0 < p) (he : 0 ≤ e) (hpe : p + e < 1) :
    kl p (p + e) ≤ e ^ 2 / (2 * p * (1 - p - e)) := by
  obtain ⟨m, hm⟩ : ∃ m, m = p * (1 - p - e) := ⟨_, rfl⟩
  have hpos : 0 < m := hm ▸ mul_pos hp (by grind)
  have := le_of_sub_le_mul_sq (f := fun x => (x - p) ^ 2 / (2 * m) - kl p x) (a := p) (b := p + e)
    (1 / (2 * m)) (by grind) fun x y hpx hxy hy => by
      have hslope := le_kl_sub_kl (p := p) (x := y) (y := x) (by grind) (by grind) (by grind)
      have : (y - x) * (y - p) / (y * (1 - y)) ≤ (y - x) * (y - p) / m :=
        div_le_div_of_nonneg_left (by positivity) hpos
          (hm ▸ mul_le_mul (by grind) (by grind) (by grind) (by grind))
      simp only [div_eq_mul_inv, Lean.Grind.Field.inv_mul] at *
      grind
  rw [mul_assoc, ← hm]
  simp only [kl_self] at this
  grind

private theorem two_mul_sq_le_kl_of_le (hp : 0 ≤ p) (hpq : p ≤ q) (hq : q < 1) :
    2 * (q - p) ^ 2 ≤ kl p q := by
  have := le_of_sub_le_mul_sq (f := fun x => kl p x - 2 * (x - p) ^ 2) 2 hpq
    fun x y hpx hxy hy => by
      suffices 4 * ((y - x) * (x - p)) ≤ kl p y - kl p x by grind
      by_cases hx : x = p
      · have := le_kl (p := p) (q := y) (by grind) (by grind) (by grind) (by grind)
          zero_lt_one zero_lt_one
        rw [log_one] at this
        rw [hx, kl_self]
        grind
      refine le_trans ((le_div_iff (mul_pos ?_ ?_)).2 ?_) (le_kl_sub_kl ?_ ?_ ?_)
      case refine_3 => by_slack (y - x) * (x - p) * (2 * x - 1) ^ 2
      all_goals grind
  simp only [kl_self] at this
  grind

/-- Pinsker's inequality for Bernoulli laws. -/
theorem two_mul_sq_le_kl (hp : 0 ≤ p ∧ p ≤ 1) (hq : 0 ≤ q ∧ q ≤ 1) (hzero : q = 0 → p = 0)
    (hone : q = 1 → p = 1) : 2 * (q - p) ^ 2 ≤ kl p q := by
  by_cases heq : p = q
  · rw [heq, kl_self]; grind
  rcases le_total p q with h | h
  · exact two_mul_sq_le_kl_of_le hp.1 h (by grind)
  · have := two_mul_sq_le_kl_of_le (p := 1 - p) (q := 1 - q) (by grind) (by grind) (by grind)
    rw [kl_one_sub] at this
    grind

end RLBounds
