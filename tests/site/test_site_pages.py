"""What the site's files say, read without a browser."""

import csv
import json
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import bibtexparser
import pytest
from browsing import Html, pdf_text, squeezed
from samples import HOSTILE, URL

from findings.base.stored import from_data
from findings.record.document import Document

ATOM = {"": "http://www.w3.org/2005/Atom"}


def page(lab, folder):
    return Html(lab.site / folder / "index.html")


def sections(html):
    return [section["id"] for section in html.all(tag="section") if "id" in section]


@pytest.mark.parametrize("site", ["showcase/site", "showcase/.findings/preview", "hostile/site", "f320/site"])
def test_every_link_and_anchor_leads_somewhere_in_the_site(labs, showcase, hostile, f320, site):
    pages = {file: Html(file) for file in (labs / site).rglob("*.html")}
    ids = {file: set(html.values("id")) for file, html in pages.items()}
    assert pages
    for file, html in pages.items():
        assert len(ids[file]) == len(html.values("id")), file
        for element in html.elements:
            url = urlsplit(element.get("href") or element.get("src") or "")
            if url.scheme:
                assert url.scheme in ("http", "https", "mailto")
                assert element["tag"] == "a" or element["rel"] == "canonical"
                continue
            target = (file.parent / unquote(url.path)).resolve() if url.path else file
            assert target.is_file() and target.is_relative_to(labs / site), (file, element)
            assert not url.fragment or url.fragment in ids[target], (file, element)


def test_f320_has_every_part_of_the_reference(f320):
    html = page(f320, "F320")
    parts = "meaning objection verdicts forecasts runs lowers supports rung trail cited-by references terms"
    assert {*parts.split(), "reproduce", "checked", "report", "cite", "downloads"} <= set(sections(html))
    assert "claims" in html.values("id")
    assert [term["text"] for term in html.elements if term["tag"] in ("dt", "button") and term["text"]][:9] == [
        *("Outcome", "Verdicts", "Numbers", "Tier", "Rung", "Standing", "Found", "Corrections", "Version")
    ]


def test_a_note_has_only_the_parts_with_something_to_say(showcase):
    assert sections(page(showcase, "F2")) == ["trail", "report", "cite", "downloads"]
    assert "declared" not in page(showcase, "F2").text + pdf_text(showcase.site / "F2/F2.pdf")


def test_a_correction_shows_its_words_and_links_to_the_place(showcase):
    html = page(showcase, "F1")
    assert [word["text"] for word in html.all(tag="ins")] == ["clean", "sort"]
    assert [word["text"] for word in html.all(tag="del")] == ["kind"]
    assert "The builds were clean. Found by a reader." in html.text
    assert html.all(id="p2")[0]["text"] == "We timed "
    assert html.all(href="#p2", text="Method")
    assert '#goto("p2")[Method]' in showcase.read("site/F1/F1.typ")


def test_only_an_old_version_says_that_it_is_old(showcase):
    old = page(showcase, "F1/v1")
    assert "This is version 1, an old one. Read version 2" in old.text
    assert "eight builds of each kind" in old.text
    assert "an old one" not in page(showcase, "F1").text + page(showcase, "F1/v2").text


def test_a_retracted_finding_is_marked_and_stays_readable(showcase):
    for folder in ("F4", "F4/v1", "F4/v2"):
        html = page(showcase, folder)
        assert html.all(tag="title")[0]["text"].startswith("Retracted: ")
        assert "The timer was broken." in html.text
        assert "The gain was 0.25." in html.text
    assert "Retracted: Sorting first helps" in page(showcase, "").text


def test_links_between_findings_show_their_standing(showcase):
    later = page(showcase, "F5").text
    assert "F1 (narrowed) measured 8.2 s" in later
    assert "F1 is treated here as narrowed: cold builds." in later
    assert "F5 finds this one narrowed: cold builds." in page(showcase, "F1").text
    assert "F1 narrowed" in Html(showcase.site / "glossary.html").text
    assert "F4 retracted" in page(showcase, "ledger").text


def test_failed_and_superseded_runs_are_listed(showcase):
    for text in (page(showcase, "F5").text, pdf_text(showcase.site / "F5/F5.pdf")):
        assert "finishedResult:runandplot.Supersededbyalaterresult." in squeezed(text)
        assert "failedGavenoresult." in squeezed(text)


def test_the_ledger_lists_a_study_that_is_only_begun(showcase):
    assert "F6" in page(showcase, "ledger").text.partition("Begun, with no finding yet")[2].partition("Latest")[0]
    assert not (showcase.site / "F6").exists()


def test_a_draft_shows_its_errors_in_place(showcase):
    html = Html(showcase.root / ".findings/preview/F6/index.html")
    assert [mark["text"] for mark in html.all(tag="mark")] == ["9.9", "42", "This block could not be drawn."]
    assert "studies/F6/paper.md:4: error: 42 has no source" in html.text
    assert html.all(name="robots", content="noindex")
    assert not html.all(name="citation_title")


def test_a_rules_chart_is_not_taken_for_the_table_of_verdicts(showcase):
    assert "by the program. See Table 3." in page(showcase, "F3").text


def test_the_feed_has_findings_and_corrections(showcase):
    entries = ElementTree.parse(showcase.site / "feed.xml").findall("entry", ATOM)
    links = {entry.findtext("title", "", ATOM).partition(":")[0]: entry.find("link", ATOM) for entry in entries}
    assert sorted(links) == ["F1", "F1, corrected", "F2", "F3", "F4", "F4, retracted", "F5"]
    assert links["F1, corrected"].get("href") == f"{URL}/F1/v2/index.html"
    assert len({entry.findtext("id", "", ATOM) for entry in entries}) == 7


def test_the_sitemap_needs_an_address(showcase, f320):
    places = [place.text for place in ElementTree.parse(showcase.site / "sitemap.xml").findall(".//{*}loc")]
    assert places == [f"{URL}/{path}" for path in ("", "glossary.html", "ledger/", "F1/", "F2/", "F3/", "F4/", "F5/")]
    assert not (f320.site / "sitemap.xml").exists()


def linked_data(html):
    return json.loads(html.all(type="application/ld+json")[0]["text"])


def citation(html):
    [entry] = bibtexparser.parse_string(html.all(tag="pre")[-1]["text"]).entries
    return entry


def test_machines_can_cite_a_version(showcase):
    html, title = page(showcase, "F1/v1"), "The cache cuts build time by 32 percent, not by half"
    tags = {meta.get("name"): meta.get("content") for meta in html.all(tag="meta")}
    assert (tags["citation_title"], tags["citation_author"]) == (title, "The bench group")
    assert tags["citation_pdf_url"] == f"{URL}/F1/v1/F1.pdf"
    expected = {
        "@type": "ScholarlyArticle",
        "headline": title,
        "version": 1,
        "license": "https://creativecommons.org/licenses/by/4.0/",
    }
    assert expected.items() <= linked_data(html).items()
    assert linked_data(page(showcase, "F4"))["creativeWorkStatus"] == "Retracted"
    entry = citation(html)
    assert (entry.key, entry["title"], entry["url"]) == ("F1v1", f"{{{title}}}", f"{URL}/F1/v1/")


def test_the_record_has_the_standing_and_every_number(showcase):
    record = json.loads(showcase.read("site/F1/record.json"))
    assert (record["version"], record["standing"], record["tally"]) == (2, "narrowed", "2 passed, 1 failed")
    assert {number["text"] for number in record["numbers"]} == set(page(showcase, "F1").numbers())
    assert ("8.2", "8.2125") in [(number["text"], number["value"]) for number in record["numbers"]]


def test_hostile_text_adds_no_element_to_any_page(hostile):
    for file in hostile.site.rglob("*.html"):
        html = Html(file)
        assert HOSTILE in html.text
        assert not html.all(tag="img") + html.all(tag="iframe") + html.values("onerror")
        assert all("src" in script or "json" in script["type"] for script in html.all(tag="script"))


def test_hostile_text_survives_as_data(hostile):
    html = page(hostile, "F1")
    assert linked_data(html)["author"][0]["name"] == linked_data(html)["keywords"][0] == HOSTILE
    assert r"\#panic() \textbraceleft{}" in citation(html)["title"]
    feed = ElementTree.parse(hostile.site / "feed.xml")
    assert feed.findtext("title", "", ATOM) == HOSTILE
    assert f"wording: {HOSTILE}" in [summary.text for summary in feed.findall("entry/summary", ATOM)]
    assert ElementTree.parse(hostile.site / "sitemap.xml").findtext(".//{*}loc") == "https://example.org/a&b/"
    drawing = ElementTree.parse(hostile.site / "F1/figures/figure-1.svg")
    assert {element.tag.partition("}")[2] for element in drawing.iter()} == {"svg", "defs", "path", "g", "use"}


def test_a_spreadsheet_would_run_no_cell(hostile):
    rows = list(csv.reader(hostile.read("site/F1/figures/figure-1.csv").splitlines()))[1:]
    assert [row[0] for row in rows] == [HOSTILE, "'=cmd()", "'@sum", "1. one", "'- two", "a b  = c"]
    assert rows[1][1] == "-2.5"


@pytest.mark.parametrize("link", ["[a](javascript:alert())", "[a](data:text/html,x)", "[a](//example.org)"])
def test_an_unsafe_link_is_never_a_link(lab, link):
    lab.paper(link)
    lab("build", "--drafts")
    links = Html(lab.root / ".findings/preview/F1/index.html").values("href")
    assert not [url for url in links if url.startswith(("javascript:", "data:", "//"))]


def test_a_template_is_overridden_file_by_file_and_runs_in_a_sandbox(published):
    published.write("templates/glossary.html", "Our {{ terms | length }} term")
    published.ok("build")
    assert published.read("site/glossary.html") == "Our 1 term"
    published.write("templates/glossary.html", "\n{{ site.__class__.__mro__ }}")
    assert "templates/glossary.html:2: error" in published.refused("build")


def test_a_version_that_stored_no_count_of_its_quoted_numbers_still_counts_them():
    stored = {"title": [{"kind": "quoted", "children": ["0.91 of 1,200"], "source": ["a talk"]}]}
    assert from_data(Document, stored, "stored").coverage == (0, 2)
