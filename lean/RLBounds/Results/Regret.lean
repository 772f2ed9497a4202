import RLBounds.Foundation.Real
import RLBounds.Regret.LowerBound

/-!
# The regret lower bound for communicating MDPs

The terms are defined in `Regret/Defs.lean` and `Foundation/Divergence.lean`. Each theorem is
followed by a witness that its hypotheses can be met and, where that is not plain, by a proof that
its terms are defined.

## Main results

* `regret_lower_bound`, `regret_lower_bound_sharp`, `regret_lower_bound_strong`: every learner has
  expected regret above `c √(D S A T)` in some MDP, for `c` = 0.015, 0.019 and 0.031.
* `one_le_diameter`, `original_statement_false`: the bound needs `1 ≤ D`.
* `pinsker`, `kl_bernoulli_le`, `kl_history_eq`: the testing argument.
* `history_law`, `gain_unique`: the definitions are sound.
-/

namespace RLBounds

open Regret BernoulliMDP

/-- A learner for the witnesses. -/
private noncomputable def firstAction (S A : Nat) [NeZero A] : Learner Real S A :=
  .ofPolicy fun _ => 0

private theorem baseline_isValid {S A x u : Nat} : (clique S A (0 : Real) x u).IsValid :=
  clique_isValid (by grind)

/-! ### The definitions -/

/-- The probabilities of the histories of `T` steps are nonnegative and sum to 1. -/
theorem history_law {S A : Nat} (M : BernoulliMDP Real S A) (hM : M.IsValid) (L : Learner Real S A)
    (s : Fin S) (T : Nat) : (∀ h, 0 ≤ M.prob L h) ∧ ∑ h ∈ History.all s T, M.prob L h = 1 :=
  ⟨prob_nonneg hM, sum_prob hM⟩

theorem history_law_witness : ∃ (S A : Nat) (M : BernoulliMDP Real S A) (_ : Learner Real S A)
    (_ : Fin S), M.IsValid :=
  ⟨10, 10, clique 10 10 0 0 0, firstAction 10 10, 0, baseline_isValid⟩

/-- There is at most one optimal gain. -/
theorem gain_unique {S A : Nat} (M : BernoulliMDP Real S A) (s : Fin S) (ρ ρ' : Real)
    (h : M.HasGain s ρ) (h' : M.HasGain s ρ') : ρ = ρ' :=
  h.unique h'

theorem gain_unique_witness : ∃ (S A : Nat) (M : BernoulliMDP Real S A) (s : Fin S) (ρ ρ' : Real),
    M.HasGain s ρ ∧ M.HasGain s ρ' :=
  have h := clique_hasGain (S := 10) (A := 10) (e := (0 : Real)) (x := 0) (u := 9) (by grind)
    (by decide) (by decide) (by decide) 0
  ⟨_, _, _, _, _, _, h, h⟩

/-! ### Testing -/

/-- Pinsker's inequality: the total variation distance is at most `√(KL / 2)`. -/
theorem pinsker {n : Nat} (p q : Fin n → Real) (hp : IsDistribution p) (hq : IsDistribution q)
    (hpq : ∀ i, q i = 0 → p i = 0) : (∑ i, |p i - q i|) / 2 ≤ sqrt (relEntropy p q / 2) :=
  Dominated.totalVariation_le ⟨hp, hq, hpq⟩

theorem pinsker_defined {n : Nat} (p q : Fin n → Real) (hp : IsDistribution p)
    (hq : IsDistribution q) (hpq : ∀ i, q i = 0 → p i = 0) : 0 ≤ relEntropy p q / 2 :=
  div_nonneg (Dominated.relEntropy_nonneg ⟨hp, hq, hpq⟩) (by positivity)

theorem pinsker_witness : ∃ (n : Nat) (p q : Fin n → Real),
    IsDistribution p ∧ IsDistribution q ∧ ∀ i, q i = 0 → p i = 0 :=
  ⟨2, (coin (1 / 2) 0 1 ·), (coin (3 / 4) 0 1 ·),
    isDistribution_coin (by grind) (by decide) (by decide) (by decide),
    isDistribution_coin (by grind) (by decide) (by decide) (by decide),
    fun i => by simp only [coin]; split <;> grind⟩

/-- The divergence between two close Bernoulli laws is quadratic in their distance. -/
theorem kl_bernoulli_le (p e : Real) (hp : 0 < p) (he : 0 < e) (hpe : p + e < 1) :
    kl p (p + e) ≤ e ^ 2 / (2 * p * (1 - p - e)) :=
  kl_add_le hp (le_of_lt he) hpe

theorem kl_bernoulli_le_witness : ∃ p e : Real, 0 < p ∧ 0 < e ∧ p + e < 1 :=
  ⟨1 / 2, 1 / 4, by grind⟩

/-- If two MDPs differ in one Bernoulli parameter of one pair, then for every learner the divergence
between their histories is the expected number of visits to that pair times the Bernoulli one. -/
theorem kl_history_eq {S A : Nat} (M M' : BernoulliMDP Real S A) (x : Fin S) (u : Fin A)
    (p p' : Real) (hM : M.IsValid) (hM' : M'.IsValid) (hd : M.DiffersAt M' x u p p') (hpos : 0 < p')
    (hlt : p' < 1) (L : Learner Real S A) (s : Fin S) (T : Nat) :
    M.historyEntropy M' L s T = M.expect L s T (History.visits x u) * kl p p' :=
  hd.historyEntropy_eq hM hM' ⟨hpos, hlt⟩

theorem kl_history_eq_witness : ∃ (S A : Nat) (M M' : BernoulliMDP Real S A) (x : Fin S) (u : Fin A)
    (p p' : Real) (_ : Learner Real S A) (_ : Fin S),
    M.IsValid ∧ M'.IsValid ∧ M.DiffersAt M' x u p p' ∧ 0 < p' ∧ p' < 1 ∧ p < p' :=
  ⟨10, 10, _, _, 0, 9, _, _, firstAction 10 10, 0, baseline_isValid,
    clique_isValid (e := 1 / 4) (by grind), clique_differsAt, by grind⟩

/-! ### The lower bound -/

/-- For every learner and start state there is an MDP with exactly `S` states and `A` actions, and
diameter at most `D`, in which the expected regret over `T` steps exceeds `0.015 √(D S A T)`. -/
theorem regret_lower_bound (S A T : Nat) (D : Real) (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 1 ≤ D)
    (hlog : 20 * (log (S : Real) / log (A : Real)) ≤ D) (hT : D * S * A ≤ T) (L : Learner Real S A)
    (s : Fin S) :
    ∃ M : BernoulliMDP Real S A, M.IsValid ∧ M.DiameterLE D ∧
      ∃ ρ, M.HasGain s ρ ∧ 15 / 1000 * sqrt (D * S * A * T) < M.regret L s ρ T :=
  exists_defeats (by grind) hS hA hD hlog hT L s

theorem regret_lower_bound_defined (A : Nat) (hA : 10 ≤ A) : log (A : Real) ≠ 0 :=
  ne_of_gt (log_cast_pos (by omega))

theorem regret_lower_bound_witness : ∃ (S A T : Nat) (D : Real) (_ : Learner Real S A) (_ : Fin S),
    10 ≤ S ∧ 10 ≤ A ∧ 1 ≤ D ∧ 20 * (log (S : Real) / log (A : Real)) ≤ D ∧ D * S * A ≤ T :=
  ⟨10, 10 ^ 1, 2000, 20, firstAction _ _, 0, by decide, by decide, by grind,
    by rw [twenty_mul_log_div_log (by decide) (by decide)]; simp, by simp; grind⟩

/-- The regret lower bound with the constant 0.019. -/
theorem regret_lower_bound_sharp (S A T : Nat) (D : Real) (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 1 ≤ D)
    (hlog : 20 * (log (S : Real) / log (A : Real)) ≤ D) (hT : D * S * A ≤ T) (L : Learner Real S A)
    (s : Fin S) :
    ∃ M : BernoulliMDP Real S A, M.IsValid ∧ M.DiameterLE D ∧
      ∃ ρ, M.HasGain s ρ ∧ 19 / 1000 * sqrt (D * S * A * T) < M.regret L s ρ T :=
  exists_defeats (by grind) hS hA hD hlog hT L s

theorem regret_lower_bound_sharp_defined (A : Nat) (hA : 10 ≤ A) : log (A : Real) ≠ 0 :=
  ne_of_gt (log_cast_pos (by omega))

theorem regret_lower_bound_sharp_witness :
    ∃ (S A T : Nat) (D : Real) (_ : Learner Real S A) (_ : Fin S),
      10 ≤ S ∧ 10 ≤ A ∧ 1 ≤ D ∧ 20 * (log (S : Real) / log (A : Real)) ≤ D ∧ D * S * A ≤ T :=
  regret_lower_bound_witness

/-- The regret lower bound with the constant 0.031. -/
theorem regret_lower_bound_strong (S A T : Nat) (D : Real) (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 1 ≤ D)
    (hlog : 20 * (log (S : Real) / log (A : Real)) ≤ D) (hT : D * S * A ≤ T) (L : Learner Real S A)
    (s : Fin S) :
    ∃ M : BernoulliMDP Real S A, M.IsValid ∧ M.DiameterLE D ∧
      ∃ ρ, M.HasGain s ρ ∧ 31 / 1000 * sqrt (D * S * A * T) < M.regret L s ρ T :=
  exists_defeats le_rfl hS hA hD hlog hT L s

theorem regret_lower_bound_strong_defined (A : Nat) (hA : 10 ≤ A) : log (A : Real) ≠ 0 :=
  ne_of_gt (log_cast_pos (by omega))

theorem regret_lower_bound_strong_witness :
    ∃ (S A T : Nat) (D : Real) (_ : Learner Real S A) (_ : Fin S),
      10 ≤ S ∧ 10 ≤ A ∧ 1 ≤ D ∧ 20 * (log (S : Real) / log (A : Real)) ≤ D ∧ D * S * A ≤ T :=
  regret_lower_bound_witness

/-! ### The hypothesis `1 ≤ D` is needed -/

/-- An MDP with two states or more has diameter at least 1. -/
theorem one_le_diameter {S A : Nat} (M : BernoulliMDP Real S A) (D : Real) (hS : 2 ≤ S)
    (hD : M.DiameterLE D) : 1 ≤ D :=
  hD.one_le hS

theorem one_le_diameter_witness : ∃ (S A : Nat) (M : BernoulliMDP Real S A) (D : Real),
    2 ≤ S ∧ M.DiameterLE D :=
  ⟨10, 10, clique 10 10 0 0 0, 1, by decide, clique_diameterLE (by grind) (by decide)⟩

/-- Without `1 ≤ D` the lower bound is false, whatever its constant: at `S = 10`, `A = 10 ^ 40` and
`D = 1 / 2` the other hypotheses hold, and there is no MDP of so small a diameter at all. -/
theorem original_statement_false :
    ¬∀ (S A T : Nat) (D : Real), 10 ≤ S → 10 ≤ A → 20 * (log (S : Real) / log (A : Real)) ≤ D →
      D * S * A ≤ T → ∃ M : BernoulliMDP Real S A, M.IsValid ∧ M.DiameterLE D := fun h => by
  obtain ⟨M, -, hD⟩ := h 10 (10 ^ 40) (10 ^ 41) (1 / 2) (by decide) (by decide)
    (by rw [twenty_mul_log_div_log (by decide) (by decide), cast_ofNat]; clear h; grind)
    (by simp only [cast_pow, cast_ofNat]; clear h; grind)
  exact absurd (hD.one_le (by decide)) (by clear h; grind)

theorem original_statement_false_defined (A : Nat) (hA : 10 ≤ A) : log (A : Real) ≠ 0 :=
  ne_of_gt (log_cast_pos (by omega))

end RLBounds
