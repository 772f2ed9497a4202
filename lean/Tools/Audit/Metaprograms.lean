import Tools.Audit.Finding

/-!
# Metaprograms

Guarantee: no module of the library imports Lean's elaborator itself, and no declaration is a
program with access to the environment or the machine.

Macros and notations pass: they only rewrite syntax, and what they produce is checked like any
other text.
-/

namespace Tools.Audit

open Lean

/-- A program that can change the environment or touch a file has one of these in its type. -/
private def effects : List Name :=
  [``IO, ``EIO, ``BaseIO, ``Environment, ``CoreM, ``MetaM, ``Meta.SimpM, ``Meta.Simp.Simproc,
    ``Elab.Term.TermElabM, ``Elab.Term.TermElab, ``Elab.Tactic.TacticM, ``Elab.Tactic.Tactic,
    ``Elab.Command.CommandElabM, ``Elab.Command.CommandElab]

/-- Reports imports of `Lean` or `Lake`, initializers, and programs with effects. -/
def checkMetaprograms (library : Library) : CoreM (Array Finding) := do
  let env ← getEnv
  let mut findings := #[]
  for (module, data) in library.contents env do
    for { module := imported, .. } in data.imports do
      if [`Lean, `Lake].contains imported.getRoot then
        let message := s!"imports {imported}, which only a metaprogram needs"
        findings := findings.push ⟨toString module, ⟨module, 1⟩, message⟩
    for info in data.constants do
      if hasInitAttr env info.name || isIOUnitInitFn env info.name then
        findings := findings.push (← finding info.name "is a metaprogram: it runs on import")
      else if let some effect := info.type.getUsedConstants.find? effects.contains then
        findings := findings.push (← finding info.name s!"is a metaprogram: it uses {effect}")
  return findings

end Tools.Audit
