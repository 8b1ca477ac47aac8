"""The range of a query over the distributions that meet some premises.

Components that share no variable constrain nothing in each other, as any distributions of theirs
have a joint one. So those that the query does not touch only have to be satisfiable.

The linear program is that of Nilsson, "Probabilistic logic" (Artificial Intelligence 28, 1986),
scaled for conditionals as by Charnes and Cooper, "Programming with linear fractional functionals"
(Naval Research Logistics Quarterly 9, 1962).
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import networkx as nx

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import TRUE, World
from amplia.logic.language.notation import fraction_text
from amplia.logic.proofs.record import Json
from amplia.logic.solving.support import Attempt, minimal
from amplia.probability.checker.constraints import Constraints, End, possibility
from amplia.probability.tight.search.component import Component
from amplia.probability.tight.search.maximum import Masses, Maximum
from amplia.probability.variables import Variables

_KEPT_UNIONS = 16


@dataclass(frozen=True)
class Interval:
    """Both ends of a query's range. Each is the maximum of its goal, and has masses."""

    maxima: Mapping[End, Maximum]

    def bound(self, end: End) -> Fraction:
        """The query's probability at this end."""
        value = self.maxima[end].value
        return 1 - value if end == "lower" else value


def goal_of(query: Conditional, end: End) -> Conditional:
    """The conditional that is most probable at this end of the query's range."""
    return query.contrary if end == "lower" else query


class Program:
    """Some premises of a base, with what all queries about them share. Any thread may use it.

    The base must cover the thresholds of the queries.
    """

    def __init__(self, base: Base, premises: Sequence[int]) -> None:
        self.base = base
        self.premises = premises
        self.variables = Variables(Base(tuple(base.statements[index] for index in premises)))
        self._groups, self._group_of = _connected(base, premises, self.variables)
        self._components = [Component(base, group, self.variables) for group in self._groups]
        self._unions: dict[frozenset[int], Component] = {}

    def interval(self, query: Conditional) -> Interval | Maximum:
        """The query's range. If its antecedent is impossible, the maximum of 0 that shows it."""
        maximum = self._maximiser(query)
        lower = maximum(goal_of(query, "lower"))
        upper = maximum(query if lower.value else possibility(query.antecedent))
        if not lower.value and not upper.value:
            return upper
        # Where a goal cannot hold, the range is a point, which any masses attain.
        lower = replace(lower, near=lower.near or upper.near)
        upper = replace(upper, near=upper.near or lower.near)
        return Interval({"lower": lower, "upper": upper})

    def maximum(self, goal: Conditional) -> Maximum:
        """The greatest probability of a goal; 0, with no masses, if it cannot be verified."""
        return self._maximiser(goal)(goal)

    def _maximiser(self, query: Conditional) -> Callable[[Conditional], Maximum]:
        """For goals with no other variables than the query's."""
        near, apart = self._split(query)
        component, known = self._union(near), list[World]()
        return lambda goal: replace(component.maximum(goal, known), apart=apart)

    def _split(self, query: Conditional) -> tuple[frozenset[int], list[Masses]]:
        """The numbers of the components that decide the query, and distributions for the others."""
        scope, apart = self.variables.scope(*query.sides), list[Masses]()
        near = frozenset(self._group_of[name] for name in scope if name in self._group_of)
        for number, other in enumerate(self._components):
            if number not in near:
                if not other.feasibility.value:  # It will supply the proof that every maximum is 0.
                    return near | {number}, []
                apart.append(other.feasibility.near)
        return near, apart

    def _union(self, numbers: frozenset[int]) -> Component:
        if len(numbers) == 1:
            return self._components[min(numbers)]
        if (union := self._unions.get(numbers)) is None:
            premises = {index for number in numbers for index in self._groups[number]}
            ordered = [index for index in self.premises if index in premises]
            union = Component(self.base, ordered, self.variables)
            earlier = self._unions if len(self._unions) < _KEPT_UNIONS else {}
            self._unions = earlier | {numbers: union}
        return union

    @cached
    def feasibility(self) -> Maximum:
        """A maximum of 1 with a distribution that meets the premises, or of 0 if there is none."""
        return self.maximum(possibility(TRUE))

    @cached
    def conflict(self) -> list[int]:
        """A minimal set of premises that no distribution meets, given that none meets all."""
        return capping_premises(self.base, possibility(TRUE), self.feasibility, self.premises)


def capping_premises(
    base: Base, goal: Conditional, found: Maximum, premises: Iterable[int]
) -> list[int]:
    """A minimal set of the premises that keeps a goal's probability to the maximum they gave it."""

    def suspects(maximum: Maximum, among: Iterable[int]) -> list[int]:
        used = {constraint.premise for constraint in maximum.multipliers}
        return [index for index in among if index in used or is_certain(base, index)]

    def attempt(kept: list[int], others: list[int]) -> Attempt:
        program = Program(base, kept)
        maximum, (near, _) = program.maximum(goal), program._split(goal)
        linked = sorted(index for number in near for index in program._groups[number])
        return Attempt(maximum.value <= found.value, suspects(maximum, linked))

    return minimal(attempt(suspects(found, premises), []).premises, attempt)


def is_certain(base: Base, index: int) -> bool:
    """Whether the premise rules worlds out."""
    return bool(Constraints.of(base, [index]).certain)


def _connected(
    base: Base, premises: Sequence[int], variables: Variables
) -> tuple[list[list[int]], dict[str, int]]:
    """The premises that have numbers in connected groups, and the group of each variable."""
    scopes = {
        index: variables.scope(*base.statements[index].conditional.sides)
        for index in premises
        if base.statements[index].lower is not None
    }
    graph: nx.Graph[int | str] = nx.Graph()
    graph.add_nodes_from(scopes)
    graph.add_edges_from((index, name) for index, scope in scopes.items() for name in scope)
    parts = list(nx.connected_components(graph))
    groups = [sorted(index for index in part if isinstance(index, int)) for part in parts]
    group_of = {name: k for k, part in enumerate(parts) for name in part if isinstance(name, str)}
    return groups, group_of


@lru_cache(maxsize=4)
def program_of(base: Base) -> Program:
    """The program of a whole base. Those of the last few bases are kept."""
    return Program(base, range(len(base.statements)))


def distribution_of(maximum: Maximum) -> list[tuple[World, Fraction]]:
    """A maximum's masses as probabilities, the greatest first."""
    total = sum(maximum.masses.values())
    ordered = sorted(maximum.masses.items(), key=lambda item: (-item[1], sorted(item[0])))
    return [(world, mass / total) for world, mass in ordered]


def distribution_json(maximum: Maximum) -> list[Json]:
    """The same as certificates and `--json` give it."""
    return [
        {"world": sorted(world), "probability": fraction_text(probability)}
        for world, probability in distribution_of(maximum)
    ]
