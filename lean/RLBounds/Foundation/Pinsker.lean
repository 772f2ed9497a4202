import RLBounds.Foundation.BernoulliEntropy

/-!
# Data processing and Pinsker's inequality

A statistic with values in `[0, 1]` cannot tell two distributions apart better than their relative
entropy allows.

## Main results

* `Dominated.kl_le_relEntropy`: `kl (E_p f) (E_q f) ≤ KL(p ‖ q)`.
* `Dominated.two_mul_sq_le_relEntropy`: `2 (E_q f - E_p f)² ≤ KL(p ‖ q)`.
* `Dominated.le_relEntropy`: a bound that is linear in both means, and sharper for rare events.
* `Dominated.totalVariation_le`: Pinsker's inequality.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {n : Nat} {p q f : Fin n → R} {u v : R}

/-- Two distributions, of which `q` charges every outcome that `p` does. -/
structure Dominated (p q : Fin n → R) : Prop where
  left : IsDistribution p
  right : IsDistribution q
  eq_zero : ∀ i, q i = 0 → p i = 0

private theorem IsDistribution.mean_nonneg (hp : IsDistribution p) (hf : ∀ i, 0 ≤ f i) :
    0 ≤ ∑ i, p i * f i :=
  sum_nonneg fun i => mul_nonneg (hp.nonneg i) (hf i)

private theorem IsDistribution.mean_mem (hp : IsDistribution p) (hf : ∀ i, 0 ≤ f i ∧ f i ≤ 1) :
    0 ≤ ∑ i, p i * f i ∧ ∑ i, p i * f i ≤ 1 :=
  ⟨hp.mean_nonneg fun i => (hf i).1,
    sub_nonneg.1 (hp.sum_mul_one_sub f ▸ hp.mean_nonneg fun i => sub_nonneg.2 (hf i).2)⟩

private theorem IsDistribution.mul_eq_zero (hp : IsDistribution p) (hf : ∀ i, 0 ≤ f i)
    (h : ∑ i, p i * f i = 0) (i : Fin n) : p i = 0 ∨ f i = 0 := by
  have hnonneg := fun i => mul_nonneg (hp.nonneg i) (hf i)
  exact Lean.Grind.Field.of_mul_eq_zero (le_antisymm (h ▸ single_le_sum hnonneg i) (hnonneg i))

namespace Dominated

variable (h : Dominated p q)
include h

private theorem mean_eq_zero (hf : ∀ i, 0 ≤ f i) (hq : ∑ i, q i * f i = 0) : ∑ i, p i * f i = 0 :=
  sum_eq_zero fun i => by
    rcases h.right.mul_eq_zero hf hq i with hi | hi <;> simp [hi, h.eq_zero i]

private theorem mean_eq_one (hf : ∀ i, f i ≤ 1) (hq : ∑ i, q i * f i = 1) : ∑ i, p i * f i = 1 := by
  have := h.mean_eq_zero (f := fun i => 1 - f i) fun i => sub_nonneg.2 (hf i)
  rw [h.left.sum_mul_one_sub, h.right.sum_mul_one_sub] at this
  grind

/-- The log-sum inequality, with weights. -/
private theorem log_sum_le (hf : ∀ i, 0 ≤ f i) :
    (∑ i, p i * f i) * log ((∑ i, p i * f i) / ∑ i, q i * f i) ≤
      ∑ i, p i * log (p i / q i) * f i := by
  by_cases hzero : ∑ i, p i * f i = 0
  · rw [hzero, zero_mul]
    exact sum_nonneg fun i => by rcases h.left.mul_eq_zero hf hzero i with hi | hi <;> simp [hi]
  have hq := mt (h.mean_eq_zero hf) hzero
  obtain ⟨u, hu⟩ : ∃ u, u = (∑ i, p i * f i) / ∑ i, q i * f i := ⟨_, rfl⟩
  have hpos : 0 < u := hu ▸
    div_pos (by have := h.left.mean_nonneg hf; grind) (by have := h.right.mean_nonneg hf; grind)
  calc _ = (∑ i, p i * f i) * log u + ∑ i, p i * f i - (∑ i, q i * f i) * u := by
        rw [← hu]; grind
    _ = ∑ i, (p i * log u + p i - q i * u) * f i := by
        simp only [sum_mul, ← sum_add_distrib, ← sum_sub_distrib]
        exact sum_congr fun i => by grind
    _ ≤ _ := sum_le_sum fun i => mul_le_mul_of_nonneg_right
        (le_mul_log_div (h.left.nonneg i) (h.right.nonneg i) (h.eq_zero i) hpos) (hf i)

/-- The data-processing inequality for a statistic with values in `[0, 1]`. -/
theorem kl_le_relEntropy (hf : ∀ i, 0 ≤ f i ∧ f i ≤ 1) :
    kl (∑ i, p i * f i) (∑ i, q i * f i) ≤ relEntropy p q := by
  have := add_le_add (h.log_sum_le fun i => (hf i).1) (h.log_sum_le fun i => sub_nonneg.2 (hf i).2)
  rw [h.left.sum_mul_one_sub, h.right.sum_mul_one_sub, ← sum_add_distrib] at this
  exact le_trans this (le_of_eq (sum_congr fun i => by grind))

theorem two_mul_sq_le_relEntropy (hf : ∀ i, 0 ≤ f i ∧ f i ≤ 1) :
    2 * (∑ i, q i * f i - ∑ i, p i * f i) ^ 2 ≤ relEntropy p q :=
  le_trans (two_mul_sq_le_kl (h.left.mean_mem hf) (h.right.mean_mem hf)
    (h.mean_eq_zero fun i => (hf i).1) (h.mean_eq_one fun i => (hf i).2)) (h.kl_le_relEntropy hf)

theorem relEntropy_nonneg : 0 ≤ relEntropy p q :=
  le_trans (by positivity) (h.two_mul_sq_le_relEntropy (f := fun _ => 0) (by grind))

theorem le_relEntropy (hf : ∀ i, 0 ≤ f i ∧ f i ≤ 1) (hu : 0 < u) (hv : 0 < v) :
    (∑ i, p i * f i) * log u + (1 - ∑ i, p i * f i) * log v + 1 - (∑ i, q i * f i) * u -
      (1 - ∑ i, q i * f i) * v ≤ relEntropy p q :=
  le_trans (le_kl (h.left.mean_mem hf) (h.right.mean_mem hf) (h.mean_eq_zero fun i => (hf i).1)
    (h.mean_eq_one fun i => (hf i).2) hu hv) (h.kl_le_relEntropy hf)

/-- Pinsker's inequality. -/
theorem totalVariation_le : (∑ i, |p i - q i|) / 2 ≤ sqrt (relEntropy p q / 2) := by
  let f : Fin n → R := fun i => if p i ≤ q i then 1 else 0
  have hsq := h.two_mul_sq_le_relEntropy (f := f) (by grind)
  have : ∑ i, |p i - q i| = 2 * (∑ i, q i * f i - ∑ i, p i * f i) + (∑ i, p i - ∑ i, q i) := by
    simp only [← sum_sub_distrib, mul_sum, ← sum_add_distrib]
    exact sum_congr fun i => by grind
  rw [this, h.left.sum_eq_one, h.right.sum_eq_one]
  exact le_sqrt_of_sq_le (by grind)

end Dominated

end RLBounds
