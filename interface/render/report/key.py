"""What the signs, the words and the systems mean, for someone who has not met them."""

from collections.abc import Callable, Iterable, Sequence

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.reasoner import system_class
from amplia.render.caveats import WORTHS, Worth
from amplia.render.report.elements import formula, terms
from amplia.render.report.views import AnswerView, title_of

_FALLIBLE = "The system assumes more than the rules say, so the probability may be lower."
_WORTHS: dict[Worth, str] = {
    "guaranteed": "If the rules and their numbers are right, the probability is at least this.",
    "assumed": _FALLIBLE,
    "possible": _FALLIBLE,
    "impossible": "The rules' own numbers put the probability below this bound. Do not rely on "
    "this yes.",
    "vacuous": "The system finds the condition impossible, and would conclude anything at all "
    "from it. Do not rely on this yes.",
}
_SIGNS = {
    "A => B": "if A, then normally B",
    "A => B >= 0.9": "the same, and B has a probability of at least 0.9 given A",
    "P(B | A)": "the probability of B, given A",
    "A -> B": "if A, then always B",
    "!A": "not A",
    "A & B": "A and B",
    "A | B": "A or B, or both",
    "true => B": "normally B, whatever the case",
}


def system_character(system: str) -> str:
    """One word for how much a system dares."""
    return system_class(system).character


def system_choices() -> list[dict[str, str]]:
    """The name, the title and a description of each system."""
    return [
        {"name": name, "title": title_of(name), "description": system_class(name).description}
        for name in SYSTEMS
    ]


def _badge(kind: str, text: str) -> str:
    return f'<span class="badge {kind}">{text}</span>'


def _words(answers: Sequence[AnswerView] | None) -> str:
    def is_used(test: Callable[[AnswerView], bool]) -> bool:
        return answers is None or any(map(test, answers))

    used = WORTHS if answers is None else {"vacuous" if a.vacuous else a.worth for a in answers}
    entries = {
        "yes": (
            "yes",
            "The query follows from the rules in this system. Without a bound, it says what is "
            "normal and promises no probability.",
        ),
        "no": ("no", "It does not follow. That does not mean that its opposite does."),
    }
    if is_used(lambda answer: answer.bound is not None):
        bound = "The bound that comes with a yes: a probability of at least 0.9, or 90%."
        entries["≥\u00a00.9"] = "yes", bound
    entries |= {WORTHS[worth].plain: (worth, _WORTHS[worth]) for worth in WORTHS if worth in used}
    if is_used(lambda answer: answer.inconsistent):
        conflict = "The rules contradict each other, so every system but O says yes to everything."
        entries["rules conflict"] = "impossible", conflict
    if is_used(lambda answer: answer.verdict == "unknown"):
        entries["unknown"] = "unknown", "The answer has not been found. This is not a no."
    return terms((_badge(kind, word), meaning) for word, (kind, meaning) in entries.items())


def key(answers: Sequence[AnswerView] | None = None, systems: Iterable[str] = SYSTEMS) -> str:
    """The words that these answers use, or else all; the systems; and the signs."""
    described = ((title_of(n), text) for n in systems if (text := system_class(n).description))
    parts = {
        "The answers": _words(answers),
        "The systems": terms(described),
        "The signs": terms((formula(sign), meaning) for sign, meaning in _SIGNS.items()),
    }
    inside = "".join(f"<div><h3>{title}</h3>{html}</div>" for title, html in parts.items())
    return f'<div class="key">{inside}</div>'
