import Tools.Audit.Finding

/-!
# Pins

The headline statements, and every definition of the library under them, in a form to commit and
compare.

Each has a text for people and a term for a digest. The text may hide an instance or be bent by a
notation. The term is all that the kernel sees, less proofs and the names of bound variables.
-/

namespace Tools.Audit

open Lean Meta Elab

/-- One declaration as it was elaborated. -/
structure Pin where
  name : Name
  kind : String
  source : Source
  text : String
  term : String
  deriving ToJson

/-- The type of a declaration and, unless it is a theorem, what it is made of. -/
private def parts (info : ConstantInfo) : MetaM (Array Expr) := do
  let more ← match info with
    | .inductInfo type => type.ctors.toArray.mapM mkConstWithLevelParams
    | .defnInfo { value, .. } | .opaqueInfo { value, .. } => pure #[value]
    | _ => pure #[]
  (#[info.type] ++ more).mapM fun e => do
    let e ← transform e (pre := fun e => do
      return if ← isProof e then .done (.const `proof []) else .continue)
    Core.transform e (post := fun
      | .lam _ type body _ => return .done (.lam `x type body .default)
      | .forallE _ type body _ => return .done (.forallE `x type body .default)
      | .letE _ type value body _ => return .done (.letE `x type value body false)
      | .mdata _ e | e => return .done e)

/-- Whether Lean generated `name` for another declaration, in whose pin it belongs. -/
private def isGenerated (name : Name) : MetaM Bool := do
  let env ← getEnv
  return (← findDeclarationRangesCore? name).isNone || env.isProjectionFn name
    || (env.find? name).any (·.isCtor)

/-- The term of `name` with all that was generated for it, and the written declarations it uses. -/
private def unfoldGenerated (library : Library) (name : Name) : MetaM (String × Array Name) := do
  let env ← getEnv
  let mut (term, written, generated, next) := ("", #[], #[name], 0)
  while h : next < generated.size do
    for part in ← parts (← getConstInfo generated[next]) do
      term := s!"{term}{part}\n"
      for used in part.getUsedConstants do
        if !library.declares env used || generated.contains used then continue
        if ← isGenerated used then generated := generated.push used
        else written := written.push used
    next := next + 1
  return (term, written)

/-- A declaration much as its author wrote it: a recursive one by its equation. -/
private def display (info : ConstantInfo) : MetaM (String × Format) := do
  let env ← getEnv
  let type ← ppExpr info.type
  match info with
  | .thmInfo _ => return ("theorem", type)
  | .inductInfo { ctors, .. } =>
    let cases ← ctors.mapM fun ctor => do ppExpr (← getConstInfo ctor).type
    return ("inductive", cases.foldl (f!"{·}\n| {Format.nest 2 ·}") type)
  | _ =>
    let value := (Structural.eqnInfoExt.find? env info.name).map (·.value)
      <|> (WF.eqnInfoExt.find? env info.name).map (·.value) <|> info.value? (allowOpaque := true)
    return ("def", (← value.mapM ppExpr).elim type (f!"{type}\n:= {Format.nest 2 ·}"))

/-- The pins of the headline theorems and of all that they are stated with. -/
def pins (library : Library) : MetaM (Array Pin) := do
  let mut (pins, names) := (#[], ← library.headlines)
  while h : pins.size < names.size do
    let name := names[pins.size]
    let (term, written) ← unfoldGenerated library name
    let (kind, text) ← display (← getConstInfo name)
    pins := pins.push { name, kind, source := ← sourceOf name, text := text.pretty 96, term }
    for used in written do
      unless names.contains used do names := names.push used
  return pins

end Tools.Audit
