"""The inherited intervals of one case. All that is asked about it shares the work."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from amplia.logic import limits
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, atoms_of, conj, conjuncts, opposite
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.support import Attempt, minimal
from amplia.probability.checker.assumptions import assumption, is_uncertain
from amplia.probability.checker.constraints import ENDS, End, numbered, possibility
from amplia.probability.inherited.choices import Choices, Rules
from amplia.probability.inherited.conflicts import Crowded, Parts, Settled
from amplia.probability.inherited.order import Order
from amplia.probability.inherited.premises import Reduction, Setting
from amplia.probability.inherited.programs import Ceiling, Ceilings, Programs, ends_of
from amplia.probability.inherited.signature import Signature
from amplia.probability.tight.search.program import Interval, Program, capping_premises

_FEW_CHOICES = 4
_NAMED_RULES = 6


class TooManyChoices(InputError):
    """Ties leave more ways to carry the rules over to a case than the limit allows."""


class Inheritance:
    """The rules of a base, carried over to one case. Any thread may use it.

    The reasoner's base must cover the thresholds of the case, and of all that is asked.
    """

    def __init__(self, reasoner: Reasoner, given: Formula) -> None:
        self.base, self.given = reasoner.stated, given
        self._order, self._signature = reasoner.derived(Order), reasoner.derived(_signature_of)
        self._applying: dict[int, bool] = {}

    @cached
    def is_possible(self) -> bool:
        """Whether some distribution meets the base, and gives the case a positive probability."""
        if not self.reduction.allows(self.given):
            return False
        setting, programs = self._tight
        cores = programs.locality.cores()
        return all(programs.possibility(setting.given, core, Rules())[0].value for core in cores)

    def interval(self, formula: Formula) -> "InheritedInterval":
        """The formula's interval, if the case is possible. It may raise `TooManyChoices`."""
        try:
            try:
                return self._interval(self._plain, formula)
            except Crowded:
                if self._plain.limit == limits.INHERITED_CHOICES:
                    raise
                return self._interval(self._thorough, formula)
        except Crowded as crowded:
            labels = self.base.labels(sorted(crowded.tied))
            named = ", ".join(labels[:_NAMED_RULES] + ["..."] * (len(labels) > _NAMED_RULES))
            raise TooManyChoices(
                f"ties among {len(labels)} rules ({named}) leave more than "
                f"{limits.INHERITED_CHOICES} ways to carry them over to this case, which is the "
                "limit; say more of the case, or settle some ties with a prefer line"
            ) from None

    def tight(self, formula: Formula) -> tuple[Fraction, Fraction]:
        """The tight interval, by the same shortcuts, if the case is possible."""
        return ends_of(self.tight_ceilings(formula))

    def tight_ceilings(self, formula: Formula) -> Ceilings:
        """The same with the premises that give its ends."""
        setting, programs = self._tight
        return programs.ceilings(setting.settled[formula], Rules())

    def assumption(self, rule: int) -> Statement:
        """The rule as it is carried over."""
        return assumption(self.base.statements[rule], self.reduction.contexts[rule])

    def effects_of(self, rule: Statement) -> list[Formula]:
        """The parts of the case that the rule's assumption, if it has one, leaves out."""
        if not is_uncertain(rule):
            return []
        kept = conjuncts(self.assumption(self.base.statements.index(rule)).conditional.antecedent)
        return [part for part in conjuncts(self.given) if part not in kept]

    def extended(self, rules: list[int]) -> tuple[Base, list[int], range]:
        """The base with these rules' assumptions; where its certain statements are; and these."""
        statements = self.base.statements
        certain = [index for index in numbered(self.base) if not is_uncertain(statements[index])]
        base = Base((*statements, *map(self.assumption, rules)))
        return base, certain, range(len(statements), len(base.statements))

    def could_apply(self, rule: int) -> bool:
        """Whether its assumption says more than the rule, and logic leaves its antecedent open."""
        if rule not in self._applying:
            antecedent, adds = self.assumption(rule).conditional.antecedent, self.reduction.contexts
            self._applying[rule] = adds[rule] is not TRUE and self.reduction.allows(antecedent)
        return self._applying[rule]

    @cached
    def reduction(self) -> Reduction:
        """The premises that bear on the case."""
        return Reduction(self.base, self._signature, self.given)

    def _interval(self, parts: Parts, asked: Formula) -> "InheritedInterval":
        formula = parts.setting.settled[asked]
        if parts.setting.given is not TRUE:
            # Here a formula costs a program over the case's own extract, unless logic settles it.
            for value, denial in (TRUE, opposite(asked)), (FALSE, asked):
                if not self.reduction.allows(conj(self.given, denial)):
                    formula = value
        return InheritedInterval(self, asked, *parts.outcomes(formula))

    @cached
    def _tight(self) -> tuple[Setting, Programs]:
        setting, choices = self.reduction.tight(), Choices([], self._order.precedes, 1)
        return setting, Programs(setting.premises, setting.given, self._signature, choices)

    @cached
    def _plain(self) -> Parts:
        """Where premises that reach outside the case link many ties, it pays to be thorough."""
        setting = self.reduction.inherited()
        most = limits.INHERITED_CHOICES
        limit = most if setting.given is TRUE else min(most, _FEW_CHOICES)
        return Parts(setting, self._signature, self._order.precedes, limit)

    @cached
    def _thorough(self) -> Parts:
        setting = self.reduction.inherited(thorough=True)
        return Parts(setting, self._signature, self._order.precedes, limits.INHERITED_CHOICES)


class InheritedInterval:
    """The range of one formula's probability. Rules are given by their positions in the base."""

    def __init__(
        self, case: Inheritance, formula: Formula, part: Settled, found: dict[Rules, Ceilings]
    ) -> None:
        self.case, self.query = case, Conditional(case.given, formula)
        self._part, self._ceilings = part, list(found.values())
        self.ends_by_choice = {left_out: ends_of(each) for left_out, each in found.items()}
        """By the tied assumptions that each choice leaves out."""
        self.lower = min(lower for lower, _ in self.ends_by_choice.values())
        self.upper = max(upper for _, upper in self.ends_by_choice.values())
        assuming = [end for end in ENDS if all(each.assumes for each in self._at(end))]
        tight = dict(zip(ENDS, case.tight(formula), strict=True)) if assuming else {}
        self.narrowed = [end for end in assuming if tight[end] != self.bound(end)]
        """The ends that are not those of the tight interval."""

    def bound(self, end: End) -> Fraction:
        """The least or the greatest probability under any choice."""
        return self.lower if end == "lower" else self.upper

    def _at(self, end: End) -> list[Ceiling]:
        return [ceilings[ENDS.index(end)] for ceilings in self._ceilings]

    @cached
    def assumed_by_choice(self) -> list[tuple[int, ...]]:
        """For each choice that differs in them, the rules on whose assumptions the ends rest."""
        by_choice = zip(*map(self._at, self.narrowed), strict=True)
        return sorted({tuple(_grounds(each, assumed=True)) for each in by_choice}) or [()]

    @property
    def assumed(self) -> list[int]:
        """Those of all choices. There are none just if it is the tight interval."""
        return sorted(set[int]().union(*self.assumed_by_choice))

    @cached
    def tied(self) -> list[int]:
        """The rules that bear on it, and that some choices carry over and others do not."""
        every = list(self.ends_by_choice)
        return sorted(frozenset.union(*every) - frozenset.intersection(*every))

    @cached
    def set_aside(self) -> list[int]:
        """The rules that could apply to the case, and that some choice does not carry over."""
        left_out = set(self._part.programs.choices.dropped).union(*self.ends_by_choice)
        return sorted(filter(self.case.could_apply, left_out))

    def solved(self, base: Base) -> dict[tuple[int, ...], tuple[Base, Interval]]:
        """For each choice, the whole base with what is assumed, and the tight interval in that.

        This owes nothing to the shortcuts by which the interval was found.
        """
        found = {}
        for rules in self.assumed_by_choice:
            extended = Base((*base.statements, *map(self.case.assumption, rules)))
            interval = Program(extended, range(len(extended.statements))).interval(self.query)
            assert isinstance(interval, Interval)
            found[rules] = extended, interval
        ends = [interval.bound(end) for _, interval in found.values() for end in ENDS]
        if (min(ends), max(ends)) != (self.lower, self.upper):
            raise ArithmeticError("the whole base and its extract give different intervals")
        return found

    @cached
    def capping(self) -> tuple[list[int], list[int]]:
        """The statements that give the upper end, and those of them that are carried over for it.

        Under each choice, they are a minimal set.
        """
        case, stated, assumed = self.case, set[int](), set[int]()
        tight = [case.tight_ceilings(self.query.consequent)[1]]
        for ceiling in self._at("upper") if "upper" in self.narrowed else tight:
            carried = _grounds([ceiling], assumed=True)
            base, certain, added = case.extended(carried)
            sides = ((index, base.statements[index].conditional.sides) for index in certain)
            near = [
                index
                for index, each in sides
                if base.statements[index].declares or ceiling.atoms.issuperset(atoms_of(each))
            ]
            for logic in near, certain:  # The fewer there are, the quicker they are cut down.
                premises = [*sorted([*logic, *_grounds([ceiling], assumed=False)]), *added]
                if (found := Program(base, premises).maximum(self.query)).value == ceiling.value:
                    break
            needed = set(capping_premises(base, self.query, found, premises))
            stated |= needed.difference(added)
            assumed.update(rule for rule, at in zip(carried, added, strict=True) if at in needed)
        return sorted(stated | assumed), sorted(assumed)

    def rivals(self, rule: int) -> list[int]:
        """Rules that together set this one aside, each of them needed.

        What is certain goes without saying, unless it does so alone.
        """
        conflict = self._part.programs.choices.conflict_of(rule)
        carried = [rule, *sorted(conflict - {rule})]
        base, certain, (own, *others) = self.case.extended(carried)

        def attempt(premises: list[int], _: list[int]) -> Attempt:
            program = Program(base, sorted(premises))
            wanted = [base.statements[i].conditional.antecedent for i in premises if i >= own]
            found = (program.maximum(possibility(each)) for each in (*wanted, self.case.given))
            return Attempt(not all(maximum.value for maximum in found), premises)

        declared = [index for index in certain if base.statements[index].declares]
        found = minimal(
            [*sorted(self._part.conflicts[conflict]), *others], attempt, [*certain, own]
        )
        found = found or minimal(sorted({*certain} - {*declared}), attempt, [*declared, own])
        return sorted({carried[index - own] if index > own else index for index in found})


def _grounds(ceilings: Iterable[Ceiling], assumed: bool) -> list[int]:
    """The rules on which they rest as assumptions, or else as they are stated."""
    premises = (premise for ceiling in ceilings for premise in ceiling.grounds())
    return sorted({each.rule for each in premises if (each.role != "stated") == assumed})


def _signature_of(reasoner: Reasoner) -> Signature:
    return Signature(reasoner.stated)


@lru_cache(maxsize=4)
def inheritance_of(reasoner: Reasoner, given: Formula) -> Inheritance:
    """That of a case. Those of the last few cases are kept."""
    return Inheritance(reasoner, given)
