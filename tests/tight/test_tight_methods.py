"""Each method of the search, forced on small bases and held against a plain linear program."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from cases import EXAMPLES, Case
from comparisons import BRANCHING, certified_ends, compare_with_plain_program
from plain_program import EXTREMES, NumberedCase, PlantedCase, maximum

import amplia
from amplia.logic import deadline
from amplia.logic.deadline import time_limit
from amplia.logic.language.formula import TruthTable
from amplia.probability.checker import elimination
from amplia.probability.lp import equations, floating
from amplia.probability.lp.equations import solve_exactly
from amplia.probability.lp.program import Basis, LinearProgram
from amplia.probability.lp.refinement import refined
from amplia.probability.tight.search import (
    cliques,
    columns,
    component,
    heuristics,
    pricing,
    tables,
)
from amplia.probability.tight.search.annealing import Annealing
from amplia.probability.tight.search.program import program_of
from amplia.probability.tight.search.signs import signs_of
from amplia.probability.variables import Variables

CLIQUES = [(component, "_LEAST_ROWS_FOR_CLIQUES", 0), (cliques, "_LEAST_CELLS_PER_ROW", 256)]
METHODS = {
    "cliques": [*CLIQUES, (pricing, "_FEW_SUMMANDS", 0)],
    "gates": [
        *CLIQUES,
        (pricing, "_FEW_SUMMANDS", 0),
        (elimination, "_MOST_VARIABLES", 2),
    ],
    "listed": [(columns, "_FEW_ROWS", 0), (pricing, "_FEW_SUMMANDS", 0)],
    "annealing": [(columns, "_FEW_ROWS", 0), (heuristics, "_MOST_LISTED_WORLDS", 0)],
    "untabulated": [
        (columns, "_FEW_ROWS", 0),
        (tables, "_MOST_TABULATED_CELLS", 4),
        (tables, "_SPARE_CELLS", 8),
    ],
    "branching": BRANCHING,
    "turns": [*BRANCHING, (pricing, "_SAT_CALLS_PER_CASE", 2)],
    "leaves": [(component, "_ROWS_FOR_LEAVES", 0)],
    "pivots": [(columns, "_FEW_ROWS", 100)],
    "threads": [(columns, "_FEW_ROWS", 0), (floating, "_ENTRIES_PER_CALL", 0)],
}
ATTRIBUTES = "colour in {red, green, blue}\nnumber age\nsize in {one}\n"
PARTS = ["colour = red", "colour != blue", "colour in {red, green}", "size = one", "x", "!y"]
PARTS += ["(age >= 18)", "(age < 65)", "(age = 40)"]


def use(method, monkeypatch):
    program_of.cache_clear()
    for setting in METHODS[method]:
        monkeypatch.setattr(*setting)


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_agreement_with_a_plain_program(method, monkeypatch):
    use(method, monkeypatch)
    cases = [NumberedCase(f"{method} {seed}", 4, 5) for seed in range(10)]
    cases += [PlantedCase(f"{method} {seed}", 3, 5) for seed in range(4)]
    cases += [NumberedCase(f"{method} {seed}", 3, 4, EXTREMES) for seed in range(5)]
    seen = compare_with_plain_program(cases)
    assert seen["inner"] >= 8 and seen["conflict"] + seen["impossible"] >= 2


def test_every_method_reads_attributes_as_the_solver_does(monkeypatch):
    chance, seen = random.Random(0), Counter()

    def side():
        return chance.choice([" & ", " | "]).join(chance.sample(PARTS, chance.randint(1, 2)))

    for _ in range(8):
        rules = [f"{side()} => {side()} [0.{chance.randint(1, 5)}, 0.8]" for _ in range(4)]
        kb, query = (
            amplia.parse(ATTRIBUTES + "\n".join(rules)),
            f"{side()} => {side()} | (age > 70)",
        )
        results = set()
        for method in METHODS:
            with monkeypatch.context() as patch:
                use(method, patch)
                try:
                    results.add(certified_ends(kb, query))
                except amplia.Unsatisfiable as error:
                    results.add(bool(amplia.check(error.certificate()).conflict))
        [result] = results
        seen[result in (True, (0, 1), (None, None))] += 1
    assert seen[False] >= 3


@pytest.mark.parametrize(
    ("fault", "method"), [*product(["gives up", "misleads"], ["annealing", "cliques", "branching"])]
)
def test_no_answer_depends_on_floating_point(fault, method, monkeypatch):
    chance, program = random.Random(0), floating.FloatingProgram
    solve, basis = program.solve, program.basis

    def faulty_solve(self, dual=False):
        if fault == "gives up" or not solve(self, dual):
            return False
        self.prices = self.prices * [chance.random() for _ in self.prices]
        return True

    def faulty_basis(self):
        found = basis(self).columns
        return Basis.of(found, chance.sample(range(len(self.prices)), len(found)))

    use(method, monkeypatch)
    monkeypatch.setattr(program, "solve", faulty_solve)
    monkeypatch.setattr(program, "basis", faulty_basis)
    cases = (PlantedCase(f"{fault} {seed}", 3, 5) for seed in range(5))
    assert compare_with_plain_program(cases)["inner"] >= 6


def test_refinement_reaches_the_optimum_whatever_the_sizes_of_the_entries():
    chance, entries = random.Random(0), [0, 1, -1, 9, -11, 10**24, -(10**24) - 1]
    for _ in range(150):
        rows = [[chance.choice(entries) for _ in range(6)] for _ in range(3)] + [[1] * 6]
        gains = [chance.randrange(2) for _ in range(6)]
        listed = zip(*rows, [-gain for gain in gains], strict=True)
        sparse = [{row: entry for row, entry in enumerate(column) if entry} for column in listed]
        vertex = refined(LinearProgram(4, sparse, {0}))
        assert vertex.objective == maximum(gains, [[-entry for entry in rows[0]], *rows])


def test_a_large_dense_system_is_solved_in_a_process_that_a_time_limit_ends(monkeypatch):
    monkeypatch.setattr(equations, "_QUICK_WORK", 0)
    chance = random.Random(0)
    rows = [{j: chance.randint(1, 99) for j in range(12)} for _ in range(12)]
    expected = solve_exactly(rows, range(12))
    with time_limit(600):
        assert solve_exactly(rows, range(12)) == expected
        with pytest.raises(ZeroDivisionError):
            solve_exactly([*rows[1:], rows[1]], range(12))
    monkeypatch.setattr(equations, "_SOLVING", "import time; time.sleep(600)")
    with pytest.raises(amplia.OutOfTime), time_limit(0.1):
        solve_exactly(rows, range(12))


@pytest.mark.parametrize("density", [0.03, 0.1, 0.9])
def test_equations_are_solved_exactly_or_found_singular(density):
    chance, size = random.Random(0), 40
    rows = [
        {j: chance.randint(1, 99) for j in range(size) if i == j or chance.random() < density}
        for i in range(size)
    ]
    sides = [chance.randint(-9, 9) for _ in rows]
    values, scale = solve_exactly(rows, sides)
    assert [sum(a * values[j] for j, a in row.items()) for row in rows] == [
        b * scale for b in sides
    ]
    with pytest.raises(ZeroDivisionError):
        solve_exactly([*rows[1:], rows[1]], sides)


@pytest.mark.parametrize("cells", [8, 2**14])
def test_tables_weigh_worlds_and_cold_annealing_climbs_to_local_maxima(cells, monkeypatch):
    monkeypatch.setattr(tables, "_MOST_TABULATED_CELLS", cells)
    monkeypatch.setattr(tables, "_SPARE_CELLS", 0)
    text = f"{ATTRIBUTES}colour = red | x0 => (age > 3)\n(age = 9) => colour = blue\n"
    base = amplia.parse(text + Case(1, atoms=5, premises=8, strict=0).text).base
    conditionals, variables = [s.conditional for s in base.statements[3:]], Variables(base)
    scope = variables.scope(*(side for c in conditionals for side in c.sides))
    chance, found = np.random.default_rng(0), tables.SignTables(variables, scope, conditionals)
    reduced_costs = chance.random((10, 3)) * (chance.random((10, 1)) < 0.8)
    starts = chance.integers(found.sizes[:, None], size=(len(scope), 40), dtype=np.int32)

    def plain(states):
        worlds = list(map(found.world, states.T.tolist()))
        assert (found.assignments(worlds) == states).all()
        signs = signs_of(conditionals, TruthTable.of_worlds(worlds))
        assert (found.signs(states) == signs).all()
        return np.take_along_axis(reduced_costs, signs + 1, axis=1).sum(axis=0)

    states = Annealing(found, chance).annealed(reduced_costs, starts, np.full((10, 40), 1e-9))
    assert (plain(states) >= plain(starts)).all()
    for variable, size in enumerate(found.sizes):
        for state in range(size):
            moved = states.copy()
            moved[variable] = state
            assert (plain(moved) <= plain(states) + 1e-6).all()
    assert found.is_tabulated == (cells > 8)
    if found.is_tabulated:
        listed = found.everywhere(reduced_costs)[np.ravel_multi_index(starts, found.sizes)]
        assert listed - listed[0] == pytest.approx(plain(starts) - plain(starts)[0])


def test_a_markov_chain_with_intervals():
    """The first steps change the end by less than floating point can see."""
    lines, least, most = ["true => a0 [0.5]"], Fraction(1, 2), Fraction(1, 2)
    for i in range(40):
        lines += [f"a{i} => a{i + 1} [0.6, 0.7]", f"!a{i} => a{i + 1} [0.4, 0.5]"]
        least, most = Fraction(2, 5) + least / 5, Fraction(1, 2) + most / 5
    random.Random(0).shuffle(lines)
    assert certified_ends(amplia.parse("\n".join(lines)), "true => a40") == (least, most)


def test_masses_of_very_different_sizes():
    kb = amplia.parse("\n".join(f"a{i} => a{i + 1} [0.01]\na{i + 1} -> a{i}" for i in range(30)))
    assert certified_ends(kb, "a0 => a30") == (Fraction(1, 100**30),) * 2
    assert certified_ends(kb, "a28 => a30") == (Fraction(1, 100**2),) * 2


def test_an_attribute_with_many_values():
    values = [f"v{i}" for i in range(100)]
    lines = [f"P(c = {v}) = 0.01\nc = {v} => x >= {i}/100" for i, v in enumerate(values)]
    kb = amplia.parse("\n".join([f"c in {{{', '.join(values)}}}", *lines]))
    assert certified_ends(kb, "true => x") == (Fraction(99, 200), 1)


def test_unrelated_premises_add_worlds_and_do_not_multiply_them():
    facts = "\n".join(f"true => x{i} [{i + 1}/100]" for i in range(40))
    kb = amplia.parse(f"{facts}\nx0 => y >= 0.9")
    assert certified_ends(kb, "true => y") == (Fraction(9, 1000), 1)
    assert len(kb.bounds("true => y").distribution("lower")) <= 45
    with pytest.raises(amplia.Unsatisfiable) as caught:
        kb.add("clash: true => x7 [0.5]").bounds("true => y")
    assert amplia.check(caught.value.certificate()).conflict == ("8", "clash")


def test_threads_that_share_a_base_get_the_same_answers():
    kb = amplia.load(EXAMPLES / "library.kb")
    pairs = product(["novel", "rare", "overdue", "true"], ["lent", "fined", "item", "book & !lent"])
    queries = [f"{antecedent} => {consequent}" for antecedent, consequent in pairs]
    expected = [certified_ends(kb, query) for query in queries]
    program_of.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda query: certified_ends(kb, query), queries * 2)) == expected * 2


def test_worlds_of_earlier_goals_and_queries_change_no_answer(monkeypatch):
    use("annealing", monkeypatch)
    monkeypatch.setattr(component, "_MANY_ROWS", 0)
    kb = amplia.parse("a => b [0.6]\na => !b [0.6]\nc => b [0.3]\ntrue => c [0.5]")
    assert certified_ends(kb, "true => b & new") == (0, Fraction(13, 20))
    assert certified_ends(kb, "a => !other") == (None, None)
    assert certified_ends(kb, "true => b") == (Fraction(3, 20), Fraction(13, 20))


@pytest.mark.parametrize("stop", [amplia.OutOfTime, KeyboardInterrupt])
def test_a_long_run_of_highs_can_be_stopped(stop, monkeypatch):
    size, polls, earlier = 400, iter([None]), set(threading.enumerate())
    matrix = np.random.default_rng(0).random((4 * size, size))
    program = floating.FloatingProgram(matrix.mean(axis=0), matrix.mean(axis=0))
    program.add(matrix[::-1, 0], *np.nonzero(matrix), matrix.ravel())

    def check_time():
        if next(polls, stop):
            raise stop

    monkeypatch.setattr(deadline, "check_time", check_time)
    monkeypatch.setattr(floating, "_ENTRIES_PER_CALL", 0)
    with pytest.raises(stop):
        program.solve()
    for thread in set(threading.enumerate()) - earlier:
        thread.join()
    assert program._highs.getModelStatus().name == "kInterrupt"


def test_highs_keeps_the_time_limit_by_its_own_clock(monkeypatch):
    """It may go on for seconds without calling back."""
    matrix = np.random.default_rng(0).random((400, 100))
    program = floating.FloatingProgram(matrix.mean(axis=0), matrix.mean(axis=0))
    program.add(matrix[::-1, 0], *np.nonzero(matrix), matrix.ravel())
    monkeypatch.setattr(floating, "check_time", lambda: None)
    with pytest.raises(amplia.OutOfTime), time_limit(1e-9):
        program.solve()
    assert program.solve()


def test_cliques_take_over_from_a_long_column_generation(monkeypatch):
    monkeypatch.setattr(cliques, "_LEAST_CELLS_PER_ROW", 0)
    monkeypatch.setattr(component, "_ROUNDS_BEFORE_CLIQUES", 1)
    kb = amplia.parse("\n".join(f"a{i} => a{i + 1} >= 0.9\na{i + 1} -> a{i}" for i in range(20)))
    assert certified_ends(kb, "a0 => a20") == (Fraction(9, 10) ** 20, 1)
