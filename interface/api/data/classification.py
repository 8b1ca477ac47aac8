"""Predicting one column for each row of a table, by asking the reasoner.

Rows are asked in groups. Two rows share a group if, whatever the target's value, they verify and
falsify the same statements, and agree on all columns of the statements that they leave open.
Their worlds then correspond one to one and fare alike, so the systems that rank worlds answer both
the same.

O and P also go by what a row says beyond that. But they have no use for a default unless the case
holds in one of the worlds that gave the defaults their ranks. Such rows are asked one by one, as
are the rows without a double, where the base's numbers might refute a value.
"""

from collections.abc import Iterable

import numpy as np

from amplia.api.core import BaseCore
from amplia.api.data.cases import UNKNOWN, Cases, subject_named, value_states
from amplia.api.data.estimates import RuleCounts, learnt_target
from amplia.api.data.observed import observe, rows_true_in, states_of
from amplia.api.result import view_of
from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.conclusions import excluding_system
from amplia.files.cells import is_missing, truth
from amplia.files.sheet import Progress
from amplia.files.table import TableSource
from amplia.grammar.queries import Query
from amplia.logic.checker.table import CASE_SYSTEM, system_name
from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula, atom, atoms_of, conj, neg
from amplia.logic.language.notation import KB
from amplia.logic.reasoner import Reasoner, system_class
from amplia.probability.learning.observations import Rows, flags_of, subjects_in
from amplia.probability.refutation import arrow_clash, contestable_atoms
from amplia.probability.scoring.validation import Array

_IMPOSSIBLE, _CLASH, _REFUTED = -2, -3, -4
_MORE = atom('"and more"')
"""Stands for the rest of what the rows of a group say. No base can have this name."""


class Predictions(list[str | None]):
    """For each row the target's value as the table spells it, or None if no value follows."""

    def __init__(
        self, kb: BaseCore, cases: Cases, target: str, system: str, progress: Progress
    ) -> None:
        self.cases, self.target, self.system, self._kb = cases, target, system, kb
        attribute = kb.base.attributes.get(target)
        if isinstance(attribute, Numeric):
            raise InputError(f"{KB.spell(target)} is a number; a target needs a list of values")
        self._choices: list[Formula] = [neg(atom(target)), atom(target)]
        if attribute:
            self._choices = list(map(attribute.has, attribute.values))
        spellings, self._stated = _spellings(cases, target, attribute)
        self._is_alone = _asked_alone(kb.reasoner_for(), cases, self._choices, system)
        self._firsts, self._groups = _groups(kb.base, cases, self._choices, self._is_alone)
        decided = []
        for done, row in enumerate(self._firsts):
            decided.append(self._decide(self.case_of(row)))
            progress(100 * (done + 1) // len(self._firsts) - 100 * done // len(self._firsts))
        self._found = [decided[group][0] for group in self._groups]
        self.refuted = {
            row: answer
            if self._is_alone[row]
            else self._ask(cases.given(row), answer.query.conditional.consequent)
            for row, group in enumerate(self._groups)
            if (answer := decided[group][1]) is not None
        }
        """By row, from 0: a value that the system infers, and the base's numbers refute."""
        super().__init__(spellings[state] if state >= 0 else None for state in self._found)

    @property
    def notes(self) -> list[str]:
        """What was not read, and how many rows have no prediction."""
        return list(view_of("case_tables:PredictionNotes", self).notes())

    @property
    def undecided(self) -> dict[str, int]:
        """The number of rows without a value, by cause."""
        causes = {"nothing": UNKNOWN, "impossible": _IMPOSSIBLE, "clash": _CLASH}
        return {cause: self._found.count(state) for cause, state in causes.items()}

    @property
    def probabilities(self) -> list[float | None]:
        """For each row, an estimate of the probability that its prediction is right.

        It comes from the rows that the deciding rule was learnt from, and is None in other bases.

        >>> import amplia
        >>> kb = amplia.learn({"x": "ab" * 48, "k": "uv" * 48}, "k")
        >>> [round(each, 2) for each in kb.classify({"x": "a"}, "k").probabilities]
        [0.96]
        """
        return self._probabilities

    @cached
    def _probabilities(self) -> list[float | None]:
        if (counts := RuleCounts.of(self._kb.base, self.target)) is None:
            return [None] * len(self)
        found = np.array(self._found, int)
        estimates = counts.probabilities(self.cases)[np.arange(len(self)), found.clip(0)]
        return [
            p if state >= 0 else None
            for p, state in zip(estimates.tolist(), self._found, strict=True)
        ]

    @property
    def has_stale_counts(self) -> bool:
        """Whether the base was learnt for this target, and its rules were changed afterwards."""
        base = self._kb.base
        return learnt_target(base) == self.target and RuleCounts.of(base, self.target) is None

    def states(self) -> tuple[list[int | None], list[int]]:
        """For each row, the index of the value that it states and of the one that follows.

        The first is None for a missing cell. Both are below 0 where no value of the base fits.
        """
        return self._stated, self._found

    def case_of(self, row: int) -> Formula:
        """A case that has the same conclusions, rules and bounds as the row and all its group."""
        first = self._firsts[self._groups[row]]
        return (
            self.cases.given(first) if self._is_alone[row] else conj(self.cases.cell(first), _MORE)
        )

    def answer(self, row: int) -> Answer | None:
        """The answer behind a row's prediction, with its reason and its certificate."""
        if self._found[row] < 0:
            return None
        return self._ask(self.cases.given(row), self._choices[self._found[row]])

    def is_right(self, row: int) -> bool | None:
        """Whether the table's own cell has the predicted value; None if the cell is missing."""
        stated = self._stated[row]
        return None if stated is None else stated == self._found[row] >= 0

    @property
    def accuracy(self) -> float | None:
        """The share that is right, of the rows that state the target. Undecided counts as wrong."""
        known = [right for right in map(self.is_right, range(len(self))) if right is not None]
        return sum(known) / len(known) if known else None

    def _ask(self, given: Formula, value: Formula) -> Answer:
        query = Query.of(Conditional(given, value))
        return Answer.decide(self._kb.reasoner_for(given), query, self.system)

    def _decide(self, given: Formula) -> tuple[int, Answer | None]:
        """The index of the value or why there is none, and the answer if the numbers refute it."""
        check_time()
        reasoner = self._kb.reasoner_for(given)
        if judge := excluding_system(reasoner, given, self.system):
            is_clash = reasoner.has_clashes and arrow_clash(
                reasoner, given, reasoner.exclusion(given, judge)
            )
            return _CLASH if is_clash and system_class(
                judge
            ).allows_exceptions else _IMPOSSIBLE, None
        for state, choice in enumerate(self._choices):
            if answer := self._ask(given, choice):
                return (_REFUTED, answer.settled()) if answer.refuted else (state, None)
        return UNKNOWN, None

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)  # The solver cannot be copied.


def classify(
    kb: BaseCore,
    data: TableSource,
    target: str,
    system: str = CASE_SYSTEM,
    progress: Progress = lambda percent: None,
) -> Predictions:
    """What follows about `target` in each row, from the row's other columns."""
    name, system = subject_named(kb.base, str(target)), system_name(system)
    return Predictions(kb, Cases(kb.base, data, [name]), name, system, progress)


def _spellings(
    cases: Cases, target: str, attribute: Categorical | None
) -> tuple[list[str], list[int | None]]:
    """How the table spells each value of the target, and which value each row states."""
    spellings: list[str] = list(attribute.values if attribute else ("no", "yes"))
    if (column := cases.columns.get(target)) is None:
        return spellings, [None] * len(cases)
    if attribute:
        states = value_states(attribute, column)
    else:
        states = [UNKNOWN if (value := truth(c)) is None else int(value) for c in column.values]
    counts = np.bincount(column.codes, minlength=len(states))
    for code in np.argsort(counts, kind="stable").tolist():
        if states[code] != UNKNOWN:
            spellings[states[code]] = column.values[code]
    stated = [
        None if state == UNKNOWN and is_missing(cell) else state
        for state, cell in zip(states, column.values, strict=True)
    ]
    return spellings, [stated[code] for code in column.codes]


def _asked_alone(reasoner: Reasoner, cases: Cases, choices: list[Formula], system: str) -> Array:
    """For each row, whether it can share its answer only with rows that say just the same."""
    if reasoner.has_clashes or system_class(system).order is None:
        return np.ones(len(cases), bool)
    levels = reasoner.partition.witnesses
    is_alone = rows_true_in(cases, (world for level in levels for world, _ in level))
    if contestable_atoms(reasoner).isdisjoint(atoms_of(choices)):
        return is_alone
    return np.logical_or(is_alone, ~_have_doubles(reasoner.stated, cases, choices))


def _have_doubles(base: Base, cases: Cases, choices: list[Formula]) -> Array:
    """For each row, whether another row of its group contradicts it in some column.

    Probability can then be moved from the one case to the other, so the numbers treat all such rows
    of a group alike.
    """
    groups = np.array(_groups(base, cases, choices, np.zeros(len(cases), bool))[1], int)
    doubled = np.zeros(len(cases), bool)
    for field in cases.fields:
        places: dict[object, int] = {}
        said = [places.setdefault(each, len(places)) for each in field.numbers or field.states]
        keys, is_known = np.array(said, int)[field.column.codes], states_of(field) != UNKNOWN
        pairs = np.unique((groups * len(places) + keys)[is_known])
        doubled |= is_known & (np.bincount(pairs // len(places), minlength=len(cases))[groups] > 1)
    return doubled


def _groups(
    base: Base, cases: Cases, choices: list[Formula], is_alone: Array
) -> tuple[list[int], list[int]]:
    """The first row of each group, and each row's group."""
    sets: set[Rows] = set()
    open_by_subject: dict[str, Rows] = {}
    rules = [statement.conditional for statement in base.statements if not statement.declares]
    subjects = [subjects_in(*rule.sides) for rule in rules]
    for choice in choices:
        rows = observe(cases, {name: atom(name) is choice for name in atoms_of(choices)})
        for rule, mentioned in zip(rules, subjects, strict=True):
            check_time()
            given, result = map(rows.__getitem__, rule.sides)
            verified, falsified = given.true & result.true, given.true & result.false
            open_ = rows.everywhere & ~(given.false | verified | falsified)
            sets |= {verified, falsified, open_}
            for name in mentioned:
                open_by_subject[name] = open_by_subject.get(name, 0) | open_
    size = len(cases)
    keys = (
        np.where(flags_of(open_, size), states_of(field) + 1, 0)
        for field in cases.fields
        if (open_ := open_by_subject.get(field.name, 0))
    )
    groups = _refined(_refined(np.zeros(size, np.int64), (flags_of(s, size) for s in sets)), keys)
    cells = (np.where(is_alone, np.asarray(field.column.codes) + 1, 0) for field in cases.fields)
    groups = _refined(groups, cells)
    _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
    return firsts.tolist(), groups.tolist()


def _refined(groups: Array, keys: Iterable[Array]) -> Array:
    """Numbers that are equal for two rows just if their groups and all their keys are."""
    for key in keys:
        if groups.max(initial=0) >= 2**40:
            groups = np.unique(groups, return_inverse=True)[1]
        groups = groups * (int(key.max(initial=0)) + 1) + key
    return groups
