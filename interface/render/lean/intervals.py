"""Tight and inherited intervals: a distribution at each end, and a ceiling beyond it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from amplia.logic.checker.fields import number
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import neg
from amplia.probability.checker.assumptions import assumption, contexts
from amplia.probability.checker.constraints import ENDS, Constraints, possibility
from amplia.probability.checker.intervals import expanded
from amplia.render.lean.penalties import refute_shortfall
from amplia.render.lean.refutations import LeanRefutation, ReplayedDocument
from amplia.render.lean.terms import (
    DECIDE,
    LeanFile,
    as_written,
    contrary,
    falsified,
    listing,
    rational,
    verified,
)

CLAIMS_IN_LEAN = ("interval", "impossible", "inherited")


class LeanInterval:
    """The claim is made first, and its proof afterwards."""

    sections = frozenset(["Distributions", "Refutations", "Intervals"])
    """The sections of the prelude that the proof needs."""

    def __init__(self, file: LeanFile, document: ReplayedDocument) -> None:
        self._file, self._document, self._json = file, document, document.json
        self._choices: dict[str, Base] = {}

    def claim(self) -> str:
        """The range of the query, or that its antecedent is impossible."""
        file, base, query = self._file, self._document.base, self._document.query
        if self._json["claim"] == "impossible":
            return f"RulesOut base {file.formula(query.antecedent)}"
        if self._json["claim"] == "interval":
            return self._range("Meets base", [self._json])
        carried = contexts(base, query.antecedent)
        for choice in self._json["choices"]:
            rules = self._document.premises(choice["assumed"])
            assumed = [assumption(base.statements[rule], carried[rule]) for rule in rules]
            name = file.numbered("def", "choice", f"Base := {file.statements(assumed)}")
            self._choices[name] = Base((*base.statements, *assumed))
        return self._range(f"Inherits base {listing(self._choices)}", self._json["choices"])

    def proof(self) -> str:
        """A term that proves the claim."""
        json, base, query = self._json, self._document.base, self._document.query
        if json["claim"] == "impossible":
            goal = possibility(query.antecedent)
            ceiling = self._ceiling(base, json, goal, goal, Fraction(0))
            sample = self._file.sample(json["distribution"])
            return f"RulesOut.of {sample}\n    {ceiling} {DECIDE} {DECIDE}"
        if json["claim"] == "interval":
            return self._tight(base, json)
        facts = []
        for (name, extended), choice in zip(self._choices.items(), json["choices"], strict=True):
            claim = self._range(f"Meets (base ++ {name})", [choice])
            proof = self._tight(extended, choice)
            facts.append(self._file.theorem("fact", claim, proof))
        joined = "".join(f"({fact}.next " for fact in facts[:-1])
        return f"{joined}{facts[-1]}.last{')' * (len(facts) - 1)}.ends {DECIDE}"

    def _range(self, admitted: str, entries: Sequence[dict[str, Any]]) -> str:
        ends = [number(entry[end]["bound"], "a bound") for entry in entries for end in ENDS]
        query = self._file.conditional(self._document.query)
        return f"Ranges ({admitted}) {query} {rational(min(ends))} {rational(max(ends))}"

    def _tight(self, base: Base, entry: dict[str, Any]) -> str:
        query, (lower, upper) = self._document.query, (entry[end] for end in ENDS)
        least, most = (number(end["bound"], "a bound") for end in (lower, upper))
        terms = [
            self._ceiling(base, lower, query.contrary, contrary(query), 1 - least),
            self._ceiling(base, upper, query, query, most),
            *(
                f"(Sample.attains {self._file.sample(end['distribution'])} {DECIDE})"
                for end in (lower, upper)
            ),
            f"{DECIDE} {DECIDE}",
        ]
        return "\n    ".join(["Ranges.tight", *terms])

    def _ceiling(
        self,
        base: Base,
        entry: dict[str, Any],
        goal: Conditional,
        written: Conditional,
        most: Fraction,
    ) -> str:
        """`goal` is as the checker has it, and `written` as the prelude does."""
        premises = range(len(base.statements))
        uncertain = {
            (base.statements[c.premise].label, c.end): c
            for c in Constraints.of(base, premises).uncertain
        }
        keys = [(item["premise"], item["end"]) for item in entry["multipliers"]]
        multipliers = [number(item["multiplier"], "a multiplier") for item in entry["multipliers"]]
        used = zip(map(uncertain.__getitem__, keys), multipliers, strict=True)
        summands = [(each.conditional, each.least, multiplier) for each, multiplier in used]
        terms = expanded([*summands, (goal, most, Fraction(1))])

        limits = {(label, end): (c, least) for label, end, c, least in _limits(base)}
        positions = {key: position for position, key in enumerate(keys)}
        bets = {len(keys): written} | {
            positions[key]: c for key, (c, _) in limits.items() if key in positions
        }
        penalties = [formula for c in bets.values() for formula in (neg(verified(c)), falsified(c))]
        certain = [c.material for c, least in limits.values() if least == 1]
        refutation = LeanRefutation(self._file, certain, penalties)
        refute_shortfall(refutation, self._document, base, terms, bets, entry["steps"])
        stakes = [", ".join(map(rational, term[1:])) for term in terms]
        each = listing(
            f"⟨{stakes[positions[key]] if key in positions else '0, 0'}⟩" for key in limits
        )
        return f"⟨{stakes[-1]}, {each},\n    {refutation.text()}⟩"


def _limits(base: Base) -> Iterator[tuple[str, str, Conditional, Fraction]]:
    """The prelude's `Base.limits`, each with its label and its end."""
    for statement in base.statements:
        conditional = as_written(statement)
        yield statement.label, "lower", conditional, statement.lower or Fraction(0)
        if statement.form == "rate" or not (statement.strict or statement.upper is None):
            upper = Fraction(1) if statement.upper is None else statement.upper
            yield statement.label, "upper", contrary(conditional), 1 - upper
