"""Cases as sets of rows, in which a formula is evaluated all at once."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping

import numpy as np

from amplia.api.data.cases import UNKNOWN, Cases, Field
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import World
from amplia.probability.learning.observations import Observations, Truth, rows_where, subject_of
from amplia.probability.scoring.validation import Array


def states_of(field: Field) -> Array:
    """The state of each row."""
    states: Array = np.array(field.states, np.int32)[field.column.codes]
    return states


def observe(cases: Cases, assumed: Mapping[str, bool] = {}) -> Observations:
    """What the rows show. The `assumed` atoms have the given truth in every row."""
    fields = {field.name: field for field in cases.fields}
    everywhere = (1 << len(cases)) - 1

    def truth_of(name: str) -> Truth:
        if name in assumed:
            return Truth(everywhere, 0) if assumed[name] else Truth(0, everywhere)
        if (field := fields.get(subject_of(name))) is None:
            return Truth(0, 0)
        states = states_of(field)
        holds = _holds(name, field, states)
        return Truth(rows_where(holds), rows_where(~holds & (states != UNKNOWN)))

    return Observations(len(cases), truth_of)


def _holds(name: str, field: Field, states: Array) -> Array:
    comparison, attribute = comparison_of(name), field.attribute
    if comparison is None or attribute is None:
        return np.equal(states, 1)
    _, relation, value = comparison
    if isinstance(attribute, Categorical):
        return np.equal(states, attribute.values.index(str(value)))
    cuts: list[object] = list(attribute.cuts)
    if relation == "=":
        return np.equal(states, cuts.index((value, ">")))
    return np.greater(states, cuts.index((value, relation)))


def rows_true_in(cases: Cases, worlds: Iterable[World]) -> Array:
    """For each row, whether all that it says must be true in one of the worlds.

    A world leaves a number anywhere in its cell, so no row's value is true in a wide one.
    """
    found, states = np.zeros(len(cases), bool), list(map(states_of, cases.fields))
    for world in worlds:
        fits = np.ones(len(cases), bool)
        for field, own in zip(cases.fields, states, strict=True):
            fits &= (own == UNKNOWN) | (own == _state_in(world, field))
        found |= fits
    return found


def _state_in(world: World, field: Field) -> int:
    attribute = field.attribute
    if attribute is None:
        return int(field.name in world)
    if isinstance(attribute, Categorical):
        return next(i for i, v in enumerate(attribute.values) if attribute.has(v).name in world)
    cuts = attribute.cuts
    state = bisect_left(cuts, True, key=lambda c: attribute.compared(c[1], c[0]).name not in world)
    is_point = (
        0 < state < len(cuts) and cuts[state][0] - cuts[state - 1][0] <= 2 * attribute.is_date
    )
    return state if is_point else UNKNOWN
