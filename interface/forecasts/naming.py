"""Headings that carry a label, as `proba_0` carries 0 and `prob1_outcome` carries `prob1`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from amplia.files.cells import name_key, truth, word_key
from amplia.files.column import Column

_MARKER = "probability|proba|prob|pr|p|predicted|prediction|pred|forecast|chance"
_MARKED = re.compile(rf"^(?:{_MARKER})(?:[\W_]+|(?=\d)|$)|^prob|[\W_]+(?:{_MARKER})$|\)$")
_WORD = re.compile(r"[^\W\d_]+|\d+|.")
_MOST_WORDS = 16


class Pattern(NamedTuple):
    """What stands before and after the label in a heading."""

    before: str = ""
    after: str = ""


def label_key(label: str) -> str:
    """What is left of a label when its spelling is ignored: 1.0 is 1."""
    return word_key(re.sub(r"(?<=\d)[.,]0+$", "", name_key(label)))


def yes_no_key(label: str) -> str:
    """As `label_key`, and yes, true and 1 are alike, as are no, false and 0."""
    answer = truth(label_key(label))
    return label_key(label) if answer is None else str(int(answer))


def stem(heading: str) -> str:
    """The heading without a word for probability: `dry` for `p_dry`, `dry_prob` and `P(dry)`."""
    return _MARKED.sub("", name_key(heading))


def says_probability(heading: str) -> bool:
    """Whether the heading has a word for probability."""
    return stem(heading) != name_key(heading).removesuffix(")")


def families(
    labels: Iterable[str], columns: Sequence[Column], *, yes_no: bool = False
) -> list[dict[Column, str]]:
    """The sets of columns that carry the most labels in one pattern, each with its label's key.

    Headings that are just the labels come before any other pattern. A family also has the columns
    that follow its pattern with another label.
    """
    key = yes_no_key if yes_no else label_key
    wanted = set(map(key, labels))
    members: dict[Pattern, dict[Column, str]] = defaultdict(dict)
    for column in columns:
        for pattern, label in _readings(column.heading):
            if any(pattern) or key(label) in wanted:
                members[pattern][column] = key(label)
    carried = {
        pattern: (len(wanted.intersection(family.values())), not any(pattern))
        for pattern, family in members.items()
    }
    most = max(carried.values(), default=(0, False))
    best = {tuple(f): f for pattern, f in members.items() if carried[pattern] == most}
    return list(best.values()) if most[0] else []


def partners(columns: Sequence[Column], flags: Sequence[Column]) -> dict[Column, Column]:
    """For columns of probabilities, the yes-or-no columns that are named after them."""
    best: dict[Column, Column] = {}
    for label_of in (name_key, stem):
        owners: dict[str, list[Column]] = defaultdict(list)
        for column in columns:
            owners[label_key(label_of(column.heading))].append(column)
        owners.pop("", None)
        found: dict[Pattern, dict[Column, Column]] = defaultdict(dict)
        for flag in flags:
            for pattern, label in _readings(flag.heading):
                others = [c for c in owners.get(label_key(label), ()) if c is not flag]
                if len(others) == 1 and not says_probability("x".join(pattern)):
                    found[pattern][others[0]] = flag
        distinct = {frozenset(pairs.items()): pairs for pairs in found.values()}
        ranked = sorted(distinct.values(), key=len, reverse=True)
        if ranked and len(ranked[0]) > max(map(len, [best, *ranked[1:]])):
            best = ranked[0]
    return {column: best[column] for column in columns if column in best}


def _readings(heading: str) -> Iterator[tuple[Pattern, str]]:
    """Each way to cut a label out of the heading, between words."""
    text = name_key(heading)
    spaced = text.replace("_", " ")
    cuts = {0, len(text)}
    if len(words := list(_WORD.finditer(text))) <= _MOST_WORDS:
        cuts.update(word.end() for word in words)
        cuts.update(len(marker) for marker in ("p", "prob") if text.startswith(marker))
    for start, end in combinations(sorted(cuts), 2):
        yield Pattern(spaced[:start], spaced[end:]), text[start:end]
