import RLBounds.Foundation.Order

/-!
# The rationals inside an ordered field

`ofRat` keeps the field operations and the order.
-/

namespace RLBounds

open Lean.Grind

variable {R : Type} [OrderedField R] {p q : Rat}

/-- A rational number as an element of `R`. -/
def ofRat (q : Rat) : R := q.num / q.den

private theorem den_pos (q : Rat) : (0 : R) < q.den := cast_pos.2 q.den_pos

@[simp] theorem ofRat_intCast (n : Int) : (ofRat n : R) = n := by simp [ofRat]

@[simp] theorem ofRat_natCast (n : Nat) : (ofRat n : R) = n :=
  (ofRat_intCast n).trans (Ring.intCast_natCast n)

@[simp] theorem ofRat_ofNat (n : Nat) : (ofRat (no_index (OfNat.ofNat n)) : R) = OfNat.ofNat n :=
  (ofRat_natCast n).trans (cast_ofNat n)

theorem ofRat_mkRat (n : Int) (d : Nat) : (ofRat (mkRat n d) : R) = n / d := by
  by_cases hd : d = 0
  · simp [hd]
  have h := (Rat.mkRat_eq_iff (mkRat n d).den_nz hd).1 (Rat.mkRat_self _)
  replace h := congrArg (Int.cast (R := R)) h
  simp only [Ring.intCast_mul, Ring.intCast_natCast] at h
  have hd : (0 : R) < d := cast_pos.2 (by omega)
  exact le_antisymm ((div_le_div_iff (den_pos _) hd).2 (le_of_eq h))
    ((div_le_div_iff hd (den_pos _)).2 (le_of_eq h.symm))

@[simp] theorem ofRat_add (p q : Rat) : (ofRat (p + q) : R) = ofRat p + ofRat q := by
  rw [Rat.add_def', ofRat_mkRat]
  simp only [ofRat, Ring.intCast_add, Ring.intCast_mul, Ring.intCast_natCast, cast_mul]
  have hp := ne_of_gt (den_pos (R := R) p)
  have hq := ne_of_gt (den_pos (R := R) q)
  generalize (p.den : R) = a, (q.den : R) = b, (p.num : R) = m, (q.num : R) = n at *
  grind

@[simp] theorem ofRat_mul (p q : Rat) : (ofRat (p * q) : R) = ofRat p * ofRat q := by
  rw [Rat.mul_def', ofRat_mkRat]
  simp only [ofRat, Ring.intCast_mul, cast_mul, div_eq_mul_inv, Field.inv_mul]
  grind

@[simp] theorem ofRat_neg (q : Rat) : (ofRat (-q) : R) = -ofRat q := by
  simp [ofRat, Ring.intCast_neg, div_eq_mul_inv, Ring.neg_mul]

@[simp] theorem ofRat_sub (p q : Rat) : (ofRat (p - q) : R) = ofRat p - ofRat q := by
  rw [Rat.sub_eq_add_neg, ofRat_add, ofRat_neg, sub_eq_add_neg]

@[simp] theorem ofRat_inv (q : Rat) : (ofRat q⁻¹ : R) = (ofRat q)⁻¹ := by
  by_cases h : q = 0
  · simp [h, Field.inv_zero]
  · exact Field.eq_inv_of_mul_eq_one (by rw [← ofRat_mul, Rat.inv_mul_cancel q h, ofRat_ofNat])

@[simp] theorem ofRat_div (p q : Rat) : (ofRat (p / q) : R) = ofRat p / ofRat q := by
  rw [Rat.div_def, ofRat_mul, ofRat_inv, div_eq_mul_inv]

theorem ofRat_le : (ofRat p : R) ≤ ofRat q ↔ p ≤ q := by
  rw [ofRat, ofRat, div_le_div_iff (den_pos p) (den_pos q), Rat.le_iff]
  simp only [← Ring.intCast_natCast (α := R), ← Ring.intCast_mul]
  exact ⟨OrderedRing.le_of_intCast_le_intCast _ _, fun h => not_lt.1 fun h' =>
    Int.not_lt.2 h (OrderedRing.lt_of_intCast_lt_intCast _ _ h')⟩

theorem ofRat_lt : (ofRat p : R) < ofRat q ↔ p < q := by rw [← not_le, ofRat_le, Rat.not_le]
theorem ofRat_pos : (0 : R) < ofRat q ↔ 0 < q := by rw [← ofRat_lt (R := R), ofRat_ofNat]
theorem ofRat_nonneg : (0 : R) ≤ ofRat q ↔ 0 ≤ q := by rw [← ofRat_le (R := R), ofRat_ofNat]

theorem ofRat_min (p q : Rat) : (ofRat (min p q) : R) = min (ofRat p) (ofRat q) := by
  simp only [min_def, ofRat_le, apply_ite ofRat]

theorem ofRat_max (p q : Rat) : (ofRat (max p q) : R) = max (ofRat p) (ofRat q) := by
  simp only [max_def, ofRat_le, apply_ite ofRat]

end RLBounds
