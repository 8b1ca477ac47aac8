"""Seeded random bases, as text for amplia and as sets of worlds for `definitions`."""

import json
import random
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from definitions import steered_ranks

import amplia

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
INFOCF = ROOT.parent / "shared" / "data" / "infocf"
LOWERS = [None, *map(Fraction, ["1", "0.99", "0.95", "0.9", "0.8", "2/3", "0.3"])]


def recorded_answers():
    """One parameter for each base in the outside data, or one that skips."""
    path = INFOCF / "answers.jsonl"
    if not path.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason="the InfOCF data is absent"))]
    records = map(json.loads, path.read_text().splitlines())
    return [pytest.param(record, id=Path(record["base"]).stem) for record in records]


class Case:
    """A base of random formulas over a few atoms."""

    ranks = None
    """Its ranks by brute force, once it is steered."""

    def __init__(self, seed, atoms=3, premises=4, strict=0.12):
        self.random, self.atoms = random.Random(seed), atoms
        self.size = self.count_worlds()
        self.everywhere = (1 << self.size) - 1
        self.premises, self.written, self.lowers, lines = [], [], [], []
        for _ in range(premises):
            text, pair = self.conditional()
            lower = self.random.choice(LOWERS)
            self.written.append(pair)
            if self.random.random() < strict:
                text, pair, lower = text.replace("=>", "->"), (pair[0] & ~pair[1], 0), Fraction(1)
            elif lower is not None:
                text += f" >= {lower}"
            lines.append(text)
            self.premises.append(pair)
            self.lowers.append(lower)
        self.text = "\n".join(lines)
        self.kb = amplia.parse(self.text)

    def steer(self):
        """Add random strengths and preferences. `ranks` is None if they must be refused."""
        lines, chance = self.text.split("\n"), self.random
        defaults = [index for index, line in enumerate(lines) if "=>" in line]
        self.strengths, self.preferred = [0] * len(lines), []
        for index in chance.sample(defaults, min(len(defaults), chance.randrange(3))):
            self.strengths[index] = chance.choice([1, 1, 2, 7])
            lines[index] += f" strength {self.strengths[index]}"
        for _ in range(chance.randrange(4) if defaults[1:] else 0):
            self.preferred.append(pair := tuple(chance.sample(defaults, 2)))
            lines.append(f"prefer {pair[0] + 1} > {pair[1] + 1}")
        self.plain, self.text = self.kb, "\n".join(lines)
        self.ranks = steered_ranks(self.premises, self.size, self.strengths, self.preferred)
        self.kb = self.ranks and amplia.parse(self.text)
        return self

    def count_worlds(self):
        return 1 << self.atoms

    def formula(self, depth=2):
        if depth == 0 or self.random.random() < 0.35:
            index = self.random.randrange(self.atoms)
            mask = sum(1 << world for world in range(self.size) if world >> index & 1)
            return self.random.choice([(f"x{index}", mask), (f"!x{index}", self.everywhere ^ mask)])
        (left, a), (right, b) = self.formula(depth - 1), self.formula(depth - 1)
        meanings = {"&": a & b, "|": a | b, "->": ~a | b, "<->": ~(a ^ b)}
        sign = self.random.choice(["&", "&", "&", "|", "|", "->", "<->"])
        return f"({left} {sign} {right})", meanings[sign] & self.everywhere

    def conditional(self):
        (left, a), (right, b) = self.formula(), self.formula()
        return f"{left} => {right}", (a, b)

    def queries(self, count):
        return [self.conditional() for _ in range(count)]

    def world_number(self, world):
        return sum(1 << int(name[1:]) for name in world)


class CellCase(Case):
    """A base of arbitrary sets over `atoms + 1` worlds: the first true atom, or none."""

    def count_worlds(self):
        return self.atoms + 1

    def spelled(self, mask):
        cells = [
            " & ".join([*(f"!x{i}" for i in range(cell)), *[f"x{cell}"] * (cell < self.atoms)])
            for cell in range(self.size)
            if mask >> cell & 1
        ]
        return f"({' | '.join(cells) or 'false'})"

    def formula(self):
        mask = self.random.getrandbits(self.size)
        mask |= self.random.getrandbits(self.size) * self.random.randrange(2)
        return self.spelled(mask), mask


class NestedCase(Case):
    """Rules between literals, of which many are exceptions to earlier ones."""

    def __init__(self, seed, atoms=6, premises=9):
        self.earlier = []
        super().__init__(seed, atoms, premises, strict=0.08)

    def literal(self):
        return self.formula(0)

    def joined(self, literals):
        mask = self.everywhere
        for _, own in literals:
            mask &= own
        return " & ".join(text for text, _ in literals) or "true", mask

    def conditional(self):
        condition, result = [self.literal()], self.literal()
        if self.earlier and self.random.random() < 0.6:
            general, (text, mask) = self.random.choice(self.earlier)
            condition += general * self.random.choice([0, 1, 1])
            result = f"!{text}".replace("!!", ""), self.everywhere ^ mask
        self.earlier.append((condition, result))
        text, mask = self.joined(condition)
        return f"{text} => {result[0]}", (mask, result[1])

    def instance(self):
        """A case to which a few of the rules apply."""
        rules = self.random.sample(self.earlier, self.random.randint(1, 3))
        return self.joined([literal for condition, _ in rules for literal in condition])


class InputCase(NestedCase):
    """Such rules that conclude none of the first few atoms, and so often conflict."""

    def __init__(self, seed, atoms=6, premises=7, inputs=3):
        self.inputs = inputs
        super().__init__(seed, atoms, premises)

    def conditional(self):
        while True:
            text, pair = super().conditional()
            if int(text[-1]) >= self.inputs:
                return text, pair
            self.earlier.pop()


def consistent_cases(seeds, **shape):
    """Cases with exceptions in them: at least two finite ranks, and at most one infinite."""
    for seed in seeds:
        for attempt in range(1000):
            case = Case(f"{seed}/{attempt}", **shape)
            ranks = list(case.kb.ranks.values())
            if 1 in ranks and ranks.count(None) <= 1:
                yield case
                break


def steered_cases(seeds, **shape):
    """Cases with exceptions to exceptions, whose strengths and preferences can be met."""
    cases = (NestedCase(seed, **shape).steer() for seed in seeds)
    return (case for case in cases if case.ranks)


def pigeonhole(holes):
    """A base that no solver refutes soon, but only where `hard` holds."""
    pigeons = range(holes + 1)
    lines = [f"hard -> {' | '.join(f'p{i}_{h}' for h in range(holes))}" for i in pigeons]
    lines += [f"p{i}_{h} -> !p{j}_{h}" for h in range(holes) for i, j in combinations(pigeons, 2)]
    return "\n".join(["bird => fly >= 0.9", *lines])
