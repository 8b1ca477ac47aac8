"""Solving a square system of integer equations exactly.

Gaussian elimination with Markowitz's choice of pivots goes on while the matrix is sparse, which on
a chain or a tree is to the end. FLINT solves the dense rest. See Markowitz, "The elimination form
of the inverse and its application to linear programming" (Management Science 3, 1957).
"""

import heapq
import math
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq, fmpq_mat, fmpz

from amplia.logic.deadline import check_time, seconds_left
from amplia.logic.errors import OutOfTime

_SIDE = -1
"""The key of an equation's right-hand side."""
_LEAST_DENSE_SIZE, _DENSITY = 8, 0.1
_LONGEST_WAIT = 10**6
"""In seconds. The system call takes no more."""
_QUICK_WORK = 4 * 10**9
"""The size cubed, times the bits of an entry, that FLINT solves in about half a second."""
_SOLVING = """
import contextlib, flint
*rows, sides = ([flint.fmpq(word) for word in line.split()] for line in sys.stdin)
with contextlib.suppress(ZeroDivisionError):
    print(*flint.fmpq_mat(rows).solve(flint.fmpq_mat(len(sides), 1, sides)).entries())
"""

_Equation = dict[int, Any]


def solve_exactly(
    rows: Sequence[Mapping[int, int]], sides: Sequence[int]
) -> tuple[dict[int, int], int]:
    """Each unknown times a common denominator, and that denominator.

    A row gives the coefficients that are not 0. `ZeroDivisionError` means a singular system.
    """
    equations = {
        i: {**row, _SIDE: side} for i, (row, side) in enumerate(zip(rows, sides, strict=True))
    }
    pivots = _eliminate(equations)
    values = _solve_dense(list(equations.values()))
    for unknown, equation in reversed(pivots):
        known = sum(entry * values[other] for other, entry in equation.items() if other != _SIDE)
        values[unknown] = equation[_SIDE] - known
    scale = fmpz(1)
    for denominator in {value.q for value in values.values()}:
        scale *= denominator // denominator.gcd(scale)
    return {j: int(value.p * (scale // value.q)) for j, value in values.items()}, int(scale)


def _eliminate(equations: dict[int, _Equation]) -> list[tuple[int, _Equation]]:
    """Take pivot equations out. Each is divided by its pivot, and no longer lists that unknown."""
    users: dict[int, set[int]] = {}
    for number, equation in equations.items():
        for unknown in equation:
            users.setdefault(unknown, set()).add(number)
    entries = sum(map(len, equations.values()))
    heap = sorted((len(equation), number) for number, equation in equations.items())
    pivots = []
    while heap:
        length, number = heapq.heappop(heap)
        if len(equations.get(number, ())) != length:
            continue
        if length > _LEAST_DENSE_SIZE and entries > _DENSITY * len(equations) ** 2:
            break
        check_time()
        pivot = equations.pop(number)
        entries -= length
        for unknown in pivot:
            users[unknown].discard(number)
        if length == 1:
            raise ZeroDivisionError
        chosen = min(pivot.keys() - {_SIDE}, key=lambda unknown: len(users[unknown]))
        divisor = fmpq(pivot.pop(chosen))
        pivot = {unknown: entry / divisor for unknown, entry in pivot.items()}
        pivots.append((chosen, pivot))
        for other in users.pop(chosen):
            equation = equations[other]
            entries -= len(equation)
            factor = equation.pop(chosen)
            for unknown, entry in pivot.items():
                equation[unknown] = equation.get(unknown, 0) - factor * entry
                users[unknown].add(other)
                if unknown != _SIDE and not equation[unknown]:
                    del equation[unknown]
                    users[unknown].remove(other)
            entries += len(equation)
            heapq.heappush(heap, (len(equation), other))
    return pivots


def _solve_dense(equations: list[_Equation]) -> dict[int, Any]:
    unknowns = sorted({unknown for equation in equations for unknown in equation} - {_SIDE})
    size = len(equations)
    if len(unknowns) != size:
        raise ZeroDivisionError
    if not size:
        return {}
    check_time()
    entries = [equation.get(j, 0) for equation in equations for j in unknowns]
    sides = [equation[_SIDE] for equation in equations]
    bits = max(fmpq(entry).height_bits() for entry in entries[:: size + 1] + entries[:size])
    if size**3 * bits > _QUICK_WORK and seconds_left() < math.inf:
        return dict(zip(unknowns, _solve_apart(entries, sides), strict=True))
    solution = fmpq_mat(size, size, entries).solve(fmpq_mat(size, 1, sides))
    return dict(zip(unknowns, solution.entries(), strict=True))


def _solve_apart(entries: list[Any], sides: list[Any]) -> list[Any]:
    """FLINT holds the interpreter until it is done, so only a process of its own can be stopped."""
    rows = []
    for start in range(0, len(entries), len(sides)):
        check_time()
        rows.append(" ".join(map(str, map(fmpq, entries[start : start + len(sides)]))))
    text = "\n".join([*rows, " ".join(map(str, map(fmpq, sides)))])
    command = [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}\n{_SOLVING}"]
    try:
        done = subprocess.run(
            command,
            input=text,
            capture_output=True,
            text=True,
            timeout=min(seconds_left(), _LONGEST_WAIT),
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise OutOfTime from None
    if not done.stdout:
        raise ZeroDivisionError
    return list(map(fmpq, done.stdout.split()))
