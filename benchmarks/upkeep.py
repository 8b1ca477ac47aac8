"""Time `diff`, `lint` and the search over unstated inputs, each against loading and ranking.

python benchmarks/upkeep.py
"""

import random
import time
from collections.abc import Callable, Iterator

from measuring import ROOT

import amplia
from amplia.logic.reasons.inputs import case_names
from amplia.render.tables import text_table

DATA = ROOT.parent / "shared" / "data"


def first_hit(size: int) -> str:
    """A decision table in which the first rule that applies wins."""
    chance, rules = random.Random(1), []
    for index in range(size):
        tests = (chance.choice(["", "!"]) + f"f{k}" for k in chance.sample(range(60), 5))
        rules.append(f"r{index}: {' & '.join(tests)} => v = {chance.choice('abc')}")
    order = " > ".join(f"r{index}" for index in range(size))
    return "\n".join(["v in {a, b, c}", *rules, f"prefer {order}"])


def bases() -> Iterator[tuple[str, str, str, str]]:
    """A name, a base, a change to it and a case."""
    yield "first hit, 300 rules", first_hit(300), "new: f1 & f2 & f3 => v = a", "f1 & !f2"
    if DATA.exists():
        vat, triage = ((DATA / name).read_text() for name in ("vat.kb", "triage.kb"))
        yield "VAT, 111 rules", vat, "prefer s30 > g1_cater > g1_e*, g1_o*", "item = cake"
        yield "triage, 60 rules", triage, "elderly & fever => admit", "fever"


def cpu(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def row(name: str, text: str, change: str, case: str) -> list[str]:
    kb = amplia.parse(text)
    asking = kb.add(f"input {', '.join(case_names(kb.base))}")
    unit = cpu(lambda: amplia.parse(text).ranks)
    jobs = (
        lambda: kb.diff(kb.add(change)),
        kb.lint,
        lambda: asking.conclude(case, inherited=False),
    )
    return [name, f"{unit:.2f} s", *(f"{t:.2f} s ({t / unit:.0f}x)" for t in map(cpu, jobs))]


if __name__ == "__main__":
    small = amplia.parse("a => b\nc => !b")
    small.diff(small.without(1)), small.lint(), small.conclude("a")  # Imports are not timed.
    header = ["base", "load and rank", "diff", "lint", "unstated inputs"]
    print(text_table(header, [row(*each) for each in bases()]))
