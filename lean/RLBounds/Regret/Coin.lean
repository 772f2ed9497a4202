import RLBounds.Regret.Defs

/-!
# Laws on one or two states

The rows of both hard families are of these two kinds.
-/

namespace RLBounds.Regret

variable {R : Type} [OrderedField R] {S y z : Nat} {p : R}

theorem sum_point_mul (hy : y < S) (v : Nat → R) :
    ∑ n : Fin S, (if n.val = y then 1 else 0) * v n = v y := by
  rw [sum_eq_single ⟨y, hy⟩] <;> simp +contextual [Fin.ext_iff]

theorem isDistribution_point (hy : y < S) :
    IsDistribution fun n : Fin S => if n.val = y then (1 : R) else 0 :=
  ⟨by grind, by simpa using sum_point_mul (R := R) hy fun _ => 1⟩

theorem sum_coin_mul (hy : y < S) (hz : z < S) (hne : y ≠ z) (v : Nat → R) :
    ∑ n : Fin S, coin p y z n * v n = p * v y + (1 - p) * v z := by
  rw [← sum_point_mul hy v, ← sum_point_mul hz v, mul_sum, mul_sum, ← sum_add_distrib]
  exact sum_congr fun n => by grind [coin]

theorem isDistribution_coin (hp : 0 ≤ p ∧ p ≤ 1) (hy : y < S) (hz : z < S) (hne : y ≠ z) :
    IsDistribution fun n : Fin S => coin p y z n where
  nonneg := by grind [coin]
  sum_eq_one := by
    have := sum_coin_mul (p := p) hy hz hne fun _ => 1
    simp only [mul_one] at this
    grind

end RLBounds.Regret
