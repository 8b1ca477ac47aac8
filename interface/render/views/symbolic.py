"""The ends of an interval as formulas."""

from collections.abc import Iterator
from typing import Any

from amplia.api.probabilities.symbolic import SymbolicBounds
from amplia.logic.language.notation import fraction_text, probability_text
from amplia.probability.checker.polynomials import expression_text
from amplia.probability.checker.symbolic import SymbolicEnd
from amplia.render.views import Grid, Section, View


def end_json(end: SymbolicEnd) -> dict[str, Any]:
    """A formula and its conditions, as text."""
    conditions = list(map(expression_text, end.conditions))
    return {"formula": expression_text(end.formula), "conditions": conditions}


class SymbolicView(View[SymbolicBounds]):
    def sections(self) -> Iterator[Section]:
        base, rows = self.result.base, []
        for name, end in ("lower", self.result.lower), ("upper", self.result.upper):
            rows.append([name, expression_text(end.formula)])
            for position, condition in enumerate(end.conditions):
                rows.append(["", f"  {'and' if position else 'if'} {expression_text(condition)}"])
        for each in self.result.parameters:
            meaning = f"{each.meaning(base)}: {base.statements[each.premise].text}"
            rows.append([each.symbol.name, f"{meaning}, here {probability_text(each.value)}"])
        yield Grid([], rows)

    def json(self) -> dict[str, Any]:
        found = self.result
        symbols = [
            {
                "symbol": each.symbol.name,
                "premise": found.base.statements[each.premise].label,
                "role": each.role,
                "value": fraction_text(each.value),
            }
            for each in found.parameters
        ]
        return {"symbols": symbols, "lower": end_json(found.lower), "upper": end_json(found.upper)}
