"""Mining strong rules and their exceptions, by beam search for each possible consequent.

A rule is productive if each of its conditions raises its frequency by more than
chance would: here, if the log likelihood ratio exceeds the bits that name the condition.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np
from scipy.special import rel_entr

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.probability.learning.confidence import LowerBounds, conditions_of
from amplia.probability.learning.features import Box, Feature, Mask, formula_of, meet, truth_of
from amplia.probability.learning.observations import Counts, Rows, Tally
from amplia.probability.scoring.validation import Array

_LONGEST = 3
_BEAM = 6
_KEPT_PER_STEP = 30
_REMEMBERED = 2**10


@dataclass(frozen=True, eq=False)
class MinedRule:
    """Where `given` holds, the feature `about` is mostly in one of the states `result`."""

    given: Box
    about: int
    result: Mask
    conditional: Conditional
    counts: Counts
    lower: Fraction
    verifying: Rows
    information: float
    """The bits that it saves in describing the rows."""


class RowSets:
    """Sets of rows, to be counted within another set all at once."""

    def __init__(self, sets: Sequence[Rows], tally: Tally) -> None:
        self._bytes, self._planes = (len(tally.weights) + 63) // 64 * 8, tally.planes
        self._words = np.array([self._packed(rows) for rows in sets], np.uint64)
        self._words = np.ascontiguousarray(self._words.reshape(len(sets), self._bytes // 8).T)

    def counts(self, rows: Rows) -> Array:
        """The weight of those of these rows that each set has."""
        found = np.zeros(self._words.shape[1], np.int64)
        for bit, plane in enumerate(self._planes):
            words = self._packed(rows & plane)
            (used,) = words.nonzero()
            shared = self._words[used]
            shared &= words[used, None]
            found += np.bitwise_count(shared).sum(axis=0, dtype=np.int32) * np.int64(1 << bit)
        return found

    def _packed(self, rows: Rows) -> Array:
        return np.frombuffer(rows.to_bytes(self._bytes, "little"), np.uint64)


class Miner:
    """Finds productive rules whose frequency reaches `strength` and whose bound is above 1/2."""

    def __init__(
        self, features: Sequence[Feature], tally: Tally, bounds: LowerBounds, strength: float
    ) -> None:
        self._features, self._bounds, self._strength = features, bounds, strength
        self.tally = tally
        self._truth = lru_cache(_REMEMBERED)(partial(truth_of, features=features))
        self._sides = [(index, mask) for index, f in enumerate(features) for mask in f.sides()]
        self._sets = RowSets([features[index].rows(mask) for index, mask in self._sides], tally)
        self._feature_of = np.array([index for index, _ in self._sides])
        self._bits = np.array([self._bits_of(*side) for side in self._sides])

    def rules(self, progress: Callable[[int], None]) -> list[MinedRule]:
        """The strong rules, many of which say much the same."""
        found: list[MinedRule] = []
        for done, (about, result) in enumerate(self._sides):
            found += self._rules_for(about, result)
            progress(100 * (done + 1) // len(self._sides) - 100 * done // len(self._sides))
        return found

    def exceptions(self, rule: MinedRule) -> list[MinedRule]:
        """Strong rules with one more condition and a contrary result, the most telling first."""
        feature = self._features[rule.about]
        others = feature.outside(rule.result)
        if not feature.is_ordered:
            others = [side for side in feature.sides() if side != rule.result]
        found = (
            self._rule(box, rule.about, result, rule.given)
            for result in others
            for _, box, is_strong in self._extensions(rule.given, rule.about, result)
            if is_strong
        )
        return sorted(filter(None, found), key=lambda exception: -exception.information)

    def is_exception(self, rule: MinedRule, general: MinedRule) -> bool:
        """Whether the rules disagree, and the first one's rows are a part of the other's."""
        if rule.about != general.about or rule.result & general.result:
            return False
        inside = rule.verifying & self._truth(general.given).true
        is_narrower = rule.counts.known < general.counts.known
        return is_narrower and self.tally.count(inside) >= self._strength * rule.counts.verified

    def _rules_for(self, about: int, result: Mask) -> Iterator[MinedRule]:
        # That a number mostly stays below some threshold is no news.
        strong: dict[Box, None] = {} if self._features[about].is_ordered else {(): None}
        beam: list[Box] = [()]
        for _ in range(_LONGEST):
            steps = [step for box in beam for step in self._extensions(box, about, result)]
            steps.sort(reverse=True)
            strong |= dict.fromkeys(box for _, box, is_strong in steps if is_strong)
            beam = list(dict.fromkeys(box for _, box, _ in steps if box not in strong))[:_BEAM]
        return filter(None, (self._rule(box, about, result) for box in strong))

    def _extensions(self, box: Box, about: int, result: Mask) -> list[tuple[float, Box, bool]]:
        """For each feature its best further condition: the gain, and whether the rule is strong."""
        check_time()
        verifying, falsifying = self._split(box, about, result)
        if not (verifying and falsifying):
            return []
        hits, misses = self._sets.counts(verifying), self._sets.counts(falsifying)
        gains = _information(hits, misses, self._frequency(box, about, result)) - self._bits
        is_strong = hits >= self._strength * (hits + misses)
        (useful,) = np.nonzero((gains > 0) & (self._feature_of != about))
        steps: dict[object, tuple[float, Box, bool]] = {}
        for side in useful[np.argsort(-gains[useful], kind="stable")].tolist():
            index, mask = self._sides[side]
            kind = index, mask & 1 if self._features[index].is_ordered else mask, is_strong[side]
            if kind not in steps:
                steps[kind] = gains[side], meet(box, ((index, mask),)), bool(is_strong[side])
            if len(steps) == _KEPT_PER_STEP:
                break
        return list(steps.values())

    def _bits_of(self, index: int, mask: Mask) -> float:
        """The length of a condition's description."""
        feature, which = self._features[index], math.log2(len(self._features)) + 1
        if feature.is_ordered:
            return which + len(feature.outside(mask)) * (1 + math.log2(feature.size - 1))
        return which + math.log2(math.comb(feature.size, mask.bit_count()))

    def _split(self, box: Box, about: int, result: Mask) -> tuple[Rows, Rows]:
        rows = self._truth(box).true & ~self._features[about].missing
        verifying = rows & self._truth(((about, result),)).true
        return verifying, rows ^ verifying

    def _frequency(self, box: Box, about: int, result: Mask) -> float:
        hits, misses = map(self.tally.count, self._split(box, about, result))
        return hits / (hits + misses or 1)

    def _rule(self, box: Box, about: int, result: Mask, inherited: Box = ()) -> MinedRule | None:
        """The rule, if it is strong, and productive in the conditions that it does not inherit."""
        counts = Counts.of(self._truth(box), self._truth(((about, result),)), self.tally)
        hits, misses = counts.verified, counts.falsified
        if hits < self._strength * (hits + misses):
            return None
        for position, condition in enumerate(box):
            before = self._frequency(box[:position] + box[position + 1 :], about, result)
            is_idle = _information(hits, misses, before) <= self._bits_of(*condition)
            if is_idle and condition not in inherited:
                return None
        feature = self._features[about]
        lower = self._bounds.of(conditions_of(box, self._features), (feature, result), counts)
        if 2 * lower <= 1:
            return None
        # A rule without conditions is measured against a coin, and weighs little.
        usual, weight = (self._frequency((), about, result), 1) if box else (0.5, 0.1)
        return MinedRule(
            box,
            about,
            result,
            Conditional(formula_of(box, self._features), feature.formula(result)),
            counts,
            lower,
            self._split(box, about, result)[0],
            weight * float(_information(hits, misses, usual)),
        )


def _information(hits: Array | float, misses: Array | float, usual: float) -> Array:
    """The log likelihood ratio, in bits, of a frequency above the usual one; otherwise 0."""
    total = hits + misses
    ratio = rel_entr(hits, total * usual) + rel_entr(misses, total * (1 - usual))
    return np.where(hits > total * usual, ratio / math.log(2), 0)
