"""The form of the Case view: what can be set, and the formulas that its settings stand for."""

from contextlib import suppress

from amplia import InputError, KnowledgeBase, Query
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import conj
from amplia.web.request import Request


def fields_of(kb: KnowledgeBase) -> list[tuple[str, tuple[str, ...] | None]]:
    """Each attribute and atom with its values; None for a number."""
    return [*kb.attributes.items(), *((name, ("true", "false")) for name in kb.propositions)]


def given_of(request: Request, kb: KnowledgeBase) -> list[str]:
    """The case. A setting that the base no longer offers is not on the page, and is left out."""
    attributes, propositions, parts = kb.attributes, set(kb.propositions), []
    for name, value in request.values.items():
        if name in propositions and value in ("true", "false"):
            parts.append(f'"{name}"' if value == "true" else f'!"{name}"')
        elif name in attributes and attributes[name] is None:
            parts.append(_number_setting(kb, name, value))
        elif value in (attributes.get(name) or ()):
            parts.append(f'"{name}" = "{value}"')
    return [*parts, request.given] if request.given.strip() else parts or ["true"]


def _number_setting(kb: KnowledgeBase, name: str, value: str) -> str:
    setting = f'"{name}" = {value}'
    with suppress(InputError):
        if kb.vocabulary.formula(setting).formula.op == "atom":
            return setting
    raise InputError(
        f"the field {name} takes a single number, and cannot read '{value}'; a range goes under "
        f"Also given, with {name} >= … & {name} <= …"
    )


def why_not_query(request: Request, kb: KnowledgeBase) -> Query:
    """The query whether the case gives the formula that the user misses among its conclusions."""
    case = conj(*(kb.vocabulary.formula(part).formula for part in given_of(request, kb)))
    return Query.of(Conditional(case, kb.vocabulary.formula(request.why_not).formula))
