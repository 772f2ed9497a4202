import RLBounds.Horizon.PerformanceDifference
import RLBounds.Npg.Basic

/-!
# The upper bound on NPG's gap

The log-sum-exp of a state's logits is a potential. It starts at `log A`, stays above each logit,
and grows in a step by at most `η` times the new value. So a state's regret is at most `log A / η`
plus the growth of its value. Regrets add up over the layers, and the last gap is the least.

## Main results

* `MDP.cumulativeGap_eq_sum_regret`: the cumulative gap is the expected sum of the states' regrets.
* `MDP.npg_value_mono`: values never decrease.
* `MDP.npg_gap_le_sharp`: with `n` layers left, the gap is at most
  `n log A / (η T) + n (n + 1) / (2 T)`.
-/

namespace RLBounds.MDP

variable {R : Type} [ExpField R] {H S A h T : Nat} (M : MDP R H S A) {η : R}

theorem cumulativeGap_eq_sum_regret {πstar : Policy R S A} (hπ : IsPolicy πstar) (η : R) (T : Nat)
    (hH : h ≤ H + 1) {s : Fin S} (hopt : V M πstar h s = Vstar M h s) :
    cumulativeGap M η T h s = ∑ i < H + 1 - h, ∑ x, occupancy M πstar h s i x *
      ∑ a, πstar (h + i) x a * ∑ t < T, advantage M (npgPol M η t) (h + i) x a := by
  simp only [cumulativeGap, gap, ← hopt, M.performance_difference hπ _ hH]
  rw [sumRange_comm]
  simp only [sumRange_sum_comm (m := T), ← mul_sumRange]

/-! ### Monotone values -/

/-- An update moves probability towards the better actions. -/
private theorem sum_npgPol_mul_Q_le (hη : 0 ≤ η) (t h : Nat) (s : Fin S) :
    ∑ a, npgPol M η t h s a * Q M (npgPol M η t) h s a ≤
      ∑ a, npgPol M η (t + 1) h s a * Q M (npgPol M η t) h s a :=
  sum_softmax_mul_le M.actions_pos hη _ _

private theorem sum_npgPol_mul_Q_le_V_succ {t : Nat} (h1 : 1 ≤ h) (hH : h ≤ H)
    (hnext : ∀ n, V M (npgPol M η t) (h + 1) n ≤ V M (npgPol M η (t + 1)) (h + 1) n) (s : Fin S) :
    ∑ a, npgPol M η (t + 1) h s a * Q M (npgPol M η t) h s a ≤ V M (npgPol M η (t + 1)) h s :=
  M.V_eq_sum_Q _ hH s ▸
    (M.npgPol_isPolicy η (t + 1) h s).sum_mul_mono (M.backup_mono h1 hH hnext s)

theorem npg_value_mono (hη : 0 ≤ η) (t : Nat) (h1 : 1 ≤ h) (hH : h ≤ H + 1) :
    ∀ s, V M (npgPol M η t) h s ≤ V M (npgPol M η (t + 1)) h s := by
  refine layer_induction
    (motive := fun h => ∀ s, V M (npgPol M η t) h s ≤ V M (npgPol M η (t + 1)) h s) (by simp)
    (fun h h1 hH ih s => ?_) h h1 hH
  rw [M.V_eq_sum_Q _ hH]
  exact le_trans (M.sum_npgPol_mul_Q_le hη t h s) (M.sum_npgPol_mul_Q_le_V_succ h1 hH ih s)

/-- The last gap is at most the average gap. -/
theorem mul_gap_le_cumulativeGap (hη : 0 ≤ η) (T : Nat) (h1 : 1 ≤ h) (hH : h ≤ H + 1) (s : Fin S) :
    T * gap M (npgPol M η T) h s ≤ cumulativeGap M η T h s := by
  induction T with
  | zero => simp [cumulativeGap]
  | succ T ih =>
    have := mul_le_mul_of_nonneg_left (M.npg_value_mono hη T h1 hH s) (cast_nonneg (T + 1))
    simp only [cumulativeGap, sumRange_succ, cast_succ, gap] at *
    grind

/-! ### The regret of one state -/

private theorem logSumExp_npgLogit_le (hη : 0 ≤ η) (T : Nat) (h1 : 1 ≤ h) (hH : h ≤ H) (s : Fin S) :
    logSumExp (npgLogit M η T h s) ≤ log (A : R) + η * ∑ t < T, V M (npgPol M η (t + 1)) h s := by
  induction T with
  | zero => simp [logSumExp, npgLogit]
  | succ T ih =>
    have hstep : logSumExp (npgLogit M η (T + 1) h s) ≤ logSumExp (npgLogit M η T h s) +
        η * ∑ a, npgPol M η (T + 1) h s a * Q M (npgPol M η T) h s a :=
      logSumExp_add_mul_le M.actions_pos _ η _
    have := mul_le_mul_of_nonneg_left (M.sum_npgPol_mul_Q_le_V_succ h1 hH
      (M.npg_value_mono hη T (by omega) (by omega)) s) hη
    rw [sumRange_succ, mul_add]
    grind

/-- The regret of a state against any action is at most `log A / η` plus the layers left. -/
theorem sum_advantage_le (hη : 0 < η) (T : Nat) (h1 : 1 ≤ h) (hH : h ≤ H) (s : Fin S) (a : Fin A) :
    ∑ t < T, advantage M (npgPol M η t) h s a ≤ log (A : R) / η + (H - h + 1) := by
  have hQ : ∑ t < T, Q M (npgPol M η t) h s a - ∑ t < T, V M (npgPol M η (t + 1)) h s ≤
      log (A : R) / η := by
    have := le_trans (le_logSumExp _ a) (M.logSumExp_npgLogit_le (le_of_lt hη) T h1 hH s)
    rw [M.npgLogit_eq_cumulative] at this
    exact (le_div_iff hη).2 (by grind)
  have hgrowth := sumRange_sub (fun t => V M (npgPol M η t) h s) T
  have := (M.V_mem (M.npgPol_isPolicy η 0) h1 (by omega) s).1
  have := (M.V_mem (M.npgPol_isPolicy η T) h1 (by omega) s).2
  simp only [advantage, sumRange_sub_distrib] at hgrowth ⊢
  grind

/-! ### The bound -/

theorem cumulativeGap_le_sharp (hη : 0 < η) (T : Nat) (h1 : 1 ≤ h) (hH : h ≤ H + 1) :
    ∀ s, cumulativeGap M η T h s ≤
      (H - h + 1) * (log (A : R) / η) + (H - h + 1) * (H - h + 2) / 2 := by
  refine layer_induction (motive := fun h => ∀ s, cumulativeGap M η T h s ≤
    (H - h + 1) * (log (A : R) / η) + (H - h + 1) * (H - h + 2) / 2)
    (fun s => by simp [cumulativeGap, gap]; grind) (fun h h1 hH ih s => ?_) h h1 hH
  obtain ⟨a, ha⟩ := M.exists_Qstar_eq_Vstar hH s
  have hsplit : cumulativeGap M η T h s = ∑ n, M.transition h s a n * cumulativeGap M η T (h + 1) n
      + ∑ t < T, advantage M (npgPol M η t) h s a := by
    simp only [cumulativeGap, M.gap_eq_expected_gap_add_advantage _ ha, sumRange_add_distrib,
      sumRange_sum_comm, mul_sumRange]
  have hbelow := (M.transition_isDistribution h h1 hH s a).sum_mul_le ih
  have := M.sum_advantage_le hη T h1 hH s a
  rw [cast_succ] at hbelow
  grind

theorem npg_gap_le_sharp (hη : 0 < η) (hT : 1 ≤ T) (h1 : 1 ≤ h) (hH : h ≤ H) (s : Fin S) :
    gap M (npgPol M η T) h s ≤
      (H - h + 1) * log (A : R) / (η * T) + (H - h + 1) * (H - h + 2) / (2 * T) :=
  have hT : (0 : R) < T := cast_pos.2 hT
  calc gap M (npgPol M η T) h s
      ≤ ((H - h + 1) * (log (A : R) / η) + (H - h + 1) * (H - h + 2) / 2) / T :=
        (le_div_iff hT).2 <| mul_comm (T : R) _ ▸
          le_trans (M.mul_gap_le_cumulativeGap (le_of_lt hη) T h1 (by omega) s)
            (M.cumulativeGap_le_sharp hη T h1 (by omega) s)
    _ = _ := by grind

theorem npg_gap_le (hη : 0 < η) (hT : 1 ≤ T) (h1 : 1 ≤ h) (hH : h ≤ H) (s : Fin S) :
    gap M (npgPol M η T) h s ≤ (H - h + 1) * log (A : R) / (η * T) + (H - h + 1) ^ 2 / T := by
  have : (0 : R) ≤ H - h := sub_nonneg.2 (cast_le.2 hH)
  refine le_trans (M.npg_gap_le_sharp hη hT h1 hH s) (add_le_add le_rfl ?_)
  rw [div_le_div_iff (by positivity) (by positivity)]
  by_slack ((H : R) - h + 1) * (H - h) * T

end RLBounds.MDP
