import RLBounds.Regret.Families

/-!
# Routes in the tree

## Main results

* `exists_distance`: in a tree of height `h`, every bad state is within `2 h` steps of every other.
-/

namespace RLBounds.Regret

variable {S A s t r h k l : Nat}

theorem route_lt (hs : s < S) (a : Nat) : route S A s a < S := by
  have := Nat.div_le_self (s / 2 - 1) (arity A)
  unfold route
  split <;> split <;> omega

theorem route_mod_two (hs : s % 2 = 0) (a : Nat) : route S A s a % 2 = 0 := by
  have : arity A * s % 2 = 0 := by simp [Nat.mul_mod, hs]
  unfold route
  split <;> split <;> omega

/-- `Within S A k s t`: at most `k` routing actions lead from `s` to `t`. -/
private inductive Within (S A : Nat) : Nat → Nat → Nat → Prop
  | refl (k s : Nat) : Within S A k s s
  | step {k s t a : Nat} : a ≤ arity A → Within S A k (route S A s a) t → Within S A (k + 1) s t

private theorem Within.add (hw : Within S A k s t) (l : Nat) : Within S A (k + l) s t := by
  induction hw with
  | refl => exact .refl _ _
  | step ha _ ih => exact Nat.add_right_comm .. ▸ .step ha ih

private theorem Within.trans (hw : Within S A k s r) (hw' : Within S A l r t) :
    Within S A (k + l) s t := by
  induction hw with
  | refl => exact Nat.add_comm .. ▸ hw'.add _
  | step ha _ ih => exact Nat.add_right_comm .. ▸ .step ha (ih hw')

/-- The first `arity A ^ h` nodes have depth at most `h`. -/
private theorem within_root (hb : 0 < arity A) (hs : s < S) (heven : s % 2 = 0)
    (hh : s / 2 < arity A ^ h) : Within S A h s 0 ∧ Within S A h 0 s := by
  induction h generalizing s with
  | zero =>
    obtain rfl : s = 0 := by rw [Nat.pow_zero] at hh; omega
    exact ⟨.refl _ _, .refl _ _⟩
  | succ h ih =>
    by_cases hroot : s = 0
    · exact hroot ▸ ⟨.refl _ _, .refl _ _⟩
    have hup : route S A s (arity A) = 2 * ((s / 2 - 1) / arity A) := by
      rw [route, if_neg (by omega), if_neg (by omega)]
    have hslot := Nat.mod_lt (s / 2 - 1) hb
    have hdown : route S A (route S A s (arity A)) ((s / 2 - 1) % arity A) = s := by
      have := Nat.div_add_mod (s / 2 - 1) (arity A)
      rw [hup, route, if_pos hslot, Nat.mul_left_comm, if_pos] <;> omega
    have hparent : (s / 2 - 1) / arity A < arity A ^ h :=
      (Nat.div_lt_iff_lt_mul hb).2 (by rw [← Nat.pow_succ]; exact Nat.sub_lt_of_lt hh)
    obtain ⟨up, down⟩ := ih (route_lt (A := A) hs (arity A)) (route_mod_two heven _) (by omega)
    exact ⟨.step (Nat.le_refl _) up,
      down.trans (.step (Nat.le_of_lt hslot) (hdown.symm ▸ .refl 0 s))⟩

/-- If `P` holds somewhere, it holds at a least `k`. -/
private theorem exists_least (P : Nat → Prop) : ∃ k, ∀ l, P l → P k ∧ k ≤ l := by
  refine Classical.byContradiction fun hnone => ?_
  have hnever (k) : ¬P k := Nat.strongRecOn (motive := (¬P ·)) k fun k ih hk =>
    hnone ⟨k, fun l hl => ⟨hk, Nat.not_lt.1 fun hlt => ih l hlt hl⟩⟩
  exact hnone ⟨0, fun l hl => absurd hl (hnever l)⟩

/-- The number of routing steps to the bad state `t`: it is at most `2 h`, and some routing action
lowers it everywhere but at `t`. -/
theorem exists_distance (hA : 3 ≤ A) (hh : S ≤ 2 * arity A ^ h) (ht : t < S) (heven : t % 2 = 0) :
    ∃ d : Nat → Nat, ∀ s < S, s % 2 = 0 →
      d s ≤ 2 * h ∧ (s ≠ t → ∃ a : Fin A, a.val ≤ arity A ∧ d (route S A s a) + 1 ≤ d s) := by
  obtain ⟨hb, hbA⟩ : 0 < arity A ∧ arity A < A := by unfold arity; omega
  obtain ⟨d, hd⟩ := Classical.axiomOfChoice fun s => exists_least (Within S A · s t)
  refine ⟨d, fun s hs hbad => ?_⟩
  obtain ⟨hwithin, hle⟩ := hd s (h + h)
    ((within_root hb hs hbad (by omega)).1.trans (within_root hb ht heven (by omega)).2)
  refine ⟨by omega, fun hne => ?_⟩
  generalize d s = k at hwithin
  cases hwithin with
  | refl => exact absurd rfl hne
  | @step _ _ _ a ha hrest => exact ⟨⟨a, by omega⟩, ha, Nat.succ_le_succ (hd _ _ hrest).2⟩

end RLBounds.Regret
