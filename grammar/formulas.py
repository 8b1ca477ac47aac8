"""Building formulas and numbers from their rules, which all syntaxes name alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from amplia.grammar import numbers
from amplia.grammar.labels import duplicate_text, labelled
from amplia.grammar.reader import Reader, offset_of
from amplia.grammar.source import Source
from amplia.logic.errors import InputError, Place, printable
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, atom, conj, disj, iff, implies, neg
from amplia.logic.language.notation import is_word

if TYPE_CHECKING:
    from lark import Token

T = TypeVar("T")


class FormulaReader(Reader):
    """The rules for formulas and numbers. It notes where each name first occurs."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.first_use: dict[str, int] = {}
        """For each name, without its quotation marks, the offset of its first occurrence."""
        self.named: dict[str, Formula] = {}
        """What each name stands for, as it is spelt. An abbreviation may be entered here."""

    def name(self, token: Token) -> Formula:
        formula = self.named.get(token.value)
        if formula is None:
            name = self.spelt(token)
            self.first_use.setdefault(name, offset_of(token))
            formula = self.named[token.value] = self.meaning(name, token)
        return formula

    def spelt(self, token: Token) -> str:
        """The name that a token spells, if this syntax allows it."""
        return self.word(token, token.value)

    def meaning(self, name: str, token: Token) -> Formula:
        """What a name stands for."""
        return atom(name)

    def word(self, token: Token, name: str, signs: str = "") -> str:
        """The name, if it is made of letters, digits and these signs."""
        if not is_word(name):
            for within, char in enumerate(name):
                if char not in signs and not is_word(char):
                    raise self.error(f"'{char}' cannot be part of a name", token, within)
        return name

    def unquoted(self, token: Token, text: str) -> str:
        """The name inside quotation marks."""
        if printable(text) != text:
            message = "a quoted name cannot hold control characters or special spaces"
            raise self.error(message, token)
        return text[1:-1]

    def true(self) -> Formula:
        return TRUE

    def false(self) -> Formula:
        return FALSE

    negation = staticmethod(neg)
    conjunction = staticmethod(conj)
    disjunction = staticmethod(disj)
    implication = staticmethod(implies)
    equivalence = staticmethod(iff)

    def number(self, read: Callable[[str], T], token: Token) -> T:
        """What a function of `numbers` makes of a token."""
        try:
            return read(token.value)
        except numbers.BadNumber as error:
            raise self.error(str(error), token) from None


class BaseReader(FormulaReader):
    """A reader of statements. They get their labels when all are known; see `labels.py`."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.statements: list[Statement] = []
        """The statements so far; one whose label is yet to be chosen has an empty one."""
        self.starts: list[int] = []
        """For each statement, the offset of its line."""
        self.notes: list[str] = []
        self.is_whole = False
        self.line_start, self.line_number = 0, source.first_line

    def new_label(self) -> str:
        """The label to make the next statement with. Copying it later takes longer than reading."""
        return str(len(self.statements) + 1) if self.is_whole else ""

    def pass_line(self, end: Token) -> None:
        """Go on to the line after this line end."""
        self.line_start = offset_of(end) + len(end)
        self.line_number = self.source.first_line + (end.line or 0)

    def add(self, statement: Statement) -> None:
        """Keep the statement of the current line."""
        self.statements.append(statement)
        self.starts.append(self.line_start)

    def line_error(self, message: str, start: int) -> InputError:
        """An error at the first sign of the line that starts at this offset."""
        return InputError(message, self.line_place(start))

    def line_place(self, start: int) -> Place:
        """The place of that first sign."""
        line = self.source.text[start : self.source.text.index("\n", start)]
        return self.place(start + len(line) - len(line.lstrip()))

    def base(self) -> Base:
        """Read the text as a whole base."""
        self.is_whole = True
        self.read()
        return Base.of(labelled(self.statements, self._duplicate))

    def _duplicate(self, label: str, first: int, second: int) -> InputError:
        message = duplicate_text(label, f"line {self.statements[first].line}")
        return self.line_error(message, self.starts[second])
