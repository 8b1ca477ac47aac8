"""Justifications: the minimal sets of premises that suffice for a conclusion.

A set suffices in O, P and QC if the system infers the query from it alone. In Z it must be drawn
from the premises that Z keeps for the antecedent, and entail the query classically. In W, lex and
c it suffices if, for each most normal world of the antecedent, the members that this world does
not falsify entail the query classically. Each of these properties is monotone in the set, so the
MARCO algorithm lists its minimal sets.
"""

from collections.abc import Iterable, Iterator

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, Formula, TruthTable, World, atoms_of, conj, disj
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.modules import Modules
from amplia.logic.solving.classical_support import classical_support
from amplia.logic.solving.sat import Solver
from amplia.logic.solving.support import Attempt, Oracle, best_sum, minimal
from amplia.logic.systems import WorldOrder
from amplia.logic.systems.z import SystemZ


def modules_of(reasoner: Reasoner) -> Modules:
    """The modules of its base, around the world in which no atom is true."""
    return reasoner.derived(_modules)


def near(reasoner: Reasoner, names: Iterable[str]) -> Reasoner:
    """A reasoner for the module of some atoms, or the same one if that would spare little."""
    premises = modules_of(reasoner).around(names).premises
    return (
        reasoner.part(premises) if 2 * len(premises) < len(reasoner.base.statements) else reasoner
    )


def _modules(reasoner: Reasoner) -> Modules:
    return Modules(reasoner.base)


def localised(reasoner: Reasoner, query: Conditional, system: str) -> Reasoner:
    """A reasoner for the part of the base that can matter to the query."""
    if system_class(system).order is None:
        return reasoner
    return reasoner.part(modules_of(reasoner).around(atoms_of(query.sides)).premises)


def holding(base: Base, premises: Iterable[int]) -> Formula:
    """What is true in the possible worlds that falsify none of these premises."""
    statements = (base.statements[index] for index in premises)
    return conj(*(s.conditional.material for s in statements if not s.strict))


def given_up(reasoner: Reasoner, query: Conditional, system: str) -> frozenset[int] | None:
    """What a most normal world that falsifies the query gives up; None if the query follows."""
    world = reasoner.exception(query, system)
    return None if world is None else falsified_in(reasoner, world)


def falsified_in(reasoner: Reasoner, world: World) -> frozenset[int]:
    """The defaults that a possible world falsifies."""
    table, statements = TruthTable.of_worlds([world]), reasoner.base.statements
    finite = reasoner.partition.rank_of
    return frozenset(index for index in finite if table[statements[index].conditional.falsified])


def justification(reasoner: Reasoner, query: Conditional, system: str) -> list[int]:
    """The justification of an entailed query that has the most probable premises."""
    with reasoner.working():
        if SYSTEMS[system].promise:
            return reasoner.support(query, system).premises
        if system_class(system).order is None:  # Sufficiency need not be monotone.
            return minimal(*_sufficiency(reasoner, query, system))
        candidates, oracle = _sufficiency(reasoner, query, system)
        # Each justification holds premises that one most normal world keeps and that give the
        # query, so the best of those cannot be bettered.
        broken = given_up(reasoner, Conditional(query.antecedent, FALSE), system)
        kept = candidates if broken is None else [i for i in candidates if i not in broken]
        best = classical_support(reasoner, query, kept).premises
        if oracle(best, []).suffices:
            return best
        return best_sum(reasoner.base, candidates, oracle).premises


def justifications(reasoner: Reasoner, query: Conditional, system: str) -> Iterator[list[str]]:
    """The labels of every justification of an entailed query, the most probable one first."""
    local = localised(reasoner, query, system)
    found: list[int] | None = justification(local, query, system)
    unexplored = Solver()
    omitted: dict[int, int] = {}
    while found is not None:
        yield local.base.labels(found)
        omitted |= {index: unexplored.fresh() for index in found if index not in omitted}
        unexplored.add([omitted[index] for index in found])
        # The base's turn ends before each yield, since the caller may never come back.
        with local.working():
            found = _another(unexplored, omitted, *_sufficiency(local, query, system))


def _another(
    unexplored: Solver, omitted: dict[int, int], candidates: list[int], oracle: Oracle
) -> list[int] | None:
    """A justification within a largest set that holds no known one, and is not known to fail."""
    while unexplored.solve():
        model = unexplored.least([], unexplored.model(), list(omitted.values()))
        left_out = {index for index, variable in omitted.items() if variable in model}
        attempt = oracle([index for index in candidates if index not in left_out], [])
        if attempt.suffices:
            return minimal(attempt.premises, oracle)
        unexplored.add([-omitted[index] for index in left_out])
    return None


def _sufficiency(reasoner: Reasoner, query: Conditional, system: str) -> tuple[list[int], Oracle]:
    if SYSTEMS[system].promise or not issubclass(system_class(system), WorldOrder):
        return reasoner.system(system).sufficiency(query)
    if SystemZ(reasoner).standing(query).rank is None:
        return SystemZ(reasoner).sufficiency(query)
    return list(range(len(reasoner.base.statements))), in_normal_worlds(reasoner, query, system)


def in_normal_worlds(reasoner: Reasoner, query: Conditional, system: str) -> Oracle:
    """Collects classical proofs from the set until every most normal world keeps one of them."""
    classical = reasoner.classical(query)
    worlds: list[frozenset[int]] = []
    complete: set[frozenset[frozenset[int]]] = set()

    def attempt(premises: list[int], others: list[int]) -> Attempt:
        proofs: list[frozenset[int]] = []
        seen = 0
        while True:
            for broken in worlds[seen:]:
                if not any(map(broken.isdisjoint, proofs)):
                    kept, spare = ([i for i in s if i not in broken] for s in (premises, others))
                    if not (found := classical(kept, spare)).suffices:
                        return found
                    proofs.append(frozenset(found.premises))
            seen = len(worlds)
            if frozenset(proofs) not in complete:
                covered = disj(*(holding(reasoner.base, sorted(proof)) for proof in proofs))
                other = given_up(reasoner, Conditional(query.antecedent, covered), system)
                if other is not None:
                    worlds.append(other)
                    continue
                complete.add(frozenset(proofs))
            return Attempt(True, sorted(frozenset().union(*proofs)))

    return attempt
