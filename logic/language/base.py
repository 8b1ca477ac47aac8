"""Conditionals, and bases of labelled statements."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from amplia.logic.concurrency import cached
from amplia.logic.errors import Place
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.comparisons import Comparison, comparison_of, subject_of
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    atoms_of,
    conj,
    conjuncts,
    implies,
    opposite,
)
from amplia.logic.language.notation import KB, members_text

Form = Literal["arrow", "probability", "rate"]
"""How a statement was written: as `A => B`, as `P(B | A)`, or as the base rate `P(B)`."""
Reading = Literal["strict", "default", "contrary", "no default"]
"""What a statement is in the systems. The contrary of `A => B` is the default `A => !B`."""

_HALF, _ONE = Fraction(1, 2), Fraction(1)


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

    @cached
    def falsified(self) -> Formula:
        """What holds in the worlds that falsify it."""
        return conj(self.antecedent, opposite(self.consequent))

    @property
    def material(self) -> Formula:
        """What holds in the worlds that do not falsify it."""
        return implies(self.antecedent, self.consequent)

    @property
    def contrary(self) -> "Conditional":
        """The conditional that is verified where this one is falsified."""
        return Conditional(self.antecedent, opposite(self.consequent))

    @property
    def sides(self) -> tuple[Formula, Formula]:
        """The antecedent and the consequent."""
        return self.antecedent, self.consequent

    def __str__(self) -> str:
        return f"{self.antecedent} => {KB.consequent(self.consequent)}"


@dataclass(frozen=True)
class Statement:
    """A premise whose probability lies from `lower` to `upper`; without a number both are None."""

    label: str
    conditional: Conditional
    lower: Fraction | None = None
    upper: Fraction | None = None
    strict: Formula | None = None
    """For a strict statement, the formula that it makes certain."""
    form: Form = "arrow"
    declares: Attribute | None = None
    """A declaration is a strict statement, whose formula is the attribute's constraint."""
    column: str | None = None
    """For `[$name]`, the column of a table that is yet to supply the number."""
    line: int | None = field(default=None, compare=False)
    """Where it stands in its file."""
    comment: str = field(default="", compare=False)
    """A remark that a .kb file has at the end of its line."""
    strength: int = 0
    """By how much a default's rank at least exceeds that of the worlds that verify it."""
    file: str | None = field(default=None, compare=False)
    """The name of its file, if that is an included one."""

    @classmethod
    def of_strict(cls, label: str, formula: Formula, line: int | None = None) -> "Statement":
        """The statement that `formula` is certain."""
        return cls(label, Conditional.of_strict(formula), _ONE, _ONE, formula, line=line)

    @classmethod
    def of_formula(cls, formula: Formula, line: int | None = None, label: str = "") -> "Statement":
        """The strict statement that a formula makes alone. It shows an arrow."""
        has_arrow = formula.op in ("implies", "iff")
        return cls.of_strict(label, formula if has_arrow else implies(TRUE, formula), line)

    @classmethod
    def of_attribute(cls, label: str, attribute: Attribute) -> "Statement":
        """The declaration of an attribute."""
        return replace(cls.of_strict(label, attribute.constraint), declares=attribute)

    @property
    def reading(self) -> Reading:
        """What its numbers make of it in the systems. Everything that has defaults goes by this."""
        if self.strict:
            return "strict"
        if self.form == "rate" or self.column is not None:
            return "no default"
        if self.lower is None or self.upper is None:
            return "default"
        if self.lower > _HALF or (self.form == "arrow" and self.upper == 1):
            return "default"
        return "contrary" if self.upper < _HALF else "no default"

    @property
    def is_reread(self) -> bool:
        """Whether its numbers make it something else than the default that it looks like."""
        return self.reading in ("contrary", "no default")

    @property
    def as_default(self) -> "Statement | None":
        """The premise that the systems take it for, if any."""
        reading = self.reading
        if reading == "contrary" and self.lower is not None and self.upper is not None:
            contrary, lower, upper = self.conditional.contrary, 1 - self.upper, 1 - self.lower
            return replace(self, conditional=contrary, lower=lower, upper=upper, form="arrow")
        return None if reading == "no default" else self

    @property
    def text(self) -> str:
        """The statement without its label and its numbers."""
        if isinstance(self.declares, Categorical):
            return members_text(self.declares.name, self.declares.values)
        if self.declares:
            return f"{self.declares.kind} {KB.spell(self.declares.name)}"
        return str(self.strict or self.conditional)


class LabelPattern(NamedTuple):
    """A label in a preference as it was written, where * may stand for any letters."""

    text: str
    has_wildcard: bool
    place: Place | None


@dataclass(frozen=True)
class Preference:
    """Tiers of defaults, by label. Each ranks above all in the next."""

    tiers: tuple[tuple[str, ...], ...]
    patterns: tuple[tuple[LabelPattern, ...], ...] = field(default=(), compare=False)
    """The tiers as they were written."""
    comment: str = field(default="", compare=False)

    @property
    def place(self) -> Place | None:
        """Where it stands in its file."""
        return self.patterns[0][0].place if self.patterns else None


@dataclass(frozen=True)
class Base:
    """Statements in order. The engines refer to them by index."""

    statements: tuple[Statement, ...]
    declared: tuple[str, ...] = field(default=(), compare=False)
    """Atoms that a signature or an `input` line lists, whether or not a statement uses them."""
    preferences: tuple[Preference, ...] = ()
    inputs: tuple[str, ...] = ()
    """The atoms and attributes that only a case can say."""

    @classmethod
    def of(cls, statements: Iterable[Statement], declared: tuple[str, ...] = ()) -> "Base":
        """The base in which each number's declaration orders the comparisons that are made."""
        return cls((), declared).with_statements(statements)

    def with_statements(self, statements: Iterable[Statement]) -> "Base":
        """The same for other statements under these preferences and inputs."""
        base = replace(self, statements=tuple(statements))
        rules = (s for s in base.statements if not s.declares)
        return base._ordering((side for s in rules for side in s.conditional.sides), afresh=True)

    def covering(self, *formulas: Formula) -> "Base":
        """The base with the thresholds of these formulas in order too; itself if they add none."""
        return self._ordering(formulas, afresh=False)

    def _ordering(self, formulas: Iterable[Formula], afresh: bool) -> "Base":
        numbers = {a.name: a for a in self.attributes.values() if isinstance(a, Numeric)}
        if not numbers:
            return self
        made: dict[str, set[Comparison]] = {
            name: set() if afresh else set(number.comparisons) for name, number in numbers.items()
        }
        for comparison in filter(None, map(comparison_of, atoms_of(formulas))):
            if comparison.attribute in made and isinstance(comparison.value, Fraction):
                made[comparison.attribute].add(comparison)
        changed = {name for name, number in numbers.items() if made[name] != number.comparisons}
        if not changed:
            return self

        def ordered(old: Statement) -> Statement:
            if old.declares is None or (name := old.declares.name) not in changed:
                return old
            number = replace(numbers[name], comparisons=frozenset(made[name]))
            new = Statement.of_attribute(old.label, number)
            return replace(new, line=old.line, comment=old.comment, file=old.file)

        return replace(self, statements=tuple(map(ordered, self.statements)))

    @cached
    def attributes(self) -> dict[str, Attribute]:
        """The declared attributes, by name."""
        return {s.declares.name: s.declares for s in self.statements if s.declares}

    @cached
    def by_label(self) -> dict[str, Statement]:
        """The statements, by label."""
        return {statement.label: statement for statement in self.statements}

    @cached
    def as_defaults(self) -> "Base":
        """The base that the systems reason with. Labels stay, but positions may not."""
        if not any(statement.is_reread for statement in self.statements):
            return self
        defaults = tuple(filter(None, (s.as_default for s in self.statements)))
        return replace(self, statements=defaults, declared=self.atoms)

    @cached
    def has_numbers(self) -> bool:
        """Whether any statement but a strict one has a number."""
        return any(s.lower is not None and not s.strict for s in self.statements)

    @cached
    def is_steered(self) -> bool:
        """Whether preferences or strengths bear on its ranks."""
        return bool(self.preferences) or any(statement.strength for statement in self.statements)

    @cached
    def preferred_pairs(self) -> list[tuple[list[int], list[int]]]:
        """For each > of a preference, the statements on either side that the base has."""
        indices = {s.label: index for index, s in enumerate(self.statements)}
        chains = (
            ([indices[label] for label in tier if label in indices] for tier in preference.tiers)
            for preference in self.preferences
        )
        return [pair for chain in chains for pair in pairwise(filter(None, chain))]

    @cached
    def in_preferences(self) -> set[str]:
        """The labels that any preference has."""
        return {label for each in self.preferences for tier in each.tiers for label in tier}

    def preferred_to(self, label: str) -> set[str]:
        """The labels of the statements to which this one is preferred, perhaps through others."""
        if label in self._preferred_to:
            return self._preferred_to[label]
        found, pending, passed = set[str](), [label], set[int]()
        for each in pending:
            for pair in self._pairs_headed.get(each, set()) - passed:
                passed.add(pair)
                pending += (lower := self.labels(self.preferred_pairs[pair][1]))
                found.update(lower)
        return self._preferred_to.setdefault(label, found)

    @cached
    def _preferred_to(self) -> dict[str, set[str]]:
        return {}

    @cached
    def _pairs_headed(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for pair, (higher, _) in enumerate(self.preferred_pairs):
            for label in self.labels(higher):
                found.setdefault(label, set()).add(pair)
        return found

    @cached
    def used_atoms(self) -> tuple[str, ...]:
        """The names of the atoms that occur in a statement, in order of appearance."""
        sides = (side for statement in self.statements for side in statement.conditional.sides)
        return tuple(atoms_of(sides))

    @cached
    def atoms(self) -> tuple[str, ...]:
        """The names of all atoms, in order of appearance."""
        return tuple(dict.fromkeys((*self.declared, *self.used_atoms)))

    @cached
    def mentions(self) -> dict[str, list[int]]:
        """For each atom, the statements in which it occurs."""
        found: dict[str, list[int]] = {}
        for index, statement in enumerate(self.statements):
            for name in atoms_of(statement.conditional.sides):
                found.setdefault(name, []).append(index)
        return found

    @cached
    def atoms_by_subject(self) -> dict[str, list[str]]:
        """For each attribute the atoms that compare it, and for each plain atom itself."""
        found: dict[str, list[str]] = {name: [] for name in self.attributes}
        for name in self.atoms:
            found.setdefault(subject_of(name), []).append(name)
        return found

    def atoms_with(self, query: Conditional) -> list[str]:
        """The atoms of the base, then those that only the query has."""
        return list(dict.fromkeys((*self.atoms, *atoms_of(query.sides))))

    def labels(self, indices: list[int] | tuple[int, ...]) -> list[str]:
        """The labels of these statements."""
        return [self.statements[index].label for index in indices]
