import RLBounds
import Tools.Export

/-!
# What RLBounds exports

First the dictionary: the definitions of the library that Python has its own implementation of.
Every other definition is exported as a `let`. Then the theorems, by the file that they go to.

The marks are here, not on the theorems, so that the mathematics imports no metaprogram.
-/

open RLBounds

/-! ### Numbers -/

#reals RLBounds.Real
#builtin exp x => exp(x)
#builtin log x => log(x)
#builtin sqrt x => sqrt(x)
#builtin abs x => abs(x)
#builtin sumFin f => sum(f below n)
#builtin sumRange n f => sum(f below n)

/-! ### Finite-horizon MDPs -/

#domain MDP _ H S A => MDP(horizon = H..H, states = S..S, actions = A..A)
#builtin MDP.mk r p _ _ _ => mdp(horizon = H, states = S, actions = A, reward = r, transition = p)
#builtin MDP.reward M h s a => reward(M, h, s, a)
#builtin MDP.transition M h s a n => transition(M, h, s, a, n)

#domain Policy _ _ _ => Policy(M) with IsPolicy
#applied Policy π h s a => prob(π, h, s, a)
#builtin uniformPol M => uniform(M)
#builtin optimalPol M => optimal(M)
#builtin policyIteration M t => policy_iteration(M, t)
#builtin npgPol M η t => npg(M, η, t)
#builtin npgLogit M η t h s a => logit(M, η, t, h, s, a)

#builtin V M π h s => V(M, π, h, s)
#builtin Q M π h s a => Q(M, π, h, s, a)
#builtin Vstar M h s => Vstar(M, h, s)
#builtin Qstar M h s a => Qstar(M, h, s, a)
#builtin gap M π h s => gap(M, π, h, s)
#builtin advantage M π h s a => advantage(M, π, h, s, a)
#builtin occupancy M π h s k n => occupancy(M, π, h, s, h + k, n)

/-! ### Stationary MDPs -/

open Regret

#builtin BernoulliMDP.mk r p => mdp(states = S, actions = A, reward = r, transition = p)
#builtin BernoulliMDP.reward M s a => reward(M, s, a)
#builtin BernoulliMDP.transition M s a n => transition(M, s, a, n)
#builtin BernoulliMDP.HasGain M s ρ => gain(M, s) == ρ
#builtin BernoulliMDP.DiameterLE M D => diameter(M) <= D

/-! ### Theorems -/

attribute [certificate regret] tree clique kl_bernoulli_le

#export_certificates RLBounds
