"""A ranking of worlds that accepts every premise and not the query.

P is sound for such rankings, so neither P nor O derives the query.
"""

from collections.abc import Sequence

from amplia.logic.checker.errors import (
    BadWitness,
)
from amplia.logic.checker.fields import (
    fields,
    listed,
)
from amplia.logic.checker.verdicts import Verdict
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import TruthTable, World


def confirm(verdict: Verdict, evidence: object) -> None:
    given = listed(fields(evidence, "kind ranks", "a ranked model")["ranks"], list, "ranks")
    ranks = [list(map(verdict.document.world, rank)) for rank in given]
    check_ranked_model(verdict.base, verdict.query, ranks)


def check_ranked_model(base: Base, query: Conditional, ranks: Sequence[Sequence[World]]) -> None:
    """Confirm that a ranking of worlds, most normal first, accepts the base and not the query."""
    table = TruthTable.of_worlds(world for rank in ranks for world in rank)
    ends: list[int] = []  # For each world, the number of worlds up to the end of its rank.
    for rank in ranks:
        ends += [len(ends) + len(rank)] * len(rank)

    def accepts(conditional: Conditional) -> bool:
        cases = table[conditional.antecedent]
        end = ends[(cases & -cases).bit_length() - 1] if cases else 0
        return not cases & ~table[conditional.consequent] & ((1 << end) - 1)

    for statement in base.statements:
        BadWitness.unless(
            accepts(statement.conditional), f"the ranking rejects premise {statement.label}"
        )
    BadWitness.unless(not accepts(query), "the ranking accepts the query")
