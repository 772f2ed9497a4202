import RLBounds.Regret.Bellman
import RLBounds.Regret.Coin
import RLBounds.Regret.Families

/-!
# The clique

## Main results

* `clique_isValid`, `clique_diameterLE`: it is an MDP of diameter at most 1.
* `clique_hasGain`: its optimal gain is `1 / 2 + e`.
* `clique_regret`: each step away from the better loop costs `e`.
-/

namespace RLBounds.Regret

open BernoulliMDP

variable {R : Type} [OrderedField R] {S A T : Nat} {e : R}

private theorem jump_lt (s : Fin S) (a : Nat) : jump S s a < S := by grind [jump]

private theorem exists_jump_eq (hA : S ≤ A) (s t : Fin S) : ∃ a : Fin A, jump S s a = t :=
  ⟨⟨if s = t then S - 1 else if t < s then t else t - 1, by grind⟩, by grind [jump]⟩

section

variable {x u : Nat}

theorem clique_isValid (he : 0 ≤ e ∧ e ≤ 1 / 2) : (clique S A e x u).IsValid where
  reward_mem s a := by simp only [clique]; split <;> grind
  isDistribution s a := isDistribution_point (jump_lt s a)

/-- The baseline singles out no pair. -/
theorem clique_zero (x u : Nat) : clique S A (0 : R) x u = clique S A 0 0 0 := by simp [clique]

private theorem clique_mean (s : Fin S) (a : Fin A) (v : Nat → R) :
    ∑ n, (clique S A e x u).transition s a n * v n = v (jump S s a) :=
  sum_point_mul (jump_lt s a) v

theorem clique_diameterLE (he : 0 ≤ e ∧ e ≤ 1 / 2) (hA : S ≤ A) : (clique S A e x u).DiameterLE 1 :=
  diameterLE_of_potential (clique_isValid he) fun target =>
    ⟨fun n => if n.val = target then 0 else 1, by grind, fun s =>
      (exists_jump_eq hA s target).imp fun a ha hne => by
        rw [clique_mean (v := fun n => if n = target then 0 else 1)]
        grind⟩

theorem clique_hasGain [Archimedean R] (he : 0 ≤ e ∧ e ≤ 1 / 2) (hx : x < S) (hloop : S ≤ u + 1)
    (hu : u < A) (s : Fin S) : (clique S A e x u).HasGain s (1 / 2 + e) := by
  refine hasGain_of_bellman (clique_isValid he) (fun _ => 0) (fun n => if n.val = x then e else 0)
    (fun s a => ?_) (fun s => ?_) s
  · rw [clique_mean (v := fun _ => 0)]
    simp only [clique]
    split <;> grind
  simp only [clique_mean (v := fun n => if n = x then e else 0)]
  simp only [clique]
  by_cases hs : s.val = x
  · exact ⟨⟨u, hu⟩, by grind [jump]⟩
  · exact (exists_jump_eq (by omega) s ⟨x, hx⟩).imp fun a ha => by
      simp only [ha, hs, false_and, if_false, if_true]; grind

end

variable {x : Fin S} {u : Fin A}

theorem clique_regret (he : 0 ≤ e ∧ e ≤ 1 / 2) (L : Learner R S A) (s : Fin S) :
    (clique S A e x u).regret L s (1 / 2 + e) T =
      e * (T - (clique S A e x u).expect L s T (History.visits x u)) := by
  have hM : (clique S A e x u).IsValid := clique_isValid he
  have hreward (s a) :
      (clique S A e x u).reward s a = 1 / 2 + e * if s = x ∧ a = u then 1 else 0 := by
    simp only [clique, Fin.ext_iff]; grind
  rw [regret_eq hM, expect_reward hM, cumulative_congr hreward, cumulative_add, cumulative_const hM,
    cumulative_mul, expect_visits]
  grind

theorem clique_differsAt :
    (clique S A 0 x u).DiffersAt (clique S A e x u) x u (1 / 2) (1 / 2 + e) where
  elsewhere s a hsa := by simp only [Fin.ext_iff] at hsa; simp [clique, hsa]
  here := .inl (by simp [clique])

end RLBounds.Regret
