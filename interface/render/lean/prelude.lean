/-! A proof for Lean 4, written by amplia. `lean FILE` checks it, and needs nothing but Lean.

Parts 1 and 2 say what is proved: read those. Part 3 is the proof. If Lean accepts it, Lean reports
no error, and prints the claim and the axioms on which it rests. -/

set_option autoImplicit false
set_option maxRecDepth 100000
set_option maxHeartbeats 0

/-! # 1. Definitions

## Formulas and worlds -/

/-- A `number` is rational. A `date` is a whole number, and so is an attribute with listed values,
which stand for 0, 1, 2 and so on. -/
inductive Quantity
  | rational (index : Nat)
  | whole (index : Nat)
  deriving DecidableEq

/-- A date as a number, where 0001-01-01 is 1. -/
def date (year month day : Nat) : Rat :=
  let leapDays (y : Nat) := y / 4 - y / 100 + y / 400
  let months := [31, 28 + leapDays year - leapDays (year - 1), 31, 30, 31, 30, 31, 31, 30, 31, 30]
  (365 * (year - 1) + leapDays (year - 1) + (months.take (month - 1)).sum + day : Nat)

/-- `atLeast x c` is x ≥ c, and `above x c` is x > c. -/
inductive Formula
  | atom (index : Nat)
  | atLeast (x : Quantity) (c : Rat)
  | above (x : Quantity) (c : Rat)
  | top
  | not (A : Formula)
  | and (A B : Formula)
  | or (A B : Formula)
  | iff (A B : Formula)
  deriving DecidableEq

notation "⊤" => Formula.top
prefix:max "~" => Formula.not
infixr:68 " ⋀ " => Formula.and
infixr:67 " ⋁ " => Formula.or
infixr:64 " ⟷ " => Formula.iff

def Formula.bottom := ~⊤
def Formula.xor (A B : Formula) := ~(A ⟷ B)
def Formula.implies (A B : Formula) := ~A ⋁ B
def Formula.equals (x : Quantity) (c : Rat) := .atLeast x c ⋀ ~(.above x c)

notation "⊥" => Formula.bottom
infixr:66 " ⊻ " => Formula.xor
infixr:65 " ⟶ " => Formula.implies

/-- A world gives each atom a truth value, and each quantity a value. -/
structure World where
  atom : Nat → Bool
  rational : Nat → Rat
  whole : Nat → Int

def World.value (w : World) : Quantity → Rat
  | .rational i => w.rational i
  | .whole i => w.whole i

def Formula.holds (w : World) : Formula → Bool
  | .atom i => w.atom i
  | .atLeast x c => c ≤ w.value x
  | .above x c => c < w.value x
  | ⊤ => true
  | ~A => !A.holds w
  | A ⋀ B => A.holds w && B.holds w
  | A ⋁ B => A.holds w || B.holds w
  | A ⟷ B => A.holds w == B.holds w

/-- ⊢ A: it holds in every world. -/
def Valid (A : Formula) : Prop := ∀ w, A.holds w

structure Conditional where
  antecedent : Formula
  consequent : Formula
  deriving DecidableEq

infix:60 " ⇒ " => Conditional.mk

def Conditional.verified (c : Conditional) := c.antecedent ⋀ c.consequent
def Conditional.falsified (c : Conditional) := c.antecedent ⋀ ~c.consequent
def Conditional.material (c : Conditional) := c.antecedent ⟶ c.consequent
def Conditional.contrary (c : Conditional) := c.antecedent ⇒ ~c.consequent

/-! ## Bases -/

/-- A statement as it was written. `>= l` has the limits l and 1, and `<= u` has 0 and u. A
declaration is strict: it says that the attribute has one of its values, or ⊤ for a number or a date. -/
inductive Statement
  | strict (X : Formula)                               -- X
  | plain (c : Conditional)                            -- A => B
  | arrow (c : Conditional) (lower upper : Rat)        -- A => B [lower, upper]
  | probability (c : Conditional) (lower upper : Rat)  -- P(B | A) in [lower, upper]
  | rate (B : Formula) (lower upper : Rat)             -- P(B) in [lower, upper]

abbrev Base := List Statement

/-- How its numbers make a statement a default, the contrary default, or none. -/
def Statement.default : Statement → Option Conditional
  | .strict X => some (~X ⇒ ⊥)
  | .plain c => some c
  | .arrow c l u => if l > 1/2 ∨ u = 1 then some c else if u < 1/2 then some c.contrary else none
  | .probability c l u => if l > 1/2 then some c else if u < 1/2 then some c.contrary else none
  | .rate _ _ _ => none

def Base.defaults (base : Base) : List Conditional := base.filterMap Statement.default

/-! ## The systems

O and P are given by the rules in Thorn and Schurz, "Ampliative Inference Under Varied Entropy
Levels". `SystemO Γ c` says that the rules of O derive c from the premises Γ. -/

inductive SystemO (Γ : List Conditional) : Conditional → Prop
  | PREMISE {c}  : c ∈ Γ → SystemO Γ c
  | REF {A}      : SystemO Γ (A ⇒ A)
  | LLE {A B C}  : SystemO Γ (A ⇒ C) → Valid (A ⟷ B) → SystemO Γ (B ⇒ C)
  | RW {A B C}   : SystemO Γ (A ⇒ B) → Valid (B ⟶ C) → SystemO Γ (A ⇒ C)
  | VCM {A B C}  : SystemO Γ (A ⇒ B ⋀ C) → SystemO Γ (A ⋀ B ⇒ C)
  | XOR {A B C}  : SystemO Γ (A ⇒ C) → SystemO Γ (B ⇒ C) → Valid ~(A ⋀ B) → SystemO Γ (A ⋁ B ⇒ C)
  | WAND {A B C} : SystemO Γ (A ⇒ B) → SystemO Γ (A ⋀ ~C ⇒ ⊥) → SystemO Γ (A ⇒ B ⋀ C)

inductive SystemP (Γ : List Conditional) : Conditional → Prop
  | PREMISE {c}  : c ∈ Γ → SystemP Γ c
  | REF {A}      : SystemP Γ (A ⇒ A)
  | LLE {A B C}  : SystemP Γ (A ⇒ C) → Valid (A ⟷ B) → SystemP Γ (B ⇒ C)
  | RW {A B C}   : SystemP Γ (A ⇒ B) → Valid (B ⟶ C) → SystemP Γ (A ⇒ C)
  | AND {A B C}  : SystemP Γ (A ⇒ B) → SystemP Γ (A ⇒ C) → SystemP Γ (A ⇒ B ⋀ C)
  | CC {A B C}   : SystemP Γ (A ⇒ B) → SystemP Γ (A ⋀ B ⇒ C) → SystemP Γ (A ⇒ C)
  | CM {A B C}   : SystemP Γ (A ⇒ B) → SystemP Γ (A ⇒ C) → SystemP Γ (A ⋀ B ⇒ C)
  | OR {A B C}   : SystemP Γ (A ⇒ C) → SystemP Γ (B ⇒ C) → SystemP Γ (A ⋁ B ⇒ C)

/-- As material conditionals, the premises entail the query. -/
def SystemQC (Γ : List Conditional) (query : Conditional) : Prop :=
  ∀ w, (∀ c ∈ Γ, c.material.holds w) → query.material.holds w

/-- The default that the statement at position i makes. Positions count from 0. -/
def Base.default (base : Base) (i : Nat) : Option Conditional := base[i]?.bind Statement.default

/-- The world falsifies no default at these positions. -/
def Base.Keeps (base : Base) (kept : Nat → Prop) (w : World) : Prop :=
  ∀ i c, base.default i = some c → kept i → c.material.holds w

def Base.Tolerates (base : Base) (kept : Nat → Prop) (i : Nat) : Prop :=
  ∃ w c, base.default i = some c ∧ c.verified.holds w ∧ base.Keeps kept w

/-- What `strength` and `prefer` say, by position. `{}` stands for neither. -/
structure Priorities where
  strengths : List (Nat × Nat) := []
  preferences : List (List Nat × List Nat) := []

def Priorities.strength (π : Priorities) (i : Nat) : Nat := (π.strengths.lookup i).getD 0

/-- The defaults to which the one at position i is preferred. -/
def Priorities.below (π : Priorities) (i : Nat) : List Nat :=
  π.preferences.flatMap fun (higher, lower) => if i ∈ higher then lower else []

/-- The default at position i has rank k or more. Without priorities this is the z-partition: a rank
exceeds k if the defaults of rank k or more do not tolerate it. An infinite rank exceeds every k. -/
def RankAtLeast (base : Base) (π : Priorities) : (k i : Nat) → Prop
  | 0, _ => True
  | k + 1, i => ¬base.Tolerates (RankAtLeast base π (k - π.strength i)) i
    ∨ k < π.strength i ∨ ∃ j ∈ π.below i, RankAtLeast base π k j

/-- The consequent holds in the antecedent's worlds of least rank. A world has rank k or less if it
falsifies no default of rank k or more. -/
def SystemZ (base : Base) (π : Priorities) (query : Conditional) : Prop :=
  let within (k : Nat) (w : World) := query.antecedent.holds w ∧ base.Keeps (RankAtLeast base π k) w
  ∀ k w, within k w → (∀ j v, within j v → k ≤ j) → query.consequent.holds w

/-! ## Probabilities -/

/-- Finitely many worlds, with rational masses. -/
structure Distribution where
  masses : List (World × Rat)
  positive : ∀ m ∈ masses, 0 < m.2
  total : (masses.map (·.2)).sum = 1

/-- P(A). -/
def Distribution.mass (p : Distribution) (A : Formula) : Rat :=
  (p.masses.map fun m => if A.holds m.1 then m.2 else 0).sum

/-- P(B | A) for the conditional A ⇒ B. It counts as 1 where P(A) = 0. -/
def Distribution.of (p : Distribution) (c : Conditional) : Rat :=
  if p.mass c.antecedent = 0 then 1 else p.mass c.verified / p.mass c.antecedent

/-- A statement whose antecedent has probability 0 is met, whatever its numbers. -/
def Statement.MetBy (p : Distribution) : Statement → Prop
  | .strict X => p.mass X = 1
  | .plain _ => True
  | .arrow c l u | .probability c l u => p.mass c.antecedent = 0 ∨ l ≤ p.of c ∧ p.of c ≤ u
  | .rate B l u => l ≤ p.mass B ∧ p.mass B ≤ u

def Meets (base : Base) (p : Distribution) : Prop := ∀ s ∈ base, s.MetBy p

/-- The assumption on which the bounds of Z and QC rest, where C is the query's antecedent:
P(A ⟶ B | C) ≥ P(B | A) for each of these premises A ⇒ B. -/
def Assumes (base : Base) (C : Formula) (premises : List Conditional) (p : Distribution) : Prop :=
  Meets base p ∧ ∀ c ∈ premises, p.of c ≤ p.of (C ⇒ c.material)

/-- An inherited interval admits what meets the base and one of its choices of assumptions. -/
def Inherits (base : Base) (choices : List Base) (p : Distribution) : Prop :=
  ∃ assumptions ∈ choices, Meets (base ++ assumptions) p

/-- The query's probability reaches the bound in every admitted distribution. -/
def Guarantees (admitted : Distribution → Prop) (query : Conditional) (bound : Rat) : Prop :=
  ∀ p, admitted p → bound ≤ p.of query

/-- Some distributions meet the base, and they all give A the probability 0. -/
def RulesOut (base : Base) (A : Formula) : Prop :=
  (∃ p, Meets base p) ∧ ∀ p, Meets base p → p.mass A = 0

/-- Among the admitted distributions that give its antecedent a positive probability, the query's
least probability is `lower`, and its greatest is `upper`. -/
def Ranges (admitted : Distribution → Prop) (query : Conditional) (lower upper : Rat) : Prop :=
  let values (x : Rat) := ∃ p, admitted p ∧ 0 < p.mass query.antecedent ∧ p.of query = x
  values lower ∧ values upper ∧ ∀ x, values x → lower ≤ x ∧ x ≤ upper

/-! # 3. The proof

Nothing from here on has to be read in order to trust the claim, since Lean checks it. Each file has
only the sections of lemmas that it needs. -/

noncomputable section

attribute [local simp] Formula.holds Formula.bottom Formula.implies Conditional.verified
  Conditional.falsified Conditional.material Conditional.contrary

/-- Closes a goal about the truth of formulas in one world. -/
local macro "classically" : tactic => `(tactic| (simp [Valid] at * <;> grind))

/-- A world whose true atoms are the bits of a number. -/
def World.of (atoms : Nat) (rational : List Rat) (whole : List Int) : World :=
  ⟨fun i => ((atoms.shiftRight i).land 1).beq 1, (rational.getD · 0), (whole.getD · 0)⟩

def Formula.any (parts : List Formula) : Formula := parts.foldr .or ⊥

@[simp] theorem Formula.holds_any (parts : List Formula) (w) :
    (Formula.any parts).holds w = parts.any (·.holds w) := by
  induction parts <;> simp_all [Formula.any]

/-- The weight of the true items. -/
def cost {α} (holds : α → Bool) (terms : List (Nat × α)) : Nat :=
  (terms.map fun t => bif holds t.2 then t.1 else 0).sum

/-- A conditional with a lower limit on its probability. -/
abbrev Limit := Conditional × Rat

def conditionals (premises : List Limit) : List Conditional := premises.map (·.1)

theorem SystemQC.refuted {Γ q} (w : World)
    (fits : q.falsified.holds w && Γ.all (·.material.holds w)) : ¬SystemQC Γ q := fun h => by
  have := h w (List.all_eq_true.1 (Bool.and_eq_true_iff.1 fits).2)
  simp_all

theorem SystemQC.mono {Γ Δ q} (h : SystemQC Γ q) (more : Γ.isSublist Δ) : SystemQC Δ q :=
  fun w all => h w fun c mem => all c ((List.isSublist_iff_sublist.1 more).subset mem)

/-! ## Derivations -/

section
variable {Γ Δ : List Conditional} {q : Conditional} {A B C : Formula}

theorem premise (i : Nat) (h : Γ[i]? = some q := by decide +kernel) : q ∈ Γ :=
  List.mem_of_getElem? h

theorem SystemP.VCM (d : SystemP Γ (A ⇒ B ⋀ C)) : SystemP Γ (A ⋀ B ⇒ C) :=
  .CM (d.RW (by classically)) (d.RW (by classically))

theorem SystemP.XOR (d : SystemP Γ (A ⇒ C)) (e : SystemP Γ (B ⇒ C)) (_ : Valid ~(A ⋀ B)) :
    SystemP Γ (A ⋁ B ⇒ C) := .OR d e

theorem SystemP.WAND (d : SystemP Γ (A ⇒ B)) (e : SystemP Γ (A ⋀ ~C ⇒ ⊥)) : SystemP Γ (A ⇒ B ⋀ C) :=
  have inside : SystemP Γ (A ⋀ C ⇒ C) := .RW .REF (by classically)
  d.AND ((inside.OR (e.RW (by classically))).LLE (by classically))

theorem SystemO.inP (d : SystemO Γ q) : SystemP Γ q := by
  induction d with
  | PREMISE mem => exact .PREMISE mem
  | REF => exact .REF
  | LLE _ valid d => exact d.LLE valid
  | RW _ valid d => exact d.RW valid
  | VCM _ d => exact d.VCM
  | XOR _ _ _ d e => exact d.OR e
  | WAND _ _ d e => exact d.WAND e

theorem SystemO.mono (d : SystemO Γ q) (h : Γ.isSublist Δ) : SystemO Δ q := by
  induction d with
  | PREMISE mem => exact .PREMISE ((List.isSublist_iff_sublist.1 h).subset mem)
  | REF => exact .REF
  | LLE _ valid d => exact d.LLE valid
  | RW _ valid d => exact d.RW valid
  | VCM _ d => exact d.VCM
  | XOR _ _ valid d e => exact d.XOR e valid
  | WAND _ _ d e => exact d.WAND e

theorem SystemP.mono (d : SystemP Γ q) (h : Γ.isSublist Δ) : SystemP Δ q := by
  induction d with
  | PREMISE mem => exact .PREMISE ((List.isSublist_iff_sublist.1 h).subset mem)
  | REF => exact .REF
  | LLE _ valid d => exact d.LLE valid
  | RW _ valid d => exact d.RW valid
  | AND _ _ d e => exact d.AND e
  | CC _ _ d e => exact d.CC e
  | CM _ _ d e => exact d.CM e
  | OR _ _ d e => exact d.OR e

/-- A world that falsifies none of S does not falsify the query, and makes its antecedent true if it
verifies one of S. -/
def Yields (S : Conditional → Prop) (q : Conditional) : Prop :=
  ∀ w, (∀ c, S c → c.material.holds w) →
    q.material.holds w ∧ ((∃ c, S c ∧ c.antecedent.holds w) → q.antecedent.holds w)

theorem SystemP.yields (d : SystemP Γ q) : ∃ S, (∀ c, S c → c ∈ Γ) ∧ Yields S q := by
  induction d with
  | @PREMISE c mem => exact ⟨(· = c), by simpa, by simp +contextual [Yields]⟩
  | REF => exact ⟨fun _ => False, by simp, by simp [Yields]⟩
  | LLE _ valid ih | RW _ valid ih =>
    have ⟨S, within, yields⟩ := ih
    refine ⟨S, within, fun w h => ?_⟩
    have := yields w h; have := valid w
    clear ih yields h within; classically
  | AND _ _ one two | CC _ _ one two | CM _ _ one two | OR _ _ one two =>
    obtain ⟨S, left, one⟩ := one; obtain ⟨T, right, two⟩ := two
    refine ⟨fun c => S c ∨ T c, fun c h => h.elim (left c) (right c), fun w h => ?_⟩
    have first := one w fun c s => h c (.inl s); have second := two w fun c t => h c (.inr t)
    simp only [or_and_right, exists_or]
    generalize (∃ c, S c ∧ c.antecedent.holds w) = x at *
    generalize (∃ c, T c ∧ c.antecedent.holds w) = y at *
    clear h one two left right; classically

/-- The consequent holds in the antecedent's worlds of the first rank that has any. -/
def accepts (c : Conditional) : List (List World) → Bool
  | [] => true
  | rank :: later => rank.all c.material.holds && (rank.any c.antecedent.holds || accepts c later)

/-- P is sound for ranked models. -/
theorem SystemP.refuted (ranks : List (List World))
    (fits : Γ.all (accepts · ranks) && !accepts q ranks) : ¬SystemP Γ q := fun d => by
  have ⟨S, within, yields⟩ := d.yields
  simp only [Bool.and_eq_true, List.all_eq_true, Bool.not_eq_true'] at fits
  suffices (∀ c, S c → accepts c ranks) → accepts q ranks by grind only
  clear fits within d
  induction ranks with
  | nil => exact fun _ => rfl
  | cons rank later ih =>
    simp only [accepts, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, List.any_eq_true]
    intro h
    have here (w) (mem : w ∈ rank) := yields w fun c s => (h c s).1 w mem
    refine ⟨fun w mem => (here w mem).1,
      Classical.or_iff_not_imp_left.2 fun none => ih fun c s => ?_⟩
    exact (h c s).2.resolve_left fun ⟨w, mem, holds⟩ => none ⟨w, mem, (here w mem).2 ⟨c, s, holds⟩⟩

theorem SystemO.refuted_by_P (h : ¬SystemP Γ q) : ¬SystemO Γ q := mt SystemO.inP h

end

/-! ## Distributions -/

namespace Distribution
variable (p : Distribution) {A B : Formula} {c : Conditional} {r : Rat}

/-- The sum of weight × value over some weighted formulas. -/
def weighted (terms : List (Rat × Formula)) (value : Formula → Rat) : Rat :=
  (terms.map fun t => t.1 * value t.2).sum

/-- A linear inequality that holds in each world with mass holds of the probabilities. -/
theorem linear (terms : List (Rat × Formula))
    (h : ∀ m ∈ p.masses, 0 ≤ weighted terms fun A => if A.holds m.1 then 1 else 0) :
    0 ≤ weighted terms p.mass := by
  have positive := p.positive
  unfold mass
  generalize p.masses = masses at *
  induction masses with
  | nil => clear h; induction terms <;> simp_all [weighted] <;> grind
  | cons m rest ih =>
    have here := Rat.mul_nonneg (Rat.le_of_lt (positive m (by simp))) (h m (by simp))
    have there := ih (by grind) (by grind)
    refine Std.le_trans (Rat.add_nonneg here there) ?_
    clear h ih here there positive
    induction terms with
    | nil => simp [weighted, Rat.add_zero]
    | cons t rest ih => by_cases h : t.2.holds m.1 <;> simp [weighted, h] at ih ⊢ <;> grind only

theorem mass_nonneg (A) : 0 ≤ p.mass A := by
  have := p.linear [(1, A)] (by simp [weighted]; grind)
  simp [weighted] at this; grind

theorem mass_le (h : ∀ w, A.holds w → B.holds w) : p.mass A ≤ p.mass B := by
  have := p.linear [(1, B), (-1, A)] (by simp [weighted]; grind)
  simp [weighted] at this; grind

theorem mass_eq (h : ∀ w, A.holds w = B.holds w) : p.mass A = p.mass B := by simp [mass, h]

theorem mass_split (A B) : p.mass A = p.mass (A ⋀ B) + p.mass (A ⋀ ~B) := by
  unfold mass; induction p.masses <;> simp_all <;> grind

theorem mass_top : p.mass ⊤ = 1 := by simpa [mass] using p.total

theorem mass_none (h : ∀ w, ¬A.holds w) : p.mass A = 0 := by
  unfold mass; induction p.masses <;> simp_all <;> grind

theorem mass_or_le (A B) : p.mass (A ⋁ B) ≤ p.mass A + p.mass B := by
  have := p.linear [(1, A), (1, B), (-1, A ⋁ B)] (by simp [weighted]; grind)
  simp [weighted] at this; grind

theorem mass_or (h : ∀ w, A.holds w → ¬B.holds w) : p.mass (A ⋁ B) = p.mass A + p.mass B := by
  rw [p.mass_split (A ⋁ B) A]
  congr 1 <;> apply mass_eq <;> classically

theorem mass_null (h : p.mass A ≤ 0) : ∀ m ∈ p.masses, ¬A.holds m.1 := by
  have positive := p.positive
  unfold mass at h
  generalize p.masses = masses at *
  suffices 0 ≤ (masses.map fun m => if A.holds m.1 then m.2 else 0).sum ∧ ∀ m ∈ masses,
    A.holds m.1 → 0 < (masses.map fun m => if A.holds m.1 then m.2 else 0).sum by grind
  clear h
  induction masses <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

/-- P(B | A) ≥ r, without a division. -/
def Reaches (c : Conditional) (r : Rat) : Prop := r * p.mass c.antecedent ≤ p.mass c.verified

theorem of_mul (c) : p.of c * p.mass c.antecedent = p.mass c.verified := by
  have := p.mass_split c.antecedent c.consequent
  have := p.mass_nonneg c.verified
  have := p.mass_nonneg c.falsified
  simp only [of, Conditional.verified, Conditional.falsified] at *
  grind

theorem reaches (h : r ≤ p.of c) : p.Reaches c r := by
  unfold Reaches; rw [← of_mul]; exact Rat.mul_le_mul_of_nonneg_right h (p.mass_nonneg _)

theorem le_of (h : p.Reaches c r) (small : p.mass c.antecedent = 0 → r ≤ 1) : r ≤ p.of c := by
  by_cases zero : p.mass c.antecedent = 0
  · simpa [of, zero] using small zero
  · unfold Reaches at h; rw [← of_mul] at h
    exact Rat.le_of_mul_le_mul_right h (by have := p.mass_nonneg c.antecedent; grind)

theorem of_nonneg (c) : 0 ≤ p.of c := p.le_of (by simp [Reaches, mass_nonneg]) (by grind)

theorem of_le_one (c) : p.of c ≤ 1 := by
  by_cases zero : p.mass c.antecedent = 0
  · simp [of, zero]
  · refine Rat.le_of_mul_le_mul_right (c := p.mass c.antecedent) ?_ ?_
    · rw [of_mul, Rat.one_mul]; exact p.mass_le (by classically)
    · have := p.mass_nonneg c.antecedent; grind

theorem mass_falsified (c) : p.mass c.falsified = (1 - p.of c) * p.mass c.antecedent := by
  have := p.mass_split c.antecedent c.consequent
  have := p.of_mul c
  simp only [Conditional.verified, Conditional.falsified] at *
  grind

theorem of_contrary (h : p.mass c.antecedent ≠ 0) : p.of c.contrary = 1 - p.of c := by
  have := p.mass_split c.antecedent c.consequent
  simp [of, h]; grind

theorem of_sure (A) : p.of (⊤ ⇒ A) = p.mass A := by
  have := p.of_mul (⊤ ⇒ A)
  rw [mass_top, Rat.mul_one] at this
  exact this.trans (p.mass_eq (by simp))

theorem null_of_sure (h : 1 ≤ p.of c) : p.mass c.falsified = 0 := by
  rw [mass_falsified, Rat.le_antisymm (p.of_le_one c) h, Rat.sub_self, Rat.zero_mul]

end Distribution

/-- The limits on the conditional and on its contrary. -/
def Statement.limits : Statement → List Limit
  | .strict X => [(~X ⇒ ⊥, 1)]
  | .plain c => [(c, 0)]
  | .arrow c l u | .probability c l u => [(c, min l 1), (c.contrary, min (1 - u) 1)]
  | .rate B l u => [(⊤ ⇒ B, min l 1), (⊤ ⇒ ~B, min (1 - u) 1)]

def Base.limits (base : Base) : List Limit := base.flatMap Statement.limits

theorem Meets.limits {base p} (h : Meets base p) : ∀ l ∈ base.limits, l.2 ≤ p.of l.1 := by
  refine List.forall_mem_flatMap.2 fun s mem => ?_
  have met := h s mem
  have range (c : Conditional) (l u) (met : p.mass c.antecedent = 0 ∨ l ≤ p.of c ∧ p.of c ≤ u) :
      min l 1 ≤ p.of c ∧ min (1 - u) 1 ≤ p.of c.contrary := by
    by_cases zero : p.mass c.antecedent = 0
    · simp [Distribution.of, zero, Std.min_le_right]
    · rw [p.of_contrary zero]; grind
  cases s with
  | strict X =>
    have := p.mass_split ⊤ X
    rw [p.mass_top, p.mass_eq (B := X) (by simp),
      p.mass_eq (A := ⊤ ⋀ ~X) (B := ~X) (by simp)] at this
    have : p.mass ~X = 0 := by unfold Statement.MetBy at met; grind
    simp [Statement.limits, Distribution.of, this]
  | plain c => simpa [Statement.limits] using p.of_nonneg c
  | arrow c l u | probability c l u => simpa [Statement.limits] using range c l u met
  | rate B l u => simpa [Statement.limits] using range (⊤ ⇒ B) l u (.inr (p.of_sure B ▸ met))

theorem Meets.premises {base p} (h : Meets base p) {premises : List Limit}
    (fits : premises.isSublist base.limits) : ∀ l ∈ premises, l.2 ≤ p.of l.1 :=
  fun l mem => h.limits l ((List.isSublist_iff_sublist.1 fits).subset mem)

/-- Worlds with whole weights, which keep the arithmetic quick. -/
abbrev Sample := List (Nat × World)

def Sample.weight (s : Sample) (A : Formula) : Nat := cost A.holds s
def Sample.isProper (s : Sample) : Bool := s.all (0 < ·.1) && 0 < s.weight ⊤

def Sample.of (s : Sample) (c : Conditional) : Rat :=
  if s.weight c.antecedent = 0 then 1 else s.weight c.verified / s.weight c.antecedent

theorem Sample.distribution (s : Sample) (proper : s.isProper) : ∃ p : Distribution,
    (∀ A, p.mass A = 0 ↔ s.weight A = 0) ∧ ∀ c, p.of c = s.of c := by
  simp only [isProper, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at proper
  have positive : (0 : Rat) < s.weight ⊤ := Rat.natCast_pos.2 proper.2
  have sums (n : Rat) (A : Formula) (s : Sample) :
      (s.map fun t => if A.holds t.2 then t.1 / n else 0).sum = s.weight A / n := by
    induction s with
    | nil => simp [weight, cost, Rat.div_def]
    | cons t _ ih =>
      rw [List.map_cons, List.sum_cons, ih]
      cases e : A.holds t.2 <;> simp [weight, cost, e, Rat.div_def, Rat.add_mul, Rat.zero_add]
  have ⟨p, mass⟩ : ∃ p : Distribution, ∀ A, p.mass A = s.weight A / (s.weight ⊤ : Rat) := by
    refine ⟨⟨s.map fun t => (t.2, t.1 / (s.weight ⊤ : Rat)),
      List.forall_mem_map.2 fun t mem => ?_, ?_⟩, fun A => ?_⟩
    · exact Rat.mul_pos (Rat.natCast_pos.2 (proper.1 t mem)) (Rat.inv_pos.2 positive)
    · rw [List.map_map]; exact (sums _ ⊤ s).trans (by grind only)
    · rw [Distribution.mass, List.map_map]; exact sums _ A s
  have zero (A) : p.mass A = 0 ↔ s.weight A = 0 := by
    rw [mass, ← Rat.natCast_eq_zero_iff]; grind only
  refine ⟨p, zero, fun c => ?_⟩
  simp only [Distribution.of, of, zero]
  rw [mass, mass]; clear zero mass sums proper; grind only

/-! ## O preserves the least probability -/

section
variable {Γ : List Conditional} {q : Conditional} {base : Base} {r : Rat}

/-- O preserves the least probability of the premises. -/
theorem SystemO.preserves (d : SystemO Γ q) (p : Distribution) {r : Rat} (small : r ≤ 1)
    (h : ∀ c ∈ Γ, r ≤ p.of c) : r ≤ p.of q := by
  by_cases positive : r ≤ 0
  · exact Rat.le_trans positive (p.of_nonneg q)
  refine p.le_of ?_ fun _ => small
  induction d with
  | PREMISE mem => exact p.reaches (h _ mem)
  | @REF A =>
    have := Rat.mul_le_mul_of_nonneg_right small (p.mass_nonneg A)
    have : p.mass A = p.mass (A ⋀ A) := p.mass_eq (by simp)
    simp [Distribution.Reaches]; grind
  | @LLE A B C _ valid ih =>
    have : p.mass A = p.mass B := p.mass_eq fun w => by simpa using valid w
    have : p.mass (A ⋀ C) = p.mass (B ⋀ C) := p.mass_eq fun w => by have := valid w; simp_all
    simp [Distribution.Reaches] at *; grind
  | RW _ valid ih => exact Rat.le_trans ih (p.mass_le fun w => by have := valid w; classically)
  | @VCM A B C _ ih =>
    have less : p.mass (A ⋀ B) ≤ p.mass A := p.mass_le (by simp +contextual)
    refine Rat.le_trans (Rat.mul_le_mul_of_nonneg_left less (by grind)) (Rat.le_trans ih ?_)
    exact p.mass_le (by simp +contextual)
  | @XOR A B C _ _ valid one two =>
    have := congrArg (r * ·) <| p.mass_or (A := A) (B := B) fun w => by have := valid w; classically
    have := p.mass_or (A := A ⋀ C) (B := B ⋀ C) fun w => by have := valid w; classically
    have : p.mass (A ⋀ C ⋁ B ⋀ C) = p.mass ((A ⋁ B) ⋀ C) := p.mass_eq (by simp; grind)
    simp only [Distribution.Reaches, Conditional.verified, Rat.mul_add] at *; grind
  | @WAND A B C _ _ one two =>
    have : p.mass ((A ⋀ ~C) ⋀ ⊥) = 0 := p.mass_none (by simp)
    have : p.mass (A ⋀ ~C) ≤ 0 :=
      Rat.le_of_mul_le_mul_left (c := r) (by simp_all [Distribution.Reaches]) (by grind)
    have := p.mass_or_le (A ⋀ B ⋀ C) (A ⋀ ~C)
    have : p.mass (A ⋀ B) ≤ p.mass (A ⋀ B ⋀ C ⋁ A ⋀ ~C) := p.mass_le (by simp; grind)
    simp [Distribution.Reaches] at *; grind

theorem SystemO.bound {premises} (d : SystemO (conditionals premises) q)
    (fits : premises.isSublist base.limits ∧ r ≤ 1 ∧ ∀ l ∈ premises, r ≤ l.2) :
    Guarantees (Meets base) q r := fun p meets =>
  d.preserves p fits.2.1 <| List.forall_mem_map.2 fun l mem =>
    Rat.le_trans (fits.2.2 l mem) (meets.premises fits.1 l mem)

/-- O derives nothing that is less probable than all premises. -/
theorem SystemO.refuted (s : Sample) (least : Rat)
    (fits : s.isProper ∧ least ≤ 1 ∧ s.of q < least ∧ ∀ c ∈ Γ, least ≤ s.of c) :
    ¬SystemO Γ q := fun d => by
  have ⟨p, _, same⟩ := s.distribution fits.1
  have := d.preserves p fits.2.1 fun c mem => same c ▸ fits.2.2.2 c mem
  exact Rat.not_le.2 fits.2.2.1 (same q ▸ this)

end

/-! ## Sums of improbabilities -/

section
variable {Γ : List Conditional} {q : Conditional} {base : Base} {r : Rat}

/-- If each exception takes at most its share of U, all together take at most the sum. -/
theorem Distribution.mass_exceptions {α} (p : Distribution) (U : Formula) (items : List α)
    (exception : α → Formula) (share : α → Rat)
    (h : ∀ x ∈ items, p.mass (exception x) ≤ share x * p.mass U) :
    p.mass (.any (items.map exception)) ≤ (items.map share).sum * p.mass U := by
  induction items with
  | nil => simp [p.mass_none (A := .any []) (by simp)]
  | cons x rest ih =>
    refine Rat.le_trans (p.mass_or_le _ (.any (rest.map exception))) ?_
    have := h x (by simp); have := ih (by grind)
    simp; grind

theorem sum_le_sum {α} {f g : α → Rat} {items : List α} (h : ∀ x ∈ items, f x ≤ g x) :
    (items.map f).sum ≤ (items.map g).sum := by
  induction items <;> simp_all <;> grind

theorem Distribution.risk_nonneg (p : Distribution) (Γ : List Conditional) :
    0 ≤ (Γ.map (1 - p.of ·)).sum := by
  have := p.of_le_one
  induction Γ <;> simp <;> grind

abbrev Licenses (base : Base) (premises : List Limit) (r : Rat) : Prop :=
  premises.isSublist base.limits ∧ (r ≤ 0 ∨ r ≤ 1 - (premises.map (1 - ·.2)).sum)

theorem Licenses.bound {premises p} (fits : Licenses base premises r) (meets : Meets base p)
    (h : 1 - p.of q ≤ ((conditionals premises).map (1 - p.of ·)).sum) : r ≤ p.of q := by
  have : (premises.map (1 - p.of ·.1)).sum ≤ (premises.map (1 - ·.2)).sum :=
    sum_le_sum fun l mem => by have := meets.premises fits.1 l mem; grind only
  have := p.of_nonneg q; have := fits.2
  simp only [conditionals, List.map_map, Function.comp_def] at h
  grind only

end

/-! ## P preserves the sum -/

section
variable {Γ : List Conditional} {q : Conditional} {base : Base} {r : Rat}

open Classical in
/-- P preserves the sum of the premises' improbabilities, each counted once. -/
theorem SystemP.preserves (d : SystemP Γ q) (p : Distribution) :
    1 - p.of q ≤ (Γ.map (1 - p.of ·)).sum := by
  have ⟨S, within, yields⟩ := d.yields
  let only (f : Conditional → Formula) (c) := if S c then f c else ⊥
  let U := Formula.any (Γ.map (only (·.antecedent)))
  let F := Formula.any (Γ.map (only (·.falsified)))
  have inU (w) : U.holds w ↔ ∃ c, S c ∧ c.antecedent.holds w := by
    simp [U, only, apply_ite (Formula.holds w)]; grind
  have inF (w) : ¬F.holds w → ∀ c, S c → c.material.holds w := by
    simp [F, only, apply_ite (Formula.holds w)]; grind
  have shares : p.mass F ≤ (Γ.map (1 - p.of ·)).sum * p.mass U := by
    refine p.mass_exceptions U Γ _ _ fun c _ => ?_
    have risk : 0 ≤ 1 - p.of c := by have := p.of_le_one c; grind
    by_cases s : S c <;> simp only [only, s, if_true, if_false]
    · rw [p.mass_falsified]
      exact Rat.mul_le_mul_of_nonneg_left (p.mass_le fun w h => (inU w).2 ⟨c, s, h⟩) risk
    · rw [p.mass_none (by simp)]; exact Rat.mul_nonneg risk (p.mass_nonneg U)
  have each (w) : ¬F.holds w → q.material.holds w ∧ (U.holds w → q.antecedent.holds w) :=
    fun h => by rw [inU]; exact yields w (inF w h)
  clear_value U F
  clear inU inF yields within only
  have nonneg := p.risk_nonneg Γ
  generalize (Γ.map (1 - p.of ·)).sum = risk at *
  by_cases small : 1 ≤ risk
  · have := p.of_nonneg q; grind
  have inside : p.mass q.falsified ≤ p.mass (F ⋀ q.antecedent) :=
    p.mass_le fun w => by have := each w; classically
  have outside : p.mass U ≤ p.mass q.antecedent + p.mass (F ⋀ ~q.antecedent) :=
    Rat.le_trans (p.mass_le fun w => by have := each w; classically) (p.mass_or_le _ _)
  have := Rat.mul_le_mul_of_nonneg_left outside nonneg
  have := Rat.mul_le_mul_of_nonneg_right (show risk ≤ 1 by grind)
      (p.mass_nonneg (F ⋀ ~q.antecedent))
  have := p.mass_split F q.antecedent
  have := p.mass_split q.antecedent q.consequent
  have : 1 - risk ≤ p.of q := p.le_of (by simp [Distribution.Reaches] at *; grind) (by grind)
  grind

theorem SystemP.bound {premises} (d : SystemP (conditionals premises) q)
    (fits : Licenses base premises r) :
    Guarantees (Meets base) q r := fun p meets => fits.bound meets (d.preserves p)

end

/-! ## Z and QC preserve the sum under assumptions -/

section
variable {Γ : List Conditional} {q : Conditional} {base : Base} {r : Rat}

/-- The same holds of a classical inference, under the assumptions. -/
theorem SystemQC.preserves (h : SystemQC Γ q) (p : Distribution)
    (assumed : ∀ c ∈ Γ, p.of c ≤ p.of (q.antecedent ⇒ c.material)) :
    1 - p.of q ≤ (Γ.map (1 - p.of ·)).sum := by
  have shares := p.mass_exceptions q.antecedent Γ
    (fun c => (q.antecedent ⇒ c.material).falsified) (1 - p.of ·) fun c mem => by
      rw [p.mass_falsified]
      exact Rat.mul_le_mul_of_nonneg_right (by have := assumed c mem; grind) (p.mass_nonneg _)
  have := Rat.le_trans (p.mass_le (A := q.falsified) fun w => by have := h w; classically) shares
  have := p.mass_split q.antecedent q.consequent
  have := p.risk_nonneg Γ
  have : 1 - (Γ.map (1 - p.of ·)).sum ≤ p.of q :=
    p.le_of (by simp [Distribution.Reaches] at *; grind) (by grind)
  grind

/-- A premise that is certain needs no assumption. -/
theorem SystemQC.bound {premises assumed} (h : SystemQC (conditionals premises) q)
    (fits : Licenses base premises r ∧
      (conditionals (premises.filter (·.2 ≠ 1))).isSublist assumed) :
    Guarantees (Assumes base q.antecedent assumed) q r := by
  intro p ⟨meets, assumes⟩
  refine fits.1.bound meets (h.preserves p (List.forall_mem_map.2 fun l mem => ?_))
  refine (Decidable.em (l.2 = 1)).elim (fun sure => ?_) fun unsure => assumes _ <|
    (List.isSublist_iff_sublist.1 fits.2).subset <|
      List.mem_map_of_mem (List.mem_filter.2 ⟨mem, decide_eq_true unsure⟩)
  have null := p.null_of_sure (sure ▸ meets.premises fits.1.1 l mem)
  refine Rat.le_trans (p.of_le_one _) (p.le_of ?_ fun _ => Rat.le_refl)
  have := p.mass_or_le (q.antecedent ⋀ l.1.material) l.1.falsified
  have := p.mass_le (A := q.antecedent) (B := q.antecedent ⋀ l.1.material ⋁ l.1.falsified)
      (by simp; grind)
  simp only [Distribution.Reaches, Conditional.verified]; grind only

end

/-! ## Refutations

A refutation numbers some formulas as the gates of a circuit. Literal 2i says that gate i is true,
and 2i + 1 that it is false. A set of literals that are known to be false is the bits of a number.
A hint names a clause. Where time matters, a definition uses its type's recursor, which Lean's
kernel evaluates faster than pattern matching. -/

inductive Store (α : Type)
  | one (item : α)
  | fork (pivot : Nat) (below rest : Store α)

def Store.get {α} (i : Nat) (store : Store α) : α :=
  store.rec (fun item => item) fun pivot _ _ below rest => (pivot.ble i).rec below rest

inductive Gate
  | leaf (A : Formula)
  | and (a b : Nat)
  | or (a b : Nat)
  | iff (a b : Nat)

def Gate.value (w : World) (v : Nat → Bool) : Gate → Bool
  | .leaf A => A.holds w
  | .and a b => v a && v b
  | .or a b => v a || v b
  | .iff a b => v a == v b

theorem div_eq (a b : Nat) : a.div b = a / b := rfl
theorem mod_eq (a b : Nat) : a.mod b = a % b := rfl

/-- Gate i, if its inputs are earlier gates. -/
def gate (gates : Store Gate) (i : Nat) : Gate :=
  match gates.get i with
  | g@(.leaf _) => g
  | g@(.and a b) | g@(.or a b) | g@(.iff a b) =>
    bif (i.ble (a.div 2)).or (i.ble (b.div 2)) then .leaf ⊤ else g

def denial (l : Nat) : Nat := l.xor 1

/-- The values of all literals in a world. -/
structure Agrees (gates : Store Gate) (w : World) (v : Nat → Bool) : Prop where
  denial : ∀ l, v (denial l) = !v l
  gate : ∀ l, l % 2 = 0 → v l = (gate gates (l / 2)).value w v

def literalValue (gates : Store Gate) (w : World) (l : Nat) : Bool :=
  (l % 2 == 1) ^^ (gate gates (l / 2)).value w fun k =>
    if k / 2 < l / 2 then literalValue gates w k else false
termination_by l / 2

theorem agrees (gates w) : Agrees gates w (literalValue gates w) where
  denial l := by
    have half : denial l / 2 = l / 2 := by simpa [denial] using Nat.xor_div_two (a := l) (b := 1)
    have parity : denial l % 2 = 1 ↔ _ := Nat.xor_mod_two_eq_one (a := l) (b := 1)
    rw [literalValue, half, literalValue]
    generalize Gate.value _ _ _ = b
    grind
  gate l even := by
    rw [literalValue]; unfold gate
    split <;> (try simp only [Bool.cond_eq_ite]; split) <;> simp_all [Gate.value, div_eq]

/-- Whether a literal is a leaf with this formula, or another gate that passes the test. -/
def isGate (gates : Store Gate) (A : Formula) (test : Gate → Bool) (l : Nat) : Bool :=
  (l.mod 2).beq 0 && match gate gates (l.div 2) with
    | .leaf B => A = B
    | g => test g

/-- Whether a literal stands for a formula. -/
def standsFor (gates : Store Gate) (A : Formula) : Nat → Bool :=
  A.rec (fun i => isGate gates (.atom i) fun _ => false)
    (fun x c => isGate gates (.atLeast x c) fun _ => false)
    (fun x c => isGate gates (.above x c) fun _ => false)
    (isGate gates ⊤ fun _ => false)
    (fun _ inner l => inner (denial l))
    (fun B C left right => isGate gates (B ⋀ C) fun | .and b c => left b && right c | _ => false)
    (fun B C left right => isGate gates (B ⋁ C) fun | .or b c => left b && right c | _ => false)
    (fun B C left right => isGate gates (B ⟷ C) fun | .iff b c => left b && right c | _ => false)

def Gate.clauses (x : Nat) : Gate → List (List Nat)
  | .leaf ⊤ => [[x]]
  | .leaf _ => []
  | .and a b => [[denial x, a], [denial x, b], [x, denial a, denial b]]
  | .or a b => [[x, denial a], [x, denial b], [denial x, a, b]]
  | .iff a b =>
    [[denial x, denial a, b], [denial x, a, denial b], [x, a, b], [x, denial a, denial b]]

/-- Hints 6i to 6i + 3 are Tseitin's clauses for gate i, 6i + 4 is its excluded middle, and 6i + 5
is lemma i, if that has been proved. -/
def clauseOf (gates : Store Gate) (lemmas : Store (List Nat)) (proved hint : Nat) : List Nat :=
  let i := hint.div 6
  bif (hint.mod 6).beq 5 && i.blt proved then lemmas.get i
  else ((gate gates i).clauses (i.mul 2)).getD (hint.mod 6) [i.mul 2, denial (i.mul 2)]

def isIn (set l : Nat) : Bool := ((set.shiftRight l).land 1).beq 1
def insert1 (set l : Nat) : Nat := set.lor (Nat.shiftLeft 1 l)
def insertAll (set : Nat) (literals : List Nat) : Nat := literals.foldl insert1 set

/-- Unit propagation gives more false literals, or `none` for a conflict. -/
def propagate (clause : Nat → List Nat) : List Nat → Nat → Option Nat
  | [], set => some set
  | hint :: hints, set => match (clause hint).filter (!isIn set ·) with
    | [] => none
    | l :: rest =>
      bif rest.all l.beq then propagate clause hints (insert1 set (denial l)) else some set

def conflict (clause : Nat → List Nat) (hints : List Nat) (set : Nat) : Bool :=
  (propagate clause hints set).isNone

section Soundness
variable {gates : Store Gate} {w : World} {v : Nat → Bool} {clause : Nat → List Nat} {set : Nat}

theorem Agrees.isGate (h : Agrees gates w v) {A : Formula} {test : Gate → Bool} {l}
    (fits : isGate gates A test l) (passes : ∀ g, test g → g.value w v = A.holds w) :
    v l = A.holds w := by
  simp only [_root_.isGate, Bool.and_eq_true, Nat.beq_eq, div_eq] at fits
  rw [h.gate l fits.1]
  have := fits.2
  split at this
  · next e => rw [e, of_decide_eq_true this]; rfl
  · exact passes _ this

theorem Agrees.standsFor (h : Agrees gates w v) {A l} (fits : standsFor gates A l) :
    v l = A.holds w := by
  induction A generalizing l with
  | not B ih => rw [Formula.holds, ← ih fits, h.denial, Bool.not_not]
  | and B C one two | or B C one two | iff B C one two =>
    refine h.isGate fits fun g passes => ?_
    cases g <;> try contradiction
    have ⟨left, right⟩ := Bool.and_eq_true_iff.1 passes
    rw [Gate.value, Formula.holds, one left, two right]
  | _ => exact h.isGate fits nofun

theorem Agrees.clauseOf (h : Agrees gates w v) {lemmas : Store (List Nat)} {proved}
    (known : ∀ i < proved, (lemmas.get i).any v) (hint) :
    (clauseOf gates lemmas proved hint).any v := by
  have all (i) : ∀ c ∈ (_root_.gate gates i).clauses (i * 2), c.any v := by
    have value := h.gate (i * 2) (Nat.mul_mod_left _ _)
    rw [Nat.mul_div_cancel _ (by decide)] at value
    unfold Gate.clauses
    split <;> simp [*, h.denial, Gate.value]
    all_goals next a b _ => cases v a <;> cases v b <;> decide
  simp only [_root_.clauseOf, Bool.cond_eq_ite, List.getD_eq_getElem?_getD]
  split
  · next e => exact known _ (Nat.blt_eq ▸ (Bool.and_eq_true_iff.1 e).2)
  · cases e : ((_root_.gate gates (hint.div 6)).clauses ((hint.div 6).mul 2))[hint.mod 6]?
    · simp [h.denial]
    · exact all _ _ (List.mem_of_getElem? e)

def AllFalse (v : Nat → Bool) (set : Nat) : Prop := ∀ l, isIn set l → v l = false

theorem isIn_eq (set l) : isIn set l = set.testBit l := by
  rw [Bool.eq_iff_iff]; simp [isIn, Nat.testBit]

theorem AllFalse.empty : AllFalse v 0 := by simp [AllFalse, isIn_eq]

theorem AllFalse.insert (h : AllFalse v set) {l} (new : v l = false) :
    AllFalse v (insert1 set l) := by
  simp [AllFalse, isIn_eq, insert1, Nat.one_shiftLeft, Nat.testBit_two_pow] at *; grind only

theorem AllFalse.insertAll (h : AllFalse v set) {literals : List Nat}
    (new : ∀ l ∈ literals, v l = false) : AllFalse v (insertAll set literals) := by
  induction literals generalizing set with
  | nil => exact h
  | cons l rest ih => exact ih (h.insert (new l (by simp))) (by simp_all)

/-- What the steps of a refutation may rely on. -/
structure Sound (v : Nat → Bool) (clause : Nat → List Nat) : Prop where
  denial : ∀ l, v (denial l) = !v l
  holds : ∀ hint, (clause hint).any v

theorem Sound.propagate (h : Sound v clause) (hints) (known : AllFalse v set) :
    ∃ more, propagate clause hints set = some more ∧ AllFalse v more := by
  induction hints generalizing set with
  | nil => exact ⟨_, rfl, known⟩
  | cons hint hints ih =>
    have ⟨l, mem, holds⟩ := List.any_eq_true.1 (h.holds hint)
    have left : l ∈ (clause hint).filter (!isIn set ·) := by have := known l; simp_all
    unfold _root_.propagate
    split
    · simp_all
    · next k rest e =>
      cases same : rest.all k.beq
      · exact ⟨_, rfl, known⟩
      · refine ih (known.insert ?_)
        rw [e] at left; simp [h.denial] at same left ⊢; grind only

theorem Sound.no_conflict (h : Sound v clause) (hints) (known : AllFalse v set) :
    conflict clause hints set = false := by
  have ⟨_, e, _⟩ := h.propagate hints known
  simp [conflict, e]

end Soundness

/-- The true literals weigh at most `bound`. -/
structure Inequality where
  terms : List (Nat × Nat)
  bound : Nat

def Inequality.Holds (v : Nat → Bool) (i : Inequality) : Prop := cost v i.terms ≤ i.bound

/-- A way to confirm a lemma in each world whose penalties fall short. `clause` has the earlier
lemmas and `plain` has none. In `set`, the lemma's own literals are false. -/
structure Reason where
  check (gates : Store Gate) (clause plain : Nat → List Nat) (short : Inequality)
    (lemma : List Nat) (set : Nat) : Bool
  sound {gates w v clause plain short lemma set} : Agrees gates w v → Sound v clause →
    Sound v plain → short.Holds v → AllFalse v set → check gates clause plain short lemma set →
    lemma.any v

/-- Reverse unit propagation. -/
def Reason.units (hints : List Nat) : Reason where
  check _ clause _ _ _ set := conflict clause hints set
  sound _ h _ _ known fits := by simp [h.no_conflict hints known] at fits

inductive Step
  | propagate (hints : List Nat)
  | lemma (reason : Reason)

structure Refutation where
  gates : Store Gate
  /-- The literal of each formula that is supposed true, or 0 if it is not needed. -/
  given : List Nat
  penalties : List Nat
  lemmas : Store (List Nat)
  steps : List Step

def Refutation.run (r : Refutation) (short : Inequality) : List Step → (proved set : Nat) → Bool
  | [], _, _ => false
  | .propagate hints :: steps, proved, set =>
    match propagate (clauseOf r.gates r.lemmas proved) hints set with
    | none => true
    | some more => r.run short steps proved more
  | .lemma reason :: steps, proved, set =>
    bif reason.check r.gates (clauseOf r.gates r.lemmas proved) (clauseOf r.gates r.lemmas 0) short
      (r.lemmas.get proved) (insertAll set (r.lemmas.get proved))
    then r.run short steps (proved + 1) set else false

def Refutation.check (r : Refutation) (given : List Formula) (penalties : List (Nat × Formula))
    (bound : Nat) : Bool :=
  let needed := (given.zip r.given).filter (!·.2.beq 0)
  let terms := penalties.zip r.penalties
  needed.all (fun (A, l) => standsFor r.gates A l) &&
  terms.all (fun (t, l) => standsFor r.gates t.2 l) &&
  r.run ⟨terms.map fun (t, l) => (t.1, l), bound⟩ r.steps 0 (insertAll 0 (needed.map (denial ·.2)))

theorem Refutation.run_fails (r : Refutation) {w v} (agrees : Agrees r.gates w v)
    {short : Inequality} (isShort : short.Holds v) (steps) {proved set}
    (lemmas : ∀ i < proved, (r.lemmas.get i).any v) (known : AllFalse v set) :
    r.run short steps proved set = false := by
  induction steps generalizing proved set with
  | nil => rfl
  | cons step steps ih =>
    have sound : Sound v _ := ⟨agrees.denial, agrees.clauseOf lemmas⟩
    have plain : Sound v (clauseOf r.gates r.lemmas 0) := ⟨agrees.denial, agrees.clauseOf (by simp)⟩
    cases step with
    | propagate hints =>
      have ⟨_, e, more⟩ := sound.propagate hints known
      simpa [run, e] using ih lemmas more
    | lemma reason =>
      simp only [run, Bool.cond_false_right, Bool.and_eq_false_imp]
      refine fun fits => ih (Nat.forall_lt_succ_right.2 ⟨lemmas, ?_⟩) known
      exact Decidable.byContradiction fun fails =>
        fails (reason.sound agrees sound plain isShort
          (known.insertAll (by simpa using fails)) fits)

/-- Wherever the given formulas are true, the true penalties weigh more than the bound. -/
theorem Refutation.exceeds (r : Refutation) {given penalties bound}
    (fits : r.check given penalties bound)
    (w : World) (h : ∀ A ∈ given, A.holds w) : bound < cost (·.holds w) penalties := by
  have agrees := agrees r.gates w
  simp only [check, Bool.and_eq_true, List.all_eq_true] at fits
  have ⟨⟨needed, terms⟩, runs⟩ := fits
  refine Nat.lt_of_not_le fun short => ?_
  rw [r.run_fails agrees (Nat.le_trans ?_ short) _ (by simp) (AllFalse.empty.insertAll ?_)] at runs
  · contradiction
  · clear fits runs short
    generalize r.penalties = literals at *
    induction penalties generalizing literals with
    | nil => simp [cost]
    | cons t rest ih =>
      cases literals with
      | nil => simp [cost]
      | cons l more =>
        rw [List.zip_cons_cons, List.forall_mem_cons] at terms
        simpa [cost, agrees.standsFor terms.1] using ih more terms.2
  · refine List.forall_mem_map.2 fun (A, l) mem => ?_
    simp [agrees.denial, agrees.standsFor (needed _ mem),
      h A (List.of_mem_zip (List.mem_filter.1 mem).1).1]

def Refutation.refutes (r : Refutation) (given : List Formula) : Bool := r.check given [] 0

theorem Refutation.no_model (r : Refutation) {given} (fits : r.refutes given) (w : World) :
    ¬∀ A ∈ given, A.holds w := fun h => Nat.lt_irrefl 0 (r.exceeds fits w h)

theorem Refutation.valid (r : Refutation) {A} (fits : r.refutes [~A]) : Valid A :=
  fun w => by simpa using r.no_model fits w

theorem Refutation.entails (r : Refutation) {Γ : List Conditional} {q : Conditional}
    (fits : r.refutes (q.falsified :: Γ.map (·.material))) : SystemQC Γ q := fun w all => by
  have := r.no_model fits w
  rw [List.forall_mem_cons, List.forall_mem_map] at this
  have : ¬q.falsified.holds w := fun h => this ⟨h, all⟩
  clear all fits; classically

/-! ## The order of numbers -/

/-- A comparison as x ≥ c or x > c. For a whole number, x > c is x ≥ c + 1. -/
def Formula.threshold : Formula → Option (Quantity × Rat × Bool)
  | .atLeast x c => some (x, c, false)
  | .above (.whole i) c => some (.whole i, (c.floor + 1 : Int), false)
  | .above x c => some (x, c, true)
  | _ => none

/-- Whether a clause says that passing one threshold means passing a lower one. -/
def isOrder (gates : Store Gate) : List Nat → Bool
  | [a, b] => denial a % 2 = 0 && b % 2 = 0 &&
    match gate gates (denial a / 2), gate gates (b / 2) with
    | .leaf A, .leaf B => match A.threshold, B.threshold with
      | some (x, c, s), some (y, d, t) => x = y ∧ (d < c ∨ d = c ∧ (s ∨ ¬t))
      | _, _ => false
    | _, _ => false
  | _ => false

theorem Formula.holds_threshold {w} {A : Formula} {x c s} (h : A.threshold = some (x, c, s)) :
    A.holds w ↔ if s then c < w.value x else c ≤ w.value x := by
  unfold threshold at h
  split at h <;> cases h <;> try simp; done
  rw [holds, decide_eq_true_eq, if_neg Bool.false_ne_true, World.value, Rat.intCast_le_intCast,
    Int.add_one_le_iff, Rat.floor_lt_iff]

theorem Agrees.isOrder {gates w v} (h : Agrees gates w v) {c} (fits : isOrder gates c) :
    c.any v := by
  unfold _root_.isOrder at fits
  split at fits <;> simp at fits
  next a b =>
  have ⟨⟨odd, even⟩, fits⟩ := fits
  have one := h.gate _ odd; have two := h.gate _ even
  split at fits <;> try contradiction
  split at fits <;> try contradiction
  next A B left right _ _ _ _ _ _ _ _ first second =>
  have := Formula.holds_threshold (w := w) first; have := Formula.holds_threshold (w := w) second
  simp [left, right, Gate.value, h.denial] at one two fits ⊢
  grind only

def Reason.order : Reason where
  check gates _ _ _ lemma _ := isOrder gates lemma
  sound agrees _ _ _ _ := agrees.isOrder

/-! ## Ranks -/

/-- The rank of the default at each position, where `top` stands for infinity. -/
structure Ranking where
  base : Base
  priorities : Priorities
  top : Nat
  ranks : Store Nat

namespace Ranking
variable (R : Ranking)

def rules : List (Conditional × Nat) := R.base.zipIdx.filterMap fun (s, i) => s.default.map (·, i)

def kept (k : Nat) : List Conditional := (R.rules.filter (k.ble <| R.ranks.get ·.2)).map (·.1)

def keeps (k : Nat) (w : World) : Bool := (R.kept k).all (·.material.holds w)

/-- The rank from which on the defaults must not tolerate this one, unless its strength or a
preference accounts for its rank. -/
def opposed (i : Nat) : Option Nat :=
  let rank := R.ranks.get i
  if R.top ≤ rank then some R.top
  else if rank ≤ R.priorities.strength i ∨ ∃ j ∈ R.priorities.below i, rank ≤ R.ranks.get j + 1
    then none
  else some (rank - 1 - R.priorities.strength i)

/-- Worlds, each with its rank, show that no rank is higher, and refutations that none is lower. -/
abbrev Fits (worlds : List (Nat × World)) (refutations : List (Nat × Refutation)) : Prop :=
  (∀ w ∈ worlds, R.keeps w.1 w.2) ∧
  (∀ r ∈ refutations, r.2.refutes
    (.any ((R.rules.filter (R.opposed ·.2 = some r.1)).map (·.1.verified)) ::
      (R.kept r.1).map (·.material))) ∧
  (∀ rule ∈ R.rules, (R.opposed rule.2).all (· ∈ refutations.map (·.1))) ∧
  ∀ rule ∈ R.rules, R.ranks.get rule.2 < R.top →
    (∃ w ∈ worlds, w.1 + R.priorities.strength rule.2 ≤ R.ranks.get rule.2 ∧
      rule.1.verified.holds w.2) ∧
    ∀ j ∈ R.priorities.below rule.2, (R.base.default j).isSome ∧ R.ranks.get j < R.ranks.get rule.2

def IsRight : Prop :=
  ∀ k w, R.base.Keeps (RankAtLeast R.base R.priorities k) w ↔ R.keeps (min k R.top) w

theorem mem_rules {c i} : (c, i) ∈ R.rules ↔ R.base.default i = some c := by
  simp [rules, Base.default, List.mk_mem_zipIdx_iff_getElem?, Option.bind_eq_some_iff]
  grind only

theorem keeps_iff {k w} : R.keeps k w ↔ R.base.Keeps (k ≤ R.ranks.get ·) w := by
  simp only [keeps, kept, List.all_eq_true, List.forall_mem_map, List.forall_mem_filter,
    Prod.forall, mem_rules, Base.Keeps, Nat.ble_eq]
  exact forall_comm

theorem keeps_mono {j k w} (h : R.keeps j w) (le : j ≤ k) : R.keeps k w :=
  R.keeps_iff.2 fun i c rule high => R.keeps_iff.1 h i c rule (Nat.le_trans le high)

theorem refutes {r : Refutation} {A k} (fits : r.refutes (A :: (R.kept k).map (·.material))) {w}
    (holds : A.holds w) (keeps : R.keeps k w) : False :=
  r.no_model fits w (List.forall_mem_cons.2
    ⟨holds, List.forall_mem_map.2 (List.all_eq_true.1 keeps)⟩)

theorem isRight (worlds refutations) (fits : R.Fits worlds refutations) : R.IsRight := by
  have ⟨witnessed, refuted, covered, tolerated⟩ := fits
  have transfer {k} (h : ∀ i c, R.base.default i = some c →
      (RankAtLeast R.base R.priorities k i ↔ min k R.top ≤ R.ranks.get i)) (w) :
      R.base.Keeps (RankAtLeast R.base R.priorities k) w ↔ R.keeps (min k R.top) w := by
    rw [keeps_iff]
    exact forall_congr' fun i => forall_congr' fun c => imp_congr_right fun rule =>
      by rw [h i c rule]
  refine fun k => transfer ?_
  induction k using Nat.strongRecOn with | _ k ih =>
  intro i c rule
  cases k with
  | zero => simp [RankAtLeast]
  | succ k =>
    have earlier := transfer (ih (k - R.priorities.strength i) (by omega))
    have mem := R.mem_rules.2 rule
    have tolerated := tolerated _ mem; have covered := covered _ mem
    have below (low : R.ranks.get i < R.top) (j) (mem : j ∈ R.priorities.below i) :=
      have ⟨d, e⟩ := Option.isSome_iff_exists.1 ((tolerated low).2 j mem).1
      ih k (by omega) j d e
    dsimp only at tolerated covered
    rw [RankAtLeast]
    constructor
    · refine fun h => Nat.le_of_not_lt fun low => ?_
      have ⟨⟨w, listed, sum, verifies⟩, preferred⟩ := tolerated (by omega)
      rcases h with h | h | ⟨j, mem, h⟩
      · exact h ⟨w.2, c, rule, verifies,
          (earlier _).2 (R.keeps_mono (witnessed w listed) (by omega))⟩
      · omega
      · have := (below (by omega) j mem).1 h; have := (preferred j mem).2; omega
    · intro high
      by_cases strong : k < R.priorities.strength i
      · exact .inr (.inl strong)
      cases e : R.opposed i with
      | none =>
        simp only [opposed] at e
        split at e; contradiction
        split at e <;> try contradiction
        next h =>
        rcases h with _ | ⟨j, mem, _⟩; omega
        exact .inr (.inr ⟨j, mem, (below (by omega) j mem).2 (by omega)⟩)
      | some level =>
        refine .inl fun ⟨w, d, same, verifies, keeps⟩ => ?_
        cases rule.symm.trans same
        rw [e, Option.all_some, decide_eq_true_eq] at covered
        obtain ⟨r, listed, rfl⟩ := List.mem_map.1 covered
        refine R.refutes (refuted r listed) (w := w) ?_ (R.keeps_mono ((earlier w).1 keeps) ?_)
        · rw [Formula.holds_any, List.any_map, List.any_eq_true]
          exact ⟨_, List.mem_filter.2 ⟨mem, decide_eq_true e⟩, verifies⟩
        · simp only [opposed] at e
          (repeat' split at e) <;> simp only [Option.some.injEq, reduceCtorEq] at e <;> omega

variable {R} {q : Conditional}

/-- The antecedent has rank k or less, or k is infinite; and the premises are kept at k. -/
theorem IsRight.yes (right : R.IsRight) {Γ} (h : SystemQC Γ q) (k : Nat) (w : World)
    (fits : Γ.isSublist (R.kept k) ∧ k ≤ R.top ∧ (k = R.top ∨ q.antecedent.holds w ∧ R.keeps k w)) :
    SystemZ R.base R.priorities q := by
  intro j v ⟨holds, keeps⟩ least
  have : min j R.top ≤ k := fits.2.2.elim (by omega) fun ⟨holds, keeps⟩ => by
    have := least k w ⟨holds, (right k w).2 (R.keeps_mono keeps (by omega))⟩; omega
  have := h.mono fits.1 v (List.all_eq_true.1 (R.keeps_mono ((right j v).1 keeps) this))
  simpa [holds] using this

/-- A world of rank k falsifies the query, and the antecedent has no lower rank. -/
theorem IsRight.no (right : R.IsRight) (k : Nat) (w : World) (lower : Option Refutation)
    (fits : k ≤ R.top ∧ q.falsified.holds w ∧ R.keeps k w ∧
      (k = 0 ∨ lower.any (·.refutes (q.antecedent :: (R.kept (k - 1)).map (·.material))))) :
    ¬SystemZ R.base R.priorities q := fun h => by
  have ⟨finite, falsifies, keeps, least⟩ := fits
  simp only [Conditional.falsified, Formula.holds, Bool.and_eq_true, Bool.not_eq_true'] at falsifies
  refine Bool.eq_false_iff.1 falsifies.2
    (h k w ⟨falsifies.1, (right k w).2 (R.keeps_mono keeps (by omega))⟩ ?_)
  refine fun j v ⟨holds, keeps⟩ => Nat.le_of_not_lt fun _ => ?_
  have ⟨_, _, refutes⟩ := (Option.any_eq_true _ _).1 (least.resolve_left (by omega))
  exact R.refutes refutes holds (R.keeps_mono ((right j v).1 keeps) (by omega))

end Ranking

/-! ## Intervals -/

/-- A decision tree whose literals are ordered by their positions. -/
inductive Table
  | leaf (value : Nat)
  | split (position literal : Nat) (no yes : Table)

namespace Table

def value (v : Nat → Bool) : Table → Nat
  | leaf n => n
  | split _ l no yes => bif v l then yes.value v else no.value v

def map (f : Nat → Nat) (t : Table) : Table :=
  t.rec (fun n => leaf (f n)) fun p l _ _ no yes => split p l no yes

/-- Splits on a literal at its place in the order, and goes on with f or g. -/
def under (p l : Nat) (f g : Table → Table) (t : Table) : Table :=
  t.rec (fun n => split p l (f (leaf n)) (g (leaf n))) fun q k no yes underNo underYes =>
    bif q.succ.ble p then split q k underNo underYes
    else bif q.beq p && k.beq l then split p l (f no) (g yes)
    else split p l (f (split q k no yes)) (g (split q k no yes))

def zip (op : Nat → Nat → Nat) (t : Table) : Table → Table :=
  t.rec (fun n => map (op n)) fun p l _ _ no yes => under p l no yes

def lesser (a b : Nat) : Nat := bif a.ble b then a else b

/-- The least value over the literals at one position. -/
def without (p : Nat) (t : Table) : Table :=
  t.rec leaf fun q l no yes withoutNo withoutYes =>
    bif q.beq p then zip lesser withoutNo withoutYes else split q l no yes

def isBefore (p : Nat) (t : Table) : Bool := t.rec (fun _ => false) fun q _ _ _ _ _ => q.succ.ble p

def those (test : Table → Bool) (tables : List Table) : List Table :=
  tables.rec [] fun t _ rest => (test t).rec rest (t :: rest)

def onlyBefore (p : Nat) (f : List Table → List Table) (tables : List Table) : List Table :=
  match those (isBefore p) tables with
  | [] => tables
  | early => f early ++ those (!isBefore p ·) tables

/-- Bucket elimination of 2 ^ depth positions, half of them at a time. -/
def eliminate : (depth start : Nat) → List Table → List Table
  | 0, p, tables => [(tables.foldr (zip Nat.add) (leaf 0)).without p]
  | d + 1, p, tables =>
    let middle := p.add (Nat.pow 2 d)
    onlyBefore (middle.add (Nat.pow 2 d)) (eliminate d middle)
      (onlyBefore middle (eliminate d p) tables)

def floor : Table → Nat
  | leaf n => n
  | split _ _ _ _ => 0

/-- A lower bound on the sum of the tables. -/
def least (depth : Nat) (tables : List Table) : Nat := ((eliminate depth 0 tables).map floor).sum

def total (v : Nat → Bool) (tables : List Table) : Nat := (tables.map (value v)).sum

variable {v : Nat → Bool}

theorem value_zip (op) (s t : Table) : (zip op s t).value v = op (s.value v) (t.value v) := by
  induction s generalizing t with
  | leaf n =>
    induction t with
    | leaf m => rfl
    | split q k _ _ one two =>
      show (bif v k then _ else _) = op n (bif v k then _ else _)
      cases v k; exact one; exact two
  | split p l no yes one two =>
    have here (a b) : (split p l (zip op no a) (zip op yes b)).value v =
        op ((split p l no yes).value v) (bif v l then b.value v else a.value v) := by
      simp only [value]; cases v l; exact one a; exact two b
    induction t with
    | leaf m => exact (here _ _).trans (by rw [Bool.cond_self])
    | split q k a b left right =>
      show value v (bif _ then _ else bif _ then _ else _) = _
      cases q.succ.ble p
      · cases e : q.beq p && k.beq l
        · exact (here _ _).trans (by rw [Bool.cond_self])
        · exact Nat.eq_of_beq_eq_true (Bool.and_eq_true_iff.1 e).2 ▸ here a b
      · show (bif v k then _ else _) = op _ (bif v k then _ else _)
        cases v k; exact left; exact right

theorem value_without (p) (t : Table) : (t.without p).value v ≤ t.value v := by
  induction t with
  | leaf n => exact Nat.le_refl n
  | split q l no yes one two =>
    show value v (bif _ then zip lesser (no.without p) (yes.without p) else _) ≤ _
    cases q.beq p
    · exact Nat.le_refl _
    · simp only [cond_true, value_zip, lesser, value]
      simp only [Bool.cond_eq_ite, Nat.ble_eq]
      split <;> split <;> omega

theorem total_those (test tables) :
    total v (those test tables) + total v (those (!test ·) tables) = total v tables := by
  induction tables with
  | nil => rfl
  | cons t rest ih =>
    simp only [those, total] at ih ⊢
    cases test t <;> simp only [Bool.not, List.map, List.sum_cons] at ih ⊢ <;> omega

theorem total_onlyBefore {f} (h : ∀ tables, total v (f tables) ≤ total v tables) (p tables) :
    total v (onlyBefore p f tables) ≤ total v tables := by
  have := h (those (isBefore p) tables)
  have := total_those (v := v) (isBefore p) tables
  unfold onlyBefore; split
  · exact Nat.le_refl _
  · simp only [total, List.map_append, List.sum_append] at *; omega

theorem total_eliminate (d p tables) : total v (eliminate d p tables) ≤ total v tables := by
  induction d generalizing p tables with
  | zero =>
    refine Nat.le_trans (value_without p _) ?_
    induction tables <;> simp_all [total, value_zip, value]
  | succ d ih => exact Nat.le_trans (total_onlyBefore (ih _) _ _) (total_onlyBefore (ih _) _ _)

theorem least_le (d tables) : least d tables ≤ total v tables := by
  refine Nat.le_trans ?_ (total_eliminate d 0 tables)
  unfold least total
  induction eliminate d 0 tables with
  | nil => simp
  | cons t _ ih => cases t <;> simp [floor, value] <;> omega

end Table

/-- The cases of one penalty: it may be false, it is true, or the case cannot arise. -/
inductive Cases
  | free
  | costs (hints : List Nat)
  | never (hints : List Nat)
  | split (position literal : Nat) (no yes : Cases)

def Cases.table (clause : Nat → List Nat) (most : Nat) (term : Nat × Nat) : Cases → Nat → Table
  | .free, _ => .leaf 0
  | .costs hints, set =>
    bif conflict clause hints (insert1 set term.2) then .leaf term.1 else .leaf 0
  | .never hints, set => bif conflict clause hints set then .leaf most else .leaf 0
  | .split p l no yes, set =>
    .split p l (no.table clause most term (insert1 set l))
      (yes.table clause most term (insert1 set (denial l)))

/-- A totalizer. Output k, from 0, is true only if more than k of its terms are. -/
inductive Counter
  | term (literal : Nat)
  | join (left right : Counter) (outputs : List Nat) (hints : List (List (List Nat)))

def Counter.terms : Counter → List Nat
  | .term l => [l]
  | .join left right _ _ => left.terms ++ right.terms

def Counter.outputs : Counter → List Nat
  | .term l => [l]
  | .join _ _ outputs _ => outputs

def Counter.check (clause : Nat → List Nat) : Counter → Bool
  | .term _ => true
  | .join left right outputs hints => left.check clause && right.check clause &&
    outputs.zipIdx.all fun (output, k) => (List.range (k + 1)).all fun i =>
      conflict clause ((hints.getD k []).getD i [])
        (insertAll 0 (denial output :: left.outputs.drop i ++ right.outputs.drop (k - i)))

def Inequality.atMost (bound : Nat) (literals : List Nat) : Inequality :=
  ⟨literals.map (1, ·), bound⟩

def Inequality.sum (parts : List (Nat × Inequality)) : Inequality :=
  ⟨parts.flatMap fun (m, i) => i.terms.map fun t => (m * t.1, t.2),
    (parts.map fun (m, i) => m * i.bound).sum⟩

def Store.depth {α} : Store α → Nat
  | .one _ => 0
  | .fork _ below _ => below.depth + 1

def termTable (set : Nat) (t : Nat × Nat) : Table :=
  bif isIn set t.2 then .leaf 0
  else bif isIn set (denial t.2) then .leaf t.1
  else bif (t.2 % 2).beq 0 then .split (t.2 / 2) t.2 (.leaf 0) (.leaf t.1)
  else .split (t.2 / 2) (denial t.2) (.leaf t.1) (.leaf 0)

section Soundness
variable {gates : Store Gate} {w : World} {v : Nat → Bool} {clause plain : Nat → List Nat}
    {set : Nat}

theorem Cases.table_le (h : Sound v clause) (known : AllFalse v set) (most term) (c : Cases) :
    (c.table clause most term set).value v ≤ bif v term.2 then term.1 else 0 := by
  induction c generalizing set with
  | free => simp [table, Table.value]
  | never hints => simp [table, h.no_conflict hints known, Table.value]
  | costs hints =>
    cases e : v term.2
    · simp [table, h.no_conflict hints (known.insert e), Table.value]
    · unfold table; cases conflict _ _ _ <;> simp [Table.value]
  | split p l no yes one two =>
    cases e : v l <;> simp only [table, Table.value, e]
    · exact one (known.insert e)
    · exact two (known.insert (by simp [h.denial, e]))

theorem Counter.counts (h : Sound v clause) (c : Counter) (fits : c.check clause) :
    ∀ l ∈ c.outputs.drop (c.terms.countP v), v l = false := by
  induction c with
  | term l => cases e : v l <;> simp [outputs, terms, e]
  | join left right out hints one two =>
    simp only [check, Bool.and_eq_true, List.all_eq_true, List.mem_range] at fits
    intro l mem
    have ⟨j, _, e⟩ := List.mem_drop_iff_getElem.1 mem
    simp only [terms, List.countP_append] at e
    have fails := fits.2 (l, left.terms.countP v + right.terms.countP v + j)
      (List.mk_mem_zipIdx_iff_getElem?.2 (List.getElem?_eq_some_iff.2 ⟨_, e⟩)) (left.terms.countP v)
        (by simp; omega)
    refine Bool.eq_false_iff.2 fun holds => ?_
    rw [h.no_conflict _ (AllFalse.empty.insertAll ?_)] at fails; contradiction
    intro k mem
    simp only [List.cons_append, List.mem_cons, List.mem_append] at mem
    rcases mem with rfl | mem | mem
    · simp [h.denial, holds]
    · exact one fits.1.1 k mem
    · exact two fits.1.2 k (List.drop_subset_drop_left _ (by omega) mem)

theorem Inequality.holds_atMost {bound literals} :
    (atMost bound literals).Holds v ↔ literals.countP v ≤ bound := by
  suffices cost v (literals.map (1, ·)) = literals.countP v by simp [Holds, atMost, this]
  induction literals <;> simp_all [cost, List.countP_cons]; grind

theorem Inequality.holds_sum {parts : List (Nat × Inequality)} (h : ∀ p ∈ parts, p.2.Holds v) :
    (sum parts).Holds v := by
  induction parts with
  | nil => simp [Holds, sum, cost]
  | cons p rest ih =>
    have scaled : cost v (p.2.terms.map fun t => (p.1 * t.1, t.2)) = p.1 * cost v p.2.terms := by
      induction p.2.terms with
      | nil => rfl
      | cons t _ ih => cases e : v t.2 <;> simp [cost, e, Nat.mul_add] at ih ⊢ <;> exact ih
    have := Nat.mul_le_mul_left p.1 (h p (by simp))
    have := ih fun q mem => h q (by simp [mem])
    simp [Holds, sum, cost] at *; omega

theorem Sound.count_denials (h : Sound v clause) (literals : List Nat) :
    (literals.map _root_.denial).countP v + literals.countP v = literals.length := by
  induction literals <;> simp_all [List.countP_cons, h.denial]; grind

end Soundness

/-- If the lemma fails, the penalties that are then true weigh too much. -/
def Reason.heavy : Reason where
  check _ _ _ short _ set := short.bound.blt (cost (isIn set <| denial ·) short.terms)
  sound {_ _ v _ _ short _ _} _ h _ isShort known fits := by
    refine absurd (Nat.blt_eq ▸ fits) (Nat.not_lt.2 (Nat.le_trans ?_ isShort))
    clear fits
    induction short.terms with
    | nil => exact Nat.le_refl 0
    | cons t _ ih =>
      refine Nat.add_le_add ?_ ih
      have := known (denial t.2); have := h.denial t.2
      dsimp only; grind only

/-- If the lemma fails, so does a sum of multiples of the shortfall, of clauses and of counts. -/
def Reason.sum (multiplier : Nat) (clauses : List (Nat × Nat))
    (counters : List (Nat × Counter)) : Reason where
  check gates clause plain short _ set :=
    let all := Inequality.sum <| (multiplier, short) ::
      clauses.map (fun (m, hint) =>
        (m, .atMost ((clause hint).length - 1) ((clause hint).map denial))) ++
      counters.map fun (m, c) => (m, .atMost c.terms.length (c.outputs ++ c.terms.map denial))
    counters.all (·.2.check plain) &&
      all.bound.blt (Table.least gates.depth (all.terms.map (termTable set)))
  sound {_ _ v clause _ _ _ _} _ h base isShort known fits := by
    simp only [Bool.and_eq_true, Nat.blt_eq, List.all_eq_true] at fits
    refine absurd fits.2 (Nat.not_lt.2 (Nat.le_trans (Table.least_le (v := v) _ _)
      (Nat.le_trans ?_ (Inequality.holds_sum (v := v) ?_))))
    · simp only [Table.total, cost, List.map_map]
      refine Nat.le_of_eq (congrArg _ (List.map_congr_left fun t _ => ?_))
      have := known t.2; have := known (denial t.2); have := h.denial t.2
      simp only [Function.comp, termTable, Bool.cond_eq_ite, apply_ite (Table.value v), Table.value]
      grind only
    · simp only [List.cons_append, List.forall_mem_cons, List.forall_mem_append,
        List.forall_mem_map, Inequality.holds_atMost]
      refine ⟨isShort, fun (_, hint) _ => ?_, fun (_, c) mem => ?_⟩
      · have := h.count_denials (clause hint)
        have := List.countP_pos_iff.2 (List.any_eq_true.1 (h.holds hint))
        dsimp only; omega
      · have := h.count_denials c.terms
        have : (c.outputs.drop (c.terms.countP v)).countP v = 0 := by
          simpa using c.counts base (fits.1 _ mem)
        have := List.countP_le_length (p := v) (l := c.outputs.take (c.terms.countP v))
        have := List.length_take_le (c.terms.countP v) c.outputs
        dsimp only
        rw [← List.take_append_drop (c.terms.countP v) c.outputs]
        simp only [List.countP_append]; omega

/-- Bucket elimination over the cases of each penalty, and of what is certain. -/
def Reason.tables (depth : Nat) (penalties certain : List Cases) : Reason where
  check _ clause _ short _ set := short.bound.blt <| Table.least depth <|
    (short.terms.zip penalties).map (fun (t, c) => c.table clause (short.bound + 1) t set) ++
    certain.map (·.table clause (short.bound + 1) (0, 0) set)
  sound {_ _ v _ _ short _ _} _ h _ isShort known fits := by
    refine absurd (Nat.blt_eq ▸ fits)
      (Nat.not_lt.2 (Nat.le_trans (Table.least_le (v := v) _ _) (Nat.le_trans ?_ isShort)))
    have le := Cases.table_le h known (short.bound + 1)
    clear fits
    induction short.terms generalizing penalties with
    | nil => have := le (0, 0); induction certain <;> simp_all [Table.total, cost]
    | cons t rest ih =>
      cases penalties with
      | nil => have := ih []; simp [cost] at this ⊢; omega
      | cons c more => have := ih more; have := le t c; simp [Table.total, cost] at *; omega

/-- A conditional, with what it gains where it is verified and loses where it is falsified. -/
abbrev Bet := Conditional × Nat × Nat

def Bet.penalties (b : Bet) : List (Nat × Formula) :=
  [(b.2.1, ~b.1.verified), (b.2.2, b.1.falsified)]

def Bet.expected (value : Formula → Rat) (b : Bet) : Rat :=
  b.2.1 * value b.1.verified - b.2.2 * value b.1.falsified

/-- Weak duality. The bets on the limits expect no loss, and with the bet on the goal they gain in
no world that is possible. So the goal's bet expects no gain, which caps its probability. -/
structure Ceiling where
  gain : Nat
  loss : Nat
  /-- The gain and the loss for each limit of the base. -/
  stakes : List (Nat × Nat)
  refutation : Refutation

abbrev Ceiling.Fits (c : Ceiling) (base : Base) (goal : Conditional) (ceiling : Rat) : Prop :=
  let staked := (base.limits.zip c.stakes).filter (0 < ·.2.1)
  let bets : List Bet := (goal, c.gain, c.loss) :: staked.map fun (l, stake) => (l.1, stake)
  let total := (bets.map (·.2.1)).sum
  0 < c.gain + c.loss ∧ c.loss ≤ ceiling * (c.gain + c.loss) ∧
  (∀ s ∈ staked, s.2.2 ≤ s.1.2 * (s.2.1 + s.2.2)) ∧
  (total = 0 ∨ c.refutation.check ((base.limits.filter (1 ≤ ·.2)).map (·.1.material))
    (bets.flatMap Bet.penalties) (total - 1))

theorem Bet.expected_eq (p : Distribution) (b : Bet) :
    b.expected p.mass = (p.of b.1 * (b.2.1 + b.2.2) - b.2.2) * p.mass b.1.antecedent := by
  rw [expected, p.mass_falsified, ← p.of_mul]; grind only

theorem no_gain (p : Distribution) (bets : List Bet)
    (h : ∀ m ∈ p.masses, (bets.map (·.2.1)).sum ≤ cost (·.holds m.1) (bets.flatMap Bet.penalties)) :
    (bets.map (Bet.expected p.mass)).sum ≤ 0 := by
  let terms (b : Bet) : List (Rat × Formula) := [(-b.2.1, b.1.verified), (b.2.2, b.1.falsified)]
  have sum (value) (bets : List Bet) :
      Distribution.weighted (bets.flatMap terms) value = -(bets.map (Bet.expected value)).sum := by
    induction bets with
    | nil => rfl
    | cons b _ ih => simp [Distribution.weighted, terms, Bet.expected] at ih ⊢; grind only
  have each (w : World) (bets : List Bet) :
      (bets.map (Bet.expected fun A => if A.holds w then 1 else 0)).sum =
        ((bets.map (·.2.1)).sum : Nat) - (cost (·.holds w) (bets.flatMap Bet.penalties) : Nat) := by
    induction bets with
    | nil => simp [cost, Rat.sub_self]
    | cons b _ ih =>
      rw [List.map_cons, List.sum_cons, ih]
      cases x : b.1.antecedent.holds w <;> cases y : b.1.consequent.holds w <;>
        simp [cost, Bet.expected, Bet.penalties, x, y] <;> grind only
  have := p.linear (bets.flatMap terms) fun m mem => by
    have := Rat.natCast_le_natCast.2 (h m mem)
    rw [sum, each]; clear sum each h; grind only
  rw [sum] at this; clear sum each h; grind only

theorem Ceiling.caps (c : Ceiling) {base goal ceiling p} (fits : c.Fits base goal ceiling)
    (meets : Meets base p) (possible : 0 < p.mass goal.antecedent) : p.of goal ≤ ceiling := by
  have ⟨staked, fair, cautious, refuted⟩ := fits
  have all := no_gain p _ fun m mem => refuted.elim
    (fun zero => Nat.le_trans (Nat.le_of_eq zero) (Nat.zero_le _)) fun fits =>
    Nat.le_of_pred_lt <| c.refutation.exceeds fits m.1 <| List.forall_mem_map.2 <|
      List.forall_mem_filter.2 fun l listed sure => by
        have null := p.null_of_sure (Rat.le_trans (of_decide_eq_true sure) (meets.limits l listed))
        have := p.mass_null (Std.le_of_eq null) m mem
        clear fits refuted cautious null; classically
  have rest (items : List (Limit × Nat × Nat))
      (h : ∀ s ∈ items, s.1 ∈ base.limits ∧ s.2.2 ≤ s.1.2 * (s.2.1 + s.2.2)) :
      0 ≤ ((items.map fun (l, stake) => (l.1, stake)).map (Bet.expected p.mass)).sum := by
    induction items with
    | nil => exact Rat.le_refl
    | cons s _ ih =>
      have ⟨⟨listed, fair⟩, h⟩ := List.forall_mem_cons.1 h
      refine Rat.add_nonneg ?_ (ih h)
      rw [Bet.expected_eq]
      refine Rat.mul_nonneg ((Rat.le_iff_sub_nonneg _ _).1 (Rat.le_trans fair ?_)) (p.mass_nonneg _)
      exact Rat.mul_le_mul_of_nonneg_right (meets.limits _ listed)
        (Rat.add_nonneg Rat.natCast_nonneg Rat.natCast_nonneg)
  have rest := rest _ fun s mem => ⟨(List.of_mem_zip (List.mem_filter.1 mem).1).1, cautious s mem⟩
  rw [List.map_cons, List.sum_cons, Bet.expected_eq] at all
  have : p.of goal * (c.gain + c.loss) - c.loss ≤ 0 :=
    Rat.le_of_mul_le_mul_right (by clear fits refuted cautious; grind only) possible
  refine Rat.le_of_mul_le_mul_right (Rat.le_trans ?_ fair) (by simpa using Rat.natCast_pos.2 staked)
  clear fits refuted cautious all rest; grind only

def Sample.meets (s : Sample) : Statement → Bool
  | .strict X => s.of (⊤ ⇒ X) = 1
  | .plain _ => true
  | .arrow c l u | .probability c l u => s.weight c.antecedent = 0 ∨ l ≤ s.of c ∧ s.of c ≤ u
  | .rate B l u => l ≤ s.of (⊤ ⇒ B) ∧ s.of (⊤ ⇒ B) ≤ u

theorem Sample.model (s : Sample) {base : Base} (proper : s.isProper) (fits : base.all s.meets) :
    ∃ p, Meets base p ∧ (∀ A, p.mass A = 0 ↔ s.weight A = 0) ∧ ∀ c, p.of c = s.of c := by
  have ⟨p, zero, same⟩ := s.distribution proper
  refine ⟨p, fun statement mem => ?_, zero, same⟩
  have := List.all_eq_true.1 fits _ mem
  cases statement <;> simp only [meets, ← same, ← zero, p.of_sure, decide_eq_true_eq] at this <;>
    exact this

def Attains (base : Base) (q : Conditional) (x : Rat) : Prop :=
  ∃ p, Meets base p ∧ 0 < p.mass q.antecedent ∧ p.of q = x

theorem Sample.attains (s : Sample) {base : Base} {q x}
    (fits : s.isProper ∧ base.all s.meets ∧ s.weight q.antecedent ≠ 0 ∧ s.of q = x) :
    Attains base q x :=
  have ⟨p, meets, zero, same⟩ := s.model fits.1 fits.2.1
  ⟨p, meets, Rat.lt_of_le_of_ne (p.mass_nonneg _) fun h => fits.2.2.1 ((zero _).1 h.symm),
    same q ▸ fits.2.2.2⟩

theorem Ranges.tight {base q lower upper} (floor ceiling : Ceiling)
    (least : Attains base q lower) (most : Attains base q upper)
    (below : floor.Fits base q.contrary (1 - lower)) (above : ceiling.Fits base q upper) :
    Ranges (Meets base) q lower upper := by
  refine ⟨least, most, fun x ⟨p, meets, possible, e⟩ => e ▸ ⟨?_, ceiling.caps above meets possible⟩⟩
  have := floor.caps below meets possible
  rw [p.of_contrary (Rat.ne_of_gt possible)] at this
  clear below above; grind only

theorem Ranges.last {base one q a b} (h : Ranges (Meets (base ++ one)) q a b) :
    Ranges (Inherits base [one]) q a b := by
  simpa only [Ranges, Inherits, List.mem_singleton, exists_eq_left] using h

theorem Ranges.next {base one rest q a b c d} (h : Ranges (Meets (base ++ one)) q a b)
    (k : Ranges (Inherits base rest) q c d) :
    Ranges (Inherits base (one :: rest)) q (min a c) (max b d) := by
  have either (p) : Inherits base (one :: rest) p ↔
      Meets (base ++ one) p ∨ Inherits base rest p := by
    simp only [Inherits, List.mem_cons, exists_eq_or_imp]
  refine ⟨?_, ?_, fun x e => ?_⟩ <;> try simp only [either, or_and_right, exists_or]
  · rw [Rat.min_def]; split; exact .inl h.1; exact .inr k.1
  · rw [Rat.max_def]; split; exact .inr k.2.1; exact .inl h.2.1
  · simp only [either, or_and_right, exists_or] at e
    have := e.imp (h.2.2 x) (k.2.2 x); clear h k e either; grind

theorem Ranges.ends {admitted q a b c d} (h : Ranges admitted q a b) (same : a = c ∧ b = d) :
    Ranges admitted q c d := same.1 ▸ same.2 ▸ h

theorem RulesOut.of {base : Base} {A} (s : Sample) (c : Ceiling)
    (met : s.isProper ∧ base.all s.meets)
    (fits : c.Fits base (A ⇒ ⊤) 0) : RulesOut base A := by
  refine ⟨(s.model met.1 met.2).imp fun _ h => h.1, fun p meets => ?_⟩
  refine Rat.le_antisymm (Rat.not_lt.1 fun possible => ?_) (p.mass_nonneg A)
  have sure : 1 ≤ p.of (A ⇒ ⊤) :=
    p.le_of (by rw [Distribution.Reaches, Rat.one_mul]; exact p.mass_le (by simp)) fun _ =>
      Rat.le_refl
  exact absurd (Rat.le_trans sure (c.caps fits meets possible)) (by decide)
