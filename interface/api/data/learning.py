"""`amplia.learn`: a base from a table, as a file that people can read and edit."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import PurePath

import numpy as np

from amplia.api.data.cases import as_name
from amplia.api.data.classification import classify
from amplia.api.data.columns import Columns
from amplia.api.knowledge import KnowledgeBase
from amplia.files.cells import is_missing
from amplia.files.sheet import Progress
from amplia.files.table import Column, Table, TableSource, read_table
from amplia.grammar.bases import read_base
from amplia.grammar.printers import write_kb
from amplia.grammar.source import Source
from amplia.logic import limits
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError, printable
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.notation import KB
from amplia.probability.learning.confidence import LowerBounds, conditions_of
from amplia.probability.learning.description import length
from amplia.probability.learning.features import Feature, formula_of
from amplia.probability.learning.induction import induce
from amplia.probability.learning.mining import Miner
from amplia.probability.learning.observations import Counts, held_out
from amplia.probability.learning.selection import Selection
from amplia.probability.learning.theory import ROOT, Theory
from amplia.probability.scoring.validation import Array
from amplia.render.tables import counted, escape, sentence

_THEORY_RULES, _MINED_RULES = 40, 60
# The thresholds that one number may have, and that all may have together.
_THEORY_CUTS, _MINING_CUTS = (100, 700), (100, 200)
# Missing cells become a value only if that shortens the description by so many bits.
_CLEAR_GAIN = 30


class LearntBase(KnowledgeBase):
    """A base that prints with its heading: what it was learnt from, and what was left out."""

    def __init__(self, statements: str, notes: list[str]) -> None:
        self.notes = notes
        """The sentences of the heading."""
        lines = (line for note in notes for line in textwrap.wrap(printable(note), 98))
        self._text = "".join(f"# {line}\n" for line in lines) + f"\n{statements}"
        super().__init__(read_base(Source.of(self._text, "<learnt>")))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *map(printable, self.notes)])

    def _repr_html_(self) -> str:
        return f"<pre>{'<br>'.join(map(escape, self._text.splitlines()))}</pre>"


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
    holdout: float = 0,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress = lambda percent: None,
) -> LearntBase:
    """Learn a base from a CSV file or a DataFrame. `str(kb)` is its .kb file.

    With a `target` column it is a short theory for `kb.classify`. Without one it has the rules
    whose frequency reaches `strength`, and their exceptions. The lower bounds hold all together
    with the given `confidence`; with `frequencies` they are the table's own frequencies.
    `ignore` leaves columns out, and `keep` uses columns that look like identifiers. `holdout` sets
    a share of the rows aside: the same that `kb.evaluate` takes with that share and `seed`.
    """
    _check_options(confidence, strength, max_rules)
    with time_limit(timeout):
        table = read_table(data, [] if target is None else [str(target)]).filled()
        table.require_rows()
        goal = None if target is None else table.column(str(target))
        rows, notes = _rows(table, goal, holdout, seed)
        ignored, kept = ([names] if isinstance(names, str) else names for names in (ignore, keep))
        choose = partial(Columns, table, rows, goal, ignored, kept)
        bounds = LowerBounds(len(table.columns), None if frequencies else confidence)
        if goal is None:
            columns = choose()
            features = columns.features(*_MINING_CUTS)
            rules, account = _mined(features, bounds, strength, max_rules or _MINED_RULES, progress)
            text = _text(features, rules)
        else:
            columns, classes, theory = _theory(choose, goal, max_rules or _THEORY_RULES, progress)
            rules = list(_theory_statements(theory, classes, bounds))
            text = _text([*theory.conditions.features, classes], rules)
            account = _theory_account(LearntBase(text, []), table, goal, rows)
            if len(rules) == 1 != max_rules:
                account.append("No exception has enough rows to be told from chance.")
    origin = f"Learnt from {counted(len(rows), 'row')} of {PurePath(table.source).name}."
    remarks = map(sentence, (*notes, *columns.notes))
    return LearntBase(text, [origin, *account, _meaning(bounds), *remarks])


def _check_options(confidence: float, strength: float, max_rules: int | None) -> None:
    if not 0 < confidence < 1:
        raise InputError(f"the confidence must lie between 0 and 1, as 0.95 does, not {confidence}")
    if not 0.5 < strength <= 1:
        raise InputError(f"the strength must be above 0.5 and at most 1, not {strength}")
    if max_rules is not None and not 1 <= max_rules <= limits.LEARNT_RULES:
        raise InputError(
            f"the number of rules must lie from 1 to {limits.LEARNT_RULES:,}, not {max_rules}"
        )


def _rows(table: Table, goal: Column | None, holdout: float, seed: int) -> tuple[Array, list[str]]:
    """The rows to learn from, and notes on the others."""
    notes = list(table.notes)
    used = ~held_out(len(table), holdout, seed)
    if holdout:
        notes.append(
            f"held out: {counted(int((~used).sum()), 'row')} (--holdout {holdout} --seed {seed})"
        )
    if goal is not None:
        lacking = used & np.array([is_missing(as_name(cell)) for cell in goal.values])[goal.codes]
        if lacking.any():
            notes.append(
                f"left out for having no {goal.heading}: {counted(int(lacking.sum()), 'row')}"
            )
        used &= ~lacking
        if not used.any():
            raise table.error(f"the target {goal.heading!r:.60} has no values", None, goal.index)
    return np.flatnonzero(used), notes


def _text(features: Sequence[Feature], rules: list[Statement]) -> str:
    declared = [Statement.of_attribute(f.attribute.name, f.attribute) for f in features]
    lines = [statement.text for statement in declared]
    return "\n".join([*lines, "", write_kb(Base(tuple(rules)))])


def _rule(label: str, conditional: Conditional, lower: Fraction, counts: Counts) -> Statement:
    """With 1 as its upper limit, it reads as this default however low its bound is."""
    comment = f"{counts.verified:,} of {counted(counts.known, 'row')}"
    if counts.unknown:
        comment += f", {counts.unknown:,} more unknown"
    return Statement(label, conditional, lower, Fraction(1), comment=comment)


def _remarked(statement: Statement, *remarks: str | None) -> Statement:
    return replace(statement, comment="; ".join(filter(None, [statement.comment, *remarks])))


def _mined(
    features: list[Feature], bounds: LowerBounds, strength: float, most: int, progress: Progress
) -> tuple[list[Statement], list[str]]:
    miner = Miner(features, bounds, strength)
    selection = Selection(features, miner, most)
    selection.choose(miner.rules(progress))
    labels = {rule: f"r{number}" for number, rule in enumerate(selection.rules, 1)}
    statements = []
    for rule, label in labels.items():
        general = ", ".join(labels[other] for other in labels if miner.is_exception(rule, other))
        statement = _rule(label, rule.conditional, rule.lower, rule.counts)
        statements.append(_remarked(statement, general and f"exception to {general}"))
    account = [f"These rules hold in at least {strength * 100:g}% of the rows to which they apply."]
    if selection.is_cut_short:
        account.append("The most informative come first; --max-rules lets in more.")
    if not statements:
        account = [
            "No rule is strong enough. More rows, --strength or --frequencies may give some."
        ]
    return statements, account


def _theory(
    choose: Callable[..., Columns], goal: Column, most: int, progress: Progress
) -> tuple[Columns, Feature, Theory]:
    """A theory in which missing cells are unknown or, if they tell much, a value of their own."""
    columns = choose(blanks=True)
    found: list[tuple[float, tuple[Columns, Feature, Theory]]] = []
    attempts = [choose(), columns] if columns.has_blanks else [columns]
    for attempt in [each for each in attempts if each.used] or [columns]:
        classes = attempt.target(goal)
        advance = progress if attempt is columns else lambda percent: None
        theory = induce(attempt.features(*_THEORY_CUTS), classes, most, advance)
        found.append((length(theory) + _CLEAR_GAIN * len(found), (attempt, classes, theory)))
    return min(found, key=lambda each: each[0])[1]


def _theory_statements(theory: Theory, target: Feature, bounds: LowerBounds) -> Iterator[Statement]:
    """Each rule is followed by its exceptions, the widest first, which repeat its conditions."""
    features = theory.conditions.features
    labels: dict[int, str] = {}
    order: dict[int, list[int]] = {ROOT: []}
    waiting = [ROOT]
    while waiting:
        rule = theory.rules[key := waiting.pop()]
        labels[key] = f"r{len(labels) + 1}"
        order[key] = list(dict.fromkeys([*order[rule.parent], *dict(rule.added + rule.apart)]))
        masks = dict(theory.boxes[key])
        box = tuple((index, masks[index]) for index in order[key])
        counts, decided, right = theory.counts(key), *theory.record(key)
        result = 1 << rule.label
        lower = bounds.of(conditions_of(box, features), (target, result), counts)
        conditional = Conditional(formula_of(box, features), target.formula(result))
        yield _remarked(
            _rule(labels[key], conditional, lower, counts),
            f"{right:,} of {decided:,} without its exceptions" if decided < counts.known else None,
            f"exception to {labels[rule.parent]}" if key != ROOT else None,
        )
        below = [other for other, r in theory.rules.items() if r.parent == key != other]
        waiting += sorted(below, key=lambda other: theory.covers[other].bit_count())


def _theory_account(kb: KnowledgeBase, table: Table, goal: Column, rows: Array) -> list[str]:
    predictions = classify(kb, table, goal.heading)
    right = sum(predictions.is_right(row) is True for row in rows.tolist())
    return [
        f"The most specific rule that applies gives {KB.spell(as_name(goal.heading))}. That is "
        f"right in {right:,} of these rows ({right / len(rows):.1%}); expect less in new ones."
    ]


def _meaning(bounds: LowerBounds) -> str:
    if bounds.confidence is None:
        return "Each bound is the rule's frequency in these rows. It may be lower in others."
    return (
        f"Each bound is a lower confidence limit. With {bounds.confidence * 100:g}% confidence all "
        "hold together in the population, if the rows are a random sample of it. A rule with few "
        "rows gets a low limit; --frequencies writes the frequencies instead."
    )
