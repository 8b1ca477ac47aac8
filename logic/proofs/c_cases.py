"""Finding the cases that prove a yes of c: those that the search learnt, less the idle ones."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from amplia.logic.checker.kinds.c_cases import QUERY, FarkasCase, PickSpace, Rival, is_within_limit
from amplia.logic.language.notation import number_json
from amplia.logic.proofs.evidence import Question, ranks_json
from amplia.logic.proofs.record import Json, Record
from amplia.logic.solving.sat import Solver
from amplia.logic.systems.c.search import Rejection, search_penalties

# Dropping every idle case takes a call of the solver for each.
_MOST_CASES_TO_MINIMISE = 100


@dataclass(frozen=True)
class CaseAnalysis:
    """Cases that cover every choice of cheapest worlds."""

    kind: ClassVar = "c-cases"
    cases: list[FarkasCase]

    @property
    def rivals(self) -> list[Rival]:
        """Each rival once."""
        return list(dict.fromkeys(rival for case in self.cases for rival, _ in case.rows))

    @property
    def picks(self) -> list[int]:
        """QUERY, then the premises whose cheapest worlds the cases are about."""
        named = {name for rival in self.rivals for name in (rival.of, rival.start)}
        return sorted({QUERY, *(name for name in named if name is not None)})

    def json(self, question: Question, record: Record) -> Json:
        def labels(premises: frozenset[int] | list[int]) -> list[str]:
            return question.base.labels(sorted(premises))

        picks: dict[int | None, int] = {name: k for k, name in enumerate(self.picks)}
        rivals = {rival: k for k, rival in enumerate(self.rivals)}
        return {
            "ranks": ranks_json(question, record),
            "picks": labels(self.picks[1:]),
            "rivals": [
                {
                    "of": picks.get(rival.of),
                    "same": rival.same,
                    "start": picks.get(rival.start),
                    "true": record.world(atoms_set(rival, True)),
                    "false": record.world(atoms_set(rival, False)),
                    "falsifies": labels(rival.falsified),
                    "inherits": labels(rival.inherited),
                }
                for rival in rivals
            ],
            "cases": [
                {
                    "given": [
                        {"pick": picks[name], "falsifies": labels(premises)}
                        for name, premises in given.items()
                        if premises
                    ],
                    "rows": [
                        {"rival": rivals[rival], "multiplier": number_json(Fraction(multiplier))}
                        for rival, multiplier in rows
                    ],
                }
                for rows, given in self.cases
            ],
        }


def atoms_set(rival: Rival, value: bool) -> frozenset[str]:
    """The atoms to which a rival gives this value."""
    return frozenset(name for name, its in rival.setting.items() if its == value)


def find(question: Question) -> CaseAnalysis | None:
    cases = search_penalties(question.reasoner, question.query)
    if isinstance(cases, Rejection):
        return None
    found = CaseAnalysis(cases)
    if len(cases) <= _MOST_CASES_TO_MINIMISE:
        found = CaseAnalysis(_needed(question, found))
    return found if is_within_limit(question.base, len(found.picks) + len(found.rivals)) else None


def _needed(question: Question, found: CaseAnalysis) -> list[FarkasCase]:
    infinite = frozenset(question.reasoner.partition.infinite)
    space, solver = PickSpace(question.base, question.query, infinite, found.picks), Solver()
    solver.require(space.picked())
    # The late cases are the more general, so they are the last to be dropped.
    outside = {-solver.literal(space.region(case)): case for case in reversed(found.cases)}
    solver.solve(outside)
    return [outside[literal] for literal in solver.minimal_core([], list(outside))]
