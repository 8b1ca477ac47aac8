"""Which layout a table has, and which column has the outcomes. In doubt, the user is asked."""

import numpy as np

from amplia.files.cells import word_key
from amplia.files.column import Column
from amplia.forecasts.contents import is_mostly_yes_or_no, numbers
from amplia.forecasts.layouts import long, wide, yes_no
from amplia.forecasts.layouts.long_shape import find_shape, lists_labels
from amplia.forecasts.layouts.wide import ABOUT_ONE
from amplia.forecasts.naming import families, partners, says_probability, yes_no_key
from amplia.forecasts.options import headings, listed, option
from amplia.forecasts.source import Entries, ForecastTable
from amplia.logic.errors import InputError

_OUTCOME_WORDS = {"outcome", "result", "observed", "obs", "actual", "truth", "true", "label"}
_OUTCOME_WORDS |= {"target", "happened", "occurred", "won", "correct", "resolution", "y", "y_true"}
_FEW_LABELS = 3


def read_entries(source: ForecastTable) -> Entries:
    """The forecasts, in whichever layout they are."""
    options = source.options
    outcome = source.role(options.outcome, "outcome")
    named = _named_probabilities(source)
    if flags := _named_flags(source, outcome, named):
        if len(flags) > 1:
            return wide.read_flagged(source, named, flags)
        return _read_with_outcome(source, named, source.use(flags)[0], [])
    if outcome is None:
        pairs = partners(named or source.probable(100), source.flags)
        # Columns of yes and no may be named after each other, beside the real probabilities.
        is_beside = not named and {*pairs} <= {*source.flags} and source.graded()
        if len(pairs) >= max(2, len(named)) and not is_beside:
            return wide.read_flagged(source, named, [])
        outcome = source.use([_unnamed_outcome(source, named, pairs)])[0]
    return _read_with_outcome(source, named, outcome, listed(options.outcomes))


def _named_probabilities(source: ForecastTable) -> list[Column]:
    """In long form, `categories` names labels and not columns."""
    options = source.options
    if named := source.columns(options.probability):
        if len(named) > 1 and listed(options.categories):
            raise InputError("name the columns with --probability or --categories, not with both")
        return source.use(named)
    names = listed(options.categories)
    if len(names) == 1:
        raise InputError(
            "--categories lists two or more; one column of probabilities is named with "
            "--probability, and the column of categories in long form with --category"
        )
    if any(source.table.find(name) is not None for name in names):
        return source.use(source.columns(options.categories))
    if names and not lists_labels(source, names, enough=2):
        source.table.column(names[0])  # Refuses, and offers the nearest name.
    return []


def _named_flags(
    source: ForecastTable, outcome: Column | None, named: list[Column]
) -> list[Column]:
    """The columns that `outcomes` names, unless it names labels."""
    names = listed(source.options.outcomes)
    if outcome is None or all(source.table.find(name) in source.flags for name in names):
        flags = source.columns(source.options.outcomes)
        if outcome is None or not set(flags) & set(named):
            return flags
    return []


def _read_with_outcome(
    source: ForecastTable, named: list[Column], outcome: Column, labels: list[str]
) -> Entries:
    is_yes_no = is_mostly_yes_or_no(outcome)
    if len(named) > 1:
        may_be_rivals = is_yes_no and len(labels) < 2 and not listed(source.options.categories)
        if may_be_rivals and not _are_categories(named, outcome):
            return yes_no.read(source, named, outcome, labels)
        return wide.read_labelled(source, named, outcome, labels)
    if not named and _is_wide(source, outcome, labels, is_yes_no):
        return wide.read_labelled(source, [], outcome, labels)
    column = named[0] if named else source.use([_only_probability(source, outcome)])[0]
    if not labels and (shape := find_shape(source, column, outcome)):
        return long.read(source, column, outcome, shape)
    if not named and listed(source.options.categories):
        raise InputError("--categories names no columns, and the rows are not one for each")
    return yes_no.read(source, [column], outcome, labels)


def _are_categories(columns: list[Column], outcome: Column) -> bool:
    """Whether headings name the outcomes, though most of these look like yes and no."""
    seen = {yes_no_key(label) for label in wide.labels_of(outcome)}
    if len(columns) > 1 and seen <= {yes_no_key(column.heading) for column in columns}:
        return True
    # `model1` and `model2` do not name the outcomes 0 and 1, even where all are 1.
    needed = {"0", "1"} if seen <= {"0", "1"} or "0" in seen else seen
    return any(needed <= {*f.values()} for f in families(needed, columns, yes_no=True))


def _is_wide(source: ForecastTable, outcome: Column, labels: list[str], is_yes_no: bool) -> bool:
    if source.options.category is not None or len(labels) == 1:
        return False
    if labels:
        return True
    if is_yes_no:
        return _are_categories(source.probable(100), outcome)
    named = wide.named_by(source, outcome)
    if named:
        return len({*named[0], *source.graded()}) > 1 or len(wide.labels_of(outcome)) != 2
    if lists_labels(source, wide.labels_of(outcome)):
        return False
    return len(source.graded() or source.graded(100)) != 1


def _only_probability(source: ForecastTable, outcome: Column) -> Column:
    found = source.graded() or source.graded(100) or source.probable()
    if (plain := source.table.find("probability")) in source.free and plain is not None:
        return plain
    marked = [column for column in source.free if says_probability(column.heading)]
    if len(found or marked) == 1 and (not marked or not found or found[0] in marked):
        return (found or marked)[0]
    if not found:
        raise source.table.error("no column holds probabilities; name it with --probability")
    paired = [*partners(found, [outcome])]
    likeliest = (paired or [c for c in found if c in marked] or marked or found)[0]
    choices = [f"if it is {likeliest.heading!r:.60}, add {option('probability', likeliest)}"]
    totals = np.sum([numbers(column, source.scale) for column in found], axis=0)
    if len(found) > 1 and not paired and np.mean(abs(totals - 1) <= ABOUT_ONE) > 0.5:
        numbered = option("outcomes", map(str, range(len(found))))
        choice = f"if the outcome counts the columns {headings(found)} from 0, add {numbered}"
        choices.insert(len(found) == 2, choice)
    elif len(found) > 1 and not paired and source.forecaster is None:
        choices.append(f"if each column is a forecaster's, add {option('probability', found)}")
    message = (
        f"it is not clear which column has the probability that {outcome.heading!r:.60} is yes"
    )
    raise source.table.error("\n".join([message, *choices]), None, likeliest.index)


def _unnamed_outcome(
    source: ForecastTable, named: list[Column], pairs: dict[Column, Column]
) -> Column:
    """The one column that can have the outcomes. Otherwise the message offers the likeliest."""
    graded = named or source.graded() or source.graded(100)
    # A column such as `y_pred` holds a prediction, though it looks like an outcome.
    others = [c for c in source.free if c not in graded and not _is_prediction(c)]
    flags = [column for column in others if column in source.flags]
    labelled = [c for c in others if c not in flags and _names_columns(source, c, graded)]
    worded = [c for c in others if _OUTCOME_WORDS & {*word_key(c.heading).split("_")}]
    paired = pairs.get(graded[0]) if len(graded) == 1 else None
    if paired is not None and (paired in worded or not worded):
        return paired
    if len(flags) == 1 and not labelled and (len(graded) == 1 or named):
        rivals = [c for c in others if 1 < len(c.values) <= min(_FEW_LABELS, len(c) - 1)]
        if {*(worded or rivals)} <= {*flags}:
            return flags[0]
    message = "no header row names a column 'outcome'; "
    if not labelled and len(flags) == len(graded) > 1 and wide.are_exclusive(source, flags):
        both = f"{option('categories', graded)} {option('outcomes', flags)}"
        message += f"if {headings(flags)} mark the outcomes, in this order, add {both}"
    elif likely := labelled or [c for c in worded if c in flags] or worded or flags:
        message += f"if {likely[0].heading!r:.60} says what happened, "
        message += f"add {option('outcome', likely[0])}"
    else:
        message += "if it has another name, give it with --outcome"
    raise source.table.error(message)


def _is_prediction(column: Column) -> bool:
    return any(word.startswith("pred") for word in word_key(column.heading).split("_"))


def _names_columns(source: ForecastTable, column: Column, graded: list[Column]) -> bool:
    if len(column.values) > 10 * len(source.table.columns):
        return False
    labels = wide.labels_of(column)
    return any(len(family) >= len(labels) for family in families(labels, graded))
