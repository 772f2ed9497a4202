import RLBounds.Npg.Softmax

/-!
# A cascade of forks is slow at every step size

Let `x j t` be what staying gains over leaving at iterate `t`, above `j` forks each of which pays
`1 / 4` for leaving. Then `x (j + 1) t = σ (η ∑ k < t, (x j k - 1 / 4)) (x j t - 1 / 4)`.

While that sum is not positive the fork stays with probability at most `1 / 2`, whatever `η` is,
and so halves the gain. It turns positive only once the earlier gains average `1 / 4`. Together
these give `x j t ≤ n 2⁻ʲ μᵗ / t!`: the gain climbs a bounded number of forks an iterate.

## Main results

* `Cascade.sum_le`: above `8 r` forks, the first `r` iterates gain almost nothing of `4 r`.
-/

namespace RLBounds.Cascade

variable {R : Type} [ExpField R] {r t : Nat} {η μ : R}

/-- `μ ^ t / t!`. -/
private def weight (μ : R) : Nat → R
  | 0 => 1
  | t + 1 => weight μ t * μ / (t + 1)

private theorem weight_succ_mul (μ : R) (t : Nat) :
    weight μ (t + 1) * (t + 1) = weight μ t * μ :=
  div_mul_cancel₀ _ (by positivity)

private theorem one_le_weight (ht : (t : R) ≤ μ) : 1 ≤ weight μ t := by
  induction t with
  | zero => exact le_rfl
  | succ t ih =>
    have := cast_nonneg (R := R) t
    rw [cast_succ] at ht
    rw [weight, le_div_iff (by positivity)]
    exact mul_le_mul (ih (by grind)) ht (by grind) (le_trans zero_le_one (ih (by grind)))

private theorem mul_sum_weight_le {c : R} (hc : 0 ≤ c) (ht : c + t ≤ μ) :
    c * ∑ k < t, weight μ k ≤ weight μ t * t := by
  induction t with
  | zero => simp
  | succ t ih =>
    rw [cast_succ] at ht ⊢
    have := ih (by grind)
    have := mul_le_mul_of_nonneg_left (show c + t ≤ μ by grind)
      (le_trans zero_le_one (one_le_weight (μ := μ) (t := t) (by grind)))
    rw [sumRange_succ, weight_succ_mul]
    grind

private theorem add_one_pow_le (n : Nat) (hn : 1 ≤ n) : ((n : R) + 1) ^ n ≤ 3 * (n : R) ^ n :=
  have hn : (0 : R) < n := cast_pos.2 hn
  calc ((n : R) + 1) ^ n = (1 / (n : R) + 1) ^ n * (n : R) ^ n := by
        rw [← mul_pow]; congr 1; grind
    _ ≤ exp (1 / (n : R)) ^ n * (n : R) ^ n :=
        mul_le_mul_of_nonneg_right (pow_le_pow_left (by positivity) (add_one_le_exp _) n)
          (by positivity)
    _ = exp 1 * (n : R) ^ n := by rw [← exp_nat_mul, show n * (1 / n) = (1 : R) by grind]
    _ ≤ 3 * (n : R) ^ n := mul_le_mul_of_nonneg_right (le_of_lt exp_one_lt_three) (by positivity)

/-- Stirling's bound, in the form `(t + 1) ^ t / t! ≤ 3 ^ t`. -/
private theorem weight_mul_pow_le (ht : (t : R) ≤ μ) :
    weight μ t * ((t : R) + 1) ^ t ≤ (3 * μ) ^ t := by
  induction t with
  | zero => simp [weight]
  | succ t ih =>
    have hpow := add_one_pow_le (R := R) (t + 1) (by omega)
    have hpos := le_trans zero_le_one (one_le_weight ht)
    have := cast_nonneg (R := R) t
    rw [cast_succ] at ht hpow ⊢
    calc weight μ (t + 1) * ((t : R) + 1 + 1) ^ (t + 1)
        ≤ weight μ (t + 1) * (3 * ((t : R) + 1) ^ (t + 1)) := mul_le_mul_of_nonneg_left hpow hpos
      _ = weight μ t * ((t : R) + 1) ^ t * (3 * μ) := by
        have := weight_succ_mul μ t
        rw [pow_succ]
        generalize ((t : R) + 1) ^ t = y
        grind
      _ ≤ (3 * μ) ^ (t + 1) :=
        pow_succ (3 * μ) t ▸ mul_le_mul_of_nonneg_right (ih (by grind)) (by grind)

private theorem sum_weight_le (r : Nat) :
    ∑ k < r + 1, weight (33 * ((r : R) + 1)) k ≤ 33 / 32 * 99 ^ r := by
  have := cast_nonneg (R := R) r
  have hlast : weight (33 * ((r : R) + 1)) r ≤ 99 ^ r := by
    refine le_of_mul_le_mul_right (a := ((r : R) + 1) ^ r) ?_ (by positivity)
    rw [← mul_pow, show 99 * ((r : R) + 1) = 3 * (33 * (r + 1)) by grind]
    exact weight_mul_pow_le (by grind)
  have hsum := mul_sum_weight_le (R := R) (c := 32 * (r + 1)) (μ := 33 * (r + 1)) (t := r + 1)
    (by grind) (by rw [cast_succ]; grind)
  rw [cast_succ, weight_succ_mul] at hsum
  have := mul_le_mul_of_nonneg_right hlast (a := 33 * ((r : R) + 1)) (by grind)
  generalize (99 : R) ^ r = y at *
  exact le_of_mul_le_mul_left (a := 32 * ((r : R) + 1)) (by grind) (by grind)

/-- One fork halves a bound `n b / y` on the gains, if `b` grows fast enough. -/
private theorem step_le {x b : Nat → R} {n y : R} (hη : 0 ≤ η) (hn : 0 ≤ n) (hy : 0 < y)
    (hb : 0 ≤ b t) (hgrow : 8 * n * ∑ k < t, b k ≤ b t * t) (hxn : x t ≤ n)
    (hx : ∀ k ≤ t, x k * y ≤ n * b k) :
    sigmoid (η * ∑ k < t, (x k - 1 / 4)) * (x t - 1 / 4) * (y * 2) ≤ n * b t := by
  by_cases hshut : ∑ k < t, (x k - 1 / 4) ≤ 0
  · have hhalf := sigmoid_le_half (by simpa using mul_le_mul_of_nonneg_left hshut hη)
    have := sigmoid_mul_le (y := (x t - 1 / 4) * y) (mul_nonneg hn hb) hhalf
      (by have := hx t (Nat.le_refl t); grind)
    grind
  · have hopen : y * 2 ≤ b t := by
      have hsum := sumRange_le_sumRange (n := t) fun k hk => hx k (by omega)
      rw [← sumRange_mul, ← mul_sumRange] at hsum
      have := mul_pos (not_le.1 hshut) hy
      rw [sumRange_sub_distrib, sumRange_const] at this
      refine not_lt.1 fun hlt => ?_
      have := mul_le_mul_of_nonneg_right (le_of_lt hlt) (cast_nonneg t)
      grind
    exact mul_le_mul (by simpa using sigmoid_mul_le hn (sigmoid_le_one _) (by grind)) hopen
      (by grind) hn

/-- Above `8 r` forks, the first `r` iterates together gain at most `r / 50`. -/
theorem sum_le {x : Nat → Nat → R} (hη : 0 ≤ η) (hr : 1 ≤ r)
    (hle : ∀ j ≤ 8 * r, ∀ t, x j t ≤ 4 * r)
    (hsucc : ∀ j < 8 * r, ∀ t,
      x (j + 1) t = sigmoid (η * ∑ k < t, (x j k - 1 / 4)) * (x j t - 1 / 4)) :
    ∑ t < r, x (8 * r) t ≤ r / 50 := by
  have hr0 := cast_nonneg (R := R) r
  have hbound (j) (hj : j ≤ 8 * r) : ∀ t < r, x j t * 2 ^ j ≤ 4 * r * weight (33 * (r : R)) t := by
    induction j with intro t ht
    | zero =>
      have := (cast_lt (R := R)).2 ht
      simpa using mul_le_mul (hle 0 hj t) (one_le_weight (μ := 33 * (r : R)) (t := t) (by grind))
        zero_le_one (by grind)
    | succ j ih =>
      have := (cast_lt (R := R)).2 ht
      rw [hsucc j hj, pow_succ]
      exact step_le hη (by grind) (by positivity) (le_trans zero_le_one (one_le_weight (by grind)))
        (mul_sum_weight_le (by grind) (by grind)) (hle j (by omega) t)
        fun k hk => ih (by omega) k (by omega)
  have hweights : ∑ t < r, weight (33 * (r : R)) t ≤ 2 ^ (8 * r) / 200 := by
    obtain ⟨r, rfl⟩ := Nat.exists_eq_add_of_le' hr
    have := sum_weight_le (R := R) r
    have := pow_le_pow_left (a := (99 : R)) (b := 256) (by grind) (by grind) r
    have := pow_nonneg (a := (99 : R)) (by grind) r
    rw [cast_succ, pow_mul, show (2 : R) ^ 8 = 256 by grind, pow_succ]
    grind
  refine le_of_mul_le_mul_right (a := (2 : R) ^ (8 * r)) ?_ (by positivity)
  calc (∑ t < r, x (8 * r) t) * 2 ^ (8 * r) ≤ 4 * r * ∑ t < r, weight (33 * (r : R)) t := by
        rw [sumRange_mul, mul_sumRange]
        exact sumRange_le_sumRange (hbound _ (Nat.le_refl _))
    _ ≤ 4 * r * (2 ^ (8 * r) / 200) := mul_le_mul_of_nonneg_left hweights (by grind)
    _ = r / 50 * 2 ^ (8 * r) := by generalize (2 : R) ^ (8 * r) = y; grind

end RLBounds.Cascade
