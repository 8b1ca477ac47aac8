"""Finding the conjunction that covers much wanted weight and little unwanted weight.

Conditions are added by Quinlan's FOIL gain, as in Cohen's RIPPER ("Fast effective rule induction",
1995), and then exchanged one at a time while that pays. One histogram of the rows at stake weighs
all conditions at once. A conjunction is worth the stakes that it covers, less a price for each bit.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from amplia.logic.deadline import check_time
from amplia.probability.scoring.validation import Array

Allowed = Array
"""A conjunction: for each feature and state, whether it is allowed. The last state stands for a
missing cell, which is allowed just where the feature has no condition."""
Change = tuple[float, int, Array]
"""What a change is worth, its feature, and the states that it allows."""

_LONGEST = 10
_ROUNDING = 1e-9
# What a histogram costs beside its cells, in cells.
_OVERHEAD = 15_000
# To narrow a condition that is there already costs this share of a new one.
_NARROWING = 0.1


class Conditions:
    """The conditions on some features, of which the first `ordered` are numbers.

    `states` has each feature's state in each row, or -1, and `sizes` how many states it has.
    """

    def __init__(self, states: Sequence[Array], sizes: Sequence[int], ordered: int) -> None:
        count, width = len(sizes), max(sizes) + 1
        self.ordered, self.sizes = ordered, np.array(sizes)
        self.states = np.array(states, np.int32) % width
        self._cells = np.add(self.states.T, np.arange(count, dtype=np.int32) * width, order="C")
        self.anything: Allowed = np.arange(width) < self.sizes[:, None]
        self.anything[:, -1] = True
        self.feature_bits = math.log2(count) + 1
        self._end_bits = 1 + np.log2(np.maximum(self.sizes[:ordered, None] - 1, 1))
        self._subset_bits = np.full((count - ordered, width), np.inf)
        """For each feature with values, the bits of a condition that allows so many of them."""
        for bits, size in zip(self._subset_bits, sizes[ordered:], strict=True):
            bits[1:size] = [math.log2(math.comb(size, k)) for k in range(1, size)]
        self._has_next = np.arange(1, width) < self.sizes[:, None]
        self._lines = np.arange(count - ordered)[:, None]
        self.work = 0
        """About how many cells were counted: a measure of effort that needs no clock."""

    def rows(self, box: Allowed) -> Array:
        """For each row, whether it is known to meet a conjunction."""
        meets = np.ones(len(self._cells), bool)
        for feature in features_of(box):
            meets &= box[feature].take(self.states[feature])
        return meets

    def bits(self, box: Allowed) -> float:
        """The length of a conjunction's description."""
        return sum(self._bits(feature, box[feature]) for feature in features_of(box))

    def _bits(self, feature: int, allowed: Array) -> float:
        if feature >= self.ordered:
            own = self._subset_bits[feature - self.ordered, np.count_nonzero(allowed)]
        else:
            ends = (not allowed[0]) + (not allowed[self.sizes[feature] - 1])
            own = ends * self._end_bits[feature, 0]
        return self.feature_bits + float(own)

    def histogram(self, stakes: Array, rows: Array) -> Array:
        """For each feature and state, the sum of the stakes of those of these rows that have it."""
        check_time()
        cells = self._cells.take(rows, axis=0)
        self.work += _OVERHEAD + cells.size
        sums = np.bincount(cells.ravel(), stakes[rows].repeat(cells.shape[1]), self.anything.size)
        return sums.reshape(self.anything.shape).astype(float, copy=False)

    def grown(self, stakes: Array, price: float, start: Allowed | None = None) -> Allowed | None:
        """The best of the conjunctions that arise as conditions are added one by one."""
        box, best, most = self.anything if start is None else start, None, -math.inf
        stakes = stakes if start is None else stakes * self.rows(start)
        good, bad = np.flatnonzero(stakes > 0), np.flatnonzero(stakes < 0)
        for _ in range(_LONGEST if len(good) else 0):
            hits, misses = self.histogram(stakes, good), -self.histogram(stakes, bad)
            gain, feature, allowed = self._step(hits, misses)
            if gain <= 100 * _ROUNDING:
                break
            box = with_condition(box, feature, box[feature] & allowed)
            good, bad = (rows[allowed[self.states[feature, rows]]] for rows in (good, bad))
            at_most = stakes[good].sum() - price * self.bits(box)
            if (worth := at_most + stakes[bad].sum()) > most:
                best, most = box, worth
            if at_most <= most:
                break
        return best

    def halves(self) -> Iterator[Allowed]:
        """For each feature, the condition that allows the first half of its states."""
        for feature, size in enumerate(self.sizes.tolist()):
            yield with_condition(self.anything, feature, self._only(slice(size // 2)))

    def _step(self, hits: Array, misses: Array) -> Change:
        """With values sorted by their share of hits, every step keeps a first or a last run."""
        wanted, unwanted, ordered = hits[0].sum(), misses[0].sum(), self.ordered
        before = wanted / (wanted + unwanted)
        both = np.array([hits[:, :-1], misses[:, :-1]])
        shares = (both[0, ordered:] + before) / (both[0, ordered:] + both[1, ordered:] + 1)
        order = np.argsort(-shares * self.anything[ordered:, :-1], axis=1, kind="stable")
        both[:, ordered:] = both[:, ordered:][:, self._lines, order]
        below = both.cumsum(axis=2)
        kept, let_in = np.concatenate([below, below[:, :ordered, -1:] - below[:, :ordered]], axis=1)
        gains = kept * np.log((kept + _ROUNDING) / (kept + let_in + _ROUNDING) / before)
        gains *= np.concatenate([self._has_next, self._has_next[:ordered]])
        line, last = _best(gains)
        feature = line % len(hits)
        if feature >= ordered:
            return gains[line, last], feature, self._only(order[feature - ordered, : last + 1])
        run = slice(last + 1) if line == feature else slice(last + 1, self.sizes[feature])
        return gains[line, last], feature, self._only(run)

    def polished(
        self,
        box: Allowed,
        stakes: Array,
        price: float,
        avoiding: Sequence[Allowed] = (),
    ) -> tuple[Allowed, float]:
        """The conjunction and its worth, once no change of one condition raises that.

        It stays disjoint from the conjunctions that it is `avoiding`.
        """
        rows = np.flatnonzero(stakes)
        own, rivals = stakes[rows], np.array(avoiding, bool).reshape(-1, *box.shape)[:, :, :-1]
        barred = -2 * (np.abs(own).sum() + price * 1000)
        states = {feature: self.states[feature].take(rows) for feature in features_of(box)}
        fails = {feature: ~box[feature].take(states[feature]) for feature in states}
        while True:
            faults = np.add.reduce(list(fails.values()), dtype=np.int16)
            inside, near = rows[faults == 0], np.flatnonzero(faults == 1)
            # Each feature's line counts the rows that meet the conditions on all the others.
            sums, covered = self.histogram(stakes, inside), stakes[inside].sum()
            present = np.full(len(box), covered)
            for feature, fail in fails.items():
                only = near[fail[near]]
                sums[feature] += np.bincount(states[feature][only], own[only], box.shape[1])
                present[feature] -= price * self._bits(feature, box[feature])
            if len(rivals):
                apart = ~(rivals & box[:, :-1]).any(axis=2, keepdims=True)
                sole = apart & (apart.sum(axis=1, keepdims=True) == 1)
                sums[:, :-1][(rivals & sole).any(axis=0)] = barred
            changes = self._changes(sums, present, price, may_drop=len(fails) > 1)
            gain, feature, allowed = max(changes, key=lambda change: change[0])
            if gain <= -barred * _ROUNDING:
                return box, covered - price * self.bits(box)
            box = with_condition(box, feature, allowed)
            states[feature] = self.states[feature].take(rows)
            fails[feature] = ~allowed.take(states[feature])
            if allowed[-1]:
                del fails[feature]

    def _changes(
        self, sums: Array, present: Array, price: float, may_drop: bool
    ) -> Iterator[Change]:
        """The best condition to drop, the best run of a number, and the best set of values."""
        ordered, is_state = self.ordered, self.anything[:, :-1]
        freed = (sums.sum(axis=1) - present) * may_drop
        yield freed.max(), int(freed.argmax()), self.anything[freed.argmax()]
        known, to_beat = sums[:, :-1], present[:, None] + price * self.feature_bits
        if ordered:
            through, end = known[:ordered].cumsum(axis=1), price * self._end_bits
            skipped = np.concatenate([0 * end, through[:, :-1] + end], axis=1)
            worths = through - end * self._has_next[:ordered] - to_beat[:ordered]
            worths -= np.minimum.accumulate(skipped, axis=1)
            line, last = _best(np.where(is_state[:ordered], worths, -np.inf))
            first = int(skipped[line, : last + 1].argmin())
            if first or self._has_next[line, last]:
                yield worths[line, last], line, self._only(slice(first, last + 1))
        if ordered < len(sums):
            values = np.where(is_state[ordered:], known[ordered:], -np.inf)
            order = np.argsort(-values, axis=1, kind="stable")
            worths = values[self._lines, order].cumsum(axis=1) - to_beat[ordered:]
            line, last = _best(worths := worths - price * self._subset_bits[:, 1:])
            yield worths[line, last], ordered + line, self._only(order[line, : last + 1])

    def parting(
        self, boxes: Sequence[Allowed], sums: Sequence[Array], price: float
    ) -> tuple[int, Array] | None:
        """How two conjunctions best become disjoint, given the histogram of the stakes in each.

        That is a feature, and those of its states that the first may keep and the second may not.
        """
        options: list[Change] = []
        if self.ordered:
            worth, feature, low = self._cut(boxes[::-1], sums[::-1], price)
            options += self._cut(boxes, sums, price), (worth, feature, ~low)
        if self.ordered < len(self.sizes):
            options.append(self._deal(boxes, sums, price))
        worth, feature, states = max(options, key=lambda option: option[0])
        return None if worth == -np.inf else (feature, states)

    def _cut(self, boxes: Sequence[Allowed], sums: Sequence[Array], price: float) -> Change:
        """The best threshold for the first conjunction to stay below and the second to reach."""
        count = self.ordered
        low, high = (box[:count, :-1].cumsum(axis=1) for box in boxes)
        kept, lost = (each[:count, :-1].cumsum(axis=1) for each in sums)
        is_open = boxes[0][np.arange(count), self.sizes[:count] - 1, None], boxes[1][:count, :1]
        ends = (low < low[:, -1:]) * (_NARROWING + is_open[0]) + (high > 0) * (
            _NARROWING + is_open[1]
        )
        worths = kept + lost[:, -1:] - lost - price * (self.feature_bits + self._end_bits) * ends
        worths[(low == 0) | (high == high[:, -1:])] = -np.inf
        line, last = _best(worths)
        (ties,) = np.nonzero(worths[line] >= worths[line, last] - _ROUNDING)
        return worths[line, last], line, np.arange(low.shape[1]) <= ties[len(ties) // 2]

    def _deal(self, boxes: Sequence[Allowed], sums: Sequence[Array], price: float) -> Change:
        """The best way to give a feature's shared values to one, the other, or who gains more."""
        first = self.ordered
        one, other, own, others = (each[first:, :-1] for each in (*boxes, *sums))
        kept = np.array([one & ~other, one, one & (~other | (own > others))])
        left = other & ~kept
        changes = (kept != one).any(axis=2) * (_NARROWING + boxes[0][first:, -1])
        changes += (left != other).any(axis=2) * (_NARROWING + boxes[1][first:, -1])
        worths = (kept * own + left * others).sum(axis=2)
        worths -= price * (self.feature_bits + np.log2(self.sizes[first:])) * changes
        worths[~(kept.any(axis=2) & left.any(axis=2))] = -np.inf
        way, line = _best(worths)
        return worths[way, line], first + line, kept[way, line]

    def _only(self, states: Array | slice) -> Array:
        allowed = np.zeros(self.anything.shape[1], bool)
        allowed[states] = True
        return allowed


def features_of(box: Allowed) -> list[int]:
    """The features on which a conjunction has a condition."""
    features: list[int] = (~box[:, -1]).nonzero()[0].tolist()
    return features


def with_condition(box: Allowed, feature: int, allowed: Array) -> Allowed:
    """The conjunction with another condition on a feature."""
    box = box.copy()
    box[feature] = allowed
    return box


def _best(worths: Array) -> tuple[int, int]:
    return divmod(int(worths.argmax()), int(worths.shape[1]))
