"""What `amplia bounds` finds out about each query, and how it is given out."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amplia.api.probabilities.maxent import MAXENT_HEADER, MaxentEstimate
from amplia.cli.batches import write_out
from amplia.files.text import csv_text
from amplia.grammar.queries import Query
from amplia.logic.errors import printable
from amplia.logic.language.notation import probability_text
from amplia.probability.checker.constraints import ENDS
from amplia.render.tables import text_table

if TYPE_CHECKING:
    from amplia.api.probabilities.bounds import Bounds
    from amplia.api.probabilities.symbolic import SymbolicBounds

CertificateFile = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Write the evidence for 'amplia check'; - for stdout."),
]


def save_certificate(certificate: dict[str, Any], path: str) -> None:
    """Write a certificate on one line."""
    write_out(json.dumps(certificate, separators=(",", ":")) + "\n", path)


@dataclass
class QueryRange:
    """One query, with what has been found for it. Without `bounds` it is unknown."""

    query: Query
    wants_formulas: bool
    wants_distributions: bool
    bounds: "Bounds | None" = None
    formulas: "SymbolicBounds | None" = None
    estimate: MaxentEstimate | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result for `--json`."""
        if self.bounds is None:
            return {"query": str(self.query), "unknown": True, "notes": list(self.query.notes)}
        result = self.bounds.to_dict(self.wants_distributions)
        if self.wants_formulas:
            result["symbolic"] = self.formulas and self.formulas.to_dict()
        return result | (self.estimate.to_dict() if self.estimate else {})

    def record(self) -> dict[str, object]:
        """The result for `--csv`."""
        record: dict[str, object] = {
            "query": str(self.query),
            "lower": "unknown",
            "upper": "unknown",
        }
        if (bounds := self.bounds) is None:
            return record | {"notes": "; ".join(self.query.notes)}
        found = self.to_dict()
        record |= {end: found[end] for end in ENDS}
        for end, value in zip(ENDS, (bounds.lower, bounds.upper), strict=True):
            record[f"{end}_decimal"] = None if value is None else float(value)
        record["interval"] = "coherent" if bounds.coherent else "tight"
        if formulas := self.formulas:
            record |= {"lower_formula": str(formulas.lower), "upper_formula": str(formulas.upper)}
        if self.estimate:
            record |= {name: found[name] for name in ("maxent", "maxent_reason")}
        return record | {"ignored": ", ".join(bounds.ignored), "notes": "; ".join(bounds.notes)}

    def text(self) -> str:
        """The result by itself, in full."""
        if (bounds := self.bounds) is None:
            return text_table([], [["query", str(self.query)], *([end, "unknown"] for end in ENDS)])
        estimates = [["maxent", self.estimate.text]] if self.estimate else []
        parts = [text_table([], bounds.rows(*estimates))]
        if self.formulas:
            parts.append(repr(self.formulas))
        for end in ENDS if self.wants_distributions and bounds.lower is not None else ():
            heading = printable(bounds.distribution_heading(end))
            parts.append(f"{heading}:\n{text_table(*bounds.distribution_table(end))}")
        return "\n\n".join(parts)

    def cells(self) -> list[str]:
        """The result as a row of a table."""
        if (bounds := self.bounds) is None:
            return [str(self.query), "unknown", "unknown"]
        ends = bounds.lower, bounds.upper
        return [str(self.query), *("none" if e is None else probability_text(e) for e in ends)]


def ranges_text(ranges: list[QueryRange]) -> str:
    """A table with its notes below, unless there is one query or more to show of each."""
    if len(ranges) == 1 or ranges[0].wants_formulas or ranges[0].wants_distributions:
        return "\n\n".join(each.text() for each in ranges)
    header, rows = ["query", *ENDS], [each.cells() for each in ranges]
    estimates = [each.estimate for each in ranges if each.estimate]
    if estimates:
        header.append(MAXENT_HEADER)
        for row, each in zip(rows, ranges, strict=True):
            row.append(each.estimate.cell if each.estimate else "unknown")
    own = [(each.bounds or each.query).notes for each in ranges]
    notes = [
        note if all(note in others for others in own) else f"{each.query}: {note}"
        for each, listed in zip(ranges, own, strict=True)
        for note in listed
    ]
    if first := ranges[0].bounds:
        if first.coherent:
            notes.append("Each range is that of all coherent extensions of the premises.")
        if first.ignored:
            notes.append(f"Without a number, these constrain nothing: {', '.join(first.ignored)}")
    notes += (note for estimate in estimates for note in estimate.notes)
    below = "\n".join(map(printable, dict.fromkeys(notes)))
    return f"{text_table(header, rows)}\n\n{below}".rstrip()


def ranges_csv(ranges: list[QueryRange]) -> str:
    """A row for each query."""
    records = [each.record() for each in ranges]
    columns = list(dict.fromkeys(name for record in records for name in record))
    return csv_text(columns, ([record.get(name) for name in columns] for record in records))
