"""What users are told: estimates, reasons, factors and errors."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from all_worlds import AllWorlds
from cases import EXAMPLES

import amplia
from amplia.api.probabilities.maxent import maxent_estimate
from amplia.probability.maxent import distribution, fitting, precise
from amplia.render.views.maxent import estimate_cell, estimate_json, estimate_notes, estimate_text

DENSE = "\n".join(f"d{a} => d{b} >= 0.6" for a in range(25) for b in range(a)) + "\nfar => d0 [0.5]"


def estimate(kb, query):
    return maxent_estimate(kb, kb.query(query))


def test_the_text_calls_it_an_estimate_and_names_defaults_without_a_number():
    found = estimate(amplia.parse("a => b [0.9]\nloose: a => c"), "a => b")
    assert estimate_text(found) == "~0.9 (an estimate by maximum entropy, not a bound)"
    assert "loose" in estimate_notes([found])[1]
    assert estimate_json(found) == {
        "maxent": 0.9,
        "maxent_reason": None,
        "maxent_ignored": ["loose"],
    }


def test_an_impossible_antecedent_has_a_reason():
    found = estimate(amplia.parse("a => b [0]"), "a & b => a")
    assert (found.value, estimate_cell(found)) == (
        None,
        "none",
    ) and "probability 0" in estimate_text(found)


@pytest.mark.parametrize(
    ("text", "query", "cause"),
    [
        (DENSE, "d0 => d1", "too dense.*30,000,000 cells.*d0, d1, d10.*d9$"),
        ("number age\nage >= 65 => old [0.9]", "age >= 70 => old", "age >= 70 cuts one of the"),
    ],
    ids=["dense", "cut"],
)
def test_what_has_no_value_is_an_error_in_python_and_a_reason_in_tables(text, query, cause):
    kb = amplia.parse(text)
    with pytest.raises(amplia.InputError, match=cause) as caught:
        kb.maxent(query)
    assert estimate(kb, query).reason == caught.value.message


def test_a_dense_base_has_no_factors():
    factors = amplia.parse(DENSE).maxent_factors()
    assert factors.records() == [] and "too dense" in str(factors)


def test_a_wide_strict_statement_is_split():
    kb = amplia.parse("a -> " + " & ".join(f"b{n}" for n in range(100)) + "\nP(a) = 0.5")
    assert kb.maxent("b7 => a") == pytest.approx(2 / 3)


def test_a_fit_that_has_not_converged_gives_no_number(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_STEPS", 1)
    monkeypatch.setattr(precise, "_MOST_STEPS", 1)
    with pytest.raises(amplia.InputError, match="did not converge"):
        amplia.parse("a => b [0.5]\na => b & c [0.499]").maxent("a => c")


def test_unsatisfiable_premises_are_named_each_time():
    kb = amplia.parse("one: P(a) = 0.5\nother: c => d [0.5]\ntwo: P(a & b) >= 0.6")
    for _ in range(2):
        with pytest.raises(amplia.Unsatisfiable) as caught:
            estimate(kb, "c => d")
        assert caught.value.conflict == ["one", "two"]


def test_the_factors_multiply_out_to_the_distribution():
    kb = amplia.parse(
        "a => b >= 0.9\nb => c <= 0.2\nc => a [0.7]\na => c [0.01, 0.99]\nd -> a\nd => b\n"
        "!a & d => b [0.3]"
    )
    records = json.loads(json.dumps(kb.maxent_factors().records()))
    roles = ["lower", "upper", "point", "slack", "certain", "no number", "vacuous"]
    assert [record["role"] for record in records] == roles
    worlds = AllWorlds(kb.base, kb.atoms)
    masses = worlds.where(kb.statements[4].strict)
    for statement, record, x in zip(kb.statements, records, (0.9, 0.2, 0.7, 0), strict=False):
        rule = statement.conditional
        masses *= record["factor"] ** (
            worlds.where(rule.verified) - x * worlds.where(rule.antecedent)
        )
    assert masses / masses.sum() == pytest.approx(worlds.masses, abs=1e-8)


def test_a_factor_beyond_floating_point_is_still_shown():
    kb = amplia.parse("P(a) = 0.5\n" + "\n".join(f"b{n} -> a" for n in range(1500)))
    factors = kb.maxent_factors()
    assert factors.records()[0]["log_factor"] == pytest.approx(-1500 * math.log(2))
    assert "e-452" in str(factors)


def test_threads_share_one_fit(monkeypatch):
    fits = []
    monkeypatch.setattr(distribution, "fit", lambda s: fits.append(s) or fitting.fit(s))
    kb = amplia.load(EXAMPLES / "birds.kb")
    with ThreadPoolExecutor(4) as pool:
        values = set(pool.map(kb.maxent, ["bird => fly"] * 20))
    assert (values, len(fits)) == ({0.9}, 1)


def test_a_fit_that_runs_out_of_time_leaves_nothing_behind():
    kb = amplia.load(EXAMPLES / "birds.kb")
    with pytest.raises(amplia.OutOfTime):
        kb.maxent("bird => fly", timeout=1e-9)
    assert kb.maxent("bird => fly") == 0.9
