"""The audit of someone else's project, and sound statements that it must accept."""

import json

import pytest

LAKEFILE = """import Lake
open Lake DSL
package other
@[default_target] lean_lib Other where srcDir := "src"
lean_exe demo where root := `Demo
"""
SOUND = """
theorem guarded (x : Rat) (h : 0 < x) : x / x = 1 := by grind
theorem guarded_witness : ∃ y : Rat, y < 2 ∧ 0 < y := ⟨1, by decide +kernel⟩

theorem by_branch (x : Rat) : (if x = 0 then 1 else x / x) = 1 := by grind
theorem by_connective (n : Nat) : n = 0 ∨ (n - 1 < n ∧ 6 / n ≤ 6) := by
  have := Nat.div_le_self 6 n; omega

theorem by_type {n : Nat} (i : Fin n) : n - 1 < n := by have := i.isLt; omega
theorem by_type_witness : ∃ (n : Nat) (_ : Fin n), True := ⟨1, 0, trivial⟩

theorem on_a_grid : ∀ n ∈ [1, 2], ∀ k ∈ [n, 3], 0 < k := by decide
theorem with_class (n : Nat) [NeZero n] : 0 < n := Nat.pos_of_neZero n
theorem with_class_witness : ∃ n : Nat, NeZero n := ⟨1, inferInstance⟩

def factorial : Nat → Nat | 0 => 1 | n + 1 => (n + 1) * factorial n
theorem by_lemma_defined (n : Nat) : factorial n ≠ 0 := by
  induction n <;> simp_all [factorial, Nat.mul_ne_zero_iff]
theorem by_lemma (n : Nat) : factorial n / factorial n = 1 :=
  Nat.div_self (Nat.pos_of_ne_zero (by_lemma_defined n))

def safely (a b : Rat) := if b = 0 then 0 else a / b
theorem by_convention (x : Rat) : safely x 0 = 0 := by simp [safely]

inductive Tree | leaf | node (left right : Tree) deriving Repr, DecidableEq, Inhabited
partial def search (n : Nat) : Nat := if n = 7 then n else search (n + 1)
macro "done!" : tactic => `(tactic| rfl)
theorem by_macro (t : Tree) : t = t := by done!
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("other project")
    (folder / "src/Other").mkdir(parents=True)
    (folder / "lakefile.lean").write_text(LAKEFILE)
    (folder / "Demo.lean").write_text("def main : IO Unit := pure ()")
    (folder / "src/Other.lean").write_text("import Other.Main")
    (folder / "src/Other/Main.lean").write_text(SOUND, encoding="utf-8")
    return folder


def test_a_sound_project_passes_once_it_is_pinned(project, run):
    words = ["audit", project, "--results", "Other.Main"]
    status, printed, _ = run(*words, "--json")
    failed = [step["name"] for step in json.loads(printed)["steps"] if step["status"] != "ok"]
    assert (status, failed) == (1, ["pins"]), printed
    assert run(*words, "--pin")[0] == 0
    status, printed, _ = run(*words)
    assert status == 0 and "9 theorems and 3 definitions as in statements.pins" in printed


@pytest.mark.parametrize(
    ("option", "name", "message"),
    [("--results", "Other.Man", "did you mean `Other.Main`"), ("--library", "No", "no library No")],
)
def test_a_name_that_the_project_lacks(project, run, option, name, message):
    status, _, error = run("audit", project, option, name)
    assert status == 2 and message in error


@pytest.mark.parametrize(
    ("lakefile", "message"),
    [(None, "is no Lake project"), ("name = ", "lakefile.toml"), ("[[lean_lib]]", "no library")],
)
def test_a_folder_without_a_library(tmp_path, run, lakefile, message):
    if lakefile:
        (tmp_path / "lakefile.toml").write_text(lakefile)
    status, _, error = run("audit", tmp_path)
    assert status == 2 and message in error
