"""Postulates: each system's verdict, with its argument or its counterexample."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic

from amplia.api.proofs.postulates import PostulateTable, PostulateVerdict, PostulateVerdicts
from amplia.api.verdicts.answer import Answer
from amplia.grammar.queries import Query
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.base import Statement
from amplia.logic.language.formula import TRUE
from amplia.logic.postulates.decision import Derivable, NoNormalWorld, Postulate
from amplia.render.proofs.blocks import (
    Block,
    Exposition,
    Part,
    Phrase,
    ProofTable,
    Sentence,
    part_text,
)
from amplia.render.proofs.latex import as_latex
from amplia.render.proofs.markup import as_html
from amplia.render.proofs.plain import as_text, block_lines
from amplia.render.proofs.wrapping import WIDTH
from amplia.render.tables import text_table
from amplia.render.views import Row, Shown, TableColumn, TableView
from amplia.render.views.proofs import ProofView


class _FormulaView(TableView[Shown, Row], Generic[Shown, Row]):
    """A table whose sentences have formulas, and so are set as proofs are."""

    def exposition(self) -> Exposition:
        raise NotImplementedError

    def text(self) -> str:
        return as_text(self.exposition()).rstrip()

    def html(self) -> str:
        return as_html(self.exposition())

    def latex(self, fragment: bool = False) -> str:
        return as_latex(self.exposition(), fragment=fragment)


class _VerdictsView(_FormulaView[Shown, PostulateVerdict], Generic[Shown]):
    def columns(self) -> list[TableColumn[PostulateVerdict]]:
        return [
            TableColumn("postulate", lambda each: part_text(Phrase(_statement(each.postulate)))),
            TableColumn("system", lambda each: each.system),
            TableColumn("holds", lambda each: each.holds),
            TableColumn("argument", _argument_text),
            TableColumn("base", lambda each: each.counterexample()),
        ]

    def exposition(self) -> Exposition:
        verdict, blocks = self._summary()
        details = (block for alike in _grouped(self.rows()) for block in _details(alike))
        return Exposition(verdict, [*blocks, *details])

    def html_parts(self) -> Iterator[tuple[str, list[PostulateVerdict]]]:
        """The summary, and then each argument or counterexample with the verdicts that it backs."""
        yield as_html(self._summary()), []
        for alike in _grouped(self.rows()):
            yield as_html(Exposition([], list(_details(alike)))), alike

    def _summary(self) -> Exposition:
        verdicts = list(self.rows())
        stated, titles = verdicts[0].postulate, [SYSTEMS[each.system].title for each in verdicts]
        name = stated.name.capitalize() or "The postulate"
        marks = ProofTable(titles, [["holds" if each else "fails" for each in verdicts]])
        return Exposition([f"{name}: ", *_statement(stated), "."], [marks] if titles[1:] else [])


class VerdictsView(_VerdictsView[PostulateVerdicts]):
    def rows(self) -> list[PostulateVerdict]:
        return self.result


class VerdictView(_VerdictsView[PostulateVerdict]):
    def rows(self) -> list[PostulateVerdict]:
        return [self.result]

    def counterexample(self) -> str:
        title, stated = SYSTEMS[self.result.system].title, self.result.postulate
        lines = block_lines([f"In system {title}, this base ", *_gives(stated), "."], WIDTH - 2)
        return "".join(f"# {line}\n" for line in lines) + str(self.result.base)


class StandardView(_FormulaView[PostulateTable, Postulate]):
    def columns(self) -> list[TableColumn[Postulate]]:
        def holding(system: str) -> TableColumn[Postulate]:
            return TableColumn(system, lambda each: self.result.holds[each.name, system])

        return [
            TableColumn("postulate", lambda each: each.name),
            TableColumn("premises", lambda each: [s.text for s in each.accepted]),
            TableColumn("unless", lambda each: list(map(str, each.rejected[:-1]))),
            TableColumn("conclusion", lambda each: str(each.rejected[-1])),
            *map(holding, self.result.systems),
        ]

    def rows(self) -> list[Postulate]:
        return self.result.postulates

    def _table(self) -> ProofTable:
        systems, holds = self.result.systems, self.result.holds
        rows: list[list[Part]] = [
            [
                each.name,
                Phrase(_series(map(_said, each.accepted), ", ")),
                Phrase(_series(each.rejected[:-1], ", ")),
                each.rejected[-1],
                *("yes" if holds[each.name, system] else "no" for system in systems),
            ]
            for each in self.rows()
        ]
        titles = (SYSTEMS[system].title for system in systems)
        return ProofTable(["postulate", "from", "unless", "infer", *titles], rows)

    def exposition(self) -> Exposition:
        return Exposition([], [self._table()])

    def text(self) -> str:
        # Wider than a proof may be, since wrapped formulas would make the rows hard to follow.
        table = self._table()
        return text_table(table.header, [list(map(part_text, row)) for row in table.rows])


def _grouped(verdicts: Iterable[PostulateVerdict]) -> list[list[PostulateVerdict]]:
    """Together, those that have one argument or one counterexample."""
    groups: dict[object, list[PostulateVerdict]] = {}
    for each in verdicts:
        groups.setdefault(each.base.statements if each.base else each.decision, []).append(each)
    return list(groups.values())


def _details(alike: Sequence[PostulateVerdict]) -> Iterator[Block]:
    """The argument or the counterexample that some systems share."""
    first = alike[0]
    systems = "".join(map(str, _series((SYSTEMS[each.system].title for each in alike), " and ")))
    if first.base is None:
        opening, *rest = _argument(first)
        if isinstance(opening, list):
            yield [f"It holds in {systems}. ", *opening]
            yield from rest
        else:
            yield [f"It holds in {systems}:"]
            yield opening
        return
    statements = first.base.statements
    base = "This base" if statements else "The empty base"
    yield [f"It fails in {systems}. {base} ", *_gives(first.postulate), ":" if statements else "."]
    if statements:
        yield ProofTable([""], [[_said(statement)] for statement in statements])


def _argument_text(verdict: PostulateVerdict) -> str | None:
    lines = (line for block in _argument(verdict) for line in block_lines(block))
    return "\n".join(lines) or None


def _argument(verdict: PostulateVerdict) -> Iterator[Block]:
    stated, decision = verdict.postulate, verdict.decision
    if isinstance(decision, NoNormalWorld):
        yield from _no_normal_world(stated, decision)
    elif isinstance(decision, Derivable):
        title = SYSTEMS[decision.system].title
        yield [
            f"A base that gives the premises gives all that follows from them in {title}, and ",
            decision.conditional,
            " does.",
        ]
        answer = Answer.decide(stated.reasoner, Query.of(decision.conditional), decision.system)
        yield from ProofView(answer.proof()).evidence_blocks()


def _no_normal_world(stated: Postulate, decision: NoNormalWorld) -> Iterator[Block]:
    rank, case = decision.rank, decision.case
    steps: list[Sentence] = [["Suppose that a base ", *_gives(stated), "."]]
    if case is TRUE:
        steps.append(
            ["It is then consistent. Take its most normal worlds, which lie below all others."]
        )
    else:
        reason: Sentence = ["It does not give ", rank.rejected[-1], ", so some of its worlds have "]
        steps.append([*reason, case, ". Take those of the lowest rank."])
    if kept := _series((_said(s) for s in rank.accepted if not s.declares), " or "):
        most_normal = "They are most normal for any antecedent here that they have, so none"
        steps.append(["None of them" if case is TRUE else most_normal, " falsifies ", *kept, "."])
    ending: Sentence = ["So there are no such worlds, which contradicts step 2."]
    for each in rank.excluded:
        antecedent = each.antecedent
        gives: Sentence = [each.consequent, ", and the base would give ", each]
        if antecedent is TRUE:
            ending = ["But then all of them would have ", *gives, ". That contradicts step 1."]
        else:
            supposed: Sentence = [
                "If some had ",
                antecedent,
                ", then by the steps so far these would have ",
            ]
            steps.append([*supposed, *gives, ". So none has ", antecedent, "."])
    numbered = enumerate([*steps, ending], 1)
    yield ProofTable(["", ""], [[f"{number}.", Phrase(step)] for number, step in numbered])


def _said(statement: Statement) -> Part:
    return statement if statement.declares else statement.strict or statement.conditional


def _series(parts: Iterable[Part], last: str) -> Sentence:
    """The parts between commas, with `last` before the last one."""
    listed: Sentence = [piece for part in parts for piece in (", ", part)][1:]
    if len(listed) > 1:
        listed[-2] = last
    return listed


def _premises(stated: Postulate) -> Sentence:
    return _series((_said(s) for s in stated.accepted if not s.declares), " and ")


def _statement(stated: Postulate) -> Sentence:
    *unless, conclusion = stated.rejected
    premises = ["from ", *_premises(stated), ", "] if stated.premises else []
    proviso = [", unless ", *_series(unless, " or ")] if unless else []
    return [*premises, "infer ", conclusion, *proviso]


def _gives(stated: Postulate) -> Sentence:
    word = ("not ", "neither ", "none of ")[min(len(stated.rejected), 3) - 1]
    denied = [word, *_series(stated.rejected, " nor " if word == "neither " else " and ")]
    if stated.premises:
        return ["gives ", *_premises(stated), ", but ", *denied]
    return ["does not give ", *denied[1:]] if word == "not " else ["gives ", *denied]
