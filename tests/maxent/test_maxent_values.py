"""Values of maximum entropy, against the definition, published figures and closed forms."""

import math
import random
import threading
from fractions import Fraction

import numpy as np
import pytest
from all_worlds import AllWorlds, observed_base, random_base, random_query
from cases import EXAMPLES

import amplia
from amplia.probability.maxent import faces, fitting, jacobian, model, tables
from amplia.probability.maxent.family import Family, GibbsDistribution
from amplia.probability.maxent.fitting import NoConvergence, fit
from amplia.probability.maxent.precise import refined
from amplia.probability.maxent.redundancy import independent
from amplia.probability.maxent.support import AllowedCells

pytestmark = pytest.mark.filterwarnings("ignore::amplia.AmpliaWarning", "error::RuntimeWarning")


def chain(atoms, rule="x{0} => x{1} [0.9]"):
    return "\n".join(rule.format(n, n + 1) for n in range(atoms - 1))


def compare(text, atoms, queries):
    """Hold a base to the definition. Gives the values, or None if it is unsatisfiable."""
    kb = amplia.parse(text)
    reference = AllWorlds(kb.base, [*kb.atoms, *(name for name in atoms if name not in kb.atoms)])
    if reference.masses is None:
        with pytest.raises(amplia.Unsatisfiable):
            kb.maxent(queries[0])
        return None
    expected = [reference.probability(kb.query(query).conditional) for query in queries]
    assert list(map(kb.maxent, queries)) == pytest.approx(expected, abs=1e-7), text
    return expected


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (
            "(k|g)[1]\n(s|g)[0.9]\n(k|s)[0.8]",
            {"true => k": 0.692355, "true => g": 0.290739, "true => s": 0.592727},
        ),
        ("(b|a)[0.9]\n(c|b)[0.8]", {"a => c": 0.77}),
        ("(h|r)[0.75]", {"true => !r": 0.532656}),
        (chain(20), {"x0 => x19": 0.816837}),
    ],
)
def test_the_values_of_other_tools(text, values):
    kb = amplia.parse(text)
    assert {query: kb.maxent(query) for query in values} == pytest.approx(values, abs=1e-6)


def test_birds():
    kb = amplia.load(EXAMPLES / "birds.kb")
    assert kb.maxent("penguin => wings") == pytest.approx(0.9455, abs=5e-5)
    assert kb.maxent("bird & red => fly") == 0.9


@pytest.mark.parametrize(("make", "most"), [(random_base, 8), (observed_base, 25)])
@pytest.mark.parametrize("seeds", [20, pytest.param(100, marks=pytest.mark.slow)])
def test_random_bases_agree_with_optimising_over_all_worlds(make, most, seeds):
    found = []
    for seed in range(seeds):
        rng = random.Random(seed)
        atoms = list("abcdefg")[: rng.randint(3, 7)]
        queries = [random_query(rng, atoms, 3) for _ in range(8)]
        found.append(compare(make(rng, atoms, rng.randint(2, most)), atoms, queries))
    assert seeds < 100 or any(values and None in values for values in found)
    assert (None in found) == (make is random_base)


@pytest.mark.parametrize("seeds", [8, pytest.param(25, marks=pytest.mark.slow)])
def test_the_paths_for_large_bases_agree_too(seeds, monkeypatch):
    monkeypatch.setattr(model, "_LEAF_CELLS", 4)
    monkeypatch.setattr(tables, "_FEW_CELLS", 2)
    monkeypatch.setattr(tables, "_INNER_AXES", 2)
    monkeypatch.setattr(jacobian, "_SPARSE_COST", 0)
    monkeypatch.setattr(faces, "FEW_CONSTRAINTS", 0)
    for seed in range(seeds):
        rng, atoms = random.Random(seed), list("abcdef")
        queries = [random_query(rng, atoms, 5) for _ in range(6)]
        assert compare(observed_base(rng, atoms, 16), atoms, queries)


def test_bands_of_a_number_need_no_factorisation_of_their_table(monkeypatch):
    monkeypatch.setattr(jacobian, "sparse_solver", None)
    lines = ["number income", f"band in {{{', '.join(f'b{i}' for i in range(150))}}}"]
    lines += [f"income >= {i} & income < {i + 1} => band = b{i} >= 0.95" for i in range(150)]
    kb = amplia.parse("\n".join(lines))
    assert kb.maxent("income >= 7 & income < 8 => band = b8") == pytest.approx(0.05 / 149)


def test_full_tables_are_fitted_by_gmres(monkeypatch):
    """Each row has a redundant entry, and some entries are tiny."""
    monkeypatch.setattr(jacobian, "_MOST_WRITTEN_OUT", 0)
    monkeypatch.setattr(fitting, "refined", lambda *_: None)
    monkeypatch.setattr(jacobian, "_DENSE_CONSTRAINTS", 0)
    monkeypatch.setattr(jacobian, "_SPARSE_ENTRIES", 0)
    lines, row = [f"v{i} in {{a, b, c}}" for i in range(6)], ["0.899999", "0.1", "0.000001"]
    for i in range(1, 6):
        for k, given in enumerate("abc"):
            numbers = zip("abc", row[k:] + row[:k], strict=True)
            lines += [f"P(v{i} = {value} | v{i - 1} = {given}) = {p}" for value, p in numbers]
    assert amplia.parse("\n".join(lines)).maxent("v2 = a => v3 = c") == pytest.approx(1e-6)


@pytest.mark.parametrize("name", ["dense_solver", "sparse_solver", "krylov_solver"])
def test_each_solver_has_the_derivative_of_the_log_odds(name):
    base = amplia.parse(chain(6) + "\nx0 & x4 => !x2 >= 0.3\nx5 -> x4\ny => z [0.2]").base
    family = Family(AllowedCells(model.Model(base)))
    weights, wanted = np.random.default_rng(0).normal(size=(2, len(family.constraints)))
    distribution, binding = GibbsDistribution(family, weights), np.arange(len(weights)) != 2
    step, change = getattr(jacobian, name)(distribution)(binding, 0.1, wanted)
    slope = (GibbsDistribution(family, weights + 1e-7 * step).slacks - distribution.slacks) / 1e-7
    assert change == pytest.approx(slope, abs=1e-5)
    assert np.where(binding, change + 0.1 * step, step) == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("name", ["sparse_solver", "krylov_solver"])
def test_factors_die_in_the_thread_that_made_them(name, monkeypatch):
    threads, splu = [], jacobian.splu

    class Factors:
        def __init__(self, matrix):
            self.inner = splu(matrix)
            threads.append(threading.current_thread())

        def solve(self, vector):
            return self.inner.solve(vector)

        def __del__(self):
            threads.append(threading.current_thread())

    monkeypatch.setattr(jacobian, "splu", Factors)
    monkeypatch.setattr(jacobian, "_QUICK_ENTRIES", 0)
    test_each_solver_has_the_derivative_of_the_log_odds(name)
    made, freed = threads
    assert made is freed is not threading.current_thread()


def test_every_value_lies_in_its_tight_interval():
    checked = 0
    for seed in range(40):
        rng, atoms = random.Random(seed), list("abcd")
        kb = amplia.parse(random_base(rng, atoms, rng.randint(2, 6)))
        for query in (random_query(rng, atoms) for _ in range(3)):
            try:
                bounds = kb.bounds(query)
            except amplia.Unsatisfiable:
                break
            value, checked = kb.maxent(query), checked + 1
            assert (value is None) == (bounds.lower is None)
            assert value is None or bounds.lower - 1e-9 <= value <= bounds.upper + 1e-9
    assert checked > 60


def test_attributes():
    queries = ["fever => illness = flu", "age < 65 => vaccinated", "true => illness in {cold, flu}"]
    assert compare((EXAMPLES / "clinic.kb").read_text(), [], queries)
    values = ", ".join(f"v{n}" for n in range(500))
    kb = amplia.parse(f"kind in {{{values}}}\nP(kind = v0) = 0.002\nnumber n\nn = 3 => a [0.5]")
    assert kb.maxent("true => kind = v7") == pytest.approx(0.002)
    assert kb.maxent("n >= 3 => n > 3") == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("text", "query", "value"),
    [
        ("a => b [0.9]\na => b [0.2]", "a => b", None),
        ("a => b [0.9]\na => b [0.2]", "true => b", 0.5),
        ("a => b [0.5]\na => b [0.50000000000000000001]", "a => b", None),
        ("a => b [0.5]\na => b & c [0.5]", "a & b => c", 1),
        ("a => b >= 1", "!b => !a", 1),
        ("true => a [1e-30]\ntrue => b [0.5]\ntrue => a | b [0.5]", "a => b", 1),
        ("true => a [1e-6]\ntrue => b [0.5]\ntrue => a | b [0.5000003]", "a => b", 0.7),
        ("true => a [1e-12]\na => b [0.9]\na & b => c [0.8]\na => c [0.75]", "a & !b => c", 0.3),
        ("true => a [1e-200]\na => b [1e-200]\na & b => c [0.3]", "a & b => c", 0.3),
        (chain(300, "x{0} => x{1} >= 0.9") + "\n!x299", "x0 => x1", None),
        ("a => b", "a => b", 0.5),
        ("a => b [0.9]", "c => d & e", 0.25),
        ("", "true => true", 1),
    ],
    ids=lambda part: str(part)[:40],
)
def test_zeros_rare_antecedents_and_free_atoms(text, query, value):
    assert amplia.parse(text).maxent(query) == pytest.approx(value, abs=1e-7)


def test_nothing_underflows_in_a_deep_taxonomy():
    kb = amplia.parse(chain(1200, "x{0} => x{1} [1/4]\nx{1} -> x{0}"))
    assert kb.maxent("x1195 => x1198") == pytest.approx(1 / 64)


def near_mixture(gap, relations=("=", "=", "=")):
    """P(a) is 0.7, and only differences as small as the gap say so."""
    half = Fraction(1, 2)
    premises = {"b | a": half, "b | !a": half + gap, "b": half + gap * 3 / 10}
    pairs = zip(premises.items(), relations, strict=True)
    return "".join(f"P({event}) {relation} {number}\n" for (event, number), relation in pairs)


@pytest.mark.parametrize("digits", range(2, 18))
def test_nearly_redundant_premises_give_the_value(digits):
    gap = Fraction(1, 10**digits)
    for text in (near_mixture(gap), near_mixture(gap, (">=", ">=", "<=")) + chain(4)):
        assert amplia.parse(text).maxent("true => a") == pytest.approx(0.7, abs=1e-7)
    rare = f"P(a) = {gap**2}\nP(b) = 1/2\ntrue => a | b [{Fraction(1, 2) + gap**2 * 3 / 10}]"
    assert amplia.parse(rare).maxent("a => b") == pytest.approx(0.7, abs=1e-7)


@pytest.mark.parametrize(("digits", "length"), [(14, 300), (20, 300), (25, 1)])
def test_a_difference_that_is_out_of_reach_gives_no_number(digits, length):
    kb = amplia.parse(near_mixture(Fraction(1, 10**digits)) + "b => x0 [0.9]\n" + chain(length))
    with pytest.raises(NoConvergence):
        fit(AllowedCells(model.Model(kb.base)))


def test_in_a_large_base_a_doubtful_value_is_refused_and_the_others_are_given():
    kb = amplia.parse("P(d) = 1e-9\nP(x0) = 0.01\n!d => x0 [0.01]\n" + chain(300))
    assert kb.maxent("x1 => x2") == pytest.approx(0.9)
    with pytest.raises(NoConvergence, match="for this query"):
        kb.maxent("d => x0")


def test_exact_redundancy_is_no_obstacle_in_a_large_base():
    rule = "x{0} => x{1} [0.9]\n!x{0} => x{1} [0.1]\nP(x{0}) = 0.5"
    assert amplia.parse(chain(300, rule)).maxent("x5 => x7") == pytest.approx(0.82)


def test_the_exact_rank_and_the_fit_in_decimals_agree_with_all_worlds():
    for seed in range(30):
        rng = random.Random(seed)
        base = amplia.parse(observed_base(rng, list("abcdef"), rng.randint(6, 20))).base
        solution = fit(AllowedCells(model.Model(base))).solution
        family, count = solution.family, len(solution.weights)
        again = refined(family, np.zeros(count), lambda step: False)
        assert np.exp(again.marginals) == pytest.approx(np.exp(solution.marginals), abs=1e-9)

        worlds = AllWorlds(base, list("abcdef"))
        rows = np.array(
            [
                worlds.where(c.conditional.verified)
                - float(c.least) * worlds.where(c.conditional.antecedent)
                for c in family.constraints
            ]
        )[:, worlds.masses > 0]
        kept = independent(family, np.ones(count, bool), np.random.default_rng(seed).random(count))
        assert kept.sum() == np.linalg.matrix_rank(rows[kept]) == np.linalg.matrix_rank(rows)


def test_queries_across_a_long_markov_chain():
    kb = amplia.parse("P(x0) = 0.5\n" + chain(200, "x{0} => x{1} [0.99]\n!x{0} => x{1} [0.01]"))
    rng = random.Random(0)

    def same(first, second):
        return (1 + 0.98 ** abs(first - second)) / 2

    for _ in range(30):
        a, b, c = sorted(rng.sample(range(200), 3))
        expected = same(a, b) * same(b, c) / same(a, c)
        assert kb.maxent(f"x{a} & x{c} => x{b}") == pytest.approx(expected)
    many = " & ".join(f"x{n}" for n in rng.sample(range(2, 122, 2), 60))
    assert kb.maxent(f"x0 => {many}") == pytest.approx(math.pow(same(0, 2), 60))
