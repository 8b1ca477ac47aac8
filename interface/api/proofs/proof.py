"""The evidence for one answer, in every format."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from amplia.api.result import Result, view_of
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
from amplia.logic.systems.o import SystemO

if TYPE_CHECKING:
    import networkx

_FINDERS = ("amplia.logic.proofs", "amplia.probability.proofs")


class Proof(Result):
    """Why an answer is what it is. Get one from `answer.proof()`.

    >>> import amplia
    >>> proof = amplia.parse("a => b").ask("a => b | c").proof()
    >>> print(proof.text(), end="")  # doctest: +ELLIPSIS
    # a => b | c follows in system P.
    ...
    2.  a => b | c  RW 1       # since b -> b | c
    >>> proof.certified, proof.premises, proof.within("RW").search_failed
    (True, ['1'], False)
    """

    _view_name = "proofs:ProofView"

    def __init__(
        self,
        question: Question,
        caveats: Callable[[], Caveats],
        rules: tuple[str, ...] | None = None,
    ) -> None:
        self.caveats = caveats
        self._rules = rules if question.entailed else None
        self.evidence = _find_evidence(question, self._rules)
        if self._rules is not None and isinstance(self.evidence, Derivation):
            last = self.evidence.graph.nodes[len(self.evidence.graph)]
            support = Support(sorted(last["premises"]), last["bound"])
            question = replace(question, support=support)
        self.question = question

    def within(self, rules: str | Iterable[str]) -> "Proof":
        """A derivation by these rules alone. It is not `certified` if the search finds none.

        The search is not complete, so there may still be one. A no is the same under any rules.
        """
        system, names = self.question.system, rule_names(rules)
        if system not in SYSTEM_RULES:
            raise InputError("a set of rules applies to derivations, which are in system O or P")
        if system == SystemO.name and (
            foreign := [n for n in names if n not in SYSTEM_RULES[SystemO.name]]
        ):
            raise InputError(f"{foreign[0]} is no rule of system O")
        return Proof(self.question, self.caveats, names)

    @property
    def search_failed(self) -> bool:
        """Whether the query follows, but `within` found no derivation by its rules."""
        return self._rules is not None and not self.evidence

    @property
    def premises(self) -> list[str]:
        """The labels of the premises that a yes uses."""
        return self.question.base.labels(self.question.support.premises)

    @cached
    def own_account(self) -> Account | None:
        """The system's explanation, with the reasoner's positions."""
        question = self.question
        if self.search_failed:
            rules = self._rules or ()
            is_o = set(rules) <= set(SYSTEM_RULES[SystemO.name])
            is_hopeless = is_o and not question.reasoner.entails(question.query, SystemO.name)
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
        if (account := self.own_account) is None:
            return None
        reasoner = self.question.reasoner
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
        reason = self.own_account.reason if not self.evidence and self.own_account else ""
        return certificate(self.question, self.evidence, reason)

    @cached
    def confirmed(self) -> Evidence | None:
        """The evidence, once the checker has accepted it. Nothing else is shown as evidence."""
        if self.evidence:
            certificate(self.question, self.evidence, "", is_stored=False)
        return self.evidence

    def text(self, expand: bool = False) -> str:
        """Plain text. `amplia.check` reads back all evidence for O and P.

        With `expand`, a derivation has only the paper's rules, and other evidence is given in full.
        """
        return str(self._view.written(expand))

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
        return str(self._view.latex(style, fragment, arrow, expand))

    def lean(self) -> str:
        """A file of Lean 4 that states the verdict and its bound, and proves them.

        It covers O, P, Z and QC. For another system, or without evidence, it raises `InputError`.
        """
        return str(view_of("certificates:CertificateView", self.certificate()).lean())

    def dot(self, expand: bool = False) -> str:
        """A graph for Graphviz."""
        return str(self._view.dot(expand))

    def html(self, style: str = "table", expand: bool = False) -> str:
        """A fragment of HTML. A derivation is a `table` of its steps, or a `tree`."""
        return str(self._view.html(style, expand))


def _find_evidence(question: Question, rules: tuple[str, ...] | None) -> Evidence | None:
    """Evidence of the first kind that is registered for this verdict and can be found."""
    kinds = SYSTEMS[question.system].kinds(question.entailed)
    names = (f"{package}.{module_name(kind)}" for kind in kinds for package in _FINDERS)
    with question.reasoner.working():
        if rules is not None:
            return find_within(question, rules)
        found = (import_module(name).find(question) for name in names if find_spec(name))
        return next(filter(None, found), None)
