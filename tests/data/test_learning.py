"""Theories for a target, and the files that `learn` writes."""

import itertools
import json
import pickle
import random
from datetime import date, timedelta
from fractions import Fraction

import numpy as np
import pandas
import pytest
from cases import EXAMPLES, ROOT
from commands import run
from IPython.core.interactiveshell import InteractiveShell

import amplia
from amplia.api.data.cases import Cases
from amplia.api.data.observed import observe
from amplia.probability.learning.features import roundest
from amplia.probability.learning.repeats import copies, distinct_rows

TABLES = ROOT.parent / "shared" / "data" / "tables"
LOANS = EXAMPLES / "loans.csv"


def rules(kb):
    return [statement.text for statement in kb.statements if not statement.strict]


def grid(label, **values):
    rows = [dict(zip(values, row, strict=True)) for row in itertools.product(*values.values())]
    return [row | {"k": label(**row)} for row in rows]


def test_an_exception_to_an_exception_is_found():
    rows = grid(
        lambda x, c, noise: "b" if x >= 65 and c != "u" else "c" if x >= 65 and noise else "a",
        x=range(20, 91, 5),
        c="uvw",
        noise=[0, 1] * 2,
    )
    kb = amplia.learn(rows, "k")
    assert kb.classify(rows, "k").accuracy == 1
    assert len(rules(kb)) == 3 and rules(kb)[0] == "true => k = a"


def test_a_parity_is_learnt_though_no_column_helps_alone():
    rows = grid(lambda a, b, c, d: a ^ b, a=[0, 1], b=[0, 1], c=range(5), d="uvwx")
    assert amplia.learn(rows, "k").classify(rows, "k").accuracy == 1


def test_noise_gives_no_exceptions():
    lot = random.Random(0)
    rows = [
        {c: lot.choice("xyz") for c in "abcdef"} | {"k": lot.random() < 0.3} for _ in range(500)
    ]
    assert rules(amplia.learn(rows, "k")) == ["true => k = False"]


@pytest.mark.parametrize("seed", range(8))
def test_the_most_specific_rule_decides_every_case_and_none_wins_by_rank_alone(seed):
    lot = random.Random(seed)
    weights = [0.3 + lot.random() for _ in range(4)]
    cases = grid(
        lambda a, b, c, n: "pqrs"[int(sum(map(float.__mul__, weights, (a, b, ord(c), n / 3)))) % 4],
        a=[0, 1],
        b=[0, 1],
        c="uvw",
        n=range(8),
    )
    seen = [
        {name: None if lot.random() < 0.05 else cell for name, cell in row.items()}
        for row in lot.choices(cases, k=250)
    ]
    kb = amplia.parse(str(amplia.learn(seen, "k", frequencies=seed % 2, max_rules=14)))
    defaults = [s for s in kb.statements if s.reading == "default"]
    assert 3 < len(defaults) <= 14 and None not in [kb.ranks[s.label] for s in defaults]
    observed = observe(Cases(kb.base, cases))
    scopes = [(observed[s.conditional.antecedent].true, s.text[-1]) for s in defaults]
    for (one, value), (other, other_value) in itertools.combinations(scopes, 2):
        assert value == other_value or not one & other or one & other == other != one
    last = [[value for rows, value in scopes if rows >> row & 1][-1] for row in range(len(cases))]
    for system in ("z", "w", "lex"):
        assert kb.classify(cases, "k", system) == last


def test_the_saved_file_predicts_the_same_and_its_predictions_check(tmp_path):
    done = run(
        "learn", "-", "--target", "Returned", "-o", tmp_path / "k.kb", stdin=LOANS.read_text()
    )
    assert done.returncode == 0 and "identifier (--keep uses it): loan_id" in done.stderr
    saved, learnt = amplia.load(tmp_path / "k.kb"), amplia.learn(pandas.read_csv(LOANS), "returned")
    assert saved == learnt == pickle.loads(pickle.dumps(learnt))
    found = saved.classify(LOANS, "returned")
    assert found == learnt.classify(LOANS, "returned") and found.accuracy > 0.95
    for row in {each["premises"]: each["row"] - 1 for each in found.records()}.values():
        assert amplia.check(found.answer(row).certificate(), saved).entailed


def test_odd_names_and_values_survive_the_file():
    names = ["true", "4 legs?", 'say "no"', "a\nb", "x~>y # z", "größe", "\x1b[2J", "number"]
    values = ["in", "<=50K", 'a "b"', "-", "+", "1.50", "{x, y}", "=cmd()"]
    for name in names:
        rows = [{name: one, f"{name}2": f"{one} #"} for one in values * 40]
        kb = amplia.parse(str(amplia.learn(rows, name)))
        assert kb.classify(rows, name) == values * 40 and "\x1b" not in str(kb)


def test_the_heading_says_what_was_left_out():
    size = range(60)
    table = {
        "case": size,
        "userId": [n * 977 for n in size],
        "name": [f"n{n}" for n in size],
        "same": ["x"] * 60,
        "nothing": ["?"] * 60,
        "skip": [n % 2 for n in size],
        "doors": [["2", "4", "5", "more"][n % 4] for n in size],
        "k": ["Yes", "no", "yes", "no", "yes", None] * 10,
    }
    kb = amplia.learn(table, "k", ignore="skip")
    assert list(kb.base.attributes) == ["doors", "k"]
    assert kb.notes[-6:] == [
        "Rows with no k are unknown, and count against every bound: 10.",
        "Left out as an identifier (--keep uses it): case, userId, name.",
        "Left out for having only one value: same.",
        "Left out as empty: nothing.",
        "Left out as asked: skip.",
        "1 value of k had several spellings: yes = Yes.",
    ]
    assert "case" in amplia.learn(table, "k", keep=["case"]).base.attributes


def test_gaps_that_tell_the_class_become_a_value():
    rows = grid(
        lambda mark, n: "plain" if mark is None else "marked", mark=["y", None], n=[*range(9)] * 5
    )
    kb = amplia.parse(str(amplia.learn(rows, "k")))
    assert kb.base.attributes["mark"].values == ("y", "?")
    assert kb.classify([{"mark": "NA"}, {"mark": "y"}], "k") == ["plain", "marked"]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"a": [1, 2], "k": "xx"}, {"target": "k"}, "needs two or more values"),
        ({"a": [1, 2] * 30, "k": range(60)}, {"target": "k"}, "limit of 50 classes"),
        ({"a": [1, 2], "k": "??"}, {"target": "k"}, "has no values"),
        ({"k": "xy"}, {"target": "k"}, "no column is left"),
        ({"a": "xy", "A": "yx"}, {}, "two columns are named"),
        (
            {"b": "xy" * 10, "a": [*range(19), "ten"]},
            {},
            "row 20, column 'a': 'ten' is not a number",
        ),
        ({"a": []}, {}, "no rows"),
        ({"a": "xy"}, {"confidence": 95}, "confidence must lie"),
        ({"a": "xy"}, {"holdout": 0.1}, "leaves one part empty"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(amplia.InputError, match=message):
        amplia.learn(table, **options)


def test_thresholds_are_round_and_part_their_neighbours():
    lot = random.Random(0)
    for _ in range(500):
        low, high = sorted(
            Fraction(n, lot.choice([1, 7, 1000])) for n in lot.sample(range(-999, 999), 2)
        )
        assert low == high or low < roundest(low, high) <= high
    assert (roundest(Fraction(64), Fraction(65)), roundest(Fraction(93), Fraction(108))) == (
        65,
        100,
    )


@pytest.mark.skipif(not TABLES.exists(), reason="needs the UCI tables")
def test_unseen_mushrooms_are_all_classified_rightly():
    frame = pandas.read_csv(TABLES / "mushroom.csv").sample(frac=1, random_state=0)
    kb = amplia.learn(frame[:6500], "class")
    assert kb.classify(frame[6500:], "class").accuracy == 1 and len(rules(kb)) <= 8


def test_the_notebook_runs(workplace, monkeypatch):
    monkeypatch.chdir(workplace / "examples")
    monkeypatch.setenv("IPYTHONDIR", str(workplace))
    shell = InteractiveShell()
    for cell in json.loads((EXAMPLES / "learning.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"])).raise_error()
    assert shell.user_ns["scores"].mean() > 0.9 and shell.user_ns["checked"].entailed


MESSY = [
    [0, 1],
    ["x", "X ", "y", None],
    [-1.5, 0, 1e-9, 2e20, None],
    ["1/3", "2/3", "50%", "-"],
    ["only", None],
    ["1", "1.0", "01", "2", "more"],
    ["true", "in", '"', "\u200b", "#"],
]


@pytest.mark.parametrize("seed", range(30))
def test_a_messy_table_gives_a_base_that_reads_it_or_an_error(seed):
    lot = random.Random(seed)
    size = lot.choice([1, 3, 12, 80])
    drivers = [lot.randrange(60) for _ in range(size)]
    table = {
        name: [cells[(n if lot.random() < 0.9 else n // 7) % len(cells)] for n in drivers]
        for name, cells in zip("kabc", lot.choices(MESSY, k=lot.randint(1, 4)), strict=False)
    }
    for target in (None, "k"):
        try:
            learnt = amplia.learn(table, target, frequencies=seed % 2)
        except amplia.InputError as error:
            assert error.message.startswith("the table: ")
            continue
        result = amplia.parse(str(learnt)).evaluate(table, sample=5, maxent=False)
        assert {rule["verdict"] for rule in result.rules} <= {"holds"}
        assert "has no value" not in " ".join(result.notes)


def test_numbers_too_long_for_a_base_give_no_threshold():
    tiny = [f"{n}e-300" for n in range(1, 21)]
    table = {"p": tiny + [f"0.{n}" for n in range(1, 10)], "k": list("a" * 10 + "b" * 19)}
    assert amplia.learn(table, "k").classify({"p": ["0.5"]}, "k") == ["b"]
    with pytest.raises(amplia.InputError, match="thresholds of 'p' would be longer"):
        amplia.learn({"p": tiny, "k": list("ab" * 10)}, "k")


def test_values_that_count_as_one_or_none_are_named_as_the_cause():
    with pytest.raises(amplia.InputError, match="has 'EU', 'NA'; a missing cell is no value"):
        amplia.learn({"a": [1, 2, 1], "k": ["EU", "NA", "EU"]}, "k")
    with pytest.raises(amplia.InputError, match="one value, but for its spelling: gene"):
        amplia.learn({"gene": ["AA", "Aa", "aa"], "k": ["x", "y", "x"]}, "k")


def test_rows_without_the_target_count_against_its_rules():
    table = {"ward": "ab" * 50, "cured": ["yes"] * 50 + ["no"] * 2 + [None] * 48}
    (rule,) = amplia.learn(table, "cured").statements[2:]
    assert rule.lower < 0.5 and rule.comment.startswith("50 of 52 rows, 48 more unknown")


@pytest.mark.parametrize("target", [None, "returned"])
@pytest.mark.parametrize("times", [(10, 10), (2, 2), (8, 12), (1, 20)])
def test_copied_rows_are_noticed_and_no_confidence_is_promised(target, times):
    frame = pandas.read_csv(LOANS)
    counts = np.random.default_rng(0).integers(*times, len(frame), endpoint=True)
    text = " ".join((kb := amplia.learn(frame.loc[frame.index.repeat(counts)], target)).notes)
    assert "no confidence is promised" in text and "95%" not in text
    assert "loan_id" not in kb.attributes
    if times == (10, 10) and target:
        assert kb == amplia.learn(frame, target)


def test_measurements_that_are_copied_unevenly_are_noticed():
    lot = np.random.default_rng(0)
    frame = pandas.DataFrame(lot.normal(size=(200, 3)).round(1)).assign(k=lot.random(200) < 0.5)
    copied = frame.loc[frame.index.repeat(lot.integers(1, 20, 200))]
    assert "no confidence is promised" in " ".join(amplia.learn(copied, "k").notes)


def test_even_draws_are_not_taken_for_copies_but_a_small_table_of_copies_is():
    lot = np.random.default_rng(0)
    for mean in (2, 3, 5, 10, 20, 50, 100):
        column = lot.integers(0, 2000, 2000 * mean)
        rows, counts = distinct_rows([column % 40, column // 40], np.ones(len(column)))
        assert copies([column[rows] % 40, column[rows] // 40], counts) == 1, mean
    assert copies([np.arange(4)], np.array([130.0, 70, 40, 210])) == 10


def test_independent_draws_are_not_taken_for_copies():
    lot = np.random.default_rng(0)
    for number in range(150):
        size, levels = lot.choice([30, 300, 3000]), lot.choice([2, 3, 8, 40], lot.integers(2, 6))
        hidden = lot.random(size)
        columns = [
            ((hidden + lot.random(size) * lot.random()) * n // 2).astype(int) for n in levels
        ]
        rows, counts = distinct_rows(columns, np.ones(size))
        assert copies([column[rows] for column in columns], counts) == 1, number


def test_a_rare_class_that_gathers_in_a_group_becomes_a_probability():
    lot = np.random.default_rng(0)
    age, ward = lot.integers(20, 91, 3000), lot.choice(list("abcd"), 3000)
    is_rare = (age >= 65) & (ward == "c") & (lot.random(3000) < 0.4)
    kb = amplia.learn({"age": age, "ward": ward, "k": np.where(is_rare, "rare", "usual")}, "k")
    root, group = kb.statements[3:]
    assert "r2: P(k = rare | age >= 65 & ward = c) >= 0.2" in str(kb)
    assert (root.reading, group.reading) == ("default", "no default")
    text = " ".join(kb.notes)
    assert "no group of rows was found that has a majority of it" in text and "chance" not in text


def test_dates_are_ordered_and_numbers_may_have_a_unit():
    days = [date(2020, 1, 1) + timedelta(n) for n in range(700)]
    table = {
        "sold": [f"{day:%d.%m.%Y}" for day in days],
        "length": [f"{n * 37 % 700 / 10} mm" for n in range(700)],
        "k": [day >= date(2021, 3, 1) and n * 37 % 700 >= 200 for n, day in enumerate(days)],
    }
    text = str(amplia.learn(table, "k"))
    assert "\ndate sold\nnumber length  # in mm\n" in text
    assert "r2: sold >= 2021-03-01 & length >= 20 => k = True" in text


@pytest.mark.parametrize("target", [None, "returned"])
@pytest.mark.parametrize("holdout", [0, 0.3])
def test_a_table_of_counts_gives_what_its_rows_written_out_give(target, holdout):
    frame = pandas.read_csv(LOANS).drop(columns=["loan_id", "age"])
    counts = frame.value_counts().reset_index()
    written = counts.loc[counts.index.repeat(counts["count"])].drop(columns="count")
    counts.loc[len(counts)] = ["alien", "book", 999, "no", "lost", 0]
    one = amplia.learn(counts, target, weight="count", holdout=holdout)
    other = amplia.learn(written, target, holdout=holdout)
    assert str(one).split("\n\n", 1)[1] == str(other).split("\n\n", 1)[1]
    options = {"holdout": holdout, "sample": 10, "maxent": False}
    found = one.evaluate(counts[:-1], weight="count", **options)
    assert found.json() == one.evaluate(written, **options).json()
    for ask in (lambda: amplia.learn(counts, target), lambda: one.evaluate(counts)):
        with pytest.raises(amplia.InputError, match=r"add --weight count\n.* add --weight none"):
            ask()
    assert "count" in amplia.learn(counts, target, weight="none").attributes


def test_counts_may_be_large_and_other_weights_promise_nothing():
    table = {"x": "aabb", "k": "uvuv", "w": [9_000_000_001, 10**9 + 7, 3, 2 * 10**9 + 11]}
    kb = amplia.learn(table, "k", weight="w", holdout=0.5)
    assert kb.classify(table, "k") == list("uuvv") and "95% confidence" in " ".join(kb.notes)
    frame = pandas.read_csv(LOANS).assign(w=lambda f: f.days / 100)
    kb = amplia.learn(frame, "returned", weight="w")
    assert len(rules(kb)) == 3 and "no confidence is promised" in " ".join(kb.notes)
    for cells, cause in [([1, -1, 1, 1], "'-1' is not a weight"), ([0] * 4, "all zero")]:
        with pytest.raises(amplia.InputError, match=cause):
            amplia.learn(table | {"w": cells}, "k", weight="w")
