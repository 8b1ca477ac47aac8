"""System W's order: a world beats another if, at the highest rank where they falsify different
premises, it falsifies a proper subset.

A no is a world that falsifies the query and that no verifying world beats. For a yes, each
falsifying world is beaten: by a listed verifying world, or by the world of the antecedent that a
listed change of some atoms turns it into. The order is finite and transitive, so the unbeaten
worlds of the antecedent then all verify the query, and one of them beats any world that does not.
"""

from collections.abc import Mapping

from amplia.logic import limits
from amplia.logic.checker.classical import Substitution
from amplia.logic.checker.errors import (
    TooLarge,
)
from amplia.logic.checker.fields import (
    fields,
    records,
)
from amplia.logic.checker.verdicts import ConfirmedRanks, Verdict, falsified_in
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    TruthTable,
    World,
    atom,
    compound,
    conj,
    disj,
    neg,
    opposite,
)


def confirm(verdict: Verdict, evidence: object) -> None:
    names = "kind ranks worlds changes" if verdict.entailed else "kind ranks world"
    entry, query = fields(evidence, names, "evidence for W"), verdict.query
    ranks = verdict.ranks(entry["ranks"])
    order, possible = WOrder(verdict.base, ranks), verdict.material(ranks.infinite)
    document = verdict.document
    if not verdict.entailed:
        [world] = verdict.witnesses([entry["world"]], query.falsified, ranks.infinite)
        rival = [query.verified, *possible, order.beating(world)]
        document.refute(rival, "a verifying world beats the one given")
        return
    worlds = verdict.witnesses(entry["worlds"], query.verified, ranks.infinite)
    # The order sees only what a world falsifies, so one world of each such kind is enough.
    kinds = dict(zip(map(tuple, falsified_in(verdict.base, worlds)), worlds, strict=True))
    changes = records(entry["changes"], "true false", "changes")
    most = max(limits.W_WORLDS, limits.CASE_TERMS // max(1, len(verdict.conditionals)))
    TooLarge.unless(max(len(kinds), len(changes)) <= most, "W's evidence has too many worlds")
    beaten = list(map(order.beaten_by, kinds.values()))
    beaten += [order.improved_by(document.setting(change), query) for change in changes]
    unbeaten = [query.falsified, *possible, *map(neg, beaten)]
    document.refute(unbeaten, "a falsifying world is left unbeaten")


class WOrder:
    """Formulas that compare any possible world with another."""

    def __init__(self, base: Base, ranks: ConfirmedRanks) -> None:
        self._mentions, self._infinite = base.mentions, set(ranks.infinite)
        self._rank_of = {index: rank for rank, level in enumerate(ranks.levels) for index in level}
        self._falsified = [statement.conditional.falsified for statement in base.statements]

    def beating(self, world: World) -> Formula:
        """True in the worlds that beat this one."""
        return self._beats({i: (self._falsified[i], its) for i, its in self._in(world).items()})

    def beaten_by(self, world: World) -> Formula:
        """True in the worlds that this one beats."""
        return self._beats({i: (its, self._falsified[i]) for i, its in self._in(world).items()})

    def improved_by(self, setting: Mapping[str, bool], query: Conditional) -> Formula:
        """True in the worlds that the setting turns into a better possible antecedent world."""
        constants = {name: TRUE if value else FALSE for name, value in setting.items()}
        after = Substitution(lambda name: constants.get(name) or atom(name))
        touched = sorted({index for name in setting for index in self._mentions.get(name, ())})
        pairs = {i: (after[self._falsified[i]], self._falsified[i]) for i in touched}
        possible = [neg(pairs.pop(index)[0]) for index in touched if index in self._infinite]
        return conj(after[query.antecedent], *possible, self._beats(pairs))

    def _in(self, world: World) -> dict[int, Formula]:
        table = TruthTable.of_worlds([world])
        return {i: TRUE if table[self._falsified[i]] else FALSE for i in self._rank_of}

    def _beats(self, pairs: Mapping[int, tuple[Formula, Formula]]) -> Formula:
        """A pair says whether the winner and the loser falsify a premise. On others they agree."""
        check_time()
        levels: dict[int, list[tuple[Formula, Formula]]] = {}
        for index in sorted(pairs):
            levels.setdefault(self._rank_of[index], []).append(pairs[index])
        wins = FALSE
        for _, level in sorted(levels.items()):
            is_subset = [opposite(_both(won, opposite(lost))) for won, lost in level]
            is_proper = [_both(lost, opposite(won)) for won, lost in level]
            gain = disj(*(case for case in (*is_proper, wins) if case is not FALSE))
            wins = conj(*(part for part in is_subset if part is not TRUE), gain)
        return wins


def _both(one: Formula, other: Formula) -> Formula:
    if FALSE in (one, other):
        return FALSE
    return other if one is TRUE else one if other is TRUE else compound("and", (one, other))
