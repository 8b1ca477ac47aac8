"""`conclude` against asking each literal in turn."""

import csv
import io
import json
import random
from fractions import Fraction

import pytest
from by_subsets import entails_classically, indices, justifications, most_normal
from cases import EXAMPLES, Case, consistent_cases, steered_cases
from commands import run

import amplia

SHOP = """
size in {s, m, l, xl}
number age
tot: toddler => size = s >= 0.9
big: tall => size != s >= 0.9
old: retired => (age >= 65) >= 0.9
cap: retired => (age < 100) >= 0.99
adult: age >= 18 => votes >= 0.7
giant: giant => size != s & size != m
"""


def listed(answers):
    return {answer.conclusion for answer in answers}


@pytest.mark.parametrize(
    "system",
    ["z", "w", *(pytest.param(s, marks=pytest.mark.slow) for s in ("o", "p", "qc", "lex", "c"))],
)
def test_it_lists_what_asking_finds(system):
    total = 0
    cases = [*consistent_cases(range(25), atoms=5, premises=6), *map(Case, range(8))]
    for case in [*cases, *steered_cases(range(20), atoms=5, premises=6)]:
        for text, given in (case.formula() for _ in range(3)):
            found = case.kb.conclude(text, system)
            is_excluded = found.impossible or found.arrow_clash is not None
            assert is_excluded == bool(
                case.kb.ask(f"{text} => false", "qc" if system == "qc" else "z")
            )
            if is_excluded:
                assert not found
                continue
            literals = [sign + name for name in case.kb.atoms for sign in ("", "!")]
            answers = {each: case.kb.ask(f"{text} => {each}", system) for each in literals}
            told = {
                each for each in literals if amplia.parse("a => a").ask(f"{text} => {each}", "qc")
            }
            assert listed(found) == {f for f, a in answers.items() if a and not a.refuted} - told
            assert listed(found.refuted) == {f for f, a in answers.items() if a.refuted} - told
            for answer in found:
                total += 1
                weaker = {"w": "opz", "lex": "opz", "c": "op"}.get(system, [system])
                bounds = [case.kb.ask(answer.query, name).bound for name in weaker]
                best = max((b for b in bounds if b is not None), default=None)
                assert best == (answer.refuted_bound if answer.bound is None else answer.bound)
                if answer.guaranteed:
                    assert answer.bound in [case.kb.ask(answer.query, name).bound for name in "op"]
                query = given, mask_of(case, answer.conclusion)
                if (source := answer.found.licensor) not in ("o", "c"):
                    assert frozenset(answer.premises) in justifications(case, source, query)
                assert entails_classically(case, indices(answer.premises), query)
            for literal, tie in found.open:
                normal = most_normal(case, "lex" if system == "lex" else "w", given)
                assert not answers[literal]
                for kept, lost in (tie[:2], tie[1::-1]):
                    assert any(indices(lost) <= b and not indices(kept) & b for b in normal)
    assert total > 5


@pytest.mark.parametrize("system", ["w", "lex"])
def test_a_conclusion_with_several_ways_and_no_bound_has_a_minimal_support(system):
    unbounded = 0
    for seed in range(12):
        chance, lines = random.Random(seed), ["c0 => f0 >= 0.9"]
        for i in range(1, 12):
            parents = chance.sample(range(i), min(i, 2))
            lines += [f"c{i} {chance.choice(['->', '->', '->', '=>'])} c{each}" for each in parents]
            lines += [f"c{i} => f{i} >= 0.9", f"c{i} => !f{parents[0]} >= 0.9"][: 1 + (i % 3 == 0)]
        kb = amplia.parse("\n".join(chance.sample(lines, len(lines))))
        for each in kb.conclude(chance.choice(["c3", "c6"]), system, inherited=False):
            if each.found.licensor == system:
                unbounded += 1
                assert each.premises in kb.ask(each.query, system).justifications(), lines
    assert unbounded > 10


def mask_of(case, literal):
    mask = sum(1 << world for world in range(case.size) if world >> int(literal[-1]) & 1)
    return case.everywhere ^ mask if literal.startswith("!") else mask


def test_long_chains_keep_their_best_support():
    links = "\n".join(f"x{i} => x{i + 1} >= 0.99" for i in range(14))
    for extra in ("", "x3 => x6 >= 0.98", "x3 => x6 >= 0.9", "x5 => x6 & y", "x12 -> x14"):
        kb = amplia.parse(f"{links}\n{extra}")
        for answer in kb.conclude("x0", "z"):
            assert answer.bound == kb.ask(answer.query, "z").bound
            assert answer.premises in kb.ask(answer.query, "z").justifications()


@pytest.mark.parametrize("seed", range(24))
def test_links_of_chains_give_what_asking_finds(seed):
    chance = random.Random(seed)
    ends = ["=> {} >= 0.9", "=> {} >= 0.6", "=> {} >= 0.99", "-> {}", "-> {}", "=> {}"]

    def rule(one, other, signs=("",)):
        return f"x{one} " + chance.choice(ends).format(f"{chance.choice(signs)}x{other}")

    lines = [rule(chance.randrange(max(0, i - 2), i), i) for i in range(1, 7)]
    lines += [rule(*chance.sample(range(8), 2), ("", "!")) for _ in range(seed % 3)]
    kb, given = amplia.parse("\n".join(lines)), chance.choice(["x0", "x0", "!x6", "x0 & !x2"])
    for system, weaker in {"o": "o", "p": "p", "z": "z", "w": "opz", "c": "op"}.items():
        if (found := kb.conclude(given, system)).impossible:
            continue
        literals = {sign + name for name in kb.atoms if name not in given for sign in ("", "!")}
        assert listed(found) == {each for each in literals if kb.ask(f"{given} => {each}", system)}
        for answer in found:
            bounds = [kb.ask(answer.query, name).bound for name in weaker]
            assert answer.bound == max((b for b in bounds if b is not None), default=None)
            source = kb.ask(answer.query, answer.bound_from or system)
            assert answer.premises in source.justifications()


@pytest.mark.parametrize("system", ["p", "w", "c"])
def test_values_that_no_rule_names_share_their_verdicts(system):
    values = ", ".join(f"v{i}" for i in range(40))
    kb = amplia.parse(f"c in {{{values}}}\na => c in {{v1, v2}}\nb => c != v3\nd => c != v1")
    assert listed(kb.conclude("a", system, about="c")) == {"c in {v1, v2}"}
    assert listed(kb.conclude("b", system, about="c")) == {"c != v3"}
    assert listed(kb.conclude("d & c in {v1, v9}", "w", about="c")) == {"c = v9"}


def test_an_open_value_stands_for_those_that_it_excludes():
    kb = amplia.parse("c in {x, y, z}\na => c = x\nb => c = y")
    assert {each.literal for each in kb.conclude("a & b").open} == {"c = x", "c = y"}


def test_a_bound_keeps_its_worth():
    found = {a.conclusion: a for a in amplia.load(EXAMPLES / "birds.kb").conclude("penguin & red")}
    assert (found["!fly"].bound, found["!fly"].guaranteed) == (Fraction(99, 100), False)
    assert (found["wings"].bound, found["wings"].premises) == (None, ["wings", "kind"])
    assert "no atom 'red'" in found["wings"].why()
    for answer in found.values():
        amplia.check(answer.certificate())


def test_values_and_ranges_are_said_briefly():
    kb = amplia.parse(SHOP)
    assert {c for c in listed(kb.conclude("toddler")) if "size" in c} == {"size = s"}
    assert listed(kb.conclude("tall", about="size")) == {"size != s"}
    assert listed(kb.conclude("giant & size != l", about="size")) == {"size = xl"}
    assert listed(kb.conclude("retired")) == {"age >= 65", "age < 100", "votes"}
    assert listed(kb.conclude("age = 40")) == {"votes", "!retired"}


def test_a_tie_stays_open_and_an_impossible_case_is_said_to_be():
    found = amplia.parse("q: quaker => dove\nr: rep => !dove\ndove => marches").conclude(
        "quaker & rep"
    )
    assert not found and "Open, because q ties with r: dove, marches" in repr(found)
    found = amplia.load(EXAMPLES / "library.kb").conclude("film & book")
    assert (
        found.impossible and "The case is impossible" in repr(found) and "impossible" in found.csv()
    )


def test_a_table_of_cases(tmp_path):
    (base := tmp_path / "shop.kb").write_text(SHOP)
    table = "name,Toddler,tall,age\nA,yes,no,2\nB,no,yes,40\nC,yes,yes,\n"
    rows = list(
        csv.DictReader(
            io.StringIO(run("conclude", base, "--cases", "-", "--csv", "-", stdin=table).stdout)
        )
    )
    assert {(r["row"], r["conclusion"], r["verdict"]) for r in rows} >= {
        ("1", "size = s", "entailed"),
        ("2", "votes", "entailed"),
        ("3", "size = s", "open"),
    }
    done = run("conclude", base, "--cases", "-", "--about", "size", "--json", stdin=table)
    assert [case["value"] for case in json.loads(done.stdout)["cases"]] == ["s", None, None]


@pytest.mark.parametrize(
    "options", [[], ["--given", "a", "--cases", "x.csv"], ["--given", "a => b"]]
)
def test_the_command_needs_one_case_or_one_table(options):
    done = run("conclude", EXAMPLES / "birds.kb", *options)
    assert done.returncode == 2 and "error:" in done.stderr


def test_factors_come_with_the_estimates():
    done = run("conclude", EXAMPLES / "birds.kb", "--given", "bird", "--factors", "--json")
    found = json.loads(done.stdout)
    assert found["factors"] and all(0.5 < each["maxent"] <= 1 for each in found["conclusions"])
