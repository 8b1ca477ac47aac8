"""Finding the statement that a PREMISE step means. Without a base, those steps are the base."""

from dataclasses import replace
from fractions import Fraction

from amplia.logic.checker.document import query_text
from amplia.logic.checker.errors import BadStep
from amplia.logic.checker.kinds.derivation import Shapes
from amplia.logic.checker.verdicts import reading_text
from amplia.logic.concurrency import cached
from amplia.logic.errors import CheckError
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import probability_text
from amplia.logic.typed_proof import TypedProof, TypedStep


class TypedPremises:
    """The base of a typed derivation."""

    def __init__(self, proof: TypedProof, base: Base | None) -> None:
        self._shapes, self._is_given = Shapes(), base is not None
        self.stated = base or _base_of(proof)
        rules = (step.statement for step in proof.steps if not step.statement.declares)
        self.base = self.stated.covering(*(side for s in rules for side in s.conditional.sides))
        """The same, with the thresholds of every step in order."""
        self._indices = {s.label: i for i, s in enumerate(self.base.as_defaults.statements)}

    def meant(self, step: TypedStep) -> tuple[int, Statement]:
        """The premise's index among the defaults, and the default that the step says it is."""
        statement = self._statement(step)
        # P(B | A) >= 0.4 is no default alone, but may restate one of the base with a weaker bound.
        typed = replace(step.statement, form="arrow") if self._is_given else step.statement
        if (default := statement.as_default) is None and self._is_given:
            raise CheckError(reading_text(statement))
        if default is None or (said := typed.as_default) is None:
            raise CheckError(by_its_numbers(step))
        if said.declares:
            is_same = type(said.declares) is type(statement.declares) and statement.declares
            complaint = f"the base's premise is {default.text}"
            BadStep.unless(is_same and is_same.name == said.declares.name, complaint)
            said = default
        upper = default.upper or Fraction(1)
        complaint = f"this step lowers the base's upper limit of {probability_text(upper)}"
        BadStep.unless((said.upper or 1) >= upper, complaint)
        return self._indices[statement.label], said

    def _statement(self, step: TypedStep) -> Statement:
        said = step.statement
        if step.label is not None or not self._is_given:
            found = self.base.by_label.get(_label(step))
        elif said.declares:
            declarations = (s for s in self.base.statements if s.declares)
            found = next((s for s in declarations if s.text == said.text), None)
        else:
            found = self._by_shape.get(self._shapes.key((said.as_default or said).conditional))
        if found is None:
            missing = "such premise" if step.label is None else f"premise '{step.label[:80]}'"
            raise CheckError(f"the base has no {missing}")
        return found

    @cached
    def _by_shape(self) -> dict[tuple[Formula, Formula], Statement]:
        """The best statement for each default. One read otherwise is here to get the blame."""
        key = self._shapes.key
        found = {key(s.conditional): s for s in self.base.statements}
        defaults = self.base.as_defaults.statements
        for default in sorted(defaults, key=lambda s: (s.lower is not None, s.lower)):
            found[key(default.conditional)] = self.base.by_label[default.label]
        return found


def by_its_numbers(step: TypedStep) -> str:
    """What the numbers make of a step that is not the default which it looks like."""
    default = step.statement.as_default
    meant = "no default" if default is None else f"the default {query_text(default.conditional)}"
    return f"by its numbers, step {step.number} is {meant}"


def _label(step: TypedStep) -> str:
    return step.label or f"step {step.number}"


def _base_of(proof: TypedProof) -> Base:
    statements: dict[str, Statement] = {}
    declared = set()
    for step in proof.steps:
        attribute = step.statement.declares
        if step.rule == "PREMISE" and (attribute is None or attribute.name not in declared):
            statements.setdefault(_label(step), replace(step.statement, label=_label(step)))
            declared.add(attribute and attribute.name)
    for attribute in proof.undeclared:
        label = f"attribute {attribute.name}"
        statements.setdefault(label, Statement.of_attribute(label, attribute))
    return Base.of(statements.values())
