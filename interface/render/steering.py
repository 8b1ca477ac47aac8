"""Sentences on what a verdict rests on beyond the rules: ranks, inputs and assumed facts."""

from collections.abc import Iterable, Iterator, Sequence

from amplia.grammar.printers import preference_text
from amplia.logic.language.base import Base, Preference
from amplia.logic.language.notation import KB
from amplia.logic.reasoner import system_class
from amplia.logic.reasons.rank_alone import RankConflict
from amplia.render.naming import agreeing, joined, listed, title_of

BY_RANK_ALONE = "These follow by rank alone, which may not be what the rules' author meant:"
_MOST_LISTED = 8


def ignoring_note(base: Base, system: str) -> str | None:
    """That a system does not see what steers the base."""
    if not base.is_steered or system_class(system).follows_priorities:
        return None
    kinds = ["preferences"] * bool(base.preferences)
    kinds += ["strengths"] * any(rule.strength for rule in base.statements)
    return f"{title_of(system)} ignores the base's {joined(kinds)}; Z, W and lex follow them."


def prefer_line(higher: Iterable[str], lower: Iterable[str]) -> str:
    """The line that puts some rules above others, in quotation marks."""
    return f"'{preference_text(Preference((tuple(higher), tuple(lower))))}'"


def conflict_sentences(conflicts: Iterable[RankConflict]) -> Iterator[str]:
    """For each rule that gives way with no reason but rank, the lines that would settle that."""
    by_loser: dict[tuple[str, bool], list[RankConflict]] = {}
    for each in dict.fromkeys(conflicts):
        by_loser.setdefault((each.loser, each.is_by_count), []).append(each)
    for (loser, is_by_count), group in by_loser.items():
        winners = [each.winner for each in group]
        ours, theirs = listed(winners), listed([loser])
        text = f"Here {ours} {agreeing(winners, 'overrides', 'override')} {theirs} by rank alone."
        if is_by_count:
            text = f"Only the count of rules settles the conflict of {ours} with {theirs}."
        text += f" To confirm that, add {prefer_line(winners, [loser])}"
        others = [each.winner for each in group if each.is_reversible]
        yield text + (f"; to reverse it, {prefer_line([loser], others)}." if others else ".")


def some(words: Sequence[str]) -> str:
    """`a, b and c`, or the first few and a count."""
    more = len(words) - _MOST_LISTED
    return joined([*words[:_MOST_LISTED], f"{more:,} more"] if more > 1 else list(words))


def inputs_text(names: Sequence[str]) -> str:
    """`the unstated input a`."""
    return f"the unstated {agreeing(names, 'input', 'inputs')} {joined(list(map(KB.spell, names)))}"
