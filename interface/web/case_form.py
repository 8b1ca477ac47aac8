"""The form of the Case view: what can be set, and the formulas that its settings stand for."""

from contextlib import suppress

from amplia import InputError, KnowledgeBase, Query
from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import conj
from amplia.logic.reasons.inputs import closed
from amplia.web.request import Request


def fields_of(kb: KnowledgeBase) -> list[tuple[str, tuple[str, ...] | str]]:
    """Each attribute and atom with its values, or else with what is to be typed. Inputs lead."""
    attributes = [(name, values or _typed(kb, name)) for name, values in kb.attributes.items()]
    fields = [*attributes, *((name, ("true", "false")) for name in kb.propositions)]
    inputs = set(kb.base.inputs)
    return sorted(fields, key=lambda field: field[0] not in inputs)


def _typed(kb: KnowledgeBase, name: str) -> str:
    attribute = kb.base.attributes[name]
    return "YYYY-MM-DD" if isinstance(attribute, Numeric) and attribute.is_date else "a number"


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
        f"the field {name} takes {_typed(kb, name)}, and cannot read '{value}'; a range goes under "
        f"“Also given”, as {name} >= … & {name} <= …"
    )


def why_not_query(request: Request, kb: KnowledgeBase) -> Query:
    """The query whether the case gives the formula that the user misses among its conclusions."""
    case = conj(*(kb.vocabulary.formula(part).formula for part in given_of(request, kb)))
    case = closed(kb.reasoner_for(case), case) if request.closed else case
    return Query.of(Conditional(case, kb.vocabulary.formula(request.why_not).formula))
