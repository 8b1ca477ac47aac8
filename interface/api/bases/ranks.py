"""How a base is ranked, as `rank`, the report and the workbench show it."""

from amplia.api.core import BaseCore
from amplia.api.result import TableResult
from amplia.logic.reasons.ranked_worlds import ranked_worlds


class Ranks(TableResult):
    """The z-partition of a base, and on request the rank of each world."""

    _view_name = "ranks:RanksView"

    def __init__(self, kb: BaseCore, worlds: bool = False) -> None:
        reasoner = kb.reasoner
        self.base, base, partition = reasoner.stated, reasoner.base, reasoner.partition
        self.levels = list(map(base.labels, partition.levels))
        """The labels of each finite rank that any rule has, lowest first."""
        self.numbers = list(partition.numbers)
        """The rank of each of those levels. Strengths leave gaps."""
        self.infinite = base.labels(partition.infinite)
        """The labels of infinite rank, which every strict statement has."""
        self.conflict = base.labels(reasoner.conflict)
        """A minimal inconsistent set of premises; empty if the base is consistent."""
        idle = (base.statements[index] for index in partition.infinite)
        antecedents = (s.conditional.antecedent for s in idle if not s.strict and not self.conflict)
        self.rules_out = list(dict.fromkeys(antecedents))
        """The antecedents of defaults that a weakly consistent base makes impossible."""
        self.worlds = ranked_worlds(reasoner) if worlds else None
        """Each world with its `rank` and the labels that it `falsifies`, most normal first."""
