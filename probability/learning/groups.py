"""Subgroup discovery: where a class is far commoner than elsewhere, though it is no majority.

A group is judged by its likelihood ratio, against the bits that name it. Groups also expose the
exceptions that are only a lucky patch in a region where the classes are mixed.
"""

import math
from typing import NamedTuple

import numpy as np

from amplia.probability.learning.agreement import dependence_bits
from amplia.probability.learning.conditions import Allowed
from amplia.probability.learning.search import Search
from amplia.probability.learning.theory import Theory
from amplia.probability.scoring.validation import Array

# In a group the class is so many times as common as outside, by evidence of so many more bits than
# it takes to name the group.
_LEAST_LIFT, _SPARE_BITS = 3, 10
_REFITS = 3


class Group(NamedTuple):
    """Where the rule `parent` applies and `added` holds, the class `label` is far commoner."""

    parent: int
    label: int
    added: Allowed
    rows: Array
    stakes: Array
    """For each row, the bits by which it speaks for being in the group."""
    is_majority: bool
    """Whether the class is commoner there than that of the parent."""


def without_lucky_patches(theory: Theory) -> Theory:
    """Drop each innermost exception that does not stand out from a mixed group around it."""
    examples = theory.examples
    for key in reversed(list(theory.rules)[1:]):
        rule = theory.rules[key]
        if any(key in other.ancestors for other in theory.rules.values()):
            continue
        cover = theory.covers[key]
        group = _group(theory, rule.parent, rule.label, theory.own_rows()[rule.parent] | cover)
        if group and not group.is_majority:
            weights = examples.weights * (group.rows | cover)
            if dependence_bits(cover, examples.classes[rule.label], weights) < rule.bits:
                theory = theory.without(key)
    return theory


def with_groups(search: Search, theory: Theory, most: int) -> tuple[Theory, list[Group]]:
    """The groups of rare classes. One in which the class is a majority becomes an exception.

    A class is rare if no rule gives it, or if it has under half of an even share of the rows.
    """
    totals, groups = theory.examples.totals, list[Group]()
    given = {rule.label for rule in theory.rules.values()}
    for label in np.argsort(-totals, kind="stable").tolist():
        if label in given and 2 * len(totals) * totals[label] >= totals.sum():
            continue
        for parent, rows in theory.own_rows().items():
            while len(theory.rules) + len(groups) < most and theory.rules[parent].label != label:
                if (group := _group(theory, parent, label, rows)) is None:
                    break
                rows = rows & ~group.rows
                if not group.is_majority:
                    groups.append(group)
                elif ruled := search.with_exception(
                    theory, parent, label, group.added, theory.price()
                ):
                    theory = min(theory, ruled, key=lambda each: each.errors)
    return theory, groups


def _group(theory: Theory, parent: int, label: int, rows: Array) -> Group | None:
    """The group that best tells where the class is among these rows, if that is clear enough."""
    examples, conditions = theory.examples, theory.examples.conditions
    weights, is_class = examples.weights * rows, examples.classes[label]
    hits, total = weights[is_class].sum(), weights.sum()
    if not 0 < hits < total or hits * math.log2(total / hits) < _SPARE_BITS:
        return None
    usual = hits / total
    high, low = min(5 * usual, (1 + usual) / 2), usual / 2
    if (box := conditions.grown(_stakes(weights, is_class, high, low), 1)) is None:
        return None
    for _ in range(_REFITS):
        stakes = _stakes(weights, is_class, high, low)
        box, _ = conditions.polished(box, stakes, 1)
        inside = rows & conditions.rows(box)
        shares = np.bincount(examples.labels, weights * inside, len(examples.classes))
        high = (shares[label] + usual) / (shares.sum() + 1)
        low = (max(hits - shares[label], 0) + usual) / (total - shares.sum() + 1)
        if high < _LEAST_LIFT * low:
            return None
    if dependence_bits(inside, is_class, weights) < conditions.bits(box) + _SPARE_BITS:
        return None
    is_majority = bool(shares[label] > shares[theory.rules[parent].label])
    return Group(parent, label, box, inside, stakes, is_majority)


def _stakes(weights: Array, is_class: Array, high: float, low: float) -> Array:
    """The log likelihood ratio of each row, if the class has the high share and not the low one."""
    return weights * np.where(is_class, math.log2(high / low), math.log2((1 - high) / (1 - low)))
