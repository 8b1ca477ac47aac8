"""What one system says about one query."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from amplia.api.probabilities.maxent import MaxentEstimate
from amplia.api.result import Result
from amplia.api.verdicts.worth import Caveats, Worth
from amplia.grammar.queries import Query
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.concurrency import cached
from amplia.logic.deadline import given_up, time_limit
from amplia.logic.errors import AmpliaError, InputError, OutOfTime, Unsatisfiable
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import atoms_of
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.solving.support import Support
from amplia.logic.systems.z import SystemZ
from amplia.probability.refutation import ArrowClash, NumberCheck, arrow_clash, check_numbers

if TYPE_CHECKING:
    from amplia.api.probabilities.bounds import Bounds
    from amplia.api.probabilities.inherited import InheritedBounds
    from amplia.api.proofs.proof import Proof
    from amplia.api.verdicts.estimates import FeasibleEstimate
    from amplia.api.verdicts.reasons import Reason
    from amplia.logic.reasons.rank_alone import RankConflict
    from amplia.probability.calibration import Calibration

_MOST_REREAD = 5
_BRIEF_SECONDS = 3.0


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Result):
    """What one system says about one query. All but the verdict is computed when it is read."""

    _view_name = "answers:AnswerView"

    reasoner: Reasoner
    query: Query
    system: str
    _entailed: bool | None = None
    tight: "Bounds | None" = None
    """The query's tight interval, if `ask_all` was asked for it."""
    inherited: "InheritedBounds | None" = None
    """Its inherited interval, likewise. Once it is there, it decides what the numbers refute."""
    maxent: MaxentEstimate | None = None
    """The query's estimate by maximum entropy, likewise."""
    estimated: "FeasibleEstimate | None" = None
    """The calibrated estimate, if `ask --estimate` has found one."""
    missing: Mapping[str, AmpliaError | None] = field(default_factory=dict)
    """Which of those four and `numbers` a batch has not found, and why; None for not yet."""

    @classmethod
    def decide(cls, reasoner: Reasoner, query: Query, system: str) -> "Answer":
        """Find the verdict."""
        return cls(reasoner, query, system, reasoner.entails(query.conditional, system))

    def settled(self) -> Self:
        """The answer itself, once all that it takes to show it has been computed."""
        _ = self.support, self.ruled_out_by, self.clashing, self.conflict, self.reread
        _ = self.arrow_clash, self.depends_on, self.surprise
        return self.checked()

    def checked(self) -> Self:
        """The answer itself, once it is known what the numbers have against it, and why."""
        if self.numbers and self.numbers.objects_to(self._licensed_bound):
            _ = self.numbers.premises, self.worth
        return self

    @property
    def _licensed_bound(self) -> Fraction | None:
        return self.bound

    def beside(self, **found: Any) -> Self:
        """The same answer with other values of the last five fields."""
        other = copy(self)
        vars(other).update(found)
        vars(other).pop("_proof", None)
        return other

    def with_interval(self, found: "InheritedBounds | AmpliaError | None" = None) -> Self:
        """The same answer beside its inherited interval, or beside the reason why it has none.

        >>> import amplia
        >>> kb = amplia.parse("x => a >= 0.7\\na => d >= 0.7\\ntrue => !d >= 0.51")
        >>> kb.ask("x => d", "w").with_interval().refuted
        True
        """
        if self.inherited is not None or (found is None and (found := self._interval) is None):
            return self
        missing = {kind: why for kind, why in self.missing.items() if kind != "inherited"}
        if isinstance(found, AmpliaError):
            return self.beside(missing={**missing, "inherited": found})
        missing.pop("numbers", None)
        return self.beside(inherited=found, missing=missing)

    @property
    def interval(self) -> "InheritedBounds | None":
        """The query's inherited interval; None in a base without numbers, or if it is refused.

        >>> import amplia
        >>> float(amplia.load("examples/birds.kb").ask("penguin => wings", "w").interval.lower)
        0.9405
        """
        return self.with_interval().inherited

    @cached
    def _interval(self) -> "InheritedBounds | InputError | None":
        if not self.reasoner.stated.has_numbers:
            return None
        from amplia.api.probabilities.inherited import inherited_or_cause

        return inherited_or_cause(self.reasoner, self.query)

    @property
    def entailed(self) -> bool:
        """Whether the query follows. An unknown verdict raises `OutOfTime`: it is not a no."""
        if self._entailed is None:
            raise OutOfTime("the verdict is unknown, because the work was stopped")
        return self._entailed

    def __bool__(self) -> bool:
        return self.entailed

    @property
    def verdict(self) -> str:
        """`entailed`, `not-entailed` or `unknown`."""
        return {True: "entailed", False: "not-entailed", None: "unknown"}[self._entailed]

    @cached
    def support(self) -> Support:
        """The bound, with the indices of its premises."""
        if not self._entailed:
            return Support([], None)
        return self.reasoner.support(self.query.conditional, self.system)

    @property
    def bound(self) -> Fraction | None:
        """The best licensed lower bound, if the query follows from premises with numbers."""
        return self.support.bound

    @property
    def premises(self) -> list[str]:
        """The labels of premises that suffice, none of them idle, and that give the bound."""
        return self.reasoner.base.labels(self.support.premises)

    @property
    def licensor(self) -> str:
        """The system whose bound and proof this answer has."""
        return self.system

    @property
    def numbers(self) -> NumberCheck | None:
        """What the base's numbers say to a yes, where they might speak against it."""
        is_due = self._entailed and not self.is_excluded and "numbers" not in self.missing
        check = None if not is_due else self.inherited.check if self.inherited else self._numbers
        # A strict query says that its exceptions have probability 0.
        return None if check and check.kind == "zero" and self.query.strict else check

    @cached
    def _numbers(self) -> NumberCheck | None:
        inherits = "inherited" not in self.missing
        return check_numbers(self.reasoner, self.query.conditional, inherits, self._guarantee)

    def _guarantee(self) -> Fraction | None:
        return self._licensed_bound if SYSTEMS[self.system].promise == "guaranteed" else None

    @property
    def refuted(self) -> bool:
        """Whether this is a yes to which the base's numbers allow a probability of at most 1/2."""
        return self.numbers is not None and self.numbers.refutes_conclusion

    @property
    def guaranteed(self) -> bool:
        """Whether the bound is known to hold in every distribution that meets the premises."""
        return self.worth in ("guaranteed", "vacuous")

    @property
    def worth(self) -> Worth | None:
        """What the bound is worth, if there is one. Every table, proof and page goes by this."""
        if self.bound is None:
            return None
        if self.numbers and self.numbers.refutes(self.bound):
            return "impossible" if self.numbers.rules_out(self.bound) else "overstated"
        worth = self.tight_status or SYSTEMS[self.licensor].promise
        is_empty = self.vacuous or (self.numbers and self.numbers.kind != "interval")
        return "vacuous" if worth == "guaranteed" and is_empty else worth

    @property
    def tight_status(self) -> Worth | None:
        """Whether the tight interval makes the bound `guaranteed`, `possible` or `impossible`."""
        return None if self.tight is None or self.bound is None else self.tight.status(self.bound)

    @cached
    def is_excluded(self) -> bool:
        """Whether this is a yes because the system takes the antecedent to be impossible."""
        return bool(self._entailed) and self.reasoner.excludes(self.query.antecedent, self.system)

    @property
    def vacuous(self) -> bool:
        """Whether the antecedent of a yes is ruled out: by the system, or by a clash of numbers.

        O keeps clashing defaults apart, so only their numbers show that its yes says nothing.
        """
        is_zero = self.numbers is not None and self.numbers.kind == "zero"
        return self.is_excluded or (is_zero and bool(self.clashing))

    @property
    def ruled_out_by(self) -> list[str]:
        """For a vacuous yes, the labels of premises that rule the antecedent out."""
        return self.numbers.premises if self.numbers and self.vacuous else self._excluding

    @cached
    def _excluding(self) -> list[str]:
        case = self.query.antecedent
        return self.reasoner.exclusion(case, self.system) if self.is_excluded else []

    @cached
    def clashing(self) -> list[str]:
        """For a yes, premises that rule the antecedent out as defaults, whatever the system."""
        reasoner, case = self.reasoner, self.query.antecedent
        if not (self._entailed and reasoner.has_clashes and reasoner.excludes(case, SystemZ.name)):
            return []
        return reasoner.exclusion(case, SystemZ.name)

    @property
    def arrow_clash(self) -> ArrowClash | None:
        """Set where those premises clash only as defaults, and their numbers allow the case."""
        return None if "numbers" in self.missing else self._arrow_clash

    @cached
    def _arrow_clash(self) -> ArrowClash | None:
        return arrow_clash(self.reasoner, self.query.antecedent, self.clashing)

    @cached
    def conflict(self) -> list[str]:
        """The labels of a minimal conflict, if the base is inconsistent."""
        return [] if self._entailed is None else self.reasoner.base.labels(self.reasoner.conflict)

    @property
    def inconsistent(self) -> bool:
        """Whether the answer was found in an inconsistent base, and so says little."""
        return self._entailed is not None and not self.reasoner.is_consistent

    @cached
    def rank_conflicts(self) -> "list[RankConflict]":
        """For a yes by rank alone, each `winner` that overrides a `loser` for no other reason."""
        from amplia.logic.reasons.rank_alone import rank_conflicts

        if not self._entailed or self.is_excluded:
            return []
        return rank_conflicts(self.reasoner, self.query.conditional, self.system)

    @property
    def by_rank_alone(self) -> bool:
        """Whether a yes needs a rule to override one that it has no priority over, but its rank."""
        return bool(self.rank_conflicts)

    @cached
    def depends_on(self) -> list[str]:
        """For a yes of Z, W or lex, the unstated inputs that could turn out so that it fails."""
        is_bold = system_class(self.system).follows_priorities
        if not (self._entailed and is_bold and self.reasoner.base.inputs) or self.is_excluded:
            return []
        from amplia.logic.reasons.inputs import undoing_inputs

        return undoing_inputs(self.reasoner, self.query.conditional, self.system)

    @property
    def unexpected(self) -> bool:
        """Whether the query's line ends in `expect yes` or `expect no`, and the verdict differs."""
        return self._entailed is not None and self.query.expected is (not self._entailed)

    @cached
    def surprise(self) -> "Reason | None":
        """The reason for a verdict that is unexpected."""
        return self.why(inherited=False) if self.unexpected else None

    @property
    def unknown_atoms(self) -> list[str]:
        """The atoms of the query that the base lacks."""
        return list(self.query.unknown_atoms)

    @cached
    def reread(self) -> list[Statement]:
        """Statements, used or near the query, that are not the defaults which they look like."""
        reasoner, (case, asked) = self.reasoner, self.query.conditional.sides
        stated = reasoner.stated
        if self._entailed is None or stated is reasoner.base:
            return []
        topics = set(atoms_of([asked]))

        def speaks(statement: Statement) -> bool:
            condition, result = statement.conditional.sides
            is_near = not topics.isdisjoint(atoms_of([result]))
            return is_near and reasoner.entails(Conditional(case, condition), SystemZ.name)

        near = sorted({index for name in topics for index in stated.mentions.get(name, ())})
        labels = dict.fromkeys((*self.premises, *stated.labels(near)))
        odd = (s for s in map(stated.by_label.__getitem__, labels) if s.is_reread)
        return list(islice((s for s in odd if s.label in self.premises or speaks(s)), _MOST_REREAD))

    @property
    def notes(self) -> list[str]:
        """Sentences without which the verdict would mislead."""
        return list(self._view.notes())

    @cached
    def _proof(self) -> "Proof":
        from amplia.api.proofs.proof import Proof
        from amplia.logic.proofs.evidence import Question

        query = self.query.conditional
        question = Question(self.reasoner, query, self.system, self.entailed, self.support)
        return Proof(question, lambda: Caveats(self.worth, self.notes))

    def proof(self, *, timeout: float | None = None) -> "Proof":
        """The evidence for the verdict: a derivation, a countermodel or an explanation.

        >>> import amplia
        >>> amplia.parse("bird => fly").ask("bird => fly | swim").proof().certified
        True
        """
        with time_limit(timeout):
            return self._proof

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict, for `amplia.check`.

        >>> import amplia
        >>> print(amplia.check(amplia.parse("bird => fly").ask("fly => bird").certificate()))
        fly => bird does not follow in system P
        """
        with time_limit(timeout):
            return self.proof().certificate()

    def why(self, *, inherited: bool = True, timeout: float | None = None) -> "Reason":
        """The reason for the verdict, as text that also lists the rules that it names.

        It ends with the `inherited` interval, if the numbers give one within a few seconds.

        >>> import amplia
        >>> kb = amplia.KnowledgeBase(["flight: bird => fly", "chick: bird & young => !fly"])
        >>> kb.ask("bird & young => !fly", "w").why().overridden
        {'flight': ['chick']}
        """
        from amplia.api.verdicts.reasons import Reason
        from amplia.logic.reasons.explainer import explain_no, explain_yes
        from amplia.logic.reasons.explanation import Explanation

        asked = self.reasoner, self.query.conditional, self.system
        with time_limit(timeout):
            if self.is_excluded:
                why = Explanation("vacuous", self.ruled_out_by)
            else:
                why = explain_yes(*asked, self.premises) if self.entailed else explain_no(*asked)
            conflicts = self.rank_conflicts
            if why.kind == "opposite" and not why.part:
                contrary = Query.of(self.query.conditional.contrary)
                conflicts = Answer(self.reasoner, contrary, self.system, True).rank_conflicts
            why = replace(why, rank_conflicts=conflicts)
            answer = self.with_quick_interval() if inherited else self
            return Reason(answer._view.reason(why, inherited), why)

    def with_quick_interval(self) -> Self:
        """`with_interval`, unless that would hold up a reason or have nothing to say beside it."""
        if self.missing.get("inherited") or self.query.strict or self.is_excluded:
            return self
        return self.with_interval(given_up(_BRIEF_SECONDS, lambda: self.with_interval().checked()))

    def justifications(
        self, limit: int | None = None, *, timeout: float | None = None
    ) -> Iterator[list[str]]:
        """Each minimal set of premises that suffices, found when asked for. A no has none.

        A `timeout` holds for each one.

        >>> import amplia
        >>> kb = amplia.KnowledgeBase(["flight: bird => fly", "wings: bird => wings >= 0.9"])
        >>> list(kb.ask("bird => fly | wings").justifications())
        [['wings'], ['flight']]
        """
        from amplia.logic.reasons.justifications import justifications

        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise InputError(f"the limit must be a whole number that is not negative, not {limit}")
        found = justifications(self.reasoner, self.query.conditional, self.system)

        def one_more() -> list[str] | None:
            with time_limit(timeout):
                return next(found, None)

        return islice(iter(one_more, None), limit if self.entailed else 0)

    def estimate(
        self,
        score: str = "spir",
        entropy: float | None = None,
        calibration: "Calibration | None" = None,
        *,
        timeout: float | None = None,
    ) -> "FeasibleEstimate | None":
        """For a bound that Z licenses and P does not, a calibrated estimate. It is no guarantee.

        >>> import amplia
        >>> answer = amplia.parse("bird => fly >= 0.9").ask("!fly => !bird", "z")
        >>> answer.estimate().value < answer.bound
        True
        """
        from amplia.api.probabilities.bounds import Bounds
        from amplia.api.verdicts.estimates import FeasibleEstimate
        from amplia.probability.calibration import estimate

        if not (system_class(self.system).is_calibrated and self._entailed):
            return None
        query = self.query.conditional
        with time_limit(timeout):
            found = estimate(
                self.reasoner, query, score=score, entropy=entropy, calibration=calibration
            )
            try:
                tight = found and (self.tight or Bounds(self.reasoner.stated, self.query))
            except Unsatisfiable:
                return None
        if not tight or tight.lower is None or tight.upper is None:
            return None
        return FeasibleEstimate(**vars(found), lower=tight.lower, upper=tight.upper)
