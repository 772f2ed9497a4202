import RLBounds.Npg.Embedding
import RLBounds.Npg.Fork

/-!
# The lock: the gap can be of order `H² / T`

The states are `0` (in the lock), `1` (won) and `2` (lost). The last `m` layers pay `1` unless the
game is lost. Before them come `m` forks, `j = m` down to `1`, where leaving is a lottery between
won and lost. Leaving at fork `j + 1` is worth `1 / 4` more than at fork `j`, so a fork learns to
stay only after the one below it has: the lock opens at one fork an iterate. Layer `1` amplifies.

## Main definitions

* `lock m p`: the lock, where leaving at layer `1` loses with probability `p`.
* `hardLock m η T`: the lock whose logits at layer `1` tie at iterate `T`.

## Main results

* `Lock.gap_ge`: for `T ≥ m` and `η ≥ 8 log (4 m)`, the gap of iterate `T` is at least `m² / (8 T)`.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {m T h j : Nat} {η p : R}

/-- The probability of losing by leaving at layer `h ≤ m + 1`, which is fork `m + 2 - h`. -/
def lossOdds (m : Nat) (p : R) (h : Nat) : R :=
  if h = 1 then p else if h = m + 1 then 1 else 1 / 2 - (m + 1 - h) / (4 * m)

private theorem lossOdds_mem (hp : 0 ≤ p ∧ p ≤ 1) (h1 : 1 ≤ h) (hm : h ≤ m + 1) :
    0 ≤ lossOdds m p h ∧ lossOdds m p h ≤ 1 := by
  unfold lossOdds
  split
  · exact hp
  have : (1 : R) ≤ h := one_le_cast.2 h1
  have : (h : R) ≤ m + 1 := cast_succ (R := R) m ▸ cast_le.2 hm
  have hm : (0 : R) < 4 * m := by positivity
  have : (0 : R) ≤ (m + 1 - h) / (4 * m) := by positivity
  have : ((m : R) + 1 - h) / (4 * m) ≤ 1 / 2 := (div_le_iff hm).2 (by grind)
  grind

/-- The lock, with horizon `2 m + 1`. -/
def lock (m : Nat) (p : R) (hp : 0 ≤ p ∧ p ≤ 1) : MDP R (2 * m + 1) 3 2 where
  reward h s _ := if m + 1 < h ∧ s ≠ 2 then 1 else 0
  transition h s a n :=
    if h ≤ m + 1 ∧ s = 0 ∧ a = 1 then
      (if n = 1 then 1 - lossOdds m p h else if n = 2 then lossOdds m p h else 0)
    else if n = s then 1 else 0
  actions_pos := by decide
  reward_mem _ _ _ _ _ := by grind
  transition_isDistribution h h1 _ s a := by
    split
    next hleave =>
      have := lossOdds_mem hp h1 hleave.1
      exact ⟨fun n => by grind, by simp [sum_succ]; grind⟩
    next => exact isDistribution_single s

namespace Lock

variable (hp : 0 ≤ p ∧ p ≤ 1) {π : Policy R 3 2}

/-! ### Values -/

theorem backup_stay {s : Fin 3} {a : Fin 2} (hstay : ¬(h ≤ m + 1 ∧ s = 0 ∧ a = 1)) (v : Fin 3 → R) :
    (lock m p hp).backup v h s a = (if m + 1 < h ∧ s ≠ 2 then 1 else 0) + v s := by
  simp only [MDP.backup, lock, if_neg hstay, sum_single_mul]

theorem V_payout (hπ : IsPolicy π) (s : Fin 3) :
    V (lock m p hp) π (m + 2) s = if s = 2 then 0 else (m : R) := by
  rw [MDP.V_of_absorbing _ hπ (2 * m + 1 + 1) (if s = 2 then 0 else 1) (by omega) (by omega)
    fun i _ _ v a => by rw [backup_stay hp (by omega)]; grind, MDP.V_last]
  simp
  grind

theorem V_outside (hπ : IsPolicy π) (hm : h ≤ m + 2) {s : Fin 3} (hs : s ≠ 0) :
    V (lock m p hp) π h s = if s = 2 then 0 else (m : R) := by
  rw [MDP.V_of_absorbing _ hπ (m + 2) 0 hm (by omega)
    fun i _ _ v a => by rw [backup_stay hp (by omega), if_neg (by omega)], V_payout hp hπ]
  simp

theorem isFork (hm : h ≤ m + 1) : IsFork (lock m p hp) h 0 0 (m - lossOdds m p h * m) where
  layer_le := by omega
  backup_stay v := by rw [backup_stay hp (by omega), if_neg (by omega), zero_add]
  Q_leave π hπ a ha := by
    have hwon := V_outside (m := m) (h := h + 1) hp hπ (by omega) (s := 1) (by decide)
    have hlost := V_outside (m := m) (h := h + 1) hp hπ (by omega) (s := 2) (by decide)
    rw [Q]
    generalize V (lock m p hp) π (h + 1) = v at hwon hlost
    simp [MDP.backup, lock, sum_succ, hm, show a = 1 by omega, hwon, hlost, Nat.not_lt.2 hm,
      sub_mul]

theorem Vstar_eq (h1 : 1 ≤ h) (hm : h ≤ m + 2) : Vstar (lock m p hp) h 0 = m := by
  refine layer_induction (H := m + 1) (motive := fun h => Vstar (lock m p hp) h 0 = m) ?_
    (fun h h1 hm ih => ?_) h h1 hm
  · rw [← MDP.V_optimalPol _ (by omega), V_payout hp (MDP.optimalPol_isPolicy _)]
    simp
  · have := (lossOdds_mem hp h1 hm).1
    rw [(isFork hp hm).Vstar_eq (by rw [ih]; by_slack lossOdds m p h * m), ih]

/-! ### The lock opens slowly -/

/-- A fork that has seen only leads of at most `-1 / 8` stays with probability at most `1 / (4 m)`,
from iterate `1` on. -/
private theorem sigmoid_le_of_forall_le (hm : 1 ≤ m) (hη : 8 * log (4 * m : R) ≤ η) {δ : Nat → R}
    {t : Nat} (ht : 1 ≤ t) (hδ : ∀ k < t, δ k ≤ -(1 / 8)) :
    sigmoid (η * ∑ k < t, δ k) ≤ 1 / (4 * m) := by
  have : (1 : R) ≤ m := one_le_cast.2 hm
  have : (1 : R) ≤ t := one_le_cast.2 ht
  have : 0 ≤ log (4 * m : R) := log_nonneg (by grind)
  have hsum := sumRange_le_sumRange hδ
  rw [sumRange_const] at hsum
  have := mul_le_mul_of_nonneg_left (a := η) (show ∑ k < t, δ k ≤ -(1 / 8) by grind) (by grind)
  calc sigmoid (η * ∑ k < t, δ k) ≤ exp (η * ∑ k < t, δ k) := sigmoid_le_exp _
    _ ≤ exp (-log (4 * m : R)) := exp_le_exp.2 (by grind)
    _ = 1 / (4 * m) := by rw [exp_neg, exp_log (by grind), one_div]

/-- Up to iterate `j`, fork `j + 1` is worth at most `m / 2 + j / 4 + 1 / 8`. -/
theorem V_npgPol_le (hη : 8 * log (4 * m : R) ≤ η) (h2 : 2 ≤ h) (hj : h + j = m + 1) {t : Nat}
    (ht : t ≤ j) : V (lock m p hp) (npgPol (lock m p hp) η t) h 0 ≤ m / 2 + j / 4 + 1 / 8 := by
  have hm : (1 : R) ≤ m := one_le_cast.2 (by omega)
  induction j generalizing h t with
  | zero =>
    obtain ⟨rfl, rfl⟩ : t = 0 ∧ h = m + 1 := by omega
    rw [(isFork hp (Nat.le_refl _)).V_npgPol, V_payout hp (MDP.npgPol_isPolicy _ η 0)]
    simp [lossOdds, show m ≠ 0 by omega]
    grind
  | succ j ih =>
    have hleave : m - lossOdds m p h * m = m / 2 + (j + 1) / 4 := by
      have : (h : R) + (j + 1) = m + 1 := by simpa using congrArg (Nat.cast (R := R)) hj
      rw [lossOdds, if_neg (by omega), if_neg (by omega)]
      grind
    rw [(isFork hp (by omega)).V_npgPol, hleave, cast_succ]
    refine add_le_add le_rfl ?_
    have hlead (k) (hk : k < j + 1) : V (lock m p hp) (npgPol (lock m p hp) η k) (h + 1) 0 -
        (m / 2 + (j + 1) / 4) ≤ -(1 / 8) := by
      have := ih (h := h + 1) (t := k) (by omega) (by omega) (by omega)
      grind
    by_cases hearly : t < j + 1
    · exact le_trans (sigmoid_mul_le le_rfl (sigmoid_le_one _) (by grind)) (by grind)
    · have := (lock m p hp).V_le_Vstar (MDP.npgPol_isPolicy (lock m p hp) η t) (h := h + 1)
        (by omega) (by omega) 0
      rw [Vstar_eq hp (by omega) (by omega)] at this
      exact le_trans (sigmoid_mul_le (c := (m : R) / 2) (by positivity)
        (sigmoid_le_of_forall_le (t := t) (by omega) hη (by omega) fun k hk => hlead k (by omega))
        (by by_slack (j : R))) (by grind)

theorem le_cumulativeGap (hm : 1 ≤ m) (hη : 8 * log (4 * m : R) ≤ η) (hT : m ≤ T) :
    (m : R) * (m / 4) ≤ cumulativeGap (lock m p hp) η T 2 0 := by
  refine le_trans ?_ (MDP.cumulativeGap_mono _ η (by omega) (by omega) hT 0)
  rw [← sumRange_const]
  refine sumRange_le_sumRange fun t ht => ?_
  have := V_npgPol_le (h := 2) (j := m - 1) (t := t) hp hη (by omega) (by omega) (by omega)
  rw [cast_sub hm, cast_one] at this
  rw [gap, Vstar_eq hp (by omega) (by omega)]
  grind

/-- Below layer `1`, the lock does not depend on `p`. -/
theorem embeds {q : R} (hq : 0 ≤ q ∧ q ≤ 1) : Embeds 0 (lock m p hp) (lock m q hq) id 2 := by
  intro h h2 _ v s a
  simp [MDP.backup, lock, lossOdds, show h ≠ 1 by omega]

end Lock

/-- The lock in which leaving at layer `1` loses `C_T / T`, the average gap of layer `2`. -/
def hardLock (m : Nat) (η : R) (T : Nat) (hm : 1 ≤ m) (hT : m ≤ T) : MDP R (2 * m + 1) 3 2 :=
  lock m (cumulativeGap (lock m 0 ⟨le_rfl, zero_le_one⟩) η T 2 0 / T / m)
    (MDP.cumulativeGap_div_div_mem _ η (by omega) (by omega) (by omega)
      (Lock.Vstar_eq _ (by omega) (by omega)) (cast_pos.2 hm))

theorem Lock.gap_ge (hm : 1 ≤ m) (hT : m ≤ T) (hη : 8 * log (4 * m : R) ≤ η) :
    (m : R) ^ 2 / (8 * T) ≤
      gap (hardLock m η T hm hT) (npgPol (hardLock m η T hm hT) η T) 1 0 := by
  have : (m : R) ≠ 0 := by positivity
  have hC : cumulativeGap (hardLock m η T hm hT) η T 2 0 =
      cumulativeGap (lock m 0 ⟨le_rfl, zero_le_one⟩) η T 2 0 :=
    (embeds _ _).cumulativeGap_eq η T (Nat.le_refl 2) (by omega) 0
  refine le_trans (le_of_eq (by grind))
    (IsFork.le_gap_npgPol_of_tie (by omega) ?_ (le_cumulativeGap _ hm hη hT))
  refine (isFork _ (by omega)).congr ?_
  rw [hC, hardLock, Vstar_eq _ (by omega) (by omega), lossOdds, if_pos rfl, div_mul_cancel₀ _ this]

end RLBounds
