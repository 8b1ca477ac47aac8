"""The checkers on the evidence in evidence.txt, which no search has made."""

import json
import re
from pathlib import Path

import pytest

import amplia
from amplia.logic.checker import errors
from amplia.logic.checker.envelope import check_certificate
from amplia.logic.checker.verdicts import VERDICT_FORMAT, VERDICTS
from amplia.logic.proofs.record import Record, SolverRefuter
from amplia.probability.checker import TIGHT_FORMAT

ABBREVIATIONS = {
    "RANKS": "[[LOW], [HIGH]]",
    "LOW": '{"world": ["b", "f", "w"], "tolerates": ["2", "3"]}',
    "HIGH": '{"world": ["p", "b"], "tolerates": ["4"]}',
    "TIED": '[[{"world": ["q", "p"], "tolerates": ["1"]}, {"world": ["r"], "tolerates": ["2"]}]]',
}


def entries():
    text = Path(__file__).with_name("evidence.txt").read_text(encoding="utf-8")
    for word, meaning in ABBREVIATIONS.items():
        text = text.replace(word, meaning)
    lines, base, claim = enumerate(text.splitlines(), 1), [], None
    for number, line in lines:
        if line.startswith("{"):
            yield pytest.param(base, claim, json.loads(line), next(lines)[1], id=f"line {number}")
        elif line.startswith("?"):
            claim = line[2:]
        else:
            base = [*base, line] if line else []


@pytest.mark.parametrize(("base", "claim", "evidence", "outcome"), list(entries()))
def test_written_evidence_is_confirmed_or_rejected_with_its_cause(base, claim, evidence, outcome):
    kb, (words, query) = amplia.parse("\n".join(base)), claim.split(": ")
    name, *verdict = words.split()
    stored_as = VERDICT_FORMAT if verdict else TIGHT_FORMAT
    fields = {"claim": name, **evidence}
    if verdict:
        bound = verdict[1] if verdict[1:] else None
        fields = {"system": name, "verdict": VERDICTS[verdict[0] == "yes"], "bound": bound}
        fields["evidence"] = evidence
    certificate = Record(stored_as, kb.base, kb.query(query).conditional).unchecked(fields)
    if outcome == "confirmed":
        assert query in str(check_certificate(certificate, [stored_as], kb.base, SolverRefuter()))
        return
    error, cause = outcome.split(": ", 1)
    # The solver supplies the best refutations, so that a stale one is never the cause.
    with pytest.raises(getattr(errors, error), match=re.escape(cause)):
        check_certificate(certificate, [stored_as], kb.base, SolverRefuter())
