"""What a conjectured rule is worth: in O, in P, as strict preservation, and as a formula."""

from dataclasses import replace
from fractions import Fraction

from amplia.api.core import BaseCore
from amplia.api.proofs.preservation import Preservation, PreservationUnknown
from amplia.api.result import Result
from amplia.api.verdicts.answer import Answer
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.language.base import Base
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP
from amplia.probability.checker.symbolic import Parameters, uncertain_ends
from amplia.probability.tight.formulas.branches import lower_branches

_FIRST_LIMIT = Fraction(9, 10)


class Conjecture(Result):
    """The rule that leads from all premises of a base to a conclusion."""

    _view_name = "rules:ConjectureView"

    def __init__(self, kb: BaseCore, conclusion: str) -> None:
        asked = kb.vocabulary.query(conclusion)
        # A rule's conclusion may well have atoms of its own, as monotony has.
        self.query, self.new_atoms = Query(asked.conditional, asked.text), asked.unknown_atoms
        self.premises = [s for s in kb.base.statements if not s.declares]
        self.preservation, self.undecided = _preservation(kb, self.query)
        """None and the cause, if preservation is not decided."""
        reasoner = kb.reasoner_for(*asked.conditional.sides)
        self.o, self.p = (Answer.decide(reasoner, self.query, s.name) for s in (SystemO, SystemP))
        statements = (
            replace(s, lower=_FIRST_LIMIT, upper=Fraction(1)) if s.lower is None else s
            for s in reasoner.stated.statements
        )
        self.numbered = base = Base(tuple(statements))
        """The premises, with a lower limit for each that has no number."""
        is_small = len(uncertain_ends(base)) <= limits.SYMBOLIC_PREMISES
        self.branches = lower_branches(base, asked.conditional) if is_small else None
        self.parameters = Parameters(base).listed if self.branches and self.branches.ends else []


def _preservation(kb: BaseCore, query: Query) -> tuple[Preservation | None, str | None]:
    try:
        return Preservation(kb, query), None
    except PreservationUnknown as refusal:
        return None, refusal.message
