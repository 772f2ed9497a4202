import RLBounds.Foundation.Real
import RLBounds.Npg.Separation
import RLBounds.Npg.TwoStateLock

/-!
# MDPs on which NPG is slow

`hardFamily`, `hardLock` and `hardTwoStateLock` are terms of the general type `MDP`, defined in
`Npg/Family.lean`, `Npg/Lock.lean` and `Npg/TwoStateLock.lean`. Each depends on `η` and `T`. Each
theorem is followed by a witness that its hypotheses can be met.

## Main results

* `amplified_gap_eq`, `amplified_gap_ge_eta_free`, `amplified_gap_ge_eta_term`,
  `amplified_gap_ge_log`: the family's exact gap, and bounds of order `H / T` and `H / (η T)`.
* `policyIteration_optimal`, `npg_ne_policyIteration`: NPG is not policy iteration at any step size.
* `lock_gap_ge`, `twoStateLock_gap_ge`: the gap can be of order `H² / T`.
* `not_npg_gap_le_eta_term`, `not_npg_gap_le_linear`: neither `H log A / (η T)` nor that plus
  `H / T` is an upper bound, whatever the constants.
-/

namespace RLBounds

/-- The gap of iterate `T` at layer `1` and state `0`. -/
noncomputable def lastGap {H S A : Nat} (M : MDP Real H (S + 1) A) (η : Real) (T : Nat) : Real :=
  gap M (npgPol M η T) 1 0

/-! ### The amplified family -/

/-- The exact gap on `A(H, Δ_T)`. -/
theorem amplified_gap_eq (H : Nat) (η : Real) (T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T) :
    lastGap (hardFamily H η T hH hT) η T =
      ((H - 1) / (1 + exp (η * T)) + (H - 1) * mistakes η T / T) / 2 :=
  Family.gap_eq hH hT η

theorem amplified_gap_eq_witness : ∃ H T : Nat, 2 ≤ H ∧ 1 ≤ T := ⟨2, 1, by decide⟩

/-- The gap is at least `Δ_T / 2`. -/
theorem amplified_gap_ge (H : Nat) (η : Real) (T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T) :
    (H - 1) * mistakes η T / (2 * T) ≤ lastGap (hardFamily H η T hH hT) η T :=
  Family.gap_ge_of_le_mistakes hH hT le_rfl

theorem amplified_gap_ge_witness : ∃ H T : Nat, 2 ≤ H ∧ 1 ≤ T := amplified_gap_eq_witness

/-- A lower bound that does not decay as the step size grows. -/
theorem amplified_gap_ge_eta_free (H : Nat) (η : Real) (T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T) :
    (H - 1) / (4 * T) ≤ lastGap (hardFamily H η T hH hT) η T :=
  Family.gap_ge_eta_free hH hT η

theorem amplified_gap_ge_eta_free_witness : ∃ H T : Nat, 2 ≤ H ∧ 1 ≤ T := amplified_gap_eq_witness

/-- The upper bound's first term is tight up to a constant. -/
theorem amplified_gap_ge_eta_term (H : Nat) (η : Real) (T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T)
    (hη : 0 < η) (hηT : 1 ≤ η * T) :
    (H - 1) / (8 * η * T) ≤ lastGap (hardFamily H η T hH hT) η T :=
  Family.gap_ge_eta_term hH hT hη hηT

theorem amplified_gap_ge_eta_term_witness :
    ∃ (H : Nat) (η : Real) (T : Nat), 2 ≤ H ∧ 1 ≤ T ∧ 0 < η ∧ 1 ≤ η * T :=
  ⟨2, 1, 1, by decide, by decide, zero_lt_one, by simp⟩

/-- As `η T` and `H` grow, that constant is at least one half. -/
theorem amplified_gap_ge_log (H : Nat) (η : Real) (T : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T) (hη : 0 < η) :
    (H - 1) * (log 2 - log (1 + exp (-(η * T)))) / (2 * η * T) ≤
      lastGap (hardFamily H η T hH hT) η T :=
  Family.gap_ge_log hH hT hη

theorem amplified_gap_ge_log_witness : ∃ (H : Nat) (η : Real) (T : Nat), 2 ≤ H ∧ 1 ≤ T ∧ 0 < η :=
  ⟨2, 1, 1, by decide, by decide, zero_lt_one⟩

/-! ### Policy iteration -/

/-- On `A(H, Δ_T)`, policy iteration is optimal from step `2` on, however ties are broken. -/
theorem policyIteration_optimal (H : Nat) (η : Real) (T : Nat) (π : Nat → Policy Real 2 2)
    (t h : Nat) (s : Fin 2) (hH : 2 ≤ H) (hT : 1 ≤ T)
    (hπ : IsPolicyIteration (hardFamily H η T hH hT) π) (ht : 2 ≤ t) (h1 : 1 ≤ h) (hh : h ≤ H) :
    V (hardFamily H η T hH hT) (π t) h s = Vstar (hardFamily H η T hH hT) h s :=
  congrFun (Family.V_policyIteration _ hπ ht h1 (by omega)) s

theorem policyIteration_optimal_witness :
    ∃ (H : Nat) (η : Real) (T : Nat) (π : Nat → Policy Real 2 2) (t h : Nat) (hH : 2 ≤ H)
      (hT : 1 ≤ T), IsPolicyIteration (hardFamily H η T hH hT) π ∧ 2 ≤ t ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨2, 1, 1, _, 2, 1, by decide, by decide, MDP.isPolicyIteration_policyIteration _, by decide⟩

/-- The same with ties to the lowest action. -/
theorem policyIteration_optimal_lowest (H : Nat) (η : Real) (T t h : Nat) (s : Fin 2) (hH : 2 ≤ H)
    (hT : 1 ≤ T) (ht : 2 ≤ t) (h1 : 1 ≤ h) (hh : h ≤ H) :
    V (hardFamily H η T hH hT) (policyIteration (hardFamily H η T hH hT) t) h s =
      Vstar (hardFamily H η T hH hT) h s :=
  policyIteration_optimal H η T _ t h s hH hT (MDP.isPolicyIteration_policyIteration _) ht h1 hh

theorem policyIteration_optimal_lowest_witness :
    ∃ H T t h : Nat, 2 ≤ H ∧ 1 ≤ T ∧ 2 ≤ t ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨2, 1, 2, 1, by decide⟩

/-- At every step size, iterate `T` of NPG is strictly worse than policy iteration after `t ≥ 2`
steps, which is optimal. -/
theorem npg_ne_policyIteration (H : Nat) (η : Real) (T t : Nat) (hH : 2 ≤ H) (hT : 1 ≤ T)
    (ht : 2 ≤ t) :
    V (hardFamily H η T hH hT) (npgPol (hardFamily H η T hH hT) η T) 1 0 <
      V (hardFamily H η T hH hT) (policyIteration (hardFamily H η T hH hT) t) 1 0 := by
  have : (0 : Real) < H - 1 := sub_pos.2 (cast_one (R := Real) ▸ cast_lt.2 hH)
  rw [policyIteration_optimal_lowest H η T t 1 0 hH hT ht (by omega) (by omega), ← sub_pos]
  exact lt_of_lt_of_le (by positivity) (Family.gap_ge_eta_free hH hT η)

theorem npg_ne_policyIteration_witness : ∃ H T t : Nat, 2 ≤ H ∧ 1 ≤ T ∧ 2 ≤ t :=
  ⟨2, 1, 2, by decide⟩

/-! ### The locks -/

/-- At horizon `H = 2 m + 1`, with three states, the gap is at least `(H - 1)² / (32 T)`. -/
theorem lock_gap_ge (m : Nat) (η : Real) (T : Nat) (hm : 1 ≤ m) (hT : m ≤ T)
    (hη : 8 * log (4 * m : Real) ≤ η) :
    (m : Real) ^ 2 / (8 * T) ≤ lastGap (hardLock m η T hm hT) η T :=
  Lock.gap_ge hm hT hη

theorem lock_gap_ge_witness :
    ∃ (m : Nat) (η : Real) (T : Nat), 1 ≤ m ∧ m ≤ T ∧ 8 * log (4 * m : Real) ≤ η :=
  ⟨1, _, 1, by decide, by decide, le_rfl⟩

/-- At horizon `H = 14 r + 1`, with two states and at every step size, the gap is at least
`(H - 1)² / (200 T)`. -/
theorem twoStateLock_gap_ge (r : Nat) (η : Real) (T : Nat) (hr : 1 ≤ r) (hT : r ≤ T) (hη : 0 ≤ η) :
    (14 * r : Real) ^ 2 / (200 * T) ≤ lastGap (hardTwoStateLock r η T hr hT) η T :=
  TwoStateLock.gap_ge hr hT hη

theorem twoStateLock_gap_ge_witness : ∃ (r : Nat) (η : Real) (T : Nat), 1 ≤ r ∧ r ≤ T ∧ 0 ≤ η :=
  ⟨1, 1, 1, by decide, by decide, zero_le_one⟩

/-! ### Bounds that fail -/

/-- Once `η > 8 C log 2`, the family exceeds `C` times the upper bound's first term. -/
theorem amplified_gap_gt_eta_term (C : Real) (H : Nat) (η : Real) (T : Nat) (hH : 2 ≤ H)
    (hT : 1 ≤ T) (hη : 0 < η) (hC : 8 * C * log 2 < η) :
    C * H * log 2 / (η * T) < lastGap (hardFamily H η T hH hT) η T :=
  Family.eta_term_lt_gap hH hT hη hC

theorem amplified_gap_gt_eta_term_witness :
    ∃ (C : Real) (H : Nat) (η : Real) (T : Nat), 2 ≤ H ∧ 1 ≤ T ∧ 0 < η ∧ 8 * C * log 2 < η :=
  ⟨1, 2, |8 * 1 * log 2| + 1, 1, by decide, by decide, by positivity, by grind⟩

/-- Once `m > 24 (|C| + |C'|)`, the lock exceeds that with `C' H / T` added. -/
theorem lock_gap_gt_linear (C C' : Real) (m : Nat) (η : Real) (T : Nat) (hm : 1 ≤ m) (hT : m ≤ T)
    (_hpos : 0 < η) (hη : 8 * log (4 * m : Real) ≤ η) (hC : 24 * (|C| + |C'|) < m) :
    C * (2 * m + 1) * log 2 / (η * T) + C' * (2 * m + 1) / T <
      lastGap (hardLock m η T hm hT) η T :=
  Lock.linear_lt_gap hm hT hη hC

theorem lock_gap_gt_linear_witness : ∃ (C C' : Real) (m : Nat) (η : Real) (T : Nat),
    1 ≤ m ∧ m ≤ T ∧ 0 < η ∧ 8 * log (4 * m : Real) ≤ η ∧ 24 * (|C| + |C'|) < m :=
  ⟨1, 1, 49, _, 49, by decide, by decide, Lock.step_pos (by decide) le_rfl, le_rfl, by
    rw [cast_ofNat]; grind⟩

/-- For no constant `C` is the gap at most `C H log A / (η T)` on every MDP. -/
theorem not_npg_gap_le_eta_term :
    ¬∃ C : Real, ∀ (H S A : Nat) (M : MDP Real H S A) (η : Real) (T : Nat) (s : Fin S),
      0 < η → 1 ≤ T → gap M (npgPol M η T) 1 s ≤ C * H * log (A : Real) / (η * T) := by
  rintro ⟨C, hC⟩
  obtain ⟨η, hpos, hη⟩ : ∃ η : Real, 0 < η ∧ 8 * C * log 2 < η := ⟨|8 * C * log 2| + 1, by grind⟩
  refine not_le.2 (Family.eta_term_lt_gap (Nat.le_refl 2) (Nat.le_refl 1) hpos hη) ?_
  simpa only [cast_ofNat] using hC 2 2 2 _ η 1 0 hpos (Nat.le_refl 1)

/-- Nor does adding any multiple of `H / T` make it an upper bound. -/
theorem not_npg_gap_le_linear :
    ¬∃ C C' : Real, ∀ (H S A : Nat) (M : MDP Real H S A) (η : Real) (T : Nat) (s : Fin S),
      0 < η → 1 ≤ T →
        gap M (npgPol M η T) 1 s ≤ C * H * log (A : Real) / (η * T) + C' * H / T := by
  rintro ⟨C, C', hC⟩
  obtain ⟨m, hlarge⟩ := exists_nat_gt (24 * (|C| + |C'|))
  have hm : 1 ≤ m := cast_pos.1 (lt_of_le_of_lt (by positivity) hlarge)
  refine not_le.2 (Lock.linear_lt_gap hm (Nat.le_refl m) le_rfl hlarge) ?_
  simpa using hC (2 * m + 1) 3 2 _ _ m 0 (Lock.step_pos hm le_rfl) hm

end RLBounds
