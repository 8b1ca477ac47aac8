"""Deciding one column for many rows. A row takes the first of three ways that is open to it.

1. The rules that apply to it settle it (`logic.reasons.contest`), at most with a call of the solver
   where it has gaps.
2. It is asked with its group: the rows on which the same statements bear in the same way, and that
   agree in the columns of those statements. Their worlds correspond one to one and fare alike.
3. It is asked alone. O and P also go by what a row says beyond its group, but they have no use for
   a default unless the case holds in one of the worlds that gave the defaults their ranks. And the
   base's numbers treat a group alike only where probability can move between its rows.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import numpy as np

from amplia.api.core import BaseCore
from amplia.api.data.bearings import Bearings, Definitions
from amplia.api.data.cases import UNKNOWN, Cases
from amplia.api.data.observed import distinct_rows, states_in
from amplia.api.probabilities.maxent import MaxentEstimate, maxent_estimate
from amplia.api.verdicts.case_batch import with_intervals
from amplia.api.verdicts.conclusions import MOST_ASSUMED, Conclusion, Conclusions, conclusions_of
from amplia.api.verdicts.worth import Worth
from amplia.grammar.queries import Query
from amplia.logic.checker.table import CASE_SYSTEM, SYSTEMS
from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE, Formula, atom, atoms_of, conj, conjuncts, neg
from amplia.logic.language.notation import KB
from amplia.logic.reasoner import system_class
from amplia.logic.reasons.assumptions import assumed_facts
from amplia.logic.reasons.conflicts import Tie
from amplia.logic.reasons.contest import RuleContest, Ruling
from amplia.logic.reasons.inputs import case_names, closed
from amplia.logic.reasons.subjects import as_written
from amplia.logic.solving.support import minimal
from amplia.logic.systems.lex import Lexicographic
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.w import SystemW
from amplia.logic.systems.z import SystemZ
from amplia.probability.refutation import contestable_atoms
from amplia.probability.scoring.validation import Array

_MORE = atom('"and more"')
"""Stands for the rest of what the rows of a group say. No base can have this name."""
_BY_RULES = SystemO, SystemP, SystemZ, SystemW, Lexicographic
_EXCLUDED = "impossible", "clash"
_BITS_PER_BLOCK, _FEWEST_ROWS_PER_BLOCK = 2**26, 2**10
_MOST_REMEMBERED, _MOST_ASKED = 2**15, 2**9

_Kept = TypeVar("_Kept")
_Case = tuple[int, ...]
"""A row, as the positions of the bearings that it shows."""


@dataclass(eq=False, slots=True)
class Decision:
    """What follows about the target in a row. Rows that fare alike share one."""

    verdict: str = "nothing"
    """`entailed`, `refuted`, `open`, `impossible`, `clash` or `nothing`."""
    premises: Sequence[str] = ()
    """The rules behind the verdict, without the declarations of numbers."""
    state: int = UNKNOWN
    """The position of the value that follows."""
    bound: Fraction | None = None
    bound_from: str | None = None
    worth: Worth | None = None
    by_rank_alone: bool = False
    assumed_facts: Sequence[str] = ()
    depends_on: Sequence[str] = ()
    tie: Tie | None = None
    partial: Sequence[Conclusion] = ()
    """What follows short of a value."""
    answer: Conclusion | None = None
    """The conclusion itself, where numbers or a search that was given up have more to say."""
    maxent: MaxentEstimate | None = None


@dataclass(frozen=True)
class CaseOptions:
    """How to conclude about each row."""

    system: str = CASE_SYSTEM
    closed: bool = False
    inherited: bool = False
    maxent: bool = False
    expects: bool = False
    """Whether the table's own values of the target are what should follow."""

    def conclusions(self, kb: BaseCore, given: Formula, about: str | None) -> Conclusions:
        case = Query.of(Conditional(given, TRUE))
        found = conclusions_of(kb, case, self.system, about, self.maxent, self.closed)
        return with_intervals(found) if self.inherited else found


class Decider:
    """Decides one target in the chunks of one table, and remembers what serves again."""

    def __init__(self, kb: BaseCore, target: str, options: CaseOptions) -> None:
        self.kb, self.target, self.options = kb, target, options
        attribute = kb.base.attributes.get(target)
        if isinstance(attribute, Numeric):
            raise InputError(f"{KB.spell(target)} is a number; a target needs a list of values")
        self.choices = [neg(atom(target)), atom(target)]
        if attribute:
            self.choices = list(map(attribute.has, attribute.values))
        self._reasoner = reasoner = kb.reasoner_for()
        self._traits, self._rules = system_class(options.system), reasoner.base.statements
        self.is_contestable = not contestable_atoms(reasoner).isdisjoint(atoms_of(self.choices))
        """Whether the base's numbers might speak against a value."""
        names = case_names(kb.base) if options.closed else []
        self._closed = [name for name in names if name not in kb.base.attributes]
        self._is_all_alone = (
            options.inherited or self._traits.order is None or target in self._closed
        )
        self._has_contest = (
            self._traits in _BY_RULES and len(self.choices) > 1 and not self.is_contestable
        )
        self._contest = RuleContest(reasoner, self.choices, options.system)
        self._definitions = Definitions(reasoner.base, target)
        self._ruling = lru_cache(_MOST_REMEMBERED)(self._contest.ruling)
        self._settled = lru_cache(_MOST_REMEMBERED)(self._settled_by_rules)
        self._plain = lru_cache(_MOST_REMEMBERED)(self._plainly_ruled)
        self._alone = lru_cache(_MOST_ASKED)(self._asked_alone)
        self._columns = lru_cache(_MOST_REMEMBERED)(self._columns_of)
        self._groups: dict[object, Decision | None] = {}
        self._grounds: dict[object, list[int]] = {}
        self._fields: list[str] = []
        self._witnesses: Array | None = None

    def distinct(self, cases: Cases) -> tuple[Array, Array]:
        """The first of each set of rows that need not be told apart, and each row's set."""
        is_exact = self._is_exact
        columns = (
            np.asarray(field.column.codes) if is_exact and field.number else field.by_row
            for field in cases.fields
        )
        return distinct_rows(len(cases), columns)

    def decide(self, cases: Cases, rows: Array, found: list[Decision]) -> Iterator[None]:
        """Add the decision of each of these rows to the list, and pause before each slow one."""
        self._fields = [field.name for field in cases.fields]
        size = max(_FEWEST_ROWS_PER_BLOCK, _BITS_PER_BLOCK // (1 + len(self.kb.base.atoms)))
        for start in range(0, len(rows), size):
            yield
            block = _Block(cases, rows[start : start + size], self._definitions, self._closed)
            shown = block.bearings.of_each_row(self._contest.bearings)
            is_alone = self._are_alone(block, shown)
            quick = list(map(self._settled, shown))
            for place in np.flatnonzero(is_alone | self.options.maxent).tolist():
                quick[place] = None
            done = 0
            for place in [place for place, each in enumerate(quick) if each is None]:
                found += filter(None, quick[done:place])
                yield
                check_time()
                found.append(self._slowly(block, place, shown[place], is_alone[place]))
                done = place + 1
            found += filter(None, quick[done:])

    @property
    def _is_exact(self) -> bool:
        """Whether two numbers between the same thresholds may fare differently."""
        return self._is_all_alone or self.options.maxent

    def _settled_by_rules(self, case: _Case) -> Decision | None:
        ruling = self._contest.ruling(case) if self._has_contest else None
        return None if ruling is None or ruling.to_keep else self._plain(ruling)

    def _plainly_ruled(self, ruling: Ruling) -> Decision | None:
        """None where the strict statements behind the deciding rule depend on the row."""
        if ruling.tied:
            labels = self._reasoner.base.labels
            one, other, *more = ruling.tied
            rules = labels(sorted((*one, *other, *(index for side in more for index in side))))
            return Decision("open", rules, tie=Tie(labels(one), labels(other)))
        if ruling.premise is None:
            return Decision()
        condition = as_written(self._rules[ruling.premise]).antecedent
        if (names := self._definitions.plain_grounds(condition)) is None:
            return None
        return self._ruled(ruling, [self._declarations[name] for name in names])

    def _ruled(self, ruling: Ruling, grounds: list[int], is_derived: bool = False) -> Decision:
        """The decision of a ruling that names a value. With `is_derived`, O and P infer it too."""
        assert ruling.premise is not None
        traits, rule = self._traits, self._rules[ruling.premise]
        is_derived = is_derived or bool(rule.strict)
        if not (is_derived or (traits.extends_z and (ruling.in_z or not traits.within_z))):
            return Decision()
        labels = self._reasoner.base.labels(sorted([*grounds, ruling.premise]))
        is_doubtful = ruling.by_rank_alone and not is_derived
        found = Decision("entailed", self._named(labels), ruling.value, by_rank_alone=is_doubtful)
        if ruling.in_z and rule.lower is not None:
            system = traits if traits.within_z else SystemP if is_derived else SystemZ
            found.bound, found.bound_from = rule.lower, system.name
            found.worth = SYSTEMS[system.name].promise
        return found

    def _slowly(self, block: "_Block", place: int, case: _Case, is_alone: bool) -> Decision:
        row = int(block.rows[place])
        ruling = self._ruling(case) if self._has_contest and not self._is_all_alone else None
        found = None
        if not is_alone:
            found = self._settled(case) or self._excluded(block, place, case)
            found = found or self._of_group(block, place, case, ruling)
        elif ruling and ruling.in_z and not ruling.to_keep and not self._closed:
            condition = as_written(self._rules[ruling.premise or 0]).antecedent
            if set(conjuncts(block.cases.given(row))) == set(conjuncts(condition)):
                is_possible = not block.bearings.is_contradicted[place]
                found = self._ruled(ruling, [], is_derived=True) if is_possible else None
        if found is None:
            is_loose = block.is_loose[place] and not self._is_exact
            given = conj(block.cases.cell(row), _MORE) if is_loose else block.cases.given(row)
            found = self._alone(given)
        if self.options.maxent and found.state != UNKNOWN:
            query = Conditional(self.case_of(block.cases, row), self.choices[found.state])
            return replace(found, maxent=maxent_estimate(self.kb, Query.of(query)))
        return found

    def case_of(self, cases: Cases, row: int) -> Formula:
        """All that a row says, and that `closed` adds to it."""
        given = cases.given(row)
        return closed(self.kb.reasoner_for(given), given) if self._closed else given

    def _excluded(self, block: "_Block", place: int, case: _Case) -> Decision | None:
        """The decision of a row that clashing defaults rule out. No other default matters to it."""
        bearings = self._contest.bearings
        if self.is_contestable or not self._reasoner.has_clashes:
            return None
        infinite = tuple(position for position in case if bearings[position].rank == math.inf)
        if not any(
            b.applies and not b.statement.strict for b in map(bearings.__getitem__, infinite)
        ):
            return None
        key = _EXCLUDED, infinite, block.states[place, self._columns(infinite)].tobytes()
        if key not in self._groups:
            found = self._asked_with_group(block.bearings.case(place), infinite)
            _remember(self._groups, key, found if found and found.verdict in _EXCLUDED else None)
        return self._groups[key]

    def _of_group(
        self, block: "_Block", place: int, case: _Case, ruling: Ruling | None
    ) -> Decision | None:
        """None if the row has to be asked alone after all."""
        key = case, block.states[place, self._columns(case)].tobytes()
        if key not in self._groups:
            given = block.bearings.case(place)
            found = ruling and self._confirmed(ruling, given, block.states[place])
            found = found or self._asked_with_group(given, case)
            _remember(self._groups, key, found)
        return self._groups[key]

    def _confirmed(self, ruling: Ruling, given: Formula, states: Array) -> Decision | None:
        """The decision of a ruling that needs the solver, for its gaps or for its grounds."""
        assert ruling.premise is not None
        reasoner, query = self._reasoner, Conditional(given, self.choices[ruling.value])
        with reasoner.working():
            encoding, solver = reasoner.encoding, reasoner.encoding.solver
            if ruling.to_keep and not solver.solve(
                reasoner.possible()
                + solver.literals(query.verified)
                + encoding.each_holding(ruling.to_keep)
            ):
                return None
            plain = self._plain(ruling._replace(to_keep=()))
            found = plain or self._ruled(
                ruling, self._strict_grounds(ruling.premise, query, states)
            )
            if not ruling.to_keep or found.state == UNKNOWN:
                return found
            facts = assumed_facts(reasoner, query, self.options.system, [ruling.premise])
            return replace(found, assumed_facts=list(map(str, islice(facts, MOST_ASSUMED))))

    def _strict_grounds(self, premise: int, query: Conditional, states: Array) -> list[int]:
        """The strict statements by which a rule applies."""
        columns = self._places(
            self._definitions.linked(self._rules[premise].conditional.antecedent)
        )
        if (key := (premise, states[columns].tobytes())) not in self._grounds:
            oracle = self._reasoner.classical(query)
            numbers = [i for n, i in self._declarations.items() if self._is_number(n)]
            core = oracle([*self._definitions.premises, premise], []).premises
            fixed = [premise, *numbers]
            _remember(
                self._grounds, key, minimal([i for i in core if i not in fixed], oracle, fixed)
            )
        return self._grounds[key]

    def _asked_with_group(self, given: Formula, case: _Case) -> Decision | None:
        options = CaseOptions(self.options.system)
        found = self._decision(options.conclusions(self.kb, conj(given, _MORE), self.target))
        if self._closed and found.verdict in _EXCLUDED:
            return None
        bearing = {self._contest.bearings[position].statement.label for position in case}
        named = map(self.kb.base.by_label.__getitem__, found.premises)
        return found if all(rule.strict or rule.label in bearing for rule in named) else None

    def _asked_alone(self, given: Formula) -> Decision:
        options = replace(self.options, maxent=False)
        return self._decision(options.conclusions(self.kb, given, self.target))

    def _decision(self, case: Conclusions) -> Decision:
        if case.impossible or case.arrow_clash:
            verdict = "impossible" if case.impossible else "clash"
            return Decision(verdict, self._named(case.ruled_out_by))
        if len(self.choices) == 1:
            return Decision("entailed", [self.target], 0)
        for each in case.standing:
            if each.found.formula in self.choices:
                is_plain = each.support.is_best and not (each.numbers or self.options.inherited)
                return Decision(
                    "entailed",
                    self._named(each.premises),
                    self.choices.index(each.found.formula),
                    each.bound,
                    each.bound_from,
                    each.worth,
                    each.by_rank_alone,
                    each.assumed_facts,
                    answer=None if is_plain else each,
                )
        for each in case.refuted:
            assert each.numbers is not None
            return Decision("refuted", self._named(each.numbers.premises), answer=each)
        if case.open:
            tied = {label for each in case.open for label in each.tie.rules}
            rules = [rule.label for rule in self._rules if rule.label in tied]
            return Decision("open", rules, depends_on=case.depends_on, tie=case.open[0].tie)
        return Decision(depends_on=case.depends_on, partial=case.standing)

    def _are_alone(self, block: "_Block", shown: list[_Case]) -> Array:
        if self._is_all_alone:
            return np.ones(len(shown), bool)
        is_alone = block.bearings.is_contradicted.copy()
        candidates = np.flatnonzero(~block.is_loose)
        if len(candidates) and self._witnesses is None:
            levels = self._reasoner.partition.unspelt_witnesses
            worlds = (world() for level in levels for world, _ in level)
            self._witnesses = np.unique(states_in(block.cases, worlds), axis=0)
        columns = np.ascontiguousarray(block.states.T)
        for witness in self._witnesses if len(candidates) and self._witnesses is not None else ():
            fitting = candidates
            for column, state in zip(columns, witness, strict=True):
                own = column[fitting]
                if not len(fitting := fitting[(own == state) | (own == UNKNOWN)]):
                    break
            is_alone[fitting] = True
        if self.is_contestable:
            is_alone |= ~(block.is_loose | self._have_doubles(block, shown))
        return is_alone

    def _have_doubles(self, block: "_Block", shown: list[_Case]) -> Array:
        """For each row, whether another row of its group contradicts it in some column."""
        numbers: dict[object, int] = {}
        keys = (
            (case, states[self._columns(case)].tobytes())
            for case, states in zip(shown, block.states, strict=True)
        )
        groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
        doubled = np.zeros(len(groups), bool)
        for states in block.states.T:
            is_known = states != UNKNOWN
            pairs = np.unique(np.stack([groups, states])[:, is_known], axis=1)
            doubled |= is_known & (np.bincount(pairs[0], minlength=len(groups))[groups] > 1)
        return doubled

    def _columns_of(self, case: _Case) -> list[int]:
        """The columns in which the rows of a group agree."""
        return sorted(set[int]().union(*map(self._columns_bearing, case)))

    @cached
    def _columns_bearing(self) -> Callable[[int], list[int]]:
        @lru_cache(None)
        def columns(position: int) -> list[int]:
            bearing, definitions = self._contest.bearings[position], self._definitions
            condition, result = as_written(bearing.statement).sides
            is_plain = bearing.applies and definitions.plain_grounds(condition) is not None
            return self._places(definitions.linked(TRUE if is_plain else condition, result))

        return columns

    def _places(self, names: set[str]) -> list[int]:
        return [place for place, name in enumerate(self._fields) if name in names]

    @cached
    def _declarations(self) -> dict[str, int]:
        return {rule.declares.name: i for i, rule in enumerate(self._rules) if rule.declares}

    def _is_number(self, name: str) -> bool:
        return isinstance(self.kb.base.attributes[name], Numeric)

    def _named(self, labels: list[str]) -> list[str]:
        rules = self.kb.base.by_label
        return [label for label in labels if not isinstance(rules[label].declares, Numeric)]


class _Block:
    """Some rows of a chunk, few enough to hold each atom's truth in all of them."""

    def __init__(
        self, cases: Cases, rows: Array, definitions: Definitions, false: Sequence[str]
    ) -> None:
        self.cases, self.rows = cases, rows
        self.bearings = Bearings(cases, rows, definitions, false)
        self.states = np.zeros((len(rows), len(cases.fields)), np.int32)
        self.is_loose = np.zeros(len(rows), bool)
        for place, field in enumerate(cases.fields):
            self.states[:, place] = field.by_row[rows]
            self.is_loose |= field.is_loose()[rows]


def _remember(known: dict[object, _Kept], key: object, value: _Kept) -> None:
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known[key] = value
