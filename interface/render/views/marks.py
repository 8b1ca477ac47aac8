"""The marks of a folder of submissions."""

from collections.abc import Iterator

from amplia.api.proofs.exercises import Marks, Submission
from amplia.render.tables import counted
from amplia.render.views import Section, TableColumn, TableView


class MarksView(TableView[Marks, Submission]):
    line_width = 100

    def columns(self) -> list[TableColumn[Submission]]:
        return [
            TableColumn("file", lambda each: each.file),
            TableColumn("accepted", lambda each: each.accepted, None),
            TableColumn(None, lambda each: _MARKS[each.accepted], "accepted"),
            TableColumn("step", lambda each: each.step, is_number=True),
            TableColumn("line", lambda each: each.line, is_number=True),
            TableColumn("cause", lambda each: each.cause, None),
            TableColumn("claim", lambda each: each.claim and str(each.claim), None),
            TableColumn(
                None, lambda each: each.cause or str(each.claim), "cause, or what it shows"
            ),
        ]

    def rows(self) -> list[Submission]:
        return self.result

    def notes(self) -> list[str]:
        notes = []
        if not self.result.has_base:
            notes.append("No base was given, so each file's premises are those that it states.")
        if not self.result.has_query:
            notes.append("No query was given, so a file is accepted for whatever it shows.")
        return notes

    def sections(self) -> Iterator[Section]:
        yield self.grid()
        accepted = sum(each.accepted is True for each in self.result)
        yield [
            f"Accepted: {accepted:,} of {counted(len(self.result), 'submission')}.",
            *self.notes(),
        ]


_MARKS = {True: "yes", False: "no", None: "unknown"}
