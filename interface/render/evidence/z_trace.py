"""Showing Z's trace: the premises that matter first, and all ranks on request."""

from collections.abc import Iterator

from amplia.logic.proofs.z_trace import ZTrace, exceptional_by
from amplia.logic.systems.z import SystemZ
from amplia.render.evidence import classical
from amplia.render.proofs.blocks import Block
from amplia.render.proofs.phrasing import Phrasing


def blocks(trace: ZTrace, phrasing: Phrasing) -> Iterator[Block]:
    question = phrasing.question
    antecedent, matter = question.query.antecedent, trace.step.premises if trace.step else []
    if question.system != SystemZ.name:
        yield ["The verdict is certified by Z, which is weaker."]
    if trace.rank is None:
        yield ["The antecedent ", antecedent, " has infinite rank: no possible world has it."]
    elif trace.rank == 0:
        yield ["The antecedent ", antecedent, " has rank 0, so Z keeps every premise."]
    else:
        exceptional = exceptional_by(question, trace.rank)
        matter = matter or [i for i in exceptional if not phrasing.base.statements[i].strict]
        yield ["The antecedent ", antecedent, " is exceptional: it cannot keep all of these."]
        yield phrasing.ranked(exceptional)
        rank = question.reasoner.partition.world_number(trace.rank)
        yield [f"It has rank {rank}, so Z sets aside every premise of a lower rank."]
    if trace.step:
        yield from classical.blocks(trace.step, phrasing)
    if trace.world is not None:
        role = "One of its most normal worlds" + ("" if trace.step else " falsifies the query")
        yield [f"{role}: ", *phrasing.described(trace.world, matter)]
    yield from phrasing.all_ranks()
