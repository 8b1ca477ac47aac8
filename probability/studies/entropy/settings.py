"""The parameters of the entropy study."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from amplia.logic.errors import InputError
from amplia.probability.studies.entropy.language import (
    ATOM_NAMES,
    MOST_ATOMS_IN_MASKS,
    language_size,
)
from amplia.probability.studies.simulation import check_runs, check_whole

MOST_PREMISES = 20
_MOST_PREMISES_IN_SUBSETS = 10
SAMPLED_QUERIES, MOST_ASKED_IN_FULL = 100, 500
_FEWEST_QUERIES = 4  # One for each stratum.
MOST_LEVELS = 200
_MOST_ATOMS_FOR_LOW_LEVELS = 6

# How much each sampler favours a premise of two, of three, and of four or more literals.
# The first is fitted to the paper's tables; the second is what its text describes.
SAMPLERS = {"reconstructed": (40, 10, 1), "uniform": (1, 1, 1)}

Level = float | None
"""An entropy in bits, or None where the entropy is left uncontrolled."""


@dataclass(frozen=True)
class Settings:
    """What to simulate. The defaults are those of Thorn and Schurz."""

    atoms: int = 4
    premises: int = 3
    threshold: float = 0.9
    """The least probability of a premise."""
    entropies: Sequence[Level] = ()
    """By default seven, from 7/8 of a bit an atom down to 1/8, or with 7 or 8 atoms to 1/2."""
    sampler: str = "reconstructed"
    runs: int = 1000
    """At each level."""
    seed: int = 0
    queries: int | None = None
    """How many conditionals a run asks about. By default all, unless there are too many."""

    def __post_init__(self) -> None:
        check_whole("atoms", self.atoms, 3, len(ATOM_NAMES))
        check_whole("premises", self.premises, 1, MOST_PREMISES)
        check_runs(self.runs, self.seed, least=2)
        if self.queries is not None:
            check_whole("queries", self.queries, _FEWEST_QUERIES, language_size(len(ATOM_NAMES)))
        if not isinstance(self.threshold, Real) or not 0 < self.threshold < 1:
            raise InputError(f"the threshold must lie between 0 and 1, not {self.threshold!r}")
        object.__setattr__(self, "threshold", float(self.threshold))
        if self.sampler not in SAMPLERS:
            raise InputError(f"the sampler must be {' or '.join(SAMPLERS)}, not {self.sampler!r}")
        if len(self.entropies) > MOST_LEVELS:
            raise InputError(f"a study takes at most {MOST_LEVELS} entropy levels")
        for level in self.entropies:
            if level is not None and not (isinstance(level, Real) and 0 <= level <= self.atoms):
                raise InputError(
                    f"with {self.atoms} atoms the entropy lies from 0 to {self.atoms} bits, "
                    f"so the level {level!r} cannot be reached"
                )

    @property
    def is_small(self) -> bool:
        """Whether every subset of the premises can be tried on every conditional at once."""
        return self.atoms <= MOST_ATOMS_IN_MASKS and self.premises <= _MOST_PREMISES_IN_SUBSETS

    @property
    def sample_size(self) -> int | None:
        """How many conditionals are sampled in each run; None if all are asked."""
        size = language_size(self.atoms)
        if self.queries is None:
            return None if self.is_small or size <= MOST_ASKED_IN_FULL else SAMPLED_QUERIES
        return self.queries if self.queries < size else None

    @property
    def levels(self) -> list[Level]:
        """The entropy levels, each once."""
        given = [None if level is None else abs(float(level)) for level in self.entropies]
        # With more atoms, hardly any draw has a low entropy.
        step = 1 / 8 if self.atoms <= _MOST_ATOMS_FOR_LOW_LEVELS else 1 / 16
        return list(dict.fromkeys(given)) or [self.atoms * (7 / 8 - k * step) for k in range(7)]


def level_name(level: Level) -> str:
    """A level as tables and messages show it."""
    return "any" if level is None else str(level)
