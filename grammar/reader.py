"""Reading a text in two passes, and saying what is wrong where it does not fit its grammar."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError, Place

if TYPE_CHECKING:
    from lark import Token, Tree

    from amplia.grammar.trees import Feed, Mismatch

_LONGEST_QUOTE = 40
_LINE_ENDS = frozenset({"_NEWLINE", "LINE_END"})
_ENDS = {**dict.fromkeys(_LINE_ENDS, "the end of the line"), "$END": "the end of the text"}


def described_as(description: str, kinds: str) -> dict[str, str]:
    """One description for several kinds of token, given by name or spelling."""
    return dict.fromkeys(kinds.split(), description)


class Reader:
    """Reads one text: lark parses it to a tree, and then a method for each rule builds its value.

    A method receives the values of the rule's parts. A token is a string with a `start_pos`.
    """

    grammars: ClassVar[tuple[str, ...]]
    """The .lark files that together make the grammar."""
    start_rule: ClassVar[str] = "start"
    descriptions: ClassVar[Mapping[str, str]]
    """What messages call each kind of token where its spelling will not do; "" leaves it out."""
    contextual: ClassVar[frozenset[str]] = frozenset()
    """The kinds of token that `in_context` sees."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.before: list[Token] = []
        """While parsing, the tokens so far on this line."""
        self.depth = 0
        """While parsing, how many brackets are open."""
        self.is_first_line = True
        """While parsing, whether the lines so far were blank."""

    def read(self) -> Any:
        """The value of the start rule."""
        return self.build(self.parse())

    def parse(self) -> Tree[Token]:
        """The first pass: the syntax tree."""
        from amplia.grammar.trees import Mismatch, syntax_tree

        try:
            return syntax_tree(self.grammars, self.start_rule, self.source.text, self._watch)
        except Mismatch as mismatch:
            raise self._unexpected(mismatch) from None

    def build(self, tree: Tree[Token]) -> Any:
        """The second pass: the value of a tree, or of a part of it."""
        from amplia.grammar.trees import built

        return built(tree, self)

    def in_context(self, token: Token, feed: Feed) -> None:
        """Set the `type` of a token whose kind depends on more than the grammar can see."""

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        """The likely cause of an unexpected token after these on its line, if it is a usual one."""
        return None

    def place(self, at: Token | int, within: int = 0) -> Place:
        """The place of a token or an offset, or of a character within the token."""
        text, offset = self.source.text, offset_of(at) + within
        return self.source.place(offset if offset < len(text) else len(text.rstrip()))

    def token_place(self, token: Token) -> Place:
        """The same for a token, in time that does not grow with the text before it."""
        source, before = self.source, (token.line or 1) - 1
        return Place(
            source.name, source.first_line + before, token.column or 1, self._lines[before]
        )

    @cached
    def _lines(self) -> list[str]:
        return self.source.text.split("\n")

    def error(self, message: str, at: Token | int, within: int = 0) -> InputError:
        """An error at a token or an offset."""
        return InputError(message, self.place(at, within))

    def _watch(self, tokens: Iterator[Token], feed: Feed) -> None:
        contextual, kind = self.contextual, ""
        for token in tokens:
            if kind in _LINE_ENDS:
                self._start_line()
            kind = token.type
            if kind in contextual:
                self.in_context(token, feed)
            if kind == "RPAR":
                self.depth -= 1
            elif kind == "LPAR":
                self.depth += 1
                if self.depth > limits.NESTING:
                    message = f"brackets nest deeper than the limit of {limits.NESTING:,}"
                    raise self.error(message, token)
            self.before.append(token)

    def _start_line(self) -> None:
        self.is_first_line &= len(self.before) == 1
        self.before = []

    def _unexpected(self, mismatch: Mismatch) -> InputError:
        token, descriptions = mismatch.token, {**_ENDS, **self.descriptions}
        described = {
            descriptions.get(kind, descriptions.get(spelling, f"'{spelling}'"))
            for kind, spelling in mismatch.expected.items()
        }
        *others, final = sorted(described - {""}) or ["something else"]
        wanted = f"{', '.join(others)} or {final}" if others else final
        found = _ENDS.get(token.type, f"'{token.strip()[:_LONGEST_QUOTE]}'")
        if self.before and self.before[-1] is token:
            self.before.pop()
        elif self.before and self.before[-1].type in _LINE_ENDS:
            self._start_line()
        if token.type == "$UNKNOWN":
            text = self.source.text[offset_of(token) :][:_LONGEST_QUOTE].split(maxsplit=1)[0]
        else:
            text = "\n" if token.type in _LINE_ENDS else token.strip()
        cause = self.diagnosis(text, [each.strip() for each in self.before])
        message = f"expected {wanted}, found {found}"
        return self.error(f"{message}; {cause}" if cause else message, token)


def offset_of(at: Token | int) -> int:
    """Where a token starts."""
    return at if isinstance(at, int) else at.start_pos or 0
