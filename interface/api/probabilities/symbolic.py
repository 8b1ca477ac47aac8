"""The ends of an interval as formulas, for people and programs."""

from copy import deepcopy
from typing import Any

import sympy

from amplia.api.result import Result
from amplia.logic.deadline import time_limit
from amplia.logic.language.base import Base, Conditional
from amplia.probability.tight.certificate import sealed
from amplia.probability.tight.formulas.symbolic import FormulaSearch


class SymbolicBounds(Result):
    """Both ends as sympy formulas. Each has a `formula`, and `conditions` under which it holds."""

    _view_name = "symbolic:SymbolicView"

    def __init__(self, base: Base, query: Conditional, coherent: bool = False) -> None:
        self.base, self._query = base, query
        search = FormulaSearch(base, query, coherent)
        self.parameters = search.parameters.listed
        (self.lower, lower), (self.upper, upper) = search.end("lower"), search.end("upper")
        self._evidence = {"coherent": coherent, "lower": lower, "upper": upper}

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence for both formulas, as a JSON-ready dict. It has passed `amplia.check`."""
        with time_limit(timeout):
            return sealed(self.base, self._query, "symbolic", deepcopy(self._evidence))

    @property
    def values(self) -> dict[sympy.Symbol, sympy.Rational]:
        """The base's own number for each symbol, for `formula.subs`."""
        return {p.symbol: sympy.Rational(*p.value.as_integer_ratio()) for p in self.parameters}
