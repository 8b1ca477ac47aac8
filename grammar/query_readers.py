"""The readers of each syntax, adapted to queries and to single formulas."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, NoReturn

from amplia.grammar.detection import code_of, is_bracketed
from amplia.grammar.formulas import FormulaReader
from amplia.grammar.infocf import InfocfReader
from amplia.grammar.kb import KbReader
from amplia.grammar.reader import offset_of
from amplia.grammar.source import Source
from amplia.grammar.tweety import NAME_SIGNS, KlmReader, TweetyReader, foreign_constant
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import TRUE, Formula, atom

if TYPE_CHECKING:
    from lark import Token, Tree

    from amplia.grammar.trees import Feed

NO_NUMBER = "a query takes no number; the answer gives the bound"


class _AnyConstants(FormulaReader):
    """A query may come from a user of any syntax, so it has the constants of all."""

    def meaning(self, name: str, token: Token) -> Formula:
        return foreign_constant(name) or atom(name)


class InfocfQueries(_AnyConstants, InfocfReader):
    """Reads a list such as `(f|b),(!f|p)`."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.found: list[tuple[Conditional, str, dict[str, int]]] = []
        """Each query, with its text and the offsets of its names."""

    def conditional(
        self,
        opening: Token,
        consequent: Formula,
        bar: Token | None,
        antecedent: Formula | None,
        closing: Token,
        number: Token | None,
    ) -> Statement:
        if number:
            raise self.error(NO_NUMBER, number)
        entry = super().conditional(opening, consequent, bar, antecedent, closing, None)
        typed = self.source.text[offset_of(opening) : offset_of(closing) + 1]
        self.found.append((Conditional(antecedent or TRUE, consequent), typed, self.first_use))
        self.first_use, self.named = {}, {}
        return entry


class TweetyQuery(_AnyConstants, TweetyReader):
    """Reads `(f|b && p)` or `(f)`."""

    def conditional(self, consequent: Formula, antecedent: Formula | None, ends: object) -> None:
        if ends:
            raise self.error(NO_NUMBER, self.source.text.index("["))
        super().conditional(consequent, antecedent, None)


class KlmQuery(_AnyConstants, KlmReader):
    """Reads `b && p ~> f`."""


class KbQuery(KbReader):
    """Reads `b => f` or `P(f | b)`. The base is yet to check its names and comparisons."""

    descriptions: ClassVar = {**KbReader.descriptions, "LIMIT": "", "INTERVAL": ""}
    contextual: ClassVar = KbReader.contextual | {"_TRUE", "_FALSE"}
    has_wide_names = True

    def in_context(self, token: Token, feed: Feed) -> None:
        if token.type in ("_TRUE", "_FALSE"):
            self.first_use.setdefault(token.value, offset_of(token))
        else:
            super().in_context(token, feed)

    def compares(self, sign: Token) -> bool:
        """No probability can follow, so a comparison needs no brackets."""
        return super().compares(sign) or not self._has_percentage

    @cached
    def _has_percentage(self) -> bool:
        return "%" in code_of(self.source.text)

    def parse_declaring(self) -> Tree[Token]:
        return self.parse()

    def limit(self, sign: Token, token: Token) -> NoReturn:
        raise self.error(NO_NUMBER, sign)

    exactly = limit

    def interval(self, token: Token) -> NoReturn:
        raise self.error(NO_NUMBER, token)

    def strength(self, token: Token) -> NoReturn:
        raise self.error("a query has no strength", token)

    def probability(self, event: Formula, condition: Formula | None, *_: object) -> Statement:
        return Statement("", Conditional(condition or TRUE, event))

    def declaration(self, *_: object) -> NoReturn:
        raise self._misplaced()

    def inclusion(self, token: Token) -> NoReturn:
        raise self._misplaced()

    def directive(self, *_: object) -> NoReturn:
        raise self._misplaced()

    def strict(self, formula: Formula) -> Statement:
        if formula.op in ("implies", "iff"):
            return super().strict(formula)
        if is_bracketed(code_of(self.source.text)):
            return Statement("", Conditional(TRUE, formula))
        raise self._misplaced()

    def _misplaced(self) -> InputError:
        message = "expected '=>': a query is a conditional, such as bird => fly or true => fly"
        return self.error(message, len(self.source.text) - 1)


class KbBarQuery(KbQuery):
    """Reads `(B|A)` as `P(B | A)`, for the signs that only the .kb language has."""

    contextual: ClassVar = KbQuery.contextual | {"LPAR"}

    def in_context(self, token: Token, feed: Feed) -> None:
        if token.type != "LPAR":
            super().in_context(token, feed)
        elif not self.before:
            feed("_P", token)
            self.open_probability()


class KbFormula(KbQuery):
    """Reads a formula F as the query `true => F`."""

    descriptions: ClassVar = {**KbQuery.descriptions, "_ARROW": ""}

    def default(self, *_: object) -> NoReturn:
        raise self._misplaced()

    def probability(self, *_: object) -> NoReturn:
        raise self._misplaced()

    def _misplaced(self) -> InputError:
        return self.line_error("expected a formula such as bird & !fly, without => or P(…)", 0)

    def strict(self, formula: Formula) -> Statement:
        return Statement("", Conditional(TRUE, formula))


class KlmFormula(KlmQuery):
    """The same, with && and ||."""

    def default(self, *_: object) -> None:
        raise self.line_error("expected a formula such as bird && !fly, without ~>", 0)

    def strict(self, formula: Formula) -> None:
        self.add(Statement("", Conditional(TRUE, formula)))


class WideQuery(KbQuery):
    """Reads `dev => c#`."""

    grammars = (*KbReader.grammars, "wide_names")
    name_signs = NAME_SIGNS


class WideFormula(WideQuery, KbFormula):
    """Reads `dev & c#`."""
