import RLBounds.Foundation.RatCast
import RLBounds.Replay.FixedExp

/-!
# Intervals with rational ends

Signed interval arithmetic. A single rational stays exact; other intervals are rounded outwards to
`p` binary places. An operation that is not defined on all of its interval gives `none`, so nothing
proved this way rests on a junk value such as `x / 0 = 0`.

## Main definitions

* `Interval`, `Interval.Has`: the ends, and what it means that they enclose a number.
* The operations, each with a lemma of the same name in `Interval.Has`.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {x y : R} {p : Nat}

/-- The numbers from `lo` to `hi`. -/
structure Interval where
  lo : Rat
  hi : Rat

namespace Interval

variable {I J : Interval}

/-- `I.lo ≤ x ≤ I.hi`. -/
def Has (I : Interval) (x : R) : Prop := ofRat I.lo ≤ x ∧ x ≤ ofRat I.hi

/-- A single number. -/
def point (q : Rat) : Interval := ⟨q, q⟩

theorem has_point (q : Rat) : (point q).Has (ofRat q : R) := ⟨le_rfl, le_rfl⟩

theorem Has.eq (h : I.Has x) (single : I.lo = I.hi) : ofRat I.lo = x :=
  le_antisymm h.1 (single ▸ h.2)

theorem Has.mono (h : I.Has x) (hlo : J.lo ≤ I.lo) (hhi : I.hi ≤ J.hi) : J.Has x :=
  ⟨le_trans (ofRat_le.2 hlo) h.1, le_trans h.2 (ofRat_le.2 hhi)⟩

/-- The greatest multiple of `1 / u` that is at most `q`. -/
def roundDown (u : Nat) (q : Rat) : Rat := mkRat (q.num * u / q.den) u

theorem roundDown_le (u : Nat) [NeZero u] (q : Rat) : roundDown u q ≤ q := by
  have hu : (0 : Rat) < u := cast_pos.2 (Nat.pos_of_neZero u)
  conv => rhs; rw [← q.mkRat_self]
  rw [roundDown, Rat.mkRat_eq_div, Rat.mkRat_eq_div, div_le_div_iff hu (cast_pos.2 q.den_pos)]
  simp only [← Rat.intCast_natCast, ← Rat.intCast_mul, Rat.intCast_le_intCast]
  exact Int.ediv_mul_le _ (Int.natCast_ne_zero.2 q.den_nz)

/-- Rounds outwards to `p` binary places, unless the interval is a single number. -/
def round (p : Nat) (I : Interval) : Interval :=
  if I.lo = I.hi then I else ⟨roundDown (2 ^ p) I.lo, -roundDown (2 ^ p) (-I.hi)⟩

theorem Has.round (h : I.Has x) (p : Nat) : (I.round p).Has x := by
  unfold Interval.round; split
  · exact h
  · exact h.mono (roundDown_le _ _) (by have := roundDown_le (2 ^ p) (-I.hi); grind)

/-! ### Arithmetic -/

/-- Encloses `-x`. -/
def neg (I : Interval) : Interval := ⟨-I.hi, -I.lo⟩

theorem Has.neg (h : I.Has x) : I.neg.Has (-x) := by
  simp only [Has, Interval.neg, ofRat_neg] at h ⊢
  grind

/-- Encloses `x + y`. -/
def add (p : Nat) (I J : Interval) : Interval := round p ⟨I.lo + J.lo, I.hi + J.hi⟩

theorem Has.add (hx : I.Has x) (hy : J.Has y) : (add p I J).Has (x + y) :=
  Has.round (by simpa [Has] using ⟨add_le_add hx.1 hy.1, add_le_add hx.2 hy.2⟩) p

/-- Encloses `max x y`. -/
def max (I J : Interval) : Interval := ⟨Max.max I.lo J.lo, Max.max I.hi J.hi⟩

theorem Has.max (hx : I.Has x) (hy : J.Has y) : (I.max J).Has (Max.max x y) := by
  simp only [Has, Interval.max, ofRat_max]
  exact ⟨max_le (le_trans hx.1 (le_max_left _ _)) (le_trans hy.1 (le_max_right _ _)),
    max_le (le_trans hx.2 (le_max_left _ _)) (le_trans hy.2 (le_max_right _ _))⟩

/-- The least interval that holds both. -/
def hull (I J : Interval) : Interval := ⟨min I.lo J.lo, Max.max I.hi J.hi⟩

private theorem has_hull {a b : R} (ha : I.Has a) (hb : J.Has b)
    (h : a ≤ x ∧ x ≤ b ∨ b ≤ x ∧ x ≤ a) : (I.hull J).Has x := by
  simp only [Has, hull, ofRat_max, ofRat_min] at *
  grind

private theorem Has.mul_between (hx : I.Has x) (y : R) :
    ofRat I.lo * y ≤ x * y ∧ x * y ≤ ofRat I.hi * y ∨
      ofRat I.hi * y ≤ x * y ∧ x * y ≤ ofRat I.lo * y :=
  (le_total 0 y).imp
    (fun h => ⟨mul_le_mul_of_nonneg_right hx.1 h, mul_le_mul_of_nonneg_right hx.2 h⟩)
    (fun h => ⟨Lean.Grind.OrderedRing.mul_le_mul_of_nonpos_right hx.2 h,
      Lean.Grind.OrderedRing.mul_le_mul_of_nonpos_right hx.1 h⟩)

/-- Encloses `x * q`. -/
def scale (I : Interval) (q : Rat) : Interval :=
  if 0 ≤ q then ⟨q * I.lo, q * I.hi⟩ else ⟨q * I.hi, q * I.lo⟩

theorem Has.scale (hx : I.Has x) (q : Rat) : (I.scale q).Has (ofRat q * x) := by
  unfold Interval.scale; split <;> rename_i h <;> rw [← ofRat_nonneg (R := R)] at h <;>
    simp only [Has, ofRat_mul]
  · exact ⟨mul_le_mul_of_nonneg_left hx.1 h, mul_le_mul_of_nonneg_left hx.2 h⟩
  · have h := le_of_lt (not_le.1 h)
    exact ⟨Lean.Grind.OrderedRing.mul_le_mul_of_nonpos_left hx.2 h,
      Lean.Grind.OrderedRing.mul_le_mul_of_nonpos_left hx.1 h⟩

/-- Encloses `x * y`. -/
def mul (p : Nat) (I J : Interval) : Interval :=
  round p (if I.lo = I.hi then J.scale I.lo else hull (J.scale I.lo) (J.scale I.hi))

theorem Has.mul (hx : I.Has x) (hy : J.Has y) : (mul p I J).Has (x * y) := by
  refine Has.round ?_ p
  split
  · exact hx.eq ‹_› ▸ hy.scale _
  · exact has_hull (hy.scale _) (hy.scale _) (hx.mul_between y)

/-- Encloses `x⁻¹`. -/
def inv (I : Interval) : Option Interval :=
  if 0 < I.lo ∨ I.hi < 0 then some ⟨I.hi⁻¹, I.lo⁻¹⟩ else none

private theorem Has.inv_of_pos (hx : I.Has x) (h : 0 < I.lo) : Has ⟨I.hi⁻¹, I.lo⁻¹⟩ x⁻¹ := by
  have h := (ofRat_pos (R := R)).2 h
  simpa [Has] using ⟨inv_anti (lt_of_lt_of_le h hx.1) hx.2, inv_anti h hx.1⟩

theorem Has.inv (hx : I.Has x) (h : I.inv = some J) : J.Has x⁻¹ := by
  obtain ⟨sign | sign, rfl⟩ : (0 < I.lo ∨ I.hi < 0) ∧ _ = J := by simpa [Interval.inv] using h
  · exact hx.inv_of_pos sign
  · have := (hx.neg.inv_of_pos (show 0 < -I.hi by grind)).neg
    simpa [Has, Interval.neg, Lean.Grind.Field.inv_neg] using this

/-- Encloses `x ^ n`, by squaring. The first argument bounds the number of binary digits of `n`. -/
def pow (p : Nat) (I : Interval) : Nat → Nat → Interval
  | 0, _ => point 1
  | digits + 1, n =>
    let half := pow p I digits (n / 2)
    if n % 2 = 0 then mul p half half else mul p (mul p half half) I

theorem Has.pow (hx : I.Has x) {digits n : Nat} (h : n < 2 ^ digits) :
    (pow p I digits n).Has (x ^ n) := by
  induction digits generalizing n with
  | zero => simpa [Nat.lt_one_iff.1 h, Interval.pow] using has_point (R := R) 1
  | succ digits ih =>
    have half := ih (n := n / 2) (by omega)
    rw [Interval.pow]; split
    · simpa only [← pow_add, show n / 2 + n / 2 = n by omega] using half.mul (p := p) half
    · simpa only [← pow_add, ← pow_succ, show n / 2 + n / 2 + 1 = n by omega]
        using (half.mul (p := p) half).mul (p := p) hx

/-! ### To and from fixed point -/

/-- The same bounds. -/
def ofFixed (u : Nat) (X : Fixed) : Interval := ⟨mkRat X.lo u, mkRat X.hi u⟩

theorem has_ofFixed_iff {u : Nat} [NeZero u] {X : Fixed} : (ofFixed u X).Has x ↔ X.Has u x := by
  have hu : (0 : R) < u := cast_pos.2 (Nat.pos_of_neZero u)
  simp [Has, ofFixed, ofRat_mkRat, Lean.Grind.Ring.intCast_natCast, div_le_iff hu, le_div_iff hu,
    Fixed.Has]

theorem has_ofFixed {u : Nat} [NeZero u] {X : Fixed} (h : X.Has u x) : (ofFixed u X).Has x :=
  has_ofFixed_iff.2 h

/-- The bounds of a nonnegative number, rounded outwards to multiples of `1 / u`. -/
noncomputable def toFixed (u : Nat) (I : Interval) : Fixed :=
  .force (I.lo * u).floor.toNat (I.hi * u).ceil.toNat

theorem Has.toFixed (h : I.Has x) (hx : 0 ≤ x) (u : Nat) : (I.toFixed u).Has u x := by
  have cast (n : Int) : (n.toNat : R) = Max.max (ofRat n) 0 := by
    rw [← ofRat_natCast, ← ofRat_ofNat 0, ← ofRat_max]
    congr 1
    rw [← Rat.intCast_natCast, Int.ofNat_toNat, Rat.max_def, Int.max_def]
    simp only [Rat.intCast_nonpos, apply_ite Int.cast]; rfl
  simp only [Interval.toFixed, Fixed.force_eq, Fixed.Has, cast]
  refine ⟨max_le (le_trans (ofRat_le.2 (Rat.floor_le _)) ?_) (by positivity),
    le_trans (le_trans ?_ (ofRat_le.2 Rat.le_ceil)) (le_max_left _ _)⟩
  · simpa using mul_le_mul_of_nonneg_right h.1 (cast_nonneg u)
  · simpa using mul_le_mul_of_nonneg_right h.2 (cast_nonneg u)

end Interval

end RLBounds.Replay
