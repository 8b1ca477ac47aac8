"""Confirming that every world incurs penalties of at least some total, from a list of cores.

A core is a set of terms of which every world makes one true. If each has a weight of at least m,
their sum m * count is m, plus m for each k >= 2 with count >= k. So a core moves m from its terms
to the proven total, and adds the terms "at least k of this core", which later cores may draw on.
"""

from collections.abc import Sequence
from typing import Any

from sympy import Rational

from amplia.logic import limits
from amplia.logic.checker.classical import Refuter, refute
from amplia.logic.checker.document import require, typed
from amplia.logic.deadline import check_time
from amplia.logic.formula import FALSE, TRUE, Connective, Formula, compound, neg

_Term = int | tuple[int, int]
"""A penalty by its position, or (c, k): at least k terms of core number c are true."""


def check_penalties(
    penalties: Sequence[tuple[Formula, Rational]],
    total: Rational,
    certain: Sequence[Formula],
    value: object,
    refuter: Refuter,
) -> None:
    """Confirm that the true penalties weigh at least `total` wherever `certain` holds."""
    cores: list[list[_Term]] = []
    for entry in typed(value, list, "cores"):
        core = [_term(term, len(penalties), cores) for term in typed(entry, list, "a core")]
        require(len(set(core)) == len(core), "a core lists a term twice")
        cores.append(core)
    # An empty core says that there is no such world at all.
    if all(cores):
        proven = _proven([weight for _, weight in penalties], cores)
        require(proven >= total, "the multipliers and cores do not rule out a value beyond it")
    if cores:
        formulas = _formulas([formula for formula, _ in penalties], cores)
        missed = [_gate("and", [neg(term) for term in core]) for core in formulas]
        refute([*certain, _gate("or", missed)], refuter, "a core has no true term")


def _term(value: Any, penalties: int, cores: list[list[_Term]]) -> _Term:
    if type(value) is int:
        require(0 <= value < penalties, "a core names a penalty that does not exist")
        return value
    parts = [typed(part, int, "a part of a term") for part in typed(value, list, "a term")]
    require(len(parts) == 2 and 0 <= parts[0] < len(cores), "a term must count an earlier core")
    require(2 <= parts[1] <= len(cores[parts[0]]), "a term's count is out of range")
    return parts[0], parts[1]


def _proven(weights: list[Rational], cores: list[list[_Term]]) -> Rational:
    left: dict[_Term, Rational] = dict(enumerate(weights))
    moved: list[Rational] = []
    for core in cores:
        check_time()
        for term in core:
            if isinstance(term, tuple):
                left.setdefault(term, moved[term[0]])
        moved.append(min(left[term] for term in core))
        for term in core:
            left[term] -= moved[-1]
    return sum(moved, Rational(0))


def _formulas(penalties: list[Formula], cores: list[list[_Term]]) -> list[list[Formula]]:
    highest: dict[int, int] = {}
    for number, count in (term for core in cores for term in core if isinstance(term, tuple)):
        highest[number] = max(count, highest.get(number, 0))
    size = sum(len(cores[number]) * count for number, count in highest.items())
    require(size <= limits.COUNTER_GATES, "its cores count more terms than the limit allows")
    counters: dict[int, list[Formula]] = {}
    formulas = []
    for number, core in enumerate(cores):
        formulas.append(
            [penalties[t] if isinstance(t, int) else counters[t[0]][t[1]] for t in core]
        )
        if number in highest:
            counters[number] = _at_least(formulas[-1], highest[number])
    return formulas


def _at_least(terms: list[Formula], highest: int) -> list[Formula]:
    """For k from 0 to at most `highest`, the formula that at least k of the terms are true."""
    if len(terms) == 1:
        return [TRUE, terms[0]]
    half = len(terms) // 2
    left, right = _at_least(terms[:half], highest), _at_least(terms[half:], highest)
    counts = [TRUE]
    for count in range(1, min(highest, len(terms)) + 1):
        check_time()
        shares = range(max(0, count - len(right) + 1), min(count, len(left) - 1) + 1)
        ways = ([part for part in (left[k], right[count - k]) if part is not TRUE] for k in shares)
        counts.append(_gate("or", [_gate("and", way) for way in ways]))
    return counts


def _gate(op: Connective, parts: list[Formula]) -> Formula:
    """Unlike `conj` and `disj`, this splices nothing in, so that each count keeps its variable."""
    if len(parts) > 1:
        return compound(op, tuple(parts))
    return parts[0] if parts else TRUE if op == "and" else FALSE
