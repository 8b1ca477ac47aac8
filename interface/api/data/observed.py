"""Cases as sets of rows, in which a formula is evaluated all at once."""

from collections.abc import Iterable, Sequence

import numpy as np

from amplia.api.data.cases import UNKNOWN, Cases
from amplia.logic.deadline import check_time
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import Formula, World, atoms_of
from amplia.probability.learning.observations import Observations, Rows, Truth, rows_where
from amplia.probability.scoring.validation import Array


def observe(cases: Cases, rows: Array | slice = slice(None)) -> Observations:
    """What the rows show, or these among them."""
    fields = {field.name: (field.atoms, field.by_row[rows]) for field in cases.fields}
    known = {name: rows_where(states != UNKNOWN) for name, (_, states) in fields.items()}

    def truth_of(name: str) -> Truth:
        if (subject := subject_of(name)) not in fields:
            return Truth(0, 0)
        atoms, states = fields[subject]
        true = rows_where((states >= atoms[name].start) & (states < atoms[name].stop))
        return Truth(true, known[subject] ^ true)

    return Observations(len(np.arange(len(cases))[rows]), truth_of)


def distinct_rows(size: int, columns: Iterable[Array]) -> tuple[Array, Array]:
    """The first of each set of rows that agree in these columns, in order, and each row's set."""
    keys = np.zeros(size, np.int64)
    for column in columns:
        if keys.max(initial=0) >= 2**31:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (int(column.max(initial=0)) + 2) + column + 1
    _, firsts, sets = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[sets]


class Propagation:
    """Unit propagation in all rows at once: what formulas that are certain add to the cells."""

    def __init__(self, certain: Sequence[Formula]) -> None:
        self._certain = certain
        self._watching: dict[str, list[Formula]] = {}
        for formula in certain:
            for name in atoms_of([formula]):
                self._watching.setdefault(name, []).append(formula)

    def run(self, observed: Observations) -> Rows:
        """Add that to the observations, and give the rows in which it meets a contradiction."""
        waiting, contradicted = dict.fromkeys(self._certain), 0
        while waiting:
            check_time()
            formula = waiting.popitem()[0]
            values = observed.parts(formula)
            contradicted |= values[formula].false
            needs = {formula: Truth(observed.everywhere & ~contradicted, 0)}
            for node in (node for node in reversed(values) if node in needs):
                unknown = ~(values[node].true | values[node].false)
                true, false = (rows & unknown for rows in needs[node])
                contradicted |= true & false
                if (true | false) and node.op == "atom":
                    observed.add(node.name, Truth(true, false & ~true))
                    waiting |= dict.fromkeys(self._watching[node.name])
                elif true | false:
                    parts = [values[part] for part in node.args]
                    for part, need in zip(node.args, _needs(node, true, false, parts), strict=True):
                        old = needs.get(part, Truth(0, 0))
                        needs[part] = Truth(old.true | need.true, old.false | need.false)
        return contradicted


def _needs(node: Formula, true: Rows, false: Rows, parts: list[Truth]) -> list[Truth]:
    """Where each part must be true and false, for the formula to be so in these rows."""
    if node.op == "not":
        return [Truth(false, true)]
    if node.op == "iff":
        return [
            Truth(true & other.true | false & other.false, true & other.false | false & other.true)
            for other in reversed(parts)
        ]
    # Each of the other connectives is a conjunction, with some of its ends negated.
    negated = [node.op == "or" or (node.op == "implies" and i == 1) for i in range(len(parts))]
    all_, not_all = (true, false) if node.op == "and" else (false, true)
    one = two = 0
    for part, is_negated in zip(parts, negated, strict=True):
        undecided = ~(part.false if is_negated else part.true)
        one, two = one | undecided, two | one & undecided
    last = not_all & ~two
    return [Truth(last, all_) if is_negated else Truth(all_, last) for is_negated in negated]


def states_in(cases: Cases, worlds: Iterable[World]) -> Array:
    """For each world, the state of each field."""
    starts = {
        name: (place, states.start)
        for place, field in enumerate(cases.fields)
        for name, states in field.atoms.items()
    }
    found = []
    for world in worlds:
        check_time()
        found.append(states := [0] * len(cases.fields))
        for place, start in map(starts.__getitem__, world.intersection(starts)):
            states[place] = max(states[place], start)
    return np.array(found, int).reshape(len(found), len(cases.fields))
