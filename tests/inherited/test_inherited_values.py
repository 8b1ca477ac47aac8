"""Known inherited intervals, and bases that are too large for the plain definition."""

import random
from fractions import Fraction
from itertools import permutations, product

import pytest
from cases import EXAMPLES, ROOT

import amplia
from amplia.logic import limits
from amplia.probability.inherited.case import TooManyChoices, inheritance_of
from amplia.probability.inherited.certificate import inherited_certificate
from amplia.probability.inherited.choices import Choices
from amplia.probability.inherited.order import Order

DATA = ROOT.parent / "shared" / "data"
BIRDS = (EXAMPLES / "birds.kb").read_text()
CHAIN = "a => b >= 0.9\nb => c >= 0.8\nc => d >= 0.9"
MAGPIE = "magpie -> bird\nbird => chirp [0.7, 0.8]\nmagpie => chirp [0, 0.99]"
PENGUIN = "penguin -> bird\nP(fly | bird) = 0.9\nP(fly | penguin) = 0.5"
CLASSES = "P(p) = 0.2\nP(p | q) = 0.9\nP(p | r) = 0.6"
TEST = "P(t | d) = 0.99\nP(t | !d) = 0.05"
DISEASE = f"P(d) = 0.001\n{TEST}"


def inherited(kb, query):
    query = kb.query(query).conditional
    case = inheritance_of(kb.reasoner_for(*query.sides), query.antecedent)
    assert case.is_possible
    return case.interval(query.consequent)


def ends(kb, query):
    found = inherited(kb, query)
    return found.lower, found.upper


def outside(name):
    if not (DATA / name).exists():
        pytest.skip("the outside data is absent")
    return amplia.load(DATA / name)


@pytest.mark.parametrize(
    ("text", "query", "lower", "upper"),
    [
        (BIRDS, "penguin => wings", "0.9405", "1"),
        (BIRDS, "bird & red => fly", "0.9", "1"),
        (BIRDS, "penguin & red => fly", "0", "0.01"),
        (BIRDS, "!fly => bird", "0", "1"),
        (CHAIN, "a => c", "0.72", "1"),
        (CHAIN, "a => d", "0.648", "1"),
        (CHAIN, "a & c => b", "36/41", "1"),
        (MAGPIE, "magpie => chirp", "0.7", "0.8"),
        (PENGUIN, "penguin & red => fly", "1/2", "1/2"),
        (CLASSES, "q & r => p", "0.6", "0.9"),
        (CLASSES, "q & x => p", "0.9", "0.9"),
        (DISEASE, "t & red => d", "11/566", "11/566"),
        (DISEASE, "red => d", "0.001", "0.001"),
        (f"{DISEASE}\nP(u | d) = 0.9\nP(u | !d) = 0.1", "t & u => d", "33/218", "33/218"),
        (TEST, "t => d", "0", "1"),
        ("coin => heads >= 0.4\ncoin => !heads >= 0.4", "coin & red => heads", "0.4", "0.6"),
    ],
)
def test_known_intervals_come_out_and_are_confirmed(text, query, lower, upper):
    kb = amplia.parse(text)
    found = inherited(kb, query)
    claim = amplia.check(inherited_certificate(found), kb)
    assert (found.lower, found.upper) == (Fraction(lower), Fraction(upper))
    assert (claim.lower, claim.upper) == (found.lower, found.upper)


def test_triage_sets_four_rules_aside_and_says_by_which():
    kb = outside("triage.kb")
    expected = {"admit": "0.931", "monitor": "0.9405", "!penicillin": "0.9801", "!icu": "0.85"}
    for asked, lower in expected.items():
        found = inherited(kb, f"sepsis & allergic => {asked}")
        assert (found.lower, found.upper, found.tied) == (Fraction(lower), 1, [])
    rivals = [kb.base.labels([rule, *found.rivals(rule)]) for rule in found.set_aside]
    assert rivals == [["base", "sep"], ["asp", "aspall"], ["noab", "sepab"], ["pen", "penall"]]


def test_a_strict_statement_is_named_where_it_alone_sets_a_rule_aside():
    kb = amplia.parse("a => b & x >= 0.9\nc -> !b | !x\nx -> f")
    found = inherited(kb, "a & c => f")
    assert (found.set_aside, found.rivals(0)) == ([0], [1])


def test_a_rule_that_cannot_apply_is_not_called_set_aside():
    kb = amplia.parse("c -> !a | !b\na & b => f >= 0.9\na => f >= 0.8")
    assert inherited(kb, "c => f").set_aside == []


def posterior(tables, given, asked):
    """`tables` has, for each variable, its parents and its probability under their values."""
    masses = [0, 0]
    for values in product([False, True], repeat=len(tables)):
        world, mass = dict(zip(tables, values, strict=True)), 1
        for name, (parents, table) in tables.items():
            p = table[tuple(world[parent] for parent in parents)]
            mass *= p if world[name] else 1 - p
        masses[world[asked]] += mass * all(world[name] == value for name, value in given.items())
    return masses[1] / sum(masses)


def hold_posteriors(kb, tables, spelled, chance, queries):
    """Gives how many intervals are a single point."""
    points = 0
    for _ in range(queries):
        asked, *known = chance.sample(sorted(tables), chance.randint(2, 4))
        given = {name: chance.random() < 0.5 for name in known if name != "either"}
        case = " & ".join(spelled(*each) for each in given.items()) or "true"
        lower, upper = ends(kb, f"{case} => {spelled(asked, True)}")
        assert lower <= posterior(tables, given, asked) <= upper
        points += lower == upper
    return points


def test_the_interval_holds_the_posterior_of_a_network():
    chance, points = random.Random(0), 0

    def spelled(name, value):
        return name if value else f"!{name}"

    for _ in range(6):
        tables, lines = {}, []
        for name in "abcde":
            parents, table = (
                chance.sample(sorted(tables), min(len(tables), chance.randint(0, 2))),
                {},
            )
            for values in product([False, True], repeat=len(parents)):
                table[values] = Fraction(chance.randint(1, 19), 20)
                condition = " & ".join(map(spelled, parents, values))
                lines.append(f"P({name}{' | ' * bool(parents)}{condition}) = {table[values]}")
            tables[name] = parents, table
        points += hold_posteriors(amplia.parse("\n".join(lines)), tables, spelled, chance, 4)
    assert points > 12


def test_the_interval_holds_the_posterior_of_asia():
    kb, tables = outside("networks/asia.kb"), {}
    for statement in kb.base.statements:
        if not statement.strict and "yes" in str(statement.conditional.consequent):
            tests = [t.split(" = ") for t in str(statement.conditional.antecedent).split(" & ")]
            tests = [test for test in tests if test != ["true"]]
            name = str(statement.conditional.consequent).split()[0]
            table = tables.setdefault(name, ([parent for parent, _ in tests], {}))[1]
            table[tuple("yes" in value for _, value in tests)] = statement.lower

    def spelled(name, value):
        return f'{name} = "{"yes" if value else "no"}"'

    assert len(tables) == 8
    assert hold_posteriors(kb, tables, spelled, random.Random(0), 8) > 2


@pytest.mark.parametrize("link", [">= 0.99", "[0.97, 0.99]"])
def test_long_fractions_stay_exact_along_a_chain(link):
    kb = amplia.parse("\n".join(f"x{i} => x{i + 1} {link}" for i in range(45)))
    found = inherited(kb, "x0 => x45")
    assert found.lower == kb.base.statements[0].lower ** 45
    assert found.assumed == list(range(1, 45))
    assert amplia.check(inherited_certificate(found), kb).upper == found.upper


def test_a_chain_whose_links_bend_is_solved_link_by_link():
    links = (f"x{i} => x{i + 1} >= 0.99\nx{i + 1} => y{i} >= 0.97" for i in range(40))
    bend = "x40 => p >= 0.9\nx40 => q >= 0.9\ntrue => !p | !q >= 0.4"
    kb = amplia.parse("\n".join([*links, bend]))
    for asked in ("x40", "p", "p & q"):
        found = inherited(kb, f"x0 => {asked}")
        assert amplia.check(inherited_certificate(found), kb).lower == found.lower > 0


TIES = {
    "limits": "q => p{0} >= 0.9\nr => !p{0} >= 0.8",
    "points": "P(p{0} | q) = 0.9\nP(p{0} | r) = 0.2",
}


def tied(kind, count):
    lines = [*map(TIES[kind].format, range(count)), "n => q >= 0.99\nn => r >= 0.99"]
    return amplia.parse("\n".join(lines))


@pytest.mark.parametrize(
    ("kind", "case"), [("limits", "q & r"), ("limits", "n"), ("points", "q & r")]
)
def test_only_the_ties_that_bear_on_a_query_count(kind, case):
    found = inherited(tied(kind, 10), f"{case} => p3")
    assert (found.lower, found.upper) == ends(tied(kind, 1), f"{case} => p0")
    assert (found.tied, len(found.ends_by_choice)) == ([6, 7], 2)


def test_too_many_choices_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "INHERITED_CHOICES", 8)
    kb = tied("limits", 40)
    assert len(inherited(kb, "q & r => p0 & p1 & p2").ends_by_choice) == 8
    for count in (4, 40):
        with pytest.raises(TooManyChoices, match=f"ties among {2 * count} rules .1, 2, 3.*than 8"):
            inherited(kb, f"q & r => {' & '.join(f'p{i}' for i in range(count))}")


NIXON = "dove: q => p >= 0.9{}\nhawk: r => !p >= 0.8\n{}"


@pytest.mark.parametrize(
    ("strength", "more", "lower", "upper"),
    [
        ("", "", "0", "1"),
        ("", "prefer dove > hawk", "0.9", "1"),
        ("", "prefer hawk > dove", "0", "0.2"),
        (" strength 2", "", "0.9", "1"),
        (" strength 5", "both: q & r & x => !p >= 0.7", "0", "0.2"),
        ("", "via: s => t\nq -> s\nprefer via > hawk", "0.9", "1"),
    ],
)
def test_preferences_and_strengths_add_to_the_order(strength, more, lower, upper):
    kb = amplia.parse(NIXON.format(strength, more))
    assert ends(kb, "q & r & x & y => p") == (Fraction(lower), Fraction(upper))


def test_a_preference_against_specificity_leaves_a_strict_partial_order():
    text = "a: x => p [0.9]\nb: y => p [0.8]\nc: z => p [0.7]\nd: w => v\nz -> y\ny -> x\nx -> w"
    kb = amplia.parse(f"{text}\nprefer a > c")
    order = {pair for pair in product(range(4), repeat=2) if Order(kb.reasoner).precedes(*pair)}
    assert order == {(0, 2), (0, 3), (1, 3), (2, 3)}


def check_choices(rules, conflicts, order):
    outcomes = set()
    for turns in permutations(rules):
        if all(turns.index(a) < turns.index(b) for a, b in order):
            kept = set()
            for rule in turns:
                kept |= set() if any(c <= kept | {rule} for c in conflicts) else {rule}
            outcomes.add(frozenset(rules) - kept)
    choices = Choices(conflicts, lambda *pair: pair in order, 100)
    assert {each.union(choices.dropped) for each in choices.among(choices.tied)} == outcomes
    return choices, outcomes


@pytest.mark.parametrize("seed", range(4))
def test_choices_are_the_outcomes_of_all_orders(seed):
    chance, rules = random.Random(seed), range(6)
    for _ in range(25):
        sizes = chance.choices([1, 2, 2, 2, 2, 3, 3], k=chance.randint(2, 10))
        conflicts = {frozenset(chance.sample(rules, size)) for size in sizes}
        order = {(a, b) for a in rules for b in rules if a < b and chance.random() < 0.2}
        for middle, a, b in product(rules, repeat=3):
            order |= {(a, b)} if {(a, middle), (middle, b)} <= order else set()
        choices, outcomes = check_choices(rules, conflicts, order)
        some = frozenset(rule for rule in choices.tied if chance.random() < 0.5)
        assert set(choices.among(some)) == {each & some for each in outcomes}


def test_a_rule_that_waits_for_a_tie_does_not_explain_it():
    pairs = [{3, 7}, {2, 6}, {1, 3}, {3, 6}, {2, 3}, {2, 4}, {6, 7}, {1, 7}]
    order = {(3, 1), (4, 1), (7, 2), (4, 3), (4, 6), (7, 6)}
    with amplia.time_limit(10):
        check_choices([1, 2, 3, 4, 6, 7], set(map(frozenset, pairs)), order)


def test_two_ties_cannot_both_go_against_an_order_that_links_them():
    choices = Choices(map(frozenset, [{0, 1}, {2, 3}]), lambda *pair: pair in {(0, 3), (2, 1)}, 9)
    assert sorted(map(sorted, choices.among(choices.tied))) == [[0, 3], [1, 2], [1, 3]]
