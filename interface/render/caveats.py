"""What a reader must know besides a verdict. Tables, proofs and pages all take it from here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from amplia.api.verdicts.worth import Worth
from amplia.grammar.printers import label_text, statement_text
from amplia.logic.errors import AmpliaError, OutOfTime, Unsatisfiable
from amplia.logic.language.base import Statement
from amplia.logic.language.formula import TRUE
from amplia.logic.language.notation import KB, brief, probability_text, value_text
from amplia.logic.reasoner import system_class
from amplia.logic.remedies import Remedy
from amplia.probability.refutation import ArrowClash
from amplia.render.naming import named, title_of
from amplia.render.steering import ignoring_note, inputs_text
from amplia.render.tables import sentence

if TYPE_CHECKING:
    from amplia.api.probabilities.maxent import ForcedZero
    from amplia.api.verdicts.answer import Answer


class Wording(NamedTuple):
    """The ways to say what a bound is worth."""

    plain: str
    """For a reader who has no legend."""
    predicate: str
    """Ends the sentence that begins with the bound."""
    legend: str


WORTHS: dict[Worth, Wording] = {
    "guaranteed": Wording(
        "guaranteed",
        "is guaranteed",
        "the bound holds in every distribution that meets the premises.",
    ),
    "assumed": Wording(
        "not guaranteed",
        "rests on assumptions",
        "the bound rests on default assumptions, and can be false.",
    ),
    "possible": Wording(
        "not guaranteed",
        "rests on assumptions, and fails in some distributions that meet the premises",
        "the bound holds in some distributions that meet the premises, but not in all.",
    ),
    "overstated": Wording(
        "overstated",
        "rests on assumptions, and lies above the inherited interval",
        "the bound is false if the rules hold of this case too, where they can.",
    ),
    "impossible": Wording(
        "bound is false",
        "rests on assumptions that the premises rule out",
        "the premises rule the bound out, unless the antecedent has probability 0.",
    ),
    "vacuous": Wording(
        "vacuous",
        "is vacuous",
        "the antecedent is ruled out, so anything at all would follow from it.",
    ),
}


def reading_note(statement: Statement) -> str | None:
    """What the systems make of a statement, where that is not the default it looks like."""
    if not statement.is_reread:
        return None
    default, stated = statement.as_default, statement_text(statement)
    meant = "no default" if default is None else f"the default {statement_text(default)}"
    return f"By its numbers, {label_text(statement.label)} ({stated}) is {meant}."


def interval_text(
    lower: Fraction | None,
    upper: Fraction | None,
    end_text: Callable[[Fraction], str] = probability_text,
) -> str:
    """An interval in one cell."""
    if lower is None or upper is None:
        return "impossible antecedent"
    return " to ".join(map(end_text, dict.fromkeys((lower, upper))))


def answer_notes(answer: "Answer", bound: Fraction | None = None) -> list[str]:
    """Sentences without which a verdict would mislead. A conclusion gives its withheld bound."""
    remarks = [*answer.query.notes, *(() if answer.tight is None else answer.tight.notes)]
    remarks += map(forcing_note, answer.maxent.zeros if answer.maxent else ())
    notes = [*map(sentence, dict.fromkeys(remarks)), _vacuity_note(answer)]
    notes.append(clash_text(answer.arrow_clash) if answer.arrow_clash else None)
    notes.append(numbers_note(answer, answer.bound if bound is None else bound))
    notes.append(None if answer.support.is_best else search_note())
    notes.append(ignoring_note(answer.reasoner.base, answer.system))
    if names := answer.depends_on:
        notes.append(f"This yes holds normally, but depends on {inputs_text(names)}.")
    notes.append(inheritance_note(answer))
    if "numbers" in answer.missing:
        notes.append("This yes has not been held against the base's numbers, which may refute it.")
    return list(filter(None, [*notes, *map(reading_note, answer.reread)]))


def search_note(conclusions: Sequence[str] = ()) -> str:
    """That the search for the best bound was given up: for these conclusions, or for a query."""
    which = f" on {', '.join(conclusions[:8])}" if conclusions else ""
    more = f" and {len(conclusions) - 8:,} more" if conclusions[8:] else ""
    return f"The bound{which}{more} may not be the best: there were too many sets of rules to try."


def _vacuity_note(answer: "Answer") -> str | None:
    case = brief(answer.query.antecedent)
    if answer.conflict:
        return inconsistency_note(answer.conflict)
    if answer.is_excluded:
        labels = answer.ruled_out_by
        cause = f"is ruled out by {_labels(labels)}{without_exceptions(answer.system)}"
        return f"The yes is vacuous: {case} {cause if labels else 'is a contradiction'}."
    if answer.clashing and not (answer.vacuous or answer.arrow_clash):
        return f"As defaults, premises {_labels(answer.clashing)} clash, and rule out {case}."
    return None


def inconsistency_note(conflict: list[str]) -> str:
    return f"The base is inconsistent: premises {_labels(conflict)} conflict."


def without_exceptions(system: str) -> str:
    """What to add where a system rules a case out that is only exceptional."""
    if system_class(system).allows_exceptions:
        return ""
    return f", read without exceptions as {title_of(system)} reads them"


def numbers_note(answer: "Answer", bound: Fraction | None, conclusion: str = "") -> str | None:
    """What the base's numbers have against a yes or its bound, if anything."""
    numbers = answer.numbers
    if numbers is None or not numbers.objects_to(bound):
        return None
    rules = named(map(answer.reasoner.stated.by_label.__getitem__, numbers.premises))
    if numbers.kind == "unsatisfiable":
        return f"No distribution meets the numbers of {rules}, so no bound means anything."
    if numbers.kind == "zero":
        case = brief(answer.query.antecedent)
        return f"What follows is vacuous: the numbers of {rules} force {case} to probability 0."
    refuted = "this yes"
    if bound is not None and not answer.refuted:
        refuted = f"the bound of {probability_text(bound)}{conclusion and f' on {conclusion}'}"
    exactly = "exactly " if numbers.lower == numbers.upper else ""
    interval = exactly + interval_text(numbers.lower, numbers.upper)
    cap = f"by {rules} no higher" if rules else "cannot be higher"
    fact = f"its probability is {interval}, and {cap}"
    if not numbers.is_guaranteed:
        fact = f"if the rules hold of this case too, {fact}"
    return f"The base's own numbers refute {refuted}: {fact}."


def inheritance_note(answer: "Answer") -> str | None:
    """That an answer lacks its inherited interval, if that was wanted or might refute it."""
    if cause := answer.missing.get("inherited"):
        return lack_note(cause)
    if answer.numbers and answer.numbers.leaves_doubt(answer.bound):
        return (
            "Only the tight interval was held against this. The inherited one may refute it, "
            "but took too long or had too many choices."
        )
    return None


def lack_note(cause: AmpliaError | None) -> str | None:
    """Why an inherited interval that was wanted is not there, once that is known."""
    if isinstance(cause, OutOfTime):
        return "Where an inherited interval is unknown, there was not the time to find it."
    if isinstance(cause, Unsatisfiable):
        return f"There is no interval: no distribution meets premises {_labels(cause.conflict)}."
    return None if cause is None else f"An inherited interval is refused: {cause.message}."


def clash_text(clash: ArrowClash) -> str:
    """That rules clash only because of their arrows, and how to write them otherwise."""
    case, result = clash.check.query.sides
    probability = f"P({KB.beside_bar(result)} | {KB.beside_bar(case)})"
    interval = interval_text(clash.check.lower, clash.check.upper)
    rules = named(clash.rules)
    text = f"The arrows of {rules} clash, and the numbers do not: {probability} is {interval}."
    is_rate = clash.rules[0].conditional.antecedent is TRUE
    rewritten = (replace(rule, form="rate" if is_rate else "probability") for rule in clash.rules)
    if plain := next((rule for rule in rewritten if rule.as_default is None), None):
        written = statement_text(plain)
        text += f" An arrow says what is normal; for the number alone, write {written}."
    return text


def forcing_note(zero: "ForcedZero") -> str:
    """That an antecedent has probability 0, and why."""
    from amplia.probability.tight.rounding import sum_remarks

    antecedent, statements = brief(zero.antecedent), zero.statements
    if not statements:
        return f"the antecedent {antecedent} is a contradiction"
    labels = _labels([statement.label for statement in statements])
    cause = f"premises {labels} force" if len(statements) > 1 else f"premise {labels} forces"
    note = f"{cause} {antecedent} to probability 0"
    if remarks := sum_remarks(statements):
        return "; ".join([note, *remarks])
    if sum(s.lower == s.upper and s.lower not in (0, 1) for s in statements) > 1:
        note += f"; if their numbers were rounded, {Remedy.WIDEN}"
    return note


def tolerance_note(tolerance: Fraction) -> str:
    """That the result is not about the numbers as they were given."""
    points = value_text(100 * tolerance)
    return f"each premise's point value is widened by {value_text(tolerance)} ({points}%) both ways"


def _labels(labels: list[str]) -> str:
    return ", ".join(map(label_text, labels))
