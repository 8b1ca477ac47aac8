"""What all systems share about one base: its solver and its z-partition."""

from collections.abc import Iterator
from contextlib import contextmanager

from amplia.logic.concurrency import Turns, cached
from amplia.logic.language.base import Base, Conditional
from amplia.logic.solving.encoding import Encoding
from amplia.logic.solving.partition import Partition, z_partition
from amplia.logic.solving.support import Attempt, Oracle
from amplia.logic.solving.unmet_preferences import require_preferences_met


class RankedBase:
    """A base of defaults. Each part is computed when it is first needed, and once."""

    def __init__(self, base: Base) -> None:
        self.base = base
        """The premises as the systems read them. The engines' indices refer to these."""
        self._turns = Turns()
        self._jobs: set[object] = set()
        self._partition: Partition | None = None

    @contextmanager
    def working(self) -> Iterator[None]:
        """Enclose each job on the solver: threads take turns, and jobs may nest.

        Between jobs, a solver that is cluttered or was cut short is replaced.
        """
        # Ctrl-C can suspend this generator until it is collected, perhaps in the middle of a later
        # job. So each job removes only its own mark, and a late end leaves the solver alone.
        with self._turns.turn():
            is_outermost, job = not self._jobs, object()
            try:
                self._jobs.add(job)
                if is_outermost and "encoding" in vars(self) and self.encoding.is_cluttered:
                    del self.encoding
                yield
            except (Exception, KeyboardInterrupt):
                if is_outermost:
                    vars(self).pop("encoding", None)
                raise
            finally:
                self._jobs.discard(job)

    @cached
    def encoding(self) -> Encoding:
        """The base in the solver. Use it inside `working`: its literals hold until that ends."""
        return Encoding(self.base)

    @property
    def partition(self) -> Partition:
        """The z-partition, under the base's strengths and preferences."""
        if self._partition is None:
            with self.working():
                found = self._partition or z_partition(self.base, self.encoding)
                require_preferences_met(self.base, found)
                self._partition = found
        return self._partition

    def keeping(self, rank: int) -> list[int]:
        """Assumptions under which no premise of this rank or a higher one is falsified."""
        return self.encoding.keeping(rank, lambda: self.partition.kept(rank))

    def possible(self) -> list[int]:
        """Assumptions under which no premise of infinite rank is falsified."""
        return self.keeping(len(self.partition.levels))

    def classical(self, query: Conditional) -> Oracle:
        """Tests whether premises, read as material conditionals, entail the query."""
        return self.excluding(self.encoding.solver.literals(query.falsified))

    def excluding(self, case: list[int]) -> Oracle:
        """Tests whether each model of these assumptions falsifies one of the premises."""
        encoding = self.encoding
        solver = encoding.solver

        def attempt(premises: list[int], others: list[int]) -> Attempt:
            holding = encoding.each_holding(premises)
            solver.prefer(encoding.each_holding(others))
            if solver.solve(case + holding):
                return Attempt(False, encoding.falsified(solver.model(), others) if others else [])
            core = set(solver.core())
            used = [index for index, held in zip(premises, holding, strict=True) if held in core]
            return Attempt(True, used)

        return attempt
