"""The entropy study with a user's reasoners and scores, sampled queries, and a row for each run."""

import csv
import io
import json

import pandas
import pytest
from cases import EXAMPLES
from study_helpers import run_study

import amplia
from amplia.probability.scoring import eu
from amplia.probability.studies.entropy import study
from amplia.studies import calibrate, entropy_study

SMALL = {"atoms": 3, "entropies": [1.0], "runs": 8}


def beyond_p(kb, query):
    return None if kb.ask(query, "p") else kb.ask(query, "z").bound


@pytest.mark.parametrize("queries", [None, 20])
def test_a_reasoner_and_scores_that_repeat_the_papers_get_the_papers_figures(queries):
    scores = {"bet": eu, "near": lambda bound, truth: 1 / 3 - abs(bound - truth)}
    result = entropy_study(reasoners={"mine": beyond_p}, scores=scores, queries=queries, **SMALL)
    for row in result.runs():
        for measure in ("inferences", "errors", "acg", "spir", "eu", "distance"):
            assert row[f"mine {measure}"] == pytest.approx(row[f"Z-P {measure}"])
        assert row["QC-Z bet"] == pytest.approx(row["QC-Z eu"])
        assert row["mine near"] == pytest.approx(row["mine acg"])
    assert result[1.0, "mine", "inferences"].mean > 0
    plain = entropy_study(queries=queries, **SMALL)
    assert all(result[key] == figure for key, figure in plain.figures.items())
    assert "Your score near, per inference" in str(result)


def test_a_reasoner_without_bounds_is_only_counted():
    result = entropy_study(
        reasoners={"w": lambda kb, q: kb.ask(q, "w").entailed}, also="w", **SMALL
    )
    parts = (result[1.0, group, "inferences"].mean for group in ("O", "P-O", "Z-P", "W-Z"))
    assert result[1.0, "w", "inferences"].mean == pytest.approx(sum(parts))
    assert (1.0, "w", "spir") not in result.figures and result.runs()[0]["w spir"] is None
    assert "only counted" in result.notes[0]


def test_the_rows_add_up_to_the_figures_and_state_their_premises():
    result = entropy_study(entropies=[2.0, None], runs=300)
    frame = pandas.DataFrame(result.runs())
    assert len(frame) == 600
    level = frame[frame.entropy == 2.0]
    assert list(level.run) == list(range(1, 301)) and (abs(level.true_entropy - 2) <= 0.05).all()
    figure = result[2.0, "Z-P", "spir"]
    assert (level["Z-P spir"].mean(), level["Z-P spir"].sem()) == pytest.approx(
        (figure.mean, figure.se)
    )
    row = result.runs()[0]
    kb = amplia.parse(row["premises"].replace("; ", "\n"))
    assert len(kb.closure("p")) >= len(kb.statements) == 3


def test_a_study_too_long_to_keep_its_runs_says_so(monkeypatch):
    monkeypatch.setattr(study, "MOST_KEPT_RUNS", 7)
    with pytest.raises(amplia.InputError, match="keeps its runs only if it has at most 7"):
        entropy_study(**SMALL).runs()


def test_a_sample_estimates_the_whole_language_and_says_that_it_is_one():
    settings = {"entropies": [1.5], "runs": 40}
    whole, sample = entropy_study(**settings), entropy_study(queries=24, **settings)
    assert not whole.notes and "each run asks 24 of the 464 conditionals" in sample.notes[0]
    assert sample.json()["settings"]["queries"] == 24 and "queries are sampled" in str(sample)
    gaps = pandas.DataFrame(sample.runs()).iloc[:, 4:] - pandas.DataFrame(whole.runs()).iloc[:, 4:]
    assert gaps["Z-P spir"].any() and (abs(gaps.mean()) <= 4 * gaps.sem() + 1e-9).all()


def test_many_queries_are_sampled_unasked():
    few = {"entropies": [3.0], "runs": 2}
    assert entropy_study(atoms=7, premises=12, **few).json()["settings"]["queries"] == 100
    assert entropy_study(atoms=5, reasoners={"none": lambda *_: None}, **few).notes
    assert calibrate(atoms=5, premises=11, queries=8, **few).fitted_with["queries"] == 8


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"reasoners": [beyond_p]}, "functions in a dict by name"),
        ({"reasoners": {"O": beyond_p}}, "own use for the name 'O'"),
        ({"scores": {"eu": eu}}, "own use for the name 'eu'"),
        ({"reasoners": {"r": lambda kb, query: 90}}, "must return a probability.* returned 90"),
        ({"reasoners": {"r": lambda kb, query: float("nan")}}, "returned nan"),
        (
            {"reasoners": {"r": lambda kb, query: kb.ask(query)}},
            "returned an object of type Answer",
        ),
        ({"scores": {"s": lambda bound: bound}}, r"must take \(bound, truth\)"),
        ({"scores": {"s": lambda bound, truth: None}}, "must return a finite number"),
    ],
)
def test_what_cannot_be_added_up_is_refused(own, cause):
    with pytest.raises(amplia.InputError, match=cause):
        entropy_study(**own, **SMALL)


def test_a_reasoners_own_error_names_the_query():
    with pytest.raises(ZeroDivisionError) as caught:
        entropy_study(reasoners={"mine": lambda kb, query: 1 / 0}, **SMALL)
    assert caught.value.__notes__[0].startswith("mine was asked ")


def test_each_run_on_the_command_line():
    options = ("--atoms", 3, "--entropy", 1, "--runs", 8, "--queries", 10)
    done = run_study("entropy", *options, "--each-run", "--csv", "-")
    assert len(list(csv.DictReader(io.StringIO(done.stdout)))) == 8
    assert done.stdout.splitlines() == entropy_study(queries=10, **SMALL).runs().csv().splitlines()
    assert "queries are sampled" in done.stderr


def test_the_notebook_runs():
    names = {}
    for cell in json.loads((EXAMPLES / "study.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(names["gain"]) == 60 and names["gain"].mean() > 0
