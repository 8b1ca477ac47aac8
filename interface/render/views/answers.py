"""Answers: one, a batch, and a closure."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.answers import Answers, Closure
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.errors import Unsatisfiable, printable
from amplia.logic.language.formula import conjuncts
from amplia.logic.language.notation import number_json, probability_text
from amplia.render.caveats import WORTHS, answer_notes, interval_text
from amplia.render.naming import title_of
from amplia.render.tables import counted
from amplia.render.views import Grid, Section, TableColumn, TableView, View, decimal, section_html
from amplia.render.views.inherited import (
    INHERITED_HEADER,
    INHERITED_MEANING,
    inherited_json,
    inherited_sentence,
    range_text,
)
from amplia.render.views.maxent import MAXENT_HEADER, estimate_cell, estimate_json, estimate_notes

if TYPE_CHECKING:
    from amplia.logic.reasons.explanation import Explanation

VERDICT_WORDS = {"entailed": "yes", "not-entailed": "no", "unknown": "unknown"}
_EXPECTED: dict[bool | None, str] = {True: "entailed", False: "not-entailed"}
_TIGHT_HEADER = "tight interval"
_ONCE_A_QUERY = ("query", _TIGHT_HEADER, INHERITED_HEADER, MAXENT_HEADER)
_INTERVAL_PARTS = ("lower", "upper", "guaranteed", "assumed", "set_aside")
_MEANINGS = {
    **{str(word): wording.legend for word, wording in WORTHS.items()},
    "refuted": "the system infers it, but the base's own numbers make it no more likely than not.",
    "estimate": "Z's bound, lowered as simulations suggest. It is no guarantee.",
    "inconsistent base": "it entails everything by definition, in every system but O. "
    "`amplia rank` names the conflict.",
}


def expectation(answer: Answer) -> str:
    """What an unexpected answer should have been."""
    return f"expected {'yes' if answer.query.expected else 'no'}"


def _flags(answer: Answer) -> list[str]:
    flags = {
        "refuted": answer.refuted,
        expectation(answer): answer.unexpected,
        answer.worth or "": bool(answer.worth),
        "vacuous": answer.vacuous and not answer.inconsistent,
        "inconsistent base": answer.inconsistent,
        "unknown atom": bool(answer.unknown_atoms),
    }
    return [word for word, applies in flags.items() if applies]


def _unknown(answer: Answer, kind: str) -> str | None:
    """`unknown` for a number that was asked for, may exist, and has not been found."""
    is_unknown = kind in answer.missing and not isinstance(answer.missing[kind], Unsatisfiable)
    return "unknown" if is_unknown else None


def probability_cell(answer: Answer) -> str | None:
    """The inherited interval, if it was asked for."""
    return range_text(answer.inherited) if answer.inherited else _unknown(answer, "inherited")


def _extras(answer: Answer) -> dict[str, Any]:
    """The numbers that stand beside a verdict, as JSON."""
    result: dict[str, Any] = {}
    if (tight := answer.tight) is not None:
        ends = {"lower": number_json(tight.lower), "upper": number_json(tight.upper)}
        result["tight"] = {**ends, "status": answer.tight_status}
        if answer.tight_status in ("possible", "impossible"):
            result["tight"]["fails_in"] = tight.distribution_json("lower")
    if answer.inherited:
        result["interval"] = inherited_json(answer.inherited)
    if answer.estimated:
        result["estimate"] = answer.estimated.value
    if answer.maxent:
        result |= estimate_json(answer.maxent)
    for kind in sorted(kind for kind in answer.missing if _unknown(answer, kind)):
        ends = dict.fromkeys(("lower", "upper", "status"), "unknown")
        if kind == "inherited":
            result["interval"] = dict.fromkeys(_INTERVAL_PARTS, "unknown")
        else:
            result[kind] = ends if kind == "tight" else "unknown"
    return result


def refutation_json(answer: Answer, bound: Fraction | None) -> dict[str, Any]:
    """What the numbers refute, if anything: the yes, or only this bound."""
    numbers = answer.numbers
    if numbers is None or not (answer.refuted or numbers.refutes(bound)):
        return {}
    ends = {"lower": number_json(numbers.lower), "upper": number_json(numbers.upper)}
    grounds = {"premises": numbers.premises} | ({"assumed": a} if (a := numbers.assumed) else {})
    return {"refuted": answer.refuted, "refutation": ends | grounds}


def _columns(answers: list[Answer]) -> list[TableColumn[Answer]]:
    def extra(kind: str, part: str = "") -> TableColumn[Answer]:
        def value(answer: Answer) -> object:
            found = _extras(answer).get(kind)
            return found[part] if found and part else found

        return TableColumn(f"{kind}_{part}" if part else kind, value, None)

    def tight_cell(answer: Answer) -> str | None:
        tight = answer.tight
        return (
            _unknown(answer, "tight") if tight is None else interval_text(tight.lower, tight.upper)
        )

    def inherited_cell(answer: Answer) -> str | None:
        found = answer.inherited
        if found is None or found.worth in (None, "undetermined"):
            return probability_cell(answer)
        return f"{range_text(found)}, {found.worth}"

    def maxent_cell(answer: Answer) -> str | None:
        return estimate_cell(answer.maxent) if answer.maxent else _unknown(answer, "maxent")

    def estimate(answer: Answer) -> str | None:
        return answer.estimated.text if answer.estimated else _unknown(answer, "estimate")

    present = {kind for answer in answers for kind in _extras(answer)}
    return [
        TableColumn("query", lambda a: str(a.query)),
        TableColumn("system", lambda a: a.system, text=title_of),
        TableColumn("verdict", lambda a: a.verdict, "follows", VERDICT_WORDS.__getitem__),
        TableColumn("bound", lambda a: a.bound),
        TableColumn("decimal", lambda a: decimal(a.bound), None),
        TableColumn("guaranteed", lambda a: a.guaranteed, None),
        TableColumn(None, _flags, "status"),
        TableColumn(None, tight_cell, _TIGHT_HEADER),
        TableColumn(None, inherited_cell, INHERITED_HEADER),
        TableColumn(None, maxent_cell, MAXENT_HEADER),
        TableColumn(None, estimate, "estimate"),
        TableColumn("premises", lambda a: a.premises),
        TableColumn("inconsistent", lambda a: a.inconsistent, None),
        TableColumn("vacuous", lambda a: a.vacuous, None),
        TableColumn("notes", lambda a: " ".join(a.notes), None),
        *(extra("tight", part) for part in ("lower", "upper", "status") if "tight" in present),
        *(extra("interval", part) for part in _INTERVAL_PARTS if "interval" in present),
        *(extra(kind) for kind in ("estimate", "maxent", "maxent_reason") if kind in present),
        TableColumn("expected", lambda a: _EXPECTED.get(a.query.expected), None, is_optional=True),
        TableColumn("why", lambda a: a.surprise and str(a.surprise), None, is_optional=True),
        TableColumn("refuted", lambda a: a.refuted or None, None, is_optional=True),
    ]


class AnswerView(View[Answer]):
    def notes(self) -> list[str]:
        return answer_notes(self.result)

    def json(self) -> dict[str, Any]:
        answer = self.result
        result: dict[str, Any] = {
            "query": str(answer.query),
            "system": answer.system,
            "verdict": answer.verdict,
            "bound": number_json(answer.bound),
            "premises": answer.premises,
        }
        if answer.vacuous:
            result |= {"vacuous": True, "ruled_out_by": answer.ruled_out_by}
        remarks = {"inconsistent": answer.inconsistent, "unknown_atoms": answer.unknown_atoms}
        result |= {key: value for key, value in remarks.items() if value}
        if answer.query.expected is not None:
            result |= {
                "expected": _EXPECTED[answer.query.expected],
                "unexpected": answer.unexpected,
            }
            result |= {"why": str(answer.surprise)} if answer.surprise else {}
        result |= refutation_json(answer, answer.bound) | _extras(answer)
        return result | ({"notes": notes} if (notes := self.notes()) else {})

    def sections(self) -> Iterator[Section]:
        answer = self.result
        parts = [
            f"{answer.query} in {title_of(answer.system)}: {VERDICT_WORDS[answer.verdict]}",
            "" if answer.bound is None else f"at least {probability_text(answer.bound)}",
            *_flags(answer),
            f"from {', '.join(answer.premises)}" if answer.premises else "",
        ]
        yield [", ".join(filter(None, parts)), *self.notes(), *self._interval()]

    def _interval(self, used: Iterable[str] = ()) -> list[str]:
        said = inherited_sentence(self.result.inherited, used) if self.result.inherited else ""
        return [printable(said)] if said else []

    def html(self) -> str:
        return section_html(AnswersView(Answers([self.result])).grid()) + section_html(self.notes())

    def reason(self, explanation: "Explanation", with_interval: bool) -> str:
        """The verdict, the notes, the explanation in words, and the interval."""
        from amplia.render.narration import Narration

        answer = self.result
        verdict = "follows" if answer.entailed else "does not follow"
        headline = f"{answer.query} {verdict} in {title_of(answer.system)}."
        if answer.bound is not None and answer.worth and not answer.vacuous:
            whose = "Its" if answer.licensor == answer.system else f"{title_of(answer.licensor)}'s"
            bound = probability_text(answer.bound)
            headline += f" {whose} bound of {bound} {WORTHS[answer.worth].predicate}."
        told = Narration(answer.reasoner, answer.query.conditional, answer.system, explanation)
        lines = [*map(printable, [headline, *self.notes()]), *told.lines()]
        return "\n".join(lines + self._interval(explanation.used) * with_interval)


class AnswersView(TableView[Answers, Answer]):
    def columns(self) -> list[TableColumn[Answer]]:
        return _columns(self.result)

    def rows(self) -> list[Answer]:
        return self.result

    def json(self) -> list[dict[str, Any]]:
        return [answer.json() for answer in self.result]

    def sections(self) -> Iterator[Section]:
        groups, grid = self.result.by_query(), self.grid()
        places = (place for group in groups for place in range(len(group)))
        rows = [
            [
                "" if place and name in _ONCE_A_QUERY else c
                for name, c in zip(grid.header, row, strict=True)
            ]
            for place, row in zip(places, grid.rows, strict=True)
        ]
        yield from (
            grid._replace(rows=rows) if rows else "no answers",
            self._notes(),
            self.legend(),
        )
        yield from self._failures(groups)
        yield from self._expectations()

    def _expectations(self) -> Iterator[Section]:
        """The reason for each unexpected verdict, and their count."""
        tested = [a for a in self.result if a.query.expected is not None and a.verdict != "unknown"]
        for answer in self.result.unexpected:
            place = f"line {answer.query.line}: " if answer.query.line else ""
            yield [f"{place}{expectation(answer)}, but", *str(answer.surprise).split("\n")]
        if count := len(self.result.unexpected):
            yield f"{count:,} of {counted(len(tested), 'expectation')} failed."
        elif tested:
            yield f"{counted(len(tested), 'expectation')} held."

    def legend(self) -> list[str]:
        """What the words in the table mean."""
        words = {"estimate" for answer in self.result if answer.estimated}
        words.update(*map(_flags, self.result))
        lines = [f"{word}: {meaning}" for word, meaning in _MEANINGS.items() if word in words]
        if any(answer.inherited for answer in self.result):
            lines.append(f"{INHERITED_HEADER}: {INHERITED_MEANING}")
        return [*lines, *estimate_notes(answer.maxent for answer in self.result)]

    def _notes(self) -> list[str]:
        """The answers' notes, each once. A note on one query of several says which."""
        askers: dict[str, list[Answer]] = {}
        for answer in self.result:
            for note in answer.notes:
                askers.setdefault(note, []).append(answer)
        is_one_query = len(self.result.by_query()) == 1
        return [
            note
            if is_one_query or len({id(a.query) for a in answers}) > 1
            else f"{answers[0].query}: {note}"
            for note, answers in askers.items()
        ]

    def _failures(self, groups: list[list[Answer]]) -> Iterator[Section]:
        """What the tight intervals ignore, and a distribution for each bound that can fail."""
        intervals = [(tight, group) for group in groups if (tight := group[0].tight) is not None]
        if not intervals:
            return
        from amplia.render.views.bounds import distribution_grid

        if ignored := intervals[0][0].ignored:
            yield f"Without a number, these constrain no interval: {', '.join(ignored)}"
        for tight, group in intervals:
            if any(answer.tight_status in ("possible", "impossible") for answer in group):
                title = f"{tight.query} has its least probability in this distribution:"
                yield distribution_grid(tight, "lower")._replace(title=title)


class ClosureView(AnswersView):
    result: Closure

    def sections(self) -> Iterator[Section]:
        def size(answer: Answer) -> tuple[int, str, int]:
            antecedent, consequent = answer.query.conditional.sides
            return len(conjuncts(antecedent)), str(antecedent), len(conjuncts(consequent))

        closure, cells = self.result, dict[str, dict[str, str]]()
        for answer in sorted(closure, key=size):
            cell = "yes" if answer.bound is None else probability_text(answer.bound)
            is_refuted = answer.refuted or answer.worth == "impossible"
            flag = "vacuous" if answer.vacuous else _flags(answer)[0] if is_refuted else cell
            cells.setdefault(str(answer.query), {})[answer.system] = flag
        absent = {name: "no" if name in closure.finished else "unknown" for name in closure.systems}
        rows = [[query, *(absent | row).values()] for query, row in cells.items()]
        counts = (sum(name in row for row in cells.values()) for name in closure.systems)
        bounded = {answer.system for answer in closure if answer.bound is not None}
        titles = [
            title_of(name) + (f" ({SYSTEMS[name].promise})" if name in bounded else "")
            for name in closure.systems
        ]
        yield Grid(["conditional", *titles], [*rows, ["inferences", *map(str, counts)]])
        yield self.legend()
