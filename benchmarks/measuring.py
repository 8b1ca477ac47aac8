"""What the benchmarks share. It needs only the standard library, so that a peer can import it."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
INFOCF = ROOT.parent / "shared" / "data" / "infocf"
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
RANDOM_RECORDED = 4
"""So many recorded queries of a random base are random too; the rest derive from its premises."""


def recorded_answers() -> list[dict[str, Any]]:
    """For each base of the outside data: its path, its queries and each system's verdicts."""
    path = INFOCF / "answers.jsonl"
    if not path.exists():
        sys.exit(f"this benchmark needs the InfOCF data in {INFOCF}")
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def random_queries(base: str) -> Path:
    """InfOCF's own file of queries for one of its random bases."""
    return INFOCF / f"{base.replace('Test', 'Queries')}q"


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The best of several timings."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT / 1e6


def process_cost(*command: object) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a fresh process. Status 1 is a result too."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6
