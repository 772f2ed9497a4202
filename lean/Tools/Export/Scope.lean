import Tools.Export.Marking
import Tools.Export.Text
import Tools.Library

/-!
# The state of a translation

Names for variables and definitions, the number types, and the errors of the export.
-/

namespace Tools.Export

open Lean Meta

/-- A definition that has been translated into a `let`. -/
structure Definition where
  leanName : Name
  name : String
  /-- Which of its Lean arguments the `let` takes. -/
  kept : Array Nat
  text : Format

structure Context where
  library : Library
  variables : FVarIdMap String := {}
  /-- Names that a new variable would hide. -/
  taken : List String := []

structure State where
  /-- Each after those that it uses. -/
  definitions : Array Definition := #[]
  mentioned : FVarIdSet := {}

abbrev ExportM := ReaderT Context (StateRefT State MetaM)

/-- Fails with the reason why `e` has no counterpart in a certificate. -/
def untranslatable {α : Type} (e : Expr) (reason : String) : ExportM α := do
  throwError "`{(← ppExpr e).pretty 1000}` {reason}"

/-- The dictionary's entry for the head of `e`. -/
def entry? (role : Role) (e : Expr) : CoreM (Option Entry) := do
  let entries := dictionary.getState (← getEnv)
  return e.getAppFn.constName?.bind fun name => entries[(role, name)]?

/-- The type that `#reals` names. -/
def reals : CoreM Expr := do
  let some (_, name) := (dictionary.getState (← getEnv)).keys.find? (·.1 == .reals)
    | throwError "no type of real numbers has been named with `#reals`"
  return .const name []

/-- How a type of numbers computes. -/
inductive Arithmetic | nat | int | field | fin (size : Expr)

def arithmetic? (type : Expr) : MetaM (Option Arithmetic) := do
  let type ← whnfR type
  match_expr type with
  | Nat => return some .nat
  | Int => return some .int
  | Rat => return some .field
  | Fin size => return some (.fin size)
  | _ => return (← entry? .reals type).map fun _ => .field

/-- The functions of the language that an export may call, which no other name may hide. -/
def builtinNames : CoreM (List String) := do
  let heads := (dictionary.getState (← getEnv)).values.flatMap (called ·.template)
  return ["Real", "Int", "Nat", "floor", "max", "min", "mod"] ++ heads
where
  called (stx : Syntax) : List String := Id.run do
    let mut names := []
    for node in stx.topDown do
      if node[1].isToken "(" then names := node[0].getId.toString :: names
    return names

/-- The names that a definition may get: its last name, or else its whole one. -/
def definitionNames (name : Name) : List String :=
  let parts := (privateToUserName name).components.map (·.toString (escape := false))
  [identifier parts.getLast!, identifier ("_".intercalate parts)]

/-- Runs `k` on the declaration `e`, with no variable in scope. -/
def inDeclaration {α : Type} (e : Expr) (k : ExportM α) : ExportM α := do
  let library := (← read).library
  let used := e.getUsedConstants.filter (library.declares (← getEnv))
  let taken := (← builtinNames) ++ used.toList.flatMap definitionNames
  withReader (fun _ => { library, taken }) k

/-- Runs `k` with names for `variables` that hide no other. -/
def withNames {α : Type} (variables : Array Expr) (k : Array String → ExportM α) : ExportM α := do
  let mut (context, names) := (← read, #[])
  for x in variables do
    let written ← x.fvarId!.getUserName
    let stem := written.eraseMacroScopes.toString (escape := false)
    -- Lean calls a variable that was written `_` an inaccessible `x`.
    let mut name := if written.hasMacroScopes && stem == "x" then "_" else identifier stem
    while context.taken.contains name do name := name ++ "'"
    names := names.push name
    context := { context with
      variables := context.variables.insert x.fvarId! name, taken := name :: context.taken }
  withReader (fun _ => context) (k names)

/-- Puts the reals for each leading type variable of `type`, and their instances for its classes.
Runs `k` on all the arguments, of which the rest are new variables, and on the type that remains. -/
partial def atReals {α : Type} (type : Expr) (k : Array Expr → Expr → ExportM α)
    (arguments : Array Expr := #[]) : ExportM α := do
  let .forallE name domain body info := type.consumeMData | k arguments type
  let next (value : Expr) := atReals (body.instantiate1 value) k (arguments.push value)
  if domain.isSort && !domain.isProp then next (← reals)
  else if info.isInstImplicit && !domain.hasFVar then next (← synthInstance domain)
  else withLocalDecl name info domain.cleanupAnnotations next

end Tools.Export
