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
private def applies (statement : Expr) : MetaM Bool := attempt do
  supply (← forallMetaTelescope statement).1

/-- The statement of a witness for `statement`. -/
private def expected (statement : Expr) : MetaM Format :=
  forallTelescope statement fun binders _ => do
    let isHypothesis (x : Expr) := isProof x <&&> binders.allM fun y =>
      return !(← inferType y).containsFVar x.fvarId!
    let hypotheses ← binders.filterM isHypothesis
    let variables ← (binders.filter (!hypotheses.contains ·)).mapM fun x =>
      return f!" ({(← x.fvarId!.getUserName).eraseMacroScopes} : {← ppExpr (← inferType x)})"
    let facts ← ppExpr (mkAndN (← hypotheses.mapM inferType).toList)
    if variables.isEmpty then return facts
    return .group f!"∃{Format.join variables.toList},{Format.nest 2 (.line ++ facts)}"

/-- Reports each headline whose hypotheses are not shown to be satisfiable. -/
def checkWitnesses (library : Library) : MetaM (Array Finding) := do
  (← library.headlines).filterMapM fun name => do
    let statement ← library.exposeHypotheses (← getConstInfo name).type
    let witness := (← getEnv).find? (witnessName name) |>.filter (·.isTheorem)
    if ← withWitness (witness.map (·.type)).toList (applies statement) then return none
    let fault := if witness.isSome then "has a witness that does not meet its hypotheses"
      else "has no witness that its hypotheses can be met"
    let wanted ← expected statement
    finding name s!"{fault}; prove {witnessName name}:\n{wanted.pretty 92}"

end Tools.Audit
