"""Each claim of an explanation is true, and the usual examples read well."""

import json
import pickle
from collections import Counter
from itertools import product

import pytest
from by_subsets import entails_classically, has_argument, indices, justifications, most_normal
from cases import EXAMPLES, Case, NestedCase, consistent_cases, steered_cases
from commands import run
from definitions import Model

import amplia

SYSTEMS = ("o", "p", "z", "qc", "w", "lex", "c")


def confirm_override(case, order, given, override):
    model, normal = Model(case.premises, case.size, case.ranks), most_normal(case, order, given)
    rules, by, beside = map(indices, override[:3])
    strict = {index for index, rank in enumerate(model.ranks) if rank is None}
    assert rules and all(broken & (rules | beside) for broken in normal)
    if override.is_count:
        assert order == "lex" and model.beats("lex", rules, by)
        assert any(rules <= broken and not by & broken for broken in normal)
        rivals = (broken for broken in model.sets(given) if not broken & rules)
        assert any(by <= broken for broken in rivals)
        return "count"
    assert all(model.ranks[b] > model.ranks[r] for r in rules for b in by - strict)
    assert override.is_either == any(broken & by for broken in normal)
    if len(rules | beside) == 1:
        given &= case.premises[min(rules)][0]
    for broken in normal:
        assert entails_classically(case, rules | beside | strict | by - broken, (given, 0))
    return "single" if len(rules | beside) == 1 else "joint"


def confirm_tie(case, order, given, tie):
    model, normal = Model(case.premises, case.size, case.ranks), most_normal(case, order, given)
    one, other, links = map(indices, tie[:3])
    assert one and other and len({model.ranks[index] for index in one | other}) == 1
    for kept, lost in (one, other), (other, one):
        assert any(lost <= broken and not kept & broken for broken in normal)
    assert entails_classically(case, one | other | links, (given, 0))
    for cause in tie.causes:
        assert indices(cause.one) <= links
        confirm_tie(case, order, given, cause)


def confirm_contraposition(case, why, given, goal):
    known = given & ~goal
    for label, _ in why.contraposition:
        antecedent, consequent = case.written[int(label) - 1]
        assert label in why.used and not known & ~antecedent
        known &= consequent
    assert not why.contraposition or not known


def confirm(case, system, query, reason, seen):
    why, (given, goal) = reason.explanation, query
    contrary, impossible = (given, ~goal), (given, 0)
    order = "lex" if system == "lex" else "w"
    model = Model(case.premises, case.size, case.ranks)
    if why.kind in ("follows", "opposite"):
        claim = query if why.kind == "follows" else contrary
        if system != "o" and len(case.premises) <= 5:
            assert frozenset(why.used) in justifications(case, system, claim)
        if why.contraposition is not None:
            seen["contraposition"] += 1
            confirm_contraposition(case, why, *claim)
    seen.update(confirm_override(case, order, given, each) for each in why.overridden)
    if why.bolder and why.bolder != "p":
        assert model.entails(why.bolder, contrary if why.opposing else query)
    for index in indices(why.applying):
        assert not all(index in broken for broken in most_normal(case, order, given))
    for rules, claim in (why.supporting, query), (why.opposing, contrary):
        assert not rules or entails_classically(case, indices(rules), claim)
    if why.kind == "tie":
        seen["cause"] += len(why.tie.causes)
        confirm_tie(case, order, given, why.tie)
    if why.kind == "set aside":
        assert why.doubted and not indices(why.doubted) & set(model.kept(given))
        assert entails_classically(case, indices(why.because), impossible)
    if why.kind == "outweighed" and len(case.premises) <= 5:
        normal = most_normal(case, "c", given)
        assert why.doubted
        assert any(indices(why.doubted) <= b and not indices(why.because) & b for b in normal)
    if why.kind == "nothing":
        assert not has_argument(case, query) and not has_argument(case, contrary)


def test_every_claim_is_true():
    kinds = Counter()
    cases = [*consistent_cases(range(40), atoms=4, premises=5), *map(Case, range(10))]
    for case in cases:
        for _ in range(5):
            (left, given), (right, goal) = case.formula(), case.formula(0)
            for system in SYSTEMS:
                reason = case.kb.ask(f"{left} => {right}", system).why()
                kinds[reason.kind] += 1
                confirm(case, system, (given, goal), reason, kinds)
    assert set(kinds) >= {"follows", "vacuous", "opposite", "tie", "set aside", "nothing"}


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 900), marks=pytest.mark.slow)])
def test_every_claim_is_true_where_exceptions_have_exceptions(seeds):
    seen = Counter()
    for case in [*map(NestedCase, seeds), *steered_cases(seeds[::2])]:
        for _ in range(4):
            (left, given), (right, goal) = case.instance(), case.literal()
            for system in ("z", "w", "lex"):
                reason = case.kb.ask(f"{left} => {right}", system).why()
                confirm(case, system, (given, goal), reason, seen)
    assert min(seen[kind] for kind in ("single", "joint", "count", "contraposition")) > 0


@pytest.mark.parametrize(
    ("name", "query", "system", "kind", "words"),
    [
        ("birds", "penguin => !fly", "w", "follows", "flight is overridden by grounded"),
        ("birds", "penguin => wings", "c", "follows", "wings  bird => wings >= 0.95"),
        ("birds", "penguin => fly", "lex", "opposite", "The opposite, !fly, follows from"),
        ("birds", "penguin => wings", "z", "set aside", "exception to flight, kind or grounded"),
        ("birds", "bird & red => fly", "p", "not assumed", "The base has no atom 'red'"),
        ("birds", "bird => fly & wings", "o", "not combined", "O will not assume"),
        ("birds", "penguin => fly", "qc", "vacuous", "vacuous"),
        ("birds", "fly => wings", "w", "nothing", "Nothing bears on it"),
        ("birds", "penguin => bird & wings", "z", "set aside", "Its part wings does not follow"),
        ("nixon", "quaker & republican => pacifist", "z", "tie", "ties with"),
    ],
)
def test_the_usual_examples(name, query, system, kind, words):
    reason = amplia.load(EXAMPLES / f"{name}.kb").ask(query, system).why()
    assert isinstance(reason, str) and reason.kind == kind and words in reason
    assert pickle.loads(pickle.dumps(reason)).kind == kind


def test_a_tie_further_up_is_found_among_others():
    kb = amplia.parse("x: a => m\ny: b => !m\nz: m => goal\nu: a => n\nv: b => !n")
    reason = kb.ask("a & b => goal", "w").why()
    assert reason.tied == ["x", "y"] and reason.explanation.supporting == ["x", "z"]


def test_an_argument_that_is_overridden_further_up():
    kb = amplia.parse("p -> b\nf: b => fly\ng: p => !fly\nt: fly => nests_high")
    reason = kb.ask("p => nests_high", "w").why()
    assert reason.kind == "overridden" and reason.overridden == {"f": ["g"]}


def test_a_conclusion_that_survives_either_way_out_of_a_tie():
    kb = amplia.parse(
        "d: q => dove\nh: r => hawk\ndove -> !hawk\ndove | hawk -> extreme\nq => calm"
    )
    reason = kb.ask("q & r => extreme", "w").why()
    assert "whichever gives way" in reason and not reason.overridden


def test_many_unrelated_ties_do_not_hide_that_nothing_bears_on_it():
    kb = amplia.parse("\n".join(f"a => x{i}\nb => !x{i}" for i in range(30)) + "\nc => d")
    assert kb.ask("a & b => d", "w").why().kind == "nothing"


def test_the_command_gives_labels_and_stops_at_its_limit():
    base = "one: a => b\ntwo: a => b & c\nthree: a => b & d"
    found = json.loads(
        run("why", "-", "a => b", "--all", "--limit", 2, "--json", stdin=base).stdout
    )
    assert len(found["justifications"]) == 2 and not found["complete"]
    assert found["used"] in found["justifications"] and found["verdict"] == "entailed"
    assert "It has 3 justifications" in run("why", "-", "a => b", "--all", stdin=base).stdout


def test_a_strict_query_is_told_by_its_exception():
    kb = amplia.parse("f: bird => fly\ng: fly => light")
    reason = kb.ask("bird -> fly", "w").why()
    assert reason.kind == "possible" and reason.json()["exceptional_by"] == ["f"]
    assert kb.ask("fly -> bird", "o").why().json()["exceptional_by"] == []
    assert not kb.ask("bird -> fly", "qc").why().overridden


def test_a_strict_rule_overrides_another_value():
    kb = amplia.parse("c in {x, y}\nusual: a => c = x\nalways: a & b -> c = y")
    assert kb.ask("a & b => c = y", "w").why().overridden == {"usual": ["always"]}


def test_a_rule_that_the_case_contradicts_is_not_laid_to_another():
    kb = amplia.parse("lent => !late\nlate -> lent\nlate => fined\nfined -> late")
    assert not kb.ask("late => fined", "w").why().overridden


@pytest.mark.parametrize("system", ["w", "lex", "c"])
@pytest.mark.parametrize(
    ("name", "query", "overridden"),
    [
        ("library", "atlas & teacher => lent", {"desk": ["field_trip"]}),
        ("library-attributes", "days_late = 90 & age = 9 => fined", {"lenient": ["lost"]}),
    ],
)
def test_an_exception_to_an_exception_is_what_prevails(name, query, overridden, system):
    assert amplia.load(EXAMPLES / f"{name}.kb").ask(query, system).why().overridden == overridden


NIXON = """
dove: quaker => pacifist
hawk: republican => !pacifist
rf: republican => football
fm: football => !antimil
pm: pacifist => antimil
"""


@pytest.mark.parametrize(
    ("base", "query", "system", "words"),
    [
        ("a1: a => x\nb1: b => x\nc1: c => !x", "a & b & c => x", "lex", "a1 and b1 together outn"),
        (NIXON, "quaker & republican => football", "w", "dove ties with hawk"),
        ("swede => blond & tall", "swede & !tall => blond", "w", "The case itself breaks rule 1"),
        (
            "adult => work\nstudent => adult\nstudent => !work\nadult & young => student",
            "adult => !young",
            "z",
            "Suppose young: then rule 1 gives work, rule 4 gives student and rule 3 gives !work",
        ),
    ],
)
def test_a_reason_names_the_real_cause(base, query, system, words):
    assert words in amplia.parse(base).ask(query, system).why()


def test_what_a_bolder_system_is_said_to_conclude_it_concludes():
    kb = amplia.parse("!a => b\na | b => (b -> a)\ntrue => a & !b")
    sides = ["true", "a", "!a", "b", "!b", "a & b", "a & !b", "!a & b", "!a & !b", "a xor b"]
    for case, goal in product(sides, sides[1:]):
        reason = kb.ask(f"{case} => {goal}", "c").why()
        if "W concludes it" in reason:
            assert kb.ask(f"{case} => {goal}", "w")
        if "W concludes the opposite" in reason:
            assert kb.ask(f"{case} => !({goal})", "w")
