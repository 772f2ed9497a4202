import RLBounds.Regret.Law

/-!
# Renaming states

## Main definitions

* `M.Defeats L s D T B`: `M` has diameter at most `D`, and `L`'s regret from `s` exceeds `B`.

## Main results

* `exists_defeats_of_start`: a lower bound from one start state holds from every start state.
-/

namespace RLBounds.Regret

variable {R : Type} [OrderedField R] {S A T : Nat} {σ : Fin S → Fin S}

/-- `M` is an MDP of diameter at most `D`, in which the expected regret of `L` over `T` steps from
`s` exceeds `B`. -/
def BernoulliMDP.Defeats (M : BernoulliMDP R S A) (L : Learner R S A) (s : Fin S) (D : R) (T : Nat)
    (B : R) : Prop :=
  M.IsValid ∧ M.DiameterLE D ∧ ∃ ρ, M.HasGain s ρ ∧ B < M.regret L s ρ T

private def History.rename (σ : Fin S → Fin S) : History S A → History S A
  | start s => start (σ s)
  | step h a paid n => step (h.rename σ) a paid (σ n)

private def Learner.rename (σ : Fin S → Fin S) (L : Learner R S A) : Learner R S A where
  act h := L.act (h.rename σ)
  isDistribution _ := L.isDistribution _

private def BernoulliMDP.rename (σ : Fin S → Fin S) (M : BernoulliMDP R S A) :
    BernoulliMDP R S A where
  reward s := M.reward (σ s)
  transition s a n := M.transition (σ s) a (σ n)

private theorem History.state_rename (h : History S A) : (h.rename σ).state = σ h.state := by
  cases h <;> rfl

private theorem History.reward_rename (h : History S A) : (h.rename σ).reward = (h.reward : R) := by
  induction h <;> simp [rename, reward, *]

section

variable (hσ : ∀ s, σ (σ s) = s) {M : BernoulliMDP R S A} {s : Fin S}
include hσ

private theorem History.avoids_rename (h : History S A) :
    (h.rename σ).avoids s = h.avoids (σ s) := by
  have hswap (n) : σ n = s ↔ n = σ s := by grind
  induction h <;> simp [rename, avoids, *]

private theorem Learner.rename_rename (L : Learner R S A) : (L.rename σ).rename σ = L := by
  have (h : History S A) : (h.rename σ).rename σ = h := by
    induction h <;> simp [History.rename, *]
  simp [rename, this]

private theorem sum_rename (f : Fin S → R) : ∑ n, f (σ n) = ∑ n, f n := by
  have hswap (m n) : σ m = n ↔ σ n = m := by grind
  calc ∑ m, f (σ m) = ∑ m, ∑ n, if σ m = n then f n else 0 := by simp
    _ = ∑ n, ∑ m, if σ n = m then f n else 0 :=
      (sum_comm _).trans (sum_congr fun n => sum_congr fun m => by simp only [hswap m n])
    _ = ∑ n, f n := by simp

namespace BernoulliMDP

private theorem expect_rename (L : Learner R S A) (f : History S A → R) :
    (M.rename σ).expect L s T f = M.expect (L.rename σ) (σ s) T fun h => f (h.rename σ) := by
  induction T generalizing f with
  | zero => simp [History.rename, hσ]
  | succ T ih =>
    rw [expect_succ, expect_succ, ih]
    refine expect_congr fun h => sum_congr fun a => ?_
    rw [← sum_rename hσ]
    simp only [rename, Learner.rename, History.rename, History.state_rename, hσ]

private theorem HasGain.rename {ρ : R} (h : M.HasGain (σ s) ρ) : (M.rename σ).HasGain s ρ where
  le L := by simpa only [expect_rename hσ, History.reward_rename] using h.le (L.rename σ)
  ge := h.ge.elim fun L hL => ⟨L.rename σ, by
    simpa only [expect_rename hσ, History.reward_rename, L.rename_rename hσ] using hL⟩

private theorem DiameterLE.rename {D : R} (h : M.DiameterLE D) : (M.rename σ).DiameterLE D :=
  fun s target hne => (h (σ s) (σ target) (by grind)).elim fun L hL => ⟨L.rename σ, by
    simpa only [expect_rename hσ, History.avoids_rename hσ, L.rename_rename hσ] using hL⟩

private theorem IsValid.rename (h : M.IsValid) : (M.rename σ).IsValid where
  reward_mem _ := h.reward_mem _
  isDistribution s a := ⟨fun _ => (h.isDistribution _ a).nonneg _,
    (sum_rename hσ _).trans (h.isDistribution (σ s) a).sum_eq_one⟩

end BernoulliMDP

end

/-- Swap the names of `root` and `s`, in the MDP and in what the learner sees. -/
theorem exists_defeats_of_start {D B : R} {root : Fin S}
    (h : ∀ L, ∃ M : BernoulliMDP R S A, M.Defeats L root D T B) (L : Learner R S A) (s : Fin S) :
    ∃ M : BernoulliMDP R S A, M.Defeats L s D T B := by
  obtain ⟨σ, hσ, rfl⟩ : ∃ σ : Fin S → Fin S, (∀ n, σ (σ n) = n) ∧ σ s = root :=
    ⟨fun n => if n = s then root else if n = root then s else n, by grind, if_pos rfl⟩
  obtain ⟨M, hM, hD, ρ, hρ, hB⟩ := h (L.rename σ)
  refine ⟨M.rename σ, hM.rename hσ, hD.rename hσ, ρ, hρ.rename hσ, ?_⟩
  simpa only [BernoulliMDP.regret, BernoulliMDP.expect_rename hσ, History.reward_rename] using hB

end RLBounds.Regret
