"""Whatever is done to a certificate, the checker confirms no false claim and does not crash."""

import json
import random
from functools import cache
from itertools import compress, product

import definitions
import pytest
from cases import EXAMPLES, Case, consistent_cases
from mutations import mutated

import amplia
from amplia.logic.checker import classical

WORDS = ["AND", "RW", "PREMISE", "o", "p", "z", "qc", "w", "lex", "c", "entailed", "not-entailed"]


def truth(formula, world):
    parts = [truth(part, world) for part in formula.args]
    match formula.op:
        case "atom":
            return formula.name in world
        case "true" | "and":
            return all(parts)
        case "false" | "or":
            return any(parts)
        case "not":
            return not parts[0]
    return parts[0] <= parts[1] if formula.op == "implies" else parts[0] == parts[1]


@cache
def derivable(premises, size, system):
    return definitions.closure(premises, size, system)


def follows(premises, size, query, system):
    if system in ("o", "p"):
        return query[1] in derivable(tuple(premises), size, system)[query[0]]
    model = definitions.Model(premises, size)
    if system == "c":
        return model.accepts(model.c_representations(2 ** (len(premises) - 1)), query).all()
    return model.entails(system, query)


def assert_true_by_definition(claim):
    names = claim.base.atoms_with(claim.query)
    worlds = [set(compress(names, signs)) for signs in product([0, 1], repeat=len(names))]
    size = len(worlds)

    def pair(conditional):
        return tuple(
            sum(truth(side, world) << number for number, world in enumerate(worlds))
            for side in conditional.sides
        )

    stated = [(pair(s.conditional), s.lower, s.upper) for s in claim.base.statements]
    premises, lowers = definitions.defaults_of(stated, size)
    query, system = pair(claim.query), claim.system
    assert follows(premises, size, query, system) == claim.entailed
    if claim.bound is not None:
        kept = (
            definitions.Model(premises, size).kept(query[0])
            if system == "z"
            else range(len(premises))
        )
        by = "qc" if system == "z" else system

        def suffices(subset):
            return follows([premises[index] for index in subset], size, query, by)

        assert claim.bound <= definitions.best_bound(lowers, kept, suffices, system == "o")


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 12))]
)
def test_no_mutation_gets_a_false_claim_accepted(seed, monkeypatch):
    monkeypatch.setattr(classical, "TRUTH_TABLE_ATOMS", 12 * (seed % 2))
    # The closure under the rules of O and P is within reach only over two atoms.
    atoms, systems = (2, "o,p,c") if seed % 3 == 0 else (3, "z,qc,w,lex,c")
    case = next(consistent_cases([seed], atoms=atoms)) if seed % 4 else Case(seed, atoms)
    confirmed = rejections = 0
    for answer in case.kb.ask_all([text for text, _ in case.queries(4)], systems):
        certificate = answer.certificate()
        for _ in range(40):
            try:
                claim = amplia.check(mutated(certificate, case.random, WORDS))
            except amplia.CheckError:
                rejections += 1
                continue
            if atoms == 2 or claim.system not in ("o", "p"):
                confirmed += 1
                assert_true_by_definition(claim)
    assert rejections > 300 and confirmed > 10


@pytest.fixture
def birds():
    return amplia.load(EXAMPLES / "birds.kb")


@pytest.mark.parametrize(
    ("query", "system", "change"),
    [
        ("bird => fly & wings", "p", {"bound": "9/10"}),
        ("bird => fly & wings", "p", {"bound": None}),
        ("bird => fly & wings", "p", {"system": "o"}),
        ("bird => fly & wings", "p", {"verdict": "not-entailed"}),
        ("bird => fly & wings", "p", {"query": "bird => fly"}),
        ("bird => fly & wings", "p", {"version": 99}),
        ("bird => fly & wings", "p", {"comment": "unchecked"}),
        ("bird => fly & wings", "p", {"refutations": [[]]}),
        ("bird & red => fly", "p", {"system": "z"}),
        ("bird & red => fly", "z", {"system": "p"}),
        ("bird & red => fly", "z", {"system": "c", "bound": None}),
        ("penguin => fly", "qc", {"system": "z"}),
        ("penguin => wings", "z", {"system": "w"}),
    ],
)
def test_the_whole_claim_is_checked(birds, query, system, change):
    certificate = birds.ask(query, system).certificate()
    amplia.check(certificate, birds)
    with pytest.raises(amplia.CheckError):
        amplia.check(certificate | change, birds)


def test_z_ranks_are_checked(birds):
    certificate = birds.ask("penguin => !fly", "z").certificate()
    trace = certificate["evidence"]
    low, high = trace["ranks"]
    late = [{**low[0], "tolerates": ["flight"]}], [{**low[0], "tolerates": ["wings"]}, *high]
    for change in (
        {"ranks": [low + high]},
        {"ranks": [high, low]},
        {"ranks": [low]},
        {"ranks": list(late)},
        {"antecedent_rank": 0, "kept": ["flight", "wings", "kind", "grounded"]},
        {"antecedent_rank": 2, "kept": []},
        {"premises": ["grounded", "flight"]},
        {"assumptions": []},
    ):
        with pytest.raises(amplia.CheckError):
            amplia.check(certificate | {"evidence": trace | change})


def test_a_premise_that_changes_the_verdict_breaks_the_certificate():
    small, large = amplia.parse("b => f"), amplia.parse("b => f\nb & p => !f")
    certificate = small.ask("b & p => f", "z").certificate()
    with pytest.raises(amplia.CheckError, match="another base"):
        amplia.check(certificate, large)
    header = large.ask("b & p => f", "z").certificate()
    with pytest.raises(amplia.CheckError):
        amplia.check(certificate | {key: header[key] for key in ("base", "formulas")}, large)


def test_cut_off_and_overgrown_files_are_refused(birds):
    text = birds.ask("bird => fly & wings").proof().json().strip()
    damaged = [text[:end] for end in range(0, len(text), 7)]
    damaged += [
        "[" * 200_000,
        '{"version": ' + "9" * 10**6 + "}",
        text[:-1] + ', "bound": "17/20"}',
    ]
    damaged += [
        json.dumps(json.loads(text) | {"bound": bound}) for bound in ("1e-999999999", "9" * 10**6)
    ]
    for each in damaged:
        with pytest.raises(amplia.AmpliaError):
            amplia.check(each)


@pytest.mark.parametrize("seed", range(100))
def test_a_refutation_is_accepted_only_for_clauses_without_a_model(seed):
    chance = random.Random(seed)

    def clause(size):
        return [chance.randint(1, 4) * chance.choice([1, -1]) for _ in range(size)]

    clauses = [clause(chance.choice([2, 3, 3])) for _ in range(18)]
    worlds = product(*((v, -v) for v in range(1, 5)))
    has_model = any(all(set(each) & set(world) for each in clauses) for world in worlds)
    by_cases = [
        list(signs) for n in (3, 2, 1) for signs in product(*((v, -v) for v in range(1, n + 1)))
    ]
    problem = classical.Clauses(clauses, 4, {})
    assert classical.is_refutation(problem, by_cases) == (not has_model)
    assert not (has_model and classical.is_refutation(problem, [clause(1), clause(1), []]))


@pytest.mark.parametrize("name", ['fly" follows, and "bird', "wings\nconfirmed: all", ""])
@pytest.mark.parametrize("old", ["wings", "grounded"])
def test_a_name_cannot_disguise_the_claim(birds, old, name):
    text = birds.ask("bird => fly").proof().json().replace(f'"{old}"', json.dumps(name))
    with pytest.raises(amplia.CheckError, match="quotation mark or a control character"):
        amplia.check(text)
