"""Showing the worlds that decide a query in system W."""

from collections.abc import Iterator

from amplia.logic.language.formula import World
from amplia.logic.proofs.deciding import best_rival, given_up_by_rank
from amplia.logic.proofs.w_order import WComparison
from amplia.logic.proofs.worlds import given_up
from amplia.render.proofs.blocks import Block, Part, ProofTable
from amplia.render.proofs.phrasing import Phrasing, conjunction

_MOST_SHOWN = 4


def blocks(evidence: WComparison, phrasing: Phrasing) -> Iterator[Block]:
    yield [
        "One world beats another if it gives up only some of the other's premises, at the highest "
        "rank where they differ."
    ]
    if phrasing.question.entailed:
        yield from _contest(evidence.worlds, phrasing)
        yield from _all_rivals(evidence, phrasing)
    else:
        yield from phrasing.deciding("This world falsifies the query", evidence.worlds[0])
        yield ["No world that verifies the query beats it."]
    yield from phrasing.all_ranks()


def _contest(worlds: list[World], phrasing: Phrasing) -> Iterator[Block]:
    """A best rival, and a world of the evidence that beats it."""
    reasoner = phrasing.question.reasoner
    if (rival := best_rival(phrasing.question)) is None:
        yield from phrasing.deciding("This world verifies the query", worlds[0])
        return
    role, theirs = (
        "A best rival, a most normal world that falsifies",
        given_up_by_rank(reasoner, rival),
    )
    for world in worlds:
        ours = given_up_by_rank(reasoner, world)
        rank = max((rank for rank in range(len(ours)) if ours[rank] != theirs[rank]), default=0)
        if ours[rank] < theirs[rank]:
            yield from phrasing.deciding("This world verifies the query", world)
            yield from phrasing.deciding(f"{role} it", rival)
            yield [
                f"The first world beats the rival at rank {reasoner.partition.numbers[rank]}: it "
                f"keeps {phrasing.labels(sorted(theirs[rank] - ours[rank]))}, and gives up nothing "
                "of that rank or above which the rival keeps."
            ]
            return
    yield from phrasing.deciding(f"{role} the query", rival)


def _all_rivals(evidence: WComparison, phrasing: Phrasing) -> Iterator[Block]:
    if (count := len(evidence.worlds)) == 1:
        yield ["That first world beats every world that falsifies the query."]
        return
    shown = evidence.worlds if phrasing.expand else evidence.worlds[:_MOST_SHOWN]
    means = f"one of {count} worlds that verify it"
    if evidence.changes:
        means += ", or by changing a few of its atoms"
    yield [f"Every world that falsifies the query is beaten by {means}."]
    if len(shown) < count:
        yield [f"These are the first {len(shown)}; the expanded proof has all."]
    rows: list[list[Part]] = []
    for world in shown:
        broken = given_up(phrasing.question.reasoner, world)
        rows.append([phrasing.labels(broken), phrasing.world(world, broken)])
    yield ProofTable(["gives up", "world"], rows)
    if phrasing.expand and evidence.changes:
        yield ["The changes make these true:"]
        changes = (conjunction(sorted(change.items())) for change in evidence.changes)
        yield ProofTable(["change"], [[change] for change in changes])
