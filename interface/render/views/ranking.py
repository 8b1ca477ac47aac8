"""Forecasters' standings, with their skill and the differences between them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import starmap
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from amplia.files.cells import name_key
from amplia.forecasts.ranking import ForecasterScores, Ranking
from amplia.probability.scoring.rules import RULE_TITLES
from amplia.render.reliability import draw_reliability
from amplia.render.tables import counted, sentence
from amplia.render.views import Grid, Section, TableColumn
from amplia.render.views.plots import PlotView

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_UNDEFINED = "-"


class RankingView(PlotView[Ranking, dict[str, object]]):
    def __init__(self, result: Ranking) -> None:
        super().__init__(result)
        self._forecasts = result.forecasts
        self._is_paired = result.forecasts.events is not None and len(result.standings) > 1

    def columns(self) -> list[TableColumn[dict[str, object]]]:
        return [TableColumn(key, itemgetter(key)) for key in next(self.rows())]

    def rows(self) -> Iterator[dict[str, object]]:
        return starmap(self._record, self._listed(self.result.groups))

    def json(self) -> Any:
        """A list of the records, with the categories, all paired differences and the notes."""
        shared = {"categories": self.result.categories, "notes": list(self.remarks())}
        return [
            {name: _for_json(cell) for name, cell in self._record(group, scores).items()}
            | {"differences": list(map(asdict, scores.differences))}
            | shared
            for group, scores in self._listed(self.result.groups)
        ]

    def draw(self, figure: "Figure") -> None:
        draw_reliability(figure, self._forecasts, [s.forecaster for s in self.result.standings])

    def _listed(
        self, groups: dict[str, list[ForecasterScores]]
    ) -> Iterator[tuple[list[str], ForecasterScores]]:
        if not groups:
            return (([], scores) for scores in self.result.standings)
        return (([group], scores) for group, members in groups.items() for scores in members)

    def _record(self, group: list[str], scores: ForecasterScores) -> dict[str, object]:
        record: dict[str, object] = {"group": group[0]} if group else {}
        record |= {"forecaster": scores.forecaster, "forecasts": scores.forecasts}
        for rule in self.result.rules:
            record |= {rule: scores.means[rule], f"{rule}_rank": scores.ranks[rule]}
        record |= {f"{rule}_skill": scores.skills[rule] for rule in self.result.rules}
        best = scores.differences[0] if scores.differences else None
        for rule in self.result.rules if self._is_paired else ():
            record[f"{rule}_difference"] = best and best.means[rule]
            record[f"{rule}_standard_error"] = best and best.standard_errors[rule]
        record |= {f"{rule}_mean_error": error for rule, error in scores.errors.items()}
        record |= {"log_infinite": scores.infinite, "skipped": self.result.skipped}
        if len(self.result.standings) > 1:
            record["events"] = "common" if self._is_paired else "not known"
            record["unshared"] = self._forecasts.unshared
        return record | {"categories": name_key(self._category_list())}

    def _category_list(self) -> str:
        return (" < " if self._forecasts.is_ordered else ", ").join(self.result.categories)

    def sections(self) -> Iterator[Section]:
        count = counted(sum(scores.forecasts for scores in self.result.standings), "forecast")
        if self._forecasts.is_yes_no:
            yield f"{count} of {self.result.categories[1]} or {self.result.categories[0]}"
        else:
            kind = "categories" if self._forecasts.is_ordered else "unordered categories"
            yield f"{count} over the {kind} {self._category_list()}"
        yield from self._tables({})
        if self.result.groups:
            yield from self._tables(self.result.groups)
        yield from self.remarks()

    def _tables(self, groups: dict[str, list[ForecasterScores]]) -> Iterator[Grid]:
        by = [str(self._forecasts.by)] if groups else []
        titles = [RULE_TITLES[rule] for rule in self.result.rules]

        def table(
            title: str,
            header: list[str],
            lines: Callable[[ForecasterScores], list[list[str]]],
            labels: int = 1,
        ) -> Grid:
            rows = [[*g, s.forecaster, *line] for g, s in self._listed(groups) for line in lines(s)]
            title = f"By {by[0]}: {title[0].lower()}{title[1:]}" if by else title
            header = [*by, "forecaster", *header]
            return Grid(header, rows, title, range(len(by) + labels, len(header)))

        summed = "Brier and RPS" if "rps" in self.result.rules else "Brier"
        yield table(
            f"Mean penalty (lower is better{f', {summed} summed' * self.result.is_summed})",
            ["forecasts", *(cell for title in titles for cell in (title, "rank"))],
            _penalty_lines,
        )
        yield table(
            "Skill against the base rate (1 is perfect, 0 no better, below 0 worse)",
            titles,
            lambda scores: [list(map(_number, scores.skills.values()))],
        )
        if self._forecasts.clusters is not None:
            yield table(
                "Standard error of the mean penalty",
                titles,
                lambda scores: [list(map(_number, scores.errors.values()))],
            )
        if self._is_paired:
            yield table(
                "Paired difference in penalty and its standard error (above 0 is worse)",
                ["against", *(cell for title in titles for cell in (title, "s.e."))],
                _difference_lines,
                labels=2,
            )

    def remarks(self) -> Iterator[str]:
        """What a reader of the ranking should know."""
        forecasts = self._forecasts
        if self.result.skipped:
            causes = ", ".join(f"{count:,} with {why}" for why, count in forecasts.skipped.items())
            yield f"Skipped {counted(self.result.skipped, 'row')}: {causes}."
        if self._is_paired:
            common = counted(self.result.standings[0].forecasts, "common event")
            rest = f", leaving out {counted(forecasts.unshared, 'row')} about other events"
            yield f"The forecasters are compared on {common}{rest if forecasts.unshared else ''}."
        elif len({scores.forecasts for scores in self.result.standings}) > 1:
            yield "The numbers of forecasts differ. Means compare fairly only on the same events."
        if forecasts.clusters is not None:
            clusters = counted(len(np.unique(forecasts.clusters)), "cluster")
            yield (
                f"Standard errors are by {clusters}: forecasts with the same "
                f"{', '.join(forecasts.cluster_columns)} are not taken to be independent."
            )
        if infinite := [scores for scores in self.result.standings if scores.infinite]:
            counts = ", ".join(
                counted(s.infinite, "row")
                + (f" of {s.forecaster}" if self.result.standings[1:] else "")
                for s in infinite[:20]
            )
            more = f" and rows of {len(infinite) - 20:,} more" if infinite[20:] else ""
            yield f"The log score is infinite: {counts}{more} gave 0 to what happened."
        if any(None in scores.skills.values() for _, scores in self._listed(self.result.groups)):
            yield "Skill is undefined where the outcome is always the same."
        yield from map(sentence, forecasts.notes)
        if forecasts.ignored:
            yield f"Columns not used: {', '.join(forecasts.ignored)}"


def _penalty_lines(scores: ForecasterScores) -> list[list[str]]:
    pairs = ((_number(mean), str(scores.ranks[rule])) for rule, mean in scores.means.items())
    return [[str(scores.forecasts), *(cell for pair in pairs for cell in pair)]]


def _difference_lines(scores: ForecasterScores) -> list[list[str]]:
    return [
        [gap.against]
        + [_number(x) for rule in gap.means for x in (gap.means[rule], gap.standard_errors[rule])]
        for gap in scores.differences
    ]


def _number(value: float | None) -> str:
    return _UNDEFINED if value is None else f"{value:z.4f}"


def _for_json(cell: object) -> object:
    """JSON has no number for infinity."""
    if isinstance(cell, float) and math.isinf(cell):
        return "Infinity" if cell > 0 else "-Infinity"
    return cell
