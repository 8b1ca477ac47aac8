"""The exact range of a conditional probability over all distributions that meet a base.

`search` finds it, `certificate` writes the evidence down for `probability.checker`, and
`formulas` gives it in terms of the premises' numbers. docs/bounds.md has the method.
"""
