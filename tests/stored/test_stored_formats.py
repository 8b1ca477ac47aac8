"""What users have stored keeps opening. The files beside this one are never made again."""

import json
from pathlib import Path

import pytest

import amplia
from amplia.studies import load_calibration

STORED = Path(__file__).parent


@pytest.mark.parametrize("number", range(10))
def test_certificates_of_version_1_still_confirm_their_claims(number):
    line = (STORED / "certificates-1.jsonl").read_text(encoding="utf-8").splitlines()[number]
    stored = json.loads(line)
    assert str(amplia.check(stored["certificate"])) == stored["claim"]


def test_a_calibration_of_version_1_opens_whole():
    path = STORED / "calibration-1.json"
    assert json.loads(load_calibration(path).to_json()) == json.loads(path.read_bytes())
