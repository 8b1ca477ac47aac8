"""What the base's own numbers say to a yes. Every answer, conclusion and format goes by this.

The systems read only defaults, so they can contradict the other numbers. A bound is refuted if it
lies above the upper end of the query's inherited interval, and a conclusion if that end is at most
1/2.

The premises alone refute nothing where each statement that bears on the query is strict, or a
default with one limit short of certainty, and the case has a finite rank. A ranking that accepts
the base and the query then gives distributions in which all of them approach 1, or have an
antecedent of probability 0. So there a yes is held against its interval only if that has been asked
for, and otherwise needs no linear program. Such a distribution can also outweigh any other, so of a
case of infinite rank only the statements of infinite rank say anything.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple
from weakref import WeakSet

from amplia.logic.concurrency import cached
from amplia.logic.deadline import given_up
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, TruthTable, atoms_of
from amplia.logic.reasoner import Reasoner
from amplia.logic.systems.z import SystemZ

if TYPE_CHECKING:
    from amplia.probability.inherited.case import InheritedInterval
    from amplia.probability.tight.search.maximum import Maximum
    from amplia.probability.tight.search.program import Interval, Program

PATIENCE_SECONDS = 10.0
"""How long inherited intervals may take where nobody has asked for them."""
_HALF = Fraction(1, 2)
_too_slow: WeakSet[Reasoner] = WeakSet()


class NumberCheck:
    """The interval that the numbers give a query, or why they give none.

    Without the inherited interval, which may be refused or take too long, it is the tight one.
    """

    def __init__(
        self,
        base: Base,
        query: Conditional,
        inherited: "InheritedInterval | None",
        is_fallback: bool = False,
    ) -> None:
        from amplia.probability.tight.search.maximum import Maximum

        self.query, self._base, self._inherited = query, base, inherited
        self._is_fallback = is_fallback
        self.kind: Literal["interval", "zero", "unsatisfiable"] = "interval"
        """With `zero`, the antecedent has probability 0."""
        self.lower: Fraction | None = None
        self.upper: Fraction | None = None
        if isinstance(found := inherited or self._tight, Maximum):
            self.kind = "zero" if self._program.feasibility.value else "unsatisfiable"
        else:
            self.lower, self.upper = found.bound("lower"), found.bound("upper")

    @cached
    def _program(self) -> "Program":
        from amplia.probability.tight.search.program import program_of

        return program_of(self._base)

    @cached
    def _tight(self) -> "Interval | Maximum":
        return self._program.interval(self.query)

    @property
    def refutes_conclusion(self) -> bool:
        return self.upper is not None and self.upper <= _HALF

    def refutes(self, bound: Fraction | None) -> bool:
        return self.upper is not None and bound is not None and bound > self.upper

    def leaves_doubt(self, bound: Fraction | None) -> bool:
        """Whether the inherited interval was sought in vain, and might refute what this allows."""
        if not self._is_fallback or self.lower is None or self.refutes_conclusion:
            return False
        return self.lower <= _HALF or (bound is not None and bound > self.lower)

    def rules_out(self, bound: Fraction) -> bool:
        """Whether the bound is refuted even if nothing is assumed."""
        found, asked = self._inherited, self.query.consequent
        return self.refutes(bound) and not (found and bound <= found.case.tight(asked)[1])

    @property
    def assumed(self) -> list[str]:
        """Those of `premises` that give the upper end by being carried over to the case."""
        return self._base.labels(self._inherited.capping[1]) if self._inherited else []

    @property
    def is_guaranteed(self) -> bool:
        """Whether both ends hold in every distribution that meets the premises."""
        return not (self._inherited and self._inherited.narrowed)

    def objects_to(self, bound: Fraction | None) -> bool:
        """Whether a reader of a yes with this bound must be told what the numbers say."""
        return self.kind != "interval" or self.refutes_conclusion or self.refutes(bound)

    @cached
    def premises(self) -> list[str]:
        """A minimal set of statements that give the upper end, or else that leave no interval."""
        from amplia.probability.checker.constraints import possibility
        from amplia.probability.tight.search.program import Interval, capping_premises

        if self._inherited:
            return self._base.labels(self._inherited.capping[0])
        program, found = self._program, self._tight
        if isinstance(found, Interval):
            needed = capping_premises(
                program.base, self.query, found.maxima["upper"], program.premises
            )
        elif self.kind == "zero":
            goal = possibility(self.query.antecedent)
            needed = capping_premises(program.base, goal, found, program.premises)
        else:
            needed = program.conflict
        return program.base.labels(needed)


class ArrowClash(NamedTuple):
    """Defaults that rule a case out, with the interval that the numbers give the first of them."""

    rules: list[Statement]
    check: NumberCheck


def is_contestable(reasoner: Reasoner, query: Conditional) -> bool:
    """Whether the numbers might speak against a yes to the query."""
    if not (linked := reasoner.derived(_linked_to_any)):
        return False
    names = atoms_of(query.sides)
    return not contestable_atoms(reasoner).isdisjoint(names) or (
        not linked.isdisjoint(names) and reasoner.excludes(query.antecedent, SystemZ.name)
    )


def check_numbers(
    reasoner: Reasoner,
    query: Conditional,
    inherits: bool = True,
    guarantee: Callable[[], Fraction | None] = lambda: None,
) -> NumberCheck | None:
    """Hold a yes against the numbers; None where they cannot speak against it.

    Nor can they if it has a `guarantee` above 1/2, and a known distribution allows its case.
    """
    if not is_contestable(reasoner, query):
        return None
    if (guarantee() or 0) > _HALF:
        from amplia.probability.tight.search.program import program_of

        if TruthTable.of_worlds(program_of(reasoner.stated).feasibility.masses)[query.antecedent]:
            return None
    return _checked(reasoner, query, inherits)


@lru_cache(maxsize=8)  # The systems ask one after another.
def _checked(reasoner: Reasoner, query: Conditional, inherits: bool) -> NumberCheck:
    from amplia.probability.inherited.case import TooManyChoices, inheritance_of

    found: InheritedInterval | None = None

    def search() -> None:
        nonlocal found
        case = inheritance_of(reasoner, query.antecedent)
        with suppress(TooManyChoices):
            found = case.interval(query.consequent) if case.is_possible else None

    # A table would otherwise wait again in each row.
    if inherits and reasoner not in _too_slow and given_up(PATIENCE_SECONDS, search):
        _too_slow.add(reasoner)
    return NumberCheck(reasoner.stated, query, found, is_fallback=inherits and found is None)


@lru_cache(maxsize=8)
def _tightly_checked(base: Base, query: Conditional) -> NumberCheck:
    return NumberCheck(base, query, None)


def arrow_clash(reasoner: Reasoner, case: Formula, excluding: list[str]) -> ArrowClash | None:
    """Whether premises that rule a case out as defaults all have numbers, and these allow it."""
    rules = [
        rule for rule in map(reasoner.stated.by_label.__getitem__, excluding) if not rule.strict
    ]
    if not rules or any(rule.lower is None for rule in rules):
        return None
    query = Conditional(case, rules[0].conditional.consequent)
    is_infinite = reasoner.excludes(case, SystemZ.name)
    check = _tightly_checked(limiting_part(reasoner) if is_infinite else reasoner.stated, query)
    return ArrowClash(rules, check) if check.kind == "interval" else None


def contestable_atoms(reasoner: Reasoner) -> frozenset[str]:
    """The atoms that numbers link to a statement which may speak against a possible case's yes."""
    return reasoner.derived(_linked_to_limiting)


def contesting(reasoner: Reasoner) -> list[Statement]:
    """The statements with numbers, other than strict ones and ranked defaults with one limit."""
    ranked = set(reasoner.base.labels(tuple(reasoner.partition.rank_of)))
    return [
        rule
        for rule in reasoner.stated.statements
        if rule.lower is not None
        and not rule.strict
        and not (rule.label in ranked and _has_one_limit(rule))
    ]


def limiting_part(reasoner: Reasoner) -> Base:
    """The statements that can rule a case out, or limit a probability in one of infinite rank."""
    return reasoner.derived(_limiting_part)


def _limiting_part(reasoner: Reasoner) -> Base:
    if not all(map(_has_one_limit, contesting(reasoner))):
        return reasoner.stated
    infinite = set(reasoner.base.labels(reasoner.partition.infinite))
    return Base(tuple(rule for rule in reasoner.stated.statements if rule.label in infinite))


def _has_one_limit(rule: Statement) -> bool:
    return (default := rule.as_default) is not None and default.upper == 1 != default.lower


def _linked_to_any(reasoner: Reasoner) -> frozenset[str]:
    return _linked_to(reasoner, contesting(reasoner))


def _linked_to_limiting(reasoner: Reasoner) -> frozenset[str]:
    return _linked_to(reasoner, [rule for rule in contesting(reasoner) if not _has_one_limit(rule)])


def _linked_to(reasoner: Reasoner, rules: list[Statement]) -> frozenset[str]:
    if not rules:
        return frozenset()
    import networkx

    graph = networkx.Graph()
    for rule in (rule for rule in reasoner.stated.statements if rule.lower is not None):
        networkx.add_star(graph, [(rule.label,), *atoms_of(rule.conditional.sides)])
    networkx.add_star(graph, [(), *((rule.label,) for rule in rules)])
    return frozenset(n for n in networkx.node_connected_component(graph, ()) if isinstance(n, str))
