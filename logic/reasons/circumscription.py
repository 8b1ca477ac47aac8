"""The most normal worlds for each setting of some fixed atoms: prioritised circumscription.

The method is counterexample-guided refinement. The solver proposes a world, and a second solver
looks for a better one with the same fixed atoms. If a change of some other atoms gives one, a
clause rules out every world that the same change improves. So a few clauses often describe the
most normal worlds of all settings at once, and no setting is ever listed.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter

from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import FALSE, TRUE, Formula, World, atoms_of, disj
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.systems.z import RankOrder

Check = Callable[[Model], bool]
"""Accepts a model, or adds a clause that rules it out."""
Prevails = Callable[[int, int], bool]
"""Whether one premise has priority over another, which then has a lower rank."""
_GROWTH = 3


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

    def falsified(self, model: Model) -> set[int]:
        """The premises that it falsifies in a model."""
        return {index for index, literal in enumerate(self.falsifying) if literal in model}

    def pinning(self, world: World, names: Iterable[str] | None = None) -> list[int]:
        """Assumptions that give these atoms, or all, their values in a world."""
        atoms = self.atoms
        return [atoms[n] if n in world else -atoms[n] for n in (atoms if names is None else names)]


def possible_world(solver: Solver, ranked: RankedBase, atoms: dict[str, int]) -> WorldTerm:
    """A term with these literals for its atoms, which falsifies no premise of infinite rank."""
    term, finite = WorldTerm(solver, atoms, []), ranked.partition.rank_of
    for index, statement in enumerate(ranked.base.statements):
        check_time()
        falsified = term.literal(statement.conditional.falsified)
        if index not in finite:
            solver.add([-falsified])
        term.falsifying.append(falsified if index in finite else -ALWAYS)
    return term


class Contest:
    """Finds a world that beats a given one. Use it inside `working`."""

    def __init__(self, order: RankOrder) -> None:
        self._solver = solver = RefiningSolver()
        ranked = order.ranked
        self._given, self._rival = (
            possible_world(solver, ranked, {name: solver.fresh() for name in ranked.base.atoms})
            for _ in range(2)
        )
        finite = list(ranked.partition.rank_of)
        solver.add([order.beats(solver, self._rival.falsifying, self._given.falsifying, finite)])
        self._room = _GROWTH * solver.variables + 1_000

    @classmethod
    def of(cls, order: RankOrder) -> "Contest":
        """That of a system. It is kept with the base's solver, and dropped with it."""
        kept, key = order.ranked.encoding.companions, (cls, order.name)
        if key not in kept or kept[key]._solver.variables > kept[key]._room:
            kept[key] = cls(order)
        found: Contest = kept[key]
        return found

    def better(
        self,
        world: World,
        fixed: Collection[str],
        case: Formula,
        prevails: Prevails | None = None,
        is_sparing: bool = False,
    ) -> World | None:
        """A nearest world of the case that beats this one, and has the same fixed atoms.

        With `prevails`, each premise that it newly falsifies must give way to one that it mends.
        If it `is_sparing`, it newly falsifies as little as it can.
        """
        solver, given, rival = self._solver, self._given, self._rival
        for name in (*atoms_of([case]), *fixed):
            rival.atoms[name] = rival.atoms.get(name) or solver.fresh()
        asking, unchanged = solver.fresh(), rival.pinning(world)
        assumptions = [asking, *given.pinning(world), *rival.pinning(world, fixed)]
        assumptions.append(rival.literal(case))
        solver.prefer([-asking, *unchanged])

        def is_firm(model: Model) -> bool:
            assert prevails
            before, after = given.falsified(model), rival.falsified(model)
            for lost in sorted(after - before):
                if not any(prevails(index, lost) for index in sorted(before - after)):
                    mended = (-rival.falsifying[i] for i in before if prevails(i, lost))
                    solver.add([-asking, -rival.falsifying[lost], *mended])
                    return False
            return True

        with solver.checking(*[is_firm] * bool(prevails)):
            if not solver.solve(assumptions):
                return None
            model = solver.model()
            if is_sparing:
                pairs = zip(rival.falsifying, given.falsifying, strict=True)
                new = [after for after, before in pairs if before not in model]
                model = solver.least(assumptions, model, new)
                assumptions += [-literal for literal in new if literal not in model]
            model = solver.least(assumptions, model, [-each for each in unchanged])
        return rival.world(model) | world.difference(rival.atoms)


class Circumscription:
    """The possible worlds of a case within one solver, and which of them are most normal.

    The worlds have the atoms of the base and the case, the fixed ones, and any `others`. With
    `prevails`, a world beats another only firmly, as in a `Contest`.
    """

    def __init__(
        self,
        solver: Solver,
        order: RankOrder,
        fixed: Mapping[str, int],
        case: Formula = TRUE,
        others: Sequence[str] = (),
        prevails: Prevails | None = None,
    ) -> None:
        self.solver, self.fixed = solver, fixed
        self._order, self._case, self._prevails = order, case, prevails
        self._ranked, self._base = order.ranked, order.ranked.base
        self._names = list(dict.fromkeys([*self._base.atoms, *atoms_of([case]), *fixed, *others]))
        self._held: list[WorldTerm] = []
        self._unbeaten: set[World] = set()
        self._closed: set[frozenset[tuple[str, int]]] = set()
        self._above: dict[int, set[int]] = {}
        """For premises, those that have been found to prevail over them."""

    def possible_world(self) -> WorldTerm:
        """A new term for any possible world of the case."""
        atoms = {name: self.fixed.get(name) or self.solver.fresh() for name in self._names}
        term = possible_world(self.solver, self._ranked, atoms)
        self.solver.add([term.literal(self._case)])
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
            with self._ranked.working():
                noting = self._noting if self._prevails else None
                better = Contest.of(self._order).better(world, self.fixed, self._case, noting)
            if better is None:
                self._unbeaten.add(world)
                continue
            setting = self.setting(world, better)
            rest = {name: value for name, value in setting.items() if name not in self._supports}
            is_cascade = len(setting) > len(rest) + 1
            if is_cascade and (key := frozenset(rest.items())) not in self._closed:
                self._closed.add(key)
                for term in self._held:
                    self._rule_out(term, self.closure(term, rest))
            for term in self._held:
                self._rule_out(term, setting)
            return False
        return True

    def _rule_out(self, term: WorldTerm, setting: Mapping[str, int]) -> None:
        changed, is_possible, touched = self.changed(term, setting)
        self.solver.add([-is_possible, -self.beats(changed, term, touched)])

    def _noting(self, winner: int, loser: int) -> bool:
        assert self._prevails
        if found := self._prevails(winner, loser):
            self._above.setdefault(loser, set()).add(winner)
        return found

    def forget_unbeaten(self) -> None:
        """Check each world anew, since more premises prevail than did."""
        self._unbeaten.clear()

    def closure(self, term: WorldTerm, setting: dict[str, int]) -> dict[str, int]:
        """The setting, with each atom that only strict rules give false unless one of them does.

        Leaving a class means leaving its subclasses, in too many ways to rule out one by one.
        """
        closed = WorldTerm(self.solver, term.atoms | setting, [])
        for name, support in self._supports.items():
            closed.atoms[name] = closed.literal(support)
        return setting | {name: closed.atoms[name] for name in self._supports}

    @cached
    def _supports(self) -> dict[str, Formula]:
        """Those atoms, each after the ones that it rests on, with what gives it."""
        rules = [
            s.strict.args for s in self._base.statements if s.strict and s.strict.op == "implies"
        ]
        others = {*self.fixed, *atoms_of(s.conditional.consequent for s in self._base.statements)}
        conditions: dict[str, list[Formula]] = {}
        for condition, result in rules:
            if result.op == "atom" and result.name not in others:
                conditions.setdefault(result.name, []).append(condition)
        try:
            order = TopologicalSorter({name: atoms_of(own) for name, own in conditions.items()})
            return {n: disj(*conditions[n]) for n in order.static_order() if n in conditions}
        except CycleError:
            return {}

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
        finite = self._ranked.partition.rank_of
        kept = (-changed.falsifying[index] for index in touched if index not in finite)
        is_possible = self.solver.all_of([changed.literal(self._case), *kept])
        return changed, is_possible, [index for index in touched if index in finite]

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
