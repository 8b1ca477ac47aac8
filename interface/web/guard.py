"""What holds for every request: it comes from this machine, and from the workbench's own page."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from tornado.web import HTTPError, RequestHandler

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::[0-9]+)?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guarded(RequestHandler):
    """Refuses another host name, as DNS rebinding would bring, and another page's requests."""

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        headers = self.request.headers
        host = headers.get("Host", "")
        if not _LOOPBACK.fullmatch(host):
            raise HTTPError(403, reason="Foreign host")
        if headers.get("Origin", own := f"http://{host}") != own:
            raise HTTPError(403, reason="Foreign origin")

    def require_own_account(self) -> None:
        """Refuse a client that runs under another account, where the system says so."""
        if not self.is_own_account():
            raise HTTPError(403, reason="The file belongs to another account")

    def is_own_account(self) -> bool:
        connection: Any = self.request.connection
        ends = connection.stream.socket.getpeername(), connection.stream.socket.getsockname()
        account = _account(*(port for _, port in ends))
        return not account or account == os.getuid()

    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish({"error": self._reason})


def _account(client_port: int, server_port: int) -> int:
    """The user that owns a client's socket by Linux's tables; root, who reads anything, if none."""
    ports = [f"{client_port:04X}", f"{server_port:04X}"]
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            for row in map(str.split, Path("/proc/net", table).read_text().splitlines()):
                if [address[-4:] for address in row[1:3]] == ports and (user := int(row[7])):
                    return user
    return 0
