"""The editor, and opening, saving and reloading, in a browser."""

import pytest
from cases import EXAMPLES
from driving import Server, Workbench

import amplia

expect = pytest.importorskip("playwright.sync_api").expect
PLAIN = amplia.parse("bird => fly\npenguin => bird\npenguin => !fly")
MENU = {
    "kb": "Base as .kb",
    "cl": "Base for InfOCF (.cl)",
    "klm": "Base for the Cape Town tools",
    "tweety": "Base for TweetyProject",
}


def test_without_a_file_the_first_screen_has_answers_and_a_lost_server_is_named(new_page):
    with Server() as server:
        bench = Workbench(new_page(), server.address)
        expect(bench.cell("bird => fly & wings", "P")).to_be_in_viewport()
        expect(bench.page.locator(".caution, .problems li")).to_have_count(0)
        assert bench.download("Save") == ("birds.kb", (EXAMPLES / "birds.kb").read_text())
    bench.base.fill("a => b")
    bench.settle("The server does not answer")
    expect(bench.page.locator("#matrix")).not_to_contain_text("yes")
    bench.page.get_by_text("Download", exact=True).click()
    bench.button(MENU["kb"]).click()
    expect(bench.page.get_by_role("alert")).to_contain_text("the server does not answer")
    assert bench.download("Download the base as typed") == ("birds.kb", "a => b")


def test_symbols_errors_and_findings(bench):
    bench.base.fill("a => b\na")
    bench.button("Insert normally").click()
    bench.settle("There is an error")
    expect(bench.field("Problems in the base")).to_contain_text("line 2, column")
    assert bench.lines("error") == [2]
    bench.button("Insert not").click()
    bench.page.keyboard.type("c\na => b")
    expect(bench.base).to_have_value("a => b\na => !c\na => b")
    expect(bench.page.locator("#base-editor .token-arrow")).to_have_count(3)
    expect(bench.field("Problems in the base")).to_contain_text("line 3 repeated")
    assert (bench.lines("error"), bench.lines("finding")) == ([], [3])
    bench.button("line 3").click()
    assert bench.base.evaluate("area => area.selectionStart") == 15

    bench.queries.fill("a => &\na => b\nA => b")
    expect(bench.cell("a => b", "P")).to_contain_text("yes")
    assert bench.lines("error", "queries") == [1, 3]


def test_every_syntax_opens_and_downloads(bench):
    for syntax, item in MENU.items():
        text = PLAIN.convert(syntax)
        bench.upload(f"plain.{syntax}", f"\ufeff{text}".replace("\n", "\r\n").encode())
        expect(bench.base).to_have_value(text)
        expect(bench.cell("penguin => !fly", "Z")).to_contain_text("yes")
        assert bench.download(item) == (f"plain.{syntax}", text)
    assert amplia.parse(bench.download(MENU["cl"])[1]) == PLAIN
    bench.example("birds.kb")
    bench.page.get_by_text("Download", exact=True).click()
    bench.button(MENU["cl"]).click()
    expect(bench.page.get_by_role("alert")).to_contain_text("has no probabilities")


def test_a_file_that_is_ambiguous_or_no_text_is_not_guessed_at(bench):
    bench.upload("oak.txt", b"oak => tree\ntree => plant")
    expect(bench.field("Problems in the base")).to_contain_text("ambiguous")
    bench.field("Syntax").select_option("klm")
    bench.queries.fill("oak ~> plant")
    expect(bench.cell("oak => plant", "P")).to_contain_text("yes")
    bench.upload("latin.kb", "café => b".encode("latin-1"))
    expect(bench.page.get_by_role("alert")).to_contain_text("not UTF-8")
    expect(bench.base).to_have_value("oak => tree\ntree => plant")


def test_an_error_in_a_far_column_comes_into_view(bench):
    far = "a => b\n" * 40 + " & ".join(f"name{number}" for number in range(30)) + " => & c"
    bench.upload("far.kb", far.encode())
    fault = bench.page.locator("#base-editor .fault")
    expect(fault).to_be_in_viewport(ratio=1)
    bench.base.evaluate("area => area.scrollTo(0, 0)")
    expect(fault).not_to_be_in_viewport()
    bench.field("Problems in the base").get_by_role("button").click()
    expect(fault).to_be_in_viewport(ratio=1)

    bench.base.fill("signature\nb, f\nconditionals\nk{\n(f|b),\n(!f|p)\n}")
    expect(bench.field("Problems in the base")).to_contain_text("the signature lacks 'p'")
    bench.base.evaluate("area => area.scrollTo(0, 0)")
    expect(bench.page.locator("#base-editor .backdrop .finding .fault")).to_have_text("p")


def test_what_is_said_of_saving_is_true(bench, server):
    alert = bench.page.get_by_role("alert")
    bench.base.evaluate(
        """area => ['a => b', 'a => c', 'a => d'].forEach(async (text, turn) => {
            while (turn--) await null;
            area.value = text;
            area.dispatchEvent(new Event('input'));
            document.getElementById('save').click();
        })"""
    )
    expect(alert).to_contain_text("Saved mine.kb")
    assert server.path.read_text() == "a => d"
    bench.base.fill("a => e")
    expect(alert).to_be_empty()

    server.path.unlink()
    bench.button("Save").click()
    expect(alert).to_contain_text("Not saved: mine.kb has been deleted or moved")
    bench.button("Write it again").click()
    expect(alert).to_contain_text("Saved mine.kb")
    assert server.path.read_text() == "a => e"


def test_downloads_do_not_displace_each_other_and_a_stopped_one_never_comes(bench):
    names = []
    bench.page.on("download", lambda download: names.append(download.suggested_filename))
    bench.open_cell("bird => fly", "P")
    bench.hold("download")
    bench.button("Download certificate").click()
    bench.button("Stop").click()
    expect(bench.page.get_by_role("alert")).to_contain_text(
        "Nothing was downloaded: it was stopped"
    )
    expect(bench.button("Resume")).to_be_hidden()
    bench.example("nixon.kb")
    bench.page.locator(".cell").first.click()
    bench.button("Download certificate").click()
    bench.hold(None)
    bench.download("Download LaTeX")
    with bench.page.expect_download():
        bench.release()
    bench.settle()
    assert names == ["nixon-proof.tex", "nixon-certificate.json"]


def test_a_reload_or_an_example_loses_nothing(bench, server):
    before = server.path.read_bytes()
    bench.ask("a => b >= 0.9", "a => b | c")
    bench.field("lex").uncheck()
    bench.settle()
    bench.open_cell("a => b | c", "P")
    bench.page.reload()
    expect(bench.detail).to_contain_text("a => b | c follows in system P")
    expect(bench.field("lex")).not_to_be_checked()
    bench.example("nixon.kb")
    bench.button("Bring it back").click()
    expect(bench.base).to_have_value("a => b >= 0.9")
    expect(bench.queries).to_have_value("a => b | c")
    assert server.path.read_bytes() == before


def test_saving_overwrites_only_the_file_as_it_was_opened(bench, server):
    alert = bench.page.get_by_role("alert")
    bench.base.fill("a => b\n")
    bench.base.press("Control+s")
    expect(alert).to_contain_text("Saved mine.kb")
    assert server.path.read_text() == "a => b\n"

    server.path.write_text("theirs => newer\n")
    bench.base.fill("a => c\n")
    bench.button("Save").click()
    expect(alert).to_contain_text("Not saved: mine.kb has changed on disk")
    bench.page.reload()
    expect(alert).to_contain_text("has changed on disk")
    assert bench.download("Download my text")[1] == "a => c\n"
    bench.button("Load the file from disk").click()
    expect(bench.base).to_have_value("theirs => newer\n")

    bench.example("nixon.kb")
    assert bench.download("Save")[0] == "nixon.kb"
    assert server.path.read_text() == "theirs => newer\n"
