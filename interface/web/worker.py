"""A worker process. It runs one job at a time, and ends when its standard input does.

Each line that it reads is a job, or else empty, which cancels the job. It writes each update as a
line of JSON, and an empty line whenever it is ready for a job.
"""

import _thread
import json
import os
import queue
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import FrameType

from amplia import AmpliaError, AmpliaWarning, InputError
from amplia.logic.remedies import reword
from amplia.web.answer_jobs import case, explain
from amplia.web.base_jobs import answers, diff, ranks, review, suggest
from amplia.web.download_job import download
from amplia.web.exercise_job import exercise
from amplia.web.postulate_job import postulate
from amplia.web.reading import PAGE_REMEDIES, problem
from amplia.web.request import Request, Update

_JOBS: dict[str, Callable[[Request], Iterator[Update]]] = {
    job.__name__: job
    for job in (answers, case, diff, download, exercise, explain, postulate, ranks, review, suggest)
}
_REPEAT_SECONDS = 0.05


class _Worker:
    """Cancelling is Ctrl-C to the job, after which the Python API leaves a base usable."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever a library prints must not pass for an update.
        # On Windows, numpy inspects the standard input as it loads, and would wait there behind
        # the thread that reads it (numpy issue 24290).
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._received = self._finished = self._cancelled = 0
        self._is_interruptible = False

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            self._write(b"")
            message = json.loads(self._lines.get())
            updates = _updates(message.get("job", ""), message["inputs"], message["path"])
            self._run(message["id"], updates)
            self._finished += 1

    def _listen(self) -> None:
        for line in self._input:
            if line.strip():
                self._received += 1
                self._lines.put(line)
            else:
                self._cancelled = self._received
                threading.Thread(target=self._keep_interrupting, daemon=True).start()
        os._exit(0)

    def _keep_interrupting(self) -> None:
        while self._cancelled > self._finished:
            _thread.interrupt_main()
            time.sleep(_REPEAT_SECONDS)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._is_interruptible and self._cancelled > self._finished and _may_raise(frame):
            self._is_interruptible = False
            raise KeyboardInterrupt

    def _run(self, number: int, updates: Iterator[Update]) -> None:
        while self._cancelled <= self._finished:
            try:
                self._is_interruptible = True
                update = next(updates, None)
                self._is_interruptible = False
            except KeyboardInterrupt:
                return
            self._write(json.dumps({"id": number, **(update or {"end": True})}).encode())
            if update is None:
                return

    def _write(self, line: bytes) -> None:
        try:
            self._output.write(line + b"\n")
            self._output.flush()
        except OSError:
            os._exit(0)


def _may_raise(frame: FrameType | None) -> bool:
    """A library whose import is interrupted may never load again."""
    return not any(
        "importlib" in each.f_code.co_filename for each, _ in traceback.walk_stack(frame)
    )


def _updates(job: str, inputs: object, path: str) -> Iterator[Update]:
    try:
        if job not in _JOBS:
            raise InputError("there is no such job")
        yield from _JOBS[job](Request.of(inputs, path))
    except AmpliaError as error:
        yield {"error": problem(error)}
    except Exception as error:
        traceback.print_exc()
        message = f"amplia has a fault ({type(error).__name__}); the terminal has the details"
        yield {"error": problem(AmpliaError(message))}


if __name__ == "__main__":
    warnings.simplefilter("ignore", AmpliaWarning)  # The answers carry their notes.
    reword(PAGE_REMEDIES)
    _Worker().serve()
