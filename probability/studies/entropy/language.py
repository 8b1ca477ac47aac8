"""The conditionals of the entropy study: conjunctions of literals in which no atom repeats."""

import itertools
from functools import cache

import numpy as np

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, atom, conj, neg
from amplia.probability.scoring.validation import Array

ATOM_NAMES = "abcdefgh"
MOST_ATOMS_IN_MASKS = 6

# A conjunction of literals gives each atom one of these values.
_FALSE, _TRUE, _ABSENT = range(3)


class Language:
    """Arrays with an entry for each conditional.

    The binary digits of world w are the atoms' values, the first atom highest. Up to
    `MOST_ATOMS_IN_MASKS`, a set of worlds is also a 64-bit mask, whose bit w is world w.
    """

    def __init__(self, atoms: int) -> None:
        self.atoms = atoms
        self._conjunctions = np.array(list(itertools.product(range(3), repeat=atoms)))
        digits = 1 << np.arange(atoms, dtype=np.uint8)[::-1]
        self._true, self._false = (
            (self._conjunctions == value).astype(np.uint8) @ digits for value in (_TRUE, _FALSE)
        )
        present = self._true | self._false
        self.antecedents, self._consequents = np.nonzero(
            (present[:, None] & present == 0) & (present[:, None] > 0) & (present > 0)
        )
        # Indices are numbers in base 3, and the last conjunction is the empty one.
        self._both = self.antecedents + self._consequents - (len(present) - 1)
        literals = np.bitwise_count(present).astype(int)
        self.antecedent_size = literals[self.antecedents]
        self.consequent_size = literals[self._consequents]
        worlds = np.arange(2**atoms, dtype=np.uint8)
        self.holds: Array = worlds & present[:, None] == self._true[:, None]
        """For each conjunction, the worlds in which it holds. `antecedents` indexes its rows."""

    def __len__(self) -> int:
        return len(self._both)

    def sides(self, indices: Array) -> tuple[Array, Array]:
        """For these conditionals and each world: whether it verifies them, and falsifies them."""
        verifies = self.holds[self._both[indices]]
        return verifies, self.holds[self.antecedents[indices]] & ~verifies

    def are_apart(self, some: Array, others: Array) -> Array:
        """Whether no world verifies both, pair by pair."""
        one, two = self._both[some], self._both[others]
        clash: Array = (self._true[one] | self._true[two]) & (self._false[one] | self._false[two])
        return clash > 0

    def accepted(self, normal: Array) -> Array:
        """Whether each conditional holds, given each conjunction's most normal worlds."""
        worlds = np.arange(2**self.atoms, dtype=np.uint8)
        ever_true, ever_false = (
            np.bitwise_or.reduce(normal * values, axis=1)[self.antecedents]
            for values in (worlds, ~worlds)
        )
        consequents = self._consequents
        denied: Array = self._true[consequents] & ever_false | self._false[consequents] & ever_true
        return np.asarray(denied == 0)

    @cached
    def antecedent(self) -> Array:
        """The mask of the worlds in which the antecedent holds."""
        return self._masks(self.antecedents)

    @cached
    def verifying(self) -> Array:
        """The mask of the worlds that verify the conditional."""
        return self._masks(self._both)

    @cached
    def falsifying(self) -> Array:
        """The mask of the worlds that falsify it."""
        masks: Array = self.antecedent & ~self.verifying
        return masks

    def _masks(self, conjunctions: Array) -> Array:
        assert self.atoms <= MOST_ATOMS_IN_MASKS
        masks: Array = self.holds @ (np.uint64(1) << np.arange(2**self.atoms, dtype=np.uint64))
        return masks[conjunctions]

    def probabilities(self, distributions: Array) -> tuple[Array, Array]:
        """For each distribution and each conditional C ⇒ D: P(D|C), and P(C)."""
        table = distributions.reshape(len(distributions), *[2] * self.atoms)
        for axis in range(1, self.atoms + 1):
            table = np.concatenate([table, table.sum(axis=axis, keepdims=True)], axis=axis)
        totals = table.reshape(len(distributions), 3**self.atoms)
        antecedents = totals[:, self.antecedents]
        return totals[:, self._both] / antecedents, antecedents

    def conditional(self, index: int) -> Conditional:
        """The conditional at this index, in formulas."""
        return Conditional(
            self._formulas[self.antecedents[index]], self._formulas[self._consequents[index]]
        )

    @cached
    def _formulas(self) -> list[Formula]:
        literals = [(neg(atom(name)), atom(name)) for name in ATOM_NAMES]
        return [
            conj(*(literals[i][value] for i, value in enumerate(values) if value != _ABSENT))
            for values in self._conjunctions.tolist()
        ]


@cache
def language(atoms: int) -> Language:
    """The language over this many atoms, built once."""
    return Language(atoms)


def language_size(atoms: int) -> int:
    """How many conditionals it has."""
    return int(5**atoms - 2 * 3**atoms + 1)
