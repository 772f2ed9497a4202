import RLBounds.Replay.Checkpoint

/-!
# MDPs without structure

On the hard families many wrong definitions of a value or of NPG would give the right numbers:
their transitions are deterministic and their layers alike. Here every entry is a hash of its
indices, so enclosures of these MDPs tell definitions apart.

## Main definitions and results

* `seeded`: the MDP for a seed.
* `seeded_encloses`: bounds on it for the simulator.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {S : Nat}

/-- A number from 1 to 16 that looks random. -/
def draw (seed h s a n : Nat) : Nat :=
  (seed + 7 * h + 61 * s + 389 * a + 1201 * n) ^ 3 % 10007 % 16 + 1

private theorem draw_pos (seed h s a n : Nat) : (0 : R) < draw seed h s a n :=
  cast_pos.2 (Nat.succ_pos _)

private theorem draw_le_sum (seed h s a : Nat) (n : Fin S) :
    (draw seed h s a n : R) ≤ ∑ m : Fin S, (draw seed h s a m : R) :=
  single_le_sum (f := fun m : Fin S => (draw seed h s a m : R)) (fun _ => cast_nonneg _) n

/-- An MDP whose rewards and probabilities are drawn from a seed. -/
def seeded (R : Type) [ExpField R] (seed H S A : Nat) (hA : 0 < A := by decide) : MDP R H S A where
  reward h s a := (draw seed h s a S : R) / 16
  transition h s a n := (draw seed h s a n : R) / ∑ m : Fin S, (draw seed h s a m : R)
  actions_pos := hA
  reward_mem h _ _ s a := by
    refine ⟨by positivity, (div_le_one (by grind)).2 ?_⟩
    exact cast_ofNat (R := R) 16 ▸ cast_le.2 (Nat.mod_lt _ (by decide))
  transition_isDistribution h _ _ s a := by
    refine ⟨fun _ => by positivity, ?_⟩
    rw [← sum_div, div_self (ne_of_gt (lt_of_lt_of_le (draw_pos ..) (draw_le_sum seed h s a s)))]

/-- Bounds on an action of `seeded`. -/
noncomputable def seededRow (u seed h : Nat) (s : Fin S) (a : Nat) : Row :=
  let weight (n : Nat) : Fixed := ⟨Nat.mul (draw seed h s a n) u, Nat.mul (draw seed h s a n) u⟩
  let sum := total (fun n : Fin S => weight n) (List.finRange S)
  ⟨(weight S).div 16, map (fun n : Fin S => (n, (weight n).share u sum)) (List.finRange S)⟩

theorem seeded_encloses (u : Nat) [NeZero u] {seed H A : Nat} {hA : 0 < A} :
    Encloses u (.ofFn H fun h (s : Fin S) (a : Fin A) => seededRow u seed h s a)
      (seeded R seed H S A hA) :=
  Table.each_ofFn fun h s a => by
    have sum := has_total (is := List.finRange S) fun n _ =>
      Fixed.has_cast (R := R) (u := u) (draw seed h s a n)
    rw [sumList_finRange] at sum
    have reward := (Fixed.has_cast (R := R) (u := u) (draw seed h s a S)).div 16
    rw [cast_ofNat] at reward
    refine ⟨reward,
      (List.finRange S).map fun n => (n, (seeded R seed H S A hA).transition h s a n),
      ?_, fun v => by rw [sumList_map, sumList_finRange]⟩
    dsimp only [seededRow]
    refine .of_forall_map fun n _ => ⟨rfl, ?_⟩
    have le_sum := draw_le_sum (R := R) seed h s a n
    exact (Fixed.has_cast _).share sum (lt_of_lt_of_le (draw_pos ..) le_sum) le_sum

/-- A simulated number lies between two others. -/
theorem Fixed.Has.between {u : Nat} [NeZero u] {X : Fixed} {x a b : R} [Enclosure a] [Enclosure b]
    (hx : X.Has u x)
    (h : letI := Enclosure.const _ (Interval.has_ofFixed hx)
      Test.passes (a ≤ x ∧ x ≤ b) 64 = true := by decide +kernel) : a ≤ x ∧ x ≤ b :=
  letI := Enclosure.const _ (Interval.has_ofFixed hx)
  enclose 64 h

end RLBounds.Replay
