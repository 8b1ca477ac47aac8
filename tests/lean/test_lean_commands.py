"""Asking for a Lean file, which needs no Lean."""

import json
import os

import pytest
from cases import EXAMPLES
from commands import run

import amplia

BIRDS = EXAMPLES / "birds.kb"
KB, QUERY = amplia.load(BIRDS), "bird => !penguin"
COVERED = "covers the verdicts of O, P, Z and QC, and tight and inherited intervals"


def test_a_proof_and_its_stored_certificate_give_one_file():
    proof = KB.ask(QUERY, "z").proof()
    assert run("prove", BIRDS, QUERY, "-s", "z", "--format", "lean").stdout == proof.lean()
    assert run("check", "-", "--format", "lean", stdin=proof.json()).stdout == proof.lean()


def test_bounds_writes_the_file_beside_its_result_and_its_certificate(tmp_path):
    file, stored = tmp_path / "birds.lean", tmp_path / "birds.json"
    done = run("bounds", BIRDS, QUERY, "--lean", file, "--certificate", stored)
    assert "881/980" in done.stdout
    assert file.read_text(encoding="utf-8") == amplia.export_lean(
        json.loads(stored.read_text()), KB
    )
    assert "Ranges (Meets base) («bird» ⇒ ~«penguin») (881/980) 1" in KB.bounds(QUERY).lean()


def test_a_typed_derivation_gives_the_same_file_in_every_run():
    typed = "1. a => b & c & d & e PREMISE\n2. e & d & a & b => c VCM 1"
    seeds = (os.environ | {"PYTHONHASHSEED": seed} for seed in "12")
    texts = {run("check", "-", "--format", "lean", stdin=typed, env=env).stdout for env in seeds}
    assert texts == {amplia.export_lean(typed)}


def test_what_check_rejects_is_not_converted():
    forged = KB.ask(QUERY).certificate() | {"bound": "9/10"}
    with pytest.raises(amplia.CheckError, match="another bound"):
        amplia.export_lean(forged)
    with pytest.raises(amplia.CheckError, match="another base"):
        amplia.export_lean(KB.ask(QUERY).certificate(), KB.without("wings"))


def test_other_kinds_are_refused_with_those_that_are_covered():
    with pytest.raises(amplia.InputError, match=f"{COVERED}, but not system W"):
        KB.ask(QUERY, "w").proof().lean()
    with pytest.raises(amplia.InputError, match=f"{COVERED}, but no claim of the kind 'coherent'"):
        KB.bounds(QUERY, coherent=True).lean()
    with pytest.raises(amplia.InputError, match="not certified"):
        KB.ask(QUERY).proof().within("RW").lean()


@pytest.mark.parametrize(
    ("arguments", "base", "said"),
    [
        (["--symbolic"], "a => b [0.5]", "does not go with"),
        (["a => c"], "a => b [0.5]", "--lean takes one query"),
        (["--csv", "old.lean"], "a => b [0.5]", "need different files"),
        ([], "P(a) = 0.2\nP(a) = 0.3", "no distribution meets"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(arguments, base, said, tmp_path):
    (file := tmp_path / "old.lean").write_text("old")
    done = run("bounds", "-", "a => b", *arguments, "--lean", file.name, stdin=base, cwd=tmp_path)
    assert (done.returncode, file.read_text()) == (2, "old") and said in done.stderr
