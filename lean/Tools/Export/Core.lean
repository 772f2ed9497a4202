import Tools.Export.Marking

/-! # The dictionary for Lean's core library -/

#builtin Nat.succ n => n + 1
#builtin Int.ofNat n => n
#builtin Int.natAbs n => abs(n)
#builtin Int.toNat n => max(n, 0)

#builtin Fin.val i => i
#builtin Fin.mk i _ => i
#builtin Fin.castSucc i => i
#builtin Fin.succ i => i + 1
#builtin Fin.last n => n

-- Out of range, where Lean has a default, the certificate has no value.
#builtin List.getD xs i _ => xs[i]
#builtin GetElem.getElem xs i _ => xs[i]
#builtin GetElem?.getElem! xs i => xs[i]
