"""What a change to a base does."""

import re
from collections.abc import Iterator
from typing import Any

from amplia.api.bases.changes import Change, Changes
from amplia.grammar.printers import label_text
from amplia.logic.language.notation import KB
from amplia.render.steering import some
from amplia.render.tables import counted
from amplia.render.views import Section, TableColumn, TableView, View

_FALSE_AT_END, _MOST_FALSE = re.compile(r"(?: & ![\w-]+)+$"), 8


def _outcome(change: Change, outcome: str | None) -> str:
    return outcome or f"{KB.spell(change.about or '')} is open"


def _labels(labels: list[str]) -> str:
    return ", ".join(map(label_text, labels))


def _case(text: str) -> str:
    """A long run of false atoms at its end is cut short."""
    run = _FALSE_AT_END.search(text)
    if run is None or (count := run[0].count(" & ")) <= _MOST_FALSE:
        return text
    kept = run[0].split(" & ")[: _MOST_FALSE - 1]
    return f"{text[: run.start()]}{' & '.join(kept)} & … ({count - len(kept) + 1} more false)"


class ChangeView(View[Change]):
    def sections(self) -> Iterator[Section]:
        change = self.result
        before, after = (_outcome(change, each) for each in (change.before, change.after))
        yield f"Given {change.case}: before, {before}; after, {after}"

    def json(self) -> dict[str, Any]:
        return ChangesView(Changes([self.result])).objects()[0]


class ChangesView(TableView[Changes, Change]):
    def columns(self) -> list[TableColumn[Change]]:
        return [
            TableColumn("about", lambda each: each.about, None),
            TableColumn("before", lambda each: each.before, None),
            TableColumn(None, lambda each: _outcome(each, each.before), "before"),
            TableColumn("rules_before", lambda each: each.rules_before, "by", _labels),
            TableColumn("after", lambda each: each.after, None),
            TableColumn(None, lambda each: _outcome(each, each.after), "after"),
            TableColumn("rules_after", lambda each: each.rules_after, "by", _labels),
            TableColumn("case", lambda each: each.case, "in every case with", _case),
        ]

    def rows(self) -> list[Change]:
        return self.result

    def headline(self) -> str:
        changes = self.result
        about = "" if changes.about is None else f" about {KB.spell(changes.about)}"
        if not changes.is_complete:
            return f"The search was stopped after {counted(len(changes), 'change')}{about}."
        if not changes:
            return f"No case changes: W concludes the same{about} from both bases."
        return f"What W concludes{about} changes in {counted(len(changes), 'way')}:"

    def scope(self) -> str:
        """Which cases were searched."""
        names = list(map(KB.spell, self.result.names))
        if not self.result.is_complete:
            return ""
        text = f"All cases were searched. A case sets {some(names) or 'nothing'}"
        if self.result.has_inputs:
            return f"{text}."
        return f"{text}, and no name that a rule concludes; an input line can say otherwise."

    def sections(self) -> Iterator[Section]:
        yield from (self.headline(), self.grid(), self.scope())
