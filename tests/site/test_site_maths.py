"""Page and PDF set the same formula."""

import io
import re
import unicodedata
from collections import Counter
from html import unescape

import pytest
import typst
from pypdf import PdfReader
from samples import FORMULAS

from findings.base.maths import to_mathml
from findings.base.problems import MistakeError
from findings.render.typst_maths import to_typst


def compiled(source, **options):
    return typst.compile(source.encode(), ignore_system_fonts=True, **options)


def printed(tex, display):
    return PdfReader(io.BytesIO(compiled(to_typst(tex, display=display)))).pages[0].extract_text()


def letters(text):
    plain = unicodedata.normalize("NFKD", text)
    return Counter(character for character in plain if unicodedata.category(character) in ("Lu", "Ll", "Nd"))


@pytest.mark.parametrize("display", [True, False])
@pytest.mark.parametrize("tex", FORMULAS, ids=range(len(FORMULAS)))
def test_the_pdf_has_every_letter_and_digit_of_the_page(tex, display):
    on_page = unescape(re.sub("<.*?>", "", to_mathml(tex, display=display)))
    assert letters(printed(tex, display=display)) == letters(on_page)


def width(maths):
    drawing = compiled(f"#set page(width: auto, height: auto, margin: 0pt)\n{maths}", format="svg")
    return float(re.search(rb'width="([\d.]+)', drawing)[1])


@pytest.mark.parametrize(
    ("tex", "by_hand"),
    [
        ("|x|", "$abs(x)$"),
        (r"\lVert v \rVert", "$norm(v)$"),
        ("1{,}000", '$"1,000"$'),
        (r"\operatorname{Var}(X)", '$op("Var")(X)$'),
        (r"\log x", "$log x$"),
        (r"\text{if }x", '$"if" x$'),
    ],
)
def test_spacing_is_what_a_typst_author_would_get(tex, by_hand):
    assert width(to_typst(tex, display=False)) == pytest.approx(width(by_hand), abs=1)


@pytest.mark.parametrize("command", ["hat", "bar", "dot", "ddot", "tilde", "vec", "widehat"])
def test_an_accent_is_set_as_one(command):
    assert to_typst(rf"\{command}{{x}}", display=False).startswith("$accent(x, ")


@pytest.mark.parametrize("rows", [r"\binom{\text{aaa}}{%s}", r"\begin{cases} \text{aaa} \\ %s \end{cases}"])
def test_a_row_that_ends_in_text_still_ends(rows):
    assert width(to_typst(rows % "bb", display=True)) == width(to_typst(rows % "b", display=True))


def test_a_small_fraction_stays_small_in_a_display():
    assert width(to_typst(r"\tfrac{1}{2}", display=True)) < width(to_typst(r"\frac{1}{2}", display=True))


@pytest.mark.parametrize("tex", [r"\text{\#panic()}", r"\operatorname{panic}()", r"\text{*/ panic() /*}"])
def test_text_in_a_formula_is_never_code(tex):
    assert "panic()" in printed(tex, display=False)


@pytest.mark.parametrize(
    ("tex", "said"),
    [
        (r"\eqref{a}", "@eq-name"),
        (r"x \label{a}", "{#eq-name}"),
        (r"\href{javascript:a}{b}", "Unknown command"),
        ("{" * 50 + "}" * 50, "deeply nested"),
    ],
)
def test_what_cannot_be_set_is_refused(tex, said):
    with pytest.raises(MistakeError) as refused:
        to_mathml(tex, display=True)
    assert said in refused.value.message + refused.value.hint
