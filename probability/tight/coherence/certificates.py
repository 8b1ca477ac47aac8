"""Writing certificates of coherent intervals, and of incoherent premises."""

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, TRUE
from amplia.logic.language.notation import fraction_text
from amplia.logic.proofs.record import Json, Record
from amplia.probability.checker import TIGHT_FORMAT
from amplia.probability.checker.constraints import (
    ENDS,
    Constraints,
    assessed,
    next_layer_goal,
    possibility,
)
from amplia.probability.tight.certificate import ceiling_json, ends_json
from amplia.probability.tight.coherence.layers import Layers, zero_layers
from amplia.probability.tight.search.program import Interval, Program, distribution_json


def coherent_certificate(
    base: Base, query: Conditional, early: Layers, late: Layers, interval: Interval | None
) -> Json:
    """From the layers that avoid the antecedent, those for the rest, and the rest's interval."""
    record, closure = Record(TIGHT_FORMAT, base, query), None
    if assessed(base, early.left):
        # Logic alone often shows that no other layer avoids the antecedent, and much sooner.
        certain = [index for index in early.left if Constraints.of(base, [index]).certain]
        goal = next_layer_goal(base, early.left, query.antecedent)
        maxima = (Program(base, premises).maximum(goal) for premises in (certain, early.left))
        best = next(maximum for maximum in maxima if maximum.value < 1)
        closure = {"bound": fraction_text(best.value), **ceiling_json(record, best)}
    evidence = {"layers": early.json(), "coherence": late.json(), "closure": closure}
    ends: Json = ends_json(record, interval) if interval else dict.fromkeys(ENDS)
    return record.sealed({"claim": "coherent", **evidence, **ends})


def incoherent_certificate(base: Base, conflict: list[int]) -> Json:
    """That these premises are incoherent, and that without any one of them they are not."""
    base = Base.of(base.statements, base.declared)  # Without the thresholds of a query.
    rests = ([index for index in conflict if index != spared] for spared in conflict)
    zero = Program(base, conflict).maximum(next_layer_goal(base, conflict, FALSE))
    record = Record(TIGHT_FORMAT, base, possibility(TRUE))
    evidence = {
        "premises": base.labels(conflict),
        "coherence": [
            zero_layers(base, rest).json() or [distribution_json(Program(base, rest).feasibility)]
            for rest in rests
        ],
        **ceiling_json(record, zero),
    }
    return record.sealed({"claim": "incoherent", **evidence})
