"""Antecedents that the premises force to probability 0, and minimal sets of premises that do it.

A premise counts as met where its antecedent has probability 0. So numbers that cannot hold
together make an antecedent impossible, silently. What some premises force, all of them force, so a
large base is searched only near the query and among the premises on which its interval rests.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import networkx as nx

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, Formula, atoms_of, conj, neg
from amplia.probability.checker.constraints import (
    Constraints,
    assessed,
    next_layer_goal,
    numbered,
    possibility,
)
from amplia.probability.tight.coherence.layers import positive, tolerating_worlds
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import Interval, Program, capping_premises, is_certain

_MOST_TO_EXAMINE_ALL, _NEAREST_PREMISES = 24, 6
_MOST_EXPLAINED = 3


class Forced(NamedTuple):
    """A formula of probability 0, with premises that force this and are each needed for it."""

    antecedent: Formula
    premises: list[int]


def forced_by(base: Base, antecedent: Formula, zero: Maximum, premises: Iterable[int]) -> Forced:
    """Explain a maximum of 0, which these premises gave the antecedent."""
    return Forced(antecedent, capping_premises(base, possibility(antecedent), zero, premises))


def forced_antecedents(base: Base, query: Conditional, interval: Interval) -> list[Forced]:
    """The first few antecedents of premises that have probability 0 in every distribution."""
    linked = _linked(base, query)
    used = {c.premise for maximum in interval.maxima.values() for c in maximum.multipliers}
    near = assessed(base, linked)
    examined = used.union(near if len(near) <= _MOST_TO_EXAMINE_ALL else near[:_NEAREST_PREMISES])
    worlds = (world for maximum in interval.maxima.values() for world in maximum.near)
    if not (unreached := examined.difference(positive(base, examined, worlds))):
        return []
    scope = examined.union(index for index in linked if is_certain(base, index))
    return _first_forced(base, tuple(sorted(scope)), frozenset(unreached))


def every_forced(base: Base, skipping: Container[int] = ()) -> Iterator[Forced]:
    """Each antecedent of a numbered premise, unless skipped, that always has probability 0."""
    premises = numbered(base)
    return _forced(base, premises, {i for i in assessed(base, premises) if i not in skipping})


@lru_cache(maxsize=8)
def _first_forced(base: Base, scope: tuple[int, ...], examined: frozenset[int]) -> list[Forced]:
    return list(islice(_forced(base, scope, examined), _MOST_EXPLAINED))


def _forced(base: Base, scope: Sequence[int], examined: Container[int]) -> Iterator[Forced]:
    # Mass on a tolerating world meets a premise at no cost to those that are left.
    _, left = tolerating_worlds(base, scope, neg(conj(*Constraints.of(base, scope).certain)))
    conditionals = {index: base.statements[index].conditional for index in left}
    # `A => false` says in so many words that A is impossible.
    doubtful = [i for i in left if i in examined and conditionals[i].consequent is not FALSE]
    left = sorted({*left, *(index for index in scope if is_certain(base, index))})
    program = Program(base, left)
    while doubtful:
        maximum = program.maximum(next_layer_goal(base, doubtful, FALSE))
        if not maximum.value:
            for antecedent in dict.fromkeys(conditionals[index].antecedent for index in doubtful):
                yield forced_by(base, antecedent, maximum, left)
            return
        reached = set(positive(base, doubtful, maximum.masses))
        doubtful = [index for index in doubtful if index not in reached]


def _linked(base: Base, query: Conditional) -> list[int]:
    """The numbered premises that a chain of shared atoms links to the query, the nearest first."""
    graph: nx.Graph[int | str | Conditional] = nx.Graph()
    graph.add_node(query)
    graph.add_edges_from((query, name) for name in atoms_of(query.sides))
    for name, users in base.mentions.items():
        graph.add_edges_from((name, i) for i in users if base.statements[i].lower is not None)
    return [node for _, node in nx.bfs_edges(graph, query) if isinstance(node, int)]
