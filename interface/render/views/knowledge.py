"""A base: how it was read, and its statements."""

from collections.abc import Iterator

from amplia.api.core import BaseCore
from amplia.grammar.bases import SYNTAXES
from amplia.grammar.printers import preference_text, statement_text
from amplia.render.tables import counted
from amplia.render.views import Grid, Section, View

_MOST_LABELS = 5


class BaseView(View[BaseCore]):
    def sections(self) -> Iterator[Section]:
        rows = [[rule.label, statement_text(rule)] for rule in self.result.base.statements]
        yield from (self.summary(), Grid(["label", "statement"], rows))
        yield list(map(preference_text, self.result.base.preferences))

    def summary(self) -> str:
        """Which syntax was read, and what it held."""
        base = self.result.base
        strict, plain, contraries, others = (
            [
                rule.label
                for rule in base.statements
                if rule.reading == reading and not rule.declares
            ]
            for reading in ("strict", "default", "contrary", "no default")
        )
        defaults = counted(len(plain) + len(contraries), "default")
        if contraries:
            defaults += f" (read as the contrary of what is written: {_some(contraries)})"
        parts = [f"{SYNTAXES[self.result.syntax]} syntax", defaults]
        parts.append(counted(len(strict), "strict statement"))
        if base.attributes:
            parts.append(counted(len(base.attributes), "attribute"))
        if base.inputs:
            parts.append(counted(len(base.inputs), "input"))
        if base.preferences:
            parts.append(counted(len(base.preferences), "preference"))
        if others:
            parts.append(f"{len(others):,} with numbers but no default ({_some(others)})")
        return ", ".join(parts)


def _some(labels: list[str]) -> str:
    shown, rest = ", ".join(labels[:_MOST_LABELS]), len(labels) - _MOST_LABELS
    return f"{shown} and {rest:,} more" if rest > 0 else shown
