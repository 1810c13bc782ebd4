"""Citation styles, on the page and in the PDF."""

import re
from html import unescape

import pypdfium2
import pytest

BIB = r"""
@article{zed, author = {Zed, Ann and Nguy{\~{\^e}}n, Bao}, title = {R\&D on {DNA} at 5\% a\_b}, journal = {Nature},
  volume = 3, number = 2, pages = {1--4}, year = 2020, doi = {10.1000/a_b}}
@inproceedings{abel, author = {Abel, C. and others}, title = {Early work}, booktitle = {Proc. X}, year = {in press}}
@book{who, author = {{Food and Drug Office}}, title = {A <b>guide</b> \#raw("x")}, publisher = {Pub}, year = 2019}
"""
BODY = "It rose [@zed; @abel]. See @zed, or more [e.g., @abel; also @who, p. 4]. It was [0.5]{= run.a} [@who]."
OWN_STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
<info><title>Own</title><id>own</id><updated>2020-01-01T00:00:00+00:00</updated></info>
<citation><layout prefix="&lt;" suffix="&gt;" delimiter="|"><text variable="citation-number"/></layout></citation>
<bibliography><layout><names variable="author" suffix=". "/>
<text variable="title" prefix="Work: " font-variant="small-caps"/></layout></bibliography></style>"""


def styled(lab, style):
    lab.write("studies/references.bib", BIB)
    lab.study({"a": 0.5}, BODY, f"citation_style: {style}")


def page_text(lab, path="site/F1/index.html"):
    return unescape(re.sub("<[^>]+>", "", lab.read(path))).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (
            "apa",
            [
                "It rose (Abel et al., in press; Zed & Nguyễn, 2020).",
                "(e.g., Abel et al., in press; also Food and Drug Office, 2019, p. 4)",
                "Abel, C. et al. (in press). Early work.",
                'A guide #raw("x")',
                "Zed, A., & Nguyễn, B. (2020). R&D on DNA at 5% a_b. Nature, 3(2), 1–4.",
            ],
        ),
        ("chicago-author-date", ["It rose (Zed and Nguyễn 2020; Abel et al. in press).", "In Proc. X."]),
        ("american-medical-association", ["See Zed and Nguyễn 1, or more"]),
        ("ieee", ["It rose [1], [2].", "(e.g., [2]; also [3, p. 4])", "[1] A. Zed and B. Nguyễn, “R&D on DNA"]),
    ],
)
def test_the_page_and_the_pdf_print_the_same_style(lab, style, expected):
    styled(lab, style)
    lab.ok("file", "F1")
    lab.ok("build")
    pdf = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(lab.site / "F1/F1.pdf"))
    for text in (page_text(lab), pdf):
        squeezed = "".join(text.split())
        places = [squeezed.index("".join(words.split())) for words in expected]
        assert places == sorted(places)
    page = lab.read("site/F1/index.html")
    first = re.search(r'It rose.*?href="#(ref-\d)"', page)[1]
    assert re.search(rf'id="{first}">[^<]*{"Abel" if style == "apa" else "Zed"}', page)
    assert "note" not in lab.ok("verify")


def test_a_filed_version_keeps_its_look_without_the_style_and_a_new_style_is_a_change(lab):
    styled(lab, "own.csl")
    assert "there is no file own.csl" in lab.refused("check")
    style = lab.write("studies/F1/own.csl", OWN_STYLE)
    lab.ok("file", "F1")
    style.unlink()
    lab.ok("build")
    assert "It rose <1|2>." in page_text(lab)
    assert "<3> (p. 4)" in page_text(lab)
    assert "Work: Early work" in page_text(lab)
    lab.edit("studies/F1/paper.md", "own.csl", "nature")
    assert "Listed in [-own.csl-] {+nature+}" in lab.ok("diff", "F1", "--all")
    lab.ok("correct", "F1", "--type", "wording", "--reason", "Another style.")
    lab.ok("build")
    assert "It rose1,2." in page_text(lab)
    assert "It was 0.5 3." in page_text(lab)
    lab.ok("verify")


@pytest.mark.parametrize(
    ("style", "reason"),
    [
        ("apaa", "cannot be used"),
        ("chicago-notes", "as footnotes"),
        ("vancouver", "without its authors"),
        ("bad.csl", "cannot be used"),
        ("../../../x.csl", ""),
    ],
)
def test_a_style_that_cannot_be_used_is_refused_at_its_line(lab, style, reason):
    styled(lab, style)
    lab.write("studies/F1/bad.csl", "<style>")
    lab.write("../x.csl", OWN_STYLE)
    said = lab.refused("check")
    assert reason in said
    assert "paper.md:3: error" in said or "x.csl" in style
