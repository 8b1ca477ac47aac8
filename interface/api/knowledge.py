"""A knowledge base, as users hold it."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from amplia.api.bases import building, converting
from amplia.api.core import BaseCore
from amplia.api.probabilities.maxent import MaxentFactors, maxent_factors, maxent_value
from amplia.api.result import view_of
from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.answers import AnswerBatch, Answers, ClosureBatch, usual_systems
from amplia.grammar.printers import write_kb
from amplia.grammar.queries import Query
from amplia.logic.checker.table import (
    CASE_SYSTEM,
    DEFAULT_SYSTEMS,
    QUERY_SYSTEM,
    system_name,
    system_names,
)
from amplia.logic.concurrency import cached
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Statement
from amplia.logic.language.comparisons import comparison_of

if TYPE_CHECKING:
    from amplia.api.bases.changes import Changes
    from amplia.api.bases.findings import Findings
    from amplia.api.bases.ranks import Ranks
    from amplia.api.data.evaluation import Evaluation
    from amplia.api.data.recalibration import TableCalibration
    from amplia.api.probabilities.bounds import Bounds, Tolerance
    from amplia.api.probabilities.rows import RowBounds
    from amplia.api.proofs.preservation import Preservation
    from amplia.api.verdicts.case_tables import CaseConclusions
    from amplia.api.verdicts.conclusions import Conclusions
    from amplia.api.verdicts.predictions import Predictions
    from amplia.files.table import TableSource


class KnowledgeBase(BaseCore):
    """A base of defaults and strict statements. Load it, parse it, or give its statements."""

    def __init__(self, statements: object = ()) -> None:
        """A base of these statements: text, `Statement`s, or sympy Booleans, which are strict."""
        super().__init__(building.reading_of(statements))

    def add(self, *statements: object) -> "KnowledgeBase":
        """A new base with these statements too, as text, `Statement`s or sympy Booleans.

        >>> import amplia
        >>> kb = amplia.parse("bird => fly").add("fly => light")
        >>> kb.ask("bird => light", "z").entailed
        True
        """
        return KnowledgeBase(building.added(self.reading, statements))

    def without(self, *labels: str | int | Statement) -> "KnowledgeBase":
        """A new base without the statements of these labels. The others keep theirs.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.without("grounded").ask("penguin => fly", "z").entailed
        True
        """
        return KnowledgeBase(building.without(self.reading, labels))

    @property
    def statements(self) -> tuple[Statement, ...]:
        """The statements, in order."""
        return self.base.statements

    @property
    def atoms(self) -> tuple[str, ...]:
        """The names of the atoms, in order of appearance."""
        return self.base.atoms

    @property
    def attributes(self) -> dict[str, tuple[str, ...] | None]:
        """The values of each declared attribute, by name; None for a number."""
        declared = self.base.attributes.items()
        return {name: a.values if isinstance(a, Categorical) else None for name, a in declared}

    @property
    def propositions(self) -> tuple[str, ...]:
        """The atoms that compare no attribute."""
        return tuple(name for name in self.atoms if not comparison_of(name))

    def ask(
        self, query: str | Query, system: str = QUERY_SYSTEM, *, timeout: float | None = None
    ) -> Answer:
        """Whether the query follows in a system: o, p, z, qc, w, lex or c.

        The bound and the proof are computed when they are read. With a `timeout` in seconds, the
        bound is computed at once, and `OutOfTime` is raised if that takes longer.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.ask("bird => fly & wings", "p").bound
        Fraction(17, 20)
        """
        query, system = self.query(query), system_name(system)
        with time_limit(timeout):
            answer = Answer.decide(self.reasoner_asked(query), query, system)
            return answer if timeout is None else answer.settled()

    def ask_all(
        self,
        queries: Iterable[str | Query],
        systems: str | Iterable[str] | None = None,
        *,
        tight: bool = False,
        inherited: bool = False,
        maxent: bool = False,
        timeout: float | None = None,
    ) -> Answers:
        """Ask each query in each system, with bounds, and on request intervals and estimates.

        Unless named, the systems are O, P, Z and QC; or W, if some query expects a verdict.
        If `timeout` seconds pass or Ctrl-C is pressed, the verdicts not yet found are "unknown".

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> [answer.verdict for answer in kb.ask_all(["penguin => wings"], "z,w")]
        ['not-entailed', 'entailed']
        """
        extras = [*["tight"] * tight, *["inherited"] * inherited, *["maxent"] * maxent]
        asked = list(
            map(self.vocabulary.query, [queries] if isinstance(queries, str | Query) else queries)
        )
        named = usual_systems(asked) if systems is None else systems
        return AnswerBatch(self, asked, system_names(named), extras).run(timeout)

    def conclude(
        self,
        given: object,
        system: str = CASE_SYSTEM,
        *,
        about: str | None = None,
        closed: bool = False,
        inherited: bool = True,
        maxent: bool = False,
        timeout: float | None = None,
    ) -> "Conclusions":
        """Each literal or value that follows about a case, with its rules, and what stays open.

        With `closed`, the Boolean inputs that the case does not state are false.

        In a base with numbers each has its inherited `interval`. These get ten seconds, or else
        what is left of the `timeout`. Any that is still unknown, as all are without `inherited`, is
        computed when it is read.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> [each.conclusion for each in kb.conclude("penguin")]
        ['bird', 'wings', '!fly']
        """
        from amplia.api.verdicts.case_batch import CaseBatch
        from amplia.api.verdicts.conclusions import conclude

        inferring = partial(
            conclude, given=given, system=system, about=about, maxent=maxent, closed=closed
        )
        return CaseBatch(self, inferring, inherited, timeout is not None).conclusions(timeout)

    def conclude_cases(
        self,
        data: "TableSource",
        system: str = CASE_SYSTEM,
        *,
        ids: str | Sequence[str] = (),
        closed: bool = False,
        inherited: bool = False,
        maxent: bool = False,
        sheet: str | None = None,
        encoding: str | None = None,
        timeout: float | None = None,
    ) -> "CaseConclusions":
        """The same for each row of a CSV file or a DataFrame.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> [len(found) for found in kb.conclude_cases({"penguin": ["yes", "no"]})]
        [3, 0]
        """
        from amplia.api.verdicts.case_tables import TableBatch
        from amplia.api.verdicts.decisions import CaseOptions
        from amplia.files.table import with_options

        options = CaseOptions(system_name(system), closed, inherited, maxent)
        batch = TableBatch(self, with_options(data, sheet, encoding), None, options, ids)
        with time_limit(timeout):
            found: CaseConclusions = batch.whole()
        return found

    def lint(self, *, every: bool = False, timeout: float | None = None) -> "Findings":
        """Conflicts, overlaps, gaps, needless rules and likely slips. `every` lists all overlaps.

        >>> import amplia
        >>> amplia.KnowledgeBase(["bird => fly", "bird => fly"]).lint()[0].kind
        'repeated'
        """
        from amplia.api.bases.findings import lint

        with time_limit(timeout):
            return lint(self, every)

    def diff(
        self, other: "KnowledgeBase", about: str | None = None, *, timeout: float | None = None
    ) -> "Changes":
        """A smallest case for each way in which another base concludes otherwise, in system W.

        >>> import amplia
        >>> old = amplia.parse("true => taxed")
        >>> old.diff(old.add("food => !taxed"))[0]
        Given food: before, taxed; after, !taxed
        """
        from amplia.api.bases.changes import DiffBatch

        if not isinstance(other, KnowledgeBase):
            raise InputError(f"expected a base to compare with, not {type(other).__name__}")
        return DiffBatch(self, other, about).finish(timeout)

    def rank(self, worlds: bool = False, *, timeout: float | None = None) -> "Ranks":
        """The z-partition as `amplia rank` shows it; with `worlds`, each world's rank too.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.rank().levels
        [['flight', 'wings'], ['kind', 'grounded']]
        """
        from amplia.api.bases.ranks import Ranks

        with time_limit(timeout):
            return Ranks(self, worlds)

    def report(
        self,
        queries: Iterable[str | Query],
        systems: str | Iterable[str] = DEFAULT_SYSTEMS,
        *,
        title: str = "Report",
        timeout: float | None = None,
    ) -> str:
        """One self-contained HTML page with the answers, their reasons, numbers and proofs.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.report(["bird => fly"], "p")[:15]
        '<!DOCTYPE html>'
        """
        from amplia.api.verdicts.report import Report

        report = Report(self, queries, systems, title, patient=timeout is not None)
        report.run(timeout)
        if isinstance(report.stopped_by, KeyboardInterrupt):
            raise report.stopped_by
        return report.html()

    def bounds(
        self,
        query: str | Query,
        *,
        coherent: bool = False,
        inherited: bool = False,
        tolerance: "Tolerance" = 0,
        timeout: float | None = None,
    ) -> "Bounds":
        """The exact range of the query's probability over all distributions that meet the base.

        With `coherent`, the range of its coherent extensions. With `inherited`, its range once the
        rules are carried over to its antecedent. `tolerance` widens point values.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.bounds("bird => !penguin").lower
        Fraction(881, 980)
        """
        from amplia.api.probabilities.coherent import bounds_of

        query = self.query(query)
        self.require_numbers()
        with time_limit(timeout):
            return bounds_of(self, query, coherent, tolerance, inherited)

    def bounds_by_row(
        self,
        query: str | Query,
        rows: "TableSource",
        response: str | None = None,
        *,
        percent: bool = False,
        tolerance: "Tolerance" = 0,
        coherent: bool = True,
        sheet: str | None = None,
        encoding: str | None = None,
        timeout: float | None = None,
    ) -> "RowBounds":
        """Each row of a table, with the coherent interval that its numbers give the query.

        >>> import amplia
        >>> kb = amplia.KnowledgeBase(["p => q [$major]", "true => p [$minor]"])
        >>> kb.bounds_by_row("true => q", {"major": [0.9], "minor": [0.8]})[0]["lower"]
        Fraction(18, 25)
        """
        from amplia.api.probabilities.rows import RowBatch
        from amplia.files.table import with_options

        rows = with_options(rows, sheet, encoding)
        batch = RowBatch(self, self.query(query), rows, response, percent, tolerance, coherent)
        return batch.finish(timeout)

    def preserves(self, query: str | Query, *, timeout: float | None = None) -> "Preservation":
        """Whether the query is always at least as probable as the least probable default.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> kb.preserves("bird => fly | swim").holds, kb.preserves("bird => fly & wings").holds
        (True, False)
        """
        from amplia.api.proofs.preservation import Preservation

        query = self.query(query)
        with time_limit(timeout):
            return Preservation(self, query)

    def classify(
        self,
        data: "TableSource",
        target: str,
        system: str = CASE_SYSTEM,
        *,
        ids: str | Sequence[str] = (),
        closed: bool = False,
        inherited: bool = False,
        maxent: bool = False,
        sheet: str | None = None,
        encoding: str | None = None,
        timeout: float | None = None,
    ) -> "Predictions":
        """For each row the value of `target` that follows, as the table spells it, or None.

        >>> import amplia
        >>> kb = amplia.load("examples/birds.kb")
        >>> list(kb.classify({"bird": [1, 1], "penguin": [0, 1]}, "fly"))
        ['yes', 'no']
        """
        from amplia.api.verdicts.case_tables import classify
        from amplia.api.verdicts.decisions import CaseOptions
        from amplia.files.table import with_options

        options = CaseOptions(system_name(system), closed, inherited, maxent)
        with time_limit(timeout):
            return classify(self, with_options(data, sheet, encoding), target, options, ids)

    def evaluate(
        self,
        data: "TableSource",
        queries: Iterable[str | Query] | None = None,
        *,
        systems: str | Iterable[str] = DEFAULT_SYSTEMS,
        target: str | None = None,
        sample: int = 300,
        weight: str | None = None,
        holdout: float = 0,
        refit: bool = False,
        maxent: bool = True,
        inherited: bool = True,
        seed: int = 0,
        sheet: str | None = None,
        encoding: str | None = None,
        timeout: float | None = None,
    ) -> "Evaluation":
        """Hold each rule against a table, and each system's bounds for given or sampled queries.

        >>> import amplia
        >>> kb = amplia.parse("bird => fly >= 0.9")
        >>> len(kb.evaluate({"bird": [1, 1, 0], "fly": [1, 0, 0]}).rules)
        1
        """
        from amplia.api.data.evaluation import evaluate
        from amplia.files.table import with_options

        with time_limit(timeout):
            return evaluate(
                self,
                with_options(data, sheet, encoding),
                queries,
                systems=systems,
                target=target,
                sample=sample,
                weight=weight,
                holdout=holdout,
                refit=refit,
                maxent=maxent,
                inherited=inherited,
                seed=seed,
            )

    def calibrate(
        self,
        data: "TableSource",
        *,
        holdout: float = 0.3,
        sample: int = 4_000,
        weight: str | None = None,
        seed: int = 0,
        sheet: str | None = None,
        encoding: str | None = None,
        timeout: float | None = None,
    ) -> "TableCalibration":
        """Fit Z's correction to a table, and judge it on held-out rows.

        >>> import amplia
        >>> kb = amplia.learn("examples/loans.csv")
        >>> bool(kb.calibrate("examples/loans.csv", sample=200).records())
        True
        """
        from amplia.api.data.recalibration import calibrate
        from amplia.files.table import with_options

        with time_limit(timeout):
            table = with_options(data, sheet, encoding)
            return calibrate(self, table, weight=weight, holdout=holdout, sample=sample, seed=seed)

    def maxent(self, query: str | Query, *, timeout: float | None = None) -> float | None:
        """An estimate, not a bound: the query's probability where the entropy is greatest.

        It is None if the antecedent has probability 0.

        >>> import amplia
        >>> amplia.parse("bird => fly [0.9]").maxent("bird & red => fly")
        0.9
        """
        query = self.query(query)
        self.require_numbers()
        with time_limit(timeout):
            return maxent_value(self, query)

    def maxent_factors(self, *, timeout: float | None = None) -> MaxentFactors:
        """Each premise's factor in the distribution of maximum entropy.

        >>> import amplia
        >>> round(amplia.parse("bird => fly [0.9]").maxent_factors().records()[0]["factor"])
        9
        """
        self.require_numbers()
        with time_limit(timeout):
            return maxent_factors(self)

    @property
    def consistent(self) -> bool:
        """Whether some world falsifies no premise of infinite rank."""
        return self.reasoner.is_consistent

    @property
    def conflict(self) -> list[str]:
        """The labels of a minimal inconsistent set of premises; empty if the base is consistent."""
        return self.reasoner.base.labels(self.reasoner.conflict)

    @cached
    def ranks(self) -> dict[str, int | None]:
        """The z-rank of each premise, by label. None is infinite; what is no default has none."""
        number_of = self.reasoner.partition.number_of
        return {s.label: number_of(index) for index, s in enumerate(self.reasoner.base.statements)}

    def closure(self, system: str = QUERY_SYSTEM, *, timeout: float | None = None) -> Answers:
        """Everything that a system infers between conjunctions of literals that share no atom.

        >>> import amplia
        >>> [str(answer.query) for answer in amplia.parse("bird => fly").closure("z")]
        ['bird => fly', '!fly => !bird']
        """
        return Answers(ClosureBatch(self, [system_name(system)]).finish(timeout))

    def convert(self, to: str = "kb") -> str:
        """The base as text in the syntax kb, cl, klm or tweety, if that keeps its meaning.

        >>> import amplia
        >>> print(amplia.parse("bird => fly").convert("klm").strip())
        bird ~> fly
        """
        return converting.convert(self, to)

    @property
    def summary(self) -> str:
        """Which syntax was read, and what it held."""
        return str(self._view.summary())

    def __str__(self) -> str:
        return write_kb(self.base)

    def __repr__(self) -> str:
        return f"<KnowledgeBase: {self.summary}>"

    def _repr_html_(self) -> str:
        return str(self._view.html())

    @property
    def _view(self) -> Any:
        return view_of("knowledge:BaseView", self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KnowledgeBase) and self.base == other.base

    def __hash__(self) -> int:
        return hash(self.base)

    def __reduce__(self) -> tuple[object, ...]:
        # The solver cannot be copied or sent to a worker; a copy builds its own.
        return KnowledgeBase, (self.reading._replace(notes=[]),)
