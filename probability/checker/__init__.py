"""The trusted checker of claims about probabilities. It computes with sympy, and optimises nothing.

`constraints` reads premises as inequalities. `intervals` confirms a distribution at each end and
multipliers that nothing exceeds, the latter by `elimination` or `branching` where premises are
many. `coherence` adds layers. `symbolic` and `preservation` do the same with `polynomials`.
`inherited` adds the `assumptions` that carry rules over to a case.
docs/certificates.md is the specification.
"""

from importlib import import_module

from amplia.logic.checker.document import Document
from amplia.logic.checker.envelope import Claim, Format
from amplia.logic.checker.errors import Malformed

CLAIMS = {
    **dict.fromkeys(["interval", "impossible", "conflict"], "intervals"),
    **dict.fromkeys(["coherent", "incoherent"], "coherence"),
    **dict.fromkeys(["preserves", "not-preserves"], "preservation"),
    "symbolic": "symbolic",
    "inherited": "inherited",
}
"""The module of each claim. It is loaded on demand, since sympy is slow to import."""


def _confirm(document: Document) -> Claim:
    kind = document.json.get("claim", "")
    Malformed.unless(kind in list(CLAIMS), f"the claim must be one of {', '.join(CLAIMS)}")
    module = import_module(f"{__name__}.{CLAIMS[kind]}")
    claim: Claim = getattr(module, f"confirm_{kind.replace('-', '_')}")(document)
    return claim


TIGHT_FORMAT = Format("amplia-tight-certificate", 3, _confirm)
