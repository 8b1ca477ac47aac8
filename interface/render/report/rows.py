"""One query of a report, with as much as is known of it. Reading it starts no search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amplia.api.probabilities.maxent import MaxentEstimate
from amplia.api.verdicts.answer import Answer
from amplia.grammar.queries import Query
from amplia.logic.errors import OutOfTime, Unsatisfiable

if TYPE_CHECKING:
    from amplia.api.probabilities.bounds import Bounds
    from amplia.api.probabilities.inherited import InheritedBounds


@dataclass(frozen=True)
class QueryRow:
    """A query's number, from 1, and its answer in each system."""

    number: int
    answers: Sequence[Answer]

    @property
    def query(self) -> Query:
        return self.answers[0].query

    @property
    def tight(self) -> "Bounds | None":
        return self.answers[0].tight

    @property
    def inherited(self) -> "InheritedBounds | None":
        return self.answers[0].inherited

    @property
    def maxent(self) -> MaxentEstimate | None:
        return self.answers[0].maxent

    @property
    def missing(self) -> dict[str, str]:
        """For each kind of number that was asked for and is not there, what to say in its place."""
        said = {}
        for kind, cause in (item for answer in self.answers for item in answer.missing.items()):
            said[kind] = "unknown" if cause is None else f"unknown: {cause.message}"
            if isinstance(cause, OutOfTime):
                said[kind] = "unknown: it took too long to find"
            elif isinstance(cause, Unsatisfiable):
                said[kind] = "none: no probabilities meet the rules"
        return said

    def anchor(self, system: str = "") -> str:
        """The id of the query's section, or of one system's proof in it."""
        return f"query{self.number}-{system}" if system else f"query{self.number}"
