"""The order in which rules are carried over to a case.

A rule leads to another if it is more specific, preferred, or stronger and of higher rank. It comes
first if a chain of these leads to the other and none leads back. Where chains lead both ways, as
when a preference goes against specificity, the preference decides.
"""

from collections.abc import Iterator
from functools import cache

from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.specificity import Specificity


class Order:
    """The order of the rules of one base, which are given by position. Any thread may use it."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner, self._specificity = reasoner, reasoner.derived(Specificity)
        self._rules = rules = reasoner.stated.statements
        has_strengths, steered = (
            any(rule.strength for rule in rules),
            reasoner.stated.in_preferences,
        )
        self._links = [
            index
            for index, rule in enumerate(rules)
            if rule.label in steered or (has_strengths and not rule.strict)
        ]
        """Specificity is transitive, so a chain needs no other rules between its ends."""
        self._next = cache(lambda rule: [each for each in self._links if self._leads(rule, each)])
        self._ranks = cache(self._ranks_by_label)

    def precedes(self, first: int, second: int) -> bool:
        """Whether the first rule is carried over before the second: a strict partial order."""
        return self._is_preferred(first, second) or (
            any(self._chains(first, second)) and not any(self._chains(second, first))
        )

    def _chains(self, start: int, end: int) -> Iterator[bool]:
        """For each rule that chains reach from the start, whether it leads to the end."""
        reached, seen = [start], {start}
        for rule in reached:
            yield self._leads(rule, end)
            reached += (each for each in self._next(rule) if each not in seen)
            seen.update(self._next(rule))

    def _leads(self, first: int, second: int) -> bool:
        one, other = self._rules[first], self._rules[second]
        if one.strength > other.strength:
            ranks = self._ranks()
            if {one.label, other.label} <= ranks.keys() and ranks[one.label] > ranks[other.label]:
                return True
        return self._is_preferred(first, second) or self._specificity.exceeds(
            one.conditional.antecedent, other.conditional.antecedent
        )

    def _is_preferred(self, first: int, second: int) -> bool:
        return self._rules[second].label in self._reasoner.stated.preferred_to(
            self._rules[first].label
        )

    def _ranks_by_label(self) -> dict[str, int]:
        defaults, ranks = self._reasoner.base.statements, self._reasoner.partition.rank_of
        return {defaults[index].label: rank for index, rank in ranks.items()}
