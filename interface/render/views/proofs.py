"""The evidence for a verdict, and a typed derivation, in each of their formats."""

from amplia.api.proofs.exercises import TypedResult
from amplia.api.proofs.proof import Proof
from amplia.logic.language.notation import KB
from amplia.logic.proofs.derivation.derived import SYSTEM_RULES
from amplia.render.proofs.blocks import Block, Exposition
from amplia.render.proofs.dot import as_dot
from amplia.render.proofs.latex import as_latex
from amplia.render.proofs.markup import as_html
from amplia.render.proofs.outline import evidence_blocks, outline, verdict_sentence
from amplia.render.proofs.plain import as_checkable_text, as_text
from amplia.render.proofs.steps import Steps
from amplia.render.proofs.trees import is_tree


class ProofView:
    def __init__(self, proof: Proof) -> None:
        self._proof, self._question = proof, proof.question

    def _outline(self, expand: bool) -> Exposition:
        evidence, caveats = self._proof.confirmed, self._proof.caveats()
        account = None if evidence else self._proof.own_account
        with self._question.reasoner.working():
            return outline(self._question, evidence, account, caveats, expand)

    def evidence_blocks(self) -> list[Block]:
        """The evidence alone, for a page that states the verdict itself."""
        with self._question.reasoner.working():
            return evidence_blocks(self._question, self._proof.confirmed, None, False)

    def written(self, expand: bool) -> str:
        if self._proof.certified and self._question.system in SYSTEM_RULES:
            return as_checkable_text(self._outline(expand), self._question)
        return as_text(self._outline(expand))

    def text(self) -> str:
        return self.written(False).rstrip()

    def html(self, style: str = "table", expand: bool = False) -> str:
        return as_html(self._outline(expand), is_tree(style))

    def latex(self, style: str, fragment: bool, arrow: str, expand: bool) -> str:
        return as_latex(self._outline(expand), is_tree(style), fragment, arrow)

    def dot(self, expand: bool) -> str:
        return as_dot(self._outline(expand))


class TypedView:
    def __init__(self, typed: TypedResult) -> None:
        self._typed = typed

    def latex(self, style: str, fragment: bool, arrow: str) -> str:
        derivation, claim = self._typed
        verdict = verdict_sentence(claim.query, claim.system, True, claim.bound, "guaranteed")
        notes: list[Block] = [[f"The base has no atom {KB.spell(n)}."] for n in claim.unknown_atoms]
        steps = Steps(derivation.as_typed(), dict(enumerate(derivation.numbers, 1)))
        return as_latex(Exposition(verdict, [*notes, steps]), is_tree(style), fragment, arrow)
