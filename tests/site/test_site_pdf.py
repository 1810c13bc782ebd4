"""The PDF: what it holds, how it is laid out, and that anyone can make it again."""

import hashlib
import json
import re
import shutil
import string
from collections import Counter

import pytest
from browsing import Html, matches_when_made_again, pdf_pages, pdf_text, squeezed
from pypdf import PdfReader
from pypdfium2 import PdfDocument
from samples import AS_MARKDOWN, HOSTILE, URL, block, png

MARGINS = (76, 519)


def filed(lab):
    lab.ok("file", "F1")
    lab.ok("build")
    return lab.site / "F1/F1.pdf"


def digits(text):
    return Counter(re.findall(r"\d+(?:[.,]\d+)*", text))


def placed(page):
    """Each piece of text, with where it starts."""
    found = []

    def note(text, matrix, own, *_):
        if text.strip():
            found.append((text.strip(), matrix[4] + own[4] * matrix[0], matrix[5] + own[5] * matrix[3]))

    page.extract_text(visitor_text=note)
    return found


@pytest.mark.parametrize("path", ["f320/site/F320", *(f"showcase/site/F{number}" for number in (1, 3, 5))])
def test_page_and_pdf_hold_the_same_numbers(labs, f320, showcase, path):
    folder = labs / path
    on_page = Counter(Html(folder / "index.html").numbers())
    # A number inside a formula is set as maths, which has tests of its own.
    hidden = "".join(re.findall("</math><span hidden>(.*?)</span></span>", (folder / "index.html").read_text("utf-8")))
    on_page -= Counter(re.findall(r'class="num [^>]*>([^<]*)', hidden))
    source = (folder / f"{folder.name}.typ").read_text("utf-8")
    assert on_page == Counter(re.findall(r'#(?:result|plan|given)\("(.*?)"\)', source))
    assert on_page
    assert not digits(" ".join(on_page.elements())) - digits(pdf_text(folder / f"{folder.name}.pdf"))


def test_it_is_tagged_pdf_a_with_metadata_bookmarks_links_and_results(showcase):
    pdf = PdfReader(showcase.site / "F1/F1.pdf")
    root = pdf.trailer["/Root"]
    assert root["/MarkInfo"]["/Marked"].value is True
    assert (root["/Lang"], root["/StructTreeRoot"]["/Type"]) == ("en", "/StructTreeRoot")
    assert re.search(rb"pdfaid:part>3<.*pdfaid:conformance>A<", root["/Metadata"].get_data())
    assert pdf.metadata.title == "The cache cuts build time by 32 percent, not by half"
    assert (pdf.metadata.author, pdf.metadata.subject[:18]) == ("The bench group", "On made-up timings")
    assert {"Abstract", "Results", "Trail"} <= {mark.title for mark in pdf.outline if not isinstance(mark, list)}
    links = [link.get_object() for page in pdf.pages for link in page.get("/Annots", [])]
    addresses = {link["/A"].get("/URI") for link in links if "/A" in link}
    assert {f"{URL}/F5/index.html", "https://doi.org/10.2202/1544-6115.1585", "mailto:errors@example.org"} <= addresses
    assert any("/Dest" in link for link in links)
    assert list(pdf.attachments.values()) == [[(showcase.root / "studies/F1/results/result.json").read_bytes()]]
    assert "Version 2: correction of wording" in pdf_text(showcase.site / "F1/F1.pdf")


def test_every_page_of_a_retraction_or_a_draft_is_marked(showcase):
    pages = pdf_pages(showcase.site / "F4/F4.pdf")
    assert len(pages) > 1
    assert all("RETRACTED" in squeezed(page) for page in pages)
    assert all("DRAFT" in squeezed(page) for page in pdf_pages(showcase.root / ".findings/preview/F5/F5.pdf"))


@pytest.mark.parametrize("path", ["f320/site/F320", "showcase/site/F5", "hostile/site/F1"])
def test_the_published_source_compiles_alone_to_the_receipt_s_hash(labs, f320, showcase, hostile, tmp_path, path):
    receipt = json.loads((labs / path / "receipt.json").read_text())
    for name, digest in {**receipt["imports"], receipt["source"]["file"]: receipt["source"]["sha256"]}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        assert hashlib.sha256(shutil.copy(labs / path / name, tmp_path / name).read_bytes()).hexdigest() == digest
    shutil.copy(labs / path / "receipt.json", tmp_path)
    assert matches_when_made_again(tmp_path)
    assert (tmp_path / receipt["pdf"]["file"]).read_bytes() == (labs / path / receipt["pdf"]["file"]).read_bytes()


def test_no_figure_floats_above_the_title(showcase):
    heights = {text: y for text, _, y in placed(PdfReader(showcase.site / "F3/F3.pdf").pages[0])}
    assert heights["Every form of chart"] > max(y for text, y in heights.items() if text.startswith("Figure"))


def test_a_long_table_repeats_its_heading_and_a_wide_one_its_first_column(showcase):
    pages = pdf_pages(showcase.site / "F5/F5.pdf")
    with_rows = [page for page in pages if re.search(r"item\d", page)]
    assert len(with_rows) > 1
    assert all("name score" in page for page in with_rows)
    assert re.findall(r"row (measure_\w)", " ".join(pages)) == ["measure_a", "measure_j"]


@pytest.mark.parametrize("path", ["f320/site/F320/F320.pdf", "showcase/site/F5/F5.pdf", "hostile/site/F1/F1.pdf"])
def test_no_text_starts_in_a_margin(labs, f320, showcase, hostile, path):
    pieces = [piece for page in PdfReader(labs / path).pages for piece in placed(page)]
    assert [piece for piece in pieces if piece[1] and not MARGINS[0] <= piece[1] <= MARGINS[1]] == []


def test_blocks_work_inside_lists_quotations_and_footnotes(lab):
    lab.write("studies/F1/a.png", png(size=(300, 4000)))
    inner = block("rows: run.wide") + block("form: bars\ndata: run.wide[0]") + "![Tall.](a.png)\n\n$$ x $$\n\nLast."
    nested = inner.replace("\n", "\n    ")
    body = f"-   {nested}\n\n> " + inner.replace("\n", "\n> ") + f"\n\nA note.[^a]\n\n[^a]: First.\n\n    {nested}"
    lab.study({"wide": [{f"column_{letter}": 1.5 for letter in string.ascii_lowercase}]}, body)
    text = pdf_text(filed(lab))
    assert (text.count("Last."), text.count("Tall.")) == (3, 3)
    assert "Figure 6" in text


def test_a_footnote_is_set_once_however_often_it_is_marked(showcase):
    assert pdf_text(showcase.site / "F5/F5.pdf").count("After one build to fill it, of 11.93") == 1
    assert len(Html(showcase.site / "F5/index.html").all(href="#note-1")) == 2


def test_hostile_text_is_printed_and_not_run(hostile):
    text = squeezed(pdf_text(hostile.site / "F1/F1.pdf"))
    assert text.count(squeezed(HOSTILE)) >= 10
    assert '#panic("a")' in text.replace("”", '"').replace("“", '"')
    assert all(squeezed(key) in text for key in ("=cmd()", "@sum", "1. one"))
    assert PdfReader(hostile.site / "F1/F1.pdf").metadata.author == HOSTILE


def test_no_sign_after_a_span_is_read_as_typst(lab):
    signs = [sign for sign in string.punctuation if sign not in "'\"-,"]
    body = "\n\n".join(f"[1.5]{{= run.x}}\\{sign}a *b*\\{sign}\\{sign}c" for sign in signs)
    key = "long" * 10 + "\x01" + "long" * 10
    lab.study({"x": 1.5, "keys": {key: 1}}, f"{body}\n\n{block('rows: run.keys')}", title=json.dumps(AS_MARKDOWN))
    text = squeezed(pdf_text(filed(lab)))
    assert [sign for sign in signs if f"1.5{sign}ab{sign}{sign}c" not in text] == []


def test_a_sentence_is_on_the_page_of_its_equation(lab):
    pairs = (
        f"{'Some words. ' * (at % 5 * 9)}\n\nLeading:\n\n$$\\frac{{a}}{{b}} = \\text{{Following}}$$" for at in range(60)
    )
    lab.paper("\n\n".join(pairs))
    pages = pdf_pages(filed(lab))
    assert len(pages) > 4
    assert [page.count("Leading") for page in pages] == [page.count("Following") for page in pages]


def test_the_closing_sections_follow_the_last_figure_on_its_page(lab):
    lab.write("studies/F1/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"/>')
    lab.paper("Before it.\n\n![A small drawing.](a.svg)\n\nAfter it.")
    assert re.search("Before it.*A small drawing.*After it.*Trail", pdf_pages(filed(lab))[0], re.DOTALL)


def test_a_long_result_name_keeps_clear_of_its_hash(lab):
    lab.paper("Words.")
    lab.ok("adopt", "F1", "heldout_calibration_by_recruitment_site", lab.write("studies/F1/r.json", {"x": 1}))
    labels = PdfDocument(filed(lab))[0].get_textpage().get_text_bounded(right=MARGINS[0] + 68)
    assert "Resultheldout_calibration_by_recruitment_site" in squeezed(labels.replace("\u200b", ""))


def test_a_style_that_lacks_newer_functions_gets_them_from_the_built_in_one(lab):
    lab.ok("templates", "style.typ")
    lab.edit("templates/style.typ", "#let underlined(", "#let unused(")
    lab.paper("Some [marked words]{.underline}.")
    assert "marked words" in pdf_text(filed(lab))
    assert (lab.site / "F1/built-in.typ").is_file()
    lab.ok("verify")
