"""That the premises are coherent, and that the query's coherent values range from end to end.

Early layers avoid the query's antecedent. The closure shows that any layer for the premises that
they leave gives that antecedent a positive probability, so the tight interval of these binds it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from amplia.logic.checker.classical import refute
from amplia.logic.checker.document import HEADER, Document
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.fields import fields, number, require, typed
from amplia.logic.language.formula import FALSE, TRUE, Formula
from amplia.logic.language.notation import probability_text
from amplia.probability.checker.ceilings import check_ceiling
from amplia.probability.checker.constraints import (
    Constraints,
    assessed,
    next_layer_goal,
    numbered,
    possibility,
)
from amplia.probability.checker.intervals import CheckedDistribution, ConflictClaim, check_ends


@dataclass(frozen=True)
class CoherentClaim(Claim):
    """The least and the greatest coherent value; None if logic rules the antecedent out."""

    lower: Fraction | None
    upper: Fraction | None
    conflict: tuple[str, ...] = ()

    def sentence(self) -> str:
        if self.lower is None or self.upper is None:
            return f"{self.query}: its antecedent is false wherever the strict premises hold"
        ends = f"{probability_text(self.lower)} to {probability_text(self.upper)}"
        coherent = "the premises are coherent, and its coherent values range"
        return f"{self.query}: {coherent} from exactly {ends}"


def confirm_coherent(document: Document) -> CoherentClaim:
    names = f"{HEADER} claim layers coherence closure lower upper"
    json, base, query = fields(document.json, names, "a certificate"), document.base, document.query
    left = check_layers(document, json["layers"], numbered(base), query.antecedent)
    check_coherence(document, json["coherence"], left)
    if assessed(base, left):
        closure = fields(json["closure"], "bound multipliers steps", "the closure")
        ceiling = number(closure["bound"], "a bound")
        require(0 <= ceiling < 1, "the closure's bound must be at least 0, and below 1")
        check_ceiling(
            document, closure, next_layer_goal(base, left, query.antecedent), ceiling, left
        )
    else:
        require(json["closure"] is None, "the layers leave no premise for a closure")
    if json["lower"] is None and json["upper"] is None:
        strict = Constraints.of(base, (i for i in left if base.statements[i].strict)).certain
        refute([query.antecedent, *strict], document.refuter, "the antecedent is possible")
        return CoherentClaim(base, query, None, None)
    lower, upper = check_ends(document, json, left)
    return CoherentClaim(base, query, lower, upper)


@dataclass(frozen=True)
class IncoherentClaim(ConflictClaim):
    """A minimal set of incoherent premises, by their labels."""

    def sentence(self) -> str:
        labels = ", ".join(self.conflict)
        return f"these premises are incoherent, and each is needed for that: {labels}"


def confirm_incoherent(document: Document) -> IncoherentClaim:
    names = f"{HEADER} claim premises coherence multipliers steps"
    json, base, query = fields(document.json, names, "a certificate"), document.base, document.query
    require(query == possibility(TRUE), "the query of an incoherent set must be true => true")
    premises = document.premises(json["premises"])
    require(set(premises) <= set(numbered(base)), "a listed premise has no number")
    require(assessed(base, premises), "an incoherent set needs a premise that is not strict")
    coherence = typed(json["coherence"], list, "coherence")
    require(len(coherence) == len(premises), "each premise needs one list of layers")
    check_ceiling(document, json, next_layer_goal(base, premises, FALSE), Fraction(0), premises)
    for spared, layers in zip(premises, coherence, strict=True):
        require(layers, "the rest need a layer, to show that their strict premises can hold")
        check_coherence(document, layers, [index for index in premises if index != spared])
    return IncoherentClaim(base, query, tuple(base.labels(premises)))


def check_layers(
    document: Document, value: object, premises: Sequence[int], avoided: Formula = FALSE
) -> list[int]:
    """Confirm layers that give `avoided` probability 0, and give the premises that they leave."""
    statements, left = document.base.statements, list(premises)
    for entry in typed(value, list, "layers"):
        layer = CheckedDistribution(document, entry, left)
        is_avoided = not layer.masses(possibility(avoided))[1]
        require(is_avoided, "an early layer gives the query's antecedent a positive probability")
        left = [
            i
            for i in left
            if statements[i].strict or not layer.masses(statements[i].conditional)[1]
        ]
    return left


def check_coherence(document: Document, value: object, premises: Sequence[int]) -> None:
    """Confirm layers that leave only strict premises."""
    left = assessed(document.base, check_layers(document, value, premises))
    require(not left, "the layers leave an antecedent at 0, so they do not show coherence")
