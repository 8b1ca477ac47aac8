"""Writing certificates of tight bounds. Each has passed the checker when it is handed out."""

from fractions import Fraction

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, TRUE
from amplia.logic.language.notation import fraction_text
from amplia.logic.proofs.record import Json, Record
from amplia.logic.solving.cost_search import steps_json
from amplia.probability.checker import TIGHT_FORMAT
from amplia.probability.checker.branching import Leaf
from amplia.probability.checker.constraints import (
    ENDS,
    Constraints,
    assessed,
    next_layer_goal,
    possibility,
)
from amplia.probability.tight.coherence.layers import Layers, zero_layers
from amplia.probability.tight.search.maximum import Branching, EliminationOrder, Maximum, Steps
from amplia.probability.tight.search.program import Interval, Program, distribution_json

_EXACT_IN_JSON = 2**53 - 1
"""Many readers of JSON round a greater number, so it is written as a string."""


def interval_certificate(base: Base, query: Conditional, interval: Interval) -> Json:
    """That both ends are attained, and that nothing lies beyond them."""
    record = Record(TIGHT_FORMAT, base, query)
    return record.sealed({"claim": "interval", **ends_json(record, interval)})


def ends_json(record: Record, interval: Interval) -> Json:
    """The fields `lower` and `upper`."""
    return {
        end: {
            "bound": fraction_text(interval.bound(end)),
            "distribution": distribution_json(interval.maxima[end]),
            **ceiling_json(record, interval.maxima[end]),
        }
        for end in ENDS
    }


def impossibility_certificate(
    base: Base, query: Conditional, zero: Maximum, feasible: Maximum
) -> Json:
    """That the premises can be met, but only with probability 0 on the antecedent."""
    record = Record(TIGHT_FORMAT, base, query)
    evidence = {"distribution": distribution_json(feasible), **ceiling_json(record, zero)}
    return record.sealed({"claim": "impossible", **evidence})


def conflict_certificate(base: Base, conflict: list[int]) -> Json:
    """That no distribution meets these premises, and that without any one of them some does."""
    base = base.with_statements(base.statements)  # Without the thresholds of a query.
    rests = ([index for index in conflict if index != spared] for spared in conflict)
    record = Record(TIGHT_FORMAT, base, possibility(TRUE))
    evidence = {
        "premises": base.labels(conflict),
        "distributions": [distribution_json(Program(base, rest).feasibility) for rest in rests],
        **ceiling_json(record, Program(base, conflict).feasibility),
    }
    return record.sealed({"claim": "conflict", **evidence})


def ceiling_json(record: Record, maximum: Maximum) -> Json:
    """The fields `multipliers` and `steps`, which show that nothing exceeds the maximum."""
    statements = record.base.statements
    multipliers = [
        {"premise": statements[c.premise].label, "end": c.end, "multiplier": fraction_text(m)}
        for c, m in maximum.multipliers.items()
    ]
    return {"multipliers": multipliers, "steps": _steps_json(record, maximum.steps)}


def _steps_json(record: Record, steps: Steps) -> list[Json]:
    if isinstance(steps, EliminationOrder):
        return [{"eliminate": list(steps.variables)}]
    if isinstance(steps, Branching):
        variables = list(map(record.formula, steps.variables))
        tree = [node if isinstance(node, int) else _leaf_json(node) for node in steps.tree]
        return [{"variables": variables, "clauses": list(map(list, steps.clauses)), "tree": tree}]
    return steps_json(steps)


def _leaf_json(leaf: Leaf) -> Json:
    def whole(value: int) -> int | str:
        return value if value <= _EXACT_IN_JSON else fraction_text(Fraction(value))

    return {
        "clauses": list(leaf.clauses),
        "numerators": list(map(whole, leaf.numerators)),
        "denominator": whole(leaf.denominator),
    }


def sealed(base: Base, query: Conditional, claim: str, evidence: Json) -> Json:
    """The certificate of a claim whose evidence needs no formulas but those of base and query."""
    return Record(TIGHT_FORMAT, base, query).sealed({"claim": claim, **evidence})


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
    base = base.with_statements(base.statements)  # Without the thresholds of a query.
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
