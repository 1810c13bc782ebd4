"""The number panel, the hash button and the copy button, on a site of forty findings."""

import json
import re

import pytest
from browsing import Html, rehash, serving, violations
from ordinary import RESULTS
from playwright.sync_api import expect
from samples import RESULT, block

import findings
from findings.evidence.expressions import evaluate
from findings.evidence.values import spell
from findings.workflow.authoring.examining import examine
from findings.workspace.folder import Workspace


def panel_of(page, text):
    page.locator("article .num", has_text=text).first.click()
    return page.get_by_role("dialog")


def fetched(page, link):
    return page.request.get(link.evaluate("(link) => link.href")).text()


@pytest.mark.parametrize("folder", ["F3", "F3/v1"])
def test_the_panel_links_the_file_the_plan_and_the_run(visit, forty_url, forty, folder):
    page = visit(f"{forty_url}/{folder}/index.html")
    panel = panel_of(page, "0.53")
    assert json.loads(fetched(page, panel.get_by_role("link", name="run.json")))["effect"] == 0.53
    assert fetched(page, panel.get_by_role("link", name="main, locked")) == forty.read("studies/F3/plans/main.md")
    panel.get_by_role("link", name="finished").click()
    expect(page.locator("#runs")).to_be_in_viewport()
    expect(panel).to_be_hidden()


def test_the_panel_links_a_quoted_finding_and_says_what_became_of_it(visit, forty_url):
    page = visit(f"{forty_url}/F12/index.html")
    for text, number, warnings in (("0.52", "F2", []), ("0.54", "F4", ["retracted"]), ("0.59", "F9", ["corrected"])):
        panel = panel_of(page, text)
        expect(panel.locator(".notice")).to_have_text([re.compile(f"{number} was {word} on") for word in warnings])
        assert json.loads(fetched(page, panel.get_by_role("link", name="run.json")))["effect"] == float(text)
        assert "Method" in fetched(page, panel.get_by_role("link", name="version 1"))
        expect(panel.get_by_role("link", name=f"{number}. ")).to_have_attribute("href", f"../{number}/index.html")
        if warnings:
            assert violations(page, context=".panel") == []
        page.keyboard.press("Escape")


def test_the_panel_links_no_closed_file(visit, forty_url):
    panel = panel_of(visit(f"{forty_url}/F6/index.html"), "0.56")
    expect(panel).to_contain_text("Closed")
    expect(panel.get_by_role("link", name="run.json")).to_have_count(0)


def test_the_panel_gives_a_computed_cell_its_own_row(visit, forty_url):
    panel = panel_of(visit(f"{forty_url}/F5/index.html"), "0.548")
    expect(panel).to_contain_text("run.covers.Straw / sum(run.covers.values())")


GENERATED = [
    "form: bars\ndata: run.people\nlabel: row.id\nvalue: row.after - row.before",
    "form: line\ndata: '{k: v * 2 for k, v in run.power.items()}'",
    "form: line\nx: run.steps\nvalue: '[v / 2 for v in run.loss.test]'",
    "form: bars\ndata: {sum: run.mean.plain + run.mean.cached, é: run.mean.remote}\nvalue: row / 2",
    "form: matrix\ndata: '{k: {j: w * 2 for j, w in v.items()} for k, v in run.auc.items()}'",
    "form: scatter\ndata: run.growers\nx: row.hours\nvalue: row.crop / row.hours",
    "rows: run.mean\ncolumns: [key, {label: A, value: 'row / max(row for row in run.mean.values())'},"
    " {label: B, text: '[0.0]{= run.mean[key] + row} to [0.0]{= row * 3}'}]",
]


@pytest.mark.parametrize("access", ["open", "closed"])
def test_every_expression_on_a_page_leads_to_its_very_number(lab, access):
    lab.study(RESULT | RESULTS[6], "".join(map(block, GENERATED)), f"{access}: [run]")
    lab.ok("file", "F1")
    lab.ok("build")
    numbers = {(e["data-expr"], e["data-value"]) for e in Html(lab.site / "F1/index.html").elements if "data-expr" in e}
    assert len(numbers) > 40
    roots = examine(Workspace(lab.root).study("F1")).passed().roots
    assert [spell(evaluate(expression, roots).data) for expression, _ in numbers] == [value for _, value in numbers]
    expression, value = max(numbers, key=lambda number: len(number[0]))
    assert findings.show("F1", expression, workspace=lab.root) == [value]
    lab.ok("verify", lab.site)


def test_the_hash_button_shows_progress_and_covers_quoted_files(visit, forty_url):
    page, held = visit(f"{forty_url}/F12/index.html"), []
    quoted = page.evaluate("sources['F4.run'].url").removeprefix("..")
    page.route(f"**{quoted}", lambda route: held.append(route))
    lines = rehash(page)
    expect(page.locator(".rehash [role=status]")).to_have_text("Checked 2 of 4 files…")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "2")
    assert violations(page, context=".rehash") == []
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(lines).to_have_text([re.compile(f"✓ .*json{of} matches") for of in ("", " of F2", " of F4", " of F9")])
    expect(page.locator(".rehash [role=status]")).to_have_text("4 of 4 results matched.")
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_the_hash_button_tells_a_failed_fetch_from_an_altered_file(visit, forty_url):
    page = visit(f"{forty_url}/F12/index.html")
    urls = [page.evaluate(f"sources['{name}'].url").removeprefix("..") for name in ("run", "F2.run", "F4.run")]
    page.route(f"**{urls[0]}", lambda route: route.abort())
    page.route(f"**{urls[1]}", lambda route: route.fulfill(status=503))
    page.route(f"**{urls[2]}", lambda route: route.fulfill(body="{}"))
    said = [r"^\? .* not checked", r"^\? .* not checked.*503", "^✗ .* of F4: differs from the ledger", "^✓"]
    expect(rehash(page)).to_have_text(list(map(re.compile, said)))
    summary = "1 of 4 results matched. 1 did not. 2 could not be checked."
    expect(page.locator(".rehash [role=status]")).to_have_text(summary)


def test_the_bibtex_is_copied_or_else_selected(visit, forty_url):
    page = visit(f"{forty_url}/F2/index.html", permissions=["clipboard-read", "clipboard-write"])
    bibtex = page.locator("#cite pre").text_content()
    page.get_by_role("button", name="Copy the BibTeX").click()
    expect(page.locator("#cite [role=status]")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == bibtex
    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    page.get_by_role("button", name="Copy the BibTeX").click()
    assert page.evaluate("String(getSelection())").strip() == bibtex


def test_the_hash_button_covers_a_quoted_folder_and_counts_what_is_closed(visit, lab):
    lab.write("results/a.json", {"acc": 0.91})
    lab.study({"n": 7}, 'It was [0.91]{= runs["a.json"].acc} for [7]{= run.n}.', "closed: [run]")
    lab.ok("adopt", "F1", "runs", lab.root / "results")
    lab.ok("file", "F1")
    lab.paper('They had [0.91]{= F1.runs["a.json"].acc} for [7]{= F1.run.n}.', number="F2")
    lab.ok("file", "F2")
    lab.ok("build")
    with serving(lab.site) as address:
        page = visit(f"{address}/F2/index.html")
        expect(rehash(page)).to_have_text([re.compile("✓ .* of F1 matches the ledger in every file")])
        expect(page.locator(".rehash [role=status]")).to_contain_text("1 closed result cannot be checked here.")
        expect(panel_of(page, "7").get_by_role("link")).to_have_text([re.compile("^F1"), "version 1"])
