"""Coherent intervals, against the definition by subfamilies."""

import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from commands import run
from formulas.plain_coherence import CoherenceCase
from formulas.points import holds, limits_at, moved

import amplia
from amplia.probability.tight.coherence import layers
from amplia.render.views.bounds import distribution_grid

TABLE = [
    ("true => q [1]", "p => q", "0 1", "1 1"),
    ("true => p & q [0]", "p => q", "0 1", "0 0"),
    ("p => q [1]", "!q => !p", "0 1", "1 1"),
    ("a => b [1]\nb => c [1]", "a => c", "0 1", "1 1"),
    ("a => b [0]\na => c [0.8]", "a & b => c", "0 1", "None None"),
    ("a => b [0.9]\na => c [0.8]", "a & b => c", "7/9 8/9", "7/9 8/9"),
    ("a -> b\nb -> c", "a => c", "1 1", "1 1"),
    ("a -> b\ntrue => a [0.5]", "a & !b => c", "None None", "None None"),
]


def ends(found):
    return f"{found.lower} {found.upper}"


@pytest.mark.parametrize(("text", "query", "coherent", "tight"), TABLE)
def test_where_coherence_differs(text, query, coherent, tight):
    kb = amplia.parse(text)
    found = kb.bounds(query, coherent=True)
    assert (ends(found), ends(kb.bounds(query))) == (coherent, tight)
    assert ends(amplia.check(found.certificate(), kb)) == coherent


def test_incoherent_premises_are_named_and_certified():
    base = "one: p => q [0.9]\nidle: r => q [0.5]\ntwo: p => !q [0.9]"
    done = run("bounds", "-", "true => q", "--coherent", "--certificate", "-", stdin=base)
    assert done.returncode == 2
    assert "these premises are incoherent" in done.stderr and "idle:" not in done.stderr
    claim = amplia.check(json.loads(done.stdout), amplia.parse(base))
    assert str(claim) == "these premises are incoherent, and each is needed for that: one, two"


def check_case(seed, seen, atoms, premises):
    case = CoherenceCase(seed, atoms, premises)
    text, query = case.conditional()
    if seed % 4 < 2:  # An antecedent that the first premise may make improbable.
        (a, b, *_), (text, worlds) = case.limits[0], case.formula()
        text, query = f"{case.kb.statements[0].conditional.falsified} => {text}", (a & ~b, worlds)
    if not case.is_coherent(range(premises)):
        with pytest.raises(amplia.Unsatisfiable) as caught:
            case.kb.bounds(text, coherent=True)
        named = {int(label) - 1 for label in caught.value.conflict}
        assert not case.is_coherent(named)
        assert all(case.is_coherent(named - {index}) for index in named)
        assert list(amplia.check(caught.value.certificate()).conflict) == caught.value.conflict
        seen["incoherent"] += 1
        return
    found = case.kb.bounds(text, coherent=True)
    assert (found.lower, found.upper) == case.coherent_range(query), f"{case.text}\n? {text}"
    assert ends(amplia.check(found.certificate(), case.kb)) == ends(found)
    seen[ends(found) == ends(case.kb.bounds(text))] += 1
    if found.lower is None:
        return
    formulas = found.symbolic()
    assert ends(amplia.check(formulas.certificate(), case.kb)) == ends(found)
    point = moved(formulas.values, random.Random(seed))
    limits = limits_at(case, formulas, point)
    for position, end in enumerate((formulas.lower, formulas.upper)):
        if point and holds(end, point) and all(lower <= upper for *_, lower, upper in limits):
            assert case.is_coherent(range(premises), limits)
            assert end.formula.xreplace(point) == case.coherent_range(query, limits)[position]
            seen["formula"] += 1


def test_intervals_conflicts_and_formulas_meet_the_definition():
    seen = Counter()
    for seed in range(60):
        check_case(seed, seen, atoms=2 + seed % 2, premises=2 + seed % 3 // 2)
    assert min(seen[key] for key in (True, False, "incoherent", "formula")) >= 3


def test_layers_for_many_antecedents_meet_the_definition(monkeypatch):
    monkeypatch.setattr(layers, "_FEW_ANTECEDENTS", 0)
    for seed in range(60, 90):
        check_case(seed, Counter(), atoms=3, premises=3)


def test_a_coherent_formula_keeps_its_conditions():
    found = amplia.parse("a => b [0.9]\na => c [0.8]").bounds("a & b => c", coherent=True)
    formulas = found.symbolic()
    assert (str(formulas.lower), str(formulas.upper)) == (
        "(x + y - 1)/x if x + y >= 1",
        "y/x if x >= y",
    )
    assert "over all coherent extensions" in str(amplia.check(formulas.certificate()))


@pytest.mark.parametrize("tolerance", [0.005, "0.5%", "1/200", Fraction(1, 200)])
def test_a_tolerance_makes_rounded_numbers_coherent(tolerance):
    kb = amplia.parse("a => b [0.33]\na => !b & c [0.33]\na => !b & !c [0.33]\nb -> d")
    with pytest.raises(amplia.Unsatisfiable):
        kb.bounds("a => b & d", coherent=True)
    found = kb.bounds("a => b & d", coherent=True, tolerance=tolerance)
    assert ends(found) == "33/100 67/200" and "widened by 0.005 (0.5%)" in found.notes[0]


@pytest.mark.parametrize("tolerance", [-0.01, 0.5, "much", float("nan")])
def test_a_tolerance_that_is_no_small_probability_is_refused(tolerance):
    with pytest.raises(amplia.InputError, match="must be a probability below"):
        amplia.parse("a => b [0.5]").bounds("a => b", tolerance=tolerance)


def test_attributes_with_a_threshold_that_only_the_query_has():
    text = "number age\ncolour in {red, blue}\nold: age >= 65 => colour = red [0.8]"
    kb, query = amplia.parse(text), "age >= 70 => colour = red"
    found = kb.bounds(query, coherent=True)
    for evidence in (found, found.symbolic()):
        assert ends(amplia.check(evidence.certificate(), kb)) == "0 1"
    assert not amplia.check(kb.preserves(query).certificate(), kb).holds
    assert distribution_grid(found, "upper").rows[0][2] == "age >= 70 & colour = red"
    clashing = kb.add("also: age >= 65 => colour = blue [0.8]")
    with pytest.raises(amplia.Unsatisfiable) as caught:
        clashing.bounds(query, coherent=True)
    assert amplia.check(caught.value.certificate(), clashing).conflict == ("colour", "old", "also")


@pytest.mark.parametrize("last", ["x9 => y9 [0.9]", "x9 & x10 => z [0.5]\ntrue => x9 & x10 [0]"])
def test_a_taxonomy_of_point_values_needs_few_layers(last):
    lines = [f"x{n} -> x{n // 2}\nx{n} => y{n} [0.9]" for n in range(1, 20)]
    kb = amplia.parse("\n".join([*lines, last]))
    certificate = kb.bounds("x7 => y7", coherent=True).certificate()
    assert ends(amplia.check(certificate, kb)) == "9/10 9/10"
    assert "true =>" in last or len(certificate["layers"]) < 6


def test_antecedents_that_fall_with_the_query_s_stay_among_the_premises():
    lines = [f"x{n} => x{n // 2} [0.9]\nx{n} => y{n} [0.8]" for n in range(1, 20)]
    kb = amplia.parse("\n".join(lines))
    certificate = kb.bounds("x2 => y2", coherent=True).certificate()
    assert ends(amplia.check(certificate, kb)) == "4/5 4/5" and len(certificate["layers"]) == 1
