import Lean

/-!
# The library under inspection

What the audit and the export both need to know of a library: its declarations, where each was
written, and which are its headline theorems.
-/

namespace Tools

open Lean Meta

/-- Modules that have been imported into the environment. -/
structure Library where
  /-- The modules of the project itself, without its dependencies. -/
  modules : Array Name
  /-- The public theorems of these modules, and of the modules below them, are the headlines. -/
  results : Array Name

/-- The place where a declaration was written. -/
structure Source where
  module : Name
  line : Nat
  deriving ToJson

/-- The module that declares `name`. -/
def moduleOf (env : Environment) (name : Name) : Name :=
  match env.getModuleIdxFor? name with
  | some index => env.header.modules[index]!.module
  | none => env.mainModule

/-- The declaration that someone wrote and that gave rise to `name`: `foo` for `foo._proof_1`. -/
def writtenName (name : Name) : CoreM Name := do
  for candidate in prefixes name do
    let generated := (privateToUserName candidate).isInternal
    if !generated && (← findDeclarationRangesCore? candidate).isSome then return candidate
  return name
where
  prefixes : Name → List Name
    | .anonymous => []
    | name@(.str parent _) | name@(.num parent _) => name :: prefixes parent

/-- Where the name of the declaration stands. -/
def sourceOf (name : Name) : CoreM Source := do
  let ranges ← findDeclarationRangesCore? (← writtenName name)
  return ⟨moduleOf (← getEnv) name, (ranges.map (·.selectionRange.pos.line)).getD 1⟩

/-- The theorem that shows that the hypotheses of `name` can be met. -/
def witnessName (name : Name) : Name := name.appendAfter "_witness"

/-- The theorem that shows that the partial operations in `name` are used within their domains. -/
def definedName (name : Name) : Name := name.appendAfter "_defined"

namespace Library

variable (library : Library)

/-- Whether the library itself declares `name`. -/
def declares (env : Environment) (name : Name) : Bool :=
  library.modules.contains (moduleOf env name)

/-- The contents of each module, as they are stored. -/
def contents (env : Environment) : Array (Name × ModuleData) :=
  (env.header.moduleNames.zip env.header.moduleData).filter (library.modules.contains ·.1)

/-- Every declaration, private and generated ones included. -/
def constants (env : Environment) : Array ConstantInfo :=
  (library.contents env).flatMap (·.2.constants)

/-- The headline theorems, in the order in which they were written. -/
def headlines : CoreM (Array Name) := do
  let env ← getEnv
  let mut theorems := #[]
  for (module, data) in library.contents env do
    unless library.results.any (·.isPrefixOf module) do continue
    let mut found := #[]
    for info in data.constants do
      if info.isTheorem && !isPrivateName info.name && !env.isProjectionFn info.name then
        if let some ranges ← findDeclarationRangesCore? info.name then
          found := found.push (ranges.range.pos.line, info.name)
    theorems := theorems ++ (found.qsort (·.1 < ·.1)).map (·.2)
  let companions := theorems.map witnessName ++ theorems.map definedName
  return theorems.filter (!companions.contains ·)

/-- Unfolds the library's definitions that stand for a conclusion and hide further hypotheses. -/
partial def exposeHypotheses (statement : Expr) : MetaM Expr :=
  forallTelescope statement fun variables conclusion => do
    let some head := conclusion.getAppFn.constName? | return statement
    let env ← getEnv
    unless library.declares env head && !env.isProjectionFn head do return statement
    let some body ← delta? conclusion | return statement
    let body ← exposeHypotheses body
    if body.isForall then mkForallFVars variables body else return statement

end Library

end Tools
