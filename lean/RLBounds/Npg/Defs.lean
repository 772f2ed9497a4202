import RLBounds.Horizon.Defs

/-!
# Natural policy gradient

Exact NPG with the softmax parametrization and a constant step size `η`, from the uniform policy.

## Main definitions

* `softmax`, `sigmoid`.
* `npgLogit`, `npgPol`: the logits and the policy of iterate `t`.
* `cumulativeGap`: the sum of the gaps of the iterates before `T`.
-/

namespace RLBounds

variable {R : Type} [ExpField R] {H S A : Nat}

/-- The distribution proportional to `exp ∘ L`. -/
def softmax (L : Fin A → R) (a : Fin A) : R := exp (L a) / ∑ b, exp (L b)

/-- The logistic function. -/
def sigmoid (x : R) : R := 1 / (1 + exp (-x))

/-- The logits of NPG: `L₀ = 0` and `Lₜ₊₁ = Lₜ + η Q`, where `Q` is that of `softmax Lₜ`. -/
def npgLogit (M : MDP R H S A) (η : R) : Nat → Nat → Fin S → Fin A → R
  | 0 => fun _ _ _ => 0
  | t + 1 => fun h s a =>
    npgLogit M η t h s a + η * Q M (fun h s => softmax (npgLogit M η t h s)) h s a

/-- Iterate `t` of NPG with step size `η`. -/
def npgPol (M : MDP R H S A) (η : R) (t : Nat) : Policy R S A :=
  fun h s => softmax (npgLogit M η t h s)

/-- `C_T`, the sum of the gaps of iterates `0, …, T - 1`. -/
def cumulativeGap (M : MDP R H S A) (η : R) (T h : Nat) (s : Fin S) : R :=
  ∑ t < T, gap M (npgPol M η t) h s

end RLBounds
