"""Atoms and attributes as discrete variables. This needs only the standard library."""

from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import Comparison, comparison_of
from amplia.logic.language.formula import Formula, World, atoms_of
from amplia.logic.language.notation import KB

Scope = tuple[str, ...]
"""Variables in sorted order, so that tables over two scopes line up without being transposed."""


class States:
    """A plain atom is a variable whose states are false and true.

    An attribute is one variable, with a state for each value or cell. So its declaration holds in
    every state, and needs no table.
    """

    def __init__(self, base: Base) -> None:
        self._states: dict[str, int] = {}
        self._spans: dict[str, dict[str, range]] = {}
        """For each attribute, the states in which each of its atoms is true."""
        for name, attribute in base.attributes.items():
            if isinstance(attribute, Categorical):
                count = len(attribute.values)
                spans = {
                    Comparison(name, "=", value).name: range(state, state + 1)
                    for state, value in enumerate(attribute.values)
                }
            else:
                above = attribute.cells
                count, spans = max(above.values(), default=0) + 1, {}
                for (value, relation), state in above.items():
                    spans[Comparison(name, relation, value).name] = range(state, count)
                    if relation == ">=" and (value, ">") in above:
                        spans[Comparison(name, "=", value).name] = range(state, state + 1)
            # The quotation marks keep it apart from any atom.
            self._states[f'"{name}"'], self._spans[f'"{name}"'] = count, spans

    def of_atom(self, name: str) -> str:
        """The variable that an atom speaks of."""
        comparison = comparison_of(name)
        if comparison and (variable := f'"{comparison.attribute}"') in self._states:
            return variable
        return name

    def decides(self, name: str) -> bool:
        """Whether each state makes this atom true or false. A new threshold cuts a cell in two."""
        variable = self.of_atom(name)
        return variable == name or name in self._spans[variable]

    def span(self, name: str) -> range:
        """The states of its variable in which an atom is true."""
        variable = self.of_atom(name)
        return range(1, 2) if variable == name else self._spans[variable][name]

    def states(self, variable: str) -> int:
        """How many states the variable has."""
        return self._states.get(variable, 2)

    def spell(self, variable: str) -> str:
        """The variable as users write it."""
        return KB.spell(variable[1:-1] if variable in self._states else variable)

    def scope(self, *formulas: Formula) -> Scope:
        """The variables of these formulas."""
        return tuple(sorted(set(map(self.of_atom, atoms_of(formulas)))))

    def shape(self, scope: Scope) -> tuple[int, ...]:
        """The shape of a table over these variables."""
        return tuple(map(self.states, scope))

    def world(self, assignment: dict[str, int]) -> World:
        """The atoms that are true when the variables have these states."""
        return frozenset(
            name
            for variable, state in assignment.items()
            for name, span in self._spans.get(variable, {variable: range(1, 2)}).items()
            if state in span
        )
