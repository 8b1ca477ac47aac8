"""Holding a confirmed claim against what its reader takes it to be about."""

from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.errors import OtherClaim
from amplia.logic.checker.kinds.derivation import Shapes
from amplia.logic.checker.verdicts import VerdictClaim
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import atoms_of
from amplia.logic.language.lookalikes import lookalike


def unknown_atoms(claim: Claim, base: Base) -> tuple[str, ...]:
    """The claim's atoms that the base lacks. One that could pass for the base's is rejected."""
    known = set(base.covering(*claim.query.sides).atoms)
    unknown = tuple(name for name in atoms_of(claim.query.sides) if name not in known)
    for name in unknown:
        if other := lookalike(name, base.atoms):
            raise OtherClaim(f"{name!a} looks like the base's {other!a}, but is another name")
    return unknown


def check_query(claim: Claim, query: Conditional) -> None:
    """Confirm that the claim is about this query, up to the order of the parts of & and |."""
    if not Shapes().matches(claim.query, *query.sides):
        raise OtherClaim(f"the proof is about {claim.query}, and not about {query}")


def check_system(claim: Claim, system: str) -> None:
    """Confirm that the claim is a verdict of this system."""
    found = f"system {claim.system.upper()}" if isinstance(claim, VerdictClaim) else "no system"
    OtherClaim.unless(found == f"system {system.upper()}", f"the certificate is for {found}")
