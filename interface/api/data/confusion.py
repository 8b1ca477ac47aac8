"""How a base's predictions of one column compare with a table's own values."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import betainc

from amplia.api.core import BaseCore
from amplia.api.data.cases import UNKNOWN, Cases, subject_named
from amplia.api.data.estimates import RuleCounts, learnt_target
from amplia.api.verdicts.case_tables import classify
from amplia.api.verdicts.predictions import MISSING
from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Base
from amplia.logic.language.formula import TRUE
from amplia.probability.learning.agreement import RISK
from amplia.probability.learning.observations import Tally, subjects_in
from amplia.probability.scoring.validation import Array


class Confusion(NamedTuple):
    """The rows that state the target, by their own value and by the one that is predicted."""

    target: str
    values: list[str]
    counts: list[list[int]]
    """A line for each of the values, and one for any other; likewise a column for no prediction."""
    is_learnt_from: bool
    """Whether these rows are known to be among those that the base was learnt from."""

    @property
    def rows(self) -> int:
        """How many rows state the target."""
        return sum(map(sum, self.counts))

    @property
    def right(self) -> int:
        """How many of them get their own value."""
        return sum(self.counts[place][place] for place in range(len(self.values)))

    @property
    def majority(self) -> tuple[str, int]:
        """The commonest value, and its number of rows."""
        return max(zip(self.values, map(sum, self.counts), strict=False), key=lambda pair: pair[1])

    @property
    def verdict(self) -> Literal["better", "within chance", "no better"]:
        """The base against always guessing the commonest value, by McNemar's exact test."""
        value, rows = self.majority
        kept = self.counts[place := self.values.index(value)][place]
        gained, lost = self.right - kept, rows - kept
        if gained <= lost:
            return "no better"
        return "better" if betainc(gained, lost + 1, 0.5) < RISK else "within chance"


def predicted_subject(base: Base, name: str | None) -> str | None:
    """The target that is named, or else that for which the base was learnt or evidently written."""
    if name is not None:
        return subject_named(base, str(name))
    if learnt := learnt_target(base):
        return learnt
    rules = [s.conditional for s in base.as_defaults.statements if not s.strict]
    subjects = subjects_in(*(rule.consequent for rule in rules))
    is_theory = len(subjects) == 1 and any(rule.antecedent is TRUE for rule in rules)
    return (
        subjects[0]
        if is_theory and not isinstance(base.attributes.get(subjects[0]), Numeric)
        else None
    )


def confusion(
    kb: BaseCore, cases: Cases, target: str, judging: Tally, weights: Array
) -> Confusion | None:
    """The confusion in the judging part of these weights; None if no row states a value."""
    predictions = classify(kb, cases.table, target)
    values = list(getattr(kb.base.attributes.get(target), "values", ("no", "yes")))
    (chunk,) = predictions.chunks
    is_stated, size, stated = chunk.stated != MISSING, len(values) + 1, chunk.stated.clip(UNKNOWN)
    counts = np.zeros((size, size), np.int64)
    places = stated[is_stated], chunk.found[is_stated]
    np.add.at(counts, places, judging.weights[is_stated].astype(np.int64))
    is_learnt_from = False
    if learnt := RuleCounts.of(kb.base, target):
        deciding = learnt.deciding(predictions.cases)
        for among in (judging.weights, weights):
            decided = np.zeros_like(learnt.counts)
            np.add.at(decided, (deciding, stated), among * (stated != UNKNOWN))
            is_learnt_from |= np.array_equal(decided, learnt.counts)
    return Confusion(target, values, counts.tolist(), is_learnt_from) if counts.any() else None
