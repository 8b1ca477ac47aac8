"""Skeptical c-inference: what every ranking by summed penalties accepts, if it accepts the base.

The search looks for penalties that reject the query. It picks a set of premises for a best
falsifying world of the query to falsify, then such a set for a best verifying world of each
premise picked so far. Each pick demands that no rival world be cheaper: linear inequalities, added
as MaxSAT finds them broken. Premises that no pick mentions can be given huge penalties, so they
are simply kept.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from amplia.logic.base import Conditional
from amplia.logic.inequalities import Inequalities
from amplia.logic.maxsat import minimise
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.preference import least_falsified
from amplia.logic.systems.system import Account, System
from amplia.logic.systems.w import SystemW
from amplia.logic.systems.z import SystemZ

if TYPE_CHECKING:
    from amplia.logic.reasoner import Reasoner

_QUERY = -1


class CInference(System):
    title = "c"

    def entails(self, query: Conditional) -> bool:
        if SystemP(self.reasoner).entails(query):
            return True
        return SystemW(self.reasoner).entails(query) and _Search(self.reasoner, query).run() is None

    def account(self, query: Conditional) -> Account:
        reasoner = self.reasoner
        encoding, solver = reasoner.encoding, reasoner.encoding.solver
        if SystemZ(reasoner).standing(query).rank is None:
            return Account("The antecedent is impossible.")
        found = None if self.entails(query) else _Search(reasoner, query).run()
        penalties = self._completed(found or {})
        case = solver.literals(query.antecedent if found is None else query.falsified)
        possible = reasoner.keeping(len(reasoner.partition.levels))
        costs = [(encoding.falsifying[index], penalty) for index, penalty in penalties.items()]
        optimum = minimise(solver, possible + case, costs)
        assert optimum is not None
        given_up = encoding.falsified(optimum.model, list(penalties))
        world = solver.world(optimum.model)
        if found is None:
            reason = "Every choice of penalties that accepts the base accepts the query."
            role = "a most normal world of the antecedent, under one such choice"
            return Account(reason, given_up, [(role, world)])
        reason = (
            "The penalties below accept the base. Under them a world that falsifies the query "
            f"costs {optimum.cost}, and no world that verifies it costs less."
        )
        return Account(reason, given_up, [("the deciding world", world)], penalties)

    def _completed(self, penalties: dict[int, int]) -> dict[int, int]:
        """Give each other premise a penalty above all given ones and all of lower rank."""
        complete = dict(penalties)
        for level in self.reasoner.partition.levels:
            huge = sum(complete.values()) + 1
            complete.update({index: huge for index in level if index not in penalties})
        return dict(sorted(complete.items()))


@dataclass
class _Choice:
    """A point of the search at which `owner`, the query or a premise, picks a set."""

    owner: int
    options: Iterator[list[int]]
    picks: dict[int, list[int]]
    rows: Inequalities
    blamed: set[int] = field(default_factory=set)
    """The owners whose picks ruled out the options tried so far."""


class _Search:
    def __init__(self, reasoner: "Reasoner", query: Conditional) -> None:
        self.reasoner = reasoner
        self.encoding = reasoner.encoding
        self.solver = solver = self.encoding.solver
        self.finite = reasoner.partition.finite_from(0)
        self.possible = reasoner.keeping(len(reasoner.partition.levels))
        self.falsified = solver.literals(query.falsified)
        self.verified = solver.literals(query.verified)
        self.listings: dict[int, tuple[list[list[int]], Iterator[list[int]]]] = {}

    def run(self) -> dict[int, int] | None:
        """Penalties, for the premises that matter, under which the query is rejected."""
        stack = [_Choice(_QUERY, self._options(_QUERY), {}, Inequalities())]
        while stack:
            choice = stack[-1]
            pick = next(choice.options, None)
            if pick is None:
                stack.pop()
                blamed = choice.blamed - {choice.owner}
            else:
                picks, rows = {**choice.picks, choice.owner: pick}, choice.rows.copy()
                priced = sorted({index for picked in picks.values() for index in picked})
                if (clash := self._settle(picks, priced, rows)) is None:
                    waiting = [index for index in priced if index not in picks]
                    if not waiting:
                        return _whole({index: rows.value(index) for index in priced})[0]
                    owner = max(waiting, key=self.reasoner.partition.rank_of.__getitem__)
                    stack.append(_Choice(owner, self._options(owner), picks, rows))
                    continue
                blamed = clash
            # Another pick by an owner who is not to blame would fail in the same way.
            while stack and stack[-1].owner not in blamed:
                stack.pop()
            if stack:
                stack[-1].blamed |= blamed
        return None

    def _options(self, owner: int) -> Iterator[list[int]]:
        """The owner's minimal sets. Each is found once, and only when it is needed."""
        if owner not in self.listings:
            case = self.falsified if owner == _QUERY else self.encoding.verifying[owner]
            self.listings[owner] = [], self._minimal_sets(self.possible + case)
        listed, more = self.listings[owner]
        yield from listed
        for least in more:
            listed.append(least)
            yield least

    def _minimal_sets(self, assumptions: list[int]) -> Iterator[list[int]]:
        encoding, solver = self.encoding, self.solver
        unlisted = solver.fresh()
        while True:
            solver.prefer(encoding.each_holding(self.finite))
            if not solver.solve([*assumptions, unlisted]):
                return
            _, least = least_falsified(encoding, assumptions, solver.model(), self.finite)
            solver.add([-unlisted, *encoding.each_holding(least)])
            yield least

    def _settle(
        self, picks: dict[int, list[int]], priced: list[int], rows: Inequalities
    ) -> set[int] | None:
        """Add rows until every pick beats its rivals, or name the owners whose picks clash."""
        encoding = self.encoding
        kept = self.possible + encoding.holding(sorted(set(self.finite).difference(priced)))
        unsettled = list(picks)
        while unsettled:
            owner = unsettled.pop()
            penalties, unit = _whole({index: rows.value(index) for index in priced})
            margin = 0 if owner == _QUERY else 1
            case = self.verified if owner == _QUERY else [encoding.falsifying[owner]]
            rival = minimise(
                self.solver,
                kept + case,
                [(encoding.falsifying[index], penalties[index]) for index in priced],
                below=sum(penalties[index] for index in picks[owner]) + margin * unit,
            )
            if rival is None:
                continue
            paid = set(encoding.falsified(rival.model, priced))
            free = [index for index in priced if index not in paid]
            within = kept + case + encoding.each_holding(free)
            _, least = least_falsified(encoding, within, rival.model, sorted(paid))
            row = {index: 1 for index in least if index not in picks[owner]}
            row |= {index: -1 for index in picks[owner] if index not in least}
            if (clash := rows.require(row, margin, owner)) is not None:
                return clash
            unsettled = [*(other for other in picks if other != owner), owner]
        return None


def _whole(values: dict[int, Fraction]) -> tuple[dict[int, int], int]:
    """The values times their common denominator, and that denominator."""
    unit = math.lcm(*(value.denominator for value in values.values()))
    return {index: int(value * unit) for index, value in values.items()}, unit
