"""Running a study's batches through joblib, and checking the parameters that studies share."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing, nullcontext
from numbers import Integral
from typing import Any, Generic, NamedTuple, Self, TypeVar

from joblib import Parallel, delayed

from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.probability.studies.signals import signals_held

MOST_JOBS = 1024
MOST_RUNS = 100_000_000

Key = TypeVar("Key", bound=Hashable)
Total = TypeVar("Total")


class Task(NamedTuple):
    """A batch of runs, whose result is added to the total under `key`."""

    key: Any
    runs: int
    work: Callable[[], Any]


class Simulation(ABC, Generic[Key, Total]):
    """Adds up batches in a fixed order, so that the number of workers changes no digit.

    If `run` is cut short, the results cover the batches that were finished.
    """

    def __init__(self, planned_runs: int) -> None:
        self.planned_runs = planned_runs
        self.finished_runs = 0
        self.totals: dict[Key, Total] = {}

    @abstractmethod
    def tasks(self) -> Iterator[Task]:
        """All of the work."""

    def check(self) -> None:
        """Refuse work that cannot be done, where finding that out takes time."""

    def run(self, jobs: int = 1, advance: Callable[[int], None] | None = None) -> Self:
        """Do the work in `jobs` processes, or -1 for one a core. `advance` hears of finished runs.

        Inside `joblib.parallel_config` the work goes to the backend that it names.
        """
        check_jobs(jobs)
        self.check()
        self.finished_runs, self.totals = 0, {}
        with warnings.catch_warnings(), ExitStack() as stack:
            # joblib warns when results are left unread, which is what stopping early means.
            warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning)
            held = nullcontext if jobs == 1 else signals_held
            # Entering starts joblib's helper, which may unblock Ctrl-C; the call starts workers.
            with held():
                parallel = stack.enter_context(Parallel(n_jobs=jobs, return_as="generator"))
            with held():
                calls = (delayed(task.work)() for task in self.tasks())
                results = stack.enter_context(closing(parallel(calls)))
            for task, result in zip(self.tasks(), results, strict=True):
                earlier = self.totals.get(task.key)
                self.totals[task.key] = result if earlier is None else earlier + result
                self.finished_runs += task.runs
                if advance:
                    advance(task.runs)
                check_time()
        return self


def check_whole(name: str, value: object, least: int, most: int) -> None:
    """Refuse a parameter that is not a whole number in this range."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")


def check_runs(runs: int, seed: int, least: int) -> None:
    """Refuse a number of runs or a seed that no study can use."""
    check_whole("runs", runs, least, MOST_RUNS)
    check_whole("the seed", seed, 0, 2**64 - 1)


def check_jobs(jobs: int) -> None:
    """Refuse a number of workers that is neither -1 nor a sensible count."""
    if jobs != -1:
        check_whole("jobs, unless it is -1 for one a core,", jobs, 1, MOST_JOBS)
