"""How a calibration that was fitted to a table fared on held-out rows."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from amplia.api.data.recalibration import RIVALS, TableCalibration
from amplia.render.tables import sentence
from amplia.render.views import Grid, Section, TableColumn, TableView

_TITLES = {"acg": "ACG", "spir": "sPIR", "eu": "EU"}


class TableCalibrationView(TableView[TableCalibration, dict[str, Any]]):
    line_width = 90

    def columns(self) -> list[TableColumn[dict[str, Any]]]:
        parts = [
            f"{rival}{part}" for rival in RIVALS for part in ("", "_gain", "_error", "_verdict")
        ]
        return [
            TableColumn(key, itemgetter(key)) for key in ("score", "fitted", "flat_factor", *parts)
        ]

    def rows(self) -> list[dict[str, Any]]:
        return self.result.trials

    def notes(self) -> list[str]:
        return list(map(sentence, self.result.remarks))

    def sections(self) -> Iterator[Section]:
        means = [
            [
                _TITLES[trial["score"]],
                *(f"{trial[method]:.4f}" for method in ("plain", "stock", "flat", "fitted")),
                f"{trial['flat_factor']:.2f}",
            ]
            for trial in self.rows()
        ]
        header = ["score", "plain Z", "stock", "flat", "fitted", "flat factor"]
        title = "Mean scores on held-out rows, for what Z infers and P does not"
        yield Grid(header, means, title, range(1, len(header)))
        verdicts = [
            [_TITLES[t["score"]], *(f"{t[f'{r}_verdict']} ({t[f'{r}_gain']:+.4f})" for r in RIVALS)]
            for t in self.rows()
        ]
        header = ["score", "plain Z", "one flat factor", "the stock calibration"]
        yield Grid(header, verdicts, "Does the fit beat them?")
        yield (
            "Yes and no mean a difference of over two standard errors. The queries share rows "
            "and rules, so that is only a rough guide."
        )
        yield from self.notes()
