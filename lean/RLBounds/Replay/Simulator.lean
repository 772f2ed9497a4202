import RLBounds.Horizon.Value
import RLBounds.Replay.Defs

/-!
# The interval simulator is sound

## Main results

* `Encloses.follow`, `Encloses.optimize`: the stages compute `V M π` and `Vstar M`.
* `Computes.stateValue`, `Computes.actionValue`: what they compute is enclosed.
* `Table.Has.npgLogits`, `Table.Has.npgPolicy`: NPG's logits and policies are enclosed.
-/

namespace RLBounds.Replay

variable {R : Type} [ExpField R] {H S A u h : Nat} {M : MDP R H S A} {model : Table Row}

/-- The list encloses `v`, where entries past its end count as zero. -/
def HasValues (u : Nat) (values : List Fixed) (v : Fin S → R) : Prop :=
  ∀ s : Fin S, (nth ⟨0, 0⟩ values s).Has u (v s)

/-- The stage encloses layer `h` of `M`, and its rule leads from `v (h + 1)` to `v h`. -/
def Stage.Has (stage : Stage) (u : Nat) (M : MDP R H S A) (v : Nat → Fin S → R) (h : Nat) : Prop :=
  stage.rows.Each (·.Has u M h) ∧ ∀ q : Grid Fixed,
    q.Each (fun X s a => X.Has u (M.backup (v (h + 1)) h s a)) → HasValues u (stage.rule q) (v h)

/-- The stages compute the values `v`. -/
structure Computes (u : Nat) (stages : List Stage) (M : MDP R H S A) (v : Nat → Fin S → R) where
  last : ∀ s, v (H + 1) s = 0
  each : Each (·.Has u M v) stages (List.range' 1 H)

private theorem le_of_mem_layers (hh : h ∈ List.range' 1 H) : h ≤ H := by
  have := List.mem_range'_1.1 hh
  omega

private theorem has_greatest [NeZero u] : ∀ {n : Nat} {f : Fin n → R} {ι : Type} {g : ι → R}
    {e : Fin n → ι} {xs : List Fixed}, (∀ i, g (e i) = f i) →
    Each (fun X i => X.Has u (g i)) xs (List.ofFn e) → (greatest xs).Has u (maxFin f)
  | 0, _, _, _, _, _, _, .nil => Fixed.has_zero
  | 1, f, _, _, _, _, hg, .cons hx .nil => by
    have := (hg 0 ▸ hx).max Fixed.has_zero
    rwa [le_antisymm (max_le le_rfl (hg 0 ▸ hx).nonneg) (le_max_left (f 0) 0)] at this
  | n + 2, _, _, _, _, _, hg, h => by
    rw [List.ofFn_succ] at h
    obtain _ | ⟨hx, h⟩ := h
    exact (hg 0 ▸ hx).max (has_greatest (fun i => hg i.succ) h)

/-! ### Backward induction -/

variable [NeZero u] {stages : List Stage} {v : Nat → Fin S → R}

theorem Row.Has.backup {row : Row} {next : List Fixed} {w : Fin S → R} {s : Fin S} {a : Fin A}
    (hrow : row.Has u M h s a) (hw : HasValues u next w) :
    (row.backup u next).Has u (M.backup w h s a) := by
  obtain ⟨reward, moves, hmoves, hsum⟩ := hrow
  rw [MDP.backup, hsum]
  exact .forced <| reward.add <| .rescale
    (hmoves.total fun _ _ ⟨e, hp⟩ => e ▸ hp.mulExact (hw _)) (Nat.pos_of_neZero u)

private theorem has_sweep (last : ∀ s, v (H + 1) s = 0) {n : Nat} (hn : h + n = H + 1)
    (each : Each (·.Has u M v) stages (List.range' h n)) :
    HasValues u (sweep u stages).1 (v h) ∧
      Each (fun q h => Grid.Each (fun X s a => X.Has u (M.backup (v (h + 1)) h s a)) q)
        (sweep u stages).2 (List.range' h n) := by
  induction n generalizing h stages with
  | zero =>
    cases each
    exact ⟨fun s => by rw [show h = H + 1 from hn, last]; exact Fixed.has_zero, .nil⟩
  | succ n ih =>
    obtain _ | ⟨⟨rows, rule⟩, each⟩ := each
    obtain ⟨next, later⟩ := ih (by omega) each
    have q : Grid.Each (fun X s a => Fixed.Has X u (M.backup (v (h + 1)) h s a)) _ :=
      Each.map rows fun _ _ _ row => Each.map row fun _ _ _ entry => entry.backup next
    exact ⟨rule _ q, .cons q later⟩

theorem Computes.stateValue (hv : Computes u stages M v) (h : Nat) (s : Fin S)
    (hh : 1 ≤ h ∧ h ≤ H + 1 := by decide) : (stateValue u stages h s).Has u (v h s) := by
  have each := hv.each.drop (h - 1)
  rw [List.drop_range', show 1 + (h - 1) * 1 = h by omega] at each
  exact (has_sweep hv.last (by omega) each).1 s

theorem Computes.table (hv : Computes u stages M v) :
    (sweep u stages).2.Has u H fun h => M.backup (v (h + 1)) h :=
  (has_sweep hv.last (Nat.add_comm 1 H) hv.each).2

omit [NeZero u] in
theorem Table.Has.entry {t : Table Fixed} {f : Nat → Fin S → Fin A → R} (ht : t.Has u H f) (h : Nat)
    (s : Fin S) (a : Fin A) (hh : 1 ≤ h ∧ h ≤ H := by decide) :
    (t.get ⟨0, 0⟩ h s a).Has u (f h s a) := Table.Each.get ht _ hh.1 hh.2 s a

theorem Computes.actionValue (hv : Computes u stages M v) (h : Nat) (s : Fin S) (a : Fin A)
    (hh : 1 ≤ h ∧ h ≤ H := by decide) :
    (actionValue u stages h s a).Has u (M.backup (v (h + 1)) h s a) := hv.table.entry h s a hh

private theorem has_average {shares q : List Fixed} {p f : Fin A → R}
    (hp : Each (fun X a => X.Has u (p a)) shares (List.finRange A))
    (hf : Each (fun X a => X.Has u (f a)) q (List.finRange A)) :
    (average u shares q).Has u (∑ a, p a * f a) := by
  have products := hp.zipWith (r'' := fun X a => Fixed.Has X (u * u) (p a * f a)) hf
    fun _ _ _ _ => Fixed.Has.mulExact
  rw [← sumList_finRange]
  exact .forced (.rescale (products.total fun _ _ => id) (Nat.pos_of_neZero u))

theorem Encloses.follow {policy : Table Fixed} {π : Policy R S A} (hM : Encloses u model M)
    (hπ : policy.Has u H π) : Computes u (follow u model policy) M (V M π) where
  last := M.V_last π
  each := Each.zipWith hM hπ fun _ _ h hh rows shares => ⟨rows, fun _ q =>
    Each.nth_fin (r := fun X s => Fixed.Has X u (V M π h s)) (Each.zipWith shares q
      fun _ _ s _ hp hq => M.V_eq_sum_Q π (le_of_mem_layers hh) s ▸ has_average hp hq) _⟩

theorem Encloses.optimize (hM : Encloses u model M) : Computes u (optimize model) M (Vstar M) where
  last := M.Vstar_last
  each := Each.map hM fun _ h hh rows => ⟨rows, fun _ q =>
    Each.nth_fin (r := fun X s => Fixed.Has X u (Vstar M h s)) (Each.map q fun _ s _ hq =>
      M.Vstar_eq_maxFin (le_of_mem_layers hh) s ▸ (has_greatest (fun _ => rfl) hq).forced) _⟩

/-! ### Policies -/

omit [NeZero u] in
theorem has_uniformPol (u : Nat) (M : MDP R H S A) :
    Table.Has (.ofFn H fun _ (_ : Fin S) (_ : Fin A) => Fixed.div ⟨u, u⟩ A) u H (uniformPol M) :=
  Table.each_ofFn fun _ _ _ => Fixed.Has.div (by simp [Fixed.Has]) A

private theorem softmax_eq_shifted (L : Fin A → R) (c : R) (a : Fin A) :
    softmax L a = exp (L a - c) / ∑ b, exp (L b - c) := by
  simp only [softmax, exp_sub, ← sum_div]
  rw [Lean.Grind.Field.div_div_right, div_mul_cancel₀ _ (exp_ne_zero c)]

variable {logits : Table Fixed} {η : R} {t : Nat} {step : Fixed}

theorem Table.Has.npgPolicy (hL : logits.Has u H (npgLogit M η t)) (d : Nat) :
    (npgPolicy u d logits).Has u H (npgPol M η t) := by
  refine Each.map hL fun _ h _ grid => Each.map grid fun row s _ hrow => ?_
  let w a := exp (npgLogit M η t h s a - (greatest row).hi / u)
  have weights := hrow.le_greatest.map (r' := fun X a => Fixed.Has X u (w a))
    fun _ _ _ ⟨hX, hle⟩ => hX.decay hle d
  have sum := sumList_finRange w ▸ weights.total fun _ _ => id
  refine weights.map fun _ a _ hW => ?_
  have le_sum := single_le_sum (f := w) (fun _ => exp_nonneg _) a
  simpa only [npgPol, softmax_eq_shifted _ ((greatest row).hi / u : R)] using
    hW.share sum (lt_of_lt_of_le (exp_pos _) le_sum) le_sum

omit [NeZero u] in
theorem has_zeros (u : Nat) (M : MDP R H S A) (η : R) : (zeros H S A).Has u H (npgLogit M η 0) :=
  Table.each_ofFn fun _ _ _ => Fixed.has_zero

theorem Table.Has.npgLogits (hL : logits.Has u H (npgLogit M η t)) (hM : Encloses u model M)
    (hη : step.Has u η) (d : Nat) :
    ∀ n, (npgLogits u d model step logits n).Has u H (npgLogit M η (t + n))
  | 0 => hL
  | n + 1 =>
    have hL := hL.npgLogits hM hη d n
    Each.zipWith hL (hM.follow (hL.npgPolicy d)).table fun _ _ _ _ hL hQ =>
      Each.zipWith hL hQ fun _ _ _ _ hL hQ =>
        Each.zipWith hL hQ fun _ _ _ _ hL hQ => (hL.add (hη.mul hQ)).forced

end RLBounds.Replay
