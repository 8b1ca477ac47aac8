"""Conditional tables that cannot bear on a goal, like the barren nodes of a Bayesian network.

Suppose that the premises which mention a variable only give its probabilities, under antecedents
that exclude each other, and that each such row can be met. Then any distribution of the other
variables extends to one that meets them. So that table is set aside, and then perhaps its parents'.

See Shachter, "Evaluating influence diagrams" (Operations Research 34, 1986).
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from amplia.logic.checker.fields import scaled
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula, TruthTable, World, atoms_of
from amplia.probability.checker.states import Scope
from amplia.probability.tight.search.maximum import Masses
from amplia.probability.variables import Variables

_MOST_CELLS = 2**22
"""Of the antecedents' variables, times the rows."""


class LeafTable(NamedTuple):
    """A variable's premises, with a distribution of its states that meets each row."""

    variable: str
    parents: Scope
    premises: list[int]
    rows: dict[Formula, dict[int, Fraction]]


def leaf_tables(base: Base, premises: Sequence[int], variables: Variables) -> list[LeafTable]:
    """In the order in which they can be set aside: each before those of its parents."""
    own: dict[str, list[int]] = {}
    needed_by: dict[str, set[int]] = {}  # The premises that use a variable in any other way.
    declared: dict[str, list[int]] = {}
    for index in premises:
        statement = base.statements[index]
        given, then = map(variables.scope, statement.conditional.sides)
        if statement.declares:
            declared |= {variable: [index] for variable in given}
            continue
        if len(then) == 1:
            own.setdefault(then[0], []).append(index)
        for variable in given + (then if then[1:] else ()):
            needed_by.setdefault(variable, set()).add(index)
    pending, found = [variable for variable in own if variable not in needed_by], []
    for variable in pending:
        if table := _table(base, variable, own[variable], variables):
            found.append(table._replace(premises=table.premises + declared.get(variable, [])))
            for parent in table.parents:
                needed_by[parent].difference_update(table.premises)
                pending += [parent] if parent in own and not needed_by[parent] else []
    return found


def _table(
    base: Base, variable: str, premises: list[int], variables: Variables
) -> LeafTable | None:
    grouped: dict[Formula, list[Statement]] = {}
    for statement in (base.statements[index] for index in premises):
        grouped.setdefault(statement.conditional.antecedent, []).append(statement)
    parents = variables.scope(*grouped)
    if len(grouped) > 1 and (
        math.prod(variables.shape(parents)) * len(grouped) > _MOST_CELLS
        or np.max(sum(variables.table(each, parents).astype(int) for each in grouped)) > 1
    ):
        return None
    rows = {given: _row(variable, statements, variables) for given, statements in grouped.items()}
    return LeafTable(variable, parents, premises, rows) if all(rows.values()) else None


def _row(variable: str, statements: list[Statement], variables: Variables) -> dict[int, Fraction]:
    """Probabilities of states that meet premises which each limit one state; empty if none do."""
    floors: dict[int, Fraction] = {}
    ceilings: dict[int, Fraction] = {}
    for statement in statements:
        check_time()
        lower, upper = statement.lower, statement.upper
        true = variables.table(statement.conditional.consequent, (variable,))
        if lower is None or upper is None or 1 not in (true.sum(), (~true).sum()):
            return {}
        if true.sum() != 1:
            true, lower, upper = ~true, 1 - upper, 1 - lower
        state = int(true.argmax())
        floors[state] = max(lower, floors.get(state, lower))
        ceilings[state] = min(upper, ceilings.get(state, upper))
    left = 1 - sum(floors.values(), Fraction(0))
    if left < 0 or any(floors[state] > ceilings[state] for state in floors):
        return {}
    # States that have mass anyway come first, so that few worlds are split.
    for state in [*sorted(floors, key=lambda s: not floors[s]), *range(variables.states(variable))]:
        floor = floors.get(state, Fraction(0))
        floors[state] = floor + (more := min(left, ceilings.get(state, Fraction(1)) - floor))
        if not (left := left - more):
            return {state: share for state, share in floors.items() if share}
    return {}


def extended(masses: Masses, tables: Sequence[LeafTable], variables: Variables) -> Masses:
    """Masses that also meet the tables, and are the same on all other variables."""
    scale, weights = scaled(masses.values())
    gone = {table.variable for table in tables}
    stale = {name for name in frozenset().union(*masses) if variables.of_atom(name) in gone}
    worlds = [set(world - stale) for world in masses]
    for variable, _, _, rows in reversed(tables):
        check_time()
        unit, _ = scaled([share for row in rows.values() for share in row.values()])
        scale, weights = scale * unit, [weight * unit for weight in weights]
        names, cells = frozenset(atoms_of(rows)), dict[World, list[int]]()
        for position, atoms in enumerate(worlds):
            cells.setdefault(names & atoms, []).append(position)
        truth, cases = TruthTable.of_worlds(cells), dict[Formula | None, list[int]]()
        for bit, positions in enumerate(cells.values()):
            given = next((each for each in rows if truth[each] >> bit & 1), None)
            cases.setdefault(given, []).extend(positions)
        for given, positions in cases.items():
            total = sum(map(weights.__getitem__, positions))
            for state, share in ({0: Fraction(1)} if given is None else rows[given]).items():
                true, lacking = variables.world({variable: state}), int(total * share)
                while lacking:
                    position = positions.pop()
                    if weights[position] > lacking:
                        positions.append(len(worlds))
                        worlds.append(worlds[position].copy())
                        weights.append(weights[position] - lacking)
                        weights[position] = lacking
                    worlds[position] |= true
                    lacking -= weights[position]
    found: Masses = {}
    for world, weight in zip(map(frozenset, worlds), weights, strict=True):
        found[world] = found.get(world, 0) + Fraction(weight, scale)
    return found
