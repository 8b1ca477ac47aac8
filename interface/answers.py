"""The answers to queries, one by one and in batches."""

from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from amplia.files import PathLike, csv_text, write_whole
from amplia.grammar.queries import Query
from amplia.logic.errors import OutOfTime
from amplia.logic.notation import fraction_text, probability_text
from amplia.logic.reasoner import Reasoner
from amplia.logic.support import Support
from amplia.logic.systems import system_class
from amplia.tables import escape, html_table, text_table

if TYPE_CHECKING:
    from amplia.proof import Proof

_HEADER = ["query", "system", "follows", "bound", "status", "premises"]


class Answer:
    """What one system says about one query. The bound and the proof are computed when read."""

    def __init__(
        self, reasoner: Reasoner, query: Query, system: str, entailed: bool | None = None
    ) -> None:
        self.reasoner = reasoner
        self.query = query
        self.system = system
        self._entailed = entailed

    @classmethod
    def decide(cls, reasoner: Reasoner, query: Query, system: str, with_bound: bool) -> "Answer":
        """Find the verdict, and on request the bound."""
        answer = cls(reasoner, query, system, reasoner.entails(query.conditional, system))
        if with_bound:
            _ = answer.support, answer.inconsistent
        return answer

    @property
    def entailed(self) -> bool:
        """Whether the query follows. An unknown verdict raises `OutOfTime`: it is not a no."""
        if self._entailed is None:
            raise OutOfTime("the verdict is unknown, because the work was stopped")
        return self._entailed

    @property
    def verdict(self) -> str:
        """`entailed`, `not-entailed` or `unknown`."""
        return {True: "entailed", False: "not-entailed", None: "unknown"}[self._entailed]

    @cached_property
    def support(self) -> Support:
        """The bound, with the indices of its premises."""
        if not self._entailed:
            return Support([], None)
        return self.reasoner.support(self.query.conditional, self.system)

    @property
    def bound(self) -> Fraction | None:
        """The best licensed lower bound, if the query follows from premises with numbers."""
        return self.support.bound

    @property
    def premises(self) -> list[str]:
        """The labels of premises that suffice, none of them idle, and that give the bound."""
        return self.reasoner.base.labels(self.support.premises)

    @property
    def guaranteed(self) -> bool:
        """Whether the bound holds in every distribution that meets the premises."""
        return self.bound is not None and system_class(self.system).promise == "guaranteed"

    @property
    def inconsistent(self) -> bool:
        """Whether the answer was found in an inconsistent base, and so says little."""
        return self._entailed is not None and not self.reasoner.is_consistent

    @cached_property
    def _proof(self) -> "Proof":
        from amplia.proof import Proof

        return Proof(self)

    def proof(self) -> "Proof":
        """The evidence for the verdict: a derivation, a countermodel or an explanation."""
        return self._proof

    def certificate(self) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict, for `amplia.check`."""
        return self._proof.certificate()

    def to_dict(self) -> dict[str, Any]:
        """The answer as `ask --json` gives it."""
        flags = {"inconsistent": True} if self.inconsistent else {}
        return {
            "query": str(self.query),
            "system": self.system,
            "verdict": self.verdict,
            "bound": None if self.bound is None else fraction_text(self.bound),
            "premises": self.premises,
            **flags,
        }

    def cells(self) -> list[str]:
        """The answer as a row of a table."""
        system, bound = system_class(self.system), self.bound
        status = [system.promise] if bound is not None and system.promise else []
        return [
            str(self.query),
            system.title,
            {True: "yes", False: "no", None: "unknown"}[self._entailed],
            "" if bound is None else f">= {probability_text(bound)}",
            ", ".join(status + ["inconsistent base"] * self.inconsistent),
            ", ".join(self.premises),
        ]

    def __bool__(self) -> bool:
        return self.entailed

    def __repr__(self) -> str:
        query, system, follows, bound, status, premises = self.cells()
        details = [bound, status, premises and f"from {premises}"]
        return ", ".join(filter(None, [f"{query} in {system}: {follows}", *details]))

    def _repr_html_(self) -> str:
        return Answers([self])._repr_html_()


class Answers(list[Answer]):
    """A list of answers that prints as a table and goes to CSV and pandas."""

    stopped_by: BaseException | None = None
    """The `OutOfTime` or `KeyboardInterrupt` that left some verdicts unknown, if any."""

    def records(self) -> list[dict[str, Any]]:
        """One flat dict an answer: `pandas.DataFrame(answers.records())`."""
        return [
            {
                **answer.to_dict(),
                "premises": ", ".join(answer.premises),
                "decimal": None if answer.bound is None else float(answer.bound),
                "guaranteed": answer.guaranteed,
                "inconsistent": answer.inconsistent,
            }
            for answer in self
        ]

    def csv(self) -> str:
        """The records as CSV."""
        columns = [
            "query",
            "system",
            "verdict",
            "bound",
            "decimal",
            "guaranteed",
            "premises",
            "inconsistent",
        ]
        return csv_text(columns, ([row[name] for name in columns] for row in self.records()))

    def to_csv(self, path: PathLike) -> None:
        """Write the records to a CSV file."""
        write_whole(path, self.csv())

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The header and the rows, with each query named once."""
        rows = [answer.cells() for answer in self]
        for above, answer, row in zip(self, self[1:], rows[1:], strict=False):
            if above.query is answer.query:
                row[0] = ""
        return list(_HEADER), rows

    def legend(self) -> list[str]:
        """What the words in the status column mean."""
        bounded = {answer.guaranteed for answer in self if answer.bound is not None}
        lines = []
        if True in bounded:
            lines.append(
                "guaranteed: the bound holds in every distribution that meets the premises."
            )
        if False in bounded:
            lines.append("assumed: the bound rests on default assumptions, and can be false.")
        if any(answer.inconsistent for answer in self):
            lines.append(
                "inconsistent base: it entails everything by definition, in every system but O. "
                "`amplia rank` names the conflict."
            )
        return lines

    def __repr__(self) -> str:
        return "\n".join([text_table(*self.table()), "", *self.legend()]).rstrip()

    def _repr_html_(self) -> str:
        legend = "".join(f"<p>{escape(line)}</p>" for line in self.legend())
        return html_table(*self.table()) + legend
