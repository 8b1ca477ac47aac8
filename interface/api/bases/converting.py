"""Rewriting a base for another tool, so that the tool reads it with the same meaning."""

import warnings

from amplia.api.core import BaseCore
from amplia.grammar.bases import SYNTAXES, syntax_named
from amplia.grammar.peer_printers import bracketed_defaults, write_infocf, write_klm, write_tweety
from amplia.grammar.printers import write_checked_kb
from amplia.logic.errors import AmpliaWarning, InputError

_WRITERS = {"kb": write_checked_kb, "cl": write_infocf, "klm": write_klm, "tweety": write_tweety}


def convert(kb: BaseCore, to: str) -> str:
    """The base as text in another syntax. What that syntax would misread is refused."""
    syntax = syntax_named(to)
    text = _WRITERS[syntax](kb.base)
    for note in _review(kb, syntax):
        warnings.warn(note, AmpliaWarning, stacklevel=3)
    return text


def _review(kb: BaseCore, syntax: str) -> list[str]:
    """Notes for the user of the other tool."""
    if syntax == "kb":
        return []
    statements, notes = kb.base.statements, []
    if any(each.label != str(position) for position, each in enumerate(statements, 1)):
        notes.append(f"{SYNTAXES[syntax]} syntax has no labels, so they are left out")
    if syntax == "klm":
        if labels := bracketed_defaults(kb.base):
            notes.append(f"the DEE tool drops brackets, so it misreads statement {labels[0]}")
    elif kb.base.has_numbers:
        if rate := next((each for each in statements if each.form == "rate"), None):
            notes.append(
                f"TweetyProject syntax does not mark base rates; amplia would read statement "
                f"{rate.label} of this file as a conditional on true"
            )
    elif infinite := kb.reasoner.partition.infinite:
        cause = f"statement {kb.reasoner.base.labels(infinite)[0]} has infinite rank"
        if syntax == "tweety":
            raise InputError(
                f"cannot convert this base: {cause}, as strict statements do, and TweetyProject "
                "takes such a base for inconsistent"
            )
        notes.append(f"{cause}, as strict statements do, so InfOCF needs weakly=True")
    return notes
