"""The worlds on which a verdict of W or lex turns."""

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, World
from amplia.logic.proofs.evidence import Question
from amplia.logic.proofs.worlds import given_up, without_accidents
from amplia.logic.reasoner import Reasoner
from amplia.logic.systems.z import RefinementOfZ, SystemZ


def deciding_world(question: Question) -> World | None:
    """A most normal world of the antecedent, which falsifies the query if the verdict is no."""
    reasoner, query = question.reasoner, question.query
    account = reasoner.system(question.system).account(query)
    if not (account and account.worlds):
        return None
    side = query.verified if question.entailed else query.falsified
    return without_accidents(reasoner, account.worlds[0][1], [side])


def given_up_by_rank(reasoner: Reasoner, world: World) -> list[set[int]]:
    """For each finite rank, the premises of that rank which the world falsifies."""
    broken = set(given_up(reasoner, world))
    return [broken.intersection(level) for level in reasoner.partition.levels]


def best_rival(question: Question) -> World | None:
    """A most normal world among those that falsify the query, if any of them is possible."""
    reasoner, falsified = question.reasoner, question.query.falsified
    system, solver = reasoner.system(question.system), reasoner.encoding.solver
    assert isinstance(system, RefinementOfZ)
    if (rank := SystemZ(reasoner).standing(Conditional(falsified, FALSE)).rank) is None:
        return None
    model = system.best(reasoner.keeping(rank) + solver.literals(falsified), rank)
    return without_accidents(reasoner, solver.world(model), [falsified])
