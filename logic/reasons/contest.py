"""The value of one subject in a case, read off the rules that apply, with no solver.

Let each rule about the subject name one of its values, and let the case show which rules apply.
The worlds of the case then differ only in that value, and each falsifies the rules that name
another. So the rules of the highest rank decide, or they tie. The defaults that the case must break
elsewhere only raise its rank in Z.

Where the case leaves some rules open, the same value follows if some world with it breaks nothing
more: that world beats each with another value. The caller has to look for one.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from amplia.logic.language.base import Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula, opposite
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.priorities import priorities_of
from amplia.logic.reasons.subjects import as_written, subjects

NO_VALUE = -1


class Bearing(NamedTuple):
    """One way in which a statement can bear on a case that does not deny its condition."""

    statement: Statement
    applies: bool
    """Whether the case shows that the condition holds."""
    result: bool | None
    """Whether the result holds; None if the case does not show."""
    premise: int | None
    """Its index among the defaults and strict statements, if it is one."""
    rank: float
    value: int
    """The one value of the subject that it names, if it says nothing else of the subject."""


class Ruling(NamedTuple):
    """What W or lex makes of a case."""

    value: int = NO_VALUE
    premise: int | None = None
    """The rule that gives the value its best bound."""
    in_z: bool = False
    by_rank_alone: bool = False
    """As far as the rules tell: a conclusion that P derives is firm all the same."""
    tied: tuple[tuple[int, ...], ...] = ()
    """The rules of each side of a tie."""
    to_keep: tuple[int, ...] = ()
    """The ruling stands only if a possible world of the case has the value and keeps these."""


class _Rest(NamedTuple):
    """What the statements do other than those that apply and name a value."""

    broken: float
    """The highest rank of a default that the case must break."""
    has_rivals: bool
    open: tuple[Bearing, ...]
    """Unless the case shows all that matters, the statements that it may keep or break."""


class RuleContest:
    """Rules on the values of one subject. A case is the rising positions of its `bearings`."""

    def __init__(self, reasoner: Reasoner, choices: Sequence[Formula], system: str) -> None:
        self._rules, self._has_inputs = reasoner.base.statements, bool(reasoner.base.inputs)
        self._subject, self._counts = subjects(*choices), system_class(system).counts_rules
        self.bearings = sorted(_bearings(reasoner, choices), key=self._order)
        self._own = [b for b in self.bearings if b.applies and b.value != NO_VALUE]
        self._values, self._ranks = [b.value for b in self._own], [b.rank for b in self._own]
        by_merit = sorted(range(len(self._own)), key=lambda p: self._merit(self._own[p]))
        self._merits = {position: merit for merit, position in enumerate(by_merit)}
        self._rest = lru_cache(2**12)(self._rest_of)
        priorities, labels = priorities_of(reasoner), [b.statement.label for b in self._own]
        self._prevails = cache(lambda one, other: priorities.prevails(labels[one], labels[other]))

    def ruling(self, case: tuple[int, ...]) -> Ruling | None:
        """None if it takes more than this to tell."""
        own = case[: bisect_left(case, len(self._own))]
        if (rest := self._rest(case[len(own) :])) is None or (rest.open and not own):
            return None
        values, ranks = self._values, self._ranks
        sides: dict[int, list[int]] = {}
        for position in own:
            sides.setdefault(values[position], []).append(position)
        if not sides:
            return Ruling()
        side, *others = sides.values()
        broken = max(rest.broken, ranks[others[0][0]]) if others else rest.broken
        if others and ranks[others[0][0]] == ranks[side[0]]:
            if broken == math.inf or rest.open:
                return None
            side, *tied = self._strongest([side, *others])
            if tied:
                top = ([p for p in each if ranks[p] == ranks[side[0]]] for each in (side, *tied))
                return Ruling(tied=tuple(sorted(map(self._premises, top))))
            others = [each for each in sides.values() if each is not side]
        kept = [position for position in side if ranks[position] > broken]
        best = self._own[min(kept or side, key=self._merits.__getitem__)]
        is_firm = not others or ranks[side[0]] == math.inf or self._are_beaten(others, side)
        if not is_firm and (rest.has_rivals or rest.open):
            return None
        ruling = Ruling(best.value, best.premise, bool(kept), not is_firm)
        if not rest.open:
            return ruling
        if not kept or not all(self._is_harmless(each, best, side, broken) for each in rest.open):
            return None
        return ruling._replace(to_keep=tuple(b.premise for b in rest.open if b.premise is not None))

    def _premises(self, positions: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(self._own[position].premise or 0 for position in positions))

    def _strongest(self, sides: list[list[int]]) -> list[list[int]]:
        """The sides that no other beats. Each has its rules from the highest rank down."""
        strengths = [[self._ranks[p] for p in (s if self._counts else s[:1])] for s in sides]
        most = max(strengths)
        return [side for side, strength in zip(sides, strengths, strict=True) if strength == most]

    def _are_beaten(self, losers: list[list[int]], winner: list[int]) -> bool:
        """Whether for each losing side, the rules of some side prevail over all of its rules."""
        prevails = self._prevails
        return all(
            any(
                all(any(prevails(one, other) for one in side) for other in loser)
                for side in (winner, *losers)
                if side is not loser
            )
            for loser in losers
        )

    def _is_harmless(self, other: Bearing, best: Bearing, side: list[int], broken: float) -> bool:
        """Whether an open statement leaves the bound as it is, and the value for every input."""
        if other.value == best.value:
            return other.rank <= broken or self._merit(other)[0] >= self._merit(best)[0]
        if not self._has_inputs or (other.value == NO_VALUE and other.statement.strict):
            return True
        if other.value == NO_VALUE or other.rank >= self._ranks[side[0]]:
            return False
        applying = self._own.index(other._replace(applies=True))
        return self._ranks[side[0]] == math.inf or self._are_beaten([[applying]], side)

    def _rest_of(self, positions: tuple[int, ...]) -> _Rest | None:
        broken, rivalry, is_shown = -1.0, -1.0, True
        open_: list[Bearing] = []
        said: dict[str, Formula] = {}
        for each in map(self.bearings.__getitem__, positions):
            if each.premise is None or (each.result and each.rank < math.inf):
                continue
            rule = self._rules[each.premise]
            if each.rank == math.inf and not rule.strict:
                return None
            if each.value == NO_VALUE and self._subject & subjects(*rule.conditional.sides):
                return None
            if each.applies and each.result is False:
                broken = max(broken, each.rank)
                continue
            open_.append(each)
            result = rule.conditional.consequent
            if not each.applies or rule.strict or (name := _subject_named(result)) is None:
                is_shown = False
            elif said.setdefault(name, result) is not result:
                rivalry = max(rivalry, each.rank)
        if broken == math.inf or (rivalry >= 0 and not is_shown):
            return None
        return _Rest(max(broken, rivalry), rivalry >= 0, () if is_shown else tuple(open_))

    @staticmethod
    def _order(bearing: Bearing) -> tuple[bool, float]:
        return not bearing.applies or bearing.value == NO_VALUE, -bearing.rank

    def _merit(self, bearing: Bearing) -> tuple[Fraction | int, int]:
        """The least for the best bound, and among equals for the earliest rule."""
        lower = self._rules[bearing.premise or 0].lower
        return 1 if lower is None else -lower, bearing.premise or 0


def _bearings(reasoner: Reasoner, choices: Sequence[Formula]) -> Iterable[Bearing]:
    """A strict statement that names no value bears only where the case does not show it true."""
    rank_of, subject = reasoner.partition.rank_of, subjects(*choices)
    premises = {rule.label: index for index, rule in enumerate(reasoner.base.statements)}
    values = {choice: value for value, choice in enumerate(choices)}
    for stated in (each for each in reasoner.stated.statements if not each.declares):
        rule, premise = stated.as_default or stated, premises.get(stated.label)
        condition, result = as_written(rule).sides
        rank = rank_of.get(-1 if premise is None else premise, math.inf)
        is_ranked = premise is not None and (rank < math.inf or rule.strict)
        if is_ranked and result in values and subject.isdisjoint(subjects(condition)):
            for applies in (True, False):
                yield Bearing(rule, applies, None, premise, rank, values[result])
            continue
        results = [False, None] if rule.strict else [True, False, None]
        for applies, holds in product((True, False), results):
            yield Bearing(rule, applies, holds, premise, rank, NO_VALUE)


def _subject_named(result: Formula) -> str | None:
    """The atom or the attribute to which a result gives one value, if that is all it says."""
    inner = opposite(result) if result.op == "not" else result
    if inner.op != "atom":
        return None
    comparison = comparison_of(inner.name)
    if comparison is None:
        return inner.name
    return comparison.attribute if inner is result and isinstance(comparison.value, str) else None
