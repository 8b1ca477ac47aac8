"""Queries that expect a verdict, and the rules of a whole tax."""

import csv
import json

import pytest
from cases import EXAMPLES, ROOT
from commands import run

import amplia

BIRDS = EXAMPLES / "birds.kb"
DATA = ROOT.parent / "shared" / "data"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a => b expect yes", True),
        ("a => b\tEXPECT No  # a comment", False),
        ("(b|a) expect yes", True),
        ("a ~> b expect no", False),
        ("a => c# expect no", False),
        ('a => "b" expect yes', True),
        ("P(b | a) expect yes", True),
        ("a => b  # expect yes", None),
        ('a => "b expect yes"', None),
        ("expect => expect", None),
        ("a => b & expect or yes", None),
        ("a => expect expect no", False),
    ],
)
def test_a_line_may_end_in_an_expectation(line, expected):
    first, second = amplia.parse_queries(f"{line}\n(d|c)")
    assert (first.expected, second.expected) == (expected, None)
    assert expected is None or not first.text.lower().endswith(("yes", "no"))


def test_only_yes_or_no_can_be_expected():
    with pytest.raises(amplia.InputError, match=r"2:.*yes or no, and not 'maybe'"):
        amplia.parse_queries("a => b\na => b expect maybe")


def test_the_status_says_whether_all_held():
    tests = "penguin => wings expect yes\n\npenguin => fly expect no\nbird => fly\n"
    done = run("ask", BIRDS, "--queries", "-", stdin=tests)
    assert done.returncode == 0 and done.stdout.endswith("2 expectations held.\n")
    done = run("ask", BIRDS, "--queries", "-", "-s", "z", stdin=tests)
    assert done.returncode == 1 and done.stdout.endswith("1 of 2 expectations failed.\n")
    assert "line 1: expected yes, but\npenguin => wings does not follow in Z." in done.stdout
    assert "Z has set aside wings" in done.stdout
    done = run("ask", BIRDS, "penguin => fly expect yes", "--json")
    (found,) = json.loads(done.stdout)
    assert done.returncode == 1 and found["unexpected"] and "The opposite" in found["why"]


def test_python_lists_what_differs():
    kb = amplia.load(BIRDS)
    answers = kb.ask_all(["bird => fly expect no", "penguin => wings expect yes"])
    assert [(str(each.query), each.system) for each in answers.unexpected] == [("bird => fly", "w")]
    assert [row["expected"] for row in answers.records()] == ["not-entailed", "entailed"]
    assert "expected no" in kb.report(["bird => fly expect no"], "w")


@pytest.mark.skipif(not (DATA / "vat.kb").exists(), reason="the outside data is absent")
def test_two_lines_make_catering_and_exports_win_in_every_sale():
    old = amplia.load(DATA / "vat.kb")
    new = old.add(
        "prefer s30 > g1_school > g1_cool > g1_cater > g1_e*, g1_o*",
        "prefer s30 > g3_*, g16_*, a1, a1c, a1d, a1e, a1x",
    )
    with open(DATA / "vat-cases.csv", encoding="utf-8") as file:
        sales = list(csv.DictReader(file))

    def items(*definitions):
        texts = (old.base.by_label[f"def_{name}"].text for name in definitions)
        return {word.strip("{},") for text in texts for word in text.split()}

    food, goods = items("food"), items("food", "feed", "print", "cloth", "fuel")
    rates, right = [], []
    before, after = (kb.classify(DATA / "vat-cases.csv", "rate") for kb in (old, new))
    for sale, *found in zip(sales, before, after, strict=True):
        said = {name for name, value in sale.items() if value == "yes"}
        if sale["item"] in goods and "exported" in said:
            right.append("zero")
        elif sale["item"] in food and said & {"on_premises", "hot"}:
            is_cooling = "cooling_down" in said and "on_premises" not in said
            right.append(
                "exempt" if "school_meal" in said else "zero" if is_cooling else "standard"
            )
        else:
            continue
        rates.append(found)
    assert [rate for _, rate in rates] == right != [rate for rate, _ in rates]
    assert any("item = cake" in change.case for change in old.diff(new, timeout=120))
