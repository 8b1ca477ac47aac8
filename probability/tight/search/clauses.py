"""Formulas as few short clauses, for a linear relaxation.

Tseitin's encoding gives every subformula a variable, which makes each step of the simplex method
dearer. Here a subformula gets one only where multiplying it out would take many literals.

As in Plaisted and Greenbaum, "A structure-preserving clause form translation" (Journal of Symbolic
Computation 2, 1986), a definition is given only in the direction that is used.
"""

from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

from amplia.logic.deadline import check_time
from amplia.logic.language.formula import Formula, bottom_up, opposite

_MOST_LITERALS = 64
_SPARE_CLAUSES = 4

_Signed = tuple[Formula, bool]
"""A formula, or with False its negation."""


class _NormalForm(NamedTuple):
    """Clauses, and those of their literals that stand for compound formulas."""

    clauses: list[tuple[int, ...]]
    named: tuple[int, ...] = ()


class ClauseTable:
    """Numbers formulas from 1 and clauses from 0. A number stays the same as the table grows."""

    def __init__(self) -> None:
        self.variables: list[Formula] = []
        self.clauses: list[tuple[int, ...]] = []
        self._numbers: dict[Formula, int] = {}
        self._positions: dict[tuple[int, ...], int] = {}
        self._forms: dict[Formula, dict[bool, _NormalForm]] = {}

    def number(self, formula: Formula) -> int:
        """The variable that stands for the formula."""
        if formula not in self._numbers:
            self.variables.append(formula)
            self._numbers[formula] = len(self.variables)
        return self._numbers[formula]

    def position(self, clause: tuple[int, ...]) -> int:
        """The clause's number. Its literals are in rising order."""
        if self._positions.setdefault(clause, len(self.clauses)) == len(self.clauses):
            self.clauses.append(clause)
        return self._positions[clause]

    def asserting(self, formula: Formula) -> list[int]:
        """Clauses that hold where the formula does, and cannot be met for other values of atoms."""
        return self._with_definitions(self._form(formula, True))

    def detecting(self, formula: Formula) -> list[int]:
        """Clauses that always hold, and make the formula's variable true where the formula is."""
        return self._with_definitions(self._definition(-self.number(formula)))

    def _with_definitions(self, form: _NormalForm) -> list[int]:
        forms, defined = [form], set[int]()
        for _, named in forms:
            forms += [self._definition(literal) for literal in named if literal not in defined]
            defined.update(named)
        clauses = dict.fromkeys(clause for form in forms for clause in form.clauses)
        return list(map(self.position, clauses))

    def _definition(self, literal: int) -> _NormalForm:
        meaning = self._form(self.variables[abs(literal) - 1], literal > 0)
        return _multiplied([_NormalForm([(-literal,)]), meaning])

    def _form(self, formula: Formula, is_true: bool) -> _NormalForm:
        for node in bottom_up(formula, self._forms):
            check_time()
            self._forms[node] = {sign: self._from_parts(node, sign) for sign in (True, False)}
        return self._forms[formula][is_true]

    def _from_parts(self, node: Formula, sign: bool) -> _NormalForm:
        if node.op == "atom":
            return _NormalForm([(self.number(node) if sign else -self.number(node),)])
        if node.op == "not":
            return self._forms[node.args[0]][not sign]
        if node.op == "iff":
            left, right = node.args
            return _joined(
                [self._either([(left, not x), (right, x == sign)]) for x in (True, False)]
            )
        parts = [(part, sign) for part in node.args]
        if node.op == "implies":
            parts[0] = node.args[0], not sign
        if (node.op in ("and", "true")) == sign:
            return _joined([self._short(part) for part in parts])
        return self._either(parts)

    def _either(self, parts: Sequence[_Signed]) -> _NormalForm:
        forms, count = [], 1
        for part in sorted(parts, key=lambda part: len(self._forms[part[0]][part[1]].clauses)):
            form = self._short(part)
            if count * len(form.clauses) > count + len(form.clauses) + _SPARE_CLAUSES:
                form = self._named(*part)
            forms.append(form)
            count *= len(form.clauses)
        return _multiplied(forms)

    def _short(self, part: _Signed) -> _NormalForm:
        form = self._forms[part[0]][part[1]]
        return form if sum(map(len, form.clauses)) <= _MOST_LITERALS else self._named(*part)

    def _named(self, formula: Formula, sign: bool) -> _NormalForm:
        while formula.op == "not":
            formula, sign = opposite(formula), not sign
        literal = self.number(formula) if sign else -self.number(formula)
        return _NormalForm([(literal,)], (literal,))


def _joined(forms: Sequence[_NormalForm]) -> _NormalForm:
    """The conjunction."""
    clauses = dict.fromkeys(clause for form in forms for clause in form.clauses)
    return _NormalForm(list(clauses), _all_named(forms))


def _multiplied(forms: Sequence[_NormalForm]) -> _NormalForm:
    """The disjunction, without tautologies."""
    unions = (set(chain(*choice)) for choice in product(*(form.clauses for form in forms)))
    clauses = (tuple(sorted(union)) for union in unions if not any(-x in union for x in union))
    return _NormalForm(list(dict.fromkeys(clauses)), _all_named(forms))


def _all_named(forms: Sequence[_NormalForm]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(literal for form in forms for literal in form.named))
