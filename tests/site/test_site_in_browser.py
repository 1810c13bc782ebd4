"""The site as Chromium shows it."""

import hashlib
import re

import pytest
from browsing import OPEN_DATA, PHONE, rehash, serving, violations
from playwright.sync_api import expect
from samples import HOSTILE

SITE = "showcase/site"
PAGES = [
    *(f"{SITE}/{name}.html" for name in ("index", "glossary", "search", "ledger/index", "ledger/page-1")),
    *(f"{SITE}/{folder}/index.html" for folder in ("F1", "F1/v1", "F2", "F3", "F4", "F5")),
    "showcase/.findings/preview/index.html",
    "showcase/.findings/preview/F6/index.html",
    "f320/site/F320/index.html",
]


@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_nothing_in_light_or_dark(visit, served, path):
    page = visit(f"{served}/{path}")
    page.evaluate(OPEN_DATA)
    assert violations(page) == []
    page.emulate_media(color_scheme="dark")
    # Nothing but colours differs in the dark.
    assert violations(page, runOnly=["color-contrast", "link-in-text-block"]) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_panel_or_among_search_results(visit, served, scheme):
    page = visit(f"{served}/{SITE}/F4/index.html", color_scheme=scheme, **PHONE)
    page.locator(".num").first.tap()
    assert violations(page) == []
    page.goto(f"{served}/{SITE}/search.html?q=cache")
    page.wait_for_selector("#found li")
    assert violations(page) == []


@pytest.mark.parametrize("from_disk", [False, True])
def test_on_a_phone_nothing_scrolls_sideways_and_no_request_leaves_the_site(visit, served, labs, from_disk):
    top, page = labs.as_uri() if from_disk else served, visit("about:blank", **PHONE)
    failed = []
    # Leaving a page aborts what it was still fetching.
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or failed.append(request.url))
    page.on("response", lambda response: response.status < 400 or failed.append(response.url))
    for path in [*PAGES, *(f"hostile/site/{name}.html" for name in ("index", "F1/index", "glossary"))]:
        page.asked.clear()
        page.goto(f"{top}/{path}")
        page.evaluate(OPEN_DATA)
        page.evaluate("Promise.all([...document.images].map((i) => (i.loading = 'eager', i.decode())))")
        assert page.evaluate("document.fonts.ready.then(() => document.documentElement.scrollWidth)") == 360, path
        site = re.match(".*/(site|preview)/", path)[0]
        assert [url for url in page.asked if not url.startswith(f"{top}/{site}")] == []
        assert failed == []


def test_on_a_phone_verdicts_and_runs_show_their_state_without_scrolling(visit, served):
    page = visit(f"{served}/{SITE}/F1/index.html", **PHONE)
    hidden = "(frames) => frames.map((frame) => frame.scrollWidth - frame.clientWidth)"
    assert page.locator("#verdicts .scroll, #runs .scroll").evaluate_all(hidden) == [0, 0]


def test_a_click_traces_a_number_to_its_file_run_and_plan(visit, served, showcase):
    page = visit(f"{served}/{SITE}/F1/index.html")
    page.locator(".lede .num").first.click()
    digest = hashlib.sha256((showcase.root / "studies/F1/results/result.json").read_bytes()).hexdigest()
    for words in ("8.2125", "run.mean.cached", "results/result.json", digest, "finished 20", "main, locked 20"):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    page.mouse.click(2, 300)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_tap_opens_the_panel_inside_a_phone_s_screen(visit, served):
    page = visit(f"{served}/{SITE}/F1/index.html", **PHONE)
    page.locator(".lede .num").last.tap()
    box = page.get_by_role("dialog").bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]
    assert 0 <= box["y"] <= 740 - box["height"]
    page.get_by_role("button", name="Close").tap()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_keyboard_opens_the_panel_and_comes_back_to_its_place(visit, served):
    page = visit(f"{served}/{SITE}/F1/index.html")
    numbers, panel = page.locator(".lede .num"), page.get_by_role("dialog")
    page.locator("h1 .num").focus()
    page.keyboard.press("Tab")
    for key in ("Enter", "Space"):
        page.keyboard.press(key)
        expect(panel).to_be_focused()
        page.keyboard.press("Escape")
        expect(numbers.first).to_be_focused()
    for key in ("Enter", *["Tab"] * (page.locator(".panel :is(a, button)").count() + 1)):
        page.keyboard.press(key)
    expect(panel).to_be_hidden()
    expect(numbers.last).to_be_focused()


def test_the_panel_explains_each_kind_of_span(visit, served):
    page = visit("about:blank")
    for number, selector, words in [
        ("F1", "article .num.given", "memory of the build machine.*nothing checks it"),
        ("F1", "h1 .num", r"Expressionsaving.*saving = 1 - run\.mean\.cached / run\.mean\.plain"),
        ("F1", "article .num.plan", r"main\.draws.*Plan’s SHA-256"),
        ("F1", "article .holds", r"max\(run\.times\.cached\) <"),
        ("F1", "a.term", "shuffles the group labels"),
        ("F5", "article .num", r"8\.2125.*FindingF1.*results/result\.json"),
        ("F5", ".formula", r"11\.93.*run\.cold"),
    ]:
        if f"/{number}/" not in page.url:
            page.goto(f"{served}/{SITE}/{number}/index.html")
        page.locator(selector).first.click()
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(words))
        page.keyboard.press("Escape")


@pytest.mark.parametrize(("path", "files"), [(f"{SITE}/F5", 3), (f"{SITE}/F1/v1", 1), ("f320/site/F320", 2)])
def test_the_hash_button_confirms_every_result(visit, served, path, files):
    expect(rehash(visit(f"{served}/{path}/index.html"))).to_have_text([re.compile("✓.*matches the ledger")] * files)


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        ("F1/results/result.json", "differs from the ledger"),
        ("ledger/entries/*/*", "was changed"),
        ("ledger/objects/*/*", "was changed"),
        ("ledger/log.txt", "not in the log"),
    ],
)
def test_the_hash_button_catches_tampering(visit, published, pattern, said):
    for file in published.site.glob(pattern):
        file.write_text("{}")
    with serving(published.root) as address:
        expect(rehash(visit(f"{address}/site/F1/index.html"))).to_have_text([re.compile(f"✗.*{said}")])


def test_the_hash_button_and_the_panel_know_a_folders_files(visit, lab):
    lab.write("results/a.json", {"acc": 0.91})
    lab.write("results/people.csv", "name,score\nann,3\nbob,5\n")
    lab.paper('It was [0.91]{= runs["a.json"].acc}, or [4]{= mean(r.score for r in runs["people.csv"])}.')
    lab.ok("adopt", "F1", "runs", lab.root / "results")
    lab.ok("file", "F1")
    lab.ok("build")
    with serving(lab.root) as address:
        page = visit(f"{address}/site/F1/index.html")
        for number, is_closed in zip(page.locator("article .num[data-value]").all(), (False, True), strict=True):
            number.click()
            assert ("needs a closed file" in page.get_by_role("dialog").inner_text()) == is_closed
            page.keyboard.press("Escape")
        expect(rehash(page)).to_have_text([re.compile(r"✓.*every open file \(1 of 2\)")])
        next(lab.site.glob("F1/results/*/*a.json")).write_text("{}")
        expect(rehash(page)).to_have_text([re.compile("✗.*a.json differs from the ledger")])


def test_from_disk_the_hash_button_and_search_say_that_they_need_a_server(visit, showcase):
    expect(rehash(visit((showcase.site / "F1/index.html").as_uri()))).to_contain_text("web server")
    expect(visit((showcase.site / "search.html").as_uri()).locator("output")).to_contain_text("web server")


def test_filters_narrow_the_index_together(visit, showcase):
    page = visit((showcase.site / "index.html").as_uri())
    for choices, numbers in [
        ({"field": "Computing"}, ["F5", "F4", "F1"]),
        ({"outcome": "null"}, ["F5"]),
        ({"tier": "B"}, []),
        ({"outcome": ""}, ["F1"]),
        ({"tier": "", "standing": "retracted"}, ["F4"]),
    ]:
        for name, word in choices.items():
            page.select_option(f"[name={name}]", word)
        assert [text[:2] for text in page.locator(".cards > li:visible .eyebrow").all_inner_texts()] == numbers
        expect(page.locator("output")).to_have_text(f"{len(numbers)} of 5 findings")


def test_search_finds_the_current_version_with_its_standing(visit, served):
    page = visit(f"{served}/{SITE}/search.html")
    page.get_by_role("searchbox").fill("permutation")
    expect(page.locator("#found .about")).to_have_text(["F1narrowed"])
    expect(page.locator("#found mark").first).to_contain_text("permutation")
    page.locator("#found a").click()
    assert page.url == f"{served}/{SITE}/F1/index.html"
    assert all(url.startswith(f"{served}/{SITE}/") for url in page.asked)


def test_hostile_text_stays_text_in_search_filters_and_the_panel(visit, served):
    page = visit(f"{served}/hostile/site/search.html?q=needle")
    expect(page.locator("#found h2")).to_contain_text("</script><img src=x onerror=alert()> &amp; ")
    expect(page.locator("#found p:not([class])")).to_contain_text("</script><img src=x onerror=alert()> &amp; ")
    assert page.locator("main img, main script").count() == 0
    page.goto(f"{served}/hostile/site/F1/index.html")
    page.locator("figure.table .num").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE[:8])
    assert page.locator("body img, body script, iframe").count() == 0


def test_content_reads_without_javascript_and_no_dead_control_shows(visit, served):
    page = visit(f"{served}/{SITE}/F1/index.html", java_script_enabled=False)
    page.get_by_text("Show the data").click()
    for selector in ("h1", "article .num", ".drawing svg", "math", "details table", "#verdicts", "#terms", "#trail"):
        expect(page.locator(selector).first).to_be_visible()
    expect(page.locator(".rehash")).to_be_hidden()
    expect(page.get_by_text("Select a number")).to_be_hidden()
    page.goto(f"{served}/{SITE}/index.html")
    expect(page.locator(".cards > li:visible")).to_have_count(5)
    expect(page.locator(".filters")).to_be_hidden()


def test_a_cancelled_or_boxed_term_is_drawn_so(visit, served):
    page = visit(f"{served}/{SITE}/F5/index.html")
    expect(page.locator("menclose[notation=box]")).to_have_css("border-top-style", "solid")
    expect(page.locator(".menclose-updiagonalstrike")).to_have_css("background-image", re.compile("gradient"))
