"""What a bound is worth. `amplia.render.caveats` has the words for each."""

from typing import Literal, NamedTuple

Worth = Literal["guaranteed", "assumed", "possible", "overstated", "impossible", "vacuous"]


class Caveats(NamedTuple):
    """What an answer's bound is worth, and sentences without which it would mislead."""

    worth: Worth | None
    notes: list[str]
