"""Tables of cases at the command line: chunks, copied columns, tests and time limits."""

import csv
import io
import json
import tracemalloc
from pathlib import Path

import pytest
import typer
from commands import run

import amplia
from amplia.api.verdicts import case_tables
from amplia.api.verdicts.case_tables import TableBatch
from amplia.api.verdicts.decisions import CaseOptions, Decider
from amplia.cli.case_tables import give_table
from amplia.cli.formats import Formats
from amplia.logic.errors import OutOfTime

RULES = """
kind in {tea, cake, book}
number price
usual: true => taxed >= 0.6
cheap: price < 10 => !taxed >= 0.9
cake: kind = cake & price < 10 => taxed >= 0.8
book: kind = book => !taxed
"""
KB = amplia.parse(RULES)
KINDS = ["tea", "cake", "book", "", "coal"]


def write_cases(rows, last=""):
    lines = (f'"s,{i}",{KINDS[i % 5]},{i % 23},{"YN"[i % 2]}\n' for i in range(rows))
    Path("cases.csv").write_text("".join(["sale,kind,price,taxed\n", *lines, last]))


def given(capsys, about="taxed", **formats):
    batch = TableBatch(KB, "cases.csv", about, CaseOptions(), ["sale"])
    give_table(batch, Formats(**formats), None, False)
    return capsys.readouterr().out


@pytest.fixture
def small_chunks(workplace, monkeypatch):
    monkeypatch.setattr(case_tables, "_CELLS_TO_DECIDE", 100)


@pytest.mark.parametrize("rows", [0, 3, 1700])
def test_chunks_give_what_the_whole_table_gives(rows, workplace, monkeypatch, capsys):
    write_cases(rows)
    whole = KB.classify("cases.csv", "taxed", ids="sale")
    monkeypatch.setattr(case_tables, "_CELLS_TO_DECIDE", 100)
    chunked = KB.classify("cases.csv", "taxed", ids="sale")
    assert len(chunked.chunks) == (4 if rows > 500 else 1) and len(whole.chunks) == 1
    assert (chunked, chunked.json(), chunked.differing) == (whole, whole.json(), whole.differing)
    assert given(capsys, as_json=True) == json.dumps(whole.json(), indent=2) + "\n"
    assert given(capsys, csv="-") == whole.csv()
    assert list(csv.DictReader(io.StringIO(whole.csv()))) == [
        {key: "" if value is None else str(value) for key, value in record.items()}
        for record in whole.records()
    ]
    if rows:
        assert given(capsys, latex=True) == whole.latex()
        assert str(chunked.answer(rows - 1).query) == str(whole.answer(-1).query)
        assert f"in {rows // 5} rows" in given(capsys) or rows < 5


def test_all_conclusions_come_in_chunks_too(workplace, capsys):
    Path("cases.csv").write_text("sale,kind\n" + "a,tea\nb,book\n" * 400)
    whole = KB.conclude_cases("cases.csv", ids="sale")
    assert len(whole.chunks) > 2 and whole.records()[-1]["row"] == 800
    assert given(capsys, None, as_json=True) == json.dumps(whole.json(), indent=2) + "\n"
    assert given(capsys, None, csv="-") == whole.csv()
    assert given(capsys, None) == f"{whole}\n" and "Row 800 (b). Given kind = book" in str(whole)


def test_memory_does_not_grow_with_the_rows(small_chunks):
    peaks = []
    for rows in (1000, 2000, 8000):
        write_cases(rows)
        tracemalloc.start()
        give_table(TableBatch(KB, "cases.csv", "taxed", CaseOptions()), Formats(), None, False)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_the_finished_rows_are_written_at_a_time_limit(small_chunks, monkeypatch, capsys):
    write_cases(1200, last="late,,,Y\n")
    slowly = Decider._slowly

    def late(decider, block, place, *more):
        if block.cases.table.start + block.rows[place] == 1200:
            raise OutOfTime
        return slowly(decider, block, place, *more)

    monkeypatch.setattr(Decider, "_slowly", late)
    with pytest.raises(typer.Exit) as stop:
        given(capsys, as_json=True, csv="out.csv")
    written = list(csv.DictReader(io.StringIO(Path("out.csv").read_text())))
    assert stop.value.exit_code == 3 and [int(each["row"]) for each in written] == [*range(1, 1201)]
    assert len(json.loads(capsys.readouterr().out)["cases"]) == 1200


def test_a_late_bad_cell_leaves_the_output_file_as_it_was(small_chunks, capsys):
    write_cases(1200, last="late,tea,dear,Y\n")
    Path("out.csv").write_text("old")
    with pytest.raises(amplia.InputError, match=r"cases\.csv:1202:10.*not a number"):
        given(capsys, csv="out.csv")
    assert Path("out.csv").read_text() == "old" and not list(Path().glob(".*.part"))


def test_copied_cells_stay_text_and_can_be_joined_back():
    ids = ["007", "-5", "=SUM(A1)", 'a "b", c', "\x1b[2J"]
    found = KB.classify({"value": ids, "kind": ["tea"] * 5}, "taxed", ids=["Value"])
    written = [row["input_value"] for row in csv.DictReader(io.StringIO(found.csv()))]
    assert written == ["007", "-5", "'=SUM(A1)", *ids[3:]] and "\x1b" not in found._view.text_rows()
    assert not found.cases.notes
    with pytest.raises(amplia.InputError, match="no column is named 'sale'"):
        KB.classify({"kind": ["tea"]}, "taxed", ids="sale")


def test_numbers_that_round_to_a_threshold_are_placed_exactly():
    prices = ["9.99999999999999999999", "10", "10.00000000000000000001", "-1e200"]
    assert KB.classify({"price": prices, "kind": ["tea"] * 4}, "taxed") == [
        "no",
        "yes",
        "yes",
        "no",
    ]


def test_a_table_can_be_a_test(workplace):
    Path("rules.kb").write_text(RULES)
    command = "conclude", "rules.kb", "--cases", "-", "--about", "taxed", "--expect"
    passed = run(*command, stdin="kind,price,taxed\ntea,5,no\ncake,5,\n")
    assert (passed.returncode, passed.stdout) == (
        0,
        "Of the 1 row in which the table states a value, 1 agree.\n",
    )
    failed = run(*command, "--csv", "out.csv", stdin="kind,price,taxed\ntea,5,no\ncake,5,no\n")
    assert failed.returncode == 1 and "cake" in failed.stdout and "cheap" not in failed.stdout
    written = csv.DictReader(io.StringIO(Path("out.csv").read_text()))
    assert [row["agrees"] for row in written] == ["True", "False"]
    refused = run(*command, stdin="kind,price\ntea,5\n")
    assert refused.returncode == 2 and "no column has the values expected" in refused.stderr
