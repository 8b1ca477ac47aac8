"""The scikit-learn classifier."""

import numpy as np
import pandas
import pytest
from cases import EXAMPLES
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import amplia
from amplia.estimator import RuleClassifier

X = pandas.read_csv(EXAMPLES / "loans.csv")
Y = X.pop("returned")


@pytest.mark.filterwarnings("ignore")
def test_it_passes_the_estimator_checks():
    results = check_estimator(RuleClassifier(), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert not failed and len(results) > 50


def test_it_is_learn_and_classify():
    model, kb = RuleClassifier().fit(X, Y), amplia.learn(X.join(Y), "returned")
    assert model.kb_ == kb and model.predict(X).tolist() == kb.classify(X, "returned")
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == model.predict(X)).all()


def test_it_works_in_a_pipeline():
    imputer = SimpleImputer(strategy="most_frequent").set_output(transform="pandas")
    assert cross_val_score(make_pipeline(imputer, RuleClassifier()), X, Y, cv=3).mean() > 0.93


@pytest.mark.parametrize(
    "classes", [("NA", "EU"), ("a", "A"), (0.0, 1.0), (False, True), ("", "x")]
)
def test_any_classes_come_back_as_they_were_given(classes):
    frame, y = pandas.DataFrame({"y": ["u", "v"] * 40, "weight": 1}), list(classes) * 40
    assert RuleClassifier().fit(frame, y).predict(frame).tolist() == y


def test_class_weights_make_a_rule_of_a_rare_class():
    lot = np.random.default_rng(0)
    x = lot.integers(0, 10, (2000, 3))
    y = (x[:, 0] >= 8) & (lot.random(2000) < 0.3)
    plain, balanced = (RuleClassifier(class_weight=w).fit(x, y) for w in (None, "balanced"))
    assert not plain.predict(x).any() and (balanced.predict(x) == (x[:, 0] >= 8)).all()
    assert plain.predict_proba([[9, 0, 0], [1, 0, 0]])[:, 1] == pytest.approx([0.3, 0], abs=0.05)
