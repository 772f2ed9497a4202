import RLBounds.Results.Npg
import RLBounds.Results.NpgCells
import RLBounds.Results.Regret
import RLBounds.Results.RegretFamilies
import RLBounds.Results.Replay
import RLBounds.Results.Seeded

/-!
# Headline theorems

Each file under `Results/` states its theorems at `Real`, with witnesses that their hypotheses can
be met. Those files and the definitions that they use are all that a sceptic has to read.

This file lists the main ones, and pins the axioms that each rests on.
-/

namespace RLBounds

/-! ### Finite-horizon MDPs: `Results/Horizon.lean` -/

/-- info: 'RLBounds.V_eq_sum_Q' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms V_eq_sum_Q

/-- info: 'RLBounds.V_le_Vstar' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms V_le_Vstar

/-- info: 'RLBounds.exists_optimal_policy' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms exists_optimal_policy

/-- info: 'RLBounds.gap_eq_expected_gap_add_advantage' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms gap_eq_expected_gap_add_advantage

/-- info: 'RLBounds.advantage_eq_of_two_actions' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms advantage_eq_of_two_actions

/-! ### NPG on every MDP: `Results/Npg.lean` -/

/-- info: 'RLBounds.npgPol_zero' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npgPol_zero

/-- info: 'RLBounds.npgPol_succ' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npgPol_succ

/-- info: 'RLBounds.npgPol_isPolicy' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npgPol_isPolicy

/-- info: 'RLBounds.npgLogit_eq_cumulative' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npgLogit_eq_cumulative

/-- info: 'RLBounds.cumulativeGap_eq_sum_regret' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms cumulativeGap_eq_sum_regret

/-- info: 'RLBounds.npgPol_eq_sigmoid' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npgPol_eq_sigmoid

/-- info: 'RLBounds.npg_value_mono' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npg_value_mono

/-- info: 'RLBounds.npg_gap_le' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npg_gap_le

/-- info: 'RLBounds.npg_gap_le_sharp' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npg_gap_le_sharp

/-- info: 'RLBounds.amplifier_gap_eq' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms amplifier_gap_eq

/-! ### MDPs on which NPG is slow: `Results/NpgLowerBounds.lean` -/

/-- info: 'RLBounds.amplified_gap_eq' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms amplified_gap_eq

/-- info: 'RLBounds.amplified_gap_ge_eta_free' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms amplified_gap_ge_eta_free

/-- info: 'RLBounds.amplified_gap_ge_eta_term' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms amplified_gap_ge_eta_term

/-- info: 'RLBounds.amplified_gap_ge_log' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms amplified_gap_ge_log

/-- info: 'RLBounds.policyIteration_optimal' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms policyIteration_optimal

/-- info: 'RLBounds.npg_ne_policyIteration' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms npg_ne_policyIteration

/-- info: 'RLBounds.lock_gap_ge' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lock_gap_ge

/-- info: 'RLBounds.twoStateLock_gap_ge' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms twoStateLock_gap_ge

/-! ### Regret: `Results/Regret.lean` -/

/-- info: 'RLBounds.pinsker' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms pinsker

/-- info: 'RLBounds.kl_bernoulli_le' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms kl_bernoulli_le

/-- info: 'RLBounds.kl_history_eq' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms kl_history_eq

/-- info: 'RLBounds.regret_lower_bound' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms regret_lower_bound

/-- info: 'RLBounds.regret_lower_bound_sharp' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms regret_lower_bound_sharp

/-- info: 'RLBounds.regret_lower_bound_strong' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms regret_lower_bound_strong

/-- info: 'RLBounds.one_le_diameter' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms one_le_diameter

/-- info: 'RLBounds.original_statement_false' depends on axioms:
[propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms original_statement_false

/-! ### The interval simulator: `Results/Replay.lean` -/

/-- info: 'RLBounds.enclose_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms enclose_sound

end RLBounds
