"""Bad, ambiguous and oversized input is refused with its place and its cause."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import amplia
from amplia.logic import limits


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("a => b\nbird => & fly", "2:9", "expected a formula, found '&'"),
        ("a => (b", "1:8", "expected ')'"),
        ("a => b >=", "1:10", "expected a number"),
        ("a => b >= 1.2", "1:11", "outside 0 to 1"),
        ("a => b >= -0.1", "1:11", "outside 0 to 1"),
        ("a => b >= 90", "1:11", "write 90%"),
        ("a => b >= 1/0", "1:11", "divides by zero"),
        ("a => b >= 0.9.1", "1:11", "expected a probability"),
        ("a => b [0.9, 0.8]", "1:8", "reversed"),
        ("a => b [0,9]", "1:8", "ambiguous"),
        ("a => b [0,5,1]", "1:8", "two ends"),
        ("a => b [0.9", "1:8", "no closing ]"),
        ("a => b < 0.1", "1:8", "is written <="),
        ("a => b => c", "1:8", "does not nest"),
        ("(a => b) => c", "1:4", "does not nest"),
        ("a -> b >= 0.9", "1:8", "only a default takes a number"),
        ("a && b => c", "1:4", "write & for 'and'"),
        ("red bird => fly", "1:5", "cannot hold a space"),
        ("a€ => b", "1:2", "cannot be part of a name"),
        ("x: a => b\n x: a => c", "2:2", "duplicate label 'x': line 1"),
        ("2: a => b\na => c", "2:1", "its position"),
        ("bird => fly\nBird => wings", "2:1", "differ only in letter case"),
        ("Birds\nbird => fly", "1:1", "start a title with #"),
        ("a => b\n(f|b)", "2:1", "ambiguous"),
        ("(f|b)\na => b", "2:1", "TweetyProject file"),
        ("a ~> b\nb => c => d", "2:8", "needs brackets"),
        ("a ~> b >= 0.9", "1:8", "Cape Town"),
        ("true ~> b", "1:1", "ambiguous"),
        ("signature\na\nconditionals\nx{(a|b)\n", "4:8", "found the end of the text"),
        ("signature\na\nconditionals\nx{(a|b) /* (b|a) }", "4:9", "no closing */"),
        ("(" * 200_000, f"1:{limits.NESTING + 1}", "nest deeper"),
        ("a => b >= 1e-999999999", "1:11", "exponent"),
        ("a => b >= 0." + "9" * 100_000, "1:11", "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_base(text, place, cause):
    with pytest.raises(amplia.InputError) as caught:
        amplia.parse(text)
    message, _, caret = str(caught.value).split("\n")
    assert message.startswith(f"<text>:{place}: ") and cause in message and caret.strip() == "^"


@pytest.mark.parametrize(
    ("base", "query", "cause"),
    [
        ("bird => fly", "Bird => fly", "differ only in letter case"),
        ("bird => fly", "red & Red => fly", "differ only in letter case"),
        ("bird => fly", "fly", "a query is a conditional"),
        ("bird => fly", "bird => fly >= 0.9", "takes no number"),
        ("bird => fly", "", "expected one query"),
        ("bird => fly", "(a|b),(b|a)", "expected one query"),
        ("Top => fly", "(fly|Top)", "ambiguous"),
        ("bird => fly", 7, "expected text"),
    ],
)
def test_a_bad_query(base, query, cause):
    with pytest.raises(amplia.InputError, match=cause):
        amplia.parse(base).ask(query)


def test_bad_files(tmp_path):
    (tmp_path / "latin.kb").write_bytes("a => b\ngröße => b".encode("latin-1"))
    (tmp_path / "wide.kb").write_bytes("a => b".encode("utf-16"))
    (tmp_path / "huge.kb").write_bytes(b"#" * (limits.FILE_BYTES + 1))
    causes = {"latin.kb": ":2:3: .* not UTF-8", "wide.kb": "not UTF-8", "huge.kb": "larger than"}
    for name, cause in (causes | {"absent.kb": "no such file", "": "cannot read"}).items():
        with pytest.raises(amplia.InputError, match=cause):
            amplia.load(tmp_path / name)


def test_messages_cannot_drive_the_terminal():
    with pytest.raises(amplia.InputError) as caught:
        amplia.parse("a => \x1b[2Jb")
    assert "\x1b" not in str(caught.value)


LONG_FORMULAS = {
    "conjuncts": lambda n: " & ".join(f"x{i}" for i in range(n)),
    "negations": lambda n: "!" * n + "x",
    "arrows": lambda n: " -> ".join(f"x{i % 9}" for i in range(n)) + " -> y",
    "brackets": lambda n: (
        "".join(f"(x{i % 9} {'&|'[i % 2]} " for i in range(min(n, limits.NESTING)))
        + "y"
        + ")" * min(n, limits.NESTING)
    ),
}


# Python's own limit on recursion is 1,000.
@pytest.mark.parametrize("length", [1_200, pytest.param(10_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", LONG_FORMULAS)
def test_below_the_limits_nothing_overflows(kind, length):
    formula = LONG_FORMULAS[kind](length)
    kb = amplia.parse(f"{formula} => b & c >= 0.9")
    assert amplia.parse(str(kb)) == kb
    for answer in kb.ask_all([f"{formula} => b"], "o,p,z,c"):
        assert amplia.check(answer.proof().json(), kb).entailed
    assert amplia.check(kb.ask(f"{formula} => b").proof().text(), kb).entailed


SAMPLES = [
    'x: a & !b => c | "d e" >= 0.9 # so\na => b [0.1, 1/2]\na <-> b -> true\n',
    "signature\na,b\nconditionals\nk{(a|b), /* x */ (!a;b|Top,a)}",
    "number t\nc in {a, 2}\nt >= 1.5 xor c = 2 => (t < 3) <= 0.1\nP(c != a | ~b) in [0, 1]\n",
    "a && b ~> !c\na => (b <=> +)\n",
    "(a|b && c)[0.9]\n(a ^^ b|-)[1]\n",
    "system: P\n1. a => b >= 0.9 PREMISE x\n2. a => b | c RW 1\n3. a => b & (b | c) AND 1, 2\n",
    "not entailed: a => c\nrank 0: a & b\n",
]
PIECES = st.text(max_size=3) | st.sampled_from(
    [*'()[]{}|&!,;:"#/*\n-%=<~$.', "=>", "~>", ">=", "0", "and"]
)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(PIECES) + text[start + draw(st.integers(0, 6)) :]
    return text


@settings(derandomize=True, max_examples=600, deadline=None)
@given(damaged())
def test_damaged_text_gives_a_result_or_an_amplia_error(text):
    kb = amplia.parse("x: a => b >= 0.9")
    with suppress(amplia.AmpliaError):
        assert all(answer.verdict != "unknown" for answer in kb.ask_all(amplia.parse_queries(text)))
    for base in (kb, None):
        with suppress(amplia.AmpliaError):
            assert str(amplia.check(text, base))
    try:
        written = amplia.parse(text).convert("kb")
    except amplia.AmpliaError:
        return
    assert amplia.parse(written) == amplia.parse(text)
