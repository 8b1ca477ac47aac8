"""Seeded bases with all that the language has, and their certificates of each kind."""

import random
from contextlib import contextmanager

import pytest
from cases import Case, NestedCase, steered_cases

import amplia
from amplia.logic.checker import classical
from amplia.logic.solving import cost_search
from amplia.probability.checker import elimination
from amplia.probability.tight.search import cliques, component, pricing
from amplia.probability.tight.search.program import program_of

SYSTEMS = ("o", "p", "z", "qc")
DECLARED = 'number age\ndate sold\nhue in {red, green, "sky blue", grey, tan}\nsize in {one}\n'
PARTS = ["age >= 65", "age <= 65", "age > 65", "age < -1/3", "age in {2, 4.5}", "age != 65"]
PARTS += ["sold > 2020-12-31", "sold < 2021-01-01", "sold in {2021-01-01, 2024-02-29}"]
PARTS += ["hue = red", 'hue in {green, "sky blue"}', "hue != tan", "size = one"]
PARTS += ["x", '"y z"', "x & true", "u -> x", "!!u | false"]
FORMS = ["{a} => {b}", "{a} => {b} >= 0.9", "{a} => {b} >= 0.3", "{a} => {b} [0.7]", "{a} -> {b}"]
FORMS += ["{a} => {b} [0.6, 0.9]", "{a} => {b} <= 0.2", "{a} => {b} [1]", "{a} => {b} [0]"]
FORMS += ["P({b} | {a}) >= 0.8", "P({b} | {a}) in [0.3, 0.6]", "P({b}) in [0.1, 0.7]"]

_MANY = (pricing, "_FEW_SUMMANDS", 0)
_CLIQUES = [(component, "_LEAST_ROWS_FOR_CLIQUES", 0), (cliques, "_LEAST_CELLS_PER_ROW", 256)]
_NO_SAT = [(pricing, name, 0) for name in ("_SAT_CALLS_BEFORE_BRANCHING", "_SAT_CALLS_PER_CASE")]
REFUTED = [(classical, "TRUTH_TABLE_ATOMS", 0)]
"""Small bases then have refutations, as large ones do."""
SEARCHES = {
    "covers": [],
    "cores": [(cost_search, "_COVERS_PER_STRATUM", 1), (cost_search, "_COVERS_AFTER_SUCCESS", 1)],
    "elimination": [_MANY, *_CLIQUES],
    "gates": [_MANY, *_CLIQUES, (elimination, "_MOST_VARIABLES", 2)],
    "branching": [_MANY, (pricing, "_MOST_CELLS", 0), *_NO_SAT],
    "refuted branching": [_MANY, (pricing, "_MOST_CELLS", 0), *_NO_SAT, *REFUTED],
}


@contextmanager
def settings(changes):
    with pytest.MonkeyPatch.context() as patch:
        for change in changes:
            patch.setattr(*change)
        program_of.cache_clear()
        yield
    program_of.cache_clear()


def with_attributes(seed):
    """A base, and queries of which some follow."""
    chance = random.Random(seed)

    def side(parts):
        chosen = [f"{chance.choice(['', '', '!'])}({part})" for part in chance.sample(parts, 2)]
        sign = chance.choice([" & ", " & ", " | ", " xor "])
        return f"({sign.join(chosen[: chance.randint(1, 2)])})"

    parts = chance.sample(PARTS, 5)
    rules = [(side(parts), side(parts)) for _ in range(4)]
    text = "\n".join(chance.choice(FORMS).format(a=a, b=b) for a, b in rules)
    (a, b), (c, d) = rules[:2]
    queries = [f"{a} | {c} => {b} | {d}", f"{a} & {side(PARTS)} => {b}", f"true => {a} -> {b}"]
    return amplia.parse(DECLARED + text), queries


def with_atoms(seed):
    case = NestedCase(seed) if seed % 2 else Case(seed, atoms=4, premises=5)
    return case.kb, [text for text, _ in case.queries(3)]


def with_priorities(seeds):
    for case in steered_cases(seeds):
        yield case.kb, [text for text, _ in case.queries(3)]


def verdicts(kb, queries, systems=SYSTEMS):
    proofs = (kb.ask(query, system).proof() for query in queries for system in systems)
    return [proof.certificate() for proof in proofs if proof.certified]


def intervals(kb, queries, **options):
    try:
        return [kb.bounds(query, **options).certificate() for query in queries]
    except amplia.Unsatisfiable:
        return []
