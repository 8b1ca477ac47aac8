"""What a change to a base does to its cases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from amplia.api.core import BaseCore
from amplia.api.data.cases import subject_named
from amplia.api.result import Result, TableResult
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.logic.errors import InputError
from amplia.logic.language.formula import FALSE, TRUE
from amplia.logic.language.notation import KB
from amplia.logic.reasons.changes import CaseChange, Comparer, Side


@dataclass(frozen=True, repr=False)
class Change(Result):
    """Cases whose outcome differs: all that meet one formula."""

    _view_name = "changes:ChangeView"

    about: str | None
    """The atom or attribute; None if one of the bases rules the cases out."""
    case: str
    before: str | None
    """What the old base concludes, None for nothing; or else `possible` or `impossible`."""
    after: str | None
    rules_before: list[str]
    """The labels of the rule that decides, of those that tie, or of those that rule it out."""
    rules_after: list[str]


class Changes(TableResult, list[Change]):
    """One smallest case for each kind of change. If there is none, no case changes."""

    _view_name = "changes:ChangesView"

    def __init__(
        self,
        changes: Iterable[Change],
        names: Sequence[str] = (),
        has_inputs: bool = False,
        about: str | None = None,
        is_complete: bool = True,
    ) -> None:
        super().__init__(changes)
        self.names = list(names)
        """What a case sets."""
        self.has_inputs = has_inputs
        """Whether those are declared inputs, or else the names that no rule concludes."""
        self.about = about
        self.is_complete = is_complete
        """False if a time limit or Ctrl-C stopped the search."""


class DiffBatch(Batch[Changes]):
    """Compares two bases in system W."""

    def __init__(self, old: BaseOpener, new: BaseOpener, about: str | None) -> None:
        super().__init__(new)
        self._old, self._about, self._names, self._is_complete = old, about, list[str](), False
        self._has_inputs = False
        self._found: dict[object, Change] = {}

    def result(self) -> Changes:
        changes = sorted(
            self._found.values(),
            key=lambda c: (
                (c.about is None, c.about or "", c.before or "", c.after or ""),
                c.rules_after,
                c.rules_before,
            ),
        )
        return Changes(changes, self._names, self._has_inputs, self._about, self._is_complete)

    def steps(self) -> Iterator[Activity]:
        old = self._old if isinstance(self._old, BaseCore) else self._old()
        comparer = Comparer(old.reasoner_for().stated, self.kb.reasoner_for().stated)
        self._names, subjects = comparer.names, comparer.subjects()
        self._has_inputs = bool(old.base.inputs or self.kb.base.inputs)
        if self._about is not None:
            self._about = subject_named(comparer.vocabulary, self._about)
            if self._about in comparer.names:
                raise InputError(f"a case sets {KB.spell(self._about)}, so no rule changes it")
            subjects = [name for name in subjects if name == self._about]
        for found in comparer.changes(subjects):
            self._add(found)
            yield Activity(len(self._found), None)
        self._is_complete = True

    def _add(self, found: CaseChange) -> None:
        """Several ties, or several rules that rule a case out, can show in one case."""
        before, after = (_outcome(found, side) for side in (found.old, found.new))
        change = Change(
            found.subject, str(found.case), before, after, found.old.rules, found.new.rules
        )
        if known := self._found.get(key := (found.subject, found.case)):
            change = replace(
                change,
                rules_before=list(dict.fromkeys(known.rules_before + change.rules_before)),
                rules_after=list(dict.fromkeys(known.rules_after + change.rules_after)),
            )
        self._found[key] = change


def _outcome(change: CaseChange, side: Side) -> str | None:
    if change.subject is None:
        return "impossible" if side.outcome is FALSE else "possible"
    return None if side.outcome is TRUE else str(side.outcome)
