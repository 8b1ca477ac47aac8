"""Commands on ordinary bases, each in a fresh process: CPU seconds and peak memory, with start-up.

python benchmarks/commands.py [ROW...] [--shuffle SEED]
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import process_cost
from rule_shapes import Shape, diagnosis, grid, heirs, policy, tariff

from amplia.render.tables import text_table

CONCLUDE = "conclude --given CASE --no-inherited"
EVERY = ["ask QUERY", "why QUERY", CONCLUDE, "prove QUERY -s z", "report QUERY -o PAGE", "lint"]
ROWS: dict[str, tuple[Callable[[int], Shape], list[int], list[str]]] = {
    "start": (grid, [4], ["ask QUERY"]),
    "grid": (grid, [100, 1024], EVERY),
    "tariff": (tariff, [300, 3000], ["ask QUERY"]),
    "heirs": (heirs, [300, 3000], [CONCLUDE, "lint"]),
    "diagnosis": (diagnosis, [20, 200], [CONCLUDE, f"{CONCLUDE} -s c"]),
    "policy": (policy, [300, 900], EVERY),
}


def cost(shape: Shape, work: str, folder: Path, seed: int | None) -> str:
    lines, query = shape
    if seed is not None:
        random.Random(seed).shuffle(lines)
    (base := folder / "rules.kb").write_text("\n".join(lines), encoding="utf-8")
    words = {"QUERY": query, "CASE": query.partition(" => ")[0], "PAGE": folder / "page.html"}
    command, *options = (words.get(word, word) for word in work.split())
    taken, megabytes = process_cost(sys.executable, "-m", "amplia", command, base, *options)
    return f"{taken:.2f} s, {megabytes:.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="reorder the premises")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.rows or ROWS:
            shape, sizes, works = ROWS[name]
            table = [
                [work, *(cost(shape(size), work, Path(folder), options.shuffle) for size in sizes)]
                for work in works
            ]
            print(text_table([name, *map("{:,}".format, sizes)], table, range(1, 3)), end="\n\n")
