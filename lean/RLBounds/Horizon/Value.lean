import RLBounds.Horizon.Average

/-!
# Values and backward induction

## Main results

* `layer_induction`: induction from layer `H + 1` down.
* `MDP.V_eq_sum_Q`: the one-step identity.
* `MDP.V_le_Vstar`: no policy beats backward induction.
* `MDP.V_optimalPol`: the greedy policy attains it.
* `MDP.V_of_absorbing`: the value of a state that is not left for some layers.
-/

namespace RLBounds

variable {R : Type} [OrderedField R] {H S A h : Nat} {π : Policy R S A}

/-- Induction over the layers `H + 1, H, …, h₀`. -/
theorem layer_induction {motive : Nat → Prop} {h₀ : Nat} (last : motive (H + 1))
    (step : ∀ h, h₀ ≤ h → h ≤ H → motive (h + 1) → motive h) (h : Nat) (hlo : h₀ ≤ h)
    (hhi : h ≤ H + 1) : motive h :=
  if hH : h ≤ H then step h hlo hH (layer_induction last step (h + 1) (by omega) (by omega))
  else (by omega : H + 1 = h) ▸ last
termination_by H + 1 - h

/-- `greedyPol` is greedy. -/
theorem isGreedy_greedyPol (hA : 0 < A) (q : Nat → Fin S → Fin A → R) :
    IsGreedy q (greedyPol q) where
  isPolicy h s := by
    obtain ⟨a, ha⟩ := exists_eq_maxFin (q h s) hA
    have : greedyPol q h s = fun b => if b = a then 1 else 0 := funext fun b => by
      grind [greedyPol]
    exact this ▸ isDistribution_single a
  le_of_ne_zero h s a ha b := by
    have := le_maxFin (q h s) b
    grind [greedyPol]

namespace MDP

variable (M : MDP R H S A)

/-! ### One step -/

theorem backup_sub_backup (v w : Fin S → R) (h : Nat) (s : Fin S) (a : Fin A) :
    M.backup v h s a - M.backup w h s a = ∑ n, M.transition h s a n * (v n - w n) := by
  simp only [backup, mul_sub, sum_sub_distrib]
  grind

theorem backup_mono {v w : Fin S → R} (h1 : 1 ≤ h) (hH : h ≤ H) (hvw : ∀ n, v n ≤ w n)
    (s : Fin S) (a : Fin A) : M.backup v h s a ≤ M.backup w h s a :=
  add_le_add le_rfl ((M.transition_isDistribution h h1 hH s a).sum_mul_mono hvw)

@[simp] theorem V_last (π : Policy R S A) (s : Fin S) : V M π (H + 1) s = 0 := by
  rw [V, if_neg (by omega)]

@[simp] theorem Vstar_last (s : Fin S) : Vstar M (H + 1) s = 0 := by
  rw [Vstar, if_neg (by omega)]

theorem V_eq_sum_Q (π : Policy R S A) (hH : h ≤ H) (s : Fin S) :
    V M π h s = ∑ a, π h s a * Q M π h s a := by
  rw [V, if_pos hH]; rfl

theorem Vstar_eq_maxFin (hH : h ≤ H) (s : Fin S) : Vstar M h s = maxFin (Qstar M h s) := by
  rw [Vstar, if_pos hH]; rfl

theorem Qstar_le_Vstar (hH : h ≤ H) (s : Fin S) (a : Fin A) : Qstar M h s a ≤ Vstar M h s :=
  M.Vstar_eq_maxFin hH s ▸ le_maxFin _ a

theorem exists_Qstar_eq_Vstar (hH : h ≤ H) (s : Fin S) : ∃ a, Qstar M h s a = Vstar M h s :=
  have ⟨a, ha, _⟩ := exists_eq_maxFin (Qstar M h s) M.actions_pos
  ⟨a, M.Vstar_eq_maxFin hH s ▸ ha⟩

/-- A value lies between `0` and the number of layers left. -/
theorem V_mem (hπ : IsPolicy π) (h1 : 1 ≤ h) (hH : h ≤ H + 1) :
    ∀ s, 0 ≤ V M π h s ∧ V M π h s ≤ H - h + 1 := by
  refine layer_induction (motive := fun h => ∀ s, 0 ≤ V M π h s ∧ V M π h s ≤ H - h + 1)
    (fun s => by simp; grind) (fun h h1 hH ih s => ?_) h h1 hH
  have hQ (a) : 0 ≤ Q M π h s a ∧ Q M π h s a ≤ H - h + 1 := by
    have hP := M.transition_isDistribution h h1 hH s a
    have := hP.le_sum_mul fun n => (ih n).1
    have := hP.sum_mul_le fun n => (ih n).2
    have := M.reward_mem h h1 hH s a
    simp only [Q, backup, cast_succ] at *
    grind
  rw [M.V_eq_sum_Q π hH]
  exact ⟨(hπ h s).le_sum_mul fun a => (hQ a).1, (hπ h s).sum_mul_le fun a => (hQ a).2⟩

/-! ### Optimality -/

/-- No policy beats backward induction. -/
theorem V_le_Vstar (hπ : IsPolicy π) (h1 : 1 ≤ h) (hH : h ≤ H + 1) :
    ∀ s, V M π h s ≤ Vstar M h s := by
  refine layer_induction (motive := fun h => ∀ s, V M π h s ≤ Vstar M h s) (by simp)
    (fun h h1 hH ih s => ?_) h h1 hH
  rw [M.V_eq_sum_Q π hH]
  exact (hπ h s).sum_mul_le fun a =>
    le_trans (M.backup_mono h1 hH ih s a) (M.Qstar_le_Vstar hH s a)

theorem gap_nonneg (hπ : IsPolicy π) (h1 : 1 ≤ h) (hH : h ≤ H + 1) (s : Fin S) :
    0 ≤ gap M π h s :=
  sub_nonneg.2 (M.V_le_Vstar hπ h1 hH s)

/-- A policy that plays only optimal actions from layer `h₀` on is optimal from there on. -/
theorem V_eq_Vstar {h₀ : Nat} (hπ : IsPolicy π)
    (hopt : ∀ h, h₀ ≤ h → h ≤ H → ∀ s a, π h s a ≠ 0 → ∀ b, Qstar M h s b ≤ Qstar M h s a)
    (hlo : h₀ ≤ h) (hH : h ≤ H + 1) : V M π h = Vstar M h := by
  refine layer_induction (motive := fun h => V M π h = Vstar M h) (funext <| by simp)
    (fun h hlo hH ih => funext fun s => ?_) h hlo hH
  rw [M.V_eq_sum_Q π hH, M.Vstar_eq_maxFin hH]
  refine (hπ h s).sum_mul_eq fun a ha => ?_
  rw [maxFin_eq a (hopt h hlo hH s a ha), Q, ih, Qstar]

theorem optimalPol_isPolicy : IsPolicy (optimalPol M) :=
  (isGreedy_greedyPol M.actions_pos _).isPolicy

/-- The greedy policy attains backward induction. -/
theorem V_optimalPol (hH : h ≤ H + 1) : V M (optimalPol M) h = Vstar M h :=
  M.V_eq_Vstar M.optimalPol_isPolicy
    (fun h _ _ => (isGreedy_greedyPol M.actions_pos _).le_of_ne_zero h) h.zero_le hH

theorem Q_optimalPol (hH : h ≤ H) : Q M (optimalPol M) h = Qstar M h := by
  unfold Q Qstar
  rw [M.V_optimalPol (by omega)]

theorem Vstar_mem (h1 : 1 ≤ h) (hH : h ≤ H + 1) (s : Fin S) :
    0 ≤ Vstar M h s ∧ Vstar M h s ≤ H - h + 1 :=
  M.V_optimalPol hH ▸ M.V_mem M.optimalPol_isPolicy h1 hH s

theorem isPolicyIteration_policyIteration : IsPolicyIteration M (policyIteration M) :=
  ⟨rfl, fun _ => isGreedy_greedyPol M.actions_pos _⟩

/-! ### Absorbing states -/

/-- If every action pays `ρ` and stays in `s` at the layers `h ≤ i < k`, they add `(k - h) ρ`. -/
theorem V_of_absorbing (hπ : IsPolicy π) {s : Fin S} (k : Nat) (ρ : R) (hk : h ≤ k)
    (hH : k ≤ H + 1) (hs : ∀ i, h ≤ i → i < k → ∀ v a, M.backup v i s a = ρ + v s) :
    V M π h s = (k - h) * ρ + V M π k s := by
  induction hk with
  | refl => simp
  | @step k hk ih =>
    have : V M π k s = ρ + V M π (k + 1) s := by
      rw [M.V_eq_sum_Q π (by omega)]
      exact (hπ k s).sum_mul_eq fun a _ => hs k hk k.lt_succ_self _ a
    rw [ih (by omega) fun i hi hik => hs i hi (by omega), this, cast_succ]
    grind

end MDP

end RLBounds
