import Tools.Audit.Finding

/-!
# Overrides

Guarantee: running a definition of the library computes what the kernel reads in it, and the
kernel's rules apply to every declaration.
-/

namespace Tools.Audit

open Lean

private def override? (env : Environment) (info : ConstantInfo) : Option String :=
  if let some other := Compiler.getImplementedBy? env info.name then
    some s!"is replaced by {other} when it runs (`implemented_by`)"
  else if isExtern env info.name then
    some "is replaced by foreign code when it runs (`extern`)"
  else if info.isUnsafe then
    some "is `unsafe`"
  else
    none

/-- Reports `implemented_by`, `extern` and `unsafe`. -/
def checkOverrides (library : Library) : CoreM (Array Finding) := do
  let env ← getEnv
  (library.constants env).filterMapM fun info => (override? env info).mapM (finding info.name)

end Tools.Audit
