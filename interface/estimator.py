"""`amplia.learn` and `KnowledgeBase.classify` as a scikit-learn classifier."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from amplia.api.data.estimates import RuleCounts
from amplia.api.data.learning import learn
from amplia.api.verdicts.predictions import Predictions
from amplia.files.cells import (
    as_float,
    as_name,
    cell_text,
    is_missing,
    looks_numeric,
    name_key,
    word_key,
)
from amplia.files.frames import named_columns
from amplia.probability.scoring.validation import Array

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    raise ImportError("this needs scikit-learn; install amplia with its 'sklearn' extra") from None


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns a short theory of defaults with exceptions, and predicts by reasoning with it.

    Columns may hold numbers, text, dates and gaps, and need no encoding. `max_rules` and
    `confidence` are those of `amplia.learn`. `class_weight` is None, "balanced" or a weight for
    each class. After `fit`, `kb_` is the base, in which the classes are the values of `target_`.

    >>> model = RuleClassifier().fit([[n] for n in range(100)], [n >= 65 for n in range(100)])
    >>> model.kb_.statements[-1].text
    'x0 >= 65 => y = True'
    """

    def __init__(
        self,
        max_rules: int | None = None,
        confidence: float = 0.95,
        class_weight: str | Mapping[Any, float] | None = None,
    ) -> None:
        self.max_rules, self.confidence, self.class_weight = max_rules, confidence, class_weight

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the base. A whole `sample_weight` counts its row so many times.

        >>> RuleClassifier().fit([["a"], ["b"]], [3, 7], sample_weight=[40, 50]).classes_
        array([3, 7])
        """
        if y is None:
            raise ValueError("RuleClassifier requires y to be passed, but the target y is None")
        columns = self._columns(X, reset=True)
        self.target_ = _unused(as_name(cell_text(getattr(y, "name", None))) or "y", columns)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(X, y, sample_weight)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = self._weights(y, labels, sample_weight)
        if len(np.unique(labels[weights > 0])) < 2:
            cause = "one class" if weights.any() else "only weights of zero"
            raise ValueError(f"a classifier needs two or more classes, and these rows have {cause}")
        self._values = _value_names(self.classes_)
        table = {**columns, self.target_: np.array(self._values, object)[labels]}
        weight = _unused("weight", table)
        self.kb_ = learn(
            table | {weight: weights},
            self.target_,
            confidence=self.confidence,
            frequencies=self.class_weight is not None,  # Such weights are no evidence.
            max_rules=self.max_rules,
            weight=weight,
        )
        return self

    def predict(self, X: Any) -> Array:
        """The class that follows for each row, or the most probable one where none follows.

        >>> RuleClassifier().fit([["a"], ["b"]] * 40, [3, 7] * 40).predict([["b"], ["a"]])
        array([7, 3])
        """
        predictions = self._classified(X)
        places = {value: place for place, value in enumerate(self._values)}
        found = np.array([places.get(str(value), -1) if value else -1 for value in predictions])
        if (found < 0).any():
            found = np.where(found < 0, self._probabilities(predictions).argmax(axis=1), found)
        classes: Array = self.classes_[found]
        return classes

    def predict_proba(self, X: Any) -> Array:
        """For each row the probability of each class, estimated from the rows of its rule.

        >>> RuleClassifier().fit([["a"], ["b"]] * 40, [3, 7] * 40).predict_proba([["b"]]).round(2)
        array([[0.05, 0.95]])
        """
        return self._probabilities(self._classified(X))

    def _classified(self, X: Any) -> Predictions:
        check_is_fitted(self)
        return self.kb_.classify(self._columns(X, reset=False), self.target_)

    def _probabilities(self, predictions: Predictions) -> Array:
        counts = RuleCounts(self.kb_.base.statements, self._values)
        return counts.probabilities(predictions.cases)

    def _columns(self, X: Any, reset: bool) -> dict[str, Any]:
        """A frame keeps its names and its types. The columns of an array are x0, x1 and so on."""
        is_frame = hasattr(X, "columns") and min(X.shape) > 0
        cells = validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=is_frame,
            dtype=None,
            ensure_all_finite="allow-nan",
        )
        columns = [each for _, each in named_columns(X)] if is_frame else list(cells.T)
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(len(columns))])
        return dict(zip(names, columns, strict=True))

    def _weights(self, y: Array, labels: Array, sample_weight: Any) -> Array:
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        if weights.shape != y.shape or not (weights >= 0).all():
            raise ValueError("sample_weight must have a number from 0 up for each row")
        if self.class_weight == "balanced":
            totals = np.bincount(labels, weights)
            factors = totals.mean() / np.where(totals > 0, totals, 1)
        else:
            factors = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        scaled: Array = weights * factors[labels]
        # However the classes are weighed, the rows are no more evidence than they were.
        return (
            scaled * (weights.sum() / scaled.sum())
            if self.class_weight and scaled.any()
            else scaled
        )


def _unused(name: str, columns: Mapping[str, object]) -> str:
    taken = set(map(word_key, columns))
    while word_key(name) in taken:
        name += "_"
    return name


def _value_names(classes: Array) -> list[str]:
    """The classes as a base spells them; numbered, if a table would merge some or lose one."""
    names = [as_name(cell_text(each)) for each in classes.tolist()]
    keys = {as_float(name, ".") if looks_numeric(name) else name_key(name) for name in names}
    if len(keys) < len(names) or any(map(is_missing, names)):
        return [f"{number}: {name}".strip() for number, name in enumerate(names)]
    return names
