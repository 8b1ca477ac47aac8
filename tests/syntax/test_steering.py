"""Reading and writing `prefer`, `strength`, `input` and `include`."""

import os
import pickle

import pytest
from commands import run

import amplia

RULES = "g1_a: a => x\ng1_b: b => x\ng1_top: c => !x\nexport: d => x\nsure: e -> a\n"


def refusal(action, *arguments):
    with pytest.raises(amplia.InputError) as raised:
        action(*arguments)
    return str(raised.value)


def test_a_pattern_leaves_out_what_its_line_spells_out():
    kb = amplia.parse(RULES + "PREFER export > g1_top >\n  g1_*  # the law")
    assert kb.ranks == {"g1_a": 0, "g1_b": 0, "g1_top": 1, "export": 2, "sure": None}
    assert str(kb).endswith("prefer export > g1_top > g1_*  # the law\n")
    assert amplia.parse(RULES + "prefer export > *").ranks["export"] == 1


@pytest.mark.parametrize(
    "text",
    [
        RULES + "prefer export, g1_top > g1_a, g1_b\ninput a, b",
        '"in": a => x\n"a*": b => !x\nprefer "in" > "a*"\ninput "xor"',
        "a => b >= 0.9 strength 2\nP(c | a) <= 0.1 strength 1\n0.6 <= P(d | a) <= 0.7 strength 3",
        "size in {s, l}\nnumber age\ninput size,\n  age\nsize = l & age > 3 => big Strength 1",
    ],
)
def test_what_is_written_reads_back(text):
    kb = amplia.parse(text)
    assert amplia.parse(kb.convert()) == kb == pickle.loads(pickle.dumps(kb))
    assert amplia.KnowledgeBase(text.replace(",\n", ",").split("\n")) == kb
    assert "only the .kb language" in refusal(kb.convert, "tweety")


def test_the_new_words_are_still_names():
    kb = amplia.parse(
        "prefer => input\ninclude & strength => strength\nprefer: input xor prefer -> include\n"
        "input or prefer => strength strength 2"
    )
    assert kb.atoms == ("prefer", "input", "include", "strength") and kb.ranks["4"] == 2
    assert amplia.parse("input in {a, b}").attributes == {"input": ("a", "b")}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("prefer export > g1_c", "6:17: no statement is labelled 'g1_c'; the nearest is 'g1_"),
        ("prefer export > h*", "h* matches the label of no default"),
        ("prefer sure > export", "sure is strict"),
        ("P(a) = 0.9\nprefer export > 6", "6 is no default"),
        ("prefer export > export", "a cycle: export > export"),
        ("prefer g1_a > g1_b > export\nprefer export > g1_a", "7:8: the preferences form a cycle"),
        ("prefer export", "a preference names rules by label"),
        ("prefer export < g1_a", "a preference names rules by label"),
        ("p1: prefer export > g1_a", "takes no label"),
        ("a => y strength 0.5", "a whole number"),
        ("a => y strength -1", "a whole number"),
        ("a => y strength 2 >= 0.9", "the strength comes last"),
        ("a -> y strength 2", "only a default has a strength"),
        ("a => y [0.5] strength 2", "only a default has a strength"),
        ("input a b", "with commas"),
        ("input x", "1:1: x is an input"),
        ("input A", "differ only in letter case"),
        ("include other.kb", "in quotes"),
        ('include "other.kb"', "without a file name cannot include"),
    ],
)
def test_mistakes_are_named(line, words):
    assert words in refusal(amplia.parse, RULES + line)


@pytest.mark.parametrize("text", ["prefer a > b", "input a", 'include "a.kb"', "a => b strength 1"])
def test_a_query_has_none_of_them(text):
    assert "query" in refusal(amplia.parse("a => b").ask, text)


def test_a_misspelt_input_gets_a_note():
    with pytest.warns(amplia.AmpliaWarning, match="1:7: no rule has the input 'eatin'.*'eat_in'"):
        amplia.parse("input eatin\neat_in => taxed")


def test_adding_and_leaving_out_keep_the_preferences():
    kb = amplia.parse(RULES + "prefer export > g1_top > g1_*\ninput a")
    assert kb.without("g1_top").ranks["export"] == 1
    assert not kb.without("g1_top", "export").base.preferences
    assert kb.add(amplia.statement("f", "x", label="g1_f", strength=4)).ranks["g1_top"] == 5
    assert "is an input" in refusal(kb.add, "b => a")
    assert "cycle" in refusal(kb.add, "prefer g1_a > export")
    assert "cannot include" in refusal(kb.add, 'include "a.kb"')


@pytest.fixture
def folder(tmp_path):
    def write(**files):
        for name, text in files.items():
            path = tmp_path / "base" / f"{name.replace('__', '/')}.kb"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "base" / "main.kb"

    return write


def test_included_statements_stand_in_place_and_once(folder):
    main = folder(
        main='a => size = s\ninclude "parts/one.kb"\ninclude "words.kb"\nprefer 1 > big',
        parts__one='include "../words.kb"\nbig: b => size = l',
        words="size in {s, l}\ninput a, b",
    )
    kb = amplia.load(main)
    assert kb == amplia.parse(
        "a => size = s\nsize in {s, l}\nbig: b => size = l\ninput a, b\nprefer 1 > big"
    )
    assert kb == amplia.parse(main.read_text(), name=str(main)) == pickle.loads(pickle.dumps(kb))
    certificate = kb.ask("a & b => size = s", "w").certificate()
    (main.parent / "words.kb").unlink()
    assert amplia.check(certificate).entailed


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("\na => ", "other.kb:2:"),
        ("b => colour = red", "other.kb:1:6: colour is not declared"),
        ("one: b => c", "other.kb:1:1: duplicate label 'one': line 1 of "),
        ("A => c", "other.kb:1:1: 'A' and 'a' (line 1 of "),
        ("number n", "other.kb:1:8: n is already declared on line 3 of "),
        ("prefer one > two", "other.kb:1:14: no statement"),
        ("title", "other.kb:1:1: expected an arrow"),
        ('include "main.kb"', "other.kb:1:9: the files form a cycle"),
        ('include "lost.kb"', "other.kb:1:9: "),
        ('include "notes.txt"', "is named .kb"),
    ],
)
def test_an_error_names_its_own_file(folder, other, words):
    main = folder(main='one: a => b\ninclude "other.kb"\nnumber n', other=other)
    assert words in refusal(amplia.load, main)


def test_nothing_outside_the_folder_is_read(folder, tmp_path):
    main = folder(main="")
    (outside := tmp_path / "base2.kb").write_text("secret => b")
    os.symlink(outside, main.parent / "link.kb")
    os.symlink(tmp_path, main.parent / "up")
    for name in "../base2.kb", outside, "link.kb", "up/base2.kb", "../missing.kb":
        main.write_text(f'include "{name}"')
        assert "main.kb:1:9" in (text := refusal(amplia.load, main)) and "within the folder" in text
    done = run("rank", "-", stdin='include "base2.kb"', cwd=tmp_path)
    assert done.returncode == 2 and "cannot include" in done.stderr


def test_includes_nest_only_so_deep(folder):
    files = {f"f{depth}": f'include "f{depth + 1}.kb"' for depth in range(40)}
    assert "nest deeper" in refusal(amplia.load, folder(main='include "f0.kb"', **files))
