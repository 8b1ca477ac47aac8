"""What `lint` finds in a base."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal

from amplia.api.core import BaseCore
from amplia.api.result import Result, TableResult
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import TRUE, Formula, conjuncts
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.flaws import Exclusion, conflicts, inapplicable, repetitions
from amplia.logic.reasons.misspellings import Misspelling, misspellings
from amplia.logic.reasons.overlaps import Overlap, gaps, overlaps
from amplia.logic.reasons.rank_alone import can_prefer
from amplia.logic.reasons.redundancy import redundancies
from amplia.probability.refutation import ArrowClash, arrow_clash, contesting, limiting_part

Flaw = Literal[
    "repeated",
    "redundant",
    "inapplicable",
    "conflict",
    "unsatisfiable",
    "zero",
    "misspelling",
    "tie",
    "rank-alone",
    "gap",
]

_MOST_ZEROS, _MOST_OVERLAPS, _MOST_GROUPS = 20, 200, 10
_ACCEPTING = re.compile(r"\baccept\b:?\s*([\w-]+(?:\s*,\s*[\w-]+)*)", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Finding(Result):
    """A flaw in one statement."""

    _view_name = "findings:FindingView"

    kind: Flaw
    rule: Statement
    causes: Sequence[Statement] = ()
    """The statements that make it a flaw, perhaps with the rule itself."""
    condition: Formula | None = None
    """What they rule out, or a case of an overlap or a gap; None for the base as a whole."""
    bound: Fraction | None = None
    """The bound with which they give a redundant rule."""
    misspelling: Misspelling | None = None
    arrow_clash: ArrowClash | None = None
    is_winner: bool = False
    """By rank alone, whether the rule overrides its causes, or they it."""
    is_reversible: bool = False
    """In an overlap, whether the base would be accepted with the winners below the losers."""

    @property
    def case(self) -> str | None:
        """A case that shows a gap, or the overlap of the rule with the first of its causes."""
        return str(self.condition) if self.kind in ("tie", "rank-alone", "gap") else None

    @property
    def file(self) -> str | None:
        """The name of the statement's file, if that is an included one."""
        return self.rule.file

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

    def __init__(self, findings: Iterable[Finding] = (), is_complete: bool = True) -> None:
        super().__init__(findings)
        self.is_complete = is_complete
        """False if there are more overlaps than it has."""


def lint(kb: BaseCore, every: bool = False) -> Findings:
    """The findings in the order of the statements. Only `every` lists many overlaps."""
    base, reasoner, rules = kb.base, kb.reasoner, kb.base.statements
    found = [
        Finding("repeated", rules[index], [rules[other]]) for index, other in repetitions(base)
    ]
    found += (Finding("misspelling", rules[m.statement], misspelling=m) for m in misspellings(base))
    is_complete = True
    if reasoner.is_consistent:
        found += _ruled_out(reasoner, base, inapplicable(reasoner))
        clashes = conflicts(reasoner, _labels(found, "inapplicable"))
        found += _ruled_out(reasoner, reasoner.base, clashes)
        found += _redundant(reasoner, found)
        unsettled, is_complete = _unsettled(reasoner, every)
        declarations = {rule.declares.name: rule for rule in rules if rule.declares}
        found += unsettled
        found += (Finding("gap", declarations[name], (), case) for name, case in gaps(reasoner))
    else:
        labels = reasoner.base.labels(reasoner.conflict)
        causes, clash = _stated(reasoner, labels), arrow_clash(reasoner, TRUE, labels)
        found.append(Finding("conflict", causes[-1], causes, arrow_clash=clash))
    found += _numbers(reasoner, found)
    position = {label: index for index, label in enumerate(base.by_label)}
    found = [each for each in found if not _accepts(each.rule, each.kind)]
    return Findings(sorted(found, key=lambda finding: position[finding.label]), is_complete)


def _accepts(rule: Statement, kind: str) -> bool:
    """Whether the comment on a rule's line says `accept KIND`."""
    lists = _ACCEPTING.findall(rule.comment)
    return kind in (word.strip().lower() for each in lists for word in each.split(","))


def _unsettled(reasoner: Reasoner, every: bool) -> tuple[list[Finding], bool]:
    """The overlaps, grouped by the rules that are in most, and whether those are all."""
    rules = reasoner.stated.by_label
    search = overlaps(reasoner, lambda label, kind: _accepts(rules[label], kind))
    left, findings = list(islice(search, None if every else _MOST_OVERLAPS)), list[Finding]()
    while left and (every or len(findings) < _MOST_GROUPS):
        hub = Counter(hub for each in left for hub in _hubs(each)).most_common(1)[0][0]
        group = [each for each in left if hub in _hubs(each)]
        left = [each for each in left if hub not in _hubs(each)]
        group.sort(key=lambda each: len(conjuncts(each.case)))
        label, kind, is_winner = hub[0], group[0].kind, hub[1] is True
        others = [each.first if each.second == label else each.second for each in group]
        losers, winners = (others, [label]) if is_winner else ([label], others)
        findings.append(
            Finding(
                kind,
                rules[label],
                _stated(reasoner, others),
                group[0].case,
                is_winner=is_winner,
                is_reversible=kind == "tie" or can_prefer(reasoner, losers, winners),
            )
        )
    return findings, not left and next(search, None) is None


def _hubs(overlap: Overlap) -> list[tuple[str, bool | None]]:
    """Each of its rules, and whether that wins."""
    is_tie = overlap.kind == "tie"
    return [(overlap.second, None if is_tie else False), (overlap.first, None if is_tie else True)]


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

    base = clashing_part(limiting_part(reasoner))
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
