"""Writing the certificate of an inherited interval."""

from copy import copy

from amplia.logic.proofs.record import Json, Record
from amplia.probability.checker import TIGHT_FORMAT
from amplia.probability.inherited.case import InheritedInterval
from amplia.probability.tight.certificate import ends_json


def inherited_certificate(found: InheritedInterval) -> Json:
    """For each choice, the rules that it assumes and the tight interval under those."""
    base, choices = found.case.base, []
    # The base may cover the thresholds of other queries too.
    own = base.with_statements(base.statements).covering(*found.query.sides)
    record = Record(TIGHT_FORMAT, own, found.query)
    for rules, (extended, interval) in found.solved(own).items():
        with_assumptions = copy(record)
        with_assumptions.base = extended
        choices.append({"assumed": base.labels(rules), **ends_json(with_assumptions, interval)})
    return record.sealed({"version": 3, "claim": "inherited", "choices": choices})
