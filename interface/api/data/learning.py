"""`amplia.learn`: a base from a table, as a file that people can read and edit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from amplia.api.data.estimates import amount, decided_remark, seal
from amplia.api.data.training import Training, TrainingFacts
from amplia.api.knowledge import KnowledgeBase
from amplia.api.result import Result
from amplia.files.sheet import Progress
from amplia.files.table import TableSource, read_table, with_options
from amplia.grammar.bases import read_base
from amplia.grammar.printers import write_kb
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.probability.learning.confidence import LowerBounds, conditions_of
from amplia.probability.learning.features import Feature, Scale, formula_of, truth_of
from amplia.probability.learning.induction import LearntRule, induce
from amplia.probability.learning.mining import Miner
from amplia.probability.learning.observations import Counts, Tally, flags_of
from amplia.probability.learning.selection import Selection

_THEORY_RULES, _MINED_RULES = 40, 60
# The thresholds that one number may have in mined rules, and that all may have together.
_MOST_CUTS, _ALL_CUTS = 100, 200


@dataclass(frozen=True, repr=False)
class Learning(Result):
    """How a base was learnt, as its heading tells."""

    _view_name = "learning:LearningView"

    training: TrainingFacts
    statements: str
    confidence: float | None
    """None if the bounds are frequencies."""
    strength: float
    is_cut_short: bool
    """Whether more rules would have been learnt, had there been room."""
    rules: int
    right: float = 0
    """With a target, the weight of the rows that get their own value."""
    unpredicted: tuple[str, ...] = ()
    """The values of the target that no rule gives."""
    gathered: tuple[str, ...] = ()
    """The values that are far commoner in some group, though they are not its majority."""


class LearntBase(KnowledgeBase):
    """A base that prints with its heading: what it was learnt from, and what was left out."""

    def __init__(self, learning: Learning) -> None:
        self._learning = learning
        super().__init__(read_base(Source.of(str(learning), "<learnt>"), syntax="kb"))

    @property
    def notes(self) -> list[str]:
        """The sentences of the heading.

        >>> learn({"x": "ab" * 20, "k": "uv" * 20}, "k").notes[0]
        'Learnt from 40 rows of the table.'
        """
        return list(self._learning._view.notes())

    def __str__(self) -> str:
        return str(self._learning)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.notes])

    def _repr_html_(self) -> str:
        return self._learning._repr_html_()


def learn(
    data: TableSource,
    target: str | None = None,
    *,
    confidence: float = 0.95,
    frequencies: bool = False,
    strength: float = 0.8,
    max_rules: int | None = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    weight: str | None = None,
    holdout: float = 0,
    seed: int = 0,
    sheet: str | None = None,
    encoding: str | None = None,
    timeout: float | None = None,
    progress: Progress = lambda percent: None,
) -> LearntBase:
    """Learn a base from a table in a file or a DataFrame. `str(kb)` is its .kb file.

    With a `target` column it is a short theory for `kb.classify`. Without one it has the rules
    whose frequency reaches `strength`, and their exceptions. The lower bounds hold all together
    with the given `confidence`; with `frequencies` they are the table's own frequencies.
    `ignore` leaves columns out, and `keep` uses columns that look like identifiers. `weight` names
    a column of counts. `holdout` sets a share of the rows aside: the same that `kb.evaluate` takes
    with that share and `seed`.

    >>> counts = {"sky": ["grey", "grey", "blue"], "wet": ["yes", "no", "no"], "n": [37, 4, 59]}
    >>> kb = learn(counts, "wet", weight="n")
    >>> kb.classify({"sky": ["grey", "blue"]}, "wet")
    ['yes', 'no']
    """
    _check_options(confidence, strength, max_rules)
    with time_limit(timeout):
        expected = [str(name) for name in (target, weight) if name is not None]
        table = read_table(with_options(data, sheet, encoding), expected).filled()
        training = Training(table, target, ignore, keep, weight, holdout, seed)
        facts = training.facts
        level = None if frequencies or facts.is_fractional else confidence
        bounds = LowerBounds(training.candidates, level, facts.copies)
        blank = Learning(facts, "", level, strength, is_cut_short=False, rules=0)
        if training.target is None:
            return LearntBase(_mined(blank, training, bounds, max_rules or _MINED_RULES, progress))
        most = max_rules or _THEORY_RULES
        return LearntBase(_theory(blank, training, training.target, bounds, most, progress))


def _check_options(confidence: float, strength: float, max_rules: int | None) -> None:
    if not 0 < confidence < 1:
        raise InputError(f"the confidence must lie between 0 and 1, as 0.95 does, not {confidence}")
    if not 0.5 < strength <= 1:
        raise InputError(f"the strength must be above 0.5 and at most 1, not {strength}")
    if max_rules is not None and not 1 <= max_rules <= limits.LEARNT_RULES:
        raise InputError(
            f"the number of rules must lie from 1 to {limits.LEARNT_RULES:,}, not {max_rules}"
        )


def _text(features: Sequence[Feature], comments: dict[str, str], rules: list[Statement]) -> str:
    names = [feature.attribute.name for feature in features]
    declared = [
        Statement.of_attribute(name, feature.attribute).text
        + (f"  # {comments[name]}" if name in comments else "")
        for name, feature in zip(names, features, strict=True)
    ]
    return "\n".join([*declared, "", write_kb(Base(tuple(rules)))])


def _rule(
    number: int, conditional: Conditional, lower: Fraction, counts: Counts, *remarks: str
) -> Statement:
    """With 1 as its upper limit, it reads as this default however low its bound is."""
    comment = f"{amount(counts.verified)} of {amount(counts.known)} row{'s' * (counts.known != 1)}"
    if counts.unknown:
        comment += f", {amount(counts.unknown)} more unknown"
    comment = "; ".join(filter(None, [comment, *remarks]))
    return Statement(f"r{number}", conditional, lower, Fraction(1), comment=comment)


def _mined(
    blank: Learning, training: Training, bounds: LowerBounds, most: int, progress: Progress
) -> Learning:
    scales = sum(isinstance(variable, Scale) for variable in training.variables)
    cuts = max(3, min(_MOST_CUTS, _ALL_CUTS // max(scales, 1)))
    features = [
        each.near_quantiles(cuts, training.weights) if isinstance(each, Scale) else each
        for each in training.variables
    ]
    miner = Miner(features, Tally(training.weights), bounds, blank.strength)
    selection = Selection(features, miner, most)
    selection.choose(miner.rules(progress))
    numbered = list(enumerate(selection.rules, 1))
    rules = []
    for number, rule in numbered:
        general = ", ".join(f"r{n}" for n, other in numbered if miner.is_exception(rule, other))
        remark = general and f"exception to {general}"
        rules.append(_rule(number, rule.conditional, rule.lower, rule.counts, remark))
    text = _text(features, training.unit_comments, rules)
    return replace(blank, statements=text, is_cut_short=selection.is_cut_short, rules=len(rules))


def _theory(
    blank: Learning,
    training: Training,
    target: Feature,
    bounds: LowerBounds,
    most: int,
    progress: Progress,
) -> Learning:
    variables, target, weights = training.distinct(target)
    features, learnt = induce(variables, target, weights / blank.training.copies, most, progress)
    truths = [truth_of(rule.box, features) for rule in learnt]
    deciding = np.zeros(len(weights), int)
    for place, truth in enumerate(truths):
        deciding[flags_of(truth.true, len(weights))] = place
    known = target.states >= 0
    decided = np.zeros((len(learnt), target.size))
    np.add.at(decided, (deciding[known], target.states[known]), weights[known])
    rules, right, tally = [], 0, Tally(weights)
    for place, (rule, truth) in enumerate(zip(learnt, truths, strict=True)):
        result = 1 << rule.label
        counts = Counts.of(truth, truth_of(((0, result),), [target]), tally)
        lower = bounds.of(conditions_of(rule.box, features), (target, result), counts)
        conditional = Conditional(formula_of(rule.box, features), target.formula(result))
        remarks = decided_remark(target.values, decided[place]), _relation(rule)
        statement = _rule(place + 1, conditional, lower, counts, *remarks)
        if rule.is_group:  # Above 1/2 it would read as a default.
            statement = replace(statement, form="probability", lower=min(lower, Fraction(1, 2)))
        rules.append(statement)
        right += decided[place, learnt[rule.parent or 0].label if rule.is_group else rule.label]
    given = {rule.label for rule in learnt if not rule.is_group}
    gathered = {rule.label for rule in learnt if rule.is_group}
    return replace(
        blank,
        statements=_text(
            [*features, target],
            training.unit_comments | {target.attribute.name: seal(rules)},
            rules,
        ),
        is_cut_short=len(rules) >= most,
        rules=len(rules),
        right=right,
        unpredicted=tuple(v for k, v in enumerate(target.values) if k not in given),
        gathered=tuple(v for k, v in enumerate(target.values) if k in gathered),
    )


def _relation(rule: LearntRule) -> str:
    if rule.parent is None:
        return ""
    return f"{'a group within' if rule.is_group else 'exception to'} r{rule.parent + 1}"
