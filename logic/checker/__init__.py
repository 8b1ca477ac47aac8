"""The independent checker: standard library and data types only."""
