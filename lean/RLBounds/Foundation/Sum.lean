import RLBounds.Foundation.Order

/-!
# Finite sums

Lemmas named `sum_…` are about `∑ i : Fin n, f i`, and those named `sumRange_…` about
`∑ i < n, f i`. `sumRange_eq_sum` turns one into the other.
-/

namespace RLBounds

variable {R : Type} [OrderedField R] {m n : Nat}

/-! ### Sums over `Fin n` -/

section Fin

variable {f g : Fin n → R}

@[simp] theorem sum_empty (f : Fin 0 → R) : ∑ i, f i = 0 := rfl

theorem sum_castSucc (f : Fin (n + 1) → R) :
    ∑ i, f i = ∑ i : Fin n, f i.castSucc + f (Fin.last n) := rfl

theorem sum_one (f : Fin 1 → R) : ∑ i, f i = f 0 := zero_add _
theorem sum_two (f : Fin 2 → R) : ∑ i, f i = f 0 + f 1 := congrArg (· + f 1) (zero_add _)
theorem sum_congr (h : ∀ i, f i = g i) : ∑ i, f i = ∑ i, g i := congrArg sumFin (funext h)

theorem sum_succ (f : Fin (n + 1) → R) : ∑ i, f i = f 0 + ∑ i : Fin n, f i.succ := by
  induction n with
  | zero => simp [sum_one]
  | succ n ih => rw [sum_castSucc, ih, add_assoc]; rfl

@[simp] theorem sum_const (c : R) : ∑ _ : Fin n, c = n * c := by
  induction n with
  | zero => simp
  | succ n ih => simp [sum_castSucc, ih, add_mul]

theorem sum_eq_zero (h : ∀ i, f i = 0) : ∑ i, f i = 0 := by simp [h]

theorem sum_add_distrib : ∑ i, (f i + g i) = ∑ i, f i + ∑ i, g i := by
  induction n with
  | zero => simp
  | succ n ih => simp only [sum_castSucc, ih]; grind

theorem mul_sum (c : R) (f : Fin n → R) : c * ∑ i, f i = ∑ i, c * f i := by
  induction n with
  | zero => simp
  | succ n ih => simp only [sum_castSucc, mul_add, ih]

theorem sum_mul (f : Fin n → R) (c : R) : (∑ i, f i) * c = ∑ i, f i * c := by
  simp only [mul_comm _ c, mul_sum]

theorem sum_div (f : Fin n → R) (c : R) : (∑ i, f i) / c = ∑ i, f i / c := by
  simp only [div_eq_mul_inv, sum_mul]

theorem sum_neg_distrib : ∑ i, -f i = -∑ i, f i := by
  simpa [Lean.Grind.Ring.neg_mul] using (mul_sum (-1) f).symm

theorem sum_sub_distrib : ∑ i, (f i - g i) = ∑ i, f i - ∑ i, g i := by
  simp only [sub_eq_add_neg, sum_add_distrib, sum_neg_distrib]

theorem sum_comm (f : Fin m → Fin n → R) : ∑ i, ∑ j, f i j = ∑ j, ∑ i, f i j := by
  induction m with
  | zero => simp
  | succ m ih => simp only [sum_castSucc, sum_add_distrib, ih]

theorem sum_le_sum (h : ∀ i, f i ≤ g i) : ∑ i, f i ≤ ∑ i, g i := by
  induction n with
  | zero => exact le_rfl
  | succ n ih => exact add_le_add (ih fun _ => h _) (h _)

theorem sum_nonneg (h : ∀ i, 0 ≤ f i) : 0 ≤ ∑ i, f i := by simpa using sum_le_sum h

theorem sum_eq_single (j : Fin n) (h : ∀ i, i ≠ j → f i = 0) : ∑ i, f i = f j := by
  induction n with
  | zero => exact j.elim0
  | succ n ih =>
    rw [sum_succ]
    cases j using Fin.cases with
    | zero => rw [sum_eq_zero fun i => h _ (Fin.succ_ne_zero i), add_zero]
    | succ j =>
      rw [ih j fun i hi => h _ (by simpa using hi), h 0 (Fin.succ_ne_zero j).symm, zero_add]

@[simp] theorem sum_ite_eq (j : Fin n) (f : Fin n → R) :
    ∑ i, (if j = i then f i else 0) = f j := by
  rw [sum_eq_single j fun _ h => if_neg h.symm, if_pos rfl]

@[simp] theorem sum_ite_eq' (j : Fin n) (f : Fin n → R) :
    ∑ i, (if i = j then f i else 0) = f j := by
  rw [sum_eq_single j fun _ h => if_neg h, if_pos rfl]

theorem single_le_sum (h : ∀ i, 0 ≤ f i) (j : Fin n) : f j ≤ ∑ i, f i := by
  rw [← sum_ite_eq j f]
  exact sum_le_sum fun i => by split <;> simp [h]

theorem sum_pos [NeZero n] (h : ∀ i, 0 < f i) : 0 < ∑ i, f i :=
  lt_of_lt_of_le (h 0) (single_le_sum (fun i => le_of_lt (h i)) 0)

/-- Some term is at most the average. -/
theorem exists_le_of_sum_le [NeZero n] (h : ∑ i, f i ≤ ∑ i, g i) : ∃ i, f i ≤ g i :=
  Classical.byContradiction fun hn => by
    have := sum_pos fun i => sub_pos.2 (not_le.1 fun hi => hn ⟨i, hi⟩)
    rw [sum_sub_distrib, sub_pos] at this
    exact not_le.2 this h

end Fin

/-! ### Sums over `i < n` -/

section Range

variable {f g : Nat → R}

@[simp] theorem sumRange_zero (f : Nat → R) : ∑ i < 0, f i = 0 := rfl
theorem sumRange_succ (f : Nat → R) (n : Nat) : ∑ i < n + 1, f i = ∑ i < n, f i + f n := rfl

theorem sumRange_eq_sum (f : Nat → R) : ∀ n, ∑ i < n, f i = ∑ i : Fin n, f i
  | 0 => rfl
  | n + 1 => congrArg (· + f n) (sumRange_eq_sum f n)

theorem sumRange_succ' (f : Nat → R) (n : Nat) : ∑ i < n + 1, f i = f 0 + ∑ i < n, f (i + 1) := by
  simp [sumRange_eq_sum, sum_succ]

theorem sumRange_add (f : Nat → R) (m n : Nat) :
    ∑ i < m + n, f i = ∑ i < m, f i + ∑ i < n, f (m + i) := by
  induction n with
  | zero => simp
  | succ n ih => rw [← Nat.add_assoc, sumRange_succ, ih, add_assoc]; rfl

theorem sumRange_congr (h : ∀ i < n, f i = g i) : ∑ i < n, f i = ∑ i < n, g i := by
  simpa only [sumRange_eq_sum] using sum_congr fun i : Fin n => h i i.2

@[simp] theorem sumRange_const (c : R) : ∑ _ < n, c = n * c := by simp [sumRange_eq_sum]
theorem sumRange_eq_zero (h : ∀ i < n, f i = 0) : ∑ i < n, f i = 0 := by simp [sumRange_congr h]

theorem sumRange_add_distrib : ∑ i < n, (f i + g i) = ∑ i < n, f i + ∑ i < n, g i := by
  simp only [sumRange_eq_sum, sum_add_distrib]

theorem sumRange_sub_distrib : ∑ i < n, (f i - g i) = ∑ i < n, f i - ∑ i < n, g i := by
  simp only [sumRange_eq_sum, sum_sub_distrib]

theorem mul_sumRange (c : R) (f : Nat → R) : c * ∑ i < n, f i = ∑ i < n, c * f i := by
  simp only [sumRange_eq_sum, mul_sum]

theorem sumRange_mul (f : Nat → R) (c : R) : (∑ i < n, f i) * c = ∑ i < n, f i * c := by
  simp only [sumRange_eq_sum, sum_mul]

theorem sumRange_div (f : Nat → R) (c : R) : (∑ i < n, f i) / c = ∑ i < n, f i / c := by
  simp only [sumRange_eq_sum, sum_div]

theorem sumRange_sum_comm (f : Nat → Fin n → R) : ∑ i < m, ∑ j, f i j = ∑ j, ∑ i < m, f i j := by
  simpa only [sumRange_eq_sum] using sum_comm fun (i : Fin m) j => f i j

theorem sumRange_comm (f : Nat → Nat → R) : ∑ i < m, ∑ j < n, f i j = ∑ j < n, ∑ i < m, f i j := by
  simpa only [sumRange_eq_sum] using sum_comm fun (i : Fin m) (j : Fin n) => f i j

theorem sumRange_le_sumRange (h : ∀ i < n, f i ≤ g i) : ∑ i < n, f i ≤ ∑ i < n, g i := by
  simpa only [sumRange_eq_sum] using sum_le_sum fun i : Fin n => h i i.2

theorem sumRange_nonneg (h : ∀ i < n, 0 ≤ f i) : 0 ≤ ∑ i < n, f i := by
  simpa using sumRange_le_sumRange h

theorem sumRange_eq_single {j : Nat} (hj : j < n) (h : ∀ i < n, i ≠ j → f i = 0) :
    ∑ i < n, f i = f j := by
  rw [sumRange_eq_sum, sum_eq_single ⟨j, hj⟩ fun i hi => h i i.2 (Fin.val_ne_of_ne hi)]

theorem single_le_sumRange (h : ∀ i < n, 0 ≤ f i) {j : Nat} (hj : j < n) : f j ≤ ∑ i < n, f i := by
  simpa only [sumRange_eq_sum] using single_le_sum (fun i : Fin n => h i i.2) ⟨j, hj⟩

/-- A sum of nonnegative terms grows with its length. -/
theorem sumRange_mono (hf : ∀ i, 0 ≤ f i) (h : m ≤ n) : ∑ i < m, f i ≤ ∑ i < n, f i := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  simpa [sumRange_add] using add_le_add le_rfl (sumRange_nonneg fun i _ => hf (m + i))

/-- A telescoping sum. -/
theorem sumRange_sub (f : Nat → R) (n : Nat) : ∑ i < n, (f (i + 1) - f i) = f n - f 0 := by
  induction n with
  | zero => simp
  | succ n ih => rw [sumRange_succ, ih]; grind

/-- A telescoping sum, with decreasing differences. -/
theorem sumRange_sub' (f : Nat → R) (n : Nat) : ∑ i < n, (f i - f (i + 1)) = f 0 - f n := by
  have := sumRange_sub f n
  rw [sumRange_sub_distrib] at *
  grind

end Range

end RLBounds
