"""A base that refutes a postulate, as small as a person would print it.

Candidates are tried from the plainest to the most general, and the system itself judges each:

1. the accepted conditionals, with the contraries of a few rejected ones, as textbooks have them;
2. short rules that `synthesis` finds, with no new atom and then with one;
3. a base that has the model which the decision found. It always refutes, and is then cut down.
"""

from collections.abc import Callable, Iterator
from itertools import chain, combinations, count, islice

from amplia.logic.checker.classical import Substitution
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    TruthTable,
    World,
    atom,
    atoms_of,
    compound,
    conj,
    disj,
    neg,
    opposite,
    subformulas,
)
from amplia.logic.postulates import synthesis
from amplia.logic.postulates.decision import Postulate, Refutable
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.systems.p import SystemP

_MOST_TEXTBOOK_BASES, _MOST_CUTS_TRIED = 32, 1_500
# Cuts tried, times the size of the base and the conditionals that each is tested on.
_MOST_CUTTING = 4_000_000
# Cutting a formula recurses over it.
_LARGEST_TO_CUT = 200
_JOINS = {"and": conj, "or": disj}

Statements = list[Statement]


def counterexample(postulate: Postulate, system: str, model: Refutable) -> Base:
    """A base from which the system infers all accepted conditionals, and no rejected one."""

    def refutes(statements: Statements) -> bool:
        reasoner = Reasoner(postulate.base_of(statements))
        return not any(reasoner.entails(each, system) for each in postulate.rejected) and all(
            reasoner.entails(each, system) for each in postulate.premises
        )

    is_ranked = system_class(system).models == "ranked"
    plain = chain(_textbook(postulate), () if is_ranked else _flat(postulate))
    if (found := next(filter(refutes, plain), None)) is None:
        general = (_ranked if is_ranked else _side_by_side)(postulate, model)
        found = _cut_down(next(filter(refutes, general)), postulate, refutes)
    return postulate.base_of(found)


def _default(antecedent: Formula, consequent: Formula) -> Statement:
    return Statement("", Conditional(antecedent, consequent))


def _new_atoms(postulate: Postulate) -> Iterator[Formula]:
    names = {*postulate.reasoner.base.attributes, *postulate.atoms}
    taken = {name.casefold() for name in names}
    letters = chain("xyzuvw", (f"x{number}" for number in count(1)))
    return (atom(name) for name in letters if name not in taken)


def _textbook(postulate: Postulate) -> Iterator[Statements]:
    contraries = [_default(*each.contrary.sides) for each in reversed(postulate.rejected)]
    sets = (some for size in range(len(contraries) + 1) for some in combinations(contraries, size))
    return ([*postulate.accepted, *some] for some in islice(sets, _MOST_TEXTBOOK_BASES))


def _flat(postulate: Postulate) -> Iterator[Statements]:
    atoms = postulate.atoms
    strict = [statement for statement in postulate.accepted if statement.strict]
    for names in (atoms, [*atoms, next(_new_atoms(postulate)).name]):
        if len(names) <= synthesis.MOST_ATOMS:
            for consequents in synthesis.flat_bases(postulate, names):
                yield [*strict, *(_default(TRUE, each) for each in consequents)]


def _ranked(postulate: Postulate, model: Refutable) -> Iterator[Statements]:
    """Outside the worlds of one rank and below, those of the next rank are normal."""
    statements = [statement for statement in postulate.accepted if statement.strict]
    semantics, outside = postulate.semantics, TRUE
    strict = (s.strict for s in postulate.reasoner.base.statements if s.strict)
    possible = semantics.where(conj(*strict))
    for rank in model.ranks:
        within = semantics.simplified(rank.worlds, possible & semantics.where(outside))
        statements.append(_default(outside, within))
        outside = semantics.simplified(opposite(rank.worlds), possible)
    yield [*statements, Statement.of_formula(opposite(outside))]


def _side_by_side(postulate: Postulate, model: Refutable) -> Iterator[Statements]:
    """Above the normal worlds, a chain of worlds for each rejected conditional that is left.

    Each place in a chain gets a new atom, which is false from that place upward, and a strict
    statement allows just these states. Rules of one rank then give the chains in W, and rules that
    are exceptions to each other give them in c.
    """
    normal, rest, atoms = model.ranks[0], model.rest, postulate.atoms
    reasoner, fresh = Reasoner(Base(rest.accepted)), _new_atoms(postulate)
    chains = [_chain(reasoner, conditional) for conditional in rest.rejected]
    markers = [[next(fresh) for _ in worlds] for worlds in chains]
    every = [marker for own in markers for marker in own]
    states = [conj(*every, normal.worlds)]
    for worlds, own in zip(chains, markers, strict=True):
        for place, world in enumerate(worlds, 1):
            values = (neg(marker) if marker in own[:place] else marker for marker in every)
            literals = (atom(name) if name in world else neg(atom(name)) for name in atoms)
            states.append(conj(*values, *literals))
    declarations = [statement for statement in postulate.accepted if statement.declares]
    fixed = [*declarations, Statement.of_formula(disj(*states))]
    yield [*fixed, *(_default(TRUE, marker) for marker in every)]
    pairs = (zip([TRUE, *map(neg, own)], own, strict=False) for own in markers)
    yield [*fixed, *(_default(*pair) for pair in chain(*pairs))]


def _chain(reasoner: Reasoner, rejected: Conditional) -> list[World]:
    """P's countermodel, up to the world that falsifies the conditional, less what is not needed."""
    with reasoner.working():
        worlds = SystemP(reasoner).countermodel(rejected)
    assert worlds is not None
    table = TruthTable.of_worlds(worlds)

    def first(formula: Formula) -> int:
        return (table[formula] & -table[formula]).bit_length() - 1

    needed = [first(rejected.antecedent)]
    for place in needed:
        for conditional in (statement.conditional for statement in reasoner.base.statements):
            is_falsified = table[conditional.falsified] >> place & 1
            if is_falsified and (verifier := first(conditional.verified)) not in needed:
                needed.append(verifier)
    return [worlds[place] for place in sorted(needed)]


def _cut_down(
    statements: Statements, postulate: Postulate, refutes: Callable[[Statements], bool]
) -> Statements:
    """Make the first cut that leaves a counterexample, until none does or the budget is spent."""
    parts = subformulas(side for statement in statements for side in _sides(statement))
    work = sum(1 + len(part.args) for part in parts) * len(postulate.formulas) // 2
    budget, old_atoms = iter(range(min(_MOST_CUTS_TRIED, _MOST_CUTTING // work))), postulate.atoms
    while True:
        affordable = (cut for _, cut in zip(budget, _cuts(statements, old_atoms), strict=False))
        if (smaller := next(filter(refutes, affordable), None)) is None:
            return statements
        statements = smaller


def _cuts(statements: Statements, old_atoms: list[str]) -> Iterator[Statements]:
    """The base without a statement, without a new atom, or without a part of a formula."""
    places = [place for place, statement in enumerate(statements) if not statement.declares]
    for place in places:
        yield statements[:place] + statements[place + 1 :]
    atoms = atoms_of(side for place in places for side in _sides(statements[place]))
    for name in atoms:
        if name not in old_atoms:
            others = [atom(other) for other in atoms if other != name]
            for value in (TRUE, FALSE, *others, *map(neg, others)):
                yield _substituted(statements, name, value)
    for place in places:
        sides = _sides(statements[place])
        for position, side in enumerate(sides):
            for shorter in _shorter(side) if len(subformulas([side])) <= _LARGEST_TO_CUT else ():
                changed = _stated([*sides[:position], shorter, *sides[position + 1 :]])
                yield [*statements[:place], changed, *statements[place + 1 :]]


def _substituted(statements: Statements, name: str, value: Formula) -> Statements:
    put = Substitution(lambda each: value if each == name else atom(each))
    return [s if s.declares else _stated([_spliced(put[f]) for f in _sides(s)]) for s in statements]


def _spliced(formula: Formula) -> Formula:
    """As the grammar would read it, with no conjunction or disjunction directly within another."""
    done: dict[Formula, Formula] = {}
    for node in subformulas([formula]):
        parts = tuple(done[part] for part in node.args)
        done[node] = (
            _JOINS[node.op](*parts) if node.op in _JOINS else compound(node.op, parts, node.name)
        )
    return done[formula]


def _sides(statement: Statement) -> tuple[Formula, ...]:
    return (statement.strict,) if statement.strict else statement.conditional.sides


def _stated(sides: list[Formula]) -> Statement:
    return _default(*sides) if len(sides) == 2 else Statement.of_formula(sides[0])


def _shorter(formula: Formula) -> Iterator[Formula]:
    """The formula with one part of a conjunction or disjunction left out, at any depth."""
    if formula.name:
        return
    join, args = _JOINS.get(formula.op), formula.args
    if join:
        yield from (join(*args[:place], *args[place + 1 :]) for place in range(len(args)))
    for place, part in enumerate(args):
        for shorter in _shorter(part):
            parts = (*args[:place], shorter, *args[place + 1 :])
            yield join(*parts) if join else compound(formula.op, parts)
