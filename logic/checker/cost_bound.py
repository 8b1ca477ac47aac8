"""Confirming that the penalties which are true in a world always reach a total.

This certifies weighted MaxSAT. A proof supposes that some world falls short, and has two kinds of
step. A refutation then shows that no world agrees with all steps.

- A cover is a set of terms that weigh as much as is missing. The world does not make all true.
- A core is a set of terms of which the world makes one true. If the lightest weighs m, then
  m * (number of true terms) is m, plus m for each k >= 2 such that at least k are true. So each
  term gives up m, m less is missing, and the terms "at least k of this core" get the weight m.
  This is the rewriting of OLL: Morgado, Dodaro and Marques-Silva, "Core-guided MaxSAT with soft
  cardinality constraints" (CP 2014).
"""

from collections import Counter
from collections.abc import Sequence

from amplia.logic import limits
from amplia.logic.checker.classical import Clauses, Refuter, clauses_of, is_refutation
from amplia.logic.checker.errors import (
    BadStep,
    Malformed,
    OpenCase,
    TooLarge,
)
from amplia.logic.checker.fields import (
    at,
    listed,
    typed,
)
from amplia.logic.deadline import check_time
from amplia.logic.language.formula import TRUE, Connective, Formula, compound

Term = int | tuple[int, int]
"""A penalty by its position, or (c, k): at least k terms of core number c are true."""


class Objective:
    """The weight of each term, and how much of the total is missing, after some cores."""

    def __init__(self, penalties: Sequence[tuple[Formula, int]], total: int) -> None:
        self.missing = total
        self.cores: list[list[Term]] = []
        self._penalties = [formula for formula, _ in penalties]
        self._weights: dict[Term, int] = dict(enumerate(weight for _, weight in penalties))
        self._moved: list[int] = []
        self._members: list[list[Formula]] = []
        self._counts: dict[int, list[Formula]] = {}

    def weight(self, term: Term) -> int:
        """What the term weighs now."""
        if isinstance(term, tuple) and term not in self._weights:
            return self._moved[term[0]]
        return self._weights[term]

    def formula(self, term: Term) -> Formula:
        """What holds in the worlds that make the term true."""
        if isinstance(term, int):
            return self._penalties[term]
        core, count = term
        if count >= len(self._counts.get(core, ())):
            # Doubling keeps the work for rising counts in proportion to that for the last.
            self._counts[core] = at_least(self._members[core], 2 * count - 2)
        return self._counts[core][count]

    def add_core(self, core: list[Term]) -> None:
        """Account for a core, which is not empty and has no term twice."""
        moved = min(map(self.weight, core))
        self._weights.update({term: self.weight(term) - moved for term in core})
        self.missing -= moved
        self.cores.append(core)
        self._moved.append(moved)
        self._members.append(list(map(self.formula, core)))


def at_least(terms: list[Formula], highest: int) -> list[Formula]:
    """For k from 0 to at most `highest`, the formula that at least k of the terms are true."""
    if len(terms) == 1:
        return [TRUE, terms[0]]
    half = len(terms) // 2
    left, right = at_least(terms[:half], highest), at_least(terms[half:], highest)
    counts = [TRUE]
    for count in range(1, min(highest, len(terms)) + 1):
        check_time()
        shares = range(max(0, count - len(right) + 1), min(count, len(left) - 1) + 1)
        ways = ([part for part in (left[k], right[count - k]) if part is not TRUE] for k in shares)
        counts.append(_gate("or", [_gate("and", way) for way in ways]))
    return counts


def _gate(op: Connective, parts: Sequence[Formula]) -> Formula:
    """Like `conj` or `disj`, but it splices nothing in, so that each part keeps its variable."""
    return compound(op, tuple(parts)) if len(parts) > 1 else parts[0]


def check_cost_bound(
    penalties: Sequence[tuple[Formula, int]],
    total: int,
    certain: Sequence[Formula],
    steps: object,
    refuter: Refuter,
) -> None:
    """Confirm that the true penalties weigh at least `total` wherever `certain` holds."""
    objective, highest, counted = Objective(penalties, total), Counter[int](), 0
    read: list[tuple[str, list[Formula]]] = []
    for step in listed(steps, dict, "steps"):
        check_time()
        Malformed.unless(list(step) in (["cover"], ["core"]), "a step is one cover or one core")
        [(kind, given)] = step.items()
        terms = [_term(each, len(penalties), objective) for each in typed(given, list, f"a {kind}")]
        Malformed.unless(len(set(terms)) == len(terms), f"a {kind} lists a term twice")
        for core, count in (term for term in terms if isinstance(term, tuple)):
            counted += max(0, count - highest[core]) * len(objective.cores[core])
            highest[core] = max(count, highest[core])
        TooLarge.unless(counted <= limits.COUNTED_TERMS, "the steps count more than the limit")
        read.append((kind, list(map(objective.formula, terms))))
        if kind == "cover":
            is_heavy = sum(map(objective.weight, terms)) >= objective.missing
            BadStep.unless(is_heavy, "a cover is too light, so the steps do not prove the bound")
        else:
            Malformed.unless(terms, "a core is empty")
            objective.add_core(terms)
    clauses = _escape(certain, read)
    answer = refuter(clauses)
    is_closed = not isinstance(answer, frozenset) and is_refutation(clauses, answer)
    OpenCase.unless(is_closed, "the steps leave a case open")


def _term(value: object, penalties: int, objective: Objective) -> Term:
    if not isinstance(value, list):
        return at(range(penalties), value, "a penalty")
    Malformed.unless(len(value) == 2, "a term is a position, or a core's number with a count")
    core, count = listed(value, int, "a term")
    Malformed.unless(
        2 <= count <= len(at(objective.cores, core, "a core")), "a count is out of range"
    )
    return core, count


def _escape(certain: Sequence[Formula], steps: list[tuple[str, list[Formula]]]) -> Clauses:
    """Clauses for a world that falls short. A step binds it only if it meets all earlier cores."""
    terms = list(dict.fromkeys(term for _, terms in steps for term in terms))
    clauses, size, atoms = clauses_of([*certain, *terms])
    # The last clauses assert the terms, which are only to be defined.
    literals = {term: clauses.pop()[0] for term in reversed(terms)}
    reached = 1
    for kind, members in steps:
        if kind == "cover":
            clauses.append([-reached, *(-literals[term] for term in members)])
        else:
            size += 1
            clauses += [[-reached, size, -literals[term]] for term in members]
            reached = size
    return Clauses(clauses, size, atoms)
