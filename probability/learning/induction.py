"""Learning a theory for one column: the search on coarse states, and then exact thresholds."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from amplia.probability.learning.conditions import Allowed, Conditions, features_of, with_condition
from amplia.probability.learning.features import Box, Feature, Scale
from amplia.probability.learning.groups import Group, with_groups, without_lucky_patches
from amplia.probability.learning.observations import rows_where
from amplia.probability.learning.search import Search
from amplia.probability.learning.theory import ROOT, Examples, Theory
from amplia.probability.scoring.validation import Array

_COARSE_CUTS = 48
# One error outweighs so many bits of a group's evidence.
_BITS_PER_ERROR = 1_000


class LearntRule(NamedTuple):
    """Where `box` holds, the class is normally `label`; in a group it is only far commoner."""

    box: Box
    """Its parent's conditions come first."""
    label: int
    parent: int | None
    """The place in the list of the rule to which it is an exception, or within which it lies."""
    is_group: bool = False


def induce(
    variables: Sequence[Feature | Scale],
    target: Feature,
    weights: Array,
    most_rules: int,
    progress: Callable[[int], None],
) -> tuple[list[Feature], list[LearntRule]]:
    """The variables with the thresholds that the rules need, and a short theory of the target.

    Each rule is followed by its groups and then by its exceptions, the widest first. So the last
    one that applies to a row is the most specific.
    """
    order = sorted(range(len(variables)), key=lambda index: isinstance(variables[index], Feature))
    scales = [variable for variable in variables if isinstance(variable, Scale)]
    features = [variable for variable in variables if isinstance(variable, Feature)]
    # With every class weighing the same, the thresholds are dense where a rare class is too.
    labelled = weights * (target.states >= 0)
    totals = np.bincount(target.states.clip(0), labelled)
    balanced = labelled / np.where(totals > 0, totals, 1)[target.states.clip(0)]
    starts = [scale.starts(_COARSE_CUTS, balanced) for scale in scales]
    conditions = Conditions(
        [*map(Scale.coarse, scales, starts), *(feature.states for feature in features)],
        [*(len(each) + 1 for each in starts), *(feature.size for feature in features)],
        len(scales),
    )
    examples = Examples(conditions, target.states, weights, target.size)
    search = Search(examples, most_rules)
    theory, groups = with_groups(search, without_lucky_patches(search.best(progress)), most_rules)
    bounds: list[Array] = []
    for index, (scale, own) in enumerate(zip(scales, starts, strict=True)):
        theory, used, cuts = _sharpened(theory, groups, index, scale, own)
        features.insert(index, scale.feature(cuts))
        bounds.append(used)
    while (key := theory.untolerated()) is not None:
        theory = theory.without(key)

    def conditions_of(box: Allowed) -> dict[int, int]:
        states = (box[f, bounds[f]] if f < len(scales) else box[f, :-1] for f in features_of(box))
        return dict(zip((order[f] for f in features_of(box)), map(rows_where, states), strict=True))

    by_place = dict(zip(order, features, strict=True))
    return [by_place[index] for index in sorted(order)], _listed(theory, groups, conditions_of)


def _sharpened(
    theory: Theory, groups: list[Group], index: int, scale: Scale, starts: Array
) -> tuple[Theory, Array, dict[int, Fraction]]:
    """Move each threshold of a number to where the rows fare best, between its neighbours.

    Rules that share a threshold move together, and so stay apart. This gives the theory on the new
    states, the first coarse state of each interval, and each threshold by the rank that it starts.
    """
    conditions = theory.examples.conditions
    lines = np.array(
        [rule.added[index] for rule in theory.rules.values()] + [g.added[index] for g in groups]
    )
    steps = np.flatnonzero(np.diff(lines[:, : len(starts) + 1], axis=1).any(axis=0))
    firsts, cuts = np.append(0, steps + 1), dict[int, Fraction]()
    if not len(steps):
        return theory, firsts, cuts
    merits = pairwise(_merits(theory, groups, index, firsts))
    ends, known = [*starts[steps[1:]].tolist(), scale.size], scale.states >= 0
    for end, (below, above) in zip(ends, merits, strict=True):
        first = max(cuts, default=0)
        gains = np.bincount(scale.states[known], (below - above)[known], scale.size)
        sums = gains[first : end - 1].cumsum()
        is_best = np.append(sums >= sums.max() - 1e-9, False)
        low = int(is_best.argmax())
        high = low + int(is_best[low:].argmin()) - 1
        rank, cut = scale.cut(first + 1 + low, first + 1 + high)
        cuts[rank] = cut
    intervals = scale.coarse(np.array(list(cuts)))
    conditions.states[index] = np.where(known, firsts[intervals], conditions.states[index])
    rules = {key: r._replace(meets=conditions.rows(r.added)) for key, r in theory.rules.items()}
    return Theory(theory.examples, rules), firsts, cuts


def _merits(theory: Theory, groups: list[Group], index: int, states: Array) -> Iterator[Array]:
    """For each of these states, how well each row would fare if a feature had that state in it."""
    examples, conditions = theory.examples, theory.examples.conditions

    def otherwise(added: Allowed) -> Array:
        return conditions.rows(with_condition(added, index, conditions.anything[index]))

    freed = {k: otherwise(r.added) for k, r in theory.rules.items() if not r.added[index, -1]}
    in_groups = [(group, group.stakes * otherwise(group.added)) for group in groups]
    for state in states:
        rules = dict(theory.rules)
        for key, rows in freed.items():
            rules[key] = rules[key]._replace(meets=rows & rules[key].added[index, state])
        merit = examples.weights * Theory(examples, rules).right
        yield merit + sum(s for g, s in in_groups if g.added[index, state]) / _BITS_PER_ERROR


def _listed(
    theory: Theory, groups: list[Group], conditions_of: Callable[[Allowed], dict[int, int]]
) -> list[LearntRule]:
    listed: list[LearntRule] = []

    def enter(box: Allowed, label: int, parent: int | None, is_group: bool = False) -> None:
        inherited = {} if parent is None else dict(listed[parent].box)
        masks = inherited | dict(sorted(conditions_of(box).items()))
        listed.append(LearntRule(tuple(masks.items()), label, parent, is_group))

    waiting: list[tuple[int, int | None]] = [(ROOT, None)]
    while waiting:
        key, parent = waiting.pop()
        place = len(listed)
        enter(theory.boxes[key], theory.rules[key].label, parent)
        for group in reversed(groups):
            box = theory.boxes[key] & group.added
            if group.parent == key and theory.examples.conditions.rows(box).any():
                enter(box, group.label, place, is_group=True)
        below = [other for other, rule in theory.rules.items() if rule.parent == key != other]
        below.sort(key=lambda other: (theory.examples.weights * theory.covers[other]).sum())
        waiting += [(other, place) for other in below]
    return listed
