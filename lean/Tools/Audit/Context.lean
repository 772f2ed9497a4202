import Tools.Audit.Finding

/-!
# Applying a theorem to what is at hand

The checks of witnesses and of junk values both ask whether the local context supplies all the
arguments of some theorem.
-/

namespace Tools.Audit

open Lean Meta

/-- Runs a search, and forgets what it did. One that fails or takes too long has found nothing. -/
def attempt (search : MetaM Bool) : MetaM Bool :=
  withoutModifyingState <| withoutModifyingEnv <| withNewMCtxDepth <|
    tryCatchRuntimeEx (handler := fun _ => return false) <| withCurrHeartbeats <|
      withTheReader Core.Context ({ · with maxHeartbeats := 50000 * 1000 }) search

/-- Ways to fill `hole`: the local variables and facts, an instance, any element of its type, or the
fact that a list has its first element. -/
private def candidates (hole : Expr) : MetaM (Array Expr) := do
  let type ← instantiateMVars (← inferType hole)
  let mut found := (← getLCtx).getFVars.reverse
  if (← isClass? type).isSome then
    if let .some value ← trySynthInstance type then found := found.push value
  if !type.hasExprMVar then
    if let some value ← observing? (mkOfNonempty type) then found := found.push value
  if let (``Membership.mem, #[_, _, _, list, _]) := type.getAppFnArgs then
    if let (``List.cons, #[_, head, tail]) := list.getAppFnArgs then
      found := found.push (← mkAppOptM ``List.mem_cons_self #[none, head, tail])
  return found

private def fill : List Expr → MetaM Bool
  | [] => return true
  | hole :: rest => do
    if ← hole.mvarId!.isAssigned then return ← fill rest
    (← candidates hole).anyM fun value => commitWhen do
      withTransparency .instances (isDefEq (← inferType hole) (← inferType value))
        <&&> hole.mvarId!.checkedAssign value <&&> fill rest

/-- Fills all of `holes` from the local context, by unification and with backtracking. Hypotheses
go first, then the variables that they leave open, the most dependent first. -/
def supply (holes : Array Expr) : MetaM Bool := do
  let hypotheses ← holes.filterM fun hole => do
    return (← isProof hole) && (← isClass? (← inferType hole)).isNone
  fill (hypotheses ++ (holes.filter (!hypotheses.contains ·)).reverse).toList

end Tools.Audit
