"""The server without a browser: what it refuses, and how it ends."""

import ast
import asyncio
import http.client
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from cases import pigeonhole
from commands import run
from driving import Server

from amplia.logic.remedies import Remedy
from amplia.web.reading import PAGE_REMEDIES
from amplia.web.request import QUERIES, TEXT_BYTES

websocket = pytest.importorskip("tornado.websocket")
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def fetch(server, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    try:
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read() if response.status != 101 else b"", response.headers
    finally:
        connection.close()


def converse(server, message, listener=lambda reply: False):
    """The replies to a message, until the job ends, fails, or the listener has had enough."""

    async def talk():
        socket, replies = (
            await websocket.websocket_connect(f"ws://127.0.0.1:{server.port}/jobs"),
            [],
        )
        await socket.write_message(json.dumps(message))
        while text := await socket.read_message():
            replies.append(reply := json.loads(text))
            if "end" in reply or "error" in reply or listener(reply):
                break
        socket.close()
        return replies

    with ThreadPoolExecutor() as thread:  # Playwright may have this thread's event loop.
        return thread.submit(asyncio.run, talk()).result()


def test_it_listens_on_loopback_with_a_strict_policy(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    status, _, headers = fetch(server, "/", Host=f"localhost:{server.port}")
    policy = headers["Content-Security-Policy"]
    assert status == 200 and "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize("path", ["/", "/setup", "/file", "/jobs"])
def test_other_hosts_and_origins_are_refused(path, server):
    usual = UPGRADE if path == "/jobs" else {}
    assert fetch(server, path, **usual, Origin=server.address[:-1])[0] in (101, 200)
    for host in ("other.test", f"localhost.other.test:{server.port}"):
        assert fetch(server, path, **usual, Host=host, Origin=f"http://{host}")[0] == 403
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{server.port + 1}"):
        assert fetch(server, path, **usual, Origin=origin)[0] == 403


def test_no_other_file_is_read(server):
    for path in ("/../server.py", "/%2e%2e/server.py", "/mine.kb", f"/{server.path}"):
        assert fetch(server, path)[0] == 404


def test_a_save_keeps_line_ends_and_a_refused_one_changes_nothing(server):
    server.path.write_bytes(b"a => b\r\n")
    opened = json.loads(fetch(server, "/file")[1])
    good = {"text": "a => c\n", "id": opened["id"], "version": opened["version"]}
    for status, body, headers in [
        (403, good, {"Origin": "http://other.test"}),
        (409, good | {"version": "older"}, {}),
        (409, good | {"version": None}, {}),
        (409, good | {"id": "another"}, {}),
        (400, {"text": good["text"], "version": good["version"]}, {}),
        (400, good | {"text": "#" * (TEXT_BYTES + 1)}, {}),
        (400, good | {"text": "\ud800"}, {}),
        (400, good | {"text": 1}, {}),
        (400, [], {}),
    ]:
        assert fetch(server, "/file", "PUT", body, **headers)[0] == status
        assert server.path.read_bytes() == b"a => b\r\n"
    saved = json.loads(fetch(server, "/file", "PUT", good)[1])
    assert server.path.read_bytes() == b"a => c\r\n"
    assert saved["version"] == json.loads(fetch(server, "/file")[1])["version"]
    server.path.unlink()
    assert fetch(server, "/file", "PUT", good | saved)[0] == 409
    assert not list(server.path.parent.iterdir())


@pytest.mark.parametrize(
    ("job", "inputs", "cause"),
    [
        ("review", {"base": "#" * (TEXT_BYTES + 1)}, "limit of 8 MiB"),
        ("review", {"base": "(" * 3000 + "a" + ")" * 3000 + " => b"}, "2,000"),
        ("answers", {"queries": "a => b\n" * (QUERIES + 1), "systems": "p"}, "500 queries"),
        ("answers", {"queries": "a => b"}, "system"),
        ("review", {"base": 1}, "malformed"),
        ("review", {"path": "mine.kb"}, "malformed"),
        ("other", {}, "no such job"),
    ],
    ids=range(7),
)
def test_bad_requests_get_their_cause(job, inputs, cause, server):
    (reply,) = converse(server, {"job": job, "id": 1, "inputs": inputs})
    assert cause in reply["error"]["message"]


@pytest.mark.parametrize(
    ("job", "inputs", "control"),
    [
        ("review", {"base": "a => b", "name": "a.txt"}, "Cape Town"),
        ("review", {"base": "a => b\nb ~> c"}, "Cape Town"),
        ("review", {"base": "a && b => c"}, "Cape Town"),
        ("review", {"base": "signature\na\nconditionals\nk{(a|a)}\nl{(a|a)}"}, "Block"),
        ("review", {"base": "a => b\na"}, "Case"),
        ("review", {"base": "bird(x) => fly(x)"}, "Case"),
        (
            "exercise",
            {"derivation": "not entailed: a => b\nrank 0: !a"},
            "Premises must be in the base",
        ),
    ],
    ids=range(7),
)
def test_messages_name_the_controls_of_the_page(job, inputs, control, server):
    said = str(converse(server, {"job": job, "id": 1, "inputs": inputs}))
    assert f"“{control}”" in said and "--" not in said


def test_each_remedy_has_a_wording_whose_controls_exist(server):
    page = re.sub(r"<[^>]*>|[↓\n]", "|", fetch(server, "/")[1].decode())
    labels = {label.strip() for label in page.split("|")}
    for remedy in Remedy:
        assert set(re.findall("“(.*?)”", PAGE_REMEDIES[remedy])) <= labels


def test_no_message_about_a_base_spells_out_an_option():
    root = Path(__file__).parents[2]
    for path in {*root.glob("grammar/*.py"), *root.glob("logic/**/*.py")}:
        text = path.read_text(encoding="utf-8")
        if " --" in text and path.name != "remedies.py":
            nodes = list(ast.walk(ast.parse(text)))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            said = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
            assert not [each for each in said if re.search(" --[a-z]", str(each))], path


def test_a_resumed_table_leaves_out_the_rows_that_were_finished(server):
    inputs = {"base": "a => b", "queries": "a => b\nb => a", "systems": "p", "finished_rows": [0]}
    replies = converse(server, {"job": "answers", "id": 1, "inputs": inputs})
    rows = [reply["row"] for reply in replies if "row" in reply]
    assert {row["id"] for row in rows} == {1} and 'data-query="b =&gt; a"' in rows[-1]["html"]
    assert rows[0]["pending"] and not rows[-1]["pending"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_worker_waits_on_its_standard_input(server):
    """On Windows, numpy could then not be imported."""
    server.wait_until_idle()
    assert {os.readlink(f"/proc/{each.pid}/fd/0") for each in server.workers()} == {os.devnull}


def test_a_dropped_ctrl_c_is_raised_again_without_os_kill_on_windows():
    code = """
import os, sys, time
from amplia.cli import _CtrlC
sys.platform, os.kill = "win32", lambda pid, number: os._exit(number)
class Dropping:
    def __del__(self): raise KeyboardInterrupt
_CtrlC().listen()
try:
    Dropping()
    for _ in range(3000): time.sleep(0.01)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "interrupted\n"


def test_a_malformed_message_closes_its_socket(server):
    assert converse(server, ["job"]) == []


SLOW = {
    "job": "answers",
    "id": 1,
    "inputs": {"base": pigeonhole(13), "queries": "hard => false", "systems": "z"},
}


def test_a_worker_that_dies_is_reported_and_replaced(server):
    def kill_workers(reply):
        if reply.get("activity") == "Answering in Z":
            for worker in server.workers():
                worker.kill()

    assert "worker process ended" in converse(server, SLOW, kill_workers)[-1]["error"]["message"]
    server.wait_until_idle()
    quick = {"job": "review", "id": 2, "inputs": {"base": "a => b"}}
    assert "1 default" in converse(server, quick)[0]["summary"]


@pytest.mark.parametrize(("ending", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_no_worker_outlives_the_server(ending, status):
    workers = []

    def end_server(reply):
        if reply.get("activity") == "Answering in Z" and not workers:
            workers.extend(server.workers())
            server.process.send_signal(signal.Signals[ending])

    with Server(stderr=subprocess.PIPE) as server:
        assert not any("error" in reply for reply in converse(server, SLOW, end_server))
        # The workers share the server's stderr, which therefore ends only when they all have.
        _, said = server.process.communicate(timeout=30)
    assert workers and server.process.returncode == status
    assert said.count("\n") == 1
    assert ending == "SIGKILL" or not any(worker.is_running() for worker in workers)


def test_what_cannot_be_served_is_refused(server, tmp_path):
    for arguments, cause in [
        ([tmp_path / "absent.kb"], "no such file"),
        ([tmp_path], "ordinary file"),
        (["--port", server.port], "cannot listen"),
    ]:
        done = run("serve", "--no-browser", *arguments)
        assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_without_the_extra_the_command_says_what_to_install():
    code = "import sys; sys.modules['tornado'] = None; from amplia.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "serve"], capture_output=True, text=True)
    assert done.returncode == 2 and "pip install 'amplia[web]'" in done.stderr


@pytest.mark.skipif(sys.platform != "linux" or os.getuid(), reason="needs to change its account")
def test_another_account_cannot_read_the_file(server):
    code = (
        "import encodings.idna, os, sys, urllib.request; os.setuid(int(sys.argv[2]));"
        "print(urllib.request.urlopen(sys.argv[1]).read())"
    )
    own, other = (
        subprocess.run(
            [sys.executable, "-c", code, f"{server.address}file", user], capture_output=True
        )
        for user in ("0", "65534")
    )
    assert b"penguin" in own.stdout and not other.stdout and b"403" in other.stderr
