import RLBounds.Replay.Evaluator
import RLBounds.Replay.Simulator

/-!
# MDPs and policies from tables

A table's entries are real numbers that can be enclosed, so they need not be rational. The last
successor of an action takes the probability that the others leave: each row sums to one by its
form, and intervals need only show that no entry is negative.

## Main definitions and results

* `Number`: an entry, written `frac 3 10` or `.of (log 2)`.
* `Tabular`, `Tabular.toMDP`, `Tabular.encloses`: an MDP from a table, and bounds on it.
* `tablePol`, `has_tablePol`: the same for a policy.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {H S A p : Nat}

/-- A fraction, or any number that can be enclosed. -/
inductive Number (R : Type) [ExpField R]
  | frac (numerator denominator : Nat)
  | of (x : R) [Enclosure x]

export Number (frac)

namespace Number

instance (n : Nat) : OfNat (Number R) n := ⟨frac n 1⟩

/-- The number that is meant. -/
def value : Number R → R
  | frac n d => n / d
  | @of _ _ x _ => x

/-- Whether `p` binary places show that the number lies in `[0, 1]`. -/
noncomputable def inUnit (p : Nat) (x : Number R) : Bool :=
  x.rec Nat.ble fun x _ => (Enclosure.interval x p).any fun I => 0 ≤ I.lo ∧ I.hi ≤ 1

/-- The number lies in `[0, 1]`. -/
def InUnit (x : Number R) : Prop := 0 ≤ x.value ∧ x.value ≤ 1

theorem inUnit_sound : ∀ {x : Number R}, x.inUnit p = true → x.InUnit
  | frac n 0, _ => by simpa [InUnit, value] using zero_le_one
  | frac n (d + 1), h => ⟨div_nonneg (cast_nonneg _) (cast_nonneg _),
      (div_le_one (cast_pos.2 d.succ_pos)).2 (cast_le.2 (Nat.le_of_ble_eq_true h))⟩
  | @of _ _ x _, h => by
    simpa [Interval.Has, InUnit, value] using Interval.has_of_enclosure (x := x) (I := ⟨0, 1⟩) p h

/-- Bounds with unit `u` on a number in `[0, 1]`. -/
noncomputable def toFixed (u p : Nat) (x : Number R) : Fixed :=
  x.rec (fun n d => (Fixed.div ⟨Nat.mul n u, Nat.mul n u⟩ d).forced)
    fun x _ => (((Enclosure.interval x p).getD ⟨0, 1⟩).toFixed u).forced

theorem InUnit.toFixed : ∀ {x : Number R}, x.InUnit → ∀ u p, (x.toFixed u p).Has u x.value
  | frac n d, _, _, _ => ((Fixed.has_cast n).div d).forced
  | @of _ _ x _, h, u, p => by
    refine .forced (Interval.Has.toFixed (I := (Enclosure.interval x p).getD _) ?_ h.1 u)
    cases e : Enclosure.interval x p with
    | none => simpa [Interval.Has, InUnit] using h
    | some I => exact Enclosure.sound (x := x) e

end Number

/-- What an action does: it pays `reward`, and leads to each state in `moves` with the probability
given there, and `otherwise` to the state of that name. -/
structure Action (R : Type) [ExpField R] (S : Nat) where
  reward : Number R
  moves : List (Fin S × Number R)
  otherwise : Fin S

namespace Action

variable {x : Action R S}

/-- The probability of the listed moves together. -/
def listed (x : Action R S) : R := ∑ move ∈ x.moves, move.2.value

/-- Every successor with its probability. -/
def outcomes (x : Action R S) : List (Fin S × R) :=
  (x.otherwise, 1 - x.listed) :: x.moves.map fun move => (move.1, move.2.value)

/-- The probability of moving to `n`. -/
def prob (x : Action R S) (n : Fin S) : R := ∑ move ∈ x.outcomes, if move.1 = n then move.2 else 0

private theorem sum_prob_mul (x : Action R S) (v : Fin S → R) :
    ∑ n, x.prob n * v n = ∑ move ∈ x.outcomes, move.2 * v move.1 := by
  simp only [prob, sumList, sum_mul]
  rw [sum_comm]
  refine sum_congr fun i => ?_
  rw [sum_eq_single x.outcomes[i].1 fun _ h => by rw [if_neg h.symm, zero_mul], if_pos rfl]

/-- Bounds on `listed`. -/
noncomputable def listedBounds (u p : Nat) (x : Action R S) : Fixed :=
  total (fun move => move.2.toFixed u p) x.moves

private theorem has_listedBounds (h : ∀ move ∈ x.moves, move.2.InUnit) (u p : Nat) :
    (x.listedBounds u p).Has u x.listed := has_total fun move hm => (h move hm).toFixed u p

/-- The reward and the probabilities lie in `[0, 1]`. -/
structure IsValid (x : Action R S) : Prop where
  reward : x.reward.InUnit
  moves : ∀ move ∈ x.moves, move.2.InUnit
  listed : x.listed ≤ 1

/-- Whether `p` binary places show `IsValid`. -/
noncomputable def valid (p : Nat) (x : Action R S) : Bool :=
  x.reward.inUnit p && x.moves.all (·.2.inUnit p) && Nat.ble (x.listedBounds (2 ^ p) p).hi (2 ^ p)

private theorem valid_sound (h : x.valid p = true) : x.IsValid := by
  simp only [valid, Bool.and_eq_true, List.all_eq_true, Nat.ble_eq] at h
  have moves move hm := Number.inUnit_sound (h.1.2 move hm)
  refine ⟨Number.inUnit_sound h.1.1, moves,
    le_of_mul_le_mul_right ?_ (cast_pos.2 (Nat.two_pow_pos p))⟩
  exact le_trans (has_listedBounds moves _ p).2 (one_mul (R := R) _ ▸ cast_le.2 h.2)

private theorem IsValid.isDistribution (h : x.IsValid) : IsDistribution x.prob where
  nonneg n := sum_nonneg fun i => by
    have : ∀ move ∈ x.outcomes, 0 ≤ move.2 :=
      List.forall_mem_cons.2 ⟨sub_nonneg.2 h.listed, List.forall_mem_map.2 (h.moves · · |>.1)⟩
    dsimp only; split
    · exact this _ (List.getElem_mem _)
    · exact le_rfl
  sum_eq_one := by
    have := x.sum_prob_mul fun _ => 1
    simp only [mul_one, outcomes, sumList_cons, sumList_map] at this
    exact this.trans ((by grind : ∀ a : R, 1 - a + a = 1) x.listed)

/-- Bounds on the reward and the probabilities. -/
noncomputable def toRow (u p : Nat) (x : Action R S) : Row :=
  ⟨x.reward.toFixed u p, (x.otherwise, (x.listedBounds u p).complement u) ::
    map (fun move => (move.1.val, move.2.toFixed u p)) x.moves⟩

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
  have valid := T.valid.2
  simp only [List.all_eq_true] at valid
  exact Table.get_of_forall (p := Action.IsValid)
    ⟨Number.inUnit_sound (p := 0) rfl, by simp, zero_le_one⟩
    (fun g hg row hr x hx => Action.valid_sound (valid g hg row hr x hx)) ..

/-- The MDP that the table describes. -/
noncomputable def toMDP : MDP R H S A where
  reward h s a := (T.action h s a).reward.value
  transition h s a := (T.action h s a).prob
  actions_pos := T.valid.1
  reward_mem h _ _ s a := (T.isValid h s a).reward
  transition_isDistribution h _ _ s a := (T.isValid h s a).isDistribution

/-- Bounds with unit `u` on the MDP, from enclosures of its entries with `p` binary places. -/
theorem encloses (u p : Nat) :
    Encloses u (.ofFn H fun h s a => (T.action h s a).toRow u p) T.toMDP :=
  Table.each_ofFn fun h s a => by
    have ⟨reward, moves, listed⟩ := T.isValid h s a
    refine ⟨reward.toFixed u p, (T.action h s a).outcomes, ?_, Action.sum_prob_mul _⟩
    dsimp only [Action.toRow, Action.outcomes]
    exact .cons ⟨rfl, (Action.has_listedBounds moves u p).complement listed⟩
      (.of_forall_map fun move hm => ⟨rfl, (moves move hm).toFixed u p⟩)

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
  refine Table.each_ofFn fun h s a => Number.InUnit.toFixed ?_ u p
  exact Table.get_of_forall (p := Number.InUnit) (Number.inUnit_sound (p := 0) rfl)
    (fun g hg row hr x hx => Number.inUnit_sound (ht g hg row hr x hx)) ..

end RLBounds.Replay
