"""Dates: whole days, which are written and printed as dates."""

import copy
import json
import operator
import pickle
import random
from datetime import date, timedelta

import pytest

import amplia

TEXT = """date sold
old: sold <= 2020-12-31 => taxed >= 0.9
new: sold >= 2021-01-01 & sold != 2021-12-25 => taxed >= 0.8
"""
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
DAYS = [date(2020, 2, 26) + timedelta(n) for n in range(7)]


def test_a_date_prints_as_a_date():
    kb = amplia.parse(TEXT)
    assert str(kb) == str(pickle.loads(pickle.dumps(kb))) == TEXT
    found = amplia.parse("date due\nlate => (due < 2021-03-01)").conclude("late")
    assert "due < 2021-03-01" in str(found)
    assert amplia.parse("date => date_2\ndate xor a -> b").atoms == ("date", "date_2", "a", "b")


@pytest.mark.parametrize("seed", range(40))
def test_comparisons_hold_of_whole_days(seed):
    lot = random.Random(seed)
    *given, asked = [(lot.choice(list(SIGNS)), lot.choice(DAYS[1:-1])) for _ in range(3)]
    days = [day for day in DAYS if all(SIGNS[sign](day, other) for sign, other in given)]
    holds = all(SIGNS[asked[0]](day, asked[1]) for day in days)
    query = "d {} {} & d {} {} => d {} {}".format(*given[0], *given[1], *asked)
    kb = amplia.parse("date d")
    answer = kb.ask(query, "p")
    assert answer.entailed == holds == amplia.check(answer.certificate(), kb).entailed
    if days:
        assert (kb.bounds(query).lower == 1) == holds == (kb.add(query).maxent(query) > 0.999)


def test_a_proof_with_dates_reads_back_and_checks():
    kb = amplia.parse(TEXT)
    answer = kb.ask("sold < 2021-01-01 => taxed", "p")
    assert "2020-12-31" in str(answer.proof()) and amplia.check(str(answer.proof()), kb).entailed
    assert amplia.check(str(answer.proof())).entailed


def test_a_certificate_cannot_compare_a_date_with_a_plain_number():
    certificate = amplia.parse(TEXT).ask("true => taxed", "p").certificate()
    forged = json.loads(json.dumps(certificate).replace("2021-12-25", "738149"))
    swapped = copy.deepcopy(certificate)
    swapped["base"][0]["number"] = swapped["base"][0].pop("date")
    for each in (forged, swapped):
        with pytest.raises(amplia.CheckError, match="no declaration allows"):
            amplia.check(each)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date d\nd >= 2021-02-30 => a", ":2:6: the calendar has no day 2021-02-30"),
        ("date d\nd >= 01/02/2021 => a", "year-month-day"),
        ("date d\nd = 2021 => a", "d is a date: expected a date"),
        ("date d\nd => a", "d is a date, not an atom"),
        ("number d\nd > 2021-01-01 => a", "declare 'date d'"),
        ("d > 2021-01-01 => a", "add the line 'date d'"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(amplia.InputError, match=cause):
        amplia.parse(text)
