"""Theories for a target, and the files that `learn` writes."""

import itertools
import json
import pickle
import random
from fractions import Fraction

import pandas
import pytest
from cases import EXAMPLES, ROOT
from commands import run
from IPython.core.interactiveshell import InteractiveShell

import amplia
from amplia.probability.learning.features import roundest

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
def test_every_complete_case_is_decided_by_the_deepest_rule(seed):
    lot = random.Random(seed)
    weights = [0.3 + lot.random() for _ in range(4)]
    cases = grid(
        lambda a, b, c, n: "pqrs"[int(sum(map(float.__mul__, weights, (a, b, c, n / 3)))) % 4],
        a=[0, 1],
        b=[0, 1],
        c=range(3),
        n=range(8),
    )
    seen = [
        {name: None if lot.random() < 0.05 else cell for name, cell in row.items()}
        for row in lot.choices(cases, k=250)
    ]
    text = str(amplia.learn(seen, "k", frequencies=seed % 2, max_rules=12))
    kb, depths = amplia.parse(text), {"r1": 0}
    for line in text.splitlines():
        if "exception to" in line:
            depths[line.split(":")[0]] = depths[line.split()[-1]] + 1
    assert 1 < len(depths) <= 12 and {label: kb.ranks[label] for label in depths} == depths
    assert {kb.base.by_label[label].reading for label in depths} == {"default"}
    found = kb.classify(cases, "k", "z")
    assert None not in found and found == kb.classify(cases, "k") == kb.classify(cases, "k", "lex")


def test_the_saved_file_predicts_the_same_and_its_predictions_check(tmp_path):
    done = run(
        "learn", "-", "--target", "Returned", "-o", tmp_path / "k.kb", stdin=LOANS.read_text()
    )
    assert done.returncode == 0 and "identifier (--keep uses it): loan_id" in done.stderr
    saved, learnt = amplia.load(tmp_path / "k.kb"), amplia.learn(pandas.read_csv(LOANS), "returned")
    assert saved == learnt == pickle.loads(pickle.dumps(learnt))
    found = saved.classify(LOANS, "returned")
    assert found == learnt.classify(LOANS, "returned") and found.accuracy > 0.95
    for row in {found.case_of(row): row for row in range(len(found))}.values():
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
        "Left out for having no k: 10 rows.",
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
    assert shell.user_ns["predictions"].accuracy > 0.9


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
        # A row without the target is left out, and may have values that no other row has.
        is_whole = "for having no" not in " ".join(learnt.notes)
        assert not (is_whole and "has no value" in " ".join(result.notes))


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
