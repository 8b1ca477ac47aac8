"""What a message tells its reader to do, where that depends on how they use amplia."""

from collections.abc import Mapping
from enum import Enum, unique


@unique
class Remedy(Enum):
    """Its text names the options of the command line and of Python, unless it was reworded."""

    CHOOSE_SYNTAX = "say which with --syntax kb or --syntax klm (in Python, syntax=)"
    CHOOSE_CAPE_TOWN = "give --syntax klm"
    CHOOSE_BLOCK = "choose one with --block or block="
    DESCRIBE_CASE = "use conclude --given"
    NAME_BASE = "name one with --kb or kb="
    LIST_ALL = "lint --all, or every=True, lists them all"
    OPEN_FILE = "save it as a file beside the one that it includes, and give that file"
    SUPPLY_ROWS = "supply a table with bounds --rows, or kb.bounds_by_row"
    WIDEN = "widen them with bounds --tolerance"
    WIDEN_BY = "widen them with bounds --tolerance {}"
    WRITE_CERTIFICATE = "write one to check with prove --format json"

    def __str__(self) -> str:
        return _reworded.get(self, self.value)


_reworded: dict[Remedy, str] = {}


def reword(wordings: Mapping[Remedy, str]) -> None:
    """Use these texts for the rest of this process, whose user has other controls."""
    _reworded.update(wordings)
