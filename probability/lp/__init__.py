"""The one way to pose a linear program: `program.LinearProgram`, with entries in integers.

`simplex.pivoted` solves a small one by exact pivots. `refinement.refined` solves any, with HiGHS as
its guide. Both give the same kind of exact `Vertex`. `floating` is the only module that calls
HiGHS; a search may use it for hints, and must confirm them exactly.

>>> from amplia.probability.lp.program import LinearProgram
>>> from amplia.probability.lp.simplex import pivoted
>>> x, y = {0: 2, 1: 1, 2: -1}, {0: -1, 1: 1}  # Maximise x, where 2x - y <= 0 and x + y <= 1.
>>> pivoted(LinearProgram(2, [x, y], equalities=())).objective
Fraction(1, 3)
"""
