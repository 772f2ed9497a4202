import RLBounds.Horizon.Defs

/-!
# Averages and maxima over `Fin n`

## Main results

* `IsDistribution.sum_mul_le`, `IsDistribution.le_sum_mul`: an average lies between the bounds of
  its terms.
* `le_maxFin`, `exists_eq_maxFin`: `maxFin` is the maximum.
-/

namespace RLBounds

variable {R : Type} [OrderedField R] {n : Nat} {p f g : Fin n → R} {c : R}

namespace IsDistribution

theorem sum_mul_mono (hp : IsDistribution p) (h : ∀ i, f i ≤ g i) :
    ∑ i, p i * f i ≤ ∑ i, p i * g i :=
  sum_le_sum fun i => mul_le_mul_of_nonneg_left (h i) (hp.nonneg i)

theorem sum_mul_le (hp : IsDistribution p) (h : ∀ i, f i ≤ c) : ∑ i, p i * f i ≤ c :=
  hp.sum_mul_const c ▸ hp.sum_mul_mono h

theorem le_sum_mul (hp : IsDistribution p) (h : ∀ i, c ≤ f i) : c ≤ ∑ i, p i * f i :=
  hp.sum_mul_const c ▸ hp.sum_mul_mono h

/-- The average of a function that is constant on the support. -/
theorem sum_mul_eq (hp : IsDistribution p) (h : ∀ i, p i ≠ 0 → f i = c) : ∑ i, p i * f i = c :=
  (sum_congr fun i => by grind).trans (hp.sum_mul_const c)

/-- The average of a function that is constant but at `j`. -/
theorem sum_mul_eq_add (hp : IsDistribution p) (j : Fin n) (h : ∀ i, i ≠ j → f i = c) :
    ∑ i, p i * f i = c + p j * (f j - c) := by
  have := sum_eq_single (f := fun i => p i * (f i - c)) j fun i hi => by simp [h i hi]
  simp only [mul_sub, sum_sub_distrib, hp.sum_mul_const] at this
  grind

end IsDistribution

/-- The point mass at `j` is a distribution. -/
theorem isDistribution_single (j : Fin n) :
    IsDistribution fun i => if i = j then (1 : R) else 0 where
  nonneg i := by grind
  sum_eq_one := sum_ite_eq' j _

/-- The average under the point mass at `j`. -/
theorem sum_single_mul (j : Fin n) (f : Fin n → R) :
    ∑ i, (if i = j then 1 else 0) * f i = f j := by
  simpa using sum_eq_single (f := fun i => (if i = j then 1 else 0) * f i) j fun i hi => by
    simp [hi]

theorem le_maxFin : ∀ {n : Nat} (f : Fin n → R) (i : Fin n), f i ≤ maxFin f
  | 1, _, i => Fin.fin_one_eq_zero i ▸ le_rfl
  | _ + 2, f, i =>
    Fin.cases (le_max_left _ _)
      (fun j => le_trans (le_maxFin (fun j => f j.succ) j) (le_max_right _ _)) i

/-- Some index attains the maximum, and no lower one does. -/
theorem exists_eq_maxFin : ∀ {n : Nat} (f : Fin n → R), 0 < n →
    ∃ i, f i = maxFin f ∧ ∀ j, j < i → f j < f i
  | 1, _, _ => ⟨0, rfl, by simp⟩
  | n + 2, f, _ => by
    obtain ⟨i, hmax, hlt⟩ := exists_eq_maxFin (fun j : Fin (n + 1) => f j.succ) n.succ_pos
    rw [maxFin, ← hmax]
    by_cases h : f i.succ ≤ f 0
    · exact ⟨0, by grind, by simp⟩
    · exact ⟨i.succ, by grind,
        Fin.cases (fun _ => not_le.1 h) fun j hj => hlt j (Fin.succ_lt_succ_iff.1 hj)⟩

theorem maxFin_eq (i : Fin n) (h : ∀ j, f j ≤ f i) : maxFin f = f i := by
  obtain ⟨j, hj, -⟩ := exists_eq_maxFin f i.pos
  exact le_antisymm (hj ▸ h j) (le_maxFin f i)

end RLBounds
