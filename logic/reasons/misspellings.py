"""Names that look like misspellings of each other.

Names one slip apart share a key with one character deleted (the symmetric delete method), so they
are found without comparing all pairs. Short words and codes differ by one character on purpose, so
a slip counts only inside a word that is long enough for how often each name is used.
"""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.lookalikes import skeletons

_SHORTEST_SWAPPED, _SHORTEST_WITH_EXTRA, _SHORTEST_MISTYPED = 4, 5, 6
_SHORTEST_WORD, _LONGEST_NAME = 3, 80
_WELL_KNOWN = 3
_MOST_ALIKE = 8
"""So many names that differ in one place are a scheme of names."""
_SEPARATORS = re.compile(r"(?<=[^\W\d_])[-_ ](?=[^\W\d_])")
_WORDS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+")


class Misspelling(NamedTuple):
    """A name, the first statement that has it, and the more usual name that it resembles."""

    name: str
    statement: int
    usual: str


def misspellings(base: Base) -> Iterator[Misspelling]:
    """Each name that seems to be a slip for another."""
    uses: dict[str, set[int]] = {}
    for name, statements in base.mentions.items():
        uses.setdefault(subject_of(name), set()).update(statements)
    reported = set()
    for one, other, spare in _pairs(list(uses)):
        usual, name = sorted((one, other), key=lambda n: (-len(uses[n]), min(uses[n])))
        if name not in reported and (spare is None or _is_likely(spare, uses[name], uses[usual])):
            reported.add(name)
            yield Misspelling(name, min(uses[name]), usual)
    for attribute in (each for each in base.attributes.values() if isinstance(each, Categorical)):
        for value in attribute.values:
            if len(base.mentions.get(value, ())) == 1 and len(value) >= _SHORTEST_WORD:
                yield Misspelling(value, base.mentions[value][0], attribute.has(value).name)


def _is_likely(spare: int, rare: set[int], usual: set[int]) -> bool:
    """Whether it is a slip, by the letters that its word has to spare and each name's uses."""
    if not rare.isdisjoint(usual):
        return False
    if len(rare) == 1:
        return spare >= (-1 if len(usual) >= _WELL_KNOWN else 0)
    return spare > 0 and len(usual) > len(rare)


def _pairs(names: list[str]) -> Iterator[tuple[str, str, int | None]]:
    """Names that resemble each other, with None if no author would mean them to differ."""
    has_other_scripts = not all(map(str.isascii, names))
    alike: dict[tuple[str, str], list[str]] = {}
    close: dict[str, list[str]] = {}
    for name in names:
        joined = _SEPARATORS.sub("", name.casefold() if len(name) >= _SHORTEST_WORD else name)
        alike.setdefault(("joined", joined), []).append(name)
        for key in sorted(skeletons(name)) if has_other_scripts else ():
            alike.setdefault(("seen", key), []).append(name)
        if len(name) <= _LONGEST_NAME:
            shortened = (name[:i] + name[i + 1 :] for i, c in enumerate(name) if c.isalpha())
            for key in dict.fromkeys((name, *shortened)):
                close.setdefault(key, []).append(name)
    for (kind, _), group in alike.items():
        for other in group[1:]:
            # In ASCII, `cl` and `d` or `l1` and `ll` are look-alikes that authors tell apart.
            if kind == "joined" or not (group[0] + other).isascii():
                yield group[0], other, None
    for group in close.values():
        for pair in combinations(group, 2) if len(group) < _MOST_ALIKE else ():
            if (spare := _spare_letters(*pair)) is not None:
                yield *pair, spare


def _spare_letters(one: str, other: str) -> int | None:
    """If two letters of a word are swapped, or one added or mistyped: its length over the least."""
    longer, shorter = sorted((one, other), key=len, reverse=True)
    at = next(i for i, char in enumerate(longer) if char != shorter[i : i + 1])
    word = next((found for found in _WORDS.finditer(longer) if found.end() > at), None)
    if word is None or at <= word.start():
        return None
    size, is_inside = len(word.group()), at < word.end() - 1
    if len(longer) > len(shorter):
        # A last letter makes another word (plane, planet), unless it is a plural or doubled.
        is_echo = longer[at] in ("s", longer[at - 1])
        is_slip = is_echo or (is_inside and size >= _SHORTEST_WITH_EXTRA)
        return size - _SHORTEST_WITH_EXTRA if is_slip else None
    if longer[at + 1 :] == shorter[at + 1 :]:
        return size - _SHORTEST_MISTYPED if is_inside else None
    swapped = longer[:at] + longer[at : at + 2][::-1] + longer[at + 2 :]
    return size - _SHORTEST_SWAPPED if swapped == shorter else None
