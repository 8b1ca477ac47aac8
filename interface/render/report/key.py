"""What the signs, the words and the systems mean, for someone who has not met them."""

from collections.abc import Callable, Iterable, Sequence

from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.worth import Worth
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.reasoner import system_class
from amplia.render.caveats import WORTHS
from amplia.render.naming import title_of
from amplia.render.report.elements import formula, terms
from amplia.render.tables import sentence
from amplia.render.views.inherited import INHERITED_HEADER, INHERITED_MEANING

_FALLIBLE = "The system assumes more than the rules say, so the probability may be lower."
_WORTHS: dict[Worth, str] = {
    "guaranteed": "If the rules and their numbers are right, the probability is at least this.",
    "assumed": _FALLIBLE,
    "possible": _FALLIBLE,
    "overstated": "If the rules hold of this case too, the probability is below this bound.",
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
_OTHER_SIGNS = {
    "(B|A)": "InfOCF and TweetyProject: if A, then normally B",
    "A,B": "InfOCF: A and B",
    "A;B": "InfOCF: A or B, or both",
    "Top Bottom": "InfOCF: true, and false",
    "(Bottom|A)": "InfOCF: never A",
    "(B|A)[0.9]": "TweetyProject: the probability of B, given A, is exactly 0.9",
    "A ~> B": "Cape Town: if A, then normally B. There A => B means always B",
    "&& ||": "Cape Town and TweetyProject: and, or",
    "+ -": "Cape Town and TweetyProject: true, and false",
}
_RULES = {
    "PREMISE": ("a rule of the base", ""),
    "REF": ("reflexivity", "`A => A` always holds"),
    "SUP": ("supraclassicality", "`A => B` holds where A implies B"),
    "LLE": ("left logical equivalence", "`A => C` gives `B => C`, where A and B are equivalent"),
    "RW": ("right weakening", "`A => B` gives `A => C`, where B implies C"),
    "S": ("conditionalisation", "`A & B => C` gives `A => (B -> C)`"),
    "VCM": ("very cautious monotony", "`A => B & C` gives `A & B => C`"),
    "XOR": ("exclusive or", "`A => C` and `B => C` give `A | B => C`, where A excludes B"),
    "WAND": ("weak and", "`A => B` and `A & !C => false` give `A => B & C`"),
    "AND": ("and, in P but not in O", "`A => B` and `A => C` give `A => B & C`"),
    "CC": ("cautious cut, in P but not in O", "`A => B` and `A & B => C` give `A => C`"),
    "CM": ("cautious monotony, in P but not in O", "`A => B` and `A => C` give `A & B => C`"),
    "OR": ("or, in P but not in O", "`A => C` and `B => C` give `A | B => C`"),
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


def _words(answers: Sequence[Answer] | None) -> str:
    def is_used(test: Callable[[Answer], bool]) -> bool:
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
    if is_used(lambda answer: answer.inherited is not None):
        entries[INHERITED_HEADER] = "yes", sentence(INHERITED_MEANING.removesuffix("."))
    if is_used(lambda answer: answer.refuted):
        refuted = "The rules' own numbers make it no more likely than not. Do not rely on this yes."
        entries["refuted"] = "impossible", refuted
    if is_used(lambda answer: answer.inconsistent):
        conflict = "The rules contradict each other, so every system but O says yes to everything."
        entries["rules conflict"] = "impossible", conflict
    if is_used(lambda answer: answer.verdict == "unknown"):
        entries["unknown"] = "unknown", "The answer has not been found. This is not a no."
    return terms((_badge(kind, word), meaning) for word, (kind, meaning) in entries.items())


def _signs(signs: dict[str, str]) -> str:
    return terms((formula(sign), meaning) for sign, meaning in signs.items())


def proof_rules() -> str:
    """The rules that the steps of a proof cite: each one's name, and what it gives."""

    def entry(name: str, schema: str) -> str:
        pieces = enumerate(schema.split("`"))
        told = "".join(formula(piece) if index % 2 else piece for index, piece in pieces)
        return f"{name}<br>{told}" if told else name

    return terms((rule, entry(*texts)) for rule, texts in _RULES.items())


def key(answers: Sequence[Answer] | None = None, systems: Iterable[str] = SYSTEMS) -> str:
    """The words that these answers use, or else all; the systems; the signs; and the rules."""
    described = ((title_of(name), system_class(name).description) for name in systems)
    parts = {
        "The answers": _words(answers),
        "The systems": terms(entry for entry in described if entry[1]),
        "The signs": _signs(_SIGNS),
        "The rules in proofs": proof_rules(),
    }
    if answers is None:
        parts["The signs of other tools"] = _signs(_OTHER_SIGNS)
    inside = "".join(f"<div><h3>{title}</h3>{html}</div>" for title, html in parts.items())
    return f'<div class="key">{inside}</div>'
