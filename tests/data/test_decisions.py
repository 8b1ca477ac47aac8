"""Each row of a table, held to concluding about that row by itself."""

import contextlib
import itertools
import random
from collections import Counter

import pytest

import amplia
from amplia.api.data.cases import Cases
from amplia.api.verdicts.decisions import CaseOptions
from amplia.logic.language.attributes import Numeric

CELLS = {"a": [0, 1], "b": [0, 1], "c": ["u", "v", "w"], "n": [1, 2, 2.5, 3]}
TESTS = ["a", "!a", "b", "!b", "c = u", "c != v", "c in {v, w}", "n >= 2", "n = 2", "n < 3"]
DEFINITIONS = ["d <-> a & c != w", "d <-> c in {u, v}", "b & n >= 2 -> d", "d -> e", "a | !b"]
DEFINITIONS += ["(d <-> a) | b", "c = w -> g = p", "a -> g != p", "d & b -> !e"]
ELSEWHERE = ["g = p", "g = q", "g = r", "h", "!h", "a", "!b", "d", "k != z", "k = x & h"]
NUMBERS = ["", " >= 0.8", " >= 0.9", " >= 0.9", " >= 0.95", " <= 0.1"]
FLAVOURS = ["plain", "defined", "elsewhere", "chained", "steered", "inputs", "closed", "refuted"]
FLAVOURS += ["clashing"]


def random_base(lot, flavour):
    """Rules about k, many of them exceptions to earlier ones."""
    tests, lines, conditions = list(TESTS), ["a | !a | b"], [[]]
    if flavour in ("defined", "inputs", "closed") or lot.random() < 0.2:
        lines += lot.sample(DEFINITIONS, lot.randint(1, 3))
        tests += ["d", "!d", "e", "g = p", "(d | b)"]
    tests += ["h", "g = q", "k = y"] * (flavour == "chained")
    is_boolean = lot.random() < 0.25
    results = ["k", "!k"] if is_boolean else ["k = x", "k = y", "k = z"]
    for label in range(lot.randint(4, 9)):
        conditions.append(
            lot.choice([*conditions[-3:], []]) + lot.sample(tests, lot.random() < 0.85)
        )
        is_other = flavour in ("elsewhere", "chained") and lot.random() < 0.45
        result = lot.choice(ELSEWHERE if is_other else results)
        number = lot.choice(NUMBERS[: None if is_boolean else -1])
        if flavour == "clashing" and lot.random() < 0.4:
            number = " >= 0.4"
        if flavour == "refuted" and lot.random() < 0.3:
            number = lot.choice([" [0.6, 0.7]", " [0.4]", " <= 0.45"])
        number += f" strength {lot.randint(1, 3)}" * (flavour == "steered" and lot.random() < 0.4)
        arrow = f"-> {result}" if lot.random() < 0.05 else f"=> {result}{number}"
        lines.append(f"r{label}: {' & '.join(conditions[-1]) or 'true'} {arrow}")
    lines += ["prefer r{} > r{}".format(*lot.sample(range(4), 2))] * (flavour == "steered")
    lines += ["input a, b, c"] * (
        flavour == "inputs" or (flavour == "closed" and lot.random() < 0.5)
    )
    lines += ["c in {u, v, w}", "number n", "g in {p, q, r}"] + ["k in {x, y, z}"] * (
        not is_boolean
    )
    text = "\n".join(lines)
    return (
        text.replace("k = x", "k").replace("k = y", "!k").replace("k != z", "k")
        if is_boolean
        else text
    )


def usable_base(lot, flavour):
    """A base that is accepted. Its defaults clash just if that is its flavour."""
    while True:
        with contextlib.suppress(amplia.InputError):
            kb = amplia.parse(text := random_base(lot, flavour))
            if "k" in kb.base.atoms_by_subject and kb.reasoner.has_clashes == (
                flavour == "clashing"
            ):
                return kb, text


def check_rows(seed, flavour, system, count):
    """Gives the number of rows with each verdict."""
    lot = random.Random(f"{seed} {flavour}")
    kb, text = usable_base(lot, flavour)
    rows = [
        {name: None if lot.random() < 0.15 else lot.choice(cells) for name, cells in CELLS.items()}
        for _ in range(count)
    ]
    closed, cases = flavour == "closed", Cases(kb.base, rows)
    records = kb.classify(rows, "k", system, closed=closed).records()
    for row, record in enumerate(records):
        alone = kb.conclude(
            str(cases.given(row)), system, about="k", closed=closed, inherited=False
        )
        expected = expected_record(kb, alone)
        if flavour != "plain" or None in rows[row].values():  # A tie may have several accounts.
            expected.pop("premises", None)
        assert {key: record.get(key, "") for key in expected} == expected, (text, rows[row])
        if record["verdict"] == "entailed":
            sets = (", ".join(named(kb, each)) for each in alone[0].licensed.justifications())
            assert record["premises"] in (", ".join(named(kb, alone[0].premises)), *sets), (
                text,
                row,
            )
            lowers = [
                kb.reasoner.base.by_label[each].lower for each in record["premises"].split(", ")
            ]
            if alone[0].bound and alone[0].bound_from != "o":
                assert 1 - sum(1 - lower for lower in lowers) == alone[0].bound
    return Counter(record["verdict"] for record in records)


def named(kb, labels):
    return [each for each in labels if not isinstance(kb.base.by_label[each].declares, Numeric)]


def expected_record(kb, case):
    values = {"k": "yes", "!k": "no", "k = x": "x", "k = y": "y", "k = z": "z"}
    if case and case[0].conclusion in values:
        (found,) = case
        return {
            "value": values[found.conclusion],
            "verdict": "entailed",
            "bound": None if found.bound is None else str(found.bound),
            "bound_from": found.bound_from,
            "guaranteed": found.guaranteed,
            "by_rank_alone": found.by_rank_alone,
            "assumed_facts": ", ".join(found.assumed_facts),
        }
    verdicts = [case.impossible, case.arrow_clash, case.refuted, case.open, True]
    names = ["impossible", "clash", "refuted", "open", "nothing"]
    expected = {"value": None, "verdict": next(itertools.compress(names, verdicts)), "bound": None}
    if expected["verdict"] == "open":
        tied = {label for each in case.open for label in each.tie.rules}
        expected["premises"] = ", ".join(label for label in kb.base.by_label if label in tied)
    if expected["verdict"] in ("open", "nothing"):
        expected["depends_on"] = ", ".join(case.depends_on)
    return expected


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_each_row_fares_as_its_own_case(flavour):
    verdicts = Counter()
    for seed, system in enumerate(["w", "w", "w", "z", "lex", "p", "o", "c", "qc"]):
        verdicts += check_rows(seed, flavour, system, 14)
    assert verdicts["entailed"] > 20 and len(verdicts) > 1


@pytest.mark.slow
@pytest.mark.parametrize("flavour", FLAVOURS)
def test_many_rows_fare_as_their_own_cases(flavour):
    for seed in range(100, 130):
        check_rows(seed, flavour, ["w", "z", "lex", "p", "w", "o"][seed % 6], 30)


def test_most_rows_never_reach_the_reasoner(monkeypatch):
    asked, conclusions = [], CaseOptions.conclusions
    monkeypatch.setattr(CaseOptions, "conclusions", lambda *a: asked.append(a) or conclusions(*a))
    rows = sum(check_rows(seed, "plain", "w", 20).total() for seed in range(4))
    assert len(asked) < rows / 3
