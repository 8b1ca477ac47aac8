"""A distribution in which the query is less probable than every premise.

Each rule of O keeps the least probability of its premises, so O does not derive the query.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress

from amplia.logic import limits
from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import BadWitness, TooLarge
from amplia.logic.checker.fields import DENOMINATOR_BITS, fields, number, records, scaled
from amplia.logic.checker.verdicts import Verdict
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula, TruthTable, World


class Distribution:
    """Worlds whose probabilities have been confirmed to be positive, and to sum to 1."""

    def __init__(self, cases: Sequence[tuple[World, Fraction]]) -> None:
        scale, self.weights = scaled([probability for _, probability in cases], DENOMINATOR_BITS)
        BadWitness.unless(min(self.weights, default=1) > 0, "a world's probability is not positive")
        BadWitness.unless(sum(self.weights) == scale, "a distribution does not sum to 1")
        self._table = TruthTable.of_worlds(world for world, _ in cases)

    @classmethod
    def read(cls, document: Document, value: object) -> "Distribution":
        """From a certificate's list of `{world, probability}`."""
        cases = records(value, "world probability", "a distribution")
        fits = len(cases) <= limits.DISTRIBUTION_WORLDS
        TooLarge.unless(
            fits, f"a distribution has too many worlds: over {limits.DISTRIBUTION_WORLDS:,}"
        )
        return cls(
            [(document.world(c["world"]), number(c["probability"], "a mass")) for c in cases]
        )

    def truths(self, formula: Formula) -> Iterator[bool]:
        """Whether the formula is true, for each world up to the last in which it is."""
        check_time()
        return map("1".__eq__, f"{self._table[formula]:b}"[::-1])

    def mass(self, formula: Formula) -> int:
        """The formula's probability, times a constant."""
        return sum(compress(self.weights, self.truths(formula)))

    def probability(self, conditional: Conditional) -> Fraction:
        """The conditional probability, which counts as 1 where the antecedent has none."""
        possible = self.mass(conditional.antecedent)
        return Fraction(self.mass(conditional.verified), possible) if possible else Fraction(1)


def confirm(verdict: Verdict, evidence: object) -> None:
    cases = fields(evidence, "kind distribution", "a counter-distribution")["distribution"]
    check_loss(verdict.base, verdict.query, Distribution.read(verdict.document, cases))


def check_loss(
    base: Base, query: Conditional, distribution: Distribution
) -> tuple[Fraction, Fraction]:
    """Confirm that the least premise is more probable than the query, and give the two."""
    least, reached = Fraction(1), distribution.probability(query)
    BadWitness.unless(reached < 1, "the query has probability 1 in the distribution")
    for statement in base.statements:
        least = min(least, distribution.probability(statement.conditional))
        if least <= reached:
            raise BadWitness(f"premise {statement.label[:80]} is no more probable than the query")
    return least, reached
