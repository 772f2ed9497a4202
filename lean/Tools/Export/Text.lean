import Lean

/-!
# Text in the certificate language

Each piece of text knows how tightly it binds, so that it gets brackets only where it needs them.
-/

namespace Tools.Export

open Std (Format)

/-- The levels of the grammar, loosest first. -/
inductive Level
  | binder | implication | disjunction | conjunction | negation | comparison | range
  | sum | product | sign | power | atom
  deriving Inhabited

/-- A term or formula. -/
structure Text where
  format : Format
  level : Level := .atom
  deriving Inhabited

/-- Words that cannot be names, whatever their letter case. -/
def keywords : List String :=
  ["import", "let", "claim", "check", "refute", "by", "if", "then", "else", "fun", "forall",
    "exists", "where", "for", "in", "implies", "or", "and", "not", "true", "false"]

/-- The nearest thing to `name` that the language reads as a name. -/
def identifier (name : String) : String :=
  let stem := name.toList.reverse.dropWhile (· == '\'') |>.reverse
  let letters := stem.map fun c =>
    if c.isAlphanum || ('Α' ≤ c && c ≤ 'ω') then c
    else if '₀' ≤ c && c ≤ '₉' then .ofNat (c.toNat - '₀'.toNat + '0'.toNat) else '_'
  let primes := List.replicate (name.length - stem.length) '\''
  let word := String.ofList (letters ++ primes)
  if keywords.contains word.toLower then word ++ "'" else word

namespace Text

def atom (text : String) : Text := { format := text }

def number (n : Nat) : Text := atom (toString n)

/-- `text`, where the grammar expects `level`. -/
def within (text : Text) (level : Level) : Format :=
  if text.level.ctorIdx < level.ctorIdx then .paren text.format else text.format

/-- `head`, then `body` on the same line or indented on the next. -/
def hang (head body : Format) : Format := .group (head ++ .nest 2 (.line ++ body))

private def commas (items : Array Format) : Format := .fill (.joinSep items.toList ("," ++ .line))

/-- The level of an operator, and those of its left and right operands. -/
private def levels : String → Level × Level × Level
  | "implies" => (.implication, .disjunction, .implication)
  | "or" => (.disjunction, .disjunction, .conjunction)
  | "and" => (.conjunction, .conjunction, .conjunction)
  | ".." => (.range, .sum, .sum)
  | "+" | "-" => (.sum, .sum, .product)
  | "*" | "/" => (.product, .product, .power)
  | "^" => (.power, .atom, .atom)
  | _ => (.comparison, .sum, .sum)

def binary (operator : String) (a b : Text) : Text :=
  let (level, left, right) := levels operator
  let (a, b) := (a.within left, b.within right)
  let short := ((a ++ b).pretty (width := 1000)).length < 50
  if operator == "^" || operator == ".." || (level matches .product && short) then
    ⟨a ++ operator ++ b, level⟩
  else
    ⟨.fill f!"{a}{Format.line}{operator} {Format.nest 2 b}", level⟩

def neg (a : Text) : Text := ⟨"-" ++ a.within .power, .sign⟩

def not (a : Text) : Text := ⟨"not " ++ a.within .atom, .negation⟩

def all (formulas : Array Text) : Text :=
  if h : 0 < formulas.size then formulas[1:].foldl (binary "and") formulas[0] else atom "true"

def call (function : String) (arguments : Array Text) : Text :=
  { format := f!"{function}({Format.nest 2 (commas (arguments.map (·.format)))})" }

def keyword (name : String) (value : Text) : Text := { format := f!"{name} = {value.format}" }

def list (items : Array Text) : Text := { format := .sbracket (commas (items.map (·.format))) }

def set (items : Array Text) : Text :=
  { format := .bracket "{" (commas (items.map (·.format))) "}" }

def index (list i : Text) : Text := { format := f!"{list.within .atom}[{i.format}]" }

def conditional (condition yes no : Text) : Text :=
  let head := hang f!"if {condition.within .implication} then" (yes.within .implication)
  ⟨.group f!"{head}{Format.line}else {no.format}", .binder⟩

def function (parameters : Array String) (body : Text) : Text :=
  ⟨hang f!"fun ({", ".intercalate parameters.toList}) =>" body.format, .binder⟩

/-- As in `sum(body for name in domain)`. -/
def comprehension (function name : String) (domain body : Text) : Text :=
  call function #[{ format := .group f!"{body.format}{Format.line}for {name} in {domain.format}" }]

def quantifier (word : String) (binders : Array (String × Text)) (guards : Array Text)
    (body : Text) : Text :=
  let binders := commas (binders.map fun (name, domain) => f!"{name} in {domain.within .range}")
  let guard := if guards.isEmpty then .nil
    else f!"{Format.line}where {Format.nest 2 ((all guards).within .implication)}"
  ⟨hang (.group f!"{word} {Format.nest 4 binders}{guard}:") body.format, .binder⟩

end Text

end Tools.Export
