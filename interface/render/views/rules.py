"""Conjectured rules, strict preservation, and the proofs that rules keep their bounds."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from amplia.api.proofs.conjecture import Conjecture
from amplia.api.proofs.preservation import Preservation
from amplia.api.proofs.soundness import Identity, Soundness
from amplia.grammar.printers import statement_text
from amplia.logic import limits
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.checker.verdicts import reading_text
from amplia.logic.language.notation import KB, number_json, probability_text
from amplia.probability.checker.polynomials import expression_text
from amplia.probability.checker.symbolic import Parameter
from amplia.probability.proofs.soundness import SCHEMES
from amplia.probability.tight.formulas.branches import Branches
from amplia.render.distributions import distribution_table
from amplia.render.views import Grid, Section, TableColumn, TableView, View
from amplia.render.views.symbolic import end_json

_WIDEST_FORMULA, _WIDEST_LINE = 36, 87
_VACUOUSLY = "but vacuously: the premises rule the antecedent out"
_INCOMPLETE = "(these cases may leave numbers out; put such numbers in the premises to try them)"


class PreservationView(View[Preservation]):
    def verdict(self) -> str:
        if not (loss := self.result.loss):
            return "yes: for every t, premises of at least t give it at least t"
        least, reached = map(probability_text, (loss.threshold, loss.probability))
        if self.result.fixed:
            return f"no: defaults of at least {least} and the other premises can give it {reached}"
        return f"no: premises of at least {least} can give it {reached}"

    def notes(self) -> list[str]:
        notes = list(self.result.query.notes)
        if fixed := ", ".join(statement.label for statement in self.result.fixed):
            notes.append(f"by their numbers these are no defaults, and keep those numbers: {fixed}")
        if self.result.vacuous:
            notes.append("this is vacuous: the premises rule the antecedent out")
        return notes

    def loss_grid(self, title: str = "") -> Grid:
        found = self.result
        table = distribution_table(found.base, found.query.conditional, found.distribution or [])
        return Grid(*table, title)

    def sections(self) -> Iterator[Section]:
        notes = (["note", note] for note in self.notes())
        yield Grid([], [["query", str(self.result.query)], ["preserves", self.verdict()], *notes])
        yield self.loss_grid()

    def json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"query": str(self.result.query), "holds": self.result.holds}
        if loss := self.result.loss:
            fields["threshold"] = number_json(loss.threshold)
            fields["probability"] = number_json(loss.probability)
            fields |= loss.fields()
        return fields | {"notes": self.notes()}


class ConjectureView(View[Conjecture]):
    def _notes(self) -> list[str]:
        rule = self.result
        new = ", ".join(map(KB.spell, rule.new_atoms))
        notes = [f"no premise mentions {new}"] if new else []
        notes += (reading_text(s) for s in rule.premises if s.reading == "contrary")
        if others := ", ".join(s.label for s in rule.premises if s.reading == "no default"):
            notes.append(
                f"by their numbers these are no defaults, so O and P ignore them: {others}"
            )
        capped = [
            s for s in rule.premises if (default := s.as_default) and (default.upper or 1) < 1
        ]
        if labels := ", ".join(s.label for s in capped):
            notes.append(f"for preservation, a lower limit t replaces the numbers of: {labels}")
        if rule.branches is None:
            notes.append(f"formulas are given for up to {limits.SYMBOLIC_PREMISES} premises")
        elif not rule.branches.ends:
            notes.append(
                "there is no formula: no numbers that were tried leave the antecedent possible"
            )
        return notes

    def json(self) -> dict[str, Any]:
        rule, statements = self.result, self.result.numbered.statements
        branches = rule.branches or Branches([], False)
        undecided = {"query": str(rule.query), "holds": None, "notes": [rule.undecided]}
        return {
            "premises": list(map(statement_text, rule.premises)),
            "conclusion": str(rule.query),
            **{
                a.system: {"derives": a.entailed, "vacuous": a.vacuous, "proof": a.proof().text()}
                for a in (rule.o, rule.p)
            },
            "preserves": undecided if rule.preservation is None else rule.preservation.json(),
            "lower": list(map(end_json, branches.ends)),
            "lower_is_complete": branches.are_complete,
            "symbols": [
                {"symbol": p.symbol.name, "premise": statements[p.premise].label, "role": p.role}
                for p in rule.parameters
            ],
            "notes": self._notes(),
        }

    def _rows(self) -> Iterator[list[str]]:
        rule = self.result
        yield from (["premise", f"{s.label}: {statement_text(s)}"] for s in rule.premises)
        yield ["conclusion", str(rule.query)]
        for answer in (rule.o, rule.p):
            verdict = "yes: it is derivable" if answer else "no: it is not derivable"
            title = SYSTEMS[answer.system].title
            yield [title, f"{verdict}, {_VACUOUSLY}" if answer.vacuous else verdict]
        if rule.preservation is None:
            yield ["preserves", f"not decided: {rule.undecided}"]
        else:
            verdict = PreservationView(rule.preservation).verdict()
            yield ["preserves", f"{verdict}, vacuously" if rule.o.vacuous else verdict]
        yield from _titled("lower bound", _branch_lines(rule.branches) if rule.branches else [])
        yield from _titled("where", list(map(self._meaning, rule.parameters)))
        yield from (["note", note] for note in self._notes())

    def _meaning(self, parameter: Parameter) -> str:
        base = self.result.numbered
        premise = base.statements[parameter.premise].text
        return f"{parameter.symbol} is the {parameter.meaning(base)}: {premise}"

    def sections(self) -> Iterator[Section]:
        rule = self.result
        yield Grid([], list(self._rows()))
        # A derivation in O is one in P too, and a countermodel for P is one for O.
        yield (rule.o if rule.o else rule.p).proof().text().splitlines()
        if rule.preservation is not None and not rule.preservation:
            heading = "This distribution breaks the rule, so O cannot derive it:"
            yield PreservationView(rule.preservation).loss_grid(heading)
        elif rule.p and not rule.o:
            yield rule.o.proof().text().splitlines()


def _branch_lines(branches: Branches) -> list[str]:
    """A definition by cases, which says so if it may leave some numbers out."""
    cases = list(map(end_json, branches.ends))
    width = min(max((len(case["formula"]) for case in cases), default=0), _WIDEST_FORMULA)
    lines = []
    for case in cases:
        lines.append(case["formula"].ljust(width))
        for position, condition in enumerate(case["conditions"]):
            clause = f" and {condition}" if position else f"  if {condition}"
            if len(lines[-1] + clause) > _WIDEST_LINE:
                lines.append(" " * width)
            lines[-1] += clause
    return lines if branches.are_complete or not lines else [*lines, _INCOMPLETE]


def _titled(title: str, lines: list[str]) -> list[list[str]]:
    return [["" if position else title, line] for position, line in enumerate(lines)]


class SoundnessView(TableView[Soundness, Identity]):
    line_width = 90

    def columns(self) -> list[TableColumn[Identity]]:
        return [
            TableColumn("system", lambda each: SYSTEMS[each.system].title, None),
            TableColumn("rule", lambda each: each.rule, None),
            TableColumn("scheme", lambda each: _scheme(each.rule), None),
            TableColumn("case", _case, "premises without mass"),
            TableColumn("ceiling", lambda each: each.ceiling),
            TableColumn(
                "margin", lambda e: expression_text(e.margin), "ceiling - conclusion's risk"
            ),
        ]

    def rows(self) -> list[Identity]:
        return self.result.identities

    def sections(self) -> Iterator[Section]:
        yield (
            "A conditional's risk is 1 minus its probability, and 0 if its antecedent has no mass. "
            "m101 is the mass of a & !b & c, and so on. Each row is an identity that sympy has "
            "just derived. Its right side is never negative, so the conclusion's risk is at most "
            "the ceiling. The mean risk is weighted by the antecedents' masses."
        )
        for (system, rule, keeps), own in groupby(
            self.rows(), attrgetter("system", "rule", "keeps")
        ):
            yield self.grid(
                own, f"{rule} in {SYSTEMS[system].title} keeps {keeps}: {_scheme(rule)}"
            )


def _scheme(rule: str) -> str:
    *premises, conclusion = map(str, SCHEMES[rule])
    return f"{' and '.join(premises) or 'nothing'} gives {conclusion}"


def _case(identity: Identity) -> str:
    return " and ".join(str(position + 1) for position in identity.empty) or "none"
