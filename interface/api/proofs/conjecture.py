"""What a conjectured rule is worth: in O, in P, as strict preservation, and as a formula."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from amplia.api.knowledge import KnowledgeBase
from amplia.api.proofs.preservation import Preservation
from amplia.api.verdicts.answer import Answer
from amplia.grammar.printers import statement_text
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.checker.verdicts import reading_text
from amplia.logic.language.base import Base
from amplia.logic.language.notation import KB
from amplia.probability.checker.symbolic import Parameter, Parameters, uncertain_ends
from amplia.probability.tight.formulas.branches import Branches, lower_branches
from amplia.render.tables import text_table
from amplia.render.views.symbolic import end_json

_FIRST_LIMIT = Fraction(9, 10)
_WIDEST_FORMULA, _WIDEST_LINE = 36, 87
_VACUOUSLY = "but vacuously: the premises rule the antecedent out"
_INCOMPLETE = "(these cases may leave numbers out; put such numbers in the premises to try them)"


class Conjecture:
    """The rule that leads from all premises of a base to a conclusion."""

    def __init__(self, kb: KnowledgeBase, conclusion: str) -> None:
        asked = kb.vocabulary.query(conclusion)
        # A rule's conclusion may well have atoms of its own, as monotony has.
        new = ", ".join(map(KB.spell, asked.unknown_atoms))
        self.notes = [f"no premise mentions {new}"] if new else []
        query = Query(asked.conditional, asked.text)
        self.query, self._premises = query, [s for s in kb.statements if not s.declares]
        self.preservation = Preservation(kb, query)
        self.notes += (reading_text(s) for s in kb.statements if s.reading == "contrary")
        if others := [s.label for s in kb.statements if s.reading == "no default"]:
            self.notes.append(
                "by their numbers these are no defaults, so only the lower bound uses them: "
                + ", ".join(others)
            )
        reasoner = kb.reasoner_for(*query.conditional.sides)
        self.o, self.p = (Answer.decide(reasoner, query, system).settled() for system in "op")
        statements = (
            replace(s, lower=_FIRST_LIMIT, upper=Fraction(1)) if s.lower is None else s
            for s in reasoner.stated.statements
        )
        self._base = base = Base(tuple(statements))
        self.parameters, self.branches = [], Branches([], False)
        if len(uncertain_ends(base)) > limits.SYMBOLIC_PREMISES:
            self.notes.append(f"formulas are given for up to {limits.SYMBOLIC_PREMISES} premises")
        elif (branches := lower_branches(base, query.conditional)).ends:
            self.parameters, self.branches = Parameters(base).listed, branches
        else:
            self.notes.append(
                "there is no formula: no numbers that were tried leave the antecedent possible"
            )

    def to_dict(self) -> dict[str, Any]:
        """The findings as `rule --json` gives them."""
        systems = {
            answer.system: {
                "derives": answer.entailed,
                "vacuous": answer.vacuous,
                "proof": answer.proof().text(),
            }
            for answer in (self.o, self.p)
        }
        statements = self._base.statements
        return {
            "premises": list(map(statement_text, self._premises)),
            "conclusion": str(self.query),
            **systems,
            "preserves": self.preservation.to_dict(),
            "lower": list(map(end_json, self.branches.ends)),
            "lower_is_complete": self.branches.are_complete,
            "symbols": [
                {"symbol": p.symbol.name, "premise": statements[p.premise].label, "role": p.role}
                for p in self.parameters
            ],
            "notes": self.notes,
        }

    def _rows(self) -> list[list[str]]:
        rows = [["premise", f"{s.label}: {statement_text(s)}"] for s in self._premises]
        rows.append(["conclusion", str(self.query)])
        for name, answer in (("O", self.o), ("P", self.p)):
            verdict = "yes: it is derivable" if answer else "no: it is not derivable"
            rows.append([name, f"{verdict}, {_VACUOUSLY}" if answer.vacuous else verdict])
        verdict, is_vacuous = self.preservation.verdict, self.o.vacuous
        rows.append(["preserves", f"{verdict}, vacuously" if is_vacuous else verdict])
        rows += _titled("lower bound", _branch_lines(self.branches))
        rows += _titled("where", list(map(self._meaning, self.parameters)))
        return rows + [["note", note] for note in self.notes]

    def _meaning(self, parameter: Parameter) -> str:
        premise = self._base.statements[parameter.premise].text
        return f"{parameter.symbol} is the {parameter.meaning(self._base)}: {premise}"

    def __repr__(self) -> str:
        # A derivation in O is one in P too, and a countermodel for P is one for O.
        shown = self.o if self.o else self.p
        parts = [text_table([], self._rows()), shown.proof().text().rstrip()]
        if not self.preservation:
            heading = "This distribution breaks the rule, so O cannot derive it:"
            parts.append(f"{heading}\n{text_table(*self.preservation.distribution_table())}")
        elif not self.o:
            parts.append(self.o.proof().text().rstrip())
        return "\n\n".join(parts)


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
