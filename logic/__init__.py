"""Formulas, bases, the inference systems, their proofs and the checker."""
