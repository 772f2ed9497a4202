import RLBounds.Regret.Relabel
import RLBounds.Regret.Sizes
import RLBounds.Regret.Testing
import RLBounds.Regret.Tree

/-!
# The lower bound for large diameters

Write `σ = √(D S A / T)`, so that `√(D S A T) = σ T`. The tree has `p = 2 / D`, `q = 2 p` and
`e = σ p / 4`. The pair that the learner uses least in the baseline gets at most a share `6 / 25` of
the steps once it is the best, where the best policy gives it `8 / 13` or more.

## Main results

* `tree_diameterLE_of_log`: for `D ≥ 16`, the tree has diameter at most `D`.
* `exists_tree_defeats`: for `D ≥ 16`, some tree forces a regret above `0.031 σ T`.
-/

namespace RLBounds.Regret

open BernoulliMDP

variable {R : Type} [ExpField R] {S A T : Nat} {D p σ : R} {L : Learner R S A} {s : Fin S}

/-! ### Estimates -/

private theorem log_le_of_le_pow {x y : R} (n : Nat) (hx : 0 < x) (hy : 0 < y) (h : x ≤ y ^ n) :
    log x ≤ n * (y - 1) :=
  le_trans (log_pow hy n ▸ log_le_log hx h)
    (mul_le_mul_of_nonneg_left (log_le_sub_one hy) (cast_nonneg n))

/-- Inverting `kl y x ≤ 0.187` for a small `y`, by the tangent plane at ratios `1/10` and `5/4`. -/
private theorem le_of_tangent_le {x y : R} (hy : 0 ≤ y ∧ y ≤ 223 / 10000)
    (h : y * log (1 / 10) + (1 - y) * log (5 / 4) + 1 - x * (1 / 10) - (1 - x) * (5 / 4) ≤
      187 / 1000) : x ≤ 6 / 25 := by
  have hten : -(12 / 5) ≤ log (1 / 10 : R) := by
    have := log_le_of_le_pow (x := (10 : R)) (y := 27 / 25) 30 (by grind) (by grind) (by grind)
    rw [one_div, log_inv (by grind)]
    grind
  have hquarter : 11 / 50 ≤ log (5 / 4 : R) := by
    have := log_le_of_le_pow (x := (4 / 5 : R)) (y := 489 / 500) 10 (by grind) (by grind) (by grind)
    rw [log_div (by grind) (by grind)] at this ⊢
    grind
  have := mul_le_mul_of_nonneg_left hten hy.1
  have := mul_le_mul_of_nonneg_left hquarter (show 0 ≤ 1 - y by grind)
  grind

private theorem kl_tree_le (hp : 0 < p ∧ p ≤ 1 / 8) (hσ : 0 < σ ∧ σ ≤ 1) :
    kl p (p + σ * p / 4) ≤ σ ^ 2 * p / 27 := by
  have he := mul_pos hσ.1 hp.1
  have := mul_le_of_le_one_left (le_of_lt hp.1) hσ.2
  refine le_trans (kl_add_le hp.1 (by grind) (by grind)) ((div_le_iff ?_).2 ?_)
  · exact mul_pos (by grind) (by grind)
  · by_slack (σ * p) ^ 2 * (5 / 32 - p - σ * p / 4)

private theorem isRates_tree (hp : 0 < p ∧ p ≤ 1 / 8) (hσ : 0 ≤ σ ∧ σ ≤ 1) :
    IsRates p (2 * p) (σ * p / 4) := by
  have := mul_nonneg hσ.1 (le_of_lt hp.1)
  have := mul_le_of_le_one_left (le_of_lt hp.1) hσ.2
  grind

/-! ### The least used pair -/

/-- Some useful pair has a baseline share `y ≤ 401 / (600 K)`. Here `K ≥ 30` bounds `y`, and
`K ≥ 35 S A / 132` bounds `S A y`. -/
private theorem exists_share_le (hS : 10 ≤ S) (hA : 10 ≤ A) (hr : IsRates p (2 * p) 0)
    (hT : 0 < T) (hpT : 200 ≤ p * T) (hs : s.val % 2 = 0) :
    ∃ (x : Fin S) (u : Fin A), IsUseful S A x u ∧
      (tree S A p (2 * p) 0 x u).share L s T x u ≤ 223 / 10000 ∧
      S * A * (tree S A p (2 * p) 0 x u).share L s T x u ≤ 2521 / 1000 := by
  have hM : (tree S A p (2 * p) 0 0 0).IsValid := tree_isValid hr
  obtain ⟨hK, hSA⟩ := le_count_useful hS hA
  obtain ⟨x, u, hxu, hvisits⟩ := exists_seldom_visited hM L s T
    (fun s a => IsUseful S A s a) count_useful (cast_pos.2 (by omega))
  have huseful := tree_useful_le (L := L) (T := T) hr hxu hs
  have hy := share_nonneg hM L s hT x u
  refine ⟨x, u, hxu, ?_⟩
  rw [tree_zero] at huseful ⊢
  rw [expect_visits_eq_share hT] at hvisits
  generalize (tree S A p (2 * p) 0 0 0).share L s T x u = y at *
  generalize S / 2 * (A - (arity A + 1)) = K at *
  have hKy : K * y ≤ 401 / 600 := le_of_mul_le_mul_left (a := p * T)
    (by have := mul_le_mul_of_nonneg_left hvisits (le_of_lt hr.1); grind) (by grind)
  have hK := mul_le_mul_of_nonneg_right (cast_le.2 hK) hy
  have hSA := mul_le_mul_of_nonneg_right (cast_le.2 hSA) hy
  simp only [cast_mul, cast_ofNat] at hK hSA
  clear hvisits huseful
  grind

/-- Once it is the best, that pair still gets only a small share of the steps. -/
private theorem exists_share_le_of_best (hS : 10 ≤ S) (hA : 10 ≤ A) (hp : 0 < p ∧ p ≤ 1 / 8)
    (hσ : 0 < σ ∧ σ ≤ 1) (hT : 0 < T) (hscale : σ ^ 2 * (p * T) = 2 * (S * A))
    (hs : s.val % 2 = 0) :
    ∃ (x : Fin S) (u : Fin A), IsUseful S A x u ∧
      (tree S A p (2 * p) (σ * p / 4) x u).share L s T x u ≤ 6 / 25 := by
  have hr := isRates_tree hp ⟨le_of_lt hσ.1, hσ.2⟩
  have hr₀ : IsRates p (2 * p) 0 := by grind
  have hpT : 200 ≤ p * T := by
    have hSA := (cast_le (R := R)).2 (Nat.mul_le_mul hS hA)
    have hle := mul_le_of_le_one_left (mul_nonneg (le_of_lt hp.1) (cast_nonneg T))
      (pow_le_one (le_of_lt hσ.1) hσ.2 2)
    simp only [cast_mul, cast_ofNat, hscale] at hSA hle
    clear hscale
    grind
  obtain ⟨x, u, hxu, hsmall, hSA⟩ := exists_share_le (L := L) hS hA hr₀ hT hpT hs
  have hy := share_nonneg (M := tree S A p (2 * p) 0 x u) (tree_isValid hr₀) L s hT x u
  refine ⟨x, u, hxu, le_of_tangent_le ⟨hy, hsmall⟩ (le_trans ((tree_differsAt hxu).tangent_le
    (tree_isValid hr₀) (tree_isValid hr) ?_ hT (by grind) (by grind)) ?_)⟩
  · have := mul_le_of_le_one_left (le_of_lt hp.1) hσ.2
    clear hscale
    grind
  generalize (tree S A p (2 * p) 0 x u).share L s T x u = y at *
  calc T * y * kl p (p + σ * p / 4) ≤ T * y * (σ ^ 2 * p / 27) :=
        mul_le_mul_of_nonneg_left (kl_tree_le hp hσ) (mul_nonneg (cast_nonneg T) hy)
    _ = 2 / 27 * (S * A * y) := by grind
    _ ≤ 187 / 1000 := by clear hscale; grind

/-! ### The bound -/

/-- Routing takes at most `D / 4` steps, which leaves `3 D / 4` for leaving and entering gadgets. -/
theorem tree_diameterLE_of_log {q e : R} {x u : Nat} (hS : 1 ≤ S) (hA : 10 ≤ A) (hD : 16 ≤ D)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ D) (hr : IsRates p q e)
    (hwait : 1 / p + 1 / q ≤ 3 * D / 4) : (tree S A p q e x u).DiameterLE D := by
  obtain ⟨h, hheight, hhD⟩ := exists_height hS hA hD hlog
  exact (tree_diameterLE hr (by omega) hheight).mono (by clear hlog hr; grind)

private theorem lt_regret_estimate {x t : R} (hp : 0 < p) (hσ : 0 < σ ∧ σ ≤ 1) (ht : 0 < t)
    (hx : x ≤ 6 / 25) :
    31 / 1000 * (σ * t) <
      σ * p / 4 / (p + 2 * p) * (t * (2 * p) / (p + 2 * p + σ * p / 4) - t * x) := by
  have he := mul_pos hσ.1 hp
  have hbest : 8 / 13 * t ≤ t * (2 * p) / (p + 2 * p + σ * p / 4) :=
    (le_div_iff (by grind)).2 (by by_slack t * p * (1 - σ))
  generalize t * (2 * p) / (p + 2 * p + σ * p / 4) = best at hbest
  rw [show σ * p / 4 / (p + 2 * p) = σ / 12 by grind]
  have := mul_le_mul_of_nonneg_left hbest (le_of_lt hσ.1)
  have := mul_le_mul_of_nonneg_left hx (le_of_lt (mul_pos hσ.1 ht))
  have := mul_pos hσ.1 ht
  grind

theorem exists_tree_defeats (hS : 10 ≤ S) (hA : 10 ≤ A) (hD : 16 ≤ D)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ D) (hσ : 0 < σ ∧ σ ≤ 1) (hT : 0 < T)
    (hscale : σ ^ 2 * T = D * S * A) (L : Learner R S A) (hs : s.val % 2 = 0) :
    ∃ p q e x u, (tree S A p q e x u).Defeats L s D T (31 / 1000 * (σ * T)) := by
  obtain ⟨p, hp, hpD⟩ : ∃ p : R, (0 < p ∧ p ≤ 1 / 8) ∧ p * D = 2 :=
    ⟨2 / D, ⟨div_pos (by grind) (by grind), (div_le_iff (by grind)).2 (by grind)⟩, by grind⟩
  have hr := isRates_tree hp ⟨le_of_lt hσ.1, hσ.2⟩
  obtain ⟨x, u, hxu, hshare⟩ := exists_share_le_of_best (L := L) hS hA hp hσ hT (by grind) hs
  refine ⟨p, 2 * p, σ * p / 4, x, u, tree_isValid hr,
    tree_diameterLE_of_log (by omega) hA hD hlog hr (le_of_eq ?_), _,
    tree_hasGain hr (by omega) u.2 hxu s, lt_of_lt_of_le ?_ (le_tree_regret hr hxu hs)⟩
  · clear hscale hlog
    grind
  · rw [expect_visits_eq_share hT]
    exact lt_regret_estimate hp.1 hσ (cast_pos.2 hT) hshare

end RLBounds.Regret
