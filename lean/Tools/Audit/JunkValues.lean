import Tools.Audit.Axioms
import Tools.Audit.Context

/-!
# Junk values

Lean gives `x / 0`, `2 - 3 : Nat` and `log 0` the value 0, so a statement can be true for a reason
that its reader does not suspect.

Guarantee: each such operation written in a headline statement is proved to be used within its
domain, from the hypotheses to its left. The proof comes from a tactic, or from the theorem
`foo_defined`. Inside the definitions that the statement uses, where a convention such as
`0 * log 0 = 0` may be meant, an operation is reported if it is proved never to be in its domain.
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
  tactics.anyM fun text => withoutModifyingState <| withoutModifyingEnv <| withCurrHeartbeats do
    let .ok tactic := Parser.runParserCategory (← getEnv) `tactic text | return false
    tryCatchRuntimeEx (handler := fun _ => return false) do
      let proof ← mkFreshExprMVar goal
      let ([], _) ← runTactic proof.mvarId! tactic { errToSorry := false } | return false
      let checked ← mkAuxTheorem goal (← instantiateMVars proof) (zetaDelta := true)
      return (← extraAxioms checked.getAppFn.constName!).isEmpty

/-- Whether `goal` is among the conclusions of the theorem `name`, whose hypotheses hold here. -/
private partial def provedFrom (name : Name) (goal : Expr) : MetaM Bool := withNewMCtxDepth do
  unless (← getEnv).find? name |>.any (·.isTheorem) do return false
  go #[] (← inferType (← mkConstWithFreshMVarLevels name))
where
  go (holes : Array Expr) (claim : Expr) : MetaM Bool := commitWhen do
    let (more, _, claim) ← forallMetaTelescope claim
    if let some (left, right) := claim.and? then go (holes ++ more) left <||> go (holes ++ more) right
    else withTransparency .instances (isDefEq claim goal) <&&> supply (holes ++ more)

/-- Runs `k` on a new variable, with its bound as a fact if it is a `Fin`. -/
private def withVariable (name : Name) (type : Expr) (k : Expr → MetaM (Array String)) :=
  withLocalDeclD name type fun x => do
    let_expr Fin n := type | k x
    withLocalDeclD `bound (← mkLT (← mkAppM ``Fin.val #[x]) n) fun _ => k x

/-- Calls `report` on each subterm of `e`, in the context of the conditions that guard it. -/
private partial def visit (report : Expr → MetaM (Array String)) (e : Expr) :
    MetaM (Array String) := do
  let assuming (fact body : Expr) := withLocalDeclD `h fact fun _ => visit report body
  if ← isProof e then return #[]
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
private partial def alwaysJunk (library : Library) (e : Expr) : MetaM (Array String) := do
  let some head := e.getAppFn.constName? | return #[]
  if !library.declares (← getEnv) head || (← isInstance head) || (← isRecursiveDefinition head) then
    return #[]
  let some body ← delta? e | return #[]
  body |> visit fun term => do
    let some (goal, convention) ← domain? term | alwaysJunk library term
    let tactics := ["omega", "simp only [ne_eq, not_true_eq_false, not_false_eq_true, *]"]
    -- In a branch that is never taken, anything can be proved.
    unless (← provedBy tactics (mkNot goal)) && !(← provedBy tactics goal) do return #[]
    return #[s!"relies on {convention} in `{← ppExpr term}`, inside {head}"]

/-- Reports each partial operation in a headline statement that may leave its domain. -/
def checkJunkValues (library : Library) : MetaM (Array Finding) := do
  (← library.headlines).flatMapM fun name => withCurrHeartbeats do
    let statement ← library.exposeHypotheses (← getConstInfo name).type
    let faults ← statement |> visit fun term => do
      let some (goal, convention) ← domain? term | alwaysJunk library term
      if ← provedFrom (definedName name) goal <||> provedBy ["omega", "positivity", "grind"] goal then
        return #[]
      return #[s!"may hold only through {convention} in `{← ppExpr term}`: add a hypothesis, \
        or prove `{← ppExpr goal}` in {definedName name}"]
    faults.mapM (finding name ·)

end Tools.Audit
