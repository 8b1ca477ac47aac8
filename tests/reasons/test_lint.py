"""Each kind of finding, and silence on sound bases."""

import json
import random
import re
from fractions import Fraction

import pytest
from by_subsets import entails_preferentially, subsets
from cases import EXAMPLES, consistent_cases
from commands import run
from definitions import best_bound

import amplia
from amplia.probability.tight.forcing import every_forced
from amplia.probability.tight.locality import clashing_part
from amplia.probability.tight.search.program import Program


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a & b => c\nb & a => c", [(2, "repeated", ["1"])]),
        ("a => c >= 0.8\n\na => c >= 0.9", [(1, "repeated", ["2"])]),
        ("a => b >= 0.9\nb -> c\na => c >= 0.9", [(3, "redundant", ["1", "2"])]),
        ("a => b >= 0.9\na => c >= 0.9\na => b & c >= 0.8", [(3, "redundant", ["1", "2"])]),
        ("a -> b\nb -> c\na -> c", [(3, "redundant", ["1", "2"])]),
        ("a & b => a", [(1, "redundant", [])]),
        ("a -> !b\na & b => c", [(2, "inapplicable", ["1"])]),
        ("a & !a => c", [(1, "inapplicable", [])]),
        ("a => b\na => !b", [(2, "conflict", ["1"])]),
        ("a -> b\na -> !b", [(2, "conflict", ["1"])]),
        ("a => b\na => !b\na & c => d", [(2, "conflict", ["1"]), (3, "inapplicable", ["1", "2"])]),
        ("true => a\ntrue => !a", [(2, "conflict", ["1"])]),
        ("true => a [0.4]\ntrue => a & b [0.45]", [(2, "unsatisfiable", ["1"])]),
        ("x => a [0.4]\nx => a & b [0.45]", [(2, "zero", ["1"])]),
        ("a => b >= 1\na & c => !b >= 0.9", [(2, "zero", ["1"])]),
        ("bird => fly\nbird => sing\nbrid => eat", [(3, "misspelling", [])]),
        ("penguin => swim\npenguin => dive\npengin => eat", [(3, "misspelling", [])]),
        ("fever => a\nfever => b\nfever => c\nfevor => d", [(4, "misspelling", [])]),
        ("a => fly\nb => fly\nc => fly\nd => flyy", [(4, "misspelling", [])]),
        (
            "a => sepsis\nb => sepsis\nc => sepsis\nd => spesis\ne => spesis",
            [(4, "misspelling", [])],
        ),
        ("bird ~> fly\nBird ~> sing", [(2, "misspelling", [])]),
        ("colour in {red, green}\nrobin => red", [(2, "misspelling", [])]),
        ("chest_pain => a\nchestpain => b", [(2, "misspelling", [])]),
    ],
)
def test_findings(text, expected):
    assert [(f.line, f.kind, f.related) for f in amplia.parse(text).lint()] == expected


@pytest.mark.parametrize(
    "text",
    [
        *((EXAMPLES / f"{name}.kb").read_text() for name in ("birds", "drowning", "library")),
        "a => b >= 0.9\nb -> c\na => c >= 0.95",
        "a => b >= 0.9\nb => c >= 0.9\na => c >= 0.5",
        "a => b >= 0.9\nb -> c\na => c [0.8, 0.95]",
        "a => b [0.6, 0.8]\na => b [0.7, 0.9]",
        "a & b => false",
        "cat => a\ncat => b\ncat => c\ncart => d\nhorse => e\nhouse => f",
        "x1 => a\nx2 => b\nmale => c\nfemale => d\nwalks => e\ntalks => f\nlent => g\nrent => h",
        "type_a => x\ntype_b => y\nemployer => z\nemployee => w\nstage10 => u\nstage01 => v",
        "plane => x\nplanet => y\nhepatitisA => z\nhepatitisB => w\nfine => u\nfined => v",
    ],
)
def test_a_sound_base_has_none(text):
    assert amplia.parse(text).lint() == []


def test_a_finding_says_how_numbers_were_read():
    (finding,) = amplia.parse("a => b\nrare: a => b <= 0.1").lint()
    assert "is the default a => !b >= 0.9" in finding.reason


def test_a_claimed_bound_holds_in_every_distribution():
    claims = 0
    for case in consistent_cases(range(40), atoms=3, premises=5, strict=0):
        for finding in case.kb.lint():
            rule = case.kb.base.by_label[finding.label]
            if claimed := re.search(r"guaranteed bound of ([\d./]*\d)", finding.reason):
                cited = amplia.KnowledgeBase(map(case.kb.base.by_label.get, finding.related))
                claims += 1
                assert (
                    cited.bounds(str(rule.conditional)).lower >= Fraction(claimed[1]) >= rule.lower
                )
    assert claims > 3


def test_rules_of_a_dense_base_are_tried_in_its_own_solver():
    pairs = [f"k{i} -> !k{j}" for i in range(30) for j in range(i)]
    kb = amplia.parse("\n".join([*pairs, "odd: k1 & k2 | k3 -> !k4", "k1 => a", "a => k1"]))
    assert [(f.label, f.kind) for f in kb.lint()] == [("odd", "redundant")]


def test_redundant_rules_can_all_go_and_none_that_p_gives_is_left():
    flagged = 0
    for case in consistent_cases(range(60), atoms=3, premises=5, strict=0):
        findings = case.kb.lint()
        if None in case.kb.ranks.values():
            continue
        gone = {int(f.label) - 1 for f in findings if f.kind in ("repeated", "redundant")}
        for index, (rule, lower) in enumerate(zip(case.premises, case.lowers, strict=True)):
            rest = [other for other in range(5) if other != index and other not in gone]
            sufficient = [s for s in subsets(rest) if entails_preferentially(case, s, rule)]
            if index in gone:
                flagged += 1
                assert sufficient
            elif sufficient:
                suffices = [tuple(sorted(s)) for s in sufficient].__contains__
                assert lower is not None
                assert (best_bound(case.lowers, rest, suffices, False) or -1) < lower
    assert flagged > 10


def test_numbers_clash_in_a_small_part_just_as_in_the_whole():
    def clashes(base):
        if not Program(base, range(len(base.statements))).feasibility.value:
            return None
        return {antecedent for antecedent, _ in every_forced(base)}

    outcomes, smaller = set(), 0
    for seed in range(60):
        chance = random.Random(seed)

        def side(chance=chance):
            names = chance.sample("abcdefg", chance.randint(1, 2))
            return " & ".join(chance.choice(["", "", "!"]) + name for name in names)

        numbers = ["[0.5]", ">= 0.5", ">= 0.9", ">= 0.9", "<= 0.1", ">= 1", ">= 0.6"]
        lines = [f"{side()} => {side()} {chance.choice(numbers)}" for _ in range(5)]
        lines += ["P(a) = 0.5", "a -> !b", "true => b >= 0.5"] * (seed % 2)
        base = amplia.parse("\n".join(lines)).base
        expected, part = clashes(base), clashing_part(base)
        assert clashes(part) == expected, lines
        outcomes.add((expected and "zero") or expected is None)
        smaller += len(part.statements) < len(lines)
    assert outcomes == {"zero", True, False} and smaller > 15


def test_the_command_exits_with_1_on_findings():
    assert run("lint", EXAMPLES / "birds.kb").returncode == 0
    done = run("lint", "-", "--json", stdin="a => b\ntwice: a => b")
    (finding,) = json.loads(done.stdout)
    assert done.returncode == 1 and (finding["line"], finding["label"]) == (2, "twice")
