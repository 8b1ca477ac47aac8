"""What `rank` says of a base and of its worlds."""

import json

import pytest
from cases import Case
from commands import run
from definitions import Model

import amplia


def test_the_first_line_says_what_is_ruled_out():
    ranks = amplia.parse("a => b\na => !b\nc => d").rank()
    assert str(ranks).startswith("The base rules out a: it is only weakly consistent")
    assert ranks.json()["rules_out"] == ["a"]


def test_each_statement_shows_its_reading():
    text = "bird => fly >= 0.9\npenguin -> bird\npenguin => fly [0, 0.1]\nbird => male [0.5]"
    assert "default penguin => !fly >= 0.9" in str(amplia.parse(text).rank())
    readings = json.loads(run("rank", "-", "--json", stdin=text).stdout)["readings"]
    assert [r["reading"] for r in readings.values()] == [
        "default",
        "strict",
        "contrary",
        "no default",
    ]


def test_worlds_have_the_ranks_of_the_definition():
    for case in map(Case, range(40)):
        model, worlds = Model(case.premises, case.size), case.kb.rank(worlds=True).worlds
        assert len(worlds) == 2 ** len(case.kb.atoms)
        for rank, world, _ in worlds:
            broken = model.falsified.get(case.world_number(world))
            assert rank == (None if broken is None else model.z(broken))


def test_too_many_worlds_are_refused():
    with pytest.raises(amplia.InputError, match="more than 1,024 worlds"):
        amplia.parse("\n".join(f"a{i} => b{i}" for i in range(50))).rank(worlds=True)
