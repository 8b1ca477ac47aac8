"""Deciding strict preservation, by a parametric sweep of the threshold t.

At a sample t, the linear program either breaks the rule, or its basis gives multipliers that are
polynomials in t. The next sample is one where no such piece holds yet. It is a root of no earlier
polynomial, so its basis is new, and there are only finitely many.

Mass on a world that does not verify the query cannot raise the query's probability. So the premises
that the z-algorithm ranks with such worlds can be met afterwards, and only the others matter. If
these are few, the sweep decides. If they are many, the search for a loss is incomplete: at a low
threshold, a little mass on a verifying world meets a premise and hardly disturbs the rest.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from amplia.logic import limits
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, TruthTable, World, neg
from amplia.logic.proofs.record import Json
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.encoding import Encoding
from amplia.probability.checker.preservation import (
    THRESHOLD,
    THRESHOLD_RING,
    uncovered_threshold,
)
from amplia.probability.tight.formulas.listed import OptimalBasis, WorldColumns, optimal_basis
from amplia.probability.tight.formulas.parametric import (
    Dual,
    ParametricProgram,
    case_text,
    polynomial_json,
)


class Loss(NamedTuple):
    """Masses that give some premises at least the threshold, and the query less."""

    threshold: Fraction
    masses: dict[World, Fraction]


class Sweep:
    """The query under some defaults of a base, in the worlds where `certain` holds."""

    def __init__(
        self,
        base: Base,
        premises: Sequence[int],
        query: Conditional,
        certain: Sequence[Formula],
        most_columns: int | None = None,
    ) -> None:
        """With `most_columns`, a loss may be missed, so only `loss_at` can be used."""
        self._statements = [base.statements[index] for index in premises]
        self._columns = WorldColumns.of(
            [s.conditional for s in self._statements], query.contrary, certain, most_columns
        )

    def loss_at(self, threshold: Fraction) -> Loss | None:
        """What breaks the rule at this threshold, if anything does."""
        return self._loss(self._basis(threshold), threshold)

    def decide(self) -> Loss | list[Json]:
        """What breaks the rule, or the pieces of a certificate that nothing does."""
        leasts = [THRESHOLD] * len(self._statements)
        program = ParametricProgram(THRESHOLD_RING, leasts, self._columns.signs)
        pieces: list[Dual] = []
        while (threshold := uncovered_threshold([each.required for each in pieces])) is not None:
            basis = self._basis(threshold)
            if loss := self._loss(basis, threshold):
                return loss
            best = program.dual(basis, [threshold])
            pieces.append(
                program.bounding(best.multipliers, (1 - THRESHOLD) * best.scale, best.scale)
            )
            if not all(condition.holds_at([threshold]) for condition in pieces[-1].required):
                raise ArithmeticError("the multipliers of a basis fail at its own threshold")
        return list(map(self._json, pieces))

    def _basis(self, threshold: Fraction) -> OptimalBasis:
        return optimal_basis([threshold] * len(self._statements), self._columns.signs)

    def _loss(self, basis: OptimalBasis, threshold: Fraction) -> Loss | None:
        if basis.value is None or basis.value <= 1 - threshold:
            return None
        return Loss(threshold, {self._columns.worlds[j]: mass for j, mass in basis.masses.items()})

    def _json(self, piece: Dual) -> Json:
        return {
            "premises": [self._statements[row].label for row in piece.multipliers],
            "multipliers": list(map(polynomial_json, piece.multipliers.values())),
            "scale": polynomial_json(piece.scale),
            "cases": list(map(case_text, piece.cases)),
        }


_THRESHOLDS = [Fraction(9, 10), Fraction(1, 2), *(Fraction(1, 10**n) for n in (1, 2, 4, 8))]
_MOST_PASSES, _MOST_FITTING, _MOST_COLUMNS = 12, 64, 150
_Cases = list[tuple[World, Fraction]]
_Verifiers = list[tuple[World, list[int]]]
"""Worlds, each with premises that it verifies."""


class PreservationSearch:
    """One query in a base of defaults. A loss is given as worlds with their probabilities."""

    def __init__(self, base: Base, query: Conditional) -> None:
        self._base, self._query = base, query
        self._certain = [statement.strict for statement in base.statements if statement.strict]
        unverified = Statement.of_strict("", neg(query.verified))
        partition = Reasoner(Base((*base.statements, unverified))).partition
        self._ranked = [each for level in reversed(partition.witnesses) for each in level]
        self.core = [
            index for index in partition.infinite[:-1] if not base.statements[index].strict
        ]
        """The defaults that bear on the query."""

    def sweep(self, defaults: Sequence[int]) -> Loss | list[Json]:
        """Decide the query from these few defaults, and the strict premises."""
        return Sweep(self._base, defaults, self._query, self._certain).decide()

    def decide(self) -> tuple[_Cases | None, list[Json] | None]:
        """A loss, or the evidence that there is none. Only a large core can leave both open."""
        if len(self.core) > limits.PRESERVATION_PREMISES:
            return next(map(self._completed, self._losses()), None), None
        found = self.sweep(self.core)
        return (self._completed(found), None) if isinstance(found, Loss) else (None, found)

    def _completed(self, loss: Loss) -> _Cases:
        """A world of one rank falsifies only premises of lower ranks, so one pass is enough."""
        masses = _FoundMasses(self._base, loss, self._ranked)
        masses.meet(excess=1)
        total = sum(masses.by_world.values())
        cases = [(world, mass / total) for world, mass in masses.by_world.items()]
        return sorted(cases, key=lambda case: (-case[1], sorted(case[0])))

    def _losses(self) -> Iterator[Loss]:
        """Break the rule for the premises verified only with the query, and meet the rest."""
        encoding = Encoding(self._base)
        solver = encoding.solver
        solver.require(self._certain)
        live, inside = self._verifiable(encoding)
        outside = encoding.tolerated(live, [-solver.literal(self._query.verified)])
        fitting = set(live).difference(index for _, verified in outside for index in verified)
        verifiers = [(solver.world(model), verified) for model, verified in outside]
        verifiers += [(world, [i for i in verified if i in fitting]) for world, verified in inside]
        for start in filter(None, self._starts(encoding, live, sorted(fitting))):
            masses = _FoundMasses(self._base, start, verifiers)
            # With twice the mass that is missing, a later disturbance need not start another pass.
            is_met = any(not masses.meet(excess=2) for _ in range(_MOST_PASSES))
            if is_met and masses.shortfall(self._query) > 0:
                yield Loss(start.threshold, masses.by_world)

    def _verifiable(self, encoding: Encoding) -> tuple[list[int], _Verifiers]:
        """The core's premises that a world can verify, and such worlds.

        No mass may falsify any of the others, so the solver is told to rule that out.
        """
        solver, live = encoding.solver, self.core
        while True:
            found = encoding.tolerated(live, [])
            verifiable = {index for _, verified in found for index in verified}
            if len(verifiable) == len(live):
                return live, [(solver.world(model), verified) for model, verified in found]
            solver.require(self._material(index for index in live if index not in verifiable))
            live = sorted(verifiable)

    def _starts(
        self, encoding: Encoding, live: list[int], fitting: list[int]
    ) -> Iterable[Loss | None]:
        """For falling thresholds, what breaks the rule if only the fitting premises count."""
        solver = encoding.solver
        exception = solver.literals(self._query.falsified)
        for spared in (live, fitting):
            if solver.solve([*exception, *encoding.holding(spared)]):
                masses = {solver.world(solver.model()): Fraction(1)}
                return [Loss(threshold, masses) for threshold in _THRESHOLDS]
        if len(fitting) > _MOST_FITTING:
            return []
        certain = [*self._certain, *self._material(sorted(set(self.core).difference(live)))]
        sweep = Sweep(self._base, fitting, self._query, certain, _MOST_COLUMNS)
        return map(sweep.loss_at, _THRESHOLDS)

    def _material(self, premises: Iterable[int]) -> list[Formula]:
        return [self._base.statements[index].conditional.material for index in premises]


class _FoundMasses:
    """Masses that grow on the verifiers until their premises reach the threshold."""

    def __init__(self, base: Base, start: Loss, verifiers: _Verifiers) -> None:
        self._statements, self._threshold = base.statements, start.threshold
        self._verifiers = verifiers
        worlds = list(dict.fromkeys([*start.masses, *(world for world, _ in verifiers)]))
        self._table = TruthTable.of_worlds(worlds)
        self._bits = {world: 1 << bit for bit, world in enumerate(worlds)}
        self.by_world = dict(start.masses)

    def shortfall(self, conditional: Conditional) -> Fraction:
        """The verifying mass that the conditional lacks for the threshold."""
        check_time()
        verified, falsified = (
            sum(mass for world, mass in self.by_world.items() if worlds & self._bits[world])
            for worlds in (self._table[conditional.verified], self._table[conditional.falsified])
        )
        return falsified * self._threshold / (1 - self._threshold) - verified

    def meet(self, excess: int) -> bool:
        """Give each verifier this multiple of what its premises lack. Say whether any did lack."""
        has_grown = False
        for world, premises in self._verifiers:
            lacks = (self.shortfall(self._statements[index].conditional) for index in premises)
            if (lack := max(lacks, default=0)) > 0:
                self.by_world[world] = self.by_world.get(world, 0) + excess * Fraction(lack)
                has_grown = True
        return has_grown
