"""The table, its details, a case and an exercise, in a browser."""

import csv
import io

import pytest
from browsers import until
from cases import EXAMPLES, pigeonhole
from driving import BROKEN_WORDS, CUT_OFF, FAINT, Workbench, assert_agreement

import amplia

expect = pytest.importorskip("playwright.sync_api").expect
BIRDS = amplia.load(EXAMPLES / "birds.kb")
TITLES = ["O", "P", "Z", "QC", "W", "lex", "c"]

COUNT_FEWEST_YESES = """() => {
    const count = () => document.querySelectorAll('[data-state=current] [data-verdict=yes]').length;
    window.fewest = count();
    new MutationObserver(() => fewest = Math.min(fewest, count()))
        .observe(document.body, {subtree: true, childList: true, attributes: true});
}"""


def test_each_cell_agrees_with_its_proof_and_with_the_api(bench):
    queries = ["bird => fly & wings", "penguin & bird => !fly", "penguin => wings"]
    bench.queries.fill("\n".join(queries))
    bench.settle()
    for query in queries:
        for system in TITLES:
            bench.open_cell(query, system)
            cell, proof = bench.cell(query, system), bench.detail.locator(".proof").inner_text()
            assert proof.startswith(query) and f"in system {system}." in proof
            assert_agreement(cell.inner_text(), proof)
            assert ("yes" in cell.inner_text()) == BIRDS.ask(query, system).entailed


def test_a_cell_opens_its_reason_proof_chart_and_downloads(bench):
    bench.example("birds.kb")
    bench.open_cell("bird => !penguin", "P")
    expect(bench.detail.locator(".reason dt")).to_have_text(["flight", "kind", "grounded"])
    assert bench.lines("lit") == [2, 4, 5]
    expect(bench.detail.get_by_role("figure")).to_contain_text("881/980")
    expect(bench.detail.get_by_role("figure")).to_contain_text("~0.9456")
    steps = bench.detail.locator(".steps .step").count()
    bench.field("Tree").check()
    expect(bench.detail.locator(".tree .step")).to_have_count(steps)
    assert "prooftree" in bench.download("Download LaTeX")[1]
    assert amplia.check(bench.download("Download certificate")[1], BIRDS, query="bird => !penguin")
    bench.field("In full").check()
    bench.settle()
    assert bench.detail.locator(".tree .step").count() > steps

    bench.open_cell("penguin => wings", "P")
    expect(bench.detail.get_by_role("heading", name="Countermodel")).to_be_visible()
    expect(bench.detail).to_contain_text("bird & !fly & !wings & penguin")
    rows = list(csv.DictReader(io.StringIO(bench.download("Answers (CSV)")[1])))
    assert len(rows) == 49 and (rows[8]["system"], rows[8]["bound"]) == ("p", "17/20")
    queries = amplia.load_queries(EXAMPLES / "birds.queries")
    name, report = bench.download("Report (HTML)")
    assert name == "birds.html" and report.count('class="proof"') == 7 * len(queries)


def test_answers_follow_an_edit_and_changes_are_marked(bench):
    bench.ask("a => b", "a => c\na => b")
    bench.open_cell("a => c", "P")
    bench.ask("a => b\nb -> c", "a => c\na => b")
    expect(bench.cell("a => c", "P")).to_contain_text("was no")
    expect(bench.cell("a => b", "P")).not_to_contain_text("was")
    expect(bench.detail).to_contain_text("a => c follows in system P")
    expect(bench.page.get_by_text("7 verdicts changed")).to_be_visible()
    bench.button("Clear marks").click()
    expect(bench.page.locator(".changed")).to_have_count(0)
    bench.field("QC").uncheck()
    expect(bench.page.get_by_role("columnheader")).to_have_count(7 + 3)


def test_an_old_answer_is_never_shown_as_current(bench):
    bench.open_cell("bird => fly", "P")
    states = bench.base.evaluate(
        """area => {
            area.value = 'bird => !fly\\nbird => & wings';
            area.dispatchEvent(new Event('input'));
            return ['answers', 'explain'].map(id => document.getElementById(id).dataset.state);
        }"""
    )
    assert states == ["stale", "stale"] and bench.lines("lit") == []
    bench.settle("There is an error")
    expect(bench.page.locator("#answers")).to_contain_text("No answer: mine.kb, line 2")
    expect(bench.page.locator("#matrix")).not_to_contain_text("yes")
    expect(bench.detail).to_be_hidden()


def test_an_open_reason_stays_while_it_holds(bench):
    bench.open_cell("bird => fly", "P")
    bench.hold("explain")
    bench.view("Key")
    bench.view("Answers")
    assert bench.requests("answers") == []
    bench.queries.fill("penguin => wings\nbird => fly")
    bench.field("lex").uncheck()
    bench.settle()
    assert bench.requests("explain") == []
    bench.field("In full").check()
    expect(bench.page.locator("#explain")).to_have_attribute("data-state", "current")
    expect(bench.detail.locator(".proof")).to_contain_text("bird => fly follows in system P")
    # An interval that comes late changes what the bound is worth, and so the proof's words.
    bench.cell("bird => fly", "P").evaluate("cell => cell.parentElement.dataset.worth = 'possible'")
    bench.cell("bird => fly", "P").click()
    expect(bench.page.locator("#explain")).to_have_attribute("data-state", "current")
    assert [each["worth"] for each in bench.requests("explain")] == ["guaranteed", "possible"]


def test_slow_work_lets_the_rest_pass_and_can_be_stopped(bench, new_page, server):
    other = Workbench(new_page(), server.address)
    bench.upload("hard.kb", pigeonhole(13).encode())
    expect(bench.queries).to_have_value("bird => fly\n")
    bench.queries.fill("bird => fly\nhard => false")
    expect(bench.cell("hard => false", "O")).to_contain_text("unknown")
    expect(bench.cell("bird => fly", "P")).to_contain_text("yes")
    expect(bench.page.get_by_role("progressbar")).to_be_visible()
    other.ask("a => b", "a => b")
    expect(other.cell("a => b", "c")).to_contain_text("yes")

    bench.page.bring_to_front()
    bench.button("Stop").click()
    bench.settle("Stopped")
    expect(bench.cell("hard => false", "P")).to_contain_text("unknown")
    server.wait_until_idle()
    bench.cell("bird => fly", "P").click()
    expect(bench.detail.locator(".reason")).to_be_visible()
    bench.cell("hard => false", "P").click()
    expect(bench.detail.get_by_role("heading", level=3)).to_have_text("hard => false")
    expect(bench.detail).to_contain_text("has not been found yet")
    expect(bench.detail.locator(".reason")).to_have_count(0)

    bench.page.evaluate(COUNT_FEWEST_YESES)
    found = bench.page.evaluate("fewest")
    bench.page.get_by_role("tab", name="Key").click()
    bench.page.get_by_role("tab", name="Answers").click()
    bench.settle("Stopped")
    bench.hold()
    bench.button("Resume").click()
    expect(bench.button("Stop")).to_be_enabled()
    until(lambda: bench.page.evaluate("received.some(reply => reply.row)"))
    bench.page.wait_for_timeout(100)  # Replies are gathered before they are shown.
    assert bench.page.evaluate("fewest") == found > 0

    bench.button("Stop").click()
    bench.queries.fill("bird => fly")
    expect(bench.page.locator("#matrix tbody tr")).to_have_count(1)
    expect(bench.status).not_to_contain_text("Stopped")
    bench.queries.fill("hard => false")
    expect(bench.cell("hard => false", "P")).to_contain_text("unknown")
    bench.page.close()
    server.wait_until_idle()


def test_a_case(bench):
    bench.example("library-attributes.kb")
    bench.view("Case")
    bench.field("kind").select_option("atlas")
    bench.field("age").fill("30")
    bench.field("damaged").select_option("false")
    bench.settle()
    kb = amplia.load(EXAMPLES / "library-attributes.kb")
    expected = [each.conclusion for each in kb.conclude("kind = atlas & age = 30 & !damaged")]
    assert sorted(bench.page.locator("#case button").all_inner_texts()) == sorted(expected)
    bench.field("age").fill("10-12")
    expect(bench.page.locator("#case")).to_contain_text(
        "age takes a number, and cannot read '10-12'"
    )
    expect(bench.page.locator("#case button")).to_have_count(0)
    bench.field("age").fill("30")
    bench.button("!lent").click()
    expect(bench.detail.locator(".reason")).to_contain_text("desk")
    assert 12 in bench.lines("lit")
    bench.field("Also given").fill("borrower = teacher")
    expect(bench.button("lent")).to_be_visible()
    expect(bench.detail).to_be_hidden()
    bench.field("age").fill("9")
    expect(bench.page.locator("#case")).to_contain_text("The case is impossible")


def test_a_tie_and_a_missing_conclusion_open_their_reasons(bench):
    bench.example("nixon.kb")
    bench.view("Case")
    bench.field("Also given").fill("quaker & republican")
    bench.button("Why not pacifist").click()
    expect(bench.detail.locator(".reason")).to_contain_text("dove ties with hawk")
    assert bench.lines("lit-tied") == [2, 3]
    bench.field("Also given").fill("republican")
    expect(bench.detail.locator(".proof")).to_contain_text("republican => pacifist does not")
    expect(bench.detail.locator(".reason")).not_to_contain_text("ties with")
    bench.field("Why not").fill("quakr")
    bench.field("Why not").press("Enter")
    expect(bench.detail).to_contain_text("the nearest is 'quaker'")
    claim = amplia.check(bench.download("Download certificate")[1])
    assert "republican => quakr does not follow" in str(claim)


def test_a_case_has_its_probabilities_and_a_reason_says_what_they_assume(bench):
    bench.base.fill(f"{BIRDS}\nP(ill | penguin) = 0.5")
    bench.view("Case")
    bench.field("penguin").select_option("true")
    rows = bench.page.locator("#case tr")
    expect(rows.filter(has_text="0.9405")).to_contain_text("assumed")
    expect(rows.filter(has_text="1/2 (0.5)")).to_contain_text("ill")
    bench.button("wings").click()
    expect(bench.detail.locator(".reason")).to_contain_text("if wings holds of this case too")


def test_the_results_of_a_case_stay_in_sight_of_its_fields_which_can_be_searched(bench):
    rules = (f"sign_{number} => ill" for number in range(60))
    bench.base.fill("\n".join(["date seen", "colour in {rosé, grey}", *rules]))
    bench.view("Case")
    for width, value in [(1280, "sign_59"), (1000, "sign_30"), (375, "sign_58")]:
        bench.page.set_viewport_size({"width": width, "height": 740})
        bench.page.get_by_role("tablist").evaluate("tabs => tabs.scrollIntoView()")
        bench.field(value).select_option("true")
        bench.field(value).scroll_into_view_if_needed()
        expect(bench.page.locator("#case .gist")).to_contain_text(value)
        expect(bench.button("ill")).to_be_in_viewport(ratio=1)
        expect(bench.field(value)).to_be_in_viewport()
    for sought, names in [("Sign 47", ["sign_47"]), ("nil", []), ("rose", ["colour"])]:
        bench.field("Find a field").fill(sought)
        expect(bench.page.locator("#fields label")).to_have_text(names)
    bench.field("Find a field").fill("seen")
    bench.field("seen").fill("2021-03-01")
    expect(bench.page.locator("#case .gist")).to_contain_text("seen = 2021-03-01")


def test_an_exercise(bench):
    bench.view("Exercise")
    steps = "1. bird => fly PREMISE\n2. bird => swim PREMISE\n3. bird => fly & swim {}"
    bench.field("Derivation").fill(steps.format("RW 1"))
    marks = bench.page.get_by_role("table", name="Steps").locator(".badge")
    expect(marks).to_have_text(["accepted", "accepted", "refused"])
    expect(bench.page.locator("#exercise")).to_contain_text("fly does not imply fly & swim")
    assert bench.lines("error", "derivation") == [3]
    bench.field("Derivation").fill(steps.format("AND 1, 2"))
    expect(bench.page.locator("#exercise")).to_contain_text("Confirmed: bird => fly & swim follows")
    assert r"\documentclass" in bench.download("Download as LaTeX")[1]
    bench.field("Premises must be in the base").check()
    expect(marks).to_have_text(["accepted", "refused", "refused"])
    bench.field("Derivation").fill("1. bird => => PREMISE")
    expect(bench.field("Errors in the steps")).to_contain_text("line 1, column 12")
    bench.field("Worked proofs").select_option("strict-to-default")
    bench.field("Premises must be in the base").uncheck()
    expect(bench.page.locator("#exercise")).to_contain_text("follows in system O")


def test_a_postulate_and_its_counterexample_as_a_base(bench):
    bench.base.fill("mine => kept")
    bench.field("c").uncheck()
    bench.view("Postulate")
    region = bench.page.locator("#postulate")
    expect(region).to_contain_text("Choose a standard postulate")
    bench.field("Premises").fill('a => "<b>"')
    bench.field("Unless").fill("a => a\na = > b")
    bench.field("Conclusion").fill('a & b => "<b>"')
    expect(region).to_contain_text("“Unless”, line 2")
    bench.field("Unless").fill("")
    expect(region).to_contain_text('This base gives a => "<b>", but not')
    bench.page.reload()
    expect(region).to_contain_text("It holds in QC")
    bench.field("Standard postulates").select_option("rational monotony")
    expect(bench.page.locator("#notice")).to_contain_text("your postulate")
    marks = ["fails", "fails", "holds", "holds", "fails", "holds", "fails"]
    expect(region.locator("table").first.locator("td")).to_have_text(marks)
    bench.page.set_viewport_size({"width": 375, "height": 740})
    assert bench.page.evaluate(CUT_OFF) == bench.page.evaluate(FAINT) == []
    region.locator("section", has_text="It fails in W and c").get_by_role("button").click()
    expect(bench.page.locator("#notice")).to_contain_text("Set aside")
    for system in ("W", "c"):
        for query, verdict in [("a => c", "yes"), ("a => !b", "no"), ("a & b => c", "no")]:
            expect(bench.cell(query, system)).to_contain_text(verdict)


def test_the_keyboard_reaches_a_proof_and_returns(bench):
    press = bench.page.keyboard.press
    for key in ["Tab", "Enter", "Tab", "ArrowRight", "ArrowLeft", *["Tab"] * 7]:
        press(key)
        bench.settle()
    for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
        press(key)
    expect(bench.detail).to_be_focused()
    expect(bench.detail).to_contain_text("bird => wings follows in system P")
    press("Escape")
    expect(bench.cell("bird => wings", "P")).to_be_focused()


def test_nothing_is_cut_off_or_faint(bench):
    bench.example("library.kb")
    bench.open_cell("overdue => !child", "P")
    bench.field("Tree").check()
    for view in ("Answers", "Case", "Changes", "Exercise", "Postulate", "Ranks", "Key"):
        bench.view(view)
        bench.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        for width, scheme in [(375, "light"), (768, "dark"), (1280, "light")]:
            bench.page.set_viewport_size({"width": width, "height": 800})
            bench.page.emulate_media(color_scheme=scheme)
            assert bench.page.evaluate(CUT_OFF) == []
            assert bench.page.evaluate(FAINT) == []
    for term in ("very cautious monotony", "A;B", "Bottom", "A ~> B"):
        expect(bench.page.get_by_role("tabpanel")).to_contain_text(term)


def test_on_a_phone_names_stay_whole_and_numbers_of_rules_say_what_they_are(new_tab):
    tab = new_tab()
    tab.type(
        base="# Prêts\nouvrage_rare & très_demandé => !prêté >= 0.9\nouvrage_rare => !reservable",
        queries="ouvrage_rare & très_demandé => !prêté & !reservable",
    )
    tab.click("Ranks")
    tab.says("rule 2", "ranks")
    tab.click("Case")
    tab.type(given="ouvrage_rare & très_demandé")
    tab.click("!prêté")
    tab.says("follows in system", "proof")
    assert "rule 1" in tab.text("reason") and "rule 1" in tab.text("conclusions")
    for view in ("Case", "Ranks"):
        tab.click(view)
        # A line's end falls at each place in turn.
        assert not tab.run(
            f"""Array.from({{length: 16}}, (_, step) => {{
                document.getElementById('results').style.width = `${{320 + 6 * step}}px`;
                document.getElementById('results').style.display = 'block';
                return ({BROKEN_WORDS})();
            }}).flat()"""
        )


def test_users_text_stays_text(bench):
    name = '"<img src=x> &"'
    bench.upload("<img src=x>.kb", f"{name}: {name} => b >= 0.9\n{name} => b\n".encode())
    expect(bench.field("Problems in the base")).to_contain_text("<img src=x>")
    bench.settle()
    bench.page.locator(".cell").first.click()
    expect(bench.detail.locator(".proof")).to_contain_text("<img src=x>")
    for view in ("Case", "Ranks"):
        bench.view(view)
        expect(bench.page.get_by_role("tabpanel")).to_contain_text("<img src=x>")
    assert bench.page.locator("img").count() == 1
