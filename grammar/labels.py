"""The labels of statements that were given none."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from amplia.logic.errors import InputError
from amplia.logic.language.base import Statement


def implied_labels(statements: Sequence[Statement]) -> list[str]:
    """The label that each statement has in a file, if it is written without one.

    That is its position. A declaration has its attribute's name, unless that is a number or taken.
    """
    labels = [str(position) for position in range(1, len(statements) + 1)]
    if any(statement.declares for statement in statements):
        holder = {s.label or labels[index]: index for index, s in enumerate(statements)}
        for index, statement in enumerate(statements):
            name = statement.declares and statement.declares.name
            if name and not name.isdigit() and holder.get(name, index) == index:
                labels[index] = name
    return labels


def duplicate_text(label: str, line: str) -> str:
    """The complaint about a label that this earlier line has."""
    advice = "; a statement without a label has its position as one" if label.isdigit() else ""
    return f"duplicate label '{label}': {line} has it too{advice}"


def labelled(
    statements: Sequence[Statement], duplicate: Callable[[str, int, int], InputError]
) -> list[Statement]:
    """The statements with every label filled in. `duplicate` gets a label and its two indices."""
    found: dict[str, int] = {}
    result = []
    for index, (statement, implied) in enumerate(
        zip(statements, implied_labels(statements), strict=True)
    ):
        label = statement.label or implied
        if found.setdefault(label, index) != index:
            raise duplicate(label, found[label], index)
        result.append(statement if statement.label else replace(statement, label=label))
    return result
