"""Estimates by maximum entropy, and the premises' factors."""

import math
from collections.abc import Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import TYPE_CHECKING, Any

from amplia.api.probabilities.maxent import MaxentEstimate, MaxentFactors
from amplia.grammar.printers import statement_text
from amplia.render.views import Section, TableColumn, TableView

if TYPE_CHECKING:
    from amplia.probability.maxent.distribution import PremiseFactor

MAXENT_HEADER = "maxent estimate"

_MEANING = (
    "A maxent estimate is the probability in the distribution of maximum entropy. It is not a "
    "bound: the premises may allow values on either side."
)
_MOST_LABELS = 10
_MOST_FLOAT_LOG = 700
_MOST_LOG = 1e6
"""Past this, a float has too few digits of a logarithm to give those of its factor."""
_ROLES = {
    "point": "its value binds",
    "lower": "its lower limit binds",
    "upper": "its upper limit binds",
    "slack": "met without a factor",
    "certain": "rules worlds out",
    "vacuous": "its antecedent has probability 0",
    "no number": "no number: constrains nothing",
}


def estimate_cell(estimate: MaxentEstimate) -> str:
    """The value for a column headed `MAXENT_HEADER`."""
    if estimate.value is None:
        return "none"
    if 0 < estimate.value < 1e-4:
        return f"~{estimate.value:.2g}"
    return f"~{estimate.value:.6f}".rstrip("0").rstrip(".")


def estimate_text(estimate: MaxentEstimate) -> str:
    """The value with what it is, or the reason."""
    if estimate.value is None:
        return f"no estimate: {estimate.reason}"
    return f"{estimate_cell(estimate)} (an estimate by maximum entropy, not a bound)"


def estimate_notes(estimates: Iterable[MaxentEstimate | None]) -> list[str]:
    """Sentences for the foot of a table, each once."""
    notes = []
    for each in filter(None, estimates):
        if each.value is None:
            notes.append(f"There is no maxent estimate where {each.reason}.")
            continue
        notes.append(_MEANING)
        if labels := ", ".join(each.ignored[:_MOST_LABELS]):
            more = len(each.ignored) - _MOST_LABELS
            labels += f" and {more:,} more" if more > 0 else ""
            notes.append(f"Defaults without a number do not constrain the estimate: {labels}.")
    return list(dict.fromkeys(notes))


def estimate_json(estimate: MaxentEstimate) -> dict[str, Any]:
    """What `--maxent` adds to a query's JSON."""
    value, reason, ignored = estimate.value, estimate.reason, list(estimate.ignored)
    return {"maxent": value, "maxent_reason": reason, "maxent_ignored": ignored}


class FactorsView(TableView[MaxentFactors, "PremiseFactor"]):
    line_width = 90

    def columns(self) -> list[TableColumn["PremiseFactor"]]:
        return [
            TableColumn("label", lambda each: each[0].label),
            TableColumn("statement", lambda each: statement_text(each[0]), "premise"),
            TableColumn("role", lambda each: each[1], text=_ROLES.__getitem__),
            TableColumn("factor", lambda each: _factor(each[2]), None),
            TableColumn("log_factor", lambda each: each[2], None),
            TableColumn(None, lambda each: _factor_text(each[2]), "factor", is_number=True),
        ]

    def rows(self) -> list["PremiseFactor"]:
        return self.result.factors

    def sections(self) -> Iterator[Section]:
        if failure := self.result.failure:
            yield f"There are no factors: {failure.message}."
            return
        yield self.grid(title="Factors of maximum entropy")
        yield (
            "A world's probability is proportional to a product: factor^(1-x) for each premise "
            "that it verifies, and factor^(-x) for each that it falsifies, where x is the number "
            "that binds."
        )
        if self.result.forces_zeros:
            yield "The premises force some worlds to 0 between them; the product is for the others."


def _factor(log: float | None) -> float | None:
    """None where a premise has no factor, or where only its logarithm fits a float."""
    return None if log is None or abs(log) > _MOST_FLOAT_LOG else math.exp(log)


def _factor_text(log: float | None) -> str:
    if log is None:
        return "-"
    if abs(log) > _MOST_LOG:
        return f"exp({log:g})"
    value = Context(prec=6, Emax=MAX_EMAX, Emin=MIN_EMIN).exp(Decimal(log))
    return f"{float(value):g}" if abs(log) < _MOST_FLOAT_LOG else f"{value:e}"
