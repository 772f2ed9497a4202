import RLBounds.Foundation.Taylor

/-!
# Fixed-point bounds on nonnegative numbers

A number is enclosed by two multiples of `1 / u`. The kernel computes `Nat.add`, `Nat.mul` and the
like on machine integers of any length, and unfolds a recursor in one step; notation and compiled
recursion cost it many steps. So the definitions here are written with the former alone.

## Main definitions

* `Fixed`, `Fixed.Has`: the two bounds, and what it means that they enclose a number.
* `Fixed.add`, `Fixed.mul`, `Fixed.max`, `Fixed.share`, `Fixed.exp`, `Fixed.decay`: the operations.
  Each has a lemma of the same name in `Fixed.Has`.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {u d a b : Nat} {x y : R}

/-- `a / b`, rounded up. -/
def divUp (a b : Nat) : Nat := Nat.div (Nat.add a (Nat.sub b 1)) b

theorem cast_div_le (a b : Nat) : ((Nat.div a b : Nat) : R) ≤ a / b := by
  rcases b.eq_zero_or_pos with rfl | hb
  · simp [show Nat.div a 0 = 0 from a.div_zero]
  · rw [le_div_iff (cast_pos.2 hb), ← cast_mul, cast_le]
    exact a.div_mul_le_self b

theorem le_cast_divUp (a b : Nat) : (a / b : R) ≤ divUp a b := by
  rcases b.eq_zero_or_pos with rfl | hb
  · simpa using cast_nonneg _
  · rw [div_le_iff (cast_pos.2 hb), ← cast_mul, cast_le]
    have := Nat.lt_div_mul_add (a := a + (b - 1)) hb
    show a ≤ (a + (b - 1)) / b * b
    omega

/-- The numbers from `lo / u` to `hi / u`, for a unit `u` that is kept apart. -/
structure Fixed where
  lo : Nat
  hi : Nat

namespace Fixed

variable {X Y : Fixed}

/-- `X.lo / u ≤ x ≤ X.hi / u`. -/
def Has (X : Fixed) (u : Nat) (x : R) : Prop := X.lo ≤ x * u ∧ x * u ≤ X.hi

theorem Has.nonneg [NeZero u] (h : X.Has u x) : 0 ≤ x :=
  le_of_mul_le_mul_right (by simpa using le_trans (cast_nonneg _) h.1)
    (cast_pos.2 (Nat.pos_of_neZero u))

theorem has_zero : Has ⟨0, 0⟩ u (0 : R) := by simp [Has]
theorem has_cast (n : Nat) : Has ⟨Nat.mul n u, Nat.mul n u⟩ u (n : R) := by simp [Has]

/-- The bounds, each computed once and then passed on as a numeral. -/
noncomputable def force (lo hi : Nat) : Fixed :=
  Nat.rec ⟨0, hi⟩ (fun lo _ => Nat.rec ⟨lo.succ, 0⟩ (fun hi _ => ⟨lo.succ, hi.succ⟩) hi) lo

@[simp] theorem force_eq (lo hi : Nat) : force lo hi = ⟨lo, hi⟩ := by cases lo <;> cases hi <;> rfl

@[inherit_doc force] noncomputable def forced (X : Fixed) : Fixed := X.rec force

theorem Has.forced (h : X.Has u x) : X.forced.Has u x :=
  show (force X.lo X.hi).Has u x from force_eq .. ▸ h

/-! ### Arithmetic -/

/-- Encloses `x + y`. -/
def add (X Y : Fixed) : Fixed := ⟨Nat.add X.1 Y.1, Nat.add X.2 Y.2⟩

theorem Has.add (hx : X.Has u x) (hy : Y.Has u y) : (X.add Y).Has u (x + y) := by
  simpa [Has, Fixed.add, add_mul] using ⟨add_le_add hx.1 hy.1, add_le_add hx.2 hy.2⟩

/-- Encloses `1 - x` where `x ≤ 1`. -/
noncomputable def complement (u : Nat) (X : Fixed) : Fixed := force (Nat.sub u X.2) (Nat.sub u X.1)

theorem Has.complement (hx : X.Has u x) (h : x ≤ 1) : (X.complement u).Has u (1 - x) := by
  have hu := mul_le_of_le_one_left (cast_nonneg u) h
  simp only [Has, Fixed.complement, force_eq, Nat.sub_eq, sub_mul, one_mul] at hx ⊢
  rw [cast_sub (cast_le.1 (le_trans hx.1 hu))]
  rcases Nat.le_total X.hi u with hi | hi
  · rw [cast_sub hi]; grind
  · rw [Nat.sub_eq_zero_of_le hi, cast_zero]; grind

/-- Encloses `max x y`. -/
def max (X Y : Fixed) : Fixed := ⟨Nat.add X.1 (Nat.sub Y.1 X.1), Nat.add X.2 (Nat.sub Y.2 X.2)⟩

theorem Has.max (hx : X.Has u x) (hy : Y.Has u y) : (X.max Y).Has u (Max.max x y) := by
  have cast_max (a b : Nat) : ((Nat.add a (Nat.sub b a) : Nat) : R) = Max.max (a : R) b := by
    simp only [max_def, cast_le, Nat.add_eq, Nat.sub_eq]
    split <;> congr 1 <;> omega
  simp only [Has, Fixed.max, cast_max] at hx hy ⊢
  rw [max_def x y]
  split
  · have := mul_le_mul_of_nonneg_right ‹x ≤ y› (cast_nonneg u)
    exact ⟨max_le (le_trans hx.1 this) hy.1, le_trans hy.2 (le_max_right _ _)⟩
  · have := mul_le_mul_of_nonneg_right (le_of_lt (not_le.1 ‹¬x ≤ y›)) (cast_nonneg u)
    exact ⟨max_le hx.1 (le_trans hy.1 this), le_trans hx.2 (le_max_left _ _)⟩

/-- Encloses `x / n` for a natural number `n`, or changes the unit. -/
def div (X : Fixed) (n : Nat) : Fixed := ⟨Nat.div X.1 n, divUp X.2 n⟩

theorem Has.div (hx : X.Has u x) (n : Nat) : (X.div n).Has u (x / n) := by
  rw [Has, Lean.Grind.Field.div_mul]
  exact ⟨le_trans (cast_div_le _ _) (div_le_div_of_nonneg_right hx.1 (cast_nonneg n)),
    le_trans (div_le_div_of_nonneg_right hx.2 (cast_nonneg n)) (le_cast_divUp _ _)⟩

theorem Has.rescale {v : Nat} (hx : X.Has (u * v) x) (hv : 0 < v) : (X.div v).Has u x := by
  have h := hx.div v
  rwa [Has, cast_mul, mul_comm (u : R), ← mul_assoc,
    div_mul_cancel₀ _ (ne_of_gt (cast_pos.2 hv))] at h

/-- Encloses `x * y`, in the product of the two units. -/
def mulExact (X Y : Fixed) : Fixed := ⟨Nat.mul X.1 Y.1, Nat.mul X.2 Y.2⟩

theorem Has.mulExact {v : Nat} (hx : X.Has u x) (hy : Y.Has v y) :
    (X.mulExact Y).Has (u * v) (x * y) := by
  simp only [Has, Fixed.mulExact, Nat.mul_eq, cast_mul]
  rw [show x * y * (u * v) = x * u * (y * v) by grind]
  exact ⟨mul_le_mul hx.1 hy.1 (cast_nonneg _) (le_trans (cast_nonneg _) hx.1),
    mul_le_mul hx.2 hy.2 (le_trans (cast_nonneg _) hy.1) (cast_nonneg _)⟩

variable [NeZero u]

/-- Encloses `x * y`. -/
def mul (u : Nat) (X Y : Fixed) : Fixed := (X.mulExact Y).div u

theorem Has.mul (hx : X.Has u x) (hy : Y.Has u y) : (mul u X Y).Has u (x * y) :=
  (hx.mulExact hy).rescale (Nat.pos_of_neZero u)

/-- Encloses `x / y` where `x ≤ y`. -/
noncomputable def share (u : Nat) (X Y : Fixed) : Fixed :=
  force (Nat.div (Nat.mul X.1 u) Y.2) (Nat.rec u (fun _ _ => divUp (Nat.mul X.2 u) Y.1) Y.1)

theorem Has.share (hx : X.Has u x) (hy : Y.Has u y) (h0 : 0 < y) (h : x ≤ y) :
    (share u X Y).Has u (x / y) := by
  have hu : (0 : R) < u := cast_pos.2 (Nat.pos_of_neZero u)
  have scaled : x / y * u = x * u * u / (y * u) := by
    have := ne_of_gt hu
    have := ne_of_gt h0
    generalize (u : R) = v at *
    grind
  have hxu := mul_nonneg (mul_nonneg hx.nonneg (le_of_lt hu)) (le_of_lt hu)
  rw [Fixed.share, force_eq]
  refine ⟨le_trans (cast_div_le _ _) ?_, ?_⟩
  · rw [scaled, Nat.mul_eq, cast_mul]
    exact div_le_div hxu (mul_le_mul_of_nonneg_right hx.1 (le_of_lt hu)) (mul_pos h0 hu) hy.2
  · obtain ⟨_ | n, _⟩ := Y
    · exact mul_le_of_le_one_left (le_of_lt hu) ((div_le_one h0).2 h)
    · refine le_trans ?_ (le_cast_divUp _ _)
      have := mul_le_mul_of_nonneg_right hx.2 (le_of_lt hu)
      rw [scaled, Nat.mul_eq, cast_mul]
      exact div_le_div (le_trans hxu this) this (cast_pos.2 n.succ_pos) hy.1

end Fixed

end RLBounds.Replay
