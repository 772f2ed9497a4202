import Lean

/-!
# What to export, and what Python already knows

* `@[certificate FILE]` marks a theorem or a definition for export.
* `#builtin` says that a Lean function is a term of the certificate language.
* `#domain` says that a Lean type has a domain of the language inside it.
* `#reals` names the type of real numbers.

A mark holds no statement. It can only narrow a theorem's variables, to ranges that are elaborated
at their types, so what is exported is always an instance of what was proved.
-/

namespace Tools.Export

open Lean Elab Command

/-- A term of the certificate language, in which a Lean function's arguments stand by name. -/
declare_syntax_cat template

syntax:max ident : template
syntax:max num : template
syntax:max ident noWs "(" template,* ")" : template
/-- `sum(f below n)` is `sum(f(i) for i in 0..n - 1)`. -/
syntax:max ident noWs "(" ident &" below " ident ")" : template
syntax:max ident noWs "[" template "]" : template
syntax:65 template:65 " + " template:66 : template
syntax:65 template:65 " - " template:66 : template
syntax:60 template:61 ".." template:61 : template
syntax:50 template:51 " == " template:51 : template
syntax:50 template:51 " <= " template:51 : template
syntax:40 ident " = " template:41 : template

/-- How a Lean function or type is written in a certificate. -/
structure Entry where
  /-- Names for the explicit arguments. Implicit ones go by their names in the declaration. -/
  parameters : Array Name
  template : TSyntax `template
  /-- For a domain: the predicate that holds of all its members. -/
  given : Option Name := none

/-- The kinds of entries, one for each command below. -/
inductive Role | builtin | domain | applied | reals
  deriving BEq, Hashable

/-- The dictionary from Lean to the certificate language. -/
initialize dictionary :
    SimplePersistentEnvExtension ((Role × Name) × Entry) (Std.HashMap (Role × Name) Entry) ←
  registerSimplePersistentEnvExtension {
    addEntryFn := fun entries (key, entry) => entries.insert key entry
    addImportedFn := fun imported => .ofList imported.flatten.toList }

private def record (role : Role) (name : Ident) (parameters : Array (TSyntax ``binderIdent))
    (template : TSyntax `template) (given : Option Ident := none) : CommandElabM Unit := do
  let resolve (name : Ident) := liftCoreM (realizeGlobalConstNoOverloadWithInfo name)
  let entry : Entry := ⟨parameters.map (·.raw[0].getId), template, ← given.mapM resolve⟩
  let name ← resolve name
  modifyEnv (dictionary.addEntry · ((role, name), entry))

/-- `#builtin npgPol M η t => npg(M, η, t)` -/
elab "#builtin " name:ident parameters:binderIdent* " => " template:template : command =>
  record .builtin name parameters template

/-- `#applied Policy π h s a => prob(π, h, s, a)`: how a value of the type takes its arguments. -/
elab "#applied " name:ident parameters:binderIdent* " => " template:template : command =>
  record .applied name parameters template

/-- `#domain Policy _ _ _ => Policy(M) with IsPolicy` -/
syntax "#domain " ident binderIdent* " => " template (" with " ident)? : command

elab_rules : command
  | `(#domain $name $parameters* => $template $[with $given]?) =>
    record .domain name parameters template given

/-- Also the type at which a theorem about any field is exported. -/
elab "#reals " name:ident : command => do record .reals name #[] (← `(template| Real))

/-- `(H ∈ 2..4)` or `(η ∈ [1, 40])`. A theorem without that variable ignores it. -/
syntax narrowing := "(" ident " ∈ " term:max (".." term)? ")"

/-- `@[certificate FILE]` exports to `FILE.cert`. A statement is a `claim` if it is about finitely
many points and a `check` if not; `claim SUFFIX` or `check SUFFIX` overrides that, and extends its
name, so that one theorem may be exported in several ways. -/
syntax (name := certificate)
  "certificate " ident ((&" claim " <|> &" check ") ident)? (ppSpace narrowing)* : attr

/-- A declaration that is to be exported. -/
structure Mark where
  name : Name
  file : String
  /-- The statement's kind and the suffix of its name. -/
  variant : Option (String × String)
  narrowings : Array (TSyntax ``narrowing)
  ref : Syntax

/-- The marks, in the order in which they were made. -/
initialize marks : EnvExtension (Array Mark) ← registerEnvExtension (pure #[])

initialize registerBuiltinAttribute {
  name := `certificate
  descr := "export to a certificate that Python verifies"
  add := fun name stx _ => do
    let variant := if stx[2].isNone then none
      else some (stx[2][0][0].getAtomVal.trimAscii.copy, stx[2][1].getId.toString)
    let narrowings := stx[3].getArgs.map (⟨·⟩)
    let mark := ⟨name, stx[1].getId.toString, variant, narrowings, stx⟩
    modifyEnv (marks.modifyState · (·.push mark)) }

end Tools.Export
