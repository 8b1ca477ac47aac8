"""What commands share at the terminal: notes, progress, JSON and the time limit."""

import json
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from amplia.cli.display import ProgressDisplay
from amplia.files.output import waiting_ends
from amplia.logic.deadline import time_limit
from amplia.logic.errors import OutOfTime, printable

_ALARM_REPEAT_SECONDS = 0.25
_LONGEST_ALARM_SECONDS = 1e8
_DISPLAY = ProgressDisplay()


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(message), file=sys.stderr)


def print_json(result: object) -> None:
    """Print a result for programs."""
    print(json.dumps(result, indent=2))


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[..., None]]:
    """A progress bar on stderr, if that is a terminal. Yields `advance(steps, total=)`."""
    if not sys.stderr.isatty():
        yield lambda steps, total=None: None
        return
    with _DISPLAY.task(description, total) as advance:
        yield advance


@contextmanager
def alarm(seconds: float | None) -> Iterator[None]:
    """A time limit that also stops code that does not poll it, where the system has alarms.

    If the work lasts and has no progress bar of its own, a terminal shows that it goes on.
    """

    def ring(number: int, frame: FrameType | None) -> None:
        # While the first ring is being handled, another would cut the clean-up short.
        if not isinstance(sys.exception(), OutOfTime):
            raise OutOfTime

    with time_limit(seconds), _DISPLAY.if_slow():
        if seconds is not None:
            waiting_ends.set(time.monotonic() + seconds)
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
