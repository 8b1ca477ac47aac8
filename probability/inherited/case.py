"""The inherited intervals of one case. All that is asked about it shares the work."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from amplia.logic import limits
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, conj, opposite
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.support import Attempt, minimal
from amplia.probability.checker.assumptions import assumption, is_uncertain
from amplia.probability.checker.constraints import numbered, possibility
from amplia.probability.inherited.choices import Choices, Rules
from amplia.probability.inherited.conflicts import Crowded, Parts, Settled
from amplia.probability.inherited.order import Order
from amplia.probability.inherited.premises import Reduction, Setting
from amplia.probability.inherited.programs import Ceilings, Programs, ends_of
from amplia.probability.inherited.signature import Signature
from amplia.probability.tight.search.program import Program

_FEW_CHOICES = 4
_NAMED_RULES = 6


class TooManyChoices(InputError):
    """Ties leave more ways to carry the rules over to a case than the limit allows."""


class ChoiceEnds(NamedTuple):
    """The interval under the choices that leave out these of the tied assumptions."""

    left_out: Rules
    ceilings: Ceilings

    def assumed(self, ends: Iterable[int]) -> tuple[int, ...]:
        """The rules on whose assumptions these ends rest."""
        grounds = (premise for end in ends for premise in self.ceilings[end].grounds())
        return tuple(sorted({premise.rule for premise in grounds if premise.role != "stated"}))


class Inheritance:
    """The rules of a base, carried over to one case. Any thread may use it.

    The reasoner's base must cover the thresholds of the case, and of all that is asked.
    """

    def __init__(self, reasoner: Reasoner, given: Formula) -> None:
        self.base, self.given = reasoner.stated, given
        self._order, self._signature = _shared_by_cases(reasoner)

    @cached
    def is_possible(self) -> bool:
        """Whether some distribution meets the base, and gives the case a positive probability."""
        if not self.reduction.allows(self.given):
            return False
        setting, programs = self._tight
        cores = programs.locality.cores()
        return all(programs.possibility(setting.given, core, Rules())[0].value for core in cores)

    def interval(self, formula: Formula) -> "InheritedInterval":
        """The formula's interval, if the case is possible. It may raise `TooManyChoices`."""
        try:
            try:
                return self._interval(self._plain, formula)
            except Crowded:
                if self._plain.limit == limits.INHERITED_CHOICES:
                    raise
                return self._interval(self._thorough, formula)
        except Crowded as crowded:
            labels = self.base.labels(sorted(crowded.tied))
            named = ", ".join(labels[:_NAMED_RULES] + ["..."] * (len(labels) > _NAMED_RULES))
            raise TooManyChoices(
                f"ties among {len(labels)} rules ({named}) leave more than "
                f"{limits.INHERITED_CHOICES} ways to carry them over to this case, which is the "
                "limit for an inherited interval; say more of the case, or settle some ties"
            ) from None

    def tight(self, formula: Formula) -> tuple[Fraction, Fraction]:
        """The tight interval, by the same shortcuts, if the case is possible."""
        setting, programs = self._tight
        return ends_of(programs.ceilings(setting.settled[formula], Rules()))

    def assumption(self, rule: int) -> Statement:
        """The rule as it is carried over."""
        return assumption(self.base.statements[rule], self.reduction.contexts[rule])

    @cached
    def reduction(self) -> Reduction:
        """The premises that bear on the case."""
        return Reduction(self.base, self._signature, self.given)

    def _interval(self, parts: Parts, asked: Formula) -> "InheritedInterval":
        formula = parts.setting.settled[asked]
        if parts.setting.given is not TRUE:
            # Here a formula costs a program over the case's own extract, unless logic settles it.
            for value, denial in (TRUE, opposite(asked)), (FALSE, asked):
                if not self.reduction.allows(conj(self.given, denial)):
                    formula = value
        return InheritedInterval(self, asked, *parts.outcomes(formula))

    @cached
    def _tight(self) -> tuple[Setting, Programs]:
        setting, choices = self.reduction.tight(), Choices([], self._order.precedes, 1)
        return setting, Programs(setting.premises, setting.given, self._signature, choices)

    @cached
    def _plain(self) -> Parts:
        """Where premises that reach outside the case link many ties, it pays to be thorough."""
        setting = self.reduction.inherited()
        limit = limits.INHERITED_CHOICES if setting.given is TRUE else _FEW_CHOICES
        return Parts(setting, self._signature, self._order.precedes, limit)

    @cached
    def _thorough(self) -> Parts:
        setting = self.reduction.inherited(thorough=True)
        return Parts(setting, self._signature, self._order.precedes, limits.INHERITED_CHOICES)


class InheritedInterval:
    """The range of one formula's probability. Rules are given by their positions in the base."""

    def __init__(
        self, case: Inheritance, formula: Formula, part: Settled, found: dict[Rules, Ceilings]
    ) -> None:
        self.case, self.formula, self._part = case, formula, part
        self.outcomes = list(map(ChoiceEnds._make, found.items()))
        lowers, uppers = zip(*map(ends_of, found.values()), strict=True)
        self.lower: Fraction = min(lowers)
        self.upper: Fraction = max(uppers)

    @cached
    def narrowed(self) -> list[int]:
        """The ends, 0 and 1, that are not those of the tight interval."""
        doubtful = [end for end in (0, 1) if all(o.ceilings[end].assumes for o in self.outcomes)]
        tight = self.case.tight(self.formula) if doubtful else ()
        return [end for end in doubtful if tight[end] != (self.lower, self.upper)[end]]

    @cached
    def assumed_by_choice(self) -> list[tuple[int, ...]]:
        """For each choice that differs in them, the rules on whose assumptions the ends rest."""
        return sorted({outcome.assumed(self.narrowed) for outcome in self.outcomes})

    @property
    def assumed(self) -> list[int]:
        """Those of all choices. There are none just if it is the tight interval."""
        return sorted(set[int]().union(*self.assumed_by_choice))

    @cached
    def tied(self) -> list[int]:
        """The rules that bear on it, and that some choices carry over and others do not."""
        every = [outcome.left_out for outcome in self.outcomes]
        return sorted(frozenset.union(*every) - frozenset.intersection(*every))

    @cached
    def set_aside(self) -> list[int]:
        """The rules that could apply to the case, and that some choice does not carry over."""
        case, dropped = self.case, self._part.programs.choices.dropped
        return [
            rule
            for rule in sorted(set(dropped).union(*(each.left_out for each in self.outcomes)))
            if case.reduction.contexts[rule] is not TRUE
            and case.reduction.allows(case.assumption(rule).conditional.antecedent)
        ]

    def rivals(self, rule: int) -> list[int]:
        """Rules that together set this one aside, each of them needed.

        What is certain goes without saying, unless it does so alone.
        """
        case, conflict = self.case, self._part.programs.choices.conflict_of(rule)
        statements, own = case.base.statements, len(case.base.statements)
        carried = [rule, *sorted(conflict - {rule})]
        base = Base((*statements, *map(case.assumption, carried)))

        def attempt(premises: list[int], others: list[int]) -> Attempt:
            program = Program(base, sorted(premises))
            wanted = [base.statements[i].conditional.antecedent for i in premises if i >= own]
            found = (program.maximum(possibility(each)) for each in (*wanted, case.given))
            return Attempt(not all(maximum.value for maximum in found), premises)

        declared = [index for index in range(own) if statements[index].declares]
        certain = [i for i in numbered(case.base) if not is_uncertain(statements[i])]
        doubtful = [*sorted(self._part.conflicts[conflict]), *range(own + 1, len(base.statements))]
        found = minimal(doubtful, attempt, [*certain, own])
        found = found or minimal(sorted({*certain} - {*declared}), attempt, [*declared, own])
        return sorted({carried[index - own] if index > own else index for index in found})


@lru_cache(maxsize=4)
def _shared_by_cases(reasoner: Reasoner) -> tuple[Order, Signature]:
    return Order(reasoner), Signature(reasoner.stated)


@lru_cache(maxsize=4)
def inheritance_of(reasoner: Reasoner, given: Formula) -> Inheritance:
    """That of a case. Those of the last few cases are kept."""
    return Inheritance(reasoner, given)
