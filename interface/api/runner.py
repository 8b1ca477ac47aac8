"""The one runner of batches. It owns the time limit, the progress and the partial result."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Generic, NamedTuple, TypeVar

from amplia.api.core import BaseCore
from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time, time_limit
from amplia.logic.errors import OutOfTime

Found = TypeVar("Found", covariant=True)
Whole = TypeVar("Whole")

BaseOpener = BaseCore | Callable[[], BaseCore]
"""A base, or a way to load one, which then counts against the time limit."""

FIRST_SLICE_SECONDS = 1.0


class Activity(NamedTuple):
    """The step that a batch is about to take."""

    done: int
    total: int | None
    kind: str = ""
    query: int | None = None
    """The index of the query that it concerns."""


class Batch(ABC, Generic[Found]):
    """Work that is done step by step. At any moment it can give what it has found so far."""

    stopped_by: BaseException | None = None
    """The `OutOfTime` or `KeyboardInterrupt` that cut `run` short, if any."""

    def __init__(self, base: BaseOpener) -> None:
        self._base = base

    @cached
    def kb(self) -> BaseCore:
        return self._base if isinstance(self._base, BaseCore) else self._base()

    @property
    def fitted(self) -> BaseCore:
        """The base whose distribution of maximum entropy gives the estimates."""
        return self.kb

    @abstractmethod
    def steps(self) -> Iterator[Activity]:
        """Do the work, and say before each step what it is."""

    @abstractmethod
    def result(self) -> Found:
        """What has been found. Later steps do not change it."""

    def run(
        self,
        timeout: float | None = None,
        watch: Callable[[Activity], None] = lambda activity: None,
        limit: Callable[[float | None], AbstractContextManager[None]] = time_limit,
    ) -> Found:
        """Do as much as the time limit and Ctrl-C allow."""
        try:
            with limit(timeout):
                for activity in self.steps():
                    watch(activity)
        except (OutOfTime, KeyboardInterrupt) as error:
            self.stopped_by = error
        return self.result()

    def finish(self: "Batch[Whole | None]", timeout: float | None = None) -> Whole:
        """Do all of it, or raise."""
        found = self.run(timeout)
        if self.stopped_by:
            raise self.stopped_by
        assert found is not None
        return found


class BatchTask(NamedTuple):
    """A step that can start afresh if it runs out of time."""

    kind: str
    query: int
    work: Callable[[], None]


class RoundRobin:
    """Runs tasks in time slices that double, so that slow ones let quick ones pass.

    Tasks of one kind share a slice, as they often share their slowest part. Doubling keeps the time
    lost within a small multiple of the time needed. The kind with the shortest slice runs first,
    and among equals the first listed.
    """

    def __init__(self, kinds: Iterable[str]) -> None:
        self._queues = {kind: deque[BatchTask]() for kind in kinds}
        self._seconds = dict.fromkeys(self._queues, FIRST_SLICE_SECONDS)

    def add(self, task: BatchTask) -> None:
        """Queue a task. A running task may do so too."""
        self._queues[task.kind].append(task)

    def steps(self, total: int) -> Iterator[Activity]:
        """Run every task, and say so before each attempt."""
        done = 0
        while waiting := [kind for kind, queue in self._queues.items() if queue]:
            kind = min(waiting, key=self._seconds.__getitem__)
            task = self._queues[kind].popleft()
            yield Activity(min(done, total), total, kind, task.query)
            try:
                with time_limit(self._seconds[kind] if any(self._queues.values()) else None):
                    task.work()
                done += 1
            except OutOfTime:
                self.add(task)
                self._seconds[kind] *= 2
            check_time()
