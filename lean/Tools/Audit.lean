import Tools.Audit.JunkValues
import Tools.Audit.Metaprograms
import Tools.Audit.Overrides
import Tools.Audit.Pins
import Tools.Audit.Witnesses

/-!
# The audit

`lean --run Tools/Audit.lean SEARCH_PATH MODULES RESULTS`, the last two being lists with commas,
inspects built modules and prints its findings as JSON. `pycheck audit` runs it, and does the checks
that need no elaborator.

It assumes that the kernel accepts the modules, which `leanchecker` confirms, and that their
dependencies are what they claim to be.
-/

open Lean Tools Audit

/-- Runs `action` on the library. Only with `loadExts` is any of the library's own code run: its
initializers, notations and macros. -/
def inspect {α : Type} (library : Library) (loadExts : Bool) (action : MetaM α) : IO α := do
  let env ← importModules (library.modules.map ({ module := · })) {} (loadExts := loadExts)
  let options := ({} : Options) |>.set `pp.funBinderTypes true |>.set `pp.deepTerms true
    |>.set `pp.maxSteps 1000000 |>.set `pp.fieldNotation.generalized false
  let context : Core.Context := {
    fileName := "<audit>", fileMap := default, options, maxRecDepth := 8192, maxHeartbeats := 0
    openDecls := (library.modules.map (·.getRoot)).toList.eraseDups.map (.simple · []) }
  return (← action.toIO context { env }).1

unsafe def main (arguments : List String) : IO Unit := do
  let [searchPath, modules, results] := arguments
    | throw (.userError "usage: Audit.lean SEARCH_PATH MODULES RESULTS")
  let names (list : String) := (list.splitOn ",").toArray.map (·.toName)
  let library : Library := { modules := names modules, results := names results }
  searchPathRef.set (System.SearchPath.parse searchPath)
  let (inert, report) ← inspect library (loadExts := false) do
    let (overrides, metaprograms) := (← checkOverrides library, ← checkMetaprograms library)
    return (overrides.isEmpty && metaprograms.isEmpty, [
      ("headlines", toJson (← library.headlines)), ("axioms", toJson (← checkAxioms library)),
      ("overrides", toJson overrides), ("metaprograms", toJson metaprograms)])
  -- A library that can run code of its own could write the report itself.
  let more ← if !inert then pure [] else
    enableInitializersExecution
    inspect library (loadExts := true) do
      return [("witnesses", toJson (← checkWitnesses library)),
        ("junk values", toJson (← checkJunkValues library)), ("pins", toJson (← pins library))]
  IO.println (Json.mkObj (report ++ more)).compress
