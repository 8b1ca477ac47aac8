"""Formulas as tables over the states of their variables."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import Comparison
from amplia.logic.language.formula import TRUE, Formula, World, disj, opposite, subformulas
from amplia.logic.language.notation import KB
from amplia.probability.checker.states import Scope, States

Mask = NDArray[np.bool_]


class Variables(States):
    """The variables of a base, with tables."""

    def __init__(self, base: Base) -> None:
        super().__init__(base)
        numbers = [each for each in base.attributes.values() if isinstance(each, Numeric)]
        self._unwritten = {
            point.name
            for number in numbers
            for value, _ in number.cuts
            if (point := Comparison(number.name, "=", value)) not in number.comparisons
        }
        """Where two thresholds meet, a state decides `age = 65`, though the base may lack it."""

    def table(self, formula: Formula, scope: Scope) -> Mask:
        """Where the formula is true. The axes of variables that it lacks have length 1."""
        values: dict[Formula, Mask] = {}
        for node in subformulas([formula]):
            parts = [values[part] for part in node.args]
            if node.op == "atom":
                value = self._atom_table(node.name, scope)
            elif not parts:
                value = np.full((1,) * len(scope), node is TRUE)
            elif node.op == "not":
                value = ~parts[0]
            elif node.op == "implies":
                value = ~parts[0] | parts[1]
            else:
                value = reduce(_JOINS[node.op], parts)
            values[node] = value
        return np.asarray(values[formula])

    def decides(self, name: str) -> bool:
        """Whether each state makes this atom true or false. A new threshold cuts a cell in two."""
        variable = self.of_atom(name)
        return variable == name or name in self._spans[variable]

    def spell(self, variable: str) -> str:
        """The variable as users write it."""
        return KB.spell(variable[1:-1] if variable in self._states else variable)

    def world(self, assignment: dict[str, int]) -> World:
        """The atoms of the base that are true when the variables have these states."""
        return frozenset(name for item in assignment.items() for name in self._true_atoms(*item))

    def _true_atoms(self, variable: str, state: int) -> Iterator[str]:
        if variable not in self._spans:
            return iter([variable] * state)
        spans = self._spans[variable].items()
        return (name for name, span in spans if state in span and name not in self._unwritten)

    def _atom_table(self, name: str, scope: Scope) -> Mask:
        variable, span = self.of_atom(name), self.span(name)
        column = np.zeros(self.states(variable), dtype=np.bool_)
        column[span.start : span.stop] = True
        return column.reshape([-1 if other == variable else 1 for other in scope])


_JOINS: dict[str, np.ufunc] = {"and": np.logical_and, "or": np.logical_or, "iff": np.equal}


def strict_parts(formula: Formula) -> Iterator[Formula]:
    """Narrower formulas whose conjunction is this one: `a -> b & c` gives `!a | b` and `!a | c`.

    A disjunction is distributed over its widest conjunction alone, so there are no more parts than
    the formula has literals.
    """
    pending: list[tuple[tuple[Formula, ...], Formula]] = [((), formula)]
    while pending:
        beside, node = pending.pop()
        if (parts := as_conjunction(node)) is not None:
            pending += [(beside, part) for part in reversed(parts)]
        elif options := [opposite(part) for part in as_conjunction(opposite(node)) or ()]:
            widest = max(options, key=lambda option: len(as_conjunction(option) or ()))
            pending.append(((*beside, *(o for o in options if o is not widest)), widest))
        else:
            yield disj(*beside, node)


def as_conjunction(formula: Formula) -> list[Formula] | None:
    """The conjuncts, looking through negations; None if it is no conjunction."""
    negated = False
    while formula.op == "not":
        formula, negated = formula.args[0], not negated
    if not negated:
        return list(formula.args) if formula.op in ("and", "true") else None
    if formula.op == "implies":
        return [formula.args[0], opposite(formula.args[1])]
    return list(map(opposite, formula.args)) if formula.op in ("or", "false") else None
