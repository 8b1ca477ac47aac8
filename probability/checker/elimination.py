"""The greatest value of a sum of conditionals over all worlds, by bucket elimination.

To eliminate a variable, add up the tables that mention it and keep the greatest entry over its
states. No other table depends on the variable, so the maximum of the whole sum stays the same.
See Dechter, "Bucket elimination: a unifying framework for reasoning" (Artificial Intelligence 113,
1999).
"""

import heapq
import math
from collections.abc import Iterable, Sequence
from itertools import count
from operator import add
from typing import NamedTuple

from amplia.logic import limits
from amplia.logic.checker.errors import (
    BadStep,
    Malformed,
    TooLarge,
)
from amplia.logic.checker.fields import (
    fields,
    listed,
)
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import (
    TRUE,
    Connective,
    Formula,
    TruthTable,
    atom,
    atoms_of,
    bottom_up,
    compound,
    iff,
)
from amplia.probability.checker.constraints import Constraints, Weighted
from amplia.probability.checker.states import States

_BITS_PER_CELL = 2048

_MOST_VARIABLES = 4
_Narrow = tuple[Formula, frozenset[str]]
"""A formula with its variables."""


class Factor(NamedTuple):
    """A value for each joint state of some variables. The last variable changes fastest."""

    scope: tuple[str, ...]
    values: list[int]


def check_elimination(
    base: Base, premises: Sequence[int], terms: Sequence[Weighted], step: object
) -> None:
    """Confirm that the sum of the terms is positive in no world that the premises allow."""
    order = listed(fields(step, "eliminate", "an elimination")["eliminate"], str, "an order")
    states = States(Base(tuple(base.statements[i] for i in premises)))
    strict = strict_within(base, premises, states, set(order))
    maximum = Elimination(states, narrow_sum(states, terms, strict), order).maximum
    BadStep.unless(maximum <= 0, "a world has a positive sum, so the multipliers prove no bound")


def strict_within(
    base: Base, premises: Iterable[int], states: States, variables: set[str]
) -> list[Formula]:
    """What is certain of these variables alone. Leaving out the rest can only admit more worlds."""
    certain = Constraints.of(base, (i for i in premises if not base.statements[i].declares)).certain
    return [formula for formula in certain if variables.issuperset(states.scope(formula))]


def narrow_sum(
    states: States, terms: Sequence[Weighted], strict: Iterable[Formula]
) -> list[Weighted]:
    """Narrow terms whose sum is the same where the strict formulas hold, and negative elsewhere."""
    gates = Gates(states)
    narrow = [(gates.conditional(conditional), gain, loss) for conditional, gain, loss in terms]
    required = [*map(gates.formula, strict), *gates.definitions.values()]
    prohibitive = 1 + sum(abs(gain) + abs(loss) for _, gain, loss in terms)
    return narrow + [(Conditional(TRUE, formula), 0, prohibitive) for formula in required]


class Elimination:
    """Eliminates variables in the given order, which must list all that the terms have."""

    def __init__(self, states: States, terms: Sequence[Weighted], order: Sequence[str]) -> None:
        self._states = states
        self._positions = {variable: position for position, variable in enumerate(order)}
        Malformed.unless(len(self._positions) == len(order), "a variable is eliminated twice")
        bits = sum(abs(gain) + abs(loss) for _, gain, loss in terms).bit_length()
        self._room = limits.ELIMINATION_CELLS // (1 + bits // _BITS_PER_CELL)
        self.sums: list[Factor] = []
        """For each variable that a term has, the table from which it was eliminated."""
        self.maximum = 0
        self._buckets: dict[str, list[Factor]] = {variable: [] for variable in order}
        for term in terms:
            self._place(self._tabulated(*term))
        for variable, factors in self._buckets.items():
            if factors:
                self.sums.append(total := self._total(factors))
                size = len(total.values) // states.states(variable)
                slices = [total.values[i : i + size] for i in range(0, len(total.values), size)]
                self._place(Factor(total.scope[1:], list(map(max, zip(*slices, strict=True)))))

    def _place(self, factor: Factor) -> None:
        if factor.scope:
            self._buckets[factor.scope[0]].append(factor)
        else:
            self.maximum += factor.values[0]

    def _admitted(self, variables: Iterable[str]) -> tuple[tuple[str, ...], int]:
        """The scope in order of elimination, and its cells, which count towards the limit."""
        check_time()
        scope = tuple(sorted(set(variables), key=self._positions.__getitem__))
        cells = math.prod(self._states.shape(scope))
        self._room -= cells
        TooLarge.unless(self._room >= 0, "the elimination needs more cells than the limit allows")
        return scope, cells

    def _strides(self, scope: Sequence[str]) -> dict[str, int]:
        strides, stride = {}, 1
        for variable in reversed(scope):
            strides[variable] = stride
            stride *= self._states.states(variable)
        return strides

    def _tabulated(self, conditional: Conditional, gain: int, loss: int) -> Factor:
        states = self._states
        variables = {name: states.of_atom(name) for name in atoms_of(conditional.sides)}
        is_listed = all(variable in self._positions for variable in variables.values())
        Malformed.unless(is_listed, "a variable of the sum is not eliminated")
        scope, cells = self._admitted(variables.values())
        strides, columns = self._strides(scope), {}
        for name, variable in variables.items():
            span, stride, size = states.span(name), strides[variable], states.states(variable)
            run = ("1" * (len(span) * stride) + "0" * (span.start * stride)).zfill(size * stride)
            columns[name] = int(run * (cells // len(run)), 2)
        table = TruthTable(columns, cells)
        sides = (f"{table[side]:0{cells}b}"[::-1] for side in conditional.sides)
        values = {"00": 0, "01": 0, "10": -loss, "11": gain}
        return Factor(scope, list(map(values.__getitem__, map(add, *sides))))

    def _total(self, factors: list[Factor]) -> Factor:
        """Small tables are added first, so that few are spread over the whole scope."""
        ties = count()
        heap = sorted((len(factor.values), next(ties), factor) for factor in factors)
        while len(heap) > 1:
            first, second = heapq.heappop(heap)[2], heapq.heappop(heap)[2]
            scope, cells = self._admitted(first.scope + second.scope)
            values = list(map(add, self._spread(first, scope), self._spread(second, scope)))
            heapq.heappush(heap, (cells, next(ties), Factor(scope, values)))
        return heap[0][2]

    def _spread(self, factor: Factor, scope: tuple[str, ...]) -> Iterable[int]:
        """The factor's values over a scope that includes its own."""
        if factor.scope == scope:
            return factor.values
        strides, cells = self._strides(factor.scope), [0]
        for variable in reversed(scope):
            size = self._states.states(variable)
            if stride := strides.get(variable):
                cells = [cell + state * stride for state in range(size) for cell in cells]
            else:
                cells *= size
        return map(factor.values.__getitem__, cells)


class Gates:
    """Rewrites formulas to have at most four variables, as in Tseitin's encoding.

    A gate is a new atom that is defined to equal a part of a formula. Each world satisfies the
    definitions in exactly one way, so sums over worlds and their distributions stay as they are.
    """

    def __init__(self, states: States) -> None:
        self.definitions: dict[str, Formula] = {}
        """For each gate, by its name, the equivalence that defines it."""
        self._states = states
        self._known: dict[Formula, _Narrow] = {}
        self._gates: dict[Formula, _Narrow] = {}

    def formula(self, formula: Formula) -> Formula:
        """A narrow formula that is equivalent, given the definitions."""
        return self._narrow(formula)[0]

    def conditional(self, conditional: Conditional) -> Conditional:
        """The same for a conditional, whose sides are narrow together."""
        sides, _ = self._joined("and", list(map(self._narrow, conditional.sides)))
        return Conditional(*sides.args)

    def _narrow(self, formula: Formula) -> _Narrow:
        known = self._known
        for node in bottom_up(formula, known):
            if node.op == "atom":
                known[node] = node, frozenset([self._states.of_atom(node.name)])
            else:
                check_time()
                known[node] = self._joined(node.op, [known[part] for part in node.args])
        return known[formula]

    def _joined(self, op: Connective, parts: Sequence[_Narrow]) -> _Narrow:
        """Where a part does not fit, those before it become a gate, and if need be it does too."""
        group: list[Formula] = []
        scope: frozenset[str] = frozenset()
        for part, variables in parts:
            if len(scope | variables) > _MOST_VARIABLES and len(scope) > 1:
                gate, scope = self._gate(compound(op, tuple(group)) if group[1:] else group[0])
                group = [gate]
            fits = len(scope | variables) <= _MOST_VARIABLES
            member, added = (part, variables) if fits else self._gate(part)
            group.append(member)
            scope |= added
        return compound(op, tuple(group)), scope

    def _gate(self, formula: Formula) -> _Narrow:
        if formula not in self._gates:
            # Neither an atom nor an attribute has a name with just one quotation mark.
            name = f'"{len(self._gates)}'
            self._gates[formula] = atom(name), frozenset([name])
            self.definitions[name] = iff(atom(name), formula)
        return self._gates[formula]
