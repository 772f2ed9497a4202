import RLBounds.Foundation.Defs

/-!
# Ordered fields

The nonlinear facts that `grind` does not know, under Mathlib's names: signs and monotonicity of
products, inverses, quotients and powers; `min`, `max` and `|x|`; casts of natural numbers.
-/

namespace RLBounds

open Lean.Grind

variable {R : Type} [OrderedField R] {a b c d : R} {m n : Nat}

/-! ### Order -/

theorem le_refl (a : R) : a ≤ a := Std.le_refl a
theorem le_rfl : a ≤ a := le_refl a
theorem le_of_eq (h : a = b) : a ≤ b := h ▸ le_rfl
theorem le_trans (h : a ≤ b) (h' : b ≤ c) : a ≤ c := Std.le_trans h h'
theorem le_antisymm (h : a ≤ b) (h' : b ≤ a) : a = b := Std.le_antisymm h h'
theorem le_total (a b : R) : a ≤ b ∨ b ≤ a := Std.le_total
theorem le_of_lt (h : a < b) : a ≤ b := Preorder.le_of_lt h
theorem ne_of_gt (h : b < a) : a ≠ b := Preorder.ne_of_gt h
theorem lt_of_lt_of_le (h : a < b) (h' : b ≤ c) : a < c := Preorder.lt_of_lt_of_le h h'
theorem lt_of_le_of_lt (h : a ≤ b) (h' : b < c) : a < c := Preorder.lt_of_le_of_lt h h'
theorem lt_trans (h : a < b) (h' : b < c) : a < c := Preorder.lt_trans h h'
theorem not_le : ¬a ≤ b ↔ b < a := Std.not_le
theorem not_lt : ¬a < b ↔ b ≤ a := Std.not_lt

instance : @Trans R R R (· ≤ ·) (· < ·) (· < ·) := ⟨lt_of_le_of_lt⟩
instance : @Trans R R R (· < ·) (· ≤ ·) (· < ·) := ⟨lt_of_lt_of_le⟩
instance : @Trans R R R (· < ·) (· < ·) (· < ·) := ⟨lt_trans⟩

/-! ### Sums and products -/

@[simp] theorem add_zero (a : R) : a + 0 = a := Semiring.add_zero a
@[simp] theorem zero_add (a : R) : 0 + a = a := AddCommMonoid.zero_add a
@[simp] theorem sub_zero (a : R) : a - 0 = a := by grind
@[simp] theorem sub_self (a : R) : a - a = 0 := AddCommGroup.sub_self a
@[simp] theorem neg_zero : -(0 : R) = 0 := AddCommGroup.neg_zero
@[simp] theorem neg_neg (a : R) : - -a = a := AddCommGroup.neg_neg a
@[simp] theorem mul_zero (a : R) : a * 0 = 0 := Semiring.mul_zero a
@[simp] theorem zero_mul (a : R) : 0 * a = 0 := Semiring.zero_mul a
@[simp] theorem mul_one (a : R) : a * 1 = a := Semiring.mul_one a
@[simp] theorem one_mul (a : R) : 1 * a = a := Semiring.one_mul a
theorem add_comm (a b : R) : a + b = b + a := Semiring.add_comm a b
theorem add_assoc (a b c : R) : a + b + c = a + (b + c) := Semiring.add_assoc a b c
theorem mul_comm (a b : R) : a * b = b * a := CommSemiring.mul_comm a b
theorem mul_assoc (a b c : R) : a * b * c = a * (b * c) := Semiring.mul_assoc a b c
theorem mul_add (a b c : R) : a * (b + c) = a * b + a * c := Semiring.left_distrib a b c
theorem add_mul (a b c : R) : (a + b) * c = a * c + b * c := Semiring.right_distrib a b c
theorem mul_sub (a b c : R) : a * (b - c) = a * b - a * c := by grind
theorem sub_mul (a b c : R) : (a - b) * c = a * c - b * c := by grind
theorem sub_eq_add_neg (a b : R) : a - b = a + -b := Ring.sub_eq_add_neg a b

theorem zero_lt_one : (0 : R) < 1 := OrderedRing.zero_lt_one
theorem zero_le_one : (0 : R) ≤ 1 := le_of_lt zero_lt_one
theorem sub_nonneg : 0 ≤ a - b ↔ b ≤ a := OrderedAdd.sub_nonneg_iff
theorem sub_pos : 0 < a - b ↔ b < a := OrderedAdd.sub_pos_iff
theorem add_le_add (h : a ≤ b) (h' : c ≤ d) : a + c ≤ b + d := OrderedAdd.add_le_add h h'
theorem add_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a + b := by grind
theorem add_pos_of_pos_of_nonneg (ha : 0 < a) (hb : 0 ≤ b) : 0 < a + b := by grind
theorem add_pos_of_nonneg_of_pos (ha : 0 ≤ a) (hb : 0 < b) : 0 < a + b := by grind
theorem mul_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a * b := OrderedRing.mul_nonneg ha hb
theorem mul_pos (ha : 0 < a) (hb : 0 < b) : 0 < a * b := OrderedRing.mul_pos ha hb
theorem sq_nonneg (a : R) : 0 ≤ a ^ 2 := OrderedRing.sq_nonneg
theorem mul_self_nonneg (a : R) : 0 ≤ a * a := Semiring.pow_two a ▸ sq_nonneg a

theorem mul_le_mul_of_nonneg_left (h : b ≤ c) (ha : 0 ≤ a) : a * b ≤ a * c :=
  OrderedRing.mul_le_mul_of_nonneg_left h ha

theorem mul_le_mul_of_nonneg_right (h : b ≤ c) (ha : 0 ≤ a) : b * a ≤ c * a :=
  OrderedRing.mul_le_mul_of_nonneg_right h ha

theorem mul_lt_mul_of_pos_left (h : b < c) (ha : 0 < a) : a * b < a * c :=
  OrderedRing.mul_lt_mul_of_pos_left h ha

theorem mul_lt_mul_of_pos_right (h : b < c) (ha : 0 < a) : b * a < c * a :=
  OrderedRing.mul_lt_mul_of_pos_right h ha

theorem le_of_mul_le_mul_left (h : a * b ≤ a * c) (ha : 0 < a) : b ≤ c :=
  (Field.IsOrdered.mul_le_mul_iff_of_pos_left ha).1 h

theorem le_of_mul_le_mul_right (h : b * a ≤ c * a) (ha : 0 < a) : b ≤ c :=
  (Field.IsOrdered.mul_le_mul_iff_of_pos_right ha).1 h

theorem mul_le_mul (h : a ≤ b) (h' : c ≤ d) (hc : 0 ≤ c) (hb : 0 ≤ b) : a * c ≤ b * d :=
  le_trans (mul_le_mul_of_nonneg_right h hc) (mul_le_mul_of_nonneg_left h' hb)

theorem mul_le_of_le_one_left (hb : 0 ≤ b) (h : a ≤ 1) : a * b ≤ b := by
  simpa using mul_le_mul_of_nonneg_right h hb

theorem mul_le_of_le_one_right (ha : 0 ≤ a) (h : b ≤ 1) : a * b ≤ a := by
  simpa using mul_le_mul_of_nonneg_left h ha

/-! ### Inverses and quotients -/

theorem div_eq_mul_inv (a b : R) : a / b = a * b⁻¹ := Field.div_eq_mul_inv a b
@[simp] theorem div_zero (a : R) : a / 0 = 0 := Field.div_zero
@[simp] theorem zero_div (a : R) : 0 / a = 0 := by simp [div_eq_mul_inv]
@[simp] theorem div_one (a : R) : a / 1 = a := by simp [div_eq_mul_inv, Field.inv_one]
theorem one_div (a : R) : 1 / a = a⁻¹ := by simp [div_eq_mul_inv]
theorem div_self (h : a ≠ 0) : a / a = 1 := by rw [div_eq_mul_inv, Field.mul_inv_cancel h]
theorem div_mul_cancel₀ (a : R) (h : b ≠ 0) : a / b * b = a := Field.div_mul_cancel h
theorem inv_pos : 0 < a⁻¹ ↔ 0 < a := Field.IsOrdered.inv_pos_iff
theorem inv_nonneg : 0 ≤ a⁻¹ ↔ 0 ≤ a := Field.IsOrdered.inv_nonneg_iff

theorem div_pos (ha : 0 < a) (hb : 0 < b) : 0 < a / b :=
  div_eq_mul_inv a b ▸ mul_pos ha (inv_pos.2 hb)

theorem div_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a / b :=
  div_eq_mul_inv a b ▸ mul_nonneg ha (inv_nonneg.2 hb)

theorem le_div_iff (hc : 0 < c) : a ≤ b / c ↔ a * c ≤ b :=
  div_eq_mul_inv b c ▸ Field.IsOrdered.le_mul_inv_iff_mul_le a b hc

theorem lt_div_iff (hc : 0 < c) : a < b / c ↔ a * c < b :=
  div_eq_mul_inv b c ▸ Field.IsOrdered.lt_mul_inv_iff_mul_lt a b hc

theorem div_le_iff (hc : 0 < c) : a / c ≤ b ↔ a ≤ b * c := by
  rw [← not_lt, lt_div_iff hc, not_lt]

theorem div_lt_iff (hc : 0 < c) : a / c < b ↔ a < b * c := by
  rw [← not_le, le_div_iff hc, not_le]

theorem div_le_one (hb : 0 < b) : a / b ≤ 1 ↔ a ≤ b := by rw [div_le_iff hb, one_mul]

theorem div_le_div_iff (hb : 0 < b) (hd : 0 < d) : a / b ≤ c / d ↔ a * d ≤ c * b := by
  rw [le_div_iff hd, Field.div_mul, div_le_iff hb]

theorem div_lt_div_iff (hb : 0 < b) (hd : 0 < d) : a / b < c / d ↔ a * d < c * b := by
  rw [← not_le, div_le_div_iff hd hb, not_le]

theorem div_le_div_of_nonneg_right (h : a ≤ b) (hc : 0 ≤ c) : a / c ≤ b / c := by
  simpa only [div_eq_mul_inv] using mul_le_mul_of_nonneg_right h (inv_nonneg.2 hc)

theorem div_le_div_of_nonneg_left (ha : 0 ≤ a) (hc : 0 < c) (h : c ≤ b) : a / b ≤ a / c :=
  (div_le_div_iff (lt_of_lt_of_le hc h) hc).2 (mul_le_mul_of_nonneg_left h ha)

theorem div_le_div (hc : 0 ≤ c) (h : a ≤ c) (hd : 0 < d) (h' : d ≤ b) : a / b ≤ c / d :=
  le_trans (div_le_div_of_nonneg_right h (le_trans (le_of_lt hd) h'))
    (div_le_div_of_nonneg_left hc hd h')

theorem inv_anti (ha : 0 < a) (h : a ≤ b) : b⁻¹ ≤ a⁻¹ := by
  simpa only [one_div] using div_le_div_of_nonneg_left zero_le_one ha h

/-! ### Powers -/

@[simp] theorem pow_zero (a : R) : a ^ 0 = 1 := Semiring.pow_zero a
@[simp] theorem pow_one (a : R) : a ^ 1 = a := Semiring.pow_one a
@[simp] theorem one_pow (n : Nat) : (1 : R) ^ n = 1 := Semiring.one_pow n
theorem pow_succ (a : R) (n : Nat) : a ^ (n + 1) = a ^ n * a := Semiring.pow_succ a n
theorem pow_two (a : R) : a ^ 2 = a * a := Semiring.pow_two a
theorem pow_add (a : R) (m n : Nat) : a ^ (m + n) = a ^ m * a ^ n := Semiring.pow_add a m n
theorem mul_pow (a b : R) (n : Nat) : (a * b) ^ n = a ^ n * b ^ n := CommSemiring.mul_pow a b n

theorem pow_mul (a : R) (m n : Nat) : a ^ (m * n) = (a ^ m) ^ n := by
  induction n with
  | zero => simp
  | succ n ih => rw [Nat.mul_succ, pow_add, ih, pow_succ]

theorem pow_nonneg (ha : 0 ≤ a) : ∀ n : Nat, 0 ≤ a ^ n
  | 0 => pow_zero a ▸ zero_le_one
  | n + 1 => pow_succ a n ▸ mul_nonneg (pow_nonneg ha n) ha

theorem pow_pos (ha : 0 < a) : ∀ n : Nat, 0 < a ^ n
  | 0 => pow_zero a ▸ zero_lt_one
  | n + 1 => pow_succ a n ▸ mul_pos (pow_pos ha n) ha

theorem pow_le_pow_left (ha : 0 ≤ a) (h : a ≤ b) : ∀ n : Nat, a ^ n ≤ b ^ n
  | 0 => by simp
  | n + 1 => by
    simpa only [pow_succ] using
      mul_le_mul (pow_le_pow_left ha h n) h ha (pow_nonneg (le_trans ha h) n)

theorem one_le_pow (ha : 1 ≤ a) (n : Nat) : 1 ≤ a ^ n :=
  one_pow (R := R) n ▸ pow_le_pow_left zero_le_one ha n

theorem pow_le_one (ha : 0 ≤ a) (h : a ≤ 1) (n : Nat) : a ^ n ≤ 1 :=
  one_pow (R := R) n ▸ pow_le_pow_left ha h n

theorem pow_le_pow_right (ha : 1 ≤ a) (h : m ≤ n) : a ^ m ≤ a ^ n := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  simpa [pow_add] using
    mul_le_mul_of_nonneg_left (one_le_pow ha k) (pow_nonneg (le_trans zero_le_one ha) m)

theorem le_of_sq_le_sq (h : a ^ 2 ≤ b ^ 2) (hb : 0 ≤ b) : a ≤ b :=
  not_lt.1 fun hab => by
    have := mul_pos (a := a - b) (b := a + b) (by grind) (by grind)
    grind

/-! ### `min`, `max` and the absolute value

`grind` unfolds all three. -/

attribute [grind =] OrderedField.min_def OrderedField.max_def

@[grind =] theorem abs_def (a : R) : |a| = if 0 ≤ a then a else -a := by grind [abs]

theorem le_max_left (a b : R) : a ≤ max a b := by grind
theorem le_max_right (a b : R) : b ≤ max a b := by grind
theorem max_le (ha : a ≤ c) (hb : b ≤ c) : max a b ≤ c := by grind
theorem min_le_left (a b : R) : min a b ≤ a := by grind
theorem min_le_right (a b : R) : min a b ≤ b := by grind
theorem le_min (ha : c ≤ a) (hb : c ≤ b) : c ≤ min a b := by grind
theorem abs_nonneg (a : R) : 0 ≤ |a| := by grind
theorem abs_of_nonneg (h : 0 ≤ a) : |a| = a := by grind
theorem abs_neg (a : R) : |-a| = |a| := by grind
theorem abs_le : |a| ≤ b ↔ -b ≤ a ∧ a ≤ b := by grind
theorem le_abs_self (a : R) : a ≤ |a| := le_max_left _ _
theorem abs_add_le (a b : R) : |a + b| ≤ |a| + |b| := by grind

theorem abs_mul (a b : R) : |a * b| = |a| * |b| := by
  rw [← abs_of_nonneg (mul_nonneg (abs_nonneg a) (abs_nonneg b)), abs_def a, abs_def b]
  split <;> split <;> simp only [Ring.neg_mul, Ring.mul_neg, abs_neg]

/-! ### Casts of natural numbers -/

@[simp] theorem cast_zero : ((0 : Nat) : R) = 0 := Semiring.natCast_zero
@[simp] theorem cast_one : ((1 : Nat) : R) = 1 := Semiring.natCast_one
@[simp] theorem cast_add (m n : Nat) : ((m + n : Nat) : R) = m + n := Semiring.natCast_add m n
@[simp] theorem cast_mul (m n : Nat) : ((m * n : Nat) : R) = m * n := Semiring.natCast_mul m n
@[simp] theorem cast_pow (m n : Nat) : ((m ^ n : Nat) : R) = (m : R) ^ n := Semiring.natCast_pow m n
theorem cast_succ (n : Nat) : ((n + 1 : Nat) : R) = n + 1 := Semiring.natCast_succ n

@[simp] theorem cast_ofNat (n : Nat) : ((no_index (OfNat.ofNat n) : Nat) : R) = OfNat.ofNat n :=
  (Semiring.ofNat_eq_natCast n).symm

theorem cast_sub (h : m ≤ n) : ((n - m : Nat) : R) = n - m := by
  have := cast_add (R := R) (n - m) m
  rw [Nat.sub_add_cancel h] at this
  grind

theorem cast_le : (m : R) ≤ n ↔ m ≤ n :=
  ⟨OrderedRing.le_of_natCast_le_natCast m n, OrderedRing.natCast_le_natCast_of_le m n⟩

theorem cast_lt : (m : R) < n ↔ m < n := by rw [← not_le, cast_le, Nat.not_le]
theorem cast_nonneg (n : Nat) : (0 : R) ≤ n := OrderedRing.natCast_nonneg
theorem cast_pos : (0 : R) < n ↔ 0 < n := by rw [← cast_lt (R := R), cast_zero]
theorem one_le_cast : (1 : R) ≤ n ↔ 1 ≤ n := by rw [← cast_le (R := R), cast_one]

/-- Bernoulli's inequality. -/
theorem one_add_mul_le_pow (ha : -1 ≤ a) (n : Nat) : 1 + n * a ≤ (1 + a) ^ n := by
  induction n with
  | zero => simp
  | succ n ih =>
    have := mul_le_mul_of_nonneg_right ih (a := 1 + a) (by grind)
    have := mul_nonneg (cast_nonneg n) (sq_nonneg a)
    rw [pow_succ, cast_succ]
    grind

end RLBounds
