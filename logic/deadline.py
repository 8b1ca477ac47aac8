"""A time limit that long computations poll."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from amplia.logic.errors import InputError, OutOfTime

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Make the reasoning inside the block raise `OutOfTime` after `seconds`; None sets no limit."""
    if seconds is not None and not seconds > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {seconds}")
    end = math.inf if seconds is None else time.monotonic() + seconds
    token = _deadline.set(min(end, _deadline.get()))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    """For a library that keeps a time limit of its own. Without a limit it is infinite."""
    return max(0.0, _deadline.get() - time.monotonic())


def check_time() -> None:
    """Raise `OutOfTime` if the limit has passed."""
    if _deadline.get() < time.monotonic():
        raise OutOfTime
