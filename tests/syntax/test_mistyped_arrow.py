"""A ~> that was typed for =>, and atoms that an InfOCF signature lacks."""

import warnings

import pytest
from cases import EXAMPLES

import amplia

PLAIN = "bird => fly\npenguin => bird\npenguin => !fly\n"
TEXTS = {path.name: path.read_text(encoding="utf-8") for path in EXAMPLES.glob("*.kb")}
TEXTS |= {"plain": PLAIN, "strict": "p -> b\nb => f\np => !f", "labelled": "x: p -> b\nb => f"}


def slips(text):
    """The text with each one of its arrows mistyped, and that arrow's line and column."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if (column := line.partition("#")[0].find("=>")) > 0:
            mistyped = [*lines[:index], line.replace("=>", "~>", 1), *lines[index + 1 :]]
            yield "\n".join(mistyped), (index + 1, column + 1)


@pytest.mark.parametrize("name", sorted(TEXTS))
def test_each_slip_in_a_kb_file_is_refused_where_it_stands(name):
    for text, place in slips(TEXTS[name]):
        with pytest.raises(amplia.InputError, match="write =>") as caught:
            amplia.parse(text, name="mine.kb")
        assert (caught.value.place.line, caught.value.place.column) == place


@pytest.mark.parametrize("name", sorted(TEXTS))
def test_without_a_name_a_slip_is_refused_or_noted_where_it_stands(name):
    for text, (line, column) in slips(TEXTS[name]):
        with warnings.catch_warnings():
            warnings.simplefilter("error", amplia.AmpliaWarning)
            with pytest.raises((amplia.InputError, amplia.AmpliaWarning), match="write =>") as said:
                amplia.parse(text)
        assert str(said.value).startswith(f"<text>:{line}:{column}:")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("p => b\nb ~> f\np ~> !f", {}),
        ("p => b\nr => b\nb ~> f", {"name": "birds.txt"}),
        ("p => b\nb ~> f", {"name": "birds.kb", "syntax": "klm"}),
        ("p => b\nb && w ~> f", {"name": "birds.kb"}),
        ("p -> b\nb ~> f", {"name": "birds.kb"}),
    ],
)
def test_what_is_plainly_for_the_cape_town_tools_is_read_in_silence(text, options):
    kb = amplia.parse(text, **options)
    assert kb.syntax == "klm" and kb.statements[0].strict


def test_a_kb_file_that_is_mostly_for_the_cape_town_tools_is_read_so_with_a_note():
    with pytest.warns(amplia.AmpliaWarning, match="birds.kb:2:3: .*every => is strict"):
        assert amplia.parse("p => b\nb ~> f\np ~> !f", name="birds.kb").syntax == "klm"


def test_an_atom_that_the_signature_lacks_is_noted_at_its_place():
    text = "signature\nbird, flies\nconditionals\nk{\n(flies|bird),\n(!fleis|bird,Top)\n}"
    with pytest.warns(amplia.AmpliaWarning) as notes:
        assert len(amplia.parse(text).statements) == 2
    expected = "<text>:6:3: the signature lacks 'fleis'; the nearest is 'flies'"
    assert [str(note.message) for note in notes] == [expected]


@pytest.mark.filterwarnings("error")
def test_a_full_signature_or_none_gets_no_note():
    for text in ("(f|b),(!f|p,b)", "signature\nb, sky{clear,grey}\nconditionals\nk{(sky=grey|b)}"):
        assert amplia.parse(text).syntax == "cl"
