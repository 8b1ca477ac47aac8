"""The premises behind each conclusion about a case, and the system that licenses its bound.

A conclusion is justified within its own module, or else from the one before it in a chain. W, lex
and c license no bound, so they take the best of the weaker systems.
"""

from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.chains import Link, links
from amplia.logic.reasons.justifications import justification
from amplia.logic.reasons.modules import CaseModules
from amplia.logic.reasons.rotation import classical_support
from amplia.logic.solving.support import Support, best_sum, minimal
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.z import SystemZ

Licensed = tuple[str, Support]
"""A support, after the system that it belongs to."""


class Usable(NamedTuple):
    """The literals that follow classically from premises that the case keeps."""

    in_z: Container[Formula]
    kept_by_z: Container[int]
    undisputed: Container[Formula]
    """Those that follow without the premises that some most normal world gives up."""
    given_up: Container[int]


class Supports:
    """One system's grounds for some literals about one case, all of which follow in W or lex."""

    def __init__(
        self,
        modules: CaseModules,
        case: Formula,
        system: str,
        usable: Usable,
        literals: Container[Formula],
    ) -> None:
        self._modules, self._case, self._system, self._usable = modules, case, system, usable
        self._traits = traits = system_class(system)
        self._is_classical = traits.within_z and traits.extends_z
        """Whether its conclusions are those of the premises that Z keeps, read classically."""
        self._statements = modules.whole.base.statements
        self._links = links(modules.whole.base, case, literals)
        self._verdicts: dict[Formula, bool] = {}
        self._best: dict[Formula, Licensed] = {}
        self._without_guarantee: set[Formula] = set()

    def follows(self, formula: Formula) -> bool:
        """Whether the system concludes it."""
        verdicts = self._verdicts
        for each, link in self._chain(formula, verdicts):
            if link and (self._statements[link.premise].strict or not verdicts[link.condition]):
                verdicts[each] = verdicts[link.condition]
            else:
                query = Conditional(self._case, each)
                verdicts[each] = self._modules.of(each)[1].entails(query, self._system)
        return verdicts[formula]

    def best(self, formula: Formula) -> Licensed:
        """The support of a conclusion."""
        for each, link in self._chain(formula, self._best):
            self._best[each] = (link and self._extended(each, link)) or self._searched(each)
        return self._best[formula]

    def _chain(
        self, formula: Formula, done: Container[Formula]
    ) -> Iterator[tuple[Formula, Link | None]]:
        """The literals not yet done that lead up to the formula, each with its link."""
        chain = []
        while formula not in done:
            link = self._links.get(formula)
            chain.append((formula, link))
            if link is None:
                break
            formula = link.condition
        return reversed(chain)

    def _extended(self, formula: Formula, link: Link) -> Licensed | None:
        """The condition's support with the link added, if no other can be better."""
        (system, support), rule = self._best[link.condition], self._statements[link.premise]
        bound = support.bound
        if not rule.strict:
            if not self._is_classical and link.condition not in self._without_guarantee:
                return None
            if formula not in self._usable.in_z or bound is None or rule.lower is None:
                bound = None
            else:
                bound = max(Fraction(0), bound + rule.lower - 1)
        if link.condition in self._without_guarantee:
            self._without_guarantee.add(formula)
        return system, Support(sorted([*support.premises, link.premise]), bound)

    def _searched(self, formula: Formula) -> Licensed:
        premises, local = self._modules.of(formula)
        with local.working():
            system, support = self._in_module(formula, premises, local)
        return system, Support([premises[index] for index in support.premises], support.bound)

    def _in_module(self, formula: Formula, premises: tuple[int, ...], local: Reasoner) -> Licensed:
        query, system, usable = Conditional(self._case, formula), self._system, self._usable

        def classically(is_usable: Callable[[int], bool]) -> Support:
            candidates = [i for i, index in enumerate(premises) if is_usable(index)]
            return classical_support(local, query, candidates)

        in_z = None
        if formula in usable.in_z or (formula.op == "or" and SystemZ(local).entails(query)):
            in_z = classically(usable.kept_by_z.__contains__)
        if in_z and self._is_classical:
            return system, in_z
        if SYSTEMS[system].promise:
            own = _in_p(local, query, in_z) if in_z and self._traits is SystemP else None
            return system, own or local.support(query, system)
        in_z, in_p = (
            in_z if self._traits.extends_z else None,
            _in_p(local, query, in_z) if in_z and in_z.bound is not None else None,
        )
        if in_p and in_p.bound is not None:
            in_o = _in_o(local, query, in_p.bound)
            return _best([(SystemP.name, in_p), (SystemO.name, in_o), (SystemZ.name, in_z)])
        self._without_guarantee.add(formula)
        if in_z:
            return SystemZ.name, in_z
        if self._traits.order == system and formula in usable.undisputed:
            return system, Support(classically(lambda i: i not in usable.given_up).premises, None)
        return system, Support(justification(local, query, system), None)


def _in_p(reasoner: Reasoner, query: Conditional, in_z: Support) -> Support | None:
    """P's support, if it infers the query. It is no better than Z's.

    Most often it has Z's defaults, and more of the premises that cost nothing.
    """
    kept, attempt = SystemP(reasoner).sufficiency(query)
    if in_z.bound:
        rules = reasoner.base.statements
        risky = [index for index in in_z.premises if rules[index].lower != 1]
        found = attempt(sorted([*risky, *(i for i in kept if rules[i].lower == 1)]), [])
        if found.suffices:
            certain = [index for index in found.premises if index not in risky]
            return Support(sorted(risky + minimal(certain, attempt, risky)), in_z.bound)
    return best_sum(reasoner.base, kept, attempt) if attempt(kept, []).suffices else None


def _in_o(reasoner: Reasoner, query: Conditional, floor: Fraction) -> Support | None:
    """O's support, if its bound is above the floor."""
    if floor == 1:
        return None
    kept, attempt = SystemO(reasoner).sufficiency(query)
    better = [i for i in kept if (reasoner.base.statements[i].lower or 0) > floor]
    return SystemO(reasoner).support(query) if attempt(better, []).suffices else None


def _best(offers: list[tuple[str, Support | None]]) -> Licensed:
    """The first with the highest bound."""
    made = ((system, support) for system, support in offers if support)
    return max(made, key=lambda offer: offer[1].bound or 0)
