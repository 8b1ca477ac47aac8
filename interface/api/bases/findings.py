"""What `lint` finds in a base."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal

from amplia.api.core import BaseCore
from amplia.api.result import Result, TableResult
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import TRUE, Formula
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.flaws import Exclusion, conflicts, inapplicable, repetitions
from amplia.logic.reasons.misspellings import Misspelling, misspellings
from amplia.logic.reasons.redundancy import redundancies
from amplia.probability.refutation import ArrowClash, arrow_clash, contesting

Flaw = Literal[
    "repeated", "redundant", "inapplicable", "conflict", "unsatisfiable", "zero", "misspelling"
]

_MOST_ZEROS = 20


@dataclass(frozen=True, repr=False)
class Finding(Result):
    """A flaw in one statement."""

    _view_name = "findings:FindingView"

    kind: Flaw
    rule: Statement
    causes: Sequence[Statement] = ()
    """The statements that make it a flaw, perhaps with the rule itself."""
    condition: Formula | None = None
    """What they rule out, if that is the flaw; None in a conflict for the base as a whole."""
    bound: Fraction | None = None
    """The bound with which they give a redundant rule."""
    misspelling: Misspelling | None = None
    arrow_clash: ArrowClash | None = None

    @property
    def line(self) -> int | None:
        """The statement's line in its file; None if it was added in Python."""
        return self.rule.line

    @property
    def label(self) -> str:
        return self.rule.label

    @property
    def related(self) -> list[str]:
        """The labels of the other statements that the reason names."""
        return [other.label for other in self.causes if other.label != self.label]

    @property
    def reason(self) -> str:
        """The flaw in words."""
        return str(self._view.reason())


class Findings(TableResult, list[Finding]):
    """A list of findings that prints a line for each."""

    _view_name = "findings:FindingsView"


def lint(kb: BaseCore) -> Findings:
    """All findings, in the order of the statements."""
    base, reasoner, rules = kb.base, kb.reasoner, kb.base.statements
    found = [
        Finding("repeated", rules[index], [rules[other]]) for index, other in repetitions(base)
    ]
    found += (Finding("misspelling", rules[m.statement], misspelling=m) for m in misspellings(base))
    if reasoner.is_consistent:
        found += _ruled_out(reasoner, base, inapplicable(reasoner))
        clashes = conflicts(reasoner, _labels(found, "inapplicable"))
        found += _ruled_out(reasoner, reasoner.base, clashes)
        found += _redundant(reasoner, found)
    else:
        labels = reasoner.base.labels(reasoner.conflict)
        causes, clash = _stated(reasoner, labels), arrow_clash(reasoner, TRUE, labels)
        found.append(Finding("conflict", causes[-1], causes, arrow_clash=clash))
    found += _numbers(reasoner, found)
    position = {label: index for index, label in enumerate(base.by_label)}
    return Findings(sorted(found, key=lambda finding: position[finding.label]))


def _stated(reasoner: Reasoner, labels: Iterable[str]) -> list[Statement]:
    return [reasoner.stated.by_label[label] for label in labels]


def _labels(found: list[Finding], *kinds: Flaw) -> set[str]:
    """The statements that have such findings. All that take part in a conflict have it."""
    chosen = [finding for finding in found if finding.kind in kinds]
    others = (label for f in chosen if f.kind == "conflict" for label in f.related)
    return {*(finding.label for finding in chosen), *others}


def _ruled_out(
    reasoner: Reasoner, base: Base, exclusions: Iterable[Exclusion]
) -> Iterator[Finding]:
    """A rule that helps to rule out its own condition is in a conflict, which is told once."""
    seen = set()
    for index, condition, by in reversed(list(exclusions)):
        rule, *causes = _stated(reasoner, base.labels([index, *by]))
        if index not in by:
            yield Finding("inapplicable", rule, causes, condition)
        elif tuple(by) not in seen:
            seen.add(tuple(by))
            clash = arrow_clash(reasoner, condition, base.labels(by))
            yield Finding("conflict", rule, causes, condition, arrow_clash=clash)


def _redundant(reasoner: Reasoner, found: list[Finding]) -> list[Finding]:
    base, finite = reasoner.base, reasoner.partition.rank_of
    flagged = _labels(found, "repeated", "inapplicable", "conflict")
    flawed = {
        index
        for index, rule in enumerate(base.statements)
        if rule.label in flagged or not (rule.strict or index in finite)
    }
    findings = []
    for index, support in redundancies(reasoner, flawed):
        rule, *others = _stated(reasoner, base.labels([index, *support.premises]))
        findings.append(Finding("redundant", rule, others, bound=support.bound))
    return findings


def _numbers(reasoner: Reasoner, found: list[Finding]) -> list[Finding]:
    """Numbers that no distribution meets, or only with probability 0 on an antecedent."""
    if not contesting(reasoner):
        return []
    from amplia.probability.tight.forcing import every_forced
    from amplia.probability.tight.locality import clashing_part
    from amplia.probability.tight.search.program import Program

    base = clashing_part(reasoner.stated)
    statements, program = base.statements, Program(base, range(len(base.statements)))
    if not program.feasibility.value:
        rules = [statements[index] for index in program.conflict]
        return [Finding("unsatisfiable", rules[-1], rules)]
    flawed = _labels(found, "inapplicable", "conflict")
    zeros = every_forced(base, {i for i, rule in enumerate(statements) if rule.label in flawed})
    findings = []
    for antecedent, premises in islice(zeros, _MOST_ZEROS):
        causes = [statements[index] for index in premises]
        own = (r for r in (*causes[::-1], *statements) if r.conditional.antecedent is antecedent)
        findings.append(Finding("zero", next(own), causes, antecedent))
    return findings
