import csv
import io
import json
import math

import numpy as np
import pandas
import pytest
from advice import following_advice, ranking
from cases import ROOT
from commands import run
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss

from amplia.forecasts import score_file
from amplia.logic.errors import AmpliaError
from amplia.probability.scoring.comparison import reliability

REAL = ROOT.parent / "shared" / "data" / "forecasts"
NFL, WORLD_CUP = REAL / "nfl_games.csv", REAL / "world_cup_matches_men.csv"
needs_data = pytest.mark.skipif(not REAL.exists(), reason="the outside data is absent")
DIFFERENT_DAYS = """\
day,forecaster,prob,outcome
Mon,ann,0.9,1
Tue,ann,0.6,1
Wed,ann,0.4,0
Tue,bob,0.7,1
Wed,bob,0.2,0
Thu,bob,0.1,1
"""


@pytest.fixture(scope="module")
def panel():
    """Three forecasters in two cities, each with gaps, in no order."""
    rng = np.random.default_rng(0)
    events = pandas.DataFrame({"day": [*range(60)] * 2, "city": ["x"] * 60 + ["y"] * 60})
    events["outcome"] = rng.integers(2, size=120)
    parts = [events.assign(forecaster=name, prob=rng.uniform(size=120)) for name in "abc"]
    return pandas.concat(parts).sample(frac=0.9, random_state=0)


def test_groups_skill_and_differences_match_their_definitions(panel):
    result = score_file(panel, event="day", by="city")
    common = panel[panel.groupby(["city", "day"]).prob.transform("size") == 3]
    assert result.forecasts.unshared == len(panel) - len(common) > 0
    for city, standings in [(None, result.standings), *result.groups.items()]:
        rows = common if city is None else common[common.city == city]
        errors = rows.assign(error=(rows.prob - rows.outcome) ** 2)
        errors = errors.pivot(index=["city", "day"], columns="forecaster", values="error")
        rate = rows.outcome.mean()
        assert [len(scores.differences) for scores in standings] == [0, 1, 2]
        for scores in standings:
            own = errors[scores.forecaster]
            assert scores.means["brier"] == pytest.approx(own.mean())
            assert scores.skills["brier"] == pytest.approx(1 - own.mean() / (rate * (1 - rate)))
            entropy = stats.entropy([rate, 1 - rate])
            assert scores.skills["log"] == pytest.approx(1 - scores.means["log"] / entropy)
            for gap in scores.differences:
                gaps = own - errors[gap.against]
                assert gap.means["brier"] == pytest.approx(gaps.mean())
                assert gap.standard_errors["brier"] == pytest.approx(stats.sem(gaps))
    assert [record["group"] for record in result.records()].count("x") == 3


def test_events_that_are_not_known_are_said_to_be_so_in_every_format():
    result = ranking(DIFFERENT_DAYS)
    for shown in (str(result), result._repr_html_(), result.csv(), json.dumps(result.json())):
        assert "not known" in shown
    assert "add --event day (by day they share only 2 events)" in " ".join(result.remarks())
    assert [scores.forecaster for scores in result.standings] == ["ann", "bob"]
    fair = ranking(DIFFERENT_DAYS, event="day")
    assert [scores.forecaster for scores in fair.standings] == ["bob", "ann"]
    assert "on 2 common events, leaving out 2 rows" in str(fair)


def test_events_must_be_told_apart_and_agree(panel):
    assert following_advice(panel.to_csv(index=False), event="day")[1] == {"event": "day,city"}
    with pytest.raises(AmpliaError, match="5:1: this event has another outcome"):
        ranking(DIFFERENT_DAYS.replace("0.7,1", "0.7,0"), event="day")
    with pytest.raises(AmpliaError, match="no event has a forecast by every forecaster"):
        ranking(DIFFERENT_DAYS + "Fri,cy,0.5,1", event="day")


def test_a_column_for_each_forecaster_skips_a_row_for_all():
    text = "ann,bob,outcome\n0.6,0.7,1\n0.4,0.2,0\n0.9,,1"
    result = ranking(text, probability=["ann", "bob"], skip_missing=True)
    assert result.skipped == 1
    assert result.standings == ranking(DIFFERENT_DAYS, event="day").standings


def test_skipped_rows_are_counted_in_every_format():
    result = ranking("prob,outcome\n0.7,1\n0.2,0\nNA,1\n0.3,\n0.3,TBD", skip_missing=True)
    remark = "Skipped 3 rows: 1 with a missing forecast, 2 with a missing or pending outcome."
    assert remark in str(result) and remark in result._repr_html_()
    assert result.json()[0]["skipped"] == result.records()[0]["skipped"] == 3
    assert next(csv.DictReader(io.StringIO(result.csv())))["skipped"] == "3"


def test_unordered_categories_get_only_brier_and_log():
    result = ranking("a,b,c,outcome\n0.5,0.3,0.2,a\n0.1,0.3,0.6,b", unordered=True)
    for shown in (str(result), result.csv(), json.dumps(result.json())):
        assert not {"rps", "vs", "<"} & set(shown.lower().replace(",", " ").split())
    assert list(result.standings[0].means) == ["brier", "log"]


def test_infinite_and_undefined_figures_are_explained():
    text = "day,forecaster,p,outcome\n1,a,0,1\n2,a,0,1\n3,a,1,1\n1,b,.5,1\n2,b,.5,1\n3,b,.5,1"
    result = ranking(text, event="day")
    assert "infinite: 2 rows of a gave 0" in str(result) and "Skill is undefined" in str(result)
    worst = json.loads(json.dumps(result.json(), allow_nan=False))[1]
    assert (worst["log"], worst["log_infinite"], worst["log_difference"]) == ("Infinity", 2, None)


def test_reliability_agrees_with_scikit_learn_and_scipy(panel):
    given = panel.prob.round(2).to_numpy() + 0.001
    given = given[given <= 1]
    happened = panel.outcome.to_numpy()[: len(given)]
    points = reliability(given, happened, np.ones(len(given)))
    observed, forecast = calibration_curve(happened, given, n_bins=10, strategy="uniform")
    assert (points.observed, points.forecast) == (pytest.approx(observed), pytest.approx(forecast))
    test = stats.binomtest(round(points.observed[0] * points.size[0]), int(points.size[0]))
    assert (points.lower[0], points.upper[0]) == pytest.approx(test.proportion_ci(method="wilson"))


def test_the_diagram_has_a_line_for_each_forecaster(tmp_path):
    text = DIFFERENT_DAYS.replace("ann", "_$a^$")
    figure = ranking(text).plot(tmp_path / "reliability.svg")
    assert figure.axes[0].lines[1].get_xydata().tolist() == [[0.4, 0], [0.6, 1], [0.9, 1]]
    assert [t.get_text() for t in figure.legends[0].texts][1:] == [r"_\$a^\$", "bob"]


def test_progress_adds_up_to_the_whole(tmp_path):
    (tmp_path / "f.csv").write_text("prob,outcome\n" + "0.123456789,1\n0.987654321,0\n" * 30_000)
    steps = []
    score_file(tmp_path / "f.csv", progress=steps.append)
    assert sum(steps) == 100 and len(steps) > 4


@needs_data
def test_the_nfl_games_agree_with_scikit_learn_without_the_ties():
    games = pandas.read_csv(NFL).query("prob1_outcome != 0.5")
    expected = [rule(games.prob1_outcome, games.prob1) for rule in (brier_score_loss, log_loss)]
    for options in ({}, {"probability": "prob1"}, {"outcome": "prob1_outcome"}):
        result, added = following_advice(NFL.read_text(), **options)
        assert added["skip_missing"] and result.skipped == 7
        assert [*result.standings[0].means.values()][:2] == pytest.approx(expected, rel=1e-12)


@needs_data
def test_the_world_cup_in_two_orders(tmp_path):
    matches = pandas.read_csv(WORLD_CUP)
    scores = []
    for order in (["prob1", "probtie", "prob2"], ["prob1", "prob2", "probtie"]):
        given, marked = matches[order].to_numpy(), matches[[f"{c}_outcome" for c in order]]
        result = score_file(WORLD_CUP, categories=order)
        means = result.standings[0].means
        squares = (given - marked.to_numpy()).cumsum(axis=1) ** 2
        assert means["rps"] == pytest.approx(squares.sum(axis=1).mean() / 2)
        assert means["log"] == pytest.approx(log_loss(marked, given))
        assert " < ".join(order) in str(result)
        scores.append(means["rps"])
    assert not math.isclose(*scores)
    done = run("score", WORLD_CUP, "--json", "--plot", tmp_path / "r.png")
    assert json.loads(done.stdout)[0]["rps"] == scores[0] and (tmp_path / "r.png").exists()
