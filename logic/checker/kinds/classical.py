"""Premises that entail the query when they are read as material conditionals."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from amplia.logic.checker.errors import (
    BadBound,
    BadStep,
)
from amplia.logic.checker.fields import (
    fields,
)
from amplia.logic.checker.verdicts import Verdict, licensed_bound
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import brief


def confirm(verdict: Verdict, evidence: object) -> Fraction | None:
    entry = fields(evidence, "kind premises assumptions", "a classical step")
    return classical_step(verdict, entry, range(len(verdict.conditionals)))


def classical_step(
    verdict: Verdict, entry: dict[str, Any], kept: Collection[int]
) -> Fraction | None:
    """Confirm that the entry's premises are kept and entail the query, and give their bound."""
    used = verdict.premises(entry["premises"])
    BadStep.unless(set(used) <= set(kept), "the classical step uses a premise that is not kept")
    stated = entry["assumptions"] == assumptions(verdict.base, verdict.query, used)
    BadBound.unless(stated, "the bound rests on other assumptions than those stated")
    complaint = "the premises used do not entail the query"
    verdict.document.refute([verdict.query.falsified, *verdict.material(used)], complaint)
    return licensed_bound(verdict.base, used)


def assumptions(base: Base, query: Conditional, premises: Sequence[int]) -> list[str]:
    """The default assumptions on which a bound of Z or QC rests. Strict premises need none."""
    used = [base.statements[i].conditional for i in premises if not base.statements[i].strict]

    def side(formula: Formula) -> str:
        return f"({brief(formula)})" if "|" in brief(formula) else brief(formula)

    return [
        f"P({side(c.material)} | {side(query.antecedent)}) "
        f">= P({side(c.consequent)} | {side(c.antecedent)})"
        for c in used
    ]
