"""Showing the world that decides a query in the lexicographic closure."""

from collections.abc import Iterator

from amplia.logic.language.formula import World
from amplia.logic.proofs.deciding import best_rival, given_up_by_rank
from amplia.logic.proofs.lex_order import LexComparison
from amplia.render.proofs.blocks import Block
from amplia.render.proofs.phrasing import Phrasing
from amplia.render.tables import counted


def blocks(evidence: LexComparison, phrasing: Phrasing) -> Iterator[Block]:
    yield ["A world is more normal if it gives up fewer premises, counting the highest rank first."]
    if phrasing.question.entailed:
        yield from phrasing.deciding("This world verifies the query", evidence.world)
        yield from _rival(evidence.world, phrasing)
    else:
        yield from phrasing.deciding("This world falsifies the query", evidence.world)
        yield ["No world that verifies the query is more normal."]
    yield from phrasing.all_ranks()


def _rival(winner: World, phrasing: Phrasing) -> Iterator[Block]:
    if (rival := best_rival(phrasing.question)) is None:
        yield ["No possible world falsifies the query."]
        return
    yield from phrasing.deciding("The best rival, a most normal world that falsifies it", rival)
    reasoner = phrasing.question.reasoner
    ours, theirs = (given_up_by_rank(reasoner, world) for world in (winner, rival))
    rank = max(rank for rank in range(len(ours)) if len(ours[rank]) != len(theirs[rank]))
    above = ", and above that rank equally many" if any(ours[rank + 1 :]) else ""
    yield [
        f"At rank {reasoner.partition.numbers[rank]} the rival gives up "
        f"{counted(len(theirs[rank]), 'premise')} and the first world {len(ours[rank]) or 'none'}"
        f"{above}. So every world that falsifies the query is less normal than the first."
    ]
