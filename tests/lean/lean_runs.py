"""Running Lean on exported files."""

import json
import re
import shutil
import subprocess
import tempfile
from bisect import bisect
from importlib.resources import files
from itertools import accumulate
from pathlib import Path

import pytest

needs_lean = pytest.mark.skipif(not shutil.which("lean"), reason="Lean is not installed")

PRELUDE = files("amplia.render.lean").joinpath("prelude.lean").read_text(encoding="utf-8")
AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def run_lean(text, *options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "proof.lean")).write_text(text, encoding="utf-8")
        return subprocess.run(["lean", *options, path], capture_output=True, encoding="utf-8")


def axioms_in(output):
    [listed] = re.findall(
        r"confirmed' (?:depends on axioms: \[(.*?)\]|does not)", output, re.DOTALL
    )
    return set(re.findall(r"[\w.]+", listed))


def own_part(text):
    """The claim and the evidence of a file, without the prelude."""
    claim, evidence = text.split("\nnamespace Amplia\n")[1:]
    return claim.split("\nend Amplia\n")[0] + evidence


def complaints(texts):
    """For each file, what Lean objects to. They share one prelude, which takes most of the time."""
    parts = [f"namespace Case{n}\n{own_part(text)}\nend Case{n}\n" for n, text in enumerate(texts)]
    starts = list(accumulate(part.count("\n") for part in [PRELUDE, *parts]))
    found, confirmed = [[] for _ in parts], set()
    done = run_lean(PRELUDE + "".join(parts), "--json", "-DmaxErrors=0")
    for message in map(json.loads, done.stdout.splitlines()):
        case = bisect(starts, message["pos"]["line"] - 1) - 1
        assert case >= 0, message
        if message["severity"] != "information":
            found[case].append(message["data"])
        elif "confirmed' " in message["data"] and axioms_in(message["data"]) <= AXIOMS:
            confirmed.add(case)
    # Silence must not pass for a confirmation.
    assert confirmed | {n for n, each in enumerate(found) if each} == set(range(len(parts))), (
        done.stderr
    )
    return found


def assert_accepted(texts):
    texts = list(dict.fromkeys(texts))
    for text, objections in zip(texts, complaints(texts), strict=True):
        assert not objections, f"{own_part(text)[:3000]}\n{objections[0][:1000]}"
