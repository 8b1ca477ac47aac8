"""Reading queries: in the .kb language, as `A ~> B` or as `(B|A)`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from amplia.grammar import query_readers as readers
from amplia.grammar.detection import (
    code_of,
    has_infocf_header,
    has_outer_bar,
    has_wide_name,
    is_bar_line,
    is_bracketed,
    is_infocf_list,
    without_comments,
)
from amplia.grammar.formulas import BaseReader
from amplia.grammar.source import Source
from amplia.logic.errors import InputError, Place
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE, Formula

_TWEETY_SIGN = re.compile(r"&&|\|\||<=>|\^\^|(?<![\w.])\+(?![\w.])|(?<![\w<-])-(?![>\d.])")
_KB_SIGN = re.compile(r'^[^#/]*(?:["{~<≥≤≠]|=(?!>)|(?<!=)>)')
_LINE_BREAK = re.compile(r"(?:(?:#|//)[^\n]*)?\n|/\*[\s\S]*?(?:\*/|\Z)")
_EXPECTATION = re.compile(
    r'(?<=[\w")}+#\'⊤⊥-])\s+expect\s+(?!(?:and|or|xor|in)$)(\w+)$', re.IGNORECASE
)
_VERDICTS = {"yes": True, "no": False}
_UNCONDITIONAL = re.compile(r"^[^\S\n]*\([^|\n]*\)[^\S\n]*$", re.MULTILINE)


@dataclass(frozen=True)
class Query:
    """A conditional to ask about, with the text that it was written as."""

    conditional: Conditional
    text: str = field(compare=False)
    source: Source | None = field(default=None, compare=False, repr=False)
    """The line or the list that it was read from."""
    offsets: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)
    """For each name and constant, where it first stands in the source."""
    is_syntax_bound: bool = field(default=False, compare=False, repr=False)
    """Whether it has a word such as `c#`, which its base's syntax decides how to read."""
    strict: Formula | None = field(default=None, compare=False, repr=False)
    """For a query such as `a -> b`, that formula."""
    unknown_atoms: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Once a base has read it, the atoms that the base lacks."""
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The same in sentences, which every answer to the query repeats."""
    expected: bool | None = field(default=None, compare=False, repr=False)
    """The verdict that its line expects, if it ends in `expect yes` or `expect no`."""

    @classmethod
    def of(cls, conditional: Conditional) -> Query:
        """A query that no user wrote."""
        return cls(conditional, str(conditional))

    @property
    def antecedent(self) -> Formula:
        """The condition as typed: `a` for `a -> b`, whose conditional is `a & !b => false`."""
        if self.strict is None:
            return self.conditional.antecedent
        return self.strict.args[0] if self.strict.op == "implies" else TRUE

    @property
    def line(self) -> int | None:
        """Its line, if it comes from a file with one query a line."""
        return self.source.first_line if self.source and self.source.name != "<query>" else None

    def place(self, name: str) -> Place | None:
        """Where a name first stands, if a user wrote it."""
        if self.source is None or name not in self.offsets:
            return None
        return self.source.place(self.offsets[name])

    def __str__(self) -> str:
        return self.text


def read_queries(source: Source) -> list[Query]:
    """Read an InfOCF list of queries, or one query a line."""
    lines = [_without_expectation(line) for line in source.text.split("\n")]
    if _is_list(source.text) and not any(word for _, word in lines):
        return _read_list(source)
    queries: list[Query] = []
    for number, (line, word) in enumerate(lines, source.first_line):
        if word and word.lower() not in _VERDICTS:
            place = Place(source.name, number, len(line) + 2)
            raise InputError(f"a query can expect yes or no, and not '{word}'", place)
        if code_of(line).strip():
            found = _read_either_way(Source(line + "\n", source.name, number))
            queries += (replace(q, expected=_VERDICTS[word.lower()]) if word else q for q in found)
    return queries


def _without_expectation(line: str) -> tuple[str, str]:
    """The line up to an `expect` that follows a whole query, and the word after that."""
    if "expect" in line.lower():
        for wide_names in False, True:
            if found := _EXPECTATION.search(without_comments(line, wide_names).rstrip()):
                return line[: found.start()], found[1]
    return line, ""


def read_query(source: Source) -> Query:
    """Read exactly one query."""
    return _only(read_queries(source))


def reread(query: Query, wide_names: bool) -> Query:
    """The query under its base's rule for names, which says whether `c#` is one."""
    if query.source is None or not query.is_syntax_bound:
        return query
    return replace(_only(_read_line(query.source, wide_names)), expected=query.expected)


def read_formula(source: Source, wide_names: bool) -> Query:
    """Read one formula F, as the query `true => F`."""
    code = code_of(source.text, wide_names)
    if len(list(filter(str.strip, code.split("\n")))) != 1:
        raise InputError("expected one formula, such as 'bird & !fly'")
    if _TWEETY_SIGN.search(code):
        return _read_with(readers.KlmFormula, source, wide_names)
    is_wide = wide_names and has_wide_name(code)
    return _read_with(readers.WideFormula if is_wide else readers.KbFormula, source, wide_names)


def _only(queries: list[Query]) -> Query:
    if len(queries) != 1:
        raise InputError(f"expected one query, such as 'bird => fly', found {len(queries)}")
    return queries[0]


def _is_list(text: str) -> bool:
    code = code_of(text)
    if has_infocf_header(code):
        return True
    is_tweety_only = code.count("(") != code.count(")") and has_wide_name(text)
    is_tweety_only |= "," not in code and ";" not in code and bool(_UNCONDITIONAL.search(code))
    return is_infocf_list(code) and not is_tweety_only and '"' not in _LINE_BREAK.sub("", text)


def _read_list(source: Source) -> list[Query]:
    reader = readers.InfocfQueries(source)
    reader.read()
    return [
        Query(conditional, "".join(map(str.strip, _LINE_BREAK.split(typed))), source, offsets)
        for conditional, typed, offsets in reader.found
    ]


def _read_either_way(source: Source) -> list[Query]:
    """Without a base, names are wide only if the query cannot be read otherwise."""
    try:
        return _read_line(source, wide_names=False)
    except InputError:
        if has_wide_name(source.text):
            with suppress(InputError):
                return _read_line(source, wide_names=True)
        raise


def _read_line(source: Source, wide_names: bool) -> list[Query]:
    code = code_of(source.text, wide_names)
    if is_infocf_list(code) and "|" in code and not _KB_SIGN.search(source.text):
        return _read_list(source)
    has_tweety_sign = bool(_TWEETY_SIGN.search(code))
    reader: type[BaseReader]
    if "~>" in code and (has_tweety_sign or "=>" in code or is_bracketed(code)):
        reader = readers.KlmQuery
    elif has_outer_bar(code) and not is_bracketed(code) and "|~" not in code:
        message = "this query is ambiguous: its bar may mean 'given' or 'or'; write it with =>"
        raise InputError(message, source.place(source.text.index("|")))
    elif has_outer_bar(code) and _KB_SIGN.search(source.text) and not has_tweety_sign:
        reader = readers.KbBarQuery
    elif is_bar_line(code) or (has_tweety_sign and is_bracketed(code)):
        reader = readers.TweetyQuery
    else:
        reader = readers.WideQuery if wide_names else readers.KbQuery
    return [_read_with(reader, source, wide_names)]


def _read_with(kind: type[BaseReader], source: Source, wide_names: bool) -> Query:
    uncommented = without_comments(source.text, wide_names)
    is_bound = has_wide_name(source.text)
    reader = kind(replace(source, text=uncommented) if is_bound and not wide_names else source)
    reader.read()
    text = uncommented.strip().strip("\ufeff\u200b")
    (statement,) = reader.statements
    return Query(statement.conditional, text, source, reader.first_use, is_bound, statement.strict)
