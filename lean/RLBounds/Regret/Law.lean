import RLBounds.Regret.Defs

/-!
# The law of a history

## Main definitions

* `M.cumulative L s T c`: the expected sum of `c state action` over `T` steps.

## Main results

* `expect_succ`: the tower rule over the last step.
* `expect_const`: the probabilities of the histories sum to 1.
* `expect_reward`: the expected total reward is the expected sum of the mean rewards.
* `expect_state`: the drift identity for any function of the state.
-/

namespace RLBounds.Regret

variable {R : Type} [OrderedField R] {S A T : Nat} {s : Fin S}

namespace History

theorem sum_all_succ (f : History S A → R) :
    ∑ h ∈ all s (T + 1), f h =
      ∑ h ∈ all s T, ∑ a, ∑ n, (f (step h a true n) + f (step h a false n)) := by
  simp only [all, sumList_flatMap, sumList_finRange, sumList_cons, sumList_nil, add_zero]

theorem visits_mem {h : History S A} (hh : h ∈ all s T) (x : Fin S) (u : Fin A) :
    (0 : R) ≤ h.visits x u ∧ h.visits x u ≤ (T : R) := by
  induction T generalizing h with
  | zero => simp_all [all, visits, total]
  | succ T ih =>
    simp only [all, List.mem_flatMap, List.mem_cons, List.not_mem_nil, or_false] at hh
    obtain ⟨past, hpast, a, -, n, -, hh⟩ := hh
    have := ih hpast
    rcases hh with rfl | rfl <;> simp only [visits, total, cast_succ] at this ⊢ <;> grind

end History

namespace BernoulliMDP

variable {M : BernoulliMDP R S A} {L : Learner R S A} {f g : History S A → R}
  {c d : Fin S → Fin A → R}

/-! ### Expectations -/

theorem prob_nonneg (hM : M.IsValid) : ∀ h, 0 ≤ M.prob L h
  | .start _ => zero_le_one
  | .step h a _ n =>
    mul_nonneg (mul_nonneg (mul_nonneg (prob_nonneg hM h) ((L.isDistribution h).nonneg a))
      (by have := hM.reward_mem h.state a; grind)) ((hM.isDistribution _ a).nonneg n)

@[simp] theorem expect_zero : M.expect L s 0 f = f (.start s) := by simp [expect, History.all, prob]

theorem expect_congr (h : ∀ h, f h = g h) : M.expect L s T f = M.expect L s T g :=
  congrArg _ (funext h)

theorem expect_add : M.expect L s T (fun h => f h + g h) = M.expect L s T f + M.expect L s T g := by
  simp only [expect, sumList, mul_add, sum_add_distrib]

theorem expect_sub : M.expect L s T (fun h => f h - g h) = M.expect L s T f - M.expect L s T g := by
  simp only [expect, sumList, mul_sub, sum_sub_distrib]

theorem expect_mul (k : R) : M.expect L s T (fun h => k * f h) = k * M.expect L s T f := by
  simp only [expect, sumList, mul_sum]
  exact sum_congr fun _ => by grind

theorem expect_mono (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat)
    (h : ∀ h, f h ≤ g h) : M.expect L s T f ≤ M.expect L s T g :=
  sum_le_sum fun _ => mul_le_mul_of_nonneg_left (h _) (prob_nonneg hM _)

theorem expect_nonneg (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat)
    (h : ∀ h, 0 ≤ f h) : 0 ≤ M.expect L s T f :=
  sum_nonneg fun _ => mul_nonneg (prob_nonneg hM _) (h _)

/-- The tower rule: average over the last action, state and reward first. -/
theorem expect_succ : M.expect L s (T + 1) f = M.expect L s T fun h =>
    ∑ a, L.act h a * ∑ n, M.transition h.state a n *
      (M.reward h.state a * f (.step h a true n) +
        (1 - M.reward h.state a) * f (.step h a false n)) := by
  simp only [expect, History.sum_all_succ, mul_sum, prob]
  exact sum_congr fun _ => sum_congr fun _ => sum_congr fun _ => by grind

private theorem mix_self (r x : R) : r * x + (1 - r) * x = x := by grind

theorem expect_const (hM : M.IsValid) (k : R) : M.expect L s T (fun _ => k) = k := by
  induction T with
  | zero => exact expect_zero
  | succ T ih =>
    simpa only [expect_succ, mix_self, (hM.isDistribution _ _).sum_mul_const,
      (L.isDistribution _).sum_mul_const] using ih

theorem sum_prob (hM : M.IsValid) : ∑ h ∈ History.all s T, M.prob L h = 1 := by
  simpa only [expect, mul_one] using (expect_const hM 1 : M.expect L s T _ = 1)

theorem regret_eq (hM : M.IsValid) (ρ : R) :
    M.regret L s ρ T = T * ρ - M.expect L s T History.reward := by
  rw [regret, expect_sub, expect_const hM]

/-! ### Sums along a history -/

/-- The expected sum of `c state action` over the first `T` steps from `s`. -/
def cumulative (M : BernoulliMDP R S A) (L : Learner R S A) (s : Fin S) (T : Nat)
    (c : Fin S → Fin A → R) : R :=
  M.expect L s T (History.total c)

@[simp] theorem cumulative_zero : M.cumulative L s 0 c = 0 := expect_zero

theorem cumulative_succ (hM : M.IsValid) : M.cumulative L s (T + 1) c =
    M.cumulative L s T c + M.expect L s T fun h => ∑ a, L.act h a * c h.state a := by
  simp only [cumulative, expect_succ, History.total, mix_self, expect_add,
    (hM.isDistribution _ _).sum_mul_const, (L.isDistribution _).sum_mul_add]

theorem cumulative_congr (h : ∀ s a, c s a = d s a) :
    M.cumulative L s T c = M.cumulative L s T d :=
  congrArg _ (funext fun s => funext (h s))

theorem cumulative_add : M.cumulative L s T (fun s a => c s a + d s a) =
    M.cumulative L s T c + M.cumulative L s T d :=
  (expect_congr fun h => by induction h <;> grind [History.total]).trans expect_add

theorem cumulative_sub : M.cumulative L s T (fun s a => c s a - d s a) =
    M.cumulative L s T c - M.cumulative L s T d :=
  (expect_congr fun h => by induction h <;> grind [History.total]).trans expect_sub

theorem cumulative_mul (k : R) :
    M.cumulative L s T (fun s a => k * c s a) = k * M.cumulative L s T c :=
  (expect_congr fun h => by induction h <;> grind [History.total]).trans (expect_mul k)

theorem cumulative_const (hM : M.IsValid) (k : R) : M.cumulative L s T (fun _ _ => k) = T * k := by
  induction T with
  | zero => simp
  | succ T ih =>
    simp only [cumulative_succ hM, ih, (L.isDistribution _).sum_mul_const, expect_const hM,
      cast_succ, add_mul, one_mul]

theorem cumulative_mono (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat)
    (hcd : ∀ s a, c s a ≤ d s a) : M.cumulative L s T c ≤ M.cumulative L s T d :=
  expect_mono hM L s T fun h => by
    induction h with
    | start => exact le_rfl
    | step h a _ _ ih => exact add_le_add ih (hcd _ a)

theorem cumulative_nonneg (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat)
    (hc : ∀ s a, 0 ≤ c s a) : 0 ≤ M.cumulative L s T c := by
  simpa [cumulative_const hM] using cumulative_mono hM L s T hc

theorem cumulative_sum (hM : M.IsValid) {n : Nat} (c : Fin n → Fin S → Fin A → R) :
    M.cumulative L s T (fun s a => ∑ i, c i s a) = ∑ i, M.cumulative L s T (c i) := by
  induction n with
  | zero => simp [cumulative_const hM]
  | succ n ih => simp only [sum_castSucc, cumulative_add, ih]

theorem expect_visits (x : Fin S) (u : Fin A) : M.expect L s T (History.visits x u) =
    M.cumulative L s T fun s a => if s = x ∧ a = u then 1 else 0 := rfl

theorem cumulative_eq_sum_visits (hM : M.IsValid) :
    M.cumulative L s T c = ∑ x, ∑ u, c x u * M.expect L s T (History.visits x u) := by
  simp only [expect_visits, ← cumulative_mul, ← cumulative_sum hM]
  refine cumulative_congr fun s a => ?_
  rw [sum_eq_single s fun x hx => sum_eq_zero fun u => by grind,
    sum_eq_single a fun u hu => by grind]
  simp

theorem expect_reward (hM : M.IsValid) :
    M.expect L s T History.reward = M.cumulative L s T M.reward := by
  induction T with
  | zero => simp [History.reward]
  | succ T ih =>
    have mix (r x : R) : r * (x + 1) + (1 - r) * x = x + r := by grind
    simp [expect_succ, cumulative_succ hM, History.reward, mix, expect_add, ih,
      (hM.isDistribution _ _).sum_mul_const, (L.isDistribution _).sum_mul_add]

/-- The drift identity: a function of the state changes by the sum of its expected increments. -/
theorem expect_state (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat) (v : Fin S → R) :
    M.expect L s T (fun h => v h.state) =
      v s + M.cumulative L s T fun s a => ∑ n, M.transition s a n * v n - v s := by
  induction T with
  | zero => simp [History.state]
  | succ T ih =>
    rw [cumulative_succ hM, ← add_assoc, ← ih, expect_succ, ← expect_add]
    refine expect_congr fun h => ?_
    simp only [mul_sub, sum_sub_distrib, (L.isDistribution h).sum_mul_const]
    grind [History.state]

end BernoulliMDP

end RLBounds.Regret
