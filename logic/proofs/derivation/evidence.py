"""A finished derivation, with its expansion into the paper's rules."""

from collections.abc import Collection
from typing import ClassVar

from amplia.logic.checker.kinds.derivation import INPUTS
from amplia.logic.concurrency import cached
from amplia.logic.proofs.derivation.derived import side_condition
from amplia.logic.proofs.derivation.expansion import Expansion, is_plain
from amplia.logic.proofs.derivation.graph import PAPER_RULES, ProofGraph
from amplia.logic.proofs.evidence import Question
from amplia.logic.proofs.record import Json, Record


class Derivation:
    """A derivation in O or P. `rules` are those to which a user has confined it, if any.

    Each step of its graph also has its `bound` and its `side_condition`.
    """

    kind: ClassVar = "derivation"

    def __init__(self, proof: ProofGraph, rules: Collection[str] | None = None) -> None:
        self.proof, self.rules = proof, rules
        self.system, self.graph = proof.system, proof.graph
        self._forms: dict[int, str] = {}
        for number, step in proof.steps.items():
            plain, rule = is_plain(proof, number), step["rule"]
            self._forms[number] = rule if plain or rule not in INPUTS else f"{rule}+"
            step["bound"] = proof.bound(number)
            step["side_condition"] = side_condition(proof, number, plain)

    @property
    def forms(self) -> set[str]:
        """The rules that it uses, as a list of the rules allowed would name them."""
        return set(self._forms.values()) - {"PREMISE"}

    @property
    def _kernel_rules(self) -> tuple[str, ...]:
        return kernel_rules(self.system, self.rules)

    def expanded_to(self, rules: Collection[str]) -> ProofGraph:
        """The same derivation, with each derived rule expanded that is not among these."""
        expansion, last = Expansion(self.proof, rules), len(self.proof)
        for number, form in self._forms.items():
            expansion.expand(
                number, form in rules or (form in INPUTS and form not in ("VCM", "AND"))
            )
        return expansion.proof.pruned(expansion.numbers[last], self.proof.conclusion(last))

    @cached
    def expansion(self) -> ProofGraph:
        """The same derivation under the paper's rules."""
        return self.expanded_to(self._kernel_rules)

    @cached
    def expanded(self) -> "Derivation":
        """The expansion as a derivation to show."""
        return Derivation(self.expansion, self.rules and self._kernel_rules)

    def json(self, question: Question, record: Record) -> Json:
        return self.expansion.json(record, self._kernel_rules)


def kernel_rules(system: str, allowed: Collection[str] | None) -> tuple[str, ...]:
    """The paper's rules that an expansion may use. A derived rule brings in those of its system."""
    usual = PAPER_RULES[system]
    if allowed is None:
        return usual
    has_derived = not set(allowed) <= set(INPUTS)
    brought = [*usual, *(rule.rstrip("+") for rule in allowed)] if has_derived else allowed
    return tuple(rule for rule in INPUTS if rule in brought)
