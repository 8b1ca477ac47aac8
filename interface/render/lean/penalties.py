"""The steps that keep the penalties from falling short: covers, a branching or an elimination."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from amplia.logic.checker.classical import Substitution
from amplia.logic.checker.cost_bound import Objective, Term, at_least
from amplia.logic.checker.fields import whole
from amplia.logic.deadline import check_time
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    atom,
    atoms_of,
    bottom_up,
    compound,
    neg,
)
from amplia.probability.checker.branching import some_clause_fails
from amplia.probability.checker.constraints import Constraints, Weighted, as_penalties
from amplia.probability.checker.elimination import Gates, strict_within
from amplia.probability.checker.states import States
from amplia.render.lean.propagation import HintedClause, HintingPropagator
from amplia.render.lean.refutations import LeanRefutation, ReplayedDocument
from amplia.render.lean.terms import falsified, rational, verified
from amplia.render.lean.trimming import Piece, PieceList, SharedCounter


def refute_shortfall(
    refutation: LeanRefutation,
    document: ReplayedDocument,
    base: Base,
    terms: Sequence[Weighted],
    bets: Mapping[int, Conditional],
    steps: list[dict[str, Any]],
) -> None:
    """`bets` has the terms' conditionals as the prelude writes them, in its order, by position."""
    certain = Constraints.of(base, range(len(base.statements))).certain
    for statement in base.statements:
        refutation.explain(statement)
    for formula in certain:
        refutation.derive([refutation.literal(formula)])
    if len(steps) == 1 and "eliminate" in steps[0]:
        _Tables(refutation, base, steps[0]["eliminate"]).refute(terms, bets)
        return
    penalties, total = as_penalties(terms)
    sums = _Sums(refutation)
    for position, bet in bets.items():
        sums.link(*penalties[2 * position], neg(verified(bet)))
        sums.link(*penalties[2 * position + 1], falsified(bet))
    if len(steps) == 1 and "tree" in steps[0]:
        _branch(sums, document, certain, total, steps[0])
    else:
        _cover(sums, document, certain, Objective(penalties, total), steps)


class _Sums:
    """Lemmas that hold because a sum of inequalities would fail without them."""

    def __init__(self, refutation: LeanRefutation) -> None:
        self.refutation = refutation
        self._links: list[tuple[int, HintedClause]] = []
        self._written: defaultdict[int, list[int]] = defaultdict(list)

    def link(self, penalty: Formula, weight: int, written: Formula) -> None:
        """Pass a weight from the prelude's formula to the checker's, which is grouped otherwise."""
        theirs, ours = map(self.refutation.literal, (penalty, written))
        self._written[theirs].append(ours)
        if theirs != ours:
            self._links.append((weight, self.refutation.derive([theirs ^ 1, ours])))

    def heavy(self, penalties: Iterable[int]) -> None:
        """Add the lemma that not all of these penalties are true, as their weights alone show."""
        self.refutation.lemma(
            (x ^ 1 for each in penalties for x in self._written[each]), [".heavy"]
        )

    def lemma(
        self,
        clause: Iterable[int],
        scale: int,
        clauses: Iterable[tuple[int, HintedClause]],
        counters: Iterable[tuple[int, SharedCounter]],
    ) -> None:
        """Add a lemma by these multiples of the shortfall, of clauses and of counts."""
        clauses = [*clauses, *((scale * weight, link) for weight, link in self._links)]
        first, second = (
            PieceList([[f"⟨{rational(m)}, ", x, "⟩"] for m, x in each])
            for each in (clauses, counters)
        )
        self.refutation.lemma(clause, [f".sum {rational(scale)} ", first, " ", second])


def _branch(
    sums: _Sums,
    document: ReplayedDocument,
    certain: list[Formula],
    total: int,
    step: dict[str, Any],
) -> None:
    """Each subtree gives the lemma that its path is not taken."""
    refutation, variables = sums.refutation, list(map(document.formula, step["variables"]))
    literals = [0, *map(refutation.literal, variables)]
    stated = [[literals[abs(x)] ^ (x < 0) for x in clause] for clause in step["clauses"]]
    fact = document.fact(*certain, some_clause_fails(variables, step["clauses"]))
    if not all(map(refutation.follows, stated)):
        refutation.apply(fact, supposed=1)
    clauses = list(map(refutation.derive, stated))
    path: list[int] = []
    for node in step["tree"]:
        if not isinstance(node, dict):
            path.append(node)
            continue
        multipliers = (total * whole(each, 1, "a numerator") for each in node["numerators"])
        used = zip(multipliers, map(clauses.__getitem__, node["clauses"]), strict=True)
        untaken = [literals[abs(x)] ^ (x > 0) for x in path]
        sums.lemma(untaken, whole(node["denominator"], 1, "a denominator"), used, ())
        while path and path[-1] < 0:
            path.pop()
            refutation.derive(untaken[: len(path)])
        if path:
            path[-1] = -path[-1]


def _cover(
    sums: _Sums,
    document: ReplayedDocument,
    certain: list[Formula],
    objective: Objective,
    steps: list[dict[str, Any]],
) -> None:
    """Derive the clauses from which the certificate's refutation starts, and replay it."""
    refutation = sums.refutation
    read: list[tuple[list[Formula], int | None]] = []
    highest: dict[int, int] = {}
    for step in steps:
        [(kind, given)] = step.items()
        terms: list[Term] = [each if isinstance(each, int) else tuple(each) for each in given]
        for core, count in (term for term in terms if isinstance(term, tuple)):
            highest[core] = max(count, highest.get(core, 1))
        moved = min(map(objective.weight, terms)) if kind == "core" else None
        read.append((list(map(objective.formula, terms)), moved))
        if kind == "core":
            objective.add_core(terms)
    formulas = dict.fromkeys(formula for members, _ in read for formula in members)
    variables = refutation.variables([*certain, *formulas])
    cores = [members for members, moved in read if moved is not None]
    totalizers = _Totalizers(
        refutation, [(core, highest.get(n, 1)) for n, core in enumerate(cores)]
    )
    reached, met, counters = TRUE, list[int](), list[tuple[int, SharedCounter]]()
    for members, moved in read:
        literals = list(map(refutation.literal, members))
        if moved is None:
            denials = [literal ^ 1 for literal in literals]
            if counters:
                sums.lemma([*(literal ^ 1 for literal in met), *denials], 1, (), counters)
            else:
                sums.heavy(literals)
            refutation.derive([refutation.literal(reached) ^ 1, *denials])
            continue
        counters.append((moved, totalizers.counter(members, highest.get(len(met), 1))))
        some = at_least(members, 1)[1]
        reached = compound("and", (reached, some))
        met.append(refutation.literal(some))
        variables.append(refutation.literal(reached))
    refutation.replay(variables, next(document.refutations, []))


class _Totalizers:
    """The checker's totalizers as the prelude's `Counter`, whose hints may use no lemma."""

    def __init__(self, refutation: LeanRefutation, cores: Iterable[tuple[list[Formula], int]]):
        self._refutation, self._propagator = refutation, HintingPropagator()
        for members, highest in cores:
            self._outputs(members, highest)
        for gate in range(1, refutation.size):
            for clause in refutation.definition(gate):
                self._propagator.add(clause)

    def counter(self, members: list[Formula], highest: int) -> SharedCounter:
        return SharedCounter(self._pieces(members, highest))

    def _outputs(self, members: list[Formula], highest: int) -> list[int]:
        return list(map(self._refutation.literal, at_least(members, highest)[1:]))

    def _pieces(self, members: list[Formula], highest: int) -> list[Piece]:
        outputs = self._outputs(members, highest)
        if len(members) == 1:
            return ["(.term ", outputs[0], ")"]
        halves = members[: len(members) // 2], members[len(members) // 2 :]
        left, right = (self._outputs(half, highest) for half in halves)

        def hints(count: int) -> Iterator[list[Piece]]:
            for share in range(count + 1):
                found = self._propagator.hints(
                    [outputs[count] ^ 1, *left[share:], *right[count - share :]]
                )
                assert found is not None, "an output needs enough from its two halves"
                yield [found]

        return [
            "(.join ",
            *(piece for half in halves for piece in (*self._pieces(half, highest), " ")),
            PieceList([[output] for output in outputs]),
            " ",
            PieceList([[PieceList(list(hints(count)))] for count in range(len(outputs))]),
            ")",
        ]


class _Tables:
    """The checker's factors as decision trees, which Lean eliminates in the same order."""

    def __init__(self, refutation: LeanRefutation, base: Base, order: Sequence[str]) -> None:
        self._refutation, self._base, self._states = refutation, base, States(base)
        self._positions = {variable: position for position, variable in enumerate(order)}
        self._gates = Gates(self._states)
        self._meanings: dict[Formula, Formula] = {}

    def refute(self, terms: Sequence[Weighted], bets: Mapping[int, Conditional]) -> None:
        refutation, gates = self._refutation, self._gates
        strict = strict_within(
            self._base, range(len(self._base.statements)), self._states, set(self._positions)
        )
        narrow = [gates.conditional(conditional) for conditional, _, _ in terms]
        required = [*map(gates.formula, strict), *gates.definitions.values()]
        for definition in gates.definitions.values():
            self._meanings[definition.args[0]] = self._meaning(definition.args[1])
        meant = map(self._meaning, [*(side for c in narrow for side in c.sides), *required])
        refutation.equate_shapes(
            [*(side for c in bets.values() for side in c.sides), *strict, *meant]
        )
        penalties = []
        for position, bet in bets.items():
            for penalty, written in zip(
                *((neg(verified(c)), falsified(c)) for c in (narrow[position], bet)), strict=True
            ):
                penalties.append(self._cases(penalty, [], [refutation.literal(written)]))
        certain = [self._cases(neg(formula), [], []) for formula in required]
        depth = len(self._positions).bit_length()
        refutation.lemma([], [f".tables {depth} ", PieceList(penalties), " ", PieceList(certain)])

    def _meaning(self, formula: Formula) -> Formula:
        """The formula with each gate spelt out."""
        known = self._meanings
        for node in bottom_up(formula, known):
            known[node] = compound(node.op, tuple(known[part] for part in node.args), node.name)
            self._refutation.literal(known[node])
        return known[formula]

    def _cases(self, formula: Formula, untaken: list[int], penalty: list[int]) -> list[Piece]:
        """Where the formula is true, so is the penalty; without one, such a case cannot arise."""
        check_time()
        states, names = self._states, atoms_of([formula])
        if not names:
            if Substitution(atom)[formula] is FALSE:
                return [".free"]
            return [
                "(.costs " if penalty else "(.never ",
                self._refutation.hints([*untaken, *penalty]),
                ")",
            ]
        variable = min(map(states.of_atom, names), key=self._positions.__getitem__)
        spans = {name: states.span(name) for name in names if states.of_atom(name) == variable}
        # From this state on, all states agree on the formula's atoms.
        last = max(
            end
            for span in spans.values()
            for end in (span.start, span.stop)
            if end < states.states(variable)
        )
        opening: list[Piece] = []
        closing: list[Piece] = []
        for state, test in zip(range(last), self._tests(variable), strict=False):
            literal = self._refutation.literal(test)
            opening += [f"(.split {self._positions[variable]} ", literal, " "]
            closing[:0] = [
                " ",
                *self._cases(_in_state(formula, spans, state), [*untaken, literal ^ 1], penalty),
                ")",
            ]
            untaken = [*untaken, literal]
        return [*opening, *self._cases(_in_state(formula, spans, last), untaken, penalty), *closing]

    def _tests(self, variable: str) -> Iterable[Formula]:
        """A variable is in the first state whose test is true, or else in its last."""
        attribute = self._base.attributes.get(variable[1:-1]) if variable.count('"') == 2 else None
        if attribute is None:
            return [neg(self._meaning(atom(variable)))]
        if isinstance(attribute, Categorical):
            return map(attribute.has, attribute.values)
        cuts = {cell: cut for cut, cell in attribute.cells.items()}
        return (neg(attribute.compared(relation, value)) for value, relation in cuts.values())


def _in_state(formula: Formula, spans: Mapping[str, range], state: int) -> Formula:
    values = {name: TRUE if state in span else FALSE for name, span in spans.items()}
    return Substitution(lambda name: values.get(name) or atom(name))[formula]
