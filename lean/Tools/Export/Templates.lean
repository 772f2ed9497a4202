import Tools.Export.Operators

/-! # Filling in the dictionary's templates -/

namespace Tools.Export

open Lean Meta

/-- Translates a term that stands where the type, if one is given, is expected. -/
abbrev Translator := Expr → Option Expr → ExportM Text

/-- The arguments of a call by name, each with the type that is expected of it. -/
abbrev Arguments := List (Name × Expr × Option Expr)

/-- Names the arguments of `e`: the explicit ones as the entry does, the others as Lean does. -/
def Entry.bind (entry : Entry) (e : Expr) : ExportM Arguments := do
  let mut (type, names, bound) := (← inferType e.getAppFn, entry.parameters.toList, [])
  for argument in e.getAppArgs do
    let .forallE name expected rest info := type.consumeMData
      | untranslatable e "has more arguments than its entry in the dictionary"
    if info.isExplicit then
      bound := (names.headD .anonymous, argument, some expected) :: bound
      names := names.tail
    else
      bound := bound ++ [(name, argument, some expected)]
    type := rest.instantiate1 argument
  unless names.isEmpty do untranslatable e "has fewer arguments than its entry in the dictionary"
  return bound

/-- A name that is no argument stands for itself. -/
partial def fill (translate : Translator) (arguments : Arguments) (template : TSyntax `template) :
    ExportM Text := do
  let go := fill translate arguments
  let argument (name : Ident) := arguments.lookup name.getId.eraseMacroScopes
  let word (name : Ident) := name.getId.eraseMacroScopes.toString
  let named (name : Ident) := (argument name).elim (pure (.atom (word name))) translate.uncurry
  match template with
  | `(template| $name:ident) => named name
  | `(template| $n:num) => return .number n.getNat
  | `(template| $function:ident($f:ident below $n:ident)) =>
    let (some (f, _), some (n, _)) := (argument f, argument n) | throwErrorAt f "unknown argument"
    let domain ← below (translate · none) n
    lambdaBoundedTelescope (← etaExpand f) 1 fun i body => withNames i fun names =>
      return .comprehension (word function) names[0]! domain (← translate body.headBeta none)
  | `(template| $function:ident($items,*)) =>
    return .call (word function) (← items.getElems.mapM go)
  | `(template| $list:ident[$i]) => return .index (← named list) (← go i)
  | `(template| $name:ident = $value) => return .keyword (word name) (← go value)
  | _ => return .binary template.raw[1].getAtomVal (← go ⟨template.raw[0]⟩) (← go ⟨template.raw[2]⟩)

end Tools.Export
