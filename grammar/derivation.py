"""Reading typed derivations, ranked models and distributions."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from amplia.grammar import numbers
from amplia.grammar.kb_formulas import DECLARATIONS, FORMULA_DESCRIPTIONS, KbFormulaReader
from amplia.grammar.reader import described_as, offset_of
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.errors import InputError, Place
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.comparisons import Day
from amplia.logic.language.formula import Formula, World, bottom_up, conjuncts
from amplia.logic.language.notation import fraction_text

if TYPE_CHECKING:
    from lark import Token, Tree

_FRACTION = re.compile("[0-9]+/[0-9]+")
_CITED = re.compile(r"([0-9]{1,9})\.?(?:[-–]([0-9]{1,9}))?")
# After a strict statement, this is its bound of 1, and no comparison of its last name.
_CERTAIN = re.compile(r"[^\S\n]*(?:1(?:\.0*)?|0?[.,][0-9]+|100 ?%)[^\S\n]+[(\[]?premise", re.I)
_Reason = tuple[str, tuple[range, ...], str | None, Callable[[], Place]]
_Ends = tuple[Fraction, Fraction]


class TypedLine(NamedTuple):
    """A numbered line as it was typed. `label` is for a PREMISE, `cited` for the other rules."""

    number: int
    statement: Statement
    rule: str
    cited: tuple[range, ...]
    label: str | None
    place: Callable[[], Place]


@dataclass
class TypedProof:
    """Lines, or a rejected query with worlds. `settings` has the system and rules lines."""

    settings: dict[str, tuple[str, Place]] = field(default_factory=dict)
    lines: list[TypedLine] = field(default_factory=list)
    rejected: Conditional | None = None
    worlds: dict[int, list[World]] = field(default_factory=dict)
    distribution: list[tuple[World, str]] = field(default_factory=list)
    """Worlds, each with its probability as a fraction."""
    undeclared: list[Attribute] = field(default_factory=list)
    """Without a base, the attributes that no line declares, as their uses show them."""


class DerivationReader(KbFormulaReader):
    """Reads the text that `prove` prints for O and P, and that people type."""

    grammars: ClassVar = ("derivation", "formula", "tokens")
    descriptions: ClassVar = {
        **FORMULA_DESCRIPTIONS,
        **described_as("", "SETTING DEFINED _REJECTED RANK PROBABILITY ENDS SOURCE [ :"),
        "LINE_NUMBER": "the number of a line",
        "JOINING": "a rule",
    }

    def __init__(self, source: Source, base: Base | None) -> None:
        super().__init__(source, base.attributes if base else {})
        self._base, self._proof = base, TypedProof()
        self._declared: dict[int, Attribute] = {}  # By the offset of the line's number.
        self._sizes: dict[Formula, int] = {}
        self._total_size = 0

    def read(self) -> TypedProof:
        tree = self.parse()
        for step in tree.find_data("step"):
            self._enter_declaration(*step.children)
        if self._base is None:
            self._infer_attributes(tree)
        proof: TypedProof = self.build(tree)
        return proof

    @property
    def _known(self) -> Mapping[str, Attribute]:
        return self.attributes or {}

    def _enter_declaration(self, number: Any, stated: Any, _: object, reason: Any) -> None:
        """A premise that is one list of values declares them, unless the attribute has others."""
        node = (
            stated.children[0] if stated.data == "claim" and len(stated.children) == 1 else stated
        )
        if node.data not in DECLARATIONS or reason.children[0].upper() != "PREMISE":
            return
        name, *values = node.children
        known = self._known.get(self.spelt(name))
        if known is None and self._base is None:
            self._declared[offset_of(number)] = self.declare(node)
        elif isinstance(known, Categorical) and known.value_set == set(map(self.value, values)):
            self._declared[offset_of(number)] = known

    def _infer_attributes(self, tree: Tree[Token]) -> None:
        values: dict[str, dict[str, None]] = {}
        ordered = set()
        for node in tree.find_pred(lambda node: node.data in ("comparison", "membership")):
            tokens: list[Any] = node.children
            if (name := self.spelt(tokens[0])) not in self._known:
                listed = tokens[1 if node.data == "membership" else 2 :]
                values.setdefault(name, {}).update(dict.fromkeys(map(self.value, listed)))
                if tokens[1].type == "ORDER":
                    ordered.add(name)
        self._proof.undeclared = [
            Numeric(name, is_date=all(map(Day.of, used)))
            if name in ordered
            else Categorical(name, tuple(used))
            for name, used in values.items()
        ]
        self.attributes = {**self._known, **{each.name: each for each in self._proof.undeclared}}

    def compares(self, sign: Token) -> bool:
        is_bound = not self.depth and _CERTAIN.match(self.source.text, sign.end_pos or 0)
        return super().compares(sign) and (not is_bound or self.before[-1].value in self._known)

    def setting(self, token: Token) -> None:
        name, _, value = token.value.partition(":")
        name = name.strip().casefold()
        if name in self._proof.settings:
            raise self.error(f"there are two '{name}' lines", token)
        self._proof.settings[name] = value.strip(), self.place(token)

    def definition(self, token: Token, formula: Formula) -> None:
        name = token.value.removesuffix(":=").strip()
        in_base = self._base is not None and name in self._base.atoms
        if in_base or name in self.named or name in self.first_use or name in self._known:
            raise self.error(f"the name {name} is in use; a short name must be new", token)
        for node in bottom_up(formula, self._sizes):
            self._sizes[node] = 1 + len(node.name) + sum(self._sizes[part] for part in node.args)
        if self._sizes[formula] > limits.NAMED_FORMULA_SIZE:
            raise self.error(f"spelt out, {name} passes the limit of 1 MiB", token)
        self.named[name] = formula

    def name(self, token: Token) -> Formula:
        formula = super().name(token)
        # Names for names could make a short file stand for one that no memory holds.
        self._total_size += self._sizes.get(formula, 0) if formula.args else 0
        if self._total_size > limits.CERTIFICATE_BYTES:
            limit = limits.CERTIFICATE_BYTES // 2**20
            raise self.error(f"spelt out, the short names pass the limit of {limit} MiB", token)
        return formula

    def claim(self, first: Formula, second: Formula | None = None) -> Statement:
        return (
            Statement("", Conditional(first, second)) if second else Statement.of_strict("", first)
        )

    def limit(self, sign: Token, number: Token) -> _Ends:
        value = self.number(numbers.probability, number)
        if sign.value in ("<", ">"):
            raise self.error(f"a bound is written with {sign.value}=", sign)
        return (value, Fraction(1)) if sign.value in (">=", "≥") else (Fraction(0), value)

    def interval(self, token: Token) -> _Ends:
        return self.number(numbers.interval, token)

    def reason(self, rule: Token, source: Token | None) -> _Reason:
        text, place = source.value.strip() if source else "", partial(self.place, offset_of(rule))
        if rule.upper() == "PREMISE":
            return "PREMISE", (), (text[1:-1] if text.startswith('"') else text) or None, place
        cited = []
        for word in text.removeprefix("+").replace(",", " ").split():
            match = _CITED.fullmatch(word)
            if match is None or int(match[1]) > int(match[2] or match[1]):
                found = f"expected the number of a line, found '{word[:40]}'"
                raise self.error(found, source or rule)
            cited.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        return rule.upper(), tuple(cited), None, place

    def step(
        self, token: Token, stated: Statement | Attribute, ends: _Ends | None, reason: _Reason
    ) -> None:
        said = self._declared.get(offset_of(token), stated)
        statement = said if isinstance(said, Statement) else Statement.of_attribute("", said)
        if ends and ends[1] < 1 and (statement.strict or reason[0] != "PREMISE"):
            raise InputError("only a default that is a premise has an upper limit", reason[3]())
        if ends and not statement.strict:
            statement = replace(statement, lower=ends[0], upper=ends[1])
        self._proof.lines.append(
            TypedLine(int(token.rstrip("):").rstrip().rstrip(".")), statement, *reason)
        )

    def rejected(self, claim: Statement) -> None:
        if self._proof.rejected:
            raise InputError(f"{self.source.name}: there are two 'not entailed' lines")
        self._proof.rejected = claim.conditional

    def world(self, token: Token, formula: Formula) -> None:
        true = {part.name for part in conjuncts(formula) if part.op == "atom"}
        for part in conjuncts(formula):
            is_false_atom = part.op == "not" and part.args[0].op == "atom"
            if part.op != "atom" and (not is_false_atom or part.args[0].name in true):
                raise self.error("expected a world, such as bird & !fly", token, len(token) + 1)
        number = token.value[:-1].split(maxsplit=1)[1].strip()
        if token.type == "RANK":
            self._proof.worlds.setdefault(int(number), []).append(frozenset(true))
            return
        if not _FRACTION.fullmatch(number):  # A fraction may be longer than people's numbers are.
            number = fraction_text(self.number(lambda _: numbers.probability(number), token))
        self._proof.distribution.append((frozenset(true), number))

    def start(self, *_: None) -> TypedProof:
        proof = self._proof
        kinds = [kind for kind in (proof.lines, proof.worlds, proof.distribution) if kind]
        if len(kinds) != 1 or bool(proof.lines) == bool(proof.rejected):
            raise InputError(
                f"{self.source.name}: expected numbered steps, or else a 'not entailed' line and "
                "worlds, each with a rank or each with a probability"
            )
        return proof

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        if not before:
            return "a step reads like '3. a => b & c  AND 1, 2'; other evidence is checked as JSON"
        if token == "\n":
            return "a step ends in a rule, such as PREMISE or RW 1"
        return super().diagnosis(token, before)
