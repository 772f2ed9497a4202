import RLBounds.Replay.Fixed

/-!
# The exponential in fixed point

`exp x` is a Taylor polynomial at `x / 32 ^ k`, raised `k` times to the power 32: the kernel takes
such a power in one step. With `d` terms and `k` a little above `d`, about `5 * d ^ 2` bits are
right, if the unit has `5 * k` more. The bounds hold for every `d`.

## Main results

* `expLo_le`, `le_expHi`: bounds on `exp (a / u)`.
* `Fixed.Has.decay`: an enclosure of `exp (x - m)` for `x ≤ m`.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {u d a : Nat} {x y : R}

/-- `taylor (a / u) n (c / u)`, with `carry` added after each division. -/
noncomputable def horner (carry u a n : Nat) : Nat → Nat :=
  Nat.rec (fun c => c)
    (fun i rest c => rest (Nat.add carry (Nat.div (Nat.mul c a) (Nat.mul u i.succ)))) n

/-- `(a / u) ^ 32 ^ k`, with `carry` added after each division. -/
noncomputable def raise (carry u a k : Nat) : Nat :=
  Nat.rec a (fun _ b => Nat.add carry (Nat.div (Nat.pow b 32) (Nat.pow u 31))) k

/-- How often `a / u` is divided by 32: until it is below one, and `d` times more. -/
def reductions (u d a : Nat) : Nat := Nat.add (Nat.div (Nat.div a u).log2 5).succ d

/-- A lower bound on `exp (a / u)`, in units of `1 / u`. -/
noncomputable def expLo (u d a : Nat) : Nat :=
  raise 0 u (horner u u (Nat.div a (Nat.pow 32 (reductions u d a))) d u) (reductions u d a)

/-- An upper bound on `exp (a / u)`, in units of `1 / u`. -/
noncomputable def expHi (u d a : Nat) : Nat :=
  raise 1 u (horner u.succ u (Nat.div a (Nat.pow 32 (reductions u d a))).succ d (Nat.mul 3 u))
    (reductions u d a)

theorem le_cast_div_add_one (a b : Nat) : (a / b : R) ≤ (Nat.div a b : Nat) + 1 := by
  rcases b.eq_zero_or_pos with rfl | hb
  · simpa using add_nonneg (cast_nonneg _) (zero_le_one (R := R))
  · rw [div_le_iff (cast_pos.2 hb), ← cast_succ, ← cast_mul, cast_le, Nat.succ_mul]
    exact Nat.le_of_lt (Nat.lt_div_mul_add hb)

variable [NeZero u]

private theorem unit_pos : (0 : R) < u := cast_pos.2 (Nat.pos_of_neZero u)

private theorem horner_step (c : R) (n : Nat) :
    (1 + c * (a / u) / n) * u = u + c * u * a / (u * n) := by
  have := ne_of_gt (unit_pos (R := R) (u := u))
  simp only [div_eq_mul_inv, Lean.Grind.Field.inv_mul]
  grind

private theorem horner_le {c : Nat} (n : Nat) (h : c ≤ y * u) :
    horner u u a n c ≤ taylor ((a : R) / u) n y * u := by
  induction n generalizing c y with
  | zero => exact h
  | succ n ih =>
    refine ih ?_
    rw [horner_step, Nat.add_eq, cast_add]
    refine add_le_add le_rfl (le_trans (cast_div_le _ _) ?_)
    simp only [Nat.mul_eq, cast_mul]
    exact div_le_div_of_nonneg_right (mul_le_mul_of_nonneg_right h (cast_nonneg a)) (by positivity)

private theorem le_horner {c : Nat} (n : Nat) (h : y * u ≤ c) :
    taylor ((a : R) / u) n y * u ≤ horner u.succ u a n c := by
  induction n generalizing c y with
  | zero => exact h
  | succ n ih =>
    refine ih ?_
    rw [horner_step, Nat.add_eq, cast_add u.succ, cast_succ u, add_assoc, add_comm (1 : R)]
    refine add_le_add le_rfl (le_trans ?_ (le_cast_div_add_one _ _))
    simp only [Nat.mul_eq, cast_mul]
    exact div_le_div_of_nonneg_right (mul_le_mul_of_nonneg_right h (cast_nonneg a)) (by positivity)

private theorem raise_step (k : Nat) (y : R) :
    y ^ 32 ^ (k + 1) * u = (y ^ 32 ^ k * u) ^ 32 / (u : R) ^ 31 := by
  rw [Nat.pow_succ, pow_mul, mul_pow, pow_succ (u : R) 31, mul_comm ((u : R) ^ 31),
    ← Lean.Grind.Field.mul_div, ← Lean.Grind.Field.mul_div,
    div_self (ne_of_gt (pow_pos unit_pos _)), mul_one]

private theorem raise_le (h : a ≤ y * u) : ∀ k, raise 0 u a k ≤ y ^ 32 ^ k * u
  | 0 => by rwa [Nat.pow_zero, pow_one]
  | k + 1 => by
    show (Nat.add 0 (Nat.div (raise 0 u a k ^ 32) (u ^ 31)) : Nat) ≤ y ^ 32 ^ (k + 1) * u
    rw [raise_step, Nat.add_eq, Nat.zero_add]
    refine le_trans (cast_div_le _ _) ?_
    rw [cast_pow, cast_pow]
    exact div_le_div_of_nonneg_right (pow_le_pow_left (cast_nonneg _) (raise_le h k) _)
      (by positivity)

private theorem le_raise (hy : 0 ≤ y) (h : y * u ≤ a) : ∀ k, y ^ 32 ^ k * u ≤ raise 1 u a k
  | 0 => by rwa [Nat.pow_zero, pow_one]
  | k + 1 => by
    show y ^ 32 ^ (k + 1) * u ≤ (Nat.add 1 (Nat.div (raise 1 u a k ^ 32) (u ^ 31)) : Nat)
    rw [raise_step, Nat.add_eq, Nat.add_comm, cast_succ]
    refine le_trans ?_ (le_cast_div_add_one _ _)
    rw [cast_pow, cast_pow]
    exact div_le_div_of_nonneg_right (pow_le_pow_left (by positivity) (le_raise hy h k) _)
      (by positivity)

omit [NeZero u] in
private theorem exp_eq_pow (a k : Nat) :
    exp ((a : R) / u) = exp ((a : R) / (32 ^ k : Nat) / u) ^ 32 ^ k := by
  have : (0 : R) < (32 ^ k : Nat) := cast_pos.2 (Nat.pow_pos (by decide))
  rw [← exp_nat_mul, Lean.Grind.Field.mul_div, mul_comm, div_mul_cancel₀ _ (ne_of_gt this)]

private theorem reduced_lt : a / 32 ^ reductions u d a < u := by
  rw [Nat.div_lt_iff_lt_mul (Nat.pow_pos (by decide)), Nat.mul_comm,
    ← Nat.div_lt_iff_lt_mul (Nat.pos_of_neZero u), show 32 = 2 ^ 5 from rfl, ← Nat.pow_mul]
  refine Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by decide) ?_)
  show (a / u).log2 + 1 ≤ 5 * ((a / u).log2 / 5 + 1 + d)
  omega

theorem expLo_le (d a : Nat) : expLo u d a ≤ exp ((a : R) / u) * u := by
  rw [exp_eq_pow a (reductions u d a)]
  refine raise_le (le_trans (horner_le (y := 1) d (by simp)) ?_) _
  refine mul_le_mul_of_nonneg_right ?_ (cast_nonneg u)
  exact le_trans (taylor_le_exp d (by positivity))
    (exp_le_exp.2 (div_le_div_of_nonneg_right (cast_div_le _ _) (cast_nonneg u)))

theorem le_expHi (d a : Nat) : exp ((a : R) / u) * u ≤ expHi u d a := by
  rw [exp_eq_pow a (reductions u d a)]
  refine le_raise (exp_nonneg _) (le_trans ?_ (le_horner (y := 3) d (by simp))) _
  refine mul_le_mul_of_nonneg_right ?_ (cast_nonneg u)
  refine le_trans (exp_le_exp.2 (div_le_div_of_nonneg_right ?_ (cast_nonneg u)))
    (exp_le_taylor d (by positivity) ((div_le_one unit_pos).2 (cast_le.2 reduced_lt)))
  exact cast_succ (R := R) _ ▸ le_cast_div_add_one _ _

/-! ### Weights of a softmax -/

/-- Encloses `exp (x - m / u)` where `X.hi ≤ m`. Below `exp (-5 * d ^ 2)` no bit is right anyway,
so the long numbers of a large step size are never computed. -/
noncomputable def Fixed.decay (u d m : Nat) (X : Fixed) : Fixed :=
  let cap := Nat.mul (Nat.mul 5 (Nat.mul d d)) u
  let near := Nat.sub m X.2
  let far := Nat.sub m X.1
  .force (Nat.rec (Nat.div (Nat.mul u u) (expHi u d far)) (fun _ _ => 0) (Nat.sub far cap))
    (Nat.rec u (fun n _ => divUp (Nat.mul u u) n.succ)
      (expLo u d (Nat.sub near (Nat.sub near cap))))

private theorem exp_mul_unit (x : R) : exp x * u = (Nat.mul u u : Nat) / (exp (-x) * u) := by
  have := ne_of_gt (unit_pos (R := R) (u := u))
  rw [exp_neg, Nat.mul_eq, cast_mul, div_eq_mul_inv, Lean.Grind.Field.inv_mul,
    Lean.Grind.Field.inv_inv]
  generalize (u : R) = v at *
  grind

private theorem div_expHi_le (h : -x * u ≤ a) :
    (Nat.div (Nat.mul u u) (expHi u d a) : Nat) ≤ exp x * u := by
  rw [exp_mul_unit]
  refine le_trans (cast_div_le _ _) (div_le_div_of_nonneg_left (cast_nonneg _)
    (mul_pos (exp_pos _) unit_pos) (le_trans ?_ (le_expHi d a)))
  exact mul_le_mul_of_nonneg_right (exp_le_exp.2 ((le_div_iff unit_pos).2 h)) (cast_nonneg u)

private theorem le_div_expLo (h : a ≤ -x * u) :
    exp x * u ≤ (Nat.rec u (fun n _ => divUp (Nat.mul u u) n.succ) (expLo u d a) : Nat) := by
  replace h := (div_le_iff unit_pos).2 h
  have lower := le_trans (expLo_le d a)
    (mul_le_mul_of_nonneg_right (exp_le_exp.2 h) (cast_nonneg u))
  generalize expLo u d a = n at lower
  cases n with
  | zero =>
    have : 0 ≤ -x := le_trans (by positivity) h
    exact mul_le_of_le_one_left (cast_nonneg u) (exp_le_one (by grind))
  | succ n =>
    rw [exp_mul_unit]
    exact le_trans (div_le_div_of_nonneg_left (cast_nonneg _) (cast_pos.2 n.succ_pos) lower)
      (le_cast_divUp _ _)

theorem Fixed.Has.decay {X : Fixed} {m : Nat} (hx : X.Has u x) (hm : X.hi ≤ m) (d : Nat) :
    (X.decay u d m).Has u (exp (x - m / u)) := by
  have scaled : -(x - m / u) * u = m - x * u := by
    rw [Lean.Grind.Ring.neg_mul, sub_mul, div_mul_cancel₀ _ (ne_of_gt unit_pos)]
    grind
  have hlo : X.lo ≤ m := Nat.le_trans (cast_le.1 (le_trans hx.1 hx.2)) hm
  simp only [Fixed.decay, force_eq, Has]
  constructor
  · cases Nat.sub (Nat.sub m X.1) _ with
    | zero => exact div_expHi_le (by rw [scaled, Nat.sub_eq, cast_sub hlo]; have := hx.1; grind)
    | succ => exact cast_zero (R := R) ▸ mul_nonneg (exp_nonneg _) (cast_nonneg u)
  · refine le_div_expLo (le_trans (cast_le.2 (Nat.sub_le _ _)) ?_)
    rw [scaled, Nat.sub_eq, cast_sub hm]
    have := hx.2
    grind

end RLBounds.Replay
