"""From the labels and patterns of `prefer` lines to the defaults that they stand for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from amplia.grammar.declarations import nearest
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, LabelPattern, Preference


def with_preferences(base: Base, written: Iterable[Preference], is_cut: bool = False) -> Base:
    """The base with these preferences. If it `is_cut`, what they no longer find is left out."""
    defaults = dict.fromkeys(s.label for s in base.as_defaults.statements if not s.strict)
    preferences = [_resolved(each, base, defaults, is_cut) for each in written]
    preferences = [each for each in preferences if len(each.tiers) > 1]
    _refuse_cycle(preferences)
    return replace(base, preferences=tuple(preferences)) if preferences or is_cut else base


def _resolved(
    written: Preference, base: Base, defaults: dict[str, None], is_cut: bool
) -> Preference:
    named = {each.text for tier in written.patterns for each in tier if not each.has_wildcard}

    def found(pattern: LabelPattern) -> list[str]:
        if not pattern.has_wildcard:
            return [pattern.text] if pattern.text in defaults else []
        # A label that the line spells out has its own place in it.
        return [each for each in defaults if fnmatchcase(each, pattern.text) and each not in named]

    tiers, patterns = [], []
    for tier in written.patterns:
        matches = {pattern: found(pattern) for pattern in tier}
        for pattern in () if is_cut else (each for each in tier if not matches[each]):
            raise InputError(_unmatched(pattern, base, defaults), pattern.place)
        if labels := tuple(dict.fromkeys(label for each in matches.values() for label in each)):
            tiers.append(labels)
            patterns.append(tuple(each for each in tier if matches[each]))
    return Preference(tuple(tiers), tuple(patterns), written.comment)


def _unmatched(pattern: LabelPattern, base: Base, defaults: Iterable[str]) -> str:
    if pattern.has_wildcard:
        return f"{pattern.text} matches the label of no default that this line does not name"
    if (rule := base.by_label.get(pattern.text)) is None:
        closest = nearest(pattern.text, defaults)
        advice = f"; the nearest is '{closest}'" if closest else ""
        return f"no statement is labelled '{pattern.text}'{advice}"
    kind = "strict, and never gives way" if rule.strict else "no default, by its numbers"
    return f"statement {rule.label} is {kind}; a preference is between defaults"


def _refuse_cycle(preferences: Sequence[Preference]) -> None:
    """Each > is a node of its own, so that the graph grows with the labels and not their pairs."""
    graph: TopologicalSorter[str | tuple[int, int]] = TopologicalSorter()
    for sign, higher, lower in _signs(preferences):
        graph.add(sign, *higher)
        for label in lower:
            graph.add(label, sign)
    try:
        graph.prepare()
    except CycleError as error:
        cycle = error.args[1][1:]
        labels = [node for node in cycle if isinstance(node, str)]
        last = max(node for node in cycle if not isinstance(node, str))[0]
        message = f"the preferences form a cycle: {' > '.join([*labels, labels[0]])}"
        raise InputError(message, preferences[last].place) from None


def _signs(
    preferences: Sequence[Preference],
) -> Iterator[tuple[tuple[int, int], Sequence[str], Sequence[str]]]:
    for number, preference in enumerate(preferences):
        for position, (higher, lower) in enumerate(pairwise(preference.tiers)):
            yield (number, position), higher, lower
