"""What users have stored keeps opening. The files beside this one are never made again."""

import json
from pathlib import Path

import pytest

import amplia
from amplia.studies import load_calibration

STORED = Path(__file__).parent
SAMPLES = {
    f"{version}.{number}": json.loads(line)
    for version in (1, 2)
    for number, line in enumerate(
        (STORED / f"certificates-{version}.jsonl").read_bytes().splitlines(), 1
    )
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_released_certificate_still_confirms_its_claim(name):
    assert str(amplia.check(SAMPLES[name]["certificate"])) == SAMPLES[name]["claim"]


def test_the_samples_of_version_2_have_every_kind_and_claim():
    stored = [sample["certificate"] for name, sample in SAMPLES.items() if name[0] == "2"]
    assert {each["version"] for each in stored} == {2}
    assert {each.get("claim") or each["evidence"]["kind"] for each in stored} == {
        *("derivation", "ranked-model", "classical", "world", "z-trace", "distribution"),
        *("w-order", "lex-order", "c-penalties", "c-cases"),
        *("interval", "impossible", "conflict", "symbolic", "coherent", "incoherent"),
        *("preserves", "not-preserves"),
    }


def test_a_calibration_of_version_1_opens_whole():
    path = STORED / "calibration-1.json"
    assert json.loads(load_calibration(path).to_json()) == json.loads(path.read_bytes())
