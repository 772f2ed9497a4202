import RLBounds.Foundation.Archimedean

/-!
# Cauchy sequences of rationals

One relation does two jobs: `Close f f` says that `f` is a Cauchy sequence, and `Close f g` that
`f` and `g` have the same limit. So one lemma for each operation shows both that it keeps sequences
Cauchy and that it respects limits.

## Main definitions

* `Cauchy.Close`: late terms of two sequences are arbitrarily close.
* `Cauchy.Below`: the limit of one sequence is at most that of the other.
-/

namespace RLBounds.Cauchy

variable {p q : Nat → Nat → Prop} {f f' g g' h : Nat → Rat}

/-- `p i j` holds for all large `i` and `j`. -/
def Eventually (p : Nat → Nat → Prop) : Prop := ∃ N, ∀ i j, N ≤ i → N ≤ j → p i j

namespace Eventually

theorem of_forall (h : ∀ i j, p i j) : Eventually p := ⟨0, fun i j _ _ => h i j⟩

theorem mono : Eventually p → (∀ i j, p i j → q i j) → Eventually q
  | ⟨N, h⟩, hpq => ⟨N, fun i j hi hj => hpq i j (h i j hi hj)⟩

theorem swap : Eventually p → Eventually fun i j => p j i
  | ⟨N, h⟩ => ⟨N, fun i j hi hj => h j i hj hi⟩

theorem diag : Eventually p → Eventually fun i _ => p i i
  | ⟨N, h⟩ => ⟨N, fun i _ hi _ => h i i hi hi⟩

theorem and : Eventually p → Eventually q → Eventually fun i j => p i j ∧ q i j
  | ⟨M, hp⟩, ⟨N, hq⟩ =>
    ⟨M + N, fun i j _ _ => ⟨hp i j (by omega) (by omega), hq i j (by omega) (by omega)⟩⟩

/-- One late index serves as the middle term for all others. -/
theorem comp : Eventually p → Eventually q → ∃ k, Eventually fun i j => p i k ∧ q k j
  | ⟨M, hp⟩, ⟨N, hq⟩ =>
    ⟨M + N, M + N, fun i j _ _ => ⟨hp i _ (by omega) (by omega), hq _ j (by omega) (by omega)⟩⟩

theorem witness : Eventually p → ∃ i, p i i
  | ⟨N, h⟩ => ⟨N, h N N N.le_refl N.le_refl⟩

end Eventually

/-- The limit of `f` is at most the limit of `g`. -/
def Below (f g : Nat → Rat) : Prop := ∀ ε > 0, Eventually fun i j => f i ≤ g j + ε

/-- Late terms of `f` and of `g` are arbitrarily close. -/
def Close (f g : Nat → Rat) : Prop := Below f g ∧ Below g f

theorem Below.trans (hfg : Below f g) (hgh : Below g h) : Below f h := fun ε _ =>
  have ⟨_, hk⟩ := (hfg (ε / 2) (by grind)).comp (hgh (ε / 2) (by grind))
  hk.mono (by grind)

theorem Below.add (hf : Below f f') (hg : Below g g') :
    Below (fun i => f i + g i) (fun i => f' i + g' i) := fun ε _ =>
  ((hf (ε / 2) (by grind)).and (hg (ε / 2) (by grind))).mono (by grind)

theorem Below.neg (h : Below f g) : Below (fun i => -g i) (fun i => -f i) := fun ε hε =>
  (h ε hε).swap.mono (by grind)

theorem below_const {a b : Rat} : Below (fun _ => a) (fun _ => b) ↔ a ≤ b :=
  ⟨fun h => not_lt.1 fun _ => by have := (h ((a - b) / 2) (by grind)).witness; grind,
    fun _ _ _ => .of_forall (by grind)⟩

/-- Of two Cauchy sequences, one is below the other or keeps a margin above it. -/
theorem exists_margin (hf : Below f f) (hg : Below g g) (h : ¬Below f g) :
    ∃ δ > 0, Eventually fun i j => g i + δ ≤ f j := by
  obtain ⟨ε, hε, h⟩ : ∃ ε > 0, ¬Eventually fun i j => f i ≤ g j + ε := by simpa [Below] using h
  obtain ⟨N, hN⟩ := (hf (ε / 3) (by grind)).and (hg (ε / 3) (by grind))
  obtain ⟨m, n, hm, hn, _⟩ : ∃ m n, N ≤ m ∧ N ≤ n ∧ ¬f m ≤ g n + ε :=
    Classical.byContradiction fun _ => h ⟨N, by grind⟩
  refine ⟨ε / 3, by grind, N, fun i j hi hj => ?_⟩
  have := (hN m j hm hj).1
  have := (hN i n hi hn).2
  clear hN
  grind

namespace Close

theorem symm (h : Close f g) : Close g f := ⟨h.2, h.1⟩
theorem trans (hf : Close f g) (hg : Close g h) : Close f h := ⟨hf.1.trans hg.1, hg.2.trans hf.2⟩
theorem const (a : Rat) : Close (fun _ => a) (fun _ => a) := and_self_iff.2 (below_const.2 le_rfl)
theorem neg (h : Close f g) : Close (fun i => -f i) (fun i => -g i) := ⟨h.2.neg, h.1.neg⟩

theorem add (hf : Close f f') (hg : Close g g') :
    Close (fun i => f i + g i) (fun i => f' i + g' i) := ⟨hf.1.add hg.1, hf.2.add hg.2⟩

theorem abs_le (h : Close f g) {ε : Rat} (hε : 0 < ε) : Eventually fun i j => |f i - g j| ≤ ε :=
  ((h.1 ε hε).and (h.2 ε hε).swap).mono (by grind)

theorem of_abs_le (h : ∀ ε > 0, Eventually fun i j => |f i - g j| ≤ ε) : Close f g :=
  ⟨fun ε hε => (h ε hε).mono (by grind), fun ε hε => (h ε hε).swap.mono (by grind)⟩

theorem bounded (h : Close f g) : ∃ B > 0, Eventually fun i _ => |f i| ≤ B :=
  have ⟨k, hk⟩ := (h.abs_le zero_lt_one).comp (h.abs_le zero_lt_one)
  ⟨|g k| + 1, by grind, hk.mono fun _ _ h => by have := h.1; clear h; grind⟩

theorem mul (hf : Close f f') (hg : Close g g') :
    Close (fun i => f i * g i) (fun i => f' i * g' i) := by
  obtain ⟨B, hB, hfB⟩ := hf.bounded
  obtain ⟨C, hC, hgC⟩ := hg.symm.bounded
  refine of_abs_le fun ε hε => ?_
  have hδ : 0 < ε / (B + C) := by positivity
  refine ((hfB.and hgC.swap).and ((hf.abs_le hδ).and (hg.abs_le hδ))).mono ?_
  intro i j ⟨⟨hfB, hgC⟩, hf, hg⟩
  calc |f i * g i - f' j * g' j| = |f i * (g i - g' j) + g' j * (f i - f' j)| :=
        congrArg abs (by rw [mul_sub, mul_sub]; clear hfB hgC hf hg; grind only)
    _ ≤ |f i| * |g i - g' j| + |g' j| * |f i - f' j| := by simp only [← abs_mul, abs_add_le]
    _ ≤ B * (ε / (B + C)) + C * (ε / (B + C)) :=
        add_le_add (mul_le_mul hfB hg (abs_nonneg _) (le_of_lt hB))
          (mul_le_mul hgC hf (abs_nonneg _) (le_of_lt hC))
    _ = ε := by rw [← add_mul, mul_comm, div_mul_cancel₀ _ (by positivity)]

theorem inv (hf : Close f f) {δ : Rat} (hδ : 0 < δ) (h : Eventually fun i _ => δ ≤ f i) :
    Close (fun i => (f i)⁻¹) (fun i => (f i)⁻¹) := by
  refine and_self_iff.2 fun ε hε => ((h.and h.swap).and (hf.1 (ε * (δ * δ)) ?_).swap).mono ?_
  · positivity
  intro i j ⟨⟨hi, hj⟩, hij⟩
  have := mul_le_mul_of_nonneg_left (mul_le_mul hi hj (le_of_lt hδ) (by grind)) (le_of_lt hε)
  have : (f j - f i) / (f i * f j) ≤ ε := (div_le_iff (by positivity)).2 (by grind)
  rw [show (f j - f i) / (f i * f j) = (f i)⁻¹ - (f j)⁻¹ by grind] at this
  grind

end Close

end RLBounds.Cauchy
