"""Which statements bear on each row, found for all rows at once by three-valued logic."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from amplia.api.data.cases import Cases
from amplia.api.data.observed import Propagation, observe
from amplia.logic.deadline import check_time
from amplia.logic.groups import connected
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula, atom, conj, conjuncts, disjuncts, neg
from amplia.logic.reasons.contest import Bearing
from amplia.logic.reasons.subjects import as_written, subjects
from amplia.probability.learning.observations import Rows, Truth, flags_of
from amplia.probability.scoring.validation import Array


class Definitions:
    """The strict statements that say nothing of the target, and what they add to a row."""

    def __init__(self, base: Base, target: str) -> None:
        self._base, self._linked = base, dict[str, set[str]]()
        self.premises: list[int] = []
        """Their indices, and those of the declarations."""
        certain: list[Formula] = []
        mentioned: list[set[str]] = []
        for index, rule in enumerate(base.statements):
            if rule.strict and rule.declares:
                self.premises.append(index)
            elif rule.strict and target not in (names := subjects(rule.strict)):
                self.premises.append(index)
                certain += conjuncts(rule.strict)
                mentioned.append(names)
        for group in connected(mentioned, iter):
            together = set[str]().union(*group)
            self._linked |= dict.fromkeys(together, together)
        for name in filter(self._linked.__contains__, base.attributes):
            certain += conjuncts(base.attributes[name].constraint)
        self.propagation = Propagation(certain)

    def linked(self, *formulas: Formula) -> set[str]:
        """The subjects of the formulas, and those that the statements tie to them."""
        return set[str]().union(*(self._linked.get(n, (n,)) for n in subjects(*formulas)))

    def plain_grounds(self, condition: Formula) -> set[str] | None:
        """The attributes whose declarations any row needs to show that the condition holds.

        None if that may differ from row to row.
        """
        if not self._linked.keys().isdisjoint(subjects(condition)):
            return None
        denied = [part.args[0] for part in conjuncts(condition) if part.op == "not"]
        parts = [*denied, *(part for part in conjuncts(condition) if part.op != "not")]
        if any(each.op != "atom" for part in parts for each in disjuncts(part)):
            return None
        return subjects(*denied).intersection(self._base.attributes)


class Bearings:
    """What some rows show, with what the definitions add and with the `closed` atoms false."""

    def __init__(
        self, cases: Cases, rows: Array, definitions: Definitions, closed: Sequence[str]
    ) -> None:
        self._cases, self._rows = cases, rows
        self._observed = observed = observe(cases, rows)
        stated = {name: observed[atom(name)] for name in closed}
        contradicted = definitions.propagation.run(observed)
        self._closed: dict[str, Rows] = {}
        for name, cells in stated.items():
            true, false = observed[atom(name)]
            observed.add(name, Truth(0, observed.everywhere & ~(true | false)))
            self._closed[name] = observed.everywhere & ~(true | cells.false)
        contradicted |= definitions.propagation.run(observed) if closed else 0
        self.is_contradicted = flags_of(contradicted, len(rows))

    def case(self, place: int) -> Formula:
        """What one of the rows says, with each number between its thresholds."""
        false = (neg(atom(name)) for name, rows in self._closed.items() if rows >> place & 1)
        return conj(self._cases.cell(int(self._rows[place])), *false)

    def of_each_row(self, bearings: Sequence[Bearing]) -> list[tuple[int, ...]]:
        """For each row the positions of those among the bearings that it shows, in order."""
        size, everywhere = len(self._rows), self._observed.everywhere
        found: list[Array] = []
        positions: list[int] = []
        rule: Statement | None = None
        for position, bearing in enumerate(bearings):
            if bearing.statement is not rule:
                check_time()
                rule = bearing.statement
                condition, result = map(self._observed.__getitem__, as_written(rule).sides)
            rows = _where(condition, bearing.applies or None) & _where(result, bearing.result)
            if rows := rows & everywhere:
                found.append(np.flatnonzero(flags_of(rows, size)))
                positions.append(position)
        places = np.concatenate([np.zeros(0, int), *found])
        order = np.argsort(places, kind="stable")
        flat = tuple(np.repeat(np.array(positions, int), _lengths(found))[order].tolist())
        ends = np.cumsum(np.bincount(places, minlength=size)).tolist()
        return [flat[start:end] for start, end in pairwise([0, *ends])]


def _where(truth: Truth, value: bool | None) -> Rows:
    return ~(truth.true | truth.false) if value is None else truth.true if value else truth.false


def _lengths(arrays: Iterable[Array]) -> Array:
    return np.fromiter(map(len, arrays), int)
