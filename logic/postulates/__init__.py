"""Postulates: whether every base obeys one in a system and, if not, a base that refutes it.

`decision` settles the question with no search over bases. `counterexamples` then finds a base that
a person would print, and `synthesis` supplies it with small ones for W and c.
"""
