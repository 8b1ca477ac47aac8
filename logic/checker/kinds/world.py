"""A world that falsifies the query and no premise. Nothing is more normal, in any system."""

from amplia.logic.checker.fields import fields
from amplia.logic.checker.verdicts import Verdict


def confirm(verdict: Verdict, evidence: object) -> None:
    world = fields(evidence, "kind world", "a counter-world")["world"]
    verdict.witnesses([world], verdict.query.falsified, range(len(verdict.conditionals)))
