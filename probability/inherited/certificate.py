"""Writing the certificate of an inherited interval.

The tight engine solves the whole base again, with the assumptions on which the ends rest. So the
evidence owes nothing to the shortcuts by which the interval was found.
"""

from copy import copy
from fractions import Fraction

from amplia.logic.language.base import Base, Conditional
from amplia.logic.proofs.record import Json, Record
from amplia.probability.checker import TIGHT_FORMAT
from amplia.probability.inherited.case import InheritedInterval
from amplia.probability.tight.certificate import ends_json
from amplia.probability.tight.search.program import Interval, Program


def inherited_certificate(found: InheritedInterval) -> Json:
    """For each choice, the rules that it assumes and the tight interval under those."""
    query, stated = Conditional(found.case.given, found.formula), found.case.base
    base = Base.of(stated.statements, stated.declared).covering(*query.sides)
    record, choices, ends = Record(TIGHT_FORMAT, base, query), [], list[Fraction]()
    for rules in found.assumed_by_choice:
        extended = copy(record)
        extended.base = Base((*base.statements, *map(found.case.assumption, rules)))
        interval = Program(extended.base, range(len(extended.base.statements))).interval(query)
        assert isinstance(interval, Interval)
        ends += interval.bound("lower"), interval.bound("upper")
        choices.append({"assumed": base.labels(rules), **ends_json(extended, interval)})
    if (min(ends), max(ends)) != (found.lower, found.upper):
        raise ArithmeticError("the whole base and its extract give different intervals")
    return record.sealed({"claim": "inherited", "choices": choices})
