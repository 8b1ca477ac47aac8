"""Shapes of base on which a search could grow exponentially. Work is counted, never timed."""

import random

import pytest
from cases import Case, NestedCase

import amplia
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, TruthTable
from amplia.logic.reasons.justifications import falsified_in
from amplia.logic.solving import nearby_witnesses
from amplia.logic.solving.sat import Solver
from amplia.logic.systems.c import CInference, search


def repeated(size, *rules):
    return [rule.format(i) for i in range(size) for rule in rules]


def each(size, formula):
    return " & ".join(repeated(size, formula))


def shuffled(lines, seed):
    return amplia.parse("\n".join(random.Random(seed).sample(lines, len(lines))))


@pytest.fixture
def calls(monkeypatch):
    """One entry for each search or propagation. It fails a test that would never end."""
    made = []
    for name in ("solve", "plainly_refutes"):

        def counted(solver, assumptions=(), original=getattr(Solver, name)):  # noqa: B008
            made.append(None)
            assert len(made) < 20_000
            return original(solver, assumptions)

        monkeypatch.setattr(Solver, name, counted)
    return made


CONFLICTS = repeated(20, "q{0} => p{0}", "r{0} => !p{0}")
EITHER_WAY, TORN = repeated(20, "p{0} => w", "!p{0} => w"), each(20, "q{0} & r{0}")
SHAPES = {
    "diamonds": (CONFLICTS + EITHER_WAY, f"{TORN} => w"),
    "a goal each": (
        CONFLICTS + repeated(20, "p{0} => w{0}", "!p{0} => w{0}"),
        f"{TORN} => {each(20, 'w{0}')}",
    ),
    "longer paths": (
        repeated(20, "q{0} => s{0}", "s{0} => p{0}", "r{0} => !p{0}") + EITHER_WAY,
        f"{TORN} => w",
    ),
    "one class": (CONFLICTS + EITHER_WAY + repeated(20, "z -> q{0} & r{0}"), "z => w"),
    "bystanders": (
        CONFLICTS + EITHER_WAY + repeated(20, "x{0} => y{0}", "y{0} => x{0}"),
        f"{TORN} => w",
    ),
    "heir": (repeated(20, "a => t{0}", "b => !t{0}", "a => f{0}"), f"a & b => {each(20, 'f{0}')}"),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", SHAPES)
def test_independent_conflicts_take_few_cases_in_c(shape, seed, calls):
    lines, query = SHAPES[shape]
    kb = shuffled(lines, seed)
    certificate = kb.ask(query, "c").certificate()
    assert amplia.check(certificate, kb).entailed
    assert len(certificate["evidence"]["cases"]) <= 3


@pytest.mark.parametrize("cases", [1, 2, 5])
def test_the_plain_search_of_c_goes_on_after_the_eager_one(cases, monkeypatch):
    lines, query = SHAPES["diamonds"]

    def found():
        kb = shuffled(lines, 0)
        return search.search_penalties(CInference(kb.reasoner).ranked, kb.query(query).conditional)

    uninterrupted = found()
    monkeypatch.setattr(search, "_CASES_BEFORE_EAGER", cases)
    monkeypatch.setattr(search, "_MOST_EAGER_CASES", 1)
    assert len(uninterrupted) > cases
    assert [case.given for case in found()] == [case.given for case in uninterrupted]


@pytest.mark.parametrize(("start", "most"), [("a0", 10), ("penguin", 400)])
def test_the_calls_for_a_chain_in_c_do_not_grow_with_it(start, most, calls):
    lines = [f"a{i} => a{i + 1}" for i in range(500)]
    penguins = ["penguin => a0", "a0 => fly", "penguin => !fly"] if start == "penguin" else []
    assert shuffled(lines + penguins, 0).ask(f"{start} => a500", "c").entailed
    assert len(calls) < most


@pytest.mark.parametrize("apart", ["k{} -> !k{}", "k{} & k{} => false"])
def test_o_needs_every_exclusion_and_few_calls_for_each(apart, calls):
    exclusions = [apart.format(i, j) for i in range(30) for j in range(i)]
    kb = shuffled([*exclusions, *repeated(30, "k{} => fly >= 0.9"), "k0 -> idle"], 0)
    answer = kb.ask(f"{' | '.join(repeated(30, 'k{}'))} => fly", "o")
    assert len(answer.premises) == len(exclusions) + 30
    assert len(calls) < 10 * len(exclusions)


@pytest.mark.parametrize("form", ["!(c{} -> c{}) => false", "c{} & !c{} => false"])
def test_impossible_consequents_cost_the_ranks_no_more_than_strict_statements(form, calls):
    counts = []
    for subclass in ("c{} -> c{}", form):
        lines = [f"c{i} => {'!f' if i % 2 else 'f'}" for i in range(40)]
        kb = amplia.parse("\n".join(lines + [subclass.format(i + 1, i) for i in range(39)]))
        assert list(kb.ranks.values()) == [*range(40), *[None] * 39]
        counts.append(len(calls))
    assert counts[1] == 2 * counts[0]


TANGLED = """
(x11 & x12) => !x7; x3 => !x7; x10 => x4; !x8 => x10; x13 => x13; !x6 => x12;
(!x4 <-> !x12) => x13; x2 => x0; x2 => x8; (x3 & x12) => (x13 & !x1); x4 => (x13 & x1); x7 => x8;
!x6 => x12; !x7 => (!x5 & !x11); (x13 | !x2) => x10; !x9 => x5; x4 => x12; (x0 & x13) => x0;
x1 => (x9 & x11); !x9 => x6; (x0 & !x9) => (x7 <-> x9); (x10 & x0) => !x5; x5 => x9; x7 => !x6;
!x7 => (!x0 & !x13); x9 => x12
"""


def test_a_small_tangled_base_does_not_multiply_the_picks_of_c(calls):
    kb = amplia.parse(TANGLED.replace(";", "\n"))
    certificate = kb.ask("x12 & x11 & !x9 => (x12 & !x10)", "c").certificate()
    assert amplia.check(certificate, kb).entailed
    assert any(rival["same"] for rival in certificate["evidence"]["rivals"])


def test_the_bands_of_a_tariff_need_no_model_each(calls):
    bands = [f"n >= {i} & n < {i + 1} => band = b{i}" for i in range(300)]
    values = ", ".join(repeated(300, "b{}"))
    kb = amplia.parse("\n".join(["number n", f"band in {{{values}}}", *bands]))
    assert kb.ask("n = 7.5 => band = b7", "z").premises == ["n", "10"] and len(calls) < 20


@pytest.mark.parametrize("seed", range(15))
def test_worlds_found_without_a_solver_give_the_same_ranks(seed, monkeypatch):
    lot = random.Random(seed)
    tests = ["a", "!a", "c = u", "c != u", "c in {v, w}", "n > 1", "n = 2", "n != 1", "n <= 2"]
    tests += ["d > 2020-01-01", "d < 2020-01-02", "d >= 2020-01-05"]
    rules = (f"{' & '.join(lot.sample(tests, 2))} => ({lot.choice(tests)})" for _ in range(8))
    text = "\n".join(["c in {u, v, w}", "number n", "date d", *rules])
    expected = amplia.parse(text).ranks
    monkeypatch.setattr(nearby_witnesses, "_MANY_VALUES", 0)
    kb = amplia.parse(text)
    assert kb.ranks == expected
    partition, statements = kb.reasoner.partition, kb.base.statements
    for rank, level in enumerate(partition.witnesses):
        for world, met in level:
            table = TruthTable.of_worlds([world])
            assert all(table[statements[i].conditional.verified] for i in met)
            assert not any(table[statements[i].conditional.falsified] for i in partition.kept(rank))


def test_c_concludes_about_symptoms_without_a_search(monkeypatch):
    lot = random.Random(0)
    signs = [f"d{i} => s{j}" for i in range(30) for j in lot.sample(range(30), 4)]
    kb = shuffled([*repeated(30, "true => !s{}"), *signs], 0)
    monkeypatch.setattr(search, "_PenaltySearch", None)
    in_c, in_w = ([(a.conclusion, a.premises) for a in kb.conclude("d0 & d1", s)] for s in "cw")
    assert in_c == in_w and len(in_c) > 50


@pytest.mark.parametrize("kind", [Case, NestedCase])
def test_what_c_surely_keeps_follows_by_the_search_too(kind):
    shown = 0
    for case in (kind(seed, atoms=5, premises=6) for seed in range(60)):
        reasoner = case.kb.reasoner
        given = case.kb.vocabulary.formula(case.formula(1)[0]).formula
        with reasoner.working():
            if (normal := reasoner.exception(Conditional(given, FALSE), "w")) is None:
                continue
            system, broken = CInference(reasoner), falsified_in(reasoner, normal)
            defaults = [index for index in reasoner.partition.rank_of if index not in broken]
            for index in system.surely_kept(given, normal, defaults):
                material = reasoner.base.statements[index].conditional.material
                query = Conditional(given, material)
                assert system.entails(query), case.text
                shown += not reasoner.entails(query, "p")
    assert shown > 5
