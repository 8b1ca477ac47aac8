"""The tight interval of a query, with its evidence."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from amplia.api.probabilities.conflicts import require_satisfiable
from amplia.api.probabilities.maxent import IMPOSSIBLE, ForcedZero
from amplia.api.result import TableResult, view_of
from amplia.files.cells import ratio
from amplia.grammar.queries import Query
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base
from amplia.logic.language.formula import World
from amplia.probability.checker.constraints import ENDS, End
from amplia.probability.tight.forcing import Forced, forced_antecedents, forced_by
from amplia.probability.tight.rounding import widened
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import (
    Interval,
    distribution_json,
    distribution_of,
    program_of,
)

if TYPE_CHECKING:
    from amplia.api.probabilities.symbolic import SymbolicBounds
    from amplia.probability.inherited.case import InheritedInterval

Tolerance = Fraction | float | str


class Bounds(TableResult):
    """The exact range of a query's probability over all distributions that meet a base.

    If none meets it, `Unsatisfiable` is raised.
    """

    _view_name = "bounds:BoundsView"

    kind: ClassVar[str] = "tight"
    """Which range this is: `tight`, `coherent` or `inherited`."""

    def __init__(self, base: Base, query: Query, tolerance: Tolerance = 0) -> None:
        self.margin = read_tolerance(tolerance)
        """How far each point value was widened."""
        self.base = widened(base.covering(*query.conditional.sides), self.margin)
        self.query = query
        self._found, forced = self._search()
        self.lower = None if isinstance(self._found, Maximum) else self._found.bound("lower")
        """The least probability; None if the antecedent is impossible."""
        self.upper = None if isinstance(self._found, Maximum) else self._found.bound("upper")
        """The greatest probability; None if the antecedent is impossible."""
        rules = self.base.statements
        self.zeros = [ForcedZero(zero, [rules[i] for i in premises]) for zero, premises in forced]

    @property
    def coherent(self) -> bool:
        """Whether this is the range of coherent values."""
        return self.kind == "coherent"

    @property
    def ignored(self) -> list[str]:
        """The labels of the defaults without a number, which constrain nothing."""
        return [statement.label for statement in self.base.statements if statement.lower is None]

    @property
    def forced(self) -> dict[str, list[str]]:
        """Antecedents that have probability 0, each with the labels of premises that force this."""
        return {str(zero): [rule.label for rule in rules] for zero, rules in self.zeros}

    @property
    def notes(self) -> list[str]:
        """Sentences without which the interval would mislead. The query's own come first."""
        return list(self._view.notes())

    @property
    def met_earlier(self) -> list[str]:
        """The premises that layers without the antecedent meet, before each end's distribution."""
        return []

    def _search(self) -> "tuple[Interval | InheritedInterval | Maximum, list[Forced]]":
        program, query = program_of(self.base), self.query.conditional
        found = program.interval(query)
        if isinstance(found, Interval):
            return found, forced_antecedents(self.base, query, found)
        require_satisfiable(program)
        return found, [forced_by(self.base, query.antecedent, found, program.premises)]

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict. It has passed `amplia.check`.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> amplia.check(kb.bounds("bird => !penguin").certificate(), kb).lower
        Fraction(881, 980)
        """
        from amplia.probability.tight import certificate

        base, query = self.base, self.query.conditional
        with time_limit(timeout):
            if isinstance(self._found, Interval):
                return certificate.interval_certificate(base, query, self._found)
            assert isinstance(self._found, Maximum)
            feasible = program_of(base).feasibility
            return certificate.impossibility_certificate(base, query, self._found, feasible)

    def lean(self, *, timeout: float | None = None) -> str:
        """A file of Lean 4 which proves that both ends hold and are attained."""
        with time_limit(timeout):
            return str(view_of("certificates:CertificateView", self.certificate()).lean())

    def symbolic(self, *, timeout: float | None = None) -> "SymbolicBounds":
        """Each end as a sympy formula in the premises' probabilities, with its conditions.

        >>> import amplia
        >>> kb = amplia.load("examples/cut.kb")
        >>> formulas = kb.bounds("a => c").symbolic()
        >>> float(formulas.lower.formula.subs(formulas.values)) == float(kb.bounds("a => c").lower)
        True
        """
        from amplia.api.probabilities.symbolic import SymbolicBounds

        self._attaining("lower", "formula")
        with time_limit(timeout):
            return SymbolicBounds(self.base, self.query.conditional, self.coherent)

    def status(self, bound: Fraction) -> Literal["guaranteed", "possible", "impossible"]:
        """Whether the probability is at least `bound` in every distribution, in some, or in none.

        An impossible antecedent guarantees every bound, as its conditionals count as certain.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.bounds("bird & red => fly").status(kb.ask("bird & red => fly", "z").bound)
        'possible'
        """
        if self.lower is None or self.upper is None or bound <= self.lower:
            return "guaranteed"
        return "possible" if bound <= self.upper else "impossible"

    def distribution(self, end: End) -> list[tuple[World, Fraction]]:
        """Worlds and their probabilities, the greatest first, that attain this end.

        >>> import amplia
        >>> amplia.parse("P(rain) = 1").bounds("true => rain").distribution("lower")
        [(frozenset({'rain'}), Fraction(1, 1))]
        """
        if end not in ENDS:
            raise InputError(f"there is no end '{end}'; choose lower or upper")
        return distribution_of(self._attaining(end, "distribution"))

    def distribution_json(self, end: End) -> list[dict[str, Any]]:
        """The same as `--json` gives it."""
        return distribution_json(self._attaining(end, "distribution"))

    def _attaining(self, end: End, wanted: str) -> Maximum:
        if not isinstance(self._found, Interval):
            raise InputError(f"there is no {wanted} for {self.query}: {IMPOSSIBLE}")
        return self._found.maxima[end]


def read_tolerance(tolerance: Tolerance) -> Fraction:
    """A tolerance given as 0.005, 1/200 or 0.5%. A float means the decimal that it prints as."""
    pair = ratio(str(tolerance).strip())
    if pair is None or not 0 <= 2 * pair[0] < pair[1]:
        raise InputError(
            f"the tolerance must be a probability below 0.5, not {tolerance!s:.60}; "
            "for half a percentage point, write 0.005 or 0.5%"
        )
    return Fraction(*pair)
