"""Holding a base against a table: its rules, and what each system infers from them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from amplia.api.core import BaseCore
from amplia.api.data.cases import Cases, listed, subjects_of
from amplia.api.data.evaluated import Evaluation, QueryOutcome, RuleOutcome
from amplia.api.data.observed import observe
from amplia.api.probabilities.maxent import maxent_estimate
from amplia.api.verdicts.answer import Answer
from amplia.files.sheet import Progress
from amplia.files.table import TableSource, read_table
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.checker.table import system_names
from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import TRUE, atoms_of
from amplia.probability.learning.agreement import agreement
from amplia.probability.learning.observations import Counts, held_out, rows_where, subjects_in
from amplia.probability.learning.queries import sampled_queries
from amplia.render.tables import counted

SYSTEMS_WITH_BOUNDS = ("o", "p", "z", "qc")


class Trial:
    """A base with a table's rows: those that may supply numbers, and those that judge."""

    def __init__(
        self,
        kb: BaseCore,
        data: TableSource,
        asked: Sequence[Query],
        holdout: float,
        seed: int,
        refit: bool,
    ) -> None:
        kb.require_numbers()
        sides = [side for query in asked for side in query.conditional.sides]
        # A query may speak of a column, or of a threshold, that no statement has.
        widened = Base(kb.base.statements, (*kb.base.declared, *atoms_of(sides)))
        cases = Cases(
            widened.covering(*sides), read_table(data, list(subjects_of(widened))).filled()
        )
        cases.table.require_rows()
        self.observed = observe(cases)
        aside = rows_where(held_out(len(cases), holdout, seed))
        self.fitting = self.observed.everywhere ^ aside
        self.judging = aside or self.fitting
        self.notes = list(cases.notes)
        rules = [s for s in kb.base.statements if not s.declares]
        mentioned = subjects_in(*(side for rule in rules for side in rule.conditional.sides))
        if absent := [name for name in mentioned if name not in cases.columns]:
            self.notes.append(f"the table has no column for {listed(absent)}")
        self.kb = self._numbered(kb, refit)
        """The base that infers. Where a default lacked a number, it has its frequency."""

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
        rows = "the table" if self.fitting == self.judging else "the rows that are not held out"
        self.notes.append(
            f"for {counted(len(fitted), 'default')}, the bound used is the frequency in {rows}"
        )
        statements = tuple(fitted.get(s.label, s) for s in kb.base.statements)
        return BaseCore(kb.reading._replace(base=Base(statements, kb.base.declared)))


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
    sample: int = 300,
    holdout: float = 0,
    refit: bool = False,
    maxent: bool = True,
    seed: int = 0,
    progress: Progress = lambda percent: None,
) -> Evaluation:
    """Hold each rule against the table, then each system's bounds for the queries.

    Without `queries`, `sample` of them are drawn. With `holdout`, only that share of the rows
    judges. With `refit`, each default's bound is its frequency in the other rows.
    """
    check_sample(sample)
    names = system_names(systems)
    asked = list(map(kb.query, [queries] if isinstance(queries, str | Query) else queries or ()))
    trial = Trial(kb, data, asked, holdout, seed, refit)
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
    if asked and not kb.reasoner.is_consistent:
        notes.append("the base is inconsistent, so every system but O infers everything")
    return Evaluation(
        _rule_outcomes(kb.base, trial),
        outcomes,
        names,
        rows=trial.judging.bit_count(),
        other_rows=(trial.fitting & ~trial.judging).bit_count(),
        is_sampled=queries is None,
        notes=list(dict.fromkeys(notes)),
    )


def _rule_outcomes(base: Base, trial: Trial) -> list[RuleOutcome]:
    rules = [statement for statement in base.statements if not statement.declares]
    outcomes = []
    for rule in rules:
        check_time()
        conditional = rule.conditional
        if rule.strict:
            is_implication = rule.strict.op == "implies"
            conditional = Conditional(
                *(rule.strict.args if is_implication else (TRUE, rule.strict))
            )
        counts = trial.counts(conditional)
        outcomes.append(RuleOutcome(rule, counts, agreement(rule, counts, len(rules))))
    return outcomes


def _estimate(kb: BaseCore, query: Query, notes: list[str]) -> float | None:
    try:
        estimate = maxent_estimate(kb, query)
    except Unsatisfiable as error:
        notes.append(f"there are no maxent estimates: {error.message}")
        return None
    if estimate.value is None:
        notes.append(f"there is no maxent estimate where {estimate.reason}")
    return estimate.value
