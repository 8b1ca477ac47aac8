"""The evidence for one answer, in every format."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from amplia.api.verdicts.worth import Caveats
from amplia.logic.checker.table import SYSTEMS, module_name
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.proofs.derivation import find_within
from amplia.logic.proofs.derivation.derived import SYSTEM_RULES, rule_names
from amplia.logic.proofs.derivation.evidence import Derivation
from amplia.logic.proofs.evidence import Evidence, Question, certificate
from amplia.logic.solving.support import Support
from amplia.logic.systems import Account
from amplia.render.proofs.dot import as_dot
from amplia.render.proofs.latex import as_latex
from amplia.render.proofs.markup import as_html
from amplia.render.proofs.outline import Outline
from amplia.render.proofs.plain import as_checkable_text, as_text
from amplia.render.proofs.trees import is_tree

if TYPE_CHECKING:
    import networkx

_FINDERS = ("amplia.logic.proofs", "amplia.probability.proofs")


class Proof:
    """Why an answer is what it is. Get one from `answer.proof()`."""

    def __init__(
        self,
        question: Question,
        caveats: Callable[[], Caveats],
        rules: tuple[str, ...] | None = None,
    ) -> None:
        self._question, self._caveats = question, caveats
        self._rules = rules if question.entailed else None
        self.evidence = _find_evidence(question, self._rules)
        if self._rules is not None and isinstance(self.evidence, Derivation):
            last = self.evidence.graph.nodes[len(self.evidence.graph)]
            support = Support(sorted(last["premises"]), last["bound"])
            self._question = replace(question, support=support)

    def within(self, rules: str | Iterable[str]) -> "Proof":
        """A derivation by these rules alone. It is not `certified` if the search finds none.

        The search is not complete, so there may still be one. A no is the same under any rules.
        """
        system, names = self._question.system, rule_names(rules)
        if system not in SYSTEM_RULES:
            raise InputError("a set of rules applies to derivations, which are in system O or P")
        if system == "o" and (foreign := [n for n in names if n not in SYSTEM_RULES["o"]]):
            raise InputError(f"{foreign[0]} is no rule of system O")
        return Proof(self._question, self._caveats, names)

    @property
    def search_failed(self) -> bool:
        """Whether the query follows, but `within` found no derivation by its rules."""
        return self._rules is not None and not self.evidence

    @property
    def premises(self) -> list[str]:
        """The labels of the premises that a yes uses."""
        return self._question.base.labels(self._question.support.premises)

    @cached
    def _account(self) -> Account | None:
        question = self._question
        if self.search_failed:
            rules = self._rules or ()
            is_o = set(rules) <= set(SYSTEM_RULES["o"])
            is_hopeless = is_o and not question.reasoner.entails(question.query, "o")
            return Account(
                f"The search found no derivation by {', '.join(rules) or 'no rule'}. There "
                + (
                    "is none: they are rules of O, where it does not follow."
                    if is_hopeless
                    else "may still be one."
                )
            )
        with question.reasoner.working():
            return question.reasoner.system(question.system).account(question.query)

    @property
    def account(self) -> Account | None:
        """The system's own explanation, if it has one. Its positions are in `kb.statements`."""
        if (account := self._account) is None:
            return None
        reasoner = self._question.reasoner
        stated = {s.label: position for position, s in enumerate(reasoner.stated.statements)}
        positions = [stated[statement.label] for statement in reasoner.base.statements]
        return replace(
            account,
            given_up=[positions[index] for index in account.given_up],
            penalties={positions[index]: cost for index, cost in account.penalties.items()},
        )

    @property
    def certified(self) -> bool:
        """Whether there is evidence that the checker can confirm."""
        return self.evidence is not None

    @property
    def graph(self) -> "networkx.DiGraph | None":
        """A derivation as a DAG of its numbered steps; None for other evidence.

        Nodes have `conclusion`, `rule`, `inputs`, `label`, `side_condition`, `premises`, `bound`.
        """
        return self.evidence.graph if isinstance(self.evidence, Derivation) else None

    def certificate(self) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict."""
        reason = self._account.reason if not self.evidence and self._account else ""
        return certificate(self._question, self.evidence, reason)

    @cached
    def _confirmed(self) -> Evidence | None:
        if self.evidence:
            # Nothing is shown as evidence that the checker has not accepted.
            certificate(self._question, self.evidence, "", is_stored=False)
        return self.evidence

    def _outline(self, expand: bool) -> Outline:
        account = None if self.evidence else self._account
        evidence, caveats = self._confirmed, self._caveats()
        with self._question.reasoner.working():
            return Outline(self._question, evidence, account, caveats, expand)

    def text(self, expand: bool = False) -> str:
        """Plain text. `amplia.check` reads back all evidence for O and P.

        With `expand`, a derivation has only the paper's rules, and other evidence is given in full.
        """
        if self.evidence and self._question.system in SYSTEM_RULES:
            return as_checkable_text(self._outline(expand))
        return as_text(self._outline(expand))

    def json(self) -> str:
        """The certificate as JSON text, with a line for each field."""
        fields = (f" {json.dumps(k)}: {json.dumps(v)}" for k, v in self.certificate().items())
        return "{\n" + ",\n".join(fields) + "\n}\n"

    def latex(
        self, style: str = "table", fragment: bool = False, arrow: str = "=>", expand: bool = False
    ) -> str:
        """A LaTeX document, or a fragment for one. The style is `table` or `tree` (bussproofs).

        The arrow is one of `=>`, `|~`, `~>` and `->`.
        """
        return as_latex(self._outline(expand), is_tree(style), fragment, arrow)

    def dot(self, expand: bool = False) -> str:
        """A graph for Graphviz."""
        return as_dot(self._outline(expand))

    def html(self, style: str = "table", expand: bool = False) -> str:
        """A fragment of HTML. A derivation is a `table` of its steps, or a `tree`."""
        return as_html(self._outline(expand), is_tree(style))

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        return self.text().rstrip()


def _find_evidence(question: Question, rules: tuple[str, ...] | None) -> Evidence | None:
    """Evidence of the first kind that is registered for this verdict and can be found."""
    kinds = SYSTEMS[question.system].kinds(question.entailed)
    names = (f"{package}.{module_name(kind)}" for kind in kinds for package in _FINDERS)
    with question.reasoner.working():
        if rules is not None:
            return find_within(question, rules)
        found = (import_module(name).find(question) for name in names if find_spec(name))
        return next(filter(None, found), None)
