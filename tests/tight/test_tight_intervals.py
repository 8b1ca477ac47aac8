"""Tight intervals against known values, a plain linear program, and the licensed bounds."""

import json
import pickle
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import count
from types import SimpleNamespace

import pytest
from cases import EXAMPLES, INFOCF, Case, pigeonhole
from comparisons import certified_ends, compare_with_plain_program
from plain_program import (
    EXTREMES,
    NEAR_ONE,
    NumberedCase,
    PlantedCase,
    maximum,
)

import amplia
from amplia.api.probabilities.bounds import Bounds
from amplia.logic import deadline
from amplia.logic.solving import cost_search
from amplia.probability.lp.simplex import Simplex
from amplia.probability.tight.search.program import program_of

BIRDS = amplia.load(EXAMPLES / "birds.kb")


@pytest.mark.parametrize(
    ("query", "lower", "upper"),
    [
        ("bird => fly | red", "9/10", "1"),
        ("bird => fly & wings", "17/20", "1"),
        ("penguin & bird => !fly", "98/99", "1"),
        ("bird => !penguin", "881/980", "1"),
        ("bird & red => fly", "0", "1"),
        ("penguin => wings", "0", "1"),
        ("penguin => fly", "0", "1/100"),
    ],
)
def test_the_penguins(query, lower, upper):
    ends = certified_ends(BIRDS, query)
    assert ends == (Fraction(lower), Fraction(upper))
    assert {type(end) for end in ends} == {Fraction}


@pytest.mark.parametrize(("atoms", "premises", "bases"), [(2, 3, 40), (3, 5, 40), (4, 7, 20)])
def test_agreement_with_a_plain_program(atoms, premises, bases):
    seen = compare_with_plain_program(NumberedCase(seed, atoms, premises) for seed in range(bases))
    assert min(seen[kind] for kind in ("conflict", "impossible", "inner", "outer")) >= 3


def test_agreement_on_narrow_ranges():
    assert compare_with_plain_program(PlantedCase(seed, 4, 6) for seed in range(12))["inner"] >= 15


def test_agreement_where_floating_point_cannot_tell_the_numbers_apart():
    cases = [NumberedCase(seed, 3, 5, EXTREMES) for seed in range(30)]
    cases += [PlantedCase(seed, 3, 4, [1, 1 - NEAR_ONE, 1 - NEAR_ONE]) for seed in range(15)]
    seen = compare_with_plain_program(cases)
    assert seen["inner"] >= 30 and seen["conflict"] >= 3


def test_agreement_when_pricing_turns_to_cores_at_once(monkeypatch):
    monkeypatch.setattr(cost_search, "_COVERS_PER_STRATUM", 1)
    cases = (PlantedCase(f"cores {seed}", 3, 5) for seed in range(12))
    assert compare_with_plain_program(cases)["inner"] >= 20


def test_the_exact_simplex_recovers_from_any_start():
    """Huge entries give the start a huge determinant, and opposed rows leave no room to stray."""
    chance, entries = random.Random(0), [0, 1, -1, 9, -11, 10**24, -(10**24) - 1]
    for _ in range(300):
        rows = [[chance.choice(entries) for _ in range(5)] for _ in range(3)]
        rows += [[-entry for entry in rows[0]], [1] * 5]
        gains = [chance.randrange(2) for _ in range(5)]
        columns = [dict(enumerate(c)) for c in zip(*rows, [-gain for gain in gains], strict=True)]
        simplex = Simplex(5, columns, chance.sample(range(5), 3))
        simplex.optimise()
        assert simplex.objective == maximum(gains, rows)
        assert min([*simplex.solution().values(), *simplex.prices().values(), 0]) == 0


def test_a_probability_next_to_one():
    kb = amplia.parse("a => b >= 0.999999999999\na & b => c >= 0.999999999999")
    assert certified_ends(kb, "a => c") == (NEAR_ONE**2, 1)
    assert certified_ends(kb, "a => !b") == (0, 1 - NEAR_ONE)


def test_a_conflict_by_the_least_margin():
    text = "true => a >= 0.999999999999\ntrue => !a >= 0.000000000001"
    assert certified_ends(amplia.parse(text), "true => a") == (NEAR_ONE, NEAR_ONE)
    with pytest.raises(amplia.Unsatisfiable):
        amplia.parse(text + "0" * 40 + "1").bounds("true => a")


def test_no_guaranteed_bound_exceeds_the_lower_end():
    seen = Counter()
    for seed in range(80):
        case = Case(seed)
        queries = [text for text, _ in case.queries(6)]
        try:
            answers = case.kb.ask_all(queries, "o,p,z,qc", tight=True)
        except amplia.Unsatisfiable:
            continue
        for answer in answers:
            if answer.bound is not None and answer.tight.lower is not None:
                assert answer.system in ("z", "qc") or answer.bound <= answer.tight.lower
                seen[answer.system, answer.tight_status] += answer.bound < 1
    assert min(seen["o", "guaranteed"], seen["p", "guaranteed"], seen["z", "possible"]) >= 10


@pytest.mark.parametrize("size", ["20_20_0", "40_40_1", "60_60_0", "120_120_0"])
def test_large_bases(size):
    if not INFOCF.exists():
        pytest.skip("the InfOCF data is absent")
    name, chance = f"random/randomTest_{size}.cl", random.Random(size)
    records = map(json.loads, (INFOCF / "answers.jsonl").read_text().splitlines())
    queries = next(record["queries"] for record in records if record["base"] == name)
    statements = amplia.load(INFOCF / name).statements
    kb = amplia.parse("\n".join(f"{s.text} >= 0.{chance.randint(90, 99)}" for s in statements))
    entailed = [answer for answer in kb.ask_all(queries[4:], "p") if answer.entailed]
    assert entailed
    for answer in entailed:
        lower, _ = certified_ends(kb, answer.query)
        assert lower is None or answer.bound <= lower


def test_formulas_over_many_atoms():
    names = [f"b{index}" for index in range(30)]
    kb = amplia.parse("\n".join(f"a => {name} >= 0.999" for name in names))
    assert certified_ends(kb, f"a => {' & '.join(names)}") == (Fraction(97, 100), 1)


def test_a_distribution_meets_the_premises_and_attains_its_end():
    bounds = BIRDS.bounds("bird => !penguin")

    def given(end, antecedent, consequent, is_true):
        cases = [(world, p) for world, p in bounds.distribution(end) if antecedent in world]
        total = sum(p for _, p in cases)
        return sum(p for world, p in cases if (consequent in world) == is_true) / total

    assert sum(p for _, p in bounds.distribution("lower")) == 1
    assert given("lower", "bird", "penguin", False) == Fraction(881, 980)
    assert given("lower", "bird", "fly", True) >= Fraction(9, 10)
    assert given("lower", "penguin", "fly", False) >= Fraction(99, 100)
    assert given("upper", "bird", "penguin", False) == 1
    with pytest.raises(amplia.InputError, match="choose lower or upper"):
        bounds.distribution("middle")


def test_the_status_of_a_bound_at_and_beside_the_ends():
    bounds = amplia.load(EXAMPLES / "cut.kb").bounds("a => c")
    tiny = Fraction(1, 10**40)
    tried = bounds.lower, bounds.lower + tiny, bounds.upper, bounds.upper + tiny
    assert list(map(bounds.status, tried)) == ["guaranteed", "possible", "possible", "impossible"]


def test_an_impossible_antecedent():
    kb = amplia.parse("a => b >= 0.6\na => !b >= 0.6")
    assert certified_ends(kb, "a => c") == (None, None)
    bounds = kb.bounds("a => c")
    assert "probability 0" in repr(bounds) and "probability 0" in bounds._repr_html_()
    assert bounds.status(Fraction(1)) == "guaranteed"
    for wanted in (bounds.symbolic, lambda: bounds.distribution("lower")):
        with pytest.raises(amplia.InputError, match="probability 0"):
            wanted()


def test_defaults_without_a_number_are_listed_and_constrain_nothing():
    bounds = amplia.parse("vague: a => b\na => c >= 0.5").bounds("a => b")
    assert (bounds.lower, bounds.upper, bounds.ignored) == (0, 1, ["vague"])
    assert "vague (no number)" in repr(bounds)


def test_an_earlier_query_leaves_no_atom_in_a_certificate():
    base = replace(amplia.parse("p => q >= 0.9\nq => r >= 0.9").base, declared=("unused",))
    for query in amplia.parse_queries("!unused => q\n!r => !q\np => r"):
        bounds = Bounds(base, query)
        assert amplia.check(bounds.certificate()).lower == bounds.lower


def test_names_stay_text_in_a_notebook():
    bounds = amplia.parse('"<b>" => c >= 0.9').bounds('"<b>" => c')
    for html in (bounds._repr_html_(), bounds.symbolic()._repr_html_()):
        assert "<b>" not in html and "&lt;b&gt;" in html and "9/10" in html


def test_results_and_conflicts_can_be_sent_to_another_process():
    copy = pickle.loads(pickle.dumps(BIRDS.bounds("bird => fly & wings")))
    assert amplia.check(copy.certificate(), BIRDS).lower == Fraction(17, 20)
    with pytest.raises(amplia.Unsatisfiable) as caught:
        amplia.parse("true => a >= 0.6\nb => c\ntrue => a [0.5]").bounds("a => b")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert amplia.check(copy.certificate()).conflict == ("1", "3")


def test_a_time_limit_stops_a_hard_search_and_leaves_the_base_usable():
    hard = " & ".join(f"({line})" for line in ["hard", *pigeonhole(12).splitlines()[1:]])
    with pytest.raises(amplia.OutOfTime):
        BIRDS.bounds(f"{hard} => fly", timeout=0.5)
    assert BIRDS.bounds("bird => fly & wings", timeout=600).lower == Fraction(17, 20)


@pytest.mark.parametrize("stop", [amplia.OutOfTime, KeyboardInterrupt])
def test_a_stop_at_any_point_changes_no_later_answer(stop, monkeypatch):
    def work():
        bounds = BIRDS.bounds("bird => !penguin")
        return amplia.check(bounds.certificate()).lower

    def stop_after(polls):
        calls = count()

        def clock():
            if next(calls) == polls:
                raise stop
            return 0.0

        return SimpleNamespace(monotonic=clock)

    for polls in count(0, 7):
        program_of.cache_clear()
        with monkeypatch.context() as patch:
            patch.setattr(deadline, "time", stop_after(polls))
            try:
                work()
                break
            except stop:
                pass
        assert work() == Fraction(881, 980)
    assert polls > 50


@pytest.mark.parametrize("method", ["certificate", "symbolic"])
def test_evidence_and_formulas_take_a_time_limit(method):
    compute = getattr(BIRDS.bounds("bird => !penguin"), method)
    with pytest.raises(amplia.OutOfTime):
        compute(timeout=1e-9)
    assert compute(timeout=600)


@pytest.mark.parametrize("factor", [-1, Fraction(99, 100)])
def test_a_fault_in_the_simplex_method_is_an_error_and_never_an_answer(factor, monkeypatch):
    solution = Simplex.solution

    def skewed(simplex):
        return {column: mass * factor for column, mass in solution(simplex).items()}

    monkeypatch.setattr(Simplex, "solution", skewed)
    with pytest.raises(ArithmeticError):
        amplia.parse("a => b >= 0.9\na => c >= 0.8").bounds("a => b & c")


def test_a_formula_too_wide_for_the_local_search():
    wide = " & ".join(f"x{i}" for i in range(500))
    kb = amplia.parse(f"a => {wide} >= 0.9\na => b >= 0.8")
    assert amplia.check(kb.bounds("a => x7 & b").certificate(), kb).lower == Fraction(7, 10)
