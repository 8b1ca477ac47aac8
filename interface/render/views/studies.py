"""What the views of both studies share."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from amplia.files.text import csv_text
from amplia.render.views import Grid, Row
from amplia.render.views.plots import PlotView
from amplia.studies.results import SimulationResult

Study = TypeVar("Study", bound=SimulationResult)


class StudyView(PlotView[Study, Row], Generic[Study, Row]):
    csv_keys: ClassVar[tuple[str, ...]]
    """The columns of the CSV, which has the simulation's figures and none of the paper's."""

    def csv(self) -> str:
        return csv_text(self.csv_keys, ([r[key] for key in self.csv_keys] for r in self.records()))

    def notes(self) -> list[str]:
        done, planned = self.result.study.finished_runs, self.result.study.planned_runs
        warning = f"Stopped early: these results cover {done:,} of {planned:,} runs."
        return [] if self.result.complete else [warning]


def numbers_grid(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1
) -> Grid:
    """Columns of numbers, after so many columns of labels."""
    return Grid(header, rows, title, range(labels, len(header)))
