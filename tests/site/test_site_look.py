"""Fonts and the settings for the look."""

import shutil
import unicodedata

import pytest
from browsing import Html, matches_when_made_again, pdf_text
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from playwright.sync_api import expect
from pypdf import PdfReader
from samples import block, png

from findings.render.compiler import UNUSUAL, missing_glyphs


def add_font(lab, characters, name="Test Blocks[wght].ttf"):
    """A font of the family Test Blocks that draws each of these characters as a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((50, 0))
    pen.lineTo((300, 600))
    pen.lineTo((550, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", *(f"u{ord(character):x}" for character in characters)], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(character): f"u{ord(character):x}" for character in characters})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 50)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Test Blocks", "styleName": "Regular", "psName": "TestBlocks"})
    font.setupOS2(fsType=0)
    font.setupPost()
    font.save(lab.write(f"fonts/{name}", b""))


def test_the_characters_that_the_check_takes_as_safe_are():
    safe = [chr(code) for code in range(0x3000) if not UNUSUAL.match(chr(code))]
    assert missing_glyphs([sign for sign in safe if unicodedata.category(sign) not in ("Cc", "Cn")], ()) == []


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("Words.\n\nIn 漢.", 6),
        ("`漢`", 4),
        (r"$x_\text{漢}$", 4),
        ("$漢 = x$", 4),
        (block("form: bars\naxis: 漢\ndata: run.x"), 6),
    ],
)
def test_a_character_that_no_font_has_is_a_located_error_until_a_font_is_added(lab, body, line):
    lab.study({"x": {"a": 1.5}}, body)
    said = lab.refused("file", "F1")
    assert f"paper.md:{line}: error: no font of " in said
    assert "U+6F22" in said
    assert "fonts/" in said
    add_font(lab, "漢")
    lab.ok("file", "F1")
    lab.ok("build")
    assert "漢" in pdf_text(lab.site / "F1/F1.pdf")


def test_a_reason_that_no_font_can_show_is_refused(published):
    assert "fonts/" in published.refused("correct", "F1", "--type", "retraction", "--reason", "漢")


def test_a_draft_whose_pdf_cannot_be_made_does_not_link_to_it(lab):
    lab.paper("漢")
    lab.refused("build", "--drafts")
    assert "F1.pdf" not in Html(lab.root / ".findings/preview/F1/index.html").values("href")


def test_a_file_that_is_no_font_is_named(published):
    published.write("fonts/broken.ttf", b"no font")
    assert "fonts/broken.ttf" in published.refused("build")


@pytest.fixture
def styled(published):
    add_font(published, "e")
    published.write("art/mark.PNG", png())
    published.write("findings.toml", 'font = "Test Blocks"\nlogo = "art/mark.PNG"\naccent = "#112233"\n')
    published.ok("build")
    return published


def test_a_page_has_the_logo_font_and_accent(visit, styled):
    page = visit((styled.site / "F1/v1/index.html").as_uri())
    expect(page.locator(".masthead img")).to_have_js_property("naturalWidth", 320)
    expect(page.locator(".button.primary")).to_have_css("background-color", "rgb(17, 34, 51)")
    loaded = "document.fonts.ready.then((all) => [...all].filter((f) => f.status == 'loaded').map((f) => f.family))"
    assert "Test Blocks" in page.evaluate(loaded)


def test_the_pdf_has_the_font_and_the_site_all_that_makes_it_again(styled):
    fonts = PdfReader(styled.site / "F1/F1.pdf").pages[0]["/Resources"]["/Font"].values()
    assert any("TestBlocks" in font["/BaseFont"] for font in fonts)
    shutil.rmtree(styled.root / "fonts")
    assert matches_when_made_again(styled.site / "F1")
