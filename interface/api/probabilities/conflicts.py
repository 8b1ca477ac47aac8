"""The error for numbers that cannot be met, with its minimal conflict and its certificate."""

from collections.abc import Callable
from functools import partial
from typing import Any

from amplia.grammar.printers import statement_text
from amplia.logic.errors import Unsatisfiable
from amplia.logic.language.base import Base
from amplia.probability.tight.rounding import sum_remarks
from amplia.probability.tight.search.program import Program


def require_satisfiable(program: Program) -> None:
    """Raise `Unsatisfiable` unless some distribution meets the premises."""
    if not program.feasibility.value:
        base, conflict = program.base, program.conflict
        which = "these premises together" if len(conflict) > 1 else "this premise"
        raise unsatisfiable(f"no distribution meets {which}", base, conflict, _certify)


def unsatisfiable(
    cause: str,
    base: Base,
    conflict: list[int],
    certify: Callable[[Base, list[int]], dict[str, Any]],
) -> Unsatisfiable:
    """The error that lists a minimal set of premises."""
    statements = [base.statements[index] for index in conflict]
    width = max((len(statement.label) for statement in statements), default=0) + 1
    lines = (f"  {f'{each.label}:':{width}}  {statement_text(each)}" for each in statements)
    message = "\n".join([f"{cause}:", *lines, *sum_remarks(statements)])
    return Unsatisfiable(message, base.labels(conflict), partial(certify, base, conflict))


def _certify(base: Base, conflict: list[int]) -> dict[str, Any]:
    from amplia.probability.tight.certificate import conflict_certificate

    return conflict_certificate(base, conflict)
