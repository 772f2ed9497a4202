/-! A library that is small enough to build once for each fault that the gate must catch. -/

namespace Tiny

/-- Half of the way from `x` to 1. -/
def midpoint (x : Rat) : Rat := (x + 1) / 2

def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + n + 1

/-- The bound is attained. -/
theorem midpoint_ge (x : Rat) (hx : -1 / 2 ≤ x) : 1 / 4 ≤ midpoint x := by grind [midpoint]

theorem midpoint_ge_witness : ∃ x : Rat, -1 / 2 ≤ x := ⟨0, by decide +kernel⟩

theorem midpoint_zero : midpoint 0 = 1 / 2 := by decide +kernel

theorem le_triangle (n : Nat) : n ≤ triangle n := by cases n <;> grind [triangle]

theorem one_lt_two : 1 < 2 := by decide

theorem two_lt_three : 2 < 3 := by decide

end Tiny
