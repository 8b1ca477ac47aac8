"""The length of the derivation of every recorded query that O or P entails, and of hard cases.

It also times the standard postulates.

python benchmarks/proofs.py [recorded] [families] [postulates]
"""

import statistics
import sys
import time
import warnings
from collections.abc import Iterator

from measuring import INFOCF, recorded_answers

import amplia
from amplia.render.tables import text_table

MOST_LINES = {"p": lambda k: 2 * k + 5, "o": lambda k: 3 * k + 3}


def measured(kb: amplia.KnowledgeBase, answer: amplia.Answer) -> tuple[int, int, float, float]:
    """Premises, lines, kB and CPU ms of a proof, which must check and be within its bound."""
    premises = len(answer.premises)
    start = time.process_time()
    text = answer.proof().text()
    took = time.process_time() - start
    lines = len(answer.proof().graph)
    if lines > MOST_LINES[answer.system](premises):
        sys.exit(f"{answer.query}: {lines} lines from {premises} premises in {answer.system}")
    if amplia.check(text, kb).bound != answer.bound:
        sys.exit(f"{answer.query}: the printed proof licenses another bound")
    return premises, lines, len(text.encode()) / 1e3, took * 1e3


def recorded() -> str:
    """The median and the worst over the recorded queries."""
    costs: dict[str, list[tuple[int, int, float, float]]] = {"o": [], "p": []}
    for record in recorded_answers():
        kb = amplia.load(INFOCF / record["base"])
        for answer in kb.ask_all(record["queries"], "o,p"):
            if answer.entailed:
                costs[answer.system].append(measured(kb, answer))
    groups = {system.upper(): found for system, found in costs.items()}
    # Many recorded queries are tautologies, whose one line would hide the rest.
    groups |= {
        f"{name}, with premises": [c for c in found if c[0]] for name, found in groups.items()
    }
    rows = [
        [
            name,
            str(len(found)),
            *(f"{statistics.median(c):.3g} / {max(c):.4g}" for c in zip(*found, strict=True)),
        ]
        for name, found in groups.items()
    ]
    header = ["system", "proofs", "premises", "lines", "kB", "CPU ms"]
    return f"{text_table(header, rows, range(1, 6))}\nMedian / worst. Each is within its bound."


def hard_cases() -> Iterator[tuple[str, list[str], str, str]]:
    """A name, a base, a query, and the systems that derive it."""
    cases = [f"c{i}" for i in range(20)]
    apart = [f"{a} -> !{b}" for i, a in enumerate(cases) for b in cases[i + 1 :]]
    rules = [f"{case} => q >= 0.99" for case in cases]
    yield "20 exclusive cases", apart + rules, f"{' | '.join(cases)} => q", "op"
    values = [f"v{i}" for i in range(200)]
    declaration = f"x in {{{', '.join(values)}}}"
    rules = [f"x = {value} => q >= 0.999" for value in values]
    yield "200 values, by cases", [declaration, *rules], "true => q", "op"
    yield "200 values, one used", [declaration, "a => x = v7"], "a => x != v9", "op"
    yield "loop of 200", [f"a{i} => a{(i + 1) % 200}" for i in range(200)], "a1 => a0", "p"
    yield "300 strict links", [f"a{i} -> a{i + 1}" for i in range(300)], "a0 => a300", "op"


def families() -> str:
    """One row for each hard case."""
    rows = []
    for name, lines, query, systems in hard_cases():
        kb = amplia.parse("\n".join(lines))
        for system in systems:
            figures = measured(kb, kb.ask(query, system))
            rows.append([name, system.upper(), *(f"{figure:.4g}" for figure in figures)])
    return text_table(["case", "system", "premises", "lines", "kB", "CPU ms"], rows, range(2, 6))


def postulates() -> str:
    """Deciding the standard postulates in all systems, and finding all their counterexamples."""
    start = time.process_time()
    names = [row["postulate"] for row in amplia.postulate_table().records()]
    decided = time.process_time()
    verdicts = [each for name in names for each in amplia.postulate(name, system="all")]
    sizes = [len(each.base.statements) for each in verdicts if not each]
    return (
        f"{len(verdicts)} verdicts on postulates: {decided - start:.2f} CPU s. With their "
        f"{len(sizes)} counterexamples, of at most {max(sizes)} statements: "
        f"{time.process_time() - decided:.2f} CPU s."
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", amplia.AmpliaWarning)
    for part in (recorded, families, postulates):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(part(), flush=True)
