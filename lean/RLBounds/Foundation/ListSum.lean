import RLBounds.Foundation.Sum

/-!
# Sums over a list

`∑ x ∈ l, f x` is a sum over the positions of `l`, so the lemmas on `∑ i : Fin n, f i` apply to it.
This file adds how it follows the structure of the list.
-/

namespace RLBounds

variable {R α β : Type} [OrderedField R]

/-- The sum of `f` over the entries of `l`, written `∑ x ∈ l, f x`. -/
def sumList (l : List α) (f : α → R) : R := ∑ i : Fin l.length, f l[i]

@[inherit_doc] notation "∑ " x:max " ∈ " l ", " f:67 => sumList l fun x => f

@[simp] theorem sumList_nil (f : α → R) : ∑ x ∈ [], f x = 0 := rfl

@[simp] theorem sumList_cons (a : α) (l : List α) (f : α → R) :
    ∑ x ∈ a :: l, f x = f a + ∑ x ∈ l, f x :=
  sum_succ _

theorem sumList_append (l l' : List α) (f : α → R) :
    ∑ x ∈ l ++ l', f x = ∑ x ∈ l, f x + ∑ x ∈ l', f x := by
  induction l with
  | nil => simp
  | cons a l ih => simp [ih, add_assoc]

theorem sumList_flatMap (l : List α) (g : α → List β) (f : β → R) :
    ∑ y ∈ l.flatMap g, f y = ∑ x ∈ l, ∑ y ∈ g x, f y := by
  induction l with
  | nil => simp
  | cons a l ih => simp [sumList_append, ih]

theorem sumList_map (l : List α) (g : α → β) (f : β → R) :
    ∑ y ∈ l.map g, f y = ∑ x ∈ l, f (g x) := by
  induction l with
  | nil => simp
  | cons a l ih => simp [ih]

theorem sumList_finRange {n : Nat} (f : Fin n → R) : ∑ i ∈ List.finRange n, f i = ∑ i, f i := by
  induction n with
  | zero => rfl
  | succ n ih => rw [List.finRange_succ, sumList_cons, sumList_map, ih, sum_succ]

end RLBounds
