"""Proofs by sympy, for all distributions, that the rules keep the bounds that they license.

Each of the eight worlds over a, b and c has a symbol for its mass. Any formulas can stand for the
atoms, so a proof covers every instance of its rule. A conditional's risk is 1 minus its
probability, and 0 where its antecedent has no mass. O's minimum is then the greatest risk, and
Adams's bound for P is the sum of the risks.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import sympy

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, Formula, TruthTable, atom, conj, disj, neg

_A, _B, _C = map(atom, "abc")
_TABLE = TruthTable.of_atoms("abc")
_MASSES = [sympy.Symbol(f"m{n & 1}{n >> 1 & 1}{n >> 2}", nonnegative=True) for n in range(8)]
# A side condition is built in: b | c is any consequence of b, and b & !a any case that excludes a.
_SIDES = {
    "REF": [(_A, _A)],
    "LLE": [(_A, _B), (conj(_A, disj(_C, neg(_C))), _B)],
    "RW": [(_A, _B), (_A, disj(_B, _C))],
    "VCM": [(_A, conj(_B, _C)), (conj(_A, _B), _C)],
    "XOR": [(_A, _C), (conj(_B, neg(_A)), _C), (disj(_A, conj(_B, neg(_A))), _C)],
    "WAND": [(_A, _B), (conj(_A, neg(_C)), FALSE), (_A, conj(_B, _C))],
    "AND": [(_A, _B), (_A, _C), (_A, conj(_B, _C))],
    "CC": [(_A, _B), (conj(_A, _B), _C), (_A, _C)],
    "CM": [(_A, _B), (_A, _C), (conj(_A, _B), _C)],
    "OR": [(_A, _C), (_B, _C), (disj(_A, _B), _C)],
}
SCHEMES = {rule: [Conditional(*sides) for sides in lines] for rule, lines in _SIDES.items()}
"""Each rule's premises, and last its conclusion."""
_Masses = list[list[sympy.Expr]]
"""For each premise, the masses that falsify it and that make its antecedent true."""


class Margin(NamedTuple):
    """A ceiling less the conclusion's risk is a ratio of sums of products of masses, so >= 0."""

    empty: list[int]
    """The positions of the premises whose antecedent has no mass in this case."""
    ceiling: str
    margin: sympy.Expr


def keeps_the_minimum(rule: str) -> list[Margin] | None:
    """In each case the risk is at most a premise's, or their mean weighted by the antecedents."""

    def ceilings(premises: _Masses) -> dict[str, sympy.Expr]:
        each = {f"risk {n}": _risk(*masses) for n, masses in enumerate(premises, 1)}
        mean = _risk(sum(f for f, _ in premises), sum(a for _, a in premises))
        return each | {"mean risk" if premises else "0": mean}

    return _proof(rule, ceilings)


def keeps_the_sum(rule: str) -> list[Margin] | None:
    """In each case the risk is at most the sum of the premises' risks."""
    return _proof(rule, lambda premises: {"sum of risks": sum(_risk(*each) for each in premises)})


def _proof(rule: str, ceilings: Callable[[_Masses], dict[str, sympy.Expr]]) -> list[Margin] | None:
    margins = []
    for empty, (*premises, conclusion) in _cases(rule):
        for name, ceiling in ceilings(premises).items():
            margin = sympy.cancel(ceiling - _risk(*conclusion))
            if all(sympy.expand(part).is_nonnegative for part in sympy.fraction(margin)):
                margins.append(Margin(empty, name, sympy.factor(margin)))
                break
        else:
            return None
    return margins


def _cases(rule: str) -> Iterator[tuple[list[int], _Masses]]:
    """Each choice of premises without mass. The other antecedents' masses are then positive."""
    lines = SCHEMES[rule]
    pairs = sympy.Matrix([[_mass(line.falsified), _mass(line.antecedent)] for line in lines])
    for choice in product([False, True], repeat=len(lines) - 1):
        empty = [row for row, is_empty in enumerate(choice) if is_empty]
        masses = pairs.subs({m: 0 for row in empty for m in pairs[row, 1].free_symbols}).tolist()
        if empty == [row for row in range(len(choice)) if masses[row][1] == 0]:
            yield empty, masses


def _mass(formula: Formula) -> sympy.Expr:
    return sympy.Add(*(m for world, m in enumerate(_MASSES) if _TABLE[formula] >> world & 1))


def _risk(falsifying: sympy.Expr, antecedent: sympy.Expr) -> sympy.Expr:
    return falsifying / antecedent if antecedent != 0 else sympy.S.Zero
