"""The cases into which a calibration sorts conclusions, their factors, and how these are stored.

docs/studies.md has the format.
"""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from amplia.logic.errors import InputError, Place

FORMAT = "amplia-calibration"
VERSION = 1
SCORES = ("acg", "spir", "eu")
_UNKNOWN = "unknown"

Factors = tuple[float, ...]
"""A factor from 0 to 1 for each case."""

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


@dataclass(frozen=True)
class Calibration:
    """Factors by which to lower Z's bounds."""

    atoms: int
    """The atoms of the simulated worlds, and so their greatest entropy in bits."""
    tables: Mapping[str, Mapping[float | None, Factors]]
    """By score and then by entropy level, where None stands for an unknown entropy."""
    fitted_with: Mapping[str, object]
    """The other settings of the fit, as a record."""

    def table(self, score: str, entropy: float | None) -> tuple[float | None, Factors]:
        """The fitted level nearest to this entropy, and its factors."""
        if score not in SCORES:
            raise InputError(f"the score must be acg, spir or eu, not {score!r}")
        tables = self.tables[score]
        if entropy is None:
            return None, tables[None]
        if not 0 <= entropy <= self.atoms:
            raise InputError(f"the entropy must lie from 0 to {self.atoms} bits, not {entropy}")
        levels = sorted(level for level in tables if level is not None)
        nearest = min(levels, key=lambda level: abs(level - entropy), default=None)
        return nearest, tables[nearest]

    def to_json(self) -> str:
        """The stored form."""
        factors = {
            score: {_UNKNOWN if level is None else str(level): row for level, row in rows.items()}
            for score, rows in self.tables.items()
        }
        head = {"format": FORMAT, "version": VERSION, "atoms": self.atoms}
        text = json.dumps({**head, "fitted_with": self.fitted_with, "factors": factors}, indent=1)
        # A line for each list.
        return re.sub(r"\[\n[^\[\]]*\]", lambda found: "".join(found[0].split()), text) + "\n"

    @classmethod
    def from_json(cls, text: str, source: str = "<text>") -> "Calibration":
        """Read the stored form. `source` names it in messages."""
        try:
            stored = json.loads(text)
        except json.JSONDecodeError as error:
            place = Place.at(source, text, error.pos)
            raise InputError(f"this is not JSON: {error.msg}", place) from None
        except (ValueError, RecursionError):
            stored = None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise InputError(f"{source}: this is not a calibration")
        if stored.get("version") != VERSION:
            raise InputError(
                f"{source}: the calibration has version {stored.get('version')!r:.20}, "
                f"and this amplia reads version {VERSION}"
            )
        atoms, record, factors = (stored.get(key) for key in ("atoms", "fitted_with", "factors"))
        if type(atoms) is not int or not 1 <= atoms <= 64:
            raise InputError(f"{source}: 'atoms' must be a whole number from 1 to 64")
        if not isinstance(record, dict) or not isinstance(factors, dict):
            raise InputError(f"{source}: 'fitted_with' and 'factors' must be objects")
        tables = {name: _tables(factors.get(name), atoms, f"{source}: {name}") for name in SCORES}
        return cls(atoms, tables, record)


@cache
def default_calibration() -> Calibration:
    """The calibration that ships with amplia, fitted on the setting of Thorn and Schurz."""
    from importlib.resources import files

    stored = files("amplia.probability.calibration") / "default.json"
    return Calibration.from_json(stored.read_text(encoding="utf-8"), stored.name)


def _tables(stored: Any, atoms: int, where: str) -> dict[float | None, Factors]:
    if not isinstance(stored, dict) or _UNKNOWN not in stored:
        raise InputError(f"{where}: the factors for an unknown entropy are missing")
    tables = {}
    for name, factors in stored.items():
        if not (
            isinstance(factors, list)
            and len(factors) == CASES
            and all(type(factor) in (int, float) and 0 <= factor <= 1 for factor in factors)
        ):
            raise InputError(f"{where}: {name!r:.20} must list {CASES} factors from 0 to 1")
        tables[_level(name, atoms, where)] = tuple(map(float, factors))
    return tables


def _level(name: str, atoms: int, where: str) -> float | None:
    if name == _UNKNOWN:
        return None
    with suppress(ValueError):
        if 0 <= float(name) <= atoms:
            return float(name)
    raise InputError(f"{where}: {name!r:.20} is not an entropy from 0 to {atoms}")
