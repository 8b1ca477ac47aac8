"""Time Lean on exported files. `lean` must be on the path, and one runs at a time.

python benchmarks/lean.py examples
python benchmarks/lean.py recorded [SYSTEM…] [--every N] [--largest N]
python benchmarks/lean.py intervals [SHAPE…] [--sizes N…]
python benchmarks/lean.py seeded [60_120…]
"""

import argparse
import heapq
import os
import random
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import tight_shapes
from measuring import INFOCF, ROOT, recorded_answers
from tight import problems

import amplia
from amplia.render.tables import text_table

SYSTEMS = ["o", "p", "z", "qc"]
SHAPES = ["facts", "markov", "interval_markov", "wide", "nested", "values", "psat"]


class Run(NamedTuple):
    name: str
    export: float
    kilobytes: float
    seconds: float
    """Lean's processor time; infinite past the limit."""
    megabytes: float


def timed(name: str, export: Callable[[], str], limit: int) -> Run:
    start = time.process_time()
    text = export()
    made = time.process_time() - start
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "proof.lean")).write_text(text, encoding="utf-8")
        with open(Path(folder, "output"), "w+", encoding="utf-8") as output:
            process = subprocess.Popen(
                ["lean", path],
                stdout=output,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime
            if status and os.waitstatus_to_exitcode(status) != -signal.SIGKILL:
                output.seek(0)
                sys.exit(f"Lean rejects {name}, with status {status}:\n{output.read(2000)}")
    run = Run(
        name,
        made,
        len(text.encode()) / 1e3,
        float("inf") if status else seconds,
        usage.ru_maxrss / 1e3,
    )
    print(name, *(f"{figure:.1f}" for figure in run[1:]), sep="\t", file=sys.stderr)
    return run


Exports = Iterator[tuple[str, str, Callable[[], str]]]
"""A row's title, the file's name, and what makes it."""


def examples(_: argparse.Namespace) -> Exports:
    for path in sorted((ROOT / "examples").glob("*.queries")):
        kb = amplia.load(path.with_suffix(".kb"))
        for query in amplia.load_queries(path):
            for system in SYSTEMS:
                if (proof := kb.ask(query, system).proof()).certified:
                    yield system, f"{path.stem} {query} {system}", proof.lean
            try:
                yield "interval", f"{path.stem} {query}", kb.bounds(query).lean
            except amplia.Unsatisfiable:
                continue


def recorded(options: argparse.Namespace) -> Exports:
    """All are exported. Lean gets a seeded sample, and the largest files, each for another base."""
    chance = random.Random(0)
    for system in options.names or SYSTEMS:
        largest = []
        for record in recorded_answers():
            kb, files = amplia.load(INFOCF / record["base"]), []
            for number, query in enumerate(record["queries"]):
                name = f"{Path(record['base']).stem} {number} {system}"
                proof = kb.ask(query, system).proof()
                files.append((len(proof.lean()), name, proof))
                if not chance.randrange(options.every):
                    yield f"{system}, sample", name, proof.lean
            largest += heapq.nlargest(1, files)
        for _, name, proof in heapq.nlargest(options.largest, largest):
            yield f"{system}, largest", name, proof.lean


def intervals(options: argparse.Namespace) -> Exports:
    for shape in options.names or SHAPES:
        for size in options.sizes:
            lines, query = getattr(tight_shapes, shape)(size)
            name = f"{shape} {size}"
            yield name, name, amplia.parse("\n".join(lines)).bounds(query).lean


def seeded(options: argparse.Namespace) -> Exports:
    """The intervals that `tight.py` finds on InfOCF's random bases, if they are not 0 to 1."""
    for size, bases in problems(None).items():
        for number, problem in enumerate(bases if size in options.names else ()):
            kb = amplia.parse(problem.text)
            for query in problem.queries:
                bounds = kb.bounds(query)
                if (bounds.lower, bounds.upper) != (0, 1):
                    yield size, f"{size}_{number} {query}", bounds.lean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    works = {work.__name__: work for work in (examples, recorded, intervals, seeded)}
    parser.add_argument("work", choices=works)
    parser.add_argument("names", nargs="*", help="systems or shapes")
    parser.add_argument("--every", type=int, default=1, help="take about one certificate in N")
    parser.add_argument("--largest", type=int, default=0, help="and the N largest of each system")
    parser.add_argument("--sizes", type=int, nargs="+", default=[40, 100, 400])
    parser.add_argument("--limit", type=int, default=60, help="seconds of processor time")
    options = parser.parse_args()
    warnings.simplefilter("ignore", amplia.AmpliaWarning)
    groups: dict[str, list[Run]] = {}
    for title, name, export in works[options.work](options):
        groups.setdefault(title, []).append(timed(name, export, options.limit))
    rows = []
    for title, runs in groups.items():
        late = sum(run.seconds > options.limit for run in runs)
        columns = list(zip(*runs, strict=True))[1:]
        figures = (f"{statistics.median(column):.1f} / {max(column):.1f}" for column in columns)
        rows.append([title, str(len(runs)), str(late), *figures])
    header = ["", "files", "past the limit", "export, s", "size, kB", "Lean, s", "Lean, MB"]
    print(text_table(header, rows, range(1, 7)))
    print("Each cost is the median / the worst, and each time is processor time.")


if __name__ == "__main__":
    main()
