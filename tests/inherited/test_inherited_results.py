"""Inherited intervals as users meet them: beside conclusions, verdicts and reasons."""

import json
import threading
import time
from fractions import Fraction

import pytest
from cases import EXAMPLES
from commands import run
from test_inherited_values import BIRDS, CLASSES, DISEASE

import amplia
from amplia.api.verdicts import answer, case_batch
from amplia.logic import limits
from amplia.logic.deadline import check_time
from amplia.probability import refutation
from amplia.probability.inherited.case import Inheritance
from amplia.studies import entropy_study

WEAK_CHAIN = "first: x => a >= 0.7\nsecond: a => d >= 0.7\nusual: true => !d >= 0.51"


def test_every_conclusion_has_its_interval_in_every_format():
    kb = amplia.parse(f"{BIRDS}\nbird => sings")
    found = kb.conclude("penguin")
    intervals = {each.conclusion: (each.interval.lower, each.interval.worth) for each in found}
    assert intervals == {
        "bird": (Fraction("0.99"), "guaranteed"),
        "wings": (Fraction("0.9405"), "assumed"),
        "!fly": (Fraction("0.99"), "guaranteed"),
        "sings": (0, "undetermined"),
    }
    [record] = (each for each in found.records() if each["conclusion"] == "wings")
    assert (record["lower"], record["assumed"], record["bound"]) == ("1881/2000", "wings", None)
    assert found.json()["conclusions"][0]["bound"] == "99/100"
    assert found.json()["conclusions"][1]["interval"]["set_aside"] == ["flight"]
    assert all("0.9405" in text for text in (str(found), found._repr_html_(), found.latex()))
    plain = kb.conclude("penguin", inherited=False)
    assert "guaranteed by P" in str(plain) and plain[1].interval.lower == Fraction("0.9405")


def test_a_base_without_numbers_has_no_intervals():
    found = amplia.parse("bird => fly\npenguin -> bird").conclude("penguin")
    assert [each.interval for each in found] == [None, None]
    assert "probability" not in str(found)


def test_what_no_default_concludes_is_listed_where_the_numbers_speak():
    kb = amplia.parse(f"{DISEASE}\nd -> ill\nk in {{u, v, w}}\nP(k = u) = 0.3\nx => y\nP(n) = 0")
    others = {str(each.query): (each.lower, each.upper) for each in kb.conclude("!t").others}
    assert others["!t => k = u"] == (Fraction("0.3"), Fraction("0.3"))
    assert others["!t => n"] == (0, 0)
    assert others["!t => ill"] == (Fraction(1, 94906), 1)
    assert len(others) == 3
    assert [str(each.query) for each in kb.conclude("!t", about="k").others] == ["!t => k = u"]


def test_the_interval_refutes_where_the_premises_alone_do_not():
    kb = amplia.parse(WEAK_CHAIN)
    found = kb.conclude("x")
    assert [each.conclusion for each in found] == ["a"]
    assert found.json()["refuted"][0]["refutation"]["assumed"] == ["usual"]
    assert kb.bounds("x => d").upper == 1 and not kb.ask("x => d", "w").refuted
    assert kb.ask_all(["x => d"], "w", inherited=True)[0].refuted
    assert "refute this yes: if the rules hold of this case too" in kb.ask("x => d", "w").why()
    assert kb.conclude_cases({"x": ["yes"]}, inherited=True)[0].refuted


def test_a_bound_is_overstated_if_only_the_assumptions_refute_it():
    kb = amplia.parse("penguin -> bird\nP(fly | bird) = 0.9\nP(fly | penguin) in [0.5, 0.6]")
    assert kb.ask("penguin => fly", "z").worth == "impossible"
    with pytest.warns(amplia.AmpliaWarning):
        assert kb.ask("penguin & red => fly", "z").worth == "overstated"


def test_an_ordinary_base_is_asked_and_classified_without_an_interval(monkeypatch):
    monkeypatch.delattr(Inheritance, "__init__")
    kb = amplia.parse(BIRDS)
    assert "yes" in str(kb.ask_all(["penguin => wings"], "z,w"))
    assert list(kb.classify({"penguin": ["yes"]}, "fly")) == ["no"]


def test_a_refused_interval_costs_no_verdict(monkeypatch):
    monkeypatch.setattr(limits, "INHERITED_CHOICES", 1)
    kb = amplia.parse(f"{CLASSES}\nP(p | q & r) in [0.1, 0.95]")
    [conclusion] = kb.conclude("q & r")
    assert (conclusion.conclusion, conclusion.interval) == ("p", None)
    assert "refused: ties among 3 rules (1, 2, 3)" in str(kb.conclude("q & r"))
    assert "refused" in kb.ask("q & r => p", "w").why()
    assert kb.ask_all(["q & r => p"], "w", inherited=True)[0].entailed
    assert "ties among" in kb.report(["q & r => p"], "w")
    with pytest.raises(amplia.InputError, match="more than 1 ways"):
        kb.bounds("q & r => p", inherited=True)


def test_a_slow_interval_costs_no_verdict_and_the_tight_one_still_refutes(monkeypatch):
    def endless(case, formula):
        while True:
            check_time()
            time.sleep(0.01)

    kb = amplia.parse(f"{DISEASE}\nt => worried >= 0.8")
    kb.bounds("t => d")  # It loads the solvers.
    with monkeypatch.context() as patch:
        patch.setattr(Inheritance, "interval", endless)
        patch.setattr(case_batch, "_MOMENT_SECONDS", 0.01)
        patch.setattr(answer, "_BRIEF_SECONDS", 0.01)
        patch.setattr(refutation, "PATIENCE_SECONDS", 0.01)
        patch.setattr(case_batch, "PATIENCE_SECONDS", 0.7)
        with pytest.warns(amplia.AmpliaWarning, match="took too long"):
            found, stopped = kb.conclude("t"), kb.conclude("t", timeout=0.5)
        assert "refute this yes" in kb.ask("t => d", "w").why()
        texts = str(found), str(stopped)
        table = kb.classify([{"t": 1, "d": 1}], "worried").csv()
        case = kb.conclude("t & d", inherited=False)
        for each in kb.ask("t & d => worried", "w"), case, table:
            assert "Only the tight interval" in str(each)
        assert "Only the tight interval" not in str(kb.ask("t => worried", "w"))
    assert [each.conclusion for each in (*found, *found.refuted)] == ["worried", "d"]
    assert "unknown" in texts[0] and "unchecked" in texts[1]
    assert found[0].interval.lower == Fraction("0.8")


def test_a_base_that_no_distribution_meets_keeps_its_verdicts():
    kb = amplia.parse("a => b >= 0.9\nP(x) = 0.3\nP(x) = 0.4")
    found = kb.conclude("a")
    assert found[0].interval is None and "no distribution meets premises 2, 3" in str(found)
    with pytest.raises(amplia.Unsatisfiable):
        kb.bounds("a => b", inherited=True)


def test_an_impossible_case_has_no_interval():
    kb = amplia.parse("P(b | a) = 0.9\nP(b | a) = 0.2")
    found = kb.bounds("a => b", inherited=True)
    assert (found.lower, found.assumed, found.forced) == (None, [], {"a": ["1", "2"]})
    assert "probability 0" in str(amplia.check(found.certificate(), kb))


def test_each_end_is_attained_and_a_tolerance_widens_it():
    kb = amplia.parse(CLASSES)
    found = kb.bounds("q & r => p", inherited=True, tolerance="0.01")
    assert (found.lower, found.upper) == (Fraction("0.59"), Fraction("0.91"))
    for end in ("lower", "upper"):
        inside = [(world, p) for world, p in found.distribution(end) if {"q", "r"} <= world]
        verified = sum(p for world, p in inside if "p" in world)
        assert verified / sum(p for _, p in inside) == getattr(found, end)


def test_why_says_where_the_direction_of_an_arrow_leaves_no_probability():
    rule = "number late\nfine: late > 0 => fined >= 0.9\n"
    backward, forward = map(
        amplia.parse, (f"{rule}fined -> late > 0", f"{rule}late <= 0 -> !fined")
    )
    assert "from the result of fine to late = 3" in backward.ask("late = 3 => fined", "w").why()
    assert "9/10 (0.9) to 1, if fine holds" in forward.ask("late = 3 => fined", "w").why()


def test_the_report_draws_the_interval_and_names_its_assumptions():
    page = amplia.parse(BIRDS).report(["penguin => wings"], "z,w")
    assert "plot-inherited" in page and "if wings holds of this case too" in page


def test_threads_share_a_case():
    kb, found = amplia.load(EXAMPLES / "library.kb"), []
    threads = [
        threading.Thread(target=lambda: found.append(str(kb.conclude("rare & museum", timeout=60))))
        for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [str(amplia.load(EXAMPLES / "library.kb").conclude("rare & museum"))] * 3


def test_a_table_of_cases_has_intervals_on_request(tmp_path):
    (base := tmp_path / "weak.kb").write_text(WEAK_CHAIN)
    arguments = "conclude", base, "--cases", "-", "--about", "d", "--json"
    done = run(*arguments, "--inherited", stdin="x,a\nyes,\nno,yes\n")
    rows = [(row["value"], row["lower"], row["upper"]) for row in json.loads(done.stdout)["cases"]]
    assert rows == [(None, "49/100", "49/100"), ("yes", "7/10", "1")]


def test_the_study_scores_the_lower_ends_of_what_w_adds_to_p():
    def lower_end(kb, query):
        is_added = kb.ask(query, "w") and not kb.ask(query, "p")
        return (kb.bounds(query, inherited=True).lower or None) if is_added else None

    result = entropy_study(
        also=["inherited"], reasoners={"own": lower_end}, atoms=3, entropies=[1.5], runs=6
    )
    for measure in ("inferences", "errors", "spir", "distance_per_inference"):
        assert result[1.5, "inherited", measure].mean == pytest.approx(
            result[1.5, "own", measure].mean
        )
    shared = {
        result[1.5, f"{name}-shared", "inferences"].mean for name in ("inherited", "Z", "maxent")
    }
    assert len(shared) == 1 and 0 < min(shared) < result[1.5, "Z-P", "inferences"].mean
    assert "Inherited intervals. EU per run" in str(result)


def test_evaluate_scores_it_beside_z_on_all_and_on_the_same_queries():
    table = {"bird": [1] * 4 + [0], "red": [1, 1, 1, 0, 1], "fly": [1, 1, 0, 1, 0]}
    kb, queries = amplia.parse("bird => fly >= 0.6"), ["bird & red => fly", "!fly => !bird"]
    result = kb.evaluate(table, queries)
    scores = {each["system"]: (each["inferences"], each["total_spir"]) for each in result.inherited}
    assert scores["inherited"] == scores["Z, shared"] == (1, pytest.approx(0.6))
    assert scores["Z"] == (2, pytest.approx(0.6 - 0.1))
    assert result.queries[1]["inherited_lower"] == 0 and "maxent, shared" in str(result)
    assert kb.evaluate(table, queries, inherited=False).inherited == []
