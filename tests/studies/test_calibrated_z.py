import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_helpers import base_text, inferred_runs

import amplia
from amplia.logic.errors import AmpliaError
from amplia.probability.calibration import SCORES, Calibration, default_calibration, estimate
from amplia.probability.calibration.factors import CASES, case_of
from amplia.probability.studies.entropy.conclusions import StudyConclusions, calibration_cases
from amplia.probability.studies.entropy.fitting import best_factors, case_totals
from amplia.studies import calibrate

pytestmark = pytest.mark.filterwarnings("ignore:the base has no atom")

# Each factor tells its case.
NUMBERED = Calibration(4, {s: {None: tuple(n / 100 for n in range(CASES))} for s in SCORES}, {})
BIRDS = "bird => fly >= 0.9\nbird => wings\npenguin -> bird"


def estimated(base, query, **options):
    kb = amplia.parse(base)
    return estimate(kb.reasoner, kb.query(query).conditional, **options)


@pytest.mark.parametrize("options", [{}, {"atoms": 5, "premises": 6, "threshold": 0.7}], ids=str)
def test_an_estimate_uses_the_case_that_the_study_does(options):
    runs, inferences = inferred_runs(6, **options)
    found = StudyConclusions.added(runs, inferences, "z")
    cases = calibration_cases(runs, inferences, found)
    assert len(set(cases)) > 10
    for index in range(0, len(cases), 1 + len(cases) // 200):
        query = str(runs.language.conditional(found.conditional[index]))
        result = estimated(base_text(runs, found.run[index]), query, calibration=NUMBERED)
        assert result.value == pytest.approx(found.bound[index] * cases[index] / 100)


@pytest.mark.parametrize("query", ["bird => fly", "bird => red", "bird & red => wings"])
def test_no_estimate_where_p_infers_it_or_z_gives_no_bound(query):
    assert estimated(BIRDS, query) is None


def test_inheritance_is_trusted_more_than_contraposition():
    direct, contraposed = (estimated(BIRDS, q) for q in ("bird & red => fly", "!fly => !bird"))
    assert direct.bound == contraposed.bound == Fraction(9, 10)
    assert 0 < contraposed.value < direct.value < 0.9


def test_a_strict_premise_leaves_inheritance_direct():
    factor = estimated(BIRDS, "penguin => fly", calibration=NUMBERED).factor
    assert factor == case_of(True, 0.9, 1, 1) / 100


def test_the_nearest_level_is_used():
    assert estimated(BIRDS, "penguin => fly", entropy=2.9, score="eu").entropy == 3.0
    for options in ({"entropy": 4.1}, {"entropy": float("nan")}, {"score": "brier"}):
        with pytest.raises(AmpliaError):
            estimated(BIRDS, "penguin => fly", **options)


def test_estimates_need_no_numpy():
    code = "import sys, amplia.probability.calibration as c; "
    code += "c.default_calibration(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "joblib", "sympy"} & set(loaded)


def test_the_fit_takes_the_best_factor_and_pools_rare_cases():
    cases = np.repeat([0, 1, 2], [300, 300, 5])
    truth = np.repeat([0.505, 0.805, 0.1], [300, 300, 5])
    found = StudyConclusions(cases, cases, np.ones(605), truth, np.ones(605))
    totals = (case_totals(found, cases, measure, 4) for measure in ("inferences", "spir"))
    assert best_factors(*totals, shape=(2, 2)) == (0.5, 0.8, 0.5, 0.5)


def test_the_default_calibration_is_what_its_record_gives():
    default = default_calibration()
    assert default.fitted_with["entropies"] == [3.5, 3.0, 2.5, 2.0, 1.5, 1.0, 0.5]
    refitted = calibrate(**{**default.fitted_with, "entropies": [3.5]})
    for score in SCORES:
        assert refitted.table(score, 3.5) == default.table(score, 3.5)
    assert Calibration.from_json(refitted.to_json()) == refitted


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a calibration"),
        ({"version": 2}, "version 2"),
        ({"atoms": "4"}, "'atoms'"),
        ({"factors": []}, "objects"),
        ({"factors": {"acg": {}}}, "unknown entropy"),
        ({"factors": {"acg": {"unknown": [1.5] * CASES}}}, "factors from 0 to 1"),
        ({"factors": {"acg": {"unknown": [1] * CASES, "nan": [1] * CASES}}}, "not an entropy"),
    ],
)
def test_a_wrong_file_is_refused(change, cause):
    with pytest.raises(AmpliaError, match=f"c.json: .*{cause}"):
        Calibration.from_json(json.dumps(json.loads(NUMBERED.to_json()) | change), "c.json")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.integers(0, 300),
    st.integers(0, 9),
    st.sampled_from(["", "NaN", "-", "9" * 5000, "[" * 100_000, "null", '"', "{}", "1e999"]),
)
def test_a_damaged_file_gives_factors_or_an_error(start, length, insert):
    text = NUMBERED.to_json()
    try:
        calibration = Calibration.from_json(
            text[:start] + insert + text[start + length :], "c.json"
        )
    except AmpliaError as error:
        assert str(error).startswith("c.json:")
    else:
        assert all(0 <= factor <= 1 for factor in calibration.table("acg", 2)[1])
