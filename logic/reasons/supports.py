"""The premises behind each conclusion about a case, and the system that licenses its bound.

A conclusion is justified within its own module, or else from the one before it in a chain. W, lex
and c license no bound, so they take the best of the weaker systems.
"""

import operator
from collections.abc import Container, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, atoms_of
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.chains import Link, links
from amplia.logic.reasons.justifications import justification
from amplia.logic.reasons.modules import CaseModules
from amplia.logic.solving.classical_support import ClassicalSupports
from amplia.logic.solving.support import Effort, Support, best_sum, minimal, sum_reaching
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
    """Those that follow without the premises that a most normal world may give up."""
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
        self._classical: dict[tuple[Reasoner, bool], ClassicalSupports] = {}
        self._effort = Effort()

    def follows(self, formula: Formula) -> bool:
        """Whether the system concludes it."""
        verdicts = self._verdicts
        for each, link in self._chain(formula, verdicts):
            if each in self._usable.undisputed:
                verdicts[each] = True
            elif link and (self._statements[link.premise].strict or not verdicts[link.condition]):
                verdicts[each] = verdicts[link.condition]
            else:
                query = Conditional(self._case, each)
                verdicts[each] = self._modules.of(each)[1].entails(query, self._system)
        return verdicts[formula]

    def best(self, formula: Formula) -> Licensed:
        """The support of a conclusion."""
        for each, link in self._chain(formula, self._best):
            self._best[each] = (
                (link and self._extended(each, link))
                or self._unbounded(each)
                or self._searched(each)
            )
        return self._best[formula]

    def _chain(
        self, formula: Formula, done: Container[Formula]
    ) -> Iterator[tuple[Formula, Link | None]]:
        """The literals not yet done that lead up to the formula, each with its link."""
        chain = []
        while formula not in done:
            link = next((each for each in self._links.get(formula, ()) if each.is_sole), None)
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
        return system, Support(sorted([*support.premises, link.premise]), bound, support.is_best)

    def _unbounded(self, formula: Formula) -> Licensed | None:
        """Without a bound any minimal support will do, so take the shortest that is at hand."""
        if not self._is_unbounded(formula):
            return None
        mentioning = set(self._modules.whole.base.mentions.get(atoms_of([formula])[0], ()))
        found = [
            sorted([*known[1].premises, link.premise])
            for link in self._links.get(formula, ())
            if (known := self._best.get(link.condition))
            and self._is_unbounded(link.condition)
            and link.premise not in self._usable.given_up
            and mentioning.isdisjoint(known[1].premises)
        ]
        if not found:
            return None
        self._without_guarantee.add(formula)
        return self._system, Support(min(found, key=len), None)

    def _is_unbounded(self, formula: Formula) -> bool:
        usable = self._usable
        is_bold = formula in usable.undisputed and formula not in usable.in_z
        return is_bold and not SYSTEMS[self._system].promise

    def _searched(self, formula: Formula) -> Licensed:
        premises, local = self._modules.of(formula)
        with local.working():
            system, support = self._in_module(formula, premises, local)
        return system, replace(support, premises=[premises[index] for index in support.premises])

    def _in_module(self, formula: Formula, premises: tuple[int, ...], local: Reasoner) -> Licensed:
        query, system, usable = Conditional(self._case, formula), self._system, self._usable

        def classically(in_z: bool) -> Support:
            if (local, in_z) not in self._classical:
                named = usable.kept_by_z if in_z else usable.given_up
                kept = [i for i, index in enumerate(premises) if (index in named) == in_z]
                self._classical = {k: v for k, v in self._classical.items() if k[0] is local}
                self._classical[local, in_z] = ClassicalSupports(
                    local, self._case, kept, self._effort
                )
            return self._classical[local, in_z].best(formula)

        in_z = None
        if formula in usable.in_z or (formula.op == "or" and SystemZ(local).entails(query)):
            in_z = classically(in_z=True)
        if in_z and self._is_classical:
            return system, in_z
        if SYSTEMS[system].promise and self._traits is not SystemP:
            return system, local.support(query, system)
        if in_z and (guaranteed := self._guaranteed(local, query, in_z)):
            return guaranteed
        if self._traits is SystemP:
            return system, local.support(query, system)
        in_z = in_z if self._traits.extends_z else None
        self._without_guarantee.add(formula)
        if in_z:
            return SystemZ.name, in_z
        if formula in usable.undisputed:
            return system, Support(classically(in_z=False).premises, None)
        return system, Support(justification(local, query, system), None)

    def _guaranteed(self, local: Reasoner, query: Conditional, in_z: Support) -> Licensed | None:
        """The best bound, if P gives one. P's is no better than Z's, and most often the same."""
        if in_z.bound is None:
            return None
        rules, effort = local.base.statements, self._effort
        kept, attempt = SystemP(local).sufficiency(query)
        numbered = [index for index in kept if rules[index].lower is not None]
        risky = [index for index in in_z.premises if rules[index].lower != 1]
        found = attempt(sorted([*risky, *(i for i in kept if rules[i].lower == 1)]), [])
        if found.suffices and in_z.bound:
            certain = [index for index in found.premises if index not in risky]
            needed = sorted(risky + minimal(certain, attempt, risky))
            best = SystemP.name, replace(in_z, premises=needed)
        elif not attempt(numbered, []).suffices:
            return None
        elif not self._traits.extends_z:
            best = SystemP.name, best_sum(local.base, kept, attempt, effort=effort)
        elif in_z.bound and (
            in_p := sum_reaching(local.base, numbered, attempt, in_z.bound, effort)
        ):
            best = SystemP.name, replace(in_p, is_best=in_z.is_best)
        else:
            best = SystemZ.name, in_z
        in_o = None if self._traits is SystemP else _in_o(local, query, *best)
        return (SystemO.name, replace(in_o, is_best=best[1].is_best)) if in_o else best


def _in_o(reasoner: Reasoner, query: Conditional, system: str, other: Support) -> Support | None:
    """O's support, if its bound is above this one of P, or reaches this positive one of Z."""
    floor, rules = other.bound or 0, reasoner.base.statements
    is_enough = operator.gt if system == SystemP.name or not floor else operator.ge
    if not is_enough(1, floor):
        return None
    kept, attempt = SystemO(reasoner).sufficiency(query)
    better = [i for i in kept if (lower := rules[i].lower) is not None and is_enough(lower, floor)]
    return SystemO(reasoner).support(query) if attempt(better, []).suffices else None
