import RLBounds.Regret.Defs

/-!
# The two hard families

In each, one pair `(x, u)` of a state and an action is better than its peers by `e`, and `e = 0`
gives the baseline. They are closed formulas in the indices, so that they can be exported.

## Main definitions

* `tree S A p q e x u`: two-state gadgets joined by a tree, for large diameters.
* `clique S A e x u`: a complete graph with noisy rewards on its loops, for small diameters.
-/

namespace RLBounds.Regret

variable {R : Type} [OrderedField R]

/-! ### The tree

Node `i` of a breadth-first tree holds the bad state `2 i`, which pays 0, and the good state
`2 i + 1`, which pays 1. If `S` is odd, the last node is bare: it has no good state. -/

/-- How many children a node can have. -/
def arity (A : Nat) : Nat := A / 3

/-- A useful action tries to move from a bad state to its good partner. At a bad state the actions
below `arity A` lead to the children, the next one to the parent, and the rest are useful. -/
abbrev IsUseful (S A s a : Nat) : Prop := s % 2 = 0 ∧ s + 1 < S ∧ arity A < a

/-- Where an action that is not useful leads from the bad state `s`: to a child or to the parent. If
that node is missing, it stays. -/
def route (S A s a : Nat) : Nat :=
  if a < arity A then (if arity A * s + 2 * a + 2 < S then arity A * s + 2 * a + 2 else s)
  else if s < 2 then s else 2 * ((s / 2 - 1) / arity A)

/-- The tree of gadgets. A useful action succeeds with probability `p`, or `p + e` for the pair
`(x, u)`. A good state falls back to its partner with probability `q`. -/
def tree (S A : Nat) (p q e : R) (x u : Nat) : BernoulliMDP R S A where
  reward s _ := if s.val % 2 = 1 then 1 else 0
  transition s a n :=
    if s.val % 2 = 1 then coin q (s.val - 1) s n
    else if IsUseful S A s a then
      coin (if s.val = x ∧ a.val = u then p + e else p) (s.val + 1) s n
    else if n.val = route S A s a then 1 else 0

/-! ### The clique -/

/-- Where action `a` leads from `s`: the first `S - 1` actions to the other states, in order, and
the rest are loops. -/
def jump (S s a : Nat) : Nat := if S ≤ a + 1 then s else if a < s then a else a + 1

/-- The clique. Every mean reward is `1 / 2`, but for the pair `(x, u)`, which has `1 / 2 + e`. -/
def clique (S A : Nat) (e : R) (x u : Nat) : BernoulliMDP R S A where
  reward s a := if s.val = x ∧ a.val = u then 1 / 2 + e else 1 / 2
  transition s a n := if n.val = jump S s a then 1 else 0

end RLBounds.Regret
