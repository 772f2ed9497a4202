import Tools.Library

/-! # What a check reports -/

namespace Tools.Audit

open Lean

/-- A fault in one declaration or module. -/
structure Finding where
  subject : String
  source : Source
  message : String
  deriving ToJson

/-- A fault of the declaration `name`, reported against what its author wrote. -/
def finding (name : Name) (message : String) : CoreM Finding :=
  return ⟨toString (privateToUserName (← writtenName name)), ← sourceOf name, message⟩

end Tools.Audit
