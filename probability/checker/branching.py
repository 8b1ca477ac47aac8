"""Confirming by branch and bound that the penalties reach a total in every world.

A variable is a formula, which counts 1 where it is true and 0 where it is false. The literals of a
clause that holds add up to at least 1. So taking multiples of (literals - 1) from the weighted
penalties leaves a lower bound with one term for each variable, whose least value is plain to see.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from amplia.logic import limits
from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import (
    BadStep,
    Malformed,
    OpenCase,
    TooLarge,
)
from amplia.logic.checker.fields import (
    at,
    fields,
    listed,
    typed,
    whole,
)
from amplia.logic.deadline import check_time
from amplia.logic.language.formula import FALSE, TRUE, Formula, compound, neg

Clause = Sequence[int]
"""Variables are numbered from 1, and a negative literal denies its variable."""


class Leaf(NamedTuple):
    """Multipliers for some clauses, by position. Each is the total times numerator/denominator."""

    clauses: Sequence[int]
    numerators: Sequence[int]
    denominator: int


class ClauseBounds(NamedTuple):
    """The clauses, the weight of each variable that has one, and the total to reach."""

    clauses: Sequence[Clause]
    weights: dict[int, int]
    total: int

    def margin(self, leaf: Leaf, path: Iterable[int]) -> int:
        """The least bound where the path's literals hold, less the total, times the denominator."""
        counts: defaultdict[int, int] = defaultdict(int)
        for position, multiplier in zip(leaf.clauses, leaf.numerators, strict=True):
            for literal in self.clauses[position]:
                counts[literal] += multiplier
        total, denominator, fixed = self.total, leaf.denominator, set(path)
        weight, surplus = 0, -sum(leaf.numerators)
        for variable in {*map(abs, counts), *map(abs, fixed)}:
            own, saving = self.weights.get(variable, 0), counts[variable] - counts[-variable]
            pays = saving > 0 and (not own or own * denominator < saving * total)
            if variable in fixed or (pays and -variable not in fixed):
                weight, surplus = weight + own, surplus + counts[variable]
            else:
                surplus += counts[-variable]
        return (weight - total) * denominator - surplus * total


def check_branching(
    document: Document,
    penalties: Sequence[tuple[Formula, int]],
    total: int,
    certain: Sequence[Formula],
    step: object,
) -> None:
    """Confirm that the true penalties weigh at least `total` wherever `certain` holds."""
    entry = fields(step, "variables clauses tree", "a branching")
    variables = list(map(document.formula, typed(entry["variables"], list, "variables")))
    clauses = [listed(each, int, "a clause") for each in typed(entry["clauses"], list, "clauses")]
    some_fails = some_clause_fails(variables, clauses)
    document.refute([*certain, some_fails], "a clause of the branching can fail")

    numbers = {formula: number for number, formula in enumerate(variables, 1)}
    weights: defaultdict[int, int] = defaultdict(int)
    for formula, weight in penalties:
        if formula in numbers:
            weights[numbers[formula]] += weight
    _check_tree(entry["tree"], ClauseBounds(clauses, weights, total), len(variables))


def some_clause_fails(variables: Sequence[Formula], clauses: Sequence[Clause]) -> Formula:
    """What holds in the worlds where one of the clauses is false."""
    denials = {number: neg(formula) for number, formula in enumerate(variables, 1)}
    denials |= {-number: formula for number, formula in enumerate(variables, 1)}
    Malformed.unless(set(chain(*clauses)) <= denials.keys(), "a clause has an unlisted variable")
    # `conj` would splice a long conjunction into every clause that has it.
    failures = (compound("and", (TRUE, *map(denials.__getitem__, clause))) for clause in clauses)
    return compound("or", (FALSE, *failures))


def _check_tree(value: object, bounds: ClauseBounds, variables: int) -> None:
    """A split comes first, then the subtree where its variable is true, and then the other."""
    path: dict[int, int] = {}
    is_open, literals = True, 0
    for node in typed(value, list, "a tree"):
        check_time()
        Malformed.unless(is_open, "a tree goes on after its last leaf")
        if not isinstance(node, dict):
            is_new = 0 < typed(node, int, "a split") <= variables and node not in path
            Malformed.unless(is_new, "a split must be on a new variable")
            path[node] = node
            continue
        leaf = _leaf(node, len(bounds.clauses))
        literals += len(path) + sum(len(bounds.clauses[each]) for each in leaf.clauses)
        TooLarge.unless(
            literals <= limits.BRANCHING_LITERALS, "a tree has more literals than the limit"
        )
        is_closed = bounds.margin(leaf, path.values()) >= 0
        BadStep.unless(is_closed, "a leaf falls short, so the tree does not prove the bound")
        is_open = False
        while path and not is_open:
            variable, literal = path.popitem()
            if is_open := literal > 0:
                path[variable] = -variable
    OpenCase.unless(not is_open, "a tree leaves a case open")


def _leaf(value: object, count: int) -> Leaf:
    entry = fields(value, "clauses numerators denominator", "a leaf")
    positions, given = range(count), typed(entry["numerators"], list, "numerators")
    clauses = [at(positions, each, "a clause") for each in typed(entry["clauses"], list, "clauses")]
    Malformed.unless(len(given) == len(clauses), "a leaf needs one numerator for each clause")
    numerators = [whole(each, 1, "a numerator") for each in given]
    return Leaf(clauses, numerators, whole(entry["denominator"], 1, "a denominator"))
