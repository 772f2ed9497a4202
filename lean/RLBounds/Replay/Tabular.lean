import RLBounds.Replay.Evaluator
import RLBounds.Replay.Simulator

/-!
# MDPs and policies from tables

A table's entries are real numbers that can be enclosed, so they need not be rational. The last
successor of an action takes the probability that the others leave: each row sums to one by its
form, and intervals need only show that no entry is negative.

## Main definitions and results

* `Number`: an entry, written `3 / 10` or `.of (log 2)`.
* `Tabular`, `Tabular.toMDP`, `Tabular.encloses`: an MDP from a table, and bounds on it.
* `tablePol`, `has_tablePol`: the same for a policy.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {H S A p : Nat}

/-- A number with a way to enclose it. -/
structure Number (R : Type) [ExpField R] where of ::
  value : R
  [enclosure : Enclosure value]

namespace Number

attribute [local instance] enclosure

instance (n : Nat) : OfNat (Number R) n := ⟨of (OfNat.ofNat n)⟩
instance : Div (Number R) := ⟨fun x y => of (x.value / y.value)⟩
instance : Sub (Number R) := ⟨fun x y => of (x.value - y.value)⟩

/-- Whether `p` binary places show that the number lies in `[0, 1]`. -/
def inUnit (p : Nat) (x : Number R) : Bool :=
  (Enclosure.interval x.value p).any fun I => 0 ≤ I.lo ∧ I.hi ≤ 1

theorem mem_of_inUnit {x : Number R} (h : x.inUnit p = true) : 0 ≤ x.value ∧ x.value ≤ 1 := by
  simpa [Interval.Has] using Interval.has_of_enclosure (I := ⟨0, 1⟩) p h

/-- Bounds on a number in `[0, 1]`. -/
noncomputable def toFixed (u p : Nat) (x : Number R) : Fixed :=
  -- In this form equal numbers give equal terms, which the kernel evaluates once.
  x.rec fun value _ => (((Enclosure.interval value p).getD ⟨0, 1⟩).toFixed u).forced

theorem has_toFixed {x : Number R} (h : 0 ≤ x.value ∧ x.value ≤ 1) (u p : Nat) :
    (x.toFixed u p).Has u x.value := by
  refine .forced (Interval.Has.toFixed (I := (Enclosure.interval x.value p).getD _) ?_ h.1 u)
  cases e : Enclosure.interval x.value p with
  | none => simpa [Interval.Has] using h
  | some I => exact Enclosure.sound e

end Number

/-- What an action does: it pays `reward`, and leads to each state in `moves` with the probability
given there, and `otherwise` to the state of that name. -/
structure Action (R : Type) [ExpField R] (S : Nat) where
  reward : Number R
  moves : List (Fin S × Number R)
  otherwise : Fin S

namespace Action

/-- Every successor with its probability. -/
def outcomes (x : Action R S) : List (Fin S × Number R) :=
  (x.otherwise, x.moves.foldr (fun move rest => rest - move.2) 1) :: x.moves

private theorem sum_outcomes (x : Action R S) : ∑ move ∈ x.outcomes, move.2.value = 1 := by
  rw [outcomes, sumList_cons]
  induction x.moves with
  | nil => exact add_zero _
  | cons move moves ih =>
    rw [sumList_cons, ← ih]
    exact (by grind : ∀ a b c : R, a - b + (b + c) = a + c) _ _ _

/-- The probability of moving to `n`. -/
def prob (x : Action R S) (n : Fin S) : R :=
  ∑ move ∈ x.outcomes, if move.1 = n then move.2.value else 0

private theorem sum_prob_mul (x : Action R S) (v : Fin S → R) :
    ∑ n, x.prob n * v n = ∑ move ∈ x.outcomes, move.2.value * v move.1 := by
  simp only [prob, sumList, sum_mul]
  rw [sum_comm]
  refine sum_congr fun i => ?_
  rw [sum_eq_single x.outcomes[i].1 fun _ h => by rw [if_neg h.symm, zero_mul], if_pos rfl]

/-- Whether `p` binary places show that the reward and the probabilities lie in `[0, 1]`. -/
def valid (p : Nat) (x : Action R S) : Bool := x.reward.inUnit p && x.outcomes.all (·.2.inUnit p)

/-- The reward and the probabilities lie in `[0, 1]`. -/
def IsValid (x : Action R S) : Prop :=
  (0 ≤ x.reward.value ∧ x.reward.value ≤ 1) ∧ ∀ m ∈ x.outcomes, 0 ≤ m.2.value ∧ m.2.value ≤ 1

/-- Bounds on the reward and the probabilities. -/
noncomputable def toRow (u p : Nat) (x : Action R S) : Row :=
  ⟨x.reward.toFixed u p, map (fun move => (move.1.val, move.2.toFixed u p)) x.outcomes⟩

end Action

/-- An MDP as a table of actions by layer, state and action. The layers repeat if there are fewer
than `H`, and an action that the table lacks pays nothing and stays. -/
structure Tabular (R : Type) [ExpField R] (H S A : Nat) where
  layers : Table (Action R S)
  places : Nat
  valid : 0 < A ∧ layers.all (·.all (·.all (·.valid places))) = true := by decide +kernel

namespace Tabular

variable (T : Tabular R H S A)

/-- The entry for action `a` in state `s` at layer `h`. -/
noncomputable def action (h : Nat) (s : Fin S) (a : Fin A) : Action R S :=
  T.layers.get ⟨0, [], s⟩ ((h - 1) % T.layers.length + 1) s a

private theorem isValid (h : Nat) (s : Fin S) (a : Fin A) : (T.action h s a).IsValid := by
  refine Table.get_of_forall (p := Action.IsValid) ?_ (fun g hg row hrow x hx => ?_) _ _ _
  · exact ⟨⟨le_rfl, zero_le_one⟩, List.forall_mem_singleton.2 ⟨zero_le_one, le_rfl⟩⟩
  · have := T.valid.2
    simp only [List.all_eq_true, Action.valid, Bool.and_eq_true] at this
    have ⟨reward, moves⟩ := this g hg row hrow x hx
    exact ⟨Number.mem_of_inUnit reward, fun m hm => Number.mem_of_inUnit (moves m hm)⟩

/-- The MDP that the table describes. -/
noncomputable def toMDP : MDP R H S A where
  reward h s a := (T.action h s a).reward.value
  transition h s a := (T.action h s a).prob
  actions_pos := T.valid.1
  reward_mem h _ _ s a := (T.isValid h s a).1
  transition_isDistribution h _ _ s a := by
    refine ⟨fun n => sum_nonneg fun i => ?_, ?_⟩
    · dsimp only; split
      · exact ((T.isValid h s a).2 _ (List.getElem_mem _)).1
      · exact le_rfl
    · simpa [Action.sum_outcomes] using (T.action h s a).sum_prob_mul fun _ => 1

/-- Bounds with unit `u` on the MDP, from enclosures of its entries with `p` binary places. -/
theorem encloses (u p : Nat) :
    Encloses u (.ofFn H fun h s a => (T.action h s a).toRow u p) T.toMDP :=
  Table.each_ofFn fun h s a => by
    have ⟨reward, moves⟩ := T.isValid h s a
    refine ⟨Number.has_toFixed reward u p, (T.action h s a).outcomes.map fun m => (m.1, m.2.value),
      ?_, fun v => by rw [sumList_map]; exact Action.sum_prob_mul _ v⟩
    dsimp only [Action.toRow]
    exact .of_forall_map fun m hm => ⟨rfl, Number.has_toFixed (moves m hm) u p⟩

end Tabular

/-- The policy whose probabilities a table lists by layer, state and action. -/
noncomputable def tablePol (t : Table (Number R)) : Policy R S A :=
  fun h s a => (t.get 0 h s a).value

/-- Bounds with unit `u` on that policy, from enclosures with `p` binary places. -/
noncomputable def tableBounds (H S A : Nat) (t : Table (Number R)) (u p : Nat) : Table Fixed :=
  .ofFn H fun h (s : Fin S) (a : Fin A) => (t.get 0 h s a).toFixed u p

theorem has_tablePol (t : Table (Number R)) (u p : Nat)
    (ht : t.all (·.all (·.all (·.inUnit p))) = true := by decide +kernel) :
    (tableBounds H S A t u p).Has u H (tablePol t : Policy R S A) := by
  simp only [List.all_eq_true] at ht
  refine Table.each_ofFn fun h s a => Number.has_toFixed ?_ u p
  exact Table.get_of_forall (p := fun x : Number R => 0 ≤ x.value ∧ x.value ≤ 1)
    ⟨le_rfl, zero_le_one⟩ (fun g hg row hr x hx => Number.mem_of_inUnit (ht g hg row hr x hx)) ..

end RLBounds.Replay
