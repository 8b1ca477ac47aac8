"""Holding a base against a table: its rules, and what each system infers from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import fsum, isinf
from statistics import fmean
from typing import Any, NamedTuple

from amplia.api.core import BaseCore
from amplia.api.data.cases import Cases, Names, listed, subjects_of
from amplia.api.data.confusion import Confusion, confusion, predicted_subject
from amplia.api.data.observed import observe
from amplia.api.probabilities.maxent import maxent_estimate
from amplia.api.result import PlottedResult
from amplia.api.verdicts.answer import Answer
from amplia.files.sheet import Progress
from amplia.files.table import TableSource, read_table
from amplia.files.weights import row_weights, weight_column
from amplia.grammar.printers import statement_text
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.checker.table import SYSTEMS, system_names
from amplia.logic.deadline import check_time, given_up, seconds_left
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import TRUE, atoms_of
from amplia.probability.learning.agreement import Agreement, agreement
from amplia.probability.learning.observations import Counts, Tally, held_out, subjects_in
from amplia.probability.learning.queries import sampled_queries
from amplia.probability.refutation import PATIENCE_SECONDS
from amplia.probability.scoring import acg, eu, spir

SYSTEMS_WITH_BOUNDS = ("o", "p", "z", "qc")
_SHARE_OF_TIME = 0.9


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
    interval: tuple[Fraction, Fraction] | None = None
    """Its inherited interval, if that was found."""

    @property
    def inherited(self) -> Fraction | None:
        """The lower end of that, if it is above 0."""
        return (self.interval[0] or None) if self.interval else None


class Evaluation(PlottedResult):
    """`rules`, `queries`, `systems` and `inherited` are lists of dicts, for `pandas.DataFrame`."""

    _view_name = "evaluation:EvaluationView"

    def __init__(
        self,
        trial: "Trial",
        outcomes: list[QueryOutcome],
        systems: Sequence[str],
        confusion: Confusion | None,
        is_sampled: bool,
        remarks: list[str],
    ) -> None:
        self.rows, self.is_held_out = int(trial.judging.total), trial.judging is not trial.fitting
        self.outcomes, self.system_names, self.is_sampled = outcomes, systems, is_sampled
        self.confusion, self.remarks = confusion, remarks
        self.accuracy = confusion and confusion.right / confusion.rows
        """If the base predicts a column, the share of the rows that get their own value."""
        self.scored = [outcome for outcome in outcomes if outcome.counts.known]
        self.rules = list(map(_rule_record, trial.rule_outcomes()))
        self.queries = [self._query_record(outcome) for outcome in outcomes]
        self.systems = [
            self._scores(title, [(o.bounds[name], o) for o in group])
            for title, name, group in self.by_system()
        ]
        self.inherited = list(self._inherited())
        """The same for the inherited intervals' lower ends, beside Z and maximum entropy."""
        self.maxent_error = _maxent_error(self.scored)
        """The mean distance of maximum entropy from the frequency, over all queries."""

    @property
    def notes(self) -> list[str]:
        """What was not read or not understood, in sentences.

        >>> import amplia
        >>> amplia.parse("a => b >= 0.5").evaluate({"a": [1, 0]}, []).notes
        ['The table has no column for b.']
        """
        return list(self._view.notes())

    def by_system(self) -> Iterator[tuple[str, str, list[QueryOutcome]]]:
        """Each system's title and name, with the queries that it infers and that have rows."""
        for name in self.system_names:
            inferred = [outcome for outcome in self.scored if name in outcome.bounds]
            yield SYSTEMS[name].title, name, inferred
            if name == "z" and "p" in self.system_names:
                yield "Z beyond P", name, [o for o in inferred if "p" not in o.bounds]

    def _inherited(self) -> Iterator[dict[str, Any]]:
        """Each with all its inferences, and then all three on those that both draw."""
        judged = [outcome for outcome in self.scored if outcome.interval]
        numbers: dict[str, Callable[[QueryOutcome], Fraction | float | None]] = {
            "inherited": lambda outcome: outcome.inherited,
            "Z": lambda outcome: outcome.bounds.get("z"),
            "maxent": lambda outcome: outcome.maxent,
        }
        both = [o for o in judged if o.inherited and o.bounds.get("z") is not None]
        groups = [(name, name, judged) for name in ("inherited", "Z")]
        for title, name, group in [*groups, *((f"{name}, shared", name, both) for name in numbers)]:
            stated = [(number, o) for o in group if (number := numbers[name](o)) is not None]
            if stated or (judged and title == "inherited"):
                yield self._scores(title, stated)

    def _scores(
        self, title: str, stated: Sequence[tuple[Fraction | float | None, QueryOutcome]]
    ) -> dict[str, Any]:
        outcomes = [outcome for _, outcome in stated]
        bounded = [
            (bound, o.counts.frequency or Fraction(0), Fraction(int(o.counts.known), self.rows))
            for bound, o in stated
            if bound is not None
        ]
        scores = {
            "acg": [acg(bound, truth) for bound, truth, _ in bounded],
            "spir": [spir(bound, truth) for bound, truth, _ in bounded],
            "eu": [eu(*conclusion) for conclusion in bounded],
        }
        return {
            "system": title,
            "inferences": len(outcomes),
            "overstated": sum(bound > truth for bound, truth, _ in bounded) if bounded else None,
            "mean_bound": _mean([bound for bound, _, _ in bounded]),
            "mean_frequency": _mean([o.counts.frequency for o in outcomes]),
            "error": _mean([abs(bound - truth) for bound, truth, _ in bounded]),
            **{name: _mean(values) for name, values in scores.items()},
            "maxent_error": _maxent_error(outcomes),
            **{f"total_{name}": fsum(each) if each else None for name, each in scores.items()},
        }

    def _query_record(self, outcome: QueryOutcome) -> dict[str, Any]:
        query, counts, bounds, maxent, interval = outcome
        record = {"query": str(query), "rows": counts.known, "frequency": _float(counts.frequency)}
        for name in self.system_names:
            record |= {name: name in bounds, f"{name}_bound": _float(bounds.get(name))}
        lower, upper = map(_float, interval or (None, None))
        return record | {"maxent": maxent, "inherited_lower": lower, "inherited_upper": upper}


class Trial:
    """A base with a table's rows: those that may supply numbers, and those that judge."""

    def __init__(
        self,
        kb: BaseCore,
        data: TableSource,
        asked: Sequence[Query],
        weight: str | None,
        holdout: float,
        seed: int,
        refit: bool,
    ) -> None:
        kb.require_numbers()
        sides = [side for query in asked for side in query.conditional.sides]
        # A query may speak of a column, or of a threshold, that no statement has.
        widened = replace(kb.base, declared=(*kb.base.declared, *atoms_of(sides)))
        table = read_table(data, list(subjects_of(widened))).filled()
        table.require_rows()
        names = Names(subjects_of(widened))
        counter = weight_column(
            table, weight, (c for c in table.columns if not names.find(c.heading))
        )
        self.cases = cases = Cases(widened.covering(*sides), table, counter=counter)
        self.weights = row_weights(table, counter, whole=True)
        self.observed = observe(cases)
        aside = held_out(self.weights, holdout, seed)
        self.fitting = Tally(self.weights - aside)
        self.judging = Tally(aside) if holdout else self.fitting
        self.notes = list(cases.notes)
        self._rules = [s for s in kb.base.statements if not s.declares]
        mentioned = subjects_in(*(side for rule in self._rules for side in rule.conditional.sides))
        if absent := [name for name in mentioned if name not in cases.columns]:
            self.notes.append(f"the table has no column for {listed(absent)}")
        self.kb = self._numbered(kb, refit)
        """The base that infers. Where a default lacked a number, it has its frequency."""

    def rule_outcomes(self) -> Iterator[RuleOutcome]:
        """Each statement, with how the judging rows bear on it."""
        for rule in self._rules:
            check_time()
            conditional = rule.conditional
            if rule.strict:
                is_implication = rule.strict.op == "implies"
                conditional = Conditional(
                    *(rule.strict.args if is_implication else (TRUE, rule.strict))
                )
            counts = self.counts(conditional)
            yield RuleOutcome(rule, counts, agreement(rule, counts, len(self._rules)))

    def counts(self, conditional: Conditional) -> Counts:
        """How the judging rows bear on a conditional."""
        return self.observed.counts(conditional, self.judging)

    def _numbered(self, kb: BaseCore, refit: bool) -> BaseCore:
        fitted: dict[str, Statement] = {}
        for default in kb.base.as_defaults.statements:
            if not default.strict and (refit or default.lower is None):
                frequency = self.observed.counts(default.conditional, self.fitting).frequency
                if frequency is not None:
                    # With 1 as its upper limit it stays this default, however low its frequency.
                    fitted[default.label] = replace(
                        default, lower=frequency, upper=Fraction(1), form="arrow"
                    )
        if not fitted:
            return kb
        rows = "the table" if self.fitting is self.judging else "the rows that are not held out"
        defaults = f"{len(fitted):,} default{'s' * (len(fitted) > 1)}"
        self.notes.append(f"for {defaults}, the bound used is the frequency in {rows}")
        statements = tuple(fitted.get(s.label, s) for s in kb.base.statements)
        return BaseCore(kb.reading._replace(base=replace(kb.base, statements=statements)))


def check_sample(sample: int) -> None:
    """Refuse a number of queries that cannot be drawn."""
    if not 0 <= sample <= limits.SAMPLED_QUERIES:
        raise InputError(
            f"the sample must have 0 to {limits.SAMPLED_QUERIES:,} queries, not {sample}"
        )


def evaluate(
    kb: BaseCore,
    data: TableSource,
    queries: Iterable[str | Query] | None = None,
    *,
    systems: str | Iterable[str] = SYSTEMS_WITH_BOUNDS,
    target: str | None = None,
    sample: int = 300,
    weight: str | None = None,
    holdout: float = 0,
    refit: bool = False,
    maxent: bool = True,
    inherited: bool = True,
    seed: int = 0,
    progress: Progress = lambda percent: None,
) -> Evaluation:
    """Hold the predictions and each rule against the table, then each system's bounds for queries.

    Without `queries`, `sample` of them are drawn. With `holdout`, only that share of the rows
    judges. With `refit`, each default's bound is its frequency in the other rows.
    """
    check_sample(sample)
    names = system_names(systems)
    asked = list(map(kb.query, [queries] if isinstance(queries, str | Query) else queries or ()))
    trial = Trial(kb, data, asked, weight, holdout, seed, refit)
    predicted, matrix = predicted_subject(kb.base, target), None
    if target is not None and predicted not in trial.cases.columns:
        raise trial.cases.table.error(f"no column is named after the target {target!r:.60}")
    if predicted is not None and predicted in trial.cases.columns:
        matrix = confusion(kb, trial.cases, predicted, trial.judging, trial.weights)
    if queries is None:
        drawn = sampled_queries(kb.base, trial.observed, trial.judging, sample, seed)
        asked = list(map(Query.of, drawn))
    notes = [*trial.notes, *(note for query in asked for note in query.notes)]
    outcomes = []
    for done, query in enumerate(asked):
        check_time()
        reasoner = trial.kb.reasoner_for(*query.conditional.sides)
        answers = {name: Answer.decide(reasoner, query, name) for name in names}
        bounds = {name: answer.bound for name, answer in answers.items() if answer.entailed}
        estimate = _estimate(trial.kb, query, notes) if maxent else None
        outcomes.append(QueryOutcome(query, trial.counts(query.conditional), bounds, estimate))
        progress(100 * (done + 1) // len(asked) - 100 * done // len(asked))
    if inherited and trial.kb.base.has_numbers:
        _add_intervals(trial.kb, outcomes, notes)
    if asked and not kb.reasoner.is_consistent:
        notes.append("the base is inconsistent, so every system but O infers everything")
    return Evaluation(trial, outcomes, names, matrix, queries is None, list(dict.fromkeys(notes)))


def _add_intervals(kb: BaseCore, outcomes: list[QueryOutcome], notes: list[str]) -> None:
    """As many as there is time for: most of a time limit, or else ten seconds."""
    from amplia.api.probabilities.inherited import inherited_or_cause

    def add() -> None:
        for place, outcome in enumerate(outcomes):
            reasoner = kb.reasoner_for(*outcome.query.conditional.sides)
            if isinstance(found := inherited_or_cause(reasoner, outcome.query), Unsatisfiable):
                return
            if not isinstance(found, InputError) and not (
                found.lower is None or found.upper is None
            ):
                outcomes[place] = outcome._replace(interval=(found.lower, found.upper))

    left = seconds_left()
    is_late = given_up(PATIENCE_SECONDS if isinf(left) else _SHARE_OF_TIME * left, add)
    if lacking := sum(outcome.interval is None for outcome in outcomes):
        cause = "for lack of time" if is_late else "as the numbers give none or too many ties"
        notes.append(f"{lacking:,} of the queries have no inherited interval, {cause}")


def _estimate(kb: BaseCore, query: Query, notes: list[str]) -> float | None:
    try:
        estimate = maxent_estimate(kb, query)
    except Unsatisfiable as error:
        notes.append(f"there are no maxent estimates: {error.message}")
        return None
    if estimate.value is None:
        notes.append(f"there is no maxent estimate where {estimate.reason}")
    return estimate.value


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


def _maxent_error(outcomes: list[QueryOutcome]) -> float | None:
    known = [(o.maxent, o.counts.frequency or 0) for o in outcomes if o.maxent is not None]
    return _mean([abs(estimate - frequency) for estimate, frequency in known])


def _mean(values: Sequence[Any]) -> float | None:
    return fmean(values) if values else None


def _float(number: Fraction | None) -> float | None:
    return None if number is None else float(number)
