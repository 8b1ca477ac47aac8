"""Time one tool from files to verdicts, and print JSON. `peer.py` runs this in fresh processes.

python benchmarks/verdicts.py amplia|infocf SYSTEM BASE QUERIES
"""

import json
import sys
import time
import warnings

from measuring import INFOCF, peak_megabytes

INFOCF_NAMES = {
    "p": "p-entailment",
    "z": "system-z",
    "w": "system-w",
    "lex": "lex_inf",
    "c": "c-inference",
}


def with_amplia(system: str, base: str, queries: str) -> list[bool]:
    import amplia

    kb = amplia.load(base)
    return [kb.ask(query, system).entailed for query in amplia.load_queries(queries)]


def with_infocf(system: str, base: str, queries: str) -> list[bool]:
    from inference.inference_manager import InferenceManager
    from parser.Wrappers import parse_belief_base, parse_queries

    manager = InferenceManager(parse_belief_base(base), INFOCF_NAMES[system])
    return list(map(bool, manager.inference(parse_queries(queries))["result"]))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tool, system, *files = sys.argv[1:]
    answer = {"amplia": with_amplia, "infocf": with_infocf}[tool]
    # A small base first, so that neither tool is timed while it imports or builds its parser.
    small = INFOCF / "random"
    answer(system, str(small / "randomTest_6_6_0.cl"), str(small / "randomQueries_6_6_0.clq"))
    start = time.perf_counter()
    verdicts = answer(system, *files)
    taken = time.perf_counter() - start
    print(json.dumps({"seconds": taken, "verdicts": verdicts, "megabytes": peak_megabytes()}))
