"""All that follows about one case."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from amplia.api.core import BaseCore
from amplia.api.data.cases import subject_named
from amplia.api.probabilities.maxent import maxent_estimate
from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.answers import Answers
from amplia.api.verdicts.review import CaseReview
from amplia.grammar.queries import Query
from amplia.logic.checker.table import system_name
from amplia.logic.concurrency import cached
from amplia.logic.errors import AmpliaError, AmpliaWarning
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE, Formula, conj
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons import inputs
from amplia.logic.reasons.assumptions import assumed_facts
from amplia.logic.reasons.case import Consequence, case_of
from amplia.logic.reasons.conflicts import Tie
from amplia.logic.reasons.rank_alone import RankConflict
from amplia.logic.solving.support import Support
from amplia.logic.systems.z import SystemZ
from amplia.probability.refutation import arrow_clash, is_contestable

if TYPE_CHECKING:
    from amplia.api.probabilities.inherited import InheritedBounds
    from amplia.api.proofs.proof import Proof

MOST_ASSUMED = 6


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Conclusion(Answer):
    """A yes about a case. In W, lex and c it has the best bound of a weaker system, if any."""

    _view_name = "conclusions:ConclusionView"

    found: Consequence
    review: CaseReview

    @property
    def conclusion(self) -> str:
        """The literal, value or range that follows."""
        return str(self.found.formula)

    @property
    def indirect(self) -> bool:
        """Whether it follows by contraposition: no rule that applies has it in its result."""
        return self.found.is_indirect

    @property
    def by_rank_alone(self) -> bool:
        return self.review.is_by_rank_alone(self.found.formula)

    @cached
    def rank_conflicts(self) -> list[RankConflict]:
        return self.review.conflicts(self.found.formula) if self.by_rank_alone else []

    @cached
    def depends_on(self) -> list[str]:
        return []

    @property
    def assumed_facts(self) -> list[str]:
        """Up to six facts that the case does not state, and without which it would not follow.

        What the numbers make certain assumes nothing, though the systems may doubt a default of 1.
        """
        is_certain = self.inherited and self.inherited.lower == 1 and self.inherited.guaranteed
        return [] if is_certain or (self.bound == 1 and self.guaranteed) else self._assumed_facts

    @cached
    def _assumed_facts(self) -> list[str]:
        used = [] if self.indirect else self.found.support.premises
        facts = assumed_facts(self.reasoner, self.query.conditional, self.system, used)
        return list(map(str, islice(facts, MOST_ASSUMED)))

    @property
    def refuted_bound(self) -> Fraction | None:
        """A bound that is withheld, because the base's numbers refute it."""
        bound = self.found.support.bound
        return bound if self.numbers and self.numbers.refutes(bound) else None

    @property
    def bound_from(self) -> str | None:
        """The system that licenses the bound."""
        return None if self.bound is None else self.found.licensor

    @property
    def licensor(self) -> str:
        return self.bound_from or self.system

    @property
    def _licensed_bound(self) -> Fraction | None:
        return self.found.support.bound

    @property
    def support(self) -> Support:
        support = self.found.support
        return support if self.refuted_bound is None else Support(support.premises, None)

    @cached
    def is_excluded(self) -> bool:
        return False

    @cached
    def clashing(self) -> list[str]:
        return []

    @cached
    def licensed(self) -> Answer:
        """The same yes in the system that licenses the bound, whose proof this one has."""
        return Answer(self.reasoner, self.query, self.licensor, True, inherited=self.inherited)

    def beside(self, **found: Any) -> Self:
        other = super().beside(**found)
        vars(other).pop("licensed", None)
        return other

    def proof(self, *, timeout: float | None = None) -> "Proof":
        return self.licensed.proof(timeout=timeout)


class OpenQuestion(NamedTuple):
    """A literal that follows on one way out of a tie, and not on another."""

    literal: str
    tie: Tie


class Conclusions(Answers):
    """What follows about a case, with what stays `open` and what the numbers have `refuted`."""

    _view_name = "conclusions:ConclusionsView"

    def __init__(
        self,
        reasoner: Reasoner,
        case: Query,
        system: str,
        about: str | None,
        inferred: Sequence[Conclusion] = (),
        open_: Iterable[OpenQuestion] = (),
        excluding: list[str] | None = None,
        review: CaseReview | None = None,
        stated: Formula | None = None,
    ) -> None:
        self.standing = [each for each in inferred if not each.refuted]
        """The conclusions, as in the list itself."""
        super().__init__(self.standing)
        self.reasoner, self.case, self.system, self.about = reasoner, case, system, about
        self.given = case.conditional.antecedent
        self.stated = stated or self.given
        """The case as it was described, before any unstated input was taken as false."""
        self._review = review
        self.withheld = list(map(str, review.withheld if review else ()))
        """What follows only if the unstated inputs turn out normal. The list itself lacks it."""
        self.refuted = [each for each in inferred if each.refuted]
        """What the system infers and the base's numbers refute. It is not in the list itself."""
        self.open = list(open_)
        """The literals that a tie leaves open."""
        self.ruled_out_by = excluding or []
        """If the system takes the case to be impossible, the labels of premises that make it so."""
        is_excused = system_class(system).allows_exceptions
        self.arrow_clash = arrow_clash(reasoner, self.given, self.ruled_out_by * is_excused)
        """Set where they do so only as defaults, and their numbers allow the case."""
        self.impossible = excluding is not None and not self.arrow_clash
        """Whether the base rules the case out. Then nothing is listed."""
        self.inconsistent = self.impossible and not reasoner.is_consistent
        self.others: list[InheritedBounds] = []
        """The intervals of atoms and values that are not concluded, where they are not 0 to 1."""
        self.others_missing: AmpliaError | None = None
        """Why there may be more of those, if there may."""

    def revised(self, inferred: Sequence[Conclusion], **facts: object) -> Self:
        """The same case, once more is known of what is inferred, or of other attributes."""
        other, standing = list.__new__(type(self)), [each for each in inferred if not each.refuted]
        other.extend(standing)
        refuted = [each for each in inferred if each.refuted]
        vars(other).update(vars(self), standing=standing, refuted=refuted, **facts)
        return other

    @property
    def depends_on(self) -> list[str]:
        """The unstated inputs that would decide more."""
        return self._review.depends_on if self._review else []

    def settled(self) -> "Conclusions":
        """The result itself, once all that it takes to show it has been computed."""
        _ = self.depends_on, [(each.rank_conflicts, each._assumed_facts) for each in self.standing]
        return self


def conclude(
    kb: BaseCore,
    is_checked: bool,
    given: object,
    system: str,
    about: str | None = None,
    maxent: bool = False,
    closed: bool = False,
) -> Conclusions:
    """What follows about the case that a formula describes, or each formula of a list."""
    listed = given if isinstance(given, list | tuple) else [given]
    parts = list(map(kb.vocabulary.formula, listed))
    case = replace(
        Query.of(Conditional(conj(*(part.formula for part in parts)), TRUE)),
        unknown_atoms=tuple(dict.fromkeys(name for part in parts for name in part.unknown_atoms)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )
    for note in case.notes:
        warnings.warn(note, AmpliaWarning, stacklevel=6)  # The caller of kb.conclude.
    subject = None if about is None else subject_named(kb.base, about)
    return conclusions_of(
        kb, case, system_name(system), subject, maxent, closed, is_checked
    ).settled()


def conclusions_of(
    kb: BaseCore,
    case: Query,
    system: str,
    about: str | None,
    maxent: bool = False,
    closed: bool = False,
    is_checked: bool = True,
) -> Conclusions:
    """What follows about the antecedent of a query that the base has read.

    Unless it `is_checked`, what the numbers might refute stands for now, and is marked as such.
    """
    given = stated = case.conditional.antecedent
    reasoner = kb.reasoner_for(given)
    with reasoner.working():
        if closed:
            given = inputs.closed(reasoner, stated)
            case = replace(case, conditional=Conditional(given, TRUE))
        if (judge := excluding_system(reasoner, given, system)) is not None:
            excluding = reasoner.exclusion(given, judge)
            return Conclusions(reasoner, case, system, about, excluding=excluding)
        view = case_of(reasoner, given, system, about)
        consequences = sorted(view.consequences(), key=_remoteness)
        review = CaseReview(reasoner, given, system, about, [c.formula for c in consequences])
        open_ = [
            OpenQuestion(str(f), tie) for f, tie in view.ties() if not review.is_about_inputs(f)
        ]
    inferred, held = [], set(review.held)
    for each in (each for each in consequences if each.formula in held):
        conditional = Conditional(given, each.formula)
        query = replace(case, conditional=conditional, text=str(conditional))
        estimate = maxent_estimate(kb, query) if maxent else None
        due = {"numbers": None} if not is_checked and is_contestable(reasoner, conditional) else {}
        found = Conclusion(
            reasoner, query, system, True, maxent=estimate, missing=due, found=each, review=review
        )
        inferred.append(found.checked())
    return Conclusions(reasoner, case, system, about, inferred, open_, None, review, stated)


def excluding_system(reasoner: Reasoner, case: Formula, system: str) -> str | None:
    """The system by which the case is impossible, if it is. O may not see what Z does."""
    traits = system_class(system)
    judge = SystemZ.name if traits.order and traits.allows_exceptions else system
    return judge if reasoner.excludes(case, judge) else None


def _remoteness(found: Consequence) -> tuple[bool, bool, int]:
    return found.is_indirect, found.formula.op == "not", len(found.support.premises)
