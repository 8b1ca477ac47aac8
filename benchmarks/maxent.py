"""Time maximum entropy: growth, later queries, a plain optimiser, and a dense base.

python benchmarks/maxent.py [growth] [plain] [votes] [tariff] [insurance]
"""

import random
import statistics
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import rule_shapes
from measuring import ROOT, peak_megabytes, seconds
from scipy.optimize import minimize
from scipy.special import logsumexp

import amplia
from amplia.render.tables import text_table

VOTES = ROOT.parent / "shared" / "data" / "votes-200.kb"
PLAIN_ATOMS = 20
SHAPES: dict[str, Callable[[int], str]] = {
    "chain": lambda n: f"x{n - 1} => x{n} [0.9]",
    "taxonomy": lambda n: f"x{n} -> x{(n - 1) // 3}\nx{(n - 1) // 3} => x{n} [0.3]",
    "taxonomy with exceptions": lambda n: (
        f"x{n} -> x{(n - 1) // 3}\nx{n} => {'!fly' if n % 2 else 'fly'} >= 0.9"
    ),
    "star": lambda n: f"x0 => x{n} [0.9]",
}


def base_text(shape: str, atoms: int) -> str:
    """A base of this shape over the atoms x0, x1, …"""
    return "\n".join(map(SHAPES[shape], range(1, atoms)))


def fitted(text: str, query: str, repeats: int) -> tuple[float, amplia.KnowledgeBase]:
    """The best time of a first query, which fits the base, and a base that is fitted."""
    bases = [amplia.parse(text) for _ in range(repeats)]
    return min(seconds(partial(kb.maxent, query), 1) for kb in bases), bases[0]


def later_queries(kb: amplia.KnowledgeBase) -> list[str]:
    """The median and the greatest time of queries between random atoms, in milliseconds."""
    rng = random.Random(0)
    queries = ("{} & !{} => {}".format(*rng.sample(kb.atoms, 3)) for _ in range(100))
    timings = [1000 * seconds(partial(kb.maxent, query), 1) for query in queries]
    return [f"{statistics.median(timings):.1f}", f"{max(timings):.1f}"]


def growth() -> None:
    """Each shape at 300 and at 3,000 atoms."""
    rows = []
    for shape in SHAPES:
        small, _ = fitted(base_text(shape, 300), "x0 => x299", 3)
        large, kb = fitted(base_text(shape, 3000), "x0 => x2999", 2)
        times = [f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"]
        rows.append([shape, *times, *later_queries(kb)])
    header = ["base", "300 atoms, s", "3,000 atoms, s", "ratio", "later query, ms", "slowest"]
    print(text_table(header, rows, range(1, 6)))


def over_all_worlds() -> float:
    """P(last | first) in the chain, by L-BFGS on the dual problem with a row for each world."""
    worlds = np.arange(2**PLAIN_ATOMS)
    true = [worlds >> n & 1 for n in range(PLAIN_ATOMS)]
    features = np.array([true[n - 1] * (true[n] - 0.9) for n in range(1, PLAIN_ATOMS)])

    def dual(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total = logsumexp(logs := weights @ features)
        return total, features @ np.exp(logs - total)

    options = {"ftol": 0, "gtol": 1e-7}
    best = minimize(dual, np.zeros(len(features)), jac=True, method="L-BFGS-B", options=options)
    masses = np.exp(best.x @ features) * true[0]
    return float(masses @ true[-1] / masses.sum())


def plain() -> None:
    """The chain of 20 atoms, beside an optimiser over all worlds of the same accuracy."""
    query, values = f"x0 => x{PLAIN_ATOMS - 1}", []
    ours, kb = fitted(base_text("chain", PLAIN_ATOMS), query, 5)
    theirs = seconds(lambda: values.append(over_all_worlds()), 2)
    if abs(values[0] - kb.maxent(query)) > 1e-6:
        sys.exit(f"the plain optimiser gives {values[0]}, and amplia {kb.maxent(query)}")
    print(
        f"chain of {PLAIN_ATOMS} atoms: {1000 * ours:.1f} ms, against {theirs:.2f} s over all "
        f"worlds: {theirs / ours:.0f} times as fast"
    )


def votes() -> None:
    """200 rules and 17 base rates with exact frequencies, which force worlds to 0 between them."""
    if not VOTES.exists():
        sys.exit(f"this row needs {VOTES}")
    time, kb = fitted(VOTES.read_text(encoding="utf-8"), "crime => Class_republican", 1)
    median, slowest = later_queries(kb)
    print(f"{VOTES.name}: {time:.1f} s; later queries {median} ms, at most {slowest} ms")


def tariff() -> None:
    """Bands of one number. The one table has a cell for each stretch and each band."""
    for size in (100, 1000, 3000):
        lines, _ = rule_shapes.tariff(size)
        time, _ = fitted("\n".join(lines), "true => band = b0", 1)
        print(f"tariff {size}: {size**2:,} cells, {time:.2f} s, peak {peak_megabytes():.0f} MB")


def insurance() -> None:
    """The full tables of a Bayesian network, in which each row has a redundant entry."""
    if not (path := VOTES.parent / "networks" / "insurance.kb").exists():
        sys.exit(f"this row needs {path}")
    time, _ = fitted(path.read_text(encoding="utf-8"), "P(Accident = Mild)", 2)
    reading = seconds(partial(amplia.load, path), 2)
    print(f"{path.name}: {time:.1f} s, {time / reading:.1f} times its loading")


if __name__ == "__main__":
    ROWS = {row.__name__: row for row in (growth, plain, votes, tariff, insurance)}
    if not set(sys.argv[1:]) <= set(ROWS):
        sys.exit(__doc__)
    amplia.parse("a => b [0.9]").maxent("a => b")  # Loads the libraries.
    for name in sys.argv[1:] or ROWS:
        ROWS[name]()
