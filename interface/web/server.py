"""The web server. It does no reasoning itself, so it always answers at once."""

import asyncio
import json
import logging
import signal
import socket
from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError

from amplia import InputError
from amplia.render.report.key import key, proof_rules, system_choices
from amplia.render.report.page import stylesheet
from amplia.web.document import NotSaved, ServedFile
from amplia.web.guard import Guarded
from amplia.web.menu import example_bases, example_derivations, first_example
from amplia.web.pool import Pool
from amplia.web.request import MESSAGE_BYTES, TEXT_BYTES
from amplia.web.session import Session

_ADDRESS, USUAL_PORT = "127.0.0.1", 8642
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class _Asset(Guarded):
    """Serves from memory, so that no path in a request reaches the file system."""

    def initialize(self, assets: dict[str, str]) -> None:
        self._assets = assets

    def get(self, name: str) -> None:
        if (name := name or "index.html") not in self._assets:
            raise HTTPError(404)
        self.set_header("Content-Type", f"{_TYPES[PurePath(name).suffix]}; charset=utf-8")
        self.write(self._assets[name])

    head = get


class _Setup(Guarded):
    def initialize(self, document: ServedFile | None) -> None:
        self._document = document

    def get(self) -> None:
        self.write(
            {
                "fileId": self._document.identity if self._document else "",
                "first": first_example(),
                "examples": example_bases(),
                "derivations": example_derivations(),
                "systems": system_choices(),
                "key": key(),
                "proofRules": proof_rules(),
                "textBytes": TEXT_BYTES,
                "messageBytes": MESSAGE_BYTES,
            }
        )


class _NoFile(Guarded):
    """For a tab that is left from a server that had one."""

    def get(self) -> None:
        raise HTTPError(404, reason="the server was started without a file")

    put = get


class _File(Guarded):
    def initialize(self, document: ServedFile) -> None:
        self._document = document

    def prepare(self) -> None:
        super().prepare()
        self.require_own_account()

    def get(self) -> None:
        self._reply(self._document.read)

    def put(self) -> None:
        try:
            fields = json.loads(self.request.body)
            text, identity, version = fields["text"], fields["id"], fields["version"]
        except (ValueError, TypeError, KeyError, RecursionError):
            raise HTTPError(400) from None
        if not isinstance(text, str):
            raise HTTPError(400)
        self._reply(lambda: {"version": self._document.save(text, identity, version)})

    def _reply(self, work: Callable[[], dict[str, str]]) -> None:
        try:
            self.write(work())
        except NotSaved as error:
            self.set_status(409)
            self.write({"error": error.message, "cause": error.cause})
        except InputError as error:
            self.set_status(400)
            self.write({"error": error.message})


def _application(document: ServedFile | None, pool: Pool) -> Application:
    folder = files("amplia.web") / "static"
    served = (each for each in folder.iterdir() if PurePath(each.name).suffix in _TYPES)
    assets = {each.name: each.read_text(encoding="utf-8") for each in served}
    return Application(
        [
            ("/jobs", Session, {"pool": pool, "document": document}),
            ("/setup", _Setup, {"document": document}),
            ("/file", _File, {"document": document}) if document else ("/file", _NoFile),
            ("/(.*)", _Asset, {"assets": assets | {"report.css": stylesheet()}}),
        ],
        websocket_max_message_size=MESSAGE_BYTES,
    )


def _listen(port: int | None) -> list[socket.socket]:
    try:
        return bind_sockets(USUAL_PORT if port is None else port, _ADDRESS)
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None


async def run_server(
    document: ServedFile | None, port: int | None, announce: Callable[[str], None]
) -> int:
    """Serve until Ctrl-C or SIGTERM, end the workers, and give the signal's number."""
    logging.getLogger("tornado.access").disabled = True
    loop, signals = asyncio.get_running_loop(), asyncio.Queue[int]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda got, _: loop.call_soon_threadsafe(signals.put_nowait, got))
    sockets, pool = _listen(port), Pool()
    server = HTTPServer(_application(document, pool), max_body_size=MESSAGE_BYTES)
    try:
        server.add_sockets(sockets)
        announce(f"http://{_ADDRESS}:{sockets[0].getsockname()[1]}/")
        return await signals.get()
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        server.stop()
        await pool.close()
