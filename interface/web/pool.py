"""The worker processes, which all tabs share. A job never waits for a slow one."""

import asyncio
import os
import signal
import subprocess
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress

_MOST_WORKERS = 24
_MOST_IDLE = 5
_GRACE_SECONDS = 1.5
_LONGEST_LINE = 2**29
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class WorkerLost(Exception):
    """A worker ended in the middle of a job."""


class _WorkerProcess:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self.process, self.input, self._output = process, process.stdin, process.stdout
        self.last_job = ""

    async def read(self) -> bytes:
        """An update, or nothing once the worker is ready for a job."""
        with suppress(asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            return (await self._output.readuntil()).strip()
        raise WorkerLost

    async def drain(self) -> None:
        while await self.read():
            pass


class Pool:
    """Keeps a worker spare, and starts more when all are busy."""

    def __init__(self) -> None:
        self._workers: set[_WorkerProcess] = set()
        self._idle: list[_WorkerProcess] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._freed = asyncio.Event()
        self._starting = self._waiting = self._failures = 0
        self.is_closed = False
        self._replenish()

    async def run(self, job: str, line: bytes, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Pass a job to a worker, and `send` its updates. Cancelling this stops the work."""
        worker = await self._take(job)
        try:
            worker.input.write(line + b"\n")
            while update := await worker.read():
                await send(update)
        except WorkerLost:
            self._spawn(self._end(worker))
            raise
        except BaseException:
            self._spawn(self._recall(worker))
            raise
        self._release(worker)

    async def close(self) -> None:
        """End every worker, and wait until it is gone."""
        self.is_closed = True
        while self._workers or self._tasks:
            await asyncio.gather(*map(self._end, list(self._workers)), *self._tasks)

    async def _take(self, job: str) -> _WorkerProcess:
        failures = self._failures
        self._waiting += 1
        try:
            while not self._drop_dead():
                if self._failures > failures or self.is_closed:
                    raise WorkerLost
                self._replenish()
                self._freed.clear()
                await self._freed.wait()
        finally:
            self._waiting -= 1
        # One that has done such a job has its libraries loaded, and may have the base too.
        worker = max(self._idle, key=lambda each: (each.last_job == job, not each.last_job))
        self._idle.remove(worker)
        worker.last_job = job
        self._replenish()
        return worker

    def _drop_dead(self) -> list[_WorkerProcess]:
        """The idle workers, less any that something else has killed."""
        dead = {each for each in self._idle if each.process.returncode is not None}
        self._workers -= dead
        self._idle = [each for each in self._idle if each not in dead]
        return self._idle

    def _replenish(self) -> None:
        while len(self._idle) + self._starting < max(self._waiting, 1):
            if self.is_closed or len(self._workers) + self._starting >= _MOST_WORKERS:
                return
            self._starting += 1
            self._spawn(self._start())

    async def _start(self) -> None:
        worker = None
        try:
            # -P keeps the current folder off the path; a group of its own keeps Ctrl-C away.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "amplia.web.worker"),
                stdin=PIPE,
                stdout=PIPE,
                limit=_LONGEST_LINE,
                env={**_ONE_THREAD, **os.environ},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self._workers.add(worker := _WorkerProcess(process))
            await worker.drain()
            self._release(worker)
        except (OSError, WorkerLost):
            self._failures += 1
            self._freed.set()
            if worker:
                self._spawn(self._end(worker))
        finally:
            self._starting -= 1

    def _release(self, worker: _WorkerProcess) -> None:
        self._idle.append(worker)
        if len(self._idle) > _MOST_IDLE:
            self._spawn(self._end(self._idle.pop(0)))
        self._freed.set()

    async def _recall(self, worker: _WorkerProcess) -> None:
        """Cancel the worker's job, and kill it if it does not stop soon."""
        try:
            if worker.input.is_closing():
                raise WorkerLost
            worker.input.write(b"\n")
            await asyncio.wait_for(worker.drain(), _GRACE_SECONDS)
        except (TimeoutError, WorkerLost):
            await self._end(worker)
        else:
            self._release(worker)

    async def _end(self, worker: _WorkerProcess) -> None:
        if worker.process.returncode is None:
            # Process.kill would race with asyncio to collect a worker that has just ended.
            with suppress(OSError):
                os.kill(worker.process.pid, _KILL)
        worker.input.close()
        await worker.process.wait()
        self._workers.discard(worker)
        self._freed.set()

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
