"""Proofs as text, HTML, LaTeX and DOT."""

import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import definitions
import pytest
from cases import EXAMPLES, ROOT, consistent_cases
from commands import run

import amplia

ODD = amplia.parse(
    '"<b>$x_1\\\\{%#&~^\'": "a\\\\}<i>&amp;" => größe_2 >= 0.9\n'
    '"a\\\\}<i>&amp;" => 鳥 & "and" >= 2/3\n鳥 -> x-y\nציפור => птица\n'
    'size in {"x%", 2}\nnumber age\nage >= 65 => size = 2'
)
ODD_QUERIES = ['"a\\\\}<i>&amp;" => größe_2 & x-y', "鳥 => größe_2", '"a\\\\}<i>&amp;" & 鳥 => x-y']
ODD_QUERIES += ["ציפור => птица | 鳥", 'age >= 65 => size != "x%" & (age > 3)']
BIRDS = amplia.load(EXAMPLES / "birds.kb")
LOOP = amplia.parse("\n".join(f"animal{i} => animal{(i + 1) % 9} >= 0.99" for i in range(9)))


def odd_proofs():
    return [answer.proof() for answer in ODD.ask_all(ODD_QUERIES, "o,p,z,c")]


@pytest.mark.parametrize("path", [EXAMPLES / "library.kb", ROOT.parent / "shared/data/triage.kb"])
def test_no_line_passes_100_columns(path):
    if not path.exists():
        pytest.skip("the outside data is absent")
    kb, chance = amplia.load(path), random.Random(0)
    defaults = [s.conditional for s in kb.statements if not s.strict]
    for size in (1, 2, 6):
        chosen = chance.sample(defaults, size)
        query = " => ".join(" | ".join(str(each.sides[i]) for each in chosen) for i in (0, 1))
        for answer in kb.ask_all([query, f"{chosen[0].antecedent} => false"], "o,p,z,qc,w"):
            for text in (answer.proof().text(), answer.proof().text(expand=True)):
                assert max(map(len, text.splitlines())) <= 100, text
                if answer.system in ("o", "p") and answer.proof().certified:
                    assert amplia.check(text, kb).entailed == answer.entailed


def test_a_long_formula_that_recurs_is_written_once_under_a_new_name():
    kb = LOOP.add("f1 => F2")
    text = kb.ask("animal1 => animal0").proof().text()
    assert re.findall(r"^(\w+) :=", text, re.MULTILINE) == ["F3"] and text.count("| animal5") == 1
    assert amplia.check(text, kb).entailed


def test_odd_names_survive_text_and_stay_text_in_html():
    assert amplia.check(ODD.ask(ODD_QUERIES[0]).proof().text(), ODD).entailed
    for proof in odd_proofs():
        for style in ("table", "tree"):
            page = ElementTree.fromstring(proof.html(style))
            assert not {"b", "i"} & {element.tag for element in page.iter()}
    assert "<bdi>ציפור</bdi> =&gt;" in ODD.ask(ODD_QUERIES[3]).proof().html()


def test_html_ties_each_step_to_its_premises():
    proof = BIRDS.ask("bird => !penguin").proof()
    assert proof.premises == ["flight", "kind", "grounded"]
    for style in ("table", "tree"):
        steps = ElementTree.fromstring(proof.html(style)).findall(".//*[@data-rule]")
        rests_on = {int(step.get("data-line")): step.get("data-premises") for step in steps}
        assert len(steps) == 7 and rests_on[4] == '["kind", "grounded"]'
    with pytest.raises(amplia.InputError, match="no style"):
        proof.html("list")


def test_every_format_repeats_the_caveats():
    proof = amplia.parse("a => b >= 0.9\na => !b >= 0.9\nc => c").ask("a => c").proof()
    for text in (
        proof.text(),
        proof.html(),
        proof.html("tree"),
        proof.latex("tree", True),
        proof.dot(),
    ):
        assert "is vacuous" in text and "is ruled out by" in text


@pytest.mark.parametrize("engine", ["pdflatex", pytest.param("xelatex", marks=pytest.mark.slow)])
def test_latex_compiles(engine, tmp_path):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"{engine} or pdftotext is absent")
    tiny = "\n".join(f"a => b{i} >= 1/{10**150 + i} " for i in range(40))
    huge = amplia.parse(tiny.replace(">= 1/", ">= 9" + "9" * 40 + "e109/"))
    proofs = [*odd_proofs(), LOOP.ask("animal1 => animal0").proof()]
    proofs.append(huge.ask("a => " + " & ".join(f"b{i}" for i in range(40))).proof())
    parts = [proof.latex(style, True, "~>") for proof in proofs for style in ("table", "tree")]
    parts.append(
        amplia.typeset((EXAMPLES / "derivations/cm-from-vcm.proof").read_text(), fragment=True)
    )
    head = proofs[0].latex("tree", arrow="~>").partition("\\begin{document}")[0]
    body = "\n".join(["\\begin{document}", *parts, "\\end{document}"])
    (tmp_path / "proofs.tex").write_text(head + body, encoding="utf-8")
    command = [engine, "-halt-on-error", "-interaction=batchmode", "proofs.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    page = subprocess.run(["pdftotext", "proofs.pdf", "-"], cwd=tmp_path, capture_output=True)
    assert ("U+043F" if engine == "pdflatex" else "птица") in page.stdout.decode()


def test_the_commands_typeset_with_the_arrow_that_is_asked_for(workplace):
    options = ["--format", "bussproofs", "--fragment", "--arrow", "|~"]
    found = run("prove", "examples/birds.kb", "bird => !penguin", *options).stdout
    typed = run("check", "examples/derivations/cm-from-vcm.proof", *options).stdout
    for text in (found, typed):
        assert text.count("\\begin{prooftree}") == 1 and "\\sim" in text
        assert "Rightarrow" not in text and "documentclass" not in text


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is absent")
def test_graphviz_draws_names_as_they_are():
    for proof in odd_proofs()[:4]:
        drawn = subprocess.run(["dot", "-Tsvg"], input=proof.dot(), capture_output=True, text=True)
        assert (drawn.returncode, drawn.stderr) == (0, "")
        assert "a\\\\}&lt;i&gt;&amp;amp;" in drawn.stdout


def test_a_table_of_many_columns_keeps_to_the_width():
    kb = amplia.load(EXAMPLES / "library.kb")
    text = kb.ask("rare => donated", "c").proof().text(expand=True)
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("system", ["w", "lex"])
def test_a_yes_of_w_or_lex_shows_a_best_rival_that_really_loses(system):
    shown = 0
    for case in consistent_cases(range(60), atoms=4, premises=6, strict=0):
        model = definitions.Model(case.premises, case.size)
        for text, (a, b) in case.queries(40):
            if model.entails("z", (a, b)) or not model.entails(system, (a, b)):
                continue
            page = " ".join(case.kb.ask(text, system).proof().text().split())
            winner, rival = (
                model.falsified[case.world_number(re.findall(r"(?<!!)x\d", world))]
                for world in re.findall(r"(?:verifies the query|falsifies it): ([^.]*)\.", page)
            )
            assert winner in model.sets(a & b) and rival in model.sets(a & ~b)
            assert model.beats(system, winner, rival)
            assert not any(model.beats(system, other, rival) for other in model.sets(a & ~b))
            rank = int(re.search(r"[Aa]t rank (\d)", page)[1])
            ours, theirs = (model.by_level(each)[::-1] for each in (winner, rival))
            size = len if system == "lex" else set
            assert size(ours[rank]) < size(theirs[rank])
            assert list(map(size, ours[rank + 1 :])) == list(map(size, theirs[rank + 1 :]))
            shown += 1
    assert shown > 15


def test_a_countermodel_names_the_statements_that_it_ignores():
    text = amplia.parse("a => b\ncoin: a => c [0.5]").ask("a & c => b").proof().text()
    assert "The numbers of coin make no" in text
