"""Finding the ends of a tight interval.

`program` splits the premises into components. `component` solves one over the `cliques` of a
junction tree, or by generating `columns`. Both get an exact optimum from `probability.lp`,
and its proof from `pricing`.
"""
