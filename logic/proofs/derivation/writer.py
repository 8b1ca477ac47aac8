"""Writing steps towards one query, each with just the strict premises that it needs."""

from collections.abc import Sequence

from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import FALSE, TRUE, Formula, atoms_of, opposite
from amplia.logic.proofs.derivation.derived import WITH_STRICT, counterexample
from amplia.logic.proofs.derivation.graph import ProofGraph
from amplia.logic.proofs.derivation.semantics import Semantics, Worlds
from amplia.logic.solving.support import Attempt, minimal

Sides = tuple[Formula, Formula]


class Writer:
    """Applies rules on trust. It judges formulas only in the worlds that no strict line rules out.

    Unless `with_strict`, a line `N => false` is a premise like any other.
    """

    def __init__(
        self,
        base: Base,
        system: str,
        premises: Sequence[int],
        query: Conditional,
        with_strict: bool = True,
    ) -> None:
        self.proof = ProofGraph(base, system)
        self.lines = {index: self.proof.premise(index) for index in premises}
        """The line of each premise, by its index."""
        statements = [base.statements[index] for index in premises]
        used = [side for s in statements if not s.declares for side in s.conditional.sides]
        used += query.sides
        null = {
            line: _ruled_out(statement, used)
            for line, statement in zip(self.lines.values(), statements, strict=True)
            if with_strict and statement.conditional.consequent is FALSE
        }
        self.defaults = [line for line in self.lines.values() if line not in null]
        declared = [s.conditional.antecedent for s in statements if s.declares and not with_strict]
        self.semantics = semantics = Semantics([*used, *null.values(), *declared])
        self.where, self.outside = semantics.where, semantics.outside
        self._strict = {line: self.outside(formula) for line, formula in null.items()}
        self.possible = semantics.common(list(self._strict.values()))

    def rule_out(self, line: int) -> None:
        """Take a derived line `N => false` for a strict premise from now on."""
        self._strict[line] = self.outside(self.sides(line)[0])
        self.possible &= self._strict[line]

    def sides(self, line: int) -> Sides:
        return self.proof.conclusion(line).sides

    def entails(self, condition: Formula, result: Formula) -> bool:
        return not self.possible & self.where(condition) & self.outside(result)

    def equivalent(self, left: Formula, right: Formula) -> bool:
        return self.entails(left, right) and self.entails(right, left)

    def simplified(self, formula: Formula, given: Formula = TRUE) -> Formula:
        """A formula that is no longer, and that agrees with this one where `given` holds."""
        return self.semantics.simplified(formula, self.possible & self.where(given))

    def step(self, rule: str, sides: Sides, *cited: int) -> int:
        """The line that a rule gives, citing strict lines where its side condition needs them."""
        if rule in ("RW", "LLE") and self.proof.steps[cited[0]]["rule"] == rule:
            cited = self.proof.cited(cited[0])
        given = []
        if rule in WITH_STRICT and self._strict:
            old = [self.proof.conclusion(line) for line in cited]
            failing = counterexample(rule, Conditional(*sides), old)
            given = self._ruling_out(self.semantics.common(list(map(self.where, failing))))
        return self.proof.derive(rule, sides, *cited, given=given)

    def rw(self, line: int, consequent: Formula) -> int:
        return self.step("RW", (self.sides(line)[0], consequent), line)

    def lle(self, line: int, antecedent: Formula) -> int:
        return self.step("LLE", (antecedent, self.sides(line)[1]), line)

    def certain(self, antecedent: Formula, consequent: Formula) -> int:
        """The line that needs no default."""
        is_reflexive = self.proof.shapes.same(antecedent, consequent)
        return self.step("REF" if is_reflexive else "SUP", (antecedent, consequent))

    def _ruling_out(self, worlds: Worlds) -> list[int]:
        def attempt(lines: list[int], _: list[int]) -> Attempt:
            left = self.semantics.common([worlds, *map(self._strict.__getitem__, lines)])
            return Attempt(not left, lines)

        return minimal(list(self._strict), attempt) if worlds else []


def _ruled_out(statement: Statement, used: list[Formula]) -> Formula:
    """The antecedent of a strict line. Of a declaration, only what bears on the formulas used."""
    if (attribute := statement.declares) is None:
        return statement.conditional.antecedent
    comparisons = filter(None, map(comparison_of, atoms_of(used)))
    made = frozenset(each for each in comparisons if each.attribute == attribute.name)
    if isinstance(attribute, Numeric):
        return opposite(Numeric(attribute.name, made, attribute.is_date).constraint)
    named = {each.value for each in made}
    # One of the other values stands for them all.
    other = next((value for value in attribute.values if value not in named), None)
    values = tuple(value for value in attribute.values if value in named or value == other)
    return opposite(Categorical(attribute.name, values).constraint)
