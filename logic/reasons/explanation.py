"""Why a system gives its verdict, in terms of the base's rules."""

from dataclasses import dataclass, field
from typing import Literal

from amplia.logic.language.formula import Formula
from amplia.logic.reasons.conflicts import Override, Tie
from amplia.logic.reasons.rank_alone import RankConflict

Kind = Literal[
    "follows",
    "vacuous",
    "opposite",
    "possible",
    "tie",
    "overridden",
    "set aside",
    "not assumed",
    "not combined",
    "outweighed",
    "nothing",
    "open",
    "neither",
]


@dataclass(frozen=True)
class Explanation:
    """The rules behind a verdict, by label. docs/reasons.md says what each kind means."""

    kind: Kind
    used: list[str] = field(default_factory=list)
    """The rules that carry a yes, or the opposite of a no."""
    overridden: list[Override] = field(default_factory=list)
    tie: Tie | None = None
    supporting: list[str] = field(default_factory=list)
    """For a no, rules that would give the consequent."""
    opposing: list[str] = field(default_factory=list)
    """For a no, rules that would give its opposite."""
    doubted: list[str] = field(default_factory=list)
    """Those of the rules above that the system does not take to hold in this case."""
    because: list[str] = field(default_factory=list)
    """The rules that make the case exceptional, or that c may keep."""
    contraposition: list[tuple[str, Formula]] | None = None
    """If the used rules do not lead there step by step: what each gives, were it otherwise."""
    applying: list[str] = field(default_factory=list)
    """Where nothing settles it, rules about it whose condition follows, and that can hold."""
    idle: list[str] = field(default_factory=list)
    """Rules about it whose condition does not follow."""
    bolder: str | None = None
    """A bolder system, which draws the conclusion or its opposite."""
    bolder_is_vacuous: bool = False
    """Whether it does so only because it takes the case to be impossible."""
    by_count: bool = False
    """Whether lex decides by the number of rules given up, where W does not decide."""
    rank_conflicts: list[RankConflict] = field(default_factory=list)
    """The conflicts that a yes, or the opposite of a no, wins by rank alone."""
    part: Formula | None = None
    """The part of a conjunction that the rest of the explanation is about."""
