import RLBounds.Foundation.ListSum
import RLBounds.Replay.Fixed

/-!
# Lists for the kernel

The simulator keeps its numbers in nested lists. The functions on them are written with recursors,
which the kernel unfolds in one step each.

## Main definitions

* `Each r xs is`: the entries of `xs` stand for the indices `is`, one for one.
* `Grid`, `Table`: entries by state and action, and by layer, state and action.
-/

namespace RLBounds.Replay

variable {α β γ ι : Type}

/-- `List.map`. -/
noncomputable def map (f : α → β) (xs : List α) : List β := xs.rec [] fun x _ ys => f x :: ys

/-- `List.zipWith`. -/
noncomputable def zipWith (f : α → β → γ) (xs : List α) : List β → List γ :=
  xs.rec (fun _ => []) fun x _ rest ys => ys.rec [] fun y ys _ => f x y :: rest ys

/-- `List.getD`. -/
noncomputable def nth (default : α) (xs : List α) : Nat → α :=
  xs.rec (fun _ => default) fun x _ rest n => n.rec x fun n _ => rest n

/-- Encloses a sum, given what encloses each term. -/
noncomputable def total (f : α → Fixed) (xs : List α) : Fixed :=
  xs.rec ⟨0, 0⟩ fun x _ rest => (f x).add rest

/-- Encloses the greatest of some nonnegative numbers. -/
noncomputable def greatest (xs : List Fixed) : Fixed := xs.rec ⟨0, 0⟩ fun x _ rest => x.max rest

theorem nth_of_forall {p : α → Prop} {default : α} (h : p default) :
    ∀ {xs : List α}, (∀ x ∈ xs, p x) → ∀ n, p (nth default xs n)
  | [], _, _ => h
  | _ :: _, hxs, 0 => hxs _ List.mem_cons_self
  | _ :: xs, hxs, n + 1 => nth_of_forall h (xs := xs) (fun x hx => hxs x (.tail _ hx)) n

/-- The two lists are equally long, and `r` holds between their entries at each position. -/
inductive Each (r : α → ι → Prop) : List α → List ι → Prop
  | nil : Each r [] []
  | cons {x i xs is} : r x i → Each r xs is → Each r (x :: xs) (i :: is)

namespace Each

variable {r : α → ι → Prop} {r' : β → ι → Prop} {r'' : γ → ι → Prop} {xs : List α} {ys : List β}
  {is : List ι}

theorem of_forall_map {f : β → α} {g : β → ι} :
    ∀ {ys : List β}, (∀ y ∈ ys, r (f y) (g y)) → Each r (Replay.map f ys) (ys.map g)
  | [], _ => nil
  | _ :: _, h => cons (h _ List.mem_cons_self) (of_forall_map fun y hy => h y (.tail _ hy))

theorem of_forall {f : ι → α} (h : ∀ i ∈ is, r (f i) i) : Each r (Replay.map f is) is := by
  simpa using of_forall_map (g := id) h

theorem map {f : α → β} (h : Each r xs is) (hf : ∀ x, ∀ i ∈ is, r x i → r' (f x) i) :
    Each r' (Replay.map f xs) is := by
  induction h with
  | nil => exact nil
  | cons hx _ ih => exact cons (hf _ _ List.mem_cons_self hx) (ih fun x i hi => hf x i (.tail _ hi))

theorem zipWith {f : α → β → γ} (h : Each r xs is) (h' : Each r' ys is)
    (hf : ∀ x y, ∀ i ∈ is, r x i → r' y i → r'' (f x y) i) :
    Each r'' (Replay.zipWith f xs ys) is := by
  induction h generalizing ys with
  | nil => exact nil
  | cons hx _ ih =>
    obtain _ | ⟨hy, h'⟩ := h'
    exact cons (hf _ _ _ List.mem_cons_self hx hy) (ih h' fun x y i hi => hf x y i (.tail _ hi))

theorem drop (h : Each r xs is) (n : Nat) : Each r (xs.drop n) (is.drop n) := by
  induction h generalizing n with
  | nil => simpa using nil
  | cons hx h ih => cases n with | zero => exact cons hx h | succ n => exact ih n

theorem nth (h : Each r xs is) (default : α) {n : Nat} {i : ι} (hi : is[n]? = some i) :
    r (Replay.nth default xs n) i := by
  induction h generalizing n with
  | nil => simp at hi
  | cons hx _ ih => cases n with | zero => exact Option.some.inj hi ▸ hx | succ n => exact ih hi

theorem nth_fin {n : Nat} {r : α → Fin n → Prop} (h : Each r xs (List.finRange n)) (default : α)
    (i : Fin n) : r (Replay.nth default xs i) i := h.nth default (by simp)

variable {R : Type} [ExpField R] {u : Nat} {g : ι → R}

theorem total {f : α → Fixed} (h : Each r xs is) (hf : ∀ x i, r x i → (f x).Has u (g i)) :
    (Replay.total f xs).Has u (∑ i ∈ is, g i) := by
  induction h with
  | nil => exact Fixed.has_zero
  | cons hx _ ih => exact sumList_cons _ _ g ▸ (hf _ _ hx).add ih

theorem le_greatest {xs : List Fixed} {r : Fixed → ι → Prop} (h : Each r xs is) :
    Each (fun x i => r x i ∧ x.hi ≤ (greatest xs).hi) xs is := by
  suffices ∀ m, (greatest xs).hi ≤ m → Each (fun x i => r x i ∧ x.hi ≤ m) xs is from
    this _ (Nat.le_refl _)
  induction h with
  | nil => exact fun _ _ => nil
  | @cons x _ xs _ hx _ ih =>
    intro m (hm : x.hi + ((greatest xs).hi - x.hi) ≤ m)
    exact cons ⟨hx, by omega⟩ (ih m (by omega))

end Each

theorem has_total {R : Type} [ExpField R] {u : Nat} {f : ι → Fixed} {g : ι → R} :
    ∀ {is : List ι}, (∀ i ∈ is, (f i).Has u (g i)) → (total f is).Has u (∑ i ∈ is, g i)
  | [], _ => Fixed.has_zero
  | _ :: _, h =>
    sumList_cons _ _ g ▸ (h _ List.mem_cons_self).add (has_total fun i hi => h i (.tail _ hi))

/-- Entries by state and action. -/
abbrev Grid (α : Type) := List (List α)

/-- Entries by layer, state and action. -/
abbrev Table (α : Type) := List (Grid α)

variable {H S A : Nat}

/-- The entry for `s` and `a` satisfies `r · s a`. -/
abbrev Grid.Each (r : α → Fin S → Fin A → Prop) (g : Grid α) : Prop :=
  Replay.Each (fun row s => Replay.Each (r · s ·) row (List.finRange A)) g (List.finRange S)

/-- For `h` from `1` to `H`, the entry for `h`, `s` and `a` satisfies `r · h s a`. -/
abbrev Table.Each (H : Nat) (r : α → Nat → Fin S → Fin A → Prop) (t : Table α) : Prop :=
  Replay.Each (fun g h => Grid.Each (r · h) g) t (List.range' 1 H)

/-- The entry for layer `h`, state `s` and action `a`. -/
noncomputable def Table.get (t : Table α) (default : α) (h s a : Nat) : α :=
  nth default (nth [] (nth [] t (h - 1)) s) a

/-- The table of a function. -/
noncomputable def Table.ofFn (H : Nat) (f : Nat → Fin S → Fin A → α) : Table α :=
  map (fun h => map (fun s => map (f h s) (List.finRange A)) (List.finRange S)) (List.range' 1 H)

variable {r : α → Nat → Fin S → Fin A → Prop} {t : Table α}

theorem Table.each_ofFn {f : Nat → Fin S → Fin A → α} (hf : ∀ h s a, r (f h s a) h s a) :
    (Table.ofFn H f).Each H r :=
  .of_forall fun h _ => .of_forall fun s _ => .of_forall fun a _ => hf h s a

theorem Table.Each.get (ht : t.Each H r) (default : α) {h : Nat} (h1 : 1 ≤ h) (hH : h ≤ H)
    (s : Fin S) (a : Fin A) : r (t.get default h s a) h s a :=
  have layer := ht.nth [] (n := h - 1) (i := h) <| by
    rw [List.getElem?_range' (by omega)]; congr 1; omega
  (layer.nth_fin [] s).nth_fin default a

theorem Table.get_of_forall {p : α → Prop} {default : α} (hd : p default)
    (ht : ∀ g ∈ t, ∀ row ∈ g, ∀ x ∈ row, p x) (h s a : Nat) : p (t.get default h s a) :=
  nth_of_forall hd (nth_of_forall (p := fun row => ∀ x ∈ row, p x) (by simp)
    (nth_of_forall (p := fun g : Grid α => ∀ row ∈ g, ∀ x ∈ row, p x) (by simp) ht _) s) a

end RLBounds.Replay
