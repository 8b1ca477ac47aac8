"""The inherited interval of a query, with what it assumes."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple, NoReturn

from amplia.api.probabilities.bounds import Bounds, Tolerance, read_tolerance
from amplia.grammar.queries import Query
from amplia.logic.concurrency import cached
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.reasoner import Reasoner
from amplia.probability.checker.constraints import End
from amplia.probability.inherited.case import InheritedInterval, TooManyChoices, inheritance_of
from amplia.probability.refutation import NumberCheck
from amplia.probability.tight.forcing import Forced
from amplia.probability.tight.rounding import widened
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import Interval

IntervalWorth = Literal["guaranteed", "assumed", "undetermined"]


class Alternative(NamedTuple):
    """One way out of the ties: the tied rules that it carries over, and the interval under it."""

    carried: list[str]
    lower: Fraction
    upper: Fraction


class InheritedBounds(Bounds):
    """The range of a query's probability once the rules are carried over to its antecedent.

    It lies within the tight interval. Where ties leave too many choices, `InputError` is raised.

    >>> import amplia
    >>> found = amplia.load("examples/birds.kb").bounds("penguin => wings", inherited=True)
    >>> float(found.lower), found.assumed, found.set_aside
    (0.9405, ['wings'], ['flight'])
    """

    kind = "inherited"

    def __init__(self, reasoner: Reasoner, query: Query, tolerance: Tolerance = 0) -> None:
        wider = widened(reasoner.stated, read_tolerance(tolerance))
        self._reasoner = reasoner if wider is reasoner.stated else Reasoner(wider)
        super().__init__(reasoner.stated, query, tolerance)

    def _search(self) -> tuple[Interval | InheritedInterval | Maximum, list[Forced]]:
        case = inheritance_of(self._reasoner, self.query.antecedent)
        if not case.is_possible:
            return super()._search()
        return case.interval(self.query.conditional.consequent), []

    @property
    def _inherited(self) -> InheritedInterval | None:
        """None if the antecedent is impossible."""
        return self._found if isinstance(self._found, InheritedInterval) else None

    @cached
    def check(self) -> NumberCheck:
        """What it says to a yes."""
        return NumberCheck(self.base, self.query.conditional, self._inherited)

    @property
    def guaranteed(self) -> bool:
        """Whether it is the tight interval, and so holds in every distribution."""
        return self.check.is_guaranteed

    @property
    def worth(self) -> IntervalWorth | None:
        """`guaranteed` or `assumed`; `undetermined` from 0 to 1; None without an interval."""
        if self.lower == 0 and self.upper == 1:
            return "undetermined"
        return None if self.lower is None else "guaranteed" if self.guaranteed else "assumed"

    @property
    def assumed(self) -> list[str]:
        """The labels of the rules on whose being carried over the ends rest."""
        return self.base.labels(self._inherited.assumed) if self._inherited else []

    @property
    def set_aside(self) -> list[str]:
        """Those of the rules, linked to the query, that some choice does not carry over."""
        return self.base.labels(self._inherited.set_aside) if self._inherited else []

    @cached
    def set_aside_by(self) -> dict[str, list[str]]:
        """For each of those, the rules beside which it cannot be carried over."""
        found, labels = self._inherited, self.base.labels
        return {labels([r])[0]: labels(found.rivals(r)) for r in found.set_aside} if found else {}

    def effects_in_case(self, label: str) -> list[str]:
        """The parts of the case to which a rule is not carried over, as they are its effects."""
        found = self._inherited
        return list(map(str, found.case.effects_of(self.base.by_label[label]))) if found else []

    @property
    def tied(self) -> list[str]:
        """Those of the rules that some choices carry over, and others do not."""
        return self.base.labels(self._inherited.tied) if self._inherited else []

    @property
    def choices(self) -> list[Alternative]:
        """The choices that bear on the query. Without a tie there is one."""
        if (found := self._inherited) is None:
            return []
        return [
            Alternative(self.base.labels([r for r in found.tied if r not in left_out]), *ends)
            for left_out, ends in found.ends_by_choice.items()
        ]

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence that the interval is exact under the assumptions, which it lists.

        >>> import amplia
        >>> found = amplia.parse("bird => fly >= 0.9").bounds("bird & red => fly", inherited=True)
        >>> amplia.check(found.certificate()).choices
        (('1',),)
        """
        from amplia.probability.inherited.certificate import inherited_certificate

        with time_limit(timeout):
            found = self._inherited
            return inherited_certificate(found) if found else super().certificate()

    def symbolic(self, *, timeout: float | None = None) -> NoReturn:
        """There are no formulas for it."""
        raise InputError("an inherited interval has no formula, as its choices turn on the numbers")

    @cached
    def _solved(self) -> list[Interval]:
        solved = self._inherited.solved(self.base) if self._inherited else {}
        return [interval for _, interval in solved.values()]

    def _attaining(self, end: End, wanted: str) -> Maximum:
        attaining = (each for each in self._solved if each.bound(end) == getattr(self, end))
        interval = next(attaining, None)
        return super()._attaining(end, wanted) if interval is None else interval.maxima[end]


def inherited_or_cause(reasoner: Reasoner, query: Query) -> InheritedBounds | InputError:
    """The interval that stands beside a verdict, or why there is none. The verdict stays."""
    try:
        return InheritedBounds(reasoner, query)
    except (TooManyChoices, Unsatisfiable) as error:
        return error
