"""Reading a base in whichever syntax it is written."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from amplia.grammar.declarations import nearest
from amplia.grammar.detection import (
    code_of,
    has_wide_name,
    is_infocf,
    is_json_list,
    is_tweety,
    relational_sign,
)
from amplia.grammar.infocf import InfocfReader
from amplia.grammar.kb_files import KbFile
from amplia.grammar.source import Source
from amplia.grammar.tweety import KlmReader, TweetyReader
from amplia.logic.errors import InputError, Place
from amplia.logic.language.base import Base
from amplia.logic.remedies import Remedy

SYNTAXES = {"kb": ".kb", "cl": "InfOCF", "klm": "Cape Town", "tweety": "TweetyProject"}

_READERS = {"kb": KbFile, "klm": KlmReader, "tweety": TweetyReader}
_SHARED_ARROW = re.compile("(?<!<)=>")
"""A default in the .kb language, and a strict statement for the Cape Town tools."""
_KLM_ARROW = re.compile("~>")
_ONLY_KB = re.compile(r"->|>=|[\[:{]")
_ONLY_TWEETY = re.compile(r"&&|\|\||\^\^|<=>")
_RELATIONAL = (
    "this base is relational: its predicates take arguments. amplia reads propositional bases, "
    "which speak of one individual, as (flies|bird) does"
)
_MOST_UNLISTED = 10


class Reading(NamedTuple):
    """A base, the key of its syntax, and what its author should know about how it was read."""

    base: Base
    syntax: str
    notes: list[str]
    presumed_from: Source | None = None
    """Its text, if that has no name and was presumed to be .kb, with nothing that only .kb has."""

    def cape_town_arrow(self) -> Place | None:
        """The first => of that text, if the Cape Town tools would read all of it too."""
        source = self.presumed_from
        return _first(_SHARED_ARROW, source) if source and _as_klm(source, None) else None


def syntax_named(name: str) -> str:
    """The key of the syntax that a user names."""
    key = str(name).strip().lower().removeprefix(".")
    if key not in SYNTAXES:
        raise InputError(f"there is no syntax '{name}'; choose from {', '.join(SYNTAXES)}")
    return key


def read_base(
    source: Source,
    block: str | None = None,
    syntax: str | None = None,
    is_named_kb: bool | None = None,
) -> Reading:
    """Read a base, in the syntax that its content shows unless one is given.

    `block` chooses among the blocks of an InfOCF file. Text that is both .kb and Cape Town's, with
    different meanings, is refused if its file has another name. `is_named_kb` is None for no name.
    """
    key = None if syntax is None else syntax_named(syntax)
    try:
        return _read(source, key, block) if key else _detected(source, block, is_named_kb)
    except InputError:
        if (offset := relational_sign(source.text)) is None:
            raise
        raise InputError(_RELATIONAL, source.place(offset)) from None


def _detected(source: Source, block: str | None, is_named_kb: bool | None) -> Reading:
    code = code_of(source.text)
    wide = code_of(source.text, wide_names=True) if has_wide_name(source.text) else code
    if is_infocf(code):
        return _read(source, "cl", block)
    if is_json_list(code):
        return _read(source, "klm", block)
    if "~>" in code:
        return _read_klm_or_mistyped_kb(source, wide, block, is_named_kb)
    if is_tweety(code) or is_tweety(wide):
        return _read(source, "tweety", block)
    return _read_kb_or_klm(source, wide, block, is_named_kb)


def read_foreign(source: Source, syntax: str) -> Base | None:
    """Statements to add to a base of this syntax, unless they are in the .kb language."""
    code = code_of(source.text, wide_names=syntax in ("klm", "tweety"))
    if is_infocf(code) or "~>" in code or is_tweety(code):
        return read_base(source).base
    reading = _as_klm(source, None) if syntax == "klm" else None
    if reading and _SHARED_ARROW.search(code):
        message = "=> is ambiguous in a Cape Town base; write ~> for a default, or -> if strict"
        raise InputError(message, _first(_SHARED_ARROW, source))
    return reading and reading.base


@contextmanager
def _collection_paused() -> Iterator[None]:
    """A syntax tree has no cycles, and searching it for them would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collection_paused()
def _read(source: Source, syntax: str, block: str | None) -> Reading:
    if syntax == "cl":
        infocf = InfocfReader(source)
        base = infocf.base(block)
        return Reading(base, "cl", _unlisted_atoms(base, infocf))
    if block is not None:
        raise InputError(f"{source.name}: only InfOCF files have blocks, and this is not one")
    reader = _READERS[syntax](source)
    return Reading(reader.base(), syntax, reader.notes)


def _unlisted_atoms(base: Base, reader: InfocfReader) -> list[str]:
    """A note on each atom that the signature lacks, as it may be misspelt."""
    if not base.declared and not base.attributes:
        return []
    unlisted = set(base.atoms).difference(base.declared)
    names = [name for name in reader.first_use if name in unlisted]
    notes = []
    for name in names[:_MOST_UNLISTED]:
        closest = nearest(name, base.declared)
        advice = f"; the nearest is '{closest}'" if closest else ""
        notes.append(
            f"{reader.place(reader.first_use[name])}: the signature lacks '{name}'{advice}"
        )
    if len(names) > _MOST_UNLISTED:
        notes[-1] += f", and {len(names) - _MOST_UNLISTED:,} more atoms are missing from it"
    return notes


def _read_klm_or_mistyped_kb(
    source: Source, code: str, block: str | None, is_named_kb: bool | None
) -> Reading:
    """Read a text that has ~>, unless that may be a slip for the => of the .kb language."""
    shared_arrows = len(_SHARED_ARROW.findall(code))
    is_marked_kb = bool(is_named_kb) and not _ONLY_TWEETY.search(code)
    try:
        reading = _read(source, "klm", block)
    except InputError as error:
        if error.place is None:
            raise
        is_elsewhere = "~>" not in error.place.line_text
        if (is_marked_kb and shared_arrows) or (
            (is_marked_kb or shared_arrows or is_elsewhere) and _is_kb_once_mended(source)
        ):
            raise InputError(
                "write => for a default; ~> belongs to the syntax of the Cape Town tools, which "
                f"line {error.place.line} does not follow",
                _first(_KLM_ARROW, source),
            ) from None
        raise
    if not shared_arrows:
        return reading
    is_outnumbered = code.count("~>") <= shared_arrows
    slip = (
        "~> makes this a Cape Town base, in which every => is strict; write => if those are "
        f"defaults, as in the .kb language, or {Remedy.CHOOSE_SYNTAX}"
    )
    if is_outnumbered and (is_marked_kb or "->" in code):
        raise InputError(f"the file is ambiguous: {slip}", _first(_KLM_ARROW, source))
    if "->" in code:
        raise InputError(
            "the file is ambiguous: beside -> this is a default, as in .kb, and beside ~> it is "
            f"strict, as for the Cape Town tools; {Remedy.CHOOSE_SYNTAX}",
            _first(_SHARED_ARROW, source),
        )
    if is_marked_kb or (is_outnumbered and is_named_kb is None and _is_kb_once_mended(source)):
        reading.notes.append(f"{_first(_KLM_ARROW, source)}: {slip}")
    return reading


def _is_kb_once_mended(source: Source) -> bool:
    try:
        _read(replace(source, text=source.text.replace("~>", "=>")), "kb", None)
    except InputError:
        return False
    return True


def _read_kb_or_klm(
    source: Source, code: str, block: str | None, is_named_kb: bool | None
) -> Reading:
    """Read a text that has no default of Cape Town's, unless it stands after a name such as c#."""
    has_arrow = bool(_SHARED_ARROW.search(code))
    is_marked = "~>" in code or (not has_arrow and _ONLY_TWEETY.search(code))
    if is_marked and (reading := _as_klm(source, block)):
        return reading
    may_be_klm = has_arrow and not _ONLY_KB.search(code)
    try:
        reading = _read(source, "kb", block)
    except InputError as error:
        if may_be_klm and _as_klm(source, block):
            advice = (
                f"if this is a Cape Town file, in which => is strict, {Remedy.CHOOSE_CAPE_TOWN}"
            )
            raise InputError(f"{error.message}; {advice}", error.place) from None
        raise
    if may_be_klm and is_named_kb is None:
        return reading._replace(presumed_from=source)
    if may_be_klm and not is_named_kb and _as_klm(source, block):
        raise InputError(
            "the file is ambiguous: => is a default in the .kb language, and strict for the Cape "
            f"Town tools; name the file .kb, or {Remedy.CHOOSE_SYNTAX}",
            _first(_SHARED_ARROW, source),
        )
    return reading


def _as_klm(source: Source, block: str | None) -> Reading | None:
    try:
        return _read(source, "klm", block)
    except InputError:
        return None


def _first(sign: re.Pattern[str], source: Source) -> Place | None:
    """Where a sign first stands, outside comments and quotes."""
    for number, line in enumerate(source.text.split("\n"), source.first_line):
        if sign.search(code_of(line, True)) and (match := sign.search(line)):
            return Place(source.name, number, match.start() + 1, line)
    return None
