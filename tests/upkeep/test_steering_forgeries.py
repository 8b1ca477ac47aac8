"""Certificates whose ranks do not follow from their strengths and preferences."""

import json

import pytest

import amplia

RULES = "dove: quaker => pacifist{}\nhawk: republican => !pacifist{}\n"
NIXON, PREFER = RULES.format("", ""), "prefer dove > hawk"
QUERY = "quaker & republican => pacifist"


def certificate(base, system="z", query=QUERY):
    return json.loads(json.dumps(amplia.parse(base).ask(query, system).certificate()))


def rejected(forgery, message, kb=None):
    with pytest.raises(amplia.CheckError, match=message):
        amplia.check(forgery, kb)


def with_strengths(forgery, *strengths):
    for premise, strength in zip(forgery["base"], strengths, strict=True):
        premise["strength"] = strength
    return forgery


def test_only_a_steered_base_needs_version_3():
    assert certificate(NIXON)["version"] == 2
    for base in NIXON + PREFER, RULES.format(" strength 1", ""):
        found = certificate(base)
        assert found["version"] == 3 and amplia.check(found).entailed
        rejected(found | {"version": 2}, "need version 3")


def test_a_preference_is_part_of_the_base():
    rejected(certificate(NIXON + PREFER), "its preferences differ", amplia.parse(NIXON))
    rejected(certificate(NIXON), "its preferences differ", amplia.parse(NIXON + PREFER))
    rejected(certificate(RULES.format(" strength 1", "")), "dove differs", amplia.parse(NIXON))
    kb = amplia.parse(RULES.format(" >= 0.9", " >= 0.8") + PREFER)
    assert amplia.check(kb.bounds("quaker => pacifist").certificate(), kb)


def test_ranks_must_meet_the_preferences():
    forged = {"version": 3, "preferences": [[["hawk"], ["dove"]]]}
    rejected(certificate(NIXON + PREFER) | forged, "go against a preference")
    rejected(certificate(NIXON) | forged, "go against a preference")
    rejected(certificate(NIXON) | forged | {"preferences": [[["owl"], ["dove"]]]}, "no premise")
    clash = certificate("hawk: a => x\ndove: a => !x\nb => c", query="a => false")
    rejected(clash | forged, "go against a preference")
    assert amplia.check(clash | forged | {"preferences": [[["hawk"], ["3"]]]}).entailed


def test_ranks_must_meet_the_strengths():
    steered = RULES.format(" strength 2", " strength 1")
    rejected(with_strengths(certificate(steered), 1, 2), "give other ranks")
    rejected(with_strengths(certificate(steered), 1, 1), "give other ranks")
    rejected(with_strengths(certificate(NIXON) | {"version": 3}, 1, 0), "give other ranks")
    rejected(with_strengths(certificate(steered), 2, -1), "a strength must be")


def test_a_rank_cannot_be_raised_by_a_world_that_is_needlessly_abnormal():
    forgery = with_strengths(certificate(NIXON + PREFER), 1, 1) | {"preferences": []}
    forgery["evidence"]["ranks"][1][0]["world"] = ["pacifist", "quaker", "republican"]
    rejected(forgery, "a premise has a lower rank")


def test_a_world_need_not_be_most_normal_where_a_preference_gives_the_rank():
    found = certificate(NIXON + PREFER)
    found["evidence"]["ranks"][1][0]["world"] = ["pacifist", "quaker", "republican"]
    assert amplia.check(found).entailed
