import RLBounds.Foundation.Divergence
import RLBounds.Foundation.ListSum

/-!
# Learning in a stationary MDP

Everything that the regret lower bound is stated in. Rewards are 0 or 1 and histories are finite, so
an expectation is a finite sum.

## Main definitions

* `BernoulliMDP R S A`: an MDP with exactly `S` states and `A` actions, and Bernoulli rewards.
* `Learner R S A`: a randomized rule that sees all past states, actions and rewards.
* `M.prob L h`, `M.expect L s T f`: the law of the first `T` steps, and expectation under it.
* `M.HasGain s ρ`: the optimal long-run average reward from `s`, over all learners, is `ρ`.
* `M.regret L s ρ T`: the expected regret `E[T ρ - R_T]`.
* `M.DiameterLE D`: every state can be reached from every other in expected time at most `D`.
* `M.historyEntropy M' L s T`, `M.DiffersAt M' x u p p'`: the terms of the testing argument.

Gain and diameter are predicates, so neither has a default value where it does not exist.
-/

namespace RLBounds.Regret

/-- A stationary MDP with `S` states and `A` actions. Action `a` in state `s` pays 1 with
probability `reward s a` and 0 otherwise, and independently leads to state `n` with probability
`transition s a n`. -/
structure BernoulliMDP (R : Type) (S A : Nat) where
  reward : Fin S → Fin A → R
  transition : Fin S → Fin A → Fin S → R

/-- All that has been observed: the start state, and for each step the action, whether it paid 1,
and the next state. -/
inductive History (S A : Nat) where
  | start (s : Fin S)
  | step (past : History S A) (action : Fin A) (paid : Bool) (next : Fin S)

/-- A learning algorithm: after each history, a distribution over actions. -/
structure Learner (R : Type) [OrderedField R] (S A : Nat) where
  act : History S A → Fin A → R
  isDistribution : ∀ h, IsDistribution (act h)

variable {R : Type} {S A : Nat}

/-- The law that gives `y` probability `p` and `z` probability `1 - p`. -/
def coin [OrderedField R] (p : R) (y z n : Nat) : R :=
  if n = y then p else if n = z then 1 - p else 0

namespace History

variable [OrderedField R]

/-- The current state. -/
def state : History S A → Fin S
  | start s => s
  | step _ _ _ s => s

/-- The total reward `R_T`. -/
def reward : History S A → R
  | start _ => 0
  | step h _ paid _ => h.reward + if paid then 1 else 0

/-- The sum of `c state action` over the steps. -/
def total (c : Fin S → Fin A → R) : History S A → R
  | start _ => 0
  | step h a _ _ => h.total c + c h.state a

/-- How often action `u` was taken in state `x`. -/
def visits (x : Fin S) (u : Fin A) : History S A → R :=
  total fun s a => if s = x ∧ a = u then 1 else 0

/-- Whether `target` has not been met so far, not even as the start state. -/
def avoids (target : Fin S) : History S A → Bool
  | start s => s ≠ target
  | step h _ _ s => h.avoids target && s ≠ target

/-- Every history of `T` steps from `s`, once each. -/
def all (s : Fin S) : Nat → List (History S A)
  | 0 => [start s]
  | T + 1 => (all s T).flatMap fun h => (List.finRange A).flatMap fun a =>
      (List.finRange S).flatMap fun n => [step h a true n, step h a false n]

end History

namespace BernoulliMDP

section

variable [OrderedField R] (M : BernoulliMDP R S A) (L : Learner R S A)

/-- The mean rewards lie in `[0, 1]` and each row of transitions is a distribution. -/
structure IsValid : Prop where
  reward_mem : ∀ s a, 0 ≤ M.reward s a ∧ M.reward s a ≤ 1
  isDistribution : ∀ s a, IsDistribution (M.transition s a)

/-- The probability of a history, given its start state, when `L` acts in `M`. -/
def prob : History S A → R
  | .start _ => 1
  | .step h a paid n => prob h * L.act h a *
      (if paid then M.reward h.state a else 1 - M.reward h.state a) * M.transition h.state a n

/-- The expectation of `f` over the first `T` steps from `s`. -/
def expect (s : Fin S) (T : Nat) (f : History S A → R) : R :=
  ∑ h ∈ History.all s T, M.prob L h * f h

/-- The optimal long-run average reward from `s` is `ρ`: no learner's average has a limit superior
above `ρ`, and some learner's has a limit inferior of at least `ρ`. -/
structure HasGain (s : Fin S) (ρ : R) : Prop where
  le : ∀ L : Learner R S A, ∀ ε : R, 0 < ε → ∃ N, ∀ T ≥ N,
    M.expect L s T History.reward ≤ T * (ρ + ε)
  ge : ∃ L : Learner R S A, ∀ ε : R, 0 < ε → ∃ N, ∀ T ≥ N,
    T * (ρ - ε) ≤ M.expect L s T History.reward

/-- The expected regret `E[T ρ - R_T]` against the average reward `ρ`. -/
def regret (s : Fin S) (ρ : R) (T : Nat) : R := M.expect L s T fun h => T * ρ - h.reward

/-- The diameter is at most `D`: from each state some learner reaches each other state at a time `τ`
whose expectation `∑ t, P(τ > t)` is at most `D`. -/
def DiameterLE (D : R) : Prop :=
  ∀ s target : Fin S, s ≠ target → ∃ L : Learner R S A, ∀ n,
    ∑ t < n, M.expect L s t (fun h => if h.avoids target then 1 else 0) ≤ D

/-- `M` and `M'` differ only in one Bernoulli parameter of the pair `(x, u)`, which is `p` in `M`
and `p'` in `M'`: its mean reward, or its chance of leading to one of two states. -/
structure DiffersAt (M' : BernoulliMDP R S A) (x : Fin S) (u : Fin A) (p p' : R) : Prop where
  elsewhere : ∀ s a, ¬(s = x ∧ a = u) →
    M.reward s a = M'.reward s a ∧ M.transition s a = M'.transition s a
  here :
    (M.reward x u = p ∧ M'.reward x u = p' ∧ M.transition x u = M'.transition x u) ∨
    (M.reward x u = M'.reward x u ∧ ∃ y z : Fin S, y ≠ z ∧ ∀ n,
      M.transition x u n = coin p y z n ∧ M'.transition x u n = coin p' y z n)

end

/-- The Kullback–Leibler divergence between the laws of the first `T` steps in `M` and in `M'`. -/
def historyEntropy [ExpField R] (M M' : BernoulliMDP R S A) (L : Learner R S A) (s : Fin S)
    (T : Nat) : R :=
  ∑ h ∈ History.all s T, M.prob L h * log (M.prob L h / M'.prob L h)

end BernoulliMDP

end RLBounds.Regret
