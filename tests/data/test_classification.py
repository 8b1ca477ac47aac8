"""Rows as cases of a base, and predictions held to asking about each row by itself."""

import itertools
import json
import random

import numpy as np
import pandas
import pytest
from cases import EXAMPLES
from commands import run

import amplia
from amplia.api.data.cases import Cases
from amplia.api.data.observed import observe
from amplia.logic.language.formula import TruthTable, atoms_of

KB = amplia.parse("""
    colour in {red, "dark green", 2}
    number age
    kind in {x, y, z}
    age >= 18 & age <= 65 & is_member => kind = y
    age = 30 => kind = z
""")


def given(**cells):
    return str(Cases(KB.base, [cells]).given(0))


def test_cells_become_the_bases_own_literals():
    assert given(COLOUR=" Dark  Green") == 'colour = "dark green"'
    assert given(colour="2.0", **{"Is member": "No"}) == "colour = 2 & !is_member"
    assert given(colour="?", age="NA", is_member="") == "true"
    assert given(age=17.5) == "age = 17.5"
    cases = Cases(KB.base, {"age": [17.5, 18, 30, 65, 66]})
    assert [str(cases.cell(row)) for row in range(5)] == [
        "age < 18",
        "age >= 18 & age < 30",
        "age >= 30 & age <= 30",
        "age > 30 & age <= 65",
        "age > 65",
    ]


def test_what_is_not_understood_is_named():
    cases = Cases(KB.base, {"colour": ["rad", "rad", "red"], "name": list("abc")})
    assert str(cases.given(0)) == "true"
    assert cases.notes == [
        "colour has no value 'rad' (nearest: red); it was taken as unknown in 2 rows",
        "columns that the base does not mention: name",
    ]
    for cells, message in [
        ({"age": "old"}, "'old' is not a number"),
        ({"is_member": "maybe"}, "yes or no"),
        ({"height": 1}, "no column is named after"),
        ({"age": 1, "Age": 2}, "two columns"),
    ]:
        with pytest.raises(amplia.InputError, match=message):
            given(**cells)


def test_a_code_is_not_mistaken_for_a_truth_value():
    base = amplia.parse("odor in {a, n}\nvote in {n, y}").base
    assert str(Cases(base, [{"odor": "f", "vote": True}]).given(0)) == "vote = y"


def test_predictions_are_spelt_as_in_the_table():
    kb = amplia.parse("grade in {1, 2}\na => grade = 2\n!a => grade = 1\na => b\n!a => !b")
    frame = pandas.DataFrame({"a": [True, False, None], "Grade": [1, 1, 2], "b": list("YNN")})
    found = kb.classify(frame.drop(columns="b"), "grade")
    assert (found, found.accuracy) == (["2", "1", None], 1 / 3)
    assert found.notes == ["no value of grade follows in 1 row"] and found.answer(2) is None
    assert kb.classify(frame[["a"]], "grade") == ["2", "1", None]
    assert kb.classify(frame[["a", "b"]], "b") == ["Y", "N", None]


def test_an_impossible_row_gets_no_value():
    found = amplia.parse("a -> b\na => c").classify({"a": [1, 1], "b": [0, 1]}, "c")
    assert (found, found.notes) == ([None, "yes"], ["the base rules out 1 row as impossible"])
    with pytest.raises(amplia.InputError, match="age is a number"):
        KB.classify([{"colour": "red"}], "age")


CELLS = {"a": [0, 1, None], "b": [0, 1, None], "c": ["u", "v", "w", None], "n": [1, 2, 3, None]}
ROWS = [dict(zip(CELLS, row, strict=True)) for row in itertools.product(*CELLS.values())]
LITERALS = ["a", "!a", "b", "!b", "c = u", "c != v", "(n >= 2)", "(n = 2)", "(n > 2)", "hidden"]


def case_text(row):
    known = [
        f"{name} = {cell}" if name in "cn" else name if cell else f"!{name}"
        for name, cell in row.items()
        if cell is not None
    ]
    return " & ".join(known) or "true"


def random_base(lot):
    def formula(pool):
        connective = lot.choice([" & ", " | ", " -> ", " <-> "])
        return f"({connective.join(lot.sample(pool, lot.randint(1, 2)))})"

    results = ["k = x", "k = y", "k != z"] * 3 + LITERALS
    rules = [f"{formula(LITERALS)} => {formula(results)}" for _ in range(5)]
    declared = ["c in {u, v, w}", "number n", "k in {x, y, z}", "a | b | hidden"]
    return amplia.parse("\n".join(declared + rules))


@pytest.mark.parametrize(("seed", "system"), list(enumerate(["w", "z", "lex", "p"] * 3)))
def test_grouped_rows_get_the_answers_of_single_rows(seed, system):
    kb = random_base(random.Random(seed))
    for row, found in zip(ROWS, kb.classify(ROWS, "k", system), strict=True):
        case = case_text(row)
        following = [value for value in "xyz" if kb.ask(f"{case} => k = {value}", system)]
        assert found == (following[0] if len(following) == 1 else None)


@pytest.mark.parametrize("seed", range(4))
def test_what_a_row_shows_holds_however_its_gaps_are_filled(seed):
    base = random_base(random.Random(seed)).base
    cases = Cases(base, ROWS)
    observed, worlds = observe(cases), TruthTable.of_atoms(base.atoms)
    possible = worlds.everywhere
    for attribute in base.attributes.values():
        possible &= worlds[attribute.constraint]
    for statement, (row, cells) in itertools.product(base.statements[4:], enumerate(ROWS)):
        formula = statement.conditional.antecedent
        fillings = possible & worlds[cases.cell(row)]
        true, false = (rows >> row & 1 for rows in observed[formula])
        assert not (true and fillings & ~worlds[formula]) and not (
            false and fillings & worlds[formula]
        )
        if None not in cells.values() and "hidden" not in atoms_of([formula]):
            assert true != false


def test_a_number_in_a_row_says_more_than_its_cell():
    kb = amplia.parse("number age\nage >= 65 => retired >= 0.8\nage = 30 => !retired >= 0.9")
    assert kb.classify({"age": [66, 30]}, "retired", "p") == [None, "no"]
    assert not kb.conclude_cases({"age": [66]})[0][0].guaranteed
    assert str(kb.classify({"age": [66]}, "retired").answer(0).query) == "age = 66 => retired"


def test_an_empty_row_is_a_case_with_a_number():
    text = "bird,penguin\nTrue,False\n,\nTrue,True\n"
    done = run(
        "conclude", EXAMPLES / "birds.kb", "--cases", "-", "--about", "fly", "--json", stdin=text
    )
    found = [(case["row"], case["value"]) for case in json.loads(done.stdout)["cases"]]
    assert found == [(1, "yes"), (2, None), (3, "no")]


def test_dates_and_units_in_cases(tmp_path):
    kb = amplia.parse(
        "date sold\nnumber size  # in mm\nnumber age\n"
        "true => !taxed\nsold > 2020-12-31 & size >= 20 => taxed"
    )
    table = {
        "sold": ["31/12/2020", "01/01/2021", "2021-01-01 08:00"],
        "size": ["20 mm", "20mm", "19 mm"],
    }
    found = kb.classify(table, "taxed")
    assert found == ["no", "yes", "no"] and "sold = 2021-01-01" in str(found.answer(1).query)
    assert "taken to be in years" in kb.classify({"age": ["9 years"]}, "taxed").notes[0]
    for cells, cause in [
        ({"size": ["2 cm"]}, "size is in mm in the base"),
        ({"sold": ["soon"]}, "not a date"),
    ]:
        with pytest.raises(amplia.InputError, match=cause):
            kb.classify(cells, "taxed")
    pandas.DataFrame(table).to_excel(tmp_path / "t.xlsx", sheet_name="Sales")
    assert kb.classify(tmp_path / "t.xlsx", "taxed", sheet="sales") == found


def test_estimates_are_calibrated_on_new_rows_and_lapse_when_a_rule_is_edited():
    def sample(size, lot):
        x, c = lot.integers(0, 100, size), lot.choice(list("uvw"), size)
        chance = np.where(x < 40, 0.05, np.where(c == "u", 0.3, 0.85))
        return {"x": x, "c": c, "k": np.where(lot.random(size) < chance, 'a "b"; c', "1,5 + 2")}

    lot = np.random.default_rng(0)
    text, new = str(amplia.learn(sample(2000, lot), "k")), sample(4000, lot)
    found = amplia.parse(text).classify(new, "k")
    rights = pandas.Series(map(found.is_right, range(4000))).groupby(found.probabilities).mean()
    assert len(rights) > 1 and rights.index.tolist() == pytest.approx(rights.tolist(), abs=0.035)
    edited = amplia.parse(text.replace("x >= 40", "x >= 70")).classify(new, "k")
    assert set(edited.probabilities) == {None} and "were changed" in edited.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_rows_that_the_numbers_may_refute_get_the_answers_of_single_rows(seed):
    lot = random.Random(seed)
    groups = [" & ".join(lot.sample(["a", "!b", "c = u", "n >= 2", "n = 2"], n)) for n in (1, 2, 3)]
    limits = [">= 0.5", "= 0.5", "in [0.5, 1]"]
    rules = [f"P(k = y | {group}) {lot.choice(limits)}" for group in groups]
    rules += [
        "true => k = x >= 0.3",
        "P(k = x | !a & b & c = w) = 0",
        "P(k = y | a & b & c = v & n = 1) = 0.5",
    ]
    kb = amplia.parse("\n".join(["c in {u, v, w}", "number n", "k in {x, y}", *rules]))
    rows = [row for row in ROWS if None not in row.values() or lot.random() < 0.5]
    single = [kb.classify([row], "k")[0] for row in rows]
    assert kb.classify(rows, "k") == single and None in single and "x" in single


def test_stored_counts_of_version_1_give_their_estimates():
    kb = amplia.load(EXAMPLES.parent / "tests" / "stored" / "learnt-counts-1.kb")
    found = kb.classify(EXAMPLES / "new-loans.csv", "returned").probabilities
    assert found == pytest.approx([58 / 61, 292 / 306, 41 / 45])
