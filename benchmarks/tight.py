"""Time tight bounds. A time covers both ends, the certificate, and its verification.

    python benchmarks/tight.py [ROW...] [--shuffle SEED]

    facts, markov, interval-markov, wide, nested, values   40 rules, and ten times as many
    rates                300 unrelated base rates, and ten and a hundred times as many
    networks             the conflict in a published network, and an interval in another
    psat-300, psat-800   beside column generation in floating point; 800 needs --limit 600
    votes                200 rules mined from the voting table
    ordinary             many queries on a small base
    60_120, 120_200      InfOCF's random bases of this or any other size; survey takes all
    all-worlds           those with 20 atoms, beside HiGHS over all worlds

The random bases get seeded lower bounds from 0.9 to 0.99, and the recorded queries that are built
from their premises. --shuffle draws other bounds and reorders the premises. Imports are not
timed.
"""

import argparse
import json
import math
import multiprocessing
import random
import statistics
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import tight_baselines as baselines
import tight_shapes as shapes
from measuring import INFOCF, RANDOM_RECORDED, ROOT, peak_megabytes, recorded_answers

import amplia
from amplia.logic.deadline import time_limit
from amplia.probability.tight.search.program import program_of
from amplia.render.tables import text_table

GROWING = "facts", "markov", "interval-markov", "wide", "nested", "values"
ROWS = *GROWING, "rates", "networks", "psat-300", "votes", "ordinary", "60_120", "120_200"
VOTES_QUERIES = (
    "el_salvador_aid => Class_republican",
    "immigration & crime => mx_missile | water_project_cost_sharing",
)


class Problem(NamedTuple):
    """A base with numbers, as text, and its queries."""

    size: str
    text: str
    queries: list[str]


class Outcome(NamedTuple):
    """The time for one query. `ends` is None if the time ran out, and empty if there are none."""

    seconds: float
    ends: tuple[float, ...] | None
    certificate_bytes: int = 0


Method = Callable[[amplia.KnowledgeBase, str, float], Outcome]


def problems(queries: int | None, shuffle: int | None = None) -> dict[str, list[Problem]]:
    """The random bases by size, each with a seeded sample of its queries."""
    found: dict[str, list[Problem]] = {}
    for record in recorded_answers():
        path = Path(record["base"])
        if path.parent.name == "random":
            generator = random.Random(path.stem if shuffle is None else f"{path.stem} {shuffle}")
            statements = amplia.load(INFOCF / path).statements
            lines = [f"{s.text} >= 0.{generator.randint(90, 99)}" for s in statements]
            if shuffle is not None:
                generator.shuffle(lines)
            derived = record["queries"][RANDOM_RECORDED:]
            generator.shuffle(derived)
            size = "_".join(path.stem.split("_")[1:3])
            found.setdefault(size, []).append(Problem(size, "\n".join(lines), derived[:queries]))
    return dict(sorted(found.items(), key=lambda item: list(map(int, item[0].split("_")))))


def certified(kb: amplia.KnowledgeBase, query: str, limit: float) -> Outcome:
    """Exact ends, with a certificate that the checker has accepted."""
    start = time.perf_counter()
    try:
        with time_limit(limit):
            bounds = kb.bounds(query)
            certificate = bounds.certificate()
    except amplia.OutOfTime:
        return Outcome(time.perf_counter() - start, None)
    seconds = time.perf_counter() - start
    ends = tuple(float(end) for end in (bounds.lower, bounds.upper) if end is not None)
    return Outcome(seconds, ends, len(json.dumps(certificate, separators=(",", ":"))))


def over_all_worlds(kb: amplia.KnowledgeBase, query: str, limit: float) -> Outcome:
    """Both ends in floating point, with HiGHS's default options."""
    return Outcome(*baselines.over_all_worlds(kb, query, limit))


def _warm_up() -> None:
    """Load the modules that are imported on first use."""
    warnings.simplefilter("ignore", amplia.AmpliaWarning)
    afresh(shapes.markov(20), math.inf)


def afresh(shape: shapes.Shape, limit: float) -> Outcome:
    """A query on a base of which nothing is known yet."""
    program_of.cache_clear()
    return certified(amplia.parse("\n".join(shape[0])), shape[1], limit)


def _work(method: Method, problem: Problem, limit: float) -> tuple[list[Outcome], int]:
    _warm_up()
    kb = amplia.parse(problem.text)
    outcomes = [method(kb, query, limit) for query in problem.queries]
    return outcomes, round(peak_megabytes())


def measure(method: Method, group: Iterable[Problem], limit: float) -> tuple[list[Outcome], int]:
    """The outcome of each query, and the peak memory in MB."""
    outcomes, peak = [], 0
    for problem in group:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found, memory = pool.submit(_work, method, problem, limit).result()
        outcomes, peak = outcomes + found, max(peak, memory)
    return outcomes, peak


def compare(group: list[Problem], limit: float) -> None:
    """A baseline that runs out of time counts with its limit, which understates the ratio."""
    (ours, our_memory), (theirs, their_memory) = (
        measure(method, group, limit) for method in (certified, over_all_worlds)
    )
    rows = [
        [
            *(_ends_text(outcome) for outcome in (exact, plain)),
            *(f"{outcome.seconds:.3f}" for outcome in (exact, plain)),
            f"{plain.seconds / exact.seconds:.0f}",
        ]
        for exact, plain in zip(ours, theirs, strict=True)
    ]
    our_time, their_time = (sum(o.seconds for o in outcomes) for outcomes in (ours, theirs))
    rows.append(["all", "", f"{our_time:.3f}", f"{their_time:.3f}", f"{their_time / our_time:.0f}"])
    rows.append(["peak MB", "", str(our_memory), str(their_memory), ""])
    print(text_table(["amplia", "HiGHS", "amplia s", "HiGHS s", "ratio"], rows, range(2, 5)))


def _ends_text(outcome: Outcome) -> str:
    if outcome.ends is None:
        return "out of time"
    return " to ".join(f"{abs(end):.6f}" for end in outcome.ends) or "no range"


def summarise(groups: Iterable[list[Problem]], limit: float) -> None:
    """A line for each size. Queries that ran out of time count in the median with their time."""
    header = "size", "queries", "not 0 to 1", "unfinished", "median s", "worst s", "MB", "most kB"
    print(*(f"{title:>10}" for title in header))
    for group in groups:
        outcomes, peak = measure(certified, group, limit)
        finished = [outcome for outcome in outcomes if outcome.ends is not None]
        cells = (
            group[0].size,
            len(outcomes),
            sum(outcome.ends != (0, 1) for outcome in finished),
            len(outcomes) - len(finished),
            f"{statistics.median(outcome.seconds for outcome in outcomes):.2f}",
            f"{max((outcome.seconds for outcome in finished), default=math.nan):.2f}",
            peak,
            max(outcome.certificate_bytes for outcome in outcomes) // 1000,
        )
        print(*(f"{cell:>10}" for cell in cells), flush=True)


def growth(name: str, limit: float) -> None:
    """The best of three times at two sizes."""
    shape = getattr(shapes, name.replace("-", "_"))
    small, large = (min(afresh(shape(n), limit).seconds for _ in range(3)) for n in (40, 400))
    print(f"{name}: 40 rules {small:.3f} s, 400 rules {large:.3f} s, ratio {large / small:.1f}")


def rates(limit: float) -> None:
    """Each size beside the one before."""
    before = 0.0
    for size in (300, 3_000, 30_000):
        seconds, _, written = afresh(shapes.rates(size), limit)
        ratio = f", ratio {seconds / before:.1f}" if before else ""
        print(f"rates {size}: {written // 1000} kB in {seconds:.2f} s{ratio}")
        before = seconds


def networks(limit: float) -> None:
    """Each beside the time that it takes to read the file."""
    for name, query in ("alarm", "P(BP = LOW)"), ("insurance", "P(Accident = Mild)"):
        start = time.perf_counter()
        kb = amplia.load(INFOCF.parent / "networks" / f"{name}.kb")
        loaded = time.perf_counter()
        try:
            found = _ends_text(certified(kb, query, limit))
        except amplia.Unsatisfiable as error:
            found = f"a conflict of {len(error.certificate()['premises'])} premises"
        took = time.perf_counter() - loaded
        print(f"{name}: {found} in {took:.2f} s, {took / (loaded - start):.1f} times its loading")


def psat(size: int, limit: float) -> None:
    """The ratio means something only if both finish."""
    lines, query = shape = shapes.psat(size)
    exact, kb, start = afresh(shape, limit), amplia.parse("\n".join(lines)), time.perf_counter()
    print(f"psat {size}: {_ends_text(exact)} in {exact.seconds:.1f} s", end="; ", flush=True)
    ends = baselines.by_column_generation(kb, query, limit)
    plain = Outcome(time.perf_counter() - start, ends)
    ratio = exact.seconds / plain.seconds
    print(f"baseline {_ends_text(plain)} in {plain.seconds:.1f} s; ratio {ratio:.2f}")


def votes(limit: float) -> None:
    """A query that a few premises settle, and one in which most take part."""
    lines = (INFOCF.parent / "votes-200.kb").read_text(encoding="utf-8").splitlines()
    for query in VOTES_QUERIES:
        outcome = afresh((lines, query), limit)
        print(f"votes, {query}: {_ends_text(outcome)} in {outcome.seconds:.1f} s")


def ordinary(limit: float) -> None:
    """Seeded queries from one atom to another."""
    for path in ROOT / "examples" / "library.kb", INFOCF.parent / "triage.kb":
        kb, chance = amplia.load(path), random.Random(0)
        queries = [" => ".join(chance.sample(kb.base.atoms, 2)) for _ in range(100)]
        mean = statistics.mean(certified(kb, query, limit).seconds for query in queries)
        print(f"{path.name}: {1000 * mean:.0f} ms a query")


def main() -> None:
    """Run the rows that the command line names."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", default=ROWS)
    parser.add_argument("--limit", type=float, default=60, help="seconds for each query")
    parser.add_argument("--queries", type=int, help="how many for each random base; by default all")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="vary the random bases")
    arguments = parser.parse_args()
    limit = arguments.limit
    _warm_up()
    for row in arguments.rows:
        if row in GROWING:
            growth(row, limit)
        elif row.startswith("psat-"):
            psat(int(row.removeprefix("psat-")), limit)
        elif row in (plain := {f.__name__: f for f in (votes, ordinary, rates, networks)}):
            plain[row](limit)
        elif row == "all-worlds":
            compare(problems(arguments.queries)["20_20"], limit)
        else:
            sizes = problems(arguments.queries, arguments.shuffle)
            if row != "survey" and row not in sizes:
                parser.error(f"there is no row {row}")
            summarise(sizes.values() if row == "survey" else [sizes[row]], limit)


if __name__ == "__main__":
    main()
