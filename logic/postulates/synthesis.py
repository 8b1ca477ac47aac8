"""The fewest and shortest rules `true => X` that refute a postulate in W, found by SAT.

Such rules all have rank 0, so one world beats another just when it falsifies a proper subset of
them. A variable says whether a rule is falsified in a world. If each rule can be falsified alone,
every penalty of c-inference is positive, and c agrees with W.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, TruthTable, atom, conj, disj, iff, neg
from amplia.logic.postulates.decision import Postulate
from amplia.logic.solving.sat import Solver

MOST_ATOMS = 4
_MOST_RULES, _LONGEST = 4, 4


def flat_bases(postulate: Postulate, atoms: Sequence[str]) -> Iterator[list[Formula]]:
    """The consequents of a base whose rules can each be falsified alone, and then of any base.

    The postulate's strict statements hold besides.
    """
    table, solver = TruthTable.of_atoms(atoms), Solver()
    statements = postulate.reasoner.base.statements
    possible = table[conj(*(s.strict for s in statements if s.strict))]
    worlds = [world for world in range(2 ** len(atoms)) if possible >> world & 1]
    formulas = _short_formulas(tuple(atoms))
    for needs_isolation in (True, False):
        for count in range(1, _MOST_RULES + 1):
            rules = _Rules(solver, table, worlds, count)
            wanted = [
                rules.falsifying_just(None),
                *(rules.accept(s.conditional) for s in statements if not s.strict),
                *(-rules.accept(conditional) for conditional in postulate.rejected),
                *map(rules.falsifying_just, range(count) if needs_isolation else ()),
            ]
            if solver.solve(wanted) and (found := rules.shortest(wanted, formulas)):
                yield found
                break


class _Rules:
    """Literals about some unknown rules."""

    def __init__(self, solver: Solver, table: TruthTable, worlds: list[int], count: int) -> None:
        self._solver, self._table, self._count = solver, table, count
        self._falsifies = {world: [solver.fresh() for _ in range(count)] for world in worlds}

    def falsifying_just(self, rule: int | None) -> int:
        """Some world falsifies this rule and no other."""
        return self._solver.any_of(
            self._solver.all_of(each if n == rule else -each for n, each in enumerate(literals))
            for literals in self._falsifies.values()
        )

    def accept(self, conditional: Conditional) -> int:
        """Each world that falsifies the conditional is beaten by one that verifies it."""
        verifying, falsifying = (
            [world for world in self._falsifies if self._table[side] >> world & 1]
            for side in (conditional.verified, conditional.falsified)
        )
        every, some = self._solver.all_of, self._solver.any_of
        return every(
            some(every([self._within(v, f), -self._within(f, v)]) for v in verifying)
            for f in falsifying
        )

    def _within(self, one: int, other: int) -> int:
        pairs = zip(self._falsifies[one], self._falsifies[other], strict=True)
        return self._solver.all_of(self._solver.any_of([-ours, theirs]) for ours, theirs in pairs)

    def _says(self, rule: int, formula: Formula) -> int:
        value = self._table[formula]
        return self._solver.all_of(
            -literals[rule] if value >> world & 1 else literals[rule]
            for world, literals in self._falsifies.items()
        )

    def shortest(self, wanted: list[int], by_length: list[list[Formula]]) -> list[Formula] | None:
        """Formulas for the rules. The longest is as short as can be, and then each in turn is."""
        solver, rules = self._solver, range(self._count)
        choices: list[dict[int, Formula]] = [{} for _ in rules]
        for formulas in by_length:
            for rule, formula in product(rules, formulas):
                choices[rule].setdefault(self._says(rule, formula), formula)
            chosen = [*wanted, *map(solver.any_of, choices)]
            if solver.solve(chosen):
                for options in choices:
                    chosen.append(next(each for each in options if solver.solve([*chosen, each])))
                return [choices[rule][chosen[rule - self._count]] for rule in rules]
        return None


@cache
def _short_formulas(atoms: tuple[str, ...]) -> list[list[Formula]]:
    """By length, one formula for each truth function. A biconditional counts as a literal more."""
    table = TruthTable.of_atoms(atoms)
    literals = [*map(atom, atoms), *(neg(atom(name)) for name in atoms)]
    by_length, seen = [literals], {0, table.everywhere, *map(table.__getitem__, literals)}
    for length in range(2, _LONGEST + 1):
        by_length.append([])
        for join, size in ((disj, length), (conj, length), (iff, length - 1)):
            for left in range(1, size // 2 + 1):
                for parts in product(by_length[left - 1], by_length[size - left - 1]):
                    if (value := table[formula := join(*parts)]) not in seen:
                        seen.add(value)
                        by_length[-1].append(formula)
    return by_length
