"""Confirming coherence by zero layers: distributions that each meet what earlier ones left.

The characterisation is that of Coletti and Scozzafava, "Probabilistic Logic in a Coherent Setting"
(2002). A layer leaves the premises whose antecedents it gives probability 0.
"""

from collections.abc import Sequence
from fractions import Fraction

from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import (
    BadBound,
    BadWitness,
    Malformed,
    OpenCase,
)
from amplia.logic.checker.fields import (
    fields,
    number,
    typed,
)
from amplia.logic.language.formula import FALSE, Formula
from amplia.probability.checker.constraints import assessed, next_layer_goal, numbered
from amplia.probability.checker.intervals import (
    RangeClaim,
    check_ceiling,
    check_distribution,
    check_ends,
    each_spared,
)


def confirm_coherent(document: Document) -> RangeClaim:
    """That the premises are coherent, and that the query's coherent values range from end to end.

    Early layers avoid the query's antecedent. The closure shows that any layer for the premises
    that they leave gives it a positive probability, so the tight interval of these binds the query.
    """
    json = document.fields("claim layers coherence closure lower upper")
    base, query = document.base, document.query
    left = _layers(document, json["layers"], numbered(base), query.antecedent)
    _check_coherence(document, json["coherence"], left)
    if assessed(base, left):
        closure = fields(json["closure"], "bound multipliers steps", "the closure")
        ceiling = number(closure["bound"], "a bound")
        BadBound.unless(0 <= ceiling < 1, "the closure's bound must be at least 0, and below 1")
        goal = next_layer_goal(base, left, query.antecedent)
        check_ceiling(document, closure, goal, ceiling, left)
    else:
        Malformed.unless(json["closure"] is None, "the layers leave no premise for a closure")
    if json["lower"] is None and json["upper"] is None:
        strict = [s.conditional.material for s in base.statements if s.strict]
        document.refute([query.antecedent, *strict], "the antecedent is possible")
        return RangeClaim(base, query, "its antecedent is false wherever the strict premises hold")
    lower, upper = check_ends(document, left)
    finding = "the premises are coherent, and its coherent values range"
    return RangeClaim(base, query, finding, lower, upper)


def confirm_incoherent(document: Document) -> RangeClaim:
    """That some premises leave no layer, and that without any one of them the rest are coherent."""
    json, base = document.fields("claim premises coherence multipliers steps"), document.base
    premises = document.premises(json["premises"])
    Malformed.unless(set(premises) <= set(numbered(base)), "a listed premise has no number")
    Malformed.unless(assessed(base, premises), "only a premise that is not strict is incoherent")
    check_ceiling(document, json, next_layer_goal(base, premises, FALSE), Fraction(0), premises)
    for layers, rest in each_spared(document, json["coherence"], premises):
        OpenCase.unless(
            layers, "the rest need a layer, to show that their strict premises can hold"
        )
        _check_coherence(document, layers, rest)
    labels = tuple(base.labels(premises))
    return RangeClaim(base, document.query, "these premises are incoherent", conflict=labels)


def _layers(document: Document, value: object, left: Sequence[int], avoided: Formula) -> list[int]:
    """Confirm layers that give `avoided` probability 0, and give the premises that they leave."""
    statements = document.base.statements
    for entry in typed(value, list, "layers"):
        layer = check_distribution(document, entry, left)
        BadWitness.unless(not layer.mass(avoided), "an early layer has a world of the antecedent")
        left = [index for index in left if not layer.mass(statements[index].conditional.antecedent)]
    return list(left)


def _check_coherence(document: Document, value: object, premises: Sequence[int]) -> None:
    left = assessed(document.base, _layers(document, value, premises, FALSE))
    OpenCase.unless(not left, "the layers leave an antecedent at 0, so they do not show coherence")
