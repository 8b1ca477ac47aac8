"""The checkers on the evidence in evidence.txt and in the manual, which no search has made."""

import json
import re
from pathlib import Path

import pytest
from cases import ROOT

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


PAGE = (ROOT / "docs" / "certificates.md").read_text(encoding="utf-8")


def spelt_out(text):
    for word, meaning in ABBREVIATIONS.items():
        text = text.replace(word, meaning)
    return text


def examples():
    """Each has its claim in a comment, and is about the last base above it."""
    for match in re.finditer(r"<!-- (.*) -->\n```json\n([^`]*)", spelt_out(PAGE)):
        base = re.findall(r"```kb\n([^`]*)", match.string[: match.start()])[-1]
        yield pytest.param([base], match[1], json.loads(match[2]), "confirmed", id=match[1])


def entries():
    text = spelt_out(Path(__file__).with_name("evidence.txt").read_text(encoding="utf-8"))
    lines, base, claim = enumerate(text.splitlines(), 1), [], None
    for number, line in lines:
        if line.startswith("{"):
            yield pytest.param(base, claim, json.loads(line), next(lines)[1], id=f"line {number}")
        elif line.startswith("?"):
            claim = line[2:]
        else:
            base = [*base, line] if line else []


@pytest.mark.parametrize(("base", "claim", "evidence", "outcome"), [*entries(), *examples()])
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


def test_the_manual_means_the_same_by_the_abbreviations():
    assert spelt_out("\nRANKS\n") in PAGE and spelt_out("\nTIED\n") in PAGE


@pytest.mark.parametrize("folder", ["logic/checker", "probability/checker", "logic/language"])
def test_the_manual_has_the_size_of_the_trusted_code(folder):
    lines = [len(path.read_bytes().splitlines()) for path in (ROOT / folder).rglob("*.py")]
    stated = re.search(rf"\[`{folder}`.* \| (\d+) \| ([\d,]+) \|", PAGE)
    assert int(stated[1]) == len(lines)
    assert int(stated[2].replace(",", "")) == pytest.approx(sum(lines), abs=100)
