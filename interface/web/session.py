"""One tab's connection, with the jobs that it has under way."""

import asyncio
import json
from contextlib import suppress

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from amplia.web.document import ServedFile
from amplia.web.guard import Guarded
from amplia.web.pool import Pool, WorkerLost

_MOST_JOBS = 16
_POLICY_VIOLATION = 1008
_LOST = {"kind": "error", "message": "the worker process ended; it may have run out of memory"}
_BUSY = {"kind": "error", "message": f"this tab has {_MOST_JOBS} jobs under way; wait, or stop"}


class Session(Guarded, WebSocketHandler):
    """Takes `{"id", "job", "inputs"}` to start a job, and `{"id"}` when it is no longer wanted."""

    def initialize(self, pool: Pool, document: ServedFile | None) -> None:
        self._pool, self._document = pool, document
        self._jobs: dict[int, asyncio.Task[None]] = {}

    def prepare(self) -> None:
        super().prepare()
        if self._document and not self.is_own_account():
            self._document = None

    def _path_for(self, inputs: object) -> str:
        """The served file, if a job is about that: only its text may include other files."""
        is_served = (
            self._document
            and isinstance(inputs, dict)
            and inputs.get("file") == self._document.identity
        )
        return self._document.path if self._document and is_served else ""

    def on_message(self, message: str | bytes) -> None:
        try:
            fields = json.loads(message)
            job, number, inputs = fields.get("job", ""), fields["id"], fields.get("inputs")
            is_valid = isinstance(job, str) and isinstance(number, int)
            line = json.dumps(fields | {"path": self._path_for(inputs)}).encode()
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            is_valid = False
        if not is_valid:
            self.close(_POLICY_VIOLATION, "the request is malformed")
            return
        if running := self._jobs.pop(number, None):
            running.cancel()
        if inputs is None:
            return
        if len(self._jobs) >= _MOST_JOBS:
            self.write_message({"id": number, "error": _BUSY})
        else:
            self._jobs[number] = asyncio.create_task(self._run(job, number, line))

    def on_close(self) -> None:
        for running in self._jobs.values():
            running.cancel()

    async def _run(self, job: str, number: int, line: bytes) -> None:
        with suppress(WebSocketClosedError):
            try:
                await self._pool.run(job, line, self._send)
            except WorkerLost:
                if self._pool.is_closed:
                    self.close()
                else:
                    await self._send(json.dumps({"id": number, "error": _LOST}).encode())

    async def _send(self, update: bytes) -> None:
        # Cancelling a job must not cancel a write that tornado has begun.
        sent = self.write_message(update)
        await asyncio.wait([sent])
        sent.result()
