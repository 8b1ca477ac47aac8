"""A base held against a table: its predictions, its rules, and each system's bounds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from amplia.api.data.confusion import Confusion
from amplia.api.data.evaluation import Evaluation, QueryOutcome
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.notation import KB
from amplia.probability.learning.agreement import RISK
from amplia.probability.learning.observations import Counts
from amplia.render.tables import counted, sentence
from amplia.render.views import Grid, Section, TableColumn
from amplia.render.views.plots import PlotView, line_style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KEYS = ("kind", "name", "text", "rows", "frequency", "value", "verdict")
_MAXENT, _OTHER, _NONE = "maxent", "(another)", "(nothing)"
_INHERITED = "inherited"
_TOTALS = {"total_acg": "total ACG", "total_spir": "total sPIR", "total_eu": "total EU"}
_MEANS = {"mean_bound": "bound", "mean_frequency": "frequency", "error": "error"}
_MEANS |= {"acg": "ACG", "spir": "sPIR", "eu": "EU", "maxent_error": "maxent error"}
_FAIR_IF_HELD_OUT = (
    "The held-out rows are a fair test only if the base was made without them, as by `learn` with "
    "the same --holdout and --seed."
)
_VERDICTS = {
    "better": "The base does better than guessing, by more than chance explains.",
    "within chance": "The base may be no better than guessing: chance can explain its lead.",
    "no better": "The base is no better than guessing.",
}


class EvaluationView(PlotView[Evaluation, Sequence[object]]):
    def columns(self) -> list[TableColumn[Sequence[object]]]:
        return [TableColumn(key, itemgetter(place)) for place, key in enumerate(_KEYS)]

    def rows(self) -> Iterator[Sequence[object]]:
        """A row for each rule, for each query in each system, for the predictions and each note."""
        result = self.result
        for r in result.rules:
            yield "rule", r["label"], r["rule"], r["rows"], r["frequency"], r["lower"], r["verdict"]
        for outcome in result.outcomes:
            query, counts, bounds, maxent, interval = outcome
            shared = str(query), counts.known, _float(counts.frequency)
            for name in result.system_names:
                verdict = _verdict(bounds[name], counts) if name in bounds else "not inferred"
                yield "query", name, *shared, _float(bounds.get(name)), verdict
            if maxent is not None:
                yield "query", _MAXENT, *shared, maxent, "estimate"
            if interval:
                verdict = (
                    _verdict(lower, counts) if (lower := outcome.inherited) else "not inferred"
                )
                yield "query", _INHERITED, *shared, _float(lower), verdict
        if found := result.confusion:
            value, rows = found.majority
            yield "accuracy", found.target, "", found.rows, result.accuracy, None, found.verdict
            yield "majority", found.target, value, found.rows, rows / found.rows, None, ""
            for actual, predicted, count in _cells(found):
                yield "confusion", actual, predicted, count, None, None, ""
        yield from (("note", "", note, None, None, None, "") for note in self.notes())

    def json(self) -> dict[str, Any]:
        parts = ("rows", "rules", "queries", "systems", "inherited", "maxent_error", "notes")
        return {name: getattr(self.result, name) for name in parts} | {
            "predictions": self._predictions()
        }

    def _predictions(self) -> dict[str, Any] | None:
        if (found := self.result.confusion) is None:
            return None
        value, rows = found.majority
        cells = [dict(zip(("actual", "predicted", "rows"), c, strict=True)) for c in _cells(found)]
        return {
            "target": found.target,
            "rows": found.rows,
            "accuracy": self.result.accuracy,
            "majority": value,
            "majority_accuracy": rows / found.rows,
            "verdict": found.verdict,
            "learnt_from_these_rows": found.is_learnt_from,
            "confusion": cells,
        }

    def notes(self) -> list[str]:
        return list(map(sentence, self.result.remarks))

    def sections(self) -> Iterator[Section]:
        result = self.result
        if result.confusion:
            yield from self._prediction_sections(result.confusion)
        lines = [
            [r["label"], r["rule"], r["verdict"], f"{r['rows']:,}", _shown(r["frequency"])]
            for r in result.rules
        ]
        title = f"Rules against {counted(result.rows, self._noun)}"
        yield Grid(["label", "rule", "verdict", "rows", "frequency"], lines, title, (3, 4))
        yield self._tally()
        if result.outcomes and not result.is_sampled:
            yield self._query_table()
        if result.scored:
            yield from self._system_sections()
        elif result.is_sampled:
            yield "No queries were drawn; --queries FILE gives some."
        if result.is_held_out and not result.confusion:
            yield _FAIR_IF_HELD_OUT
        yield from self.notes()

    @property
    def _noun(self) -> str:
        is_seen = self.result.confusion and self.result.confusion.is_learnt_from
        return "held-out row" if self.result.is_held_out and not is_seen else "row"

    def _prediction_sections(self, found: Confusion) -> Iterator[Section]:
        value, rows = found.majority
        guesses = {"the base": found.right, f"always guessing {value}": rows}
        lines = [[name, f"{n:,}", f"{n / found.rows:.3f}"] for name, n in guesses.items()]
        title = f"Predicting {KB.spell(found.target)} in {counted(found.rows, self._noun)}"
        yield Grid(["", "right", "accuracy"], lines, title, (1, 2))
        if found.is_learnt_from:
            yield (
                "The base was learnt from these very rows, so these figures flatter it. For a fair "
                "test, give it other rows, or give both learn and evaluate --holdout 0.3."
            )
        else:
            fair = "The test is fair only if the base was made without these rows."
            fair = _FAIR_IF_HELD_OUT if self.result.is_held_out else fair
            yield f"{_VERDICTS[found.verdict]} {fair}"
        names = [*found.values, _NONE][: len(found.values) + any(line[-1] for line in found.counts)]
        lines = [
            [
                name,
                *(f"{n:,}" for n in line[: len(names)]),
                _shown(line[place] * (name is not _OTHER) / sum(line)),
            ]
            for place, (name, line) in enumerate(
                zip([*found.values, _OTHER], found.counts, strict=True)
            )
            if any(line)
        ]
        title = "Confusion matrix: a line for each actual value, a column for each predicted one"
        yield Grid(["actual", *names, "share right"], lines, title, range(1, len(names) + 2))

    def draw(self, figure: "Figure") -> None:
        panels = {"Rules": [(r["lower"], r["frequency"]) for r in self.result.rules]}
        for title, name, outcomes in self.result.by_system():
            panels[title] = [(o.bounds[name], o.counts.frequency) for o in outcomes]
        panels["Inherited"] = [(o.inherited, o.counts.frequency) for o in self.result.scored]
        panels["Maximum entropy"] = [(o.maxent, o.counts.frequency) for o in self.result.scored]
        panels = {title: [p for p in points if None not in p] for title, points in panels.items()}
        panels = {title: points for title, points in panels.items() if points} or {"Rules": []}
        across = min(len(panels), 4)
        down = -(-len(panels) // across)
        figure.set_size_inches(3 * across, 3.1 * down + 0.3)
        figure.suptitle("A bound below the diagonal overstates", fontsize="medium")
        for index, (title, points) in enumerate(panels.items()):
            axes = figure.add_subplot(down, across, index + 1, aspect="equal")
            axes.plot([0, 1], [0, 1], color="0.6", linewidth=0.8)
            stated, found = ([float(point[side]) for point in points] for side in (0, 1))
            axes.scatter(stated, found, s=12, alpha=0.5, color=line_style(index)["color"])
            label = "estimate" if title == "Maximum entropy" else "lower bound"
            axes.set(title=f"{title} ({len(points):,})", xlabel=label, ylabel="frequency")

    def _tally(self) -> str:
        verdicts = Counter(rule["verdict"] for rule in self.result.rules)
        rules, contradicted = counted(len(self.result.rules), "rule"), verdicts["contradicted"]
        tally = f"Of {rules}, the table contradicts {contradicted:,}."
        if not verdicts["within chance"]:
            return tally
        return (
            f"{tally} Those that miss their numbers by no more than chance explains "
            f"(at {RISK:.0%} for all rules together) are marked 'within chance'."
        )

    def _query_table(self) -> Grid:
        def cell(outcome: QueryOutcome, name: str) -> str:
            if (bound := outcome.bounds.get(name)) is None:
                return "yes" if name in outcome.bounds else "no"
            is_over = _verdict(bound, outcome.counts) == "overstated"
            return f"{'*' if is_over else ''}{_shown(bound)}"

        titles = [SYSTEMS[name].title for name in self.result.system_names]
        has_intervals = any(outcome.interval for outcome in self.result.outcomes)
        rows = [
            [
                *(str(o.query), f"{o.counts.known:,}", _shown(o.counts.frequency)),
                *(cell(o, name) for name in self.result.system_names),
                _shown(o.maxent),
                *[" to ".join(map(_shown, o.interval or [None]))] * has_intervals,
            ]
            for o in self.result.outcomes
        ]
        title = "Queries, with each system's bound (* where it overstates)"
        header = ["query", "rows", "frequency", *titles, _MAXENT, *[_INHERITED] * has_intervals]
        return Grid(header, rows, title, range(1, len(header)))

    def _system_sections(self) -> Iterator[Section]:
        count = len(self.result.scored)
        kind = "sampled" if self.result.is_sampled else "given"
        title = f"Systems on {count:,} {kind} {'query' if count == 1 else 'queries'}"
        yield _scores_grid(f"{title}: means for each inference", self.result.systems, _MEANS)
        yield (
            "A bound overstates if it is above the frequency. An error is a distance from the "
            "frequency; for ACG, sPIR and EU, higher is better."
        )
        if (error := self.result.maxent_error) is not None:
            yield f"Over all queries, the mean error of maximum entropy is {error:.3f}."
        if self.result.inherited:
            yield from self._inherited_sections()

    def _inherited_sections(self) -> Iterator[Section]:
        means = {key: _MEANS[key] for key in ("error", "acg", "spir", "eu")}
        title = "Inherited intervals by their lower end: means for each inference, and totals"
        yield _scores_grid(title, self.result.inherited, means | _TOTALS)
        held = [
            o.interval[0] <= (o.counts.frequency or 0) <= o.interval[1]
            for o in self.result.scored
            if o.interval and o.interval[1] - o.interval[0] < 1
        ]
        yield (
            "An interval counts as an inference if it starts above 0. The shared lines have only "
            f"the queries to which both it and Z give a bound. Of {counted(len(held), 'interval')} "
            f"narrower than 0 to 1, the frequency lies in {sum(held):,}."
        )


def _scores_grid(title: str, records: list[dict[str, Any]], columns: dict[str, str]) -> Grid:
    rows = [
        [
            *(scores["system"], f"{scores['inferences']:,}", _share(scores)),
            *(_shown(scores[name], 4 if name == "eu" else 3) for name in columns),
        ]
        for scores in records
    ]
    header = ["system", "infers", "overstates", *columns.values()]
    return Grid(header, rows, title, range(1, len(header)))


def _cells(found: Confusion) -> Iterator[tuple[str, str, int]]:
    """The actual value, the predicted one and the number of rows, for each pair that has rows."""
    for actual, line in zip([*found.values, _OTHER], found.counts, strict=True):
        pairs = zip([*found.values, _NONE], line, strict=True)
        yield from ((actual, predicted, count) for predicted, count in pairs if count)


def _verdict(bound: Fraction | None, counts: Counts) -> str:
    if bound is None or counts.frequency is None:
        return "inferred"
    return "overstated" if bound > counts.frequency else "holds"


def _float(number: Fraction | None) -> float | None:
    return None if number is None else float(number)


def _shown(number: Fraction | float | None, places: int = 3) -> str:
    return "-" if number is None else f"{float(number):.{places}f}"


def _share(scores: dict[str, Any]) -> str:
    count = scores["overstated"]
    return "-" if count is None else f"{count:,} ({count / scores['inferences']:.0%})"
