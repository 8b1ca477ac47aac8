"""Reading typed derivations, ranked models and distributions."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from amplia.grammar import numbers
from amplia.grammar.kb import KbReader
from amplia.grammar.kb_formulas import DECLARATIONS, FORMULA_DESCRIPTIONS
from amplia.grammar.reader import described_as, offset_of
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.errors import InputError, Place
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Form, Statement
from amplia.logic.language.comparisons import Day
from amplia.logic.language.formula import TRUE, Formula, bottom_up, conjuncts
from amplia.logic.language.notation import fraction_text
from amplia.logic.remedies import Remedy
from amplia.logic.typed_proof import TypedProof, TypedStep

if TYPE_CHECKING:
    from lark import Token, Tree

_FRACTION = re.compile("[0-9]+/[0-9]+")
_CITED = re.compile(r"([0-9]{1,9})\.?(?:[-–]([0-9]{1,9}))?")
_BRACKETS = str.maketrans("", "", "()[]")
_PREMISE = ("PREMISE", "PREMISS", "PREM", "GIVEN", "ASSUMPTION", "HYPOTHESIS", "HYP")
# After a strict statement, this is its bound of 1, and no comparison of its last name.
_CERTAIN = re.compile(
    rf"[^\S\n]*(?:1(?:\.0*)?|0?[.,][0-9]+|100 ?%)[^\S\n]+[(\[]?(?:{'|'.join(_PREMISE)})", re.I
)
_JSON = re.compile(r"[\ufeff\s]*(?:\{|\[(?![0-9]+\.?\][^\S\n]*\S))")
# How `prove` opens a proof. For O and P that is a comment.
_VERDICT = re.compile(r"^[^#\n]*\bfollows?\s+in\s+system\s+\w+\.", re.M)
_TYPED = re.compile(r"^(?:[(\[]?[0-9]+[.):\]]|not entailed:)", re.M)
_SETTINGS = ("system", "rules")
_Reason = tuple[str, tuple[range, ...], str | None, Callable[[], Place]]
_Ends = tuple[Fraction, Fraction]
_A_STEP = "a step reads like '3. a => b & c  AND 1, 2'"


def is_json(text: str) -> bool:
    """Whether the text of a proof is a certificate, and not a typed proof."""
    return bool(_JSON.match(text))


class DerivationReader(KbReader):
    """Reads the text that `prove` prints for O and P, and that people type."""

    grammars: ClassVar = ("derivation", "formula", "tokens")
    descriptions: ClassVar = {
        **FORMULA_DESCRIPTIONS,
        **described_as("", "HEADING SETTING DEFINED _REJECTED RANK PROBABILITY"),
        **described_as("", "_P _GIVEN ENDS SOURCE [ :"),
        "STEP_NUMBER": "the number of a step",
        "JOINING": "a rule",
    }

    def __init__(self, source: Source, base: Base | None) -> None:
        super().__init__(source, base.attributes if base else {})
        self._base, self._proof = base, TypedProof()
        self._declarations: dict[int, Attribute] = {}  # By the offset of the step's number.
        self._sizes: dict[Formula, int] = {}
        self._total_size = 0

    def read(self) -> TypedProof:
        if _VERDICT.search(self.source.text) and not _TYPED.search(self.source.text):
            raise InputError(
                f"{self.source.name}: this proof is written for people, and only those of O and P "
                f"can be read back; {Remedy.WRITE_CERTIFICATE}"
            )
        tree = self.parse()
        for step in tree.find_data("step"):
            self._enter_declaration(*step.children)
        if self._base is None:
            self._infer_attributes(tree)
        self.build(tree)
        return self._proof

    @property
    def _known(self) -> Mapping[str, Attribute]:
        return self.attributes or {}

    def _enter_declaration(self, number: Any, stated: Any, _: object, reason: Any) -> None:
        """A premise that is one list of values declares them, unless the attribute has others."""
        node = (
            stated.children[0] if stated.data == "claim" and len(stated.children) == 1 else stated
        )
        if node.data not in DECLARATIONS or reason.children[0].upper() not in _PREMISE:
            return
        name, *values = node.children
        known = self._known.get(self.spelt(name))
        if known is None and self._base is None:
            self._declarations[offset_of(number)] = self.declare(node)
        elif isinstance(known, Categorical) and known.value_set == set(map(self.value, values)):
            self._declarations[offset_of(number)] = known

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

    def heading(self, token: Token) -> None:
        if self._proof.steps or self._proof.rejected:
            raise self.error(f"{_A_STEP}, and a remark starts with #", token)
        name, colon, _ = token.value.partition(":")
        # A misspelt setting must not pass for a heading, and so lift the limit that it sets.
        if colon and (near := get_close_matches(name.strip().casefold()[:40], _SETTINGS, 1, 0.8)):
            raise self.error(f"write '{near[0]}:' for a setting, or start a remark with #", token)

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

    def chance(self, event: Formula, condition: Formula | None) -> Statement:
        form: Form = "probability" if condition else "rate"
        return Statement("", Conditional(condition or TRUE, event), form=form)

    def interval(self, token: Token) -> _Ends:
        return self.number(numbers.interval, token)

    def reason(self, rule: Token, source: Token | None) -> _Reason:
        text, place = source.value.strip() if source else "", partial(self.place, offset_of(rule))
        if rule.upper() in _PREMISE:
            return "PREMISE", (), (text[1:-1] if text.startswith('"') else text) or None, place
        cited = []
        for word in text.removeprefix("+").translate(_BRACKETS).replace(",", " ").split():
            match = _CITED.fullmatch(word)
            if match is None or int(match[1]) > int(match[2] or match[1]):
                found = f"expected the number of a step, found '{word[:40]}'"
                raise self.error(found, source or rule)
            cited.append(range(int(match[1]), int(match[2] or match[1]) + 1))
        return rule.upper(), tuple(cited), None, place

    def step(
        self, token: Token, stated: Statement | Attribute, ends: _Ends | None, reason: _Reason
    ) -> None:
        said = self._declarations.get(offset_of(token), stated)
        statement = said if isinstance(said, Statement) else Statement.of_attribute("", said)
        if ends and ends[1] < 1 and (statement.strict or reason[0] != "PREMISE"):
            raise InputError("only a default that is a premise has an upper limit", reason[3]())
        if ends and not statement.strict:
            statement = replace(statement, lower=ends[0], upper=ends[1])
        number = int("".join(filter(str.isdigit, token.value)))
        self._proof.steps.append(TypedStep(number, statement, *reason))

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

    def start(self, *_: None) -> None:
        proof = self._proof
        kinds = [kind for kind in (proof.steps, proof.worlds, proof.distribution) if kind]
        if len(kinds) != 1 or bool(proof.steps) == bool(proof.rejected):
            raise InputError(
                f"{self.source.name}: expected numbered steps, or else a 'not entailed' line and "
                "worlds, each with a rank or each with a probability"
            )

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        if not before:
            return _A_STEP
        if token == "\n":
            return "a step ends in a rule, such as PREMISE or RW 1"
        return super().diagnosis(token, before)
