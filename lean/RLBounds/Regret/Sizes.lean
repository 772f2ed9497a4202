import RLBounds.Foundation.Archimedean
import RLBounds.Regret.Families

/-!
# Sizes of the two families

What `20 log_A S ≤ D` says about the height of the tree and the loops of the clique, and how many
candidate pairs each has.

## Main results

* `exists_height`: for `D ≥ 16` the tree has height at most `D / 8`.
* `count_useful`, `le_count_useful`: it has `K` useful pairs, with `K ≥ 30` and `K ≥ 35 S A / 132`.
* `count_loops`, `five_mul_le_three_mul`: for `D ≤ 16` at least 2/5 of the clique's actions loop.
-/

namespace RLBounds.Regret

variable {R : Type} [ExpField R] {S A : Nat} {D : R}

theorem log_cast_pos (hA : 2 ≤ A) : 0 < log (A : R) := log_pos (cast_one (R := R) ▸ cast_lt.2 hA)

private theorem pow_five_le {m : Nat} (hS : 1 ≤ S) (hA : 2 ≤ A)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ (4 * m : Nat)) : S ^ 5 ≤ A ^ m := by
  have hS : (0 : R) < S := cast_pos.2 hS
  have hA₀ : (0 : R) < A := cast_pos.2 (by omega)
  rw [Lean.Grind.Field.mul_div, div_le_iff (log_cast_pos hA), cast_mul, cast_ofNat] at hlog
  rw [← cast_le (R := R), cast_pow, cast_pow, ← log_le_log_iff (pow_pos hS _) (pow_pos hA₀ _),
    log_pow hS, log_pow hA₀, cast_ofNat]
  grind

private theorem count_ge (m : Nat) :
    ∑ a : Fin A, (if m ≤ a.val then (1 : R) else 0) = (A - m : Nat) := by
  induction A with
  | zero => simp
  | succ A ih =>
    simp only [sum_castSucc, Fin.val_castSucc, Fin.val_last, ih]
    split
    · rw [← cast_succ]; congr 1; omega
    · rw [add_zero]; congr 1; omega

/-! ### The tree -/

private theorem pow_le_arity_pow (hA : 10 ≤ A) (k : Nat) :
    A ^ (2 * (k + 3)) ≤ (2 * arity A ^ (k + 2)) ^ 5 := by
  obtain ⟨hb, hAb⟩ : 3 ≤ arity A ∧ 3 * A ≤ 11 * arity A := by unfold arity; omega
  generalize arity A = b at hb hAb
  have hpow (i j : Nat) : 3 ^ i * A ^ i * 3 ^ j ≤ 11 ^ i * b ^ (i + j) := by
    rw [Nat.pow_add, ← Nat.mul_assoc, ← Nat.mul_pow, ← Nat.mul_pow]
    exact Nat.mul_le_mul (Nat.pow_le_pow_left hAb i) (Nat.pow_le_pow_left hb j)
  have hbase : A ^ 6 ≤ 32 * b ^ 10 := by have := hpow 6 4; grind
  have hstep : A ^ 2 ≤ b ^ 5 := by have := hpow 2 3; grind
  calc A ^ (2 * (k + 3)) = (A ^ 2) ^ k * A ^ 6 := by rw [← Nat.pow_mul, ← Nat.pow_add]; rfl
    _ ≤ (b ^ 5) ^ k * (32 * b ^ 10) := Nat.mul_le_mul (Nat.pow_le_pow_left hstep k) hbase
    _ = (2 * b ^ (k + 2)) ^ 5 := by rw [Nat.pow_right_comm, Nat.pow_add]; grind

theorem exists_height (hS : 1 ≤ S) (hA : 10 ≤ A) (hD : 16 ≤ D)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ D) :
    ∃ h : Nat, S ≤ 2 * arity A ^ h ∧ 8 * (h : R) ≤ D := by
  have hlo := natFloor_le (x := D / 8 - 2) (by grind)
  have hhi := lt_natFloor_add_one (D / 8 - 2)
  generalize natFloor (D / 8 - 2) = k at hlo hhi
  have hpow : S ^ 5 ≤ A ^ (2 * (k + 3)) := pow_five_le hS (by omega) <|
    le_trans hlog (by simp only [cast_mul, cast_add, cast_ofNat]; clear hlog; grind)
  exact ⟨k + 2, (Nat.pow_le_pow_iff_left (by decide)).1 (Nat.le_trans hpow (pow_le_arity_pow hA k)),
    by simp only [cast_add, cast_ofNat]; clear hlog; grind⟩

private theorem count_paired (m : Nat) :
    ∑ s : Fin m, (if s.val % 2 = 0 ∧ s.val + 1 < S then (1 : R) else 0) =
      (min ((m + 1) / 2) (S / 2) : Nat) := by
  induction m with
  | zero => simp
  | succ m ih =>
    simp only [sum_castSucc, Fin.val_castSucc, Fin.val_last, ih]
    split
    · rw [← cast_succ]; congr 1; omega
    · rw [add_zero]; congr 1; omega

theorem count_useful : ∑ s : Fin S, ∑ a : Fin A, (if IsUseful S A s a then (1 : R) else 0) =
    (S / 2 * (A - (arity A + 1)) : Nat) := by
  rw [cast_mul, ← count_ge, show S / 2 = min ((S + 1) / 2) (S / 2) by omega, ← count_paired,
    sum_mul]
  exact sum_congr fun s => (sum_congr fun a => by grind).trans (mul_sum _ _).symm

theorem le_count_useful (hS : 10 ≤ S) (hA : 10 ≤ A) :
    30 ≤ S / 2 * (A - (arity A + 1)) ∧ 35 * (S * A) ≤ 132 * (S / 2 * (A - (arity A + 1))) := by
  obtain ⟨hB, hAB⟩ : 6 ≤ A - (arity A + 1) ∧ 7 * A ≤ 12 * (A - (arity A + 1)) := by
    unfold arity; omega
  refine ⟨Nat.mul_le_mul (show 5 ≤ S / 2 by omega) hB, ?_⟩
  have := Nat.mul_le_mul (show 5 * S ≤ 11 * (S / 2) by omega) hAB
  rwa [Nat.mul_mul_mul_comm, Nat.mul_mul_mul_comm 11] at this

/-! ### The clique -/

theorem five_mul_le_three_mul (hS : 10 ≤ S) (hA : 2 ≤ A) (hD : D ≤ 16)
    (hlog : 20 * (log (S : R) / log (A : R)) ≤ D) : 5 * S ≤ 3 * A := by
  have hpow : S ^ 4 * 10 ≤ A ^ 4 := Nat.le_trans (Nat.mul_le_mul_left _ hS)
    (pow_five_le (by omega) hA (le_trans hlog (by simpa using hD)))
  rw [← Nat.pow_le_pow_iff_left (n := 4) (by decide), Nat.mul_pow, Nat.mul_pow]
  omega

theorem count_loops : ∑ _ : Fin S, ∑ a : Fin A, (if S ≤ a.val + 1 then (1 : R) else 0) =
    (S * (A - (S - 1)) : Nat) := by
  simp only [← Nat.sub_le_iff_le_add, count_ge, sum_const, cast_mul]

end RLBounds.Regret
