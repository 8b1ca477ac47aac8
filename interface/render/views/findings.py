"""What `lint` finds, in words."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from amplia.api.bases.findings import Finding, Findings
from amplia.grammar.printers import label_text, number_text, statement_text
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import TRUE
from amplia.logic.language.notation import KB, brief
from amplia.logic.reasons.misspellings import Misspelling
from amplia.logic.remedies import Remedy
from amplia.render.caveats import clash_text, reading_note
from amplia.render.naming import listed, named
from amplia.render.steering import prefer_line
from amplia.render.views import Section, TableColumn, TableView, View

_MOST_READINGS = 5


class FindingView(View[Finding]):
    def sections(self) -> Iterator[Section]:
        file, line = self.result.file, self.result.line
        place = "" if line is None else f"{file}, line {line}: " if file else f"line {line}: "
        yield f"{place}{self.result.kind}: {self.reason()}"

    def json(self) -> dict[str, Any]:
        return FindingsView(Findings([self.result])).objects()[0]

    def reason(self) -> str:
        """A finding about defaults also says which of them the numbers have turned round."""
        finding, more = self.result, list[str | None]()
        if finding.arrow_clash:
            more.append(clash_text(finding.arrow_clash))
        if finding.kind in ("inapplicable", "conflict", "redundant"):
            rules = {rule.label: rule for rule in (*finding.causes, finding.rule)}.values()
            more += islice(
                (reading_note(r) for r in rules if r.reading == "contrary"), _MOST_READINGS
            )
        return " ".join(filter(None, [f"{self._flaw()}.", *more]))

    def _flaw(self) -> str:
        finding, rule = self.result, self.result.rule
        own, causes = listed([rule.label]), named(finding.causes)
        condition = "" if finding.condition is None else brief(finding.condition)
        if finding.misspelling:
            return _misspelling(finding.misspelling)
        match finding.kind:
            case "tie" | "rank-alone":
                return _overlap(finding)
            case "gap":
                name = KB.spell(rule.declares.name if rule.declares else "")
                return (
                    f"no rule decides {name} given {condition}. Add one, or {_accepting(finding)}"
                )
            case "repeated":
                first = finding.causes[0]
                is_same = (rule.lower, rule.upper) == (first.lower, first.upper)
                how = "" if is_same else ", which has stronger numbers"
                return f"{own} repeats {causes}{how}: {statement_text(first)}"
            case "inapplicable":
                cause = f"is ruled out by {causes}" if causes else "is a contradiction"
                return f"{own} can never apply: {condition} {cause}"
            case "conflict":
                verb = "rules" if len(finding.causes) == 1 else "conflict, and so rule"
                verb = "conflict as defaults, and so rule" if finding.arrow_clash else verb
                text = f"{causes} {verb} out {condition or 'every case: the base is inconsistent'}"
                return _with_sums(text, finding)
            case "unsatisfiable":
                return _with_sums(f"no distribution meets the numbers of {causes}", finding)
            case "zero":
                text = f"the numbers of {causes} force {condition} to probability 0"
                return _with_sums(text, finding)
        text, default = f"{own} follows from {causes or 'logic alone'}", rule.as_default or rule
        if causes and not rule.strict and finding.bound is not None and default.lower is not None:
            text += f", with a guaranteed bound of {number_text(finding.bound)}"
            if finding.bound > default.lower:
                text += f" where it asks for {number_text(default.lower)}"
        return text


def _with_sums(text: str, finding: "Finding") -> str:
    if not any(s.lower == s.upper and s.lower not in (None, 1) for s in finding.causes):
        return text
    from amplia.probability.tight.rounding import sum_remarks

    return "; ".join([text, *sum_remarks(finding.causes)])


def _accepting(finding: Finding) -> str:
    return f"the comment '# accept {finding.kind}'"


def _overlap(finding: Finding) -> str:
    own, others = [finding.label], finding.related
    verb = "overrides" if finding.is_winner else "gives way to"
    text = f"{listed(own)} {'ties with' if finding.kind == 'tie' else verb} {named(finding.causes)}"
    text += "" if finding.kind == "tie" else " by rank alone"
    text += f"{', for example' if others[1:] else ''} given {brief(finding.condition or TRUE)}"
    winners, losers = (own, others) if finding.is_winner else (others, own)
    line, reverse = prefer_line(winners, losers), prefer_line(losers, winners)
    if finding.kind == "tie":
        return f"{text}. Add {line} or the reverse, or {_accepting(finding)}"
    text += f". To confirm that, add {line}"
    return f"{text}; to reverse it, {reverse}" if finding.is_reversible else text


def _misspelling(slip: Misspelling) -> str:
    text = f"{KB.spell(slip.name)} looks like a misspelling of {KB.spell(slip.usual)}"
    if comparison_of(slip.usual):
        return f"{text}; as it stands, it is an atom of its own"
    odd = [
        f"U+{ord(char):04X}" for char in sorted({*slip.name} ^ {*slip.usual}) if not char.isascii()
    ]
    return f"{text}; only one of them has {', '.join(odd)}" if odd else text


class FindingsView(TableView[Findings, Finding]):
    def columns(self) -> list[TableColumn[Finding]]:
        return [
            TableColumn("file", lambda each: each.file, is_optional=True),
            TableColumn("line", lambda each: each.line),
            TableColumn("label", lambda each: each.label, text=label_text),
            TableColumn("kind", lambda each: each.kind),
            TableColumn("reason", lambda each: each.reason),
            TableColumn("related", lambda each: each.related, None),
            TableColumn("case", lambda each: each.case, None, is_optional=True),
        ]

    def rows(self) -> list[Finding]:
        return self.result

    def sections(self) -> Iterator[Section]:
        yield from (self.grid() if self.result else "no findings", self.more())

    def more(self) -> str:
        """That the list has been cut, if it has."""
        return "" if self.result.is_complete else f"There are more overlaps; {Remedy.LIST_ALL}."

    def text(self) -> str:
        return "\n".join(filter(None, [*map(str, self.result), self.more()])) or "no findings"
