"""Steering, testing and reviewing a base in the workbench."""

import json

import pytest
from cases import EXAMPLES
from test_workbench_server import converse, fetch

expect = pytest.importorskip("playwright.sync_api").expect
SHOP = EXAMPLES / "shop"


def test_a_base_is_taken_from_two_files_through_a_test_to_a_reviewed_change(bench, server):
    words, rules = server.path.with_name("words.kb"), (SHOP / "rules.kb").read_text()
    words.write_text((SHOP / "words.kb").read_text())
    bench.ask(rules, "item = cake & eat_in => rate = standard expect yes")
    expect(bench.page.locator("#matrix")).to_contain_text("expected yes")
    problems = bench.field("Problems in the base")
    expect(problems).to_contain_text("'prefer catering > item_cake'")
    bench.view("Case")
    bench.field("item").select_option("bread")
    case = bench.page.locator("#case")
    expect(case).to_contain_text("ask about the unstated input eat_in")
    bench.field("Unstated inputs are false").check()
    bench.button("rate = zero").click()
    expect(bench.detail.locator(".reason")).to_contain_text("usual is overridden by food")
    assert bench.lines("lit") == [4, 5]
    bench.field("item").select_option("cake")
    bench.field("eat_in").select_option("true")
    expect(case).to_contain_text("item_cake overrides catering by rank alone")
    bench.view("Changes")
    bench.button("Compare from here").click()
    changes = bench.page.locator("#diff")
    expect(changes).to_contain_text("No case changes")
    bench.base.fill(f"{rules}prefer catering > item_*")
    expect(changes.locator("tbody tr")).to_have_count(1)
    expect(changes).to_contain_text("item = cake & eat_in")
    bench.view("Ranks")
    expect(bench.page.locator("#ranks")).to_contain_text("prefer catering > item_*")
    words.write_text("\nitem in {")
    bench.base.fill(rules)
    expect(problems).to_contain_text("words.kb:2:")
    assert bench.lines("error") == []


def test_only_the_served_file_includes_and_only_from_its_folder(server):
    def review(base, **more):
        message = {"id": 1, "job": "review", "inputs": {"name": "mine.kb", "base": base, **more}}
        return json.dumps(converse(server, message | {"path": str(server.path)}))

    identity = json.loads(fetch(server, "/file")[1])["id"]
    server.path.with_name("near.kb").write_text("a => b")
    assert "1 default" in review('include "near.kb"', file=identity)
    assert "cannot include" in review('include "near.kb"')
    assert "cannot include" in review('include "near.kb"', file="another")
    assert "malformed" in review('include "near.kb"', path=str(server.path))
    assert "within the folder" in review('include "../near.kb"', file=identity)
