"""The report, as a browser shows it."""

import pytest
from cases import EXAMPLES
from driving import BROKEN_WORDS, CUT_OFF, FAINT, assert_agreement

import amplia

UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"


@pytest.fixture(scope="module")
def reports():
    def report(name):
        queries = amplia.load_queries(EXAMPLES / f"{name}.queries")
        return amplia.load(EXAMPLES / f"{name}.kb").report(queries, "all")

    return {name: report(name) for name in ("library", "lottery", "birds")}


@pytest.fixture
def show(new_page, tmp_path):
    def show(html):
        (path := tmp_path / "report.html").write_text(html, encoding="utf-8")
        page = new_page()
        page.goto(path.as_uri())
        return page

    return show


@pytest.mark.parametrize("name", ["library", "lottery", "birds"])
def test_each_cell_agrees_with_its_proof_and_they_link_to_each_other(name, reports, show):
    page = show(reports[name])
    page.evaluate(UNFOLD)
    cells = page.locator(".matrix td a").evaluate_all(
        """cells => cells.map(cell => {
            const proof = document.querySelector(cell.hash);
            const back = document.querySelector(proof.querySelector('a').hash);
            return [cell.innerText, proof.querySelector('.proof').innerText, back === cell];
        })"""
    )
    assert len(cells) == 7 * len(amplia.load_queries(EXAMPLES / f"{name}.queries"))
    for cell, proof, links_back in cells:
        assert_agreement(cell, proof)
        assert links_back


@pytest.mark.parametrize("name", ["library", "lottery"])
def test_nothing_is_cut_off_or_faint(name, reports, show):
    page = show(reports[name])
    page.evaluate(UNFOLD)
    for width, scheme in [(375, "dark"), (768, "light"), (1280, "dark")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(CUT_OFF) == []
        assert page.evaluate(FAINT) == []


@pytest.mark.parametrize("length", [24, 80])
def test_long_names_do_not_widen_the_page_of_a_phone(length, show):
    a, b, c = (letter * length for letter in "abc")
    kb = amplia.parse(f"{a}: {a} => !{b} >= 0.9\n{c}: {a} & {c} => {b} >= 0.987654321987654321")
    page = show(kb.report([f"{a} => !{c}", f"{a} & {c} => !{b}"], "p,w"))
    page.evaluate(UNFOLD)
    page.set_viewport_size({"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert length == 80 or page.evaluate(BROKEN_WORDS) == []


def test_print_has_the_folded_proofs_and_light_colours(reports, show):
    page = show(reports["birds"])
    proof = page.locator("#query2-p .steps")
    assert not proof.is_visible()
    page.set_viewport_size({"width": 680, "height": 960})
    page.emulate_media(media="print", color_scheme="dark")
    assert proof.evaluate("table => table.checkVisibility()")
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_the_keyboard_leads_to_a_proof_and_back(reports, show):
    page = show(reports["birds"])
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.locator("#query1-p .steps").wait_for()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("id") == "cell-query1-p"


def test_the_chart_draws_each_number_at_its_place(reports, show):
    chart = show(reports["birds"]).locator("#query3 .chart")
    places = chart.locator(".end, .point, .mark").evaluate_all(
        """marks => marks.map(mark => {
            const track = mark.closest('.track').getBoundingClientRect();
            const box = mark.getBoundingClientRect();
            const x = mark.matches('.point') ? box.left + box.width / 2 : box.left;
            return (x - track.left) / track.width;
        })"""
    )
    kb, query = amplia.load(EXAMPLES / "birds.kb"), "penguin & bird => !fly"
    expected = [kb.bounds(query).lower, 1, 0.99, 1, kb.maxent(query), 0.98, 0.99]
    assert places == pytest.approx(list(map(float, expected)), abs=0.004)
    for label in ("tight interval", "maximum entropy", "Bound of P", "Bound of Z", "not a bound"):
        assert label in chart.inner_text()


def test_users_text_stays_text_and_nothing_is_fetched(show):
    title, name = "<img src=x><script>birds</script>", '"<img src=x>"'
    kb = amplia.parse(f"{name}: {name} => fly >= 0.9")
    page = show(kb.report([f"{name} => fly", f"{name} & a => fly"], "all", title=title))
    assert page.title() == page.locator("h1").inner_text() == title
    assert page.locator("script, img, link, iframe, [src], [href]:not([href^='#'])").count() == 0


def test_a_right_to_left_name_does_not_reorder_its_rule(show):
    page = show(amplia.parse("ציפור => עף >= 0.9").report(["ציפור => עף"]))
    for part in (".matrix tbody th", ".query h3", ".base"):
        first, second = (name.bounding_box() for name in page.locator(f"{part} bdi").all())
        assert first["x"] < second["x"]
