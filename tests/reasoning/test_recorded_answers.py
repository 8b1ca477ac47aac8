"""The verdicts recorded for InfOCF's bases, and a certificate for each answer."""

import json
import random

import pytest
from cases import INFOCF, recorded_answers

import amplia
from amplia.logic.language.formula import TruthTable


@pytest.mark.slow
@pytest.mark.parametrize("record", recorded_answers())
def test_verdicts_match_and_certificates_check(record):
    kb = amplia.load(INFOCF / record["base"])
    for system in ("p", "z", "w", "lex", "c"):
        if record.get(system):
            assert [kb.ask(query, system).entailed for query in record["queries"]] == record[system]
    # benchmarks/certificates.py checks them all.
    for answer in kb.ask_all(record["queries"][::4]):
        if answer.entailed or answer.system != "o":
            claim = amplia.check(json.loads(json.dumps(answer.certificate())), kb)
            assert (claim.entailed, claim.bound) == (answer.entailed, answer.bound)


def test_every_file_is_read():
    paths = sorted(INFOCF.glob("*/*.cl*"))
    if not paths:
        pytest.skip("the InfOCF data is absent")
    for path in paths:
        if "quer" in path.name.lower():
            assert len(amplia.load_queries(path)) == path.read_text().count("|")
        else:
            kb = amplia.load(path)
            # Other tools' files are written without double negations, so only the meaning returns.
            chance = random.Random(0)
            table = TruthTable(
                {name: chance.getrandbits(500) for name in kb.reasoner.base.atoms}, 500
            )
            original, cl, klm = (
                [
                    table[side]
                    for statement in each.statements
                    for side in statement.conditional.sides
                ]
                for each in (kb, amplia.parse(kb.convert("cl")), amplia.parse(kb.convert("klm")))
            )
            assert original == cl == klm
