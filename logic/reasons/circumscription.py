"""The most normal worlds for each setting of some fixed atoms: prioritised circumscription.

The method is counterexample-guided refinement. The solver proposes a world, and a second solver
looks for a better one with the same fixed atoms. If a change of some other atoms gives one, a
clause rules out every world that the same change improves. So a few clauses often describe the
most normal worlds of all settings at once, and no setting is ever listed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import FALSE, TRUE, Formula, World, atom, atoms_of
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.systems.z import RankOrder

Check = Callable[[Model], bool]
"""Accepts a model, or adds a clause that rules it out."""


class RefiningSolver(Solver):
    """A solver whose models also pass some checks."""

    def __init__(self) -> None:
        super().__init__()
        self._checks: Sequence[Check] = ()
        self._accepted: Model = frozenset()

    @contextmanager
    def checking(self, *checks: Check) -> Iterator[None]:
        """Use these checks, and no others, within a block. A check may solve under its own."""
        outer, self._checks = self._checks, checks
        try:
            yield
        finally:
            self._checks = outer

    def solve(self, assumptions: Iterable[int] = ()) -> bool:
        assumptions = list(assumptions)
        while super().solve(assumptions):
            model = super().model()
            if all(check(model) for check in self._checks):
                self._accepted = model
                return True
        return False

    def model(self) -> Model:
        return self._accepted


class WorldTerm:
    """A world whose atoms are literals of a solver, with a literal for each falsified premise."""

    def __init__(self, solver: Solver, atoms: dict[str, int], falsifying: list[int]) -> None:
        self._solver, self.atoms, self.falsifying = solver, atoms, falsifying
        self._known = {TRUE: ALWAYS, FALSE: -ALWAYS}

    def literal(self, formula: Formula) -> int:
        """A literal that is true where the formula is. An atom that the world lacks is false."""
        return self._solver.literal_among(formula, self._known, self._of_atom)

    def _of_atom(self, name: str) -> int:
        return self.atoms.get(name, -ALWAYS)

    def world(self, model: Model) -> World:
        """The atoms that are true in a model."""
        return frozenset(name for name, literal in self.atoms.items() if literal in model)

    def pinning(self, world: World, names: Iterable[str] | None = None) -> list[int]:
        """Assumptions that give these atoms, or all, their values in a world."""
        atoms = self.atoms
        return [atoms[n] if n in world else -atoms[n] for n in (atoms if names is None else names)]


class Circumscription:
    """The possible worlds of a case within one solver, and which of them are most normal.

    The worlds have the atoms of the base and the case, the fixed ones, and any `others`. With
    `prevails`, a world beats another only if each premise that it newly falsifies gives way to one
    that it mends and that prevails over it. Each such premise must be of higher rank.
    """

    def __init__(
        self,
        solver: Solver,
        order: RankOrder,
        fixed: Mapping[str, int],
        case: Formula = TRUE,
        others: Sequence[str] = (),
        prevails: Callable[[int, int], bool] | None = None,
    ) -> None:
        self.solver, self.fixed = solver, fixed
        self._order, self._case, self._prevails = order, case, prevails
        self._ranked: RankedBase = order.ranked
        self._base, self._infinite = order.ranked.base, set(order.ranked.partition.infinite)
        self._names = list(dict.fromkeys([*self._base.atoms, *atoms_of([case]), *fixed, *others]))
        self._held: list[WorldTerm] = []
        self._unbeaten: set[World] = set()
        self._above: dict[int, set[int]] = {}
        """For premises, those that have been found to prevail over them."""

    def possible_world(self) -> WorldTerm:
        """A new term for any possible world of the case."""
        solver, fixed = self.solver, self.fixed
        term = WorldTerm(solver, {n: fixed.get(n) or solver.fresh() for n in self._names}, [])
        for index, statement in enumerate(self._base.statements):
            check_time()
            falsified = term.literal(statement.conditional.falsified)
            if index in self._infinite:
                solver.add([-falsified])
            term.falsifying.append(-ALWAYS if index in self._infinite else falsified)
        solver.add([term.literal(self._case)])
        return term

    def normal_world(self) -> WorldTerm:
        """A new term for a world that `check` holds to be most normal for its fixed atoms."""
        self._held.append(term := self.possible_world())
        return term

    def check(self, model: Model) -> bool:
        """Whether nothing beats those worlds."""
        for world in (term.world(model) for term in self._held):
            if world in self._unbeaten:
                continue
            if (better := self.better(world)) is None:
                self._unbeaten.add(world)
                continue
            setting = self.setting(world, better)
            for term in self._held:
                changed, is_possible, touched = self.changed(term, setting)
                self.solver.add([-is_possible, -self.beats(changed, term, touched)])
            return False
        return True

    def forget_unbeaten(self) -> None:
        """Check each world anew, since more premises prevail than did."""
        self._unbeaten.clear()

    def setting(self, world: World, other: World) -> dict[str, int]:
        """The constants that turn one world into another. They set an attribute as a whole."""
        groups, differing = self._base.atoms_by_subject, sorted(world ^ other)
        subjects = dict.fromkeys(map(subject_of, differing))
        names = [*differing, *(name for subject in subjects for name in groups.get(subject, ()))]
        return {name: ALWAYS if name in other else -ALWAYS for name in names}

    def changed(
        self, term: WorldTerm, setting: Mapping[str, int]
    ) -> tuple[WorldTerm, int, list[int]]:
        """A term with some atoms replaced, whether it is possible, and what may differ in it."""
        changed = WorldTerm(self.solver, {**term.atoms, **setting}, term.falsifying.copy())
        touched = sorted({i for name in setting for i in self._base.mentions.get(name, ())})
        for index in touched:
            check_time()
            falsified = self._base.statements[index].conditional.falsified
            changed.falsifying[index] = changed.literal(falsified)
        kept = (-changed.falsifying[index] for index in touched if index in self._infinite)
        is_possible = self.solver.all_of([changed.literal(self._case), *kept])
        return changed, is_possible, [index for index in touched if index not in self._infinite]

    def beats(self, one: WorldTerm, other: WorldTerm, touched: Iterable[int] | None = None) -> int:
        """A literal for one possible world beating another, as far as priorities are known."""
        solver, ours, theirs = self.solver, one.falsifying, other.falsifying
        differing = self._ranked.partition.rank_of if touched is None else touched
        differing = [index for index in differing if ours[index] != theirs[index]]
        demands = [self._order.beats(solver, ours, theirs, differing)]
        for index in differing if self._prevails else ():
            mended = (solver.all_of([theirs[i], -ours[i]]) for i in self._above.get(index, ()))
            demands.append(solver.any_of([-ours[index], theirs[index], *mended]))
        return solver.all_of(demands)

    def falsified(self, term: WorldTerm, model: Model) -> set[int]:
        """The premises that a term's world falsifies in a model."""
        return {index for index, literal in enumerate(term.falsifying) if literal in model}

    def better(self, world: World, goal: Formula | None = None) -> World | None:
        """A nearest world that beats this one, and has the same fixed atoms.

        With a `goal`, it is true in that world, which newly falsifies as little as it can.
        """
        solver, given, rival, beating = self._contest
        asking, unchanged = solver.fresh(), rival.pinning(world)
        assumptions = [asking, *given.pinning(world), beating, rival.literal(goal or TRUE)]
        solver.prefer([-asking, *unchanged])

        def is_firm(model: Model) -> bool:
            before, after = self.falsified(given, model), self.falsified(rival, model)
            for lost in sorted(after - before):
                if not self._has_victor(lost, before - after):
                    assert self._prevails
                    victors = [index for index in before if self._prevails(index, lost)]
                    mended = [-rival.falsifying[index] for index in victors]
                    solver.add([-rival.falsifying[lost], *mended, -asking])
                    return False
            return True

        with solver.checking(*[is_firm] * bool(self._prevails)):
            if not solver.solve(assumptions):
                return None
            model = solver.model()
            if goal is not None:
                pairs = zip(rival.falsifying, given.falsifying, strict=True)
                new = [after for after, before in pairs if before not in model]
                model = solver.least(assumptions, model, new)
                assumptions += [-literal for literal in new if literal not in model]
            return rival.world(solver.least(assumptions, model, [-each for each in unchanged]))

    def _has_victor(self, lost: int, mended: set[int]) -> bool:
        assert self._prevails
        known = self._above.setdefault(lost, set())
        if known.isdisjoint(mended):
            known.update(next(([i] for i in sorted(mended) if self._prevails(i, lost)), ()))
        return not known.isdisjoint(mended)

    @cached
    def _contest(self) -> tuple[RefiningSolver, WorldTerm, WorldTerm, int]:
        solver = RefiningSolver()
        fixed = {name: solver.literal(atom(name)) for name in self.fixed}
        worlds = Circumscription(solver, self._order, fixed, self._case, self._names)
        given, rival = worlds.possible_world(), worlds.possible_world()
        return solver, given, rival, worlds.beats(rival, given)
