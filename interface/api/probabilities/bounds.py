"""The tight interval of a query, with its evidence."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from amplia.files.cells import ratio
from amplia.grammar.printers import label_text, statement_text
from amplia.grammar.queries import Query
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.language.base import Base
from amplia.logic.language.formula import World
from amplia.logic.language.notation import brief, number_json, probability_text, value_text
from amplia.probability.checker.constraints import ENDS, End
from amplia.probability.tight.forcing import Forced, forced_antecedents, forced_by
from amplia.probability.tight.rounding import widened
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import (
    Interval,
    Program,
    distribution_json,
    distribution_of,
    program_of,
)
from amplia.render.distributions import distribution_table
from amplia.render.tables import escape, html_table, text_table

if TYPE_CHECKING:
    from amplia.api.probabilities.symbolic import SymbolicBounds

_IMPOSSIBLE = "the premises give the antecedent probability 0"
Tolerance = Fraction | float | str


class Bounds:
    """The exact range of a query's probability over all distributions that meet a base.

    If none meets it, `Unsatisfiable` is raised.
    """

    coherent = False
    """Whether this is the range of coherent values, and not the tight interval."""

    def __init__(self, base: Base, query: Query, tolerance: Tolerance = 0) -> None:
        margin = read_tolerance(tolerance)
        self.base = widened(base.covering(*query.conditional.sides), margin)
        self.query = query
        self.ignored = [s.label for s in base.statements if s.lower is None]
        """The labels of the defaults without a number, which constrain nothing."""
        self.lower: Fraction | None = None
        """The least probability; None if the antecedent is impossible."""
        self.upper: Fraction | None = None
        """The greatest probability; None if the antecedent is impossible."""
        self._found, forced = self._search()
        if isinstance(self._found, Interval):
            self.lower, self.upper = map(self._found.bound, ENDS)
        self.forced = {str(each.antecedent): self.base.labels(each.premises) for each in forced}
        """Antecedents that have probability 0, each with the labels of premises that force this."""
        self.notes = [*query.notes, *map(self._forcing_note, forced)]
        """Sentences without which the interval would mislead. The query's own come first."""
        if margin:
            self.notes.append(tolerance_note(margin))

    def _search(self) -> tuple[Interval | Maximum, list[Forced]]:
        program, query = program_of(self.base), self.query.conditional
        found = program.interval(query)
        if isinstance(found, Interval):
            return found, forced_antecedents(self.base, query, found)
        require_satisfiable(program)
        return found, [forced_by(self.base, query.antecedent, found, program.premises)]

    def _forcing_note(self, forced: Forced) -> str:
        antecedent = brief(forced.antecedent)
        if not forced.premises:
            return f"the antecedent {antecedent} is a contradiction"
        statements = [self.base.statements[index] for index in forced.premises]
        labels = ", ".join(label_text(statement.label) for statement in statements)
        cause = f"premises {labels} force" if len(statements) > 1 else f"premise {labels} forces"
        note = f"{cause} {antecedent} to probability 0"
        if sum(s.lower == s.upper and s.lower not in (0, 1) for s in statements) > 1:
            note += "; if their numbers were rounded, widen them with bounds --tolerance"
        return note

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict. It has passed `amplia.check`."""
        from amplia.probability.tight import certificate

        base, query = self.base, self.query.conditional
        with time_limit(timeout):
            if isinstance(self._found, Interval):
                return certificate.interval_certificate(base, query, self._found)
            feasible = program_of(base).feasibility
            return certificate.impossibility_certificate(base, query, self._found, feasible)

    def symbolic(self, *, timeout: float | None = None) -> "SymbolicBounds":
        """Each end as a sympy formula in the premises' probabilities, with its conditions."""
        from amplia.api.probabilities.symbolic import SymbolicBounds

        self._interval("formula")
        with time_limit(timeout):
            return SymbolicBounds(self.base, self.query.conditional, self.coherent)

    def status(self, bound: Fraction) -> Literal["guaranteed", "possible", "impossible"]:
        """Whether the probability is at least `bound` in every distribution, in some, or in none.

        An impossible antecedent guarantees every bound, as its conditionals count as certain.
        """
        if self.lower is None or self.upper is None or bound <= self.lower:
            return "guaranteed"
        return "possible" if bound <= self.upper else "impossible"

    def distribution(self, end: End) -> list[tuple[World, Fraction]]:
        """Worlds and their probabilities, the greatest first, that attain this end."""
        if end not in ENDS:
            raise InputError(f"there is no end '{end}'; choose lower or upper")
        return distribution_of(self._interval("distribution").maxima[end])

    def distribution_json(self, end: End) -> list[dict[str, Any]]:
        """The same as `--json` gives it."""
        return distribution_json(self._interval("distribution").maxima[end])

    def distribution_heading(self, end: str) -> str:
        """What a reader must know about the distribution for this end."""
        return f"The {end} end is attained by"

    def distribution_table(self, end: End) -> tuple[list[str], list[list[str]]]:
        """The same as a header and rows. Over many atoms, a row lists only the true ones."""
        return distribution_table(self.base, self.query.conditional, self.distribution(end))

    def to_dict(self, distributions: bool = False) -> dict[str, Any]:
        """The interval as `bounds --json` gives it, on request with a distribution for each end."""
        result: dict[str, Any] = {
            "query": str(self.query),
            "lower": number_json(self.lower),
            "upper": number_json(self.upper),
            "ignored": list(self.ignored),
            "forced": dict(self.forced),
            "notes": list(self.notes),
        }
        if self.coherent:
            result["coherent"] = True
        if distributions:
            ends = ENDS if self.lower is not None else ()
            result["distributions"] = {end: self.distribution_json(end) for end in ends} or None
        return result

    def _interval(self, wanted: str) -> Interval:
        if not isinstance(self._found, Interval):
            raise InputError(f"there is no {wanted} for {self.query}: {_IMPOSSIBLE}")
        return self._found

    def rows(self, *more: list[str]) -> list[list[str]]:
        """The result as a table, with any further rows after the ends."""
        rows = [["query", str(self.query)]]
        if self.lower is None or self.upper is None:
            rows.append(["impossible", _IMPOSSIBLE])
        else:
            rows += ["lower", probability_text(self.lower)], ["upper", probability_text(self.upper)]
        if self.coherent:
            rows.append(["range", "of all coherent extensions of the premises"])
        rows += more
        if self.ignored:
            rows.append(["ignored", f"{', '.join(self.ignored)} (no number)"])
        return rows + [["note", note] for note in self.notes]

    def __repr__(self) -> str:
        return text_table([], self.rows())

    def _repr_html_(self) -> str:
        details = (
            f"<details><summary>{escape(self.distribution_heading(end))}</summary>"
            f"{html_table(*self.distribution_table(end))}</details>"
            for end in ENDS
            if self.lower is not None
        )
        return html_table([], self.rows()) + "".join(details)


def read_tolerance(tolerance: Tolerance) -> Fraction:
    """A tolerance given as 0.005, 1/200 or 0.5%. A float means the decimal that it prints as."""
    pair = ratio(str(tolerance).strip())
    if pair is None or not 0 <= 2 * pair[0] < pair[1]:
        raise InputError(
            f"the tolerance must be a probability below 0.5, not {tolerance!s:.60}; "
            "for half a percentage point, write 0.005 or 0.5%"
        )
    return Fraction(*pair)


def tolerance_note(tolerance: Fraction) -> str:
    """That the result is not about the numbers as they were given."""
    points = value_text(100 * tolerance)
    return f"each premise's point value is widened by {value_text(tolerance)} ({points}%) both ways"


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
    rows = [["", f"{statement.label}:", statement_text(statement)] for statement in statements]
    message = f"{cause}:\n{text_table([], rows)}"
    return Unsatisfiable(message, base.labels(conflict), partial(certify, base, conflict))


def _certify(base: Base, conflict: list[int]) -> dict[str, Any]:
    from amplia.probability.tight.certificate import conflict_certificate

    return conflict_certificate(base, conflict)
