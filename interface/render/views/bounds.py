"""Intervals, with their distributions, formulas and estimates."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from amplia.api.probabilities.bounds import Bounds
from amplia.api.probabilities.inherited import InheritedBounds
from amplia.api.probabilities.maxent import IMPOSSIBLE
from amplia.api.probabilities.ranges import QueryRange, Ranges
from amplia.grammar.printers import label_text
from amplia.logic.language.notation import number_json, probability_text
from amplia.probability.checker.constraints import ENDS, End
from amplia.render.caveats import forcing_note, tolerance_note
from amplia.render.distributions import distribution_table
from amplia.render.tables import escape
from amplia.render.views import (
    Grid,
    Section,
    TableColumn,
    TableView,
    cell_text,
    decimal,
    section_html,
)
from amplia.render.views.inherited import assumption_rows, inherited_json, interval_legend
from amplia.render.views.maxent import (
    MAXENT_HEADER,
    estimate_cell,
    estimate_json,
    estimate_notes,
    estimate_text,
)

_MOST_LABELS = 12
_ASSUMPTION_COLUMNS = [
    (None, "worth", "status"),
    ("guaranteed", "guaranteed", None),
    ("assumed", "assumed", ""),
    ("set_aside", "set_aside", "set aside"),
    ("tied", "tied", ""),
]


def distribution_grid(bounds: Bounds, end: End) -> Grid:
    """The distribution that attains an end. Over many atoms, a row lists only the true ones."""
    title = f"The {end} end is attained by"
    if earlier := bounds.met_earlier:
        labels = ", ".join(map(label_text, earlier[:_MOST_LABELS]))
        labels += ", ..." if earlier[_MOST_LABELS:] else ""
        title += f" this layer, after layers without the antecedent have met {labels}"
    table = distribution_table(bounds.base, bounds.query.conditional, bounds.distribution(end))
    return Grid(*table, f"{title}:")


def _notes(each: QueryRange) -> list[str]:
    return list(each.query.notes) if each.bounds is None else each.bounds.notes


def _of_bounds(value: Callable[[Bounds], object]) -> Callable[[QueryRange], object]:
    return lambda each: None if each.bounds is None else value(each.bounds)


class RangesView(TableView[Ranges, QueryRange]):
    def columns(self) -> list[TableColumn[QueryRange]]:
        def exact(end: End) -> list[TableColumn[QueryRange]]:
            def value(each: QueryRange) -> object:
                return "unknown" if each.bounds is None else getattr(each.bounds, end)

            return [
                TableColumn(end, value, None),
                TableColumn(None, lambda each: cell_text(value(each)) or "none", end),
            ]

        def approximate(end: End) -> TableColumn[QueryRange]:
            return TableColumn(
                f"{end}_decimal", _of_bounds(lambda b: decimal(getattr(b, end))), None
            )

        def formula(end: End) -> TableColumn[QueryRange]:
            def value(each: QueryRange) -> object:
                return each.formulas and str(getattr(each.formulas, end))

            return TableColumn(f"{end}_formula", value, None, is_optional=True)

        assumptions = [
            TableColumn(key, _of_bounds(attrgetter(name)), heading)
            for key, name, heading in _ASSUMPTION_COLUMNS
        ]
        estimates: list[TableColumn[QueryRange]] = [
            TableColumn("maxent", lambda each: each.estimate and each.estimate.value, None),
            TableColumn("maxent_reason", lambda each: each.estimate and each.estimate.reason, None),
            TableColumn(
                None,
                lambda e: estimate_cell(e.estimate) if e.estimate else "unknown",
                MAXENT_HEADER,
            ),
        ]
        return [
            TableColumn("query", lambda each: str(each.query)),
            *exact("lower"),
            *exact("upper"),
            *map(approximate, ENDS),
            TableColumn("interval", _of_bounds(lambda bounds: bounds.kind), None),
            *assumptions * ("inherited" in self.result.extras),
            *map(formula, ENDS),
            *estimates * ("maxent" in self.result.extras),
            TableColumn("ignored", _of_bounds(lambda bounds: bounds.ignored), None),
            TableColumn("notes", lambda each: "; ".join(_notes(each)), None),
        ]

    def rows(self) -> list[QueryRange]:
        return self.result

    def sections(self) -> Iterator[Section]:
        ranges = self.result
        if len(ranges) == 1 or {"symbolic", "distributions"}.intersection(ranges.extras):
            for each in ranges:
                yield from self._in_full(each)
            return
        own = list(map(_notes, ranges))
        notes = [
            note if all(note in others for others in own) else f"{each.query}: {note}"
            for each, listed in zip(ranges, own, strict=True)
            for note in listed
        ]
        if (first := ranges[0].bounds) is not None and first.coherent:
            notes.append("Each range is that of all coherent extensions of the premises.")
        notes += interval_legend(e.bounds for e in ranges if isinstance(e.bounds, InheritedBounds))
        if first is not None and first.ignored:
            notes.append(f"Without a number, these constrain nothing: {', '.join(first.ignored)}")
        yield self.grid()
        yield [*dict.fromkeys(notes), *estimate_notes(each.estimate for each in ranges)]

    def _in_full(self, each: QueryRange) -> Iterator[Section]:
        rows, bounds = [["query", str(each.query)]], each.bounds
        if bounds is None:
            yield Grid([], [*rows, *([end, "unknown"] for end in ENDS)])
            return
        if bounds.lower is None or bounds.upper is None:
            rows.append(["impossible", IMPOSSIBLE])
        else:
            rows += ([end, probability_text(getattr(bounds, end))] for end in ENDS)
        if bounds.coherent:
            rows.append(["range", "of all coherent extensions of the premises"])
        if isinstance(bounds, InheritedBounds):
            rows += assumption_rows(bounds)
        if each.estimate:
            rows.append(["maxent", estimate_text(each.estimate)])
        if bounds.ignored:
            rows.append(["ignored", f"{', '.join(bounds.ignored)} (no number)"])
        yield Grid([], rows + [["note", note] for note in bounds.notes])
        if each.formulas:
            yield from each.formulas._view.sections()
        if "distributions" in self.result.extras and bounds.lower is not None:
            yield from (distribution_grid(bounds, end) for end in ENDS)

    def json(self) -> object:
        objects = list(map(self._json, self.result))
        return objects if "list" in self.result.extras else objects[0]

    def _json(self, each: QueryRange) -> dict[str, Any]:
        query, bounds, extras = str(each.query), each.bounds, self.result.extras
        if bounds is None:
            return {"query": query, "unknown": True, "notes": _notes(each)}
        result: dict[str, Any] = {
            "query": query,
            **{end: number_json(getattr(bounds, end)) for end in ENDS},
            "ignored": bounds.ignored,
            "forced": bounds.forced,
            "notes": bounds.notes,
        }
        if bounds.coherent:
            result["coherent"] = True
        if isinstance(bounds, InheritedBounds):
            choices = [
                {"carried": carried, "lower": number_json(lower), "upper": number_json(upper)}
                for carried, lower, upper in bounds.choices
            ]
            result |= {"inherited": True, **inherited_json(bounds)}
            result |= {"set_aside_by": bounds.set_aside_by, "choices": choices}
        if "distributions" in extras:
            ends = ENDS if bounds.lower is not None else ()
            result["distributions"] = {end: bounds.distribution_json(end) for end in ends} or None
        if "symbolic" in extras:
            result["symbolic"] = each.formulas and each.formulas.json()
        return result | (estimate_json(each.estimate) if each.estimate else {})


class BoundsView(RangesView):
    """One interval is a table of one row."""

    def __init__(self, bounds: Bounds) -> None:
        super().__init__(Ranges([QueryRange(bounds.query, bounds)], [bounds.kind]))
        self._bounds = bounds

    def notes(self) -> list[str]:
        bounds = self._bounds
        widening = [tolerance_note(bounds.margin)] if bounds.margin else []
        return [*bounds.query.notes, *map(forcing_note, bounds.zeros), *widening]

    def html(self) -> str:
        grids = (distribution_grid(self._bounds, e) for e in ENDS if self._bounds.lower is not None)
        return super().html() + "".join(
            f"<details><summary>{escape(grid.title.removesuffix(':'))}</summary>"
            f"{section_html(grid._replace(title=''))}</details>"
            for grid in grids
        )
