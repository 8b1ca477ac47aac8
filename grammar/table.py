"""A grammar's lexer and LALR table, as lark builds them, in a form that is quick to run."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark
from lark.grammar import Rule, Terminal
from lark.lexer import PatternStr
from lark.parsers.lalr_analysis import Shift

END = "$END"
UNKNOWN = "$UNKNOWN"

Row = dict[str, Any]
"""A state. It maps a symbol to the next state, or to a `Reduction`."""


class Reduction(NamedTuple):
    """Replace the last `size` symbols by `symbol`, calling the builder's method if there is one."""

    size: int
    symbol: str
    method: str | None


def lark_parser(grammar: str, start: str) -> Lark:
    """Lark's own parser for one of the grammars in this folder."""
    path = Path(__file__).with_name(f"{grammar}.lark")
    return Lark.open(str(path), parser="lalr", lexer="basic", start=start)


def local_name(name: str) -> str:
    """A symbol's name without the prefix that lark gives it on import."""
    return re.sub(r"^(_?)(?:[a-z]+__)+", r"\1", name)


class Table:
    """What is needed to split a text into tokens and to parse them."""

    def __init__(self, parser: Lark) -> None:
        configuration = parser.parse_interactive().parser_state.parse_conf
        rows: dict[int, Row] = {state: {} for state in configuration.states}
        for state, actions in configuration.states.items():
            for symbol, (action, target) in actions.items():
                rows[state][str(symbol)] = rows[target] if action is Shift else _reduction(target)
        self.first: Row = rows[configuration.start_state]
        self.last: Row = rows[configuration.end_state]
        self.kept = {
            str(symbol.name)
            for rule in parser.rules
            for symbol in rule.expansion
            if isinstance(symbol, Terminal) and not symbol.filter_out
        }
        """The kinds of token that builders receive; the rest is punctuation."""

        terminals = sorted(parser.terminals, key=lambda t: (-t.priority, -t.pattern.max_width))
        skipped = [t for t in terminals if t.name in parser.ignore_tokens]
        keywords = [
            t for t in terminals if type(t.pattern) is PatternStr and t.pattern.value.isalpha()
        ]
        others = [t for t in terminals if t not in skipped and t not in keywords]
        self.spellings = {str(t.name): t.pattern.value for t in keywords + others}
        self._patterns = [(str(t.name), t.pattern.to_regexp()) for t in keywords + others]
        skip, token = ("|".join(t.pattern.to_regexp() for t in kind) for kind in (skipped, others))
        # An unknown character swallows the rest of the text, and the empty token marks the end.
        self._scanner = re.compile(rf"(?:{skip})*+({token}|[\s\S]+|)")
        self._classifier = re.compile("|".join(f"({regex})" for _, regex in self._patterns))

    def tokens(self, text: str) -> list[str]:
        """The tokens of a text. The last is empty."""
        return self._scanner.findall(text)

    def kind(self, token: str) -> str:
        """The terminal to which a token belongs."""
        match = self._classifier.fullmatch(token)
        if match is None or match.lastindex is None:
            return UNKNOWN if token else END
        return self._patterns[match.lastindex - 1][0]

    def offset(self, text: str, index: int) -> int:
        """Where the token with this index starts."""
        return next(islice(self._scanner.finditer(text), index, None)).start(1)

    def expected(self, stack: list[Row]) -> Iterator[str]:
        """The kinds of token that could come next. A state alone overstates them."""
        for kind in (*self.spellings, END):
            trial = list(stack)
            while isinstance(action := trial[-1].get(kind), Reduction):
                del trial[len(trial) - action.size :]
                trial.append(trial[-1][action.symbol])
            if action is not None or (kind == END and trial[-1] is self.last):
                yield kind


def _reduction(rule: Rule) -> Reduction:
    name = str(rule.origin.name)
    parts = [s for s in rule.expansion if not (isinstance(s, Terminal) and s.filter_out)]
    passes_through = name.startswith("_") or (rule.options.expand1 and len(parts) == 1)
    method = rule.alias or (None if passes_through else name)
    return Reduction(len(rule.expansion), name, method and local_name(method))


@cache
def table(grammar: str, start: str = "start") -> Table:
    """The table of one of the grammars in this folder, built on first use."""
    return Table(lark_parser(grammar, start))
