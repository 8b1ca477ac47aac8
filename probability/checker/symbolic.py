"""Confirming that each end equals a formula, for all numbers that meet its conditions.

The evidence is that of `interval` or `coherent`, with polynomials for its masses and multipliers.
sympy confirms the equations as identities, and the inequalities from the conditions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy.polys.rings import PolyElement, PolyRing

from amplia.logic import limits
from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import (
    BadBound,
    BadWitness,
    OpenCase,
    TooLarge,
    within,
)
from amplia.logic.checker.fields import (
    fields,
    records,
    typed,
)
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, Formula, TruthTable
from amplia.probability.checker.constraints import (
    ENDS,
    Constraint,
    Constraints,
    End,
    assessed,
    next_layer_goal,
    numbered,
)
from amplia.probability.checker.intervals import RangeClaim, listed_multipliers
from amplia.probability.checker.polynomials import (
    Condition,
    check_cases,
    expression_text,
    follows,
    multilinear,
    read_polynomial,
    value_at,
)

_NUMBER_BITS = 4 * (limits.NUMBER_LENGTH + limits.EXPONENT)
"""Enough for any number that a base can have."""


_LETTERS = "xyzuvwst"


@dataclass(frozen=True)
class Parameter:
    """A symbol for a premise's number: its `lower` or `upper` limit, or its `point` value."""

    symbol: sympy.Symbol
    premise: int
    role: str
    value: Fraction

    def meaning(self, base: Base) -> str:
        """What it stands for, in words."""
        role = "probability" if self.role == "point" else f"{self.role} limit"
        return f"{role} of {base.statements[self.premise].label}"


def uncertain_ends(base: Base) -> dict[int, list[End]]:
    """For each premise that has any, its limits strictly between 0 and 1."""
    ends: dict[int, list[End]] = {}
    for constraint in Constraints.of(base, range(len(base.statements))).uncertain:
        ends.setdefault(constraint.premise, []).append(constraint.end)
    return ends


class Parameters:
    """A symbol for each number strictly between 0 and 1. Too many premises are refused."""

    def __init__(self, base: Base) -> None:
        ends = uncertain_ends(base)
        if len(ends) > limits.SYMBOLIC_PREMISES:
            raise InputError(
                f"formulas are given for up to {limits.SYMBOLIC_PREMISES} premises with an "
                f"uncertain number, and the base has {len(ends)}"
            )
        self.listed: list[Parameter] = []
        for letter, (index, limited) in zip(_LETTERS, ends.items(), strict=False):
            statement = base.statements[index]
            roles = ["point"] if statement.lower == statement.upper else list(limited)
            for role in roles:
                name = f"{letter}_{role}" if len(roles) > 1 else letter
                value = getattr(statement, "lower" if role == "point" else role)
                self.listed.append(Parameter(sympy.Symbol(name), index, role, value))
        self.ring = PolyRing([parameter.symbol for parameter in self.listed], sympy.ZZ)
        self.point = [parameter.value for parameter in self.listed]
        """The base's own numbers."""
        keys = [(parameter.premise, parameter.role) for parameter in self.listed]
        self._symbols = symbols = dict(zip(keys, self.ring.gens, strict=True))
        self.given = [
            Condition(symbols[index, "upper"] - symbols[index, "lower"])
            for index in ends
            if (index, "lower") in symbols and (index, "upper") in symbols
        ]
        """That each interval's limits are in order."""

    def least(self, constraint: Constraint) -> PolyElement:
        """The constraint's `least`, in symbols."""
        symbols, premise = self._symbols, constraint.premise
        symbol = symbols.get((premise, "point")) or symbols[premise, constraint.end]
        return symbol if constraint.end == "lower" else 1 - symbol


@dataclass(frozen=True)
class SymbolicEnd:
    """The end equals `formula` for all premises with numbers in (0, 1) that meet `conditions`."""

    formula: sympy.Expr
    region: tuple[Condition, ...]

    @property
    def conditions(self) -> tuple[sympy.Rel, ...]:
        """The region as sympy's relations."""
        return tuple(condition.relation() for condition in self.region)

    @classmethod
    def of(
        cls, numerator: PolyElement, denominator: PolyElement, conditions: Sequence[Condition]
    ) -> "SymbolicEnd":
        """The end that is this quotient."""
        return cls(numerator.as_expr() / denominator.as_expr(), tuple(conditions))

    def __str__(self) -> str:
        conditions = " and ".join(map(expression_text, self.conditions))
        return expression_text(self.formula) + (f" if {conditions}" if conditions else "")


@dataclass(frozen=True, kw_only=True)
class SymbolicClaim(RangeClaim):
    """The ends at the base's own numbers, and as formulas."""

    formulas: tuple[SymbolicEnd, ...]
    coherent: bool

    def sentence(self) -> str:
        parameters = Parameters(self.base)
        named, order = parameters.listed, " and limits in order" if parameters.given else ""
        meanings = ", ".join(f"{p.symbol} the {p.meaning(self.base)}" for p in named)
        symbols = f"with {meanings}, each strictly between 0 and 1{order}, " if named else ""
        ends = "the lower end is {}, and the upper end is {}".format(*self.formulas)
        among = " over all coherent extensions" if self.coherent else ""
        return f"{super().sentence()}{among}; {symbols}{ends}"


def confirm_symbolic(document: Document) -> SymbolicClaim:
    """That each end equals a formula, for all numbers that meet its conditions."""
    json, base = document.fields("claim coherent lower upper"), document.base
    coherent = typed(json["coherent"], bool, "coherent")
    is_small = len(uncertain_ends(base)) <= limits.SYMBOLIC_PREMISES
    TooLarge.unless(is_small, "the base has too many uncertain premises for formulas")
    point = (parameters := Parameters(base)).point
    is_short = all(x.denominator.bit_length() <= _NUMBER_BITS for x in point)
    TooLarge.unless(is_short, "a premise's number has too many digits for formulas")
    ends, formulas = [], []
    for end in ENDS:
        with within(f"{end} end"):
            evidence = _EndEvidence(document, parameters)
            numerator, denominator = evidence.confirm(end, coherent)
        ends.append(value_at(numerator, point) / value_at(denominator, point))
        formulas.append(SymbolicEnd.of(numerator, denominator, evidence.conditions))
    finding = "its probability ranges"
    return SymbolicClaim(
        base, document.query, finding, ends[0], ends[1], formulas=(*formulas,), coherent=coherent
    )


_Masses = Callable[[Formula], PolyElement]


class _EndEvidence:
    """The evidence for one end, under its conditions."""

    def __init__(self, document: Document, parameters: Parameters) -> None:
        self._document, self._base, self._parameters = document, document.base, parameters
        self.conditions: list[Condition] = []

    def confirm(self, end: End, coherent: bool) -> tuple[PolyElement, PolyElement]:
        """Confirm it, and give the formula's numerator and denominator."""
        names = (
            "numerator denominator conditions masses dual" + " layers coherence closure" * coherent
        )
        json, query = fields(self._document.json[end], names, "an end"), self._document.query
        for entry in records(json["conditions"], "polynomial strict", "conditions"):
            stated = Condition(
                self._read(entry["polynomial"]), typed(entry["strict"], bool, "strict")
            )
            BadBound.unless(
                stated.holds_at(self._parameters.point), "the base's numbers fail a condition"
            )
            self.conditions.append(stated)
        premises = numbered(self._base)
        if coherent:
            premises = self._layers(json["layers"], premises, query.antecedent)
            goal = next_layer_goal(self._base, premises, query.antecedent)
            ceiling, scale = self._ceiling(json["closure"], goal, premises)
            self._check_sign(ceiling, "the closure's ceiling is not negative")
            self._check_sign(scale - ceiling, "the closure's ceiling is below 1", is_strict=True)
        mass = self._masses(json["masses"], premises, FALSE)
        total = mass(query.antecedent)
        self._check_sign(total, "the antecedent's mass is positive", is_strict=True)
        numerator, denominator = self._read(json["numerator"]), self._read(json["denominator"])
        self._check_sign(denominator, "the denominator is positive", is_strict=True)
        is_attained = mass(query.verified) * denominator == numerator * total
        BadBound.unless(is_attained, "the masses attain another formula")
        goal = query.contrary if end == "lower" else query
        ceiling, scale = self._ceiling(json["dual"], goal, premises)
        is_tight = mass(goal.verified) * scale == ceiling * total
        BadBound.unless(is_tight, "the multipliers prove another formula")
        if coherent:
            left = self._layers(json["coherence"], self._left(mass, premises), FALSE)
            OpenCase.unless(not assessed(self._base, left), "the layers do not show coherence")
        return numerator, denominator

    def _layers(self, value: object, premises: list[int], avoided: Formula) -> list[int]:
        for entry in typed(value, list, "layers"):
            premises = self._left(self._masses(entry, premises, avoided), premises)
        return premises

    def _left(self, mass: _Masses, premises: list[int]) -> list[int]:
        antecedents = {i: self._base.statements[i].conditional.antecedent for i in premises}
        return [i for i in premises if not self._follows(Condition(mass(antecedents[i]), True))]

    def _masses(self, value: object, premises: list[int], avoided: Formula) -> _Masses:
        """Confirm that they meet the premises, and give a function for the mass of a formula."""
        entries, zero = records(value, "world mass", "masses"), self._parameters.ring.zero
        table = TruthTable.of_worlds(self._document.world(entry["world"]) for entry in entries)
        masses = [self._read(entry["mass"]) for entry in entries]

        def mass(formula: Formula) -> PolyElement:
            return sum((m for bit, m in enumerate(masses) if table[formula] >> bit & 1), zero)

        for each in masses:
            self._check_sign(each, "each mass is at least 0")
        uncertain, certain = Constraints.of(self._base, premises)
        is_possible = all(table[formula] == table.everywhere for formula in certain)
        BadWitness.unless(is_possible, "a world falsifies a certain premise")
        for constraint in uncertain:
            conditional, least = constraint.conditional, self._parameters.least(constraint)
            margin = mass(conditional.verified) - least * mass(conditional.antecedent)
            label = self._base.statements[constraint.premise].label
            self._check_sign(margin, f"the masses meet premise {label[:80]}")
        BadWitness.unless(not table[avoided], "an early layer has a world of the antecedent")
        return mass

    def _ceiling(
        self, value: object, goal: Conditional, premises: list[int]
    ) -> tuple[PolyElement, PolyElement]:
        """Confirm that the goal's probability is at most ceiling / scale, if that is in [0, 1]."""
        entry, summands = fields(value, "multipliers ceiling scale cases", "a dual"), []
        ceiling, scale = self._read(entry["ceiling"]), self._read(entry["scale"])
        self._check_sign(scale, "the scale is positive", is_strict=True)
        uncertain, certain = Constraints.of(self._base, premises)
        for constraint, given in listed_multipliers(
            self._document, entry["multipliers"], uncertain
        ):
            multiplier, least = self._read(given), self._parameters.least(constraint)
            self._check_sign(multiplier, "each multiplier is at least 0")
            summands.append((constraint.conditional, multiplier, multiplier * least))
        summands.append((goal, scale, ceiling))
        for total in check_cases(self._document, entry["cases"], summands, certain):
            self._check_sign(-total, "the multipliers bound the goal in each case")
        return ceiling, scale

    def _read(self, value: object) -> PolyElement:
        return multilinear(read_polynomial(value, self._parameters.ring))

    def _follows(self, wanted: Condition) -> bool:
        return follows(wanted, [*self.conditions, *self._parameters.given])

    def _check_sign(self, polynomial: PolyElement, fact: str, is_strict: bool = False) -> None:
        is_proved = self._follows(Condition(polynomial, is_strict))
        OpenCase.unless(is_proved, f"the conditions do not show that {fact}")
