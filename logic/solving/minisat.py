"""MiniSat 2.2 from PySAT's C module, arranged so that Ctrl-C always reaches Python.

PySAT's own class cannot do that. In the main thread its `solve`, `propagate` and cardinality
encoders install a SIGINT handler that jumps out of the C++ code, raises another error than
`KeyboardInterrupt`, and leaves the signal blocked. Its finaliser runs Python code, in which an
interrupt is dropped. The C module is no public API, so pyproject.toml admits only tested versions.

See Eén and Sörensson, "An extensible SAT-solver" (SAT 2003).
"""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

import pysolvers

_NO_SIGINT_HANDLER, _RELEASING_THE_GIL, _NO_PHASE_SAVING = 0, 1, 0


class MiniSat:
    """One solver. It alone holds the pointer, and frees it once."""

    __del__ = property(attrgetter("_free"))  # This finaliser runs no Python code.
    _free: object = tuple  # While there is nothing to free.

    def __init__(self) -> None:
        self._pointer = pysolvers.minisat22_new()
        self._free = partial(pysolvers.minisat22_del, self._pointer)

    def delete(self) -> None:
        """Free it now. Any later search is an `AttributeError`."""
        vars(self).pop("_pointer", None)
        vars(self).pop("_free", tuple)()

    def add_clause(self, clause: Sequence[int]) -> None:
        pysolvers.minisat22_add_cl(self._pointer, clause)

    def set_phases(self, literals: Sequence[int]) -> None:
        pysolvers.minisat22_setphases(self._pointer, literals)

    def solve(self, assumptions: list[int], propagations: int) -> bool | None:
        """Whether there is a model; None if so many propagations do not decide that."""
        pysolvers.minisat22_pbudget(self._pointer, propagations)
        status: bool | None = pysolvers.minisat22_solve_lim(
            self._pointer, assumptions, _NO_SIGINT_HANDLER, _RELEASING_THE_GIL
        )
        return status

    def propagate(self, assumptions: list[int]) -> tuple[bool, list[int]]:
        """Whether unit propagation leaves the assumptions open, and the literals that it finds."""
        is_open, implied = pysolvers.minisat22_propagate(
            self._pointer, assumptions, _NO_PHASE_SAVING, _NO_SIGINT_HANDLER
        )
        return bool(is_open), implied or []

    def get_model(self) -> list[int]:
        """That of the last search, if it found one."""
        return pysolvers.minisat22_model(self._pointer) or []

    def get_core(self) -> list[int]:
        """Assumptions that suffice for the last search to fail."""
        return pysolvers.minisat22_core(self._pointer) or []
