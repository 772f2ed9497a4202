import RLBounds.Regret.Bellman
import RLBounds.Regret.Coin
import RLBounds.Regret.Routing

/-!
# The tree of gadgets

## Main results

* `tree_isValid`, `tree_diameterLE`: it is an MDP of diameter at most `1 / p + 1 / q + 2 h`.
* `tree_hasGain`: its optimal gain is `(p + e) / (p + q + e)`.
* `tree_expect_reward`: the drift identity.
* `le_tree_regret`, `tree_useful_le`: the regret, and the baseline's number of useful actions.
-/

namespace RLBounds.Regret

open BernoulliMDP

variable {R : Type} [OrderedField R] {S A T h : Nat} {p q e : R} {L : Learner R S A} {s : Fin S}

/-- The rates of the tree are probabilities, and both `p` and `q` are positive. -/
abbrev IsRates (p q e : R) : Prop := 0 < p ∧ 0 ≤ e ∧ p + e ≤ 1 ∧ 0 < q ∧ q ≤ 1

section

variable {x u : Nat}

theorem tree_isValid (hr : IsRates p q e) : (tree S A p q e x u).IsValid where
  reward_mem s a := by simp only [tree]; grind
  isDistribution s a := by
    simp only [tree]
    split
    · exact isDistribution_coin (by grind) (by omega) s.2 (by omega)
    split
    · exact isDistribution_coin (by grind) (by omega) s.2 (by omega)
    · exact isDistribution_point (route_lt s.2 a)

/-- The baseline singles out no pair. -/
theorem tree_zero (x u : Nat) : tree S A p q 0 x u = tree S A p q 0 0 0 := by simp [tree]

private theorem tree_mean (s : Fin S) (a : Fin A) (v : Nat → R) :
    ∑ n, (tree S A p q e x u).transition s a n * v n =
      if s.val % 2 = 1 then q * v (s - 1) + (1 - q) * v s
      else if IsUseful S A s a then
        v s + (if s.val = x ∧ a.val = u then p + e else p) * (v (s + 1) - v s)
      else v (route S A s a) := by
  simp only [tree]
  split
  · exact sum_coin_mul (by omega) s.2 (by omega) v
  split
  · rw [sum_coin_mul (by omega) s.2 (by omega) v]; grind
  · exact sum_point_mul (route_lt s.2 a) v

/-- The function that is `f s` at a bad state `s`, and `c` more at its good partner. -/
private def raise (f : Nat → R) (c : R) (s : Nat) : R := if s % 2 = 1 then f (s - 1) + c else f s

/-- The expected increment of such a function. -/
private theorem tree_increment (s : Fin S) (a : Fin A) (f : Nat → R) (c : R) :
    ∑ n, (tree S A p q e x u).transition s a n * raise f c n - raise f c s =
      if s.val % 2 = 1 then -(q * c)
      else if IsUseful S A s a then (if s.val = x ∧ a.val = u then p + e else p) * c
      else f (route S A s a) - f s := by
  have := route_mod_two (S := S) (A := A) (s := s) (a := a)
  rw [tree_mean]
  grind [raise]

/-! ### Diameter and gain -/

/-- To reach a target: leave the good state, route to the target's node, and try a useful action
until it succeeds. `d` counts the routing steps. -/
private theorem tree_potential_falls (hr : IsRates p q e) (hA : 3 ≤ A) {target : Fin S}
    {d : Nat → Nat} {w : Nat → R} (hw : w = raise (fun s => d s + 1 / p) (1 / q))
    (hd : s.val % 2 = 0 → s.val ≠ target / 2 * 2 →
      ∃ a : Fin A, a.val ≤ arity A ∧ d (route S A s a) + 1 ≤ d s) :
    ∃ a, s ≠ target → 1 + ∑ n, (tree S A p q e x u).transition s a n *
      (if n.val = target then 0 else w n) ≤ w s := by
  have hnonneg (n) : 0 ≤ w n := by
    have ⟨hp, _, _, hq, _⟩ := hr
    rw [hw, raise]
    split <;> positivity
  have hdrop (a) : ∑ n, (tree S A p q e x u).transition s a n * (if n.val = target then 0 else w n)
      ≤ ∑ n, (tree S A p q e x u).transition s a n * w n :=
    sum_le_sum fun n => mul_le_mul_of_nonneg_left (by have := hnonneg n; grind)
      (((tree_isValid hr).isDistribution s a).nonneg n)
  have hinc (a) := hw ▸ tree_increment (p := p) (q := q) (e := e) (x := x) (u := u) (A := A) s a
    (fun s => d s + 1 / p) (1 / q)
  have hlast : arity A < A - 1 := by unfold arity; omega
  by_cases hgood : s.val % 2 = 1
  · refine ⟨⟨0, by omega⟩, fun _ => le_trans (add_le_add le_rfl (hdrop _)) ?_⟩
    have := hinc ⟨0, by omega⟩
    rw [if_pos hgood, show q * (1 / q) = 1 by grind] at this
    grind
  by_cases hnode : s.val = target / 2 * 2
  · refine ⟨⟨A - 1, by omega⟩, fun hne => ?_⟩
    have hne := Fin.val_ne_of_ne hne
    rw [tree_mean (v := fun n => if n = target then 0 else w n), if_neg hgood,
      if_pos ⟨by omega, by omega, hlast⟩, if_neg hne, if_pos (show s.val + 1 = target by omega)]
    have : 1 / p ≤ w s := by rw [hw, raise, if_neg hgood]; by_slack (d s : R)
    have := (div_le_iff hr.1).1 this
    have := mul_nonneg hr.2.1 (hnonneg s)
    split <;> grind
  obtain ⟨a, ha, hcloser⟩ := hd (by omega) hnode
  refine ⟨a, fun _ => le_trans (add_le_add le_rfl (hdrop _)) ?_⟩
  have hcloser := cast_succ (R := R) _ ▸ (cast_le (R := R)).2 hcloser
  have := hinc a
  rw [if_neg hgood, if_neg (by omega)] at this
  grind

theorem tree_diameterLE (hr : IsRates p q e) (hA : 3 ≤ A) (hh : S ≤ 2 * arity A ^ h) :
    (tree S A p q e x u).DiameterLE (1 / p + 1 / q + 2 * h) := by
  refine diameterLE_of_potential (tree_isValid hr) fun target => ?_
  obtain ⟨d, hd⟩ := exists_distance (t := target / 2 * 2) hA hh (by omega) (by omega)
  refine ⟨fun n => if n.val = target then 0 else raise (fun s => d s + 1 / p) (1 / q) n,
    fun s => ?_, fun s => ?_⟩
  · have hp := div_pos zero_lt_one hr.1
    have hq := div_pos zero_lt_one hr.2.2.2.1
    have hle (n) (hn : n < S) (heven : n % 2 = 0) : (0 : R) ≤ d n ∧ d n ≤ (2 * h : R) :=
      ⟨cast_nonneg _, by simpa using (cast_le (R := R)).2 (hd n hn heven).1⟩
    have := hle s s.2
    have := hle (s - 1) (by omega)
    clear hle hd
    grind [raise]
  · refine (tree_potential_falls (x := x) (u := u) hr hA rfl fun heven => (hd s s.2 heven).2).imp
      fun a ha hne => ?_
    simpa only [if_neg (Fin.val_ne_of_ne hne)] using ha hne

theorem tree_hasGain [Archimedean R] (hr : IsRates p q e) (hA : 6 ≤ A) (hu : u < A)
    (hxu : IsUseful S A x u) (s : Fin S) :
    (tree S A p q e x u).HasGain s ((p + e) / (p + q + e)) := by
  have hh : S ≤ 2 * arity A ^ S := by
    have := Nat.lt_pow_self (n := S) (show 1 < arity A by unfold arity; omega)
    omega
  obtain ⟨d, hd⟩ := exists_distance (t := x) (by omega) hh (by omega) hxu.1
  -- `c` is the bias of a good state over its partner.
  obtain ⟨c, hc, hone⟩ : ∃ c, 0 < c ∧ (p + q + e) * c = 1 :=
    ⟨1 / (p + q + e), div_pos zero_lt_one (by grind), by grind⟩
  have hgain : (p + e) / (p + q + e) = (p + e) * c := by grind
  have hfall : q * c = 1 - (p + e) * c := by grind
  have := mul_pos hr.1 hc
  have := mul_nonneg hr.2.1 (le_of_lt hc)
  have := mul_pos hr.2.2.2.1 hc
  rw [hgain]
  refine hasGain_of_bellman (tree_isValid hr) (raise (fun _ => 0) c ·) (raise (fun s => -d s) c ·)
    (fun s a => ?_) (fun s => ?_) s <;> simp only [tree_increment] <;> simp only [tree]
  · clear hd; grind
  by_cases hstay : s.val % 2 = 1 ∨ s.val = x
  · exact ⟨⟨u, hu⟩, by clear hd; grind⟩
  obtain ⟨a, ha, hcloser⟩ := (hd s s.2 (by omega)).2 (by omega)
  have hcloser := cast_succ (R := R) _ ▸ (cast_le (R := R)).2 hcloser
  exact ⟨a, by clear hd; grind⟩

end

/-! ### Drift and regret -/

variable {x : Fin S} {u : Fin A}

/-- The chance of ending in a good state is the flow into good states less the flow out. -/
private theorem tree_flow (hr : IsRates p q e) (hxu : IsUseful S A x u) (hs : s.val % 2 = 0) :
    let M := tree S A p q e x u
    M.expect L s T (fun h => if h.state.val % 2 = 1 then 1 else 0) =
      p * M.cumulative L s T (fun s a => if IsUseful S A s a then 1 else 0) +
        e * M.expect L s T (History.visits x u) - q * M.expect L s T History.reward := by
  have hstate := expect_state (tree_isValid (x := x) (u := u) hr) L s T (raise (fun _ => 0) 1 ·)
  simp only [tree_increment] at hstate
  simp only [raise, zero_add, if_neg (show ¬s.val % 2 = 1 by omega)] at hstate
  simp only [hstate, expect_reward (tree_isValid hr), expect_visits, ← cumulative_mul,
    ← cumulative_add, ← cumulative_sub]
  exact cumulative_congr fun s a => by simp only [tree, Fin.ext_iff]; grind

/-- Each step is useful, routes, or is spent in a good state. -/
private theorem tree_steps (hr : IsRates p q e) :
    let M := tree S A p q e x u
    M.cumulative L s T (fun s a => if IsUseful S A s a then 1 else 0) =
      T - M.expect L s T History.reward -
        M.cumulative L s T fun s a => if s.val % 2 = 0 ∧ ¬IsUseful S A s a then 1 else 0 := by
  have hM : (tree S A p q e x u).IsValid := tree_isValid hr
  simp only [expect_reward hM]
  rw [← mul_one (T : R), ← cumulative_const (L := L) (s := s) hM, ← cumulative_sub,
    ← cumulative_sub]
  exact cumulative_congr fun s a => by simp only [tree]; grind

/-- The drift identity: `(p + q) E[R] = p T - p E[routing steps] + e E[N] - P(ends good)`. -/
theorem tree_expect_reward (hr : IsRates p q e) (hxu : IsUseful S A x u) (hs : s.val % 2 = 0) :
    let M := tree S A p q e x u
    (p + q) * M.expect L s T History.reward =
      p * T - p * M.cumulative L s T (fun s a => if s.val % 2 = 0 ∧ ¬IsUseful S A s a then 1 else 0)
        + e * M.expect L s T (History.visits x u)
        - M.expect L s T fun h => if h.state.val % 2 = 1 then 1 else 0 := by
  simp only [tree_flow hr hxu hs, tree_steps hr]
  grind

theorem le_tree_regret (hr : IsRates p q e) (hxu : IsUseful S A x u) (hs : s.val % 2 = 0) :
    e / (p + q) * (T * q / (p + q + e) - (tree S A p q e x u).expect L s T (History.visits x u)) ≤
      (tree S A p q e x u).regret L s ((p + e) / (p + q + e)) T := by
  have hM : (tree S A p q e x u).IsValid := tree_isValid hr
  have hreward : (tree S A p q e x u).expect L s T History.reward ≤
      (p * T + e * (tree S A p q e x u).expect L s T (History.visits x u)) / (p + q) := by
    have hle {a b c d : R} (hb : 0 ≤ b) (hd : 0 ≤ d) : a - b + c - d ≤ a + c := by grind
    rw [le_div_iff (by grind), mul_comm, tree_expect_reward hr hxu hs]
    exact hle (mul_nonneg (le_of_lt hr.1) (cumulative_nonneg hM L s T (by grind)))
      (expect_nonneg hM L s T (by grind))
  have hle {a b r : R} (c) (hc : r ≤ c) (h : a = b - c) : a ≤ b - r := by grind
  rw [regret_eq hM]
  exact hle _ hreward (by clear hle hreward; grind)

/-- In the baseline, little more than a share `q / (p + q)` of the steps can be useful. -/
theorem tree_useful_le (hr : IsRates p q 0) (hxu : IsUseful S A x u) (hs : s.val % 2 = 0) :
    (p + q) * (tree S A p q 0 x u).cumulative L s T (fun s a => if IsUseful S A s a then 1 else 0)
      ≤ q * T + 1 := by
  have hM : (tree S A p q 0 x u).IsValid := tree_isValid hr
  have hgood := expect_mono hM L s T
    (f := fun h => if h.state.val % 2 = 1 then 1 else 0) (g := fun _ => 1) (by grind)
  have hrouting := mul_nonneg (le_of_lt hr.2.2.2.1) (cumulative_nonneg hM L s T
    (c := fun s a => if s.val % 2 = 0 ∧ ¬IsUseful S A s a then 1 else 0) (by grind))
  rw [expect_const hM, tree_flow hr hxu hs, tree_steps hr] at hgood
  rw [tree_steps hr]
  grind

theorem tree_differsAt (hxu : IsUseful S A x u) :
    (tree S A p q 0 x u).DiffersAt (tree S A p q e x u) x u p (p + e) where
  elsewhere s a hsa := by simp only [Fin.ext_iff] at hsa; simp [tree, hsa]
  here := .inr ⟨rfl, ⟨x + 1, hxu.2.1⟩, x, by simp [Fin.ext_iff], by simp [tree, hxu]⟩

end RLBounds.Regret
