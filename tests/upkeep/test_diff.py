"""`diff` against a listing of all cases."""

import json
import random
from itertools import product

import pytest
from cases import EXAMPLES
from commands import run

import amplia

FACTS = {"a": [False, True], "b": [False, True], "c": [False, True], "k": "pqr", "n": [0, 3, 5, 9]}
OUTPUTS = {"x": [False, True], "y": [False, True], "v": "stu"}
HEAD = ["k in {p, q, r}", "number n", "v in {s, t, u}", "input a, b, c, k, n"]
CONDITIONS = ["a", "!a", "b", "!b", "c", "k = p", "k != q", "n > 3", "n >= 3", "n < 9", "x", "!y"]
RESULTS = ["x", "!x", "y", "!y", "v = s", "v = t", "v = u", "v != s"]
WORLDS = [dict(zip(FACTS | OUTPUTS, w, strict=True)) for w in product(*(FACTS | OUTPUTS).values())]


def holds(text, world):
    """Whether a conjunction of literals and comparisons is true."""
    for part in text.split(" & "):
        name, *rest = part.split()
        if not rest:
            is_true = part == "true" or world[name.lstrip("!")] != name.startswith("!")
        elif rest[0] == "in":
            is_true = world[name] in "".join(rest[1:])
        else:
            value = int(rest[1]) if name == "n" else rest[1]
            sign = (world[name] > value) - (world[name] < value)
            signs = {"=": [0], "!=": [-1, 1], ">": [1], ">=": [0, 1], "<": [-1], "<=": [-1, 0]}
            is_true = sign in signs[rest[0]]
        if not is_true:
            return False
    return True


def outcomes(kb, rules):
    """For each complete case and output, its values and deciding rules in W's best worlds."""
    ranks = [kb.ranks[label] for label, *_ in rules]
    cases = {}
    for world in WORLDS:
        broken = [i for i, r in enumerate(rules) if holds(r[1], world) and not holds(r[3], world)]
        worlds = cases.setdefault(tuple(world[name] for name in FACTS), [])
        if all(ranks[index] is not None for index in broken):
            levels = sorted({*ranks} - {None}, reverse=True)
            worlds.append((world, [{i for i in broken if ranks[i] == level} for level in levels]))

    def beats(one, other):
        return next((a < b for a, b in zip(one, other, strict=True) if a != b), False)

    def deciding(world, name):
        about = (i for i, r in enumerate(rules) if r[3].lstrip("!")[0] == name)
        verified = [i for i in about if holds(f"{rules[i][1]} & {rules[i][3]}", world)]
        verified.sort(key=lambda index: -(99 if ranks[index] is None else ranks[index]))
        return rules[verified[0]][0] if verified else None

    found, deciders = {}, {}
    for case, worlds in cases.items():
        best = [w for w, own in worlds if not any(beats(other, own) for _, other in worlds)]
        found |= {(case, name): frozenset(world[name] for world in best) for name in OUTPUTS}
        deciders |= {(case, name): {deciding(world, name) for world in best} for name in OUTPUTS}
    return found, deciders


def random_rule(chance, label):
    condition = " & ".join(chance.sample(CONDITIONS, chance.choice([0, 1, 1, 2, 2]))) or "true"
    return label, condition, "->" if chance.random() < 0.1 else "=>", chance.choice(RESULTS)


def base_of(rules, *more):
    return amplia.KnowledgeBase([*HEAD, *("{}: {} {} {}".format(*rule) for rule in rules), *more])


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(300), marks=pytest.mark.slow)])
def test_it_finds_each_kind_of_change_that_a_listing_finds(seeds):
    seen = 0
    for seed in seeds:
        chance = random.Random(seed)
        rules = [random_rule(chance, f"r{index}") for index in range(8)]
        old_rules, new_rules = rules[: chance.choice([6, 7])], rules[chance.randrange(2) :]
        old, new = base_of(old_rules), base_of(new_rules)
        if seed % 3 == 0:
            try:
                new = base_of(new_rules, "prefer r{} > r{}".format(*chance.sample(range(1, 8), 2)))
            except amplia.InputError:
                continue
        (before, old_by), (after, new_by) = outcomes(old, old_rules), outcomes(new, new_rules)
        changes = old.diff(new)
        seen += len(changes)
        for name in OUTPUTS:
            confirm(name, [each for each in changes if each.about == name], before, after)
        for key in before:
            sides = before[key], after[key], old_by[key], new_by[key]
            if before[key] != after[key] and all(len(side) == 1 for side in sides):
                assert any(shows(each, key[1], *map(min, sides)) for each in changes), key
        ruled_out = {
            case: "impossible" if before[case, "x"] else "possible"
            for case, _ in before
            if bool(before[case, "x"]) != bool(after[case, "x"])
        }
        assert {each.after for each in changes if not each.about} == {*ruled_out.values()}
        for each in (each for each in changes if not each.about):
            strict = new if each.after == "impossible" else old
            assert strict.conclude(each.case).impossible or not strict.consistent
    assert seen > 50


def shows(change, name, before, after, old_rule, new_rule):
    """Whether a change is of these outcomes and deciding rules."""
    sides = (
        (change.before, before, change.rules_before, old_rule),
        (change.after, after, change.rules_after, new_rule),
    )
    return change.about == name and all(
        text and holds(text, {name: value}) and rule in (None, *rules)
        for text, value, rules, rule in sides
    )


def confirm(name, changes, before, after):
    def kind(values):
        return min(values) if len(values) == 1 else None

    def allowed(text):
        return frozenset(v for v in OUTPUTS[name] if text is None or holds(text, {name: v}))

    sizes = {}
    for case in (case for case, about in before if about == name):
        if all(pair := (before[case, name], after[case, name])) and pair[0] != pair[1]:
            sizes.setdefault(tuple(map(kind, pair)), []).append(sum(case[:3]))
    shown = {}
    for change in changes:
        pair = allowed(change.before), allowed(change.after)
        cases = [c for c, _ in before if holds(change.case, dict(zip(FACTS, c, strict=True)))]
        for outcome, side in zip(pair, (before, after), strict=True):
            assert {side[case, name] for case in cases} - {frozenset()} == {outcome}, change
        size = sum(part in "abc" for part in change.case.split(" & "))
        shown.setdefault(tuple(map(kind, pair)), []).append(size)
    assert {key: min(own) for key, own in shown.items()} == {k: min(s) for k, s in sizes.items()}


def test_each_deciding_rule_has_its_case():
    old = amplia.parse("usual: true => taxed\nbook: book => !taxed\nfood: food => !taxed")
    new = old.add("lux: luxury => taxed", "prefer lux > book, food")
    assert [(c.case, c.rules_before, c.rules_after) for c in old.diff(new)] == [
        ("book & luxury", ["book"], ["lux"]),
        ("food & luxury & !book", ["food"], ["lux"]),
    ]
    assert not old.diff(old.without("food").add("meal: food & food => !taxed"))


def test_new_names_values_and_thresholds():
    old = amplia.parse("item in {tea, cake}\nnumber size\ntrue => !taxed\nsize > 9 => taxed")
    new = amplia.parse(
        "item in {tea, cake, pie}\nnumber size\ndate sold\ntrue => !taxed\n"
        "late <-> sold >= 2021-01-01\nsize > 5 & late => taxed\nsize > 9 => taxed"
    )
    found = [(each.case, each.before, each.after) for each in old.diff(new, about="taxed")]
    assert found == [
        ("size > 5 & size <= 9 & sold >= 2021-01-01", "!taxed", "taxed"),
        ("item = pie", "impossible", "possible"),
    ]
    with pytest.raises(amplia.InputError, match="size is declared as different kinds"):
        old.diff(amplia.parse("size => taxed"))
    with pytest.raises(amplia.InputError, match="a case sets item"):
        old.diff(new, about="item")


def test_a_range_is_an_outcome_too():
    old = amplia.parse("number fee\nmember => (fee < 10)")
    (change,) = old.diff(amplia.parse("number fee\nmember => (fee < 5)"))
    assert (change.case, change.before, change.after) == ("member", "fee < 10", "fee < 5")


def test_one_case_in_very_many_is_found_among_new_definitions():
    facts = [f"f{index}" for index in range(40)]
    old = amplia.KnowledgeBase(["true => ok", *(f"{name} => ok" for name in facts)])
    definitions = [f"d{index} <-> !{name}" for index, name in enumerate(facts)]
    new = old.add(definitions, f"{' & '.join(f'!d{index}' for index in range(40))} => !ok")
    (change,) = old.diff(new, about="ok", timeout=60)
    assert change.case == " & ".join(facts)


def test_the_command(tmp_path):
    birds = EXAMPLES / "birds.kb"
    same = run("diff", birds, "-", stdin=birds.read_text())
    assert same.returncode == 0 and "No case changes" in same.stdout
    other = run("diff", birds, birds, "--without", "grounded", "--about", "fly", "--json")
    (found,) = json.loads(other.stdout)
    assert other.returncode == 1
    assert (found["case"], found["before"], found["after"]) == ("penguin", "!fly", "fly")
