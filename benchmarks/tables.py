"""Deciding tables of cases. Times are CPU seconds, the best of three, from file to file.

    python benchmarks/tables.py [ROW...] [--zen PYTHON] [--seed SEED]

PYTHON is an interpreter that has GoRules' zen-engine, which gets the policy as a first-hit table.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from measuring import ROOT, process_cost
from rule_shapes import ATTRIBUTES, VALUES, policy, policy_rules, tariff

from amplia.render.tables import text_table

VAT = ROOT.parent / "shared" / "data" / "vat.kb"
Table = tuple[str, str, list[str], Callable[[], Iterable[object]]]
"""A base, its target, the headings of its cases, and a maker of rows."""


def policy_table(lot: random.Random, seed: int, size: int = 300) -> Table:
    def row() -> list[object]:
        return [*(f"v{lot.randrange(VALUES)}" for _ in range(ATTRIBUTES)), lot.randrange(2000)]

    headings = [*(f"a{each}" for each in range(ATTRIBUTES)), "amount"]
    return "\n".join(policy(size, seed)[0]), "decision", headings, row


def vat_table(lot: random.Random, seed: int, gaps: float = 0) -> Table:
    """Each cell is drawn from its column in the outside data."""
    text = VAT.with_name("vat-cases.csv").read_text(encoding="utf-8")
    _, *columns = zip(*csv.reader(text.splitlines()), strict=True)

    def row() -> list[object]:
        return ["" if lot.random() < gaps else c[lot.randrange(1, len(c))] for c in columns]

    return VAT.read_text(encoding="utf-8"), "rate", [column[0] for column in columns], row


def tariff_table(lot: random.Random, seed: int) -> Table:
    return "\n".join(tariff(3000)[0]), "band", ["income"], lambda: [lot.randrange(300_000)]


ROWS: dict[str, tuple[Callable[[random.Random, int], Table], int]] = {
    "policy": (policy_table, 100_000),
    "million": (policy_table, 1_000_000),
    "policy-900": (partial(policy_table, size=900), 100_000),
    "vat": (vat_table, 100_000),
    "vat-gaps": (partial(vat_table, gaps=0.2), 5_000),
    "tariff": (tariff_table, 100_000),
}


def in_python(base: Path, cases: Path, target: str) -> float:
    """The time of `classify` and its CSV, in a fresh process, without the imports."""
    script = (
        "import amplia, sys, time; amplia.parse('a => b').classify({'a': [1]}, 'b').csv()\n"
        "start = time.process_time(); amplia.load(sys.argv[1]).classify(*sys.argv[2:]).csv()\n"
        "print(time.process_time() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", script, base, cases, target]))


def in_zen(python: str, seed: int, cases: Path) -> float:
    """The latest rule comes first, so that an exception precedes its rule."""
    rules = [
        {f"a{each}": f'"v{value}"' for each, value in tests.items()}
        | {"amount": f">= {amount}" if amount else "", "decision": f'"{outcome}"'}
        for tests, amount, outcome in reversed([({}, None, "deny"), *policy_rules(300, seed)])
    ]
    command = [python, str(Path(__file__).with_name("zen_table.py")), str(cases)]
    done = subprocess.run(
        command, input=json.dumps(rules), capture_output=True, text=True, check=True
    )
    return float(done.stdout)


def measure(name: str, folder: Path, seed: int, zen: str | None) -> list[str]:
    make, count = ROWS[name]
    text, target, headings, row = make(random.Random(seed), seed)
    (base := folder / "rules.kb").write_text(text, encoding="utf-8")
    with (cases := folder / "cases.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerow(headings)
        csv.writer(stream).writerows(row() for _ in range(count))
    command = sys.executable, "-m", "amplia", "conclude", base, "--cases", cases, "--about", target
    taken, megabytes = min(process_cost(*command, "--csv", folder / "out.csv") for _ in range(3))
    cells = [name, f"{count:,}", f"{taken:.2f}", f"{count / taken:,.0f}", f"{megabytes:.0f}"]
    own = min(in_python(base, cases, target) for _ in range(3))
    theirs = in_zen(zen, seed, cases) if zen and name == "policy" else None
    beside = f"{count / theirs:,.0f} ({theirs / taken:.1f}; {theirs / own:.1f})" if theirs else ""
    return [*cells, f"{count / own:,.0f}", beside]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--zen", metavar="PYTHON")
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    names = options.rows or [name for name in ROWS if VAT.exists() or "vat" not in name]
    with tempfile.TemporaryDirectory() as folder:
        table = [measure(name, Path(folder), options.seed, options.zen) for name in names]
    header = ["base", "rows", "command, s", "rows a second", "MB", "classify", "zen (our ratios)"]
    print(text_table(header, table, range(1, 7)))
