"""The result of holding a base against a table, for people and for programs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from amplia.grammar.printers import statement_text
from amplia.grammar.queries import Query
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.base import Statement
from amplia.probability.learning.agreement import RISK, Agreement
from amplia.probability.learning.observations import Counts
from amplia.probability.scoring import acg, eu, spir
from amplia.render.results import ResultTable
from amplia.render.tables import counted, sentence
from amplia.render.views.plots import line_style
from amplia.studies.result import StudyResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BEYOND_P, _MAXENT = "Z beyond P", "maxent"
_MEANS = {"mean_bound": "bound", "mean_frequency": "frequency", "error": "error"}
_MEANS |= {"acg": "ACG", "spir": "sPIR", "eu": "EU", "maxent_error": "maxent error"}


class RuleOutcome(NamedTuple):
    """A statement with the rows that bear on it."""

    statement: Statement
    counts: Counts
    agreement: Agreement


class QueryOutcome(NamedTuple):
    """A query with the rows that bear on it, and the bound of each system that infers it."""

    query: Query
    counts: Counts
    bounds: dict[str, Fraction | None]
    maxent: float | None


class Evaluation(StudyResult):
    """`rules`, `queries` and `systems` are lists of dicts, ready for `pandas.DataFrame`."""

    columns = ("kind", "name", "text", "rows", "frequency", "value", "verdict")

    def __init__(
        self,
        rules: list[RuleOutcome],
        queries: list[QueryOutcome],
        systems: Sequence[str],
        *,
        rows: int,
        other_rows: int,
        is_sampled: bool,
        notes: list[str],
    ) -> None:
        self.rows, self.notes = rows, list(map(sentence, notes))
        self._other_rows, self._is_sampled, self._names = other_rows, is_sampled, systems
        self._outcomes = queries
        self._scored = [outcome for outcome in queries if outcome.counts.known]
        self.rules = list(map(_rule_record, rules))
        self.queries = [self._query_record(outcome) for outcome in queries]
        self.systems = [self._scores(*group) for group in self._groups()]
        self.maxent_error = _maxent_error(self._scored)
        """The mean distance of maximum entropy from the frequency, over all queries."""

    def json(self) -> dict[str, object]:
        parts = ("rows", "rules", "queries", "systems", "maxent_error", "notes")
        return {name: getattr(self, name) for name in parts}

    def records(self) -> list[dict[str, object]]:
        """A row for each rule, for each query in each system, and for each note."""
        rows: list[Sequence[object]] = [
            ("rule", r["label"], r["rule"], r["rows"], r["frequency"], r["lower"], r["verdict"])
            for r in self.rules
        ]
        for query, counts, bounds, maxent in self._outcomes:
            shared = str(query), counts.known, _float(counts.frequency)
            for name in self._names:
                verdict = _verdict(bounds[name], counts) if name in bounds else "not inferred"
                rows.append(("query", name, *shared, _float(bounds.get(name)), verdict))
            if maxent is not None:
                rows.append(("query", _MAXENT, *shared, maxent, "estimate"))
        rows += [("note", "", note, None, None, None, "") for note in self.notes]
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def sections(self) -> Iterator[ResultTable | str]:
        rows = counted(self.rows, "held-out row" if self._other_rows else "row")
        yield ResultTable(
            f"Rules against {rows}",
            ["label", "rule", "verdict", "rows", "frequency"],
            [
                [r["label"], r["rule"], r["verdict"], f"{r['rows']:,}", _shown(r["frequency"])]
                for r in self.rules
            ],
            3,
        )
        yield self._tally()
        if self._outcomes and not self._is_sampled:
            yield self._query_table()
        if self._scored:
            yield from self._system_sections()
        elif self._is_sampled:
            yield "No queries were drawn; --queries FILE gives some."
        if self._other_rows:
            yield (
                "The held-out rows are a fair test only if the base was made without them, as "
                "by `learn` with the same --holdout and --seed."
            )
        yield from self.notes

    def draw(self, figure: "Figure") -> None:
        panels = {"Rules": [(r["lower"], r["frequency"]) for r in self.rules]}
        for title, name, outcomes in self._groups():
            panels[title] = [(o.bounds[name], o.counts.frequency) for o in outcomes]
        panels["Maximum entropy"] = [(o.maxent, o.counts.frequency) for o in self._scored]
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

    def _groups(self) -> Iterator[tuple[str, str, list[QueryOutcome]]]:
        """Each system's title and name, with the queries that it infers and that have rows."""
        for name in self._names:
            inferred = [outcome for outcome in self._scored if name in outcome.bounds]
            yield SYSTEMS[name].title, name, inferred
            if name == "z" and "p" in self._names:
                yield _BEYOND_P, name, [o for o in inferred if "p" not in o.bounds]

    def _scores(self, title: str, name: str, outcomes: list[QueryOutcome]) -> dict[str, Any]:
        bounded = [
            (bound, o.counts.frequency or Fraction(0), Fraction(o.counts.known, self.rows))
            for o in outcomes
            if (bound := o.bounds[name]) is not None
        ]
        return {
            "system": title,
            "inferences": len(outcomes),
            "overstated": sum(bound > truth for bound, truth, _ in bounded) if bounded else None,
            "mean_bound": _mean([bound for bound, _, _ in bounded]),
            "mean_frequency": _mean([o.counts.frequency for o in outcomes]),
            "error": _mean([abs(bound - truth) for bound, truth, _ in bounded]),
            "acg": _mean([acg(bound, truth) for bound, truth, _ in bounded]),
            "spir": _mean([spir(bound, truth) for bound, truth, _ in bounded]),
            "eu": _mean([eu(*conclusion) for conclusion in bounded]),
            "maxent_error": _maxent_error(outcomes),
        }

    def _query_record(self, outcome: QueryOutcome) -> dict[str, Any]:
        query, counts, bounds, maxent = outcome
        record = {"query": str(query), "rows": counts.known, "frequency": _float(counts.frequency)}
        for name in self._names:
            record |= {name: name in bounds, f"{name}_bound": _float(bounds.get(name))}
        return record | {_MAXENT: maxent}

    def _tally(self) -> str:
        verdicts = Counter(rule["verdict"] for rule in self.rules)
        rules, contradicted = counted(len(self.rules), "rule"), verdicts["contradicted"]
        tally = f"Of {rules}, the table contradicts {contradicted:,}."
        if not verdicts["within chance"]:
            return tally
        return (
            f"{tally} Those that miss their numbers by no more than chance explains "
            f"(at {RISK:.0%} for all rules together) are marked 'within chance'."
        )

    def _query_table(self) -> ResultTable:
        def cell(outcome: QueryOutcome, name: str) -> str:
            if (bound := outcome.bounds.get(name)) is None:
                return "yes" if name in outcome.bounds else "no"
            is_over = _verdict(bound, outcome.counts) == "overstated"
            return f"{'*' if is_over else ''}{_shown(bound)}"

        titles = [SYSTEMS[name].title for name in self._names]
        rows = [
            [
                *(str(o.query), f"{o.counts.known:,}", _shown(o.counts.frequency)),
                *(cell(o, name) for name in self._names),
                _shown(o.maxent),
            ]
            for o in self._outcomes
        ]
        title = "Queries, with each system's bound (* where it overstates)"
        return ResultTable(title, ["query", "rows", "frequency", *titles, _MAXENT], rows)

    def _system_sections(self) -> Iterator[ResultTable | str]:
        count = len(self._scored)
        kind = "sampled" if self._is_sampled else "given"
        rows = [
            [
                *(scores["system"], f"{scores['inferences']:,}", _share(scores)),
                *(_shown(scores[name], 4 if name == "eu" else 3) for name in _MEANS),
            ]
            for scores in self.systems
        ]
        title = f"Systems on {count:,} {kind} {'query' if count == 1 else 'queries'}"
        header = ["system", "infers", "overstates", *_MEANS.values()]
        yield ResultTable(f"{title}: means for each inference", header, rows)
        yield (
            "A bound overstates if it is above the frequency. An error is a distance from the "
            "frequency; for ACG, sPIR and EU, higher is better."
        )
        if self.maxent_error is not None:
            yield f"Over all queries, the mean error of maximum entropy is {self.maxent_error:.3f}."


def _rule_record(outcome: RuleOutcome) -> dict[str, Any]:
    statement, counts, verdict = outcome
    return {
        "label": statement.label,
        "rule": statement_text(statement),
        "lower": _float(statement.lower),
        "upper": _float(statement.upper),
        "rows": counts.known,
        "verified": counts.verified,
        "unknown": counts.unknown,
        "frequency": _float(counts.frequency),
        "verdict": verdict,
        "contradicted": verdict == "contradicted",
    }


def _verdict(bound: Fraction | None, counts: Counts) -> str:
    if bound is None or counts.frequency is None:
        return "inferred"
    return "overstated" if bound > counts.frequency else "holds"


def _maxent_error(outcomes: list[QueryOutcome]) -> float | None:
    known = [(o.maxent, o.counts.frequency or 0) for o in outcomes if o.maxent is not None]
    return _mean([abs(estimate - frequency) for estimate, frequency in known])


def _mean(values: Sequence[Any]) -> float | None:
    return fmean(values) if values else None


def _float(number: Fraction | None) -> float | None:
    return None if number is None else float(number)


def _shown(number: Fraction | float | None, places: int = 3) -> str:
    return "-" if number is None else f"{float(number):.{places}f}"


def _share(scores: dict[str, Any]) -> str:
    count = scores["overstated"]
    return "-" if count is None else f"{count:,} ({count / scores['inferences']:.0%})"
