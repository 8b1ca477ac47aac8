"""Giving out a table of cases chunk by chunk, so that its length does not matter."""

import json
import time
from contextlib import ExitStack
from typing import Any

import typer

from amplia.api.probabilities.maxent import MaxentFactors
from amplia.api.verdicts.case_tables import CaseConclusions, TableBatch
from amplia.api.verdicts.predictions import Predictions
from amplia.cli.batches import run_batch
from amplia.cli.formats import Formats
from amplia.cli.terminal import note
from amplia.files.output import writing_whole
from amplia.logic.errors import printable

_ROWS = '\n  "cases": ['
_AN_INSTANT = 1e-6


def give_table(batch: TableBatch, formats: Formats, timeout: float | None, factors: bool) -> None:
    """Work under the time limit. The rows that are finished by then are given out."""
    end = None if timeout is None else time.monotonic() + timeout
    with ExitStack() as files:
        output = _Output(batch, formats, files)
        try:
            while not batch.is_done:
                run_batch(batch, "Concluding", timeout, output.add, factors)
                timeout = None if end is None else max(end - time.monotonic(), _AN_INSTANT)
        except KeyboardInterrupt:  # It came between two runs. The file has only whole chunks.
            files.close()
            raise
    if output.has_failed:
        raise typer.Exit(1)


class _Output:
    """Only LaTeX waits for all rows."""

    def __init__(self, batch: TableBatch, formats: Formats, files: ExitStack) -> None:
        self._batch, self._formats, self._files = batch, formats, files
        self._is_first, self._has_rows, self.has_failed = True, False, False
        self._legend: dict[str, None] = {}
        self._parts: list[Any] = []

    def add(self, part: CaseConclusions | Predictions, factors: MaxentFactors | None) -> None:
        formats, view = self._formats, part._view
        is_last = self._batch.is_done or self._batch.stopped_by is not None
        if formats.csv is not None:
            if self._is_first:
                self._write = self._files.enter_context(writing_whole(formats.csv))
            self._write(view.csv_header() * self._is_first + view.csv_rows())
        if is_last:
            self._files.close()
            self.has_failed = view.has_failed()
        if formats.csv == "-":
            for line in view.summary() if is_last else ():
                note(line)
        elif formats.as_json:
            self._add_json(view, is_last, factors)
        elif formats.latex:
            self._parts.append(part)
            print(part.after(self._parts[:-1]).latex() if is_last else "", end="")
        else:
            self._add_text(view, is_last, factors)
        self._is_first = False

    def _add_json(self, view: Any, is_last: bool, factors: MaxentFactors | None) -> None:
        more = {"factors": factors.records()} if factors else {}
        head, tail = json.dumps(view.json_frame() | more, indent=2).split(_ROWS)
        rows = view.json_rows()
        print((head + _ROWS) * self._is_first, "," * bool(rows and self._has_rows), sep="", end="")
        print(",".join(rows), end="")
        self._has_rows |= bool(rows)
        if is_last:
            print("\n  " * self._has_rows + tail)

    def _add_text(self, view: Any, is_last: bool, factors: MaxentFactors | None) -> None:
        self._legend |= dict.fromkeys(view.legend())
        sections = [view.text_rows()]
        if is_last:
            lines = [*view.summary(), *self._legend]
            empty = "" if self._has_rows or sections[0] else "no cases"
            sections += "\n".join(map(printable, lines)) or empty, str(factors or "")
        for text in filter(None, sections):
            print("\n" * self._has_rows + text)
            self._has_rows = True
