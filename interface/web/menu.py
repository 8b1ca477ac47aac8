"""The examples that the page offers."""

from importlib.resources import files
from importlib.resources.abc import Traversable


def _texts(folder: Traversable, suffix: str) -> dict[str, str]:
    chosen = (each for each in folder.iterdir() if each.name.endswith(suffix))
    found = {each.name.removesuffix(suffix): each.read_text(encoding="utf-8") for each in chosen}
    return dict(sorted(found.items()))


def example_bases() -> list[dict[str, str]]:
    """Each base that comes with queries."""
    folder = files("amplia.examples")
    bases = _texts(folder, ".kb")
    return [
        {"name": f"{name}.kb", "base": bases[name], "queries": queries}
        for name, queries in _texts(folder, ".queries").items()
    ]


def first_example() -> dict[str, str]:
    """The birds, without the queries about red birds: a newcomer would take their notes amiss."""
    birds = next(each for each in example_bases() if each["name"] == "birds.kb")
    lines = birds["queries"].splitlines(keepends=True)
    return birds | {"queries": "".join(line for line in lines if "red" not in line.split())}


def example_derivations() -> dict[str, str]:
    """Typed derivations, by name."""
    return _texts(files("amplia.examples") / "derivations", ".proof")
