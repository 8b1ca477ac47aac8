"""The signs by which the syntaxes are told apart."""

import re
from itertools import accumulate

_QUOTED = r'"[^"\n]*"'
_WIDE_NAME = r"(?<!\w)\w+[#'+/@$][\w#'+/@$]*"
_COMMENT = r"(?:#|//)[^\n]*"
_BLANKS = r"/\*[\s\S]*?(?:\*/|\Z)|[\ufeff\u200b]"
_INFOCF_HEADER = re.compile(
    r"\A\s*signature[^\S\n]*\n|\bconditionals\s+(?!in\s*\{\s*[^\s(}])[\w-]+\s*\{", re.IGNORECASE
)
_JSON_LIST = re.compile(r"\s*\[\s*x\s*[,\]]")
_RELATIONAL = re.compile(
    r"^[^\S\n]*(?:type\(\w+\(.*\)\)[^\S\n]*$|\(!?\w+\(\w+(?:,\s*\w+)*\).*\][^\S\n]*$)"
    r"|\A\s*signature\s+\w+\s*(?:=\s*\{|\()",
    re.MULTILINE,
)
_WIDE_SIGN = re.compile(r"\w[#'+/@$]")
_INFOCF_SIGN = re.compile("[,;]")
_NOT_INFOCF_SIGN = re.compile(r"[&<=>+\[{.#'/@$^¬∧∨⊤⊥⇒⊃→↔≥≤≠~]|\|\||(?<![\w-])-")
_KB_ARROW = re.compile("->|[⊃→↔]")
_BRACKETS_AND_BARS = re.compile(r"[()]|\|+~?")


def without_comments(text: str, wide_names: bool = False) -> str:
    """The text without comments to the end of a line. A wide name, such as c#, starts none."""
    kept = f"{_QUOTED}|{_WIDE_NAME}" if wide_names else _QUOTED
    return re.sub(f"({kept})|{_COMMENT}", r"\1", text) if "#" in text or "/" in text else text


def code_of(text: str, wide_names: bool = False) -> str:
    """The text without any comments, and with x for each quoted name."""
    kept = f"({_WIDE_NAME})" if wide_names else "(?!)()"
    pattern = f"{kept}|({_QUOTED})|{_COMMENT}|{_BLANKS}"
    return re.sub(pattern, lambda match: "x" if match[2] else match[1] or "", text)


def has_wide_name(text: str) -> bool:
    """Whether a name would hold a sign, if it could be one of TweetyProject's."""
    return bool(_WIDE_SIGN.search(text) and _WIDE_SIGN.search(code_of(text, wide_names=True)))


def has_infocf_header(code: str) -> bool:
    """Whether there is a signature or a block of conditionals."""
    return bool(_INFOCF_HEADER.search(code))


def is_json_list(code: str) -> bool:
    """Whether this is a list of quoted statements, as Cape Town's generator writes."""
    return bool(_JSON_LIST.match(code))


def relational_sign(text: str) -> int | None:
    """Where a file of TweetyProject or Log4KR first shows that its predicates take arguments."""
    match = _RELATIONAL.search(text)
    return match and match.start()


def is_infocf_list(code: str) -> bool:
    """Whether this is a list of conditionals with no sign that InfOCF lacks."""
    return code.lstrip().startswith("(") and not _NOT_INFOCF_SIGN.search(code)


def is_infocf(code: str) -> bool:
    """Whether this has InfOCF's header, or is a list with a sign that only InfOCF has."""
    return has_infocf_header(code) or (is_infocf_list(code) and bool(_INFOCF_SIGN.search(code)))


def _outer_signs(line: str) -> list[str] | None:
    """The bars and brackets just inside a line that is one bracket, perhaps with a number."""
    body = line.partition("[")[0].strip().rstrip(",")
    if not (body.startswith("(") and body.endswith(")")):
        return None
    signs = _BRACKETS_AND_BARS.findall(body)
    depths = list(accumulate((sign == "(") - (sign == ")") for sign in signs))
    if 0 in depths[:-1]:
        return None
    return [sign for sign, depth in zip(signs, depths, strict=True) if depth == 1]


def has_outer_bar(line: str) -> bool:
    """Whether a line is one bracket with a single bar just inside it."""
    return not {"|", "|~"}.isdisjoint(_outer_signs(line) or ())


def is_bracketed(line: str) -> bool:
    """Whether a line is one bracket, perhaps with a number, and has no arrow that only .kb has."""
    return _outer_signs(line) is not None and not _KB_ARROW.search(line)


def is_bar_line(line: str) -> bool:
    """Whether a line is `(B|A)`, perhaps with a number, or `(B)[0.9]`."""
    return is_bracketed(line) and ("[" in line or "|" in (_outer_signs(line) or ()))


def is_tweety(code: str) -> bool:
    """Whether the first line is a conditional, or all lines are brackets and one of them is."""
    if not code.lstrip().startswith("("):
        return False
    lines = list(filter(str.strip, code.split("\n")))
    return is_bar_line(lines[0]) or (all(map(is_bracketed, lines)) and any(map(is_bar_line, lines)))
