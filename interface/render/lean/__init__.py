"""A certificate as one file of Lean 4: the definitions, the claim, and then its proof.

`prelude.lean` has the definitions, and the lemmas that turn a certificate's data into a proof. The
modules beside it write that data. They are not trusted, since Lean checks what they write.
"""

import re
from collections.abc import Collection
from importlib.resources import files
from typing import Any

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.errors import InputError
from amplia.render.lean.intervals import CLAIMS_IN_LEAN, LeanInterval
from amplia.render.lean.refutations import ReplayedDocument
from amplia.render.lean.terms import LeanFile
from amplia.render.lean.verdicts import SYSTEMS_IN_LEAN, LeanVerdict

_COVERED = (
    "the export to Lean covers the verdicts of O, P, Z and QC, and tight and inherited intervals"
)


def as_lean(certificate: dict[str, Any]) -> str:
    """The file for a certificate that the checker has confirmed."""
    _require_covered(certificate)
    document = ReplayedDocument(certificate)
    file = LeanFile(document.base)
    writer = (LeanVerdict if "system" in certificate else LeanInterval)(file, document)
    file.declare(f"def base : Base := {file.statements(document.base.statements)}")
    file.declare(f"def claim : Prop :=\n  {writer.claim()}")
    claim = file.declarations()
    file.declare(f"theorem confirmed : claim :=\n  {writer.proof()}")
    has_order = document.base.attributes and "Refutations" in writer.sections
    definitions, lemmas = _prelude([*writer.sections, *["The order of numbers"] * bool(has_order)])
    return (
        f"{definitions}/-! # 2. The claim -/\n\nnamespace Amplia\n\n{claim}\n\nend Amplia\n\n"
        f"{lemmas}\n\n/-! ## The evidence -/\n\nnamespace Amplia\n\n{file.declarations()}\n\n"
        "#print claim\n#print axioms confirmed\n"
    )


def _require_covered(certificate: dict[str, Any]) -> None:
    if "system" not in certificate:
        if certificate["claim"] not in CLAIMS_IN_LEAN:
            raise InputError(f"{_COVERED}, but no claim of the kind '{certificate['claim']}'")
    elif certificate["system"] not in SYSTEMS_IN_LEAN:
        raise InputError(f"{_COVERED}, but not system {SYSTEMS[certificate['system']].title}")
    elif certificate["evidence"]["kind"] == "none":
        reason = certificate["evidence"]["reason"]
        raise InputError(f"the verdict is not certified, so Lean has nothing to check. {reason}")


def _prelude(sections: Collection[str]) -> tuple[str, str]:
    """The definitions, and these sections of the lemmas."""
    text = files(__name__).joinpath("prelude.lean").read_text(encoding="utf-8")
    definitions, lemmas = re.split(r"(?=/-! # 3\.)", text)
    common, *parts = re.split(r"(?=/-! ## )", lemmas)
    wanted = (part for part in parts if re.split(" -/|\n", part)[0][len("/-! ## ") :] in sections)
    return definitions, "".join([common, *wanted]).strip()
