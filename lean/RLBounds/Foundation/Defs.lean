/-!
# Ordered fields, `exp` and `log`, finite sums

The notions in which every theorem of the library is stated. Theorems are proved over these classes
and restated at `Real`, so any model of the real numbers can use them.

## Main definitions

* `OrderedField`: a linearly ordered field. `Rat` is one.
* `ExpField`: an Archimedean ordered field with `exp` and `log`. `Real` is one.
* `|x|`, `sqrt x`, `∑ i : Fin n, f i` and `∑ i < n, f i`.

Partial operations take Mathlib's junk values: `x / 0 = 0`, `log 0 = 0`, `log (-x) = log x`, and
`sqrt x = 0` for negative `x`.
-/

namespace RLBounds

open Lean.Grind (Semiring)

attribute [instance 100] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast

/-- A linearly ordered field. `grind` proves its ring, field and linear goals. -/
class OrderedField (R : Type) extends Lean.Grind.Field R, LE R, LT R, Min R, Max R,
    Std.IsLinearOrder R, Std.LawfulOrderLT R, Lean.Grind.OrderedRing R where
  [decEq : DecidableEq R]
  [decLE : DecidableLE R]
  [decLT : DecidableLT R]
  min_def (a b : R) : min a b = if a ≤ b then a else b
  max_def (a b : R) : max a b = if a ≤ b then b else a

attribute [implicit_reducible] OrderedField.decEq OrderedField.decLE OrderedField.decLT
attribute [instance 100] OrderedField.decEq OrderedField.decLE OrderedField.decLT

/-- Every element is below some natural number. -/
class Archimedean (R : Type) [OrderedField R] : Prop where
  exists_nat_gt (x : R) : ∃ n : Nat, x < n

/-- An Archimedean ordered field with the exponential and its inverse. The first two laws
determine `exp`. -/
class ExpField (R : Type) extends OrderedField R, Archimedean R where
  /-- The exponential function. -/
  exp : R → R
  /-- The natural logarithm. -/
  log : R → R
  exp_add (x y : R) : exp (x + y) = exp x * exp y
  add_one_le_exp (x : R) : x + 1 ≤ exp x
  exp_log {x : R} : 0 < x → exp (log x) = x
  log_zero : log 0 = 0
  log_neg_eq_log (x : R) : log (-x) = log x

export OrderedField (min_def max_def)
export Archimedean (exists_nat_gt)
export ExpField (exp log exp_add add_one_le_exp exp_log log_zero log_neg_eq_log)

instance : OrderedField Rat where
  min_def _ _ := rfl
  max_def _ _ := rfl

variable {R : Type}

/-- The absolute value, written `|x|`. -/
def abs [OrderedField R] (x : R) : R := max x (-x)

/-- The square root. -/
def sqrt [ExpField R] (x : R) : R := if 0 < x then exp (log x / 2) else 0

/-- The sum of `f` over `Fin n`, written `∑ i, f i` or `∑ i : Fin n, f i`. -/
def sumFin [Semiring R] : {n : Nat} → (Fin n → R) → R
  | 0, _ => 0
  | n + 1, f => sumFin (fun i : Fin n => f i.castSucc) + f (Fin.last n)

/-- The sum `f 0 + ⋯ + f (n - 1)`, written `∑ i < n, f i`. -/
def sumRange [Semiring R] : Nat → (Nat → R) → R
  | 0, _ => 0
  | n + 1, f => sumRange n f + f n

@[inherit_doc abs] macro:max atomic("|" noWs) x:term noWs "|" : term => `(abs $x)
@[inherit_doc] notation "∑ " i:max " : " t ", " f:67 => sumFin fun i : t => f
@[inherit_doc] notation "∑ " i:max ", " f:67 => sumFin fun i => f
@[inherit_doc] notation "∑ " i:max " < " n ", " f:67 => sumRange n fun i => f

end RLBounds
