"""Confirming claims about probabilities with sympy, and without a solver or an optimiser.

They come in the kernel's envelope.
"""

from importlib import import_module

from amplia.logic.checker.document import Document
from amplia.logic.checker.envelope import Claim, Format
from amplia.logic.checker.fields import require

CLAIMS = {
    "interval": "intervals",
    "impossible": "intervals",
    "conflict": "intervals",
    "symbolic": "symbolic",
    "coherent": "coherence",
    "incoherent": "coherence",
    "preserves": "preservation",
    "not-preserves": "preservation",
}
"""The module of each claim. It is loaded on demand, since sympy is slow to import."""


def _confirm(document: Document) -> Claim:
    kind = document.json.get("claim", "")
    require(kind in list(CLAIMS), f"the claim must be one of {', '.join(CLAIMS)}")
    module = import_module(f"{__name__}.{CLAIMS[kind]}")
    claim: Claim = getattr(module, f"confirm_{kind.replace('-', '_')}")(document)
    return claim


TIGHT_FORMAT = Format("amplia-tight-certificate", 2, _confirm)
