"""Confirming that formulas have no common model: by truth table, or by checking a refutation.

A refutation is a list of clauses that each follow by reverse unit propagation (RUP), as in Goldberg
and Novikov, "Verification of proofs of unsatisfiability for CNF formulas" (DATE 2003).
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from amplia.logic.checker.errors import (
    OpenCase,
)
from amplia.logic.checker.fields import (
    listed,
    typed,
)
from amplia.logic.deadline import check_time
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Connective,
    Formula,
    TruthTable,
    World,
    atoms_of,
    bottom_up,
    compound,
    opposite,
    subformulas,
)
from amplia.logic.language.notation import world_text

TRUTH_TABLE_ATOMS = 12
_LONG_SEARCH = 40


class Clauses(NamedTuple):
    """Clauses over the variables 1 to `size`, and the variable of each atom."""

    clauses: list[list[int]]
    size: int
    atoms: dict[str, int]


Refuter = Callable[[Clauses], list[list[int]] | World]
"""An untrusted source of refutations. It may answer with a model instead."""


def refute(formulas: Sequence[Formula], refuter: Refuter, complaint: str) -> None:
    """Reject with the complaint, unless no world makes all the formulas true."""
    check_time()
    atoms = atoms_of(formulas)
    if len(atoms) <= TRUTH_TABLE_ATOMS:
        table = TruthTable.of_atoms(atoms)
        models = table.everywhere
        for formula in formulas:
            models &= table[formula]
        if not models:
            return
        world = table.first_world(models)
    else:
        clauses = clauses_of(formulas)
        answer = refuter(clauses)
        if not isinstance(answer, frozenset):
            OpenCase.unless(
                is_refutation(clauses, answer), f"the refutation fails, so perhaps {complaint}"
            )
            return
        world = answer
    raise OpenCase(f"{complaint}, as in the world {world_text(world, atoms)}")


def clauses_of(formulas: Sequence[Formula]) -> Clauses:
    """Tseitin's encoding. Variable 1 is true; then each subformula but a negation gets the next."""
    clauses, atoms, size = [[1]], {}, 1
    literal: dict[Formula, int] = {}
    for node in subformulas(formulas):
        check_time()
        parts = [literal[part] for part in node.args]
        if node.op in ("true", "false", "not"):
            literal[node] = -parts[0] if parts else 1 if node.op == "true" else -1
            continue
        literal[node] = size = size + 1
        if node.op == "atom":
            atoms[node.name] = size
        elif node.op == "and":
            clauses += [*([-size, part] for part in parts), [size, *(-part for part in parts)]]
        elif node.op == "iff":
            a, b = parts
            clauses += [[-size, -a, b], [-size, a, -b], [size, a, b], [size, -a, -b]]
        else:
            parts = [-parts[0], parts[1]] if node.op == "implies" else parts
            clauses += [*([size, -part] for part in parts), [-size, *parts]]
    return Clauses(clauses + [[literal[formula]] for formula in formulas], size, atoms)


def is_refutation(problem: Clauses, lemmas: object) -> bool:
    """Whether each lemma, and then the empty clause, follows by unit propagation."""
    propagator = _Propagator()
    if not all(map(propagator.add, problem.clauses)):
        return True
    for lemma in typed(lemmas, list, "a refutation"):
        clause = listed(lemma, int, "a lemma")
        in_range = all(0 < abs(literal) <= problem.size for literal in clause)
        if not (in_range and propagator.implies(clause)):
            return False
        if not propagator.add(clause):
            return True
    return False


class _Propagator:
    """Unit propagation, with two watched literals a clause."""

    def __init__(self) -> None:
        self.true: set[int] = set()
        self.watching: defaultdict[int, list[list[int]]] = defaultdict(list)

    def add(self, clause: list[int]) -> bool:
        """Add a clause for good. False means that the clauses are now refuted."""
        check_time()
        open_ = [literal for literal in dict.fromkeys(clause) if -literal not in self.true]
        if len(open_) < 2:
            return bool(open_) and self._assume(open_, [])
        self.watching[open_[0]].append(open_)
        self.watching[open_[1]].append(open_)
        return True

    def implies(self, clause: list[int]) -> bool:
        trail: list[int] = []
        is_refuted = not self._assume([-literal for literal in clause], trail)
        self.true.difference_update(trail)
        return is_refuted

    def _assume(self, literals: list[int], trail: list[int]) -> bool:
        """Make the literals true, with all that follows. False means a conflict."""
        true, watching = self.true, self.watching
        for literal in literals:
            if -literal in true:
                return False
            if literal not in true:
                true.add(literal)
                trail.append(literal)
        for literal in trail:
            false = -literal
            clauses = iter(watching[false])
            watching[false] = staying = []
            for clause in clauses:
                other = clause[0]
                if other == false:
                    other = clause[1]
                if other in true:
                    staying.append(clause)
                    continue
                for index in range(2, len(clause)):
                    if -(new := clause[index]) not in true:
                        clause[0], clause[1], clause[index] = other, new, false
                        watching[new].append(clause)
                        if index > _LONG_SEARCH:  # Or a long clause would cost its length squared.
                            clause[2:] = clause[index:] + clause[2:index]
                        break
                else:
                    staying.append(clause)
                    if -other in true:
                        staying += clauses
                        return False
                    true.add(other)
                    trail.append(other)
        return True


class Substitution:
    """Replaces each atom by a formula, and simplifies the constants away."""

    def __init__(self, value_of: Callable[[str], Formula]) -> None:
        self._value_of = value_of
        self._known = {TRUE: TRUE, FALSE: FALSE}

    def __getitem__(self, formula: Formula) -> Formula:
        known = self._known
        for node in bottom_up(formula, known):
            parts = [known[part] for part in node.args]
            known[node] = _simplified(node.op, parts) if parts else self._value_of(node.name)
        return known[formula]


def _simplified(op: Connective, parts: list[Formula]) -> Formula:
    if op == "not":
        return opposite(parts[0])
    if op == "iff":
        for one, other in (parts, parts[::-1]):
            if one in (TRUE, FALSE):
                return other if one is TRUE else opposite(other)
        return compound(op, tuple(parts))
    if op == "implies":
        op, parts = "or", [opposite(parts[0]), parts[1]]
    neutral, deciding = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    if deciding in parts:
        return deciding
    rest = tuple(part for part in parts if part is not neutral)
    return compound(op, rest) if len(rest) > 1 else rest[0] if rest else neutral
