"""Reasoning with uncertain conditionals: what follows, how probable it is, and why.

>>> import amplia
>>> kb = amplia.parse("bird => fly >= 0.9")
>>> kb.ask("bird => fly | swim", system="p").bound
Fraction(9, 10)
"""

from amplia.answer import Answer
from amplia.answers import Answers
from amplia.checking import check
from amplia.grammar.queries import Query
from amplia.knowledge import KnowledgeBase, load, load_queries, parse, parse_queries
from amplia.logic.errors import (
    AmpliaError,
    AmpliaWarning,
    CheckError,
    InputError,
    OutOfTime,
    Unsatisfiable,
)

__all__ = [
    "AmpliaError",
    "AmpliaWarning",
    "Answer",
    "Answers",
    "CheckError",
    "InputError",
    "KnowledgeBase",
    "OutOfTime",
    "Query",
    "Unsatisfiable",
    "check",
    "load",
    "load_queries",
    "parse",
    "parse_queries",
]
