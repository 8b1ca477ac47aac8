"""A certificate that the checker has confirmed."""

from typing import Any

from amplia.render.lean import as_lean


class CertificateView:
    def __init__(self, certificate: dict[str, Any]) -> None:
        self._certificate = certificate

    def lean(self) -> str:
        return as_lean(self._certificate)
