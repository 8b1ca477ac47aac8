"""Justifications and modules against a search over all subsets."""

import by_subsets
import pytest
from cases import Case, CellCase, consistent_cases

import amplia
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.justifications import localised


def compare(case, systems, queries):
    several = 0
    for text, query in case.queries(queries):
        for system in systems:
            answer = case.kb.ask(text, system)
            found = list(map(frozenset, answer.justifications()))
            expected = by_subsets.justifications(case, system, query) if answer else set()
            assert len(found) == len(expected) and set(found) == expected, (case.text, text, system)
            assert bool(found) == answer.entailed
            several += len(found) > 1
    return several


def test_they_are_the_minimal_sufficient_subsets():
    cases = [*consistent_cases(range(25), atoms=4, premises=6), *map(Case, range(15))]
    assert sum(compare(case, ["p", "z", "qc", "w", "lex"], 6) for case in cases) > 40


def test_in_c_too():
    assert sum(compare(case, ["c"], 8) for case in consistent_cases(range(25), premises=4)) > 3


def test_in_o_too():
    assert sum(compare(CellCase(seed, atoms=2, premises=3), ["o"], 3) for seed in range(25)) > 3


def test_they_come_one_at_a_time():
    steps = (f"x{i} -> {way}{i}\n{way}{i} -> x{i + 1}" for i in range(40) for way in "ab")
    answer = amplia.parse("\n".join(steps)).ask("x0 => x40", "w")
    assert len(next(answer.justifications())) == 80
    assert len({tuple(labels) for labels in answer.justifications(5)}) == 5
    with pytest.raises(amplia.InputError, match="limit"):
        answer.justifications(-1)


def test_a_module_has_the_verdicts_and_bounds_of_its_base():
    smaller = 0
    for seed in range(60):
        case = Case(seed, atoms=10, premises=4)
        for text, _ in case.queries(3):
            query, whole = case.kb.query(text).conditional, Reasoner(case.kb.base)
            local = localised(whole, query, "w")
            smaller += local is not whole
            for system in ("o", "p", "z", "qc", "w", "lex", "c"):
                assert local.entails(query, system) == whole.entails(query, system)
                if whole.entails(query, system):
                    assert local.support(query, system).bound == whole.support(query, system).bound
    assert smaller > 30
