"""Confirming an inherited interval under the assumptions that it lists.

A choice names rules, and the checker itself carries them over to the query's antecedent. It then
confirms the tight interval under the base and those assumptions. That these are the right rules to
carry over is not confirmed, so the claim names them.
"""

from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction

from amplia.logic import limits
from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import BadStep, Malformed, TooLarge, within
from amplia.logic.checker.fields import records
from amplia.logic.language.base import Base
from amplia.probability.checker.assumptions import assumption, contexts
from amplia.probability.checker.intervals import RangeClaim, check_ends


@dataclass(frozen=True)
class InheritedClaim(RangeClaim):
    """The least interval that holds the query's range under each set of assumptions."""

    choices: tuple[tuple[str, ...], ...] = field(kw_only=True)
    """For each set, the labels of the rules that are carried over."""


def confirm_inherited(document: Document) -> InheritedClaim:
    """That each choice has exactly these ends, and assumes only rules that are carried over."""
    choices = records(document.fields("claim choices")["choices"], "assumed lower upper", "choices")
    Malformed.unless(choices, "there must be a choice")
    TooLarge.unless(len(choices) <= limits.INHERITED_CHOICES, "there are too many choices")
    base, carried = document.base, contexts(document.base, document.query.antecedent)
    ends, labels = list[Fraction](), []
    for number, choice in enumerate(choices, 1):
        with within(f"choice {number}"):
            rules = document.premises(choice["assumed"])
            BadStep.unless(carried.keys() >= set(rules), "only an uncertain rule can be assumed")
            assumed = (assumption(base.statements[rule], carried[rule]) for rule in rules)
            extended = copy(document)
            extended.json, extended.base = choice, Base((*base.statements, *assumed))
            ends += check_ends(extended, range(len(extended.base.statements)))
            labels.append(tuple(base.labels(rules)))
    finding = f"with {', or with '.join(map(_rules, labels))} carried over to this case"
    return InheritedClaim(
        base,
        document.query,
        f"{finding}, its probability ranges",
        min(ends),
        max(ends),
        choices=tuple(labels),
    )


def _rules(labels: tuple[str, ...]) -> str:
    return f"rule{'s' * (len(labels) > 1)} {', '.join(labels)}" if labels else "no rule"
