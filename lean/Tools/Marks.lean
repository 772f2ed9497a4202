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

/-! ### Theorems about every MDP, on small ones -/

attribute [certificate horizon (H ∈ 1..4) (S ∈ 1..3) (A ∈ 1..3)]
  V_last V_eq_sum_Q V_le_Vstar V_optimalPol gap_eq_expected_gap_add_advantage
  advantage_eq_of_two_actions performance_difference

attribute [certificate npg (H ∈ 1..4) (S ∈ 1..3) (A ∈ 1..3) (t ∈ 0..8) (h ∈ 1..H)] npgPol_isPolicy

attribute [certificate npg (H ∈ 1..4) (S ∈ 1..3) (A ∈ 1..3) (t ∈ 0..8) (T ∈ 1..20)
    (πstar ∈ [optimalPol M])]
  npgPol_zero npgPol_succ npgLogit_eq_cumulative cumulativeGap_eq_sum_regret npgPol_eq_sigmoid
  npg_value_mono npg_gap_le npg_gap_le_sharp amplifier_gap_eq_of_actions amplifier_gap_eq

/-! ### The amplified family -/

attribute [certificate family]
  amplified_gap_cells amplified_gap_eq amplified_gap_ge amplified_gap_ge_eta_free
  amplified_gap_ge_eta_term amplified_gap_ge_log amplified_gap_gt_eta_term
  policyIteration_optimal_lowest npg_ne_policyIteration

attribute [certificate family claim symbolic (H ∈ 2..4) (T ∈ 1..4)] amplified_gap_eq

/-! ### The locks -/

attribute [certificate lock (m ∈ [1, 2, 5]) (η ∈ [8 * log (4 * m : Real), 1000]) (T ∈ [m, 3 * m])
    (C ∈ [0, 1 / 40]) (C' ∈ [1 / 40, 1 / 8])]
  lock_gap_ge lock_gap_gt_linear

attribute [certificate lock (r ∈ 1..2) (η ∈ [0, log 2, 1000]) (T ∈ [r, 10])] twoStateLock_gap_ge

attribute [certificate lock] lock_gap_cells twoStateLock_gap_cells

/-! ### Enclosures on MDPs without structure -/

attribute [certificate seeded]
  seeded_Vstar seeded_Qstar seeded_V_uniform seeded_V_npg seeded_Q_npg seeded_npgPol

/-! ### Regret -/

attribute [certificate regret] tree clique kl_bernoulli_le tree_cells clique_cells

attribute [certificate regret (p ∈ [1 / 100, 1 / 2, 9 / 10])] two_mul_sq_le_kl

attribute [certificate regret (S ∈ 2..9) (A ∈ 3..9) (x ∈ 0..S) (u ∈ 0..A)] tree_gain clique_gain

attribute [certificate regret (S ∈ [2, 7, 10]) (A ∈ [10]) (x ∈ [0]) (u ∈ [9])] clique_diameter

attribute [certificate regret (S ∈ [10, 11]) (A ∈ [10]) (h ∈ [2]) (x ∈ [8]) (u ∈ [9])
    (D ∈ [21, 80]) (p ∈ [1 / 30, 1 / 8]) (q ∈ [1 / 4, 1]) (e ∈ [0, 1 / 32])]
  tree_diameter tree_diameter_le

#export_certificates RLBounds
