"""Reading a whole base in the .kb language: a file, and those that it includes.

All files are parsed before any is built, since a declaration holds for them all. The statements of
an included file stand in the place of the first line that includes it.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from amplia.grammar.declarations import case_clash, nearest
from amplia.grammar.inputs import concluded_input, with_inputs
from amplia.grammar.kb import KbReader
from amplia.grammar.labels import duplicate_text, labelled
from amplia.grammar.preferences import with_preferences
from amplia.grammar.reader import offset_of
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.errors import InputError, Place
from amplia.logic.language.base import Base, Statement

if TYPE_CHECKING:
    from lark import Token


class KbFile(KbReader):
    """Reads one file. What makes up the base is shared with the file that includes it."""

    def __init__(self, source: Source, includer: KbFile | None = None) -> None:
        super().__init__(source, {})
        self.is_whole = True
        self._chain: list[KbFile] = [*includer._chain, self] if includer else [self]
        self._included: dict[int, KbFile] = {}  # By the offset of the file's name.
        self._files: dict[str | None, KbFile] = includer._files if includer else {}
        self._owners: list[tuple[KbFile, int]] = includer._owners if includer else []
        """For each statement, its file and the offset of its line."""
        self._files[source.path] = self
        if includer:
            self.attributes, self.declared_at = includer.attributes, includer.declared_at
            self.statements, self.notes = includer.statements, includer.notes
            self.preferences, self.input_names = includer.preferences, includer.input_names

    def base(self) -> Base:
        self._parse_all()
        self.build(self._tree)
        base = Base.of(labelled(self.statements, self._duplicate))
        self._refuse_case_clash()
        for file in self._files.values():
            file.refuse_titles(base)
            file.note_facts()
        self.note_credal_network()
        base = with_preferences(with_inputs(base, self.input_names), self.preferences)
        if concluded := concluded_input(base):
            index = list(base.by_label).index(concluded[0].label)
            raise InputError(concluded[1], self._place_of(index))
        self._note_unused_inputs(base)
        return base

    def _parse_all(self) -> None:
        self._tree = self.parse_declaring()
        lines: list[Any] = self._tree.children
        bodies = (line.children[0] for line in lines if line.data == "directive")
        for token in (body.children[0] for body in bodies if body.data == "inclusion"):
            if source := self._opened(token):
                self._included[offset_of(token)] = file = KbFile(source, self)
                file._parse_all()

    def _opened(self, token: Token) -> Source | None:
        """The file that a line includes, unless it has been included already."""
        if self.source.beside is None:
            return super().inclusion(token)
        try:
            source = self.source.beside(self.unquoted(token, token.value))
        except InputError as error:
            raise (error if error.place else self.error(error.message, token)) from None
        paths = [file.source.path for file in self._chain]
        if source.path in paths:
            names = [file.source.name for file in self._chain[paths.index(source.path) :]]
            cycle = " includes ".join([*names, names[0]])
            raise self.error(f"the files form a cycle: {cycle}", token)
        if source.path in self._files:
            return None
        if len(self._chain) > limits.INCLUDE_DEPTH:
            raise self.error(
                f"includes nest deeper than the limit of {limits.INCLUDE_DEPTH}", token
            )
        size = len(source.text) + sum(len(file.source.text) for file in self._files.values())
        if size > limits.FILE_BYTES:
            limit = limits.FILE_BYTES // 2**20
            raise self.error(f"together the files are larger than the limit of {limit} MiB", token)
        return source

    def inclusion(self, token: Token) -> None:
        if file := self._included.get(offset_of(token)):
            file.build(file._tree)

    def add(self, statement: Statement) -> None:
        super().add(replace(statement, file=self.source.name) if self._chain[1:] else statement)
        self._owners.append((self, self.line_start))

    def _place_of(self, index: int) -> Place:
        file, start = self._owners[index]
        return file.line_place(start)

    def _duplicate(self, label: str, first: int, second: int) -> InputError:
        earlier = self._owners[second][0].line_text(self._place_of(first))
        return InputError(duplicate_text(label, earlier), self._place_of(second))

    def _refuse_case_clash(self) -> None:
        users: dict[str, KbFile] = {}
        for file in self._files.values():
            users |= {name: file for name in file.first_use if name not in users}
        if clash := case_clash(users):
            earlier, later = (users[name].place(users[name].first_use[name]) for name in clash)
            line = users[clash[1]].line_text(earlier)
            raise InputError(
                f"'{clash[1]}' and '{clash[0]}' ({line}) differ only in letter case", later
            )

    def _note_unused_inputs(self, base: Base) -> None:
        """A misspelt input would leave the name that was meant open to assumptions."""
        used = {*base.used_atoms, *base.attributes} if base.inputs else set()
        others = sorted(used.difference(base.inputs))
        for name in [name for name in base.inputs if name not in used][:10]:
            if closest := nearest(name, others, cutoff=0.75):
                self.notes.append(
                    f"{self.input_names[name]}: no rule has the input '{name}'; the nearest is "
                    f"'{closest}'"
                )
