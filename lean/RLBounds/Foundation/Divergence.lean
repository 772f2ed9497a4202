import RLBounds.Foundation.Exp

/-!
# Finite distributions and relative entropy

## Main definitions

* `IsDistribution p`: `p` is a probability vector.
* `relEntropy p q`: the Kullback–Leibler divergence `KL(p ‖ q)`.
* `kl p q`: the divergence between Bernoulli laws.

As usual an outcome with `p = 0` contributes 0. Where `q = 0 < p` the divergence is infinite, and
every theorem excludes that case by a hypothesis.
-/

namespace RLBounds

variable {R : Type} {n : Nat}

/-- A probability vector. -/
structure IsDistribution [OrderedField R] (p : Fin n → R) : Prop where
  nonneg : ∀ i, 0 ≤ p i
  sum_eq_one : ∑ i, p i = 1

/-- The Kullback–Leibler divergence `KL(p ‖ q)`. -/
def relEntropy [ExpField R] (p q : Fin n → R) : R := ∑ i, p i * log (p i / q i)

/-- The Kullback–Leibler divergence between the Bernoulli laws of means `p` and `q`. -/
def kl [ExpField R] (p q : R) : R := p * log (p / q) + (1 - p) * log ((1 - p) / (1 - q))

namespace IsDistribution

variable [OrderedField R] {p : Fin n → R} (hp : IsDistribution p)
include hp

theorem sum_mul_const (c : R) : ∑ i, p i * c = c := by rw [← sum_mul, hp.sum_eq_one, one_mul]

theorem sum_mul_add (c : R) (f : Fin n → R) : ∑ i, p i * (c + f i) = c + ∑ i, p i * f i := by
  simp only [mul_add, sum_add_distrib, hp.sum_mul_const]

theorem sum_mul_one_sub (f : Fin n → R) : ∑ i, p i * (1 - f i) = 1 - ∑ i, p i * f i := by
  simp only [mul_sub, sum_sub_distrib, hp.sum_mul_const]

end IsDistribution

end RLBounds
