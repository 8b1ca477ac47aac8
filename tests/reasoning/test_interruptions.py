"""Threads, time limits and Ctrl-C, at the depth of the solver; and life without a solver."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pysolvers
import pytest
from cases import EXAMPLES, consistent_cases, pigeonhole

import amplia
from amplia.logic.checker.classical import Clauses, is_refutation
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.deadline import time_limit
from amplia.logic.solving import refutation as refutation_module
from amplia.logic.solving.refutation import refutation
from amplia.logic.solving.sat import Solver

needs_signals = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


def outcomes(kb, queries):
    return [(a.entailed, a.bound) for q in queries for a in (kb.ask(q, s) for s in SYSTEMS)]


def test_threads_that_share_a_new_base_get_the_answers_of_one():
    (case,) = consistent_cases([1], atoms=6, premises=12)
    queries = [text for text, _ in case.queries(25)]
    expected, shared = outcomes(case.kb, queries), amplia.parse(case.text)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outcomes, [shared] * 4, [queries] * 4)) == [expected] * 4


def test_a_time_limit_belongs_to_its_own_call():
    kb = amplia.parse(pigeonhole(13))
    with ThreadPoolExecutor(2) as pool:
        with kb.reasoner.working():
            patient = pool.submit(kb.ask, "bird => fly", "z")
            hurried = pool.submit(kb.ask, "bird => fly", "z", timeout=0.05)
            assert isinstance(hurried.exception(), amplia.OutOfTime)
        assert patient.result().entailed
        hard = pool.submit(kb.ask, "hard => false", "z", timeout=0.2)
        assert kb.ask("bird => fly", "p").entailed
        assert isinstance(hard.exception(), amplia.OutOfTime)


def test_an_interrupt_after_any_clause_leaves_the_answers_right(monkeypatch):
    """Even where the solver is kept, because a job further out catches the interrupt."""
    (case,) = consistent_cases([2], atoms=5, premises=8)
    queries = [text for text, _ in case.queries(4)]
    expected, add, countdown = outcomes(case.kb, queries), pysolvers.minisat22_add_cl, [0]

    def failing(*arguments):
        countdown[0] -= 1
        if not countdown[0]:
            raise KeyboardInterrupt
        return add(*arguments)

    monkeypatch.setattr(pysolvers, "minisat22_add_cl", failing)
    outcomes(amplia.parse(case.text), queries)
    clauses = -countdown[0] // 2
    assert clauses > 30
    for clause in range(1, clauses, 3):
        kb, countdown[0] = amplia.parse(case.text), clause
        with kb.reasoner.working():
            with pytest.raises(KeyboardInterrupt):
                outcomes(kb, queries)
            assert outcomes(kb, queries) == expected


INTERRUPTED = """
import os, random, signal, threading
import amplia
lines = [f"c{i + 1} -> c{i}" for i in range(150)]
lines += [f"c{i} => {'!' * (i % 2)}f" for i in range(150)]
ladder = amplia.parse("\\n".join(lines)).reasoner.base
kb = amplia.parse("\\n".join(f"q => x{i}\\nr => !x{i}" for i in range(30)))
reasoner, query = kb.reasoner, kb.query("q & r => x0").conditional
reasoner.entails(query, "lex")
signal.signal(signal.SIGINT, signal.default_int_handler)
for round in range(40):
    delay = random.Random(round).uniform(0, 0.02)
    timer = threading.Timer(delay, os.kill, [os.getpid(), signal.SIGINT])
    try:
        timer.start()
        while True:
            type(reasoner)(ladder).partition if round % 2 else reasoner.entails(query, "lex")
    except KeyboardInterrupt:
        pass
print(reasoner.entails(query, "lex"), signal.pthread_sigmask(signal.SIG_BLOCK, []))
"""


@needs_signals
def test_ctrl_c_always_gives_a_keyboard_interrupt_and_works_again():
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTED],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.stdout == "False set()\n", done.stderr


def test_a_solver_is_freed_without_running_python_code():
    solver, frames = Solver(), []
    sys.setprofile(lambda frame, event, _: frames.append(frame) if event == "call" else None)
    del solver
    sys.setprofile(None)
    assert not frames


def pigeons(holes):
    rows = [range(1 + k * holes, 1 + (k + 1) * holes) for k in range(holes + 1)]
    apart = [[-a, -b] for one, two in combinations(rows, 2) for a, b in zip(one, two, strict=True)]
    return Clauses([*map(list, rows), *apart], holes * (holes + 1), {})


def test_a_refutation_checks_and_a_model_satisfies():
    problem = pigeons(5)
    assert is_refutation(problem, refutation(problem.clauses, problem.size))
    model = refutation(problem.clauses[1:], problem.size)
    assert all(model.intersection(clause) for clause in problem.clauses[1:])


def test_a_refutation_keeps_the_time_limit_while_the_solver_does_not_return(monkeypatch):
    released, ended, solve = threading.Event(), threading.Event(), refutation_module._solve

    def late(*arguments):
        released.wait()
        outcome = solve(*arguments)
        ended.set()
        return outcome

    monkeypatch.setattr(refutation_module, "_solve", late)
    with pytest.raises(amplia.OutOfTime), time_limit(0.05):
        refutation(*pigeons(14)[:2])
    released.set()
    assert ended.wait(60)


WITHOUT_SOLVER = """
import sys
sys.modules["pysat"] = sys.modules["pysolvers"] = None
import amplia
kb = amplia.load(sys.argv[1])
print(amplia.check(sys.stdin.read(), kb))
try:
    kb.ask("bird => fly")
except amplia.AmpliaError as error:
    print(error)
"""


def test_without_a_solver_a_base_loads_a_proof_checks_and_asking_says_what_is_missing():
    path = EXAMPLES / "birds.kb"
    proof = amplia.load(path).ask("penguin => wings", "c").proof().json()
    command = [sys.executable, "-c", WITHOUT_SOLVER, str(path)]
    done = subprocess.run(command, input=proof, capture_output=True, text=True, check=True)
    assert "follows in system c" in done.stdout and "pip install python-sat" in done.stdout


def test_a_solver_is_freed_only_once():
    code = "from amplia.logic.solving.minisat import MiniSat\n"
    code += "m = MiniSat(); m.delete(); m.delete(); del m\n"
    code += "m = MiniSat(); m.delete(); m.add_clause([1])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 1 and "AttributeError" in done.stderr
