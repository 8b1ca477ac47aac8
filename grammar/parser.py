"""Running a grammar over a text, and saying what is wrong where it does not fit."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import Any, ClassVar

from amplia.grammar.table import END, UNKNOWN, Reduction, Row, local_name, table
from amplia.logic import limits
from amplia.logic.errors import InputError, Place

_BRACKETS = {"(": 1, ")": -1}
_LONGEST_QUOTE = 40


@dataclass(frozen=True)
class Source:
    """A text to read, whose lines end in a newline, and where it comes from."""

    text: str
    name: str
    first_line: int = 1

    @classmethod
    def of(cls, text: str, name: str) -> "Source":
        """A user's text, with one form for line ends and for accented letters."""
        if not isinstance(text, str):
            raise InputError(f"{name}: expected text, not {type(text).__name__}")
        if len(text) > limits.FILE_BYTES:
            limit = limits.FILE_BYTES // 2**20
            raise InputError(f"{name}: the text is larger than the limit of {limit} MiB")
        return cls(unicodedata.normalize("NFC", "\n".join(text.splitlines())) + "\n", name)

    def place(self, offset: int) -> Place:
        """The place of a character."""
        place = Place.at(self.name, self.text, offset)
        return Place(self.name, place.line + self.first_line - 1, place.column, place.line_text)


class Parser:
    """Parses one text. Subclasses have a method for each rule, which builds its value.

    A method receives the values of the rule's parts; the value of a token is its index. Running
    lark's table in this one loop is several times as fast as lark's own parser.
    """

    grammar: ClassVar[str]
    start_rule: ClassVar[str] = "start"
    descriptions: ClassVar[Mapping[str, str]]
    """What messages call each kind of token, where its spelling will not do."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.table = table(self.grammar, self.start_rule)
        self.tokens = self.table.tokens(source.text)
        self.position = 0
        """The index of the token after the rule that is being built."""

    def parse(self) -> Any:
        """The value of the start rule."""
        self._check_nesting()
        kinds = {token: self.table.kind(token) for token in set(self.tokens)}
        kept, last = self.table.kept, self.table.last
        state = self.table.first
        stack = [state]
        values: list[Any] = []
        starts = [0]  # For each symbol on the stack, where its values start.
        for index, kind in enumerate(map(kinds.__getitem__, self.tokens)):
            action: Any = state.get(kind)
            while type(action) is Reduction:
                size, symbol, method = action
                if size > 1:
                    del stack[1 - size :], starts[1 - size :]
                elif not size:
                    stack.append(state)
                    starts.append(len(values))
                state = stack[-1] = stack[-2][symbol]
                if method:
                    self.position, start = index, starts[-1]
                    values[start:] = (getattr(self, method)(*values[start:]),)
                action = state.get(kind)
            if action is None:
                if state is last and kind == END:
                    break
                raise self._unexpected(index, kind, stack)
            state = action
            stack.append(state)
            starts.append(len(values))
            if kind in kept:
                values.append(index)
        return values[0]

    def place(self, index: int, within: int = 0) -> Place:
        """The place of a token, or of a character within it."""
        text = self.source.text
        offset = self.table.offset(text, index) + within
        return self.source.place(offset if offset < len(text) else len(text.rstrip()))

    def error(self, message: str, index: int, within: int = 0) -> InputError:
        """An error at a token."""
        return InputError(message, self.place(index, within))

    def line_start(self, index: int) -> int:
        """The first token on the line of this one."""
        while index and self.tokens[index - 1] != "\n":
            index -= 1
        return index

    def diagnosis(self, index: int) -> str | None:
        """The likely cause of an unexpected token, if the syntax has a common mistake like it."""
        return None

    def _check_nesting(self) -> None:
        def depths() -> "accumulate[int]":
            return accumulate(map(_BRACKETS.get, self.tokens, repeat(0)))

        if self.source.text.count("(") > limits.NESTING and max(depths()) > limits.NESTING:
            index = next(index for index, depth in enumerate(depths()) if depth > limits.NESTING)
            raise self.error(f"brackets nest deeper than the limit of {limits.NESTING:,}", index)

    def _unexpected(self, index: int, kind: str, stack: list[Row]) -> InputError:
        token = self.tokens[index][: 1 if kind == UNKNOWN else _LONGEST_QUOTE]
        common = {"_NEWLINE": "the end of the line", END: "the end of the text"}
        descriptions = {**common, **self.descriptions}

        def described(kind: str) -> str:
            name = local_name(kind)
            spelling = self.table.spellings.get(kind, name)
            return descriptions.get(name, descriptions.get(spelling, f"'{spelling}'"))

        *others, final = sorted(set(map(described, self.table.expected(stack))) - {""})
        wanted = f"{', '.join(others)} or {final}" if others else final
        found = common.get(kind, f"'{token}'")
        cause = self.diagnosis(index)
        return self.error(
            f"expected {wanted}, found {found}" + (f"; {cause}" if cause else ""), index
        )
