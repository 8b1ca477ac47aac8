"""Learnt theories beside a tuned tree, FIGS and FOLD-RM; their estimates; and how the time grows.

    python benchmarks/learning.py [accuracy | growth] [CSV:TARGET ...]

Accuracy is over five folds, and an undecided row counts as wrong. Predictions come from the saved
text of each theory. The sizes of the tree and of FIGS are chosen within the training rows. It needs
pandas and scikit-learn. FIGS runs if imodels is installed, and FOLD-RM if it is on the path.
"""

import sys
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas
from measuring import ROOT
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit
from sklearn.tree import DecisionTreeClassifier

import amplia
from amplia.files.table import read_chunks

TABLES = ROOT.parent / "shared" / "data" / "tables"
PARTS = {
    "tuned on": "zoo voting heart breast_cancer diabetes german_credit tic_tac_toe car vehicle "
    "segment mushroom pendigits",
    "not tuned on": "glass ionosphere dermatology colic australian_credit soybean contraceptive "
    "chess hypothyroid spambase page_blocks nursery",
}
TARGETS = {"zoo": "type", "voting": "label", "heart": "label"}
FOLDS = KFold(5, shuffle=True, random_state=0)
estimates = []
"""For each held-out row: its estimate, whether it was right, and its share of its table."""


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def by_amplia(rows, classes, train, test):
    learnt, took = timed(amplia.learn, rows.join(classes).iloc[train], classes.name)
    kb = amplia.parse(str(learnt))
    found = kb.classify(rows.iloc[test], classes.name)
    for estimate, one, other in zip(found.probabilities, found, classes.iloc[test], strict=True):
        estimates.extend([(estimate, one == other, 1 / len(rows))] * (estimate is not None))
    return found, sum(not statement.strict for statement in kb.statements), took


def by_tree(rows, classes, train, test):
    coded = pandas.get_dummies(rows).to_numpy(float)
    sizes = {"max_leaf_nodes": [2, 4, 8, 16, 32, 64]}
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), sizes, cv=FOLDS)
    _, took = timed(search.fit, coded[train], classes.iloc[train])
    return search.predict(coded[test]), search.best_estimator_.get_n_leaves(), took


def by_figs(rows, classes, train, test):
    from imodels import FIGSClassifier

    coded = pandas.get_dummies(rows).astype(float)
    coded = coded.fillna(coded.iloc[train].median()).fillna(0).to_numpy()
    split = ShuffleSplit(1, test_size=0.25, random_state=0)
    search = GridSearchCV(FIGSClassifier(), {"max_rules": [3, 10, 30]}, cv=split)
    labels, names = pandas.factorize(classes)
    _, took = timed(search.fit, coded[train], labels[train])
    model = search.best_estimator_
    return names[search.predict(coded[test])], model.complexity_ + len(model.trees_), took


def by_fold_rm(rows, classes, train, test):
    import algo

    data = rows.join(classes).astype(object).fillna("?").to_numpy()
    rules, took = timed(algo.foldrm, data[train].tolist())
    return algo.predict(rules, data[test].tolist()), len(algo.flatten_rules(rules)), took


def folds(method, rows, classes):
    """The mean accuracy, size and seconds of CPU for learning."""
    results = []
    for train, test in FOLDS.split(rows):
        found, size, took = method(rows, classes, train, test)
        right = [one == other for one, other in zip(found, classes.iloc[test], strict=True)]
        results.append((np.mean(right), size, took))
    return np.mean(results, axis=0)


def accuracy(parts):
    methods = {"amplia": by_amplia, "tree": by_tree}
    methods |= {"FIGS": by_figs} if find_spec("imodels") else {}
    methods |= {"FOLD-RM": by_fold_rm} if find_spec("algo") else {}
    amplia.learn({"x": "ab", "k": "uv"}, "k")  # Imports are not timed.

    def show(name, results):
        cells = (f"{right:10.3f}{size:6.1f}{took:9.3f}" for right, size, took in results)
        print(f"{name:18}" + "".join(cells), flush=True)

    for title, tables in parts.items():
        print(f"\n{title:18}" + "".join(f"{name:>10}  size  seconds" for name in methods))
        everything = []
        estimates.clear()
        for path, target in tables:
            rows = pandas.read_csv(path, na_values="?", keep_default_na=False, dtype={target: str})
            classes = rows.pop(target)
            rows = rows.drop(columns="id", errors="ignore")
            everything.append([folds(method, rows, classes) for method in methods.values()])
            show(path.stem, everything[-1])
        show("mean", np.mean(everything, axis=0))
        calibration()


def calibration():
    print("estimates from     rows  mean estimate  share right  (each table weighs the same)")
    given, right, weights = np.array(estimates).T
    ends = [0, 0.6, 0.7, 0.8, 0.9, 0.97]
    for place, end in enumerate(ends, 1):
        if (inside := np.digitize(given, ends) == place).any():
            means = (np.average(each[inside], weights=weights[inside]) for each in (given, right))
            print(f"{end:14.2f}{inside.sum():9,}" + "".join(f"{mean:14.3f}" for mean in means))


def planted(size):
    """Ten numbers and ten columns of values, and a class that four of them decide, with noise."""
    lot = np.random.default_rng(0)
    table = pandas.DataFrame(lot.normal(size=(size, 10)).round(2)).add_prefix("x")
    table = table.join(pandas.DataFrame(lot.choice(list("abcd"), (size, 10))).add_prefix("c"))
    holds = (table.x0 > 0.5) & (table.c0 != "a") | (table.x1 < -1) & (table.c1 == "b")
    return table.assign(k=holds ^ (lot.random(size) < 0.05))


def growth(_):
    kb = amplia.learn(planted(2_000), "k")
    jobs = {
        "read in chunks": lambda table: sum(map(len, read_chunks(table))),
        "learn --target": lambda table: amplia.learn(table, "k"),
        "learn": amplia.learn,
        "classify": lambda table: kb.classify(table, "k"),
    }
    print("\nSeconds of CPU for 20,000 rows of 21 columns, and for ten times as many")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("short.csv", "long.csv")]
        for path, size in zip(paths, (20_000, 200_000), strict=True):
            planted(size).to_csv(path, index=False)
        for name, job in jobs.items():
            short, long = (timed(job, path)[1] for path in paths)
            print(f"{name:16}{short:7.2f}{long:7.2f}  ({long / short:.1f} times)")


def main():
    warnings.simplefilter("ignore")
    given = [argument.rpartition(":") for argument in sys.argv[1:] if ":" in argument]
    parts = {
        title: [(TABLES / f"{name}.csv", TARGETS.get(name, "class")) for name in names.split()]
        for title, names in PARTS.items()
    }
    if given:
        parts = {"yours": [(Path(path), target) for path, _, target in given]}
    jobs = [job for job in (accuracy, growth) if job.__name__ in sys.argv[1:]] or [accuracy, growth]
    if accuracy in jobs and not (given or TABLES.exists()):
        sys.exit(f"give tables as CSV:TARGET, or put the UCI tables in {TABLES}")
    for job in jobs:
        job(parts)


if __name__ == "__main__":
    main()
