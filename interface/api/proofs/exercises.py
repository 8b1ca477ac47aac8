"""Marking typed derivations, step by step or a folder at a time, and typesetting one."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from amplia.api.knowledge import KnowledgeBase
from amplia.api.proofs.checking import check
from amplia.api.result import TableResult, view_of
from amplia.api.runner import Activity, Batch
from amplia.files.output import PathLike
from amplia.files.text import read_text
from amplia.grammar.derivation import DerivationReader, is_json
from amplia.grammar.queries import Query, read_query
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.table import system_name
from amplia.logic.checker.verdicts import VerdictClaim
from amplia.logic.deadline import check_time, time_limit
from amplia.logic.errors import AmpliaError, InputError, OutOfTime
from amplia.logic.proofs.derivation.derived import rule_names
from amplia.logic.proofs.derivation.typed import CheckedStep, RuleNames, TypedDerivation, WrongStep

# What an archive or a file manager leaves in a folder.
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def check_lines(
    proof: str,
    kb: KnowledgeBase | None = None,
    *,
    system: str | None = None,
    rules: RuleNames = None,
    source: str = "<text>",
) -> list[CheckedStep]:
    r"""For each numbered step of a typed derivation, its acceptance or the cause of its refusal.

    It goes on after a refused step. Text that cannot be read raises `InputError`. The options are
    those of `check`, which gives the claim once every step is accepted.

    >>> [step.cause for step in check_lines("1. a => b PREMISE\n2. a => b | c RW")]
    [None, 'RW needs one earlier step, and this step cites none']
    """
    return _derivation(proof, kb, system, rules, source).marks()


class TypedResult(NamedTuple):
    """A typed derivation, and what it was confirmed to show."""

    derivation: TypedDerivation
    claim: VerdictClaim


def typeset(
    proof: str,
    kb: KnowledgeBase | None = None,
    *,
    system: str | None = None,
    rules: RuleNames = None,
    source: str = "<text>",
    style: str = "table",
    fragment: bool = False,
    arrow: str = "=>",
    unknown_atoms: Sequence[str] = (),
) -> str:
    r"""A typed derivation in LaTeX, with its own numbers and bounds, if `check` confirms it.

    `unknown_atoms` are those of the claim that `check` gave, which the page then names.

    >>> r"\begin{prooftree}" in typeset("1. a => a REF", style="tree", fragment=True)
    True
    """
    typed = _derivation(proof, kb, system, rules, source)
    claim = typed.confirmation().claim
    shown = TypedResult(typed, replace(claim, unknown_atoms=tuple(unknown_atoms)))
    return str(view_of("proofs:TypedView", shown).latex(style, fragment, arrow))


def _derivation(
    text: str, kb: KnowledgeBase | None, system: str | None, rules: RuleNames, source: str
) -> TypedDerivation:
    _require_base(kb)
    base, read = kb.base if kb else None, Source.of(text, source)
    if is_json(text) or not (proof := DerivationReader(read, base).read()).steps:
        raise InputError(f"{source}: expected a typed derivation, with numbered steps")
    return TypedDerivation(proof, base, system, rules)


def _require_base(kb: object) -> None:
    if kb is not None and not isinstance(kb, KnowledgeBase):
        raise InputError("kb must be a knowledge base, such as amplia.load gives")


class Submission(NamedTuple):
    """The mark of one file."""

    file: str
    """Its path within the folder."""
    accepted: bool | None
    """None if it was not checked to the end."""
    cause: str | None = None
    step: int | None = None
    """The number of the first step that is wrong."""
    line: int | None = None
    """The line of text at which the cause lies."""
    claim: Claim | None = None


class Marks(TableResult, list[Submission]):
    """A row for each submission in a folder."""

    _view_name = "marks:MarksView"

    def __init__(self, rows: Iterable[Submission], has_base: bool, has_query: bool) -> None:
        super().__init__(rows)
        self.has_base, self.has_query = has_base, has_query

    @property
    def notes(self) -> list[str]:
        """What a reader must know about the marks."""
        return list(self._view.notes())


class Marking(Batch[Marks]):
    """Checks each file in a folder and below it, other than hidden ones and those to `skip`."""

    def __init__(
        self,
        folder: PathLike,
        kb: KnowledgeBase | None,
        query: str | Query | None,
        system: str | None,
        rules: RuleNames,
        skip: Iterable[PathLike] = (),
    ) -> None:
        _require_base(kb)
        super().__init__(kb or KnowledgeBase())
        # A mistake in these is the teacher's, and must not be marked against each student.
        if query is not None and kb:
            query = kb.query(query)
        elif isinstance(query, str):
            query = read_query(Source.of(query, "<query>"))
        self._kb, self._query, self._system = kb, query, system and system_name(system)
        self._rules = None if rules is None else rule_names(rules)
        self._folder, self._rows = Path(folder), list[Submission]()
        skipped = set(map(os.path.realpath, skip))
        files = sorted(
            path for path in _files(self._folder) if os.path.realpath(path) not in skipped
        )
        self._names = [path.relative_to(self._folder).as_posix() for path in files]
        self.total = len(files)
        if not files:
            raise InputError(f"{self._folder}: there is no file to check in it")

    def steps(self) -> Iterator[Activity]:
        for name in self._names:
            yield Activity(len(self._rows), self.total)
            self._rows.append(self._marked(name))

    def result(self) -> Marks:
        rest = self._names[len(self._rows) :]
        unmarked = (
            Submission(name, None, "the marking was stopped before this file") for name in rest
        )
        return Marks([*self._rows, *unmarked], self._kb is not None, self._query is not None)

    def _marked(self, name: str) -> Submission:
        path = self._folder / name
        if os.path.islink(path) or not os.path.isfile(path):
            return Submission(name, False, "this is no ordinary file, or it cannot be opened")
        try:
            with time_limit(limits.SUBMISSION_SECONDS):
                text = read_text(os.path.abspath(path), limits.CERTIFICATE_BYTES)
                claim = check(
                    text,
                    self._kb,
                    query=self._query,
                    system=self._system,
                    rules=self._rules,
                    source=name,
                )
        except OutOfTime:
            check_time()
            return Submission(name, None, f"checking took over {limits.SUBMISSION_SECONDS} seconds")
        except WrongStep as error:
            step = error.step
            return Submission(name, False, step.cause, step.number, step.place.line)
        except AmpliaError as error:
            cause = error.message.removeprefix(f"{name}: ").removeprefix(
                f"{os.path.abspath(path)}: "
            )
            return Submission(name, False, cause, None, error.place.line if error.place else None)
        return Submission(name, True, claim=claim)


def _files(folder: Path) -> Iterator[Path]:
    """A link or a folder that cannot be listed counts as a file, so that it gets a row."""
    try:
        entries = [
            e for e in folder.iterdir() if not e.name.startswith(".") and e.name not in _LITTER
        ]
    except OSError as error:
        raise InputError(f"{folder}: cannot list it: {error.strerror}") from None
    for entry in entries:
        is_open = (
            os.path.isdir(entry) and not entry.is_symlink() and os.access(entry, os.R_OK | os.X_OK)
        )
        yield from _files(entry) if is_open else [entry]


def check_folder(
    folder: PathLike,
    kb: KnowledgeBase | None = None,
    *,
    query: str | Query | None = None,
    system: str | None = None,
    rules: RuleNames = None,
    timeout: float | None = None,
) -> Marks:
    """Mark each file in a folder as `check` would. One that cannot be read does not stop the rest.

    If `timeout` seconds pass or Ctrl-C is pressed, the files not yet marked have `accepted` None.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "first.txt").write_text("1. a => b REF")
    ...     [(row.file, row.accepted, row.step) for row in check_folder(folder, query="a => b")]
    [('first.txt', False, 1)]
    """
    return Marking(folder, kb, query, system, rules).run(timeout)
