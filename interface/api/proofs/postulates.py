"""Whether a system obeys a postulate, whatever the base."""

import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from amplia.api.knowledge import KnowledgeBase
from amplia.api.result import TableResult
from amplia.api.verdicts.answer import Answer
from amplia.grammar.bases import Reading
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.checker.table import QUERY_SYSTEM, system_names
from amplia.logic.checker.verdicts import reading_text
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.postulates.counterexamples import counterexample
from amplia.logic.postulates.decision import Postulate, Refutable, decidable_systems, decide

Queries = str | Query | Iterable[str | Query]


class _Standard(NamedTuple):
    premises: str
    conclusion: str
    unless: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()


_STANDARD = {
    "reflexivity": _Standard("", "a => a", (), ("ref", "id")),
    "left logical equivalence": _Standard("a <-> b; a => c", "b => c", (), ("lle",)),
    "right weakening": _Standard("a => b; b -> c", "a => c", (), ("rw",)),
    "cut": _Standard("a => b; a & b => c", "a => c", (), ("cc", "cautious cut")),
    "cautious monotony": _Standard("a => b; a => c", "a & b => c", (), ("cm",)),
    "and": _Standard("a => b; a => c", "a => b & c"),
    "or": _Standard("a => c; b => c", "a | b => c"),
    "loop": _Standard("a => b; b => c; c => a", "a => c"),
    "weak rational monotony": _Standard("true => b", "a => b", ("true => !a",), ("wrm",)),
    "rational contraposition": _Standard("a => b", "!b => !a", ("true => b",)),
    "negation rationality": _Standard("a => c", "a & !b => c", ("a & b => c",), ("nr",)),
    "disjunctive rationality": _Standard("a | b => c", "b => c", ("a => c",), ("dr",)),
    "rational monotony": _Standard("a => c", "a & b => c", ("a => !b",), ("rm",)),
    "monotony": _Standard("a => c", "a & b => c"),
    "transitivity": _Standard("a => b; b => c", "a => c"),
    "contraposition": _Standard("a => b", "!b => !a"),
    "conditional excluded middle": _Standard("", "a => !b", ("a => b",), ("cem",)),
}


class PostulateVerdict(TableResult):
    """Whether one system obeys a postulate. That is also its truth value."""

    _view_name = "postulates:VerdictView"

    def __init__(self, stated: Postulate, system: str) -> None:
        self.postulate, self.system = stated, system
        self.decision = decision = decide(stated, system)
        self.holds = not isinstance(decision, Refutable)
        """Whether every base obeys it."""
        found = (
            counterexample(stated, system, decision) if isinstance(decision, Refutable) else None
        )
        plain = tuple(name for name in stated.atoms if not comparison_of(name))
        self.base = (
            KnowledgeBase(Reading(Base(found.statements, plain), "kb", [])) if found else None
        )
        """A base that refutes it; None if it holds."""

    @property
    def answers(self) -> list[Answer]:
        """That base's verdicts on the premises, those that are rejected, and the conclusion.

        >>> import amplia
        >>> found = amplia.postulate("rational monotony", system="w")
        >>> [amplia.check(answer.certificate(), found.base).entailed for answer in found.answers]
        [True, False, False]
        """
        if self.base is None:
            return []
        asked = (*self.postulate.premises, *self.postulate.rejected)
        return [self.base.ask(Query.of(conditional), self.system) for conditional in asked]

    def counterexample(self) -> str | None:
        """That base as a .kb file, with a comment that says what it shows.

        >>> import amplia
        >>> print(amplia.postulate("monotony", system="p").counterexample(), end="")
        # In system P, this base gives a => c, but not a & b => c.
        a => c
        """
        return None if self.base is None else str(self._view.counterexample())

    def __bool__(self) -> bool:
        return self.holds


class PostulateVerdicts(TableResult, list[PostulateVerdict]):
    """The verdicts of several systems on one postulate."""

    _view_name = "postulates:VerdictsView"


class PostulateTable(TableResult):
    """The standard postulates against some systems."""

    _view_name = "postulates:StandardView"

    def __init__(self, systems: list[str]) -> None:
        self.systems = systems
        self.postulates = list(map(_named, _STANDARD))
        self.holds = {
            (stated.name, system): not isinstance(decide(stated, system), Refutable)
            for stated in self.postulates
            for system in systems
        }
        """By the names of the postulate and the system."""


def postulate(
    premises: object,
    conclusion: str | Query | None = None,
    unless: Queries = (),
    system: str | Iterable[str] = QUERY_SYSTEM,
    *,
    timeout: float | None = None,
) -> PostulateVerdict | PostulateVerdicts:
    """Whether each base that gives the premises gives the conclusion, unless it gives one of those.

    Without a conclusion, `premises` is the name of a standard postulate. One system gives one
    verdict; a list of systems, names between commas, or "all" gives a list of verdicts.

    >>> import amplia
    >>> amplia.postulate(["a => c"], "a & b => c", unless=["a => !b"], system="z").holds
    True
    >>> print(amplia.postulate("transitivity", system="z").base, end="")
    a => b
    b => c
    a => !c
    """
    systems = _systems(system)
    if conclusion is None and (unless or not isinstance(premises, str)):
        raise InputError(
            "give the postulate's conclusion, or the name of a standard postulate alone"
        )
    with time_limit(timeout):
        stated = (
            _named(str(premises)) if conclusion is None else _read(premises, conclusion, unless)
        )
        verdicts = PostulateVerdicts(PostulateVerdict(stated, name) for name in systems)
    return verdicts[0] if isinstance(system, str) and len(systems) == 1 else verdicts


def postulate_table(
    systems: str | Iterable[str] = "all", *, timeout: float | None = None
) -> PostulateTable:
    """Decide each standard postulate in each system.

    >>> import amplia
    >>> amplia.postulate_table("z,w").holds["rational monotony", "w"]
    False
    """
    with time_limit(timeout):
        return PostulateTable(_systems(systems))


def _systems(names: str | Iterable[str]) -> list[str]:
    is_all = isinstance(names, str) and names.strip().lower() == "all"
    if not (systems := decidable_systems() if is_all else system_names(names)):
        raise InputError("name at least one system")
    return systems


def _named(text: str) -> Postulate:
    spelt = " ".join(re.split(r"[\s_-]+", text.strip().lower())).replace("monotonicity", "monotony")
    for name, standard in _STANDARD.items():
        if spelt in (name, *standard.other_names):
            premises = list(filter(None, standard.premises.split("; ")))
            return replace(_read(premises, standard.conclusion, standard.unless), name=name)
    near = get_close_matches(spelt[:60], _STANDARD, 1)
    advice = f"the nearest name is '{near[0]}'" if near else f"there are {', '.join(_STANDARD)}"
    raise InputError(f"there is no conclusion, and no postulate is named '{text[:60]}'; {advice}")


def _read(premises: object, conclusion: str | Query, unless: Queries) -> Postulate:
    kb = premises if isinstance(premises, KnowledgeBase) else KnowledgeBase(premises)
    texts = [*([unless] if isinstance(unless, str | Query) else unless), conclusion]
    if len(kb.statements) + len(texts) > limits.POSTULATE_CONDITIONALS:
        raise InputError(f"a postulate has at most {limits.POSTULATE_CONDITIONALS} conditionals")
    accepted = []
    for statement in kb.statements:
        if (default := statement.as_default) is None:
            raise InputError(f"{reading_text(statement)}, and postulates speak only of defaults")
        accepted.append(default if default.strict else Statement("", default.conditional))
    # A conclusion may well have atoms of its own, so this is no place for the base's warning.
    rejected = (kb.vocabulary.query(text).conditional for text in texts)
    return Postulate(tuple(accepted), tuple(rejected))
