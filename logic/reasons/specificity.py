"""Specificity: P derives one antecedent from another, directly or along a chain, and not back.

System P derives A => X exactly where X holds in every world of A that falsifies none of the rules
that Adams's test leaves for A. So one run of that test gives all that P derives from an antecedent.
"""

from collections.abc import Iterator

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, Formula
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.case import backbone
from amplia.logic.systems.z import SystemZ


class Specificity:
    """A strict partial order of the antecedents of one base's rules. Any thread may use it."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        rules = (statement for statement in reasoner.stated.statements if not statement.strict)
        self._antecedents = list(dict.fromkeys(rule.conditional.antecedent for rule in rules))
        self._normal: dict[Formula, tuple[int | None, dict[Formula, None]]] = {}
        self._derived: dict[Formula, list[Formula]] = {}
        self._leading: dict[tuple[Formula, Formula], bool] = {}

    def exceeds(self, one: Formula, other: Formula) -> bool:
        """Whether the one antecedent is more specific than the other."""
        return self._leads(one, other) and not self._leads(other, one)

    def _leads(self, start: Formula, end: Formula) -> bool:
        """Whether P derives the one antecedent from the other, directly or along a chain."""
        if (start, end) not in self._leading:
            with self._reasoner.working():
                self._leading[start, end] = end in self._on_the_way(start, end)
        return self._leading[start, end]

    def _on_the_way(self, start: Formula, end: Formula) -> Iterator[Formula]:
        seen, pending = {start}, [start]
        yield start
        for antecedent in pending:
            rank, normal = self._in_z(antecedent)
            # A world that falsifies no rule keeps every link of a chain that starts in it.
            if rank != 0 or end in normal:
                new = [each for each in self._in_p(antecedent) if each not in seen]
                yield from new
                seen.update(new)
                pending += new

    def _in_z(self, antecedent: Formula) -> tuple[int | None, dict[Formula, None]]:
        """Its rank, and the antecedents that Z infers from it. P derives no others."""
        if antecedent not in self._normal:
            reasoner, found = self._reasoner, self._antecedents
            rank = SystemZ(reasoner).standing(Conditional(antecedent, FALSE)).rank
            if rank is not None:
                found = self._implied(antecedent, reasoner.keeping(rank), found)
            self._normal[antecedent] = rank, dict.fromkeys(found)
        return self._normal[antecedent]

    def _in_p(self, antecedent: Formula) -> list[Formula]:
        if antecedent not in self._derived:
            reasoner, (rank, normal) = self._reasoner, self._in_z(antecedent)
            found, encoding = list(normal), reasoner.encoding
            if self._implied(antecedent, reasoner.possible(), found) != found:
                outside = [-encoding.solver.literal(antecedent)]
                left = encoding.untolerated(reasoner.partition.kept(rank), outside)
                found = self._implied(antecedent, encoding.holding(left), found)
            self._derived[antecedent] = found
        return self._derived[antecedent]

    def _implied(self, case: Formula, holding: list[int], among: list[Formula]) -> list[Formula]:
        solver = self._reasoner.encoding.solver
        # The backbone names one formula for each literal, and two antecedents may share theirs.
        true = set(map(solver.literal, backbone(solver, holding + solver.literals(case), among)))
        return [formula for formula in among if solver.literal(formula) in true]
