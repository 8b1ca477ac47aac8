"""An answer carries what is needed to read it, in every format."""

import csv
import io
import json
from fractions import Fraction

import definitions
import pytest
from cases import EXAMPLES, Case, pigeonhole
from commands import run

import amplia
from amplia.logic.checker.table import SYSTEMS

PENGUINS = "bird => fly >= 0.9\npenguin -> bird\n"


def every_format(kb, query, system, **options):
    answers = kb.ask_all(query, system, **options)
    answer = answers[0]
    proof = answer.proof()
    texts = [repr(answer), repr(answers), answers.csv(), json.dumps(answer.json())]
    texts += answer._repr_html_(), answers._repr_html_(), kb.report([query], system)
    texts += proof.text(), proof.html(), proof.latex(), proof.dot(), answer.why()
    return [" ".join(text.replace("#", " ").replace("{,}", ",").split()) for text in texts]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "text",
    [
        PENGUINS + "penguin => fly [0, 0.1]",
        PENGUINS + "penguin => fly <= 0.1",
        PENGUINS + "P(fly | penguin) = 0.1",
        "(fly|bird)[0.9]\n(bird|penguin)[1]\n(fly|penguin)[0.1]",
    ],
)
def test_a_low_upper_limit_is_the_contrary_default(text, system):
    kb = amplia.parse(text)
    yes, no = kb.ask("penguin => !fly", system), kb.ask("penguin => fly", system)
    assert yes.entailed and yes.bound in (None, Fraction(9, 10))
    assert amplia.check(yes.certificate(), kb).entailed
    assert not no.entailed or no.vacuous
    assert any("is the default penguin => !fly" in note for note in yes.notes)
    assert "contrary" in kb.summary


@pytest.mark.parametrize("seed", range(25))
def test_verdicts_follow_the_numbers(seed):
    case = Case(seed, premises=0)
    limits = [Fraction(n, 10) for n in (0, 1, 4, 5, 6, 9, 10)]
    stated, lines = [], []
    for text, pair in case.queries(5):
        lower, upper = sorted(case.random.choices(limits, k=2))
        stated.append((pair, lower, upper))
        lines.append(f"{text} [{lower}, {upper}]")
    kb = amplia.parse("\n".join(lines))
    model = definitions.Model(definitions.defaults_of(stated, case.size)[0], case.size)
    assert list(kb.ranks.values()) == model.ranks
    for text, pair in case.queries(6):
        for system in ("z", "qc", "w", "lex"):
            answer = kb.ask(text, system)
            assert answer.entailed == model.entails(system, pair)
            assert answer.vacuous == model.entails(system, (pair[0], 0))
            assert amplia.check(answer.certificate(), kb).bound == answer.bound


@pytest.mark.parametrize("statement", ["a => b [1/2]", "P(b | a) >= 0.3", "P(b) = 0.9"])
def test_other_numbers_make_no_default_and_still_constrain(statement):
    kb = amplia.parse(statement)
    assert not any(kb.ask_all(["a => b", "a => !b", "true => b"], "all"))
    assert kb.bounds("true => b" if "(b)" in statement else "a => b").lower > 0
    assert "no default" in kb.summary and "no default" in kb.ask("a => b").notes[-1]


@pytest.mark.parametrize("system", [name for name in SYSTEMS if name != "o"])
def test_a_vacuous_yes_says_so_and_names_its_cause(system):
    kb = amplia.parse("one: a => b >= 0.9\nidle: c => d\ntwo: a => !b >= 0.9")
    answer = kb.ask("a => c", system)
    assert answer.vacuous and answer.ruled_out_by == ["one", "two"]
    for text in every_format(kb, "a => c", system):
        assert "vacuous" in text and "one, two" in text
    assert not kb.ask("c => d", system).vacuous


def test_a_vacuous_bound_is_not_called_guaranteed():
    kb = amplia.load(EXAMPLES / "library.kb")
    answers = kb.ask_all("film & book => lent", "o,p")
    assert all(answer.vacuous for answer in answers)
    assert "guaranteed" not in repr(answers) + answers[1].proof().text()


def test_a_strict_query_is_vacuous_only_if_its_own_antecedent_is_impossible():
    kb = amplia.parse("a -> b\nc -> false")
    assert [kb.ask(query).vacuous for query in ("a -> b", "c -> b")] == [False, True]


def test_an_unknown_atom_is_named():
    for text in every_format(amplia.load(EXAMPLES / "birds.kb"), "brid => fly", "z"):
        assert "has no atom" in text


def test_table_and_proof_agree_on_what_a_bound_is_worth():
    kb = amplia.load(EXAMPLES / "birds.kb")
    sure, unsure = kb.ask_all(["bird => fly", "bird & red => fly"], "z", tight=True)
    assert sure.guaranteed and "is guaranteed" in sure.proof().text()
    assert not unsure.guaranteed and "rests on assumptions" in unsure.proof().text()


@pytest.mark.parametrize("tight", [[], ["--tight"]])
@pytest.mark.parametrize("lower", ["1", "0.999"])
def test_an_estimate_lies_in_the_tight_interval(lower, tight):
    base = f"a => b >= {lower}\nP(!b) >= 0.5"
    done = run("ask", "-", "!b => !a", "-s", "z", "--estimate", "--json", *tight, stdin=base)
    assert json.loads(done.stdout)[0]["estimate"] >= amplia.parse(base).bounds("!b => !a").lower > 0


def test_what_the_time_limit_cut_off_is_unknown():
    kb = amplia.parse(pigeonhole(13))
    answers = kb.ask_all(["bird => fly", "hard => false"], "z", tight=True, maxent=True, timeout=1)
    assert repr(answers).splitlines()[2].split()[-3:] == ["unknown"] * 3
    for row in csv.DictReader(io.StringIO(answers.csv())):
        assert row["tight_lower"] == row["tight_upper"] == row["maxent"] == "unknown"


def test_a_base_that_awaits_its_numbers_answers_nothing():
    kb = amplia.parse("p => q [$major]")
    for use in (kb.ask, kb.bounds, kb.maxent):
        with pytest.raises(amplia.InputError, match="--rows"):
            use("p => q")
