"""MaxSAT, the exact simplex, and stopping in the middle of a search."""

import random
from itertools import product

import pytest
from cases import pigeonhole

import amplia
from amplia.logic.solving import sat
from amplia.logic.solving.inequalities import Inequalities
from amplia.logic.solving.maxsat import minimise
from amplia.logic.solving.sat import Solver


@pytest.mark.parametrize("seed", range(60))
def test_maxsat_finds_the_least_cost_and_assumptions_for_just_the_optima(seed):
    chance, solver = random.Random(seed), Solver()
    variables = [solver.fresh() for _ in range(8)]
    clauses = [
        [v * chance.choice([1, 1, 1, -1]) for v in chance.sample(variables, 2)] for _ in range(14)
    ]
    for clause in clauses:
        solver.add(clause)
    penalties = [(v * chance.choice([1, 1, 1, -1]), chance.choice([1, 1, 2, 5])) for v in variables]
    costs = {
        world: sum(weight for literal, weight in penalties if literal in world)
        for world in product(*((v, -v) for v in variables))
        if all(set(clause) & set(world) for clause in clauses)
    }
    optimum = minimise(solver, [], penalties)
    assert (optimum and optimum.cost) == min(costs.values(), default=None)
    for world, cost in costs.items():
        assert solver.solve([*optimum.assumptions, *world]) == (cost == optimum.cost)
    assert not optimum or minimise(solver, [], penalties, below=optimum.cost) is None


@pytest.mark.parametrize("seed", range(40))
def test_inequalities_are_met_or_refuted(seed):
    chance, system, rows = random.Random(seed), Inequalities(), []
    while True:
        rows.append(
            (
                {k: chance.choice([-1, 1, 2]) for k in chance.sample(range(5), 2)},
                chance.randrange(2),
            )
        )
        if multipliers := system.require(*rows[-1]):
            break
        values, unit = system.solution()
        assert unit > 0 and all(value > 0 for value in values.values())
        for row, least in rows:
            assert sum(c * values.get(k, 0) for k, c in row.items()) >= least * unit
    assert min(multipliers.values()) > 0 and sum(m * rows[n][1] for n, m in multipliers.items()) > 0
    assert all(sum(m * rows[n][0].get(k, 0) for n, m in multipliers.items()) <= 0 for k in range(5))


@pytest.mark.parametrize("system", ["o", "p", "z", "qc", "w", "lex", "c"])
def test_a_time_limit_stops_the_solver_and_leaves_the_base_usable(system):
    kb = amplia.parse(pigeonhole(13))
    with pytest.raises(amplia.OutOfTime):
        kb.ask("hard => false", system, timeout=0.2)
    assert kb.ask("bird => fly", system).entailed


def test_a_stopped_batch_keeps_its_answers_and_never_says_no():
    answers = amplia.parse(pigeonhole(13)).ask_all(["bird => fly", "hard => false"], "z", timeout=2)
    assert [answer.verdict for answer in answers] == ["entailed", "unknown"]
    assert isinstance(answers.stopped_by, amplia.OutOfTime)
    with pytest.raises(amplia.OutOfTime):
        bool(answers[1].entailed)


@pytest.mark.parametrize("system", ["w", "lex", "c"])
def test_independent_conflicts_do_not_multiply(system):
    diamonds = "".join(f"q{i} => x{i}\nr{i} => !x{i}\n" for i in range(30))
    kb = amplia.parse(f"b => f\nb => w\np => b\np => !f\n{diamonds}")
    torn = " & ".join(f"q{i} & r{i}" for i in range(30))
    assert kb.ask(f"p & {torn} => w", system).entailed
    assert not kb.ask(f"p & {torn} => x7", system).entailed


def test_a_search_that_needs_more_than_one_slice_still_ends(monkeypatch):
    monkeypatch.setattr(sat, "_PROPAGATIONS_PER_SLICE", 5)
    monkeypatch.setattr(sat, "_PROPAGATIONS_PER_VARIABLE", 0)
    kb = amplia.parse("\n".join(f"a{i} => b{i}" for i in range(50)))
    assert not kb.ask("b0 => a0", "z", timeout=60).entailed
