"""Numbers that were rounded: finding those that cannot add up to 1, and widening point values."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import value_text
from amplia.logic.remedies import Remedy
from amplia.probability.checker.states import Scope
from amplia.probability.variables import Variables

_MOST_REMARKS = 3
_MOST_CELLS = 2**16
_MOST_ROUNDING = Fraction(1, 20)


class WrongSum(NamedTuple):
    """Premises with one antecedent, whose numbers leave it no probability.

    Either their consequents exclude each other and their lower limits add up to more than 1, or
    they cover all cases and their upper limits add up to less.
    """

    premises: list[int]
    total: Fraction
    tolerance: Fraction | None
    """One such as 0.0005 that mends the sum, if these are point values that may be rounded."""


def wrong_sums(base: Base, premises: Iterable[int], variables: Variables) -> Iterator[WrongSum]:
    """Those among premises whose consequents have the same variables."""
    rows: dict[tuple[Formula, Scope], list[tuple[int, Fraction, Fraction]]] = {}
    for index in premises:
        check_time()
        statement = base.statements[index]
        if not statement.strict and statement.lower is not None and statement.upper is not None:
            antecedent, consequent = statement.conditional.sides
            row = rows.setdefault((antecedent, variables.scope(consequent)), [])
            row.append((index, statement.lower, statement.upper))
    for (_, scope), row in rows.items():
        indices, lowers, uppers = zip(*row, strict=True)
        least, most = sum(lowers, Fraction(0)), sum(uppers, Fraction(0))
        if not row[1:] or least <= 1 <= most or math.prod(variables.shape(scope)) > _MOST_CELLS:
            continue
        check_time()
        consequents = (base.statements[index].conditional.consequent for index in indices)
        true = sum(variables.table(each, scope).astype(int) for each in consequents)
        if np.max(true) <= 1 if least > 1 else np.min(true) >= 1:
            total, movable = (least, sum(map(bool, lowers))) if least > 1 else (most, len(row))
            tolerance = _rounding(abs(total - 1) / movable) if lowers == uppers else None
            yield WrongSum(list(indices), total, tolerance)


def sum_remarks(statements: Sequence[Statement]) -> list[str]:
    """If rounding may be why these premises clash: the sums that miss 1, and what mends them."""
    base, remarks, tolerances = Base(tuple(statements)), [], []
    for premises, total, tolerance in wrong_sums(base, range(len(statements)), Variables(base)):
        if tolerance:
            labels, given = ", ".join(base.labels(premises)), value_text(total)
            cases = "exclude each other" if total > 1 else "cover all cases"
            remarks.append(
                f"the consequents of {labels} {cases}, but their numbers add up to {given}"
            )
            tolerances.append(tolerance)
    if not remarks:
        return []
    advice = f"if they were rounded, {str(Remedy.WIDEN_BY).format(value_text(max(tolerances)))}"
    return [*remarks[:_MOST_REMARKS], advice]


def _rounding(error: Fraction) -> Fraction | None:
    """Half a unit of the last decimal place whose rounding explains the error."""
    half = _MOST_ROUNDING
    while half / 10 >= error:
        half /= 10
    return half if half >= error else None


def around(value: Fraction, tolerance: Fraction) -> tuple[Fraction, Fraction]:
    """The probabilities within the tolerance of this one."""
    if not tolerance:
        return value, value
    return max(Fraction(0), value - tolerance), min(Fraction(1), value + tolerance)


def widened(base: Base, tolerance: Fraction) -> Base:
    """The base with an interval for each point value. Strict statements stay certain."""

    def wider(statement: Statement) -> Statement:
        if statement.strict or statement.lower is None or statement.lower != statement.upper:
            return statement
        lower, upper = around(statement.lower, tolerance)
        return replace(statement, lower=lower, upper=upper)

    return replace(base, statements=tuple(map(wider, base.statements))) if tolerance else base
