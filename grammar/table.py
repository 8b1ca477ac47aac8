"""A grammar's lexer and LALR table, as lark builds them, in a form that is quick to run."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

TABLES = Path(__file__).with_name("tables.json")
END = "$END"
UNKNOWN = "$UNKNOWN"

Row = dict[str, Any]
"""A state. It maps a symbol to the next state, or to a `Reduction`."""


class Reduction(NamedTuple):
    """Replace the last `size` symbols by `symbol`, calling the builder's method if there is one."""

    size: int
    symbol: str
    method: str | None


def local_name(name: str) -> str:
    """A symbol's name without the prefix that lark gives it on import."""
    return re.sub(r"^(_?)(?:[a-z]+__)+", r"\1", name)


class Table:
    """What is needed to split a text into tokens and to parse them."""

    def __init__(self, stored: dict[str, Any]) -> None:
        rows: list[Row] = [{} for _ in stored["states"]]
        for row, (shifts, reductions) in zip(rows, stored["states"], strict=True):
            row.update({symbol: rows[target] for symbol, target in shifts.items()})
            for reduction, symbols in reductions:
                row.update(dict.fromkeys(symbols, Reduction(*reduction)))
        self.first, self.last = rows[0], rows[stored["last"]]
        self.kept = set(stored["kept"])
        """The kinds of token that builders receive; the rest is punctuation."""
        self.spellings: dict[str, str] = stored["spellings"]
        self._patterns: list[tuple[str, str]] = [*(stored["keywords"] | stored["others"]).items()]
        skip, token = ("|".join(stored[kind].values()) for kind in ("skipped", "others"))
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


@cache
def table(grammar: str, start: str = "start") -> Table:
    """The table of one of the grammars in this folder."""
    return Table(json.loads(TABLES.read_bytes())[f"{grammar}.{start}"])
