import RLBounds.Npg.Amplifier
import RLBounds.Npg.UpperBound
import RLBounds.Results.Horizon

/-!
# NPG on every MDP

The terms are defined in `Horizon/Defs.lean` and `Npg/Defs.lean`, and `amplifier` in
`Npg/Amplifier.lean`. Each theorem is followed by a witness that its hypotheses can be met.

## Main results

* `npgPol_zero`, `npgPol_succ`, `npgPol_isPolicy`, `npgLogit_eq_cumulative`: `npgPol` is NPG.
* `cumulativeGap_eq_sum_regret`, `npgPol_eq_sigmoid`: the reduction to the regrets of states.
* `npg_value_mono`, `npg_gap_le`, `npg_gap_le_sharp`: the upper bound.
* `amplifier_gap_eq`: one more layer turns a cumulative gap into a last-iterate gap.
-/

namespace RLBounds

variable {H S A : Nat}

/-! ### The algorithm -/

/-- NPG starts from the uniform policy. -/
theorem npgPol_zero (M : MDP Real H S A) (η : Real) (h : Nat) (s : Fin S) (a : Fin A) (_h1 : 1 ≤ h)
    (_hH : h ≤ H) : npgPol M η 0 h s a = 1 / A := by
  rw [M.npgPol_zero, uniformPol]

theorem npgPol_zero_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (h : Nat) (_ : Fin S) (_ : Fin A), 1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, 1, 0, 0, by decide⟩

/-- The multiplicative update. -/
theorem npgPol_succ (M : MDP Real H S A) (η : Real) (t h : Nat) (s : Fin S) (a : Fin A)
    (_h1 : 1 ≤ h) (_hH : h ≤ H) :
    npgPol M η (t + 1) h s a = npgPol M η t h s a * exp (η * Q M (npgPol M η t) h s a) /
      ∑ b, npgPol M η t h s b * exp (η * Q M (npgPol M η t) h s b) :=
  M.npgPol_succ η t h s a

theorem npgPol_succ_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (h : Nat) (_ : Fin S) (_ : Fin A), 1 ≤ h ∧ h ≤ H :=
  npgPol_zero_witness

theorem npgPol_succ_defined (M : MDP Real H S A) (η : Real) (t h : Nat) (s : Fin S) :
    ∑ b, npgPol M η t h s b * exp (η * Q M (npgPol M η t) h s b) ≠ 0 :=
  ne_of_gt (sum_softmax_mul_exp_pos M.actions_pos _ _)

/-- Every iterate is a policy. -/
theorem npgPol_isPolicy (M : MDP Real H S A) (η : Real) (t : Nat) : IsPolicy (npgPol M η t) :=
  M.npgPol_isPolicy η t

theorem npgPol_isPolicy_witness : ∃ (H S A : Nat) (_ : MDP Real H S A) (_ : Fin S), 1 ≤ H :=
  ⟨3, 2, 2, bandits, 0, by decide⟩

/-- Each state runs exponential weights on its cumulative action values. -/
theorem npgLogit_eq_cumulative (M : MDP Real H S A) (η : Real) (t h : Nat) (s : Fin S) (a : Fin A)
    (_h1 : 1 ≤ h) (_hH : h ≤ H) : npgLogit M η t h s a = η * ∑ k < t, Q M (npgPol M η k) h s a :=
  M.npgLogit_eq_cumulative η t h s a

theorem npgLogit_eq_cumulative_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (h : Nat) (_ : Fin S) (_ : Fin A), 1 ≤ h ∧ h ≤ H :=
  npgPol_zero_witness

/-! ### The reduction to the regrets of states -/

/-- The cumulative gap is the sum of the states' regrets against an optimal policy `πstar`, each
weighted by the probability that `πstar` visits the state. -/
theorem cumulativeGap_eq_sum_regret (M : MDP Real H S A) (πstar : Policy Real S A) (η : Real)
    (T h : Nat) (s : Fin S) (hπ : IsPolicy πstar) (_h1 : 1 ≤ h) (hH : h ≤ H)
    (hopt : V M πstar h s = Vstar M h s) :
    cumulativeGap M η T h s = ∑ i < H + 1 - h, ∑ x, occupancy M πstar h s i x *
      ∑ a, πstar (h + i) x a * ∑ t < T, advantage M (npgPol M η t) (h + i) x a :=
  M.cumulativeGap_eq_sum_regret hπ η T (by omega) hopt

theorem cumulativeGap_eq_sum_regret_witness :
    ∃ (H S A : Nat) (M : MDP Real H S A) (πstar : Policy Real S A) (h : Nat) (s : Fin S),
      IsPolicy πstar ∧ 1 ≤ h ∧ h ≤ H ∧ V M πstar h s = Vstar M h s :=
  ⟨3, 2, 2, bandits, _, 1, 0, bandits.optimalPol_isPolicy, by decide, by decide,
    V_optimalPol _ _ _ (by decide) (by decide)⟩

/-- With two actions, the probability of `b` is a sigmoid of the cumulative lead of `a`. -/
theorem npgPol_eq_sigmoid (M : MDP Real H S 2) (η : Real) (t h : Nat) (s : Fin S) (a b : Fin 2)
    (_h1 : 1 ≤ h) (_hH : h ≤ H) (hab : a ≠ b) : npgPol M η t h s b =
      1 / (1 + exp (η * ∑ k < t, (Q M (npgPol M η k) h s a - Q M (npgPol M η k) h s b))) := by
  rw [M.npgPol_eq_sigmoid η t h s hab.symm, ← sigmoid_neg]
  simp only [sumRange_sub_distrib]
  grind

theorem npgPol_eq_sigmoid_witness :
    ∃ (H S : Nat) (_ : MDP Real H S 2) (h : Nat) (_ : Fin S) (a b : Fin 2), 1 ≤ h ∧ h ≤ H ∧ a ≠ b :=
  ⟨3, 2, bandits, 1, 0, 0, 1, by decide⟩

/-! ### The upper bound -/

/-- No value ever decreases. -/
theorem npg_value_mono (M : MDP Real H S A) (η : Real) (t h : Nat) (s : Fin S) (hη : 0 ≤ η)
    (h1 : 1 ≤ h) (hH : h ≤ H) : V M (npgPol M η t) h s ≤ V M (npgPol M η (t + 1)) h s :=
  M.npg_value_mono hη t h1 (by omega) s

theorem npg_value_mono_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (η : Real) (h : Nat) (_ : Fin S), 0 ≤ η ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, 1, 1, 0, zero_le_one, by decide⟩

/-- With `n = H - h + 1` layers left, the gap is at most `n log A / (η T) + n² / T`. -/
theorem npg_gap_le (M : MDP Real H S A) (η : Real) (T h : Nat) (s : Fin S) (hη : 0 < η) (hT : 1 ≤ T)
    (h1 : 1 ≤ h) (hH : h ≤ H) :
    gap M (npgPol M η T) h s ≤ (H - h + 1) * log (A : Real) / (η * T) + (H - h + 1) ^ 2 / T :=
  M.npg_gap_le hη hT h1 hH s

theorem npg_gap_le_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (η : Real) (T h : Nat) (_ : Fin S),
      0 < η ∧ 1 ≤ T ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨3, 2, 2, bandits, 1, 1, 1, 0, zero_lt_one, by decide⟩

/-- The second term can be lowered to `n (n + 1) / (2 T)`. -/
theorem npg_gap_le_sharp (M : MDP Real H S A) (η : Real) (T h : Nat) (s : Fin S) (hη : 0 < η)
    (hT : 1 ≤ T) (h1 : 1 ≤ h) (hH : h ≤ H) :
    gap M (npgPol M η T) h s ≤
      (H - h + 1) * log (A : Real) / (η * T) + (H - h + 1) * (H - h + 2) / (2 * T) :=
  M.npg_gap_le_sharp hη hT h1 hH s

theorem npg_gap_le_sharp_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (η : Real) (T h : Nat) (_ : Fin S),
      0 < η ∧ 1 ≤ T ∧ 1 ≤ h ∧ h ≤ H :=
  npg_gap_le_witness

/-! ### The amplifier -/

/-- On top of any MDP, the amplifier's gap averages that MDP's last gap, for the action that enters
it, with its mean gap, for each other action. -/
theorem amplifier_gap_eq_of_actions (M : MDP Real H S A) (η : Real) (T : Nat) (s : Fin S)
    (hT : 1 ≤ T) :
    gap (amplifier M η T s hT) (npgPol (amplifier M η T s hT) η T) 1 s.castSucc =
      (gap M (npgPol M η T) 1 s + (A - 1) * (cumulativeGap M η T 1 s / T)) / A :=
  M.amplifier_gap_eq η hT s

theorem amplifier_gap_eq_of_actions_witness :
    ∃ (H S A : Nat) (_ : MDP Real H S A) (T : Nat) (_ : Fin S), 1 ≤ T :=
  ⟨3, 2, 2, bandits, 1, 0, by decide⟩

theorem amplifier_gap_eq_of_actions_defined (M : MDP Real H S A) : (A : Real) ≠ 0 :=
  ne_of_gt (cast_pos.2 M.actions_pos)

/-- With two actions, the amplifier's gap is `(gap_T + C_T / T) / 2`. -/
theorem amplifier_gap_eq (M : MDP Real H S 2) (η : Real) (T : Nat) (s : Fin S) (hT : 1 ≤ T) :
    gap (amplifier M η T s hT) (npgPol (amplifier M η T s hT) η T) 1 s.castSucc =
      (gap M (npgPol M η T) 1 s + cumulativeGap M η T 1 s / T) / 2 := by
  rw [M.amplifier_gap_eq, cast_ofNat]
  grind

theorem amplifier_gap_eq_witness :
    ∃ (H S : Nat) (_ : MDP Real H S 2) (T : Nat) (_ : Fin S), 1 ≤ T :=
  ⟨3, 2, bandits, 1, 0, by decide⟩

end RLBounds
