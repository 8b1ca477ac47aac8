"""The way in to the systems: verdicts and bounds for one base, from any thread."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.concurrency import cached
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, TRUE, Formula, World
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.support import Support, minimal
from amplia.logic.systems import System, WorldOrder

T = TypeVar("T")


class Reasoner(RankedBase):
    """Answers queries about one base."""

    def __init__(self, base: Base, whole: "Reasoner | None" = None) -> None:
        super().__init__(base.as_defaults)
        self.stated = base
        """The statements with their numbers, as probabilities use them."""
        self._whole = whole
        self._derived: dict[object, Any] = {}

    @property
    def whole(self) -> "Reasoner":
        """The reasoner of the user's base, if this has a part of it or more thresholds."""
        return self._whole or self

    def derived(self, make: "Callable[[Reasoner], T]") -> T:
        """What a function makes of this reasoner, made once and kept with it."""
        if make not in self._derived:
            self._derived.setdefault(make, make(self))
        found: T = self._derived[make]
        return found

    def part(self, premises: Sequence[int]) -> "Reasoner":
        """A reasoner for the premises of a module, in this order. They keep their ranks."""
        if len(premises) == len(self.base.statements):
            return self
        part = Reasoner(Base(tuple(self.base.statements[index] for index in premises)), self.whole)
        # Known ranks need no second search, and a preference can reach into a module from outside.
        if self._partition is not None or self.whole.base.is_steered:
            part._partition = self.partition.among(premises, part.base)
        return part

    def entails(self, query: Conditional, system: str) -> bool:
        """Whether the query follows in the named system."""
        with self.working():
            return self.system(system).entails(query)

    def support(self, query: Conditional, system: str) -> Support:
        """The premises behind an entailed query, and its best licensed bound."""
        with self.working():
            return self.system(system).support(query)

    def system(self, name: str) -> System:
        """The named system over this base. Call its methods inside `working`."""
        return system_class(name)(self)

    def excludes(self, case: Formula, system: str) -> bool:
        """Whether the named system takes the case to be impossible."""
        with self.working():
            return self.system(system).excluder().entails(Conditional(case, FALSE))

    def exclusion(self, case: Formula, system: str) -> list[str]:
        """The labels of premises for which it does."""
        query = Conditional(case, FALSE)
        with self.working():
            excluder = self.system(system).excluder()
            if SYSTEMS[excluder.name].promise:
                return self.base.labels(excluder.support(query).premises)
            return self.base.labels(minimal(*excluder.sufficiency(query)))

    @cached
    def has_clashes(self) -> bool:
        """Whether some default has infinite rank."""
        return not all(self.base.statements[index].strict for index in self.partition.infinite)

    def exception(self, query: Conditional, system: str) -> World | None:
        """A most normal world that falsifies the query, in a system that ranks worlds."""
        order = self.system(system)
        assert isinstance(order, WorldOrder)
        return order.exception(query)

    @cached
    def is_consistent(self) -> bool:
        """Whether some world falsifies no premise of infinite rank (weak consistency)."""
        with self.working():
            return bool(self.partition.levels) or self.encoding.solver.solve(self.possible())

    @cached
    def conflict(self) -> list[int]:
        """A minimal inconsistent set of premises; empty if the base is consistent."""
        if self.is_consistent:
            return []
        with self.working():
            return minimal(self.partition.infinite, self.classical(Conditional(TRUE, FALSE)))


@cache
def system_class(name: str) -> type[System]:
    """The named system, whose class attributes are its traits."""
    module = import_module(f"amplia.logic.systems.{name}")
    found: type[System] = getattr(module, SYSTEMS[name].class_name)
    return found
