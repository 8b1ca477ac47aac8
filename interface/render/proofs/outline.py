"""What there is to say about a verdict, before it is set in any format."""

from collections.abc import Iterator
from fractions import Fraction
from importlib import import_module

from amplia.api.verdicts.worth import Caveats, Worth
from amplia.logic.checker.table import SYSTEMS, module_name
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.notation import probability_text
from amplia.logic.proofs.evidence import Evidence, Question
from amplia.logic.systems import Account
from amplia.render.caveats import WORTHS
from amplia.render.naming import named
from amplia.render.proofs.blocks import Block, Exposition, Sentence
from amplia.render.proofs.phrasing import Phrasing


def outline(
    question: Question,
    evidence: Evidence | None,
    account: Account | None,
    caveats: Caveats,
    expand: bool,
) -> Exposition:
    """The sentences and tables for one verdict."""
    verdict = verdict_sentence(
        question.query, question.system, question.entailed, question.support.bound, caveats.worth
    )
    notes: list[Block] = [[note] for note in caveats.notes]
    return Exposition(verdict, notes + evidence_blocks(question, evidence, account, expand))


def evidence_blocks(
    question: Question, evidence: Evidence | None, account: Account | None, expand: bool
) -> list[Block]:
    """The evidence or, for want of it, the system's own account."""
    phrasing = Phrasing(question, expand)
    if evidence:
        shower = import_module(f"amplia.render.evidence.{module_name(evidence.kind)}")
        blocks = list(shower.blocks(evidence, phrasing))
    else:
        blocks = list(_account(account, phrasing) if account else ())
        blocks.append(["Not certified: the checker has no evidence to confirm."])
    stated = question.reasoner.stated.statements
    if not question.entailed and (unused := [s for s in stated if s.reading == "no default"]):
        blocks.append([_unused_note(unused)])
    return blocks + [[footnote] for footnote in phrasing.footnotes]


def verdict_sentence(
    query: Conditional, system: str, entailed: bool, bound: Fraction | None, worth: Worth | None
) -> Sentence:
    """The sentence that opens every proof."""
    text = f" {'follows' if entailed else 'does not follow'} in system {SYSTEMS[system].title}."
    if bound is not None and worth:
        text += f" Its bound of {probability_text(bound)} {WORTHS[worth].predicate}."
    return [query, text]


def _unused_note(statements: list[Statement]) -> str:
    """A countermodel need not meet these, which a reader would take for premises."""
    return (
        "Only defaults and strict statements count as premises here. The numbers of "
        f"{named(statements)} make no default, and the countermodel ignores them."
    )


def _account(account: Account, phrasing: Phrasing) -> Iterator[Block]:
    yield [account.reason]
    for role, world in account.worlds:
        yield [f"{role.capitalize()}: ", phrasing.world(world)]
    if account.given_up:
        yield ["That world gives up these premises:"]
        yield phrasing.premises(account.given_up)
