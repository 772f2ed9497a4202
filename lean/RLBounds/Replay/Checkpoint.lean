import RLBounds.Replay.Tabular

/-!
# Checkpoints

The kernel keeps all that it computes until a theorem is checked. So a long computation is split:
each part ends in a theorem that its result lies within bounds that are written out, and the next
part starts from those. Whoever proposes the bounds need not be trusted.

## Main results

* `Table.Has.checkpoint`: written bounds on NPG's logits.
* `Fixed.Has.checkpoint`: written bounds on one value, for `enclose` to use.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {H S A u h : Nat} {x : R} {X Y : Fixed}

/-! ### Short ways to write bounds -/

/-- From `(n - 3) / 2 ^ p` to `(n + 3) / 2 ^ p`. -/
def Interval.around (n : Int) (p : Nat) : Interval := ⟨mkRat (n - 3) (2 ^ p), mkRat (n + 3) (2 ^ p)⟩

/-- From `(n - margin) * 2 ^ spare` to `(n + margin) * 2 ^ spare`. -/
noncomputable def Fixed.around (spare margin n : Nat) : Fixed :=
  .force (Nat.shiftLeft (Nat.sub n margin) spare) (Nat.shiftLeft (Nat.add n margin) spare)

@[inherit_doc Fixed.around]
noncomputable def Grid.around (spare margin : Nat) (g : Grid Nat) : Grid Fixed :=
  map (map (Fixed.around spare margin)) g

/-! ### Checking them -/

/-- Whether the lists are equally long, and `f` holds at each position. -/
noncomputable def allPairs {α : Type} (f : α → α → Bool) (xs : List α) : List α → Bool :=
  xs.rec List.isEmpty fun x _ rest ys => ys.rec false fun y ys _ => (f x y).rec false (rest ys)

theorem Each.of_allPairs {α ι : Type} {r : α → ι → Prop} {f : α → α → Bool} {xs ys : List α}
    {is : List ι} (h : Each r xs is) (hf : ∀ x y i, r x i → f x y = true → r y i)
    (pairs : allPairs f xs ys = true) : Each r ys is := by
  induction h generalizing ys with
  | nil => exact List.isEmpty_iff.1 pairs ▸ .nil
  | @cons x _ xs _ hx _ ih =>
    obtain _ | ⟨y, ys⟩ := ys
    · cases pairs
    · replace pairs : (f x y).rec false (allPairs f xs ys) = true := pairs
      cases e : f x y <;> rw [e] at pairs
      · cases pairs
      · exact .cons (hf _ _ _ hx e) (ih pairs)

/-- Whether `X` lies within `Y`. -/
def Fixed.within (X Y : Fixed) : Bool := Nat.ble Y.1 X.1 && Nat.ble X.2 Y.2

theorem Fixed.Has.mono (hx : X.Has u x) (h : X.within Y = true) : Y.Has u x := by
  simp only [within, Bool.and_eq_true, Nat.ble_eq] at h
  exact ⟨le_trans (cast_le.2 h.1) hx.1, le_trans hx.2 (cast_le.2 h.2)⟩

theorem Table.Has.checkpoint {t written : Table Fixed} {f : Nat → Fin S → Fin A → R}
    (ht : t.Has u H f)
    (h : allPairs (allPairs (allPairs Fixed.within)) t written = true := by decide +kernel) :
    written.Has u H f :=
  Each.of_allPairs ht (fun _ _ _ grid => Each.of_allPairs grid fun _ _ _ row =>
    Each.of_allPairs row fun _ _ _ => Fixed.Has.mono) h

theorem Fixed.Has.checkpoint [NeZero u] {I : Interval} (hx : X.Has u x)
    (h : I.lo ≤ (Interval.ofFixed u X).lo ∧ (Interval.ofFixed u X).hi ≤ I.hi := by decide +kernel) :
    I.Has x :=
  (Interval.has_ofFixed hx).mono h.1 h.2

/-- Written bounds on a term, checked with `p` binary places. -/
@[instance_reducible] def Enclosure.checkpoint [Enclosure x] (p : Nat) (I : Interval)
    (h : (interval x p).any (fun J => I.lo ≤ J.lo ∧ J.hi ≤ I.hi) = true := by decide +kernel) :
    Enclosure x :=
  .const I (Interval.has_of_enclosure p h)

/-- Written bounds on a step size. -/
theorem has_step (p : Nat) [NeZero u] [Enclosure x]
    (h : (Enclosure.interval x p).any (fun J => (Interval.ofFixed u X).lo ≤ J.lo ∧
      J.hi ≤ (Interval.ofFixed u X).hi) = true := by decide +kernel) : X.Has u x :=
  Interval.has_ofFixed_iff.1 (Interval.has_of_enclosure p h)

/-! ### Quantities that follow from values -/

variable {M : MDP R H S A} {π : Policy R S A} {s : Fin S} {a : Fin A}

instance [Enclosure (Vstar M h s)] [Enclosure (V M π h s)] : Enclosure (gap M π h s) :=
  inferInstanceAs (Enclosure (Vstar M h s - V M π h s))

instance [Enclosure (Q M π h s a)] [Enclosure (V M π h s)] : Enclosure (advantage M π h s a) :=
  inferInstanceAs (Enclosure (Q M π h s a - V M π h s))

private theorem V_optimalPol (h : Nat) (s : Fin S) : V M (optimalPol M) h s = Vstar M h s := by
  by_cases hH : h ≤ H
  · rw [M.V_optimalPol (Nat.le_succ_of_le hH)]
  · rw [V, Vstar, if_neg hH, if_neg hH]

instance [Enclosure (Vstar M h s)] : Enclosure (V M (optimalPol M) h s) :=
  ⟨Enclosure.interval (Vstar M h s), by rw [V_optimalPol]; exact Enclosure.sound⟩

instance [Enclosure (Qstar M h s a)] : Enclosure (Q M (optimalPol M) h s a) :=
  ⟨Enclosure.interval (Qstar M h s a), by rw [Q, funext (V_optimalPol _)]; exact Enclosure.sound⟩

end RLBounds.Replay
