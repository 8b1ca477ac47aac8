"""What every use of a base starts from: its statements, its names and its solvers."""

import warnings
from functools import lru_cache, partial
from importlib.util import find_spec

from amplia.grammar.bases import Reading
from amplia.grammar.queries import Query
from amplia.grammar.vocabulary import Vocabulary
from amplia.logic.concurrency import cached
from amplia.logic.errors import AmpliaWarning, InputError, Place
from amplia.logic.language.formula import Formula
from amplia.logic.reasoner import Reasoner
from amplia.logic.remedies import Remedy
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.qc import QuasiClassical

_MOST_REASONERS = 16


class BaseCore:
    """The part of a `KnowledgeBase` that the other modules here work with."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.base = reading.base
        self.syntax = reading.syntax
        """The syntax that was read: kb, cl, klm or tweety."""
        self.vocabulary = Vocabulary(reading)
        self.reasoner = Reasoner(reading.base)
        self._unfilled = next((s for s in self.base.statements if s.column is not None), None)
        self._covering = lru_cache(_MOST_REASONERS)(partial(Reasoner, whole=self.reasoner))
        if self.base.preferences and find_spec("pysat"):  # A mere checker may have no solver.
            _ = self.reasoner.partition  # It refuses a preference that contradicts specificity.

    def reasoner_for(self, *formulas: Formula) -> Reasoner:
        """A reasoner whose base also orders the thresholds that these formulas bring."""
        self.require_numbers()
        base = self.base.covering(*formulas)
        return self.reasoner if base is self.base else self._covering(base)

    def reasoner_asked(self, query: Query) -> Reasoner:
        """The same for a query, unless its verdict turns on a syntax that was left open."""
        if "~>" in query.text and self._cape_town_arrow and self._syntax_decides(query):
            raise InputError(
                "the base is ambiguous: => is a default in the .kb language, and strict for the "
                f"Cape Town tools, whose ~> the query has; {Remedy.CHOOSE_SYNTAX}",
                self._cape_town_arrow,
            )
        return self.reasoner_for(*query.conditional.sides)

    def require_numbers(self) -> None:
        """Refuse to answer from a base whose numbers a table has yet to supply."""
        if statement := self._unfilled:
            raise InputError(
                f"statement {statement.label} takes its number from the column "
                f"'{statement.column}'; {Remedy.SUPPLY_ROWS}"
            )

    def query(self, query: str | Query) -> Query:
        """Read a query in the base's names. An unknown atom gives a warning."""
        query = self.vocabulary.query(query)
        for note in query.notes:
            warnings.warn(note, AmpliaWarning, stacklevel=3)
        return query

    @cached
    def _cape_town_arrow(self) -> Place | None:
        return self.reading.cape_town_arrow()

    def _syntax_decides(self, query: Query) -> bool:
        """Read as strict, the base gives QC's verdict. Every system lies between O and QC."""
        entails = partial(self.reasoner.entails, query.conditional)
        return entails(QuasiClassical.name) and not entails(SystemO.name)
