"""What the report says. tests/web has its layout."""

import html
import re
import time
from functools import partial

import pytest
from cases import EXAMPLES, pigeonhole
from commands import run

import amplia
from amplia.api.runner import BatchTask, RoundRobin
from amplia.api.verdicts import report
from amplia.api.verdicts.answers import AnswerBatch
from amplia.logic.deadline import check_time

BIRDS = amplia.load(EXAMPLES / "birds.kb")


def text_of(page):
    body = re.sub(r"<[^>]*>", " ", page.partition("<body>")[2])
    return " ".join(html.unescape(body).split())


def finished(*arguments):
    found = amplia.Report(*arguments)
    found.finish()
    return found


def test_an_unknown_atom_is_named_beside_its_row():
    table = BIRDS.report(["brid => fly"]).partition("</table>")[0]
    assert "has no atom 'brid'; the nearest is 'bird'" in text_of(table)


def test_a_failing_distribution_names_the_bound_and_the_probability():
    text = text_of(BIRDS.report(["bird & red => fly"]))
    assert "probability in it is 0, which is below the bound 9/10 (0.9) of Z and QC" in text
    assert "anything from 0 to 1" in text


def test_the_key_has_the_words_and_systems_that_are_used():
    text = text_of(BIRDS.report(["bird => fly"], "p,z"))
    assert "Rational closure" in text and "guaranteed If the rules" in text
    assert "Lexicographic" not in text and "vacuous" not in text and "possible" not in text


def test_an_infocf_query_is_spelt_as_in_its_proof_and_labels_are_not_listed():
    rules = ",\n".join(f"(x{n}|b)" for n in range(60))
    atoms = ",".join(f"x{n}" for n in range(60))
    kb = amplia.parse(f"signature\nb,{atoms}\nconditionals\nkb{{\n{rules}\n}}")
    page = kb.report(["(x1,x2|b)"], "p")
    assert re.findall(r"<h3><code[^>]*>(.*?)</code>", page) == ["b =&gt; x1 &amp; x2"]
    assert "58, 59" not in page and "<figure" not in page


def test_a_strict_query_keeps_its_arrow_and_has_no_chart():
    page = amplia.parse("a -> b\nb => c >= 0.9").report(["a -> b", "b -> c"], "p")
    assert "a -> b without exception" in text_of(page) and "<figure" not in page


def test_a_base_that_no_distribution_meets_still_has_a_report():
    page = amplia.parse("true => a >= 0.9\ntrue => !a >= 0.9").report(["true => a"])
    assert "The base is inconsistent" in page and "There are no tight intervals" in page
    assert "O: yes" in page and page.count('<div class="warning">') == 2
    assert page.partition("<h2>")[0].count("<dd>") == 4


def test_an_estimate_that_does_not_exist_leaves_the_others():
    kb = amplia.parse("number age\nage >= 65 => retired >= 0.8")
    text = text_of(kb.report(["age = 70 => retired", "age >= 65 => retired"]))
    assert "none: age = 70 cuts" in text and "~0.8, not a bound" in text


@pytest.mark.parametrize("part", ["tight", "maxent"])
def test_a_slow_number_is_given_up_and_holds_up_nothing(part, monkeypatch):
    usual = AnswerBatch._add

    def first_never_ends(self, kind, index):
        while (kind, index) == (part, 0):
            check_time()
            time.sleep(0.01)
        usual(self, kind, index)

    finished(BIRDS, ["bird => fly"])  # The libraries load.
    monkeypatch.setattr(AnswerBatch, "_add", first_never_ends)
    monkeypatch.setattr(report, "_PATIENCE_SECONDS", 0.5)
    found = finished(BIRDS, ["bird => fly", "bird => fly & wings"], "p")
    text = text_of(found.html())
    assert found.has_given_up and text.count("took too long") == 1
    assert "from 17/20 (0.85) to 1" in text and "~0.855" in text and text.count("Proof") == 2


def test_a_late_interval_changes_the_proof_with_the_cell(monkeypatch):
    usual, attempts = AnswerBatch._add, []

    def late(self, kind, index):
        attempts.append(kind)
        if attempts.count("tight") == 1 and kind == "tight":
            raise amplia.OutOfTime
        usual(self, kind, index)

    monkeypatch.setattr(AnswerBatch, "_add", late)
    text = text_of(finished(BIRDS, ["bird => fly"], "z").html())
    assert "is guaranteed" in text and "rests on assumptions" not in text


def test_the_scheduler_lets_quick_tasks_pass_and_comes_back():
    scheduler, done, slow = RoundRobin(["a", "b"]), [], [0, 0]

    def task(subject):
        if subject in slow:
            slow.remove(subject)
            raise amplia.OutOfTime
        done.append(subject)

    for subject, kind in enumerate("aab"):
        scheduler.add(BatchTask(kind, subject, partial(task, subject)))
    assert len(list(scheduler.steps(3))) == 5
    assert done == [2, 1, 0]


@pytest.mark.slow
def test_after_the_time_limit_the_rest_is_unknown():
    queries = ["hard => false", "bird => fly"]
    done = run("report", "-", *queries, "-s", "z", "--timeout", "4", stdin=pigeonhole(13))
    verdicts = re.findall(r'data-verdict="(\w+)"', done.stdout)
    assert done.returncode == 3 and verdicts[0] == "unknown" and verdicts[1] != "no"
    assert "The work was stopped" in done.stdout and "This is not a no" in done.stdout
