"""Postulates, both ways: each counterexample refutes, and nothing real is called impossible."""

import csv
import io
import json
import shutil
import subprocess
from collections import Counter
from itertools import product

import definitions
import pytest
from cases import Case, consistent_cases
from commands import run

import amplia
from amplia.logic.language.formula import TruthTable, conj
from amplia.logic.postulates import counterexamples, synthesis
from amplia.logic.postulates.decision import NoNormalWorld

SYSTEMS = ("o", "p", "z", "qc", "w", "lex", "c")
HOLDS_IN = {
    "o p z qc w lex c": ["reflexivity", "left logical equivalence", "right weakening"],
    "p z qc w lex c": ["cut", "cautious monotony", "and", "or", "loop"],
    "z qc w lex c": ["weak rational monotony", "rational contraposition"],
    "z qc lex": ["negation rationality", "disjunctive rationality", "rational monotony"],
    "qc": ["monotony", "transitivity", "contraposition"],
    "": ["conditional excluded middle"],
}
STANDARD = {name: systems.split() for systems, names in HOLDS_IN.items() for name in names}


def refutes(found):
    """By the definitions where they can be enumerated, and otherwise by the checker."""
    stated, kb = found.postulate, amplia.parse(found.counterexample())
    wanted = [True] * len(stated.premises) + [False] * len(stated.rejected)
    atoms = sorted({*kb.atoms, *stated.atoms})
    if found.system not in ("z", "qc", "w", "lex") or len(atoms) > 8:
        return [amplia.check(a.certificate(), found.base).entailed for a in found.answers] == wanted
    table = TruthTable.of_atoms(atoms)
    model = definitions.Model(
        [tuple(map(table.__getitem__, s.conditional.sides)) for s in kb.statements], 2 ** len(atoms)
    )
    asked = (tuple(map(table.__getitem__, c.sides)) for c in (*stated.premises, *stated.rejected))
    return [model.entails(found.system, query) for query in asked] == wanted


def test_the_table_is_the_known_one():
    rows = amplia.postulate_table().records()
    assert {row["postulate"]: [s for s in SYSTEMS if row[s]] for row in rows} == STANDARD


@pytest.mark.parametrize("name", STANDARD)
def test_a_standard_counterexample_is_small_and_certified(name):
    verdicts = amplia.postulate(name, system="all")
    assert [found.system for found in verdicts if found] == STANDARD[name]
    for found in verdicts:
        assert (found.base is None) == found.holds
        if not found:
            assert len(found.base.statements) <= 3 and set(found.base.atoms) <= set("abc")
            assert refutes(found)
            for answer in found.answers:
                assert amplia.check(answer.certificate(), found.base).entailed == answer.entailed
    assert max(map(len, str(verdicts).splitlines())) <= 100


def patterns(seeds, **shape):
    """What real bases give and do not give, which no system can call impossible."""
    for case in consistent_cases(seeds, **shape):
        queries = [text for text, _ in case.queries(7)] + case.text.splitlines()[:2]
        queries = [text.split(" >=")[0] for text in queries]
        for system in SYSTEMS:
            given = [text for text in queries if case.kb.ask(text, system)]
            if denied := [text for text in queries if text not in given]:
                yield amplia.postulate(given, denied[-1], denied[:-1], system)


@pytest.mark.parametrize("is_general", [False, True])
@pytest.mark.parametrize("count", [8, pytest.param(150, marks=pytest.mark.slow)])
def test_what_a_real_base_does_is_possible_and_its_counterexample_refutes(
    count, is_general, monkeypatch
):
    if is_general:
        monkeypatch.setattr(synthesis, "MOST_ATOMS", 0)
        monkeypatch.setattr(counterexamples, "_MOST_TEXTBOOK_BASES", 1)
        monkeypatch.setattr(counterexamples, "_MOST_CUTS_TRIED", 30)
    for found in patterns(range(count), atoms=3, premises=4):
        assert not found.holds and (found.system == "o" or refutes(found))


@pytest.mark.parametrize("system", ["z", "lex", "w", "c"])
@pytest.mark.parametrize("cuts", [0, pytest.param(1500, marks=pytest.mark.slow)])
def test_the_general_construction_refutes_before_and_after_it_is_cut(system, cuts, monkeypatch):
    monkeypatch.setattr(synthesis, "MOST_ATOMS", 0)
    monkeypatch.setattr(counterexamples, "_MOST_TEXTBOOK_BASES", 0)
    monkeypatch.setattr(counterexamples, "_MOST_CUTS_TRIED", cuts)
    for name in (name for name, systems in STANDARD.items() if system not in systems):
        found = amplia.postulate(name, system=system)
        assert refutes(found) and (not cuts or len(found.base.statements) <= 6)


def random_postulates(count):
    """Over two atoms, with conditionals that can be verified and can be falsified."""
    for seed in range(count):
        case = Case(seed, 2, 0)
        drawn = [(text, (a, b)) for text, (a, b) in case.queries(60) if a & b and a & ~b]
        yield drawn[: seed % 2 + 1], drawn[2 : seed % 3 + 4]


def decided(given, denied, system):
    texts = [text for text, _ in denied]
    return amplia.postulate([text for text, _ in given], texts[-1], texts[:-1], system)


def test_z_and_lex_obey_just_what_every_ranked_model_obeys():
    def accepts(ranks, pair):
        worlds = [w for w in range(4) if pair[0] >> w & 1 and ranks[w] is not None]
        least = min((ranks[w] for w in worlds), default=0)
        return all(pair[1] >> w & 1 for w in worlds if ranks[w] == least)

    models, seen = list(product([0, 1, 2, 3, None], repeat=4)), Counter()
    for given, denied in random_postulates(150):
        fails = any(
            all(accepts(ranks, pair) for _, pair in given)
            and not any(accepts(ranks, pair) for _, pair in denied)
            for ranks in models
        )
        for found in decided(given, denied, "z,lex"):
            assert found.holds != fails and (found.holds or refutes(found))
            seen[type(found.decision).__name__] += 1
    assert len(seen) == 3 and min(seen.values()) >= 6


def test_each_step_of_an_argument_is_true():
    seen = Counter()
    for given, denied in random_postulates(200):
        for found in decided(given, denied, "z,w"):
            if isinstance(argument := found.decision, NoNormalWorld):
                table, rank = TruthTable.of_atoms(["x0", "x1"]), argument.rank
                left = table[conj(*(s.conditional.material for s in rank.accepted))]
                for conditional in rank.excluded:
                    assert conditional in found.postulate.rejected
                    assert not left & table[conditional.falsified]
                    left &= ~table[conditional.antecedent]
                assert not left & (covered := table[argument.case])
                # The lowest of these worlds are most normal for every antecedent that is used.
                used = [*rank.rejected, *(s.conditional for s in rank.accepted)]
                assert not any(table[each.antecedent] & ~covered for each in used)
                assert found.system == "z" or covered == 15
                seen[found.system] += 1
    assert min(seen["z"], seen["w"]) >= 5


def test_attributes_strict_premises_and_numbers():
    lines = ["number age", "age >= 65 => retired >= 0.9", "retired -> pension"]
    assert amplia.postulate(lines, "age >= 65 => pension & (age > 18)", system="o").holds
    for found in amplia.postulate(lines, "age >= 70 => pension", system="p,z,w,c"):
        assert not found.holds and found.counterexample().count("number age") == 1
        assert [a.entailed for a in found.answers] == [True, True, False]
    assert str(amplia.postulate("a => b strength 2", "b => a", system="z").base) == "a => b\n"
    assert amplia.postulate("P(b | a) <= 0.1", "a => !b").holds
    with pytest.raises(amplia.InputError, match="premise 2 is no default"):
        amplia.postulate(["a => b", "a => c [0.5]"], "a & c => b")


def test_a_new_atom_takes_no_name_that_is_in_use(monkeypatch):
    monkeypatch.setattr(synthesis, "MOST_ATOMS", 0)
    assert refutes(amplia.postulate("X => z", "X & y => z", "X => !y", "w"))


@pytest.mark.parametrize("name", ["Rational-Monotonicity", "rational_monotony", " RM "])
def test_a_name_as_people_write_it(name):
    assert amplia.postulate(name, system="lex").holds


def test_what_is_refused():
    with pytest.raises(amplia.InputError, match="the nearest name is 'transitivity'"):
        amplia.postulate("transitivty")
    with pytest.raises(amplia.InputError, match="give the postulate's conclusion"):
        amplia.postulate(["a => b"])
    with pytest.raises(amplia.InputError, match="at most 200 conditionals"):
        amplia.postulate([f"a => b{n}" for n in range(200)], "a => c")


def test_a_counterexample_from_the_command_line_goes_to_prove_and_check(tmp_path):
    rule = ("rule", "a => c", "--unless", "a => !b", "--gives", "a & b => c")
    done = run(*rule, "--system", "c", "-o", tmp_path / "rm.kb", "--json")
    ((row),) = json.loads(done.stdout)
    assert not row["holds"] and (tmp_path / "rm.kb").read_text() == row["base"]
    kb = amplia.load(tmp_path / "rm.kb")
    assert [bool(kb.ask(q, "c")) for q in ("a => c", "a => !b", "a & b => c")] == [
        True,
        False,
        False,
    ]
    done = run(*rule, "-o", tmp_path / "rm.kb")
    assert (done.returncode, done.stdout) == (2, "") and "name one system" in done.stderr


def test_the_table_on_the_command_line():
    done = run("rule", "--table", "--system", "z,w", "--csv", "-")
    rows = {row["postulate"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
    assert list(rows["rational monotony"].values())[1:] == [
        "a => c",
        "a => !b",
        "a & b => c",
        "True",
        "False",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")
def test_the_table_and_the_arguments_fit_a_page_of_latex(tmp_path):
    parts = (amplia.postulate(name, system="all").latex(fragment=True) for name in ("rm", "and"))
    text = (
        amplia.postulate_table()
        .latex()
        .replace("\\end{document}", "\n".join(["", *parts, "\\end{document}"]))
    )
    (tmp_path / "table.tex").write_text(text)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "table.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert "Overfull" not in (tmp_path / "table.log").read_text(errors="replace")
