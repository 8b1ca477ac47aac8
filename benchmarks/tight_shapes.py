"""Shapes of base for tight bounds. Each function takes about the number of rules."""

import random

Shape = tuple[list[str], str]
"""The lines of a base, and its query."""

_PSAT_ATOMS = {100: 50, 300: 140, 800: 200}


def facts(size: int) -> Shape:
    """Base rates, of which only one bears on the query."""
    return [*(f"true => x{i} [0.3, 0.6]" for i in range(size)), "x0 => y >= 0.9"], "true => y"


def rates(size: int) -> Shape:
    """Unrelated base rates, all different."""
    return [f"P(x{i}) = {i + 1}/{size + 1}" for i in range(size)], "x0 => x1"


def markov(size: int, stay: str = "0.9", enter: str = "0.2") -> Shape:
    """A chain of two states with point values for its transitions."""
    steps = (f"a{i} => a{i + 1} [{stay}]\n!a{i} => a{i + 1} [{enter}]" for i in range(size // 2))
    return ["true => a0 [0.5]", *"\n".join(steps).splitlines()], f"true => a{size // 2}"


def interval_markov(size: int) -> Shape:
    """The same with intervals, whose early ends matter less than floating point can see."""
    return markov(size, "0.85, 0.9", "0.2, 0.25")


def wide(size: int) -> Shape:
    """Many properties of one class, asked for together."""
    names = [f"f{i}" for i in range(size)]
    return [f"bird => {name} >= 0.9999" for name in names], f"bird => {' & '.join(names)}"


def nested(size: int) -> Shape:
    """Each class is normally in its subclass."""
    down = [f"a{i} => a{i + 1} >= 0.9999" for i in range(size // 2)]
    return down + [f"a{i + 1} -> a{i}" for i in range(size // 2)], f"a0 => a{size // 2}"


def values(size: int) -> Shape:
    """One attribute, with a base rate and a rule for each of its values."""
    names = [f"v{i}" for i in range(size // 2)]
    rates = [f"P(c = {name}) in [1/{2 * len(names)}, 2/{len(names)}]" for name in names]
    rules = [f"c = {name} => x >= 0.{50 + i % 50}" for i, name in enumerate(names)]
    return [f"c in {{{', '.join(names)}}}", *rates, *rules], "true => x"


def psat(size: int) -> Shape:
    """Random clauses of one to four literals, each with its exact share of some random worlds."""
    chance, atoms = random.Random(1), _PSAT_ATOMS.get(size, size // 2)
    worlds = [[chance.random() < 0.5 for _ in range(atoms)] for _ in range(2 * size)]
    lines = []
    for _ in range(size):
        chosen = chance.sample(range(atoms), chance.randint(1, 4))
        clause = {atom: chance.random() < 0.5 for atom in chosen}
        count = sum(any(world[atom] == sign for atom, sign in clause.items()) for world in worlds)
        text = " | ".join(f"x{atom}" if sign else f"!x{atom}" for atom, sign in clause.items())
        lines.append(f"true => {text} [{count}/{len(worlds)}]")
    return lines, "true => x0 | !x1 | x2"
