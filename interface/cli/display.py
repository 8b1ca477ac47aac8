"""The one progress display that a terminal can hold at a time."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE_SECONDS = 1.0


class ProgressDisplay:
    """Shows the innermost task that is running, and nothing once all have ended."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._bars: Progress | None = None

    @contextmanager
    def task(
        self, description: str, total: int | None, is_fallback: bool = False
    ) -> Iterator[Callable[..., None]]:
        """Show a task. A fallback is visible only while there is no other."""
        with self._lock:
            bars = self._bars = self._bars or _new_bars()
            task = bars.add_task(description, total=total, is_fallback=is_fallback, visible=False)
            self._choose(bars)
            bars.start()
        try:
            yield lambda steps, total=None: bars.update(task, advance=steps, total=total)
        finally:
            with self._lock:
                if len(bars.tasks) == 1:
                    bars.stop()
                bars.remove_task(task)
                self._choose(bars)

    @contextmanager
    def if_slow(self) -> Iterator[None]:
        """Show that work goes on, once it has lasted a moment."""
        is_typing = "-" in sys.argv and sys.stdin.isatty()
        if is_typing or not sys.stderr.isatty():
            yield
            return
        with ExitStack() as shown:
            fallback = self.task("Working", None, is_fallback=True)
            timer = threading.Timer(_PATIENCE_SECONDS, shown.enter_context, [fallback])
            timer.daemon = True
            timer.start()
            try:
                yield
            finally:
                timer.cancel()
                timer.join()

    @staticmethod
    def _choose(bars: "Progress") -> None:
        chosen = sorted(bars.tasks, key=lambda task: not task.fields["is_fallback"])[-1:]
        for task in bars.tasks:
            bars.update(task.id, visible=task in chosen)


def _new_bars() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    return Progress(
        *Progress.get_default_columns()[:-1],
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
