"""The inference systems, a module or a folder each, and what they all provide.

`checker.table` registers them. They keep no state of their own.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.support import Attempt, Oracle, Support


@dataclass(frozen=True)
class Account:
    """A system's own explanation of a verdict. The checker does not confirm it."""

    reason: str
    given_up: list[int] = field(default_factory=list)
    """The premises that a most normal world of the antecedent falsifies."""
    worlds: list[tuple[str, World]] = field(default_factory=list)
    """Worlds that decide the query, each with its role."""
    penalties: dict[int, int] = field(default_factory=dict)
    """A ranking that decides the query, as a penalty for falsifying each premise."""


class System(ABC):
    """An inference system over one base. Its methods run inside `RankedBase.working`.

    Only `entails` has to be written. The traits claim nothing unless they are set, and each other
    method falls back on `entails`.
    """

    name: ClassVar[str]
    """Its key in the table of systems, which is the name of its module."""
    character: ClassVar[str] = ""
    """One word for how much it dares."""
    description: ClassVar[str] = ""
    """A few sentences for a reader who has not met it."""

    order: ClassVar[str | None] = None
    """A system that ranks worlds, and infers all that this one does about a possible case.

    With one, conclusions and reasons are found from its most normal worlds, and within the part of
    the base that can matter. Without one, each literal is put to `entails` over the whole base.
    """
    bolder: ClassVar[tuple[str, ...]] = ()
    """Systems that infer more, the most cautious first. A no is explained by their yes."""
    within_z: ClassVar[bool] = False
    """Whether Z infers all that it does about a case that it finds possible."""
    extends_z: ClassVar[bool] = False
    """Whether it infers all that Z does."""
    follows_priorities: ClassVar[bool] = False
    """Whether strengths and preferences bear on its verdicts."""
    counts_rules: ClassVar[bool] = False
    """Whether more rules of one rank prevail over fewer."""
    allows_exceptions: ClassVar[bool] = True
    """Whether a case that must break a default can still be possible."""
    models: ClassVar[Literal["closure", "ranked", "rooted"] | None] = None
    """What its bases can infer, from which postulates are decided: any set of conditionals that is
    closed under the system; what holds in any one ranked model; or what holds in any one
    preferential model whose most normal states lie below all others."""
    orders_by_violations: ClassVar[bool] = False
    """Whether it goes beyond P by comparing the sets of premises that worlds falsify, and by
    nothing else, and never prefers a set to its subset. The entropy study can then count it."""
    is_calibrated: ClassVar[bool] = False
    """Whether the entropy study gives corrections for its bounds."""

    def __init_subclass__(cls) -> None:
        cls.name = cls.__module__.rpartition(".")[2]

    def __init__(self, ranked: RankedBase) -> None:
        self.ranked = ranked

    @abstractmethod
    def entails(self, query: Conditional) -> bool:
        """Whether the query follows."""

    def excluder(self) -> "System":
        """A system that finds the same cases impossible, and names the premises that do so."""
        return self

    def support(self, query: Conditional) -> Support:
        """The best bound of an entailed query, with the premises behind it."""
        return Support([], None)

    def sufficiency(self, query: Conditional) -> tuple[list[int], Oracle]:
        """The premises that may be used, and a test of whether some of them suffice."""
        statements = self.ranked.base.statements

        def attempt(premises: list[int], others: list[int]) -> Attempt:
            alone = RankedBase(Base(tuple(statements[index] for index in sorted(premises))))
            with alone.working():
                if type(self)(alone).entails(query):
                    return Attempt(True, premises)
            return Attempt(False, sorted(set(others).difference(premises)))

        return list(range(len(statements))), attempt

    def account(self, query: Conditional) -> Account | None:
        """An explanation of the verdict, where a certificate does not say it all."""
        return None


class WorldOrder(System):
    """A system whose conclusions are what holds in the most normal worlds of the antecedent."""

    @abstractmethod
    def exception(self, query: Conditional) -> World | None:
        """A most normal world of the antecedent that falsifies the query; None if it follows."""

    def surely_kept(self, case: Formula, normal: World, defaults: list[int]) -> set[int]:
        """Some of these that all most normal worlds of the case keep, if that is quick to see.

        In the system named by `order`, all such worlds keep them, and `normal` is one.
        """
        return set(defaults) if self.name == self.order else set()
