"""Branch and bound against all worlds, and forgeries of its trees."""

import copy
import json
import random
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest
from cases import Case
from comparisons import BRANCHING

import amplia
from amplia.logic import limits
from amplia.logic.checker.document import Document
from amplia.logic.language.formula import FALSE, TRUE, TruthTable, atom, conj, disj, iff, neg
from amplia.logic.proofs.record import SolverRefuter
from amplia.logic.solving.sat import Solver
from amplia.probability.checker.branching import check_branching
from amplia.probability.tight.certificate import _steps_json
from amplia.probability.tight.search import clauses
from amplia.probability.tight.search.branching import BranchAndBound
from amplia.probability.tight.search.maximum import Branching
from amplia.probability.tight.search.program import program_of

NAMES = [f"x{index}" for index in range(7)]
TABLE = TruthTable.of_atoms(NAMES)
WORLDS = [TABLE.first_world(1 << number) for number in range(2 ** len(NAMES))]


def formulas(seed, count, depth):
    case = Case(seed, len(NAMES), premises=1)
    kb = amplia.parse("\n".join(f"true => {case.formula(depth)[0]}" for _ in range(count)))
    return [statement.conditional.consequent for statement in kb.statements]


@pytest.mark.parametrize("literals", [3, 64])
def test_clauses_always_hold_and_force_what_they_should(literals, monkeypatch):
    monkeypatch.setattr(clauses, "_MOST_LITERALS", literals)
    for formula in [*formulas(literals, 25, 4), TRUE, FALSE, disj(atom("x0"), neg(TRUE))]:
        table, solver = clauses.ClauseTable(), Solver()
        numbers = {name: table.number(atom(name)) for name in NAMES}
        asserting, detecting = table.asserting(formula), table.detecting(formula)
        for position in asserting + detecting:
            parts = [(table.variables[abs(x) - 1], x > 0) for x in table.clauses[position]]
            holds = TABLE[disj(*(part if sign else neg(part) for part, sign in parts))]
            assert holds | (0 if position in detecting else TABLE[neg(formula)]) == TABLE.everywhere
        fresh = {number: solver.fresh() for number in range(1, len(table.variables) + 1)}
        fresh |= {-number: -variable for number, variable in fresh.items()}
        switches = solver.fresh(), solver.fresh()
        for switch, positions in zip(switches, (asserting, detecting), strict=True):
            for position in positions:
                solver.add([-switch, *(fresh[x] for x in table.clauses[position])])
        for number, world in enumerate(WORLDS):
            pins = [fresh[x if name in world else -x] for name, x in numbers.items()]
            is_true = bool(TABLE[formula] >> number & 1)
            assert solver.solve([*pins, switches[0]]) == is_true
            assert solver.solve([*pins, switches[1], fresh[-table.number(formula)]]) != is_true


def test_clauses_grow_in_proportion_to_the_formula():
    names = [atom(f"x{index}") for index in range(600)]
    parity = names[0]
    for name in names[1:]:
        parity = iff(name, parity)
    for formula in parity, disj(*map(conj, names[::2], names[1::2])):
        table = clauses.ClauseTable()
        table.asserting(formula)
        assert sum(map(len, table.clauses)) < 100 * len(names)


def check(proof, penalties, total, certain):
    listed = []

    def index(formula):
        listed.append(formula)
        return len(listed) - 1

    [step] = json.loads(json.dumps(_steps_json(SimpleNamespace(formula=index), proof)))
    document = SimpleNamespace(formula=listed.__getitem__, refuter=SolverRefuter())
    document.refute = partial(Document.refute, document)
    check_branching(document, penalties, total, certain, step)


@pytest.mark.parametrize("digits", [0, 6, 40])
def test_one_tree_proves_each_least_weight_and_finds_a_world_below_any_more(digits):
    """With 40 digits, most weights are too light for floating point to see."""
    seen = Counter()
    for seed in range(8):
        chance, (certain, *parts) = random.Random(seed), formulas(seed, 31, 2)
        allowed = [number for number in range(len(WORLDS)) if TABLE[certain] >> number & 1]
        search = BranchAndBound([certain])
        for _ in range(3 * bool(allowed)):
            weights = (chance.randrange(9) * 10 ** chance.randint(0, digits) for _ in parts)
            penalties = list(zip(parts, weights, strict=True))
            costs = {
                WORLDS[number]: sum(w for part, w in penalties if TABLE[part] >> number & 1)
                for number in allowed
            }
            least = min(costs.values())
            *_, found = search.search(penalties, least + 1)
            assert found and all(costs[world] == least for world in found)
            *_, proof = search.search(penalties, least)
            assert isinstance(proof, Branching)
            check(proof, penalties, least, [certain])
            with pytest.raises(amplia.CheckError, match="a leaf falls short"):
                check(proof, penalties, least + 1, [certain])
            seen[len(proof.tree) > 1] += 1
    assert seen[True] >= 5


KB = amplia.parse("a => b >= 0.9\na & b => c >= 0.8\nc -> d")


@pytest.fixture(scope="module")
def genuine():
    with pytest.MonkeyPatch.context() as patch:
        for setting in BRANCHING:
            patch.setattr(*setting)
        program_of.cache_clear()
        certificate = KB.bounds("a => d").certificate()
    assert len(certificate["lower"]["steps"][0]["tree"]) > 1
    assert str(amplia.check(certificate, KB).lower) == "18/25"
    return certificate


def leaf_with(field, change):
    return lambda step: step["tree"][-1].update({field: change(step["tree"][-1][field])})


def with_a_leaf_term(clause, numerator):
    def forge(step):
        step["clauses"].append([1, -1])
        step["tree"][-1]["clauses"].append(clause)
        step["tree"][-1]["numerators"].append(numerator)

    return forge


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda s: s.update(note=1), "a branching must have exactly the fields"),
        (lambda s: s["clauses"].append([1]), "a clause of the branching can fail"),
        (lambda s: s["clauses"].append([]), "a clause of the branching can fail"),
        (lambda s: s["clauses"].append([0]), "a clause has an unlisted variable"),
        (lambda s: s["tree"].__setitem__(0, 999), "a split must be on a new variable"),
        (lambda s: s["tree"].__setitem__(0, True), "a split must be a JSON int"),
        (lambda s: s["tree"].__setitem__(0, -1), "a split must be on a new variable"),
        (lambda s: s["tree"].insert(0, s["tree"][0]), "a split must be on a new variable"),
        (lambda s: s["tree"].append(s["tree"][-1]), "a tree goes on after its last leaf"),
        (lambda s: s["tree"].pop(), "a tree leaves a case open"),
        (lambda s: s["tree"].clear(), "a tree leaves a case open"),
        (lambda s: s["tree"][-1].update(note=1), "a leaf must have exactly the fields"),
        (lambda s: s["tree"][-1].update(clauses=[], numerators=[]), "a leaf falls short"),
        (leaf_with("numerators", lambda each: [*each, 1]), "one numerator for each clause"),
        (leaf_with("denominator", lambda _: 0), "must be a whole number, at least 1"),
        (with_a_leaf_term(-1, 1), "a clause that does not exist"),
        (with_a_leaf_term(999, 1), "a clause that does not exist"),
        (with_a_leaf_term(0, -1), "must be a whole number, at least 1"),
        (with_a_leaf_term(0, "1/2"), "must be a whole number, at least 1"),
    ],
)
def test_a_forgery_is_rejected_with_its_cause(genuine, forge, cause):
    certificate = copy.deepcopy(genuine)
    forge(certificate["lower"]["steps"][0])
    with pytest.raises(amplia.CheckError, match=cause):
        amplia.check(certificate)


def test_a_forgery_without_the_strict_premise_that_a_clause_rests_on(genuine):
    certificate = copy.deepcopy(genuine)
    certificate["base"][-1]["strict"] = len(certificate["formulas"])
    certificate["formulas"].append(["true"])
    with pytest.raises(amplia.CheckError, match="a clause of the branching can fail"):
        amplia.check(certificate)


def test_a_forged_tree_past_the_limit_is_refused(genuine, monkeypatch):
    monkeypatch.setattr(limits, "BRANCHING_LITERALS", 3)
    with pytest.raises(amplia.CheckError, match="more literals than the limit"):
        amplia.check(genuine)
