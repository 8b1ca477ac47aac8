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
from amplia.render.proofs.blocks import Block, Sentence
from amplia.render.proofs.phrasing import Phrasing


class Outline:
    """The sentences and tables for one verdict."""

    def __init__(
        self,
        question: Question,
        evidence: Evidence | None,
        account: Account | None,
        caveats: Caveats,
        expand: bool = False,
    ) -> None:
        self.question, self.evidence = question, evidence
        self.verdict = verdict_sentence(
            question.query,
            question.system,
            question.entailed,
            question.support.bound,
            caveats.worth,
        )
        self.blocks: list[Block] = [[note] for note in caveats.notes]
        phrasing = Phrasing(question, expand)
        if evidence:
            shower = import_module(f"amplia.render.evidence.{module_name(evidence.kind)}")
            self.blocks += shower.blocks(evidence, phrasing)
        else:
            self.blocks += _account(account, phrasing) if account else ()
            self.blocks.append(["Not certified: the checker has no evidence to confirm."])
        stated = question.reasoner.stated.statements
        if not question.entailed and (unused := [s for s in stated if s.reading == "no default"]):
            self.blocks.append([_unused_note(unused)])
        self.blocks += ([footnote] for footnote in phrasing.footnotes)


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
