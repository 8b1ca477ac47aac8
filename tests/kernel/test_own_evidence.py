"""What amplia writes, amplia checks; what it could not check, it does not write."""

import json
import random
from collections import Counter
from itertools import islice, product

import pytest
from commands import run

import amplia
from amplia.logic import limits
from amplia.logic.checker import classical
from amplia.logic.checker.errors import TooLarge
from amplia.logic.checker.kinds.w_order import WOrder
from amplia.logic.language import notation
from amplia.probability.tight.search import columns, component, pricing
from amplia.probability.tight.search.program import program_of

DECLARED = 'number doors\nnumber age\ndate sold\nhue in {red, green, "sky blue"}\nsize in {one}\n'
PARTS = ["doors in {2, 4}", "doors in {4, 4, 2.5}", "doors in {3}", "doors = 2", "doors != 4"]
PARTS += ["age >= 65", "age <= 65", "age > 65", "age < -1/3", "sold > 2020-12-31"]
PARTS += ["sold < 2021-01-01", "sold in {2021-01-01, 2021-01-02}", "hue = red", "size = one"]
PARTS += ['hue in {green, "sky blue"}', "hue != green", "x", '"y z"']
NUMBERS = ["", " >= 0.9", " >= 0.8", " [0.7]", " [0.6, 0.9]", " <= 0.2", " [1]"]
SEARCHES = [
    [],
    [(pricing, "_FEW_SUMMANDS", 0), (columns, "_FEW_ROWS", 0)],
    [(pricing, "_FEW_SUMMANDS", 0), (component, "_LEAST_ROWS_FOR_CLIQUES", 0)],
]


def random_bases(seed):
    chance = random.Random(seed)

    def side(parts):
        chosen = (f"{chance.choice(['', '', '!'])}({part})" for part in chance.sample(parts, 2))
        return chance.choice([" & ", " | ", " xor "]).join(islice(chosen, chance.randint(1, 2)))

    while True:
        parts = chance.sample(PARTS, 5)
        rules = [(side(parts), side(parts)) for _ in range(4)]
        text = "\n".join(f"{a} => {b}{chance.choice(NUMBERS)}" for a, b in rules)
        (a, b), (c, d) = rules[:2]
        queries = [f"({a}) | ({c}) => ({b}) | ({d})", f"({a}) & {side(PARTS)} => {b}"]
        yield amplia.parse(DECLARED + text), [*queries, f"{side(parts)} => {side(PARTS)}"]


def kind_of(kb, find):
    try:
        certificate = find().certificate()
    except amplia.Unsatisfiable as error:
        certificate = error.certificate()
    amplia.check(json.dumps(certificate), kb)
    return certificate.get("claim") or certificate["evidence"]["kind"]


@pytest.mark.parametrize("truth_table_atoms", [0, pytest.param(12, marks=pytest.mark.slow)])
def test_verdicts_about_attributes_are_confirmed(truth_table_atoms, monkeypatch):
    monkeypatch.setattr(classical, "TRUTH_TABLE_ATOMS", truth_table_atoms)
    seen = Counter()
    for kb, queries in islice(random_bases(truth_table_atoms), 10):
        for answer in kb.ask_all(queries, "all"):
            if answer.proof().certified:
                seen[kind_of(kb, lambda answer=answer: answer)] += 1
            if answer.proof().certified and answer.system in ("o", "p"):
                assert amplia.check(answer.proof().text(), kb).entailed == answer.entailed
    assert len(seen) >= 8, seen


@pytest.mark.parametrize("search", range(len(SEARCHES)))
def test_numbers_about_attributes_are_confirmed(search, monkeypatch):
    for setting in SEARCHES[search]:
        monkeypatch.setattr(*setting)
    program_of.cache_clear()
    seen = Counter()
    for kb, queries in islice(random_bases(search), 7):
        for query, coherent in product(queries[1:], [False, True]):

            def bounds(kb=kb, query=query, coherent=coherent):
                return kb.bounds(query, coherent=coherent)

            seen[kind := kind_of(kb, bounds)] += 1
            if kind == "interval" and not search:
                seen[kind_of(kb, lambda: bounds().symbolic())] += 1
        seen[kind_of(kb, lambda kb=kb, queries=queries: kb.preserves(queries[0]))] += 1
    assert len(seen) >= 5, seen


def test_where_two_thresholds_meet_a_world_has_no_atom_of_its_own():
    lines = ["number age", "P(age >= 65) = 0.3", "P(age <= 65) = 0.8", "P(x0 | age >= 65) = 0.7"]
    kb = amplia.parse("\n".join(lines + [f"P(x{i + 1} | x{i}) = 0.9" for i in range(8)]))
    bounds = kb.bounds("true => x8")
    assert amplia.check(bounds.certificate(), kb).lower == bounds.lower
    assert all(world <= set(kb.base.atoms) for world, _ in bounds.distribution("lower"))


def test_every_command_takes_a_set_of_numbers(tmp_path):
    kb = tmp_path / "doors.kb"
    kb.write_text("number doors\ndoors in {2, 4} => car >= 0.9")
    written = run("bounds", kb, "doors in {2, 4} => car", "--certificate", "-").stdout
    assert run("check", "-", "--kb", kb, stdin=written).stdout.startswith("confirmed")


def test_only_a_premise_that_version_2_lacks_raises_the_version():
    texts = "number t\nt > 1 => a", "date t\nt > 2020-01-01 => a"
    assert [amplia.parse(text).ask("a => a").certificate()["version"] for text in texts] == [2, 3]


def test_what_is_past_a_limit_is_refused_as_input(monkeypatch):
    kb = amplia.parse("a => b >= 0.9\na & b => c >= 0.8")
    answer, bounds = kb.ask("a => c", "z"), kb.bounds("a => c")
    size = len(answer.proof().json())
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", size + 80)
    assert answer.certificate()
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", size - 1)
    with pytest.raises(amplia.InputError, match="past a limit of amplia check"):
        answer.certificate()
    assert "a => c" in kb.ask("a => c", "z").proof().text()
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", 10**6)
    monkeypatch.setattr(limits, "DISTRIBUTION_WORLDS", 2)
    with pytest.raises(amplia.InputError, match=r"past a limit.*too many worlds"):
        bounds.certificate()


@pytest.mark.parametrize("version", [1, 2])
def test_a_forged_query_of_shared_parts_is_refused_before_it_is_spelt_out(version, monkeypatch):
    good = amplia.parse("a => b").ask("a => b").certificate()
    formulas = [*good["formulas"], *(["iff", n, n] for n in range(1, 22))]
    monkeypatch.setattr(notation.Notation, "pieces", None)
    with pytest.raises(TooLarge, match="repeats its parts"):
        amplia.check(good | {"version": version, "formulas": formulas, "conditional": [0, 22]})


def padded_certificate_of_w(worlds):
    """A genuine yes, with worlds that differ in which idle premises they falsify."""
    idle = [f"i{k}" for k in range(12)]
    text = "p -> b\nb => f\nb => w\np => !f\n" + "\n".join(f"{name} => j" for name in idle)
    certificate = amplia.parse(text).ask("p => w", "w").certificate()
    for number in worlds:
        true = [name for bit, name in enumerate(idle) if number >> bit & 1]
        certificate["evidence"]["worlds"].append(["p", "b", "w", *true])
    return certificate


def test_w_compares_each_kind_of_world_once(monkeypatch):
    certificate, calls, compare = padded_certificate_of_w([0] * 5000), [], WOrder.beaten_by
    monkeypatch.setattr(WOrder, "beaten_by", lambda *each: calls.append(1) or compare(*each))
    assert amplia.check(certificate).entailed and len(calls) == 1


def test_a_forged_yes_of_w_with_too_many_kinds_of_world_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "CASE_TERMS", 0)
    with pytest.raises(TooLarge, match="too many worlds"):
        amplia.check(padded_certificate_of_w(range(limits.W_WORLDS + 1)))
