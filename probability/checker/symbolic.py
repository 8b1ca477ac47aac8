"""That each end equals a formula, for all numbers that meet its conditions.

The evidence is that of `interval` or `coherent`, with polynomials for its masses and multipliers.
sympy confirms the equations as identities, and the inequalities from the conditions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy.polys.rings import PolyElement, PolyRing

from amplia.logic import limits
from amplia.logic.checker.document import HEADER, Document
from amplia.logic.checker.fields import fields, require, typed
from amplia.logic.errors import CheckError, InputError
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, Formula, TruthTable
from amplia.probability.checker.ceilings import listed_multipliers
from amplia.probability.checker.constraints import (
    ENDS,
    Constraint,
    Constraints,
    End,
    assessed,
    goal_of,
    next_layer_goal,
    numbered,
)
from amplia.probability.checker.intervals import IntervalClaim
from amplia.probability.checker.polynomials import (
    Condition,
    checked_cases,
    expression_text,
    follows,
    multilinear,
    read_polynomial,
    surplus,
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
class SymbolicClaim(IntervalClaim):
    """The ends at the base's own numbers, and as formulas."""

    formulas: tuple[SymbolicEnd, ...]
    coherent: bool

    def sentence(self) -> str:
        parameters = Parameters(self.base)
        listed, order = parameters.listed, " and limits in order" if parameters.given else ""
        meanings = ", ".join(f"{p.symbol} the {p.meaning(self.base)}" for p in listed)
        symbols = f"with {meanings}, each strictly between 0 and 1{order}, " if listed else ""
        ends = "the lower end is {}, and the upper end is {}".format(*self.formulas)
        among = " over all coherent extensions" if self.coherent else ""
        return f"{super().sentence()}{among}; {symbols}{ends}"


def confirm_symbolic(document: Document) -> SymbolicClaim:
    json = fields(document.json, f"{HEADER} claim coherent lower upper", "a certificate")
    coherent = typed(json["coherent"], bool, "coherent")
    is_small = len(uncertain_ends(document.base)) <= limits.SYMBOLIC_PREMISES
    require(is_small, "the base has too many uncertain premises for formulas")
    parameters = Parameters(document.base)
    is_short = all(x.denominator.bit_length() <= _NUMBER_BITS for x in parameters.point)
    require(is_short, "a premise's number has too many digits for formulas")
    bounds, formulas = [], []
    for end in ENDS:
        try:
            evidence = _EndEvidence(document, parameters, json[end], coherent)
            numerator, denominator = evidence.confirm(end)
        except CheckError as error:
            raise CheckError(f"{end} end: {error.message}") from None
        point = parameters.point
        bounds.append(value_at(numerator, point) / value_at(denominator, point))
        formulas.append(SymbolicEnd.of(numerator, denominator, evidence.conditions))
    base, query = document.base, document.query
    return SymbolicClaim(
        base, query, bounds[0], bounds[1], formulas=(*formulas,), coherent=coherent
    )


class _Masses:
    """Worlds, each with a polynomial for its mass."""

    def __init__(self, table: TruthTable, masses: list[PolyElement], zero: PolyElement) -> None:
        self.table, self._masses, self._zero = table, masses, zero

    def of(self, formula: Formula) -> PolyElement:
        worlds = self.table[formula]
        return sum((m for bit, m in enumerate(self._masses) if worlds >> bit & 1), self._zero)


class _EndEvidence:
    """The evidence for one end, under its conditions."""

    def __init__(
        self, document: Document, parameters: Parameters, value: object, coherent: bool
    ) -> None:
        self._document, self._parameters, self._coherent = document, parameters, coherent
        self._base, self._query = document.base, document.query
        names = "numerator denominator conditions masses dual"
        self._json = fields(
            value, f"{names} layers coherence closure" if coherent else names, "an end"
        )
        self.conditions = []
        for listed in typed(self._json["conditions"], list, "conditions"):
            entry = fields(listed, "polynomial strict", "a condition")
            condition = Condition(
                self._read(entry["polynomial"]), typed(entry["strict"], bool, "strict")
            )
            require(condition.holds_at(parameters.point), "the base's numbers fail a condition")
            self.conditions.append(condition)

    def confirm(self, end: End) -> tuple[PolyElement, PolyElement]:
        """Confirm it, and give the formula's numerator and denominator."""
        json, query = self._json, self._query
        premises = self._constraining() if self._coherent else numbered(self._base)
        masses = self._masses(json["masses"], premises)
        total = masses.of(query.antecedent)
        self._prove(total, "the antecedent's mass is positive", is_strict=True)
        numerator, denominator = self._read(json["numerator"]), self._read(json["denominator"])
        self._prove(denominator, "the denominator is positive", is_strict=True)
        is_attained = masses.of(query.verified) * denominator == numerator * total
        require(is_attained, "the masses attain another formula")
        goal = goal_of(query, end)
        ceiling, scale = self._ceiling(json["dual"], goal, premises)
        is_tight = masses.of(goal.verified) * scale == ceiling * total
        require(is_tight, "the multipliers prove another formula")
        if self._coherent:
            left = self._layers(json["coherence"], self._left(masses, premises), FALSE)
            require(not assessed(self._base, left), "the layers do not show coherence")
        return numerator, denominator

    def _constraining(self) -> list[int]:
        """The premises that no layer can meet while the query's antecedent has probability 0."""
        antecedent = self._query.antecedent
        left = self._layers(self._json["layers"], numbered(self._base), antecedent)
        goal = next_layer_goal(self._base, left, antecedent)
        ceiling, scale = self._ceiling(self._json["closure"], goal, left)
        self._prove(ceiling, "the closure's ceiling is not negative")
        self._prove(scale - ceiling, "the closure's ceiling is below 1", is_strict=True)
        return left

    def _layers(self, value: object, premises: list[int], avoided: Formula) -> list[int]:
        for entry in typed(value, list, "layers"):
            masses = self._masses(entry, premises)
            require(not masses.table[avoided], "an early layer has a world of the antecedent")
            premises = self._left(masses, premises)
        return premises

    def _left(self, masses: _Masses, premises: list[int]) -> list[int]:
        antecedents = (self._base.statements[index].conditional.antecedent for index in premises)
        pairs = zip(premises, map(masses.of, antecedents), strict=True)
        return [index for index, mass in pairs if not self._follows(Condition(mass, True))]

    def _masses(self, value: object, premises: list[int]) -> _Masses:
        """Confirm that they meet the premises."""
        entries = [fields(each, "world mass", "a mass") for each in typed(value, list, "masses")]
        table = TruthTable.of_worlds(self._document.world(entry["world"]) for entry in entries)
        listed = [self._read(entry["mass"]) for entry in entries]
        for mass in listed:
            self._prove(mass, "each mass is at least 0")
        masses = _Masses(table, listed, self._parameters.ring.zero)
        uncertain, certain = Constraints.of(self._base, premises)
        is_possible = all(table[formula] == table.everywhere for formula in certain)
        require(is_possible, "a world falsifies a certain premise")
        for constraint in uncertain:
            conditional, least = constraint.conditional, self._parameters.least(constraint)
            margin = masses.of(conditional.verified) - least * masses.of(conditional.antecedent)
            label = self._base.statements[constraint.premise].label
            self._prove(margin, f"the masses meet premise {label[:80]}")
        return masses

    def _ceiling(
        self, value: object, goal: Conditional, premises: list[int]
    ) -> tuple[PolyElement, PolyElement]:
        """Confirm that the goal's probability is at most ceiling / scale, if that is in [0, 1]."""
        entry = fields(value, "multipliers ceiling scale cases", "a dual")
        ceiling, scale = self._read(entry["ceiling"]), self._read(entry["scale"])
        self._prove(scale, "the scale is positive", is_strict=True)
        uncertain, certain = Constraints.of(self._base, premises)
        conditionals, terms = [], []
        for constraint, listed in listed_multipliers(
            self._document, entry["multipliers"], uncertain
        ):
            multiplier = self._read(listed)
            self._prove(multiplier, "each multiplier is at least 0")
            least = self._parameters.least(constraint)
            conditionals.append(constraint.conditional)
            terms.append({sign: multiplier * surplus(least, sign) for sign in (1, 0, -1)})
        terms.append({1: scale - ceiling, 0: 0 * scale, -1: -ceiling})
        for case in checked_cases(self._document, entry["cases"], [*conditionals, goal], certain):
            gain = sum(term[sign] for term, sign in zip(terms, case, strict=True))
            self._prove(-gain, "the multipliers bound the goal in each case")
        return ceiling, scale

    def _read(self, value: object) -> PolyElement:
        return multilinear(read_polynomial(value, self._parameters.ring))

    def _follows(self, wanted: Condition) -> bool:
        return follows(wanted, [*self.conditions, *self._parameters.given])

    def _prove(self, polynomial: PolyElement, fact: str, is_strict: bool = False) -> None:
        is_proved = self._follows(Condition(polynomial, is_strict))
        require(is_proved, f"the conditions do not show that {fact}")
