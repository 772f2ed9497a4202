import RLBounds.Foundation.Real
import RLBounds.Regret.LowerBound

/-!
# Diameter and gain of the two hard families

The families are defined in `Regret/Families.lean`. These statements are exported, so that Python's
exact solvers check them on the same definitions.

## Main results

* `tree_diameter`, `tree_diameter_le`, `tree_gain`, `tree_drift`: the tree of gadgets.
* `clique_diameter`, `clique_gain`, `clique_regret_eq`: the clique.
* `tree_cells`, `clique_cells`: finite grids of both, odd `S` included.
-/

namespace RLBounds

open Regret BernoulliMDP

/-! ### The tree -/

/-- A tree of height `h` is an MDP of diameter at most `1 / p + 1 / q + 2 h`. -/
theorem tree_diameter (S A h x u : Nat) (p q e : Real) (hA : 3 ≤ A) (hh : S ≤ 2 * arity A ^ h)
    (hp : 0 < p) (he : 0 ≤ e) (hpe : p + e ≤ 1) (hq : 0 < q) (hq₁ : q ≤ 1) :
    (tree S A p q e x u).IsValid ∧ (tree S A p q e x u).DiameterLE (1 / p + 1 / q + 2 * h) :=
  have hr := ⟨hp, he, hpe, hq, hq₁⟩
  ⟨tree_isValid hr, tree_diameterLE hr hA hh⟩

theorem tree_diameter_witness : ∃ (S A h : Nat) (p q e : Real),
    3 ≤ A ∧ S ≤ 2 * arity A ^ h ∧ 0 < p ∧ 0 ≤ e ∧ p + e ≤ 1 ∧ 0 < q ∧ q ≤ 1 :=
  ⟨11, 10, 2, 1 / 8, 1 / 4, 1 / 32, by decide, by decide, by grind⟩

/-- Under the hypotheses of the lower bound the tree has diameter at most `D`, both for
`p = 2 / D`, `q = 4 / D` and for `p = q = 8 / (3 D)`. -/
theorem tree_diameter_le (S A x u : Nat) (D p q e : Real) (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 16 ≤ D)
    (hlog : 20 * (log (S : Real) / log (A : Real)) ≤ D) (hp : 0 < p) (he : 0 ≤ e) (hpe : p + e ≤ 1)
    (hq : 0 < q) (hq₁ : q ≤ 1) (hwait : 1 / p + 1 / q ≤ 3 * D / 4) :
    (tree S A p q e x u).DiameterLE D :=
  tree_diameterLE_of_log (by omega) hA hD hlog ⟨hp, he, hpe, hq, hq₁⟩ hwait

theorem tree_diameter_le_defined (A : Nat) (hA : 10 ≤ A) : log (A : Real) ≠ 0 :=
  ne_of_gt (log_cast_pos (by omega))

theorem tree_diameter_le_witness : ∃ (S A : Nat) (D p q e : Real) (s target : Fin S),
    20 * (log (S : Real) / log (A : Real)) ≤ D ∧ s ≠ target ∧ 10 ≤ S ∧ 10 ≤ A ∧ 16 ≤ D ∧ 0 < p ∧
      0 ≤ e ∧ p + e ≤ 1 ∧ 0 < q ∧ q ≤ 1 ∧ 1 / p + 1 / q ≤ 3 * D / 4 :=
  ⟨10, 10 ^ 1, 20, 1 / 10, 1 / 5, 1 / 40, 0, 9,
    by rw [twenty_mul_log_div_log (by decide) (by decide)]; simp, by grind⟩

/-- The optimal gain of the tree, from every state. -/
theorem tree_gain (S A x u : Nat) (p q e : Real) (hA : 6 ≤ A) (hu : u < A) (hxu : IsUseful S A x u)
    (hp : 0 < p) (he : 0 ≤ e) (hpe : p + e ≤ 1) (hq : 0 < q) (hq₁ : q ≤ 1) (s : Fin S) :
    (tree S A p q e x u).HasGain s ((p + e) / (p + q + e)) :=
  tree_hasGain ⟨hp, he, hpe, hq, hq₁⟩ hA hu hxu s

theorem tree_gain_witness : ∃ (S A x u : Nat) (p q e : Real) (_ : Fin S),
    6 ≤ A ∧ u < A ∧ IsUseful S A x u ∧ 0 < p ∧ 0 ≤ e ∧ p + e ≤ 1 ∧ 0 < q ∧ q ≤ 1 :=
  ⟨11, 10, 8, 9, 1 / 8, 1 / 4, 1 / 32, 0, by decide, by decide, by decide, by grind⟩

/-- The drift identity from a bad state, for every learner:
`(p + q) E[R] = p T - p E[routing steps] + e E[visits to (x, u)] - P(the last state is good)`. -/
theorem tree_drift {S A : Nat} (x : Fin S) (u : Fin A) (p q e : Real) (hxu : IsUseful S A x u)
    (hp : 0 < p) (he : 0 ≤ e) (hpe : p + e ≤ 1) (hq : 0 < q) (hq₁ : q ≤ 1) (L : Learner Real S A)
    (s : Fin S) (hs : s.val % 2 = 0) (T : Nat) :
    let E := (tree S A p q e x u).expect L s T
    (p + q) * E History.reward =
      p * T - p * E (History.total fun s a => if s.val % 2 = 0 ∧ ¬IsUseful S A s a then 1 else 0)
        + e * E (History.visits x u) - E fun h => if h.state.val % 2 = 1 then 1 else 0 :=
  tree_expect_reward ⟨hp, he, hpe, hq, hq₁⟩ hxu hs

theorem tree_drift_witness : ∃ (S A : Nat) (x : Fin S) (u : Fin A) (p q e : Real)
    (_ : Learner Real S A) (s : Fin S),
    IsUseful S A x u ∧ s.val % 2 = 0 ∧ 0 < p ∧ 0 ≤ e ∧ p + e ≤ 1 ∧ 0 < q ∧ q ≤ 1 :=
  ⟨11, 10, 8, 9, 1 / 8, 1 / 4, 1 / 32, .ofPolicy fun _ => 0, 0, by decide, by decide, by grind⟩

/-- Trees with the rates of the lower bound at `T = D S A`, and the best pair at the last node. -/
theorem tree_cells : ∀ S ∈ [10, 11, 18, 27], ∀ A ∈ [10, 12, 20], ∀ D ∈ [(30 : Real), 100],
    let M := tree S A (2 / D) (4 / D) (1 / (2 * D)) (2 * (S / 2) - 2) (A - 1)
    M.DiameterLE D ∧ ∀ s, M.HasGain s (5 / 13) := by
  intro S hS A hA D hD
  simp only [List.mem_cons, List.not_mem_nil, or_false] at hS hA hD
  have hr : IsRates (2 / D) (4 / D) (1 / (2 * D)) := by rcases hD with rfl | rfl <;> grind
  have hh : S ≤ 2 * arity A ^ 3 := by
    have := Nat.pow_le_pow_left (show 3 ≤ arity A by unfold arity; omega) 3
    omega
  refine ⟨(tree_diameterLE hr (by omega) hh).mono ?_, fun s => ?_⟩
  · rw [cast_ofNat]; rcases hD with rfl | rfl <;> grind
  · rw [show (5 / 13 : Real) = (2 / D + 1 / (2 * D)) / (2 / D + 4 / D + 1 / (2 * D)) by
      rcases hD with rfl | rfl <;> grind]
    exact tree_hasGain hr (by omega) (by omega) (by unfold IsUseful arity; omega) s

theorem tree_cells_witness : ∃ (S A : Nat) (D : Real),
    S ∈ [10, 11, 18, 27] ∧ A ∈ [10, 12, 20] ∧ D ∈ [(30 : Real), 100] :=
  ⟨10, 10, 30, by simp⟩

/-! ### The clique -/

/-- The clique is an MDP of diameter at most 1. -/
theorem clique_diameter (S A x u : Nat) (e : Real) (hA : S ≤ A) (he : 0 ≤ e) (he₁ : e ≤ 1 / 2) :
    (clique S A e x u).IsValid ∧ (clique S A e x u).DiameterLE 1 :=
  ⟨clique_isValid ⟨he, he₁⟩, clique_diameterLE ⟨he, he₁⟩ hA⟩

theorem clique_diameter_witness : ∃ (S A : Nat) (e : Real), S ≤ A ∧ 0 ≤ e ∧ e ≤ 1 / 2 ∧ 2 ≤ S :=
  ⟨10, 18, 1 / 16, by grind⟩

/-- The optimal gain of the clique, from every state, when the better pair is a loop. -/
theorem clique_gain (S A x u : Nat) (e : Real) (hx : x < S) (hloop : S ≤ u + 1) (hu : u < A)
    (he : 0 ≤ e) (he₁ : e ≤ 1 / 2) (s : Fin S) : (clique S A e x u).HasGain s (1 / 2 + e) :=
  clique_hasGain ⟨he, he₁⟩ hx hloop hu s

theorem clique_gain_witness : ∃ (S A x u : Nat) (e : Real) (_ : Fin S),
    x < S ∧ S ≤ u + 1 ∧ u < A ∧ 0 ≤ e ∧ e ≤ 1 / 2 :=
  ⟨10, 18, 3, 17, 1 / 16, 0, by grind⟩

/-- For every learner, each step away from the better pair costs `e`. -/
theorem clique_regret_eq {S A : Nat} (x : Fin S) (u : Fin A) (e : Real) (he : 0 ≤ e)
    (he₁ : e ≤ 1 / 2) (L : Learner Real S A) (s : Fin S) (T : Nat) :
    (clique S A e x u).regret L s (1 / 2 + e) T =
      e * (T - (clique S A e x u).expect L s T (History.visits x u)) :=
  clique_regret ⟨he, he₁⟩ L s

theorem clique_regret_eq_witness : ∃ (S A : Nat) (_ : Fin S) (_ : Fin A) (e : Real)
    (_ : Learner Real S A), 0 ≤ e ∧ e ≤ 1 / 2 :=
  ⟨10, 18, 3, 17, 1 / 16, .ofPolicy fun _ => 0, by grind⟩

/-- Cliques with the advantage of the lower bound at `T = D S A`. -/
theorem clique_cells : ∀ S ∈ [10, 11], ∀ A ∈ [21, 40], ∀ x ∈ [0, 9], ∀ u ∈ [10, 20],
    let M := clique S A (1 / 16 : Real) x u
    M.DiameterLE 1 ∧ ∀ s, M.HasGain s (1 / 2 + 1 / 16) := by
  intro S hS A hA x hx u hu
  simp only [List.mem_cons, List.not_mem_nil, or_false] at hS hA hx hu
  have he : (0 : Real) ≤ 1 / 16 ∧ (1 / 16 : Real) ≤ 1 / 2 := by grind
  exact ⟨clique_diameterLE he (by omega), clique_hasGain he (by omega) (by omega) (by omega)⟩

theorem clique_cells_witness : ∃ S A x u : Nat,
    S ∈ [10, 11] ∧ A ∈ [21, 40] ∧ x ∈ [0, 9] ∧ u ∈ [10, 20] :=
  ⟨10, 21, 0, 10, by decide⟩

end RLBounds
