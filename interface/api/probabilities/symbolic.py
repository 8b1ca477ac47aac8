"""The ends of an interval as formulas, for people and programs."""

from copy import deepcopy
from typing import Any

import sympy

from amplia.logic.deadline import time_limit
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.notation import fraction_text, probability_text
from amplia.probability.checker.polynomials import expression_text
from amplia.probability.checker.symbolic import Parameter, SymbolicEnd
from amplia.probability.tight.certificate import sealed
from amplia.probability.tight.formulas.symbolic import FormulaSearch
from amplia.render.tables import html_table, text_table


class SymbolicBounds:
    """Both ends as sympy formulas. Each has a `formula`, and `conditions` under which it holds."""

    def __init__(self, base: Base, query: Conditional, coherent: bool = False) -> None:
        self._base, self._query = base, query
        search = FormulaSearch(base, query, coherent)
        self.parameters = search.parameters.listed
        (self.lower, lower), (self.upper, upper) = search.end("lower"), search.end("upper")
        self._evidence = {"coherent": coherent, "lower": lower, "upper": upper}

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence for both formulas, as a JSON-ready dict. It has passed `amplia.check`."""
        with time_limit(timeout):
            return sealed(self._base, self._query, "symbolic", deepcopy(self._evidence))

    @property
    def values(self) -> dict[sympy.Symbol, sympy.Rational]:
        """The base's own number for each symbol, for `formula.subs`."""
        return {p.symbol: sympy.Rational(*p.value.as_integer_ratio()) for p in self.parameters}

    def to_dict(self) -> dict[str, Any]:
        """The formulas as `bounds --symbolic --json` gives them."""
        symbols = [
            {
                "symbol": p.symbol.name,
                "premise": self._base.statements[p.premise].label,
                "role": p.role,
                "value": fraction_text(p.value),
            }
            for p in self.parameters
        ]
        return {"symbols": symbols, "lower": end_json(self.lower), "upper": end_json(self.upper)}

    def _meaning(self, parameter: Parameter) -> list[str]:
        meaning = (
            f"{parameter.meaning(self._base)}: {self._base.statements[parameter.premise].text}"
        )
        return [parameter.symbol.name, f"{meaning}, here {probability_text(parameter.value)}"]

    def _rows(self) -> list[list[str]]:
        ends = [*_end_rows("lower", self.lower), *_end_rows("upper", self.upper)]
        return ends + list(map(self._meaning, self.parameters))

    def __repr__(self) -> str:
        return text_table([], self._rows())

    def _repr_html_(self) -> str:
        return html_table([], self._rows())


def end_json(end: SymbolicEnd) -> dict[str, Any]:
    """A formula and its conditions, as text."""
    conditions = list(map(expression_text, end.conditions))
    return {"formula": expression_text(end.formula), "conditions": conditions}


def _end_rows(name: str, end: SymbolicEnd) -> list[list[str]]:
    """A table's rows for a formula and its conditions."""
    rows = [[name, expression_text(end.formula)]]
    for position, condition in enumerate(end.conditions):
        rows.append(["", f"  {'and' if position else 'if'} {expression_text(condition)}"])
    return rows
