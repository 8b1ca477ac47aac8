"""Finding the rules behind a verdict.

A yes is told by a justification, and by the arguments against it that give way. A no is told by
the opposite yes; or by the yes of a bolder system, with the rules that this one doubts; or by the
arguments on each side, if there are any. Each claim is itself a query that the system has decided.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, Formula, conj, conjuncts, opposite
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.arguments import Undecided, argument, argument_without
from amplia.logic.reasons.conflicts import Conflicts
from amplia.logic.reasons.explanation import Explanation
from amplia.logic.reasons.justifications import given_up, holding, justification, localised
from amplia.logic.reasons.subjects import as_written, speaking_of
from amplia.logic.solving.support import minimal
from amplia.logic.systems.w import SystemW
from amplia.logic.systems.z import SystemZ

_MOST_ARGUMENTS, _MOST_STEPS = 3, 12
_MOST_RELATED, _MOST_TRIED = 4, 40


def explain_yes(
    reasoner: Reasoner, query: Conditional, system: str, used: list[str]
) -> Explanation:
    """Explain a yes that is not vacuous, from these premises or, without any, from the best."""
    local = localised(reasoner, query, system)
    with local.working():
        labels = set(used)
        premises = [i for i, s in enumerate(local.base.statements) if s.label in labels]
        return _Explainer(local, query.antecedent, system).yes(query.consequent, premises)


def explain_no(reasoner: Reasoner, query: Conditional, system: str) -> Explanation:
    """Explain a no."""
    local = localised(reasoner, query, system)
    with local.working():
        return _Explainer(local, query.antecedent, system).no(query.consequent)


class _Explainer:
    """Explains what one system concludes about one case."""

    def __init__(self, reasoner: Reasoner, case: Formula, system: str) -> None:
        self.reasoner, self.case, self.system = reasoner, case, system
        self.base, self.labels = reasoner.base, reasoner.base.labels
        self.rank_of = reasoner.partition.rank_of
        self.rank = SystemZ(reasoner).standing(self.asking(FALSE)).rank
        self.traits = system_class(system)
        self.order = self.traits.order or system
        self.conflicts = Conflicts(reasoner, case, self.order)

    def asking(self, consequent: Formula) -> Conditional:
        return Conditional(self.case, consequent)

    def follows(self, consequent: Formula, system: str | None = None) -> bool:
        return self.reasoner.entails(self.asking(consequent), system or self.system)

    def justify(self, consequent: Formula, system: str | None = None) -> list[int]:
        return justification(self.reasoner, self.asking(consequent), system or self.system)

    def doubted(self, premises: list[int], system: str | None = None) -> list[int]:
        """The defaults that the system does not take to hold in the case."""
        defaults = (index for index in premises if index in self.rank_of)
        return [i for i in defaults if not self.follows(holding(self.base, [i]), system)]

    def yes(self, consequent: Formula, used: list[int]) -> Explanation:
        used = used or self.justify(consequent)
        found = Explanation("follows", self.labels(used))
        if self.traits.order is None or self.rank is None:
            return found
        doubted = [] if SYSTEMS[self.system].promise or not self.rank else self.doubted(used)
        if not doubted:
            found = replace(found, contraposition=self.contraposition(consequent, used))
        if not self.rank:
            return found
        held = [index for index in used if index not in doubted]
        lost = [[index] for index in self.contradicted(consequent, held)]
        against = self.asking(opposite(consequent))
        with suppress(Undecided):  # No sentence claims that the list is complete.
            for _ in range(_MOST_ARGUMENTS):
                if not (losing := argument(self.reasoner, against, set(chain(*lost)))):
                    break
                lost.append(self.conflicts.weak_link(losing))
        return replace(
            found,
            overridden=[self.conflicts.override(rules, held) for rules in lost],
            doubted=self.labels(doubted),
            by_count=self.traits.counts_rules and not self.follows(consequent, SystemW.name),
        )

    def contraposition(self, goal: Formula, used: list[int]) -> list[tuple[str, Formula]] | None:
        """How the rules lead from the goal's opposite to a contradiction, if not to the goal."""
        if len(used) > _MOST_STEPS or self.steps(self.case, goal, used) is not None:
            return None
        return self.steps(conj(self.case, opposite(goal)), FALSE, used) or []

    def steps(
        self, known: Formula, goal: Formula, rules: list[int]
    ) -> list[tuple[str, Formula]] | None:
        """Apply rules whose condition is known until the goal is; None if that never happens."""
        statements = self.base.statements
        declarations = [index for index in rules if statements[index].declares]
        left = {
            statements[i].label: as_written(statements[i]) for i in rules if i not in declarations
        }
        taken = []

        def is_known(formula: Formula) -> bool:
            return self.reasoner.classical(Conditional(known, formula))(declarations, []).suffices

        while not is_known(goal):
            if (label := next((k for k in left if is_known(left[k].antecedent)), None)) is None:
                return None
            taken.append((label, left.pop(label).consequent))
            known = conj(known, taken[-1][1])
        return taken

    def contradicted(self, consequent: Formula, used: list[int]) -> Iterator[int]:
        """Each default that applies to the case, and denies a step that the used rules take."""
        classical, certain = self.reasoner.classical, self.reasoner.partition.infinite
        conditions = (as_written(self.base.statements[index]).antecedent for index in used)
        steps = conj(consequent, *filter(self.follows, conditions))
        for index, rank in self.rank_of.items():
            rule = self.base.statements[index].conditional
            denial = opposite(rule.verified)
            if (
                rank >= (self.rank or 0)
                or not classical(self.asking(denial))(certain + used, [])[0]
            ):
                continue
            if classical(self.asking(denial))(certain, []).suffices:
                # The case contradicts it strictly, which matters only if the conclusion comes the
                # same way, and denies it.
                by = self.without_declarations(minimal(certain, classical(self.asking(denial))))
                if set(by).isdisjoint(used) and self.without_declarations(used):
                    continue
                denies = classical(Conditional(consequent, opposite(rule.consequent)))(certain, [])
            else:
                denies = classical(Conditional(conj(self.case, steps), denial))(certain, [])
            if denies.suffices and self.follows(rule.antecedent):
                yield index

    def without_declarations(self, premises: list[int]) -> list[int]:
        return [index for index in premises if not self.base.statements[index].declares]

    def no(self, consequent: Formula) -> Explanation:
        if consequent is not FALSE and self.follows(opposite(consequent)):
            return replace(self.yes(opposite(consequent), []), kind="opposite")
        if self.traits.order is None:
            return Explanation("neither")
        if consequent is FALSE and self.rank is not None:
            return Explanation(
                "possible", because=self.excluding(self.rank - 1) if self.rank else []
            )
        parts = conjuncts(consequent)
        if missing := [part for part in parts if parts[1:] and not self.follows(part)]:
            # A part that even the boldest system rejects says the most about the whole.
            part = min(missing, key=lambda part: self.follows(part, self.order))
            return replace(self.no(part), part=part)
        for goal in (consequent, opposite(consequent)):
            for bolder in self.traits.bolder:
                if self.follows(goal, bolder):
                    rules = self.justify(goal, bolder)
                    found = replace(self.caution(goal, rules, bolder), bolder=bolder)
                    if goal is consequent:
                        return replace(found, supporting=self.labels(rules))
                    return replace(found, opposing=self.labels(rules))
        return self.left_open(consequent)

    def caution(self, goal: Formula, rules: list[int], bolder: str) -> Explanation:
        """Why the system does not use the rules from which a bolder one concludes the goal."""
        safe = [s for s in (self.system, *self.traits.bolder) if SYSTEMS[s].promise == "guaranteed"]
        if bolder in safe:
            return Explanation("not combined", bolder_is_vacuous=self.rank is None)
        if safe:
            return Explanation("not assumed", doubted=self.labels(self.doubted(rules, safe[-1])))
        if self.traits.within_z:
            aside = [i for i in rules if i in self.rank_of and self.rank_of[i] < (self.rank or 0)]
            because = self.excluding(max(map(self.rank_of.__getitem__, aside)))
            return Explanation("set aside", doubted=self.labels(aside), because=because)
        cheap = given_up(self.reasoner, self.asking(goal), self.system)
        assert cheap is not None
        lost = sorted(cheap.intersection(rules))
        kept_instead = self.rivals(lost, cheap)
        return Explanation(
            "outweighed", doubted=self.labels(lost), because=self.labels(kept_instead)
        )

    def excluding(self, rank: int) -> list[str]:
        """Premises of at least this rank, which is below the case's, that cannot all hold in it."""
        refuting = self.reasoner.classical(self.asking(FALSE))
        core = refuting(self.reasoner.partition.kept(rank), []).premises
        return self.labels(minimal(core, refuting))

    def rivals(self, lost: list[int], broken: frozenset[int]) -> list[int]:
        """Defaults that a world keeps, and that cannot all hold beside those it has lost."""
        refuting = self.reasoner.classical(
            Conditional(conj(self.case, holding(self.base, lost)), FALSE)
        )
        attempt = refuting([i for i in range(len(self.base.statements)) if i not in broken], [])
        conflict = minimal(attempt.premises, refuting) if attempt.suffices else []
        return [index for index in conflict if index in self.rank_of]

    def left_open(self, consequent: Formula) -> Explanation:
        """Why the most normal worlds settle neither the consequent nor its opposite."""
        if not self.rank:
            return self.nothing(consequent)
        try:
            goals = consequent, opposite(consequent)
            (pro, pro_world), (con, con_world) = map(self.best_argument, goals)
        except Undecided:
            return Explanation("open")
        if pro_world is not None:
            con = [] if con_world is None else con
            target = opposite(holding(self.base, con)) if con else consequent
            tie = self.conflicts.tie(target, pro_world)
            return Explanation(
                "tie", tie=tie, supporting=self.labels(pro), opposing=self.labels(con)
            )
        if con_world is not None:
            tie = self.conflicts.tie(goals[1], con_world)
            tie = tie._replace(one=tie.other, other=tie.one)
            return Explanation("tie", tie=tie, opposing=self.labels(con))
        if not pro and not con:
            return self.nothing(consequent)
        return Explanation(
            "overridden",
            overridden=[self.conflicts.override(self.conflicts.weak_link(pro or con))],
            supporting=self.labels(pro),
            opposing=self.labels([] if pro else con),
        )

    def nothing(self, consequent: Formula) -> Explanation:
        """No argument bears on it. Say what becomes of a few rules that speak of it."""
        lost, applying, idle = list[int](), list[int](), list[int]()
        for index in islice(speaking_of(self.base, consequent), _MOST_TRIED):
            if not self.follows(as_written(self.base.statements[index]).antecedent):
                idle.append(index)
            else:
                (lost if self.conflicts.are_lost([index]) else applying).append(index)
        return Explanation(
            "nothing",
            overridden=[self.conflicts.override([index]) for index in lost[:_MOST_RELATED]],
            applying=self.labels(applying[:_MOST_RELATED]),
            idle=self.labels(idle[:_MOST_RELATED]),
        )

    def best_argument(self, goal: Formula) -> tuple[list[int], frozenset[int] | None]:
        """An argument, if any, and what is given up by a most normal world that keeps it."""
        reasoner, query = self.reasoner, self.asking(goal)
        broken = given_up(reasoner, query.contrary, self.order)
        if broken is not None and (found := argument_without(reasoner, query, broken)):
            return found, broken
        first: list[int] = []
        banned: set[int] = set()
        for _ in range(_MOST_ARGUMENTS):
            if not (found := argument(reasoner, query, banned)):
                break
            keeping = self.asking(opposite(holding(self.base, found)))
            if (broken := given_up(reasoner, keeping, self.order)) is not None:
                return found, broken
            first = first or found
            banned.update(self.conflicts.weak_link(found))
        return first, None
