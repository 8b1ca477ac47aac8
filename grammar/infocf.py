"""Reading the .cl and .clq files of InfOCF and CLKR, and Log4KR's propositional files."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from amplia.grammar import numbers
from amplia.grammar.declarations import resolved
from amplia.grammar.formulas import FormulaReader
from amplia.grammar.labels import implied_labels
from amplia.grammar.reader import described_as, offset_of
from amplia.grammar.source import Source
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute, Categorical
from amplia.logic.language.base import Base, Conditional, Form, Statement
from amplia.logic.language.comparisons import Comparison
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    atom,
    conj,
    conjuncts,
    implies,
    neg,
    opposite,
)
from amplia.logic.remedies import Remedy

if TYPE_CHECKING:
    from lark import Token

_CONSTANTS = {"Top": TRUE, "Bottom": FALSE}


def bar_statement(label: str, conditional: Conditional, line: int) -> Statement:
    """A conditional without a number. Syntaxes that lack strict statements write `(Bottom|A)`."""
    if conditional.consequent is not FALSE:
        return Statement(label, conditional, line=line)
    *condition, last = conjuncts(conditional.antecedent) or (TRUE,)
    return Statement.of_strict(label, implies(conj(*condition), opposite(last)), line)


class InfocfReader(FormulaReader):
    """The rules of infocf.lark."""

    grammars = ("infocf", "tokens")
    descriptions: ClassVar = {
        **described_as("a name", "NAME"),
        **described_as("", "DENIED INTERVAL ="),
        "_NOT": "'!'",
        "_AND": "','",
        "_OR": "';'",
        "_SIGNATURE": "'signature'",
        "_CONDITIONALS": "'conditionals'",
    }

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.declared: list[str] = []
        self.blocks: list[tuple[Token | None, tuple[Statement, ...]]] = []
        self._attributes: dict[str, Attribute] = {}
        self._declarations: list[Statement] = []

    def meaning(self, name: str, token: Token) -> Formula:
        return _CONSTANTS.get(name) or self._atom(name, token)

    def _atom(self, name: str, token: Token) -> Formula:
        try:
            return atom(resolved(name, self._attributes))
        except InputError as error:
            raise self.error(error.message, token) from None

    def denied(self, token: Token) -> Formula:
        name = token.update("NAME", token.value[2:-1])
        name.start_pos = offset_of(token) + 2
        return neg(self.name(name))

    def comparison(self, token: Token, value: Token) -> Formula:
        name = self.spelt(token)
        if name not in self._attributes and value in ("true", "false"):
            return self.name(token) if value == "true" else neg(self.name(token))
        if name not in self._attributes:
            message = f"the signature gives {name} no values; list them, as in {name}{{{value},…}}"
            raise self.error(message, token)
        return self._atom(Comparison(name, "=", self.spelt(value)).name, value)

    def variable(self, token: Token, *listed: Token) -> None:
        name, values = self.spelt(token), tuple(map(self.spelt, listed))
        if name in self._attributes or (values and name in self.declared):
            raise self.error(f"{name} is already declared", token)
        if len(set(values)) < len(values):
            raise self.error(f"a value of {name} is listed twice", token)
        if values:
            self._attributes[name] = attribute = Categorical(name, values)
            self._declarations.append(
                replace(Statement.of_attribute("", attribute), line=token.line)
            )
        elif name not in _CONSTANTS:
            self.declared.append(name)

    def signature(self, *_: None) -> None:
        pass

    def conditional(
        self,
        opening: Token,
        consequent: Formula,
        bar: Token | None,
        antecedent: Formula | None,
        closing: Token,
        number: Token | None,
    ) -> Statement:
        conditional = Conditional(antecedent or TRUE, consequent)
        if number is None:
            return bar_statement("", conditional, opening.line or 0)
        form: Form = "probability" if bar else "rate"
        lower, upper = self.number(numbers.interval, number)
        return Statement("", conditional, lower, upper, form=form, line=opening.line)

    def block(self, name: Token, *entries: Statement) -> None:
        self.blocks.append((name, entries))

    def start(self, *parts: Statement | None) -> None:
        if not self.blocks:
            self.blocks.append((None, tuple(part for part in parts if part)))

    def diagnosis(self, token: str, before: list[str]) -> str | None:
        if token.startswith("/*"):
            return "the comment has no closing */"
        if token.startswith("&") or [*before[-1:], token] == ["|", "|"]:
            return "in this syntax , is 'and' and ; is 'or'"
        return None

    def base(self, block: str | None) -> Base:
        """The base in the named block, which may go unnamed if it is the only one."""
        self.read()
        names = [str(name or "") for name, _ in self.blocks]
        listed = ", ".join(names)
        if block is None and len(names) > 1:
            message = f"the file has several blocks ({listed}); {Remedy.CHOOSE_BLOCK}"
            raise self.error(message, self.blocks[1][0] or 0)
        if block is not None and names.count(block) != 1:
            raise InputError(
                f"{self.source.name}: no single block is named '{block}'; it has {listed}"
            )
        entries = self.blocks[0 if block is None else names.index(block)][1]
        # Conditionals come first, so that each is labelled by its place in its block.
        stated = (*entries, *self._declarations)
        labels = implied_labels(stated)
        statements = (replace(s, label=label) for s, label in zip(stated, labels, strict=True))
        return Base(tuple(statements), tuple(self.declared))
