"""The trusted checker of verdicts. It imports the standard library and the language, and no search.

Read it in this order: `errors`, `fields`, `document` and `envelope` read a certificate; `classical`
and `cost_bound` confirm facts of logic; `verdicts` says what is claimed, and `kinds` has a module
for each kind of evidence that `table` allows; `pins` compares the claim with what its reader meant.
docs/certificates.md is the specification.
"""
