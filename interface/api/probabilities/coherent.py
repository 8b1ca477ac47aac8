"""The range of a query's coherent values, with its evidence."""

from fractions import Fraction
from typing import Any

from amplia.api.core import BaseCore
from amplia.api.probabilities.bounds import Bounds, Tolerance
from amplia.api.probabilities.conflicts import require_satisfiable, unsatisfiable
from amplia.grammar.queries import Query
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base
from amplia.probability.checker.constraints import assessed, numbered
from amplia.probability.tight.coherence.layers import incoherent_set, zero_layers
from amplia.probability.tight.forcing import Forced, forced_by
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import Interval, Program


class CoherentBounds(Bounds):
    """The values that extend the premises coherently, in de Finetti's sense.

    If the premises are incoherent, `Unsatisfiable` is raised.
    """

    kind = "coherent"

    def _search(self) -> tuple[Interval | Maximum, list[Forced]]:
        base, query = self.base, self.query.conditional
        require_possible(base)
        self._early = zero_layers(base, numbered(base), query.antecedent)
        self._late = zero_layers(base, self._early.left)
        if assessed(base, self._late.left):
            conflict = incoherent_set(base, self._late.left)
            which = "these premises are" if len(conflict) > 1 else "this premise is"
            raise unsatisfiable(f"{which} incoherent", base, conflict, _certify)
        found = Program(base, self._early.left).interval(query)
        if isinstance(found, Interval):
            return found, []
        return found, [forced_by(base, query.antecedent, found, self._early.left)]

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict. It has passed `amplia.check`."""
        from amplia.probability.tight.certificate import coherent_certificate

        interval = self._found if isinstance(self._found, Interval) else None
        with time_limit(timeout):
            query = self.query.conditional
            return coherent_certificate(self.base, query, self._early, self._late, interval)

    @property
    def met_earlier(self) -> list[str]:
        return self.base.labels(sorted(set(numbered(self.base)) - set(self._early.left)))


def bounds_of(
    kb: BaseCore,
    query: Query,
    coherent: bool = False,
    tolerance: Tolerance = Fraction(0),
    inherited: bool = False,
) -> Bounds:
    """The coherent, the inherited or the tight interval."""
    kb.require_numbers()
    if inherited:
        from amplia.api.probabilities.inherited import InheritedBounds

        if coherent:
            raise InputError("an interval is either coherent or inherited; choose one")
        return InheritedBounds(kb.reasoner_for(*query.conditional.sides), query, tolerance)
    return (CoherentBounds if coherent else Bounds)(kb.base, query, tolerance)


def require_possible(base: Base) -> None:
    """Raise `Unsatisfiable` unless the strict premises have a model."""
    require_satisfiable(Program(base, [i for i, s in enumerate(base.statements) if s.strict]))


def _certify(base: Base, conflict: list[int]) -> dict[str, Any]:
    from amplia.probability.tight.certificate import incoherent_certificate

    return incoherent_certificate(base, conflict)
