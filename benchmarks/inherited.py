"""`conclude` with all its inherited intervals: the time, and how it grows with the base.

python benchmarks/inherited.py [triage] [risk] [taxonomy] [uneven] [chain] [hub] [ties] [grid]
"""

import gc
import random
import re
import sys
import time
from collections.abc import Callable

import rule_shapes
from cases import chain, hub, taxonomy
from measuring import ROOT

import amplia
from amplia.render.tables import text_table

DATA = ROOT.parent / "shared" / "data"
FILES = {
    "triage": ("triage.kb", ["sepsis & allergic", "chest_pain & allergic & child"]),
    "risk": (
        "pronto/risk.kb",
        ["WomanWithBRCAMutation", "WomanWithHighBoneDensity & WomanAged4050"],
    ),
}
NO_LIMIT = 3_600


def numbered_taxonomy(size: int, number: Callable[[], float] = lambda: 0.99) -> tuple[str, ...]:
    text, leaf, _ = taxonomy(size)
    return re.sub(r"=>.*", lambda rule: f"{rule[0]} >= {number()}", text), leaf


def uneven(size: int) -> tuple[str, ...]:
    """The same with random numbers, so that no program is solved twice."""
    chance = random.Random(0)
    return numbered_taxonomy(size, lambda: chance.randint(900, 999) / 1000)


def ties(size: int) -> tuple[str, ...]:
    """Each property has a tie of its own."""
    return "\n".join(f"q => p{i} >= 0.9\nr => p{i} [0.6, 0.8]" for i in range(size)), "q & r"


def grid(size: int) -> tuple[str, ...]:
    """A cell wets its right and its lower neighbour, so that all above it bear on it."""
    lines, query = rule_shapes.grid(size)
    return "\n".join(lines), query.partition(" => ")[0]


SHAPES = {
    "taxonomy": (numbered_taxonomy, 300, 3000),
    "uneven": (uneven, 300, 3000),
    "chain": (chain, 300, 3000),
    "hub": (hub, 300, 3000),
    "ties": (ties, 3, 30),
    "grid": (grid, 9, 100),
}


def measure(text: str, given: str) -> tuple[int, float, float]:
    """The conclusions; the CPU time to find and print them without intervals, and with them."""
    seconds = []
    for inherited in (False, True):
        gc.collect()
        gc.freeze()  # Walking what earlier rows left behind is no part of this one.
        kb, start = amplia.parse(text), time.process_time()
        found = kb.conclude(given, inherited=inherited, timeout=NO_LIMIT)
        str(found)
        seconds.append(time.process_time() - start)
    assert all(each.inherited for each in found)
    return len(found), *seconds


if __name__ == "__main__":
    names, rows = sys.argv[1:] or [*FILES, *SHAPES], []
    measure(*grid(16))  # Imports are not what is measured.
    for name in filter(FILES.__contains__, names):
        path, cases = FILES[name]
        for given in cases if (DATA / path).exists() else ():
            count, *seconds = measure((DATA / path).read_text(encoding="utf-8"), given)
            rows.append([name, given, f"{count:,}", *(f"{each:.2f}" for each in seconds), ""])
    for name in filter(SHAPES.__contains__, names):
        (shape, *sizes), first = SHAPES[name], None
        for size in sizes:
            count, plain, whole = measure(*shape(size)[:2])
            ratio, first = f"{whole / first:.1f}" if first else "", whole
            rows.append([name, f"{size:,}", f"{count:,}", f"{plain:.2f}", f"{whole:.2f}", ratio])
    header = ["base", "case or size", "conclusions", "verdicts s", "with intervals s", "ratio"]
    print(text_table(header, rows, range(2, 6)))
