"""Reasoning with uncertain conditionals: what follows, how probable it is, and why.

>>> import amplia
>>> kb = amplia.parse("bird => fly >= 0.9")
>>> kb.ask("bird => fly | swim", system="p").bound
Fraction(9, 10)
"""

from importlib import import_module

TYPE_CHECKING = False  # `typing` would delay the moment from which Ctrl-C is handled.
if TYPE_CHECKING:
    from amplia.api.bases.building import statement
    from amplia.api.bases.loading import load, load_queries, parse, parse_queries
    from amplia.api.data.learning import learn
    from amplia.api.knowledge import KnowledgeBase
    from amplia.api.proofs.checking import check, export_lean
    from amplia.api.proofs.exercises import check_folder, check_lines, typeset
    from amplia.api.proofs.postulates import postulate, postulate_table
    from amplia.api.proofs.soundness import Soundness
    from amplia.api.verdicts.answer import Answer
    from amplia.api.verdicts.answers import Answers
    from amplia.api.verdicts.report import Report
    from amplia.grammar.queries import Query
    from amplia.logic.deadline import time_limit
    from amplia.logic.errors import (
        AmpliaError,
        AmpliaWarning,
        CheckError,
        InputError,
        OutOfTime,
        Unsatisfiable,
    )
    from amplia.logic.language.base import Statement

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
    "Report",
    "Soundness",
    "Statement",
    "Unsatisfiable",
    "check",
    "check_folder",
    "check_lines",
    "export_lean",
    "learn",
    "load",
    "load_queries",
    "parse",
    "parse_queries",
    "postulate",
    "postulate_table",
    "statement",
    "time_limit",
    "typeset",
]

_HOMES = {
    "api.verdicts.answer": ("Answer",),
    "api.verdicts.answers": ("Answers",),
    "api.bases.building": ("statement",),
    "api.proofs.checking": ("check", "export_lean"),
    "api.proofs.exercises": ("check_folder", "check_lines", "typeset"),
    "api.proofs.postulates": ("postulate", "postulate_table"),
    "api.knowledge": ("KnowledgeBase",),
    "api.data.learning": ("learn",),
    "api.verdicts.report": ("Report",),
    "api.proofs.soundness": ("Soundness",),
    "api.bases.loading": ("load", "load_queries", "parse", "parse_queries"),
    "grammar.queries": ("Query",),
    "logic.language.base": ("Statement",),
    "logic.deadline": ("time_limit",),
    "logic.errors": (
        "AmpliaError",
        "AmpliaWarning",
        "CheckError",
        "InputError",
        "OutOfTime",
        "Unsatisfiable",
    ),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        """A name is imported when it is first used, so that a command loads only what it needs."""
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"amplia.{home}"), name))
        raise AttributeError(f"module 'amplia' has no attribute '{name}'")

    def __dir__():
        return [*globals(), *__all__]
