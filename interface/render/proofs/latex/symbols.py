"""Users' text and formulas in LaTeX."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction

from amplia.logic.errors import InputError, printable
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import KB, Notation, fraction_text
from amplia.render.proofs.blocks import Assumption, Part, Phrase, has_inner_arrow
from amplia.render.proofs.latex.fonts import script_of

ARROWS = {
    "=>": r"\Rightarrow",
    "|~": r"\mathrel{|}\joinrel\sim",
    "~>": r"\rightsquigarrow",
    "->": r"\rightarrow",
}
_ARROW_WORDS = {"double": "=>", "snake": "|~", "squiggly": "~>", "single": "->"}
_SIGNS = {
    "true": r"\top ",
    "false": r"\bot ",
    "not": r"\neg ",
    "and": r" \wedge ",
    "or": r" \vee ",
    "xor": r" \oplus ",
    "implies": r" \supset ",
    "iff": r" \leftrightarrow ",
}
_RELATIONS = {">=": r"\geq", "<=": r"\leq", "!=": r"\neq", "in": r"\in"}
_ATTRIBUTE_WORD = re.compile(r'"[^"]*"|[{},]|[^\s{},]+')
_ESCAPES = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[]*-`'!?,"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_LONG_WORD = re.compile(r"[0-9A-Za-z]{40}(?=[0-9A-Za-z])")
# What pdfLaTeX lacks among the accented Latin letters, it shows as a code point.
GLYPH = r"""\def\ampliaGlyph#1#2{\ifdefined\Umathcode#2\else
  \ifcsname u8:\detokenize{#2}\endcsname#2\else[U+#1]\fi\fi}"""


class Typesetter:
    """Sets parts, and notes the scripts for which the document then needs fonts."""

    def __init__(self, arrow: str) -> None:
        sign = _ARROW_WORDS.get(str(arrow).lower(), arrow)
        if sign not in ARROWS:
            choice = ", ".join(f"{sign} ({word})" for word, sign in _ARROW_WORDS.items())
            raise InputError(f"there is no arrow '{arrow}'; choose from {choice}")
        self.arrow = ARROWS[sign]
        self.scripts: dict[str, None] = {}
        self.short_names: Collection[str] = ()
        self._math = Notation(_SIGNS, self.atom, typeset=self._attribute)

    def text(self, text: str) -> str:
        """Text that stays text. Letters of one script stay together, so that they can be joined."""
        runs: list[tuple[str | None, list[str]]] = []
        chars = printable(text)
        for char, following in zip(chars, chars[1:] + " ", strict=False):
            script, last = script_of(char), runs[-1][0] if runs else None
            is_mark = unicodedata.category(char) in ("Mn", "Mc", "Cf")
            if runs and (
                script == last or is_mark or (char in " _-" and script_of(following) == last)
            ):
                runs[-1][1].append(char)
            else:
                runs.append((script, [char]))
        return _breakable("".join(self._run(*run) for run in runs))

    def _run(self, script: str | None, chars: list[str]) -> str:
        stand_in = "".join(
            _ESCAPES.get(char, char)
            if char.isascii()
            else rf"\ampliaGlyph{{{ord(char):04X}}}{{{char}}}"
            for char in chars
        )
        if script is None:
            return stand_in
        self.scripts[script] = None
        points = "".join(
            _ESCAPES.get(c, c) if c.isascii() else f"{{[}}U+{ord(c):04X}]" for c in chars
        )
        letters = "".join(_ESCAPES.get(char, char) for char in chars)
        return rf"\amplia{script}{{{ord(chars[0]):04X}}}{{{points}}}{{{letters}}}"

    def atom(self, name: str) -> str:
        """An atom or a short name, in mathematics."""
        if name in self.short_names:
            return f"{name[0]}_{{{name[1:]}}}"
        return self._attribute(KB.spell(name)) if comparison_of(name) else self._name(name)

    def _name(self, name: str) -> str:
        return rf"\textit{{{self.text(name)}}}"

    def _attribute(self, text: str) -> str:
        """`age < 19` or `colour in {red, blue}`."""
        name, relation, *rest = _ATTRIBUTE_WORD.findall(text)
        signs = {"{": r"\{", "}": r"\}", ",": r",\allowbreak "}
        values = "".join(signs.get(word) or self._value(word) for word in rest)
        return f"{self._value(name)} {_RELATIONS.get(relation, relation)} {values}"

    def _value(self, word: str) -> str:
        return word if re.fullmatch(r"-?[0-9./]+", word) else self._name(word.strip('"'))

    def math(self, part: Formula | Conditional | Statement | Fraction | Assumption) -> str:
        """A part that is no text, without the dollar signs."""
        formula = self._math.formula
        if isinstance(part, Fraction):
            return rf"{{}}\geq {_breakable(fraction_text(part))}"
        if isinstance(part, Assumption):
            premise = part.premise
            pairs = (premise.material, part.given), (premise.consequent, premise.antecedent)
            return r" \geq ".join(
                rf"P({formula(what)} \mid {formula(given)})" for what, given in pairs
            )
        if isinstance(part, Statement):
            name = part.declares.name if part.declares else ""
            is_number = part.text == f"number {KB.spell(name)}"
            return (
                rf"\mbox{{number }}{self._name(name)}" if is_number else self._attribute(part.text)
            )
        return self.conditional(part) if isinstance(part, Conditional) else formula(part)

    def conditional(self, conditional: Conditional, subscript: str = "") -> str:
        """A conditional, perhaps with something under its arrow."""
        antecedent, consequent = map(self._math.formula, conditional.sides)
        arrow = rf"\mathrel{{{self.arrow}}}_{{{subscript}}}" if subscript else self.arrow
        result = f"({consequent})" if has_inner_arrow(conditional) else consequent
        return f"{antecedent} {arrow} {result}"

    def part(self, part: Part) -> str:
        if isinstance(part, Phrase):
            return "".join(map(self.part, part.parts))
        return self.text(part) if isinstance(part, str) else f"${self.math(part)}$"


def _breakable(text: str) -> str:
    return _LONG_WORD.sub(r"\g<0>\\allowbreak ", text)
