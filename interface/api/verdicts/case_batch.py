"""One case: the verdicts first, and then their inherited intervals for as long as there is time."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from amplia.api.core import BaseCore
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.api.verdicts.conclusions import Conclusion, Conclusions
from amplia.logic.deadline import given_up
from amplia.logic.errors import AmpliaError, AmpliaWarning, OutOfTime
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Conditional
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import Formula, atom, atoms_of, neg
from amplia.logic.reasons.subjects import subjects
from amplia.probability.refutation import PATIENCE_SECONDS

SLOW = "slow"
"""The kind of the step before which it is worth showing the verdicts alone."""
_MOMENT_SECONDS = 0.5


class CaseNumbers:
    """The inherited intervals of some conclusions, and of what else the numbers speak of."""

    def __init__(self, case: Conclusions) -> None:
        self._case, self._others = case, list(case.others)
        self._inferred = [
            each.beside(missing={**each.missing, "inherited": None})
            for each in (*case.standing, *case.refuted)
        ]
        self._cause: AmpliaError | None = None
        self.tasks = deque[Callable[[], None]]()
        """What is left to do. A task that is cut short can start afresh."""
        self.tasks += (partial(self._add, index) for index in range(len(self._inferred)))
        self.tasks += (partial(self._add_other, each) for each in _unconcluded(case))

    def result(self) -> Conclusions:
        """The case with what has been found."""
        return self._case.revised(
            self._inferred, others=[*self._others], others_missing=self._cause
        )

    def give_up(self, cause: OutOfTime) -> None:
        """Leave the other intervals unknown. The tight ones then say what the numbers refute."""
        self._cause = cause
        self._inferred = [
            e.with_interval(e.missing.get("inherited") or cause) for e in self._inferred
        ]
        due = (index for index, each in enumerate(self._inferred) if "numbers" in each.missing)
        self.tasks = deque(partial(self._check, index) for index in due)

    def _add(self, index: int) -> None:
        self._inferred[index] = self._checked(self._inferred[index].with_interval())

    def _check(self, index: int) -> None:
        self._inferred[index] = self._checked(self._inferred[index])

    @staticmethod
    def _checked(each: Conclusion) -> Conclusion:
        missing = {kind: why for kind, why in each.missing.items() if kind != "numbers"}
        return each.beside(missing=missing).checked()

    def _add_other(self, formula: Formula) -> None:
        from amplia.api.probabilities.inherited import inherited_or_cause
        from amplia.probability.inherited.case import inheritance_of

        case, conditional = self._case, Conditional(self._case.given, formula)
        reduction = inheritance_of(case.reasoner, case.given).reduction
        if subjects(formula) <= subjects(case.given) and reduction.plainly_settles(formula):
            return
        query = replace(case.case, conditional=conditional, text=str(conditional))
        if isinstance(found := inherited_or_cause(case.reasoner, query), AmpliaError):
            self._cause = found
        elif found.worth in ("guaranteed", "assumed"):
            self._others.append(found)


def with_intervals(case: Conclusions) -> Conclusions:
    """The case with all its intervals, however long they take."""
    if not case.reasoner.stated.has_numbers:
        return case
    numbers = CaseNumbers(case)
    for task in numbers.tasks:
        task()
    return numbers.result()


def _unconcluded(case: Conclusions) -> Iterator[Formula]:
    """The atoms of the rules, less those that are concluded, or whose attribute's value is."""
    base, concluded = case.reasoner.stated, [each.found.formula for each in case.standing]
    values = subjects(*(each for each in concluded if each.op == "atom"))
    settled = {name for name in values if isinstance(base.attributes.get(name), Categorical)}
    inferred = (*concluded, *(each.found.formula for each in case.refuted))
    said = set(atoms_of(each for each in inferred if each.op != "or"))
    withheld = set(case.withheld)  # The case must first say more.
    rules = () if case.impossible else (each for each in base.statements if not each.declares)
    for name in atoms_of(side for each in rules for side in each.conditional.sides):
        subject = subject_of(name)
        is_open = name not in said and subject not in settled and case.about in (None, subject)
        if is_open and withheld.isdisjoint(map(str, (atom(name), neg(atom(name))))):
            yield atom(name)


class CaseBatch(Batch[Conclusions | None]):
    """Unless it is `patient`, it gives up on the intervals after ten seconds."""

    def __init__(
        self,
        base: BaseOpener,
        conclude: Callable[[BaseCore, bool], Conclusions],
        inherited: bool,
        patient: bool,
    ) -> None:
        super().__init__(base)
        self._conclude, self._inherited, self._patient = conclude, inherited, patient
        self._verdicts: Conclusions | None = None
        self._numbers: CaseNumbers | None = None
        self.has_given_up = False

    def result(self) -> Conclusions | None:
        if self._numbers and self.stopped_by:
            self._numbers.give_up(OutOfTime("the work was stopped"))
        return self._numbers.result() if self._numbers else self._verdicts

    def conclusions(self, timeout: float | None) -> Conclusions:
        """The verdicts with as many intervals as there is time for. Without verdicts it raises."""
        found = self.run(timeout)
        if found is None or isinstance(self.stopped_by, KeyboardInterrupt):
            raise self.stopped_by or OutOfTime
        if self.has_given_up or self.stopped_by:
            warnings.warn("some inherited intervals took too long", AmpliaWarning, stacklevel=3)
        return found

    def steps(self) -> Iterator[Activity]:
        yield Activity(0, None, "verdicts")
        is_wanted = self._inherited and self.kb.base.has_numbers
        self._verdicts = self._conclude(self.kb, not is_wanted)
        if not is_wanted:
            return
        self._numbers = numbers = CaseNumbers(self._verdicts)
        total = len(numbers.tasks)
        yield from self._within(_MOMENT_SECONDS, numbers, total)
        if numbers.tasks:
            yield Activity(total - len(numbers.tasks), total, SLOW)
            yield from self._within(None if self._patient else PATIENCE_SECONDS, numbers, total)
        if numbers.tasks:
            self.has_given_up = True
            numbers.give_up(OutOfTime())
            yield from self._within(PATIENCE_SECONDS, numbers, total)

    @staticmethod
    def _within(seconds: float | None, numbers: CaseNumbers, total: int) -> Iterator[Activity]:
        start = time.monotonic()
        while numbers.tasks:
            yield Activity(total - len(numbers.tasks), total, "inherited")
            left = seconds and seconds - (time.monotonic() - start)
            if (left is not None and left <= 0) or given_up(left, numbers.tasks[0]):
                return
            numbers.tasks.popleft()
