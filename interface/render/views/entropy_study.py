"""The tables and figures of the entropy study."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any

from amplia.probability.calibration import SCORES
from amplia.probability.studies.entropy.language import language_size
from amplia.probability.studies.entropy.settings import level_name
from amplia.probability.studies.entropy.study import (
    A_PRIORI,
    BLIND,
    CALIBRATED,
    INHERITED,
    MAXENT,
    MEASURES,
    RIVALS,
    SCORED_GROUPS,
    SHARED,
    SYSTEM_GROUPS,
    Figure,
)
from amplia.render.views import Grid, Section, TableColumn, TableView
from amplia.render.views.plots import legend_beside, line_style, literal
from amplia.render.views.studies import StudyView, numbers_grid
from amplia.studies.results import EntropyResult, StudyRuns

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

_SCORE_TITLES = {"acg": "ACG", "spir": "sPIR", "eu": "EU"}
_PER_INFERENCE = {f"{s}_per_inference": f"{t} per inference" for s, t in _SCORE_TITLES.items()}
_PAPER_GROUPS = list(SYSTEM_GROUPS)
_CORRECTED_GROUPS = [*RIVALS, A_PRIORI]
_ACCURACY = {
    "distance_per_inference": "Mean distance from the true probability",
    "errors_per_inference": "Share above the true probability",
}


class EntropyView(StudyView[EntropyResult, Figure]):
    csv_keys = ("entropy", "group", "measure", "mean", "se")

    def __init__(self, result: EntropyResult) -> None:
        super().__init__(result)
        self.study, self._figures = result.study, result.figures
        self._levels = list(dict.fromkeys(level for level, _, _ in self._figures))
        self._own = [reasoner.name for reasoner in self.study.judge.reasoners]
        self._drawn = [*[INHERITED] * self.study.judge.inherits, *self._own]
        """The further groups that the figures have."""

    def columns(self) -> list[TableColumn[Figure]]:
        return [
            TableColumn("entropy", lambda f: level_name(None) if f.entropy is None else f.entropy),
            *(TableColumn(key, attrgetter(key)) for key in (*self.csv_keys[1:], "runs")),
            TableColumn("published", lambda f: None if f.published is None else float(f.published)),
        ]

    def rows(self) -> list[Figure]:
        return list(self._figures.values())

    def json(self) -> dict[str, object]:
        settings = self.study.settings
        return {
            "settings": {
                **asdict(settings),
                "entropies": settings.levels,
                "queries": settings.sample_size,
                "score": self.study.score,
            },
            "complete": self.result.complete,
            "figures": self.records(),
            "baseline": [{c.key: c.value(f) for c in self.columns()} for f in self.study.baseline],
        }

    def notes(self) -> list[str]:
        settings, notes = self.study.settings, super().notes()
        if size := settings.sample_size:
            notes.append(
                f"The queries are sampled: each run asks {size:,} of the "
                f"{language_size(settings.atoms):,} conditionals. Counts and scores are estimates "
                "for the whole language, and their standard errors include this sampling."
            )
        for name in self._own:
            if any((level, name, "eu") not in self._figures for level in self._levels):
                notes.append(f"Where {name} infers without a bound, it is only counted.")
        return notes

    def sections(self) -> Iterator[Section]:
        settings = self.study.settings
        yield (
            f"Entropy study: {settings.atoms} atoms, {settings.premises} premises of probability "
            f"{settings.threshold} or more, {settings.sampler} sampler, {settings.runs:,} runs a "
            f"level, seed {settings.seed}. The column ± has the standard error."
        )
        yield from self.notes()
        if not self._figures:
            return
        yield from self._own_tables()
        yield self._table("Table 1. Inferences per run", "inferences", _PAPER_GROUPS, 2)
        yield self._table("Table 1, continued. Errors per run", "errors", _PAPER_GROUPS, 2)
        for number, (score, title) in enumerate(_SCORE_TITLES.items(), 2):
            digits = 3 if score == "eu" else 2
            yield self._table(f"Table {number}. {title} per run", score, _PAPER_GROUPS, digits)
        for number, (score, title) in enumerate(_SCORE_TITLES.items(), 5):
            measure, digits = f"{score}_per_inference", 4 if score == "eu" else 3
            yield self._table(
                f"Table {number}. {title} per inference", measure, _PAPER_GROUPS, digits
            )
        yield from self._agreement()
        if counted := list(self.study.judge.counted.values()):
            yield self._table("Further systems. Inferences per run", "inferences", counted, 2)
        yield from self._corrections()
        if self.study.judge.inherits:
            yield from self._inherited()

    def _inherited(self) -> Iterator[Section]:
        yield (
            f"{INHERITED} has what W adds to P, with the lower end of its inherited interval, "
            "where that is above 0. The groups called shared have only the conclusions that are in "
            "Z-P too, with that lower end, with Z's bound, and with maximum entropy's value."
        )
        every, name = [INHERITED, "Z-P", MAXENT], "Inherited intervals"
        yield self._table(
            f"{name}. Inferences per run", "inferences", [*every[:2], SHARED[0]], 2, False
        )
        for score, title in _SCORE_TITLES.items():
            yield self._table(f"{name}. {title} per run", score, every, 3, False)
        for measure, title in (_PER_INFERENCE | _ACCURACY).items():
            yield self._table(f"{name}. {title}", measure, [*every[:2], *SHARED], 3, False)

    def _own_tables(self) -> Iterator[Section]:
        """The user's reasoners and scores, beside the paper's groups."""
        groups = [*self._own, *_PAPER_GROUPS]
        if self._own:
            yield "A reasoner's column has all its inferences; P-O has only those that P adds to O."
            yield self._table("Your reasoners. Inferences per run", "inferences", groups, 2, False)
            for measure, title in _PER_INFERENCE.items():
                yield self._table(f"Your reasoners. {title}", measure, groups, 3, False)
            for measure, title in _ACCURACY.items():
                yield self._table(f"Your reasoners. {title}", measure, [*self._own, "Z-P"], 3)
        for name in (score.name for score in self.study.judge.scores):
            yield self._table(f"Your score {name}, per run", name, groups, 3)
            yield self._table(
                f"Your score {name}, per inference", f"{name}_per_inference", groups, 3
            )

    def draw(self, figure: "Canvas") -> None:
        figure.set_size_inches(10.5, 11)
        panels = (
            ("Figure 1. EU per run", "eu", [*_PAPER_GROUPS, *self._drawn]),
            ("Figure 2. EU per inference", "eu_per_inference", [*_PAPER_GROUPS, *self._drawn]),
            ("Calibrated Z. sPIR per inference", "spir_per_inference", _CORRECTED_GROUPS),
            ("Calibrated Z. ACG per inference", "acg_per_inference", _CORRECTED_GROUPS),
            *((title, measure, [*RIVALS, *self._drawn]) for measure, title in _ACCURACY.items()),
        )
        for axes, (title, measure, groups) in zip(figure.subplots(3, 2).flat, panels, strict=True):
            self._panel(axes, measure, groups)
            axes.set(title=title, xlabel="entropy (bits)")
        for axes in figure.axes[1::2]:
            legend_beside(axes)
        note = "Bars span two standard errors each way."
        if any(found.published for found in self._figures.values()):
            note += " Rings are the figures of Thorn and Schurz."
        figure.supxlabel(note, fontsize="small")

    def _panel(self, axes: "Axes", measure: str, groups: Sequence[str]) -> None:
        levels = sorted(level for level in self._levels if level is not None)
        for group in groups:
            points = {x: f for x in levels if (f := self._figures.get((x, group, measure)))}
            style = line_style([*SCORED_GROUPS, *self._drawn].index(group))
            means, bars = [f.mean for f in points.values()], [2 * f.se for f in points.values()]
            axes.errorbar(list(points), means, bars, label=literal(group), **style)
            printed = {x: float(f.published) for x, f in points.items() if f.published}
            axes.scatter(
                list(printed), list(printed.values()), 90, "none", edgecolors=style["color"]
            )
        axes.axhline(0, color="0.75", linewidth=0.8, zorder=0)
        axes.invert_xaxis()

    def _table(
        self,
        title: str,
        measure: str,
        groups: Sequence[str],
        digits: int,
        beside_paper: bool = True,
    ) -> Grid:
        header, rows = ["entropy"], [[level_name(level)] for level in self._levels]
        for group in groups:
            column = [self._figures.get((level, group, measure)) for level in self._levels]
            with_paper = beside_paper and any(found and found.published for found in column)
            header += [group, "±", *["paper"] * with_paper]
            for row, found in zip(rows, column, strict=True):
                row += (
                    [f"{found.mean:z.{digits}f}", f"{found.se:.{digits}f}"] if found else ["-", "-"]
                )
                row += [(found and found.published) or "-"] * with_paper
        return numbers_grid(title, header, rows)

    def _agreement(self) -> Iterator[str]:
        verdicts = [
            f.agrees for f in self._figures.values() if f.published and f.measure in MEASURES
        ]
        if verdicts:
            yield (
                f"Of the paper's {len(verdicts)} figures in Tables 1 to 4, {verdicts.count(True)} "
                "lie within three standard errors of the difference."
            )
        if self.study.settings.sampler == "reconstructed":
            yield "The reconstructed sampler's weights are fitted to the paper's tables."

    def _corrections(self) -> Iterator[Section]:
        yield (
            f"{CALIBRATED} lowers the bounds of Z-P by factors fitted for "
            f"{_SCORE_TITLES[self.study.score]} on other runs, and {BLIND} does so without knowing "
            f"the entropy. {A_PRIORI} bounds every conditional by its consequent's length alone. "
            f"{MAXENT} gives the conclusions of Z-P their probability under maximum entropy. That "
            "is an estimate of the true value, whereas calibrated Z aims at a cautious bound."
        )
        for score in SCORES:
            title = f"Calibrated Z. {_SCORE_TITLES[score]} per inference"
            yield self._table(title, f"{score}_per_inference", _CORRECTED_GROUPS, 3)
        for measure, title in _ACCURACY.items():
            yield self._table(f"Z and maximum entropy. {title}", measure, RIVALS, 3)
        rows = [
            [name, f"{found.mean:.4f}", f"{found.se:.4f}", found.published or "-"]
            for name, found in zip(
                ("entropy", "a-priori EU per inference"), self.study.baseline, strict=True
            )
        ]
        yield numbers_grid("With entropy uncontrolled", ["", "mean", "±", "paper"], rows)


class RunsView(TableView[StudyRuns, dict[str, Any]]):
    def columns(self) -> list[TableColumn[dict[str, Any]]]:
        return [
            TableColumn(key, itemgetter(key), text=_cell, is_number=key != "premises")
            for key in self.result.keys
        ]

    def rows(self) -> list[dict[str, Any]]:
        return self.result


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
