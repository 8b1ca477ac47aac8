"""Each way in which work could be lost, in Chromium and in Firefox."""

import json
import shutil
from pathlib import Path

from browsers import until
from driving import Server

from amplia.web.document import ServedFile

FIRST_DRAFTS = json.loads((Path(__file__).parents[1] / "stored" / "drafts-1.json").read_bytes())
# Takes all of the browser's room for this address.
FILL_STORAGE = """(() => {
    for (let size = 2 ** 23, count = 0; size; ) {
        try { localStorage.setItem(`filler${count++}`, 'x'.repeat(size)); } catch { size >>= 1; }
    }
})()"""
WOULD_ASK_BEFORE_LEAVING = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def test_each_tab_keeps_its_own_work_and_a_closed_one_leaves_it_behind(new_tab):
    first, second = new_tab(), new_tab()
    first.type(base="first => tab")
    second.type(base="second => tab")
    assert first.reload().text("base") == "first => tab"
    assert second.reload().text("base") == "second => tab"
    first.type(base="first => again", queries="first => query")
    first.close()
    second.click("Ranks")
    assert second.earlier() == [["first => again", "first => query"]]

    third = new_tab()
    assert third.text("base") == "first => again"
    third.close()
    second.restore("first => again")
    until(lambda: second.text("base"), "first => again")
    assert second.text("queries") == "first => query"
    assert ["second => tab"] in second.earlier()


def test_a_duplicated_tab_does_not_write_over_its_original(new_tab):
    original, twin = new_tab(), new_tab()
    original.type(base="the => original")
    session = original.run("JSON.stringify({...sessionStorage})")
    twin.run(f"Object.assign(sessionStorage, {session}), 0")
    assert twin.reload().text("base") == "the => original"
    twin.type(base="the => twin")
    assert original.reload().text("base") == "the => original"
    assert twin.reload().text("base") == "the => twin"


def test_nothing_pushes_unsaved_work_out_of_the_list(new_tab):
    tab = new_tab()
    for number in range(4):
        tab.type(base=f"unsaved => w{number}")
        tab.choose("examples", "nixon.kb")
        tab.choose("examples", "empty")
    tab.choose("examples", "file")
    tab.says("mine.kb", "file-name")
    tab.type(base="saved => text")
    tab.click("Save")
    tab.says("Saved")
    tab.choose("examples", "birds.kb")
    unsaved = [[f"unsaved => w{number}"] for number in (3, 2, 1, 0)]
    assert tab.reload().earlier() == [["saved => text"], *unsaved]

    for reply in (False, True):
        tab.answer(reply)
        tab.restore("unsaved => w1", "Delete")
        until(lambda: tab.run("window.asked.length"))
        tab.click("Close", "//dialog")
        until(lambda: len(tab.earlier()), 4 if reply else 5)


def test_queries_a_derivation_and_a_case_come_back_after_they_are_replaced(new_tab, tmp_path):
    tab = new_tab()
    tab.type(queries="typed => query")
    (path := tmp_path / "other.queries").write_text("listed => query")
    tab.upload("open-queries", path)
    until(lambda: tab.text("queries"), "listed => query")

    tab.click("Exercise")
    tab.type(derivation="1. mine => mine REF")
    tab.choose("derivations", "strict-to-default")
    assert "mine" not in tab.text("derivation")

    tab.click("Case")
    tab.type(given="cleared")
    tab.click("Clear the case")
    tab.choose("field-0", "true")
    tab.type(given="!wings")
    tab.choose("examples", "nixon.kb")
    assert tab.text("given") == ""

    assert tab.reload().earlier() == [
        ["listed => query", "bird = true\n!wings"],
        ["cleared"],
        ["1. mine => mine REF"],
        ["typed => query"],
    ]
    for element, text in [
        ("given", "!wings"),
        ("queries", "typed => query"),
        ("derivation", "1. mine => mine REF"),
    ]:
        tab.restore(text)
        until(lambda element=element: tab.text(element), text)
    until(lambda: tab.run("document.querySelector('#fields .set')?.labels[0].innerText"), "bird")


def test_saved_work_outlasts_another_program_that_overwrites_the_file(new_tab, server):
    tab = new_tab()
    tab.type(base="my => edits")
    tab.click("Save")
    tab.says("Saved")
    server.path.write_text("their => text")
    assert tab.reload().text("base") == "their => text"
    tab.says("mine.kb has changed on disk")
    tab.click("Bring it back")
    tab.says("(edited)", "file-name")
    tab.click("Save")
    tab.says("Not saved: mine.kb has changed on disk")
    assert server.path.read_text() == "their => text"
    tab.click("Overwrite the file")
    tab.says("Saved")
    assert server.path.read_text() == "my => edits"
    assert tab.earlier() == [["their => text"]]


def test_a_restart_loses_nothing_and_save_writes_only_the_file_that_was_opened(new_tab, tmp_path):
    original, copy = tmp_path / "rules.kb", tmp_path / "copy" / "rules.kb"
    original.write_text("as => opened")
    copy.parent.mkdir()
    shutil.copy(original, copy)
    with Server(original) as server:
        tab = new_tab(server.address)
        tab.type(base="my => edits", queries="my => query")

    tab.click("Save")
    tab.says("Not saved: the server does not answer")
    assert tab.download("Download my text") == ("rules.kb", "my => edits")
    assert tab.download_from_menu("Base as typed") == ("rules.kb", "my => edits")
    assert tab.download_from_menu("Queries as typed") == ("rules.queries", "my => query")
    assert tab.download_from_menu("Derivation as typed") == ("rules.proof", tab.text("derivation"))
    name, work = tab.download_from_menu("All of this work, to open again")
    (tmp_path / name).write_text(work, encoding="utf-8")

    with Server(copy, server.port):
        tab.click("Save")
        tab.says("Not saved: the server was started on another file")
        assert tab.reload().text("base") == "as => opened"
        tab.click("Bring it back")
        until(lambda: tab.text("base"), "my => edits")
        tab.click("Save")
        tab.says("another file")
        assert original.read_text() == copy.read_text() == "as => opened"

        with Server(original) as elsewhere:
            moved = new_tab(elsewhere.address)
            moved.upload("open-base", tmp_path / name)
            until(lambda: moved.text("base"), "my => edits")
            assert moved.text("queries") == "my => query"
            moved.click("Save")
            moved.says("Saved rules.kb")
    assert (original.read_text(), copy.read_text()) == ("my => edits", "as => opened")


def test_when_the_browser_has_no_room_it_says_so_and_asks_before_it_drops_work(new_tab, tmp_path):
    tab = new_tab()
    tab.type(base="older => work")
    tab.choose("examples", "nixon.kb")
    tab.run(FILL_STORAGE)
    (path := tmp_path / "large.kb").write_text(text := "a => b\n" + "# remark\n" * 1000)
    tab.upload("open-base", path)
    until(lambda: tab.text("base"), text)
    assert tab.is_shown("unkept") and tab.run(WOULD_ASK_BEFORE_LEAVING)

    tab.choose("examples", "birds.kb")
    tab.says("Nothing was replaced")
    assert tab.text("base") == text and tab.is_shown("unkept")
    _, work = tab.download("Download all of this work", "//*[@id='unkept']")
    assert json.loads(work)["work"]["base"] == text
    tab.click("Replace it anyway")
    assert "penguin" in tab.text("base")
    assert tab.earlier() == [["older => work"]]

    tab.run("Object.keys(localStorage).map(key => /^fill/.test(key) && delete localStorage[key])")
    tab.type(base="room => again")
    assert not tab.is_shown("unkept") and not tab.run(WOULD_ASK_BEFORE_LEAVING)


def test_drafts_of_the_first_version_open_whole(new_tab, server):
    served = ServedFile(str(server.path))
    own = FIRST_DRAFTS["with a file"] | {"version": served.read()["version"]}
    latest = own | {"base": "another => tab", "previous": None}
    key = f"amplia:{served.identity}"
    shared = {key: latest, "amplia:": FIRST_DRAFTS["without a file"]}
    shared["amplia-draft:later"] = {"format": "amplia-draft", "version": 3}
    tab = new_tab()
    for storage, drafts in [("localStorage", shared), ("sessionStorage", {key: own})]:
        texts = json.dumps({name: json.dumps(draft) for name, draft in drafts.items()})
        tab.run(f"Object.assign({storage}, {texts}), 0")

    for _ in range(2):
        tab.reload()
        for field in ("base", "queries", "given", "derivation"):
            assert tab.text(field) == own[field]
        bases = sorted(entry[0] for entry in tab.earlier())
        assert bases == ["another => tab", "no => file\n", "older => work\n"]
    tab.says("bird => fly follows in system P", "detail")
    assert tab.run("document.querySelector('#systems [value=lex]').checked") is False
    tab.click("Case")
    until(lambda: tab.run("document.getElementById('field-0')?.value"), "0.5")
    assert tab.run("localStorage.getItem('amplia-draft:later')")
    tab.click("Save")
    tab.says("Saved mine.kb")
    assert server.path.read_text() == own["base"]


def test_a_draft_of_the_present_version_opens(new_tab):
    tab = new_tab()
    tab.upload("open-base", path := Path(__file__).parents[1] / "stored" / "draft-2.json")
    work = json.loads(path.read_bytes())["work"]
    until(lambda: tab.text("base"), work["base"])
    for field in ("queries", "given", "derivation"):
        assert tab.text(field) == work[field]
