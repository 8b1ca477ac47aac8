"""What the conclusions about one case rest on beyond the rules: ranks, and what is not stated."""

from collections.abc import Sequence

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.inputs import UnstatedInputs, unstated
from amplia.logic.reasons.rank_alone import RankConflict, doubtful, rank_conflicts
from amplia.logic.reasons.subjects import subjects


class CaseReview:
    """What a system infers about a possible case, sorted. All but `held` is computed when read."""

    def __init__(
        self,
        reasoner: Reasoner,
        case: Formula,
        system: str,
        about: str | None,
        inferred: Sequence[Formula],
    ) -> None:
        self._reasoner, self._case, self._system, self._about = reasoner, case, system, about
        self._unstated = names = unstated(reasoner, case)
        self._inputs = UnstatedInputs(reasoner, case, system, names)
        failing = self._inputs.failing(inferred) if names else set()
        self.held = [formula for formula in inferred if formula not in failing]
        """What holds however the unstated inputs turn out."""
        self.withheld = [f for f in inferred if f in failing and not self.is_about_inputs(f)]
        """What holds only if they turn out normal."""

    def is_about_inputs(self, formula: Formula) -> bool:
        return subjects(formula).issubset(self._reasoner.base.inputs)

    @cached
    def depends_on(self) -> list[str]:
        """The unstated inputs that would decide more."""
        if not self._unstated:
            return []
        base = self._reasoner.base
        about = base.atoms_by_subject if self._about is None else [self._about]
        return self._inputs.deciding(name for name in about if name not in base.inputs)

    @cached
    def _doubtful(self) -> set[Formula]:
        return set(doubtful(self._reasoner, self._case, self.held, self._system, self._unstated))

    def is_by_rank_alone(self, formula: Formula) -> bool:
        return formula in self._doubtful

    def conflicts(self, formula: Formula) -> list[RankConflict]:
        query = Conditional(self._case, formula)
        return rank_conflicts(self._reasoner, query, self._system, self._unstated)
