"""The tables and figures of the value study."""

import itertools
from collections.abc import Iterator
from dataclasses import asdict
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from amplia.probability.scoring.rules import RULE_TITLES
from amplia.probability.studies.value.study import (
    CANDIDATES,
    Correlation,
    candidate_scores,
    values_of,
)
from amplia.render.views import Grid, Section, TableColumn
from amplia.render.views.plots import legend_beside, line_style, literal
from amplia.render.views.studies import StudyView, numbers_grid
from amplia.studies.results import ValueResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

# The index of the true hypothesis in Tables 1 and 2.
_TRUTHS = (7, 6)
_CURVE_POINTS = 201


class ValueView(StudyView[ValueResult, Correlation]):
    csv_keys = ("function", "rule", "hypotheses", "mean", "sd")

    def __init__(self, result: ValueResult) -> None:
        super().__init__(result)
        self.study = result.study

    def columns(self) -> list[TableColumn[Correlation]]:
        return [
            *(TableColumn(key, attrgetter(key)) for key in self.csv_keys),
            TableColumn("published", lambda row: row.published and float(row.published.split()[0])),
        ]

    def rows(self) -> list[Correlation]:
        return self.study.correlations

    def json(self) -> dict[str, object]:
        return {
            "settings": {"runs": self.study.runs, "seed": self.study.seed},
            "complete": self.result.complete,
            "correlations": self.records(),
            "comparisons": list(map(asdict, self.study.comparisons)),
        }

    def sections(self) -> Iterator[Section]:
        yield (
            f"Value study: {self.study.runs:,} forecasts for each number of hypotheses, seed "
            f"{self.study.seed}. Δ is how far a forecast's expected value is from the true value."
        )
        yield from self.notes()
        for number, truth in enumerate(_TRUTHS, 1):
            rows = [
                [name, *(f"{value:.3f}" for value in scores.values())]
                for name, scores in candidate_scores(truth).items()
            ]
            title = f"Table {number}. Three forecasts when H{truth + 1} is true"
            yield numbers_grid(title, ["", *RULE_TITLES.values(), "Δ"], rows)
        if self.study.sizes:
            yield self._correlation_table()
            yield self._comparison_table()
            yield "Two-sided p is below: * 0.05, ** 0.001, *** 0.0001."

    def draw(self, figure: "Figure") -> None:
        """Figure 3 is drawn for the last value function, which among Douven's is u."""
        figure.set_size_inches(10, 9)
        top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=(2, 3, 3.4)).flat
        top.suptitle("Figure 1. Three forecasts")
        for axes, (name, forecast) in zip(
            top.subplots(1, 3, sharey=True), CANDIDATES.items(), strict=True
        ):
            hypotheses = range(1, len(forecast) + 1)
            axes.bar(hypotheses, forecast, color=line_style(0)["color"])
            axes.set(title=name, xlabel="hypothesis", xticks=hypotheses)
        top.axes[0].set_ylabel("probability")
        middle.suptitle("Figure 2. Value functions")
        self._draw_functions(middle.subplots())
        self._draw_correlations(bottom, list(self.study.functions)[-1])

    def _draw_functions(self, axes: "Axes") -> None:
        chances = np.linspace(0, 1, _CURVE_POINTS)
        for index, (name, function) in enumerate(self.study.functions.items()):
            values = values_of(function, _CURVE_POINTS)
            axes.plot(chances, values, label=literal(name), markevery=20, **line_style(index))
        axes.set(xlabel="chance", ylabel="value")
        legend_beside(axes)

    def _draw_correlations(self, area: "SubFigure", function: str) -> None:
        area.suptitle(f"Figure 3. Correlation of score and Δ under {literal(function)}")
        sizes = sorted({min(self.study.sizes), max(self.study.sizes)})
        panels = area.subplots(1, len(sizes), sharey=True, squeeze=False)[0]
        for axes, size in zip(panels, sizes, strict=True):
            for index, (rule, found) in enumerate(self.study.by_truth(function, size).items()):
                style = {**line_style(index), "markevery": max(1, size // 20)}
                axes.plot(np.linspace(0, 1, size), found, label=RULE_TITLES[rule], **style)
            axes.axhline(0, color="0.75", linewidth=0.8, zorder=0)
            axes.set(title=f"{size} hypotheses", xlabel="true chance")
        panels[0].set_ylabel("correlation")
        legend_beside(panels[-1])

    def _correlation_table(self) -> Grid:
        found = {(c.function, c.rule, c.hypotheses): c for c in self.study.correlations}
        keys = list(itertools.product(self.study.functions, RULE_TITLES))
        header, rows = ["value", "rule"], [[name, RULE_TITLES[rule]] for name, rule in keys]
        for size in self.study.sizes:
            column = [found[name, rule, size] for name, rule in keys]
            with_paper = any(cell.published for cell in column)
            header += [f"n = {size}", *["paper"] * with_paper]
            for row, cell in zip(rows, column, strict=True):
                row += [f"{_short(cell.mean)} ({_short(cell.sd)})"]
                row += [cell.published or "-"] * with_paper
        title = "Table 3. Correlation of score and Δ: mean (and deviation) over the n truths"
        return numbers_grid(title, header, rows, labels=2)

    def _comparison_table(self) -> Grid:
        rows: dict[tuple[str, int], list[str]] = {}
        pairs: dict[str, None] = {}
        for test in self.study.comparisons:
            pairs[f"{RULE_TITLES[test.first]}-{RULE_TITLES[test.second]}"] = None
            stars = "*" * sum(test.p < level for level in (0.05, 0.001, 0.0001))
            labels = [test.function, str(test.hypotheses)]
            rows.setdefault((test.function, test.hypotheses), labels).append(
                f"{test.z:z.1f} {stars:3}"
            )
        title = "Footnote 12. Meng, Rosenthal and Rubin's z for differences between those means"
        return numbers_grid(title, ["value", "n", *pairs], list(rows.values()))


def _short(coefficient: float) -> str:
    return f"{coefficient:z.2f}".replace("0.", ".")
