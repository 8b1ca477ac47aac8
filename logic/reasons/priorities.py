"""Which rules prevail over which for a reason that their author gave, and not by rank alone."""

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, Formula
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.specificity import Specificity
from amplia.logic.systems.z import SystemZ


def priorities_of(reasoner: Reasoner) -> "Priorities":
    """The priorities of the base to which a reasoner belongs. They are kept with it."""
    return reasoner.whole.derived(Priorities)


class Priorities:
    """A strict order of the defaults of one base, by label. Any thread may use it."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner, self._base = reasoner, reasoner.base
        self._specificity = reasoner.derived(Specificity)
        ranks = reasoner.partition.rank_of.items()
        self._rank_of = {self._base.statements[index].label: rank for index, rank in ranks}
        self._antecedent_ranks: dict[Formula, int] = {}
        self._found: dict[tuple[str, str], bool] = {}
        self._below: dict[str, list[str]] = {}

    def prevails(self, winner: str, loser: str) -> bool:
        """Whether the winner has the higher rank, and is stronger, preferred or more specific.

        Preferences and specificity may alternate on the way from the one to the other.
        """
        if (winner, loser) not in self._found:
            self._found[winner, loser] = self.plainly_prevails(winner, loser) or (
                self._rank_of[winner] > self._rank_of[loser]
                and any(
                    each == loser or self._is_more_specific(each, loser)
                    for each in self._through_preferences(winner)
                )
            )
        return self._found[winner, loser]

    def plainly_prevails(self, winner: str, loser: str) -> bool:
        """The same, where that takes no search."""
        return self.is_declared(winner, loser) or (
            self._rank_of[winner] > self._rank_of[loser]
            and self._is_plainly_more_specific(winner, loser)
        )

    def is_declared(self, winner: str, loser: str) -> bool:
        """The same, by preferences or strengths alone."""
        rules = self._base.by_label
        is_stronger = rules[winner].strength > rules[loser].strength
        is_higher = self._rank_of[winner] > self._rank_of[loser]
        return is_higher and (is_stronger or loser in self._base.preferred_to(winner))

    def _through_preferences(self, start: str) -> list[str]:
        """The rule, and those that it or a less specific one is preferred to, and so on."""
        if start not in self._below:
            base, found = self._base, [start]
            heads = {label for higher, _ in base.preferred_pairs for label in base.labels(higher)}
            for label in found:
                reached = {h for h in heads if h == label or self._is_more_specific(label, h)}
                heads -= reached
                found += sorted(set().union(*map(base.preferred_to, reached)).difference(found))
            self._below[start] = found
        return self._below[start]

    def _antecedent(self, label: str) -> Formula:
        return self._base.by_label[label].conditional.antecedent

    def _is_more_specific(self, one: str, other: str) -> bool:
        if other not in self._rank_of or self._normality(one) < self._normality(other):
            return False
        return self._is_plainly_more_specific(one, other) or self._specificity.exceeds(
            self._antecedent(one), self._antecedent(other)
        )

    def _is_plainly_more_specific(self, one: str, other: str) -> bool:
        """P never derives a less normal antecedent from a more normal one."""
        if self._normality(one) <= self._normality(other):
            return False
        with self._reasoner.working():
            solver = self._reasoner.encoding.solver
            outside = [
                *solver.literals(self._antecedent(one)),
                -solver.literal(self._antecedent(other)),
            ]
            return solver.plainly_refutes(self._reasoner.possible() + outside)

    def _normality(self, label: str) -> int:
        """The rank of a rule's antecedent."""
        if not self._base.is_steered:
            return self._rank_of[label]
        if (antecedent := self._antecedent(label)) not in self._antecedent_ranks:
            with self._reasoner.working():
                rank = SystemZ(self._reasoner).standing(Conditional(antecedent, FALSE)).rank
            self._antecedent_ranks[antecedent] = rank or 0
        return self._antecedent_ranks[antecedent]
