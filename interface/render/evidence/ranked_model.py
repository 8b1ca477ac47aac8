"""Showing a ranked countermodel."""

from collections.abc import Iterator

from amplia.logic.proofs.ranked_model import RankedModel
from amplia.logic.systems.p import SystemP
from amplia.render.proofs.blocks import Block, Part, ProofTable
from amplia.render.proofs.phrasing import Phrasing


def blocks(model: RankedModel, phrasing: Phrasing) -> Iterator[Block]:
    stronger = "" if phrasing.question.system == SystemP.name else " Not even P derives it."
    yield [f"This ranking accepts every premise, and not the query.{stronger}"]
    rows: list[list[Part]] = [
        [str(rank), phrasing.world(world)]
        for rank, worlds in enumerate(model.ranks)
        for world in worlds
    ]
    yield ProofTable(["rank", "world"], rows)
