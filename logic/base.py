"""Conditionals, and bases of labelled statements."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from amplia.logic.formula import FALSE, Formula, atoms_of, conj, conjuncts, implies, opposite


@dataclass(frozen=True)
class Conditional:
    """`antecedent => consequent`."""

    antecedent: Formula
    consequent: Formula

    @classmethod
    def of_strict(cls, formula: Formula) -> "Conditional":
        """A strict statement X as the conditional `!X => false`."""
        if formula.op == "implies":
            condition, result = formula.args
            return cls(conj(*conjuncts(condition), *conjuncts(opposite(result))), FALSE)
        return cls(opposite(formula), FALSE)

    @property
    def verified(self) -> Formula:
        """What holds in the worlds that verify the conditional."""
        return conj(self.antecedent, self.consequent)

    @property
    def falsified(self) -> Formula:
        """What holds in the worlds that falsify it."""
        return conj(self.antecedent, opposite(self.consequent))

    @property
    def material(self) -> Formula:
        """What holds in the worlds that do not falsify it."""
        return implies(self.antecedent, self.consequent)

    @property
    def sides(self) -> tuple[Formula, Formula]:
        """The antecedent and the consequent."""
        return self.antecedent, self.consequent

    def __str__(self) -> str:
        return f"{self.antecedent} => {self.consequent}"


@dataclass(frozen=True)
class Statement:
    """A premise whose probability lies from `lower` to `upper`; without a number both are None."""

    label: str
    conditional: Conditional
    lower: Fraction | None = None
    upper: Fraction | None = None
    strict: Formula | None = None
    """For a strict statement, the formula that it makes certain."""

    @classmethod
    def of_strict(cls, label: str, formula: Formula) -> "Statement":
        """The statement that `formula` is certain."""
        return cls(label, Conditional.of_strict(formula), Fraction(1), Fraction(1), formula)

    @property
    def text(self) -> str:
        """The statement without its label and its numbers."""
        return str(self.strict or self.conditional)


@dataclass(frozen=True)
class Base:
    """Statements in order. The engines refer to them by index."""

    statements: tuple[Statement, ...]
    declared: tuple[str, ...] = field(default=(), compare=False)
    """Atoms that a signature lists, whether or not a statement uses them."""

    @cached_property
    def used_atoms(self) -> tuple[str, ...]:
        """The names of the atoms that occur in a statement, in order of appearance."""
        sides = (side for statement in self.statements for side in statement.conditional.sides)
        return tuple(atoms_of(sides))

    @cached_property
    def atoms(self) -> tuple[str, ...]:
        """The names of all atoms, in order of appearance."""
        return tuple(dict.fromkeys((*self.declared, *self.used_atoms)))

    @cached_property
    def mentions(self) -> dict[str, list[int]]:
        """For each atom, the statements in which it occurs."""
        found: dict[str, list[int]] = {}
        for index, statement in enumerate(self.statements):
            for name in atoms_of(statement.conditional.sides):
                found.setdefault(name, []).append(index)
        return found

    def atoms_with(self, query: Conditional) -> list[str]:
        """The atoms of the base, then those that only the query has."""
        return list(dict.fromkeys((*self.atoms, *atoms_of(query.sides))))

    def labels(self, indices: list[int] | tuple[int, ...]) -> list[str]:
        """The labels of these statements."""
        return [self.statements[index].label for index in indices]
