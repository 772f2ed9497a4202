import RLBounds.Foundation.Sum

/-!
# Two tactics for nonlinear inequalities

`grind` proves ring identities and linear inequalities, and not even `0 ≤ a ^ 2`.

* `positivity` proves `0 ≤ e`, `0 < e` or `e ≠ 0` from the shape of `e`.
* `by_slack e` proves `a ≤ b` or `a < b` when `b - a` is, or linearly exceeds, such a term `e`.
-/

namespace RLBounds

/-- Proves `0 ≤ e`, `0 < e` or `e ≠ 0` by following the shape of `e`. What has no visible sign, such
as a difference, is left to `grind`. A new `macro_rules` teaches it a new function. -/
syntax "positivity" : tactic

macro_rules | `(tactic| positivity) => `(tactic| first | exact le_of_lt ‹_› | grind)

macro_rules
  | `(tactic| positivity) => `(tactic| (with_reducible first
    | assumption | exact sq_nonneg _ | exact mul_self_nonneg _ | exact abs_nonneg _
    | exact cast_nonneg _ | exact zero_lt_one | exact Lean.Grind.OrderedRing.ofNat_nonneg _
    | apply mul_nonneg | apply mul_pos | apply div_nonneg | apply div_pos | apply add_nonneg
    | apply pow_nonneg | apply pow_pos | apply inv_nonneg.2 | apply inv_pos.2
    | refine sum_nonneg fun _ => ?_ | refine sum_pos fun _ => ?_
    | refine sumRange_nonneg fun _ _ => ?_
    | apply add_pos_of_pos_of_nonneg | apply ne_of_gt) <;> positivity)

macro_rules
  | `(tactic| positivity) => `(tactic| first
    | (with_reducible apply cast_pos.2); first | omega | exact Nat.pos_of_neZero _
    | (with_reducible apply add_pos_of_nonneg_of_pos) <;> positivity)

/-- `by_slack e` shows `0 < e` if the goal is strict and `0 ≤ e` otherwise, by `positivity`, and
then closes the goal by `grind`. Take for `e` the difference of the two sides, in a form whose sign
is visible. -/
macro "by_slack " e:term : tactic => `(tactic| (
  first
  | (with_reducible show _ < _); have : 0 < $e := by positivity
  | have : 0 ≤ $e := by positivity
  grind))

end RLBounds
