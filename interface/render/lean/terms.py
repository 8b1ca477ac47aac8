"""Formulas, statements and worlds as terms of Lean, in the base's own names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from amplia.logic.checker.fields import number, scaled
from amplia.logic.deadline import check_time
from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.comparisons import Comparison, Day, comparison_of
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    bottom_up,
    compound,
    disj,
    neg,
)
from amplia.logic.language.notation import number_json

DECIDE = "(by decide +kernel)"
RESERVED = re.compile(
    "_.*|base|claim|confirmed|date|premises?|conditionals|priorities|ranking"
    "|(part|fact|step|counter|choice)[0-9]+"
    "|Assumes|Base|Ceiling|Counter|Formula|Guarantees|Inherits|Limit|List|Meets|Priorities"
    "|Quantity|Ranges|Ranking|Refutation|RulesOut|Sample|System(O|P|QC|Z)|Valid"
)
"""What the claim and its proof call by name. A user's name that would hide one gets a prime."""

_WIDTH, _INDENT = 100, 4
_LONGEST_LIST = 60  # Lean reads a longer one without its type, which takes quadratic time.
_LONGEST_CHAIN = 16
_LONGEST_FORMULA = 200
_ATOMIC = 100
_INFIXES = {"and": ("⋀", 68), "or": ("⋁", 67), "implies": ("⟶", 65), "iff": ("⟷", 64)}


def listing(items: Iterable[str]) -> str:
    """A list, in lines that break only between its items."""
    items = list(items)
    if len(items) > _LONGEST_LIST:
        starts = range(0, len(items), _LONGEST_LIST)
        return f"(List.flatten {listing(listing(items[n : n + _LONGEST_LIST]) for n in starts)})"
    pieces, column = list[str](), _INDENT
    for item in items:
        is_full = column + len(item) > _WIDTH - 4
        pieces += [",\n" + " " * _INDENT if is_full else ", ", item]
        column = (_INDENT if is_full else column) + len(item) + 2
    return f"[{''.join(pieces[1:])}]"


def store(items: Sequence[str], start: int = 0) -> str:
    """A balanced `Store`, whose lower half is never the smaller."""
    if len(items) == 1:
        return f"(.one {items[0]})"
    half = (len(items) + 1) // 2
    gap = "\n    " if len(items) > 2 else " "
    below, rest = store(items[:half], start), store(items[half:], start + half)
    return f"(.fork {start + half} {below}{gap}{rest})"


def rational(value: Fraction | int) -> str:
    """A number that can stand as an argument."""
    if isinstance(value, Day):
        return f"(date {' '.join(part.lstrip('0') for part in str(value).split('-'))})"
    text = number_json(Fraction(value)) or ""
    return text if text.isdigit() else f"({text})"


def verified(conditional: Conditional) -> Formula:
    """As the prelude has it: no conjunction is spliced into another."""
    return compound("and", conditional.sides)


def falsified(conditional: Conditional) -> Formula:
    """As the prelude has it."""
    return verified(contrary(conditional))


def contrary(conditional: Conditional) -> Conditional:
    """As the prelude has it: a double negation stays."""
    return Conditional(conditional.antecedent, neg(conditional.consequent))


def as_written(statement: Statement) -> Conditional:
    """The statement's conditional in the prelude. For a strict X that is `~X ⇒ ⊥`."""
    if statement.strict is None:
        return statement.conditional
    return Conditional(neg(_certain(statement)), FALSE)


def as_default(statement: Statement) -> Conditional:
    """The default that the prelude makes of a statement that gives one."""
    return (
        contrary(statement.conditional)
        if statement.reading == "contrary"
        else as_written(statement)
    )


def _certain(statement: Statement) -> Formula:
    """A world gives each quantity one value, so a declaration has only to list those allowed."""
    if isinstance(attribute := statement.declares, Categorical):
        return disj(*map(attribute.has, attribute.values))
    return TRUE if attribute or statement.strict is None else statement.strict


class LeanFile:
    """Writes terms, and collects the declarations on which they depend."""

    def __init__(self, base: Base) -> None:
        self.attributes = base.attributes
        self._declarations: list[str] = []
        self._counts = Counter[str]()
        self._taken: set[str] = set()
        self._binary: dict[Formula, Formula] = {}
        self._texts = {TRUE: ("⊤", _ATOMIC), FALSE: ("⊥", _ATOMIC)}
        self._bits: dict[str, int] = {}
        self._values: dict[str, dict[str, int]] = {}
        self._quantities: dict[str, str] = {}
        for name, attribute in base.attributes.items():
            if isinstance(attribute, Categorical):
                self._values[name] = {value: n for n, value in enumerate(attribute.values)}
            kind = "rational" if self.is_rational(name) else "whole"
            self._counts[kind] += 1
            self._quantities[name] = self._name(
                name, "Quantity", f".{kind} {self._counts[kind] - 1}"
            )

    def declare(self, text: str) -> None:
        """Add a declaration, after those that its terms have made."""
        self._declarations.append(text)

    def numbered(self, keyword: str, kind: str, rest: str) -> str:
        """Declare the next `fact`, `part` or the like, and give its name."""
        self._counts[kind] += 1
        self.declare(f"{keyword} {(name := f'{kind}{self._counts[kind]}')} : {rest}")
        return name

    def theorem(self, kind: str, claim: str, proof: str) -> str:
        """Declare the next `fact` or `step`, and give its name."""
        return self.numbered("theorem", kind, f"{claim} :=\n  {proof}")

    def declarations(self) -> str:
        """Those that were made since the last call. Longer ones stand apart."""
        made, self._declarations = self._declarations, []
        text = "".join(f"\n{each}\n\n" if "\n" in each else f"{each}\n" for each in made)
        return re.sub("\n\n+", "\n\n", text).strip()

    def binary(self, formula: Formula) -> Formula:
        """The formula with two parts to a connective. Long chains are halved, to stay shallow."""
        known = self._binary
        for node in bottom_up(formula, known):
            parts = [known[part] for part in node.args]
            is_chain = node.op in ("and", "or")
            known[node] = (
                _chain(node, parts) if is_chain else compound(node.op, tuple(parts), node.name)
            )
        return known[formula]

    def threshold(self, formula: Formula) -> Comparison | None:
        """The comparison that an atom makes, with a listed value as its number."""
        comparison = comparison_of(formula.name)
        if comparison and isinstance(comparison.value, str):
            position = self._values[comparison.attribute][comparison.value]
            return comparison._replace(value=Fraction(position))
        return comparison

    def formula(self, formula: Formula, precedence: int = _ATOMIC) -> str:
        """Its text, in brackets if it binds less tightly than this."""
        texts, root = self._texts, self.binary(formula)
        for node in bottom_up(root, texts):
            check_time()
            text, binding = self._spelt(node)
            if len(text) > _LONGEST_FORMULA and node.args:
                text, binding = self.numbered("def", "part", f"Formula :=\n  {text}"), _ATOMIC
            texts[node] = text, binding
        return self._part(root, precedence)

    def conditional(self, conditional: Conditional) -> str:
        """Its text, in brackets."""
        return f"({' ⇒ '.join(self.formula(side, 66) for side in conditional.sides)})"

    def statements(self, statements: Sequence[Statement]) -> str:
        """A `Base`, with a line for each statement that ends in its position and label."""
        terms = [self._statement(statement) for statement in statements]
        width = max((len(term) for term in terms if len(term) < 72), default=0) + 1
        lines = (
            f"  {term + ',':{width}}  -- {position}: {_title(statement)}\n"
            for position, (term, statement) in enumerate(zip(terms, statements, strict=True))
        )
        return f"[\n{''.join(lines)}]"

    def world(self, true: Iterable[str]) -> str:
        """A world in which just these atoms of the base and the query are true."""
        names = frozenset(true)
        bits = sum(1 << self._bits[name] for name in names if name in self._bits)
        values: dict[bool, list[str]] = {True: [], False: []}
        for name, attribute in self.attributes.items():
            values[self.is_rational(name)].append(rational(_value_in(attribute, names)))
        return f"(.of {bits:#x} {listing(values[True])} {listing(values[False])})"

    def sample(self, cases: Sequence[dict[str, Any]]) -> str:
        """A certificate's distribution, with whole weights."""
        _, weights = scaled([number(case["probability"], "a mass") for case in cases])
        worlds = (self.world(case["world"]) for case in cases)
        return listing(
            f"⟨{rational(n)}, {world}⟩" for n, world in zip(weights, worlds, strict=True)
        )

    def is_rational(self, name: str) -> bool:
        """Whether the attribute is a number. A date or a listed value is a whole number."""
        return isinstance(attribute := self.attributes[name], Numeric) and not attribute.is_date

    def _name(self, wanted: str, kind: str, term: str) -> str:
        """Any text but a closing guillemet is a name between guillemets, even a keyword."""
        name = wanted.replace("»", ">>")
        name += "'" * bool(RESERVED.fullmatch(name))
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        remark = "" if name == wanted else f"  -- {wanted}"
        self.declare(f"def «{name}» : {kind} := {term}{remark}")
        return f"«{name}»"

    def _atom(self, node: Formula) -> str:
        if (comparison := self.threshold(node)) is None:
            bit = self._bits[node.name] = len(self._bits)
            return self._name(node.name, "Formula", f".atom {bit}")
        name, relation, value = comparison
        constructor = {"=": "equals", ">=": "atLeast", ">": "above"}[relation]
        assert not isinstance(value, str)
        return self._name(
            str(node), "Formula", f".{constructor} {self._quantities[name]} {rational(value)}"
        )

    def _spelt(self, node: Formula) -> tuple[str, int]:
        if node.op == "atom":
            return self._atom(node), _ATOMIC
        if node.op == "not" and not node.name:
            # Two tildes in a row could be read as another sign.
            return f"~{self._part(node.args[0], _ATOMIC)}", _ATOMIC - 1
        sign, binding = ("⊻", 66) if node.op == "not" else _INFIXES[node.op]
        left, right = node.args[0].args if node.op == "not" else node.args
        # Brackets are left out only where everyone agrees on the grouping.
        inner = 69 if binding > 65 else 67
        is_chain = right.op == node.op and node.op in ("and", "or")
        rest = self._part(right, binding if is_chain else inner)
        return f"{self._part(left, inner)} {sign} {rest}", binding

    def _part(self, node: Formula, precedence: int) -> str:
        text, binding = self._texts[node]
        return text if binding >= precedence else f"({text})"

    def _statement(self, statement: Statement) -> str:
        if statement.strict:
            return f".strict {self.formula(_certain(statement))}"
        upper = 1 if statement.upper is None else statement.upper
        limits = f"{rational(statement.lower or 0)} {rational(upper)}"
        if statement.form == "rate":
            return f".rate {self.formula(statement.conditional.consequent)} {limits}"
        conditional = self.conditional(statement.conditional)
        return (
            f".plain {conditional}"
            if statement.lower is None
            else f".{statement.form} {conditional} {limits}"
        )


def _title(statement: Statement) -> str:
    return statement.text if isinstance(statement.declares, Numeric) else statement.label


def _chain(node: Formula, parts: Sequence[Formula]) -> Formula:
    if len(parts) == 1:
        return parts[0]
    cut = 1 if len(parts) <= _LONGEST_CHAIN else len(parts) // 2
    return compound(node.op, (_chain(node, parts[:cut]), _chain(node, parts[cut:])))


def _value_in(attribute: Categorical | Numeric, world: frozenset[str]) -> Fraction:
    """A value of the attribute that makes the same comparisons true as the world does."""
    if isinstance(attribute, Categorical):
        listed = enumerate(attribute.values)
        return Fraction(next(n for n, value in listed if attribute.has(value).name in world))
    cuts = attribute.cuts
    passed = sum(attribute.compared(relation, value).name in world for value, relation in cuts)
    if not passed:
        return cuts[0][0] - 1 if cuts else Fraction(0)
    value, relation = cuts[passed - 1]
    if relation == ">=":
        return Fraction(value)
    return value + 1 if attribute.is_date or passed == len(cuts) else (value + cuts[passed][0]) / 2
