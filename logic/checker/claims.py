"""Confirming the whole claim of a certificate: base, query, system, verdict and bound."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from amplia.logic.base import Base, Conditional
from amplia.logic.checker.classical import Refuter, refute
from amplia.logic.checker.document import (
    HEADER,
    Document,
    fields,
    number,
    query_text,
    require,
    typed,
)
from amplia.logic.checker.rules import (
    O_RULES,
    P_RULES,
    DerivationChecker,
    Step,
    licensed_bound,
    step_error,
)
from amplia.logic.errors import CheckError
from amplia.logic.formula import Formula, TruthTable, World, disj
from amplia.logic.notation import brief, probability_text

FORMAT, VERSION = "amplia-certificate", 1
VERDICTS = ("not-entailed", "entailed")

# The systems for which each kind of evidence settles a "no" and a "yes", given that
# O ⊆ P ⊆ c ⊆ W and Z ⊆ W ⊆ lex ⊆ QC.
SETTLES = {
    "derivation": ((), ("o", "p", "c", "w", "lex")),
    "ranked-model": (("o", "p"), ()),
    "z-trace": (("z",), ("z", "w", "lex")),
    "classical": ((), ("qc",)),
    "world": (("qc", "c", "w", "lex"), ()),
}


@dataclass(frozen=True)
class Claim:
    """What the checker has confirmed."""

    base: Base
    query: Conditional
    system: str
    entailed: bool
    bound: Fraction | None

    def __str__(self) -> str:
        verdict = "follows" if self.entailed else "does not follow"
        bound = "" if self.bound is None else f", with the bound {probability_text(self.bound)}"
        assumed = ", which rests on assumptions" * (bool(bound) and self.system in ("z", "qc"))
        return f"{query_text(self.query)} {verdict} in system {self.system.upper()}{bound}{assumed}"


def check_certificate(
    value: object, base: Base | None = None, refuter: Refuter | None = None
) -> Claim:
    """Confirm a certificate, or raise `CheckError`. A `refuter` stands in for its refutations."""
    require(typed(value, dict, "a certificate").get("format") == FORMAT, "this is no certificate")
    json = fields(value, f"{HEADER} system verdict bound evidence refutations", "a certificate")
    version = typed(json["version"], int, "version")
    require(version == VERSION, "this release cannot read its version")
    document = Document(json, base)
    require(json["verdict"] in VERDICTS, "the verdict must be entailed or not-entailed")
    system, entailed = typed(json["system"], str, "system"), json["verdict"] == "entailed"
    kind = typed(typed(json["evidence"], dict, "evidence").get("kind"), str, "the evidence's kind")
    require(kind != "none", "the verdict is not certified: the checker has no evidence to confirm")
    settled = SETTLES.get(kind, ((), ()))[entailed]
    require(system in settled, "evidence of this kind cannot settle this verdict in this system")

    carried = typed(json["refutations"], list, "refutations")[::-1]
    refuter = refuter or (lambda _: typed(carried.pop() if carried else [], list, "a refutation"))
    checker = _Evidence(document, system, entailed, refuter)
    licensed = getattr(checker, kind.replace("-", "_"))(json["evidence"])
    require(not carried, "it carries a refutation that nothing needs")
    bound = licensed if system in ("o", "p", "z", "qc") else None
    require(_bound(json["bound"]) == bound, "the evidence licenses another bound")
    return Claim(document.base, document.query, system, entailed, bound)


def check_ranked_model(base: Base, query: Conditional, ranks: Sequence[Sequence[World]]) -> None:
    """Confirm that a ranking of worlds, most normal first, accepts the base and not the query."""
    table = TruthTable.of_worlds(world for rank in ranks for world in rank)
    ends: list[int] = []  # For each world, the number of worlds up to the end of its rank.
    for rank in ranks:
        ends += [len(ends) + len(rank)] * len(rank)

    def accepts(conditional: Conditional) -> bool:
        cases = table[conditional.antecedent]
        end = ends[(cases & -cases).bit_length() - 1] if cases else 0
        return not cases & ~table[conditional.consequent] & ((1 << end) - 1)

    for statement in base.statements:
        require(accepts(statement.conditional), f"the ranking rejects premise {statement.label}")
    require(not accepts(query), "the ranking accepts the query")


def assumptions(base: Base, query: Conditional, premises: Sequence[int]) -> list[str]:
    """The default assumptions on which a bound of Z or QC rests. Strict premises need none."""
    used = [base.statements[i].conditional for i in premises if not base.statements[i].strict]

    def side(formula: Formula) -> str:
        return f"({brief(formula)})" if "|" in brief(formula) else brief(formula)

    return [
        f"P({side(c.material)} | {side(query.antecedent)}) "
        f">= P({side(c.consequent)} | {side(c.antecedent)})"
        for c in used
    ]


def _bound(value: object) -> Fraction | None:
    return None if value is None else number(value, "a bound")


class _Evidence:
    """One method for each kind of evidence. It gives the bound that the evidence licenses."""

    def __init__(self, document: Document, system: str, entailed: bool, refuter: Refuter) -> None:
        self.document, self.refuter = document, refuter
        self.system, self.entailed = system, entailed
        self.base, self.query = document.base, document.query
        self.conditionals = [statement.conditional for statement in self.base.statements]

    def derivation(self, value: object) -> Fraction | None:
        steps = typed(fields(value, "kind steps", "a derivation")["steps"], list, "steps")
        rules = O_RULES if self.system == "o" else P_RULES
        checker = DerivationChecker(self.base, rules, self.refuter)
        reached = bound = None
        for line, entry in enumerate(steps, 1):
            step = self._step(line, entry)
            reached, bound = step.conclusion, checker.check(step)
            if _bound(entry["bound"]) != bound:
                raise step_error(step, "its premises license another bound")
        require(reached == self.query, f"the last step is not the query, {query_text(self.query)}")
        return bound

    def _step(self, line: int, value: object) -> Step:
        is_premise = typed(value, dict, "a step").get("rule") == "PREMISE"
        source = "label" if is_premise else "inputs"
        entry = fields(value, f"rule conclusion bound {source}", "a step")
        conclusion = self.document.conditional(entry["conclusion"])
        if is_premise:
            (premise,) = self.document.premises([entry["label"]])
            return Step(line, conclusion, "PREMISE", (), premise)
        inputs = tuple(typed(n, int, "an input") for n in typed(entry["inputs"], list, "inputs"))
        return Step(line, conclusion, typed(entry["rule"], str, "a rule"), inputs)

    def ranked_model(self, value: object) -> None:
        listed = typed(fields(value, "kind ranks", "a ranked model")["ranks"], list, "ranks")
        ranks = [list(map(self.document.world, typed(rank, list, "a rank"))) for rank in listed]
        check_ranked_model(self.base, self.query, ranks)

    def world(self, value: object) -> None:
        world = fields(value, "kind world", "a counter-world")["world"]
        self._witness(world, [self.query.falsified], range(len(self.conditionals)))

    def classical(self, value: object) -> Fraction | None:
        entry = fields(value, "kind premises assumptions", "a classical step")
        return self._classical_step(entry, range(len(self.conditionals)))

    def z_trace(self, value: object) -> Fraction | None:
        names = "kind ranks antecedent_rank world kept" + " premises assumptions" * self.entailed
        entry = fields(value, names, "a z-trace")
        kept_from = self._ranks(typed(entry["ranks"], list, "ranks"))
        # Worlds have a rank up to len(kept_from) - 1. Past that, there are none.
        is_infinite = entry["antecedent_rank"] is None
        rank = len(kept_from) if is_infinite else typed(entry["antecedent_rank"], int, "a rank")
        require(is_infinite or 0 <= rank < len(kept_from), "the antecedent's rank is out of range")
        kept = kept_from[-1 if is_infinite else rank]
        require(self.document.premises(entry["kept"]) == kept, "this rank keeps other premises")
        if rank:
            lower = [self.query.antecedent, *self._material(kept_from[rank - 1])]
            refute(lower, self.refuter, "the antecedent has a lower rank")
        if is_infinite:
            require(self.entailed and entry["world"] is None, "no world has infinite rank")
        else:
            shown = self.query.antecedent if self.entailed else self.query.falsified
            self._witness(entry["world"], [shown], kept)
        return self._classical_step(entry, kept) if self.entailed else None

    def _ranks(self, levels: list[Any]) -> list[list[int]]:
        """Confirm the z-partition. For each rank, and last for infinity, give what is kept."""
        kept_from = [list(range(len(self.conditionals)))]
        level: object
        for level in [*levels, []]:
            kept, ranked = kept_from[-1], set()
            for value in typed(level, list, "a rank"):
                entry = fields(value, "world tolerates", "a tolerating world")
                tolerated = self.document.premises(entry["tolerates"])
                verified = [self.conditionals[index].verified for index in tolerated]
                self._witness(entry["world"], verified, kept)
                ranked.update(tolerated)
            is_last = len(kept_from) > len(levels)
            require(is_last or ranked, "a rank is empty")
            require(ranked <= set(kept), "a premise has two ranks")
            kept_from.append([index for index in kept if index not in ranked])
            if rest := [self.conditionals[index].verified for index in kept_from[-1]]:
                complaint = f"another premise has rank {len(kept_from) - 2}"
                refute([disj(*rest), *self._material(kept)], self.refuter, complaint)
        return kept_from[:-1]

    def _classical_step(self, entry: dict[str, Any], kept: Sequence[int]) -> Fraction | None:
        used = self.document.premises(entry["premises"])
        require(set(used) <= set(kept), "the classical step uses a premise that is not kept")
        stated = entry["assumptions"] == assumptions(self.base, self.query, used)
        require(stated, "the bound rests on other assumptions than those stated")
        complaint = "the premises used do not entail the query"
        refute([self.query.falsified, *self._material(used)], self.refuter, complaint)
        return licensed_bound(self.base, used)

    def _material(self, premises: Sequence[int]) -> list[Formula]:
        return [self.conditionals[index].material for index in premises]

    def _witness(self, world: object, shown: list[Formula], kept: Sequence[int]) -> None:
        """Confirm that a world makes the formulas true and falsifies no kept premise."""
        table = TruthTable.of_worlds([self.document.world(world)])
        for formula in shown:
            if not table[formula]:
                raise CheckError(f"a world should make {brief(formula)} true, and does not")
        for index in kept:
            antecedent, consequent = self.conditionals[index].sides
            if table[antecedent] and not table[consequent]:
                raise CheckError(f"a world falsifies premise {self.base.statements[index].label}")
