import Tools.Export.Templates

/-!
# Quantifiers

A run of Lean binders becomes one quantifier: its variables get domains, and its hypotheses become
the `where` clause. A hypothesis that bounds a variable is folded into that variable's domain.
-/

namespace Tools.Export

open Lean Meta Elab

/-- The elements of a list that is written out. -/
partial def elements? (list : Expr) : Option (List Expr) :=
  match list.consumeMData with
  | .letE _ _ value body _ => elements? (body.instantiate1 value)
  | list => match_expr list with
    | List.nil _ => some []
    | List.cons _ head tail => (head :: ·) <$> elements? tail
    | _ => none

/-- The values of one variable. -/
structure Domain where
  text : Text
  finite : Bool := true
  /-- The hypotheses that hold throughout, and need not be repeated. -/
  implies : List Expr := []

/-- A hypothesis `a ≤ b` or `a < b` that is wanted: itself, `a`, `b`, and if it is strict. -/
private def findBound (hypotheses : Array Expr) (wanted : Expr → Expr → Bool) :
    Option (Expr × Expr × Expr × Bool) :=
  hypotheses.findSome? fun h =>
    (match_expr h with
      | LE.le _ _ a b => some (h, a, b, false) | GE.ge _ _ b a => some (h, a, b, false)
      | LT.lt _ _ a b => some (h, a, b, true) | GT.gt _ _ b a => some (h, a, b, true)
      | _ => none).filter fun (_, a, b, _) => wanted a b

/-- The finite domain that the hypotheses give `x`, in terms of the variables named so far. -/
private def bounded? (term : Expr → ExportM Text) (x : Expr) (hypotheses : Array Expr) :
    ExportM (Option Domain) := do
  let named := (← read).variables
  let known (e : Expr) := !e.hasAnyFVar (!named.contains ·)
  for h in hypotheses do
    let_expr Membership.mem _ _ _ list member := h | continue
    if let some items := (elements? list).filter fun _ => member == x && known list then
      checkInstances h
      return some { text := .set (← items.toArray.mapM term), implies := [h] }
  unless (← arithmetic? (← inferType x)) matches some .nat do return none
  let some (upper, _, high, strict) := findBound hypotheses (fun a b => a == x && known b)
    | return none
  let (low, implies) ← match findBound hypotheses (fun a b => b == x && known a) with
    | some (lower, low, _, false) => pure (← term low, [upper, lower])
    | _ => pure (.number 0, [upper])
  implies.forM checkInstances
  let text ← if strict then below term high low else .binary ".." low <$> term high
  return some { text, implies }

/-- The domain that a mark gives `x`, elaborated at the type of `x`. -/
private def narrowed (term : Expr → ExportM Text) (x : Expr) (narrowing : TSyntax ``narrowing) :
    ExportM Domain := do
  let type ← inferType x
  let elaborate (stx : Syntax) (type : Expr) : MetaM Expr := Term.TermElabM.run' do
    let elaborated := Term.withoutErrToSorry (Term.elabTermEnsuringType stx type)
    instantiateMVars (← Term.withSynthesize elaborated)
  let (first, last) := (narrowing.raw[3], narrowing.raw[4][1])
  if !last.isMissing then
    let (low, high) := (← elaborate first type, ← elaborate last type)
    return { text := .binary ".." (← term low) (← term high) }
  let some items := elements? (← elaborate first (← mkAppM ``List #[type]))
    | throwErrorAt first "expected a list"
  return { text := .set (← items.toArray.mapM term) }

/-- `none` except for a theorem's own variables. Only those may range over less than their type. -/
abbrev Narrowings := Option (Array (TSyntax ``narrowing))

private def domainOf (translate : Translator) (narrowings : Narrowings)
    (x : Expr) (hypotheses : Array Expr) : ExportM Domain := do
  let (term, type, name) := ((translate · none), ← inferType x, ← x.fvarId!.getUserName)
  let entry := (← entry? .domain type).filter fun _ => narrowings.isSome
  let implies := hypotheses.toList.filter fun h =>
    (entry.bind (·.given)).any h.isAppOf && h.appArg! == x
  if let some narrowing := narrowings.bind (·.findRev? (·.raw[1].getId == name)) then
    return { ← narrowed term x narrowing with implies }
  if let some domain ← bounded? term x hypotheses then return domain
  let infinite (text : Text) : Domain := { text, finite := false }
  match ← arithmetic? type with
  | some (.fin size) => return { text := ← below term size }
  | some .nat => return infinite (.atom "Nat")
  | some .int => return infinite (.atom "Int")
  | _ =>
    if (← entry? .reals (← whnfR type)).isSome then return infinite (.atom "Real")
    let reason := if (← entry? .domain type).isSome then "can only sample it for an outer `∀`"
      else "has no such domain"
    let some entry := entry
      | untranslatable type s!"is the type of `{name.eraseMacroScopes}`, and Python {reason}"
    return { infinite (← fill translate (← entry.bind type) entry.template) with implies }

/-- `word` over `variables`, and whether it ranges over finitely many points. -/
partial def quantified (translate : Translator) (word : String) (variables : List Expr)
    (hypotheses : Array Expr) (body : Expr) (narrowings : Narrowings := none)
    (binders : Array (String × Text) := #[]) : ExportM (Text × Bool) := do
  match variables with
  | x :: variables =>
    let domain ← domainOf translate narrowings x hypotheses
    withNames #[x] fun names => do
      let (text, finite) ← quantified translate word variables
        (hypotheses.filter (!domain.implies.contains ·)) body narrowings
        (binders.push (names[0]!, domain.text))
      return (text, finite && domain.finite)
  | [] =>
    let (guards, body) := (← hypotheses.mapM (translate · none), ← translate body none)
    if !binders.isEmpty then return (.quantifier word binders guards body, true)
    return (if guards.isEmpty then body else .binary "implies" (.all guards) body, true)

/-- `forall` over Lean's binders, variables and hypotheses mixed. -/
def universal (translate : Translator) (binders : Array Expr) (body : Expr)
    (narrowings : Narrowings := none) : ExportM (Text × Bool) := do
  let proofs ← binders.filterM (isProof ·)
  let variables := binders.filter (!proofs.contains ·)
  quantified translate "forall" variables.toList (← proofs.mapM (inferType ·)) body narrowings

end Tools.Export
