"""How conflicts between defaults come out in the most normal worlds of a case.

A most normal world keeps a default unless the rules that it keeps, of that rank and above, exclude
it. In W, where every such world gives a default up, the rules of higher rank alone exclude it: were
it otherwise, some unbeaten world would keep it. In lex it may also lose a count.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, Formula, conj, disj, opposite
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.arguments import argument_without
from amplia.logic.reasons.justifications import given_up, holding, in_normal_worlds
from amplia.logic.solving.support import Attempt, Oracle, minimal


class Override(NamedTuple):
    """Defaults that give way in the case, and the rules that prevail over them.

    No most normal world keeps all of `rules` and `beside`. With the strict statements, the rules
    in `by` exclude that, and each has a higher rank than every one of `rules`. Where there is
    none, the case itself does.
    """

    rules: list[str]
    by: list[str]
    beside: Sequence[str] = ()
    is_either: bool = False
    """Whether the rules in `by` tie among themselves, and those that hold suffice."""
    is_count: bool = False
    """Whether `by` does not outrank `rules`, but outnumbers them, rank by rank from the top."""


class Tie(NamedTuple):
    """Defaults of one rank. A most normal world keeps each side, and gives up the other."""

    one: list[str]
    other: list[str]
    links: Sequence[str] = ()
    """Further rules, with which the two sides cannot both hold in the case."""
    causes: Sequence["Tie"] = ()
    """Ties that a link has to win, as their side `one`, for this conflict to arise."""

    @property
    def rules(self) -> list[str]:
        """Both sides, and those of its causes."""
        sides = (side for each in (self, *self.causes) for side in (each.one, each.other))
        return list(dict.fromkeys(label for side in sides for label in side))


class Conflicts:
    """The conflicts about one possible case, in W or lex. Use it inside `working`."""

    def __init__(self, reasoner: Reasoner, case: Formula, order: str) -> None:
        self._reasoner, self._case, self._order = reasoner, case, order
        self._base, self._labels = reasoner.base, reasoner.base.labels
        self._partition, self._rank_of = reasoner.partition, reasoner.partition.rank_of

    def are_lost(self, rules: Iterable[int]) -> bool:
        """Whether every most normal world gives up one of these."""
        return self._follows(opposite(holding(self._base, rules)))

    def weak_link(self, losing: Iterable[int]) -> list[int]:
        """Of rules that are lost, one default that is, or else a minimal set."""
        defaults = [index for index in losing if index in self._rank_of]
        single = next(([index] for index in defaults if self.are_lost([index])), None)
        return single or minimal(defaults, lambda rules, _: Attempt(self.are_lost(rules), rules))

    def override(self, lost: list[int], favoured: Sequence[int] = ()) -> Override:
        """What a minimal set of lost defaults gives way to: if possible, to favoured rules."""
        rank_of, kept = self._rank_of, holding(self._base, lost)
        # The rules that make a single default apply are not those that override it.
        denied = self._base.statements[lost[0]].conditional.verified if len(lost) == 1 else kept
        query = Conditional(self._case, opposite(denied))
        for floor in sorted({rank_of[index] for index in lost}, reverse=True):
            higher = [i for i in self._partition.finite_from(floor + 1) if i not in lost]
            by = self._undisputed(query, [i for i in higher if i in favoured])
            by = self._undisputed(query, higher) if by is None else by
            if is_either := by is None:
                by = self._needed(higher, in_normal_worlds(self._reasoner, query, self._order))
            if by is not None:
                rules = [index for index in lost if rank_of[index] <= floor]
                beside = [index for index in lost if index not in rules]
                winners = self._labels(by or self._strict(query))
                return Override(self._labels(rules), winners, self._labels(beside), is_either)
        return self._outnumbered(lost)

    def tie(self, goal: Formula, first: frozenset[int]) -> Tie:
        """The tie that keeps a goal open.

        The goal holds wherever no more than `first` is given up, as one most normal world does.
        That is compared with a nearest one without the goal. Neither beats the other, so at the
        highest rank where they differ each keeps what the other gives up.
        """
        rank_of, second = self._rank_of, self._nearest(goal, first)
        top = max(rank_of[index] for index in first ^ second)
        one, other = (
            sorted(i for i in side if rank_of[i] == top)
            for side in (second - first, first - second)
        )
        kept = [index for index in self._partition.kept(top) if index not in first]
        links = self._excluding(one + other, [index for index in kept if index not in one])
        shared = sorted(index for index in first & second if rank_of[index] >= top)
        causes = self._causes(shared, [index for index in links if index in rank_of], kept)
        return Tie(self._labels(one), self._labels(other), self._labels(links), causes)

    def _follows(self, formula: Formula) -> bool:
        return self._reasoner.entails(Conditional(self._case, formula), self._order)

    def _undisputed(self, query: Conditional, usable: list[int]) -> list[int] | None:
        """Usable defaults that give the query, and that every most normal world keeps."""
        classical = self._reasoner.classical(query)
        while (found := self._needed(usable, classical)) is not None:
            if not (disputed := {i for i in found if not self._follows(holding(self._base, [i]))}):
                return found
            usable = [index for index in usable if index not in disputed]
        return None

    def _needed(self, defaults: list[int], oracle: Oracle) -> list[int] | None:
        """A minimal set of these that suffices with the premises of infinite rank, if any does."""
        attempt = oracle(self._partition.infinite + defaults, [])
        used = [index for index in attempt.premises if index in self._rank_of]
        return minimal(used, oracle, self._partition.infinite) if attempt.suffices else None

    def _strict(self, query: Conditional) -> list[int]:
        """Strict rules only pass a conflict on, so they are named where no default takes part."""
        statements, infinite = self._base.statements, self._partition.infinite
        declarations = [index for index in infinite if statements[index].declares]
        rules = [index for index in infinite if not statements[index].declares]
        return minimal(rules, self._reasoner.classical(query), declarations)

    def _outnumbered(self, lost: list[int]) -> Override:
        """Compare a best world that keeps the lost defaults with the nearest most normal one."""
        kept = holding(self._base, lost)
        rival = given_up(self._reasoner, Conditional(conj(self._case, kept), FALSE), self._order)
        assert rival is not None
        best = self._nearest(FALSE, rival)
        rules: list[int] = []
        by: list[int] = []
        for level in reversed(self._partition.levels):
            rules += sorted((best - rival).intersection(level))
            by += sorted((rival - best).intersection(level))
            if len(by) > len(rules):
                break
        beside = [index for index in lost if index not in rules]
        return Override(self._labels(rules), self._labels(by), self._labels(beside), is_count=True)

    def _nearest(self, goal: Formula, other: frozenset[int]) -> frozenset[int]:
        """What a most normal world without the goal gives up, with little beyond `other`."""
        reasoner, rank_of = self._reasoner, self._rank_of

        def within(broken: frozenset[int]) -> frozenset[int] | None:
            kept = holding(self._base, (index for index in rank_of if index not in broken))
            return given_up(
                reasoner, Conditional(self._case, disj(goal, opposite(kept))), self._order
            )

        # Most often it is enough to give up part of the argument, however many ties there are.
        argument = argument_without(reasoner, Conditional(self._case, goal), other)
        found = within(other.union(argument or ())) or within(frozenset(rank_of))
        assert found is not None
        for index in sorted(found - other, key=lambda index: (-rank_of[index], index)):
            if index in found and len(found - other) > 1:
                found = within((other | found) - {index}) or found
        return found

    def _excluding(self, rules: list[int], among: list[int]) -> list[int]:
        """A minimal set among premises with which the rules cannot all hold in the case."""
        refuting = self._reasoner.classical(Conditional(self._case, FALSE))
        core = set(refuting(rules + among, []).premises)
        return minimal([index for index in among if index in core], refuting, rules)

    def _causes(self, shared: list[int], links: list[int], kept: list[int]) -> list[Tie]:
        """The ties between a link and a default that both sides give up only for its sake."""
        if not (shared and links):
            return []
        base, rank_of, causes = self._base, self._rank_of, []
        unlinked = [index for index in kept if index not in links]

        def are_excluded(rules: list[int]) -> bool:
            some = disj(*(holding(base, [index]) for index in rules))
            refuting = self._reasoner.classical(Conditional(conj(self._case, some), FALSE))
            return refuting(unlinked, []).suffices

        for index in () if are_excluded(shared) else shared:
            if not are_excluded([index]):
                level = [i for i in kept if rank_of.get(i, rank_of[index]) >= rank_of[index]]
                conflict = self._excluding([index], level)
                rivals = [i for i in conflict if i in links and rank_of[i] == rank_of[index]]
                lost = (base.statements[i].conditional.falsified for i in rivals)
                if rivals and not self._follows(opposite(conj(holding(base, [index]), *lost))):
                    rest = self._labels([i for i in conflict if i not in rivals])
                    causes.append(Tie(self._labels(rivals), self._labels([index]), rest))
        return causes
