"""Running a batch at the terminal, and giving out what a time limit or Ctrl-C has left of it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from amplia.cli.terminal import alarm, note, progress
from amplia.files.output import write_whole
from amplia.logic.errors import OutOfTime

if TYPE_CHECKING:
    from amplia.api.probabilities.maxent import MaxentFactors
    from amplia.api.runner import Activity, Batch

Found = TypeVar("Found")

_OUT_OF_TIME, _INTERRUPTED = 3, 130


def run_batch(
    batch: "Batch[Found | None]",
    description: str,
    timeout: float | None,
    give: "Callable[[Found, MaxentFactors | None], None]",
    with_factors: bool = False,
    before: "Callable[[Activity], None]" = lambda step: None,
) -> None:
    """Work under the time limit. Then give out what there is, and exit if the work was stopped."""
    factors, done = None, 0

    def watch(activity: "Activity") -> None:
        nonlocal done
        advance(activity.done - done, activity.total)
        done = activity.done
        before(activity)

    @contextmanager
    def limit(seconds: float | None) -> Iterator[None]:
        from amplia.api.probabilities.maxent import maxent_factors

        nonlocal factors
        with alarm(seconds):
            yield
            factors = maxent_factors(batch.fitted) if with_factors else None

    with progress(description, None) as advance:
        found = batch.run(timeout, watch, limit)
    if found is not None:
        give(found, factors)
    if batch.stopped_by:
        is_late = isinstance(batch.stopped_by, OutOfTime)
        cause = "the time limit ran out" if is_late else "interrupted"
        note(f"stopped: {cause}; the rest is unknown")
        raise typer.Exit(_OUT_OF_TIME if is_late else _INTERRUPTED)


def write_out(text: str, output: str | None) -> None:
    """Replace the output file, or print."""
    write_whole("-" if output is None else output, text)


def save_certificate(certificate: dict[str, Any], path: str) -> None:
    """Write a certificate on one line."""
    write_out(json.dumps(certificate, separators=(",", ":")) + "\n", path)
