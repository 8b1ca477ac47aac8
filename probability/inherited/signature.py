"""Posing parts of one base to the solvers, with the declarations that each part needs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, atoms_of, subformulas
from amplia.logic.solving.encoding import Encoding
from amplia.probability.tight.search.program import Program, program_of
from amplia.probability.variables import Variables

T = TypeVar("T")
_FEW_STATEMENTS, _MOST_REMEMBERED = 40, 10_000


class Signature(Variables):
    """The variables of a base. Any thread may use it."""

    def __init__(self, base: Base) -> None:
        super().__init__(base)
        self._declarations = {f'"{s.declares.name}"': s for s in base.statements if s.declares}
        self._remembered: dict[object, Any] = {}

    def of_atoms(self, names: Iterable[str]) -> list[str]:
        """The variables of these atoms."""
        return list(dict.fromkeys(map(self.of_atom, names) if self._declarations else names))

    def declarations(self, names: Iterable[str]) -> list[Statement]:
        """Those of the attributes that these atoms compare."""
        variables = self.of_atoms(names) if self._declarations else []
        return [self._declarations[each] for each in variables if each in self._declarations]

    def encoding(self, defaults: Iterable[Conditional], *others: Formula) -> Encoding:
        """The defaults in a solver, which knows the attributes of the other formulas too."""
        encoding = Encoding(Base(tuple(Statement("", default) for default in defaults)))
        names = [*encoding.solver.atoms, *atoms_of(others)]
        encoding.solver.require(each.conditional.material for each in self.declarations(names))
        return encoding

    def program(self, statements: Sequence[Statement], names: Iterable[str]) -> Program:
        """The statements' program, for goals over these atoms, which include the statements'."""
        base = Base((*statements, *self.declarations(sorted(names))))
        if len(statements) > _FEW_STATEMENTS:  # Queries then share what it has found.
            return program_of(base)
        return Program(base, range(len(base.statements)))

    def remembered(
        self, find: Callable[[], T], asked: Sequence[Formula], statements: Sequence[Statement]
    ) -> T:
        """What is found of some statements, if it does not depend on the names of plain atoms.

        A large base repeats a few small patterns, and each is then solved once.
        """
        if len(statements) > _FEW_STATEMENTS:
            return find()
        formulas = [*asked, *(side for each in statements for side in each.conditional.sides)]
        places = {node: place for place, node in enumerate(subformulas(formulas))}
        pattern = (
            find.__qualname__,
            *((n.op, n.name * n.name.startswith('"'), *map(places.get, n.args)) for n in places),
            *map(places.get, formulas),
            *((each.lower, each.upper) for each in statements),
        )
        found: T | None = self._remembered.get(pattern)
        if found is None:
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered = {}
            found = self._remembered[pattern] = find()
        return found
