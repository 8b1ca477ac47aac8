"""The ranked model of rational closure, world by world."""

from typing import NamedTuple

from amplia.logic import limits
from amplia.logic.errors import InputError
from amplia.logic.language.formula import TruthTable, World, atom
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.sat import Solver


class RankedWorld(NamedTuple):
    """A world, its z-rank (None is infinite), and the labels of the premises that it falsifies."""

    rank: int | None
    world: World
    falsifies: list[str]


def ranked_worlds(reasoner: Reasoner) -> list[RankedWorld]:
    """Every world that the declarations admit, most normal first."""
    base, partition = reasoner.base, reasoner.partition
    worlds = _worlds(reasoner)
    table = TruthTable.of_worlds(worlds)
    falsifying = [table[statement.conditional.falsified] for statement in base.statements]
    ranked = []
    for position, world in enumerate(worlds):
        broken = [index for index, where in enumerate(falsifying) if where >> position & 1]
        finite = [number for number in map(partition.number_of, broken) if number is not None]
        rank = max(finite, default=-1) + 1 if len(finite) == len(broken) else None
        ranked.append(RankedWorld(rank, world, base.labels(broken)))
    return sorted(ranked, key=lambda each: (each.rank is None, each.rank or 0))


def _worlds(reasoner: Reasoner) -> list[World]:
    base, solver = reasoner.stated, Solver()
    for name in base.atoms:
        solver.literal(atom(name))
    solver.require(attribute.constraint for attribute in base.attributes.values())
    worlds: list[World] = []
    while solver.solve():
        if len(worlds) == limits.RANKED_WORLDS:
            raise InputError(
                f"the base has more than {limits.RANKED_WORLDS:,} worlds, which is the limit for "
                "listing them; `conclude` shows what holds in the most normal worlds of a case"
            )
        worlds.append(solver.world(solver.model()))
        solver.add([-literal for literal in solver.pinning(worlds[-1])])
    return sorted(worlds, key=lambda world: [name not in world for name in base.atoms])
