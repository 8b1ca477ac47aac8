"""Items in the groups that shared links connect."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def connected(items: Iterable[T], links: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    """The items in groups that share no link, each in its order."""
    if not (linked := [(item, list(links(item))) for item in items]):
        return []
    from networkx.utils import UnionFind  # It takes longer to import than most commands to run.

    sets = UnionFind()
    for _, keys in linked:
        sets.union(*keys)
    groups: dict[Hashable, list[T]] = {}
    for item, keys in linked:
        groups.setdefault(sets[keys[0]] if keys else object(), []).append(item)
    return list(groups.values())
