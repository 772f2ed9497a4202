import RLBounds.Replay.Interval

/-!
# `exp`, `log`, `sqrt` and `floor` of an interval

`exp` is computed in fixed point. For `log x`, Newton's method proposes a value `y`, about which
nothing is proved; the tangents at `y` then give `y + 1 - exp y / x ≤ log x ≤ y + x / exp y - 1`.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {x : R} {p : Nat} {I J : Interval}

private theorem exists_floor (x : R) : ∃ n : Int, ofRat n ≤ x ∧ x < ofRat (n + 1 : Int) := by
  obtain ⟨k, hk⟩ := exists_nat_gt (-x)
  have h₁ := natFloor_le (x := x + k) (by grind)
  have h₂ := lt_natFloor_add_one (x + k)
  refine ⟨natFloor (x + k) - k, ?_⟩
  simp only [Rat.intCast_add, Rat.intCast_sub, Rat.intCast_natCast, Rat.intCast_one, ofRat_add,
    ofRat_sub, ofRat_natCast, ofRat_ofNat]
  generalize (natFloor (x + k) : R) = a, (k : R) = b at *
  grind

/-- The greatest integer that is at most `x`. -/
noncomputable def floor (x : R) : R := ofRat ((exists_floor x).choose : Int)

namespace Interval

/-- Encloses `floor x`. -/
def floor (I : Interval) : Interval := ⟨I.lo.floor, I.hi.floor⟩

theorem Has.floor (h : I.Has x) : I.floor.Has (Replay.floor x) := by
  have ⟨h₁, h₂⟩ := (exists_floor x).choose_spec
  refine ⟨ofRat_le.2 (Rat.intCast_le_intCast.2 ?_), ofRat_le.2 (Rat.intCast_le_intCast.2 ?_)⟩
  · exact Int.le_of_lt_add_one (Rat.floor_lt_iff.2 (ofRat_lt.1 (lt_of_le_of_lt h.1 h₂)))
  · exact Rat.le_floor_iff.2 (ofRat_le.1 (le_trans h₁ h.2))

/-! ### The exponential -/

/-- Encloses `exp x` for `0 ≤ x`, with about `p` right bits. -/
noncomputable def expOfNonneg (p : Nat) (I : Interval) : Interval :=
  let d := 2 ^ (p.log2 / 2)
  let u := 2 ^ (p + 5 * d + 32)
  let X := I.toFixed u
  ofFixed u (.force (expLo u d X.lo) (expHi u d X.hi))

theorem Has.expOfNonneg (h : I.Has x) (hx : 0 ≤ x) : (expOfNonneg p I).Has (exp x) := by
  have key (u d : Nat) [NeZero u] {X : Fixed} (h : X.Has u x) :
      Fixed.Has ⟨expLo u d X.lo, expHi u d X.hi⟩ u (exp x) := by
    have hu : (0 : R) < u := cast_pos.2 (Nat.pos_of_neZero u)
    exact ⟨le_trans (expLo_le _ _)
        (mul_le_mul_of_nonneg_right (exp_le_exp.2 ((div_le_iff hu).2 h.1)) (le_of_lt hu)),
      le_trans (mul_le_mul_of_nonneg_right (exp_le_exp.2 ((le_div_iff hu).2 h.2)) (le_of_lt hu))
        (le_expHi _ _)⟩
  simp only [Interval.expOfNonneg, Fixed.force_eq]
  exact has_ofFixed (key _ _ (h.toFixed hx _))

/-- Encloses `exp x`, as `exp (max x 0) / exp (max (-x) 0)` unless the sign is known. -/
noncomputable def exp (p : Nat) (I : Interval) : Option Interval :=
  if I.lo = 0 ∧ I.hi = 0 then some (point 1)
  else if 0 ≤ I.lo then some (expOfNonneg p I)
  else if I.hi ≤ 0 then (expOfNonneg p I.neg).inv
  else (expOfNonneg p (I.neg.max (point 0))).inv.map (mul p (expOfNonneg p (I.max (point 0))))

theorem Has.exp (hx : I.Has x) (h : I.exp p = some J) : J.Has (ExpField.exp x) := by
  have zero : (point 0).Has (0 : R) := by simpa using has_point (R := R) 0
  unfold Interval.exp at h
  split at h
  · obtain rfl : x = 0 := by simp only [Has, *, ofRat_ofNat] at hx; grind
    simpa [← Option.some.inj h] using has_point (R := R) 1
  split at h
  · exact Option.some.inj h ▸ hx.expOfNonneg (le_trans (ofRat_nonneg.2 ‹_›) hx.1)
  split at h
  · have sign := le_trans (ofRat_nonneg.2 (show 0 ≤ -I.hi by grind)) hx.neg.1
    simpa [← exp_neg] using (hx.neg.expOfNonneg sign).inv h
  · obtain ⟨K, hK, rfl⟩ := Option.map_eq_some_iff.1 h
    have := ((hx.max zero).expOfNonneg (p := p) (le_max_right _ _)).mul (p := p)
      (((hx.neg.max zero).expOfNonneg (le_max_right _ _)).inv hK)
    rwa [← exp_neg, ← exp_add, show Max.max x 0 + -Max.max (-x) 0 = x by grind] at this

/-! ### The logarithm and the square root -/

/-- Newton's method for `log q`, from the lengths of its numerator and denominator. -/
noncomputable def guessLog (p : Nat) (q : Rat) : Nat → Rat
  | 0 => ((q.num.natAbs.log2 - q.den.log2 : Int) : Rat) * (6931472 / 10000000)
  | n + 1 =>
    let y := guessLog p q n
    let places := min p (2 ^ n + 8)
    match exp places (point y) with
    | some E => roundDown (2 ^ places) (y + q / E.lo - 1)
    | none => y

/-- Encloses `log x`. -/
noncomputable def log (p : Nat) (I : Interval) : Option Interval :=
  if I.lo = 1 ∧ I.hi = 1 then some (point 0) else
  let y := guessLog p I.lo (p.log2 + 2)
  (exp p (point y)).bind fun E =>
    if 0 < I.lo ∧ 0 < E.lo then some (round p ⟨y + 1 - E.hi / I.lo, y + I.hi / E.lo - 1⟩) else none

theorem Has.log (hx : I.Has x) (h : I.log p = some J) : J.Has (ExpField.log x) := by
  unfold Interval.log at h
  split at h
  · obtain rfl : x = 1 := by simp only [Has, *, ofRat_ofNat] at hx; grind
    simpa [← Option.some.inj h] using has_point (R := R) 0
  generalize guessLog p I.lo _ = y at h
  simp only [Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
  obtain ⟨E, hE, ⟨hI, hE0⟩, rfl⟩ := h
  have hy := (has_point (R := R) y).exp hE
  rw [← ofRat_pos (R := R)] at hI hE0
  have h0 := lt_of_lt_of_le hI hx.1
  have lower := le_trans (log_le_sub_one (div_pos (exp_pos _) h0))
    (sub_eq_add_neg _ (1 : R) ▸ add_le_add
      (div_le_div (le_trans (exp_nonneg _) hy.2) hy.2 hI hx.1) le_rfl)
  have upper := le_trans (log_le_sub_one (div_pos h0 (exp_pos _)))
    (sub_eq_add_neg _ (1 : R) ▸ add_le_add
      (div_le_div (le_trans (le_of_lt h0) hx.2) hx.2 hE0 hy.1) le_rfl)
  rw [log_div (exp_pos _) h0, log_exp] at lower
  rw [log_div h0 (exp_pos _), log_exp] at upper
  refine Has.round ?_ p
  simp only [Has, ofRat_sub, ofRat_add, ofRat_div, ofRat_ofNat]
  generalize (ofRat E.hi / ofRat I.lo : R) = a, (ofRat I.hi / ofRat E.lo : R) = b at *
  grind

/-- Encloses `sqrt x` for positive `x`, as `exp (log x / 2)`. -/
noncomputable def sqrtOfPos (p : Nat) (I : Interval) : Option Interval :=
  if 0 < I.lo then (log p I).bind fun L => exp p (L.scale (1 / 2)) else none

theorem Has.sqrtOfPos (hx : I.Has x) (h : I.sqrtOfPos p = some J) : J.Has (RLBounds.sqrt x) := by
  simp only [Interval.sqrtOfPos, Option.bind_eq_some_iff, Option.ite_none_right_eq_some] at h
  obtain ⟨h0, L, hL, h⟩ := h
  rw [RLBounds.sqrt, if_pos (lt_of_lt_of_le (ofRat_pos.2 h0) hx.1), div_eq_mul_inv, mul_comm]
  simpa [one_div] using ((hx.log hL).scale _).exp h

/-- Encloses `sqrt x`. The root of the square of a rational is found by rounding, and is exact. -/
noncomputable def sqrt (p : Nat) (I : Interval) : Option Interval :=
  let root := (sqrtOfPos p I).elim 0 fun J => roundDown I.lo.den J.hi
  if I.lo = I.hi ∧ 0 ≤ root ∧ root * root = I.lo then some (point root) else sqrtOfPos p I

theorem Has.sqrt (hx : I.Has x) (h : I.sqrt p = some J) : J.Has (RLBounds.sqrt x) := by
  unfold Interval.sqrt at h
  dsimp only at h
  split at h
  · rename_i square
    obtain ⟨single, sign, square⟩ := square
    rw [← hx.eq single, ← square, ofRat_mul, ← pow_two, sqrt_sq (ofRat_nonneg.2 sign)]
    exact Option.some.inj h ▸ has_point _
  · exact hx.sqrtOfPos h

end Interval

end RLBounds.Replay
