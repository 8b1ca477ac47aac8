"""The verdicts of O, P, Z and QC, with their bounds."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import reduce
from itertools import chain
from typing import Any

from amplia.logic.checker.fields import bound
from amplia.logic.checker.kinds.distribution import Distribution, check_loss
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.checker.verdicts import ConfirmedRanks, Verdict, falsified_in
from amplia.logic.language.base import Statement
from amplia.logic.language.formula import FALSE, Formula, compound
from amplia.render.lean.derivations import LeanDerivation
from amplia.render.lean.refutations import ClassicalFact, LeanRefutation, ReplayedDocument
from amplia.render.lean.terms import (
    DECIDE,
    LeanFile,
    as_default,
    falsified,
    listing,
    rational,
    store,
    verified,
)

_SUMS, _ASSUMED = "Sums of improbabilities", "Z and QC preserve the sum under assumptions"
_PRESERVATION = {
    "o": ["O preserves the least probability"],
    "p": [_SUMS, "P preserves the sum"],
    "z": [_SUMS, _ASSUMED],
    "qc": [_SUMS, _ASSUMED],
}
SYSTEMS_IN_LEAN = tuple(_PRESERVATION)


class LeanVerdict:
    """The claim is made first, and its proof afterwards."""

    def __init__(self, file: LeanFile, document: ReplayedDocument) -> None:
        json = document.json
        self._file, self._document, self._evidence = file, document, json["evidence"]
        self._verdict = Verdict(document, json["system"], json["verdict"] == "entailed")
        self._written = self._stated(self._verdict.base.by_label)
        """The statements that give the defaults, before their numbers are read."""
        self._system, self._bound = f"System{SYSTEMS[json['system']].title}", bound(json["bound"])
        self.sections = {"Derivations"} if json["system"] in ("o", "p") else set()
        """The sections of the prelude that the proof needs."""
        if self._verdict.entailed or json["system"] == "z":
            self.sections |= {"Refutations", *["Ranks"] * (json["system"] == "z")}
        if self._bound is not None or self._evidence["kind"] == "distribution":
            self.sections |= {"Distributions", *_PRESERVATION[json["system"]]}

    def claim(self) -> str:
        """The verdict, and what its bound promises."""
        file, verdict = self._file, self._verdict
        query = file.conditional(verdict.query)
        premises = "base priorities" if verdict.system == "z" else "base.defaults"
        if verdict.system == "z":
            file.declare(f"def priorities : Priorities := {self._priorities()}")
        claim = f"{'' if verdict.entailed else '¬'}{self._system} {premises} {query}"
        if self._bound is None:
            return claim
        admitted = "Meets base"
        if SYSTEMS[verdict.system].promise == "assumed":
            used = self._stated(self._evidence["premises"])
            assumed = listing(file.conditional(as_default(s)) for s in used if not s.strict)
            admitted = f"Assumes base {file.formula(verdict.query.antecedent)} {assumed}"
        return f"{claim} ∧\n  Guarantees ({admitted}) {query} {rational(self._bound)}"

    def proof(self) -> str:
        """A term that proves the claim."""
        proof: str = getattr(self, f"_{self._evidence['kind'].replace('-', '_')}")(self._evidence)
        return proof

    def _derivation(self, evidence: dict[str, Any]) -> str:
        derivation = LeanDerivation(self._file, self._document, self._system)
        last = derivation.declare(self._premises(derivation.labels))
        return self._bounded(f"{last}.mono {DECIDE}", last)

    def _ranked_model(self, evidence: dict[str, Any]) -> str:
        ranks = listing(listing(map(self._file.world, rank)) for rank in evidence["ranks"])
        proof = f"SystemP.refuted {ranks} {DECIDE}"
        return proof if self._verdict.system == "p" else f"SystemO.refuted_by_P ({proof})"

    def _distribution(self, evidence: dict[str, Any]) -> str:
        cases = evidence["distribution"]
        found = Distribution.read(self._document, cases)
        least, _ = check_loss(self._verdict.base, self._verdict.query, found)
        return f"SystemO.refuted {self._file.sample(cases)} {rational(least)} {DECIDE}"

    def _world(self, evidence: dict[str, Any]) -> str:
        return f"SystemQC.refuted {self._file.world(evidence['world'])} {DECIDE}"

    def _classical(self, evidence: dict[str, Any]) -> str:
        step = self._classical_step(evidence)
        return self._bounded(f"{step}.mono {DECIDE}", step)

    def _classical_step(self, evidence: dict[str, Any]) -> str:
        verdict, used = self._verdict, self._verdict.premises(evidence["premises"])
        self._premises(evidence["premises"])
        fact = self._document.fact(verdict.query.falsified, *verdict.material(used))
        refutation = self._refutation(falsified(verdict.query), used, fact)
        query = self._file.conditional(verdict.query)
        claim = f"SystemQC (conditionals premises) {query}"
        return self._file.theorem("step", claim, f"Refutation.entails {refutation} {DECIDE}")

    def _priorities(self) -> str:
        base = self._verdict.base
        positions = {s.label: str(n) for n, s in enumerate(self._document.base.statements)}
        strengths = [f"({positions[s.label]}, {s.strength})" for s in base.statements if s.strength]

        def side(indices: list[int]) -> str:
            return listing(positions[label] for label in base.labels(indices))

        preferences = [f"({side(higher)}, {side(lower)})" for higher, lower in base.preferred_pairs]
        fields = {"strengths": strengths, "preferences": preferences}
        return f"{{{', '.join(f'{name} := {listing(x)}' for name, x in fields.items() if x)}}}"

    def _ranking(self, given: list[list[dict[str, Any]]]) -> tuple[str, ConfirmedRanks, list[int]]:
        """The theorem that the ranks are right, the levels, and the ranks that a world can have.

        A certificate numbers its levels 0, 1, 2 and so on, while strengths leave gaps in the ranks.
        """
        file, verdict, base = self._file, self._verdict, self._verdict.base
        ranks, entries = verdict.ranks(given), list(chain(*given))
        below: defaultdict[int, list[int]] = defaultdict(list)
        for higher, lower in base.preferred_pairs:
            for index in higher:
                below[index] += lower
        numbers, heights, worlds = dict[int, int](), dict[int, int](), []
        falsifying = falsified_in(base, [entry["world"] for entry in entries])
        for entry, broken in zip(entries, falsifying, strict=True):
            height = max((numbers[index] + 1 for index in broken), default=0)
            worlds.append(f"⟨{height}, {file.world(entry['world'])}⟩")
            for index in verdict.premises(entry["tolerates"]):
                preferred = max((numbers[other] + 1 for other in below[index]), default=0)
                numbers[index] = max(height + base.statements[index].strength, preferred)
                heights[index] = height if numbers[index] > preferred else 0
        floors = [0, *(numbers[level[0]] + 1 for level in ranks.levels)]
        by_label = {base.statements[index].label: number for index, number in numbers.items()}
        each = [str(by_label.get(s.label, floors[-1])) for s in self._document.base.statements]
        ranking = f"⟨base, priorities, {floors[-1]}, {store(each or ['0'])}⟩"
        file.declare(f"noncomputable def ranking : Ranking :=\n  {ranking}")

        # Each level does not tolerate the premises whose witness is one rank above it.
        levels = [(floor - 1, [i for i in heights if heights[i] == floor]) for floor in floors[1:]]
        refutations = []
        for level, (rank, opposed) in enumerate([*levels, (floors[-1], ranks.infinite)]):
            if opposed:
                # Version 1 has a question for each level, and later versions one for all.
                fact = self._document.asked[min(level, len(self._document.asked) - 1)]
                refutation = self._intolerance(opposed, ranks.kept(level), fact)
                refutations.append(f"⟨{rank}, {refutation}⟩")
        # Lean's kernel frees its memory only between one decision and the next.
        fits = ", ".join([DECIDE] * 4)
        proof = f"ranking.isRight {listing(worlds)}\n    {listing(refutations)}\n    ⟨{fits}⟩"
        return file.theorem("fact", "ranking.IsRight", proof), ranks, floors

    def _z_trace(self, evidence: dict[str, Any]) -> str:
        file, verdict = self._file, self._verdict
        right, ranks, floors = self._ranking(evidence["ranks"])
        top = len(ranks.levels)
        rank = top + 1 if evidence["antecedent_rank"] is None else evidence["antecedent_rank"]
        antecedent, lower = verdict.query.antecedent, ".none"
        if rank:
            kept = ranks.kept(rank - 1)
            fact = self._document.fact(antecedent, *verdict.material(kept))
            if not verdict.entailed:
                lower = f"(.some {self._refutation(antecedent, kept, fact)})"
        if not verdict.entailed:
            return f"{right}.no {floors[rank]} {file.world(evidence['world'])} {lower} {DECIDE}"
        step = self._classical_step(evidence)
        world = file.world(evidence["world"]) if rank < top else "(.of 0 [] [])"
        return self._bounded(f"{right}.yes {step} {floors[min(rank, top)]} {world} {DECIDE}", step)

    def _intolerance(self, opposed: list[int], kept: list[int], fact: ClassicalFact) -> str:
        """That no world verifies one of the opposed premises, and falsifies none that is kept."""
        cases = [verified(as_default(self._written[index])) for index in sorted(opposed)]
        some = reduce(lambda rest, case: compound("or", (case, rest)), reversed(cases), FALSE)
        return self._refutation(some, kept, fact, opposed)

    def _refutation(
        self, formula: Formula, kept: list[int], fact: ClassicalFact, opposed: Iterable[int] = ()
    ) -> str:
        """That a kept premise is falsified wherever the formula is true."""
        written, read = self._written, self._verdict.conditionals
        given = (as_default(written[index]).material for index in sorted(kept))
        refutation = LeanRefutation(self._file, [formula, *given])
        for index in kept:
            refutation.explain(written[index])
            refutation.derive([refutation.literal(read[index].material)])
        for index in opposed:
            refutation.equate(verified(as_default(written[index])), read[index].verified)
        refutation.apply(fact)
        return refutation.text()

    def _stated(self, labels: Collection[str | None]) -> list[Statement]:
        """The statements with these labels, in the order of the base."""
        wanted = set(labels)
        return [s for s in self._document.base.statements if s.label in wanted]

    def _premises(self, labels: Collection[str | None]) -> list[Statement]:
        """Declare the premises that are used, each with its lower limit."""
        used, defaults = self._stated(labels), self._verdict.base.by_label
        limits = listing(
            f"⟨{self._file.conditional(as_default(s))}, {rational(defaults[s.label].lower or 0)}⟩"
            for s in used
        )
        self._file.declare(f"noncomputable def premises : List Limit :=\n  {limits}")
        return used

    def _bounded(self, verdict: str, step: str) -> str:
        return verdict if self._bound is None else f"⟨{verdict}, {step}.bound {DECIDE}⟩"
