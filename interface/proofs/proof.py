"""The evidence for one answer, in every format."""

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

from amplia.logic.proofs.evidence import (
    Derivation,
    Question,
    RankedModel,
    certificate,
    find_evidence,
)
from amplia.logic.systems.system import Account
from amplia.proofs.dot import as_dot
from amplia.proofs.latex import as_latex
from amplia.proofs.outline import Outline
from amplia.proofs.plain import as_checkable_text, as_html, as_text

if TYPE_CHECKING:
    import networkx

    from amplia.answer import Answer


class Proof:
    """Why an answer is what it is. Get one from `answer.proof()`."""

    def __init__(self, answer: "Answer") -> None:
        reasoner, query = answer.reasoner, answer.query.conditional
        self._question = Question(reasoner, query, answer.system, answer.entailed, answer.support)
        self.evidence = find_evidence(self._question)

    @cached_property
    def account(self) -> Account | None:
        """The system's own explanation, with the premises given up, if it has one."""
        question = self._question
        with question.reasoner.working():
            return question.reasoner.system(question.system).account(question.query)

    @property
    def certified(self) -> bool:
        """Whether there is evidence that the checker can confirm."""
        return self.evidence is not None

    @property
    def graph(self) -> "networkx.DiGraph | None":
        """A derivation as a DAG of its steps; None for other evidence."""
        return self.evidence.graph if isinstance(self.evidence, Derivation) else None

    def certificate(self) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict."""
        reason = self.account.reason if not self.evidence and self.account else ""
        return certificate(self._question, self.evidence, reason)

    @cached_property
    def _outline(self) -> Outline:
        if self.evidence:
            self.certificate()  # Nothing is shown as evidence that the checker has not accepted.
        return Outline(self._question, self.evidence, self.account)

    def text(self) -> str:
        """Plain text. For O and P, `amplia.check` reads it back."""
        is_checkable = isinstance(self.evidence, Derivation | RankedModel)
        if is_checkable and self._question.system in ("o", "p"):
            return as_checkable_text(self._outline)
        return as_text(self._outline)

    def json(self) -> str:
        """The certificate as JSON text, with a line for each field."""
        fields = (f" {json.dumps(k)}: {json.dumps(v)}" for k, v in self.certificate().items())
        return "{\n" + ",\n".join(fields) + "\n}\n"

    def latex(self) -> str:
        """A LaTeX document."""
        return as_latex(self._outline)

    def dot(self) -> str:
        """A graph for Graphviz."""
        return as_dot(self._outline)

    def html(self) -> str:
        """A fragment of HTML."""
        return as_html(self._outline)

    _repr_html_ = html

    def __repr__(self) -> str:
        return self.text().rstrip()
