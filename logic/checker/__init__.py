"""The trusted kernel. It imports the standard library and the data types, and no search code.

`document` reads a certificate, `classical` confirms facts of propositional logic, `rules` checks
derivations, and `claims` confirms what a certificate claims. docs/proofs.md has the format.
"""
