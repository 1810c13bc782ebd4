"""Search, filters, the glossary and the key, on a site of forty findings."""

import re

import pytest
from browsing import OPEN_DATA, PHONE, violations
from playwright.sync_api import expect

from findings.record.meanings import SCALES


def found(page, query):
    """The numbers of the findings shown, in order."""
    page.get_by_role("searchbox").fill("")
    expect(page.locator("output")).to_be_empty()
    page.get_by_role("searchbox").fill(query)
    expect(page.locator("output")).to_contain_text("found")
    return [re.match(r"F\d+", text)[0] for text in page.locator("#found .about").all_text_contents()]


def having(forty, *patterns):
    papers = {f"F{at}": forty.read(f"studies/F{at}/paper.md") for at in range(1, 41)}
    return {number for number, text in papers.items() if all(re.search(pattern, text) for pattern in patterns)}


def test_search_gives_only_true_matches(visit, forty_url, forty):
    page = visit(f"{forty_url}/search.html")
    for query, numbers in {
        "anxiety": {"F23"},
        "Anxi": {"F23"},
        "anxiety?": {"F23"},
        "anteater": set(),
        "anxiety tarpaulin": set(),
        "−0.21": {"F8"},
        "-.21": {"F8"},
        "0.21": {"F8", "F30"},
        "21": set(),
        "12%": {"F23"},
        "0.21%": set(),
        "0.2": set(),
        "tarpaulin": {"F5"},
        "4.25": {"F5"},
        "gravel": {"F14"},
        "F99": set(),
        "pigeon frost": having(forty, "Pigeons", "frost"),
        '"deep watering"': having(forty, "(?i)deep watering"),
        '"watering deep"': set(),
    }.items():
        assert set(found(page, query)) == numbers, query
    for query, marked in (("anxiety", "anxiety"), ("-0.21", "−0.21"), ("tarpaulin", "Tarpaulin")):
        found(page, query)
        expect(page.locator("#found mark").first).to_contain_text(marked)


def test_a_finding_s_number_puts_it_before_those_that_name_it(visit, forty_url):
    page = visit(f"{forty_url}/search.html")
    assert [found(page, query) for query in ("F17", "f17", "F1")] == [["F17", "F20"], ["F17", "F20"], ["F1"]]


def test_every_result_can_be_reached_and_the_address_keeps_the_search(visit, forty_url):
    page = visit(f"{forty_url}/search.html")
    assert len(found(page, "difference")) == 20
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#found a").nth(20)).to_be_focused()
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    page.locator("#found a").last.click()
    page.wait_for_url("**/F*/index.html")
    page.go_back()
    expect(page.locator("#found li")).to_have_count(40)
    assert len(set(page.locator("#found .about").all_text_contents())) == 40
    assert page.url == f"{forty_url}/search.html?q=difference"
    expect(visit(page.url).locator("output")).to_contain_text("40 found")


@pytest.mark.parametrize(
    "lost",
    ["pagefind.js", "wasm.*", "pagefind4/*entry*", "pagefind4/*meta", "pagefind4/index/*", "filter/*", "fragment/*"],
)
def test_search_says_when_any_part_of_an_index_fails_to_load(visit, forty_url, lost):
    page = visit("about:blank")
    # Pagefind leaves one failure of its own uncaught.
    page.add_init_script("onunhandledrejection = ({reason}) => !/Pagefind WASM/.test(reason)")
    page.route(f"**/{lost}", lambda route: route.fulfill(status=404))
    page.goto(f"{forty_url}/search.html?q=anxiety+0.73")
    expect(page.locator("output")).to_contain_text("could not be loaded")
    expect(page.locator("#found li")).to_have_count(0)


def shown(page):
    return {text.split()[0] for text in page.locator(".cards > li:visible .eyebrow").all_inner_texts()}


def test_filters_are_kept_in_the_address_and_a_field_has_one_spelling(visit, forty_url, forty):
    page, nulls = visit(f"{forty_url}/index.html"), having(forty, "(?i)horticulture", "outcome: null")
    fields = page.locator("[name=field] option").all_inner_texts()
    assert [field.lower() for field in fields] == ["all", "ecology", "horticulture", "method", "soil science"]
    page.select_option("[name=field]", fields[2])
    page.select_option("[name=outcome]", "null")
    assert nulls & having(forty, "Horticulture") and nulls & having(forty, "horticulture")
    assert shown(page) == nulls
    page.reload()
    assert shown(page) == nulls
    page.locator(".cards > li:visible a").first.click()
    page.wait_for_url("**/F*/index.html")
    page.go_back()
    assert shown(page) == shown(visit(page.url)) == nulls
    page.goto(f"{forty_url}/index.html?field=HORTICULTURE&outcome=null")
    assert shown(page) == nulls
    page.goto(f"{forty_url}/index.html?field=Alchemy")
    expect(page.locator("output")).to_have_text("0 of 40 findings")
    page.select_option("[name=field]", "")
    assert page.url == f"{forty_url}/index.html"


def test_the_index_has_a_key_and_says_what_each_null_rules_out(visit, forty_url, forty):
    page = visit(f"{forty_url}/index.html?outcome=null")
    ruled_out = [re.compile("What is ruled out. Any gain from")] * len(having(forty, "outcome: null"))
    expect(page.locator(".cards > li:visible .bound")).to_have_text(ruled_out)
    page.get_by_text("What outcome, tier, rung and standing mean").click()
    for label, scale in SCALES.items():
        assert page.locator(f"#key-{label.lower()} dd").all_inner_texts() == list(scale.words.values())


def test_a_glossary_link_names_the_finding_and_lands_on_the_use(visit, forty_url):
    page = visit(f"{forty_url}/glossary.html")
    link = page.locator("#term-ballast a")
    expect(page.locator("#term-ballast li")).to_have_text(re.compile("Liming may change the .* of potatoes · F14"))
    link.click()
    expect(page.locator("article p", has=page.locator(":target"))).to_contain_text("Each frame stood on ballast")
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.parametrize("path", ["index.html", "glossary.html", "search.html?q=hedge"])
def test_axe_finds_nothing_in_the_listings_and_they_fit_a_phone(visit, forty_url, path):
    page = visit(f"{forty_url}/{path}", **PHONE)
    page.wait_for_selector("main li")
    page.evaluate(OPEN_DATA)
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
