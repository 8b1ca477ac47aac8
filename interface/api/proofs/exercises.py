"""Marking a typed derivation step by step, and typesetting one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amplia.api.core import BaseCore
from amplia.grammar.source import Source
from amplia.logic.errors import InputError
from amplia.logic.language.notation import KB

if TYPE_CHECKING:
    from amplia.logic.proofs.derivation.typed import CheckedStep, RuleNames, TypedDerivation
    from amplia.render.proofs.blocks import Block, Sentence


def check_lines(
    proof: str,
    kb: BaseCore | None = None,
    *,
    system: str | None = None,
    rules: "RuleNames" = None,
    source: str = "<text>",
) -> "list[CheckedStep]":
    """For each numbered step of a typed derivation, its acceptance or the cause of its refusal.

    It goes on after a refused step. Text that cannot be read raises `InputError`. The options are
    those of `check`, which gives the claim once every step is accepted.
    """
    return _derivation(proof, kb, system, rules, source).marks()


@dataclass(frozen=True)
class _Typed:
    verdict: "Sentence"
    blocks: "list[Block]"


def typeset(
    proof: str,
    kb: BaseCore | None = None,
    *,
    system: str | None = None,
    rules: "RuleNames" = None,
    source: str = "<text>",
    style: str = "table",
    fragment: bool = False,
    arrow: str = "=>",
    unknown_atoms: Sequence[str] = (),
) -> str:
    """A typed derivation in LaTeX, with its own numbers and bounds, if `check` confirms it.

    `unknown_atoms` are those of the claim that `check` gave, which the page then names.
    """
    from amplia.render.proofs.latex import as_latex
    from amplia.render.proofs.outline import verdict_sentence
    from amplia.render.proofs.steps import Steps
    from amplia.render.proofs.trees import is_tree

    typed = _derivation(proof, kb, system, rules, source)
    claim = typed.claim()
    verdict = verdict_sentence(claim.query, claim.system, True, claim.bound, "guaranteed")
    steps = Steps(typed.as_typed(), dict(enumerate(typed.numbers, 1)))
    notes: list[Block] = [[f"The base has no atom {KB.spell(name)}."] for name in unknown_atoms]
    return as_latex(_Typed(verdict, [*notes, steps]), is_tree(style), fragment, arrow)


def _derivation(
    text: str, kb: BaseCore | None, system: str | None, rules: "RuleNames", source: str
) -> "TypedDerivation":
    from amplia.grammar.derivation import DerivationReader, is_json
    from amplia.logic.proofs.derivation.typed import TypedDerivation

    if kb is not None and not isinstance(kb, BaseCore):
        raise InputError("kb must be a knowledge base, such as amplia.load gives")
    base, read = kb.base if kb else None, Source.of(text, source)
    if is_json(text) or not (proof := DerivationReader(read, base).read()).steps:
        raise InputError(f"{source}: expected a typed derivation, with numbered steps")
    return TypedDerivation(proof, base, system, rules)
