"""Choosing a short base among mined rules, by lazy greedy covering.

The next rule is the one that adds most information about cells that no chosen rule explains. It is
passed over if it would make some antecedent impossible, or if the others give it in O or P with
about as good a bound. Both systems are monotonic, so what was dropped still follows in the end.
"""

import heapq
from collections.abc import Iterator, Sequence
from fractions import Fraction

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Statement
from amplia.logic.reasoner import Reasoner
from amplia.probability.learning.features import Feature
from amplia.probability.learning.mining import MinedRule, Miner
from amplia.probability.learning.observations import Rows

_ABOUT_AS_GOOD = Fraction(1, 20)
_EXCEPTIONS_PER_RULE = 2
_TRIES_PER_RULE = 10
# A longer rule must explain this share of its rows anew; a short one only waits its turn.
_LEAST_NEW = 0.2


class Selection:
    """The chosen rules, in order."""

    def __init__(self, features: Sequence[Feature], miner: Miner, most_rules: int) -> None:
        self._features, self._miner, self._most_rules = features, miner, most_rules
        self._explained: list[Rows] = [0] * len(features)
        self._reasoner = self._reasoner_of([])
        self.rules: list[MinedRule] = []
        self.is_cut_short = False
        """Whether rules were left untried, for want of room."""

    def choose(self, candidates: list[MinedRule]) -> None:
        """Take the best of these rules, each followed by its exceptions."""
        for tries, rule in enumerate(self._best_first(candidates)):
            if len(self.rules) >= self._most_rules or tries > _TRIES_PER_RULE * self._most_rules:
                self.is_cut_short = True
                break
            if self._take(rule):
                self._take_exceptions(rule)
        for rule in reversed(list(self.rules)):
            if _gives(
                self._reasoner_of([other for other in self.rules if other is not rule]), rule
            ):
                self.rules.remove(rule)

    def _take_exceptions(self, rule: MinedRule) -> None:
        covered, taken = 0, 0
        for exception in self._miner.exceptions(rule) if rule.given else ():
            if taken == _EXCEPTIONS_PER_RULE or len(self.rules) >= self._most_rules:
                return
            if self._new_share(exception, covered) > 1 / 2:
                covered |= exception.verifying
                taken += self._take(exception)

    def _best_first(self, candidates: list[MinedRule]) -> Iterator[MinedRule]:
        waiting = [(-self._promise(rule), index) for index, rule in enumerate(candidates)]
        heapq.heapify(waiting)
        while waiting:
            check_time()
            before, index = heapq.heappop(waiting)
            promise = self._promise(candidates[index])
            if promise == -before:
                yield candidates[index]
            elif promise:
                heapq.heappush(waiting, (-promise, index))

    def _promise(self, rule: MinedRule) -> float:
        new = self._new_share(rule, self._explained[rule.about])
        has_numbers = any(
            self._features[index].is_ordered for index, _ in (*rule.given, (rule.about, 0))
        )
        if new < _LEAST_NEW and (len(rule.given) > 1 or (has_numbers and self._has_like(rule))):
            return 0
        return rule.information * max(new, 0.01) / 2.0 ** max(len(rule.given), 1)

    def _has_like(self, rule: MinedRule) -> bool:
        """Whether a chosen rule relates the same features, and explains most of the same rows."""
        return any(
            other.about == rule.about
            and dict(other.given).keys() == dict(rule.given).keys()
            and self._new_share(rule, other.verifying) < 1 / 2
            for other in self.rules
        )

    def _new_share(self, rule: MinedRule, covered: Rows) -> float:
        return self._miner.tally.count(rule.verifying & ~covered) / rule.counts.verified

    def _take(self, rule: MinedRule) -> bool:
        if _gives(self._reasoner, rule):
            return False
        reasoner = self._reasoner_of([*self.rules, rule])
        if not all(reasoner.base.statements[index].strict for index in reasoner.partition.infinite):
            return False
        self.rules.append(rule)
        self._reasoner = reasoner
        self._explained[rule.about] |= rule.verifying
        return True

    def _reasoner_of(self, rules: list[MinedRule]) -> Reasoner:
        declared = [
            Statement.of_attribute(f"a{n}", f.attribute) for n, f in enumerate(self._features)
        ]
        stated = [
            Statement(str(n), r.conditional, r.lower, Fraction(1)) for n, r in enumerate(rules)
        ]
        return Reasoner(Base.of([*declared, *stated]))


def _gives(reasoner: Reasoner, rule: MinedRule) -> bool:
    query = rule.conditional
    if (base := reasoner.base.covering(*query.sides)) is not reasoner.base:
        reasoner = Reasoner(base)
    return any(
        (reasoner.support(query, system).bound or 0) >= rule.lower - _ABOUT_AS_GOOD
        for system in ("p", "o")
        if reasoner.entails(query, system)
    )
