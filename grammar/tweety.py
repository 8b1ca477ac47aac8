"""Reading the files of TweetyProject and of the Cape Town KLM tools."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar

from amplia.grammar import numbers
from amplia.grammar.formulas import BaseReader
from amplia.grammar.infocf import bar_statement
from amplia.grammar.reader import described_as
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, atom, iff, neg

if TYPE_CHECKING:
    from lark import Token

NAME_SIGNS = ".#'+/@$"
"""What these syntaxes allow in a name, besides letters, digits and hyphens."""


def foreign_constant(name: str) -> Formula | None:
    """The constant that this name is in the .kb language or for InfOCF."""
    constants = {"Top": TRUE, "Bottom": FALSE, "true": TRUE, "false": FALSE}
    return constants.get(name) or constants.get(name.casefold())


class _TweetyFormulaReader(BaseReader):
    grammars = ("tweety", "tokens")
    descriptions: ClassVar = {
        **described_as("a formula", "NAME _NOT + - ⊤ ⊥"),
        **described_as("a connective", "_AND _OR ^^ _IMPLIES _IFF"),
        **described_as("", "["),
        "INTERVAL": "a probability such as [0.9]",
    }

    def spelt(self, token: Token) -> str:
        return self.word(token, token.value, NAME_SIGNS)

    def meaning(self, name: str, token: Token) -> Formula:
        if constant := foreign_constant(name):
            sign = "+" if constant is TRUE else "-"
            message = f"'{name}' is ambiguous: this syntax writes that constant as {sign}"
            raise self.error(f"{message}; if it is an atom, rename it", token)
        return atom(name)

    def parity(self, *parts: Formula) -> Formula:
        chain = parts[-1]
        for part in reversed(parts[:-1]):
            chain = iff(part, chain)
        return chain if len(parts) % 2 else neg(chain)

    def line_end(self, end: Token) -> None:
        self.pass_line(end)

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        for arrows in (("=>", "->"), ("<=>", "<->")):
            if token in arrows and not set(arrows).isdisjoint(before):
                return f"a chain of {token} needs brackets"
        if token == "~>" and "~>" in before:
            return "the default arrow does not nest"
        if any("#" in each or "//" in each for each in before):
            return "# and / can be part of a name here, so a comment needs a space before it"
        return None


class TweetyReader(_TweetyFormulaReader):
    """Reads conditionals such as `(f|b)[0.9]`."""

    start_rule = "tweety"

    def interval(self, token: Token) -> tuple[Fraction, Fraction]:
        return self.number(numbers.interval, token)

    def conditional(
        self,
        consequent: Formula,
        antecedent: Formula | None,
        ends: tuple[Fraction, Fraction] | None,
    ) -> None:
        conditional = Conditional(antecedent or TRUE, consequent)
        if ends:
            self.add(Statement("", conditional, *ends, line=self.line_number))
        else:
            self.add(bar_statement("", conditional, self.line_number))

    def tweety(self, *_: None) -> None:
        pass

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        if not before and not self.is_first_line:
            return "the first line makes this a TweetyProject file"
        return super().diagnosis(token, before)


class KlmReader(_TweetyFormulaReader):
    """Reads defaults such as `b ~> f` and strict statements such as `p => b`."""

    start_rule = "klm"

    def default(self, antecedent: Formula, consequent: Formula) -> None:
        self.add(Statement("", Conditional(antecedent, consequent), line=self.line_number))

    def strict(self, formula: Formula) -> None:
        self.add(Statement.of_formula(formula, self.line_number))

    def klm(self, *_: None) -> None:
        pass

    listed = klm

    def diagnosis(self, token: str, before: list[str]) -> str:
        cause = super().diagnosis(token, before)
        return cause or "~> marks Cape Town syntax, which has && || ! => <=>"
