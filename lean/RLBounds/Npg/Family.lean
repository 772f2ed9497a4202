import RLBounds.Npg.Fork

/-!
# The amplified family `A(H, Δ)`

State `0` is a chain of `H - 1` bandits whose arms pay `1` and `0`. State `1` is a flat lane, worth
`Δ` less than the chain. Layer `1` is a fork between the two.

## Main definitions

* `amplified H Δ`: the family.
* `mistakes η T`: `S_T`, the expected number of times that NPG pulls a bandit's worse arm.
* `hardFamily H η T`: the member with `Δ = Δ_T = (H - 1) S_T / T`.

## Main results

* `Family.gap_eq`: the exact gap of iterate `T`.
* `Family.gap_ge_eta_free`, `Family.gap_ge_log`, `Family.gap_ge_eta_term`: lower bounds on it.
* `Family.V_policyIteration`: policy iteration is optimal from step `2` on.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {H T h : Nat} {η Δ : R}

/-- The family `A(H, Δ)`. -/
def amplified (H : Nat) (Δ : R) (hΔ : 0 ≤ Δ ∧ Δ ≤ H - 1) : MDP R H 2 2 where
  reward h s a :=
    if h = 1 then 0 else if s = 1 then 1 - Δ / (H - 1) else if a = 0 then 1 else 0
  transition h s a n := if n = (if h = 1 ∧ s = 0 then a else s) then 1 else 0
  actions_pos := by decide
  reward_mem h h1 hH s a := by
    split
    · grind
    have hpos : (0 : R) < H - 1 := sub_pos.2 (cast_one (R := R) ▸ cast_lt.2 (by omega))
    have := div_nonneg hΔ.1 (le_of_lt hpos)
    have := (div_le_one hpos).2 hΔ.2
    grind
  transition_isDistribution _ _ _ _ _ := isDistribution_single _

/-- `S_T`: iterate `t` pulls a bandit's worse arm with probability `1 / (1 + exp (η t))`. -/
def mistakes (η : R) (T : Nat) : R := ∑ t < T, 1 / (1 + exp (η * t))

/-- `Δ_T`, the average gap of the chain of bandits over the iterates before `T`. -/
def tieMargin (H : Nat) (η : R) (T : Nat) : R := (H - 1) * mistakes η T / T

theorem mistakes_nonneg (η : R) (T : Nat) : 0 ≤ mistakes η T := by unfold mistakes; positivity

theorem mistakes_le (η : R) (T : Nat) : mistakes η T ≤ T := by
  simpa [mistakes, sigmoid_neg] using
    sumRange_le_sumRange (n := T) fun t _ => sigmoid_le_one (-(η * t))

theorem tieMargin_mem (hH : 2 ≤ H) (η : R) (hT : 1 ≤ T) :
    0 ≤ tieMargin H η T ∧ tieMargin H η T ≤ H - 1 :=
  have hH : (0 : R) ≤ H - 1 := sub_nonneg.2 (one_le_cast.2 (by omega))
  ⟨div_nonneg (mul_nonneg hH (mistakes_nonneg η T)) (cast_nonneg T),
    (div_le_iff (cast_pos.2 hT)).2 (mul_le_mul_of_nonneg_left (mistakes_le η T) hH)⟩

/-- `A(H, Δ_T)`, on which the two logits of layer `1` tie at iterate `T`. -/
def hardFamily (H : Nat) (η : R) (T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T) : MDP R H 2 2 :=
  amplified H (tieMargin H η T) (tieMargin_mem hH η hT)

/-! ### Lower bounds on `S_T` -/

theorem half_le_mistakes (η : R) (hT : 1 ≤ T) : 1 / 2 ≤ mistakes η T :=
  calc (1 / 2 : R) = 1 / (1 + exp (η * (0 : Nat))) := by simp; grind
    _ ≤ mistakes η T :=
      single_le_sumRange (f := fun t => 1 / (1 + exp (η * t))) (fun _ _ => by positivity) hT

/-- Comparison of `S_T` with its integral: each term is a tangent of `log (1 + exp (-x))`. -/
theorem log_le_mul_mistakes (η : R) (T : Nat) :
    log 2 - log (1 + exp (-(η * T))) ≤ η * mistakes η T := by
  induction T with
  | zero => simp [mistakes, show (1 : R) + 1 = 2 by grind]
  | succ T ih =>
    have := le_logSumExp_add_mul (A := 2) (by decide) (fun a => if a = 0 then 0 else -(η * T))
      (-η) fun a => if a = 0 then 0 else 1
    simp [logSumExp, sum_two, softmax_eq_sigmoid _ (show (1 : Fin 2) ≠ 0 by decide),
      sigmoid_neg] at this
    rw [mistakes, sumRange_succ, ← mistakes, cast_succ,
      show -(η * (T + 1)) = -(η * T) + -η by grind]
    grind

theorem quarter_le_mul_mistakes (hηT : 1 ≤ η * T) : 1 / 4 ≤ η * mistakes η T :=
  have hexp : exp (-(η * T)) ≤ 2⁻¹ :=
    exp_neg (η * T) ▸ inv_anti (by grind) (le_trans two_le_exp_one (exp_le_exp.2 hηT))
  calc (1 / 4 : R) ≤ 1 - (1 + exp (-(η * T))) / 2 := by grind
    _ ≤ log 2 - log (1 + exp (-(η * T))) := by
      have := log_le_sub_one (x := (1 + exp (-(η * T))) / 2) (by positivity)
      rw [log_div (by positivity) (by positivity)] at this
      grind
    _ ≤ η * mistakes η T := log_le_mul_mistakes η T

namespace Family

/-! ### Values on `A(H, Δ)` -/

section Values

variable (hΔ : 0 ≤ Δ ∧ Δ ≤ H - 1) {π : Policy R 2 2}

theorem backup_of_two_le (h2 : 2 ≤ h) (v : Fin 2 → R) (s a : Fin 2) :
    (amplified H Δ hΔ).backup v h s a =
      (if s = 1 then 1 - Δ / (H - 1) else if a = 0 then 1 else 0) + v s := by
  simp [MDP.backup, amplified, sum_single_mul, show h ≠ 1 by omega]

theorem backup_top (v : Fin 2 → R) (a : Fin 2) : (amplified H Δ hΔ).backup v 1 0 a = v a := by
  simp [MDP.backup, amplified, sum_single_mul]

theorem V_lane (hH : 2 ≤ H) (hπ : IsPolicy π) : V (amplified H Δ hΔ) π 2 1 = H - 1 - Δ := by
  have : (1 : R) < H := cast_one (R := R) ▸ cast_lt.2 hH
  rw [MDP.V_of_absorbing _ hπ (H + 1) (1 - Δ / (H - 1)) (by omega) (by omega)
    fun i hi _ v a => backup_of_two_le hΔ hi v 1 a]
  simp
  grind

theorem Vstar_chain (h2 : 2 ≤ h) (hH : h ≤ H + 1) : Vstar (amplified H Δ hΔ) h 0 = H - h + 1 := by
  refine layer_induction (motive := fun h => Vstar (amplified H Δ hΔ) h 0 = H - h + 1)
    (by simp; grind) (fun h h2 hH ih => ?_) h h2 hH
  simp [MDP.Vstar_eq_maxFin _ hH, maxFin, Qstar, backup_of_two_le hΔ h2, ih]
  grind

/-- The bandits are independent: each loses `1 / (1 + exp (η t))` at iterate `t`. -/
theorem gap_chain (η : R) (t : Nat) (h2 : 2 ≤ h) (hH : h ≤ H + 1) :
    gap (amplified H Δ hΔ) (npgPol (amplified H Δ hΔ) η t) h 0 =
      (H - h + 1) * (1 / (1 + exp (η * t))) := by
  rw [gap, Vstar_chain hΔ h2 hH]
  refine layer_induction (motive := fun h => H - h + 1 - V (amplified H Δ hΔ) _ h 0 =
    (H - h + 1) * (1 / (1 + exp (η * t)))) (by simp; grind) (fun h h2 hH ih => ?_) h h2 hH
  have hlead (π) : Q (amplified H Δ hΔ) π h 0 1 - Q (amplified H Δ hΔ) π h 0 0 = -1 := by
    simp [Q, backup_of_two_le hΔ h2]
    grind
  have hworse : npgPol (amplified H Δ hΔ) η t h 0 1 = 1 / (1 + exp (η * t)) := by
    rw [MDP.npgPol_eq_sigmoid _ η t h 0 (b := 0) (by decide), ← sigmoid_neg]
    simp only [hlead, sumRange_const]
    grind
  rw [MDP.V_eq_sum_Q _ _ hH, (MDP.npgPol_isPolicy _ η t h 0).sum_mul_eq_add 1
    fun a ha => congrArg _ (show a = 0 by omega), hlead, hworse]
  simp [Q, backup_of_two_le hΔ h2] at ih ⊢
  grind

theorem isFork (hH : 2 ≤ H) :
    IsFork (amplified H Δ hΔ) 1 0 0 (Vstar (amplified H Δ hΔ) 2 0 - Δ) where
  layer_le := by omega
  backup_stay v := backup_top hΔ v 0
  Q_leave π hπ a ha := by
    rw [Q, backup_top, show a = 1 by omega, V_lane hΔ hH hπ, Vstar_chain hΔ (by omega) (by omega),
      cast_ofNat]
    grind

theorem cumulativeGap_chain (hH : 2 ≤ H) (η : R) (T : Nat) :
    cumulativeGap (amplified H Δ hΔ) η T 2 0 = (H - 1) * mistakes η T := by
  simp only [cumulativeGap, gap_chain hΔ η _ (Nat.le_refl 2) (by omega), ← mul_sumRange, mistakes,
    cast_ofNat]
  grind

/-! ### Policy iteration -/

/-- Below layer `1` the action does not move the state, so any greedy step is optimal there. -/
private theorem Qstar_le_of_isGreedy {π' : Policy R 2 2} (h2 : 2 ≤ h)
    (hπ' : IsGreedy (Q (amplified H Δ hΔ) π) π') (s a : Fin 2) (ha : π' h s a ≠ 0) (b : Fin 2) :
    Qstar (amplified H Δ hΔ) h s b ≤ Qstar (amplified H Δ hΔ) h s a := by
  have := hπ'.le_of_ne_zero h s a ha b
  simp only [Q, Qstar, backup_of_two_le hΔ h2] at *
  grind

/-- Policy iteration is optimal from step `2` on, however ties are broken. -/
theorem V_policyIteration {π : Nat → Policy R 2 2} (hπ : IsPolicyIteration (amplified H Δ hΔ) π)
    {t : Nat} (ht : 2 ≤ t) (h1 : 1 ≤ h) (hH : h ≤ H + 1) :
    V (amplified H Δ hΔ) (π t) h = Vstar (amplified H Δ hΔ) h := by
  obtain ⟨t, rfl⟩ := Nat.exists_eq_add_of_le' ht
  refine MDP.V_eq_Vstar _ (hπ.succ _).isPolicy (fun h h1 hH s a ha b => ?_) h1 hH
  by_cases h2 : 2 ≤ h
  · exact Qstar_le_of_isGreedy hΔ h2 (hπ.succ _) s a ha b
  · have hbelow := MDP.V_eq_Vstar (amplified H Δ hΔ) (h := h + 1) (hπ.succ t).isPolicy
      (fun _ h2 _ => Qstar_le_of_isGreedy hΔ h2 (hπ.succ t)) (by omega) (by omega)
    simpa only [Q, Qstar, hbelow] using (hπ.succ (t + 1)).le_of_ne_zero h s a ha b

end Values

/-! ### The gap on `A(H, Δ_T)` -/

variable (hH : 2 ≤ H) (hT : 1 ≤ T)

theorem gap_eq (η : R) :
    gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 =
      ((H - 1) / (1 + exp (η * T)) + tieMargin H η T) / 2 := by
  have hΔ := tieMargin_mem hH η hT
  have hC : cumulativeGap (amplified H _ hΔ) η T 2 0 / T = tieMargin H η T := by
    rw [cumulativeGap_chain hΔ hH, tieMargin]
  rw [hardFamily, IsFork.gap_npgPol_of_tie (stay := 0) hT (by rw [hC]; exact isFork hΔ hH), hC,
    gap_chain hΔ η T (by omega) (by omega)]
  simp
  grind

/-- Every lower bound on `S_T` is one on the gap. -/
theorem gap_ge_of_le_mistakes {c : R} (hc : c ≤ mistakes η T) :
    (H - 1) * c / (2 * T) ≤
      gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 := by
  have : (0 : R) ≤ H - 1 := sub_nonneg.2 (one_le_cast.2 (by omega))
  have : (T : R) ≠ 0 := by positivity
  rw [gap_eq, tieMargin]
  calc (H - 1) * c / (2 * T) ≤ (H - 1) * mistakes η T / (2 * T) :=
        div_le_div_of_nonneg_right (mul_le_mul_of_nonneg_left hc ‹_›) (by positivity)
    _ = (0 + (H - 1) * mistakes η T / T) / 2 := by grind
    _ ≤ _ := div_le_div_of_nonneg_right (add_le_add (by positivity) le_rfl) (by grind)

theorem gap_ge_eta_free (η : R) :
    (H - 1) / (4 * T) ≤ gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 :=
  le_trans (le_of_eq (by grind)) (gap_ge_of_le_mistakes hH hT (half_le_mistakes η hT))

private theorem gap_ge_of_le_mul_mistakes {c : R} (hη : 0 < η) (hc : c ≤ η * mistakes η T) :
    (H - 1) * c / (2 * η * T) ≤
      gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 :=
  le_trans (le_of_eq (by grind))
    (gap_ge_of_le_mistakes hH hT ((div_le_iff hη).2 (mul_comm η _ ▸ hc)))

theorem gap_ge_log (hη : 0 < η) :
    (H - 1) * (log 2 - log (1 + exp (-(η * T)))) / (2 * η * T) ≤
      gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 :=
  gap_ge_of_le_mul_mistakes hH hT hη (log_le_mul_mistakes η T)

theorem gap_ge_eta_term (hη : 0 < η) (hηT : 1 ≤ η * T) :
    (H - 1) / (8 * η * T) ≤
      gap (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 :=
  le_trans (le_of_eq (by grind))
    (gap_ge_of_le_mul_mistakes hH hT hη (quarter_le_mul_mistakes hηT))

end Family

end RLBounds
