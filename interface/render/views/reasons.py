"""Reasons, with the justifications that were asked for."""

from collections.abc import Iterator
from typing import Any

from amplia.api.verdicts.explained import Explained, Reasons
from amplia.api.verdicts.reasons import Reason
from amplia.grammar.printers import label_text
from amplia.render.tables import counted, escape
from amplia.render.views import Section, View


class ReasonView(View[Reason]):
    def sections(self) -> Iterator[Section]:
        yield self.result.split("\n")

    def html(self) -> str:
        return "<pre>{}</pre>".format("\n".join(map(escape, self.result.split("\n"))))

    def json(self) -> dict[str, Any]:
        reason, explanation = self.result, self.result.explanation
        return {
            "why": str(reason),
            "kind": reason.kind,
            "used": reason.used,
            "overridden": reason.overridden,
            "by_rank_alone": [[each.winner, each.loser] for each in explanation.rank_conflicts],
            "tied": reason.tied,
            "set_aside": reason.set_aside,
            "exceptional_by": [] if reason.kind == "outweighed" else explanation.because,
            "supporting": explanation.supporting,
            "opposing": explanation.opposing,
        }


class ReasonsView(View[Reasons]):
    def sections(self) -> Iterator[Section]:
        for each in self.result:
            yield [*each.reason.split("\n"), *_justifications(each)]

    def json(self) -> object:
        objects = [each.answer.json() | each.reason.json() for each in self.result]
        for each, found in zip(self.result, objects, strict=True):
            if each.justifications is not None:
                found |= {"justifications": each.justifications, "complete": each.is_complete}
        return objects if len(self.result.systems) > 1 else objects[0]


def _justifications(each: Explained) -> Iterator[str]:
    if each.justifications is None:
        return
    if not each.justifications and each.is_complete:
        yield "A no has no justification."
        return
    count = counted(len(each.justifications), "justification")
    yield f"It has {count}:" if each.is_complete else f"The first {count}; see --limit:"
    for labels in each.justifications:
        yield f"  {', '.join(map(label_text, labels)) or '(no rule)'}"
