"""Derivations of polynomial size for whatever O or P entails."""

from amplia.logic.base import Conditional
from amplia.logic.formula import FALSE, TRUE, Formula, conj, opposite
from amplia.logic.proofs.lines import Line, Writer
from amplia.logic.proofs.semantics import Semantics, both, either


class Construction:
    """Builds one derivation of one query."""

    def __init__(self, writer: Writer, semantics: Semantics, query: Conditional) -> None:
        self.writer = writer
        self.entails, self.equivalent = semantics.entails, semantics.equivalent
        self.simplified = semantics.simplified
        self.query = query

    def in_p(self) -> Line:
        """Bring all premises under one antecedent, conjoin them, and specialise."""
        writer, (antecedent, consequent) = self.writer, self.query.sides
        premises = list(writer.premises.values())
        if not premises:
            return writer.rw(writer.ref(antecedent), consequent)
        cases = either(*(line.antecedent for line in premises))
        if self.equivalent(cases, antecedent) and all(
            self.entails(line.consequent, consequent) for line in premises
        ):
            by_cases = writer.disjoin("OR", [writer.rw(line, consequent) for line in premises])
            return writer.lle(by_cases, antecedent)

        is_widest = self.entails(cases, antecedent)
        wide = antecedent if is_widest else self.simplified(either(cases, antecedent))
        joined = writer.conjoin([self._widened(line, wide) for line in premises])
        narrowing = TRUE if is_widest else self.simplified(antecedent, wide)
        if not self.entails(joined.consequent, both(narrowing, consequent)):
            joined = writer.conjoin([joined, writer.ref(wide)])
        result = writer.rw(joined, consequent)
        if not is_widest:
            inputs = writer.rw(joined, narrowing), result
            result = writer.add("CM", both(wide, narrowing), consequent, *inputs)
        return writer.lle(result, antecedent)

    def _widened(self, line: Line, wide: Formula) -> Line:
        """From A => B, the line E => (A -> B) for an E that A implies."""
        writer = self.writer
        if self.entails(wide, line.antecedent):
            return writer.lle(line, wide)
        rest = self.simplified(both(wide, opposite(line.antecedent)))
        material = either(opposite(self.simplified(line.antecedent, wide)), line.consequent)
        cases = [writer.rw(line, material), writer.rw(writer.ref(rest), material)]
        return writer.lle(writer.disjoin("OR", cases), wide)

    def in_o(self, null: list[int], chosen: list[int]) -> Line:
        """Trim each chosen premise to its own share of the exceptions, and join the shares."""
        writer, (antecedent, consequent) = self.writer, self.query.sides
        nothing = self._all_null([writer.premises[index] for index in null])
        possible = opposite(nothing.antecedent)
        shares: list[Line] = []
        unclaimed = opposite(consequent)
        for index in chosen:
            line = writer.premises[index]
            trim = both(possible, antecedent, either(line.consequent, unclaimed))
            trim = self.simplified(trim, line.antecedent)
            unclaimed = both(unclaimed, opposite(line.conclusion.falsified))
            line = self._concluding(line, both(trim, consequent), nothing)
            shares.append(writer.add("VCM", both(line.antecedent, trim), consequent, line))
        covered = either(*(line.antecedent for line in shares))
        if not shares or not self.entails(antecedent, covered):
            rest = self.simplified(both(antecedent, opposite(covered))) if shares else antecedent
            shares.append(self._concluding(writer.ref(rest), consequent, nothing))
        return writer.lle(writer.disjoin("XOR", shares), antecedent)

    def _all_null(self, premises: list[Line]) -> Line:
        """The line N => false, where N is the disjunction of these premises' antecedents."""
        writer = self.writer
        nothing = writer.ref(FALSE)
        for line in premises:
            line = self._concluding(line, FALSE, nothing)
            if self.entails(nothing.antecedent, line.antecedent):
                nothing = line
                continue
            union = either(nothing.antecedent, line.antecedent)
            if not self.entails(line.antecedent, opposite(nothing.antecedent)):
                new = self.simplified(both(line.antecedent, opposite(nothing.antecedent)))
                line = self._null_part(new, line)
            nothing = writer.lle(writer.disjoin("XOR", [nothing, line]), union)
        return nothing

    def _concluding(self, line: Line, consequent: Formula, nothing: Line) -> Line:
        """From A => B, the line A => C, where A & B implies C outside the null worlds."""
        writer = self.writer
        if not self.entails(line.consequent, consequent):
            missing = self.simplified(consequent, line.consequent)
            if not self.entails(both(line.antecedent, opposite(missing)), nothing.antecedent):
                missing = opposite(both(line.consequent, opposite(missing)))
            null = self._null_part(both(line.antecedent, opposite(missing)), nothing)
            line = writer.add("WAND", line.antecedent, both(line.consequent, missing), line, null)
        return writer.rw(line, consequent)

    def _null_part(self, part: Formula, nothing: Line) -> Line:
        """From N => false, the line X => false for an X that implies N."""
        writer = self.writer
        if self.entails(part, FALSE):
            return writer.rw(writer.ref(part), FALSE)
        trim = self.simplified(part, nothing.antecedent)
        widened = writer.rw(nothing, conj(trim, FALSE))
        return writer.lle(writer.add("VCM", both(nothing.antecedent, trim), FALSE, widened), part)
