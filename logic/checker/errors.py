"""The ways in which a certificate can fail. Each guard of the two checkers raises one of these."""

from collections.abc import Iterator
from contextlib import contextmanager

from amplia.logic.errors import CheckError


class Refusal(CheckError):
    """The root of the errors below."""

    @classmethod
    def unless(cls, condition: object, complaint: str) -> None:
        """Reject the certificate with this error, unless the condition holds."""
        if not condition:
            raise cls(complaint)


class Malformed(Refusal):
    """It does not follow the format."""


class TooLarge(Refusal):
    """It is past a limit that keeps checking quick. Its claim may still be true."""


class OtherClaim(Refusal):
    """It is about another base, query or system than its reader named, or than it seems to be."""


class BadWitness(Refusal):
    """A world, a ranking or a distribution does not do what it is said to do."""


class BadStep(Refusal):
    """A step does not follow by its rule, or inequalities do not add up as they should."""


class BadBound(Refusal):
    """The evidence gives another number than the one that is claimed."""


class OpenCase(Refusal):
    """What should hold in all cases is not shown for some."""


@contextmanager
def within(part: str) -> Iterator[None]:
    """Name this part of the certificate in any error that the block raises."""
    try:
        yield
    except CheckError as error:
        raise type(error)(f"{part}: {error.message}") from None
