"""How `conclude`, `why` and `lint` grow, and `conclude` against asking each literal in turn.

python benchmarks/cases.py [triage] [taxonomy] [numbered] [chain] [hub]
"""

import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from growth import write_taxonomy
from measuring import ROOT

import amplia
from amplia.render.tables import text_table

TRIAGE = ROOT.parent / "shared" / "data" / "triage.kb"
SIZES = 300, 3000


def taxonomy(size: int) -> tuple[str, str, str]:
    """A base, a case and a query: here a class of the lowest level."""
    with tempfile.TemporaryDirectory() as folder:
        write_taxonomy(path := Path(folder) / "taxonomy.kb", size)
        return path.read_text(encoding="utf-8"), f"c{size - 1}", f"c{size - 1} => f0"


def numbered(size: int) -> tuple[str, str, str]:
    """The same with numbers, and the root class, whose every conclusion has a guarantee."""
    text = re.sub(r"=>.*", r"\g<0> >= 0.99", taxonomy(size)[0])
    return text, "c0", f"c0 => !c{size - 1}"


def chain(size: int) -> tuple[str, str, str]:
    text = "\n".join(f"x{i} => x{i + 1} >= 0.99" for i in range(size))
    return text, "x0", f"x{size - 20} => x{size}"


def hub(size: int) -> tuple[str, str, str]:
    text = "\n".join(f"bird => p{i} >= 0.9" for i in range(size))
    return f"{text}\npenguin -> bird\npenguin => !p0 >= 0.9", "penguin", "penguin => p1"


def cpu_seconds(text: str, work: Callable[[amplia.KnowledgeBase], object]) -> float:
    """The time to do the work on a fresh base, and to print its result."""
    kb, start = amplia.parse(text), time.process_time()
    str(work(kb))
    return time.process_time() - start


def measure(text: str, given: str, query: str) -> list[float]:
    jobs = (
        lambda kb: kb.conclude(given, inherited=False),
        lambda kb: kb.ask(query, "w").why(inherited=False),
        lambda kb: kb.lint(),
    )
    return [cpu_seconds(text, job) for job in jobs]


def triage() -> None:
    text, given = TRIAGE.read_text(encoding="utf-8"), "sepsis & allergic"

    def in_turn(kb: amplia.KnowledgeBase) -> object:
        answers = (
            kb.ask(f"{given} => {sign}{name}", "w") for name in kb.atoms for sign in ("", "!")
        )
        return [list(answer.justifications(1)) for answer in answers]

    conclude, why, lint = measure(text, given, f"{given} => !penicillin")
    ratio = cpu_seconds(text, in_turn) / conclude
    print(f"triage: conclude {conclude:.3f} s, why {why:.3f} s, lint {lint:.3f} s")
    print(f"asking and justifying each literal in turn takes {ratio:.1f} times as long\n")


if __name__ == "__main__":
    shapes = {shape.__name__: shape for shape in (taxonomy, numbered, chain, hub)}
    names, rows = sys.argv[1:] or ["triage", *shapes], []
    measure(*hub(3))  # Imports are not what is measured.
    if "triage" in names and TRIAGE.exists():
        triage()
    for name in filter(shapes.__contains__, names):
        first = None
        for size in SIZES:
            taken = measure(*shapes[name](size))
            first = first or taken
            cells = (f"{x:.2f}" for a, b in zip(taken, first, strict=True) for x in (a, a / b))
            rows.append([name, f"{size:,}", *cells])
    header = ["base", "size", "conclude s", "ratio", "why s", "ratio", "lint s", "ratio"]
    print(text_table(header, rows, range(1, 8)))
