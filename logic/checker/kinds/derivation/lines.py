"""Checking the lines of a derivation in order, with the bounds that they license."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from amplia.logic.checker.classical import Refuter
from amplia.logic.checker.document import query_text
from amplia.logic.checker.fields import require
from amplia.logic.checker.kinds.derivation.rules import INPUTS, O_RULES, Rules
from amplia.logic.checker.verdicts import licensed_bound, reading_text
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.notation import probability_text


class LineChecker:
    """Accepts or rejects one line at a time, and keeps the premises on which each one rests.

    In P any of the ten rules may be allowed, since P derives those of O.
    """

    def __init__(self, stated: Base, system: str, allowed: Collection[str], refuter: Refuter):
        require(set(allowed) <= set(INPUTS), "a rule is allowed that neither O nor P has")
        require(system != "o" or set(allowed) <= set(O_RULES), "a rule is allowed that O lacks")
        self._stated, self._defaults = stated, stated.as_defaults
        self._indices = {s.label: index for index, s in enumerate(self._defaults.statements)}
        self._system, self._allowed, self._rules = system, allowed, Rules(refuter)
        self._lines: dict[int, tuple[Conditional, frozenset[int]]] = {}

    def premise(self, number: int, conclusion: Conditional, label: str) -> None:
        """Accept a line that states a premise, as its numbers have it read."""
        require(label in self._stated.by_label, f"the base has no premise '{label[:80]}'")
        statement = self._stated.by_label[label]
        require(label in self._indices, reading_text(statement))
        default = self._defaults.statements[self._indices[label]].conditional
        is_reread = statement.reading == "contrary"
        complaint = (
            reading_text(statement) if is_reread else f"the base's premise is {query_text(default)}"
        )
        self._rules.premise(conclusion, default, complaint)
        self._lines[number] = conclusion, frozenset([self._indices[label]])

    def step(self, number: int, conclusion: Conditional, rule: str, inputs: Sequence[int]) -> None:
        """Accept a line that a rule gives from lines that have been accepted."""
        require(rule in self._allowed, f"the rules allowed are {', '.join(self._allowed)}")
        complaint = f"{rule} needs {INPUTS[rule]} input(s), and this step has {len(inputs)}"
        require(len(inputs) == INPUTS[rule], complaint)
        require(all(each in self._lines for each in inputs), "a step may cite only earlier steps")
        cited = [self._lines[each] for each in inputs]
        getattr(self._rules, rule)(conclusion, *(line[0] for line in cited))
        self._lines[number] = conclusion, frozenset().union(*(line[1] for line in cited))

    def bound(self, number: int, at_least: Fraction | None = None) -> Fraction | None:
        """The bound that an accepted line licenses, which must reach any that is claimed."""
        bound = licensed_bound(self._defaults, self._lines[number][1], self._system == "o")
        if at_least:
            licensed = "no bound" if bound is None else f"only {probability_text(bound)}"
            claimed = f"this step claims {probability_text(at_least)}"
            is_licensed = bound is not None and at_least <= bound
            require(is_licensed, f"{claimed}, and its premises license {licensed}")
        return bound
