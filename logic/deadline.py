"""A time limit that long computations poll."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import TypeVar

from amplia.logic.errors import InputError, OutOfTime

T = TypeVar("T")
_POLL_SECONDS = 0.02
_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Make the reasoning inside the block raise `OutOfTime` after `seconds`; None sets no limit.

    >>> import amplia
    >>> with amplia.time_limit(60):
    ...     amplia.parse("bird => fly").consistent
    True
    """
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


def awaited(work: Callable[[threading.Event], T], may_outlive: bool = True) -> T:
    """The result of a long call into a library, which runs in a thread of its own.

    The caller stays open to the time limit and to Ctrl-C. If it leaves, the work's event is set.
    Unless the thread `may_outlive` the program, Python waits for it before it exits.
    """
    outcomes, abandoned = SimpleQueue[list[T] | Exception](), threading.Event()

    def run() -> None:
        try:
            outcomes.put([work(abandoned)])
        except Exception as error:
            outcomes.put(error)

    try:
        threading.Thread(target=run, daemon=may_outlive).start()
        while True:
            check_time()
            try:
                outcome = outcomes.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if isinstance(outcome, Exception):
                raise outcome
            return outcome[0]
    finally:
        abandoned.set()


def given_up(seconds: float | None, work: Callable[[], object]) -> OutOfTime | None:
    """Do work that is not worth more than so many seconds. A limit around it still raises."""
    try:
        with time_limit(seconds):
            work()
    except OutOfTime as error:
        check_time()
        return error
    return None
