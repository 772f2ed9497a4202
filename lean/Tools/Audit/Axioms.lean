import Tools.Audit.Finding

/-!
# Axioms

Guarantee: no declaration of the library is an axiom or rests on one beyond the standard three.

This is an allow-list, since `native_decide` and `bv_decide` make up the names of their axioms. It
reads proof terms, so it sees a `sorry` that came from a macro or whose warning was silenced.
-/

namespace Tools.Audit

open Lean

/-- The axioms of classical mathematics in Lean. -/
def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- The other axioms that `name` rests on. -/
def extraAxioms (name : Name) : CoreM (Array Name) :=
  return (← collectAxioms name).filter (!standardAxioms.contains ·)

private def isNative (name : Name) : Bool :=
  name.components.contains `_native || name == ``Lean.ofReduceBool

private def describe (name : Name) : String :=
  if name == ``sorryAx then "`sorry`"
  else if isNative name then s!"compiled code, as with `native_decide`: the axiom {name}"
  else s!"the axiom {name}"

/-- Reports each declaration that brings in an axiom, and each headline that rests on one. -/
def checkAxioms (library : Library) : CoreM (Array Finding) := do
  let env ← getEnv
  let mut findings := #[]
  let mut clean : NameHashSet := {}
  for info in library.constants env do
    if info.isAxiom then
      let message := if isNative info.name then s!"rests on {describe info.name}" else "is an axiom"
      findings := findings.push (← finding info.name message)
    for used in info.getUsedConstantsAsSet do
      if clean.contains used then continue
      -- The library's own declarations each get their turn in the outer loop.
      let axioms ← if library.declares env used then pure #[] else extraAxioms used
      if axioms.isEmpty then clean := clean.insert used
      findings := findings ++ (← axioms.mapM (finding info.name s!"rests on {describe ·}"))
  for name in ← library.headlines do
    findings := findings ++ (← (← extraAxioms name).mapM (finding name s!"rests on {describe ·}"))
  return findings

end Tools.Audit
