import RLBounds.Npg.Cascade
import RLBounds.Npg.Embedding
import RLBounds.Npg.Fork

/-!
# A lock with two states, for every step size

State `0` is in the lock and state `1` is a lane that is never left.

| Layers | The lock pays | The lane pays | Action `1` in the lock |
|---|---|---|---|
| `1` | `0` | `0` | joins the lane |
| the next `2 r` | `p` | `1 - p` | stays |
| the next `8 r` | `0` | `1 / 4` | joins the lane, and is paid `1 / 4` |
| the last `4 r` | `1` | `0` | stays |

The `8 r` forks are a cascade: for `r` iterates they are worth little more than the lane's `2 r`,
where `4 r` is optimal. The layers above them set the lane's value so that layer `1` amplifies.

## Main definitions

* `twoStateLock r p`, and `hardTwoStateLock r η T`, whose logits at layer `1` tie at iterate `T`.

## Main results

* `TwoStateLock.gap_ge`: for `T ≥ r` and every `η ≥ 0`, the gap of iterate `T` is at least
  `(H - 1)² / (200 T)`.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {r T h : Nat} {η p : R}

/-- The two-state lock, with horizon `14 r + 1`. -/
def twoStateLock (r : Nat) (p : R) (hp : 0 ≤ p ∧ p ≤ 1) : MDP R (14 * r + 1) 2 2 where
  reward h s a :=
    if h = 1 then 0
    else if h ≤ 2 * r + 1 then (if s = 0 then p else 1 - p)
    else if h ≤ 10 * r + 1 then (if s = 0 ∧ a = 0 then 0 else 1 / 4)
    else if s = 0 then 1 else 0
  transition h s a n :=
    if n = (if a = 1 ∧ (h = 1 ∨ 2 * r + 1 < h ∧ h ≤ 10 * r + 1) then 1 else s) then 1 else 0
  actions_pos := by decide
  reward_mem _ _ _ _ _ := by (repeat' split) <;> grind
  transition_isDistribution _ _ _ _ _ := isDistribution_single _

namespace TwoStateLock

variable (hp : 0 ≤ p ∧ p ≤ 1) {π : Policy R 2 2}

/-! ### The four kinds of layer -/

theorem backup_top (v : Fin 2 → R) (a : Fin 2) : (twoStateLock r p hp).backup v 1 0 a = v a := by
  simp only [MDP.backup, twoStateLock, sum_single_mul]
  grind

theorem backup_tuning (hlo : 2 ≤ h) (hhi : h < 2 * r + 2) (v : Fin 2 → R) (s a : Fin 2) :
    (twoStateLock r p hp).backup v h s a = (if s = 0 then p else 1 - p) + v s := by
  simp only [MDP.backup, twoStateLock, sum_single_mul]
  grind

theorem backup_fork (hlo : 2 * r + 2 ≤ h) (hhi : h < 10 * r + 2) (v : Fin 2 → R) (s a : Fin 2) :
    (twoStateLock r p hp).backup v h s a = if s = 0 ∧ a = 0 then v 0 else 1 / 4 + v 1 := by
  simp only [MDP.backup, twoStateLock, sum_single_mul]
  grind

theorem backup_payout (hlo : 10 * r + 2 ≤ h) (v : Fin 2 → R) (s a : Fin 2) :
    (twoStateLock r p hp).backup v h s a = (if s = 0 then 1 else 0) + v s := by
  simp only [MDP.backup, twoStateLock, sum_single_mul]
  grind

/-! ### Values -/

theorem V_payout (hπ : IsPolicy π) (s : Fin 2) :
    V (twoStateLock r p hp) π (10 * r + 2) s = if s = 0 then 4 * (r : R) else 0 := by
  rw [MDP.V_of_absorbing _ hπ (14 * r + 1 + 1) _ (by omega) (by omega)
    fun i hi _ v a => backup_payout hp hi v s a, MDP.V_last]
  simp
  grind

theorem V_lane (hπ : IsPolicy π) (hlo : 2 * r + 2 ≤ h) (hhi : h ≤ 10 * r + 2) :
    V (twoStateLock r p hp) π h 1 = (10 * r + 2 - h) / 4 := by
  rw [MDP.V_of_absorbing _ hπ (10 * r + 2) (1 / 4) hhi (by omega)
    fun i _ hi v a => by simp [backup_fork hp (by omega) hi], V_payout hp hπ]
  simp
  grind

theorem V_two (hπ : IsPolicy π) (s : Fin 2) : V (twoStateLock r p hp) π 2 s =
    2 * r * (if s = 0 then p else 1 - p) + V (twoStateLock r p hp) π (2 * r + 2) s := by
  rw [MDP.V_of_absorbing _ hπ (2 * r + 2) _ (by omega) (by omega)
    fun i hlo hhi v a => backup_tuning hp hlo hhi v s a]
  simp
  grind

theorem isFork (hlo : 2 * r + 2 ≤ h) (hhi : h < 10 * r + 2) :
    IsFork (twoStateLock r p hp) h 0 0 ((10 * r + 2 - h) / 4) where
  layer_le := by omega
  backup_stay v := by simp [backup_fork hp hlo hhi]
  Q_leave π hπ a ha := by
    rw [Q, backup_fork hp hlo hhi, V_lane hp hπ (by omega) hhi, cast_succ]
    grind

theorem Vstar_eq (hlo : 2 * r + 2 ≤ h) (hhi : h ≤ 10 * r + 2) :
    Vstar (twoStateLock r p hp) h 0 = 4 * r := by
  refine layer_induction (H := 10 * r + 1)
    (motive := fun h => Vstar (twoStateLock r p hp) h 0 = 4 * r) ?_ (fun h hlo hhi ih => ?_)
    h hlo hhi
  · rw [← MDP.V_optimalPol _ (by omega), V_payout hp (MDP.optimalPol_isPolicy _), if_pos rfl]
  · have : 2 * (r : R) + 2 ≤ h := by simpa using (cast_le (R := R)).2 hlo
    rw [(isFork hp hlo (by omega)).Vstar_eq (by rw [ih]; by_slack (r : R)), ih]

theorem Vstar_two : Vstar (twoStateLock r p hp) 2 0 = 2 * r * p + 4 * r := by
  rw [← MDP.V_optimalPol _ (by omega), V_two hp (MDP.optimalPol_isPolicy _),
    MDP.V_optimalPol _ (by omega), Vstar_eq hp (by omega) (by omega), if_pos rfl]

theorem isFork_top :
    IsFork (twoStateLock r p hp) 1 0 0 (Vstar (twoStateLock r p hp) 2 0 - p * (4 * r)) where
  layer_le := by omega
  backup_stay v := backup_top hp v 0
  Q_leave π hπ a ha := by
    rw [Q, backup_top, show a = 1 by omega, V_two hp hπ, V_lane hp hπ (by omega) (by omega),
      Vstar_two]
    simp
    grind

/-! ### The lock opens slowly -/

theorem cumulativeGap_two (η : R) (T : Nat) : cumulativeGap (twoStateLock r p hp) η T 2 0 =
    cumulativeGap (twoStateLock r p hp) η T (2 * r + 2) 0 :=
  sumRange_congr fun t _ => by
    rw [gap, gap, Vstar_two, V_two hp (MDP.npgPol_isPolicy _ η t),
      Vstar_eq hp (by omega) (by omega)]
    grind

/-- The first `r` iterates get little more than the lane's `2 r` out of the cascade. -/
theorem sum_V_npgPol_sub_le (hη : 0 ≤ η) (hr : 1 ≤ r) :
    ∑ t < r, (V (twoStateLock r p hp) (npgPol (twoStateLock r p hp) η t) (2 * r + 2) 0 - 2 * r) ≤
      r / 50 := by
  refine le_trans (le_of_eq (sumRange_congr fun t _ => ?top)) (Cascade.sum_le hη hr (x := fun j t =>
    V (twoStateLock r p hp) (npgPol (twoStateLock r p hp) η t) (10 * r + 2 - j) 0 - j / 4)
    (fun j hj t => ?bounded) fun j hj t => ?succ)
  case top => simp [show 10 * r + 2 - 8 * r = 2 * r + 2 by omega]; grind
  case bounded =>
    have := (twoStateLock r p hp).V_le_Vstar ((twoStateLock r p hp).npgPol_isPolicy η t)
      (h := 10 * r + 2 - j) (by omega) (by omega) 0
    rw [Vstar_eq hp (by omega) (by omega)] at this
    by_slack (j : R)
  case succ =>
    have hleave : (10 * r + 2 - (10 * r + 2 - (j + 1) : Nat)) / 4 = (j / 4 + 1 / 4 : R) := by
      rw [cast_sub (by omega)]; simp; grind
    rw [(isFork hp (by omega) (by omega)).V_npgPol, hleave,
      show 10 * r + 2 - (j + 1) + 1 = 10 * r + 2 - j by omega, cast_succ]
    simp only [show ∀ v : R, v - (j / 4 + 1 / 4) = v - j / 4 - 1 / 4 by grind]
    grind

theorem le_cumulativeGap (hη : 0 ≤ η) (hr : 1 ≤ r) (hT : r ≤ T) :
    49 / 25 * (r : R) ^ 2 ≤ cumulativeGap (twoStateLock r p hp) η T 2 0 := by
  rw [cumulativeGap_two]
  refine le_trans ?_ (MDP.cumulativeGap_mono _ η (by omega) (by omega) hT 0)
  have hslow := sum_V_npgPol_sub_le hp hη hr
  have := mul_le_mul_of_nonneg_left (one_le_cast.2 hr) (cast_nonneg (R := R) r)
  have := cast_nonneg (R := R) r
  simp only [cumulativeGap, gap, sumRange_sub_distrib, sumRange_const] at hslow ⊢
  rw [Vstar_eq hp (by omega) (by omega)]
  grind

/-- From the cascade on, the lock does not depend on `p`. -/
theorem embeds {q : R} (hq : 0 ≤ q ∧ q ≤ 1) :
    Embeds 0 (twoStateLock r p hp) (twoStateLock r q hq) id (2 * r + 2) := by
  intro h hlo _ v s a
  simp [MDP.backup, twoStateLock, show ¬h ≤ 2 * r + 1 by omega]

end TwoStateLock

/-- The two-state lock in which leaving at layer `1` loses `C_T / T`, the average gap of the
cascade. -/
def hardTwoStateLock (r : Nat) (η : R) (T : Nat) (hr : 1 ≤ r) (hT : r ≤ T) :
    MDP R (14 * r + 1) 2 2 :=
  twoStateLock r
    (cumulativeGap (twoStateLock r 0 ⟨le_rfl, zero_le_one⟩) η T (2 * r + 2) 0 / T / (4 * r))
    (MDP.cumulativeGap_div_div_mem _ η (by omega) (by omega) (by omega)
      (TwoStateLock.Vstar_eq _ (by omega) (by omega)) (by positivity))

theorem TwoStateLock.gap_ge (hr : 1 ≤ r) (hT : r ≤ T) (hη : 0 ≤ η) :
    (14 * r : R) ^ 2 / (200 * T) ≤
      gap (hardTwoStateLock r η T hr hT) (npgPol (hardTwoStateLock r η T hr hT) η T) 1 0 := by
  have hC : cumulativeGap (hardTwoStateLock r η T hr hT) η T 2 0 =
      cumulativeGap (twoStateLock r 0 ⟨le_rfl, zero_le_one⟩) η T (2 * r + 2) 0 :=
    (cumulativeGap_two _ η T).trans ((embeds _ _).cumulativeGap_eq η T (Nat.le_refl _) (by omega) 0)
  refine le_trans (le_of_eq (by grind))
    (IsFork.le_gap_npgPol_of_tie (by omega) ?_ (le_cumulativeGap _ hη hr hT))
  refine (isFork_top _).congr ?_
  rw [hC, hardTwoStateLock, div_mul_cancel₀ _ (by positivity)]

end RLBounds
