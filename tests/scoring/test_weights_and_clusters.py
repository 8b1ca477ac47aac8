"""Tables of counts, and forecasts that share an event."""

import re

import numpy as np
import pandas
import pytest
from advice import advised_options, following_advice, ranking
from cases import ROOT
from commands import run

from amplia import InputError
from amplia.forecasts import score_file

COUNTS = "prob,outcome,count\n0.9,1,90\n0.9,0,10\n0.2,0,80\n0.2,1,20\n"


def test_counts_are_asked_about_and_then_weigh_their_rows():
    found, added = following_advice(COUNTS)
    assert added == {"weight": "count"} and found.standings[0].forecasts == 200
    assert found.standings[0].means["brier"] == pytest.approx(0.125)
    assert ranking(COUNTS, weight="none").standings[0].means["brier"] == pytest.approx(0.375)
    assert "0.1250" in run("score", "-", "--weight", "count", stdin=COUNTS).stdout


@pytest.mark.parametrize("options", [{"probability": "a"}, {"probability": "a,b", "by": "g"}])
def test_counts_give_what_the_rows_written_out_give(options):
    lot = np.random.default_rng(0)
    frame = pandas.DataFrame(lot.integers(0, 10, (40, 2)) / 10, columns=["a", "b"])
    frame = frame.assign(g=lot.choice(["u", "v"], 40), outcome=lot.choice([0, 1, 1, None], 40))
    counts = lot.integers(0, 5, 40)
    one = score_file(frame.assign(n=counts), weight="n", skip_missing=True, **options)
    other = score_file(frame.loc[frame.index.repeat(counts)], skip_missing=True, **options)
    key = lambda record: (record.get("group"), record["forecaster"])  # noqa: E731
    assert sorted(one.records(), key=key) == list(
        map(pytest.approx, sorted(other.records(), key=key))
    )


def test_the_rows_of_one_forecast_have_one_weight():
    text = "day,category,prob,outcome,w\n1,a,0.6,1,2\n1,b,0.4,0,2\n2,a,0.3,1,1\n2,b,0.7,0,1\n"
    assert ranking(text, weight="w").standings[0].means["brier"] == pytest.approx(0.81 / 3)
    with pytest.raises(InputError, match=":5:11: the rows of this forecast must have one weight"):
        ranking(text[:-2] + "3\n", weight="w")


@pytest.fixture(scope="module")
def races():
    """Two forecasters on 20 days of each of 72 races, with a row for each of two candidates."""
    lot, rows = np.random.default_rng(0), []
    for race in range(72):
        won, views = lot.integers(2), lot.uniform(0.2, 0.8, 2)
        for day, (who, view) in ((d, pair) for d in range(20) for pair in enumerate(views)):
            p = round(view + lot.normal(0, 0.01), 4)
            rows += [
                (f"r{race}", f"d{day}", f"c{race}{side}", "AB"[who], abs(side - p), won ^ side)
                for side in (0, 1)
            ]
    frame = pandas.DataFrame(rows, columns=["race", "day", "name", "forecaster", "prob", "outcome"])
    return frame.assign(share=lot.random(len(frame)))


def brier_error(found):
    return found.standings[1].differences[0].standard_errors["brier"]


def by_race(races):
    """With clusters of one size, the error is that of their means."""
    means = ((races.prob - races.outcome) ** 2).groupby([races.forecaster, races.race]).mean()
    return (means["A"] - means["B"]).sem()


@pytest.mark.parametrize(
    "options",
    [
        {"event": "race,day,name"},
        {"event": "day,name", "cluster": "race"},
        {"event": "race,name", "by": "day"},
    ],
)
def test_errors_are_by_the_clusters_that_the_events_show(races, options):
    found = score_file(races, probability="prob", **options)
    assert brier_error(found) == pytest.approx(by_race(races))
    assert "by 72 clusters: forecasts with the same race are" in " ".join(found.remarks())


@pytest.mark.parametrize("options", [{"event": "race"}, {"event": "race,day"}, {"cluster": "race"}])
def test_an_event_may_be_forecast_many_times(races, options):
    first = races[::2].drop(columns="name")
    found = score_file(first.sample(frac=1, random_state=0), probability="prob", **options)
    assert brier_error(found) == pytest.approx(by_race(first))
    alone = score_file(first, probability="prob", event="race,day", cluster="race,day")
    assert brier_error(found) > 4 * brier_error(alone)


def test_independent_events_get_no_clusters():
    lot = np.random.default_rng(1)
    index = pandas.MultiIndex.from_product([range(30), list("uvwx")], names=["day", "town"])
    events = index.to_frame(index=False).assign(outcome=lot.integers(0, 2, 120))
    frame = pandas.concat(events.assign(forecaster=who, prob=lot.random(120)) for who in "AB")
    assert score_file(frame, event="day,town").forecasts.clusters is None


@pytest.mark.parametrize(
    ("dropped", "options"),
    [
        ([], {}),
        (["day"], {}),
        ([], {"event": "race"}),
        ([], {"event": "day"}),
        ([], {"event": "name"}),
    ],
)
def test_advice_on_events_works_when_it_is_followed(races, dropped, options):
    kept = races[races.race < "r2"].drop(columns=dropped)
    text = (kept if dropped else kept[1:]).to_csv(index=False)
    found, added = following_advice(text, probability="prob", **options)
    if not options:
        (remark,) = (each for each in found.remarks() if "not known" in each)
        added = advised_options(re.sub(r"( \(by .*)?\.$", "", remark))
        found = ranking(text, probability="prob", **added)
    assert found.standings[1].differences and "share" not in added["event"]


def test_columns_of_forecasters_get_advice_on_clusters(races):
    wide = races[::2].pivot(index=["race", "day", "outcome"], columns="forecaster", values="prob")
    found = score_file(wide.reset_index(), probability="A,B")
    assert "add --cluster race" in " ".join(found.remarks())
    for options in ({"cluster": "race"}, {"event": "race"}):
        found = score_file(wide.reset_index(), probability="A,B", **options)
        assert brier_error(found) == pytest.approx(by_race(races[::2]))


GOVERNORS = ROOT.parent / "shared" / "data" / "forecasts" / "governors_elections.csv"


@pytest.mark.skipif(not GOVERNORS.exists(), reason="needs FiveThirtyEight's forecasts")
def test_the_races_for_governor_are_scored_by_following_the_advice():
    text = GOVERNORS.read_text(encoding="utf-8")
    found, _ = following_advice(text, forecaster="forecast_type")
    assert found.forecasts.cluster_columns == ["state"]
    options = {"forecaster": "forecast_type", "event": "state,year,candidate,forecast_date"}
    by_race = ranking(text, skip_missing=True, **options)
    alone = ranking(text, skip_missing=True, cluster=options["event"], **options)
    assert "by 72 clusters" in str(by_race) and brier_error(by_race) > 5 * brier_error(alone)
