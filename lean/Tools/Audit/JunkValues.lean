import Tools.Audit.Axioms
import Tools.Audit.Context

/-!
# Junk values

Lean gives `x / 0`, `2 - 3 : Nat` and `log 0` the value 0, so a statement can be true for a reason
that its reader does not suspect.

Guarantee: each such operation written in a headline statement is proved to be used within its
domain, from the hypotheses to its left. The proof comes from a tactic, or from the theorem
`foo_defined`. Inside the definitions that the statement uses, where a convention such as
`0 * log 0 = 0` may be meant, an operation is reported only if it plainly never is in its domain.
-/

namespace Tools.Audit

open Lean Meta Elab

/-- What keeps the head operation of `e` within its domain, and the convention it relies on if not.
Functions are known by their last name, so that any library's `log` and `sqrt` count. -/
private def domain? (e : Expr) : MetaM (Option (Expr × String)) := observing? do
  let zero (x : Expr) : MetaM Expr := do mkNumeral (← inferType x) 0
  let nonzero (x : Expr) := do mkAppM ``Ne #[x, ← zero x]
  let truncation := "`Nat` truncation"
  match e.getAppFnArgs with
  | (``HDiv.hDiv, #[_, _, _, _, _, b]) | (``Div.div, #[_, _, _, b]) | (``Nat.div, #[_, b])
  | (``Inv.inv, #[_, _, b]) => return (← nonzero b, "x/0 = 0")
  | (``HMod.hMod, #[_, _, _, _, _, b]) | (``Nat.mod, #[_, b]) => return (← nonzero b, "x % 0 = x")
  | (``HSub.hSub, #[type, _, _, _, a, b]) | (``Sub.sub, #[type, _, a, b]) =>
    guard (← isDefEq type Nat.mkType)
    return (← mkLE b a, truncation)
  | (``Nat.sub, #[a, b]) => return (← mkLE b a, truncation)
  | (``Nat.pred, #[a]) => return (← nonzero a, truncation)
  | (``Int.toNat, #[a]) => return (← mkLE (← zero a) a, truncation)
  | (.str _ "log", _) =>
    guard (e.isApp && (← isDefEq (← inferType e) (← inferType e.appArg!)))
    return (← mkLT (← zero e) e.appArg!, "the junk value of `log`")
  | (.str _ "sqrt", _) =>
    guard (e.isApp && (← isDefEq (← inferType e) (← inferType e.appArg!)))
    return (← mkLE (← zero e) e.appArg!, "the junk value of `sqrt`")
  | _ => failure

/-- Whether one of `tactics` proves `goal` to the kernel, on the standard axioms. A tactic that the
library does not have is skipped. -/
private def provedBy (tactics : List String) (goal : Expr) : MetaM Bool :=
  tactics.anyM fun text => attempt do
    let .ok tactic := Parser.runParserCategory (← getEnv) `tactic text | return false
    let proof ← mkFreshExprMVar goal
    let ([], _) ← runTactic proof.mvarId! tactic { errToSorry := false } | return false
    let checked ← mkAuxTheorem goal (← instantiateMVars proof) (zetaDelta := true)
    return (← extraAxioms checked.getAppFn.constName!).isEmpty

/-- Whether `goal` is among the conclusions of the theorem `name`, whose hypotheses hold here. -/
private partial def provedFrom (name : Name) (goal : Expr) : MetaM Bool := attempt do
  go #[] (← inferType (← mkConstWithFreshMVarLevels name))
where
  go (holes : Array Expr) (claim : Expr) : MetaM Bool := commitWhen do
    let (more, _, claim) ← forallMetaTelescope claim
    let holes := holes ++ more
    if let some (left, right) := claim.and? then go holes left <||> go holes right
    else withTransparency .instances (isDefEq claim goal) <&&> supply holes

/-- Whether the condition `goal` can be shown to hold in a statement of the theorem `name`. -/
private def holds (name : Name) (goal : Expr) : MetaM Bool :=
  provedFrom (definedName name) goal <||> provedBy ["omega", "positivity", "grind"] goal

/-- Whether `e` is zero at a glance. -/
private partial def isZero (e : Expr) : Bool :=
  match e.getAppFnArgs with
  | (``HMul.hMul, #[_, _, _, _, a, b]) => isZero a || isZero b
  | (``HSub.hSub, #[_, _, _, _, a, b]) => a == b
  | (``Nat.cast, #[_, _, a]) | (``Int.cast, #[_, _, a]) | (``Neg.neg, #[_, _, a]) => isZero a
  | _ => e.nat? == some 0

/-- Whether the condition `goal` plainly fails. -/
private def plainlyFails (goal : Expr) : MetaM Bool := do
  match_expr goal with
  | Ne _ a _ => return isZero a
  | LT.lt _ _ _ a => return isZero a
  | LE.le type _ _ _ => pure (type == Nat.mkType) <&&> provedBy ["omega"] (mkNot goal)
  | _ => return false

/-- Runs `k` on a new variable, and the unquantified facts that its structure holds: a `Fin n` is
below `n`. -/
private def withVariable (name : Name) (type : Expr) (k : Expr → MetaM (Array String)) :=
  withLocalDeclD name type fun x => do
    let (env, head) := (← getEnv, (← whnfR type).getAppFn.constName)
    let fields := if isStructure env head then getStructureFields env head else #[]
    let facts ← fields.filterMapM fun field => do
      let fact ← inferType (← mkProjection x field)
      return if (← isProp fact) && !fact.isForall then some (field, fact) else none
    withLocalDeclsDND facts fun _ => k x

/-- Calls `report` on each subterm of `e`, in the context of the conditions that guard it. -/
private partial def visit (report : Expr → MetaM (Array String)) (e : Expr) :
    MetaM (Array String) := do
  let assuming (fact body : Expr) := withLocalDeclD `h fact fun _ => visit report body
  if ← isProof e <||> return (← isClass? (← inferType e)).isSome then return #[]
  match e with
  | .forallE name type body _ | .lam name type body _ =>
    return (← visit report type) ++ (← withVariable name type (visit report <| body.instantiate1 ·))
  | .letE _ _ value body _ => visit report (body.instantiate1 value)
  | .mdata _ e | .proj _ _ e => visit report e
  | _ =>
    match e.getAppFnArgs with
    | (``And, #[p, q]) => return (← visit report p) ++ (← assuming p q)
    | (``Or, #[p, q]) => return (← visit report p) ++ (← assuming (mkNot p) q)
    | (``ite, #[_, c, _, a, b]) =>
      return (← visit report c) ++ (← assuming c a) ++ (← assuming (mkNot c) b)
    | (.str _ "sumRange", #[_, _, n, .lam name type body _]) =>
      return (← visit report n) ++ (← withLocalDeclD name type fun i => do
        assuming (← mkLT i n) (body.instantiate1 i))
    | _ =>
      if e.isHeadBetaTarget then return ← visit report e.headBeta
      return (← e.getAppArgs.flatMapM (visit report)) ++ (← report e)

/-- The operations that are never within their domain in the definition at the head of `e`. -/
private partial def alwaysJunk (library : Library) (name : Name) (seen : IO.Ref ExprSet)
    (e : Expr) : MetaM (Array String) := do
  let some head := e.getAppFn.constName? | return #[]
  let env ← getEnv
  if !library.declares env head || env.isProjectionFn head || (← isRecursiveDefinition head) then
    return #[]
  if ← seen.modifyGet (·.containsThenInsert e) then return #[]
  let some body ← delta? e | return #[]
  body |> visit fun term => do
    let some (goal, convention) ← domain? term | alwaysJunk library name seen term
    -- In a branch that is never taken, the condition holds as well.
    if !(← plainlyFails goal) then return #[]
    if ← holds name goal then return #[]
    return #[s!"relies on {convention} in `{← ppExpr term}`, inside {head}"]

/-- Reports each partial operation in a headline statement that may leave its domain. -/
def checkJunkValues (library : Library) : MetaM (Array Finding) := do
  (← library.headlines).flatMapM fun name => do
    let statement ← library.exposeHypotheses (← getConstInfo name).type
    let seen ← IO.mkRef {}
    let faults ← statement |> visit fun term => do
      let some (goal, convention) ← domain? term | alwaysJunk library name seen term
      if ← holds name goal then return #[]
      return #[s!"may hold only through {convention} in `{← ppExpr term}`: add a hypothesis, \
        or prove `{← ppExpr goal}` in {definedName name}"]
    faults.mapM (finding name ·)

end Tools.Audit
