"""Refutations by reverse unit propagation (RUP): the clauses that Glucose learns, in order.

Glucose looks at its budget only when it restarts, which can be seconds late. So it runs in a thread
of its own, while the caller waits and stays open to the time limit and to Ctrl-C.

See Audemard and Simon, "Predicting learnt clauses quality in modern SAT solvers" (IJCAI 2009).
"""

import threading
from collections.abc import Iterable

from amplia.logic.deadline import awaited
from amplia.logic.solving.sat import Model, slices, solver_needed

Lemmas = list[list[int]]


def refutation(clauses: Iterable[list[int]], variables: int) -> Lemmas | Model:
    """Lemmas that refute the clauses, or else a model of them."""
    return awaited(lambda abandoned: _solve(clauses, variables, abandoned))


def _solve(
    clauses: Iterable[list[int]], variables: int, abandoned: threading.Event
) -> Lemmas | Model:
    with solver_needed():
        from pysat.solvers import Glucose3

    with Glucose3(bootstrap_with=clauses, with_proof=True) as engine:
        budgets, status = slices(variables), None
        while status is None and not abandoned.is_set():
            engine.prop_budget(next(budgets))
            status = engine.solve_limited(expect_interrupt=True)
        if abandoned.is_set():
            return []
        if status:
            return frozenset(engine.get_model())
        lines = (line.split()[:-1] for line in engine.get_proof() if not line.startswith("d"))
        return [list(map(int, literals)) for literals in lines if literals]
