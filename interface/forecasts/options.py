"""What a user says about a table of forecasts, and how a message spells an option to add."""

import csv
import io
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from amplia.files.column import Column
from amplia.logic.errors import InputError

Names = str | Sequence[str] | None
"""A list of names, or the names with commas between them."""


@dataclass(frozen=True)
class ReadingOptions:
    """The options of `score_file` that bear on reading."""

    categories: Names = None
    probability: Names = None
    outcome: str | None = None
    outcomes: Names = None
    category: str | None = None
    forecaster: str | None = None
    event: Names = None
    cluster: Names = None
    weight: str | None = None
    by: str | None = None
    percent: bool = False
    skip_missing: bool = False
    unordered: bool = False
    tolerance: float | None = None

    def mentioned(self) -> list[str]:
        """The names that the header may hold."""
        lists = (self.categories, self.probability, self.outcomes, self.event, self.cluster)
        single = (self.outcome or "outcome", self.category, self.forecaster, self.by, self.weight)
        return [*(name for given in lists for name in listed(given)), *filter(None, single)]


def listed(names: Names) -> list[str]:
    """The names one by one. In text, a name with a comma stands in double quotes."""
    if not isinstance(names, str):
        return [] if names is None else list(map(str, names))
    try:
        return next(csv.reader([names], skipinitialspace=True))
    except csv.Error:
        raise InputError(f"{names!r:.60} is not a list of names with commas between") from None


def option(name: str, values: Column | Iterable[Column | str]) -> str:
    """The option as it is typed in a shell."""
    if isinstance(values, Column):
        return f"--{name} {shlex.quote(values.heading)}"
    line = io.StringIO()
    csv.writer(line).writerow(v.heading if isinstance(v, Column) else v for v in values)
    return f"--{name} {shlex.quote(line.getvalue().rstrip())}"


def headings(columns: Iterable[Column]) -> str:
    """The columns, for a message."""
    return f"{', '.join(column.heading for column in columns):.200}"
