"""Local search for the theory with the shortest description.

It adds the exception that saves most for as long as one does, then refits or drops each rule, and
repeats that at the price of a bit that the remaining errors set. A rule that meets a rival is
parted from it at once, where the two lose least.
"""

import heapq
import math
from collections.abc import Callable
from hashlib import blake2b
from itertools import compress, count, islice
from typing import Any

import numpy as np

from amplia.probability.learning.conditions import Allowed, with_condition
from amplia.probability.learning.theory import ROOT, RULE_BITS, Examples, Theory
from amplia.probability.scoring.validation import Array

_ROUNDS, _ROOTS, _FIRST_CONDITIONS = 4, 3, 30
# Another class is tried for the first rule until so much work is done, and so much for each cell.
_WORK, _WORK_PER_CELL = 3_000_000, 300
_ROUNDING = 1e-9


class Search:
    """Finds a theory of at most `most_rules` rules. It is the same on every run."""

    def __init__(self, examples: Examples, most_rules: int) -> None:
        self._examples, self._conditions, self._most_rules = (
            examples,
            examples.conditions,
            most_rules,
        )
        self._keys = count(ROOT + 1)
        self._fitted: dict[tuple[bytes, float], tuple[Allowed | None, float]] = {}

    def best(self, progress: Callable[[int], None]) -> Theory:
        """The shortest theory that is found."""
        totals = self._examples.totals
        roots = [label for label in np.argsort(-totals, kind="stable").tolist() if totals[label]]
        found = [self._examples.start(roots[0])]
        for number, label in enumerate(roots[:_ROOTS]):
            if (
                not number
                or self._conditions.work < _WORK + _WORK_PER_CELL * self._conditions.states.size
            ):
                found.append(self._settled(self._examples.start(label), progress))
        progress(100 - (len(found) - 1) * _ROUNDS * 8)
        return min(found, key=Theory.length)

    def _settled(self, theory: Theory, progress: Callable[[int], None]) -> Theory:
        start = None
        for _ in range(_ROUNDS):
            if theory is not start:
                start, price = theory, theory.price()
                theory = self._grown(theory, price)
                if len(theory.rules) == 1 < self._most_rules:
                    theory = self._grown(self._with_parity(theory, price), price)
                for key in reversed(list(theory.rules)[1:]):
                    theory = self._refitted(theory, key, price) if key in theory.rules else theory
            progress(8)
        return theory

    def _grown(self, theory: Theory, price: float) -> Theory:
        known: dict[tuple[int, int], tuple[float, float]] = {}
        while len(theory.rules) < self._most_rules:
            if (better := self._with_best_exception(theory, price, known)) is None:
                break
            theory = better
        return theory

    def _with_parity(self, theory: Theory, price: float) -> Theory:
        """In a parity no condition gains by itself, so each feature is tried as the first."""
        options = [theory]
        for label in np.argsort(-self._examples.totals, kind="stable")[:2].tolist():
            signs = _signs(self._examples.classes[label], theory.right, theory.covers[ROOT])
            stakes = signs * self._examples.weights
            for start in islice(self._conditions.halves(), _FIRST_CONDITIONS * stakes.any()):
                if (box := self._conditions.grown(stakes, price, start)) is not None:
                    options.append(theory.with_rule(next(self._keys), ROOT, label, box))
        return min(options, key=lambda option: option.cost(price))

    def _with_best_exception(
        self, theory: Theory, price: float, known: dict[tuple[int, int], tuple[float, float]]
    ) -> Theory | None:
        """Lazily: a candidate is fitted, and then parted from its rivals, only while it leads.

        `known` has, for a parent and a class, the last saving found and the errors then at stake.
        """
        examples, least = self._examples, price * (RULE_BITS + self._conditions.feature_bits + 1)
        waiting: list[tuple[float, int, int, float, Any]] = []
        for parent, own in theory.own_rows().items():
            wrong = np.flatnonzero(own & ~theory.right)
            at_stake = np.bincount(examples.labels[wrong], examples.weights[wrong])
            for label, errors in enumerate(at_stake.tolist()):
                saving, before = known.get((parent, label), (math.inf, 0))
                if (hope := min(errors - least, saving + max(errors - before, 0))) > 0:
                    waiting.append((-hope, parent, label, errors, None))
        heapq.heapify(waiting)
        while waiting:
            _, parent, label, errors, found = heapq.heappop(waiting)
            if isinstance(found, Theory):
                del known[parent, label]
                return found
            if found is None:
                signs = _signs(examples.classes[label], theory.right, theory.covers[parent])
                found, saving = self._fit(signs, price)
                saving -= price * RULE_BITS
            else:
                found = self.with_exception(theory, parent, label, found, price)
                saving = theory.cost(price) - found.cost(price) if found else 0
            known[parent, label] = saving, errors
            if saving > _ROUNDING:
                heapq.heappush(waiting, (-saving, parent, label, errors, found))
        return None

    def with_exception(
        self, theory: Theory, parent: int, label: int, added: Allowed, price: float
    ) -> Theory | None:
        """The theory with one more rule, if that can be parted from its rivals."""
        key = next(self._keys)
        return self._parted(theory.with_rule(key, parent, label, added), key, price)

    def _fit(self, signs: Array, price: float) -> tuple[Allowed | None, float]:
        # A change to one rule leaves most rules with the same rows at stake.
        key = blake2b(signs.data).digest(), price
        if key not in self._fitted:
            stakes = signs * self._examples.weights
            box = self._conditions.grown(stakes, price)
            fitted = (None, 0) if box is None else self._conditions.polished(box, stakes, price)
            self._fitted[key] = fitted
        return self._fitted[key]

    def _refitted(self, theory: Theory, key: int, price: float) -> Theory:
        """The theory in which this rule is dropped, polished or grown anew, if that pays."""
        rule, absent, rivals = theory.rules[key], theory.without(key), theory.rivals(key)
        region, within = theory.covers[rule.parent], theory.boxes[rule.parent]
        signs = _signs(theory.under(key, region)[1], absent.right, region)
        for rival in rivals:
            signs -= (signs > 0) & theory.covers[rival]
        avoided = [theory.boxes[rival] & within for rival in rivals]
        stakes = signs * self._examples.weights
        polished, worth = self._conditions.polished(rule.added, stakes, price, avoided)
        regrown, other_worth = self._fit(signs, price)
        options = [absent] + [
            self._parted(theory.with_conditions(key, box), key, price)
            for box in (polished, regrown if other_worth > worth + _ROUNDING else None)
            if box is not None and (box != rule.added).any()
        ]
        best = min(filter(None, options), key=lambda option: option.cost(price))
        return best if best.cost(price) < theory.cost(price) - _ROUNDING else theory

    def _parted(self, theory: Theory, changed: int, price: float) -> Theory | None:
        """The theory in which a rule and its exceptions exclude their rivals, if they can."""
        for key in [k for k, rule in theory.rules.items() if changed in (k, *rule.ancestors)]:
            rivals = theory.rivals(key)
            while rivals := _overlapping(theory, key, rivals):
                pair = key, rivals.pop(0)
                boxes, sums = (
                    [theory.boxes[k] for k in pair],
                    [self._support(theory, k) for k in pair],
                )
                if (parting := self._conditions.parting(boxes, sums, price)) is None:
                    return None
                feature, states = parting
                for each, box, kept in zip(pair, boxes, (states, ~states), strict=True):
                    if (box[feature, :-1] & ~kept).any():
                        added = theory.rules[each].added
                        narrowed = added[feature] & np.append(kept, False)
                        theory = theory.with_conditions(
                            each, with_condition(added, feature, narrowed)
                        )
        return theory

    def _support(self, theory: Theory, key: int) -> Array:
        """The histogram of what a rule and its exceptions gain over its parent."""
        cover, parent = theory.covers[key], theory.rules[theory.rules[key].parent]
        signs = _signs(theory.under(key, cover)[1], self._examples.classes[parent.label], cover)
        return self._conditions.histogram(signs * self._examples.weights, np.flatnonzero(signs))


def _signs(right: Array, right_otherwise: Array, rows: Array) -> Array:
    """For each of these rows, 1 if a change puts it right and -1 if it spoils it; else 0."""
    signs: Array = (right & rows).view(np.int8) - (right_otherwise & rows).view(np.int8)
    return signs


def _overlapping(theory: Theory, key: int, others: list[int]) -> list[int]:
    if not others:
        return []
    shared = np.array([theory.boxes[other] for other in others]) & theory.boxes[key]
    return list(compress(others, shared[:, :, :-1].any(axis=2).all(axis=1)))
