import RLBounds.Foundation.Divergence

/-!
# Finite-horizon MDPs

Layers run from `1` to `H`; states and actions count from `0`. Values vanish at layer `H + 1`.

## Main definitions

* `MDP R H S A`: a horizon `H`, `S` states, `A` actions and rewards in `[0, 1]`.
* `Policy`, `IsPolicy`, `uniformPol`: randomized Markov policies.
* `V`, `Q`, `advantage`: the values of a policy.
* `Vstar`, `Qstar`, `gap`: backward induction, and a policy's distance from it.
* `occupancy`: the law of the state some steps later.
* `greedyPol`, `optimalPol`, `policyIteration`: greedy policies, with ties to the lowest action.
* `IsPolicyIteration`: policy iteration with any way of breaking ties.
-/

namespace RLBounds

variable {R : Type} [OrderedField R] {H S A : Nat}

/-- The largest value of `f`, or `0` if it has none. -/
def maxFin : {n : Nat} → (Fin n → R) → R
  | 0, _ => 0
  | 1, f => f 0
  | n + 2, f => max (f 0) (maxFin fun i : Fin (n + 1) => f i.succ)

/-- A Markov decision process with layers `1, …, H`, `S` states and `A` actions. -/
structure MDP (R : Type) [OrderedField R] (H S A : Nat) where
  /-- `reward h s a` is paid for action `a` in state `s` at layer `h`. -/
  reward : Nat → Fin S → Fin A → R
  /-- `transition h s a n` is the probability that the next state is then `n`. -/
  transition : Nat → Fin S → Fin A → Fin S → R
  actions_pos : 0 < A
  reward_mem : ∀ h, 1 ≤ h → h ≤ H → ∀ s a, 0 ≤ reward h s a ∧ reward h s a ≤ 1
  transition_isDistribution : ∀ h, 1 ≤ h → h ≤ H → ∀ s a, IsDistribution (transition h s a)

/-- `π h s a` is the probability of action `a` in state `s` at layer `h`. -/
abbrev Policy (R : Type) (S A : Nat) := Nat → Fin S → Fin A → R

/-- `π` gives a distribution over actions at every layer and state. -/
def IsPolicy (π : Policy R S A) : Prop := ∀ h s, IsDistribution (π h s)

/-- The policy that plays every action with probability `1 / A`. -/
def uniformPol (_M : MDP R H S A) : Policy R S A := fun _ _ _ => 1 / A

/-- The reward of action `a` plus the expectation of `v` at the next state. -/
def MDP.backup (M : MDP R H S A) (v : Fin S → R) (h : Nat) (s : Fin S) (a : Fin A) : R :=
  M.reward h s a + ∑ n, M.transition h s a n * v n

/-- The expected reward of `π` over layers `h, …, H`, starting in `s`. -/
def V (M : MDP R H S A) (π : Policy R S A) (h : Nat) (s : Fin S) : R :=
  if h ≤ H then ∑ a, π h s a * M.backup (V M π (h + 1)) h s a else 0
termination_by H + 1 - h

/-- The expected reward of playing `a` and then following `π`. -/
def Q (M : MDP R H S A) (π : Policy R S A) (h : Nat) (s : Fin S) (a : Fin A) : R :=
  M.backup (V M π (h + 1)) h s a

/-- What playing `a` once gains over following `π`. -/
def advantage (M : MDP R H S A) (π : Policy R S A) (h : Nat) (s : Fin S) (a : Fin A) : R :=
  Q M π h s a - V M π h s

/-- The optimal value, by backward induction. -/
def Vstar (M : MDP R H S A) (h : Nat) (s : Fin S) : R :=
  if h ≤ H then maxFin (M.backup (Vstar M (h + 1)) h s) else 0
termination_by H + 1 - h

/-- The expected reward of playing `a` and then optimally. -/
def Qstar (M : MDP R H S A) (h : Nat) (s : Fin S) (a : Fin A) : R :=
  M.backup (Vstar M (h + 1)) h s a

/-- How far `π` is from optimal. -/
def gap (M : MDP R H S A) (π : Policy R S A) (h : Nat) (s : Fin S) : R :=
  Vstar M h s - V M π h s

/-- `occupancy M π h s k x` is the probability that `π`, started in `s` at layer `h`, is in `x` at
layer `h + k`. -/
def occupancy (M : MDP R H S A) (π : Policy R S A) (h : Nat) (s : Fin S) : Nat → Fin S → R
  | 0, x => if x = s then 1 else 0
  | k + 1, x => ∑ y, occupancy M π h s k y * ∑ a, π (h + k) y a * M.transition (h + k) y a x

/-- The policy that plays the lowest of the actions that maximize `q`. -/
def greedyPol (q : Nat → Fin S → Fin A → R) : Policy R S A := fun h s a =>
  if q h s a = maxFin (q h s) ∧ ∀ b, b < a → q h s b < q h s a then 1 else 0

/-- The policy that plays the lowest optimal action. -/
def optimalPol (M : MDP R H S A) : Policy R S A := greedyPol (Qstar M)

/-- Policy iteration from the uniform policy, with ties to the lowest action. -/
def policyIteration (M : MDP R H S A) : Nat → Policy R S A
  | 0 => uniformPol M
  | t + 1 => greedyPol (Q M (policyIteration M t))

/-- `π` is a policy that plays only actions that maximize `q`. -/
structure IsGreedy (q : Nat → Fin S → Fin A → R) (π : Policy R S A) : Prop where
  isPolicy : IsPolicy π
  le_of_ne_zero : ∀ h s a, π h s a ≠ 0 → ∀ b, q h s b ≤ q h s a

/-- `π 0, π 1, …` is a run of policy iteration from the uniform policy. Ties are broken in any
way, also at random and differently at each step. -/
structure IsPolicyIteration (M : MDP R H S A) (π : Nat → Policy R S A) : Prop where
  zero : π 0 = uniformPol M
  succ : ∀ t, IsGreedy (Q M (π t)) (π (t + 1))

end RLBounds
