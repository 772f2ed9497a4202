import RLBounds.Foundation.Pinsker
import RLBounds.Regret.Coin
import RLBounds.Regret.Law

/-!
# Telling two MDPs apart

A learner that seldom tries a pair cannot notice a small change there, and so seldom tries it after
the change too.

## Main results

* `IsDominated.historyEntropy_eq`: the chain rule for the relative entropy of histories.
* `DiffersAt.historyEntropy_eq`: `KL(P₀ ‖ Pⱼ) = E₀[Nⱼ] kl(p, p')`, for every learner.
* `DiffersAt.two_mul_sq_le`, `DiffersAt.tangent_le`: two bounds on `Eⱼ[Nⱼ]`.
* `exists_seldom_visited`: some candidate pair has at most the average number of visits.
-/

namespace RLBounds.Regret.BernoulliMDP

variable {R : Type} [ExpField R] {S A T : Nat} {M M' : BernoulliMDP R S A} {L : Learner R S A}
  {s x : Fin S} {u : Fin A} {p p' : R}

/-! ### The chain rule -/

/-- Two probabilities of one event, whose term `p log (p / q)` is finite. -/
private def Comparable (p q : R) : Prop := 0 ≤ p ∧ 0 ≤ q ∧ (q = 0 → p = 0)

private theorem Comparable.mul {p q p' q' : R} (h : Comparable p q) (h' : Comparable p' q') :
    Comparable (p * p') (q * q') :=
  ⟨mul_nonneg h.1 h'.1, mul_nonneg h.2.1 h'.2.1, fun hq => by
    rcases Lean.Grind.Field.of_mul_eq_zero hq with hq | hq <;> simp [h.2.2, h'.2.2, hq]⟩

private theorem Comparable.mul_log_mul {p q p' q' : R} (h : Comparable p q)
    (h' : Comparable p' q') :
    p * p' * log (p * p' / (q * q')) = p' * (p * log (p / q)) + p * (p' * log (p' / q')) := by
  by_cases hzero : p = 0 ∨ p' = 0
  · rcases hzero with rfl | rfl <;> simp
  obtain ⟨hp, hq, hp', hq'⟩ : 0 < p ∧ 0 < q ∧ 0 < p' ∧ 0 < q' := by grind [Comparable]
  rw [log_div (mul_pos hp hp') (mul_pos hq hq'), log_mul hp hp', log_mul hq hq', log_div hp hq,
    log_div hp' hq']
  grind

/-- Two valid MDPs, of which `M'` allows every reward and transition that `M` does. -/
structure IsDominated (M M' : BernoulliMDP R S A) : Prop where
  left : M.IsValid
  right : M'.IsValid
  reward : ∀ s a, (M'.reward s a = 0 → M.reward s a = 0) ∧ (M'.reward s a = 1 → M.reward s a = 1)
  transition : ∀ s a n, M'.transition s a n = 0 → M.transition s a n = 0

private def entropyTerm (M M' : BernoulliMDP R S A) (L : Learner R S A) (h : History S A) : R :=
  M.prob L h * log (M.prob L h / M'.prob L h)

namespace IsDominated

variable (hd : IsDominated M M')
include hd

omit hd in
private theorem comparable_act (h : History S A) (a : Fin A) : Comparable (L.act h a) (L.act h a) :=
  ⟨(L.isDistribution h).nonneg a, (L.isDistribution h).nonneg a, id⟩

private theorem comparable_reward (s : Fin S) (a : Fin A) (paid : Bool) :
    Comparable (if paid then M.reward s a else 1 - M.reward s a)
      (if paid then M'.reward s a else 1 - M'.reward s a) := by
  have := hd.left.reward_mem s a
  have := hd.right.reward_mem s a
  have := hd.reward s a
  grind [Comparable]

private theorem comparable_transition (s : Fin S) (a : Fin A) (n : Fin S) :
    Comparable (M.transition s a n) (M'.transition s a n) :=
  ⟨(hd.left.isDistribution s a).nonneg n, (hd.right.isDistribution s a).nonneg n,
    hd.transition s a n⟩

private theorem comparable_prob (h : History S A) : Comparable (M.prob L h) (M'.prob L h) := by
  induction h with
  | start => exact ⟨zero_le_one, zero_le_one, id⟩
  | step h a paid n ih =>
    exact ((ih.mul (comparable_act h a)).mul (hd.comparable_reward _ a paid)).mul
      (hd.comparable_transition _ a n)

/-- The likelihood ratio factors, and the learner's own factor cancels. -/
private theorem sum_entropyTerm (h : History S A) (a : Fin A) (paid : Bool) :
    let r := if paid then M.reward h.state a else 1 - M.reward h.state a
    let r' := if paid then M'.reward h.state a else 1 - M'.reward h.state a
    ∑ n, entropyTerm M M' L (.step h a paid n) =
      L.act h a * (r * entropyTerm M M' L h + M.prob L h * (r * log (r / r') +
        r * relEntropy (M.transition h.state a) (M'.transition h.state a))) := by
  have hpast := hd.comparable_prob (L := L) h
  have hact := hpast.mul (comparable_act (L := L) h a)
  have hreward := hact.mul (hd.comparable_reward h.state a paid)
  simp only [entropyTerm, prob, hreward.mul_log_mul (hd.comparable_transition _ _ _),
    hact.mul_log_mul (hd.comparable_reward _ _ _), hpast.mul_log_mul (comparable_act h a),
    sum_add_distrib, (hd.left.isDistribution _ _).sum_mul_const, ← mul_sum, mul_log_div_self,
    relEntropy]
  grind

/-- The chain rule: the divergence of the histories is the expected sum of the steps'. -/
theorem historyEntropy_eq : M.historyEntropy M' L s T = M.cumulative L s T fun s a =>
    kl (M.reward s a) (M'.reward s a) + relEntropy (M.transition s a) (M'.transition s a) := by
  induction T with
  | zero => simp [historyEntropy, History.all, prob]
  | succ T ih =>
    rw [cumulative_succ hd.left, ← ih]
    show sumList _ (entropyTerm M M' L) = sumList _ (entropyTerm M M' L) + _
    rw [History.sum_all_succ, expect, sumList, sumList, sumList, ← sum_add_distrib]
    refine sum_congr fun i => ?_
    generalize (History.all s T)[i] = h
    rw [mul_sum, ← (L.isDistribution h).sum_mul_const (entropyTerm M M' L h), ← sum_add_distrib]
    refine sum_congr fun a => ?_
    simp only [sum_add_distrib, hd.sum_entropyTerm, kl, if_true, Bool.false_eq_true, if_false]
    grind

private theorem dominated_prob : Dominated (fun i : Fin _ => M.prob L (History.all s T)[i])
    fun i : Fin (History.all s T).length => M'.prob L (History.all s T)[i] where
  left := ⟨fun _ => prob_nonneg hd.left _, sum_prob hd.left⟩
  right := ⟨fun _ => prob_nonneg hd.right _, sum_prob hd.right⟩
  eq_zero _ := (hd.comparable_prob _).2.2

end IsDominated

/-! ### One changed parameter -/

/-- The expected share of the first `T` steps that is spent on the pair `(x, u)`. -/
def share (M : BernoulliMDP R S A) (L : Learner R S A) (s : Fin S) (T : Nat) (x : Fin S)
    (u : Fin A) : R :=
  M.expect L s T fun h => h.visits x u / T

theorem expect_visits_eq_share (hT : 0 < T) :
    M.expect L s T (History.visits x u) = T * M.share L s T x u := by
  rw [share, ← expect_mul]
  exact expect_congr fun h => by rw [mul_comm, div_mul_cancel₀ _ (ne_of_gt (cast_pos.2 hT))]

private theorem visits_div_mem (hT : 0 < T) (i : Fin (History.all (A := A) s T).length) :
    0 ≤ (History.all s T)[i].visits x u / (T : R) ∧ (History.all s T)[i].visits x u / (T : R) ≤ 1 :=
  have h := History.visits_mem (R := R) (List.getElem_mem i.2) x u
  ⟨div_nonneg h.1 (cast_nonneg T), (div_le_one (cast_pos.2 hT)).2 h.2⟩

theorem share_nonneg (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (hT : 0 < T) (x : Fin S)
    (u : Fin A) : 0 ≤ M.share L s T x u :=
  sum_nonneg fun i => mul_nonneg (prob_nonneg hM _) (visits_div_mem hT i).1

namespace DiffersAt

variable (hd : M.DiffersAt M' x u p p') (hM : M.IsValid) (hM' : M'.IsValid) (hp' : 0 < p' ∧ p' < 1)
include hd

private theorem step_entropy (s : Fin S) (a : Fin A) :
    kl (M.reward s a) (M'.reward s a) + relEntropy (M.transition s a) (M'.transition s a) =
      kl p p' * if s = x ∧ a = u then 1 else 0 := by
  split
  next hsa =>
    obtain ⟨rfl, rfl⟩ := hsa
    rcases hd.here with ⟨hr, hr', hP⟩ | ⟨hr, y, z, hne, hP⟩
    · simp [hr, hr', hP, relEntropy]
    · have hne := Fin.val_ne_of_ne hne
      simp only [hr, kl_self, relEntropy, hP]
      rw [sum_coin_mul y.2 z.2 hne fun n => log (coin p y z n / coin p' y z n)]
      simp [kl, coin, hne.symm]
  next hsa => simp [hd.elsewhere s a hsa, relEntropy]

include hM hM' hp'

private theorem isDominated : IsDominated M M' where
  left := hM
  right := hM'
  reward s a := by have := hd.elsewhere s a; have := hd.here; grind
  transition s a n := by
    by_cases hsa : s = x ∧ a = u
    · obtain ⟨rfl, rfl⟩ := hsa
      rcases hd.here with ⟨-, -, hP⟩ | ⟨-, y, z, -, hP⟩
      · simp [hP]
      · simp only [hP, coin]; grind
    · simp [hd.elsewhere s a hsa]

theorem historyEntropy_eq :
    M.historyEntropy M' L s T = M.expect L s T (History.visits x u) * kl p p' := by
  rw [(hd.isDominated hM hM' hp').historyEntropy_eq, cumulative_congr hd.step_entropy,
    cumulative_mul, mul_comm, expect_visits]

/-- The bound on the share after the change that Pinsker's inequality gives. -/
theorem two_mul_sq_le (hT : 0 < T) :
    2 * (M'.share L s T x u - M.share L s T x u) ^ 2 ≤ T * M.share L s T x u * kl p p' := by
  rw [← expect_visits_eq_share hT, ← hd.historyEntropy_eq hM hM' hp']
  exact (hd.isDominated hM hM' hp').dominated_prob.two_mul_sq_le_relEntropy (visits_div_mem hT)

/-- The bound on the share after the change that a tangent plane of `kl` gives. -/
theorem tangent_le (hT : 0 < T) {α β : R} (hα : 0 < α) (hβ : 0 < β) :
    M.share L s T x u * log α + (1 - M.share L s T x u) * log β + 1 - M'.share L s T x u * α -
      (1 - M'.share L s T x u) * β ≤ T * M.share L s T x u * kl p p' := by
  rw [← expect_visits_eq_share hT, ← hd.historyEntropy_eq hM hM' hp']
  exact (hd.isDominated hM hM' hp').dominated_prob.le_relEntropy (visits_div_mem hT) hα hβ

end DiffersAt

/-! ### Averaging -/

/-- Among `K` candidate pairs, one has at most a `K`-th of all their expected visits. -/
theorem exists_seldom_visited (hM : M.IsValid) (L : Learner R S A) (s : Fin S) (T : Nat)
    (P : Fin S → Fin A → Prop) [∀ s a, Decidable (P s a)] {K : R}
    (hK : ∑ s, ∑ a, (if P s a then 1 else 0) = K) (hpos : 0 < K) :
    ∃ x u, P x u ∧ K * M.expect L s T (History.visits x u) ≤
      M.cumulative L s T fun s a => if P s a then 1 else 0 := by
  obtain ⟨N, hN⟩ : ∃ N, N = M.cumulative L s T fun s a => if P s a then 1 else 0 := ⟨_, rfl⟩
  rw [← hN]
  refine Classical.byContradiction fun hnone => ?_
  let excess (x u) := (if P x u then 1 else 0) * (K * M.expect L s T (History.visits x u) - N)
  have hexcess (x u) (h : P x u) : 0 < excess x u := by
    simpa [excess, h] using sub_pos.2 (not_le.1 fun hle => hnone ⟨x, u, h, hle⟩)
  have hnonneg (x u) : 0 ≤ excess x u :=
    if h : P x u then le_of_lt (hexcess x u h) else by simp [excess, h]
  have hsum : ∑ x, ∑ u, excess x u = 0 := by
    have comm (i n : R) : i * (K * n) = K * (i * n) := by grind
    simp only [excess, mul_sub, sum_sub_distrib, comm, ← mul_sum, ← sum_mul, hK,
      ← cumulative_eq_sum_visits hM, ← hN, sub_self]
  refine ne_of_gt hpos (hK ▸ sum_eq_zero fun x => sum_eq_zero fun u => if_neg fun h => ?_)
  exact not_le.2 (hexcess x u h) (hsum ▸ le_trans (single_le_sum (hnonneg x) u)
    (single_le_sum (fun x => sum_nonneg (hnonneg x)) x))

end RLBounds.Regret.BernoulliMDP
