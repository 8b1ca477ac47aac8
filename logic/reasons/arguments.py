"""Arguments.

An argument for `C => D` is a minimal set of premises that can all hold together with C, and that
then give D classically. Finding one is a 2QBF problem, solved by counterexample-guided expansion:
when the premises that a world keeps do not give D, some change of atoms shows it, and every world
in which the same change would show it is ruled out.
"""

from collections.abc import Collection

from amplia.logic.language.base import Conditional
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.repairs import Repairs
from amplia.logic.solving.support import minimal

_MOST_ROUNDS = 200


class Undecided(Exception):
    """The search for an argument was given up, so there may be one."""


def argument_without(
    reasoner: Reasoner, query: Conditional, broken: Collection[int]
) -> list[int] | None:
    """An argument among the premises that some possible world of the antecedent keeps."""
    classical = reasoner.classical(query)
    attempt = classical([i for i in range(len(reasoner.base.statements)) if i not in broken], [])
    return minimal(attempt.premises, classical) if attempt.suffices else None


def argument(reasoner: Reasoner, query: Conditional, banned: Collection[int]) -> list[int] | None:
    """An argument that has none of the banned defaults, if there is one."""
    encoding, partition = reasoner.encoding, reasoner.partition
    solver, repairs = encoding.solver, Repairs(reasoner)
    possible = reasoner.possible()
    defaults = [index for index in partition.finite_from(0) if index not in banned]
    searching = solver.fresh()
    verifying = [*possible, *solver.literals(query.verified), searching]
    for _ in range(_MOST_ROUNDS):
        model = encoding.least_falsifying(verifying, defaults)
        if model is None:
            return None
        world, broken = solver.world(model), {*encoding.falsified(model, defaults), *banned}
        if (found := argument_without(reasoner, query, broken)) is not None:
            return found
        kept = encoding.each_holding([index for index in defaults if index not in broken])
        change = repairs.nearest(world, [*possible, *kept, *solver.literals(query.falsified)])
        solver.add([-searching, -repairs.works(encoding, change, query.falsified, banned, ())])
    raise Undecided
