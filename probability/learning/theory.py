"""Defaults with exceptions, nested as ripple-down rules are, and the length of their description.

An exception has its parent's conditions and more, and another class. Two rules that disagree are
either nested in that way or exclude each other. So whichever rule prevails is more specific than
each rule that it overrides, and Z, W and lex all give a complete row the class of the deepest rule.

A theory costs its own bits, and those that name its errors (Rissanen's minimum description length).
So an error is dear where errors are rare, and clean data gets a fuller theory than noisy data.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from amplia.logic.concurrency import cached
from amplia.probability.learning.conditions import Allowed, Conditions, features_of
from amplia.probability.scoring.validation import Array

ROOT = 0
RULE_BITS = 2
# The weights were chosen by cross-validation; see the performance page.
# Many theories say the same, so a rule's bits overstate its cost, the more so with many classes.
_REDUNDANCY = 0.8
# A prior on the number of errors, which favours theories that make none.
_COUNT_WEIGHT = 6
# Readers expect the first rule to name the commonest class.
_RARITY_WEIGHT = 8


class Examples:
    """Rows with the index of their class, and a weight that is 0 where the class is missing."""

    def __init__(self, conditions: Conditions, labels: Array, weights: Array, count: int) -> None:
        self.conditions = conditions
        self.labels, self.weights = np.maximum(labels, 0), weights * (labels >= 0)
        self.classes = [labels == label for label in range(count)]
        self.totals: Array = np.bincount(self.labels, self.weights, count)
        """The weight of each class."""

    def start(self, label: int) -> "Theory":
        """The theory that gives every row this class."""
        everywhere = np.ones(len(self.labels), bool)
        return Theory(self, {ROOT: Rule(ROOT, label, self.conditions.anything, everywhere, 0, ())})


class Rule(NamedTuple):
    """An exception to the rule `parent`: where `added` holds too, the class is `label`."""

    parent: int
    label: int
    added: Allowed
    meets: Array
    """For each row, whether it is known to meet `added`."""
    bits: float
    ancestors: tuple[int, ...]


class Theory:
    """Rules by key, parents first, with what they make of the rows. It never changes."""

    def __init__(self, examples: Examples, rules: Mapping[int, Rule]) -> None:
        self.examples, self.rules = examples, rules
        self.covers, self.right = self.under(ROOT, rules[ROOT].meets)
        self.errors = float((examples.weights * ~self.right).sum())
        each = RULE_BITS + math.log2(len(examples.classes) - 1)
        # A deep rule costs more, since it is harder to read.
        self.bits = sum(each + len(rule.ancestors) + rule.bits for rule in rules.values())

    def under(self, top: int, rows: Array) -> tuple[dict[int, Array], Array]:
        """Had a rule these rows: what its exceptions would cover, and which would be right."""
        classes, covers = self.examples.classes, {top: rows}
        right = classes[self.rules[top].label] & rows
        for key, rule in self.rules.items():
            if top in rule.ancestors:
                covers[key] = cover = covers[rule.parent] & rule.meets
                right ^= cover & (right ^ classes[rule.label])
        return covers, right

    @cached
    def boxes(self) -> dict[int, Allowed]:
        """Each rule's whole antecedent."""
        boxes = {ROOT: self.rules[ROOT].added}
        for key, rule in self.rules.items():
            boxes[key] = boxes[rule.parent] & rule.added
        return boxes

    def own_rows(self) -> dict[int, Array]:
        """For each rule, the rows to which it applies and none of its exceptions."""
        own = dict(self.covers)
        for key, rule in list(self.rules.items())[1:]:
            own[rule.parent] = own[rule.parent] & ~self.covers[key]
        return own

    def with_rule(self, key: int, parent: int, label: int, added: Allowed) -> "Theory":
        """The theory in which the rule of this key is this one."""
        conditions = self.examples.conditions
        ancestors = (*self.rules[parent].ancestors, parent)
        rule = Rule(parent, label, added, conditions.rows(added), conditions.bits(added), ancestors)
        return Theory(self.examples, {**self.rules, key: rule})

    def with_conditions(self, key: int, added: Allowed) -> "Theory":
        """The theory in which this rule adds other conditions."""
        return self.with_rule(key, self.rules[key].parent, self.rules[key].label, added)

    def without(self, gone: int) -> "Theory":
        """The theory without this rule and its exceptions."""
        kept = {k: rule for k, rule in self.rules.items() if gone not in (k, *rule.ancestors)}
        return Theory(self.examples, kept)

    def rivals(self, key: int) -> list[int]:
        """The rules that this one must exclude: they disagree with it, and are not nested."""
        own = self.rules[key]
        return [
            other
            for other, rule in self.rules.items()
            if rule.label != own.label and other not in own.ancestors and key not in rule.ancestors
        ]

    def untolerated(self) -> int | None:
        """A rule to drop, as no row shows that it or its parent applies without an exception."""
        conditions = self.examples.conditions
        for key, cover in self.covers.items():
            children = [k for k, rule in self.rules.items() if rule.parent == key != k]
            for child in children:
                box, features = self.rules[child].added.copy(), features_of(self.rules[child].added)
                box[:, -1] = True
                might = [box[feature].take(conditions.states[feature]) for feature in features]
                cover = cover & ~np.logical_and.reduce(might)
            if not cover.any():
                return children[-1] if children else key
        return None

    def cost(self, price: float) -> float:
        """Its errors, and its bits at a price."""
        return self.errors + price * self.bits

    def length(self) -> float:
        """The bits that describe the classes of all rows by means of the theory."""
        totals = self.examples.totals
        rarity = _RARITY_WEIGHT * math.log2(totals.max() / totals[self.rules[ROOT].label])
        return self._error_bits(self.errors) + self._redundancy * self.bits + rarity

    def price(self) -> float:
        """How many errors one bit of a rule is worth, near this theory."""
        per_error = self._error_bits(self.errors + 1) - self._error_bits(self.errors)
        return round(self._redundancy / max(per_error, 0.5), 2) or 0.01

    @property
    def _redundancy(self) -> float:
        return _REDUNDANCY / math.log2(len(self.examples.classes))

    def _error_bits(self, errors: float) -> float:
        """The bits that say how many rows are wrong, which they are, and what their classes are."""
        size, others = float(self.examples.totals.sum()), len(self.examples.classes) - 1
        count = _COUNT_WEIGHT * math.log2(errors + 1)
        errors = min(errors, size * others / (others + 1))
        choices = math.lgamma(size + 1) - math.lgamma(errors + 1) - math.lgamma(size - errors + 1)
        return count + choices / math.log(2) + errors * math.log2(others)
