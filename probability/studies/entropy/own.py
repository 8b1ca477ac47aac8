"""A user's own reasoners and scores. What they return is checked before it is added up."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.conclusions import StudyConclusions
from amplia.probability.studies.entropy.sampling import Runs

# A number that a solver finds in floating point may stray this far past 0 or 1.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class OwnReasoner:
    """Given a base, `opened` is a function from a query to a bound, to True, or to no inference."""

    name: str
    opened: Callable[[Base], Callable[[Conditional], Any]]

    def answers(self, runs: Runs, queries: Array) -> tuple[Array, Array]:
        """The bounds, and where there is an inference. One without a bound has NaN."""
        bounds, infers = np.full(queries.shape, np.nan), np.zeros(queries.shape, dtype=bool)
        for run, indices in enumerate(queries):
            ask = self.opened(base := runs.base(run))
            for column, query in enumerate(map(runs.language.conditional, indices)):
                check_time()
                try:
                    infers[run, column], bounds[run, column] = self._read(ask(query))
                except Exception as error:
                    premises = (f"{s.text} >= {float(s.lower or 0)}" for s in base.statements)
                    error.add_note(f"{self.name} was asked {query}, given {'; '.join(premises)}")
                    raise
        return bounds, infers

    def _read(self, answer: Any) -> tuple[bool, float]:
        if answer is None or isinstance(answer, bool | np.bool_):
            return bool(answer), math.nan
        if isinstance(answer, Real | Decimal) and -_ROUNDING <= float(answer) <= 1 + _ROUNDING:
            return True, min(max(float(answer), 0), 1)
        is_number = isinstance(answer, Real | Decimal)
        found = answer if is_number else f"an object of type {type(answer).__name__}"
        raise InputError(
            f"the reasoner {self.name!r} must return a probability, True, False or None, "
            f"and returned {found}"
        )


class OwnScore:
    """A function of the bound, the truth and, if it needs one, the antecedent's probability."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self._function = name, function
        signature = inspect.signature(function)
        for count in (2, 3):
            try:
                signature.bind(*range(count))
            except TypeError:
                continue
            self._arguments = count
            return
        raise InputError(
            f"the score {name!r} must take (bound, truth) or (bound, truth, antecedent)"
        )

    def values(self, found: StudyConclusions) -> Array:
        """The score of each conclusion."""
        check_time()
        columns = (found.bound, found.truth, found.antecedent_probability)[: self._arguments]
        values = []
        for arguments in zip(*(column.tolist() for column in columns), strict=True):
            value = self._function(*arguments)
            try:
                is_finite = math.isfinite(value)
            except TypeError:
                is_finite = False
            if not is_finite:
                raise InputError(
                    f"the score {self.name!r} must return a finite number, and for {arguments} "
                    f"returned {value!r:.40}"
                )
            values.append(value)
        return np.array(values, dtype=float)
