import RLBounds.Foundation.Exp
import RLBounds.Foundation.Real.Exponential

/-!
# The real numbers

`Real` is the completion of the rationals by Cauchy sequences. Its operations are sealed: all that
a proof can know of them is that they make a complete ordered field with `exp` and `log`, which
determines them up to isomorphism. So neither the elaborator nor the kernel ever unfolds a real
number into a sequence.

## Main results

* `ExpField Real`.
* `Real.exists_isLUB`: the least-upper-bound property.
-/

namespace RLBounds

/-- The real numbers. -/
def Real : Type := Completion

/-- The field of `Completion` with its `exp` and `log`, and the proof that it is complete. -/
noncomputable opaque Real.sealed : {_field : ExpField Real // Complete Real} :=
  ⟨Complete.expField (R := Completion), (inferInstance : Complete Completion)⟩

attribute [irreducible] Real

noncomputable instance : ExpField Real := Real.sealed.1

instance : Inhabited Real := ⟨by unfold Real; exact Completion.ofRat 0⟩

/-- Every nonempty set of reals with an upper bound has a least one. -/
theorem Real.exists_isLUB {p : Real → Prop} (hne : ∃ x, p x) (hbdd : ∃ b, ∀ x, p x → x ≤ b) :
    ∃ s, IsLUB p s :=
  Real.sealed.2.exists_isLUB hne hbdd

end RLBounds
