"""For each guard of the kernel, a forgery that only it stops. `make guards` holds us to that."""

import copy
import json
from pathlib import Path

import pytest
from cases import EXAMPLES

import amplia
from amplia.logic.checker import classical

BIRDS = (EXAMPLES / "birds.kb").read_text()
NIXON = "q => p\nr => !p"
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


def with_evidence(original, **fields):
    return original | {"evidence": original["evidence"] | fields}


def posing_as(original, base, query, system, verdict, bound=None):
    """The evidence of one certificate under the header of another."""
    header = certificate(base, query, system)
    return header | {"verdict": verdict, "bound": bound, "evidence": original["evidence"]}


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


def test_a_ranked_model():
    good = certificate("a => b", "b => a")
    rejected(with_evidence(good, ranks=[[["a"], ["b"]]]), "rejects premise 1")
    rejected(with_evidence(good, ranks=[[["a", "b"]]]), "accepts the query")
    rejected(with_evidence(good, ranks=[[["b", "z"]]]), "neither base nor query")


def test_a_counter_world():
    good = certificate("a => b", "b => a", "qc")
    rejected(posing_as(good, "a => b", "a => b", "qc", "not-entailed"), "should make a & !b true")
    rejected(posing_as(good, "b => a", "b => a", "qc", "not-entailed"), "falsifies premise 1")


@pytest.mark.parametrize(("atoms", "message"), [(12, "do not entail"), (0, "refutation fails")])
def test_a_classical_step(atoms, message, monkeypatch):
    good = certificate("a => b", "a => a", "qc")
    forgery = posing_as(good, "a => b", "b => a", "qc", "entailed", "1")
    monkeypatch.setattr(classical, "TRUTH_TABLE_ATOMS", atoms)
    rejected(forgery, message)


def tolerating(*levels):
    return [
        [{"world": world.split(), "tolerates": labels.split()} for world, labels in level]
        for level in levels
    ]


LOW, HIGH = ("b f w", "2 3"), ("p b", "4")


@pytest.mark.parametrize(
    ("ranks", "message"),
    [
        (tolerating([LOW], [], [HIGH]), "a rank is empty"),
        (tolerating([LOW], [HIGH, ("b w", "3")]), "has two ranks"),
        (tolerating([("b f w", "2 3 4")]), "should verify premise 4"),
        (tolerating([LOW, HIGH]), "tolerating world falsifies premise 2"),
        (tolerating([LOW], [("p", "4")]), "tolerating world falsifies premise 1"),
        (tolerating([("b f w", "2")], [("p b w", "3 4")]), "has a lower rank"),
        (tolerating([LOW]), "has a lower rank"),
    ],
)
def test_the_ranks(ranks, message):
    good = with_evidence(certificate(DROWNING, "b => f", "z"), ranks=tolerating([LOW], [HIGH]))
    amplia.check(good)
    rejected(with_evidence(good, ranks=ranks), message)


def test_the_ranks_in_version_1():
    good = certificate(DROWNING, "b => f", "z") | {"version": 1}
    amplia.check(good)
    rejected(with_evidence(good, ranks=tolerating([LOW])), "has a lower rank")


def test_a_no_of_z():
    def forged(**fields):
        no = certificate(DROWNING, "p => w", "z")
        return with_evidence(posing_as(no, DROWNING, "b => f", "z", "not-entailed"), **fields)

    rejected(forged(), "the antecedent has a lower rank")
    rejected(forged(antecedent_rank=0), "keeps other premises")
    rejected(forged(antecedent_rank=0, kept=["1", "2", "3", "4"]), "falsifies premise 2")
    rejected(forged(antecedent_rank=-1, kept=["1", "4"]), "out of range")
    impossible = certificate(DROWNING, "p & !b => f", "z")
    evidence = {
        k: v for k, v in impossible["evidence"].items() if k not in ("premises", "assumptions")
    }
    forgery = impossible | {"verdict": "not-entailed", "bound": None, "evidence": evidence}
    rejected(forgery, "no world has infinite rank")


def test_a_yes_of_z_uses_only_what_is_kept():
    drowned, qc = (certificate(DROWNING, "p => w", system) for system in ("z", "qc"))
    step = {name: qc["evidence"][name] for name in ("premises", "assumptions")}
    rejected(with_evidence(drowned, **step) | {"verdict": "entailed"}, "not kept")


def test_w():
    yes, no = certificate(DROWNING, "p => w", "w"), certificate(NIXON, "q & r => p", "w")
    rejected(with_evidence(yes, worlds=[]), "left unbeaten")
    rejected(with_evidence(yes, worlds=[["b", "f", "w"]]), "should make p & w true")
    for change in ({"true": ["f", "w"], "false": ["p"]}, {"true": [], "false": ["b"]}):
        rejected(with_evidence(yes, worlds=[], changes=[change]), "left unbeaten")
    mending = {"true": ["w"], "false": ["f"]}
    amplia.check(with_evidence(yes, worlds=[], changes=[mending]))
    beaten = {"kind": "w-order", "ranks": yes["evidence"]["ranks"], "world": ["p", "b"]}
    rejected(yes | {"verdict": "not-entailed", "evidence": beaten}, "a verifying world beats")
    tie = {"kind": "w-order", "ranks": no["evidence"]["ranks"], "worlds": [["q", "r", "p"]]}
    rejected(no | {"verdict": "entailed", "evidence": tie | {"changes": []}}, "left unbeaten")


def test_lex():
    no = certificate(NIXON, "q & r => p", "lex")
    tie = with_evidence(no, world=["q", "r", "p"]) | {"verdict": "entailed"}
    rejected(tie, "too light|a case open")
    rejected(no | {"verdict": "entailed"}, "should make q & r & p true")


def test_a_premise_is_not_used_against_its_numbers():
    good = certificate("a => b >= 0.9", "a => b", "qc")
    half = changed(changed(good, "base.0.lower", "1/2"), "base.0.upper", "1/2") | {"bound": "1/2"}
    rejected(half, "by its numbers, premise 1 is no default")


@pytest.mark.parametrize("number", range(8))
def test_a_released_certificate_that_did_so_is_rejected_with_that_cause(number):
    lines = (Path(__file__).parent.parent / "stored" / "against-numbers-1.jsonl").read_text()
    rejected(lines.splitlines()[number], "by its numbers, premise 3 is the default penguin => !fly")
