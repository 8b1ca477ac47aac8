"""The results of the studies."""

import math
from collections.abc import Iterator
from typing import Any

from amplia.api.result import PlottedResult, TableResult
from amplia.probability.studies.entropy.language import language
from amplia.probability.studies.entropy.settings import Level, level_name
from amplia.probability.studies.entropy.study import EntropyStudy, Figure
from amplia.probability.studies.simulation import Simulation
from amplia.probability.studies.value.study import ValueStudy


class SimulationResult(PlottedResult):
    """What a study found in the runs that it finished."""

    study: Simulation[Any, Any]

    @property
    def complete(self) -> bool:
        """Whether it finished all its runs."""
        return self.study.finished_runs == self.study.planned_runs

    @property
    def notes(self) -> list[str]:
        """What a reader must know about the figures, such as that the queries were sampled."""
        return list(self._view.notes())


class ValueResult(SimulationResult):
    """Its records are Table 3. `study` has the tests, and the correlations for each truth."""

    _view_name = "value_study:ValueView"
    study: ValueStudy

    def __init__(self, study: ValueStudy) -> None:
        self.study = study


class EntropyResult(SimulationResult):
    """`result[0.5, "Z-P", "errors"]` is a figure, with `mean`, `se` and `published`."""

    _view_name = "entropy_study:EntropyView"
    study: EntropyStudy

    def __init__(self, study: EntropyStudy) -> None:
        self.study = study
        self.figures = {(f.entropy, f.group, f.measure): f for f in study.figures}

    def __getitem__(self, key: tuple[Level, str, str]) -> Figure:
        return self.figures[key]

    def runs(self) -> "StudyRuns":
        """A dict for each run: its entropy, its premises, and each measure of each group.

        >>> from amplia.studies import entropy_study
        >>> runs = entropy_study(entropies=[2], runs=5).runs()
        >>> len(runs), runs[0]["entropy"], runs[0]["run"], runs[0]["O errors"]
        (5, 2.0, 1, 0.0)
        """
        return StudyRuns(self.study)


class StudyRuns(TableResult, list[dict[str, Any]]):
    """A row for each run of an entropy study."""

    _view_name = "entropy_study:RunsView"

    def __init__(self, study: EntropyStudy) -> None:
        measured = map(" ".join, study.judge.variables)
        self.keys = ("entropy", "run", "true_entropy", "premises", *measured)
        super().__init__(
            dict(
                zip(self.keys, (level_name(None) if level is None else level, n, *row), strict=True)
            )
            for level in study.settings.levels
            for n, row in enumerate(_rows(study, level), 1)
        )


def _rows(study: EntropyStudy, level: Level) -> Iterator[list[object]]:
    conditional = language(study.settings.atoms).conditional
    for table in study.tables(level):
        columns = (table.entropy, table.premises, table.probabilities, table.values)
        for bits, indices, numbers, values in zip(*(c.tolist() for c in columns), strict=True):
            stated = zip(map(conditional, indices), numbers, strict=True)
            premises = "; ".join(f"{premise} >= {number}" for premise, number in stated)
            yield [bits, premises, *(None if math.isnan(value) else value for value in values)]
