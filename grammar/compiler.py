"""Having lark build the tables in `tables.json` from the grammars. Run `make tables` after an edit.

They are stored because importing lark and building one takes far longer than reading most bases.
"""

import json
from pathlib import Path
from typing import Any

from lark import Lark
from lark.grammar import Rule, Terminal
from lark.lexer import PatternStr
from lark.parsers.lalr_analysis import Shift

from amplia.grammar.table import TABLES, local_name

START_RULES = {
    "kb": ["start"],
    "infocf": ["start"],
    "tweety": ["tweety", "klm"],
    "derivation": ["start"],
}


def lark_parser(grammar: str, start: str) -> Lark:
    """Lark's own parser for one of the grammars in this folder."""
    path = Path(__file__).with_name(f"{grammar}.lark")
    return Lark.open(str(path), parser="lalr", lexer="basic", start=start)


def tables_text() -> str:
    """What `tables.json` should hold, with a line for each table."""
    lines = [
        f'"{grammar}.{start}": {json.dumps(_lexer(parser) | _states(parser))}'
        for grammar, starts in START_RULES.items()
        for start in starts
        for parser in [lark_parser(grammar, start)]
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _lexer(parser: Lark) -> dict[str, Any]:
    lexer: dict[str, Any] = {"skipped": {}, "keywords": {}, "others": {}, "spellings": {}}
    for terminal in sorted(parser.terminals, key=lambda t: (-t.priority, -t.pattern.max_width)):
        name, pattern = terminal.name, terminal.pattern
        if name in parser.ignore_tokens:
            lexer["skipped"][name] = pattern.to_regexp()
            continue
        is_fixed = isinstance(pattern, PatternStr)
        kind = "keywords" if is_fixed and pattern.value.isalpha() else "others"
        lexer[kind][name] = pattern.to_regexp()
        lexer["spellings"][name] = pattern.value if is_fixed else local_name(name)
    symbols = (symbol for rule in parser.rules for symbol in rule.expansion)
    kept = {s.name for s in symbols if isinstance(s, Terminal) and not s.filter_out}
    return lexer | {"kept": sorted(kept)}


def _states(parser: Lark) -> dict[str, Any]:
    """The states, numbered in the order reached: lark's own numbers vary from run to run."""
    configuration = parser.parse_interactive().parser_state.parse_conf
    order, states = [configuration.start_state], []
    for state in order:
        shifts: dict[str, int] = {}
        reductions: dict[Rule, list[str]] = {}
        for symbol, (action, target) in sorted(configuration.states[state].items()):
            if action is Shift:
                order += [target] * (target not in order)
                shifts[symbol] = order.index(target)
            else:
                reductions.setdefault(target, []).append(symbol)
        states.append([shifts, [[_reduction(rule), on] for rule, on in reductions.items()]])
    return {"states": states, "last": order.index(configuration.end_state)}


def _reduction(rule: Rule) -> tuple[int, str, str | None]:
    name = str(rule.origin.name)
    parts = [s for s in rule.expansion if not (isinstance(s, Terminal) and s.filter_out)]
    passes_through = name.startswith("_") or (rule.options.expand1 and len(parts) == 1)
    method = rule.alias or (None if passes_through else name)
    return len(rule.expansion), name, method and local_name(method)


if __name__ == "__main__":
    TABLES.write_text(tables_text(), encoding="utf-8")
