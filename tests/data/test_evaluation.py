"""Bases held against tables, with figures worked out by hand."""

import csv
import json

import pytest
from cases import EXAMPLES
from commands import run

import amplia
from amplia.studies import load_calibration

LOANS = EXAMPLES / "loans.csv"
BIRDS = (
    [{"bird": 1, "red": 0, "fly": 1}] * 85
    + [{"bird": 1, "red": 1, "fly": 1}] * 5
    + [{"bird": 1, "red": 1, "fly": 0}] * 10
    + [{"bird": 0, "red": 0, "fly": 0}] * 99
    + [{"bird": 1, "red": 0, "fly": None}]
)


@pytest.mark.parametrize(
    ("rule", "rows", "verdict"),
    [
        ("bird => fly >= 0.9", 100, "holds"),
        ("bird => fly >= 0.93", 100, "within chance"),
        ("bird => fly >= 0.99", 100, "contradicted"),
        ("bird => fly <= 0.1", 100, "contradicted"),
        ("P(bird) = 0.5", 200, "within chance"),
        ("bird => !fly", 100, "contradicted"),
        ("red => fly", 15, "within chance"),
        ("bird -> fly", 100, "contradicted"),
        ("!(red & !bird)", 200, "holds"),
        ("bird => swim", 0, "no rows"),
    ],
)
def test_verdicts_on_rules(rule, rows, verdict):
    (found,) = amplia.parse(rule).evaluate(BIRDS, []).rules
    assert (found["rows"], found["verdict"]) == (rows, verdict)


def test_scores_of_given_queries():
    kb = amplia.parse("bird => fly >= 0.9")
    result = kb.evaluate(
        BIRDS, ["bird & red => fly", "bird => fly", "brid => fly"], systems="p,z,w"
    )
    assert [(query["rows"], query["z_bound"]) for query in result.queries] == [
        (15, 0.9),
        (100, 0.9),
        (0, None),
    ]
    p, z, beyond, w = result.systems
    assert [(s["inferences"], s["overstated"]) for s in (p, z, w)] == [(1, 0), (2, 1), (2, None)]
    gap = 0.9 - 1 / 3
    expected = {"acg": 1 / 3 - gap, "spir": -gap, "eu": (1 / 9 - gap**2) * 15 / 200 / 2}
    assert {name: beyond[name] for name in expected} == pytest.approx(expected)
    assert beyond["maxent_error"] == pytest.approx(gap, abs=1e-5)
    assert "*0.900" in str(result)
    assert all(
        "brid" in text for text in (" ".join(result.notes), result.csv(), result._repr_html_())
    )


def test_a_query_may_bring_its_own_threshold():
    kb = amplia.parse("number x\nx >= 5 => big >= 0.8")
    table = {"x": range(10), "big": [0] * 6 + [1] * 4}
    (query,) = kb.evaluate(table, "x > 7 => big").queries
    assert (query["rows"], query["frequency"], query["z_bound"]) == (2, 1, 0.8)


def test_defaults_take_their_frequency_and_stay_the_same_defaults():
    for text, refit in [("red => fly", False), ("red => !fly <= 0.1", True)]:
        (query,) = amplia.parse(text).evaluate(BIRDS, "red => fly", refit=refit).queries
        assert query["p_bound"] == 1 / 3


def test_o_and_p_never_overstate_on_the_rows_that_gave_the_frequencies():
    kb = amplia.learn(LOANS, frequencies=True, ignore="age")
    result = kb.evaluate(LOANS, sample=150, maxent=False)
    overstated = {scores["system"]: scores["overstated"] for scores in result.systems}
    assert overstated["O"] == overstated["P"] == 0 < overstated["Z"]
    assert len({query["query"] for query in result.queries}) == 150


def test_learn_and_evaluate_hold_out_the_same_rows():
    rule = amplia.learn(LOANS, "returned", holdout=0.25, seed=3).base.by_label["r1"]
    kb = amplia.learn(LOANS, "returned")
    held, whole = (kb.evaluate(LOANS, [], holdout=h, seed=3).rules[0] for h in (0.25, 0))
    assert rule.comment.startswith(f"{whole['verified'] - held['verified']} of 300 rows")


def test_the_command_gives_json_csv_and_a_plot(tmp_path):
    text = str(amplia.learn(LOANS, "returned"))
    outputs = "--csv", tmp_path / "e.csv", "--plot", tmp_path / "e.svg"
    done = run("evaluate", "-", LOANS, "--json", "--sample", 20, *outputs, stdin=text)
    assert [rule["verdict"] for rule in json.loads(done.stdout)["rules"]] == ["holds"] * 3
    rows = csv.DictReader((tmp_path / "e.csv").read_text().splitlines())
    assert {row["kind"] for row in rows} == {
        "rule",
        "query",
        "accuracy",
        "majority",
        "confusion",
        "note",
    }
    assert "<svg" in (tmp_path / "e.svg").read_text()


@pytest.mark.slow
def test_a_calibration_beats_plain_z_where_z_overstates():
    kb = amplia.learn(LOANS, frequencies=True, holdout=0.3)
    assert kb.calibrate(LOANS, sample=1000).records()[1]["plain_verdict"] == "yes"


@pytest.mark.slow
def test_a_calibration_scales_z_down_and_is_saved(tmp_path):
    kb = amplia.learn(LOANS, frequencies=True, holdout=0.3, max_rules=40)
    result = kb.calibrate(LOANS, sample=600)
    spir = result.records()[1]
    assert spir["plain_gain"] > 0 and spir["flat_factor"] < 1
    assert spir["plain_gain"] == pytest.approx(spir["fitted"] - spir["plain"])
    result.save(tmp_path / "c.json")
    assert load_calibration(tmp_path / "c.json") == result.calibration
    with pytest.raises(amplia.InputError, match="needs more rules or more rows"):
        amplia.parse("bird => fly >= 0.9").calibrate(BIRDS)


@pytest.mark.parametrize(("least", "is_explained"), [(0.9, False), (0.93, True)])
def test_within_chance_is_explained_where_it_occurs(least, is_explained):
    text = str(amplia.parse(f"bird => fly >= {least}").evaluate(BIRDS, []))
    assert ("within chance" in text) == is_explained
    assert ("no more than chance" in " ".join(text.split())) == is_explained


def test_long_rules_stay_in_line_unless_one_is_far_longer():
    def verdict_columns(*lengths):
        kb = amplia.parse("\n".join(f"bird => fly | {'x' * n}" for n in lengths))
        lines = str(kb.evaluate(BIRDS, [])).splitlines()
        return [line.index("holds") for line in lines if "holds" in line]

    assert len(set(verdict_columns(30, 50, 70))) == 1
    first, second, far = verdict_columns(5, 10, 500)
    assert first == second < 50 < far


def test_a_classifier_is_set_beside_guessing_with_its_confusion():
    kb = amplia.parse("true => fly\nred => !fly")
    table = [*BIRDS[:100], BIRDS[-1]]
    result = kb.evaluate(table, [])
    assert result.json()["predictions"] == {
        "target": "fly",
        "rows": 100,
        "accuracy": 0.95,
        "majority": "yes",
        "majority_accuracy": 0.9,
        "verdict": "within chance",  # It puts 10 rows right and 5 wrong.
        "learnt_from_these_rows": False,
        "confusion": [
            {"actual": "no", "predicted": "no", "rows": 10},
            {"actual": "yes", "predicted": "no", "rows": 5},
            {"actual": "yes", "predicted": "yes", "rows": 85},
        ],
    }
    assert str(result).startswith("Predicting fly in 100 rows")
    assert kb.evaluate(table * 3, []).confusion.verdict == "better"
    assert "no better than guessing" in str(amplia.parse("true => fly").evaluate(table, []))
    assert amplia.parse("bird => fly").evaluate(BIRDS, []).accuracy is None
    assert amplia.parse("bird => fly").evaluate(BIRDS, [], target="fly").accuracy == 90 / 199


@pytest.mark.parametrize(("learnt", "judged"), [(0, 0), (0, 0.3), (0.3, 0.3)])
def test_a_base_is_not_praised_on_the_rows_that_it_was_learnt_from(learnt, judged):
    kb = amplia.parse(str(amplia.learn(LOANS, "returned", holdout=learnt)))
    text = str(kb.evaluate(LOANS, [], holdout=judged))
    assert ("learnt from these very rows" in text) == (not learnt) == ("held-out" not in text)
