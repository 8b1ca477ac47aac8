"""Writing formulas, worlds and numbers as text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from amplia.logic.formula import Formula, World

_BINDING = {"iff": 1, "implies": 2, "or": 3, "and": 4, "not": 5, "atom": 6, "true": 6, "false": 6}
_KEYWORDS = frozenset({"not", "and", "or", "true", "false"})
_STRAY_HYPHEN = re.compile("^-|--|-$")
_JOINERS_AS_LETTERS = str.maketrans("-\u200c\u200d", "___")
_BRIEF_LENGTH = 200


@dataclass(frozen=True)
class Notation:
    """The signs of one syntax, by connective, and how it spells an atom."""

    signs: Mapping[str, str]
    spell: Callable[[str], str]
    arrows_chain: bool = True
    """Whether `a -> b -> c` may stand for `a -> (b -> c)`."""

    def formula(self, formula: Formula) -> str:
        """The formula with no more brackets than it needs."""
        return "".join(self.pieces(formula))

    def pieces(self, formula: Formula) -> Iterator[str]:
        """The text piece by piece, for readers that may stop early."""
        stack: list[Formula | str] = [formula]
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                yield item
            elif item.op == "atom":
                yield self.spell(item.name)
            else:
                if len(item.args) < 2:
                    yield self.signs[item.op]
                for position, part in enumerate(reversed(item.args)):
                    if position:
                        stack.append(self.signs[item.op])
                    is_last = position == 0
                    stack += (")", part, "(") if self._brackets(item, part, is_last) else (part,)

    def _brackets(self, whole: Formula, part: Formula, is_last: bool) -> bool:
        if part.op == whole.op and part.op != "not":
            return not (is_last and self.arrows_chain)
        return _BINDING[part.op] < _BINDING[whole.op]


def is_word(name: str) -> bool:
    """Whether the name consists of letters, digits, `_` and `-`, in any script."""
    return ("_" + name).translate(_JOINERS_AS_LETTERS).isidentifier()


def _spell_kb(name: str) -> str:
    is_plain = is_word(name) and not name[0].isdigit() and not _STRAY_HYPHEN.search(name)
    return name if is_plain and name.casefold() not in _KEYWORDS else f'"{name}"'


KB = Notation(
    {
        "true": "true",
        "false": "false",
        "not": "!",
        "and": " & ",
        "or": " | ",
        "implies": " -> ",
        "iff": " <-> ",
    },
    _spell_kb,
)


def brief(formula: Formula) -> str:
    """The formula for a message, cut off if it is long."""
    text = ""
    for piece in KB.pieces(formula):
        text += piece
        if len(text) > _BRIEF_LENGTH:
            return text[:_BRIEF_LENGTH] + "..."
    return text


def world_text(world: World, atoms: Iterable[str]) -> str:
    """The world as a conjunction of literals over `atoms`."""
    literals = (("" if name in world else "!") + KB.spell(name) for name in atoms)
    return " & ".join(literals) or "true"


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


def probability_text(number: Fraction) -> str:
    """`17/20 (0.85)`. A rounded decimal is marked with `~`, and never reads as 0 or 1."""
    exact = fraction_text(number)
    if number.denominator == 1:
        return exact
    places = 4
    while (rounded := round(number, places)) in (0, 1):
        places *= 2
    return f"{exact} ({'' if rounded == number else '~'}{decimal_text(rounded)})"
