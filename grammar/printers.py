"""Writing statements and bases in the .kb language."""

from fractions import Fraction

from amplia.grammar.declarations import case_clash
from amplia.grammar.labels import implied_labels
from amplia.logic import limits
from amplia.logic.errors import InputError, printable
from amplia.logic.language.base import Base, Preference, Statement
from amplia.logic.language.notation import KB, decimal_text, fraction_text, is_word


def number_text(number: Fraction) -> str:
    """A form of the number that reads back exactly, as a decimal where there is a short one."""
    plain = decimal_text(number) or fraction_text(number)
    if len(plain) <= limits.NUMBER_LENGTH:
        return plain
    forms = [fraction_text(number)]
    for exponent in range(1, limits.EXPONENT + 1):
        for percent, unit in (("", 1), ("%", 100)):
            scaled = number * unit * 10**exponent
            top, _, bottom = fraction_text(scaled).partition("/")
            forms.append(f"{top}e-{exponent}{bottom and '/'}{bottom}{percent}")
            if decimal := decimal_text(scaled):
                forms.append(f"{decimal}e-{exponent}{percent}")
    return min(forms, key=len)


def statement_text(statement: Statement) -> str:
    """A statement in the .kb language, without its label."""
    return _with_numbers(statement) + f" strength {statement.strength}" * bool(statement.strength)


def _with_numbers(statement: Statement) -> str:
    if statement.strict:
        return statement.text
    is_arrow = statement.form == "arrow"
    text = statement.text if is_arrow else _probability_text(statement)
    lower, upper = statement.lower, statement.upper
    if statement.column is not None:
        return f"{text} [${label_text(statement.column)}]"
    if lower is None or upper is None:
        return text
    if lower == upper and not is_arrow:
        return f"{text} = {number_text(lower)}"
    if upper == 1:
        return f"{text} >= {number_text(lower)}"
    if lower == 0 < upper:
        return f"{text} <= {number_text(upper)}"
    ends = ", ".join(map(number_text, dict.fromkeys((lower, upper))))
    return f"{text} [{ends}]" if is_arrow else f"{text} in [{ends}]"


def _probability_text(statement: Statement) -> str:
    antecedent, consequent = map(KB.beside_bar, statement.conditional.sides)
    return f"P({consequent})" if statement.form == "rate" else f"P({consequent} | {antecedent})"


def label_text(label: str) -> str:
    """A label as a .kb file spells it."""
    is_plain = is_word(label.replace(".", "_")) and label[0] not in ".-"
    return label if is_plain else f'"{label}"'


def preference_text(preference: Preference) -> str:
    """A `prefer` line."""
    tiers = [
        [each.text if each.has_wildcard else label_text(each.text) for each in tier]
        for tier in preference.patterns
    ] or [list(map(label_text, tier)) for tier in preference.tiers]
    if tiers[0][0].lower() in ("and", "or", "xor", "in"):  # These would make `prefer` a name.
        tiers[0][0] = f'"{tiers[0][0]}"'
    return f"prefer {' > '.join(map(', '.join, tiers))}"


def _line(text: str, comment: str = "") -> str:
    remark = printable(" ".join(comment.splitlines()))
    return f"{text}  # {remark}\n" if remark else f"{text}\n"


def write_kb(base: Base) -> str:
    """The base in the .kb language, as one file."""
    names = [
        f'"{name}"' if name.lower() in ("xor", "in") else KB.spell(name) for name in base.inputs
    ]
    lines = [_line(f"input {', '.join(names)}")] if names else []
    for statement, implied in zip(base.statements, implied_labels(base.statements), strict=True):
        label = "" if statement.label == implied else f"{label_text(statement.label)}: "
        lines.append(_line(label + statement_text(statement), statement.comment))
    lines += (_line(preference_text(each), each.comment) for each in base.preferences)
    return "".join(lines)


def write_checked_kb(base: Base) -> str:
    """The same, if the text reads back as this base."""
    if clash := case_clash(base.used_atoms):
        raise InputError(f".kb cannot tell '{clash[1]}' from '{clash[0]}'; rename one of them")
    return write_kb(base)
