"""The counts that a learnt theory keeps in its comments, and the probabilities that they estimate.

A statement's comment says how many rows of each class it decided, as in `decides 56 late + 1 lost`.
The target's declaration has a checksum of the rules, so that stale counts are not used.
"""

import math
import re
import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from amplia.api.data.cases import Cases
from amplia.api.data.observed import observe
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.notation import value_text
from amplia.probability.learning.observations import flags_of
from amplia.probability.scoring.validation import Array

_SEAL = "predicted; counts (version 1) for the rules"
_COUNT = r'([0-9][0-9,]*(?:\.[0-9]+)?) ("[^"]+"|[^\s;"]+)'
_DECIDES = re.compile(rf"\bdecides {_COUNT}(?: \+ {_COUNT})*")
# A rule is chosen for the rows that it gets right, so its own frequency flatters it. So many
# imagined rows, spread evenly over the classes, make up for that with two classes. Among many, luck
# picks the right one less often, and fewer are needed. The number was chosen on held-out rows.
_IMAGINED_ROWS = 4


def amount(weight: float) -> str:
    """A number of rows, which weights can make fractional."""
    return f"{weight:,.2f}".rstrip("0").removesuffix(".")


def decided_remark(values: Sequence[str], weights: Array) -> str:
    """The part of a comment that gives the weight of each class, the largest first."""
    order = np.argsort(-weights, kind="stable").tolist()
    parts = [f"{amount(weights[k])} {_spelt(values[k])}" for k in order if weights[k]]
    return f"decides {' + '.join(parts)}" if parts else ""


def _spelt(value: str) -> str:
    """After a count, a value such as 0 is easier to read in quotes."""
    return value_text(value) if value[0].isalpha() else f'"{value}"'


def seal(statements: Iterable[Statement]) -> str:
    """The comment on the declaration of the target that these statements predict."""
    rules = "\n".join(statement.text for statement in statements if not statement.declares)
    return f"{_SEAL} {zlib.crc32(rules.encode()):08x}"


def learnt_target(base: Base) -> str | None:
    """The attribute that the base was learnt to predict, if it says so."""
    sealed = (
        s.declares.name for s in base.statements if s.declares and s.comment.startswith(_SEAL)
    )
    return next(sealed, None)


class RuleCounts:
    """For each statement of a theory, the weight of each class in the rows that it decided."""

    def __init__(self, statements: Sequence[Statement], values: Sequence[str]) -> None:
        self.statements = [statement for statement in statements if not statement.declares]
        self.counts = np.zeros((len(self.statements), len(values)))
        places = {value: place for place, value in enumerate(values)}
        for counts, statement in zip(self.counts, self.statements, strict=True):
            found = _DECIDES.search(statement.comment)
            for number, value in re.findall(_COUNT, found[0] if found else ""):
                if (place := places.get(value.strip('"'))) is not None:
                    counts[place] = float(number.replace(",", ""))

    @classmethod
    def of(cls, base: Base, target: str) -> "RuleCounts | None":
        """The counts of a base that was learnt for this target, if its rules are unchanged."""
        if learnt_target(base) != target or not isinstance(
            attribute := base.attributes[target], Categorical
        ):
            return None
        found, expected = cls(base.statements, attribute.values), seal(base.statements)
        is_sealed = any(statement.comment == expected for statement in base.statements)
        return found if is_sealed and found.counts.any() else None

    def deciding(self, cases: Cases) -> Array:
        """For each row, the last statement that is known to apply, which is the most specific."""
        observed, places = observe(cases), np.zeros(len(cases), int)
        for place, statement in enumerate(self.statements):
            places[flags_of(observed[statement.conditional.antecedent].true, len(cases))] = place
        return places

    def probabilities(self, cases: Cases) -> Array:
        """For each row, an estimate of the probability of each of the target's values."""
        classes = self.counts.shape[1]
        smoothed = self.counts + _IMAGINED_ROWS / math.log2(classes) / classes
        estimates: Array = (smoothed / smoothed.sum(axis=1, keepdims=True))[self.deciding(cases)]
        return estimates
