import RLBounds.Npg.Defs
import RLBounds.Replay.FixedExp
import RLBounds.Replay.Lists

/-!
# The interval simulator

Backward induction and NPG on fixed-point bounds with unit `u`. Rewards, probabilities, values and
logits are all nonnegative, so every operation but the softmax is monotone.

## Main definitions

* `Row`, `Encloses`: bounds on an MDP.
* `stateValue`, `actionValue`: bounds on values, for the stages of `follow` or of `optimize`.
* `npgLogits`, `npgPolicy`: bounds on NPG's iterates.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {H S A : Nat}

/-- Bounds on what an action does: its reward, and its successors with their probabilities. -/
structure Row where
  reward : Fixed
  moves : List (Nat × Fixed)

/-- The row encloses action `a` in state `s` at layer `h`. States that it does not list have
probability zero, and those that it lists twice have the sum. -/
def Row.Has (row : Row) (u : Nat) (M : MDP R H S A) (h : Nat) (s : Fin S) (a : Fin A) : Prop :=
  row.reward.Has u (M.reward h s a) ∧ ∃ moves : List (Fin S × R),
    Each (fun bound move => bound.1 = move.1.val ∧ bound.2.Has u move.2) row.moves moves ∧
      ∀ v : Fin S → R, ∑ n, M.transition h s a n * v n = ∑ move ∈ moves, move.2 * v move.1

/-- The table encloses every reward and probability of `M`. -/
def Encloses (u : Nat) (model : Table Row) (M : MDP R H S A) : Prop := model.Each H (·.Has u M)

/-- The table encloses `f h s a` for `h` from `1` to `H`. -/
def Table.Has (t : Table Fixed) (u H : Nat) (f : Nat → Fin S → Fin A → R) : Prop :=
  t.Each H fun X h s a => X.Has u (f h s a)

noncomputable section

/-! ### Backward induction -/

/-- The reward plus the expectation of the values `next`. -/
def Row.backup (u : Nat) (next : List Fixed) (row : Row) : Fixed :=
  (row.1.add ((total (fun move => move.2.mulExact (nth ⟨0, 0⟩ next move.1)) row.2).div u)).forced

/-- One layer, and the rule that makes its values `V` from its values `Q`. -/
structure Stage where
  rows : Grid Row
  rule : Grid Fixed → List Fixed

/-- The first stage's `V`, and every stage's `Q`. An empty list of values stands for zeros. -/
def sweep (u : Nat) (stages : List Stage) : List Fixed × Table Fixed :=
  stages.rec ([], []) fun stage _ later =>
    let q := map (map (Row.backup u later.1)) stage.1
    (stage.2 q, q :: later.2)

/-- The expectation of `q` when actions have the given probabilities. -/
def average (u : Nat) (shares q : List Fixed) : Fixed :=
  ((total (fun X => X) (zipWith Fixed.mulExact shares q)).div u).forced

/-- The stages that evaluate a policy. -/
def follow (u : Nat) (model : Table Row) (policy : Table Fixed) : List Stage :=
  zipWith (fun rows shares => ⟨rows, zipWith (average u) shares⟩) model policy

/-- The stages that find the optimal values. -/
def optimize (model : Table Row) : List Stage :=
  map (fun rows => ⟨rows, map fun q => (greatest q).forced⟩) model

/-- `V` at layer `h` and state `s`. -/
def stateValue (u : Nat) (stages : List Stage) (h s : Nat) : Fixed :=
  nth ⟨0, 0⟩ (sweep u (stages.drop (h - 1))).1 s

/-- `Q` at layer `h`, state `s` and action `a`. -/
def actionValue (u : Nat) (stages : List Stage) (h s a : Nat) : Fixed :=
  (sweep u stages).2.get ⟨0, 0⟩ h s a

/-! ### Natural policy gradient -/

/-- The softmax of each state's logits, less their greatest. `d` sets the accuracy of `exp`. -/
def npgPolicy (u d : Nat) (logits : Table Fixed) : Table Fixed :=
  logits |> map (map fun row =>
    let weights := map (Fixed.decay u d (greatest row).2) row
    map (fun W => Fixed.share u W (total (fun X => X) weights)) weights)

/-- One step of NPG with a step size in `step`. -/
def npgStep (u d : Nat) (model : Table Row) (step : Fixed) (logits : Table Fixed) : Table Fixed :=
  zipWith (zipWith (zipWith fun L Q => (L.add (Fixed.mul u step Q)).forced)) logits
    (sweep u (follow u model (npgPolicy u d logits))).2

/-- The logits `t` steps after `start`. -/
def npgLogits (u d : Nat) (model : Table Row) (step : Fixed) (start : Table Fixed) (t : Nat) :
    Table Fixed :=
  t.rec start fun _ logits => npgStep u d model step logits

/-- The logits of iterate 0. -/
def zeros (H S A : Nat) : Table Fixed := .ofFn H fun _ (_ : Fin S) (_ : Fin A) => ⟨0, 0⟩

end

end RLBounds.Replay
