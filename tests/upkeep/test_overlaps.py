"""What `lint` says of overlaps and gaps is true, and misses none."""

from functools import partial
from itertools import combinations

import pytest
from by_cases import firmly, priorities, unbeaten
from by_subsets import entails_preferentially
from cases import EXAMPLES, InputCase
from commands import run
from definitions import Model, worlds_in
from test_rank_alone import CAKE

import amplia

NIXON = "dove: quaker => pacifist{}\nhawk: republican => !pacifist"


def found_in(text, **options):
    kinds = ("tie", "rank-alone", "gap")
    return [each for each in amplia.parse(text).lint(**options) if each.kind in kinds]


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(300), marks=pytest.mark.slow)])
def test_the_overlaps_are_those_of_the_definition(seeds):
    kinds = set()
    for case in (InputCase(seed, 6, 8, inputs=4) for seed in seeds):
        if case.random.random() < 0.3 and not case.steer().ranks:
            continue
        findings = found_in(case.text, every=True)
        found = {
            (each.kind, *sorted(int(label) - 1 for label in (each.label, other)))
            for each in findings
            for other in each.related
        }
        assert found == set(unsettled(case)), case.text
        kinds.update(kind for kind, *_ in found)
    assert kinds == {"tie", "rank-alone"}


def unsettled(case):
    model, pairs = Model(case.premises, case.size, case.ranks), priorities(case)
    possible = sum(1 << w for w in worlds_in(case.everywhere, case.size) if w in model.falsified)
    for pair in combinations([i for i, rank in enumerate(model.ranks) if rank is not None], 2):
        high, low = sorted(pair, key=lambda index: -model.ranks[index])
        (a, one), (b, other) = case.premises[high], case.premises[low]
        both = a & b & possible
        if both & one & other or not (both & one and both & other) or (high, low) in pairs:
            continue
        normal = unbeaten(model, a & b, partial(model.beats, "w"))
        if model.ranks[high] == model.ranks[low]:
            if normal & one and normal & other:
                yield "tie", *pair
        elif not normal & ~one:
            in_p = entails_preferentially(case, range(8), (a & b, ~other))
            if unbeaten(model, a & b, firmly(pairs)) & other and not in_p:
                yield "rank-alone", *pair


def test_the_cake_and_the_thresholds():
    (finding,) = amplia.parse(CAKE).lint()
    assert (finding.kind, finding.label, finding.case) == (
        "rank-alone",
        "catering",
        "cake & eat_in",
    )
    assert "to reverse it, 'prefer catering > cake'" in finding.reason
    assert not amplia.parse(f"{CAKE}prefer catering > cake").lint()
    (finding,) = amplia.parse("number t\nt > 20 => cool\nt < 22 => !cool").lint()
    assert (finding.kind, finding.case) == ("tie", "t > 20 & t < 22")


def test_a_comment_accepts_a_finding_of_its_kind():
    done = run("lint", EXAMPLES / "nixon.kb")
    assert done.returncode == 1 and "'# accept tie'" in done.stdout
    for comment in "# accept tie", "# The diamond. Accept: gap, tie":
        assert not amplia.parse(NIXON.format(f" {comment}")).lint()
    for comment in "# a tie", "# accept gap":
        assert amplia.parse(NIXON.format(f" {comment}")).lint()


def test_a_gap_has_a_smallest_case():
    rules = "rate in {low, high}\nnumber age\nage < 18 => rate = low\nage > 20 => rate = high\n"
    (gap,) = found_in(rules + "!member => rate = high\nprefer 3 > 5")
    assert (gap.kind, gap.line, gap.case) == ("gap", 1, "age >= 18 & age <= 20 & member")
    assert not found_in(rules + "true => rate = high")
    assert not found_in(rules.replace("high}", "high}  # accept gap"))
    assert not found_in("rate in {low, high}\ntrue => adult\nadult => rate = high")


def test_few_are_reported_unless_all_are_asked_for():
    text = "\n".join(f"a{i} => x{i}\nb{i} => !x{i}" for i in range(15))
    findings = amplia.parse(text).lint()
    assert len(findings) == 10 and "There are more overlaps" in str(findings)
    assert run("lint", "-", "--all", stdin=text).stdout.count("tie: ") == 15
    (finding,) = found_in("hub: a => x\n" + "\n".join(f"b{i} => !x" for i in range(30)))
    assert finding.label == "hub" and len(finding.related) == 30


def test_a_finding_names_an_included_file(tmp_path):
    (tmp_path / "nixon.kb").write_text(NIXON.format(""))
    (tmp_path / "main.kb").write_text('include "nixon.kb"')
    assert run("lint", "main.kb", cwd=tmp_path).stdout.startswith("nixon.kb, line 2: tie")
