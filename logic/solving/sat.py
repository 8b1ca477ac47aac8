"""An incremental SAT solver that takes formulas, by Tseitin's encoding, and keeps the time limit.

A literal is remembered only after the clauses that define it are in place. So an interrupt leaves
at most some clauses about a variable that nothing uses.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count

from amplia.logic.deadline import check_time
from amplia.logic.errors import AmpliaError
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    World,
    atom,
    bottom_up,
    conjuncts,
    opposite,
)

Model = frozenset[int]
"""The literals that are true."""

ALWAYS = 1
"""A literal that is true in every model."""

_PROPAGATIONS_PER_SLICE, _PROPAGATIONS_PER_VARIABLE = 500_000, 50
_FEW_LITERALS = 3


@contextmanager
def solver_needed() -> Iterator[None]:
    """Enclose an import of PySAT, which loading a base and checking a proof do without."""
    try:
        yield
    except ImportError as error:
        raise AmpliaError("this needs a SAT solver: pip install python-sat") from error


def slices(variables: int) -> Iterator[int]:
    """Budgets of propagations. Python sees the time limit and Ctrl-C only between two of them."""
    # Each slice starts over, so slices grow with the problem and with the number that fell short.
    first = _PROPAGATIONS_PER_SLICE + _PROPAGATIONS_PER_VARIABLE * variables
    return count(first, first // 100 + 1)


class Solver:
    """A solver with a literal for each formula that it has been shown."""

    def __init__(self) -> None:
        with solver_needed():
            from amplia.logic.solving.minisat import MiniSat
        self._engine = MiniSat()
        self.add = self._engine.add_clause
        """Add a clause, given as a list of literals."""
        self.add([ALWAYS])
        self.variables = self._declared = 1
        self.atoms: dict[str, int] = {}
        self._literals = {TRUE: ALWAYS, FALSE: -ALWAYS}
        self._gates: dict[tuple[int, ...], int] = {}

    def fresh(self) -> int:
        """A new variable."""
        self.variables += 1
        return self.variables

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all of these are."""
        distinct = set(literals)
        distinct.discard(ALWAYS)
        if len(distinct) < 2:
            return distinct.pop() if distinct else ALWAYS
        if -ALWAYS in distinct:
            return -ALWAYS
        parts = tuple(sorted(distinct))
        gate = self._gates.get(parts)
        if gate is None:
            self.variables = gate = self.variables + 1
            add, closing = self.add, [gate]
            for part in parts:
                add([-gate, part])
                closing.append(-part)
            add(closing)
            self._gates[parts] = gate
        return gate

    def any_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when one of these is."""
        return -self.all_of([-literal for literal in literals])

    def differing(self, one: int, other: int) -> int:
        """A literal that is true exactly when just one of the two is."""
        return self.any_of((self.all_of((one, -other)), self.all_of((-one, other))))

    def literal(self, formula: Formula, setting: Mapping[str, bool] | None = None) -> int:
        """A literal that is true exactly when the formula is, or would be after setting atoms."""
        known = self._literals
        if setting:
            known = {atom(name): ALWAYS if value else -ALWAYS for name, value in setting.items()}
            known |= {TRUE: ALWAYS, FALSE: -ALWAYS}
        elif formula in known:
            return known[formula]
        return self.literal_among(formula, known, self._variable)

    def _variable(self, name: str) -> int:
        variable = self.atoms[name] = self.atoms.get(name) or self.fresh()
        return variable

    def literal_among(
        self, formula: Formula, known: dict[Formula, int], of_atom: Callable[[str], int]
    ) -> int:
        """The same with other literals for atoms. `known` has the constants, and grows."""
        for node in bottom_up(formula, known):
            op, args = node.op, node.args
            if op == "not":
                literal = -known[args[0]]
            elif op == "and":
                literal = self.all_of([known[part] for part in args])
            elif op == "or":
                literal = -self.all_of([-known[part] for part in args])
            elif op == "atom":
                literal = of_atom(node.name)
            elif op == "implies":
                literal = -self.all_of((known[args[0]], -known[args[1]]))
            else:
                literal = -self.differing(known[args[0]], known[args[1]])
            known[node] = literal
        return known[formula]

    def literals(self, formula: Formula) -> list[int]:
        """Literals that are all true exactly when the formula is."""
        return [self.literal(part) for whole in conjuncts(formula) for part in _split(whole)]

    def require(self, formulas: Iterable[Formula]) -> None:
        """Admit only the models in which these formulas are true."""
        for formula in formulas:
            self.add([self.literal(formula)])

    def solve(self, assumptions: Iterable[int] = ()) -> bool:
        """Whether the clauses have a model in which the assumptions hold."""
        distinct = _distinct(assumptions)
        engine = self._engine
        if self._declared < self.variables:
            # A model leaves out variables beyond the last that a clause has mentioned.
            self.add([ALWAYS, self.variables])
            self._declared = self.variables
        budgets = self._budgets()
        while True:
            check_time()
            if (status := engine.solve(distinct, next(budgets))) is not None:
                return status

    def _budgets(self) -> Iterator[int]:
        return slices(self.variables)

    def least(self, assumptions: list[int], model: Model, literals: Sequence[int]) -> Model:
        """Improve a model of the assumptions until it has a minimal set of these literals true."""
        fixed = assumptions + [-literal for literal in literals if literal not in model]
        untried = [literal for literal in literals if literal in model]
        if len(untried) > _FEW_LITERALS:
            forced = set(self.implied(fixed))
            untried = [literal for literal in untried if literal not in forced]
        while untried:
            literal = untried.pop()
            if self.solve([*fixed, -literal]):
                model = self.model()
                fixed += [-other for other in (*untried, literal) if other not in model]
                untried = [other for other in untried if other in model]
        return model

    def minimal_core(self, fixed: list[int], assumptions: list[int]) -> list[int]:
        """After `solve` has failed on both, a minimal failing set of the latter: early ones."""
        core = set(self.core())
        untried = [literal for literal in assumptions if literal in core]
        needed: list[int] = []
        while untried:
            literal = untried.pop()
            if self.solve(fixed + needed + untried):
                needed.append(literal)
            else:
                core = set(self.core())
                untried = [other for other in untried if other in core]
        return needed

    def implied(self, assumptions: Iterable[int]) -> list[int]:
        """Some literals that satisfiable assumptions imply: those that unit propagation finds."""
        return self._engine.propagate(_distinct(assumptions))[1]

    def plainly_refutes(self, assumptions: Iterable[int]) -> bool:
        """Whether unit propagation alone refutes the assumptions. It learns no clause."""
        check_time()
        return not self._engine.propagate(_distinct(assumptions))[0]

    def prefer(self, literals: Sequence[int]) -> None:
        """Try these literals first in the next search. Of two that clash, the later wins."""
        self._engine.set_phases(literals)

    def model(self) -> Model:
        """The model that the last `solve` found."""
        return frozenset(self._engine.get_model())

    def core(self) -> list[int]:
        """Assumptions that suffice for the last `solve` to fail."""
        return self._engine.get_core()

    def world(self, model: Model) -> World:
        """The atoms that are true in a model."""
        return frozenset(name for name, variable in self.atoms.items() if variable in model)

    def pinning(self, world: World) -> list[int]:
        """Assumptions that admit this world alone, in the order of `atoms`."""
        return [variable if name in world else -variable for name, variable in self.atoms.items()]


def _split(formula: Formula) -> Iterable[Formula]:
    """The conjuncts that a negation hides. As a gate they would be propagated in every search."""
    if formula.op == "not":
        inner = formula.args[0]
        if inner.op == "implies":
            return *conjuncts(inner.args[0]), opposite(inner.args[1])
        if inner.op == "or":
            return map(opposite, inner.args)
        if inner.op == "not":
            return conjuncts(inner.args[0])
    return (formula,)


def _distinct(assumptions: Iterable[int]) -> list[int]:
    # Each assumption opens a decision level, even one that already holds.
    distinct = dict.fromkeys(assumptions)
    distinct.pop(ALWAYS, None)
    return list(distinct)
