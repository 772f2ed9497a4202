import RLBounds.Regret.CliqueBound
import RLBounds.Regret.TreeBound

/-!
# The regret lower bound

## Main results

* `exists_defeats`: every learner has regret above `0.031 √(D S A T)` in some MDP of diameter `D`.
* `twenty_mul_log_div_log`: `20 log_A S` at `A = S ^ n`, which is below 1 for large `n`.
-/

namespace RLBounds.Regret

variable {R : Type} [ExpField R] {S A T : Nat} {D c : R}

private theorem exists_scale {x t : R} (hx : 0 < x) (hxt : x ≤ t) :
    ∃ σ, (0 < σ ∧ σ ≤ 1) ∧ σ ^ 2 * t = x ∧ sqrt (x * t) = σ * t := by
  have ht := lt_of_lt_of_le hx hxt
  have hpos := sqrt_pos (div_pos hx ht)
  have hsq : sqrt (x / t) ^ 2 * t = x := by
    rw [sq_sqrt (le_of_lt (div_pos hx ht)), div_mul_cancel₀ _ (ne_of_gt ht)]
  refine ⟨sqrt (x / t), ⟨hpos, sqrt_one (R := R) ▸ sqrt_le_sqrt ((div_le_one ht).2 hxt)⟩, hsq, ?_⟩
  rw [← sqrt_sq (le_of_lt (mul_pos hpos ht)), mul_pow, pow_two t, ← mul_assoc, hsq]

theorem exists_defeats (hc : c ≤ 31 / 1000) (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 1 ≤ D)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ D) (hT : D * S * A ≤ T) (L : Learner R S A)
    (s : Fin S) : ∃ M : BernoulliMDP R S A, M.Defeats L s D T (c * sqrt (D * S * A * T)) := by
  have hpos : 0 < D * S * A := mul_pos (mul_pos (lt_of_lt_of_le zero_lt_one hD)
    (cast_pos.2 (by omega))) (cast_pos.2 (by omega))
  have hT₀ := cast_pos.1 (lt_of_lt_of_le hpos hT)
  obtain ⟨σ, hσ, hscale, hsqrt⟩ := exists_scale hpos hT
  suffices ∃ M : BernoulliMDP R S A, M.Defeats L s D T (31 / 1000 * (σ * T)) from
    this.imp fun M ⟨hM, hdiam, ρ, hρ, hregret⟩ => ⟨hM, hdiam, ρ, hρ,
      lt_of_le_of_lt (hsqrt ▸ mul_le_mul_of_nonneg_right hc (sqrt_nonneg _)) hregret⟩
  rcases le_total D 16 with hsmall | hlarge
  · obtain ⟨_, _, _, h⟩ := exists_clique_defeats hS hA ⟨hD, hsmall⟩ hlog hσ hT₀ hscale L s
    exact ⟨_, h⟩
  · refine exists_defeats_of_start (root := ⟨0, by omega⟩) (fun L => ?_) L s
    obtain ⟨_, _, _, _, _, h⟩ :=
      exists_tree_defeats (s := ⟨0, by omega⟩) hS hA hlarge hlog hσ hT₀ hscale L rfl
    exact ⟨_, h⟩

theorem twenty_mul_log_div_log {n : Nat} (hS : 2 ≤ S) (hn : 0 < n) :
    20 * (log (S : R) / log ((S ^ n : Nat) : R)) = 20 / n := by
  have hlog : 0 < log (S : R) := log_cast_pos hS
  have hn : (0 : R) < n := cast_pos.2 hn
  rw [cast_pow, log_pow (cast_pos.2 (by omega))]
  grind

end RLBounds.Regret
