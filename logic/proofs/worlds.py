"""Worlds without accidents: no atom is true in them unless their role needs it."""

from collections.abc import Iterable

from amplia.logic.checker.verdicts import falsified_in
from amplia.logic.language.formula import Formula, World
from amplia.logic.reasoner import Reasoner


def plainest(reasoner: Reasoner, assumptions: list[int]) -> World:
    """A model of the assumptions, which have one, in which a minimal set of atoms is true."""
    solver = reasoner.encoding.solver
    solver.prefer(solver.pinning(frozenset()))
    solver.solve(assumptions)
    while True:
        model, atoms = solver.model(), solver.atoms.values()
        # Asking for any atom to go, and not for each in turn, spares a call for each that stays.
        fewer = solver.any_of(-atom for atom in atoms if atom in model)
        if not solver.solve([*assumptions, *(-atom for atom in atoms if atom not in model), fewer]):
            return solver.world(model)


def without_accidents(reasoner: Reasoner, world: World, shown: Iterable[Formula]) -> World:
    """A plainest world in which the formulas hold, and each premise that this one keeps."""
    with reasoner.working():
        encoding, everything = reasoner.encoding, range(len(reasoner.base.statements))
        broken = set(given_up(reasoner, world))
        assumptions = [
            literal for formula in shown for literal in encoding.solver.literals(formula)
        ]
        kept = [index for index in everything if index not in broken]
        return plainest(reasoner, assumptions + encoding.holding(kept))


def given_up(reasoner: Reasoner, world: World) -> list[int]:
    """The premises that the world falsifies."""
    return falsified_in(reasoner.base, [world])[0]
