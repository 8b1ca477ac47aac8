"""Confirming that no distribution gives a conditional more than a ceiling: weak duality.

P(verified) <= ceiling * P(antecedent) follows if [verified] - ceiling * [antecedent], plus
multiples of constraints, whose expectations are not negative, is positive in no world.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from amplia.logic.checker.cost_bound import check_cost_bound
from amplia.logic.checker.document import Document
from amplia.logic.checker.fields import fields, number, require, typed
from amplia.logic.checker.kinds.distribution import scaled
from amplia.logic.language.base import Base, Conditional
from amplia.probability.checker.branching import check_branching
from amplia.probability.checker.constraints import Constraint, Constraints, Summand, as_penalties
from amplia.probability.checker.elimination import Elimination, Weighted, narrow_sum
from amplia.probability.checker.states import States


def check_ceiling(
    document: Document,
    entry: Mapping[str, Any],
    goal: Conditional,
    ceiling: Fraction,
    premises: Iterable[int],
) -> None:
    """Confirm the ceiling under the premises, by the entry's `multipliers` and `steps`."""
    premises = list(premises)
    uncertain, certain = Constraints.of(document.base, premises)
    summands = []
    for constraint, value in listed_multipliers(document, entry["multipliers"], uncertain):
        multiplier = number(value, "a multiplier")
        require(multiplier > 0, "a multiplier is not positive")
        summands.append(Summand(constraint.conditional, constraint.least, multiplier))
    summands.append(Summand(goal, ceiling, Fraction(1)))
    # Over one denominator, the arithmetic of the steps needs no further division.
    _, weights = scaled(weight for summand in summands for weight in summand.weights)
    conditionals = [summand.conditional for summand in summands]
    steps = typed(entry["steps"], list, "steps")
    only = typed(steps[0], dict, "a step") if len(steps) == 1 else {}
    terms = list(zip(conditionals, weights[::2], weights[1::2], strict=True))
    if "eliminate" in only:
        _check_elimination(document.base, premises, terms, only)
    elif "tree" in only:
        check_branching(document, *as_penalties(terms), certain, only)
    else:
        check_cost_bound(*as_penalties(terms), certain, steps, document.refuter)


def listed_multipliers(
    document: Document, value: object, uncertain: Iterable[Constraint]
) -> Iterator[tuple[Constraint, object]]:
    """Each constraint that a list of multipliers names, with its multiplier still unread."""
    unused = {(document.base.statements[c.premise].label, c.end): c for c in uncertain}
    for listed in typed(value, list, "multipliers"):
        item = fields(listed, "premise end multiplier", "a multiplier")
        key: Any = typed(item["premise"], str, "a label"), typed(item["end"], str, "an end")
        require(key in unused, "a multiplier is repeated, or belongs to no uncertain limit")
        yield unused.pop(key), item["multiplier"]


def _check_elimination(
    base: Base, premises: Sequence[int], terms: Sequence[Weighted], step: object
) -> None:
    """Strict formulas with other variables are left out, which can only admit more worlds."""
    listed = typed(fields(step, "eliminate", "an elimination")["eliminate"], list, "an order")
    order = [typed(variable, str, "a variable") for variable in listed]
    states = States(Base(tuple(base.statements[index] for index in premises)))
    rules = [index for index in premises if not base.statements[index].declares]
    eliminated = set(order)
    certain = Constraints.of(base, rules).certain
    strict = [formula for formula in certain if eliminated.issuperset(states.scope(formula))]
    maximum = Elimination(states, narrow_sum(states, terms, strict), order).maximum
    require(maximum <= 0, "a world has a positive sum, so the multipliers prove no such bound")
