"""A system that is added as the architecture page says gives right answers in every command."""

import json
import re
import subprocess
import sys
import textwrap

import pytest
from cases import EXAMPLES, ROOT

from amplia.cli.commands import COMMANDS

BIRDS = EXAMPLES / "drowning.kb"
# One process runs all the commands, with the page's module among the systems and its row added.
DRIVER = """
import contextlib, io, json, sys
import amplia.logic.systems
from amplia.logic.checker.table import SYSTEMS, Registration

amplia.logic.systems.__path__.append(".")
SYSTEMS["certain"] = Registration("Certain", "Certain")

from amplia.cli.commands import application
from amplia.logic.errors import AmpliaError

results = {}
for name, arguments in json.load(sys.stdin).items():
    with contextlib.redirect_stdout(io.StringIO()) as out:
        try:
            application(arguments[0])(arguments, standalone_mode=False)
        except AmpliaError as error:
            print("refused:", error)
    results[name] = out.getvalue()
print(json.dumps(results))
"""
RUNS = {
    "ask": ["ask", BIRDS, "penguin => bird", "bird => fly", "--json"],
    "conclude": ["conclude", BIRDS, "--given", "penguin", "--json"],
    "conclude a bird": ["conclude", BIRDS, "--given", "bird"],
    "conclude a table": ["conclude", BIRDS, "--cases", "cases.csv", "--about", "bird", "--json"],
    "closure": ["closure", BIRDS, "--json"],
    "why": ["why", BIRDS, "penguin => bird", "--all", "--json"],
    "why not": ["why", BIRDS, "bird => fly"],
    "why vacuous": ["why", BIRDS, "penguin & !bird => fly", "--json"],
    "prove": ["prove", BIRDS, "penguin => bird"],
    "prove a certificate": ["prove", BIRDS, "penguin => bird", "--json", "-o", "claim.json"],
    "check": ["check", "claim.json"],
    "report": ["report", BIRDS, "penguin => bird", "bird => fly"],
    "rule": ["rule", "a => b", "--gives", "a & c => b"],
    "evaluate": ["evaluate", BIRDS, "cases.csv"],
}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certain")
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    source = re.search(r">>> from amplia.logic.systems import.*?\n(?=>>> import)", page, re.DOTALL)
    (folder / "certain.py").write_text(re.sub(r"(?m)^(>>>|\.\.\.) ?", "", source[0]))
    (folder / "cases.csv").write_text("penguin,bird,fly\nyes,yes,no\nno,yes,yes\n")
    runs = {name: [*map(str, words), "--system", "certain"] for name, words in RUNS.items()}
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(DRIVER)],
        input=json.dumps(runs),
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_every_command_that_takes_a_system_is_run():
    def takes_a_system(name):
        return re.search(
            r"^ +system: ", (ROOT / "interface" / "cli" / f"{name}.py").read_text(), re.M
        )

    names = {name for group in COMMANDS.values() for name in group if takes_a_system(name)}
    assert names == {words[0] for words in RUNS.values()}


def test_it_concludes_only_what_it_infers(output):
    assert [each["verdict"] for each in json.loads(output["ask"])] == ["entailed", "not-entailed"]
    (conclusion,) = json.loads(output["conclude"])["conclusions"]
    assert (conclusion["conclusion"], conclusion["bound"]) == ("bird", None)
    assert "Certain concludes nothing more" in output["conclude a bird"]
    assert [row["value"] for row in json.loads(output["conclude a table"])["cases"]] == [
        "yes",
        None,
    ]
    inferred = {each["query"] for each in json.loads(output["closure"])}
    assert "penguin => bird" in inferred and "bird => fly" not in inferred


def test_its_reasons_are_true(output):
    why, vacuous = json.loads(output["why"]), json.loads(output["why vacuous"])
    assert why["justifications"] == [why["used"]] and len(why["used"]) == 1
    assert vacuous["kind"] == "vacuous" and vacuous["ruled_out_by"] == why["used"]
    assert "does not follow in Certain.\nNor does the opposite" in output["why not"]
    assert "Certain: yes" in output["report"] and "Certain: no" in output["report"]


def test_what_it_has_no_means_for_is_not_claimed(output):
    assert "Not certified" in output["prove"] and "Rules against 2 rows" in output["evaluate"]
    for name in ("check", "rule"):
        assert output[name].startswith("refused:"), output[name]
