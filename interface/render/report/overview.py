"""What is known of one query across the systems: in a few sentences, and in the chart."""

from collections.abc import Iterator

from amplia.logic.language.notation import probability_text
from amplia.render.report.chart import bounds_of, chart
from amplia.render.report.elements import paragraph, systems_text, table
from amplia.render.report.rows import QueryRow
from amplia.render.tables import sentence
from amplia.render.views.inherited import inherited_sentence


def overview(row: QueryRow) -> str:
    """The gist, the notes without which it would mislead, and the chart."""
    notes = "".join(paragraph(note, "caution") for note in _notes(row))
    if row.query.strict:  # Its conditional has the consequent false, so a chart would say nothing.
        return paragraph(" ".join(_verdicts(row)), "gist") + notes
    assuming = row.inherited is not None and not row.inherited.guaranteed
    inherited = [inherited_sentence(row.inherited)] if row.inherited and assuming else []
    gist = " ".join([*_verdicts(row), *_trust(row), *inherited])
    return paragraph(gist, "gist") + notes + chart(row) + _failure(row)


def _verdicts(row: QueryRow) -> Iterator[str]:
    groups: dict[str, list[str]] = {
        "entailed": [],
        "vacuous": [],
        "not-entailed": [],
        "unknown": [],
    }
    for answer in row.answers:
        groups["vacuous" if answer.vacuous else answer.verdict].append(answer.system)
    yes, vacuous, no, unknown = groups.values()
    if yes:
        but = f", but not in {systems_text(no, 'or')}" if no else ""
        yield f"It follows in {systems_text(yes)}{but}."
    elif no:
        yield f"It does not follow in {systems_text(no, 'or')}."
    if refuted := [answer.system for answer in row.answers if answer.refuted]:
        yield f"The rules' numbers refute the yes of {systems_text(refuted)}: do not rely on it."
    if vacuous:
        yield f"The yes of {systems_text(vacuous)} is vacuous: do not rely on it."
    if unknown:
        yield f"The answer of {systems_text(unknown)} is unknown."


def _trust(row: QueryRow) -> Iterator[str]:
    tight = row.tight
    if tight is None or tight.lower is None or tight.upper is None:
        return
    lower, upper = probability_text(tight.lower), probability_text(tight.upper)
    if tight.lower == tight.upper:
        yield f"The rules fix its probability at {lower}."
    elif tight.lower > 0:
        yield f"The rules guarantee it a probability of at least {lower}."
    elif tight.upper < 1:
        yield f"The rules allow it a probability of at most {upper}, and guarantee none."
    elif tight.ignored:
        yield "No number in the rules limits its probability."
    else:
        yield "The rules leave its probability wide open."


def _notes(row: QueryRow) -> Iterator[str]:
    """Each note once, with its systems unless it holds for all."""
    noted: dict[str, list[str]] = {sentence(note): [] for note in row.query.notes}
    for answer in row.answers:
        for note in answer.notes:
            noted.setdefault(note, []).append(answer.system)
    for note, systems in noted.items():
        is_general = len(systems) in (0, len(row.answers))
        yield note if is_general else f"In {systems_text(systems)}: {note}"


def _failure(row: QueryRow) -> str:
    """A distribution in which bounds fail, with which they are."""
    failing = [
        f"{probability_text(bound)} of {systems_text(systems)}"
        for (bound, worth), systems in bounds_of(row).items()
        if worth in ("possible", "overstated", "impossible")
    ]
    if not failing or row.tight is None or row.tight.lower is None:
        return ""
    from amplia.render.views.bounds import distribution_grid

    bounds = f"the bound {', and the bound '.join(failing)}"
    told = (
        f"This distribution meets every rule's numbers, yet the query's probability in it is "
        f"{probability_text(row.tight.lower)}, which is below {bounds}. That probability is the "
        "share of the rows where the query holds, among those where it holds or fails."
    )
    worlds = table(distribution_grid(row.tight, "lower"), "evidence")
    return (
        f'<details class="failure"><summary>How {bounds} can fail</summary><div class="unfolded">'
        f"{paragraph(told)}{worlds}</div></details>"
    )
