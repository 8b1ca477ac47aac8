"""What follows about one case."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from amplia.api.verdicts.conclusions import MOST_ASSUMED, Conclusion, Conclusions, OpenQuestion
from amplia.api.verdicts.worth import Worth
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.notation import KB, brief
from amplia.logic.reasoner import system_class
from amplia.logic.reasons.conflicts import Tie
from amplia.render.caveats import (
    WORTHS,
    answer_notes,
    clash_text,
    forcing_note,
    inconsistency_note,
    inheritance_note,
    interval_text,
    lack_note,
    numbers_note,
    reading_note,
    search_note,
    without_exceptions,
)
from amplia.render.naming import agreeing, joined, named, tie_text, title_of, without_arithmetic
from amplia.render.steering import (
    BY_RANK_ALONE,
    conflict_sentences,
    ignoring_note,
    inputs_text,
    some,
)
from amplia.render.tables import sentence
from amplia.render.views import Grid, Section, TableColumn, TableView, decimal
from amplia.render.views.answers import AnswerView, probability_cell, refutation_json
from amplia.render.views.inherited import inherited_json, interval_legend, range_text
from amplia.render.views.maxent import MAXENT_HEADER, estimate_cell, estimate_notes

if TYPE_CHECKING:
    from amplia.api.probabilities.inherited import InheritedBounds

INDIRECT = "No rule that applies says these outright, but their opposites would break the rules:"
OTHERS = "These are not concluded, but the numbers say how probable they are:"
UNCHECKED = "unchecked: it has not been held against the base's numbers, which may refute it."
_MOST_LISTED, _MOST_ASSUMING = 30, 8


class CaseRow(NamedTuple):
    """A row about a case: a conclusion, an open question, that there is neither, or an interval."""

    case: Conclusions
    verdict: str
    premises: list[str]
    answer: Conclusion | None = None
    question: OpenQuestion | None = None
    other: "InheritedBounds | None" = None

    @property
    def interval(self) -> "InheritedBounds | None":
        return self.answer.inherited if self.answer is not None else self.other


def outcomes(case: Conclusions) -> list[CaseRow]:
    """What stands, what is refuted and what is open; or one row that says why there is nothing."""
    rows = [
        *(CaseRow(case, "entailed", each.premises, each) for each in case.standing),
        *(CaseRow(case, "refuted", refuting(each), each) for each in case.refuted),
        *(CaseRow(case, "open", each.tie.rules, question=each) for each in case.open),
    ]
    verdict = "impossible" if case.impossible else "clash" if case.arrow_clash else "nothing"
    return (rows or [CaseRow(case, verdict, case.ruled_out_by)]) + _other_rows(case)


def _other_rows(case: Conclusions) -> list[CaseRow]:
    return [CaseRow(case, "interval", [], other=each) for each in case.others]


def refuting(answer: Conclusion) -> list[str]:
    """The statements whose numbers refute a conclusion or its bound."""
    return answer.numbers.premises if answer.numbers else []


def rules_text(answer: Conclusion, name: Callable[[str], str] = str) -> str:
    """Its rules, for a table: their labels, or what `name` makes of those."""
    base, premises = answer.reasoner.base, answer.support.premises
    labels = without_arithmetic(base, base.labels(premises[:_MOST_LISTED]))
    return labels_text(list(map(name, labels)), len(premises) - _MOST_LISTED)


def labels_text(labels: Sequence[str], more: int = 0) -> str:
    """The first labels, and how many are left out with so many `more`."""
    text, rest = ", ".join(labels[:_MOST_LISTED]), max(more, len(labels) - _MOST_LISTED)
    return f"{text} and {rest:,} more" if rest > 0 else text


def shows_interval(answer: Conclusion) -> bool:
    """Whether its interval was asked for. A reader then sees that in place of a system's bound."""
    return answer.inherited is not None or "inherited" in answer.missing


def status_text(answer: Conclusion) -> str:
    """What the interval is worth; or else the bound, and whose it is."""
    if shows_interval(answer):
        found = answer.inherited
        return "unchecked" if "numbers" in answer.missing else (found and found.worth) or ""
    if answer.refuted_bound is not None and answer.numbers:
        return f"in fact {interval_text(answer.numbers.lower, answer.numbers.upper)}"
    return bound_status(answer.worth, answer.bound_from, answer.system)


def bound_status(worth: Worth | None, licensor: str | None, system: str) -> str:
    """What a bound is worth, and in which system if not in the one that was asked."""
    return f"{worth} by {title_of(licensor)}" if licensor and licensor != system else worth or ""


def bound_legend(worths: Collection[Worth | None], system: str) -> list[str]:
    """What the words beside a system's bounds mean."""
    lines = [f"{word}: {wording.legend}" for word, wording in WORTHS.items() if word in worths]
    if lines and not SYSTEMS[system].promise and system_class(system).order:
        title = title_of(system)
        lines.append(f"{title} licenses no bound: each is that of the weaker system named.")
    return lines


def interval_end(answer: Conclusion, name: str) -> object:
    """The `lower` or `upper` end of its inherited interval, or else of one that refutes it."""
    if answer.inherited:
        return getattr(answer.inherited, name)
    refutation = refutation_json(answer, answer.refuted_bound).get("refutation", {})
    return refutation.get(name, "unknown" if shows_interval(answer) else None)


def of_answer(value: Callable[[Conclusion], object]) -> Callable[[CaseRow], object]:
    """A column's value in the rows that have a conclusion."""
    return lambda row: None if row.answer is None else value(row.answer)


def of_standing(value: Callable[[Conclusion], object]) -> Callable[[CaseRow], object]:
    """The same, for what must not be said of a refuted one."""
    return lambda row: of_answer(value)(row) if row.verdict == "entailed" else None


def verdict_columns(notes: Callable[[CaseRow], str]) -> list[TableColumn[CaseRow]]:
    """The columns that every table about cases has."""

    def end(name: str) -> TableColumn[CaseRow]:
        def value(row: CaseRow) -> object:
            if row.answer is None:
                return row.other and getattr(row.other, name)
            return interval_end(row.answer, name)

        return TableColumn(name, value, None, is_optional=True)

    def of_interval(key: str, value: "Callable[[InheritedBounds], object]") -> TableColumn[CaseRow]:
        return TableColumn(
            key, lambda row: row.interval and value(row.interval), None, is_optional=True
        )

    def probability(row: CaseRow) -> object:
        return range_text(row.other) if row.other else of_answer(probability_cell)(row)

    return [
        TableColumn("verdict", lambda row: row.verdict, None),
        TableColumn("bound", of_standing(lambda a: a.bound), None),
        TableColumn(None, of_standing(lambda a: None if shows_interval(a) else a.bound), "bound"),
        TableColumn(None, probability, "probability"),
        TableColumn("decimal", of_standing(lambda a: decimal(a.bound)), None),
        TableColumn("guaranteed", lambda row: bool(of_standing(lambda a: a.guaranteed)(row)), None),
        TableColumn("bound_from", of_standing(lambda a: a.bound_from), None),
        TableColumn("premises", lambda row: row.premises, None),
        TableColumn("notes", notes, None),
        end("lower"),
        end("upper"),
        of_interval("interval", lambda found: found.worth),
        of_interval("assumed", lambda found: found.assumed),
    ]


def outcome_columns(has_estimates: bool, shared: Iterable[str] = ()) -> list[TableColumn[CaseRow]]:
    """The columns of a case's table. The shared notes are on the table that it came from."""

    def status(row: CaseRow) -> object:
        return row.other.worth if row.other else of_answer(status_text)(row)

    def literal(row: CaseRow) -> object:
        if row.other:
            return str(row.other.query.conditional.consequent)
        return row.question.literal if row.question else of_answer(lambda a: a.conclusion)(row)

    def notes(row: CaseRow) -> str:
        view = ConclusionsView(row.case)
        own = [view.headline()] * (not (row.question or row.other)) + view.case_notes()
        return " ".join([*(own if row.answer is None else row.answer.notes), *shared])

    estimates: list[TableColumn[CaseRow]] = [
        TableColumn("maxent", of_answer(lambda a: a.maxent and a.maxent.value), None),
        TableColumn("maxent_reason", of_answer(lambda a: a.maxent and a.maxent.reason), None),
        TableColumn(None, of_answer(lambda a: a.maxent), MAXENT_HEADER, estimate_cell),
    ]
    return [
        TableColumn("conclusion", literal),
        TableColumn("query", of_answer(lambda a: str(a.query)), None),
        TableColumn("system", lambda row: row.case.system, None),
        *verdict_columns(notes),
        TableColumn(None, status, "status"),
        *estimates * has_estimates,
        TableColumn(None, of_answer(rules_text), "rules"),
        TableColumn("indirect", of_answer(lambda a: a.indirect), None),
        TableColumn("by_rank_alone", of_answer(lambda a: a.by_rank_alone), None),
        TableColumn("assumed_facts", of_answer(lambda a: a.assumed_facts), None),
        TableColumn("depends_on", lambda row: row.case.depends_on or None, None, is_optional=True),
        TableColumn("inconsistent", lambda row: row.case.inconsistent, None),
        TableColumn("vacuous", of_answer(lambda a: a.vacuous), None),
    ]


def shared_legend(cases: Iterable[Conclusions]) -> list[str]:
    """One legend for the tables of several cases."""
    views = map(ConclusionsView, {id(case): case for case in cases}.values())
    return sorted({line for view in views for line in view.legend()}, key=str.casefold)


def open_text(tie: Tie) -> str:
    """`a ties with b`, and the ties that cause this one."""
    causes = " and ".join(map(tie_text, tie.causes))
    return f"{tie_text(tie)}, as {causes}" if causes else tie_text(tie)


class ConclusionView(AnswerView):
    result: Conclusion

    def notes(self) -> list[str]:
        return answer_notes(self.result, self.result.found.support.bound)

    def json(self) -> dict[str, Any]:
        answer = self.result
        return {
            "conclusion": answer.conclusion,
            **super().json(),
            **refutation_json(answer, answer.refuted_bound),
            "bound_from": answer.bound_from,
            "guaranteed": answer.guaranteed,
            "indirect": answer.indirect,
            "by_rank_alone": answer.by_rank_alone,
            "rank_conflicts": [each._asdict() for each in answer.rank_conflicts],
            "assumed_facts": answer.assumed_facts,
        }


class ConclusionsView(TableView[Conclusions, CaseRow]):
    def columns(self) -> list[TableColumn[CaseRow]]:
        inferred = *self.result.standing, *self.result.refuted
        return outcome_columns(any(each.maxent for each in inferred))

    def rows(self) -> list[CaseRow]:
        return outcomes(self.result)

    def headline(self) -> str:
        """The case, and whether anything follows."""
        case = self.result
        given, title = brief(case.stated), title_of(case.system)
        given += "" if case.stated is case.given else ", with the other inputs false"
        if case.arrow_clash:
            return f"Given {given}, {title} concludes nothing. {clash_text(case.arrow_clash)}"
        if case.impossible:
            rules = named(map(case.reasoner.base.by_label.__getitem__, case.ruled_out_by))
            cause = f"is ruled out by {rules}{without_exceptions(case.system)}"
            return f"The case is impossible: {given} {cause if rules else 'is a contradiction'}."
        about = "" if case.about is None else f" about {KB.spell(case.about)}"
        if case.standing:
            return f"Given {given}, {title} concludes{about}:"
        rest = " that the numbers allow" if case.refuted else ""
        return f"Given {given}, {title} concludes nothing more{about}{rest}."

    def case_notes(self) -> list[str]:
        case, base = self.result, self.result.reasoner.base
        conflict = base.labels(case.reasoner.conflict) if case.inconsistent else []
        return [
            *map(sentence, case.case.notes),
            *([inconsistency_note(conflict)] if conflict else []),
            *filter(None, [ignoring_note(base, case.system)]),
        ]

    def notes(self) -> list[str]:
        """Sentences without which the conclusions would mislead, each once."""
        case, reasoner = self.result, self.result.reasoner
        used = set[int]().union(*(each.support.premises for each in case.standing))
        labels = [] if reasoner.stated is reasoner.base else reasoner.base.labels(sorted(used))
        unsearched = [each.conclusion for each in case.standing if not each.support.is_best]
        notes = (
            *self.case_notes(),
            search_note(unsearched) if unsearched else None,
            *(sentence(forcing_note(z)) for e in case.standing if e.maxent for z in e.maxent.zeros),
            *(numbers_note(e, e.refuted_bound, e.conclusion) for e in case.standing),
            *map(inheritance_note, case.standing),
            lack_note(case.others_missing),
            *(reading_note(reasoner.stated.by_label[label]) for label in labels),
            *estimate_notes(each.maxent for each in case.standing),
        )
        return list(dict.fromkeys(filter(None, notes)))

    def refuted(self) -> Grid:
        """What the system infers and the numbers refute."""
        by_label, rows = self.result.reasoner.stated.by_label, []
        for each in self.result.refuted:
            assert each.numbers is not None
            interval = interval_text(each.numbers.lower, each.numbers.upper)
            statements = named(map(by_label.__getitem__, refuting(each)))
            if not each.numbers.is_guaranteed:
                interval += ", assumed"
            rows.append([each.conclusion, interval, statements])
        title = f"{title_of(self.result.system)} infers these, but the base's numbers refute them:"
        return Grid(["withheld", "probability", "refuted by"], rows, title)

    def others(self) -> Grid:
        """What the numbers say where no default concludes anything."""
        grid = self.grid(_other_rows(self.result), OTHERS)
        return grid._replace(header=["event", *grid.header[1:]])

    def preview(self) -> str:
        """The conclusions in one line, for a reader who waits for their intervals."""
        case = self.result
        sure = [each.conclusion for each in case.standing if "numbers" not in each.missing]
        unsure = [each.conclusion for each in case.standing if "numbers" in each.missing]
        unless = f"unless the numbers refute them, {some(unsure)}" if unsure else ""
        said = "; and ".join(filter(None, [some(sure), unless]))
        return f"{self.headline()} {said}{'. ' * bool(said)}The probabilities follow."

    def ties(self) -> list[str]:
        """A sentence for each tie, with what it leaves open."""
        groups: dict[object, list[OpenQuestion]] = {}
        for question in self.result.open:
            sides = frozenset(map(tuple, question.tie[:2]))
            groups.setdefault((sides, frozenset(question.tie.rules)), []).append(question)
        return [
            f"Open, because {open_text(group[0].tie)}: {', '.join(each.literal for each in group)}"
            for group in groups.values()
        ]

    def groups(self) -> list[tuple[str, list[Conclusion]]]:
        """The firm conclusions, those by rank alone and the indirect ones, each with its title."""
        groups: dict[str, list[Conclusion]] = {"": [], BY_RANK_ALONE: [], INDIRECT: []}
        for each in self.result.standing:
            groups[BY_RANK_ALONE if each.by_rank_alone else INDIRECT * each.indirect].append(each)
        return list(groups.items())

    def rank_conflicts(self) -> list[str]:
        """The lines that would settle what follows by rank alone."""
        return list(conflict_sentences(c for a in self.result.standing for c in a.rank_conflicts))

    def unstated(self) -> list[str]:
        """What depends on unstated inputs, and which conclusions have assumed a fact."""
        case, lines = self.result, []
        if case.depends_on and case.withheld:
            verb = agreeing(case.withheld, "depends", "depend")
            lines.append(f"Withheld: {some(case.withheld)}, which {verb} on what is not stated.")
        if case.depends_on:
            lines.append(f"To decide more, ask about {inputs_text(case.depends_on)}.")
        assuming: dict[tuple[str, ...], list[str]] = {}
        for each in (each for each in case.standing if each.assumed_facts):
            assuming.setdefault(tuple(each.assumed_facts), []).append(each.conclusion)
        for facts, conclusions in islice(assuming.items(), _MOST_ASSUMING):
            named_facts = joined([*facts[:-1], "more"] if len(facts) == MOST_ASSUMED else [*facts])
            lines.append(f"Assumed for {some(conclusions)}, and not stated: {named_facts}.")
        if (more := len(assuming) - _MOST_ASSUMING) > 0:
            lines.append(f"The JSON has the facts assumed for {more:,} more.")
        return lines

    def legend(self) -> list[str]:
        """What the words in the table mean."""
        case, system = self.result, self.result.system
        intervals = [*filter(None, (e.inherited for e in (*case.standing, *case.refuted)))]
        if case.others or intervals or any(map(shows_interval, case.standing)):
            is_unchecked = any("numbers" in each.missing for each in case.standing)
            return [*interval_legend([*intervals, *case.others]), *[UNCHECKED] * is_unchecked]
        return bound_legend({each.worth for each in case.standing}, system)

    def body(self) -> Iterator[Section]:
        """All that is said of the case, after its headline and before the legend."""
        for title, group in self.groups():
            yield self.grid((CaseRow(self.result, "entailed", [], each) for each in group), title)
            yield self.rank_conflicts() if title == BY_RANK_ALONE else []
        yield from (self.refuted(), self.others(), self.ties(), self.unstated(), self.notes())

    def sections(self) -> Iterator[Section]:
        yield from (self.headline(), *self.body(), self.legend())

    def json(self) -> dict[str, Any]:
        case = self.result
        return {
            "given": str(case.given),
            "system": case.system,
            "impossible": case.impossible,
            "ruled_out_by": case.ruled_out_by,
            "conclusions": [each.json() for each in case.standing],
            "refuted": [each.json() for each in case.refuted],
            "open": [{"literal": each.literal, **_tie_json(each.tie)} for each in case.open],
            "withheld": case.withheld,
            "depends_on": case.depends_on,
            "others": [
                {"event": str(each.query.conditional.consequent), **inherited_json(each)}
                for each in case.others
            ],
            "notes": [*([clash_text(case.arrow_clash)] if case.arrow_clash else []), *self.notes()],
        }


def _tie_json(tie: Tie) -> dict[str, Any]:
    causes = {"causes": list(map(_tie_json, tie.causes))} if tie.causes else {}
    return {"for": tie.one, "against": tie.other, **causes}
