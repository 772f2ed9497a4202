import RLBounds.Horizon.Average
import RLBounds.Npg.Defs

/-!
# Softmax, log-sum-exp and the sigmoid

## Main results

* `softmax_add`: adding to the logits is a multiplicative update.
* `le_logSumExp_add_mul`, `logSumExp_add_mul_le`: `logSumExp` is convex, with gradient `softmax`.
* `softmax_eq_sigmoid`: the softmax of two logits.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {A : Nat} {x : R}

/-- The logarithm of the normalizer of `softmax L`. -/
def logSumExp (L : Fin A → R) : R := log (∑ a, exp (L a))

private theorem sum_exp_pos (hA : 0 < A) (L : Fin A → R) : 0 < ∑ a, exp (L a) :=
  have : NeZero A := ⟨by omega⟩
  sum_pos fun _ => exp_pos _

theorem softmax_isDistribution (hA : 0 < A) (L : Fin A → R) : IsDistribution (softmax L) where
  nonneg _ := div_nonneg (exp_nonneg _) (le_of_lt (sum_exp_pos hA L))
  sum_eq_one := by simp only [softmax, ← sum_div, div_self (ne_of_gt (sum_exp_pos hA L))]

/-- Equal logits give the uniform distribution. -/
theorem softmax_of_forall_eq {L : Fin A → R} {c : R} (hL : ∀ b, L b = c) (a : Fin A) :
    softmax L a = 1 / A := by
  have := exp_ne_zero c
  have : (A : R) ≠ 0 := ne_of_gt (cast_pos.2 a.pos)
  simp only [softmax, hL, sum_const]
  grind

theorem sum_softmax_mul_exp (L q : Fin A → R) :
    ∑ a, softmax L a * exp (q a) = (∑ a, exp (L a + q a)) / ∑ a, exp (L a) := by
  rw [sum_div]
  exact sum_congr fun a => by simp only [softmax, exp_add]; grind

theorem sum_softmax_mul_exp_pos (hA : 0 < A) (L q : Fin A → R) :
    0 < ∑ a, softmax L a * exp (q a) :=
  sum_softmax_mul_exp L q ▸ div_pos (sum_exp_pos hA _) (sum_exp_pos hA _)

theorem softmax_add (L q : Fin A → R) (a : Fin A) :
    softmax (fun b => L b + q b) a = softmax L a * exp (q a) / ∑ b, softmax L b * exp (q b) := by
  have := ne_of_gt (sum_exp_pos a.pos L)
  have := ne_of_gt (sum_exp_pos a.pos fun b => L b + q b)
  rw [sum_softmax_mul_exp, softmax, softmax, exp_add (L a)]
  grind

/-- Jensen's inequality for the exponential. -/
theorem IsDistribution.exp_sum_mul_le {p : Fin A → R} (hp : IsDistribution p) (q : Fin A → R) :
    exp (∑ a, p a * q a) ≤ ∑ a, p a * exp (q a) := by
  generalize hm : ∑ a, p a * q a = m
  calc exp m = (∑ a, p a * (q a - m + 1)) * exp m := by
        simp [mul_add, mul_sub, sum_add_distrib, sum_sub_distrib, hp.sum_mul_const, hp.sum_eq_one,
          hm]
    _ ≤ (∑ a, p a * exp (q a - m)) * exp m :=
        mul_le_mul_of_nonneg_right (hp.sum_mul_mono fun a => add_one_le_exp _) (exp_nonneg m)
    _ = ∑ a, p a * exp (q a) := by
        simp only [sum_mul, mul_assoc, exp_sub, div_mul_cancel₀ _ (exp_ne_zero m)]

theorem le_logSumExp (L : Fin A → R) (a : Fin A) : L a ≤ logSumExp L :=
  (le_log_iff_exp_le (sum_exp_pos a.pos L)).2 (single_le_sum (fun b => exp_nonneg (L b)) a)

/-- `logSumExp` lies above its tangent at `L`. -/
theorem le_logSumExp_add_mul (hA : 0 < A) (L : Fin A → R) (η : R) (q : Fin A → R) :
    logSumExp L + η * ∑ a, softmax L a * q a ≤ logSumExp fun a => L a + η * q a := by
  have := (le_log_iff_exp_le (sum_softmax_mul_exp_pos hA L _)).2
    ((softmax_isDistribution hA L).exp_sum_mul_le fun a => η * q a)
  rw [sum_softmax_mul_exp, log_div (sum_exp_pos hA _) (sum_exp_pos hA _)] at this
  rw [mul_sum, sum_congr (g := fun a => softmax L a * (η * q a)) fun a => by grind]
  grind [logSumExp]

/-- `logSumExp` lies above its tangent at `L + η q`. -/
theorem logSumExp_add_mul_le (hA : 0 < A) (L : Fin A → R) (η : R) (q : Fin A → R) :
    logSumExp (fun a => L a + η * q a) ≤
      logSumExp L + η * ∑ a, softmax (fun b => L b + η * q b) a * q a := by
  have := le_logSumExp_add_mul hA (fun a => L a + η * q a) (-η) q
  rw [show (fun a => L a + η * q a + -η * q a) = L from funext fun a => by grind] at this
  grind

/-- Tilting the logits towards `q` raises the mean of `q`. -/
theorem sum_softmax_mul_le (hA : 0 < A) {η : R} (hη : 0 ≤ η) (L q : Fin A → R) :
    ∑ a, softmax L a * q a ≤ ∑ a, softmax (fun b => L b + η * q b) a * q a := by
  by_cases h : η = 0
  · simp [h]
  have := le_logSumExp_add_mul hA L η q
  have := logSumExp_add_mul_le hA L η q
  exact le_of_mul_le_mul_left (a := η) (by grind) (by grind)

/-! ### Two actions -/

theorem softmax_eq_sigmoid (L : Fin 2 → R) {a b : Fin 2} (hab : a ≠ b) :
    softmax L a = sigmoid (L a - L b) := by
  have hsum : ∑ c, exp (L c) = exp (L a) * (1 + exp (-(L a - L b))) := by
    rw [sum_two, mul_add, ← exp_add, show L a + -(L a - L b) = L b by grind]
    obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ : a = 0 ∧ b = 1 ∨ a = 1 ∧ b = 0 := by omega
    all_goals grind
  have := exp_ne_zero (L a)
  have : 1 + exp (-(L a - L b)) ≠ 0 := by positivity
  rw [softmax, sigmoid, hsum]
  grind

theorem sigmoid_neg (x : R) : sigmoid (-x) = 1 / (1 + exp x) := by rw [sigmoid, neg_neg]

@[simp] theorem sigmoid_zero : sigmoid (0 : R) = 1 / 2 := by simp [sigmoid]; grind

theorem sigmoid_nonneg (x : R) : 0 ≤ sigmoid x := by unfold sigmoid; positivity

theorem sigmoid_le_one (x : R) : sigmoid x ≤ 1 :=
  (div_le_one (by positivity)).2 (by by_slack exp (-x))

theorem sigmoid_le_half (hx : x ≤ 0) : sigmoid x ≤ 1 / 2 :=
  div_le_div_of_nonneg_left zero_le_one (by grind) (by have := one_le_exp (x := -x); grind)

theorem sigmoid_le_exp (x : R) : sigmoid x ≤ exp x := by
  rw [sigmoid, div_le_iff (by positivity), mul_add, exp_mul_exp_neg]
  by_slack exp x

theorem sigmoid_mul_le {y b c : R} (hc : 0 ≤ c) (hx : sigmoid x ≤ b) (hy : y ≤ c) :
    sigmoid x * y ≤ b * c :=
  le_trans (mul_le_mul_of_nonneg_left hy (sigmoid_nonneg x)) (mul_le_mul_of_nonneg_right hx hc)

end RLBounds
