"""What is said of an inherited interval, wherever it is shown."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from amplia.logic.language.notation import number_json, probability_text
from amplia.render.caveats import interval_text
from amplia.render.naming import agreeing, joined, listed, named
from amplia.render.tables import counted

if TYPE_CHECKING:
    from amplia.api.probabilities.inherited import InheritedBounds, IntervalWorth

INHERITED_HEADER = "inherited interval"
INHERITED_MEANING = (
    "the probability if the rules hold of this case too, where they can. "
    "Where it is guaranteed, it assumes nothing."
)
INTERVAL_WORTHS: "dict[IntervalWorth, str]" = {
    "guaranteed": "the probability lies there in every distribution that meets the premises.",
    "assumed": "the probability lies there if the rules hold of this case too, where they can.",
    "undetermined": "the numbers do not limit the probability.",
}
_MOST_CHOICES = 8


def range_text(found: "InheritedBounds") -> str:
    """The interval in one cell."""
    return interval_text(found.lower, found.upper, _short)


def _short(number: Fraction) -> str:
    """Products of many limits have long fractions, of which a table shows just the decimal."""
    return probability_text(number, with_fraction=number.denominator < 10**9)


def interval_legend(intervals: "Iterable[InheritedBounds]") -> list[str]:
    """What the words beside these intervals mean."""
    worths = {each.worth for each in intervals}
    return [f"{word}: {meaning}" for word, meaning in INTERVAL_WORTHS.items() if word in worths]


def inherited_json(found: "InheritedBounds") -> dict[str, Any]:
    return {
        "lower": number_json(found.lower),
        "upper": number_json(found.upper),
        "guaranteed": found.guaranteed,
        "assumed": found.assumed,
        "set_aside": found.set_aside,
        "tied": found.tied,
    }


def _named(found: "InheritedBounds", labels: Iterable[str]) -> str:
    return named(map(found.base.by_label.__getitem__, labels))


def inherited_sentence(found: "InheritedBounds", used: Iterable[str] = ()) -> str:
    """The interval, and what it rests on. Of 0 to 1 it says only why the rules used do not help."""
    if found.lower is None:
        return ""
    if found.worth == "undetermined" and not found.tied:
        causes = (
            f"Its probability is anything from 0 to 1. Statements lead from the result of "
            f"{_named(found, [label])} to {joined(parts)}, "
            "so the rule is not carried over to that part of the case."
            for label in used
            if (parts := found.effects_in_case(label))
        )
        return next(causes, "")
    exactly = "exactly " * (found.lower == found.upper)
    text = f"Its probability is {exactly}{range_text(found)}"
    if always := [label for label in found.assumed if label not in found.tied]:
        text += f", if {_named(found, always)} {agreeing(always, 'holds', 'hold')} of this case too"
    elif not found.tied:
        text += ", in every distribution that meets the premises"
    if found.tied:
        text += f". That covers {counted(len(found.choices), 'way')} to settle a tie"
        text += f" among {_named(found, found.tied)}"
    return f"{text}."


def assumption_rows(found: "InheritedBounds") -> Iterator[list[str]]:
    """What the interval is worth, the rules that it assumes or sets aside, and its choices."""
    if found.worth:
        yield ["inherited", f"{found.worth}: {INTERVAL_WORTHS[found.worth][:-1]}"]
    if found.assumed:
        yield ["assuming", _named(found, found.assumed)]
    for label, rivals in found.set_aside_by.items():
        if label not in found.tied:
            by = f"by {_named(found, rivals)}" if rivals else "as the case itself breaks it"
            yield ["set aside", f"{_named(found, [label])}, {by}"]
    if found.tied:
        yield ["tied", f"{_named(found, found.tied)}, in {counted(len(found.choices), 'choice')}"]
        for carried, lower, upper in found.choices[:_MOST_CHOICES]:
            interval = interval_text(lower, upper, _short)
            yield ["choice", f"with {listed(carried) or 'none of them'}: {interval}"]
