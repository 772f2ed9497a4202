import RLBounds.Regret.Clique
import RLBounds.Regret.Relabel
import RLBounds.Regret.Sizes
import RLBounds.Regret.Testing

/-!
# The lower bound for small diameters

Write `σ = √(D S A / T)`, so that `√(D S A T) = σ T`. The clique has `e = σ / 16`. By Pinsker's
inequality, the loop that the learner uses least in the baseline gets at most half of the steps once
it is the best.

## Main results

* `exists_clique_defeats`: for `1 ≤ D ≤ 16`, some clique forces a regret above `0.031 σ T`.
-/

namespace RLBounds.Regret

open BernoulliMDP

variable {R : Type} [ExpField R] {S A T : Nat} {D σ : R} {L : Learner R S A} {s : Fin S}

private theorem kl_clique_le (hσ : 0 < σ ∧ σ ≤ 1) : kl (1 / 2) (1 / 2 + σ / 16) ≤ σ ^ 2 / 112 :=
  le_trans (kl_add_le (by grind) (by grind) (by grind))
    ((div_le_iff (by grind)).2 (by by_slack σ ^ 2 * (1 - σ)))

/-- Some loop has a baseline share `y ≤ 1 / K`. Here `K ≥ 40` bounds `y`, and `K ≥ 2 S A / 5` bounds
`S A y`. -/
private theorem exists_share_le (hS : 10 ≤ S) (hSA : 5 * S ≤ 3 * A) (hT : 0 < T) :
    ∃ (x : Fin S) (u : Fin A), S ≤ u + 1 ∧ (clique S A 0 x u).share L s T x u ≤ 1 / 40 ∧
      S * A * (clique S A 0 x u).share L s T x u ≤ 5 / 2 := by
  have hM : (clique S A (0 : R) 0 0).IsValid := clique_isValid (by grind)
  have hK : 10 * 4 ≤ S * (A - (S - 1)) := Nat.mul_le_mul hS (by omega)
  have hcount := Nat.mul_le_mul_left S (show 2 * A ≤ 5 * (A - (S - 1)) by omega)
  obtain ⟨x, u, hloop, hvisits⟩ := exists_seldom_visited hM L s T
    (fun _ a => S ≤ a + 1) count_loops (cast_pos.2 (by omega))
  have hvisits := le_trans hvisits (cumulative_mono (d := fun _ _ => 1) hM L s T (by grind))
  have hy := share_nonneg hM L s hT x u
  refine ⟨x, u, hloop, ?_⟩
  rw [clique_zero]
  rw [expect_visits_eq_share hT, cumulative_const hM] at hvisits
  rw [Nat.mul_left_comm, Nat.mul_left_comm S] at hcount
  generalize (clique S A 0 0 0).share L s T x u = y at *
  generalize S * (A - (S - 1)) = K at *
  have hKy : K * y ≤ 1 := le_of_mul_le_mul_left (a := (T : R)) (by grind) (cast_pos.2 hT)
  have hK := mul_le_mul_of_nonneg_right (cast_le.2 hK) hy
  have hcount := mul_le_mul_of_nonneg_right (cast_le.2 hcount) hy
  simp only [cast_mul, cast_ofNat] at hK hcount
  grind

/-- Once it is the best, that loop still gets at most half of the steps. -/
private theorem exists_share_le_of_best (hS : 10 ≤ S) (hSA : 5 * S ≤ 3 * A) (hD : D ≤ 16)
    (hσ : 0 < σ ∧ σ ≤ 1) (hT : 0 < T) (hscale : σ ^ 2 * T = D * S * A) :
    ∃ (x : Fin S) (u : Fin A), S ≤ u + 1 ∧ (clique S A (σ / 16) x u).share L s T x u ≤ 1 / 2 := by
  obtain ⟨x, u, hloop, hsmall, hcount⟩ := exists_share_le (L := L) (s := s) hS hSA hT
  have hM : (clique S A (0 : R) x u).IsValid := clique_isValid (by grind)
  have hy := share_nonneg hM L s hT x u
  have hpinsker := (clique_differsAt (e := σ / 16)).two_mul_sq_le (L := L) (s := s) hM
    (clique_isValid (by grind)) (by grind) hT
  refine ⟨x, u, hloop, ?_⟩
  generalize (clique S A 0 x u).share L s T x u = y at *
  generalize (clique S A (σ / 16) x u).share L s T x u = z at *
  have hsq := calc 2 * (z - y) ^ 2 ≤ T * y * (σ ^ 2 / 112) := le_trans hpinsker <|
        mul_le_mul_of_nonneg_left (kl_clique_le hσ) (mul_nonneg (cast_nonneg T) hy)
    _ = D * (S * A * y) / 112 := by clear hpinsker; grind
    _ ≤ 16 * (5 / 2) / 112 :=
      div_le_div_of_nonneg_right (mul_le_mul hD hcount (by positivity) (by grind)) (by grind)
  clear hscale hpinsker
  have := le_of_sq_le_sq (a := z - y) (b := 9 / 20) (by grind) (by grind)
  grind

theorem exists_clique_defeats (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 1 ≤ D ∧ D ≤ 16)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ D) (hσ : 0 < σ ∧ σ ≤ 1) (hT : 0 < T)
    (hscale : σ ^ 2 * T = D * S * A) (L : Learner R S A) (s : Fin S) :
    ∃ e x u, (clique S A e x u).Defeats L s D T (31 / 1000 * (σ * T)) := by
  have hSA := five_mul_le_three_mul hS (by omega) hD.2 hlog
  obtain ⟨x, u, hloop, hshare⟩ := exists_share_le_of_best (L := L) (s := s) hS hSA hD.2 hσ hT hscale
  clear hlog hscale
  have he : 0 ≤ σ / 16 ∧ σ / 16 ≤ 1 / 2 := by grind
  refine ⟨σ / 16, x, u, clique_isValid he, (clique_diameterLE he (by omega)).mono hD.1, _,
    clique_hasGain he x.2 hloop u.2 s, ?_⟩
  rw [clique_regret he, expect_visits_eq_share hT]
  have hpos := mul_pos hσ.1 (cast_pos.2 hT)
  have := mul_le_mul_of_nonneg_left hshare (le_of_lt hpos)
  grind

end RLBounds.Regret
