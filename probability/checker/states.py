"""Atoms and attributes as discrete variables."""

from amplia.logic.deadline import check_time
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import Comparison, comparison_of
from amplia.logic.language.formula import Formula, atoms_of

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

    def span(self, name: str) -> range:
        """The states of its variable in which an atom is true."""
        variable = self.of_atom(name)
        return range(1, 2) if variable == name else self._spans[variable][name]

    def states(self, variable: str) -> int:
        """How many states the variable has."""
        return self._states.get(variable, 2)

    def scope(self, *formulas: Formula) -> Scope:
        """The variables of these formulas."""
        check_time()
        return tuple(sorted(set(map(self.of_atom, atoms_of(formulas)))))

    def shape(self, scope: Scope) -> tuple[int, ...]:
        """The shape of a table over these variables."""
        return tuple(map(self.states, scope))
