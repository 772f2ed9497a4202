import Tools.Audit.Context

/-!
# Witnesses

Guarantee: the hypotheses of each headline theorem can be met, all at once, and the types of its
variables have elements.

The theorem `foo_witness : ∃ x y, p ∧ q` is opened into variables and facts, and `foo` must then
apply to nothing but those. A name alone counts for nothing.
-/

namespace Tools.Audit

open Lean Meta

/-- Runs `k` with the variables and facts that the true propositions `claims` provide. -/
private partial def withWitness {α : Type} (claims : List Expr) (k : MetaM α) : MetaM α := do
  let claim :: rest := claims | k
  match_expr claim with
  | Exists type body => withLocalDeclD `x type fun x => withWitness (body.beta #[x] :: rest) k
  | And left right => withWitness (left :: right :: rest) k
  | Nonempty type => withLocalDeclD `x type fun _ => withWitness rest k
  | _ => withLocalDeclD `h claim fun _ => withWitness rest k

/-- Whether the local context meets the hypotheses of `statement`. -/
private def applies (statement : Expr) : MetaM Bool := withNewMCtxDepth do
  supply (← forallMetaTelescope statement).1

/-- The statement of a witness for `statement`. -/
private def expected (statement : Expr) : MetaM Expr :=
  forallTelescope statement fun binders _ => do
    let (proofs, variables) ← binders.foldlM (init := (#[], #[])) fun (proofs, variables) x => do
      let needed ← binders.anyM fun y => return (← inferType y).containsFVar x.fvarId!
      return if (← isProof x) && !needed then (proofs.push x, variables)
        else (proofs, variables.push x)
    variables.foldrM (init := mkAndN (← proofs.mapM inferType).toList) fun x body => do
      mkAppM ``Exists #[← mkLambdaFVars #[x] body]

/-- Reports each headline whose hypotheses are not shown to be satisfiable. -/
def checkWitnesses (library : Library) : MetaM (Array Finding) := do
  (← library.headlines).filterMapM fun name => withCurrHeartbeats do
    let statement ← library.exposeHypotheses (← getConstInfo name).type
    let witness := (← getEnv).find? (witnessName name) |>.filter (·.isTheorem)
    if ← withWitness (witness.map (·.type)).toList (applies statement) then return none
    let fault := if witness.isSome then "has a witness that does not meet its hypotheses"
      else "has no witness that its hypotheses can be met"
    let wanted ← ppExpr (← expected statement)
    finding name s!"{fault}; prove {witnessName name}:\n{wanted.pretty 92}"

end Tools.Audit
