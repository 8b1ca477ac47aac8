"""Rules as sentences name them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from amplia.grammar.printers import label_text
from amplia.logic.checker.table import SYSTEMS
from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.notation import KB
from amplia.logic.reasons.conflicts import Tie
from amplia.render.tables import counted

_MOST_NAMED = 12


def title_of(system: str) -> str:
    """`P` for `p`."""
    return SYSTEMS[system].title


def listed(labels: Iterable[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`. A rule without a label is known by its number."""
    return _joined(list(map(_rule_name, labels)), last)


def named(rules: Iterable[Statement]) -> str:
    """The same for rules that are not quoted, so that the reader must find them in the file."""

    def name(rule: Statement) -> str:
        if rule.declares:
            return f"the declaration of {KB.spell(rule.declares.name)}"
        is_elsewhere = rule.line and (rule.file or str(rule.line) != rule.label)
        place = f" (line {rule.line} of {rule.file})" if rule.file else f" (line {rule.line})"
        return _rule_name(rule.label) + (place if rule.label.isdigit() and is_elsewhere else "")

    # "The declaration of a and b" would read as two declarations.
    return _joined([name(r) for r in sorted(rules, key=lambda r: bool(r.declares))], "and")


def without_arithmetic(base: Base, labels: list[str]) -> list[str]:
    """The labels, less those of `number` declarations: no reader takes 3 > 0 for a rule."""
    return [label for label in labels if not isinstance(base.by_label[label].declares, Numeric)]


@lru_cache(2**12)
def _rule_name(label: str) -> str:
    return f"rule {label}" if label.isdigit() else label_text(label)


def _joined(names: list[str], last: str) -> str:
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [counted(len(names) - _MOST_NAMED + 1, "other rule")]
    return joined(names, last)


def joined(words: list[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def tie_text(tie: Tie) -> str:
    """`a ties with b`."""
    return f"{listed(tie.one)} {agreeing(tie.one, 'ties', 'tie')} with {listed(tie.other)}"


def agreeing(labels: Sequence[str], one: str, many: str) -> str:
    """The wording that suits so many rules."""
    return one if len(labels) == 1 else many
