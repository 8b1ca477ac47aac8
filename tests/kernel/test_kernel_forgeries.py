"""For each guard of the kernel, a forgery that only it stops. `make guards` holds us to that."""

import copy
import json
from pathlib import Path

import pytest

import amplia
from amplia.logic.checker import classical

DROWNING = "p -> b\nb => f\nb => w\np => !f"
ATTRIBUTES = "colour in {red, green, blue}\nnumber age\nage > 3 => colour in {red, green}"


def certificate(base, query, system="p"):
    return json.loads(json.dumps(amplia.parse(base).ask(query, system).certificate()))


def rejected(forgery, message, kb=None, **options):
    with pytest.raises(amplia.CheckError, match=message):
        amplia.check(forgery, kb, **options)


def changed(original, path, value):
    forgery = holder = copy.deepcopy(original)
    *steps, last = [int(key) if key.lstrip("-").isdigit() else key for key in path.split(".")]
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return forgery


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", "other", "this is no certificate"),
        ("version", 99, "cannot read its version"),
        ("version", True, "version must be a JSON int"),
        ("refutations", [[]], "a refutation that nothing needs"),
        ("remark", "unchecked", "must have exactly the fields"),
        ("query", "a => c", "query and conditional differ"),
        ("conditional", [0, 1, 1], "has two sides"),
        ("conditional", [0, -1], "names a formula that does not exist"),
        ("verdict", "perhaps", "must be entailed or not-entailed"),
        ("system", "p", "cannot settle this verdict"),
        ("system", "rc", "cannot settle this verdict"),
        ("evidence", {"kind": "none", "reason": ""}, "not certified"),
        ("bound", "1", "licenses another bound"),
        ("bound", "0.9", "a fraction such as"),
        ("bound", "9" + "0" * 100_000 + "/1" + "0" * 100_001, "too many digits"),
        ("evidence.premises", ["one", "one"], "listed twice"),
        ("evidence.premises", ["three"], "has no premise 'three'"),
        ("evidence.assumptions", [], "other assumptions"),
        ("base.1.label", "one", "share a label"),
        ("base.1.label", 'x" y', "quotation mark"),
        ("base.1.lower", "3/2", "within 0 to 1"),
        ("base.1.remark", "unchecked", "a premise must have exactly"),
        ("base.1.form", "other", "a wrong form"),
        ("base.1.form", "rate", "a wrong form"),
        ("base.2.lower", "1/2", "a strict statement must have exactly"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_envelope(path, value, message):
    good = certificate("one: a => b >= 0.9\ntwo: c => d >= 0.9\nc -> a", "a => b", "qc")
    amplia.check(good)
    rejected(changed(good, path, value), message)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (["not", 0, 1], "ill-formed"),
        (["and", 0], "ill-formed"),
        (["in", 0, 1], "values of one attribute"),
        (["atom", "two\nlines"], "control character"),
    ],
)
def test_the_table_of_formulas(entry, message):
    good = certificate("a => b", "a => b")
    rejected(good | {"formulas": [*good["formulas"], entry]}, message)


def test_a_query_that_doubles_with_each_formula_is_not_printed():
    good = certificate("a => b", "a => b")
    formulas = [*good["formulas"], *(["iff", n, n] for n in range(1, 80))]
    rejected(good | {"formulas": formulas, "conditional": [0, 80]}, "cannot be shown")


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("base.0.values", ["red", "green", "red"], "a value twice"),
        ("base.0.values", ["red", "blue"], "no declaration allows"),
        ("base.0.remark", "", "declaration must have exactly"),
        ("base.1.remark", "", "declaration must have exactly"),
        ("base.1.number", "colour", "declared twice"),
        ("base.1.number", "height", "no declaration allows"),
    ],
)
def test_declarations(path, value, message):
    good = certificate(ATTRIBUTES, "age > 3 => colour != blue", "qc")
    amplia.check(good, amplia.parse(ATTRIBUTES))
    rejected(changed(good, path, value), message)


def test_nor_is_such_a_premise_or_set_of_values():
    good = certificate("c in {x, y}\nc = x => b >= 0.9", "c = x => b", "qc")
    size = len(good["formulas"])

    def doubling(op):
        return [*good["formulas"], [op, 0, 0], *([op, n, n] for n in range(size, size + 60))]

    rejected(good | {"formulas": doubling("in")}, "repeats its parts")
    forgery = changed(good | {"formulas": doubling("iff")}, "base.1.conditional.0", size + 60)
    rejected(forgery, "other assumptions")


def test_the_base_is_the_readers():
    good = certificate("a => b >= 0.9", "a => b")
    rejected(good, "premise 1 differs", amplia.parse("a => b >= 0.8"))
    rejected(good, "1 premises, not 2", amplia.parse("a => b >= 0.9\na => !b"))


def test_a_claim_about_probabilities_is_of_a_registered_kind():
    good = amplia.parse("a => b >= 0.9").bounds("a => b").certificate()
    rejected(good | {"claim": "distributions"}, "the claim must be one of")


def test_a_refutation_that_fails(monkeypatch):
    good = certificate("a => b", "a => a", "qc")
    forgery = certificate("a => b", "b => a", "qc") | {"verdict": "entailed", "bound": "1"}
    monkeypatch.setattr(classical, "TRUTH_TABLE_ATOMS", 0)
    rejected(forgery | {"evidence": good["evidence"]}, "refutation fails")


def test_the_ranks_in_version_1():
    good = certificate(DROWNING, "b => f", "z") | {"version": 1}
    amplia.check(good)
    rejected(changed(good, "evidence.ranks", good["evidence"]["ranks"][:1]), "has a lower rank")


def test_what_the_reader_pins():
    good, numeric = certificate("a => b", "a => b"), amplia.parse("a => b [1]").bounds("a => b")
    rejected(good, "and not about b => a", query="b => a")
    rejected(good, "is for system P", system="z")
    rejected(numeric.certificate(), "is for no system", system="p")
    rejected(certificate("fly => b", "b => fIy"), "looks like the base's", amplia.parse("fly => b"))
    rejected(json.dumps(good)[:-1] + ', "bound": null}', "one field twice")


@pytest.mark.parametrize("number", range(8))
def test_a_released_certificate_that_did_so_is_rejected_with_that_cause(number):
    lines = (Path(__file__).parent.parent / "stored" / "against-numbers-1.jsonl").read_text()
    rejected(lines.splitlines()[number], "by its numbers, premise 3 is the default penguin => !fly")
