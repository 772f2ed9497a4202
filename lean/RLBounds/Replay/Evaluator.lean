import RLBounds.Replay.Elementary

/-!
# Closed inequalities by interval arithmetic

Instance search follows the shape of a term and assembles the program that encloses it; the kernel
runs that program. So a statement is written once, in ordinary notation:

```
example : sqrt (35 / 352) / 20 > (15 / 1000 : Real) := enclose 64 (by decide +kernel)
```

## Main definitions and results

* `Enclosure x`: a way to enclose `x` at each precision.
* `Test P`: a computation whose success shows `P`, for comparisons joined by `∧` and `∨`.
* `enclose`: a statement holds if its test succeeds at some precision.
-/

namespace RLBounds.Replay

open Interval

variable {R : Type} [ExpField R] {x y z : R} {P Q : Prop}

/-- A way to enclose `x`, working with a given number of binary places. It may give up. -/
class Enclosure (x : R) where
  interval (x) : Nat → Option Interval
  sound {p I} : interval p = some I → I.Has x

namespace Enclosure

/-- The same interval at each precision. -/
@[instance_reducible] def const (I : Interval) (h : I.Has x) : Enclosure x :=
  ⟨fun _ => some I, fun e => Option.some.inj e ▸ h⟩

/-- Applies a sound operation on intervals. -/
@[instance_reducible] def map (x : R) [Enclosure x] (f : Nat → Interval → Option Interval)
    (h : ∀ {p I J}, I.Has x → f p I = some J → J.Has y) : Enclosure y where
  interval p := (interval x p).bind (f p)
  sound e := have ⟨_, hI, hJ⟩ := Option.bind_eq_some_iff.1 e; h (sound hI) hJ

/-- Applies a sound and total operation on two intervals. -/
@[instance_reducible] def map₂ (x y : R) [Enclosure x] [Enclosure y]
    (f : Nat → Interval → Interval → Interval)
    (h : ∀ {p I J}, I.Has x → J.Has y → (f p I J).Has z) : Enclosure z :=
  map x (fun p I => (interval y p).map (f p I)) fun hI e =>
    have ⟨_, hJ, e⟩ := Option.map_eq_some_iff.1 e; e ▸ h hI (sound hJ)

instance (priority := low) (n : Nat) : Enclosure (no_index (OfNat.ofNat n) : R) :=
  const (point n) (by simp [Has, point, Lean.Grind.Semiring.ofNat_eq_natCast n])

variable [Enclosure x] [Enclosure y]

instance : Enclosure (-x) := map x (fun _ I => some I.neg) fun h e => Option.some.inj e ▸ h.neg
instance : Enclosure x⁻¹ := map x (fun _ => inv) Has.inv
instance : Enclosure (x + y) := map₂ x y add Has.add
instance : Enclosure (x - y) := map₂ x (-y) add (sub_eq_add_neg x y ▸ Has.add)
instance : Enclosure (x * y) := map₂ x y mul Has.mul
instance : Enclosure (x / y) := map₂ x y⁻¹ mul (div_eq_mul_inv x y ▸ Has.mul)
instance : Enclosure (Max.max x y) := map₂ x y (fun _ => Interval.max) Has.max
instance : Enclosure |x| := map₂ x (-x) (fun _ => Interval.max) Has.max

instance : Enclosure (min x y) := map₂ (-x) (-y) (fun _ I J => (I.max J).neg) fun hx hy =>
  (show -Max.max (-x) (-y) = min x y by grind) ▸ (hx.max hy).neg

instance (n : Nat) : Enclosure (x ^ n) := map x (fun p I => some (pow p I (n.log2 + 1) n))
  fun h e => Option.some.inj e ▸ h.pow Nat.lt_log2_self

noncomputable instance : Enclosure (Replay.floor x) :=
  map x (fun _ I => some I.floor) fun h e => Option.some.inj e ▸ h.floor

noncomputable instance : Enclosure (ExpField.exp x) := map x Interval.exp Has.exp
noncomputable instance : Enclosure (ExpField.log x) := map x Interval.log Has.log
noncomputable instance : Enclosure (RLBounds.sqrt x) := map x Interval.sqrt Has.sqrt

end Enclosure

/-- A computation, with a given number of binary places, whose success shows `P`. -/
class Test (P : Prop) where
  passes (P) : Nat → Bool
  sound {p} : passes p = true → P

namespace Test

/-- Tests a property of the interval around `x`. -/
@[instance_reducible] def of (x : R) [Enclosure x] (good : Interval → Bool)
    (h : ∀ {I}, I.Has x → good I = true → P) : Test P where
  passes p := (Enclosure.interval x p).any good
  sound e := have ⟨_, hI, e⟩ := (Option.any_eq_true _ _).1 e; h (Enclosure.sound hI) e

instance [Test P] [Test Q] : Test (P ∧ Q) :=
  ⟨fun p => passes P p && passes Q p, fun h => (Bool.and_eq_true_iff.1 h).imp sound sound⟩

instance [Test P] [Test Q] : Test (P ∨ Q) :=
  ⟨fun p => passes P p || passes Q p, fun h => (Bool.or_eq_true_iff.1 h).imp sound sound⟩

instance : Test True := ⟨fun _ => true, fun _ => trivial⟩
instance : Test False := ⟨fun _ => false, nofun⟩

variable [Enclosure x] [Enclosure y]

instance : Test (x ≤ y) := of (y - x) (0 ≤ ·.lo) fun h e =>
  sub_nonneg.1 (le_trans (ofRat_nonneg.2 (of_decide_eq_true e)) h.1)

instance : Test (x < y) := of (y - x) (0 < ·.lo) fun h e =>
  sub_pos.1 (lt_of_lt_of_le (ofRat_pos.2 (of_decide_eq_true e)) h.1)

instance : Test (x = y) :=
  ⟨passes (x ≤ y ∧ y ≤ x), fun h => have ⟨h, h'⟩ := sound h; le_antisymm h h'⟩

instance : Test (x ≠ y) := ⟨passes (x < y ∨ y < x), fun h => by have := sound h; grind⟩

end Test

/-- A closed statement holds if interval arithmetic with `p` binary places confirms it. -/
theorem enclose [Test P] (p : Nat) (h : Test.passes P p = true) : P := Test.sound h

/-- Bounds that the kernel has checked once, to be used without computing `x` again. -/
theorem Interval.has_of_enclosure [Enclosure x] {I : Interval} (p : Nat)
    (h : (Enclosure.interval x p).any (fun J => I.lo ≤ J.lo ∧ J.hi ≤ I.hi) = true) : I.Has x :=
  have ⟨_, hJ, e⟩ := (Option.any_eq_true _ _).1 h
  (Enclosure.sound hJ).mono (of_decide_eq_true e).1 (of_decide_eq_true e).2

end RLBounds.Replay
