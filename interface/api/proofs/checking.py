"""Checking certificates and typed derivations."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from amplia.api.knowledge import KnowledgeBase
from amplia.api.result import view_of
from amplia.grammar.bases import Reading
from amplia.grammar.queries import Query
from amplia.grammar.source import Source
from amplia.grammar.vocabulary import Vocabulary
from amplia.logic.checker import pins
from amplia.logic.checker.table import system_name
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base

if TYPE_CHECKING:
    from amplia.logic.checker.envelope import Claim


def check(
    proof: dict[str, Any] | str,
    kb: KnowledgeBase | None = None,
    *,
    query: str | Query | None = None,
    system: str | None = None,
    rules: str | Iterable[str] | None = None,
    source: str = "<text>",
) -> "Claim":
    """Confirm a certificate, as a dict or as JSON text, or the text of a typed derivation.

    The result says what was confirmed; otherwise `CheckError` says what is wrong. With `kb`, the
    proof must be about that base, and with `query` about that query. `system` is the system that
    it must be in, `rules` limits the rules of a typed derivation, and `source` names the text in
    messages.

    >>> import amplia
    >>> kb = amplia.load("examples/birds.kb")
    >>> print(amplia.check(kb.ask("bird => fly").certificate(), kb))
    bird => fly follows in system P, with the bound 9/10 (0.9)
    """
    return _pinned(proof, kb, query, system, rules, source)[0]


def export_lean(
    proof: dict[str, Any] | str,
    kb: KnowledgeBase | None = None,
    *,
    query: str | Query | None = None,
    system: str | None = None,
    rules: str | Iterable[str] | None = None,
    source: str = "<text>",
) -> str:
    r"""A certificate or a typed derivation as a file of Lean 4, if `check` confirms it.

    >>> import amplia
    >>> "theorem confirmed" in amplia.export_lean("1. a => b PREMISE\n2. a => b | c RW 1")
    True
    """
    _, certificate = _pinned(proof, kb, query, system, rules, source)
    return str(view_of("certificates:CertificateView", certificate).lean())


def _pinned(
    proof: dict[str, Any] | str,
    kb: KnowledgeBase | None,
    query: str | Query | None,
    system: str | None,
    rules: str | Iterable[str] | None,
    source: str,
) -> "tuple[Claim, object]":
    if kb is not None and not isinstance(kb, KnowledgeBase):
        raise InputError("kb must be a knowledge base, such as amplia.load gives")
    claim, certificate = _confirmed(proof, kb.base if kb else None, system, rules, source)
    unknown = pins.unknown_atoms(claim, kb.base if kb else claim.base)
    if query is not None:
        vocabulary = kb.vocabulary if kb else Vocabulary(Reading(claim.base, "kb", []))
        pins.check_query(claim, vocabulary.query(query).conditional)
    return replace(claim, unknown_atoms=unknown) if kb else claim, certificate


def _confirmed(
    proof: dict[str, Any] | str,
    base: Base | None,
    system: str | None,
    rules: str | Iterable[str] | None,
    source: str,
) -> "tuple[Claim, object]":
    """The claim, and the certificate that was put to the checker."""
    from amplia.grammar.derivation import DerivationReader, is_json
    from amplia.logic.checker.envelope import check_certificate, decoded
    from amplia.logic.checker.verdicts import VERDICT_FORMAT
    from amplia.logic.proofs.derivation.typed import check_typed
    from amplia.probability.checker import TIGHT_FORMAT

    if isinstance(proof, str) and not is_json(proof):
        typed = DerivationReader(Source.of(proof, source), base).read()
        return check_typed(typed, base, system, rules)
    document = decoded(proof.lstrip("\ufeff"), source) if isinstance(proof, str) else proof
    if rules is not None:
        raise InputError("a set of rules applies to typed derivations, and this is a certificate")
    claim = check_certificate(document, [VERDICT_FORMAT, TIGHT_FORMAT], base)
    if system is not None:
        pins.check_system(claim, system_name(system))
    return claim, document
