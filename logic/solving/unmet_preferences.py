"""Preferences that no ranks meet, with the rules that clash."""

from dataclasses import replace

from amplia.logic.errors import InputError
from amplia.logic.language.base import Base
from amplia.logic.solving.encoding import Encoding
from amplia.logic.solving.partition import Partition, z_partition
from amplia.logic.solving.support import Attempt, minimal

_MOST_QUOTED, _LONGEST_QUOTE = 12, 100
# Once so many premises have been ranked in all, the rules that clash are cut down no further.
_MOST_EFFORT = 5_000


def require_preferences_met(base: Base, partition: Partition) -> None:
    """Refuse a base in which a premise would have to rank above one of infinite rank."""
    if not _is_stuck(base, partition):
        return
    effort = 0

    def attempt(premises: list[int], _: list[int]) -> Attempt:
        nonlocal effort
        effort += len(premises)
        return Attempt(effort < _MOST_EFFORT and not can_be_met(_part(base, premises)), premises)

    raise _refusal(_part(base, minimal(partition.infinite, attempt)))


def _is_stuck(base: Base, partition: Partition) -> bool:
    return any(i not in partition.rank_of for _, lower in base.preferred_pairs for i in lower)


def _part(base: Base, premises: list[int]) -> Base:
    return replace(base, statements=tuple(base.statements[index] for index in sorted(premises)))


def can_be_met(base: Base) -> bool:
    """Whether some ranks meet the preferences of a base of defaults."""
    return not _is_stuck(base, z_partition(base, Encoding(base)))


def _refusal(clash: Base) -> InputError:
    plain = Base(clash.statements)
    ranked = z_partition(plain, Encoding(plain)).rank_of
    pairs = [
        (above, below, preference)
        for preference in clash.preferences
        for higher, lower in replace(clash, preferences=(preference,)).preferred_pairs
        for above in higher
        for below in lower
    ]
    above, below, preference = min(reversed(pairs), key=lambda pair: pair[1] in ranked)
    winner, loser = (_named(clash.statements[index].label) for index in (above, below))
    if below not in ranked:
        cause = (
            f"the base rules out every case that {loser} is about, whatever the "
            "preferences; narrow a condition, or leave a rule out"
        )
    else:
        others = {(a, b) for a, b, _ in pairs} - {(above, below)}
        beside = "".join(
            f", given {' > '.join(clash.labels(pair))}" for pair in sorted(others)[:_MOST_QUOTED]
        )
        cause = f"that contradicts specificity, by which {loser} must rank higher{beside}"
    quoted = [f"  {rule.label}: {_cut(rule.text)}" for rule in clash.statements[:_MOST_QUOTED]]
    if (more := len(clash.statements) - _MOST_QUOTED) > 0:
        quoted.append(f"  and {more:,} more")
    message = f"{winner} cannot be preferred to {loser}: {cause}. These clash:"
    place = preference.place and replace(preference.place, line_text="")
    return InputError("\n".join([message, *quoted]), place)


def _named(label: str) -> str:
    return f"rule {label}" if label.isdigit() else label


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
