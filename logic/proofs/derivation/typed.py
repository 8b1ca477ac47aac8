"""Putting a typed derivation or countermodel to the checker, as a certificate.

Nothing here is trusted. It finds what each step means, expands the derived rules, and says which
step the checker refuses.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, cast

from amplia.logic.checker.envelope import check_certificate
from amplia.logic.checker.errors import BadStep
from amplia.logic.checker.kinds.derivation import INPUTS, LineChecker
from amplia.logic.checker.table import system_name
from amplia.logic.checker.verdicts import VERDICT_FORMAT, VERDICTS, VerdictClaim
from amplia.logic.errors import CheckError, InputError, Place
from amplia.logic.language.base import Base
from amplia.logic.language.notation import number_json
from amplia.logic.proofs.derivation import uses
from amplia.logic.proofs.derivation.derived import (
    ALL_RULES,
    SYSTEM_RULES,
    no_such_rule,
    rule_name,
    rule_names,
)
from amplia.logic.proofs.derivation.evidence import Derivation, kernel_rules
from amplia.logic.proofs.derivation.expansion import Expansion, is_plain
from amplia.logic.proofs.derivation.graph import ProofGraph
from amplia.logic.proofs.derivation.typed_premises import TypedPremises, by_its_numbers
from amplia.logic.proofs.record import Json, Record, SolverRefuter
from amplia.logic.remedies import Remedy
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP
from amplia.logic.typed_proof import TypedProof, TypedStep

RuleNames = str | Iterable[str] | None


@dataclass(frozen=True)
class CheckedStep:
    """What the checker makes of one numbered step of a typed derivation."""

    number: int
    place: Place
    """Where its rule stands in the text."""
    cause: str | None
    """Why it is refused; None if it is accepted."""
    bound: Fraction | None = None
    """The bound that an accepted step's premises license."""

    @property
    def accepted(self) -> bool:
        """Whether the step follows by its rule, from steps that are accepted."""
        return self.cause is None


class WrongStep(CheckError):
    """The first step of a typed derivation that the checker refuses."""

    def __init__(self, rule: str, step: CheckedStep) -> None:
        super().__init__(f"step {step.number} ({rule[:80]}): {step.cause}", step.place)
        self.rule, self.step = rule, step

    def __reduce__(self) -> tuple[object, ...]:
        return WrongStep, (self.rule, self.step)


class Confirmation(NamedTuple):
    """What the checker has confirmed, and the certificate that was put to it."""

    claim: VerdictClaim
    certificate: Json


def check_typed(
    proof: TypedProof, base: Base | None, system: str | None, rules: RuleNames
) -> Confirmation:
    """Check a typed proof. The system and the rules that it names hold besides those given."""
    if proof.rejected is None:
        return TypedDerivation(proof, base, system, rules).confirmation()
    system, _ = _limits(proof, system, rules)
    if base is None:
        raise InputError(f"a countermodel is checked against a base; {Remedy.NAME_BASE}")
    base = base.covering(*proof.rejected.sides)
    record = Record(VERDICT_FORMAT, base, proof.rejected)
    if proof.distribution:
        cases = [{"world": record.world(w), "probability": p} for w, p in proof.distribution]
        return _confirmed(
            record, system or SystemO.name, {"kind": "distribution", "distribution": cases}
        )
    ranks = [list(map(record.world, proof.worlds[rank])) for rank in sorted(proof.worlds)]
    return _confirmed(record, system or SystemP.name, {"kind": "ranked-model", "ranks": ranks})


def _confirmed(
    record: Record, system: str, evidence: Json, bound: Fraction | None = None
) -> Confirmation:
    verdict = VERDICTS[evidence["kind"] == "derivation"]
    claim = {"system": system, "verdict": verdict, "bound": number_json(bound)}
    certificate, refuter = record.unchecked({**claim, "evidence": evidence}), SolverRefuter()
    confirmed = cast(
        VerdictClaim, check_certificate(certificate, [VERDICT_FORMAT], record.base, refuter)
    )
    return Confirmation(confirmed, certificate | {"refutations": refuter.refutations})


def _limits(
    proof: TypedProof, system: str | None, rules: RuleNames
) -> tuple[str | None, list[str]]:
    """The system that is named, if any, and the rules that every limit allows."""
    systems = [_system(*proof.settings["system"])] if "system" in proof.settings else []
    systems += [] if system is None else [_system(system)]
    limits = [SYSTEM_RULES[name] for name in systems]
    limits += [rule_names(*proof.settings["rules"])] if "rules" in proof.settings else []
    limits += [] if rules is None else [rule_names(rules)]
    allowed = [rule for rule in ALL_RULES if all(rule in limit for limit in limits)]
    return systems[-1] if systems else None, allowed


def _system(text: str, place: Place | None = None) -> str:
    try:
        if (name := system_name(text)) in SYSTEM_RULES:
            return name
    except InputError:
        pass
    raise InputError(f"a typed proof is in system O or P, not '{str(text)[:40]}'", place)


class TypedDerivation:
    """Typed steps, to be confirmed as a whole or marked one by one.

    P derives the rules of O, so a mixture of rules stays within P. Unless a system is named, the
    steps that rest on O's rules alone keep O's bound, whatever rules the other steps use.
    """

    def __init__(
        self, typed: TypedProof, base: Base | None, system: str | None, rules: RuleNames
    ) -> None:
        self._steps, self._premises = typed.steps, TypedPremises(typed, base)
        self.numbers = [step.number for step in typed.steps]
        named, self._allowed = _limits(typed, system, rules)
        self._of_o = [rule for rule in self._allowed if rule in SYSTEM_RULES[SystemO.name]]
        used = {rule_name(step.rule) for step in typed.steps}.intersection(ALL_RULES)
        if len(self._allowed) == len(ALL_RULES) and used <= set(self._of_o):
            self._allowed = self._of_o
        self._system = named or (SystemO.name if self._allowed == self._of_o else SystemP.name)
        self._in_o = self._resting_on_o() if self._system == SystemP.name and not named else {}

    def _resting_on_o(self) -> dict[int, TypedStep]:
        """By position, the steps for which O's rules suffice."""
        found, numbers, seen = dict[int, TypedStep](), set[int](), set[int]()
        for position, step in enumerate(self._steps):
            is_of_o = rule_name(step.rule) in ("PREMISE", *self._of_o) and step.number not in seen
            if is_of_o and all(number in numbers for span in step.cited for number in span):
                found[position] = step
                numbers.add(step.number)
            seen.add(step.number)
        return found

    def _whole(self) -> "_Elaboration":
        """All steps, without the bounds that are O's to confirm."""
        return _Elaboration(self._premises, self._system, self._allowed, self._steps, self._in_o)

    def _part_in_o(self) -> "_Elaboration":
        return _Elaboration(self._premises, SystemO.name, self._of_o, list(self._in_o.values()))

    def confirmation(self) -> Confirmation:
        """What the checker confirms. A `WrongStep` names the first step that it refuses."""
        try:
            whole = self._whole().confirmation()
            if self._in_o:
                in_o = self._part_in_o().confirmation()
                if len(self._steps) - 1 in self._in_o and in_o.claim.bound != whole.claim.bound:
                    return in_o
            return whole
        except CheckError:
            # The checker counts the steps of the expansion, and the reader those that were typed.
            for step, mark in zip(self._steps, self.marks(), strict=True):
                if mark.cause:
                    raise WrongStep(step.rule, mark) from None
            raise

    def marks(self) -> list[CheckedStep]:
        """Each step's acceptance or cause. One that cites a refused step is refused too."""
        return self._whole().marks(dict(zip(self._in_o, self._part_in_o().marks({}), strict=True)))

    def as_typed(self) -> Derivation:
        """A derivation that is confirmed, with the labels and the bounds that were typed."""
        elaboration = _Elaboration(self._premises, self._system, self._allowed, self._steps)
        for position, step in enumerate(self._steps):
            elaboration.add(position)
            elaboration.proof.steps[position + 1]["label"] = step.label
        return Derivation(elaboration.proof)


class _Elaboration:
    """Typed steps in one system, as a derivation and as its expansion. It is used once."""

    def __init__(
        self,
        premises: TypedPremises,
        system: str,
        allowed: Sequence[str],
        steps: Sequence[TypedStep],
        unbounded: Iterable[int] = (),
    ) -> None:
        self._premises, self._system, self._allowed = premises, system, allowed
        self._steps, self._unbounded = steps, set(unbounded)
        self._rules = kernel_rules(system, allowed)
        self.proof = ProofGraph(premises.base.as_defaults, system)
        self._expansion = Expansion(self.proof, self._rules)
        self._nodes: dict[int, int] = {}  # Of `proof`, by the number that was typed.

    def confirmation(self) -> Confirmation:
        for position in range(len(self._steps)):
            self.add(position)
        expanded = self._expansion.proof
        query, bound = expanded.conclusion(len(expanded)), expanded.bound(len(expanded))
        record = Record(VERDICT_FORMAT, self._premises.stated.covering(*query.sides), query)
        evidence = {"kind": "derivation", **expanded.json(record, self._rules)}
        return _confirmed(record, self._system, evidence, bound)

    def marks(self, known: dict[int, CheckedStep]) -> list[CheckedStep]:
        """A mark for each step. Those that are known, by position, stand."""
        checker = LineChecker(self._premises.base, self._system, self._rules, SolverRefuter())
        marks, refused, readings = [], set[int](), dict[int, str]()
        for position, step in enumerate(self._steps):
            cited = [number for span in step.cited for number in span[: len(self._steps)]]
            try:
                for number in cited:
                    BadStep.unless(
                        number not in refused, f"it rests on step {number}, which is refused"
                    )
                mark = CheckedStep(step.number, step.place(), None, self._put(position, checker))
            except CheckError as error:
                cause = "; ".join([error.message, *filter(None, map(readings.get, cited))])
                mark = CheckedStep(step.number, step.place(), cause)
            marks.append(mark if mark.cause else known.get(position, mark))
            if marks[-1].cause:
                refused.add(step.number)
            elif step.statement.reading == "contrary":
                readings[step.number] = by_its_numbers(step)
        return marks

    def _put(self, position: int, checker: LineChecker) -> Fraction | None:
        expanded = self._expansion.proof
        start = len(expanded)
        self.add(position)
        for number in range(start + 1, len(expanded) + 1):
            node = expanded.steps[number]
            if node["label"]:
                checker.premise(number, node["conclusion"], node["label"])
            else:
                checker.step(number, node["conclusion"], node["rule"], node["inputs"])
        return checker.bound(len(expanded), expanded.steps[len(expanded)]["at_least"])

    def add(self, position: int) -> None:
        """Append a step and its expansion, or refuse it."""
        step = self._steps[position]
        BadStep.unless(step.number not in self._nodes, "an earlier step has the same number")
        if step.rule == "PREMISE":
            index, said = self._premises.meant(step)
            node, plain = self.proof.premise(index, said.conditional), True
        else:
            said = step.statement
            node, plain = self._derived(step)
        self.proof.steps[node]["at_least"] = None if position in self._unbounded else said.lower
        self._expansion.expand(node, plain)
        self._nodes[step.number] = node

    def _derived(self, step: TypedStep) -> tuple[int, bool]:
        rule, conclusion = rule_name(step.rule), step.statement.conditional
        if rule not in ALL_RULES:
            raise CheckError(no_such_rule(rule))
        uses.require_allowed(rule, self._allowed)
        inputs = []
        for number in (number for span in step.cited for number in span):
            BadStep.unless(number != step.number, "a step cannot cite itself")
            BadStep.unless(
                number in self._nodes, f"it cites step {number}, and no such step is above it"
            )
            inputs.append(self._nodes[number])
            # Ranges could make a short line stand for millions of steps.
            BadStep.unless(
                len(inputs) <= 2 * len(self._nodes) + 2, "it cites steps again and again"
            )
        cited, given = uses.sorted_inputs(self.proof, rule, conclusion, inputs)
        node = self.proof.add(rule, conclusion, *cited, given=given)
        if rule == "RW" and not given and "RW+" not in self._allowed:
            return node, True
        if not (plain := is_plain(self.proof, node)):
            uses.require_allowed(f"{rule}+" if rule in INPUTS else rule, self._allowed)
            uses.require_fit(self.proof, node)
        return node, plain
