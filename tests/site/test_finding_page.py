"""A finding's warnings, status, claims and corrections, as a reader meets them in a browser and in the PDF."""

import bibtexparser
import pytest
from browsing import OPEN_DATA, PHONE, Html, pdf_pages, pdf_text, serving, violations
from ordinary import make_up_to_forty

from findings.record.meanings import SCALES

DESK = {"viewport": {"width": 1300, "height": 800}}
SETTINGS = 'authors = ["Ada van Dam", "Soil and Water Unit", "The bench group"]\nurl = "https://example.org"\n'
RULES = "verdicts:\n  gain: {role: kill, rule: run.gain > 0.1}\n  quick: run.t < 9\n  also: run.t < 8"
FRONT = "outcome: held\ntier: B\nrung: hypothesis\nfound: 2020-02-03\n"
FRONT += "claims: {c1: {outcome: held, verdicts: main.gain}, c2: {outcome: null, bound: A halving of the time.}}"
BODY = r"""## Abstract

[Sorting gained [0.25]{= run.gain} for each item.]{claim c1} [It was no quicker than [5 s]{from a guide}.]{claim c2} [It is simple.]{claim c3}

## Results

Others report a [54 s]{from a forum post} wait and a [12%]{from an old talk} gain in all. We saw neither, with $\alpha^2$ fixed.
With $k = [7]{from a letter}$ it stalls. One gives [3 s]{from a manual}.

```chart
form: bars
title: Means
data: run.means
claims: [c1, c3]
```

```table
caption: Means.
rows: run.means
```
"""
IS_ON_TOP = """(bar) => {
  const { left, bottom } = bar.getBoundingClientRect();
  return bar.contains(document.elementFromPoint(left + 9, bottom - 2));
}"""
MORE = "".join(f"\nRemark {letter} is new, and it fills a line or so of the page.\n" for letter in "abcdefghijkl")


def fill_corrected(lab):
    """F1 is run again, grown and retracted in part. F2 refutes F3 in part and F4 in full, and F1 questions F2."""
    lab.write("findings.toml", SETTINGS)
    treats = "treats: [{finding: F3, as: refuted, scope: the dry beds, note: They were watered.}, "
    for number, front in (("F3", "rung: killed"), ("F4", ""), ("F2", treats + "{finding: F4, as: refuted}]")):
        lab.paper("Words.", front, number)
        lab.ok("file", number)
    lab.plan(RULES)
    lab.run({"gain": 0.25, "t": 4, "means": {"a": 1.5, "b": 2.5}})
    lab.paper(BODY, FRONT + "\ntreats: {finding: F2, as: questioned}")
    lab.ok("file", "F1")
    lab.run({"gain": 0.31, "t": 4, "means": {"a": 1.5, "b": 2.9}})
    lab.edit("studies/F1/paper.md", "0.25", "0.31")
    lab.write("studies/F1/paper.md", lab.read("studies/F1/paper.md").replace(r"\alpha^2", r"\beta_1") + MORE)
    lab.ok("correct", "F1", "--type", "number", "--reason", "Run again.")
    lab.ok("correct", "F1", "--retract", "c3", "--retract", "main.also", "--reason", "It is not simple.")
    lab.plan("", "second", "F1", "other")
    for _ in range(2):
        lab.run({}, "second")
    make_up_to_forty(lab)
    lab.ok("build")


@pytest.fixture(scope="module")
def lab(shared_lab):
    return shared_lab("corrected", fill_corrected)


@pytest.fixture(scope="module")
def url(lab):
    with serving(lab.site) as address:
        yield address


def words(locator):
    return [" ".join(text.split()) for text in locator.all_inner_texts()]


def cited(lab, folder):
    [entry] = bibtexparser.parse_string(Html(lab.site / folder / "index.html").all(tag="pre")[-1]["text"]).entries
    return entry


def test_a_correction_shows_its_substance_and_folds_the_rest(visit, lab, url):
    page = visit(f"{url}/F1/index.html")
    shown = page.locator("#trail > .facts").first
    assert words(shown.locator("dt")) == ["Claim 1", "Figure 1", "Table 1", "Verdicts", "Results"]
    for row in ("Figure 1", "Table 1"):
        links = shown.locator("div", has_text=row).get_by_role("link")
        before, after = (page.request.get(link.evaluate("a => a.href")).text() for link in links.all()[:2])
        assert ("2.5" in before, "2.9" in before, "2.9" in after) == (True, False, True)
    formulas = page.locator("#trail :is(del, ins) math")
    assert not formulas.first.is_visible()
    page.locator("#trail summary").click()
    assert formulas.first.is_visible()
    assert ["".join(text.split()) for text in formulas.all_text_contents()] == ["α2", "β1"]
    trail = pdf_text(lab.site / "F1/F1.pdf").partition("Version 2: correction")[2]
    assert "1 of 2 rows changed" in trail
    assert f"lists {page.locator('#trail summary').inner_text()}" in trail
    assert "Remark a" not in trail


def test_what_is_retracted_is_struck_out_wherever_it_stands(visit, lab, url):
    for folder in ("F1", "F1/v1"):
        page = visit(f"{url}/{folder}/index.html")
        notice = words(page.locator(".notice"))[0]
        assert (
            "claim 3 (“It is simple.”); verdict main.also. It is not simple. The rest of the finding stands." in notice
        )
        assert words(page.locator(".claim s")) == ["It is simple."]
        assert words(page.locator("#verdicts td:last-child")) == ["passed", "passed", "passed retracted"]
        assert words(page.locator(".chart .facts > div")) == ["Retracted claim 3"]
    assert all("RETRACTED IN PART" in text for text in pdf_pages(lab.site / "F1/F1.pdf"))
    assert cited(lab, "F1")["title"] == "{Retracted in part: A paper}"


def test_a_refutation_gives_its_scope_and_keeps_the_other_findings_standing_apart(visit, lab, url):
    said = "Refuted in part by F2: the dry beds. They were watered. F2 is itself questioned."
    page = visit(f"{url}/F3/index.html")
    assert words(page.locator(".notice:not(.retracted)")) == [said]
    assert "refuted in part by F2 (the dry beds)" in words(page.locator(".status dd"))
    assert words(page.locator("#cited-by .badge"))[0] == "refuted in part"
    assert said in pdf_text(lab.site / "F3/F3.pdf")
    page.goto(f"{url}/F4/index.html")
    assert words(page.locator(".notice.retracted")) == ["Refuted by F2. F2 is itself questioned."]


def test_a_finding_that_quotes_a_retracted_or_corrected_one_says_so_at_its_head(visit, forty, forty_url):
    notices = words(visit(f"{forty_url}/F12/index.html").locator(".notice"))
    assert [notice.partition(" on ")[0] for notice in notices] == [
        "This finding quotes numbers of F4. F4 was retracted",
        "This finding quotes numbers of F9. F9 was corrected",
    ]
    assert "F4 was retracted on" in pdf_pages(forty.site / "F12/F12.pdf")[0]


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_a_link_into_an_old_or_retracted_version_lands_under_a_notice(visit, forty_url, screen):
    page = visit("about:blank", **screen)
    for path, said in (("F4/index.html", "Retracted: see why"), ("F9/v1/index.html", "Old version: read version 2")):
        page.goto(f"{forty_url}/{path}#reproduce")
        (bar := page.locator(".standing-bar")).wait_for()
        box, target = bar.bounding_box(), page.locator("#reproduce h2").bounding_box()
        assert (words(bar), box["y"]) == ([said], 0)
        assert box["height"] <= target["y"]
        assert bar.evaluate(IS_ON_TOP)
        page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
        assert not bar.evaluate(IS_ON_TOP)
    page.goto(f"{forty_url}/F2/index.html#reproduce")
    assert page.locator(".standing-bar").count() == 0


def test_a_citation_says_what_became_of_the_finding_and_braces_groups(lab, forty):
    assert cited(lab, "F2")["author"] == "Ada van Dam and {Soil and Water Unit} and {The bench group}"
    assert cited(lab, "F2")["note"].startswith("Ledger checkpoint")
    for folder in ("F4", "F4/v1"):
        assert cited(forty, folder)["title"].startswith("{Retracted: ")
        assert cited(forty, folder)["note"].startswith("Retracted on ")
    assert cited(forty, "F9/v1")["note"].startswith("Replaced by version 2")


def test_the_ledger_lists_runs_that_a_filed_study_has_not_reported(visit, url):
    page = visit(f"{url}/ledger/index.html")
    cells = words(page.locator("#unreported ~ .scroll td"))
    assert [cells[0], *cells[2:]] == ["F1 after its latest version", "1", "2", "0"]


def test_each_claims_evidence_stands_beside_the_abstract(visit, lab, url):
    page = visit(f"{url}/F1/index.html", **DESK)
    assert words(page.locator(".evidence dd")) == [
        "held Observed in this study · 1 number matches run · Figure 1 · Verdicts: 1 passed (main.gain)",
        "null Rules out: A halving of the time. Observed in this study · 1 number is not checked",
        "retracted Observed in this study · Figure 1",
    ]
    text, evidence = (page.locator(name).first.bounding_box() for name in (".abstract p", ".evidence"))
    assert evidence["x"] >= text["x"] + text["width"]
    page.set_viewport_size(PHONE["viewport"])
    text, evidence = (page.locator(name).first.bounding_box() for name in (".abstract p", ".evidence"))
    assert evidence["y"] >= text["y"] + text["height"]
    assert "Rules out: A halving" in pdf_text(lab.site / "F1/F1.pdf").partition("Others report")[0]


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_each_word_of_the_status_is_explained_in_place_without_a_script(visit, url, screen):
    page = visit(f"{url}/F1/index.html", java_script_enabled=False, **screen)
    assert "Found 2020-02-03".upper() in words(page.locator(".status > div"))
    for label, word in (("Outcome", "held"), ("Tier", "B"), ("Rung", "hypothesis"), ("Standing", "retracted in part")):
        page.get_by_role("button", name=label).click()
        box = (dialog := page.get_by_role("dialog", name=label)).bounding_box()
        assert words(dialog.locator("[aria-current] dd")) == [SCALES[label].words[word]]
        assert 0 <= box["x"] <= box["x"] + box["width"] <= screen["viewport"]["width"]
        assert 0 <= box["y"] <= box["y"] + box["height"] <= screen["viewport"]["height"]
        page.keyboard.press("Escape")


def test_killed_is_a_branch_and_no_rung(visit, url):
    ladder, branch = visit(f"{url}/F3/index.html").locator("#rung p").first.inner_text().split("\n")
    assert (ladder.endswith("→ law candidate"), branch) == (True, "A branch from any rung: killed")


def test_the_source_of_an_unchecked_number_follows_its_sentence(visit, lab, url):
    said = words(visit(f"{url}/F1/index.html").locator("article > p", has_text="Others report"))[0]
    notes = "† (unchecked, from a forum post) ‡ (unchecked, from an old talk)"
    assert said.startswith(f"Others report a 54 s† wait and a 12%‡ gain in all. {notes} We saw neither")
    assert "† it stalls. † (unchecked, from a letter) One" in said
    assert said.endswith("One gives 3 s (unchecked, from a manual).")
    assert "gain in all." in pdf_text(lab.site / "F1/F1.pdf").partition("(unchecked, from a forum")[0]


def test_axe_finds_nothing_and_nothing_widens_a_phone(visit, url):
    page = visit(f"{url}/F1/v2/index.html#trail", **PHONE)
    page.evaluate(OPEN_DATA)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert violations(page) == []
    page.emulate_media(color_scheme="dark")
    page.get_by_role("button", name="Standing").click()
    assert violations(page) == []
