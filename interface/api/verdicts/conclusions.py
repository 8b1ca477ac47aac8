"""All that follows about one case."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from amplia.api.core import BaseCore
from amplia.api.data.cases import subject_named
from amplia.api.probabilities.maxent import maxent_estimate
from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.answers import Answers
from amplia.grammar.queries import Query
from amplia.logic.checker.table import system_name
from amplia.logic.concurrency import cached
from amplia.logic.errors import AmpliaWarning
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE, Formula, conj
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.case import Consequence, case_of
from amplia.logic.reasons.conflicts import Tie
from amplia.logic.solving.support import Support
from amplia.logic.systems.z import SystemZ
from amplia.probability.refutation import arrow_clash

if TYPE_CHECKING:
    from amplia.api.proofs.proof import Proof


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Conclusion(Answer):
    """A yes about a case. In W, lex and c it has the best bound of a weaker system, if any."""

    _view_name = "conclusions:ConclusionView"

    found: Consequence

    @property
    def conclusion(self) -> str:
        """The literal, value or range that follows."""
        return str(self.found.formula)

    @property
    def indirect(self) -> bool:
        """Whether it follows by contraposition: no rule that applies has it in its result."""
        return self.found.is_indirect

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

    @cached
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
        return Answer(self.reasoner, self.query, self.licensor, True)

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
    ) -> None:
        self.standing = [each for each in inferred if not each.refuted]
        """The conclusions, as in the list itself."""
        super().__init__(self.standing)
        self.reasoner, self.case, self.system, self.about = reasoner, case, system, about
        self.given = case.conditional.antecedent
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


def conclude(
    kb: BaseCore, given: object, system: str, about: str | None, maxent: bool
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
        warnings.warn(note, AmpliaWarning, stacklevel=3)
    subject = None if about is None else subject_named(kb.base, about)
    return conclusions_of(kb, case, system_name(system), subject, maxent)


def conclusions_of(
    kb: BaseCore, case: Query, system: str, about: str | None, maxent: bool = False
) -> Conclusions:
    """What follows about the antecedent of a query that the base has read."""
    given = case.conditional.antecedent
    reasoner = kb.reasoner_for(given)
    with reasoner.working():
        if (judge := excluding_system(reasoner, given, system)) is not None:
            excluding = reasoner.exclusion(given, judge)
            return Conclusions(reasoner, case, system, about, excluding=excluding)
        view = case_of(reasoner, given, system, about)
        consequences = sorted(view.consequences(), key=_remoteness)
        open_ = [OpenQuestion(str(literal), tie) for literal, tie in view.ties()]
    inferred = []
    for each in consequences:
        conditional = Conditional(given, each.formula)
        query = replace(case, conditional=conditional, text=str(conditional))
        estimate = maxent_estimate(kb, query) if maxent else None
        conclusion = Conclusion(reasoner, query, system, True, maxent=estimate, found=each)
        if conclusion.numbers and conclusion.numbers.objects_to(each.support.bound):
            _ = conclusion.numbers.premises
        inferred.append(conclusion)
    return Conclusions(reasoner, case, system, about, inferred, open_)


def excluding_system(reasoner: Reasoner, case: Formula, system: str) -> str | None:
    """The system by which the case is impossible, if it is. O may not see what Z does."""
    traits = system_class(system)
    judge = SystemZ.name if traits.order and traits.allows_exceptions else system
    return judge if reasoner.excludes(case, judge) else None


def _remoteness(found: Consequence) -> tuple[bool, bool, int]:
    return found.is_indirect, found.formula.op == "not", len(found.support.premises)
