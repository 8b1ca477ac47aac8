"""What worlds do to conditionals, as arrays: 1 verifies, -1 falsifies, 0 does neither."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TruthTable

Signs = NDArray[np.int8]
Floats = NDArray[np.float64]


def unpacked(values: Sequence[int], size: int) -> Signs:
    """A row of `size` bits for each value of a truth table."""
    width = (size + 7) // 8
    data = np.frombuffer(b"".join(value.to_bytes(width, "little") for value in values), np.uint8)
    rows = data.reshape(len(values), width)
    return np.unpackbits(rows, axis=1, count=size, bitorder="little").view(np.int8)


def signs_of(conditionals: Sequence[Conditional], table: TruthTable) -> Signs:
    """A row for each conditional, and a column for each world of the table."""
    size = table.everywhere.bit_length()
    sides = [(table[c.antecedent], table[c.consequent]) for c in conditionals]
    verified = unpacked([antecedent & consequent for antecedent, consequent in sides], size)
    falsified = unpacked([antecedent & ~consequent for antecedent, consequent in sides], size)
    return verified - falsified


def surplus(least: Fraction, sign: int) -> int:
    """[verified] - least * [antecedent] in a world, times the denominator of `least`."""
    return (sign > 0) * least.denominator - (sign != 0) * least.numerator
