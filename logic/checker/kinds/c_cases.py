"""A yes of c: the cases of the cheapest worlds, each closed by Farkas multipliers.

Suppose that penalties accept the base and not the query. Pick a cheapest world that falsifies the
query, and for some premises a cheapest world that verifies each. A rival with the pick's outcome
costs no less. One with the other outcome costs more than a premise's pick, and no less than the
query's. A world that falsifies any premise costs more than that premise's pick, and so more than 0.

A case adds up such inequalities, one of them strict. If the rivals falsify no premise more often
than the picks do, the sum is 0 > 0. A refutation shows that any picks fall under some case.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from amplia.logic import limits
from amplia.logic.checker.classical import Substitution
from amplia.logic.checker.errors import (
    BadStep,
    BadWitness,
    TooLarge,
)
from amplia.logic.checker.fields import (
    at,
    fields,
    records,
    typed,
    whole,
)
from amplia.logic.checker.verdicts import Verdict
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, TRUE, Formula, atom, conj, disj, implies, neg

QUERY = -1
"""A pick is named by the index of its premise, or by this."""


@dataclass(frozen=True, eq=False)
class Rival:
    """A world that is compared with a pick; or with 0, if `of` is None."""

    of: int | None
    setting: Mapping[str, bool]
    """Values of atoms. The other atoms are as in the pick `start`, or false if that is None."""
    falsified: frozenset[int]
    """The premises that it may falsify."""
    start: int | None = None
    inherited: frozenset[int] = frozenset()
    """Further premises that it may falsify where the pick `start` does."""
    same: bool = False
    """Whether it has the outcome of the pick that it is compared with."""

    @property
    def is_strict(self) -> bool:
        """Whether it has to cost more, and not just no less."""
        return self.of is None or (self.of != QUERY and not self.same)


Rows = list[tuple[Rival, int]]
"""Rivals with their multipliers."""


class FarkasCase(NamedTuple):
    """The picks that falsify the premises given for them, and for which the rivals are as said."""

    rows: Rows
    given: dict[int, list[int]]


def confirm(verdict: Verdict, evidence: object) -> None:
    entry = fields(evidence, "kind ranks picks rivals cases", "evidence for c")
    infinite = frozenset(verdict.ranks(entry["ranks"]).infinite)
    picks = [QUERY, *verdict.premises(entry["picks"])]
    BadWitness.unless(
        infinite.isdisjoint(picks), "a premise of infinite rank has no cheapest world"
    )
    given = records(entry["rivals"], "of same start true false falsifies inherits", "rivals")
    fits = is_within_limit(verdict.base, len(picks) + len(given))
    TooLarge.unless(fits, "the cases exceed the limit")
    rivals = [_rival(verdict, value, picks) for value in given]
    given = records(entry["cases"], "rows given", "cases")
    cases = [_case(verdict, value, picks, rivals) for value in given]
    for case in cases:
        _check_multipliers(case)
    space = PickSpace(verdict.base, verdict.query, infinite, picks)
    outside = [neg(space.region(case)) for case in cases]
    verdict.document.refute([*space.picked(), *outside], "some cheapest worlds fall under no case")


def is_within_limit(base: Base, worlds: int) -> bool:
    """Whether the checker will hold every premise against so many picks and rivals."""
    return worlds * len(base.statements) <= limits.CASE_TERMS


def outcome_of(base: Base, query: Conditional, pick: int, same: bool) -> Formula:
    """What holds in a pick and in rivals with the same outcome, or else in its other rivals."""
    conditional = query.contrary if pick == QUERY else base.statements[pick].conditional
    return conditional.verified if same else conditional.falsified


def weights_of(rows: Rows) -> Counter[int]:
    """How often each pick is counted."""
    weights: Counter[int] = Counter()
    for rival, multiplier in rows:
        if rival.of is not None:
            weights[rival.of] += multiplier
    return weights


def _check_multipliers(case: FarkasCase) -> None:
    check_time()
    BadStep.unless(
        any(rival.is_strict for rival, _ in case.rows), "a case has no strict inequality"
    )
    excess: Counter[int] = Counter()  # At most how much more often the rivals falsify a premise.
    passed_on: Counter[tuple[int, int]] = Counter()
    for rival, multiplier in case.rows:
        excess.update(dict.fromkeys(rival.falsified, multiplier))
        if rival.start is not None:
            passed_on.update({(rival.start, index): multiplier for index in rival.inherited})
    weights = weights_of(case.rows)
    given = {(pick, index) for pick, indices in case.given.items() for index in indices}
    for pick, index in given.union(passed_on):
        if_falsified = passed_on[pick, index] - weights[pick]
        excess[index] += if_falsified if (pick, index) in given else max(if_falsified, 0)
    BadStep.unless(max(excess.values(), default=0) <= 0, "a case's inequalities do not contradict")


class PickSpace:
    """Formulas about all picks at once. Each pick has a copy of the atoms."""

    def __init__(
        self, base: Base, query: Conditional, infinite: frozenset[int], picks: Iterable[int]
    ) -> None:
        self._base, self._query, self._infinite = base, query, infinite
        self._falsified = [statement.conditional.falsified for statement in base.statements]
        self._picks = {pick: Substitution(partial(_copy, pick)) for pick in picks}
        self._rivals: dict[Rival, Formula] = {}

    def picked(self) -> list[Formula]:
        """That each pick is a possible world with its outcome."""
        possible = [neg(self._falsified[index]) for index in sorted(self._infinite)]
        return [
            world[formula]
            for pick, world in self._picks.items()
            for formula in (outcome_of(self._base, self._query, pick, same=True), *possible)
        ]

    def region(self, case: FarkasCase) -> Formula:
        """That the picks fall under the case."""
        given = (self._picks[p][self._falsified[i]] for p, own in case.given.items() for i in own)
        for rival, _ in case.rows:
            if rival not in self._rivals:
                start = None if rival.start is None else self._picks[rival.start]
                self._rivals[rival] = conj(*self.conditions(rival, start))
        return conj(*given, *(self._rivals[rival] for rival, _ in case.rows))

    def conditions(self, rival: Rival, start: Substitution | None) -> list[Formula]:
        """That the rival has its outcome, and then that it falsifies only what it may."""
        check_time()
        before = start or Substitution(lambda _: FALSE)
        values = {name: TRUE if value else FALSE for name, value in rival.setting.items()}
        world = Substitution(lambda name: values.get(name) or before[atom(name)])
        after = {i: its for i, f in enumerate(self._falsified) if (its := world[f]) is not FALSE}
        if rival.of is None:
            conditions = [disj(*after.values())]
        else:
            conditions = [world[outcome_of(self._base, self._query, rival.of, rival.same)]]
        for index, falsified in after.items():
            if index in self._infinite:
                conditions.append(neg(falsified))
            elif index not in rival.falsified:
                is_inherited = start and index in rival.inherited
                excuse = before[self._falsified[index]] if is_inherited else FALSE
                if excuse is not falsified:
                    conditions.append(implies(falsified, excuse))
        return conditions


def _copy(pick: int, name: str) -> Formula:
    return atom(f"{pick}:{name}")


def _rival(verdict: Verdict, entry: dict[str, Any], picks: Sequence[int]) -> Rival:
    of, start = (
        None if entry[k] is None else at(picks, entry[k], "a pick") for k in ("of", "start")
    )
    falsified, inherited = (
        frozenset(verdict.premises(entry[k])) for k in ("falsifies", "inherits")
    )
    setting, same = verdict.document.setting(entry), typed(entry["same"], bool, "same")
    return Rival(of, setting, falsified, start, inherited, same)


def _case(
    verdict: Verdict, entry: dict[str, Any], picks: Sequence[int], rivals: list[Rival]
) -> FarkasCase:
    rows = [
        (at(rivals, row["rival"], "a rival"), whole(row["multiplier"], 1, "a multiplier"))
        for row in records(entry["rows"], "rival multiplier", "rows")
    ]
    given = {
        at(picks, item["pick"], "a pick"): verdict.premises(item["falsifies"])
        for item in records(entry["given"], "pick falsifies", "given")
    }
    return FarkasCase(rows, given)
