"""Marking a folder of submissions."""

import csv
import io
import os
import re
import shutil
import subprocess

import pytest
from cases import EXAMPLES, ROOT
from commands import run

import amplia
from amplia.api.proofs import exercises
from amplia.logic import limits

BIRDS, QUERY = amplia.load(EXAMPLES / "birds.kb"), "bird => fly & wings"
RIGHT = "1. bird => fly PREMISE\n2. bird => wings PREMISE\n3. bird => wings & fly AND 1, 2\n"
FILES = {
    "a right.txt": "\ufeffName: A\r\n" + RIGHT.replace("\n", "\r\n"),
    "b/nested.json": BIRDS.ask(QUERY).proof().json(),
    "c wrong.proof": "# mine\n" + RIGHT.replace("AND", "CM") + "4. bird => red RW 9",
    "d other query": "1. bird => fly PREMISE",
    "e assumed": f"1. {QUERY} PREMISE",
    "f typo": RIGHT.replace("2. bird =>", "2. bird = >"),
    "g empty": "",
    "h.docx": b"PK\x03\x04\xff\xfe",
    "=i.json": "{",
    ".DS_Store": b"\0",
    "__MACOSX/x": b"\0",
}


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (path := tmp_path / "class" / name).parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / "class"


def test_each_file_gets_the_mark_that_check_gives_it(folder):
    marks = amplia.check_folder(folder, BIRDS, query=QUERY, system="p")
    assert [(row.file, row.accepted, row.step, row.line) for row in marks] == [
        ("=i.json", False, None, 1),
        ("a right.txt", True, None, None),
        ("b/nested.json", True, None, None),
        ("c wrong.proof", False, 3, 4),
        ("d other query", False, None, None),
        ("e assumed", False, 1, 1),
        ("f typo", False, None, 2),
        ("g empty", False, None, None),
        ("h.docx", False, None, 1),
    ]
    causes = [row.cause for row in marks if not row.accepted]
    expected = [
        "not valid JSON",
        "CM gives",
        "is about bird => fly,",
        "no such premise",
        "expected",
    ]
    assert all(map(str.__contains__, causes, [*expected, "numbered steps", "not UTF-8"]))
    assert not any(str(folder) in cause for cause in causes) and not marks.notes
    assert "Accepted: 2 of 9 submissions." in str(marks) and "'=i.json" in marks.csv()


def test_marks_without_a_base_or_a_query_say_so(folder):
    assert len(amplia.check_folder(folder).notes) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_not_opened(folder, tmp_path):
    (tmp_path / "solution").write_text(RIGHT)
    (folder / "link").symlink_to(tmp_path / "solution")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    marks = amplia.check_folder(folder, BIRDS, query=QUERY)
    assert [row.file for row in marks if "no ordinary" in (row.cause or "")] == [
        "link",
        "loop",
        "pipe",
    ]


@pytest.mark.parametrize("option", [{"query": "bird =>"}, {"system": "q"}, {"rules": "ADN"}])
def test_the_teachers_mistake_is_no_students(folder, option):
    with pytest.raises(amplia.InputError):
        amplia.check_folder(folder, BIRDS, **option)


def test_a_slow_file_does_not_stop_the_rest_and_a_stop_keeps_the_marks(folder, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_SECONDS", 1e-9)
    marks = amplia.check_folder(folder, BIRDS)
    assert marks[1].accepted is None and "took over" in marks[1].cause
    assert marks[-1].accepted is False
    monkeypatch.undo()

    def interrupted(text, *arguments, source, **options):
        if source.startswith("c"):
            raise KeyboardInterrupt
        return amplia.check(text, *arguments, source=source, **options)

    monkeypatch.setattr(exercises, "check", interrupted)
    marks = amplia.check_folder(folder, BIRDS)
    assert [row.accepted for row in marks] == [False, True, True, *[None] * 6]


def test_the_command_skips_its_own_files_and_fails_if_a_submission_does(folder):
    (folder / "base.kb").write_text(str(BIRDS))
    (folder / "marks.csv").write_text("from an earlier run")
    done = run(
        "check", folder, "--kb", folder / "base.kb", "--query", QUERY, "--csv", folder / "marks.csv"
    )
    assert done.returncode == 1 and "Accepted: 2 of 9" in done.stdout
    rows = list(csv.DictReader(io.StringIO((folder / "marks.csv").read_text())))
    assert list(rows[3].values())[:4] == ["c wrong.proof", "False", "3", "4"]
    assert run("check", folder / "b", "--kb", folder / "base.kb", "--query", QUERY).returncode == 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")
def test_the_teachers_sheet_compiles_with_its_solutions(tmp_path):
    page = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    (tmp_path / "sheet.tex").write_text(re.search(r"```latex\n(.*?)```", page, re.DOTALL)[1])
    for number, query, style in ((1, "bird => !penguin", "tree"), (2, "penguin => wings", "table")):
        solution = BIRDS.ask(query).proof().latex(style, fragment=True)
        (tmp_path / f"solution{number}.tex").write_text(solution)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "sheet.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
