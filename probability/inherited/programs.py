"""The greatest probability of a goal under one choice, from the tight program of its extract."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import TRUE, Formula, World, atom, opposite
from amplia.probability.checker.constraints import ENDS, End
from amplia.probability.inherited.choices import Choices, Rules
from amplia.probability.inherited.locality import Extract, Locality, without
from amplia.probability.inherited.premises import Premise
from amplia.probability.inherited.signature import Signature
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.program import Interval

_LONG_FRACTION = 2**200
_SAMPLES = Fraction(0), Fraction(1, 2), Fraction(1)


class _Solution(NamedTuple):
    """A maximum, and the limits that have multipliers, by the positions of their statements."""

    value: Fraction
    limits: list[tuple[int, End]]

    @classmethod
    def of(cls, maximum: Maximum) -> "_Solution":
        return cls(maximum.value, [(each.premise, each.end) for each in maximum.multipliers])


@dataclass(frozen=True, eq=False, repr=False)
class Ceiling:
    """The greatest probability of a goal, with the uncertain premises that keep it so low."""

    value: Fraction
    premises: list[Premise]
    behind: list["Ceiling"]
    """Those of a link, where they count."""
    assumes: bool
    """Whether it rests on any assumption."""
    atoms: frozenset[str]
    """Those of its extract."""

    @classmethod
    def of(
        cls, found: _Solution, extract: Extract, premises: list[Premise], link: Sequence["Ceiling"]
    ) -> "Ceiling":
        """From the program of these premises, and last of a link's interval."""
        used = [premises[index] for index, _ in found.limits if index < len(premises)]
        behind = [link[ENDS.index(end)] for index, end in found.limits if index == len(premises)]
        if found.value < 1:
            # A certain limit has no multiplier that would tell whether it counts.
            behind += (each for each in link if not each.value)
        assumes = any(each.role != "stated" for each in used) or any(b.assumes for b in behind)
        return cls(found.value, used, behind, assumes, extract.atoms)

    def grounds(self) -> Iterator[Premise]:
        """The premises, here and behind the links."""
        seen, pending = {self}, [self]
        for ceiling in pending:
            yield from ceiling.premises
            pending += (each for each in ceiling.behind if each not in seen)
            seen.update(ceiling.behind)


Ceilings = tuple[Ceiling, ...]
"""Two of them: of a formula's opposite, and of the formula."""


def ends_of(ceilings: Ceilings) -> tuple[Fraction, Fraction]:
    """The formula's least and greatest probability."""
    return 1 - ceilings[0].value, ceilings[1].value


class Programs:
    """Some premises, with the choices that their known conflicts leave. Any thread may use it."""

    def __init__(
        self, premises: Sequence[Premise], given: Formula, signature: Signature, choices: Choices
    ) -> None:
        self.premises = without(premises, frozenset(choices.dropped))
        self.given, self.signature, self.choices = given, signature, choices
        self._known: dict[tuple[Formula, Rules], Ceilings] = {}

    @cached
    def locality(self) -> Locality:
        """The extracts."""
        constraining = [premise for premise in self.premises if premise.constrains]
        return Locality(constraining, self.given, self.signature, self.choices)

    def ceilings(self, formula: Formula, left_out: Rules) -> Ceilings:
        """Both ends for a formula, given the case, under a choice that leaves the case possible."""
        if formula.op == "not":
            return self.ceilings(opposite(formula), left_out)[::-1]
        extract, waiting = self.locality.around(formula), []
        first = key = formula, left_out & extract.tied
        while key not in self._known:
            waiting.append((key, extract))
            if extract.link is None:
                break
            name, extract = extract.link
            key = atom(name), left_out & extract.tied
        for key, extract in reversed(waiting):
            premises, link = without(extract.premises, key[1]), self._link(extract, key[1])
            found = self._ends(Conditional(self.given, key[0]), extract, premises, link)
            self._known[key] = tuple(Ceiling.of(each, extract, premises, link) for each in found)
        return self._known[first]

    def possibility(
        self, formula: Formula, extract: Extract, left_out: Rules
    ) -> tuple[Ceiling, list[World]]:
        """1 and the worlds of a distribution in which the formula is possible, or else 0."""
        premises, link = without(extract.premises, left_out), self._link(extract, left_out)
        statements = _statements(extract, premises, ends_of(link) if link else ())
        found = self.signature.program(statements, extract.atoms).maximum(
            Conditional(formula, TRUE)
        )
        return Ceiling.of(_Solution.of(found), extract, premises, link), list(found.masses)

    def _link(self, extract: Extract, left_out: Rules) -> Ceilings:
        return self.ceilings(atom(extract.link[0]), left_out) if extract.link else ()

    def _ends(
        self, query: Conditional, extract: Extract, premises: list[Premise], link: Ceilings
    ) -> list[_Solution]:
        """Fractions grow along a chain, and exact pivots on long ones are slow.

        But each maximum is concave in the link's probability. So if three points of it lie on a
        line, it is that line, and the multipliers of the middle one hold all along.
        """
        limits = ends_of(link) if link else ()
        if any(limit.denominator > _LONG_FRACTION for limit in limits):
            samples = (self._solved(query, extract, premises, (x, x)) for x in _SAMPLES)
            lines = list(zip(*samples, strict=True))
            if all(a.value + c.value == 2 * b.value for a, b, c in lines):
                rises = [c.value - a.value for a, _, c in lines]
                return [
                    b._replace(value=a.value + rise * limits[rise > 0])
                    for (a, b, _), rise in zip(lines, rises, strict=True)
                ]
        return self._solved(query, extract, premises, limits)

    def _solved(
        self,
        query: Conditional,
        extract: Extract,
        premises: list[Premise],
        limits: Sequence[Fraction],
    ) -> list[_Solution]:
        statements = _statements(extract, premises, limits)

        def solve() -> list[_Solution]:
            found = self.signature.program(statements, extract.atoms).interval(query)
            assert isinstance(found, Interval)
            return [_Solution.of(found.maxima[end]) for end in ENDS]

        return self.signature.remembered(solve, query.sides, statements)


def _statements(
    extract: Extract, premises: list[Premise], limits: Sequence[Fraction]
) -> list[Statement]:
    statements = [premise.statement for premise in premises]
    if extract.link:
        link = Conditional(TRUE, atom(extract.link[0]))
        statements.append(Statement("", link, limits[0], limits[1]))
    return statements
