import RLBounds.Foundation.Real
import RLBounds.Horizon.PerformanceDifference

/-!
# Finite-horizon MDPs

The terms are defined in `Horizon/Defs.lean`. Each theorem is followed by a witness that its
hypotheses can be met.

## Main results

* `V_eq_sum_Q`, `V_le_Vstar`, `exists_optimal_policy`: values and backward induction.
* `gap_eq_expected_gap_add_advantage`, `advantage_eq_of_two_actions`, `performance_difference`:
  gaps in terms of advantages.
-/

namespace RLBounds

variable {H S A : Nat}

/-- An MDP for the witnesses: the state stays, and action `0` pays `1`. -/
noncomputable def bandits : MDP Real 3 2 2 where
  reward _ _ a := if a = 0 then 1 else 0
  transition _ s _ n := if n = s then 1 else 0
  actions_pos := by decide
  reward_mem _ _ _ _ _ := by grind
  transition_isDistribution _ _ _ s _ := isDistribution_single s

/-! ### Values and optimality -/

/-- Nothing is paid after the last layer. -/
theorem V_last (M : MDP Real H S A) (π : Policy Real S A) (s : Fin S) : V M π (H + 1) s = 0 :=
  M.V_last π s

theorem V_last_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (_ : Policy Real S A) (_ : Fin S), True :=
  ⟨3, 2, 2, bandits, optimalPol bandits, 0, trivial⟩

/-- The one-step identity. -/
theorem V_eq_sum_Q (M : MDP Real H S A) (π : Policy Real S A) (h : Nat) (s : Fin S) (_h1 : 1 ≤ h)
    (hH : h ≤ H) : V M π h s = ∑ a, π h s a * Q M π h s a :=
  M.V_eq_sum_Q π hH s

theorem V_eq_sum_Q_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (_ : Policy Real S A) (h : Nat) (_ : Fin S),
      1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, optimalPol bandits, 1, 0, by decide⟩

/-- No policy beats backward induction. -/
theorem V_le_Vstar (M : MDP Real H S A) (π : Policy Real S A) (h : Nat) (s : Fin S)
    (hπ : IsPolicy π) (h1 : 1 ≤ h) (hH : h ≤ H) : V M π h s ≤ Vstar M h s :=
  M.V_le_Vstar hπ h1 (by omega) s

theorem V_le_Vstar_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (π : Policy Real S A) (h : Nat) (_ : Fin S),
      IsPolicy π ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, _, 1, 0, bandits.optimalPol_isPolicy, by decide⟩

/-- The greedy policy attains backward induction. -/
theorem V_optimalPol (M : MDP Real H S A) (h : Nat) (s : Fin S) (_h1 : 1 ≤ h) (hH : h ≤ H) :
    V M (optimalPol M) h s = Vstar M h s :=
  congrFun (M.V_optimalPol (by omega)) s

theorem V_optimalPol_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (h : Nat) (_ : Fin S), 1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, 1, 0, by decide⟩

/-- One policy attains backward induction at every layer and state. -/
theorem exists_optimal_policy (M : MDP Real H S A) :
    ∃ π, IsPolicy π ∧ ∀ h s, 1 ≤ h → h ≤ H → V M π h s = Vstar M h s :=
  ⟨optimalPol M, M.optimalPol_isPolicy, V_optimalPol M⟩

theorem exists_optimal_policy_witness : ∃ (H S A : Nat) (_ : MDP Real H S A), 1 ≤ H ∧ 1 ≤ S :=
  ⟨3, 2, 2, bandits, by decide⟩

/-! ### Gaps and advantages -/

/-- A gap is the expected gap after an optimal action `a`, plus the advantage of `a`. -/
theorem gap_eq_expected_gap_add_advantage (M : MDP Real H S A) (π : Policy Real S A) (h : Nat)
    (s : Fin S) (a : Fin A) (_h1 : 1 ≤ h) (_hH : h ≤ H) (ha : Qstar M h s a = Vstar M h s) :
    gap M π h s = ∑ n, M.transition h s a n * gap M π (h + 1) n + advantage M π h s a :=
  M.gap_eq_expected_gap_add_advantage π ha

theorem gap_eq_expected_gap_add_advantage_witness :
    ∃ (H S A : Nat) (M : MDP Real H S A) (_ : Policy Real S A) (h : Nat) (s : Fin S) (a : Fin A),
      1 ≤ h ∧ h ≤ H ∧ Qstar M h s a = Vstar M h s :=
  have ⟨a, ha⟩ := bandits.exists_Qstar_eq_Vstar (h := 1) (by decide) 0
  ⟨3, 2, 2, bandits, optimalPol bandits, 1, 0, a, by decide, by decide, ha⟩

/-- With two actions, the advantage of one is its lead times the probability of the other. -/
theorem advantage_eq_of_two_actions (M : MDP Real H S 2) (π : Policy Real S 2) (h : Nat) (s : Fin S)
    (a b : Fin 2) (hπ : IsPolicy π) (_h1 : 1 ≤ h) (hH : h ≤ H) (hab : a ≠ b) :
    advantage M π h s a = π h s b * (Q M π h s a - Q M π h s b) :=
  M.advantage_eq_of_two_actions hπ hH s hab

theorem advantage_eq_of_two_actions_witness :
    ∃ (H S : Nat) (_ : MDP Real H S 2) (π : Policy Real S 2) (h : Nat) (_ : Fin S) (a b : Fin 2),
      IsPolicy π ∧ 1 ≤ h ∧ h ≤ H ∧ a ≠ b :=
  ⟨3, 2, bandits, _, 1, 0, 0, 1, bandits.optimalPol_isPolicy, by decide⟩

/-- The performance-difference lemma: `π'` gains over `π` the advantages of `π` that it meets. -/
theorem performance_difference (M : MDP Real H S A) (π π' : Policy Real S A) (h : Nat) (s : Fin S)
    (hπ' : IsPolicy π') (_h1 : 1 ≤ h) (hH : h ≤ H) :
    V M π' h s - V M π h s = ∑ i < H + 1 - h, ∑ x,
      occupancy M π' h s i x * ∑ a, π' (h + i) x a * advantage M π (h + i) x a :=
  M.performance_difference hπ' π (by omega) s

theorem performance_difference_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (_ π' : Policy Real S A) (h : Nat) (_ : Fin S),
      IsPolicy π' ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, uniformPol bandits, _, 1, 0, bandits.optimalPol_isPolicy, by decide⟩

end RLBounds
