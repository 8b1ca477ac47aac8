"""The tight and the inherited interval, the estimate and the systems' bounds on one scale."""

from collections.abc import Iterator
from fractions import Fraction

from amplia.api.verdicts.worth import Worth
from amplia.logic.language.notation import probability_text
from amplia.render.caveats import WORTHS
from amplia.render.proofs.markup import isolated
from amplia.render.report.elements import formula, systems_text
from amplia.render.report.rows import QueryRow
from amplia.render.tables import counted
from amplia.render.views.maxent import estimate_cell

_TICKS = {"0": 0.0, "0.25": 0.25, "0.5": 0.5, "0.75": 0.75, "1": 1.0}
_RANGE = "The rules allow <small>tight interval</small>"
_INHERITED = "For this case <small>inherited interval</small>"
_ESTIMATE = "Estimate <small>maximum entropy</small>"


def bounds_of(row: QueryRow) -> dict[tuple[Fraction, Worth], list[str]]:
    """The systems that give each bound. A vacuous one says nothing, and is left out."""
    groups: dict[tuple[Fraction, Worth], list[str]] = {}
    for answer in row.answers:
        if answer.bound is not None and answer.worth and not answer.vacuous:
            groups.setdefault((answer.bound, answer.worth), []).append(answer.system)
    return groups


def chart(row: QueryRow) -> str:
    """A figure with a labelled line for each; nothing if no rule has a number that matters."""
    is_open = row.tight is not None and row.tight.lower == 0 and row.tight.upper == 1
    if is_open and not (row.maxent or "maxent" in row.missing or bounds_of(row)):
        return ""
    antecedent, consequent = row.query.conditional.sides
    given = "" if antecedent.op == "true" else f", given {formula(antecedent)}"
    ticks = "".join(f'<text x="{_at(x)}" y="12">{name}</text>' for name, x in _TICKS.items())
    axis = f'<div class="axis"><svg aria-hidden="true">{ticks}</svg></div>'
    foot = ""
    if row.tight and row.tight.ignored:
        rules = counted(len(row.tight.ignored), "rule")
        foot = f'<p class="quiet">The intervals and the estimate ignore {rules} with no number.</p>'
    return (
        f'<figure class="chart"><figcaption>The probability of {formula(consequent)}{given}'
        f"</figcaption>{''.join(_lines(row))}{axis}{foot}</figure>"
    )


def _lines(row: QueryRow) -> Iterator[str]:
    if (tight := row.tight) is None:
        yield _line("range", _RANGE, "", row.missing["tight"])
    elif tight.lower is None or tight.upper is None:
        yield _line("range", _RANGE, "", "none: the condition has probability 0")
    else:
        yield _line("range", _RANGE, *_interval(tight.lower, tight.upper))
    if (found := row.inherited) and found.lower is not None and found.upper is not None:
        drawing, caption = _interval(found.lower, found.upper)
        caption = "the same: nothing is assumed" if found.guaranteed else f"{caption}, assumed"
        yield _line("range" if found.guaranteed else "inherited", _INHERITED, drawing, caption)
    elif "inherited" in row.missing:
        yield _line("inherited", _INHERITED, "", row.missing["inherited"])
    if row.maxent and row.maxent.value is not None:
        point = f'<circle class="point" cx="{_at(row.maxent.value)}" cy="50%" r="5"/>'
        yield _line("estimate", _ESTIMATE, point, f"{estimate_cell(row.maxent)}, not a bound")
    elif row.maxent:
        yield _line("estimate", _ESTIMATE, "", f"none: {row.maxent.reason}")
    elif "maxent" in row.missing:
        yield _line("estimate", _ESTIMATE, "", row.missing["maxent"])
    for (bound, worth), systems in bounds_of(row).items():
        mark = f'<svg class="mark" x="{_at(bound)}" y="50%"><path d="M0-8V8M0-5L7 0L0 5Z"/></svg>'
        caption = f"at least {probability_text(bound)}, {WORTHS[worth].plain}"
        yield _line(worth, f"Bound of {systems_text(systems)}", mark, caption)


def _interval(lower: Fraction, upper: Fraction) -> tuple[str, str]:
    """Whiskers, since a filled bar from 0 to 1 would look like a certainty."""
    ends = "".join(
        f'<line class="end" x1="{_at(end)}" x2="{_at(end)}" y1="15%" y2="85%"/>'
        for end in (lower, upper)
    )
    span = f'<line class="span" x1="{_at(lower)}" x2="{_at(upper)}" y1="50%" y2="50%"/>'
    if lower == upper:
        return ends, f"exactly {probability_text(lower)}"
    return span + ends, f"anything from {probability_text(lower)} to {probability_text(upper)}"


def _line(kind: str, label: str, drawing: str, caption: str) -> str:
    grid = "".join(
        f'<line class="grid" x1="{_at(x)}" x2="{_at(x)}" y1="0" y2="100%"/>'
        for x in _TICKS.values()
    )
    return (
        f'<div class="plot plot-{kind}"><span class="name">{label}</span>'
        f'<svg class="track" aria-hidden="true">{grid}{drawing}</svg>'
        f'<span class="value">{isolated(caption)}</span></div>'
    )


def _at(value: Fraction | float) -> str:
    return f"{float(value):.2%}"
