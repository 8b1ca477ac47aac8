"""Reading the formulas of the .kb language, with their attributes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, cast

from amplia.grammar import numbers
from amplia.grammar.declarations import resolved
from amplia.grammar.formulas import FormulaReader
from amplia.grammar.mistakes import RANGES, likely_cause
from amplia.grammar.reader import described_as, offset_of
from amplia.grammar.source import Source
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute, Categorical, Numeric, any_of
from amplia.logic.language.comparisons import DAY, Comparison, Relation
from amplia.logic.language.formula import Formula, atom, neg, xor

if TYPE_CHECKING:
    from lark import Token, Tree

    from amplia.grammar.trees import Feed

FORMULA_DESCRIPTIONS = {
    **described_as("a formula", "NAME _NOT _TRUE _FALSE ("),
    **described_as("a connective", "_AND _OR _XOR _IMPLIES _IFF"),
    **described_as("a value", "VALUE CONSTANT"),
    **described_as("", "QUOTED ORDER EQUALS _IN _NUMBER _DATE"),
    "_ARROW": "'=>'",
    "LIMIT": "'>='",
    "NUMBER": "a number",
    "_OPEN": "'{'",
    "_COMMA": "','",
    "_CLOSE": "'}'",
}
_DATE_AHEAD = re.compile(rf"[^\S\n]*{DAY}")
DECLARATIONS = ("membership", "numeric", "dated")
"""The kinds of node that can declare an attribute."""
# For each sign, the relation of its atom, and whether the sign denies that.
SIGNS: dict[str, tuple[Relation, bool]] = {
    "=": ("=", False),
    ">": (">", False),
    "<": (">=", True),
    **dict.fromkeys(("!=", "≠"), ("=", True)),
    **dict.fromkeys((">=", "≥"), (">=", False)),
    **dict.fromkeys(("<=", "≤"), (">", True)),
}


class KbFormulaReader(FormulaReader):
    """The rules of formula.lark."""

    contextual: ClassVar = frozenset({"LIMIT", "_ARROW"})
    has_wide_names: ClassVar[bool] = False
    """Whether a name may go without quotes if the syntax of another tool allows that."""
    name_signs: ClassVar[str] = "."

    def __init__(self, source: Source, attributes: Mapping[str, Attribute] | None = None) -> None:
        super().__init__(source)
        self.attributes = None if attributes is None else dict(attributes)
        """The declarations that names are held against. With None, `resolved` is yet to do so."""
        self._arrow_line: list[Token] | None = None

    def in_context(self, token: Token, feed: Feed) -> None:
        if token.type == "LIMIT":
            if self.before and self.before[-1].type in ("NAME", "QUOTED") and self.compares(token):
                token.type = "ORDER"
        elif token == "|~" and self.depth:
            feed(self.bar(token), token)
            token.type = "_NOT"
        else:
            self._arrow_line = self.before

    @property
    def in_consequent(self) -> bool:
        """While parsing, whether the arrow of this line is behind, and no bracket is open."""
        return self._arrow_line is self.before and not self.depth

    def compares(self, sign: Token) -> bool:
        """Whether a sign such as >= after a name compares it, and does not give a probability."""
        return not self.in_consequent or bool(
            _DATE_AHEAD.match(self.source.text, sign.end_pos or 0)
        )

    def bar(self, token: Token) -> str:
        """The kind of token that this | is."""
        return "_OR"

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        return likely_cause(token, before, self.is_first_line)

    def spelt(self, token: Token) -> str:
        text: str = token.value
        if token.type == "QUOTED":
            return self.unquoted(token, text)
        if text.casefold() in ("and", "or"):
            raise self.error(f"expected a formula, found '{text}'", token)
        self.word(token, text, self.name_signs)
        if needs_quotes(text) and not self.has_wide_names:
            raise self.error(quoting_advice(text), token)
        return text

    def meaning(self, name: str, token: Token) -> Formula:
        return self._atom(name, token)

    def _atom(self, name: str, token: Token) -> Formula:
        if self.attributes is None:
            return atom(name)
        try:
            return atom(resolved(name, self.attributes))
        except InputError as error:
            raise self.error(error.message, token) from None

    exclusion = staticmethod(xor)

    def comparison(self, name: Token, sign: Token, constant: Token) -> Formula:
        if numbers.is_number(name):
            raise self.error(RANGES, name)
        relation, is_denied = SIGNS[sign.value]
        value = self.value(constant) if relation == "=" else self.threshold(constant)
        compared = self._compared(name, relation, value, constant)
        return neg(compared) if is_denied else compared

    def membership(self, name: Token, *values: Token) -> Formula:
        return any_of([self._compared(name, "=", self.value(each), each) for each in values])

    def _compared(
        self, name: Token, relation: Relation, value: str | Fraction, constant: Token
    ) -> Formula:
        comparison = Comparison(self.spelt(name), relation, value)
        at = constant if comparison.attribute in (self.attributes or ()) else name
        self.first_use.setdefault(comparison.name, offset_of(at))
        return self._atom(comparison.name, at)

    def value(self, token: Token) -> str:
        """A value of an attribute, without its quotation marks."""
        if token.type == "QUOTED":
            return self.unquoted(token, token.value)
        return self.word(token, token.value, "+./,%")

    def threshold(self, token: Token) -> Fraction:
        """The constant in a comparison of order."""
        return self.number(numbers.threshold, token)

    def numeric(self, name: Token) -> Attribute:
        return Numeric(self.spelt(name))

    def dated(self, name: Token) -> Attribute:
        return Numeric(self.spelt(name), is_date=True)

    def declare(self, tree: Tree[Token]) -> Attribute:
        """Enter the attribute of one of the `DECLARATIONS`, before formulas are built."""
        token, *listed = cast("list[Token]", tree.children)
        name, values = self.spelt(token), dict[str, None]()
        for each in listed:
            if (value := self.value(each)) in values:
                raise self.error(f"the value '{value}' is listed twice", each)
            values[value] = None
        is_date = tree.data == "dated"
        attribute = Categorical(name, tuple(values)) if values else Numeric(name, is_date=is_date)
        self.attributes = {} if self.attributes is None else self.attributes
        self.attributes[name] = attribute
        self.first_use.setdefault(name, offset_of(token))
        return attribute


def needs_quotes(word: str) -> bool:
    """Whether this is a name for the Cape Town tools, but not in the .kb language."""
    return word[0] in "0123456789" or "." in word


def quoting_advice(word: str) -> str:
    """What to do about such a name."""
    fault = "hold a dot" if "." in word else "start with a digit"
    return f'a name cannot {fault}; put it in quotes: "{word}"'
