import RLBounds.Foundation.Tactic

/-!
# Archimedean fields

## Main definitions and results

* `natFloor`, `natCeil`: rounding to a natural number.
* `exists_pow_lt`: powers of a number above one are unbounded.
* `le_of_forall_le_add_div`, `le_of_forall_le_add_div_two_pow`: limits, stated as inequalities.
-/

namespace RLBounds

instance : Archimedean Rat where
  exists_nat_gt x := ⟨(x.floor + 1).toNat, lt_of_lt_of_le x.lt_floor_add_one <|
    Rat.intCast_le_intCast.2 (Int.self_le_toNat _)⟩

/-- A property that fails at zero and holds somewhere starts to hold at some successor. -/
theorem exists_not_and_succ {p : Nat → Prop} (h : ¬p 0) : ∀ {n}, p n → ∃ k, ¬p k ∧ p (k + 1)
  | 0, hn => absurd hn h
  | n + 1, hn => (Classical.em (p n)).elim (exists_not_and_succ h) fun h' => ⟨n, h', hn⟩

variable {R : Type} [OrderedField R] [Archimedean R] {a b c x : R} {n : Nat}

theorem exists_pow_lt (x : R) (ha : 1 < a) : ∃ n : Nat, x < a ^ n := by
  obtain ⟨n, hn⟩ := exists_nat_gt (x / (a - 1))
  rw [div_lt_iff (sub_pos.2 ha)] at hn
  have := one_add_mul_le_pow (a := a - 1) (by grind) n
  rw [show 1 + (a - 1) = a by grind] at this
  exact ⟨n, by grind⟩

theorem le_of_forall_le_add_div (h : ∀ n : Nat, 0 < n → a ≤ b + c / n) : a ≤ b :=
  not_lt.1 fun hba => by
    obtain ⟨n, hn⟩ := exists_nat_gt (c / (a - b))
    have hn : c / (a - b) < (n + 1 : Nat) := lt_trans hn (cast_lt.2 n.lt_succ_self)
    rw [div_lt_iff (sub_pos.2 hba), mul_comm, ← div_lt_iff (cast_pos.2 n.succ_pos)] at hn
    have := h (n + 1) n.succ_pos
    generalize c / (n + 1 : Nat) = d at *
    grind

theorem le_of_forall_le_add_div_two_pow (h : ∀ k : Nat, a ≤ b + c / 2 ^ k) : a ≤ b := by
  refine le_of_forall_le_add_div (c := |c|) fun n hn => le_trans (h n) (add_le_add le_rfl ?_)
  have : (n : R) ≤ 2 ^ n := by simpa using (cast_le (R := R)).2 (Nat.le_of_lt n.lt_two_pow_self)
  exact div_le_div (abs_nonneg c) (le_abs_self c) (cast_pos.2 hn) this

private theorem exists_floor (x : R) : ∃ n : Nat, (n = 0 ∨ n ≤ x) ∧ x < n + 1 := by
  by_cases h : x < (0 : Nat)
  · exact ⟨0, .inl rfl, by grind⟩
  · obtain ⟨_, hn⟩ := exists_nat_gt x
    obtain ⟨k, hk, hk'⟩ := exists_not_and_succ (p := fun n : Nat => x < n) h hn
    exact ⟨k, .inr (not_lt.1 hk), cast_succ (R := R) k ▸ hk'⟩

/-- The greatest natural number that is at most `x`, and zero for negative `x`. -/
noncomputable def natFloor (x : R) : Nat := (exists_floor x).choose

theorem lt_natFloor_add_one (x : R) : x < natFloor x + 1 := (exists_floor x).choose_spec.2

theorem natFloor_le (h : 0 ≤ x) : natFloor x ≤ x :=
  (exists_floor x).choose_spec.1.elim (fun h0 => by rwa [natFloor, h0, cast_zero]) id

theorem le_natFloor (h : n ≤ x) : n ≤ natFloor x :=
  Nat.le_of_lt_succ <| (cast_lt (R := R)).1 <|
    cast_succ (R := R) _ ▸ lt_of_le_of_lt h (lt_natFloor_add_one x)

/-- The least natural number that is at least `x`. -/
noncomputable def natCeil (x : R) : Nat := if x ≤ natFloor x then natFloor x else natFloor x + 1

theorem le_natCeil (x : R) : x ≤ natCeil x := by
  unfold natCeil; split
  · assumption
  · exact cast_succ (R := R) _ ▸ le_of_lt (lt_natFloor_add_one x)

theorem natCeil_lt_add_one (h : 0 ≤ x) : natCeil x < x + 1 := by
  have := natFloor_le h
  unfold natCeil; split
  · grind
  · rw [cast_succ]; grind

end RLBounds
