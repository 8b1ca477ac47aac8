"""Checking certificates and typed derivations."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from amplia.api.knowledge import KnowledgeBase
from amplia.grammar.bases import Reading
from amplia.grammar.queries import Query
from amplia.grammar.source import Source
from amplia.grammar.vocabulary import Vocabulary
from amplia.logic.checker.kinds.derivation.rules import Shapes
from amplia.logic.checker.table import system_name
from amplia.logic.errors import CheckError, InputError, Place
from amplia.logic.language.base import Base
from amplia.logic.language.formula import atoms_of
from amplia.logic.language.lookalikes import lookalike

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
    """
    if kb is not None and not isinstance(kb, KnowledgeBase):
        raise InputError("kb must be a knowledge base, such as amplia.load gives")
    claim = _confirmed(proof, kb.base if kb else None, system, rules, source)
    unknown = unknown_atoms(claim, kb.base if kb else claim.base)
    if query is not None:
        vocabulary = kb.vocabulary if kb else Vocabulary(Reading(claim.base, "kb", []))
        pinned, shapes = vocabulary.query(query).conditional, Shapes()
        if shapes.key(pinned) != shapes.key(claim.query):
            raise CheckError(f"the proof is about {claim.query}, and not about {pinned}")
    return replace(claim, unknown_atoms=unknown) if kb else claim


def unknown_atoms(claim: "Claim", base: Base) -> tuple[str, ...]:
    """The claim's atoms that the base lacks. One that could pass for the base's is rejected."""
    known = set(base.covering(*claim.query.sides).atoms)
    unknown = tuple(name for name in atoms_of(claim.query.sides) if name not in known)
    for name in unknown:
        if other := lookalike(name, base.atoms):
            raise CheckError(f"{name!a} looks like the base's {other!a}, but is another name")
    return unknown


def _confirmed(
    proof: dict[str, Any] | str,
    base: Base | None,
    system: str | None,
    rules: str | Iterable[str] | None,
    source: str,
) -> "Claim":
    from amplia.grammar.derivation import DerivationReader, is_json
    from amplia.logic.checker.envelope import check_certificate
    from amplia.logic.checker.verdicts import VERDICT_FORMAT, VerdictClaim
    from amplia.logic.proofs.derivation.typed import check_typed
    from amplia.probability.checker import TIGHT_FORMAT

    if isinstance(proof, str) and not is_json(proof):
        typed = DerivationReader(Source.of(proof, source), base).read()
        return check_typed(typed, base, system, rules)
    document = _decoded(proof.lstrip("\ufeff"), source) if isinstance(proof, str) else proof
    if rules is not None:
        raise InputError("a set of rules applies to typed derivations, and this is a certificate")
    claim = check_certificate(document, [VERDICT_FORMAT, TIGHT_FORMAT], base)
    if system is not None:
        if not isinstance(claim, VerdictClaim):
            raise CheckError("the certificate is about probabilities, and for no system")
        if claim.system != system_name(system):
            raise CheckError(f"the certificate is for system {claim.system.upper()}")
    return claim


def _decoded(text: str, source: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = Place.at(source, text, error.pos)
        raise InputError(f"the certificate is not valid JSON: {error.msg}", place) from None
    except (ValueError, RecursionError):
        raise InputError(f"{source}: the JSON nests too deeply or has too long a number") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    # A reader could see one verdict while the checker confirms the other.
    if len(fields := dict(pairs)) < len(pairs):
        raise CheckError("an object in the certificate has one field twice")
    return fields
