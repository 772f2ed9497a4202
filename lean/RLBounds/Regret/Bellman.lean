import RLBounds.Foundation.Tactic
import RLBounds.Regret.Law

/-!
# Gain and diameter from one-step conditions

## Main results

* `hasGain_of_bellman`: two Bellman inequalities determine the optimal gain.
* `HasGain.unique`: there is at most one optimal gain.
* `diameterLE_of_potential`: potentials that fall by 1 a step bound the diameter.
* `DiameterLE.one_le`: with two states or more, the diameter is at least 1.
-/

namespace RLBounds.Regret

variable {R : Type} [OrderedField R] {S A T : Nat} {s : Fin S}

/-- The learner that always takes action `π s` in state `s`. -/
def Learner.ofPolicy (π : Fin S → Fin A) : Learner R S A where
  act h a := if a = π h.state then 1 else 0
  isDistribution _ := ⟨by grind, sum_ite_eq' _ _⟩

theorem Learner.sum_ofPolicy (π : Fin S → Fin A) (h : History S A) (f : Fin A → R) :
    ∑ a, (ofPolicy (R := R) π).act h a * f a = f (π h.state) := by
  rw [sum_eq_single (π h.state)] <;> simp +contextual [ofPolicy]

namespace BernoulliMDP

variable {M : BernoulliMDP R S A} {L : Learner R S A} {ρ ρ' D : R}

/-! ### The gain -/

private theorem cumulative_ofPolicy (hM : M.IsValid) (π : Fin S → Fin A) (c : Fin S → Fin A → R) :
    M.cumulative (.ofPolicy π) s T c = M.cumulative (.ofPolicy π) s T fun s _ => c s (π s) := by
  induction T with
  | zero => simp
  | succ T ih => simp only [cumulative_succ hM, ih, Learner.sum_ofPolicy]

/-- Adding the increments of `v` to the rewards changes their total by a bounded amount. -/
private theorem abs_shaped_sub_le (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat)
    (v : Fin S → R) :
    |M.cumulative L s T (fun s a => M.reward s a + (∑ n, M.transition s a n * v n - v s)) -
      M.expect L s T History.reward| ≤ 2 * ∑ n, |v n| := by
  have hv (x) := abs_le.1 (single_le_sum (fun n => abs_nonneg (v n)) x)
  have hlo := expect_mono hM L s T fun h => (hv h.state).1
  have hhi := expect_mono hM L s T fun h => (hv h.state).2
  rw [expect_const hM, expect_state hM] at hlo hhi
  have := hv s
  rw [cumulative_add, expect_reward hM, abs_le]
  grind

private theorem eventually_le_mul [Archimedean R] (C : R) {ε : R} (hε : 0 < ε) :
    ∃ N : Nat, ∀ T ≥ N, C ≤ T * ε := by
  obtain ⟨N, hN⟩ := exists_nat_gt (C / ε)
  exact ⟨N, fun T hT => (div_le_iff hε).1 (le_trans (le_of_lt hN) (cast_le.2 hT))⟩

/-- The gain is `ρ` if, up to the increments of `v`, no action earns more than `ρ`, and, up to the
increments of `w`, each state has an action that earns at least `ρ`. -/
theorem hasGain_of_bellman [Archimedean R] (hM : M.IsValid) (v w : Fin S → R)
    (hv : ∀ s a, M.reward s a + (∑ n, M.transition s a n * v n - v s) ≤ ρ)
    (hw : ∀ s, ∃ a, ρ ≤ M.reward s a + (∑ n, M.transition s a n * w n - w s)) (s : Fin S) :
    M.HasGain s ρ where
  le L ε hε := (eventually_le_mul (2 * ∑ n, |v n|) hε).imp fun N hN T hT => by
    have hle := cumulative_mono hM L s T hv
    have := (abs_le.1 (abs_shaped_sub_le hM L s T v)).1
    have := hN T hT
    rw [cumulative_const hM] at hle
    clear hv hw
    grind
  ge := by
    obtain ⟨π, hπ⟩ := Classical.axiomOfChoice hw
    refine ⟨.ofPolicy π, fun ε hε =>
      (eventually_le_mul (2 * ∑ n, |w n|) hε).imp fun N hN T hT => ?_⟩
    have hge := cumulative_mono hM (.ofPolicy π) s T fun s _ => hπ s
    have hclose := (abs_le.1 (abs_shaped_sub_le hM (.ofPolicy π) s T w)).2
    have := hN T hT
    rw [cumulative_const hM] at hge
    rw [cumulative_ofPolicy hM] at hclose
    clear hv hw hπ
    grind

private theorem HasGain.le_gain (h : M.HasGain s ρ) (h' : M.HasGain s ρ') : ρ ≤ ρ' := by
  refine not_lt.1 fun hlt => ?_
  obtain ⟨L, hL⟩ := h.ge
  obtain ⟨N, hN⟩ := hL ((ρ - ρ') / 3) (by grind)
  obtain ⟨N', hN'⟩ := h'.le L ((ρ - ρ') / 3) (by grind)
  have := le_of_mul_le_mul_left (le_trans (hN (N + N' + 1) (by omega)) (hN' _ (by omega)))
    (cast_pos.2 (by omega))
  grind

theorem HasGain.unique (h : M.HasGain s ρ) (h' : M.HasGain s ρ') : ρ = ρ' :=
  le_antisymm (h.le_gain h') (h'.le_gain h)

/-! ### The diameter -/

private theorem state_ne_of_avoids {h : History S A} (hh : h.avoids s) : h.state ≠ s := by
  cases h <;> simp_all [History.avoids, History.state]

/-- The time spent before the hit, and the potential left if there has been none, are together at
most the potential at the start. -/
private theorem hitting_add_potential_le (hM : M.IsValid) {target : Fin S} {π : Fin S → Fin A}
    {u : Fin S → R} (hu : ∀ s, 0 ≤ u s)
    (hπ : ∀ s, s ≠ target → 1 + ∑ n, M.transition s (π s) n * u n ≤ u s) (T : Nat) :
    ∑ t < T, M.expect (.ofPolicy π) s t (fun h => if h.avoids target then 1 else 0) +
      M.expect (.ofPolicy π) s T (fun h => if h.avoids target then u h.state else 0) ≤ u s := by
  induction T with
  | zero => have := hu s; simp only [sumRange_zero, expect_zero, History.state]; grind
  | succ T ih =>
    rw [sumRange_succ, add_assoc, expect_succ, ← expect_add]
    refine le_trans (add_le_add le_rfl (expect_mono hM _ s T fun h => ?_)) ih
    rw [Learner.sum_ofPolicy]
    by_cases hh : h.avoids target
    · simp only [History.avoids, hh, if_true]
      refine le_trans (add_le_add le_rfl (sum_le_sum fun n => ?_)) (hπ _ (state_ne_of_avoids hh))
      exact mul_le_mul_of_nonneg_left (by have := hu n; grind [History.state])
        ((hM.isDistribution _ _).nonneg n)
    · simp [History.avoids, hh]

/-- The diameter is at most `D` if each target has a potential with values in `[0, D]` that some
action lowers by 1 in expectation, everywhere but at the target. -/
theorem diameterLE_of_potential (hM : M.IsValid)
    (h : ∀ target, ∃ u : Fin S → R, (∀ s, 0 ≤ u s ∧ u s ≤ D) ∧
      ∀ s, ∃ a, s ≠ target → 1 + ∑ n, M.transition s a n * u n ≤ u s) : M.DiameterLE D := by
  intro s target _
  obtain ⟨u, hu, hstep⟩ := h target
  obtain ⟨π, hπ⟩ := Classical.axiomOfChoice hstep
  refine ⟨.ofPolicy π, fun T => le_trans (le_trans ?_
    (hitting_add_potential_le hM (fun s => (hu s).1) hπ T)) (hu s).2⟩
  simpa using add_le_add le_rfl (expect_nonneg hM (.ofPolicy π) s T
    (f := fun h => if h.avoids target then u h.state else 0) fun h => by split <;> simp [hu])

theorem DiameterLE.mono {D' : R} (h : M.DiameterLE D) (hD : D ≤ D') : M.DiameterLE D' :=
  fun s target hne => (h s target hne).imp fun _ hL n => le_trans (hL n) hD

/-- Reaching another state takes at least one step. -/
theorem DiameterLE.one_le (h : M.DiameterLE D) (hS : 2 ≤ S) : 1 ≤ D := by
  obtain ⟨L, hL⟩ := h ⟨0, by omega⟩ ⟨1, hS⟩ (by simp)
  simpa [sumRange_succ, History.avoids] using hL 1

end BernoulliMDP

end RLBounds.Regret
