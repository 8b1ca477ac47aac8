"""Looking for worlds with a great weighted sum of constraints, by flipping one atom at a time."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from amplia.logic.base import Conditional
from amplia.logic.deadline import check_time
from amplia.logic.formula import Formula, TruthTable, World, atoms_of, conj
from amplia.probability.tight.signs import Floats, signs_of, unpacked

CLIMBERS = 32
_MOST_FLIPS = 128
_MOST_STEPS = 40


class Climb:
    """Moves many worlds uphill at once. Each step weighs all their neighbours in one table."""

    def __init__(self, conditionals: Sequence[Conditional], certain: Sequence[Formula]) -> None:
        self._conditionals = conditionals
        self._certain = conj(*certain)
        sides = [side for conditional in conditionals for side in conditional.sides]
        self._flippable = len(atoms_of(sides))
        self._atoms = atoms_of([*sides, self._certain])
        self._generator = np.random.default_rng(0)

    def summits(self, starts: Sequence[World], gains: Floats, losses: Floats) -> list[World]:
        """Climb from a sample of the starts. A conditional gains if verified, loses if falsified."""
        chosen = [starts[i] for i in self._generator.permutation(len(starts))[:CLIMBERS]]
        truths = np.array([[name in world for world in chosen] for name in self._atoms], bool)
        truths = truths.reshape(len(self._atoms), len(chosen))
        rows = np.flatnonzero(gains + losses)
        conditionals = [self._conditionals[row] for row in rows]
        for _ in range(_MOST_STEPS):
            check_time()
            flips = self._generator.permutation(self._flippable)[:_MOST_FLIPS]
            table = self._neighbours(truths, flips)
            signs = signs_of(conditionals, table)
            heights = gains[rows] @ (signs > 0) - losses[rows] @ (signs < 0)
            heights[unpacked([table[self._certain]], len(heights))[0] == 0] = -np.inf
            moves = heights.reshape(len(flips) + 1, -1)[:, : len(chosen)].argmax(axis=0)
            movers = np.flatnonzero(moves)
            if not len(movers):
                break
            truths[flips[moves[movers] - 1], movers] ^= True
        return [frozenset(compress(self._atoms, world)) for world in truths.T.tolist()]

    def _neighbours(self, truths: np.ndarray, flips: np.ndarray) -> TruthTable:
        """The worlds themselves, then a block of them for each atom to flip."""
        packed = np.packbits(truths, axis=1, bitorder="little")
        blocks = np.repeat(packed[:, None, :], len(flips) + 1, axis=1)
        blocks[flips, np.arange(1, len(flips) + 1)] ^= 0xFF
        values = (int.from_bytes(block.tobytes(), "little") for block in blocks)
        size = 8 * blocks.shape[1] * blocks.shape[2]
        return TruthTable(dict(zip(self._atoms, values, strict=True)), size)
