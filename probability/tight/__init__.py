"""The exact range of a conditional probability over all distributions that meet a base.

`program` finds it, with `search` for the linear program over worlds. `certificate` writes the
evidence down, and `verify` confirms it with only `constraints`, `steps` and `ledger` beside it.
`symbolic` turns an optimal basis into a formula. docs/bounds.md has the method and the format.
"""
