"""Reading the statements of the .kb language."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from amplia.grammar import numbers
from amplia.grammar.formulas import BaseReader
from amplia.grammar.kb_formulas import DECLARATIONS, FORMULA_DESCRIPTIONS, KbFormulaReader
from amplia.grammar.mistakes import IN_BRACKETS, NO_STRENGTH, misplaced_comparison
from amplia.grammar.reader import described_as, offset_of
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.errors import Place
from amplia.logic.language.attributes import Attribute, Numeric
from amplia.logic.language.base import Base, Conditional, Form, LabelPattern, Preference, Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import TRUE, Formula
from amplia.logic.language.notation import brief
from amplia.logic.remedies import Remedy

if TYPE_CHECKING:
    from lark import Token, Tree

    from amplia.grammar.trees import Feed

_REST_IS_BLANK = re.compile(r"[^\S\n]*[#\n]")
_LIMIT = re.compile(r"[^\S\n]*[<>≥≤]=?[^\S\n]*[^\s#]+")
_AT_LEAST, _TURNED = (">=", "≥"), str.maketrans("<>≤≥", "><≥≤")
_INNERMOST = re.compile(r"\([^()]*\)")
Numbers = tuple[Fraction, Fraction] | str | None
"""The ends of a statement's interval, or the column that is to supply them."""


class KbReader(KbFormulaReader, BaseReader):
    """The rules of kb.lark."""

    grammars: ClassVar[tuple[str, ...]] = ("kb", "formula", "tokens")
    descriptions: ClassVar = {
        **FORMULA_DESCRIPTIONS,
        **described_as("", "LABEL _P _GIVEN FIRST_LIMIT FLAG _STRENGTH _PREFER _INPUT _INCLUDE"),
        "PATTERN": "a label",
        "_ABOVE": "'>'",
        "INTERVAL": "an interval",
    }
    contextual: ClassVar = KbFormulaReader.contextual | {"_P", "_OR"}

    def __init__(self, source: Source, attributes: Mapping[str, Attribute] | None = None) -> None:
        super().__init__(source, attributes)
        self._probability_line: list[Token] | None = None
        self._has_bar = self._has_flag = False
        self._two_sided = 0
        self._facts: list[tuple[Formula, int]] = []
        self.declared_at: dict[str, Place] = {}
        self.preferences: list[Preference] = []
        """The `prefer` lines as written. Their tiers are filled in when all labels are known."""
        self.input_names: dict[str, Place] = {}

    def in_context(self, token: Token, feed: Feed) -> None:
        if token.type == "_P":
            self.open_probability()
        elif token.type != "_OR":
            super().in_context(token, feed)
        elif token == "|":
            token.type = self.bar(token)

    def open_probability(self) -> None:
        """Take the bracket that comes next for that of P(…)."""
        self._probability_line, self._has_bar = self.before, False

    def bar(self, token: Token) -> str:
        if self._probability_line is not self.before or self.depth != 1:
            return "_OR"
        if self._has_bar:
            message = "P(…) takes one bar, which means 'given'; put a disjunction in brackets"
            raise self.error(f"{message}, as in P((a | b) | c)", token)
        self._has_bar = True
        return "_GIVEN"

    def read(self) -> Any:
        return self.build(self.parse_declaring())

    def parse_declaring(self) -> Tree[Token]:
        """The syntax tree, with its declarations entered, which hold for all lines."""
        tree = self.parse()
        lines: list[Any] = tree.children
        for body in (line.children[1] for line in lines if line.data == "line"):
            node = body.children[0]
            if body.data in ("strict", "declaration") and node.data in DECLARATIONS:
                body.data, body.children = "declaration", [self._declare_once(node)]
        return tree

    def _declare_once(self, node: Any) -> Attribute:
        token = node.children[0]
        name = self.spelt(token)
        if name in (self.attributes or ()):
            first = self.declared_at.get(name)
            where = "in the base" if first is None else f"on {self.line_text(first)}"
            advice = f"; to narrow its values write true -> {token} in {{…}}"
            message = f"{token} is already declared {where}"
            raise self.error(message + advice if node.data == "membership" else message, token)
        self.declared_at[name] = self.token_place(token)
        return self.declare(node)

    def line_text(self, place: Place) -> str:
        """`line 3`, with the name of its file if that is another."""
        return f"line {place.line}" + (f" of {place.source}" * (place.source != self.source.name))

    def meaning(self, name: str, token: Token) -> Formula:
        is_number = isinstance((self.attributes or {}).get(name), Numeric)
        if is_number and (rest := _LIMIT.match(self.source.text, offset_of(token) + len(token))):
            raise self.error(f"{IN_BRACKETS}: ({token}{rest[0]})", token)
        return super().meaning(name, token)

    def comparison(self, name: Token, sign: Token, constant: Token) -> Formula:
        is_undeclared = self.attributes is not None and name.strip('"') not in self.attributes
        end = offset_of(constant) + len(constant)
        if is_undeclared and _REST_IS_BLANK.match(self.source.text, end):
            is_alone = not self.source.text[self.line_start : offset_of(name)].strip()
            if cause := misplaced_comparison(name, sign, constant, is_alone):
                raise self.error(cause, sign)
        return super().comparison(name, sign, constant)

    def declaration(self, attribute: Attribute) -> Statement:
        return replace(Statement.of_attribute("", attribute), line=self.line_number)

    def limit(self, sign: Token, token: Token) -> tuple[Fraction, Fraction]:
        if sign in ("<", ">"):
            message = f"a limit on a probability is written {sign}="
            raise self.error(f"{message}; {IN_BRACKETS}" if self._arrow_line else message, sign)
        value = self.number(numbers.probability, token)
        return (value, Fraction(1)) if sign in _AT_LEAST else (Fraction(0), value)

    def exactly(self, sign: Token, token: Token) -> Numbers:
        if sign != "=":
            raise self.error(f"expected =, >=, <= or in, found '{sign}'", sign)
        if token.type == "INTERVAL":
            return self.interval(token)
        value = self.number(numbers.probability, token)
        return value, value

    def interval(self, token: Token) -> Numbers:
        inside = token.value[1:-1].strip()
        if not inside.startswith("$"):
            return self.number(numbers.interval, token)
        column = self.number(numbers.column, token)
        return self.unquoted(token, f'"{column}"')

    def strength(self, token: Token) -> Token:
        return token

    def default(
        self, antecedent: Formula, consequent: Formula, given: Numbers, strength: Token | None
    ) -> Statement:
        premise = self._premise(Conditional(antecedent, consequent), given, "arrow")
        return self._strengthened(premise, strength)

    def probability(
        self, event: Formula, condition: Formula | None, given: Numbers, strength: Token | None
    ) -> Statement:
        if given is None:
            message = "P(…) needs its number, such as >= 0.9, = 0.2 or in [0.9, 0.95]"
            raise self.line_error(message, self.line_start)
        form: Form = "probability" if condition else "rate"
        premise = self._premise(Conditional(condition or TRUE, event), given, form)
        return self._strengthened(premise, strength)

    def _strengthened(self, premise: Statement, strength: Token | None) -> Statement:
        if strength is None:
            return premise
        if not strength.isdigit() or len(strength) > limits.NUMBER_LENGTH:
            raise self.error("a strength is a whole number that is not negative", strength)
        if premise.reading == "no default":
            raise self.error(NO_STRENGTH, strength)
        return replace(premise, strength=int(strength))

    def between(
        self,
        first: Token,
        event: Formula,
        condition: Formula | None,
        sign: Token | None,
        second: Token | None,
        flag: Token | None,
        strength: Token | None,
    ) -> Statement:
        number = first.rstrip("<>=≥≤")
        turned = first.update(value=first[len(number) :].translate(_TURNED))
        if turned in ("<", ">"):
            raise self.error(f"a limit on a probability is written {first[-1]}=", first)
        lower, upper = self.limit(turned, first.update(value=number))
        if sign and second:
            if (sign in _AT_LEAST) == (turned in _AT_LEAST) and sign not in ("<", ">"):
                raise self.error("the signs must point one way, as in 0.2 <= P(a) <= 0.4", sign)
            ends = self.limit(sign, second)
            lower, upper = max(lower, ends[0]), min(upper, ends[1])
            self._two_sided += 1
        if lower > upper:
            raise self.error("the interval is reversed: its lower end is above its upper", first)
        self._has_flag |= flag is not None
        return self.probability(event, condition, (lower, upper), strength)

    def _premise(self, conditional: Conditional, given: Numbers, form: Form) -> Statement:
        if isinstance(given, str):
            return Statement(
                self.new_label(), conditional, form=form, column=given, line=self.line_number
            )
        lower, upper = given or (None, None)
        return Statement(
            self.new_label(), conditional, lower, upper, form=form, line=self.line_number
        )

    def strict(self, formula: Formula) -> Statement:
        if formula.op not in ("implies", "iff"):
            self._facts.append((formula, self.line_start))
        return Statement.of_formula(formula, self.line_number, self.new_label())

    def line(self, label: Token | None, statement: Statement, end: Token) -> None:
        if self._facts and self._facts[-1][1] == self.line_start:
            self._refuse_bar_line(label, end)
        if label or len(end) > 1:
            own = self._label(label) if label else statement.label
            statement = replace(statement, label=own, comment=end[1:].strip())
        self.add(statement)
        self.pass_line(end)

    def _label(self, token: Token) -> str:
        text = token.value[:-1].rstrip()
        return self.unquoted(token, text) if text.startswith('"') else self.word(token, text, ".")

    def _refuse_bar_line(self, label: Token | None, end: Token) -> None:
        formula, start = self._facts[-1]
        after_label = start if label is None else offset_of(label) + len(label)
        text = self.source.text[after_label : offset_of(end)].strip().strip("\ufeff\u200b")
        if formula.op == "or" and text.startswith("(") and text.endswith(")"):
            raise self.line_error(
                "this line is ambiguous: (B|A) is a conditional in other syntaxes and a "
                "disjunction here; write A => B, or true -> B | A",
                start,
            )

    def tier(self, *tokens: Token) -> tuple[LabelPattern, ...]:
        return tuple(map(self._pattern, tokens))

    def _pattern(self, token: Token) -> LabelPattern:
        is_quoted = token.type == "QUOTED"
        text = (
            self.unquoted(token, token.value) if is_quoted else self.word(token, token.value, ".*")
        )
        return LabelPattern(text, "*" in text and not is_quoted, self.token_place(token))

    def preference(self, *tiers: tuple[LabelPattern, ...]) -> Preference:
        return Preference((), tiers)

    def inputs(self, *tokens: Token) -> None:
        for token in tokens:
            self.first_use.setdefault(name := self.spelt(token), offset_of(token))
            self.input_names.setdefault(name, self.token_place(token))

    def inclusion(self, token: Token) -> None:
        raise self.error(f"text without a file name cannot include; {Remedy.OPEN_FILE}", token)

    def directive(self, preference: Preference | None, end: Token) -> None:
        if preference:
            self.preferences.append(replace(preference, comment=end[1:].strip()))
        self.pass_line(end)

    def blank(self, end: Token) -> None:
        self.pass_line(end)

    def start(self, *_: None) -> None:
        pass

    def note_credal_network(self) -> None:
        """IBM's .lcn files read as .kb, but mean more there, and bind xor tighter than or."""
        name = self.source.name.lower()
        is_alike = self._two_sided == len(self.statements) > 0 and not name.endswith(".kb")
        if not (is_alike or self._has_flag or name.endswith(".lcn")):
            return
        for start in self.starts:
            line = self.source.text[start : self.source.text.index("\n", start)]
            if _mixes_or_with_xor(line.partition("#")[0]):
                message = "a logical credal network and .kb group 'or' with 'xor' differently"
                raise self.line_error(f"{message}; add brackets", start)
        self.notes.append(
            f"{self.source.name}: if this is a logical credal network, its independences are not "
            "assumed here, so intervals may be wider than the network's"
        )

    def refuse_titles(self, base: Base) -> None:
        """A lone name without quotes is more likely a title, unless it is used elsewhere."""
        lone = [(formula, start) for formula, start in self._facts if _is_plain_atom(formula)]
        for formula, start in lone:
            if len(base.mentions[formula.name]) == 1 and formula.name in self.named:
                raise self.line_error(
                    f"expected an arrow after '{formula}'; start a title with #, or write "
                    f"true -> {formula} if it holds in every case",
                    start,
                )

    def note_facts(self) -> None:
        """Point out that a line without an arrow does not describe one case."""
        if not self._facts:
            return
        formula, start = self._facts[0]
        place = str(self.line_place(start))
        if len(self._facts) > 1:
            place += f" and {len(self._facts) - 1} more"
        if _is_plain_atom(formula):
            effect = f"makes everything a {formula}"
        else:
            effect = f"makes {brief(formula)} true of everything"
        self.notes.append(
            f"{place}: a line without an arrow is strict, so this {effect}; to ask about one "
            f"case, leave it out and {Remedy.DESCRIBE_CASE}"
        )


def _is_plain_atom(formula: Formula) -> bool:
    return formula.op == "atom" and comparison_of(formula.name) is None


def _mixes_or_with_xor(line: str) -> bool:
    while "xor" in line and (groups := _INNERMOST.findall(line)):
        sides = (side for group in groups for side in group.split("|"))
        if any({"or", "xor"} <= set(re.findall(r"\w+", side)) for side in sides):
            return True
        line = _INNERMOST.sub(" ", line)
    return False
