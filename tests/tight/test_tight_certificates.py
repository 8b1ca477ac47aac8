"""The checker of tight bounds confirms no false claim, and meets damage with a `CheckError`."""

import json
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from cases import EXAMPLES, Case
from comparisons import BRANCHING
from mutations import mutated
from plain_program import NumberedCase, PlantedCase, is_satisfiable, plain_range
from sympy import Integer

import amplia
from amplia.logic import limits
from amplia.logic.checker.cost_bound import Objective, check_cost_bound
from amplia.logic.checker.envelope import check_certificate
from amplia.logic.language.formula import TRUE, TruthTable, atom, neg
from amplia.logic.proofs.record import SolverRefuter
from amplia.logic.solving import cost_search
from amplia.probability.checker import TIGHT_FORMAT
from amplia.probability.checker.constraints import as_penalties

CUT = amplia.load(EXAMPLES / "cut.kb")
TINY = Fraction(1, 10**30)
CLASH = "true => a >= 0.9\nidle: c => d >= 0.5\na => b >= 0.9\ntrue => !b >= 0.5"
WORDS = ["lower", "upper", "conflict", "impossible", {"core": [0]}]


def certificate_of(kb, query):
    try:
        return kb.bounds(query).certificate()
    except amplia.Unsatisfiable as error:
        return error.certificate()


def rejection(certificate):
    """Why it fails, even with the best refutations, so that a stale one is not the cause."""
    with pytest.raises(amplia.CheckError):
        amplia.check(certificate)
    with pytest.raises(amplia.CheckError) as caught:
        check_certificate(certificate | {"refutations": []}, [TIGHT_FORMAT], None, SolverRefuter())
    return str(caught.value)


def distribution(**probabilities):
    return [{"world": list(world), "probability": p} for world, p in probabilities.items()]


def multipliers(**values):
    return [{"premise": key, "end": "lower", "multiplier": m} for key, m in values.items()]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bound": str(Fraction(18, 25) + TINY)}, "attains another value"),
        ({"bound": str(Fraction(18, 25) - TINY)}, "attains another value"),
        ({"bound": 0.72}, "must be a JSON str"),
        ({"bound": "1" * 200_000}, "too many digits"),
        ({"distribution": []}, "does not sum to 1"),
        ({"distribution": distribution(abc="36/25", ab="9/25", a="1/5")}, "does not sum to 1"),
        ({"distribution": distribution(abc="18/25", ab="7/25")}, "does not meet premise first"),
        ({"distribution": distribution(abc="18/25", a="7/25")}, "does not meet premise first"),
        ({"distribution": distribution(ab="9/10", a="1/10")}, "does not meet premise second"),
        ({"distribution": distribution(b="1")}, "antecedent probability 0"),
        ({"distribution": distribution(z="1")}, "neither base nor query"),
        (
            {"distribution": distribution(abc="18/25", ab="9/50", a="1/5", ac="-1/10")},
            "not positive",
        ),
        ({"distribution": distribution(a="1") * 5001}, "too many worlds"),
        ({"multipliers": multipliers(first=str(Fraction(4, 5) + TINY), second="1")}, "too light"),
        ({"multipliers": multipliers(first=str(Fraction(4, 5) - TINY), second="1")}, "too light"),
        ({"multipliers": multipliers(first="4/5", second=str(1 + TINY))}, "too light"),
        ({"multipliers": multipliers(first="-4/5", second="1")}, "not positive"),
        ({"multipliers": multipliers(first="4/5") * 2}, "repeated"),
        ({"multipliers": multipliers(third="1")}, "no uncertain limit"),
        ({"steps": []}, "leave a case open"),
        ({"steps": [{"cover": []}]}, "too light"),
        ({"steps": [{"cover": [2, 2, 2, 2, 2, 2]}]}, "a term twice"),
        ({"steps": [{"core": []}, {"cover": []}]}, "core is empty"),
        ({"steps": [{"core": [term]} for term in range(6)] + [{"cover": []}]}, "a case open"),
        ({"steps": [{"cover": [-1]}]}, "does not exist"),
        ({"steps": [{"cover": [[0, 2]]}]}, "a core that does not exist"),
        ({"steps": [{"core": [0, 2]}, {"cover": [[0, 1]]}]}, "out of range"),
        ({"steps": [{"core": [0, 2]}, {"cover": [[0, 3]]}]}, "out of range"),
        ({"steps": [{"core": [0], "cover": [0]}]}, "one cover or one core"),
        ({"note": "unchecked"}, "exactly the fields"),
    ],
)
def test_near_misses_at_one_end(change, cause):
    certificate = certificate_of(CUT, "a => c")
    certificate["lower"] |= change
    assert cause in rejection(certificate)


def test_a_value_that_is_attained_but_is_not_the_end():
    certificate = certificate_of(CUT, "a => c")
    inner = distribution(abc="18/25", ab="9/50", a=str(Fraction(1, 10) - TINY), ac=str(TINY))
    certificate["lower"] |= {"bound": str(Fraction(18, 25) + TINY), "distribution": inner}
    assert "lower end: a cover is too light" in rejection(certificate)


def test_the_ends_cannot_change_places():
    certificate = certificate_of(CUT, "a => c")
    assert rejection(certificate | {"lower": certificate["upper"]}).startswith("lower end")
    assert rejection(certificate | {"upper": certificate["lower"]}).startswith("upper end")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"lower": "899/1000"}, "too light"),
        ({"lower": None, "upper": None}, "no uncertain limit"),
        ({"lower": "901/1000", "upper": "1"}, "does not meet"),
    ],
)
def test_another_premise(change, cause):
    certificate = certificate_of(CUT, "a => c")
    certificate["base"][0] |= change
    assert cause in rejection(certificate)


def test_a_certificate_is_about_one_base():
    certificate = certificate_of(CUT, "a => c")
    with pytest.raises(amplia.CheckError, match="another base"):
        amplia.check(certificate, amplia.parse(f"{CUT}\na => c >= 0.75"))


def test_refutations_are_needed_and_none_is_spare():
    certificate = certificate_of(CUT, "a => c")
    for refutations in ([], [[[1]], [[1]]], [*certificate["refutations"], []]):
        with pytest.raises(amplia.CheckError, match=r"case open|nothing needs"):
            amplia.check(certificate | {"refutations": refutations})


def test_a_possible_antecedent_cannot_pass_as_impossible():
    certificate = certificate_of(amplia.parse("a => b >= 0.6\na => !b >= 0.5"), "a => c")
    assert certificate["claim"] == "impossible"
    certificate["base"][0]["lower"] = "1/2"
    assert "too light" in rejection(certificate)


def test_a_conflict_cannot_pass_as_an_impossible_antecedent():
    certificate = certificate_of(amplia.parse(CLASH), "a => b")
    del certificate["premises"]
    certificate |= {"claim": "impossible", "distribution": certificate.pop("distributions")[0]}
    assert "does not meet" in rejection(certificate)


def test_a_conflict_has_no_premise_too_many_or_too_few():
    certificate = certificate_of(amplia.parse(CLASH), "a => b")
    premises, spares = certificate["premises"], certificate["distributions"]
    assert premises == ["1", "3", "4"]
    for change, cause in [
        ({"premises": [*premises, "idle"], "distributions": [*spares, spares[0]]}, "does not meet"),
        ({"premises": premises[1:], "distributions": spares[1:]}, "no uncertain limit"),
        ({"distributions": spares[1:]}, "needs evidence"),
        ({"premises": [], "distributions": [], "multipliers": [], "steps": []}, "a case open"),
    ]:
        assert cause in rejection(certificate | change)


def test_a_conflict_cannot_lean_on_a_strict_statement_that_it_omits():
    certificate = certificate_of(amplia.parse("true => a >= 0.5\na -> false"), "a => a")
    change = {"premises": ["1"], "distributions": certificate["distributions"][:1]}
    assert "a case open" in rejection(certificate | change)


def test_counts_past_the_limit_are_refused():
    size = 1000
    penalties = [(atom(f"x{index}"), Integer(1)) for index in range(size)]
    steps = [{"core": list(range(size))}, {"cover": [[0, limits.COUNTED_TERMS // size + 1]]}]
    with pytest.raises(amplia.CheckError, match="limit"):
        check_cost_bound(penalties, Integer(2), [], steps, SolverRefuter())


def weight_in(world, penalties, table):
    return sum(weight for formula, weight in penalties if table[formula] >> world & 1)


def test_a_core_moves_weight_but_changes_no_sum_in_a_world_that_meets_it():
    chance, table = random.Random(0), TruthTable.of_atoms("abcdef")
    for _ in range(40):
        penalties = [(atom(name), chance.randint(1, 9)) for name in "abcdef"]
        objective, terms, worlds = Objective(penalties, 0), list(range(6)), range(64)
        for number in range(3):
            core = chance.sample(terms, chance.randint(1, 6))
            worlds = [w for w in worlds if any(table[objective.formula(t)] >> w & 1 for t in core)]
            objective.add_core(core)
            terms += [(number, k) for k in range(2, len(core) + 1)]
        now = [(objective.formula(term), objective.weight(term)) for term in terms]
        assert min(weight for _, weight in now) >= 0
        for world in worlds:
            before = weight_in(world, penalties, table)
            assert weight_in(world, now, table) - objective.missing == before


def test_steps_prove_the_least_weight_and_never_more(monkeypatch):
    """Steps are found for one set of worlds, and then tried for a greater total and more worlds."""
    table, seen = TruthTable.of_atoms(f"x{index}" for index in range(5)), Counter()
    for seed, stratum in product(range(15), [1, 300]):
        monkeypatch.setattr(cost_search, "_COVERS_PER_STRATUM", stratum)
        case = Case(seed, atoms=5, premises=20, strict=0)
        conditionals = [statement.conditional for statement in case.kb.statements]
        factors = [case.random.randint(1, 5) for _ in conditionals]
        pairs = list(zip(conditionals, factors, strict=True))
        penalties = as_penalties([(c, Integer(m), Integer(m)) for c, m in pairs])[0]
        certain = neg(atom("x0"))
        weights = [weight_in(world, penalties, table) for world in range(32)]
        least = {
            formula: min(weights[w] for w in range(32) if table[formula] >> w & 1)
            for formula in (certain, TRUE)
        }
        plain = [(formula, int(weight)) for formula, weight in penalties]
        search = cost_search.CostSearch(plain, int(least[certain]), [certain])
        assert not search.worlds()
        steps = json.loads(json.dumps([{kind: terms} for kind, terms in search.steps]))
        seen["counts"] += any(type(term) is tuple for _, terms in search.steps for term in terms)
        check_cost_bound(penalties, least[certain], [certain], steps, SolverRefuter())
        for formula in least:
            with pytest.raises(amplia.CheckError):
                check_cost_bound(penalties, least[formula] + 1, [formula], steps, SolverRefuter())
    assert seen["counts"] >= 5


def is_true(claim):
    """Whether the plain program agrees, on the base and the query that the claim is about."""
    table = TruthTable.of_atoms(claim.base.atoms_with(claim.query))
    size = table.everywhere.bit_length()
    found = {
        s.label: (*(table[side] for side in s.conditional.sides), s.lower, s.upper)
        for s in claim.base.statements
        if s.lower is not None
    }
    if claim.conflict:
        rests = ([found[k] for k in claim.conflict if k != spared] for spared in claim.conflict)
        is_minimal = all(is_satisfiable(rest, size) for rest in rests)
        return is_minimal and not is_satisfiable([found[k] for k in claim.conflict], size)
    ends = plain_range(found.values(), [table[side] for side in claim.query.sides], size)
    return ends == (claim.lower, claim.upper) and is_satisfiable(found.values(), size)


@pytest.mark.slow
def test_damage_gets_no_false_claim_confirmed(monkeypatch):
    monkeypatch.setattr(cost_search, "_COVERS_PER_STRATUM", 2)
    chance, seen = random.Random(0), Counter()
    for seed in range(65):
        for setting in BRANCHING if seed == 50 else ():
            monkeypatch.setattr(*setting)
        case = (NumberedCase if seed % 3 else PlantedCase)(f"damage {seed}", 3, 5)
        certificate = certificate_of(case.kb, case.conditional()[0])
        seen[certificate["claim"]] += 1
        for attempt in range(50):
            try:
                if attempt % 2:
                    claim = amplia.check(mutated(certificate, chance, WORDS))
                else:
                    changed = mutated(certificate | {"refutations": []}, chance, WORDS)
                    claim = check_certificate(changed, [TIGHT_FORMAT], None, SolverRefuter())
            except amplia.CheckError:
                seen["rejected"] += 1
                continue
            assert is_true(claim)
    assert seen["rejected"] > 1500 and min(seen["conflict"], seen["impossible"]) >= 3


def test_a_file_that_is_cut_off():
    text = json.dumps(certificate_of(CUT, "a => c"))
    for length in range(1, len(text), 7):
        with pytest.raises(amplia.InputError):
            amplia.check(text[:length])


def test_the_checker_loads_neither_the_search_nor_its_optimiser():
    code = (
        "import sys, amplia; amplia.check(sys.stdin.read());"
        "print(*(m.split('.')[-1] if 'probability.' in m else m for m in sys.modules))"
    )
    text = json.dumps(certificate_of(CUT, "a => c"))
    done = subprocess.run([sys.executable, "-c", code], input=text, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "intervals" in loaded
    assert not loaded & {"search", "highspy", "numpy", "pysat", "networkx"}
