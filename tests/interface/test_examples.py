"""The files in examples/ give what their comments promise."""

import json
from fractions import Fraction

import pytest
from cases import EXAMPLES
from IPython.core.interactiveshell import InteractiveShell

import amplia

# For each query, the answers of O, P, Z, QC, W, lex and c: a bound, yes or no.
EXPECTED = {
    "birds": """
        9/10  9/10   9/10    9/10    yes yes yes
        no    17/20  17/20   17/20   yes yes yes
        no    49/50  99/100  99/100  yes yes yes
        no    22/25  89/100  89/100  yes yes yes
        no    no     9/10    9/10    yes yes yes
        no    no     no      47/50   yes yes yes
        no    no     no      89/100  no  no  no""",
    "nixon": """
        9/10  9/10  9/10  9/10  yes yes yes
        no    no    no    9/10  no  no  no
        no    no    no    9/10  no  no  no
        no    4/5   4/5   4/5   yes yes yes""",
    "drowning": """
        yes  yes  yes  yes  yes yes yes
        no   no   no   yes  yes yes yes""",
    "lottery": """
        4/5  4/5  4/5  4/5  yes yes yes
        no   3/5  3/5  3/5  yes yes yes
        no   0    0    0    yes yes yes""",
    "incomplete": "no  4/5  4/5  4/5  yes yes yes",
}


def answers_of(name, **options):
    queries = amplia.load_queries(EXAMPLES / f"{name}.queries")
    return amplia.load(EXAMPLES / f"{name}.kb").ask_all(queries, "all", **options)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_classic_cases(name):
    found = [
        str(answer.bound) if answer.bound is not None else "yes" if answer else "no"
        for answer in answers_of(name)
    ]
    assert found == EXPECTED[name].split()


def test_o_misses_a_bound_that_is_guaranteed():
    assert answers_of("incomplete", tight=True)[0].tight.lower == Fraction(9, 10)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.queries")), ids=lambda path: path.stem)
def test_every_example_has_evidence_that_checks(path):
    kb = amplia.load(path.with_suffix(".kb"))
    for answer in answers_of(path.stem, tight=True):
        assert not answer.guaranteed or answer.tight_status == "guaranteed"
        if answer.proof().certified:
            assert amplia.check(answer.certificate(), kb).entailed == answer.entailed
        else:
            assert answer.system not in ("p", "z", "qc")


def test_the_notebook_runs_and_its_results_display(workplace, monkeypatch):
    monkeypatch.chdir(workplace / "examples")
    monkeypatch.setenv("IPYTHONDIR", str(workplace))
    shell = InteractiveShell()
    cells = json.loads((EXAMPLES / "tour.ipynb").read_text(encoding="utf-8"))["cells"]
    for cell in cells:
        if cell["cell_type"] == "code":
            outcome = shell.run_cell("".join(cell["source"]))
            outcome.raise_error()
            assert "<table" in shell.display_formatter.format(outcome.result)[0]["text/html"]
