"""What commands share at the terminal: notes, progress, JSON and the time limit."""

import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from amplia.logic.deadline import time_limit
from amplia.logic.errors import OutOfTime, printable

_ALARM_REPEAT_SECONDS = 0.25
_LONGEST_ALARM_SECONDS = 1e8


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(message), file=sys.stderr)


def print_json(result: object) -> None:
    """Print a result for programs."""
    print(json.dumps(result, indent=2))


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A progress bar on stderr, if that is a terminal. Yields a function that advances it."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)


@contextmanager
def alarm(seconds: float | None) -> Iterator[None]:
    """A time limit that also stops code that does not poll it, where the system has alarms."""

    def ring(number: int, frame: FrameType | None) -> None:
        # While the first ring is being handled, another would cut the clean-up short.
        if not isinstance(sys.exception(), OutOfTime):
            raise OutOfTime

    with time_limit(seconds):
        if seconds is None or not hasattr(signal, "setitimer"):
            yield
            return
        previous = signal.signal(signal.SIGALRM, ring)
        try:
            # It repeats, because Python drops an exception that is raised in a finaliser.
            delay = min(seconds, _LONGEST_ALARM_SECONDS)
            signal.setitimer(signal.ITIMER_REAL, delay, _ALARM_REPEAT_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
