import RLBounds.Foundation.Real
import RLBounds.Replay.Seeded

/-!
# Enclosures on MDPs without structure

These theorems are exported, and Python's simulator must land inside each. So the two sides cannot
mean different things by a value or by NPG.
-/

namespace RLBounds

open Replay

/-- A model with 4 layers, 3 states and 2 actions. -/
noncomputable def firstSeeded : MDP Real 4 3 2 := seeded Real 101 4 3 2

/-- A model with 3 layers, 2 states and 4 actions. -/
noncomputable def secondSeeded : MDP Real 3 2 4 := seeded Real 2024 3 2 4

/-- A model with 2 layers, 5 states and 3 actions. -/
noncomputable def thirdSeeded : MDP Real 2 5 3 := seeded Real 777 2 5 3

private abbrev unit : Nat := 2 ^ 128

/-- Bounds on iterate `t`, from bounds on the step size to 100 binary places. -/
private theorem npg {seed H S A : Nat} {hA : 0 < A} (η : Real) [Enclosure η] (t : Nat)
    (hη : (Enclosure.interval η 100).any (0 ≤ ·.lo) = true := by decide +kernel) :
    (npgPolicy unit 5 <| npgLogits unit 5
      (.ofFn H fun h (s : Fin S) (a : Fin A) => seededRow unit seed h s a)
      (((Enclosure.interval η 100).getD ⟨0, 0⟩).toFixed unit) (zeros H S A) t).Has unit H
      (npgPol (seeded Real seed H S A hA) η t) := by
  obtain ⟨I, hI, h0⟩ := (Option.any_eq_true _ _).1 hη
  have has := Enclosure.sound hI
  have step := has.toFixed (le_trans (ofRat_nonneg.2 (of_decide_eq_true h0)) has.1) unit
  have start := has_zeros unit (seeded Real seed H S A hA) η
  simpa [hI] using (start.npgLogits (seeded_encloses unit) step 5 t).npgPolicy 5

/-- The optimal value. -/
theorem seeded_Vstar :
    2402915305999 / 10 ^ 12 ≤ Vstar firstSeeded 1 2 ∧
      Vstar firstSeeded 1 2 ≤ 2402915306000 / 10 ^ 12 :=
  ((seeded_encloses unit).optimize.stateValue 1 2).between

/-- An optimal action value below the first layer. -/
theorem seeded_Qstar :
    1423611111111 / 10 ^ 12 ≤ Qstar secondSeeded 2 1 3 ∧
      Qstar secondSeeded 2 1 3 ≤ 1423611111112 / 10 ^ 12 :=
  ((seeded_encloses unit).optimize.actionValue 2 1 3).between

/-- The value of the uniform policy. -/
theorem seeded_V_uniform :
    1196654895510 / 10 ^ 12 ≤ V thirdSeeded (uniformPol thirdSeeded) 1 4 ∧
      V thirdSeeded (uniformPol thirdSeeded) 1 4 ≤ 1196654895511 / 10 ^ 12 :=
  (((seeded_encloses unit).follow (has_uniformPol unit _)).stateValue 1 4).between

/-- The value of an iterate with a small step size. -/
theorem seeded_V_npg :
    2603704760684 / 10 ^ 12 ≤ V firstSeeded (npgPol firstSeeded (1 / 2) 5) 1 0 ∧
      V firstSeeded (npgPol firstSeeded (1 / 2) 5) 1 0 ≤ 2603704760685 / 10 ^ 12 :=
  (((seeded_encloses unit).follow (npg (1 / 2) 5)).stateValue 1 0).between

/-- An action value of an iterate with a large step size. -/
theorem seeded_Q_npg :
    1976777780769 / 10 ^ 12 ≤ Q secondSeeded (npgPol secondSeeded 7 3) 1 1 2 ∧
      Q secondSeeded (npgPol secondSeeded 7 3) 1 1 2 ≤ 1976777780770 / 10 ^ 12 :=
  (((seeded_encloses unit).follow (npg 7 3)).actionValue 1 1 2).between

/-- A probability of an iterate with an irrational step size. -/
theorem seeded_npgPol :
    336805080524 / 10 ^ 12 ≤ npgPol thirdSeeded (log 3) 2 1 3 1 ∧
      npgPol thirdSeeded (log 3) 2 1 3 1 ≤ 336805080525 / 10 ^ 12 :=
  ((npg (log 3) 2).entry 1 3 1).between

end RLBounds
