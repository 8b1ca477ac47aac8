"""Writing a base for InfOCF, the Cape Town tools and TweetyProject, as their parsers accept it."""

import re

from amplia.grammar.tweety import NAME_SIGNS, foreign_constant
from amplia.logic import limits
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, bottom_up, compound, conj, disj, opposite
from amplia.logic.language.notation import Notation, decimal_text, is_word

_INFOCF_NAME = re.compile(r"(?!(?:Top|Bottom|signature|conditionals)$)[A-Za-z][A-Za-z0-9_-]*")
_TWEETY_NAME = re.compile(r"(?:[^-.#'+/@$][#'+/@$]*[-.]?)+(?<![-.])")


def _spell_infocf(name: str) -> str:
    if not _INFOCF_NAME.fullmatch(name):
        raise InputError(f"InfOCF syntax cannot express the name '{name}'; rename it")
    return name


def _spell_tweety(name: str) -> str:
    letters = "".join(char for char in name if char not in NAME_SIGNS)
    if not _TWEETY_NAME.fullmatch(name) or not is_word(letters) or foreign_constant(name):
        raise InputError(f"this syntax cannot express the name '{name}'; rename it")
    return name


_INFOCF = Notation(
    {"true": "Top", "false": "Bottom", "not": "!", "and": ",", "or": ";"}, _spell_infocf
)
_TWEETY = Notation(
    {"not": "!", "true": "+", "false": "-", "and": " && ", "or": " || "}
    | {"implies": " => ", "iff": " <=> "},
    _spell_tweety,
    arrows_chain=False,
)


def _refuse(statement: Statement, reason: str) -> InputError:
    return InputError(f"cannot convert statement {statement.label}: {reason}")


def _refuse_what_only_kb_has(base: Base) -> None:
    if base.preferences or base.inputs:
        what = "preferences" if base.preferences else "inputs"
        raise InputError(f"cannot convert this base: only the .kb language has {what}")
    for statement in base.statements:
        if statement.strength:
            raise _refuse(statement, "only the .kb language has strengths")
        if statement.declares:
            raise _refuse(statement, "only the .kb language has attributes")
        if statement.column is not None:
            raise _refuse(statement, "only the .kb language takes numbers from a table")


def _refuse_numbers(base: Base, syntax: str) -> None:
    _refuse_what_only_kb_has(base)
    for statement in base.statements:
        if statement.lower is not None and not statement.strict:
            raise _refuse(statement, f"{syntax} syntax has no probabilities")


def _without_double_negation(formula: Formula) -> Formula:
    """TweetyProject's parser rejects `!!a`."""
    rewritten: dict[Formula, Formula] = {}
    for node in bottom_up(formula, rewritten):
        args = tuple(rewritten[part] for part in node.args)
        is_double = node.op == "not" and args[0].op == "not"
        rewritten[node] = args[0].args[0] if is_double else compound(node.op, args, node.name)
    return rewritten[formula]


def _text(formula: Formula, notation: Notation) -> str:
    return notation.formula(_without_double_negation(formula))


def _without_arrows(formula: Formula, statement: Statement) -> Formula:
    rewritten: dict[Formula, Formula] = {}
    sizes: dict[Formula, int] = {}
    for node in bottom_up(formula, rewritten):
        sizes[node] = (1 + sum(sizes[part] for part in node.args)) * (1 + (node.op == "iff"))
        if sizes[node] > limits.FILE_BYTES // 8:
            raise _refuse(statement, "InfOCF syntax has no <->, and spelling it out takes too much")
        args = tuple(rewritten[part] for part in node.args)
        if node.op == "implies":
            rewritten[node] = disj(opposite(args[0]), args[1])
        elif node.op == "iff":
            rewritten[node] = disj(conj(*args), conj(*map(opposite, args)))
        elif node.op == "or":
            rewritten[node] = disj(*args)
        else:
            rewritten[node] = compound(node.op, args, node.name)
    return rewritten[formula]


def write_infocf(base: Base) -> str:
    """The base as a .cl file with one block."""
    _refuse_numbers(base, "InfOCF")
    if not base.atoms:
        raise InputError("an InfOCF file needs an atom for its signature, and this base has none")
    lines = []
    for statement in base.statements:
        sides = (_without_arrows(side, statement) for side in statement.conditional.sides)
        lines.append(f"    {_bar_text(Conditional(*sides), _INFOCF)}")
    signature, body = ",".join(map(_spell_infocf, base.atoms)), ",\n".join(lines)
    return f"signature\n    {signature}\n\nconditionals\nbase{{\n{body}\n}}\n"


def _bar_text(conditional: Conditional, notation: Notation) -> str:
    antecedent, consequent = (_text(side, notation) for side in conditional.sides)
    return f"({consequent}|{antecedent})"


def write_klm(base: Base) -> str:
    """The base for the Cape Town tools."""
    _refuse_numbers(base, "Cape Town")
    if base.statements and all(statement.strict for statement in base.statements):
        raise InputError("a Cape Town file needs a default: without ~> its => reads as a default")
    return "".join(f"{_klm_text(statement)}\n" for statement in base.statements)


def _klm_text(statement: Statement) -> str:
    if statement.strict:
        return _text(statement.strict, _TWEETY)
    return " ~> ".join(_text(side, _TWEETY) for side in statement.conditional.sides)


def bracketed_defaults(base: Base) -> list[str]:
    """The labels of the defaults that need brackets in Cape Town syntax."""
    return [s.label for s in base.statements if not s.strict and "(" in _klm_text(s)]


def write_tweety(base: Base) -> str:
    """The base for TweetyProject, as conditionals that all have a probability or all lack one."""
    _refuse_what_only_kb_has(base)
    numbered = base.has_numbers
    lines = []
    for statement in base.statements:
        conditional, number = statement.conditional, ""
        if statement.strict:
            raise _refuse(statement, "TweetyProject's conditionals have no strict statements")
        if numbered:
            if statement.lower is None:
                raise _refuse(statement, "TweetyProject needs a number on every line or on none")
            if statement.lower != statement.upper:
                raise _refuse(
                    statement, "TweetyProject has exact values, and no bounds or intervals"
                )
            if (decimal := decimal_text(statement.lower)) is None:
                raise _refuse(statement, "TweetyProject has decimals, and no fractions")
            number = f"[{decimal}]"
        lines.append(f"{_bar_text(conditional, _TWEETY)}{number}\n")
    return "".join(lines)
