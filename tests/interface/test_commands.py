"""The command line: results, exit statuses, streams and files."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from cases import pigeonhole
from commands import AMPLIA, run

from amplia.cli.commands import COMMANDS as BY_PURPOSE

pytestmark = pytest.mark.usefixtures("workplace")

BIRDS = "examples/birds.kb"
COMMANDS = [
    name for group in BY_PURPOSE.values() for name in group if name not in ("study", "serve")
]


def test_ask_gives_json_query_by_query():
    done = run("ask", BIRDS, "bird => fly & wings", "(wings|penguin)", "-s", "P,z", "--json")
    yes = {"verdict": "entailed", "bound": "17/20", "premises": ["flight", "wings"]}
    no = {"verdict": "not-entailed", "bound": None, "premises": []}
    assert json.loads(done.stdout) == [
        {"query": "bird => fly & wings", "system": "p", **yes},
        {"query": "bird => fly & wings", "system": "z", **yes},
        {"query": "(wings|penguin)", "system": "p", **no},
        {"query": "(wings|penguin)", "system": "z", **no},
    ]
    assert done.returncode == 0
    assert done.stderr == f"{BIRDS}: .kb syntax, 4 defaults, 0 strict statements\n"


def test_a_batch_goes_to_csv_and_names_stay_text():
    Path("odd.kb").write_text('"=1+1": a => b >= 0.9')
    run("ask", "odd.kb", "a => b", "b => a", "-s", "p", "--csv", "out.csv")
    frame = pandas.read_csv("out.csv", keep_default_na=False)
    assert frame[["verdict", "bound", "premises"]].values.tolist() == [
        ["entailed", "9/10", "'=1+1"],
        ["not-entailed", "", ""],
    ]


def test_base_queries_and_proofs_come_from_standard_input():
    assert "9/10 (0.9)" in run("ask", "-", "a => b", stdin="\ufeffa ⇒ b ≥ 90 %\r\n").stdout
    assert "17/20" in run("ask", BIRDS, "--queries", "-", stdin="bird ~> fly && wings").stdout
    for system, form in [("p", "text"), ("o", "json"), ("z", "json"), ("qc", "json")]:
        proof = run("prove", BIRDS, "bird => fly | red", "-s", system, "--format", form).stdout
        checked = run("check", "-", "--kb", BIRDS, stdin=proof)
        assert checked.returncode == 0 and "9/10" in checked.stdout


def test_a_wrong_proof_exits_1():
    proof = run("prove", BIRDS, "bird => fly & wings").stdout
    done = run("check", "-", "--kb", BIRDS, stdin=proof.replace("system: P", "system: O"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "<stdin>:5:" in done.stderr and "step 3 (AND)" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "bad.kb", "a => b"], "bad.kb:2:8: expected a formula"),
        (["ask", "absent.kb", "a => b"], "absent.kb: no such file"),
        (["ask", BIRDS], "there is no query"),
        (["ask", BIRDS, "bird", "="], "single quotes"),
        (["ask", BIRDS, "Bird => fly"], "differ only in letter case"),
        (["ask", BIRDS, "bird => fly", "-s", "x"], "no system 'x'"),
        (["ask", BIRDS, "bird => fly", "--timeout", "0"], "positive number"),
        (["ask", "-", "--queries", "-"], "not both"),
        (["closure", "examples/library.kb"], "a closure is limited to"),
        (["convert", BIRDS, "--to", "cl", "-o", "kept.txt"], "has no probabilities"),
        (["convert", BIRDS, "-o", BIRDS], "this is an input file"),
        (["prove", BIRDS, "bird => fly", "--format", "pdf", "-o", "kept.txt"], "no format 'pdf'"),
        (["report", "bad.kb", "a => b", "-o", "kept.txt"], "bad.kb:2:8"),
        (["report", BIRDS, "bird => fly", "-o", "absent/page.html"], "no such folder"),
    ],
)
def test_bad_input_exits_2_and_overwrites_nothing(arguments, cause):
    Path("bad.kb").write_text("a => b\nb => c&\n")
    Path("kept.txt").write_text("kept")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    done = run(*arguments, stdin="")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_an_inconsistent_base_is_named_in_every_answer():
    Path("clash.kb").write_text("one: true => a\nidle: b => c\ntwo: true => !a\n")
    answers = json.loads(run("ask", "clash.kb", "b => !c", "-s", "all", "--json").stdout)
    assert all(answer["inconsistent"] for answer in answers)
    assert all(answer["verdict"] == "entailed" for answer in answers if answer["system"] != "o")
    assert run("ask", "clash.kb", "b => !c").stdout.count("inconsistent base") == 5
    assert json.loads(run("rank", "clash.kb", "--json").stdout)["conflict"] == ["one", "two"]


def test_rank_gives_the_partition():
    assert json.loads(run("rank", "examples/drowning.kb", "--json").stdout) == {
        "consistent": True,
        "ranks": [["2", "3"], ["4"]],
        "infinite": ["1"],
        "conflict": [],
    }


@pytest.mark.parametrize(
    "arguments",
    [["rank"], ["prove", "true => a"], ["bounds", "true => a"], ["report", "true => a"]],
    ids=lambda arguments: arguments[0],
)
@pytest.mark.slow
def test_the_time_limit_stops_a_command_inside_the_solver(arguments):
    Path("hard.kb").write_text(pigeonhole(13) + "\ntrue -> hard")
    done = run(arguments[0], "hard.kb", *arguments[1:], "--timeout", "0.7")
    assert done.returncode == 3 and "time limit" in done.stderr


def test_the_time_limit_stops_the_check_of_a_hard_side_condition():
    crowded = " & ".join(f"({line})" for line in pigeonhole(13).split("\n")[1:])
    proof = f"1. a => hard & {crowded} PREMISE\n2. a => false RW 1"
    assert run("check", "-", "--timeout", "0.7", stdin=proof).returncode == 3


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("stop", ["timeout", "interrupt"])
def test_a_stopped_batch_keeps_its_answers(stop):
    Path("hard.kb").write_text(pigeonhole(13))
    arguments = ["ask", "hard.kb", "bird => fly", "hard => false", "-s", "z", "--json"]
    arguments += ["--timeout", "3"] * (stop == "timeout")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*AMPLIA, *arguments], text=True, **pipes) as process:
        assert "syntax" in process.stderr.readline()
        if stop == "interrupt":
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert [answer["verdict"] for answer in json.loads(output)] == ["entailed", "unknown"]
    assert process.returncode == {"timeout": 3, "interrupt": 130}[stop]
    assert "Traceback" not in errors


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_shows_progress_and_honours_no_color(no_color):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    command = [*AMPLIA, "ask", BIRDS, "bird => fly"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment)
    os.write(terminal, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"Answering" in shown and b"\x1b" not in done.stdout
    assert bool(re.search(rb"\x1b\[[39][0-8][0-9;]*m", shown)) != bool(no_color)


def test_a_closed_pipe_is_no_error_to_report():
    command = [*AMPLIA, "closure", BIRDS, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read().count(b"\n") == 1


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_the_help_runs(command):
    shown = run(command, "--help").stdout.replace("\\\n", "")
    examples = re.findall(r"^ +amplia (.*)", shown, re.MULTILINE)
    assert examples[-1].startswith(command)
    for example in examples:
        assert run(*shlex.split(example)).returncode == 0


def test_a_plain_ask_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "amplia", "ask", BIRDS, "bird => fly"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +(\w+)", log))
    assert "pysolvers" in imported
    assert imported.isdisjoint({"highspy", "joblib", "networkx", "numpy", "rich", "sympy"})
