import RLBounds.Foundation.Real.Cauchy

/-!
# The completion of the rationals

Cauchy sequences of rationals, two being the same when they have the same limit.

## Main results

* `OrderedField Completion`: the operations act termwise.
* `Completion.exists_isLUB`: a nonempty set with an upper bound has a least one.
-/

namespace RLBounds

/-- `s` is the least upper bound of the set `p`. -/
def IsLUB {R : Type} [LE R] (p : R → Prop) (s : R) : Prop :=
  (∀ x, p x → x ≤ s) ∧ ∀ b, (∀ x, p x → x ≤ b) → s ≤ b

/-- Every nonempty set with an upper bound has a least one. -/
class Complete (R : Type) [LE R] : Prop where
  exists_isLUB {p : R → Prop} : (∃ x, p x) → (∃ b, ∀ x, p x → x ≤ b) → ∃ s, IsLUB p s

open Cauchy

/-- A Cauchy sequence of rationals. -/
abbrev Cauchy.Seq := {f : Nat → Rat // Close f f}

instance Cauchy.setoid : Setoid Cauchy.Seq :=
  ⟨fun f g => Close f.1 g.1, fun f => f.2, Close.symm, Close.trans⟩

/-- Cauchy sequences of rationals, up to having the same limit. -/
def Completion := Quotient Cauchy.setoid

namespace Completion

/-- The limit of a Cauchy sequence. -/
def mk (f : Cauchy.Seq) : Completion := Quotient.mk _ f

/-- The limit of a constant sequence. -/
def ofRat (a : Rat) : Completion := mk ⟨_, .const a⟩

@[elab_as_elim] theorem ind {p : Completion → Prop} (h : ∀ f, p (mk f)) : ∀ x, p x := Quotient.ind h

theorem sound {f g : Cauchy.Seq} (h : Close f.1 g.1) : mk f = mk g := Quotient.sound h

theorem mk_congr {f g : Cauchy.Seq} (h : ∀ i, f.1 i = g.1 i) : mk f = mk g :=
  congrArg mk (Subtype.ext (funext h))

/-! ### The ring and its order -/

instance : Add Completion := ⟨Quotient.lift₂ (fun f g : Cauchy.Seq => mk ⟨_, f.2.add g.2⟩)
  fun _ _ _ _ hf hg => sound (Close.add hf hg)⟩

instance : Mul Completion := ⟨Quotient.lift₂ (fun f g : Cauchy.Seq => mk ⟨_, f.2.mul g.2⟩)
  fun _ _ _ _ hf hg => sound (Close.mul hf hg)⟩

instance : Neg Completion :=
  ⟨Quotient.lift (fun f : Cauchy.Seq => mk ⟨_, f.2.neg⟩) fun _ _ h => sound (Close.neg h)⟩

instance : LE Completion := ⟨Quotient.lift₂ (fun f g : Cauchy.Seq => Below f.1 g.1)
  fun _ _ _ _ hf hg =>
    propext ⟨fun h => (hf.2.trans h).trans hg.1, fun h => (hf.1.trans h).trans hg.2⟩⟩

instance : LT Completion := ⟨fun x y => ¬y ≤ x⟩

instance : Lean.Grind.CommRing Completion where
  natCast := ⟨fun n => ofRat n⟩
  intCast := ⟨fun n => ofRat n⟩
  ofNat n := ⟨ofRat n⟩
  sub x y := x + -y
  nsmul := ⟨fun n x => ofRat n * x⟩
  zsmul := ⟨fun n x => ofRat n * x⟩
  npow := ⟨fun x n => n.repeat (· * x) (ofRat 1)⟩
  add_zero := ind fun _ => mk_congr fun _ => Rat.add_zero _
  add_comm := ind fun _ => ind fun _ => mk_congr fun _ => Rat.add_comm _ _
  add_assoc := ind fun _ => ind fun _ => ind fun _ => mk_congr fun _ => Rat.add_assoc _ _ _
  mul_comm := ind fun _ => ind fun _ => mk_congr fun _ => Rat.mul_comm _ _
  mul_assoc := ind fun _ => ind fun _ => ind fun _ => mk_congr fun _ => Rat.mul_assoc _ _ _
  mul_one := ind fun _ => mk_congr fun _ => Rat.mul_one _
  one_mul := ind fun _ => mk_congr fun _ => Rat.one_mul _
  left_distrib := ind fun _ => ind fun _ => ind fun _ => mk_congr fun _ => Rat.mul_add _ _ _
  right_distrib := ind fun _ => ind fun _ => ind fun _ => mk_congr fun _ => Rat.add_mul _ _ _
  zero_mul := ind fun _ => mk_congr fun _ => Rat.zero_mul _
  mul_zero := ind fun _ => mk_congr fun _ => Rat.mul_zero _
  neg_add_cancel := ind fun _ => mk_congr fun _ => Rat.neg_add_cancel _
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  ofNat_succ n := mk_congr fun _ => Rat.natCast_add n 1
  neg_zsmul n := ind fun _ => mk_congr fun _ => Rat.neg_mul n _
  intCast_neg _ := rfl

instance : Std.IsLinearOrder Completion where
  le_refl := ind fun f => f.2.1
  le_trans := ind fun _ => ind fun _ => ind fun _ => Below.trans
  le_antisymm := ind fun _ => ind fun _ h h' => sound ⟨h, h'⟩
  le_total := ind fun f => ind fun g => Classical.or_iff_not_imp_left.2 fun h ε _ =>
    have ⟨_, _, h⟩ := exists_margin f.2.1 g.2.1 h
    h.mono (by grind)

instance : Std.LawfulOrderLT Completion where
  lt_iff _ _ := ⟨fun h => ⟨Std.le_total.resolve_left h, h⟩, And.right⟩

theorem ofRat_le {a b : Rat} : ofRat a ≤ ofRat b ↔ a ≤ b := below_const

private theorem add_le_add_right : ∀ x y z : Completion, x ≤ y → x + z ≤ y + z :=
  ind fun _ => ind fun _ => ind fun h hfg => Below.add hfg h.2.1

instance : Lean.Grind.OrderedAdd Completion where
  add_le_left_iff {x y} z := ⟨add_le_add_right x y z, fun h => by
    have := add_le_add_right _ _ (-z) h
    rwa [show x + z + -z = x by grind, show y + z + -z = y by grind] at this⟩

private theorem exists_le_of_pos {f : Cauchy.Seq} (h : 0 < mk f) :
    ∃ δ > 0, Eventually fun i _ => δ ≤ f.1 i :=
  have ⟨δ, hδ, h⟩ := exists_margin f.2.1 (Close.const 0).1 h
  ⟨δ, hδ, h.swap.mono (by grind)⟩

private theorem mul_pos' : ∀ x y : Completion, 0 < x → 0 < y → 0 < x * y :=
  ind fun f => ind fun g hf hg (h : Below (fun i => f.1 i * g.1 i) fun _ => 0) => by
    obtain ⟨δ, hδ, hf⟩ := exists_le_of_pos hf
    obtain ⟨ε, hε, hg⟩ := exists_le_of_pos hg
    have := mul_pos hδ hε
    obtain ⟨i, ⟨hf, hg⟩, _⟩ := ((hf.and hg).and (h (δ * ε / 2) (by grind))).witness
    have := mul_le_mul hf hg (le_of_lt hε) (by grind)
    grind

private theorem mul_lt_mul {x y z : Completion} (h : x < y) (hz : 0 < z) : z * x < z * y := by
  have := mul_pos' z (y - x) hz (by grind)
  rw [show z * (y - x) = z * y - z * x by grind] at this
  exact Lean.Grind.OrderedAdd.sub_pos_iff.1 this

instance : Lean.Grind.OrderedRing Completion where
  zero_lt_one := mt ofRat_le.1 (by decide)
  mul_lt_mul_of_pos_left := mul_lt_mul
  mul_lt_mul_of_pos_right {_ _ z} h hz := by
    simpa only [Lean.Grind.CommSemiring.mul_comm z] using mul_lt_mul h hz

/-! ### The field -/

private theorem exists_inv_of_pos : ∀ x : Completion, 0 < x → ∃ y, x * y = 1 := ind fun f hf => by
  obtain ⟨δ, hδ, h⟩ := exists_le_of_pos hf
  refine ⟨mk ⟨_, f.2.inv hδ h⟩, sound (.of_abs_le fun ε _ => h.mono fun i _ _ => ?_)⟩
  show |f.1 i * (f.1 i)⁻¹ - 1| ≤ ε
  rw [Rat.mul_inv_cancel _ (by grind)]
  grind

private theorem exists_inv (x : Completion) : ∃ y, (x = 0 → y = 0) ∧ (x ≠ 0 → x * y = 1) := by
  rcases Lean.Grind.LinearOrder.trichotomy x 0 with h | h | h
  · obtain ⟨y, _⟩ := exists_inv_of_pos (-x) (by grind)
    exact ⟨-y, by grind⟩
  · exact ⟨0, by grind⟩
  · obtain ⟨y, _⟩ := exists_inv_of_pos x h
    exact ⟨y, by grind⟩

noncomputable instance : Inv Completion := ⟨fun x => (exists_inv x).choose⟩

private theorem inv_zero : (0 : Completion)⁻¹ = 0 := (exists_inv 0).choose_spec.1 rfl

private theorem mul_inv_cancel {x : Completion} : x ≠ 0 → x * x⁻¹ = 1 :=
  (exists_inv x).choose_spec.2

private theorem inv_inv (x : Completion) : x⁻¹⁻¹ = x := by
  have := @mul_inv_cancel x
  have := @mul_inv_cancel x⁻¹
  grind [inv_zero]

open Classical in
noncomputable instance : OrderedField Completion where
  div x y := x * y⁻¹
  zpow := ⟨fun x n => if 0 ≤ n then x ^ n.natAbs else (x ^ n.natAbs)⁻¹⟩
  min x y := if x ≤ y then x else y
  max x y := if x ≤ y then y else x
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := by grind
  inv_zero := inv_zero
  mul_inv_cancel := mul_inv_cancel
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg x
    | 0 => show (1 : Completion) = 1⁻¹ by have := @mul_inv_cancel 1; grind
    | (_ + 1 : Nat) => rfl
    | .negSucc _ => (inv_inv _).symm
  min_def _ _ := rfl
  max_def _ _ := rfl

/-! ### Completeness -/

private theorem exists_le_ofRat : ∀ x : Completion, ∃ a, x ≤ ofRat a := ind fun f =>
  have ⟨B, _, h⟩ := f.2.bounded
  ⟨B, fun _ _ => h.mono (by grind)⟩

instance : Archimedean Completion where
  exists_nat_gt x :=
    have ⟨a, ha⟩ := exists_le_ofRat x
    have ⟨n, hn⟩ := exists_nat_gt a
    ⟨n, lt_of_le_of_lt ha (mt ofRat_le.1 (not_le.2 hn))⟩

private theorem le_mk {u : Cauchy.Seq} : ∀ x, (∀ k, x ≤ ofRat (u.1 k)) → x ≤ mk u :=
  ind fun f h ε _ => by
    obtain ⟨k, hk⟩ := (Eventually.of_forall fun _ _ => trivial).comp (u.2.1 (ε / 2) (by grind))
    exact (hk.and (h k (ε / 2) (by grind))).mono (by grind)

/-- A rational upper bound of `p` that is no longer one when lowered by `δ`. -/
private theorem exists_tight {p : Completion → Prop} {x b : Completion} (hx : p x)
    (hb : ∀ x, p x → x ≤ b) {δ : Rat} (hδ : 0 < δ) :
    ∃ a, (∀ x, p x → x ≤ ofRat a) ∧ ¬∀ x, p x → x ≤ ofRat (a - δ) := by
  obtain ⟨hi, hhi⟩ := exists_le_ofRat b
  obtain ⟨lo, hlo⟩ := exists_le_ofRat (1 - x)
  obtain ⟨n, hn⟩ := exists_nat_gt ((hi + lo) / δ)
  rw [div_lt_iff hδ] at hn
  have start : ¬∀ x, p x → x ≤ ofRat ((0 : Nat) * δ - lo) := fun h => by
    have : x ≤ -ofRat lo := le_trans (h x hx) (ofRat_le (b := -lo).2 (by grind))
    clear h hb
    grind
  obtain ⟨k, hk, hk'⟩ := exists_not_and_succ (n := n)
    (p := fun n : Nat => ∀ x, p x → x ≤ ofRat (n * δ - lo)) start
    fun x hx => le_trans (hb x hx) (le_trans hhi (ofRat_le.2 (by grind)))
  exact ⟨_, hk', by rwa [show (k + 1 : Nat) * δ - lo - δ = k * δ - lo by grind]⟩

private theorem eventually_inv_le {ε : Rat} (hε : 0 < ε) :
    Eventually fun i _ => 1 / ((i : Rat) + 1) ≤ ε := by
  obtain ⟨N, hN⟩ := exists_nat_gt (1 / ε)
  refine ⟨N, fun i _ hi _ => ?_⟩
  dsimp only
  rw [div_le_iff (by positivity), mul_comm, ← div_le_iff hε]
  have := Rat.natCast_le_natCast.2 hi
  generalize 1 / ε = c at *
  grind

instance : Complete Completion where
  exists_isLUB {p} := fun ⟨_, hx⟩ ⟨_, hb⟩ => by
    obtain ⟨δ, hpos, hδ⟩ :
        ∃ δ : Nat → Rat, (∀ i, 0 < δ i) ∧ ∀ ε > 0, Eventually fun i _ => δ i ≤ ε :=
      ⟨_, fun _ => by positivity, @eventually_inv_le⟩
    obtain ⟨u, hu⟩ := Classical.axiomOfChoice fun i => exists_tight hx hb (hpos i)
    have near (b) (hb : ∀ x, p x → x ≤ b) (i) : ofRat (u i - δ i) ≤ b :=
      (le_total _ _).resolve_right fun h => (hu i).2 fun x hx => le_trans (hb x hx) h
    have cauchy : Below u u := fun ε hε => (hδ ε hε).mono fun i j _ => by
      have := ofRat_le.1 (near _ (hu j).1 i)
      clear near hu
      grind
    refine ⟨mk ⟨u, cauchy, cauchy⟩, fun x hx => le_mk x fun k => (hu k).1 x hx,
      ind fun g hg ε _ => ?_⟩
    have hε : 0 < ε / 3 := by grind
    obtain ⟨k, hk⟩ := (cauchy _ hε).comp (hδ _ hε)
    have hg := near _ hg k _ hε
    clear near hu
    exact (hk.and hg).mono (by grind)

end Completion

end RLBounds
