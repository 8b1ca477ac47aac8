"""Writing formulas, worlds and numbers as text."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import Protocol

from amplia.logic.language.comparisons import NEGATED, Comparison, Day, comparison_of

_BINDING = {"iff": 1, "implies": 2, "xor": 3, "or": 4, "and": 5, "not": 6}
_TIGHTEST = 7
_KEYWORDS = frozenset({"not", "and", "or", "true", "false"})
_STRAY_HYPHEN = re.compile("^-|--|-$")
_JOINERS_AS_LETTERS = str.maketrans("-\u200c\u200d", "___")
_VALUE = re.compile(r"[-+]?\.?[^-+./]+(?:[-+./][^-+./]+)*")
_VALUE_SIGNS_AS_LETTERS = str.maketrans("+./", "___")
_BRIEF_LENGTH = 200


class Node(Protocol):
    """What printing needs of a formula."""

    @property
    def op(self) -> str: ...
    @property
    def args(self) -> Sequence["Node"]: ...
    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Notation:
    """The signs of one syntax, by connective, and how it spells an atom."""

    signs: Mapping[str, str]
    spell: Callable[[str], str]
    arrows_chain: bool = True
    """Whether `a -> b -> c` may stand for `a -> (b -> c)`."""
    typeset: Callable[[str], str] | None = None
    """Sets the text of `age < 19` or `colour in {red, blue}`. Without it they are spelt out."""

    def formula(self, formula: Node) -> str:
        """The formula with no more brackets than it needs."""
        return "".join(self.pieces(formula))

    def consequent(self, formula: Node) -> str:
        """The formula where a probability may follow: comparisons of numbers are in brackets."""
        return "".join(self.pieces(formula, is_consequent=True))

    def beside_bar(self, formula: Node) -> str:
        """The formula as a side of `P(B | A)`: in brackets, if it has a bar outside all of them."""
        pieces = list(self.pieces(formula))
        depths = accumulate((piece == "(") - (piece == ")") for piece in pieces)
        has_bar = (self.signs["or"], 0) in zip(pieces, depths, strict=True)
        return "".join(("(", *pieces, ")") if has_bar else pieces)

    def pieces(self, formula: Node, is_consequent: bool = False) -> Iterator[str]:
        """The text piece by piece, for readers that may stop early."""
        stack: list[Node | str] = [formula]
        depth = 0
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                depth += (item == "(") - (item == ")")
                yield item
            elif is_consequent and not depth and isinstance(_compared_value(item), Fraction):
                stack += ")", item, "("
            elif item.op == "atom":
                yield self.spell(item.name)
            elif self.typeset and (text := _attribute_text(item)):
                yield self.typeset(text)
            else:
                sign = self._sign(item)
                args = item.args[0].args if sign == "xor" else item.args
                if len(args) < 2:
                    yield self.signs[sign]
                for position, part in enumerate(reversed(args)):
                    if position:
                        stack.append(self.signs[sign])
                    is_last = position == 0
                    stack += (")", part, "(") if self._brackets(sign, part, is_last) else (part,)

    def _sign(self, node: Node) -> str:
        return "xor" if (node.op, node.name) == ("not", "xor") and "xor" in self.signs else node.op

    def _brackets(self, sign: str, part: Node, is_last: bool) -> bool:
        if self.typeset and (part.op, part.name) == ("or", "in"):
            return sign == "not"
        if self.typeset and sign == "not" and _compared_value(part) is not None:
            return True
        if (inner := self._sign(part)) == sign != "not":
            return not (is_last and self.arrows_chain)
        return _BINDING.get(inner, _TIGHTEST) < _BINDING[sign]


def _compared_value(node: Node) -> str | Fraction | None:
    """The constant, if the node is written as one comparison."""
    atom = node.args[0] if node.op == "not" else node
    comparison = comparison_of(atom.name) if atom.op == "atom" else None
    return None if comparison is None else comparison.value


def _attribute_text(node: Node) -> str | None:
    if node.op == "not" and node.args[0].op == "atom":
        comparison = comparison_of(node.args[0].name)
        return comparison and _comparison_text(comparison, NEGATED[comparison.relation])
    if (node.op, node.name) != ("or", "in"):
        return None
    members, stack = [], [node]
    while stack:
        part = stack.pop()
        stack += reversed(part.args)
        if comparison := comparison_of(part.name):
            members.append(comparison)
    return members_text(members[0].attribute, [member.value for member in members])


def members_text(attribute: str, values: Iterable[str | Fraction]) -> str:
    """`colour in {red, blue}`."""
    return f"{_spell_kb(attribute)} in {{{', '.join(map(value_text, values))}}}"


def value_text(value: str | Fraction) -> str:
    """An attribute's value, or a number to compare with."""
    if isinstance(value, str):
        is_plain = _VALUE.fullmatch(value) and is_word(value.translate(_VALUE_SIGNS_AS_LETTERS))
        return value if is_plain else f'"{value}"'
    if isinstance(value, Day):
        return str(value)
    size = decimal_text(abs(value)) or fraction_text(abs(value))
    return f"-{size}" if value < 0 else size


def _comparison_text(comparison: Comparison, relation: str) -> str:
    return f"{_spell_kb(comparison.attribute)} {relation} {value_text(comparison.value)}"


def is_word(name: str) -> bool:
    """Whether the name consists of letters, digits, `_` and `-`, in any script."""
    return ("_" + name).translate(_JOINERS_AS_LETTERS).isidentifier()


def _spell_kb(name: str) -> str:
    if comparison := comparison_of(name):
        return _comparison_text(comparison, comparison.relation)
    is_plain = is_word(name) and not name[0].isdigit() and not _STRAY_HYPHEN.search(name)
    return name if is_plain and name.casefold() not in _KEYWORDS else f'"{name}"'


KB = Notation(
    {
        "true": "true",
        "false": "false",
        "not": "!",
        "and": " & ",
        "or": " | ",
        "xor": " xor ",
        "implies": " -> ",
        "iff": " <-> ",
    },
    _spell_kb,
    typeset=str,
)


def brief(formula: Node) -> str:
    """The formula for a message, cut off if it is long."""
    text = ""
    for piece in KB.pieces(formula):
        text += piece
        if len(text) > _BRIEF_LENGTH:
            return text[:_BRIEF_LENGTH] + "..."
    return text


def literal_text(name: str, is_true: bool) -> str:
    """An atom or its negation."""
    if not is_true and (comparison := comparison_of(name)):
        return _comparison_text(comparison, NEGATED[comparison.relation])
    return KB.spell(name) if is_true else f"!{KB.spell(name)}"


def world_text(world: Container[str], atoms: Iterable[str]) -> str:
    """The world as a conjunction of literals over `atoms`."""
    return " & ".join(literal_text(name, name in world) for name in atoms) or "true"


def fraction_text(number: Fraction) -> str:
    """`17/20`, however many digits that takes; `str` gives up at 4,300."""
    numerator, denominator = (f"{Decimal(part):f}" for part in number.as_integer_ratio())
    return numerator if denominator == "1" else f"{numerator}/{denominator}"


def number_json(number: Fraction | None) -> str | None:
    """A number as certificates and `--json` give it."""
    return None if number is None else fraction_text(number)


def decimal_text(number: Fraction) -> str | None:
    """The exact decimal form of a number that is not negative, or None if that never ends."""
    places = number.denominator.bit_length()
    scaled = number * 10**places
    if scaled.denominator != 1:
        return None
    digits = fraction_text(scaled).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def probability_text(number: Fraction, with_fraction: bool = True) -> str:
    """`17/20 (0.85)`. A rounded decimal is marked with `~`, and never reads as 0 or 1."""
    if number.denominator == 1:
        return fraction_text(number)
    places = 4
    while (rounded := round(number, places)) in (0, 1):
        places *= 2
    decimal = f"{'' if rounded == number else '~'}{decimal_text(rounded)}"
    return f"{fraction_text(number)} ({decimal})" if with_fraction else decimal
