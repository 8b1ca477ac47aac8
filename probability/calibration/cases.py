"""The cases into which a calibration sorts conclusions. Each has a factor of its own."""

import math
from typing import Any

BOUND_BANDS = (0.9, 0.95, 0.98, 0.995)
# Directness, the band of Z's bound, the consequent's atoms, the antecedent's: most telling first.
SHAPE = (2, len(BOUND_BANDS) + 1, 2, 3)
CASES = math.prod(SHAPE)


def case_of(direct: Any, bound: Any, consequent_atoms: Any, antecedent_atoms: Any) -> Any:
    """The index of a conclusion's case. The arguments are numbers, or numpy arrays of them.

    A conclusion is direct if each default behind it is verified in some world that verifies the
    conclusion too. Inheritance is direct and contraposition is not.
    """
    coordinates = (
        direct,
        sum(bound >= edge for edge in BOUND_BANDS),
        consequent_atoms > 1,
        sum(antecedent_atoms > size for size in (1, 2)),
    )
    index = 0
    for size, coordinate in zip(SHAPE, coordinates, strict=True):
        index = index * size + coordinate
    return index
