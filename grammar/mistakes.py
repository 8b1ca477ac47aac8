"""The usual causes of a syntax error in the .kb language."""

import re

from amplia.grammar.numbers import is_number, is_probability
from amplia.logic.language.notation import is_word
from amplia.logic.remedies import Remedy

ARROWS = frozenset({"=>", "⇒", "|~", "~>"})
_ORDERS = frozenset({">=", "≥", "<=", "≤", "<", ">"})
_KEYWORDS = frozenset({"and", "or", "not", "xor", "in", "true", "false"})
_CONNECTIVES = frozenset({"&", "|", "∧", "∨", "->", "<->", "and", "or", "xor"})
_FOREIGN_SIGNS = {
    "&&": "write & for 'and'",
    "||": "write | for 'or'",
    ",": "write & for 'and'",
    ";": "write | for 'or', and one statement a line",
    "^": "write xor for 'one but not both'",
    "-": "write ! for 'not'",
    "<=>": "write <-> for 'if and only if'",
    "//": "a comment starts with #",
    "[": "the interval has no closing ]",
    "==": "write = for a value, and <-> for 'if and only if'",
    "=": "write => for a default, >= 0.9 for a lower bound and [0.9] for an exact value",
}
_DIRECTIVES = {
    "prefer": "a preference names rules by label, as in prefer catering > cake, g1_*",
    "input": "inputs are names with commas between them, as in input eat_in, exported",
    "include": 'a line includes one file, in quotes, as in include "vocabulary.kb"',
}
_INTERVAL = re.compile(r"\[.*\]")
_ONE_INDIVIDUAL = (
    "a base speaks of one individual, so names take no arguments: write bird => fly, and to ask "
    "about a case"
)
RANGES = "a comparison has the attribute first, and one constant, as in age >= 18 & age < 65"
IN_BRACKETS = "in a consequent, a comparison stands in brackets"
NO_STRENGTH = "only a default has a strength, and its numbers make this statement no default"


def likely_cause(token: str, before: list[str], is_first_line: bool) -> str | None:
    """Why this token may have come after those before it on its line."""
    if cause := _about_steering(token, [each.casefold() for each in before]):
        return cause
    if sum(each.startswith("{") for each in before) > sum(each.endswith("}") for each in before):
        return "values stand between { and }, with commas; put one with spaces or signs in quotes"
    if before[-1:] == ["in"] and _INTERVAL.fullmatch(token):
        return (
            "a default's interval stands without 'in', as in a => b [0.9, 0.95], and a range of a "
            "number is written age >= 18 & age < 65"
        )
    if token.casefold() == "not" and before and _is_name(before[-1]):
        return "'not' stands before what it denies, as in not colour in {red, green}"
    return (
        _about_arrows(token, before)
        or _about_names(token, before, is_first_line)
        or _about_signs(token, before)
    )


def _about_steering(token: str, before: list[str]) -> str | None:
    if len(before) > 2 and before[-2] == "strength" and is_number(before[-1]):
        return "the strength comes last, after the numbers"
    if token.casefold() == "strength" and before and ARROWS.isdisjoint(before):
        return "only a default has a strength; a strict statement never gives way"
    if len(before) > 1 and before[0].endswith(":") and before[1] in _DIRECTIVES:
        return f"a line that starts with {before[1]} takes no label" if len(before) == 2 else None
    is_keyword = bool(before) and (_is_name(before[1]) if before[1:] else token != "\n")
    return _DIRECTIVES.get(before[0]) if is_keyword and ARROWS.isdisjoint(before) else None


def misplaced_comparison(name: str, sign: str, constant: str, is_alone: bool) -> str | None:
    """What else may have been meant by a comparison that ends its line and has no declaration."""
    if sign in _ORDERS and is_probability(constant):
        return (
            "only a default takes a number; write => in place of the strict ->, or P(…) for a "
            f"base rate; to compare {name}, add the line 'number {name}'"
        )
    if not is_alone or is_number(constant):
        return None
    if sign == "=":
        return f"write => for a default; for a value, add the line '{name} in {{{constant}, …}}'"
    return f"expected '=>', found '{sign}'" if sign in _ORDERS else None


def _is_name(token: str) -> bool:
    return bool(token) and is_word(token) and token.casefold() not in _KEYWORDS


def _about_arrows(token: str, before: list[str]) -> str | None:
    has_arrow = not ARROWS.isdisjoint(before)
    if token.startswith("==>") or (token in _ORDERS and before[-1:] == ["="]):
        return "write => for a default, and >= or <= for a limit"
    if "|~" in (token, *before) and token in ARROWS and has_arrow:
        return "|~ is the default arrow, which does not nest; for 'or not' write | ~"
    if token in ARROWS and (has_arrow or before.count("(") > before.count(")")):
        return "the default arrow does not nest; inside a formula write -> for 'if'"
    is_limit = token in _ORDERS or bool(_INTERVAL.fullmatch(token))
    if token in _ORDERS and not has_arrow and not _ORDERS.isdisjoint(before[-2:-1]):
        return RANGES
    if is_limit and before and not has_arrow and "P" not in before[:2]:
        return "only a default takes a number; write => in place of the strict ->"
    follows_limit = len(before) > 2 and before[-2] in _ORDERS and _is_name(before[-3])
    if has_arrow and follows_limit and (is_limit or token.casefold() in _CONNECTIVES):
        return f"{IN_BRACKETS}: ({' '.join(before[-3:])})"
    return None


def _about_names(token: str, before: list[str], is_first_line: bool) -> str | None:
    last = before[-1] if before else ""
    is_predicate_p = token in ARROWS and [*before[:2], last] == ["P", "(", ")"]
    if is_predicate_p or (token == "(" and _is_name(last)):
        if last == "P":
            return "P(…) is a whole statement, and cannot be part of a formula"
        advice = f"{_ONE_INDIVIDUAL} {Remedy.DESCRIBE_CASE}"
        if last.casefold() in ("p", "pr", "prob") and len(before) == 1:
            return f"a probability is written P(B | A) >= 0.9; otherwise, {advice}"
        return advice
    if before[:1] and before[0].casefold() == "number" and token == ",":
        return "declare one number a line"
    if _is_name(last) and token.isidentifier():
        if is_first_line and all(map(str.isidentifier, before)):
            return "a name cannot hold a space; join its words with _, or start a title with #"
        return "a name cannot hold a space; join its words with _"
    return None


def _about_signs(token: str, before: list[str]) -> str | None:
    if before and before[-1] + token[:1] in ("&&", "||"):
        token = before[-1] + token
    if token in ARROWS or token == "->" or _INTERVAL.fullmatch(token):
        return None
    return next((cause for sign, cause in _FOREIGN_SIGNS.items() if token.startswith(sign)), None)
