import RLBounds.Replay
import RLBounds.Replay.Seeded

/-!
# The interval simulator is sound

The simulator is defined in `Replay/Defs.lean`. It computes pairs of natural numbers, and
`X.Has u x` says that `X.lo ≤ x * u ≤ X.hi`.
-/

namespace RLBounds

open Replay

/-- Given bounds on an MDP and on a step size, the simulator's bounds contain the probabilities of
`npgPol`, its value `V`, and `Vstar`: the real numbers that the other theorems are about. This
holds for every unit `u` and every accuracy `d` of the exponential. -/
theorem enclose_sound {H S A : Nat} (M : MDP Real H S A) (η : Real) (u d T h : Nat)
    (model : Table Row) (step : Fixed) (hu : 0 < u) (hM : Encloses u model M) (hη : step.Has u η)
    (h1 : 1 ≤ h) (hH : h ≤ H) (s : Fin S) (a : Fin A) :
    let policy := npgPolicy u d (npgLogits u d model step (zeros H S A) T)
    (policy.get ⟨0, 0⟩ h s a).Has u (npgPol M η T h s a) ∧
      (stateValue u (follow u model policy) h s).Has u (V M (npgPol M η T) h s) ∧
      (stateValue u (optimize model) h s).Has u (Vstar M h s) := by
  have : NeZero u := ⟨Nat.ne_of_gt hu⟩
  have policy := ((has_zeros u M η).npgLogits hM hη d T).npgPolicy d
  rw [Nat.zero_add] at policy
  exact ⟨policy.entry h s a ⟨h1, hH⟩, (hM.follow policy).stateValue h s (by omega),
    hM.optimize.stateValue h s (by omega)⟩

theorem enclose_sound_witness : ∃ (H S A : Nat) (M : MDP Real H S A) (η : Real) (u h : Nat)
    (model : Table Row) (step : Fixed) (_ : Fin S) (_ : Fin A),
    0 < u ∧ Encloses u model M ∧ step.Has u η ∧ 1 ≤ h ∧ h ≤ H :=
  ⟨4, 3, 2, seeded Real 0 4 3 2, (1 : Nat), 2 ^ 64, 1, _, _, 0, 0, by decide, seeded_encloses _,
    Fixed.has_cast 1, by decide, by decide⟩

end RLBounds
