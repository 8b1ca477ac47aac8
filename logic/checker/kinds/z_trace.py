"""The ranks, the antecedent's rank, a most normal world of it, and for a yes a classical step."""

from fractions import Fraction

from amplia.logic.checker.errors import (
    BadStep,
    BadWitness,
    Malformed,
)
from amplia.logic.checker.fields import (
    fields,
    typed,
)
from amplia.logic.checker.kinds.classical import classical_step
from amplia.logic.checker.verdicts import Verdict

_FIELDS = "kind ranks antecedent_rank world kept"


def confirm(verdict: Verdict, evidence: object) -> Fraction | None:
    names = f"{_FIELDS} premises assumptions" if verdict.entailed else _FIELDS
    entry, query = fields(evidence, names, "a z-trace"), verdict.query
    ranks = verdict.ranks(entry["ranks"])
    highest = len(ranks.levels)  # No world has a greater rank.
    is_infinite = entry["antecedent_rank"] is None
    rank = highest + 1 if is_infinite else typed(entry["antecedent_rank"], int, "a rank")
    Malformed.unless(is_infinite or 0 <= rank <= highest, "the antecedent's rank is out of range")
    kept = ranks.kept(rank)
    BadStep.unless(verdict.premises(entry["kept"]) == kept, "this rank keeps other premises")
    if rank:
        lower = [query.antecedent, *verdict.material(ranks.kept(rank - 1))]
        verdict.document.refute(lower, "the antecedent has a lower rank")
    if is_infinite:
        BadWitness.unless(verdict.entailed and entry["world"] is None, "no world has infinite rank")
    else:
        shown = query.antecedent if verdict.entailed else query.falsified
        verdict.witnesses([entry["world"]], shown, kept)
    return classical_step(verdict, entry, kept) if verdict.entailed else None
