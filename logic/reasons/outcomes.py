"""The outcome for one subject, over all complete cases at once.

A complete case sets every fixed atom. Its outcome is the set of values that the subject has in its
most normal worlds, and is decided if that is one value. That a value is among them takes one such
world. That it is not is a claim about all of them, which is refined by counterexamples in turn:
when a change of some atoms gives a most normal world with the value, a clause demands of every case
that the same change give an impossible or a beaten world. This is the expansion of Janota and
others' RAReQS, one quantifier further in than `circumscription`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from amplia.logic.concurrency import cached
from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    TruthTable,
    World,
    atom,
    conj,
    conjuncts,
    disj,
    neg,
    opposite,
)
from amplia.logic.reasons.arguments import Undecided
from amplia.logic.reasons.circumscription import Circumscription, RefiningSolver, WorldTerm
from amplia.logic.reasons.subjects import as_written, premises_concluding
from amplia.logic.solving.maxsat import minimise
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.systems.z import RankOrder

_MANY_VALUES, _MOST_ALTERNATIVES, _MOST_PARTS = 16, 12, 40


def values_of(base: Base, subject: str) -> list[Formula]:
    """What a subject can be: true or false, one of its values, or in one of its ranges."""
    attribute = base.attributes.get(subject)
    if attribute is None:
        return [atom(subject), neg(atom(subject))]
    if isinstance(attribute, Categorical):
        return list(map(attribute.has, attribute.values))
    return [_between(*ends) for ends in pairwise(_thresholds(attribute))]


def _thresholds(number: Numeric) -> list[Formula]:
    """For each cell of a number, that it lies there or above; and then `false`."""
    cuts = {cell: cut for cut, cell in number.cells.items()}
    return [TRUE, *(number.compared(relation, value) for value, relation in cuts.values()), FALSE]


def _between(lower: Formula, upper: Formula) -> Formula:
    return conj(*conjuncts(lower), *conjuncts(opposite(upper)))


def outcome_formula(base: Base, subject: str, outcome: Collection[Formula]) -> Formula:
    """That a subject has one of these values, briefly."""
    values, attribute = values_of(base, subject), base.attributes.get(subject)
    taken = [position for position, value in enumerate(values) if value in outcome]
    if len(taken) == len(values) > 1:
        return TRUE
    if isinstance(attribute, Categorical):
        return attribute.among([attribute.values[position] for position in taken])
    if attribute is None:
        return values[taken[0]]
    breaks = [pair for pair in pairwise([-2, *taken, len(values) + 1]) if pair[1] > pair[0] + 1]
    ends = _thresholds(attribute)
    return disj(*(_between(ends[one[1]], ends[other[0] + 1]) for one, other in pairwise(breaks)))


class NormalPair:
    """Two most normal worlds of one complete case, within a solver that may hold others."""

    def __init__(
        self,
        solver: RefiningSolver,
        order: RankOrder,
        fixed: Mapping[str, int],
        case: Formula = TRUE,
    ) -> None:
        self.solver, self.ranked, self.base = solver, order.ranked, order.ranked.base
        self.worlds = Circumscription(solver, order, fixed, case)
        self.first, self.second = self.worlds.normal_world(), self.worlds.normal_world()
        self.alternatives: list[tuple[WorldTerm, int]] = []
        """Worlds that were most normal in some case, each with a literal for where it is not."""

    @cached
    def concluding(self) -> dict[str, set[int]]:
        return premises_concluding(self.base)

    def finds_alternative(self, model: Model, wanted: list[int], source: WorldTerm) -> bool:
        """Whether the second world of a model's case can meet some assumptions. If so, note how.

        As much of it as can be is copied from the source, and as much of the rest from the first.
        """
        solver, worlds, first, second = self.solver, self.worlds, self.first, self.second
        copied = {name: source.atoms[name] for name in source.atoms if name in first.atoms}
        start = WorldTerm(solver, {**first.atoms, **copied, **worlds.fixed}, [])
        assumptions = [*first.pinning(world := first.world(model)), *wanted]
        solver.prefer(unchanged := second.pinning(start.world(model)))
        with solver.checking(worlds.check):
            if not solver.solve(assumptions):
                return False
            other = second.world(solver.least(assumptions, solver.model(), [-u for u in unchanged]))
        constants = worlds.setting(world, other)
        setting = {name: each for name, each in start.atoms.items() if each != first.atoms[name]}
        for name in worlds.setting(start.world(model), other):
            setting[name] = constants.get(name, first.atoms[name])
        term, is_possible, touched = worlds.changed(first, setting)
        table, rules = TruthTable.of_worlds([world, other]), self.base.statements
        if all(table[rules[index].conditional.falsified] in (0, 3) for index in touched):
            # What falsifies no more than a most normal world is one too, which spares a rival.
            pairs = ((term.falsifying[index], -first.falsifying[index]) for index in touched)
            is_beaten = solver.any_of(map(solver.all_of, pairs))
        else:
            is_beaten = worlds.beats(worlds.possible_world(), term)
        self.alternatives.append((term, solver.any_of([-is_possible, is_beaten])))
        return True


class SubjectOutcome:
    """Literals about one subject's outcome in the case of a pair. Solve under its checks."""

    def __init__(self, pair: NormalPair, subject: str) -> None:
        self.pair, self.subject, self._solver = pair, subject, pair.solver
        self._names = pair.base.atoms_by_subject.get(subject, [])
        self.values = values_of(pair.base, subject)
        self._met: dict[int, int] = {}
        self.is_open = self._differ(pair.first, pair.second)
        """True only where the outcome has several values, of which the two worlds show two."""
        self.is_decided = self._claim()
        """True only where it has the first world's value alone."""
        self._lacking: dict[int, WorldTerm] = {}
        self._deciding: dict[WorldTerm, dict[int | None, int]] = {}

    def lacks(self, source: WorldTerm) -> int:
        """A literal that is true only where the value of another world is not in the outcome."""
        self._lacking[claim := self._claim()] = source
        self._solver.add([-claim, self._differ(self.pair.first, source)])
        self._catch_up()
        return claim

    def value(self, term: WorldTerm, model: Model) -> Formula:
        """The value in one world."""
        table = TruthTable.of_worlds([[name for name in self._names if term.atoms[name] in model]])
        return next(value for value in self.values if table[value])

    def deciding(self, term: WorldTerm) -> dict[int | None, int]:
        """For each rule about the subject, a literal for its being the highest that is verified.

        Of equals that is the first. Under None is the literal for there being none.
        """
        if term in self._deciding:
            return self._deciding[term]
        base, rank_of = self.pair.base, self.pair.ranked.partition.rank_of
        rules = self.pair.concluding.get(self.subject, ())
        found: dict[int | None, int] = {}
        none = ALWAYS
        for index in sorted(rules, key=lambda i: (i in rank_of, -rank_of.get(i, 0), i)):
            verified = term.literal(as_written(base.statements[index]).verified)
            found[index] = self._solver.all_of([none, verified])
            none = self._solver.all_of([none, -verified])
        return self._deciding.setdefault(term, found | {None: none})

    def check_lacking(self, model: Model) -> bool:
        """Whether the values that a model says are lacking do. Its worlds are most normal."""
        pair = self.pair
        for claim, source in self._lacking.items():
            if claim in model:
                wanted = pair.second.pinning(source.world(model), self._names)
                if pair.finds_alternative(model, wanted, source):
                    self._catch_up()
                    return False
        return True

    def check_decided(self, model: Model) -> bool:
        """The same for its claim that the outcome is decided."""
        pair = self.pair
        if self.is_decided in model:
            wanted = [-pair.second.literal(self.value(pair.first, model))]
            if pair.finds_alternative(model, wanted, pair.first):
                self._catch_up()
                return False
        return True

    def _catch_up(self) -> None:
        """Hold each claim against the alternatives that it has not met."""
        first, alternatives = self.pair.first, self.pair.alternatives
        for claim, met in self._met.items():
            source = self._lacking.get(claim)
            for term, is_out in alternatives[met:]:
                is_harmless = self._differ(term, source) if source else -self._differ(term, first)
                self._solver.add([-claim, is_harmless, is_out])
            self._met[claim] = len(alternatives)

    def _claim(self) -> int:
        self._solver.prefer([-(claim := self._solver.fresh())])
        self._met[claim] = 0
        return claim

    def _differ(self, one: WorldTerm, other: WorldTerm) -> int:
        pairs = ((one.atoms[name], other.literal(atom(name))) for name in self._names)
        return self._solver.any_of(self._solver.differing(a, b) for a, b in pairs if a != b)


class CompleteCases:
    """The outcomes of one base's complete cases, and how little of a case fixes its outcome."""

    def __init__(self, order: RankOrder, fixed: Iterable[str]) -> None:
        self.solver = solver = RefiningSolver()
        self.pair = NormalPair(solver, order, {name: solver.fresh() for name in fixed})
        self._outcomes: dict[str, SubjectOutcome] = {}
        self._probes: dict[str, tuple[WorldTerm, int]] = {}

    def about(self, subject: str) -> SubjectOutcome:
        """The literals about a subject."""
        if subject not in self._outcomes:
            self._outcomes[subject] = SubjectOutcome(self.pair, subject)
        return self._outcomes[subject]

    def outcome(self, subject: str, case: World) -> frozenset[Formula]:
        """The values of a subject in the most normal worlds of the case with these atoms true."""
        solver, first, about = self.solver, self.pair.first, self.about(subject)
        given, found = first.pinning(case, self.pair.worlds.fixed), set[Formula]()
        with solver.checking(self.pair.worlds.check):
            while solver.solve([*given, *(-first.literal(value) for value in found)]):
                found.add(about.value(first, solver.model()))
                found.update(self._interchangeable(about, first.world(solver.model())))
        return frozenset(found)

    def _interchangeable(self, about: SubjectOutcome, world: World) -> list[Formula]:
        """The values that a world could have and falsify no more. There may be thousands."""
        base, values = self.pair.base, about.values
        if len(values) < _MANY_VALUES or isinstance(base.attributes[about.subject], Numeric):
            return []
        columns = dict.fromkeys(world, (1 << len(values)) - 1)
        table = TruthTable(columns | {v.name: 1 << k for k, v in enumerate(values)}, len(values))
        own, harmless = next(k for k, v in enumerate(values) if v.name in world), table.everywhere
        for index in {index for value in values for index in base.mentions[value.name]}:
            falsified = table[base.statements[index].conditional.falsified]
            harmless &= table.everywhere if falsified >> own & 1 else ~falsified
        return [value for position, value in enumerate(values) if harmless >> position & 1]

    def needed(
        self,
        subject: str,
        outcome: frozenset[Formula],
        rule: Collection[int | None],
        kept: Sequence[Formula],
        others: Sequence[Formula],
    ) -> list[Formula]:
        """A minimal choice among the other parts of a complete case that fixes its outcome.

        If all parts also fix that one of these rules decides, so do those chosen and those kept.
        Where that search would be long, more are chosen than are needed.
        """
        solver, first, about = self.solver, self.pair.first, self.about(subject)
        escapes = [-solver.any_of(map(first.literal, outcome))]
        if len(outcome) > 1:
            probe, is_lacking = self._probe(about)
            escapes.append(solver.all_of([is_lacking, solver.any_of(map(probe.literal, outcome))]))
        deciding = about.deciding(first)
        otherwise = solver.any_of([*escapes, -solver.any_of(deciding[each] for each in rule)])
        given, parts = list(map(first.literal, kept)), {first.literal(f): f for f in others}
        most = len(self.pair.alternatives) + _MOST_ALTERNATIVES

        def check(model: Model) -> bool:
            if len(self.pair.alternatives) > most:
                raise Undecided
            return about.check_lacking(model)

        with suppress(Undecided), solver.checking(self.pair.worlds.check, check):
            if solver.solve([otherwise, *given, *parts]):
                solver.solve([otherwise := solver.any_of(escapes), *given, *parts])
            core = set(solver.core()).intersection(parts)
            if len(core) <= _MOST_PARTS:
                core = set(solver.minimal_core([otherwise, *given], list(parts)))
            return [parts[each] for each in parts if each in core]
        return list(others)

    def _probe(self, about: SubjectOutcome) -> tuple[WorldTerm, int]:
        """A term for any value of the subject, and the claim that the outcome lacks it."""
        if about.subject not in self._probes:
            names = self.pair.base.atoms_by_subject[about.subject]
            probe = WorldTerm(self.solver, {name: self.solver.fresh() for name in names}, [])
            attribute = self.pair.base.attributes.get(about.subject)
            self.solver.add([probe.literal(attribute.constraint if attribute else TRUE)])
            self._probes[about.subject] = probe, about.lacks(probe)
        return self._probes[about.subject]


def smallest_case(solver: Solver, fixed: Mapping[str, int], kind: list[int]) -> World | None:
    """A complete case that meets the assumptions, in which the fewest plain atoms are true."""
    plain = [(literal, 1) for name, literal in fixed.items() if subject_of(name) == name]
    if (optimum := minimise(solver, kind, plain)) is None:
        return None
    return frozenset(name for name, literal in fixed.items() if literal in optimum.model)


def described(base: Base, fixed: Iterable[str], case: World) -> tuple[list[Formula], list[Formula]]:
    """The parts of a complete case: the plain atoms that are true, and all that else it says."""
    true: list[Formula] = []
    others: list[Formula] = []
    table = TruthTable.of_worlds([case])
    for subject in dict.fromkeys(map(subject_of, fixed)):
        value = next(each for each in values_of(base, subject) if table[each])
        (true if value is atom(subject) else others).extend(conjuncts(value))
    return true, others


def case_formula(base: Base, parts: Collection[Formula]) -> Formula:
    """Parts of a case in the order of a reader: what holds, then what does not."""
    position = {subject: index for index, subject in enumerate(base.atoms_by_subject)}

    def place(part: Formula) -> tuple[bool, bool, int, bool]:
        name = (opposite(part) if part.op == "not" else part).name
        is_plain = subject_of(name) == name
        return is_plain, is_plain and part.op == "not", position[subject_of(name)], part.op == "not"

    return conj(*sorted(parts, key=place))
