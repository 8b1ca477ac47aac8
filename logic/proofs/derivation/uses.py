"""Reading a typed step as a use of a derived rule, and saying why it is none.

This can only refuse a step. What it lets through is expanded, and the kernel decides.
"""

from collections.abc import Collection, Sequence

from amplia.logic.checker.classical import refute
from amplia.logic.checker.document import query_text
from amplia.logic.checker.errors import BadStep
from amplia.logic.checker.kinds.derivation import INPUTS, Rules
from amplia.logic.errors import CheckError
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, Formula, atoms_of, conj, disj, disjuncts, neg
from amplia.logic.language.notation import brief
from amplia.logic.proofs.derivation.derived import JOINING, WITH_STRICT, counterexample
from amplia.logic.proofs.derivation.expansion import is_impossible
from amplia.logic.proofs.derivation.graph import ProofGraph
from amplia.logic.proofs.record import SolverRefuter

_CITES = {**INPUTS, "SUP": 0, "S": 1}
_S_FITS = "the steps do not fit: from A & B => C, S gives A => (B -> C)"
_UNCITED = "; an attribute's declaration rules that out, but only if it is cited as a premise"


def sorted_inputs(
    proof: ProofGraph, rule: str, new: Conditional, inputs: Sequence[int]
) -> tuple[list[int], list[int]]:
    """The lines to which the rule is applied, and the strict premises of its side condition."""
    shapes, needed = proof.shapes, _CITES[rule]
    if rule not in WITH_STRICT or len(inputs) <= needed:
        fits = len(inputs) == needed or (rule in JOINING and len(inputs) > needed)
        BadStep.unless(fits, f"{_needs(rule)}, and this step cites {_count(len(inputs))}")
        return list(inputs), []
    a = shapes.of(new.antecedent)
    strict = [line for line in inputs if proof.key(line)[1] is FALSE]
    cited = [line for line in inputs if proof.key(line)[1] is not FALSE]
    if rule == "XOR" and not cited:
        cases = set(disjuncts(a))
        cited = [line for line in strict if cases.issuperset(disjuncts(proof.key(line)[0]))]
    elif needed and not cited:
        weakened = [line for line in strict if rule == "RW" and proof.key(line)[0] is a]
        cited = (weakened or strict)[:1]
    fits = len(cited) >= needed if rule == "XOR" else len(cited) == needed
    found = f"apart from strict premises, this step cites {_count(len(cited))}"
    BadStep.unless(fits, f"{_needs(rule)}; {found}")
    return cited, sorted(set(strict).difference(cited))


def _count(number: int) -> str:
    return ("none", "one", "two", "three")[number] if number < 4 else str(number)


def _needs(rule: str) -> str:
    steps = ("no earlier step", "one earlier step", "two earlier steps")[_CITES[rule]]
    return f"{rule} needs {steps}{' or more' if rule in JOINING else ''}"


def require_allowed(form: str, allowed: Collection[str]) -> None:
    """Refuse a rule, or a wide form of one, that is not among those allowed."""
    is_wide = form.endswith("+") and form[:-1] in allowed
    used = f"this step needs the wide form {form}, which" if is_wide else form
    choice = f"the rules allowed are {', '.join(allowed) or 'none'}"
    BadStep.unless(form in allowed, f"{used} is not allowed here; {choice}")


def require_fit(proof: ProofGraph, number: int) -> None:
    """Refuse a use of a derived rule whose lines do not fit, or whose side condition fails."""
    step, same = proof.steps[number], proof.shapes.same
    rule, new = step["rule"], step["conclusion"]
    (a, b), cited = new.sides, [proof.conclusion(line) for line in proof.cited(number)]
    if rule == "VCM":
        Rules(SolverRefuter()).VCM(new, cited[0])
    elif rule == "RW":
        BadStep.unless(same(a, cited[0].antecedent), "RW may change only the consequent")
    elif rule == "LLE":
        BadStep.unless(same(b, cited[0].consequent), "LLE may change only the antecedent")
    elif rule == "S":
        BadStep.unless(b.op == "implies" and same(b.args[1], cited[0].consequent), _S_FITS)
    elif rule in JOINING:
        _require_joined(proof, rule, new, cited)
    if rule in WITH_STRICT:
        strict = [neg(proof.conclusion(line).antecedent) for line in step["given"]]
        complaint = _complaint(proof, rule, new, cited)
        if strict:
            complaint += ", even given the strict premises cited"
        failing = [*counterexample(rule, new, cited), *strict]
        if rule == "RW" and not strict and _is_beside_the_point(a, failing[:-1]):
            failing.pop()
        try:
            refute(failing, SolverRefuter(), complaint)
        except CheckError as error:
            declared = (each.constraint for each in proof.base.attributes.values())
            hint = _UNCITED if proof.base.attributes and is_impossible(*failing, *declared) else ""
            raise CheckError(error.message + hint) from None


def _is_beside_the_point(antecedent: Formula, others: list[Formula]) -> bool:
    """Whether the antecedent would only lengthen the world that a refusal names."""
    is_apart = set(atoms_of([antecedent])).isdisjoint(atoms_of(others))
    return is_apart and not is_impossible(antecedent)


def _require_joined(
    proof: ProofGraph, rule: str, new: Conditional, cited: list[Conditional]
) -> None:
    antecedents, consequents = zip(*(line.sides for line in cited), strict=True)
    shared, side = (antecedents, "antecedent") if rule == "AND" else (consequents, "consequent")
    is_shared = len(set(map(proof.shapes.of, shared))) == 1
    BadStep.unless(is_shared, f"the steps cited must have the same {side}")
    sides = (shared[0], conj(*consequents)) if rule == "AND" else (disj(*antecedents), shared[0])
    complaint = f"from the steps cited, the rule gives {query_text(Conditional(*sides))}"
    BadStep.unless(proof.shapes.matches(new, *sides), complaint)


def _complaint(proof: ProofGraph, rule: str, new: Conditional, cited: list[Conditional]) -> str:
    a, b = new.sides
    if rule in ("SUP", "RW"):
        return f"{brief(cited[0].consequent if cited else a)} does not imply {brief(b)}"
    old = cited[0].antecedent
    if rule == "XOR":
        pair = f"{brief(old)} and {brief(cited[1].antecedent)}"
        cases = pair if len(cited) == 2 else "two of them"
        return f"XOR needs cases that exclude each other, but {cases} can both hold"
    if rule == "S" and proof.shapes.same(old, b.args[0]):
        return f"{brief(old)} does not imply {brief(a)}"
    return f"{brief(old)} is not equivalent to {brief(conj(a, b.args[0]) if rule == 'S' else a)}"
