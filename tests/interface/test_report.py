"""The HTML report, as a browser lays it out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from cases import EXAMPLES

import amplia

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --dump-dom"
)
MEASURE = """
const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
const box = element => element.getBoundingClientRect();
const share = (x, track) => (x - box(track).left) / box(track).width;
const mark = all('#query2 .mark')[0], proof = all('#query2 details')[1];
const folded = proof.innerText;
all('summary').forEach(summary => summary.click());
const facts = {
  matrix: all('.matrix tbody tr').map(row => [...row.cells].slice(1).map(cell => cell.className)),
  matrixRight: Math.max(...all('.matrix td').map(cell => box(cell).right)),
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  mark: share(box(mark).left + box(mark).width / 2, mark.parentNode),
  band: share(box(mark.previousSibling).left, mark.parentNode),
  folded, unfolded: proof.innerText,
  foreign: all('script, img, link, iframe, [src], [href]:not([href^="#"])').length,
  title: all('h1')[0].innerText,
};
document.body.textContent = JSON.stringify(facts);
"""
TITLE = "<img src=x><script>birds</script>"


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is absent")
@pytest.mark.parametrize("width", [375, 1200])
def test_the_page_in_a_browser(width, tmp_path):
    queries = [*amplia.load_queries(EXAMPLES / "birds.queries"), '"<img src=x>" => fly']
    page = amplia.load(EXAMPLES / "birds.kb").report(queries, title=TITLE)
    frame = tmp_path / "frame.html"
    frame.write_text(
        f'<!DOCTYPE html><meta charset="utf-8"><script>onload = () => {{{MEASURE}}}</script>'
        f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>',
        encoding="utf-8",
    )
    command = [CHROMIUM, *FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}", frame.as_uri()]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    facts = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))

    assert facts["matrix"][2] == ["no", "guaranteed", "possible", "possible"]
    assert facts["matrix"][6] == ["no", "no", "no", "impossible"]
    assert facts["overflow"] == 0 and facts["matrixRight"] <= width
    assert [facts["mark"], facts["band"]] == pytest.approx([0.85, 0.85], abs=0.005)
    assert "AND 1, 2" in facts["unfolded"] and "AND" not in facts["folded"]
    assert facts["foreign"] == 0 and facts["title"] == TITLE


def test_a_base_that_no_distribution_meets_still_has_a_report():
    page = amplia.parse("true => a >= 0.9\ntrue => !a >= 0.9").report(["true => a"])
    assert "The base is inconsistent" in page and "There are no tight intervals" in page
    assert "O: yes" in page
