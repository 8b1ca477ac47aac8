"""Inherited intervals: the range of a query once the rules are carried over to its case.

The definition is this project's own; docs/inherited.md has it, and the method. `case` is the way
in. `premises` cuts the base and its assumptions down to what bears on the case, and `locality` to
what bears on one query. `programs` poses the rest to the tight engine. `conflicts` finds the
assumptions that cannot hold together, and `choices` settles those by the `order` of the rules.
"""
