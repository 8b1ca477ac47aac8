"""An explanation in words, with each rule quoted as its author wrote it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from amplia.grammar.printers import label_text, statement_text
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.errors import printable
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import opposite
from amplia.logic.language.notation import brief
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.conflicts import Override
from amplia.logic.reasons.explanation import Explanation
from amplia.logic.reasons.subjects import as_written, in_order_of_use
from amplia.render.naming import agreeing, joined, listed, tie_text, without_arithmetic
from amplia.render.steering import conflict_sentences
from amplia.render.tables import counted, text_table

_MOST_QUOTED = 12
_LONGEST_DECLARATION = 100


class Narration:
    """The lines that tell one explanation."""

    def __init__(
        self, reasoner: Reasoner, query: Conditional, system: str, why: Explanation
    ) -> None:
        told = partial(without_arithmetic, reasoner.stated)
        self._reasoner, self._system = reasoner, system
        self._why = replace(
            why,
            used=told(why.used),
            supporting=told(why.supporting),
            opposing=told(why.opposing),
            because=told(why.because),
        )
        self._query = Conditional(query.antecedent, why.part or query.consequent)
        self._case, self._goal = map(brief, self._query.sides)
        self._opposite = brief(opposite(self._query.consequent))
        self._title = SYSTEMS[system].title
        self._quoted: set[str] = set()

    def lines(self) -> list[str]:
        """Sentences, each followed by the rules that it introduces."""
        part = [f"Its part {self._goal} does not follow."] if self._why.part else []
        tellers = {
            "follows": self._follows,
            "vacuous": self._vacuous,
            "opposite": self._opposite_follows,
            "possible": self._possible,
            "tie": self._tie,
            "overridden": self._overridden,
            "set aside": self._set_aside,
            "not assumed": self._not_assumed,
            "not combined": self._not_combined,
            "outweighed": self._outweighed,
            "nothing": self._nothing,
            "open": self._open,
            "neither": self._neither,
        }
        told = tellers[self._why.kind]()
        return list(map(printable, [*part, *told, *conflict_sentences(self._why.rank_conflicts)]))

    def _quote(self, sentence: str, labels: list[str], again: bool = False) -> Iterator[str]:
        fresh = [label for label in dict.fromkeys(labels) if again or label not in self._quoted]
        yield sentence + (":" if fresh else ".")
        rules = map(self._reasoner.stated.by_label.__getitem__, fresh)
        ordered = in_order_of_use(self._query.antecedent, rules)
        shown = ordered if len(ordered) <= _MOST_QUOTED else ordered[: _MOST_QUOTED - 1]
        self._quoted.update(rule.label for rule in shown)
        rows = []
        for rule in shown:
            text = statement_text(self._reasoner.stated.by_label[rule.label])
            if rule.declares and len(text) > _LONGEST_DECLARATION:
                text = text[:_LONGEST_DECLARATION] + "..."
            rows.append(["", label_text(rule.label), text])
        yield from text_table([], rows).splitlines()
        if len(shown) < len(ordered):
            yield f"  and {counted(len(ordered) - len(shown), 'more rule')}"

    def _follows(self) -> Iterator[str]:
        if self._why.used:
            yield from self._quote(
                agreeing(self._why.used, "This rule carries it", "These rules carry it"),
                self._why.used,
            )
        else:
            yield f"It needs no rule: {self._case} implies {self._goal} by logic alone."
        yield from self._beside_the_used()

    def _opposite_follows(self) -> Iterator[str]:
        if self._why.used:
            yield from self._quote(f"The opposite, {self._opposite}, follows from", self._why.used)
        else:
            yield f"The opposite follows: {self._case} implies {self._opposite} by logic alone."
        yield from self._beside_the_used()

    def _beside_the_used(self) -> Iterator[str]:
        yield from self._contraposition()
        if self._why.by_count:
            yield f"W leaves this open; {self._title} decides it by giving up the fewest rules."
        if doubted := self._why.doubted:
            yield (
                f"The case may be an exception to {listed(doubted, 'or')}, "
                "but whichever gives way, the rest suffice."
            )
        yield from self._overrides()

    def _contraposition(self) -> Iterator[str]:
        steps = self._why.contraposition
        supposed = self._goal if self._why.kind == "opposite" else self._opposite
        if steps:
            told = joined([f"{listed([label])} gives {brief(result)}" for label, result in steps])
            yield f"That is by contraposition. Suppose {supposed}: then {told}, a contradiction."
        elif steps is not None:
            yield f"That is by cases: with {supposed}, this case would break one of them."

    def _overrides(self) -> Iterator[str]:
        """Single rules that give way to the same ones share a sentence."""
        singles: dict[tuple[object, ...], Override] = {}
        for each in self._why.overridden:
            if len(each.rules) == 1 and not (each.beside or each.is_count):
                key = each.is_either, *each.by
                singles.setdefault(key, each._replace(rules=[])).rules.extend(each.rules)
            else:
                rules = [*each.rules, *each.beside, *each.by]
                yield from self._quote(_override_text(each, len(each.rules) > 1), rules)
        for each in singles.values():
            yield from self._quote(_override_text(each, False), [*each.rules, *each.by])

    def _vacuous(self) -> Iterator[str]:
        if self._why.used:
            yield from self._quote(
                "These leave no room for the case, so anything follows", self._why.used
            )

    def _possible(self) -> Iterator[str]:
        yield f"It says that {self._case} never happens, and the base does not rule that out."
        if because := self._why.because:
            yield from self._quote(
                f"That case is only unusual, as an exception to {self._any_default(because)}",
                because,
            )

    def _any_default(self, labels: list[str]) -> str:
        by_label = self._reasoner.stated.by_label
        return listed((label for label in labels if not by_label[label].strict), "or")

    def _tie(self) -> Iterator[str]:
        why = self._why
        assert why.tie is not None
        yield f"Here {tie_text(why.tie)}: one side must give way, and neither has priority."
        sides = [[*why.supporting, *why.tie.one], [*why.opposing, *why.tie.other]]
        titles = [
            f"For {self._goal}" if why.supporting else "On one side",
            f"For {self._opposite}" if why.opposing else "On the other side",
        ]
        links = without_arithmetic(self._reasoner.base, list(why.tie.links))
        sides[1 if why.supporting else 0] += [r for r in links if r not in sides[0] + sides[1]]
        for title, rules in zip(titles, sides, strict=True):
            yield from self._quote(title, rules, again=True)
        for cause in why.tie.causes:
            yield from self._quote(
                f"They conflict only where {listed(cause.one)} "
                f"{agreeing(cause.one, 'holds', 'hold')}, and the cause is that {tie_text(cause)}",
                [*cause.other, *without_arithmetic(self._reasoner.base, list(cause.links))],
            )

    def _overridden(self) -> Iterator[str]:
        rules, goal = self._argument
        if (order := system_class(self._system).order) and order != self._system:
            bolder = SYSTEMS[order].title
            yield f"Even {bolder}, which assumes more, leaves it open, and for this reason."
        yield from self._quote(f"{goal} would follow from", rules)
        yield from self._overrides()

    @property
    def _argument(self) -> tuple[list[str], str]:
        if self._why.opposing:
            return self._why.opposing, f"The opposite, {self._opposite},"
        return self._why.supporting, "It"

    def _bolder(self) -> Iterator[str]:
        why = self._why
        goal = f"the opposite, {self._opposite}," if why.opposing else "it"
        if why.part:
            goal = f"that part's opposite, {self._opposite}," if why.opposing else "that part"
        title = SYSTEMS[why.bolder or self._system].title
        sentence = f"{title} concludes {goal} from"
        if why.bolder_is_vacuous:
            sentence = f"{title} finds {self._case} impossible, and so concludes {goal} from"
        yield from self._quote(sentence, why.opposing or why.supporting)

    def _set_aside(self) -> Iterator[str]:
        why = self._why
        yield from self._bolder()
        yield from self._quote(
            f"But {self._title} has set aside {listed(why.doubted)}, because the case is "
            f"exceptional: it must be an exception to {self._any_default(why.because)}",
            why.because,
        )

    def _not_assumed(self) -> Iterator[str]:
        yield from self._bolder()
        doubted = self._why.doubted
        if len(doubted) > 1:
            claim = f"{listed(doubted)}, each stated for its own condition, still hold"
        else:
            condition = as_written(self._reasoner.stated.by_label[doubted[0]]).antecedent
            claim = f"{listed(doubted)}, stated for {brief(condition)} in general, still holds"
        yield f"But {self._title} will not assume that {claim} given {self._case}."

    def _not_combined(self) -> Iterator[str]:
        yield from self._bolder()
        yield (
            f"But {self._title} will not assume that rules which are each probable also hold "
            "together. "
            "It takes only steps that lose no probability, and its steps do not get there."
        )

    def _outweighed(self) -> Iterator[str]:
        why = self._why
        yield from self._bolder()
        sentence = (
            f"But {self._title} needs it under every weighting of the rules that accepts the "
            f"base, and under one, a most normal case gives up {listed(why.doubted)}"
        )
        yield from self._quote(
            sentence + (f" and keeps {listed(why.because)}" if why.because else ""), why.because
        )

    def _nothing(self) -> Iterator[str]:
        applying, idle = self._why.applying, self._why.idle
        is_near = bool(applying or self._why.overridden)
        yield (
            f"Nothing {'settles' if is_near else 'bears on'} it: the rules that can hold for this "
            f"case give neither {self._goal} nor {self._opposite}."
        )
        yield from self._overrides()
        if applying:
            sentence = agreeing(applying, "This applies, but is", "These apply, but are")
            yield from self._quote(f"{sentence} not enough", applying)
        if idle and not is_near:
            sentence = agreeing(
                idle,
                "This speaks of it, but its condition does",
                "These speak of it, but their conditions do",
            )
            yield from self._quote(f"{sentence} not follow in {self._title}", idle)

    def _open(self) -> Iterator[str]:
        yield f"Among the most normal cases, some have {self._goal} and some have {self._opposite}."

    def _neither(self) -> Iterator[str]:
        yield f"Nor does the opposite, {self._opposite}. {self._title} gives no further reason."


def _override_text(override: Override, is_joint: bool) -> str:
    """With `is_joint`, the rules give way together, and each might hold without the others."""
    rules, by = listed(override.rules), listed(override.by)
    if override.is_count:
        where = f"Where {listed(override.beside)} {agreeing(override.beside, 'holds', 'hold')},"
        where = where if override.beside else "Here"
        return f"{where} {by} together outnumber {rules}, counted from the highest rank down"
    beside = f", together with {listed(override.beside)}" if override.beside else ""
    if not by:
        return (
            f"The case itself breaks {listed(override.rules, 'or' if is_joint else 'and')}{beside}"
        )
    by += ", whichever of them holds" if override.is_either else ""
    if is_joint:
        return f"Together, {rules} speak against that{beside}, and are overridden by {by}"
    beside = beside and f"{beside},"
    return f"Here {rules}{beside} {agreeing(override.rules, 'is', 'are')} overridden by {by}"
