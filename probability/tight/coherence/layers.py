"""Zero layers: deciding coherence by a sequence of linear programs.

A coherent assessment keeps a conditional's number where its antecedent has probability 0. It is a
list of distributions, the layers: each meets the premises whose antecedents had probability 0 in
all layers before it. Mixing two layers gives a layer, so the order in which they are found does not
change which premises are left in the end.

See Coletti and Scozzafava, "Probabilistic Logic in a Coherent Setting" (2002).
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, TruthTable, World, conj, opposite
from amplia.logic.proofs.record import Json
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.encoding import Encoding
from amplia.logic.solving.support import Attempt, minimal
from amplia.probability.checker.constraints import (
    Constraints,
    assessed,
    next_layer_goal,
    possibility,
)
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import Program, distribution_json

_FEW_ANTECEDENTS = 6


class Layers(NamedTuple):
    """As many layers as there are, among the worlds in which some formula is false."""

    found: list[Maximum]
    left: list[int]
    """The strict premises, and those whose antecedents have probability 0 in every layer."""

    def json(self) -> list[list[Json]]:
        """The layers as certificates have them."""
        return list(map(distribution_json, self.found))


def zero_layers(base: Base, premises: Sequence[int], avoided: Formula = FALSE) -> Layers:
    """The layers that give `avoided` probability 0. The strict premises must have a model."""
    layers: list[Maximum] = []
    is_hopeful = True
    while True:
        worlds, premises = tolerating_worlds(base, premises, avoided)
        layers += (Maximum(Fraction(1), {world: Fraction(1)}, {}, []) for world in worlds)
        if not (possible := _possible_antecedents(base, premises, avoided)):
            return Layers(layers, premises)
        best = None
        if is_hopeful and len(possible) > _FEW_ANTECEDENTS:
            best = _wide_layer(base, premises, avoided, possible)
            is_hopeful = best is not None
        best = best or Program(base, premises).maximum(next_layer_goal(base, premises, avoided))
        if best.value < 1:
            return Layers(layers, premises)
        layers.append(best)
        reached = set(positive(base, assessed(base, premises), best.masses))
        premises = [index for index in premises if index not in reached]


def _possible_antecedents(base: Base, premises: Sequence[int], avoided: Formula) -> list[Formula]:
    """The antecedents that logic leaves possible. No mass may falsify what none can verify."""
    every = (base.statements[index].conditional.antecedent for index in assessed(base, premises))
    if not (antecedents := list(dict.fromkeys(every))):
        return []
    uncertain, certain = Constraints.of(base, premises)
    conditionals = [*map(possibility, antecedents), *(each.conditional for each in uncertain)]
    encoding = Encoding(Base(tuple(Statement("", each) for each in conditionals)))
    encoding.solver.require([*certain, opposite(avoided)])
    live = set(range(len(conditionals)))
    while dead := live - encoding.verifiable(sorted(live), []):
        encoding.solver.require(conditionals[index].material for index in dead)
        live -= dead
    return [antecedent for index, antecedent in enumerate(antecedents) if index in live]


def _wide_layer(
    base: Base, premises: Sequence[int], avoided: Formula, wanted: list[Formula]
) -> Maximum | None:
    """A layer that reaches many antecedents, as any distribution does in a dense base.

    Otherwise each gets a small base rate, which keeps the program as sparse as the base. Those
    that its Farkas multipliers blame for a failure are left to a later layer.
    """
    least, first = Fraction(1, 4 * len(wanted)), len(base.statements)

    def feasibility(antecedents: list[Formula]) -> Maximum:
        rates = (Statement("", Conditional(TRUE, a), least, Fraction(1)) for a in antecedents)
        extended = Base((*base.statements, *rates, Statement.of_strict("", opposite(avoided))))
        return Program(extended, [*premises, *range(first, len(extended.statements))]).feasibility

    if not (found := feasibility([])).value:
        return None
    table = TruthTable.of_worlds(found.masses)
    if 2 * sum(bool(table[each]) for each in wanted) >= len(wanted):
        return found
    while wanted:
        found = feasibility(wanted)
        if found.value:
            return found
        blamed = {constraint.premise for constraint in found.multipliers}
        spared = [each for index, each in enumerate(wanted, first) if index not in blamed]
        wanted = spared if len(spared) < len(wanted) else []
    return None


def tolerating_worlds(
    base: Base, premises: Sequence[int], avoided: Formula = FALSE
) -> tuple[list[World], list[int]]:
    """The layers of one world each, which the z-algorithm finds, and the premises that are left."""
    statements = [_as_hard_default(base, index) for index in premises]
    partition = Reasoner(Base((*statements, Statement.of_strict("", opposite(avoided))))).partition
    worlds = [world for level in partition.witnesses for world, _ in level]
    return worlds, [premises[position] for position in partition.infinite[:-1]]


def _as_hard_default(base: Base, index: int) -> Statement:
    """The default that a world verifies if all mass on it meets the premise and its antecedent."""
    statement = base.statements[index]
    if statement.strict:
        return statement
    uncertain, certain = Constraints.of(base, [index])
    harmless = conj(*(constraint.conditional.consequent for constraint in uncertain), *certain)
    return Statement(statement.label, Conditional(statement.conditional.antecedent, harmless))


def positive(base: Base, premises: Iterable[int], worlds: Iterable[World]) -> list[int]:
    """The premises whose antecedent is true in one of the worlds."""
    table = TruthTable.of_worlds(worlds)
    return [index for index in premises if table[base.statements[index].conditional.antecedent]]


def incoherent_set(base: Base, left: list[int]) -> list[int]:
    """A minimal incoherent set, from premises that leave no layer."""

    def attempt(premises: list[int], others: list[int]) -> Attempt:
        left = zero_layers(base, sorted(premises)).left
        return Attempt(bool(assessed(base, left)), left)

    return minimal(left, attempt)
