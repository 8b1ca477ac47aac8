"""The reader of tables, on files as people save them."""

import io
import random
import sys
import tracemalloc
from datetime import date
from fractions import Fraction

import openpyxl
import pandas
import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from amplia import InputError
from amplia.files.table import TableFile, parse_table, read_chunks, read_table

CLEAN = "size,weight,kind\n1.5,10,oak\n2.25,12,ash\n3,14,oak\n"
HEAD, *BODY = CLEAN.splitlines(keepends=True)


def content(table):
    return {
        column.heading: [column.fractions[code] or column.values[code] for code in column.codes]
        for column in table.columns
        if column.heading
    }


def numbers(*cells, separator=";"):
    text = "".join(f'"{cell}"{separator}{n}x\n' for n, cell in enumerate(["x", *cells]))
    return parse_table(text, "t.csv").column("x").fractions


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", ",,\n\n , ,\n"),
        "Trees, by size\n\n" + CLEAN,
        "Trees,,\nExported,2024-01-02,\n,,\n" + CLEAN,
        HEAD + BODY[0] + HEAD.upper() + BODY[1] + BODY[2],
        "```csv\n" + CLEAN + "```\n",
        pandas.read_csv(io.StringIO(CLEAN)).to_csv(),
    ],
)
def test_files_as_people_save_them(text):
    assert content(parse_table(text, "t.csv").filled()) == content(parse_table(CLEAN, "t.csv"))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("measures,,class\n" + CLEAN, "line 1 was left out as a title"),
        (CLEAN + "Total,36,\n", "line 5 was left out as a row of totals"),
        (CLEAN + "\nSource: a survey\n", "line 6 was left out as a footnote"),
        (HEAD + "m,kg,\n" + "".join(BODY), "line 2 was left out as a row of units"),
    ],
)
def test_rows_that_are_no_data_are_left_out_with_a_note(text, note):
    table = parse_table(text, "t.csv")
    assert (content(table), table.notes) == (content(parse_table(CLEAN, "t.csv")), [note])
    table.column("size").require_numbers()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name\nx\ny\n", [["x"], ["y"]]),
        ("a,b,c\nx,,\ny,,\n", [["x", "", ""], ["y", "", ""]]),
        ("a,b,c\nx\ny,z\n", [["x", "", ""], ["y", "z", ""]]),
        ("0,1\n0,0\n1,1\n", [["0", "0"], ["1", "1"]]),
        ("a,b\nx|y,1\nz|w,2\n", [["x|y", "1"], ["z|w", "2"]]),
        ("a,,c\nx,y,z\nu,v,w\n", [["x", "y", "z"], ["u", "v", "w"]]),
        ("a,b\nx,y\ntotal,y\n", [["x", "y"], ["total", "y"]]),
    ],
)
def test_data_is_never_taken_for_a_title_or_a_footer(text, rows):
    table = parse_table(text, "t.csv")
    assert table.headings[0] == text.replace("\n", ",").split(",")[0]
    assert [table.row(row) for row in range(len(table))] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n,,\n", "1:1: the file is empty"),
        ("1,x\n2,x\n3,y\n", "1:1: this looks like data"),
        ("a,b\n1,5,2\n2,5,3\n", "2:5: this row has more cells"),
        ("a\nx, y\nz\nw\n", "2:3: this row has more cells"),
        ('a,b\n1,"x\n2,y\n', "2:1: check the quotation marks"),
        (",".join(f"c{n}" for n in range(2001)), "1:1: .* limit of 2,000 columns"),
    ],
)
def test_a_fault_has_its_place_and_cause(text, message):
    with pytest.raises(InputError, match=f"^t.csv:{message}"):
        parse_table(text, "t.csv")


def test_a_cell_is_found_behind_quoted_line_breaks():
    table = parse_table('note,age\n"one,\n""two""",1\n"x\ny",old\n', "t.csv")
    with pytest.raises(InputError, match=r"^t\.csv:5:4: 'old' is not a number"):
        table.column("AGE").require_numbers()
    with pytest.raises(InputError, match="no column is named 'agee'; did you mean 'age'"):
        table.column("agee")


def test_numbers_are_exact():
    cells = "0.7", "0,70", "70 %", "7/10", "7E-1", "０．７", ".7"
    assert numbers(*cells) == [Fraction(7, 10)] * len(cells)
    assert numbers("−2", "1 200", "$5", "1.234,5") == [-2, 1200, 5, Fraction(2469, 2)]
    assert numbers("1/0", "1.2.3", "1e999999", "2024-01-02", "?") == [None] * 5


def test_floats_are_the_rounded_fractions():
    lot = random.Random(0)
    digits = ["".join(lot.choices("0019", k=lot.randrange(21))) for _ in range(300)]
    parts = ["", "-"], digits, ["", "."], digits, ["", "", "%"]
    cells = ["".join(map(lot.choice, parts)) for _ in range(3000)]
    column = read_table({"x": ["0.5", *cells]}).column("x")
    assert column.floats == [None if x is None else float(x) for x in column.fractions]


def test_other_cells_tell_a_decimal_mark_from_a_thousands_separator():
    assert numbers("1,234", "0,5")[0] == numbers("1.234", separator=",")[0] == Fraction("1.234")
    assert numbers("1,234", "0.5")[0] == numbers("1.234", "1.000.000")[0] == 1234
    assert numbers("2.835", "2.126,25", separator=",")[0] == 2835
    with pytest.raises(InputError, match=r"2:1: '1,234' may have a decimal mark or a thousands"):
        numbers("1,234", "7")


def test_tables_from_python():
    frame = pandas.DataFrame({"n": [1, None], 2: [True, False], "s": pandas.array([None, " x "])})
    table = read_table(frame)
    assert (table.headings, table.row(0)[:2], table.row(1)) == (
        ["n", "2", "s"],
        ["1", "True"],
        ["", "False", "x"],
    )
    assert read_table([{"a": 1}, {"b": 0.5}]).row(1) == ["", "0.5"]
    with pytest.raises(InputError, match="row 2, column 's': 'x' is not a number"):
        table.column("s").require_numbers()
    for wrong in (5, [1, 2], {"a": [1], "b": []}, []):
        with pytest.raises(InputError):
            read_table(wrong)


def test_progress_reaches_a_hundred_in_steps(tmp_path):
    steps = []
    (tmp_path / "t.csv").write_text("a,b\n" + "some text,1\n" * 60_000)
    table = read_table(tmp_path / "t.csv", progress=steps.append)
    assert (len(table), sum(steps), table.lines[-1]) == (60_000, 100, 60_001) and len(steps) > 2


def rows_of(table):
    return [table.row(row) for row in range(len(table))]


@pytest.mark.parametrize(
    "columns", [{"bird": [True, None, True], "penguin": [False, None, True]}, {"a": [None, "x"]}]
)
def test_an_empty_row_keeps_its_place_as_in_a_frame(columns, tmp_path):
    frame = pandas.DataFrame(columns)
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    for data in (frame, tmp_path / "t.csv", tmp_path / "t.xlsx"):
        table = read_table(data)
        assert rows_of(table) == rows_of(read_table(columns)) and len(table) == len(frame)
        assert rows_of(table.filled()) == rows_of(read_table(frame.dropna()))


def test_a_long_cell_is_read_and_one_past_the_limit_is_named():
    assert len(parse_table(f"a,b\n{'x' * 140_000},1\ny,2\n", "t.csv").row(0)[0]) == 140_000
    with pytest.raises(InputError, match=r"t.csv:3:1: a cell is longer than .* characters\n"):
        parse_table(f"a,b\ny,2\n{'x' * 10_000_001},1\n", "t.csv")


def test_chunks_make_up_the_table_and_know_their_places(tmp_path):
    lines = [f'"{n}\n";{n % 7},5;' if n % 900 == 7 else f"{n};{n % 7},5;x" for n in range(3000)]
    lines[1200:1200], lines[2800] = ["", ";;", "N;b;c"], "2797;old;x"
    (path := tmp_path / "t.csv").write_text("\n".join(["Title", "n;b;c", *lines, "Total;9;", ";;"]))
    whole, chunks = read_table(path), list(read_chunks(path, cells=1500))
    assert len(whole) == 3001 and len(chunks) > 3
    assert [row for chunk in chunks for row in rows_of(chunk)] == rows_of(whole)
    assert [chunk.lines[0] for chunk in chunks] == [whole.lines[chunk.start] for chunk in chunks]
    assert [note for chunk in chunks for note in chunk.notes] == whole.notes != []
    for table in (whole, next(c for c in chunks if "old" in c.column("b").values)):
        with pytest.raises(InputError, match=r":2807:6: 'old' is not a number.*\n  2797;old;x"):
            table.column("b").require_numbers()


def test_the_memory_of_chunks_does_not_grow_with_the_rows(tmp_path):
    peaks = []
    for rows in (15_000, 60_000):
        (path := tmp_path / "t.csv").write_text("n,b\n" + "".join(f"{n},x\n" for n in range(rows)))
        tracemalloc.start()
        assert sum(map(len, read_chunks(path, cells=2000))) == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_named_and_never_guessed(encoding, tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b\nx,1\ncafé,2\n", encoding)
    place = "1:1" if encoding == "utf-16" else "3:4"
    with pytest.raises(InputError, match=f"{place}: .* add --encoding {encoding} "):
        read_table(path)
    assert read_table(TableFile(path, encoding=encoding)).row(1) == ["café", "2"]
    with pytest.raises(InputError, match="no encoding 'hex'"):
        read_table(TableFile(path, encoding="hex"))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    rows = [[], [None, "Trees"], [None, "size", "sown", "old"]]
    rows += [[None, 0.1 + 0.2, date(2021, 3, 1), True], [None, "big", None, False]]
    path = workbook(tmp_path / "t.xlsx", Notes=[["About"], ["trees"]], Empty=[], Data=rows)
    for table in (read_table(TableFile(path, "data")), read_table(path, ["size"])):
        assert rows_of(table) == [["0.3", "2021-03-01", "True"], ["big", "", "False"]]
    with pytest.raises(InputError, match="sheet 'Data', cell B5: 'big' is not a number"):
        table.column("size").require_numbers()
    with pytest.raises(InputError, match=r"\nadd --sheet Notes\nadd --sheet Data$"):
        read_table(path)
    with pytest.raises(InputError, match="no sheet is named 'Date'; it has Notes, Empty, Data"):
        read_table(TableFile(path, "Date"))
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="cannot read it as a workbook"):
        read_table(path)


def test_a_cell_that_is_merged_downwards_speaks_for_each_row(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Data=[["kind", "n"], ["oak", 1], [None, 2], [None, 3]])
    book = openpyxl.load_workbook(path)
    book.active.merge_cells("A2:A3")
    book.save(path)
    assert list(read_table(path).column("kind")) == ["oak", "oak", ""]


@pytest.mark.parametrize("absent", ["pyarrow", "polars"])
def test_parquet_and_polars(absent, tmp_path, monkeypatch):
    frame = polars.read_csv(io.StringIO(CLEAN))
    frame.write_parquet(path := tmp_path / "t.parquet")
    monkeypatch.setitem(sys.modules, absent, None)
    assert (
        content(read_table(path)) == content(read_table(frame)) == content(parse_table(CLEAN, ""))
    )
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match="cannot read it as Parquet"):
        read_table(path)


def column_of(*cells):
    return read_table({"x": cells}).column("x")


def test_dates_as_people_write_them():
    cells = "2021-03-01", "2021/3/1", "1.3.2021", "01.03.21", "1 Mar 2021", "March 1, 2021"
    cells += "01-Mar-21", "2021-03-01T23:59:00Z", pandas.Timestamp("2021-03-01 08:00")
    assert set(map(str, column_of(*cells).days)) == {"2021-03-01"}
    assert str(column_of("01/03/2021", "13/03/2021").days[0]) == "2021-03-01"
    assert str(column_of("01/03/2021", "3/13/21 1:05 PM").days[0]) == "2021-01-03"
    assert column_of("2021-02-30", "1.2.10", "2021", "1 Mark 2021").days == [None] * 4
    for others in ([], ["13/03/2021", "03/13/2021"]):
        with pytest.raises(InputError, match="may be 2021-03-01 or 2021-01-03"):
            column_of("01/03/2021", *others).require_days()


def test_numbers_with_one_unit():
    found = column_of("36.7 mm", "2mm", "?", "1 200 mm", "-1e1 MM", "4").measured
    assert (found.unit, found.floats) == ("mm", [36.7, 2, None, 1200, -10, 4])
    assert column_of("1 day", "2 days").measured.unit == "days"
    assert (
        column_of("1st", "2nd", "3rd").measured.unit == column_of("1", "2more").measured.unit == ""
    )
    with pytest.raises(InputError, match="'3 cm' is not a number in mm"):
        column_of(*(f"{n} mm" for n in range(9)), "3 cm").measured.require_numbers()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*',,;\t"\n\n\r\0 1.a', "total", "\ufeff"]), max_size=30))
def test_any_text_gives_a_table_or_an_error_with_a_place(pieces):
    try:
        table = parse_table("".join(pieces), "t.csv")
        assert {len(column) for column in content(table).values()} <= {len(table)}
        assert all(table.error("", row, len(table.columns) - 1).place for row in range(len(table)))
    except InputError as error:
        assert error.place
