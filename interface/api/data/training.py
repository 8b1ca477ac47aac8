"""The rows and the columns of a table that `learn` uses, and what it leaves out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from amplia.api.data.cases import UNIT_COMMENT, listed
from amplia.files.cells import name_key
from amplia.files.column import Column
from amplia.files.table import Table
from amplia.files.weights import row_weights, weight_column
from amplia.logic import limits
from amplia.probability.learning.columns import TypedColumn
from amplia.probability.learning.features import Feature, Scale
from amplia.probability.learning.observations import BLANK, held_out
from amplia.probability.learning.repeats import copies, distinct_rows
from amplia.probability.scoring.validation import Array

# However often rows are copied, so many count as evidence: a small table may list all cases.
_FEWEST_DISCOUNTED = 200
_MOST_SHARED = 1.1
_CAUSES = {
    "asked": "as asked",
    "no name": "for want of a name",
    "empty": "as empty",
    "identifier": "as an identifier (--keep uses it)",
    "many values": f"for having over {limits.LEARNT_VALUES} values",
    "one value": "for having only one value",
    "one spelling": "for having only one value, but for its spelling",
}


class TrainingFacts(NamedTuple):
    """What a reader of the learnt base should know of its table. Rows are counted by weight."""

    source: str
    rows: float
    target: str | None
    unlabelled: float
    """How many of the rows lack the target."""
    held_out: tuple[float, float, int]
    """How many other rows were held out, with the share and the seed."""
    weight: str | None
    is_fractional: bool
    """Whether the weights are no counts. They then sum to Kish's effective number of rows."""
    is_repeated: bool
    """Whether rows repeat more than chance explains."""
    copies: float
    """How many rows are therefore taken for one observation."""
    left_out: list[str]
    merged: dict[str, list[list[str]]]
    """By column, the spellings that were taken for one value."""
    gaps: dict[str, float]
    blanks: list[str]
    """The columns whose missing cells are a value."""
    remarks: list[str]


class Training:
    """The `variables` and the `target` in the rows that have a weight and are not held out."""

    def __init__(
        self,
        table: Table,
        target: str | None,
        ignore: str | Sequence[str],
        keep: str | Sequence[str],
        weight: str | None,
        holdout: float,
        seed: int,
    ) -> None:
        table.require_rows()
        self._table = table
        goal = None if target is None else table.column(str(target))
        ignored, kept = (
            {table.column(str(name)) for name in ([names] if isinstance(names, str) else names)}
            for names in (ignore, keep)
        )
        named = {goal, *ignored, *kept}
        counter = weight_column(table, weight, (c for c in table.columns if c not in named))
        if goal is not None and goal in (*ignored, counter):
            role = "the weight" if goal is counter else "ignored"
            raise table.error(f"the target cannot be {role}", None, goal.index)
        weights = row_weights(table, counter, whole=goal is None or bool(holdout))
        if is_fractional := bool((weights % 1).any()):
            weights *= weights.sum() / (weights**2).sum()
        aside = held_out(weights, holdout, seed) if holdout else np.zeros(1)
        self._rows = np.flatnonzero(weights > aside)
        self.weights: Array = (weights - aside)[self._rows]
        columns = [column for column in table.columns if column is not counter]
        self.candidates = len(columns)
        """How many columns the variables were chosen from."""
        self._typed = {c: TypedColumn(c, self._rows, self.weights) for c in columns}
        self.target = None if goal is None else self._target(goal)
        codes = [np.asarray(column.codes)[self._rows] for column in columns]
        total, distinct = float(self.weights.sum()), len(distinct_rows(codes, self.weights).rows)
        used, unused = self._sort_out(goal, ignored, kept, distinct)
        self.variables = list(used.values())
        self.unit_comments = {
            column.name: UNIT_COMMENT + column.measured.unit
            for column, variable in used.items()
            if isinstance(variable, Scale) and column.measured.unit
        }
        if goal is not None and self.target:
            used[goal] = self.target
        states = [variable.states for variable in used.values()]
        self._distinct = rows, counts = distinct_rows(states, self.weights)
        factor = 1 if is_fractional else copies([each[rows] for each in states], counts)
        if "identifier" in unused and not is_fractional and total > _MOST_SHARED * distinct:
            factor = max(factor, total / distinct)  # Rows that share an identifier are copies.
        gaps = {c.name: float(self.weights[v.states < 0].sum()) for c, v in used.items()}
        features = {column: v for column, v in used.items() if isinstance(v, Feature)}
        self.facts = TrainingFacts(
            source=PurePath(table.source).name,
            rows=total,
            target=None if goal is None else goal.name,
            unlabelled=0 if goal is None else gaps.pop(goal.name),
            held_out=(float(aside.sum()), holdout, seed),
            weight=None if counter is None or counter.values == ["1"] else counter.name,
            is_fractional=is_fractional,
            is_repeated=factor > 1,
            copies=max(1, min(factor, total / _FEWEST_DISCOUNTED)),
            left_out=_left_out(unused),
            merged={
                c.name: [[c.values[code] for code in s] for s in self._typed[c].spellings if s[1:]]
                for c in features
            },
            gaps={name: gap for name, gap in gaps.items() if gap},
            blanks=[c.name for c, feature in features.items() if BLANK in feature.values],
            remarks=table.notes,
        )

    def distinct(self, target: Feature) -> tuple[list[Feature | Scale], Feature, Array]:
        """The variables, the target and the weights, with equal rows gathered into one."""
        rows, weights = self._distinct
        variables = [replace(each, states=each.states[rows]) for each in self.variables]
        return variables, replace(target, states=target.states[rows]), weights

    def _target(self, column: Column) -> Feature:
        """Its cells are classes even where they are numbers."""
        size = len(self._typed[column].spellings)
        if not size:
            fault = "has no values"
        elif size == 1:
            fault = f"needs two or more values, and has {listed(map(repr, column.values))}"
            if column.values[1:]:
                fault += "; a missing cell is no value, and letter case makes no other"
        elif size > limits.LEARNT_CLASSES:
            fault = f"has {size:,} values, past the limit of {limits.LEARNT_CLASSES} classes"
            fault += "; group them into a few"
        else:
            return self._typed[column].categorical()
        raise self._table.error(f"the target {column.heading!r:.60} {fault}", None, column.index)

    def _sort_out(
        self, goal: Column | None, ignored: set[Column], kept: set[Column], distinct: int
    ) -> tuple[dict[Column, Feature | Scale], dict[str, list[str]]]:
        """The columns that say something, and the others by cause. So many rows are distinct."""
        used: dict[Column, Feature | Scale] = {}
        unused: dict[str, list[str]] = {}
        for column, typed in self._typed.items():
            # Rows are numbered in the first column, which is no measurement if there are others.
            may_number_rows = not column.index and self.candidates > 2
            found: Feature | Scale | str
            if column is goal:
                continue
            if column in ignored or not column.name:
                found = "asked" if column in ignored else "no name"
            elif column not in kept and typed.is_identifier(distinct, may_number_rows):
                found = "identifier"
            else:
                found = typed.variable(self.target)
            if isinstance(found, str):
                unused.setdefault(found, []).append(column.name or f"column {column.index + 1}")
            else:
                used[column] = found
        if not used:
            raise self._table.error(
                "; ".join(["no column is left to learn from", *_left_out(unused)])
            )
        seen: dict[str, Column] = {}
        for column in (*used, *([] if goal is None else [goal])):
            if seen.setdefault(name_key(column.name), column) is not column:
                message = f"two columns are named {column.heading!r:.60}"
                raise self._table.error(message, None, column.index)
        return used, unused


def _left_out(unused: dict[str, list[str]]) -> list[str]:
    return [f"left out {_CAUSES[why]}: {', '.join(names)}" for why, names in unused.items()]
