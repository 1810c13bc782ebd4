"""What people who come from pandoc, Quarto and LaTeX type is either set as they meant it or refused at its line."""

import json
import random
import re
import shutil
import subprocess
from zipfile import ZipFile

import pytest
from lab import Lab
from pypdfium2 import PdfDocument

from findings.manuscript.markdown.reader import read_native
from findings.manuscript.model import Unreadable, grids_in
from findings.manuscript.text import Revision, Source

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
PAPER = "studies/F1/paper.md"
RUN = {"age": 0.4271, "sleep": 0.109, "spread": 0.0213, "people": 1234}


def read(body):
    """The body starts on line 4."""
    return read_native(Source(f"---\ntitle: A paper\n---\n{body}\n", "paper.md")).manuscript


def problems(manuscript):
    unread = [block.problem for block in manuscript.blocks if isinstance(block, Unreadable)]
    return manuscript.problems + unread + [problem for passage in manuscript.passages() for problem in passage.problems]


def spelled(body):
    """Each passage's words with its marks, as kind(words)."""

    def between(text, marks, start, end):
        parts = []
        for mark in marks:
            parts += [text[start : mark.start], f"{mark.kind}({between(text, mark.children, mark.start, mark.end)})"]
            start = mark.end
        return "".join([*parts, text[start:end]])

    manuscript = read(body)
    assert problems(manuscript) == []
    return " ¶ ".join(between(p.text.value, p.marks, 0, len(p.text.value)) for p in manuscript.passages())


def cells(body):
    manuscript = read(body)
    assert problems(manuscript) == []
    (grid,) = grids_in(manuscript.blocks)
    return [[cell.text.value for cell in row] for row in grid.rows]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("[[our data]{.underline}](https://x.org)", "link(underlined(our data))"),
        ("[Bert]{.smallcaps} []{#_Toc1 .anchor}is", "smallcaps(Bert) is"),
        ("^13^C, F~*ST*~, x^a,b^ and T~1/2~", "raised(13)C, Flowered(emphasis(ST)), xraised(a,b) and Tlowered(1/2)"),
        ("x^2+y^2, 10^3,10^4 and ~5 to ~9", "x^2+y^2, 10^3,10^4 and ~5 to ~9"),
        ("H<sub>2</sub>O<br>and <u>*this*</u>", "Hlowered(2)Obreak( )and underlined(emphasis(this))"),
        (r"<unk>, a<b and c>d, \<div>, C:\Users\ann", r"<unk>, a<b and c>d, <div>, C:\Users\ann"),
        (r"\emph{a \textbf{b}} {\small c} ``d''", "emphasis(a strong(b)) c “d”"),
        ("\\newpage\n\n\\noindent Fig.~1, p.\\ 4, 5\\,mg", "Fig.\xa01, p.\xa04, 5\u2009mg"),
        ("[0.4]{= a}*, and [0.1]{= b}*, x^**^", "value(0.4)*, and value(0.1)*, xraised(**)"),
        ("0.4 (0.1)**, and 30%**, **0.2***", "0.4 (0.1)**, and 30%**, strong(0.2)*"),
        ("age*sex, dose*time and 900*g*", "age*sex, dose*time and 900emphasis(g)"),
        ("(**−1**) and **bold**", "(strong(−1)) and strong(bold)"),
        ("*p < .05, **p < .01, ***p < .001", "*p < .05, **p < .01, ***p < .001"),
        ("* p < .05, ** p < .01", "* p < .05, ** p < .01"),
        ("where p\n> .05", "where p > .05"),
        ("[e.g., @a, @b]", "citation(cited(before(e.g., ))cited())"),
        ("[see *also* @{a(b)}, 3]", "citation(cited(before(see emphasis(also) )after(name(3))))"),
        (r"\(x^a\), \[1\] and \(as said\)", "maths(x^a), [1] and (as said)"),
        ("So $$\na = b\n$$ {#eq-a} holds.\n\n$$c$$", "So ¶ maths(\na = b\n) ¶ holds. ¶ maths(c)"),
        ("So\n\\begin{align}\na\n+ b\n\\end{align}", "So ¶ maths(\\begin{align}\na\n+ b\n\\end{align})"),
        ("\\[\na\n\\]\n\n```math\nb\n```", "maths(\na\n) ¶ maths(b\n)"),
        ("$x$`<!-- -->`{=html}y `z`{.r}", "maths(x)y code(z)"),
        (r"\newcommand{\n}[2][a]{\alpha#2_#1} $\n{\n[b]x}$", r"maths(\alpha\alpha x_b_a)"),
        ("$$\\def\\m{Bert}$$\n\n\\m{} and `\\m`", r"Bert and code(\m)"),
    ],
)
def test_markup_is_read_as_it_was_meant(typed, meant):
    assert spelled(typed) == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (r"As \citep[p. 4]{key} says.", "[@key]"),
        (r"See \eqref{eq:a}.", "@eq-name"),
        (r"With \alpha fixed.", "between dollars"),
        (r"\begin{tabular}{ll}", "Markdown"),
        (r"M{\"u}ller", "accent"),
        ("A line\\\\\nand another.", "One backslash"),
        ("% a private remark", "would be published"),
        ('<div class="note">', "is HTML"),
        ("An <i>open tag.", "is HTML"),
        ("[words]{.mark}", "no span {.mark}"),
        ("[a](https://x.org){target=_blank}", "attribute"),
        ("Words {#sec-a} here.", "attribute"),
        ("A {>> private <<} remark.", "CriticMarkup"),
        ("> [!NOTE]\n> Words.", "callout"),
        ("See [the data][data].", "no address"),
        ("![A plot](my plot.png)", "%20"),
        ('![](a.png){fig-cap="Words"}', "fig-cap would be left out"),
        ("So $ x^a $ holds.", "space"),
        ("$$ a = b", "never closed"),
        ("**Bold ** words.", "never closed"),
        ("age*sex*time", "signs or emphasis"),
        (": A definition, or a caption.", "no table"),
        ("| A line block\n| goes on", "not part of a table"),
        ("a. One\nb. Two", "marked with"),
        ("(@) An example", "marked with"),
        ("```{mermaid}\ngraph\n```", "not drawn"),
        ("```{=latex}\n\\x\n```", "one format"),
        ("---\nabstract: Words\n---", "front matter"),
        ("| a | b | c |\n|---|---|\n| d | e |", "more cells"),
        (r"\newcommand{\a}{x} \renewcommand{\a}{y}", "defined twice"),
        (r"\renewcommand{\thefigure}{S}", "changes nothing"),
    ],
)
def test_what_would_print_raw_or_be_lost_is_refused_at_its_line(typed, said):
    first, *_ = problems(read(typed))
    assert (first.line, first.code, first.severity) == (4, "unsupported-markup", "error")
    assert said in f"{first.message} {first.hint}"


@pytest.mark.parametrize("heading", ["Pr(>|t|)", "P>|t|", "$|x|$", "`a|b`", r"a\|b"])
def test_a_bar_within_a_heading_is_part_of_it(heading):
    assert cells(f"| term | {heading} |\n|---|---|\n| a | b |") == [
        ["term", re.sub(r"[$`\\]", "", heading)],
        ["a", "b"],
    ]


def test_a_row_that_an_edit_pushed_aside_keeps_its_columns_or_is_refused():
    head = "Term   Mean   Note\n------ ------ ------\n"
    assert cells(f"{head}age    [0.4]{{= run.age}}  low")[1] == ["age", "0.4", "low"]
    assert [problem.line for problem in problems(read(f"{head}a long term 0.4 low"))] == [6]


@needs_pandoc
@pytest.mark.parametrize("kind", ["simple", "multiline", "grid", "pipe"])
def test_every_kind_of_table_that_pandoc_writes_is_read_back(kind):
    draw, words = random.Random(kind), ["0.43", "-1.5", "12", "< 0.001", "age", "two words", "(0.05)", "0.4**", ""]
    tables = [
        [["name", *(f"h{at}" for at in range(width))]]
        + [[f"r{at}", *draw.choices(words, k=width)] for at in range(draw.randint(2, 4))]
        for width in draw.choices(range(1, 6), k=25)
    ]
    html = "<p>Next.</p>".join(
        "<table>"
        + "".join(f'<col width="{90 // len(rows[0])}%">' for _ in rows[0] if kind == "multiline")
        + "".join(
            "<tr>" + "".join(f'<{tag} align="{side}">{cell.replace("<", "&lt;")}</{tag}>' for cell in row) + "</tr>"
            for tag, row in zip(["th"] + ["td"] * 9, rows, strict=False)
        )
        + "</table>"
        for rows in tables
        for side in [draw.choice(["left", "right", "center"])]
    )
    others = "".join(f"-{other}_tables" for other in ("simple", "multiline", "grid", "pipe") if other != kind)
    written = subprocess.check_output(["pandoc", "-fhtml", f"-tmarkdown{others}"], input=html, text=True)
    before = read(written)
    every = [cell for grid in grids_in(before.blocks) for row in grid.rows for cell in row]
    numbers = [cell.text for cell in every if re.fullmatch(r"[\d.]+", cell.text.value)]
    spans = [(text, Revision(0, len(text.value), None, "[", f"]{{= {'x' * draw.randint(1, 20)}}}")) for text in numbers]
    after = read_native(Source(before.sources[0].revised(spans), "paper.md")).manuscript
    for manuscript in (before, after):
        assert problems(manuscript) == []
        grids = list(grids_in(manuscript.blocks))
        assert [[[cell.text.value for cell in row] for row in grid.rows] for grid in grids] == tables
        assert [grid.align for grid in grids] == [grid.align for grid in grids_in(before.blocks)]


TABLES = """\
+-------+-------------------+
| Term  | Estimate          |
|       +---------+---------+
|       | mean    | spread  |
+=======+========:+=========+
| age   | 0.427   | 0.0213  |
+-------+---------+---------+
| All the people  | 1,234   |
+-----------------+---------+

  Term      Estimate Note
  ------- ---------- ------
  age          0.427 older
  sleep        0.109

: Slopes {#tbl-slopes}

------- ------
age     0.427
sleep   0.109
------- ------
"""
PROSE = r"""
\newcommand{\E}{\mathbb{E}} % a private remark
\newcommand{\slope}[1]{\beta = #1}

Bonds are [weak]{.underline} [e.g., @{doi:10.1/a(84)}], with $\small \E[x]$ and $\slope{[0.43]{= run.age}}$.

\begin{align}
x &= u & y &= v % a private aside
\end{align}

$$\operatorname*{arg\,max}_x f$$
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    lab = Lab.make(tmp_path_factory.mktemp("markup") / "lab")
    lab.write("studies/references.bib", "@book{doi:10.1/a(84), author={Roe, Ann}, title={Weak bonds}, year=1984}")
    lab.study(RUN, TABLES + PROSE)
    lab.ok("bind", "F1", "--write")
    assert "8 of 8 checked" in lab.ok("file", "F1")
    lab.ok("build")
    return lab


def test_spans_widen_a_ruled_table_so_that_its_lines_still_agree(published):
    lines = published.read(PAPER).split("\n")[3:]
    assert len({len(line) for line in lines[:9]}) == 1
    assert lines[10].index("Note") == lines[11].rindex(" ") + 1 == lines[12].index("older")


def test_the_page_has_the_tables_and_styles(published):
    page = published.read("site/F1/index.html")
    assert 'rowspan="2">Term</th><th class="center" colspan="2">Estimate</th>' in page
    assert '<table><tbody><tr><td class="left">age</td>' in page
    assert "<u>weak</u> (e.g., " in page
    assert "Weak bonds" in page


def test_the_pdf_has_them_and_parts_aligned_equations(published):
    text = "\n".join(page.get_textpage().get_text_bounded() for page in PdfDocument(published.site / "F1/F1.pdf"))
    assert re.search("Term.*Estimate.*mean.*spread.*age.*0.427.*0.0213.*All the people.*1,234", text, re.DOTALL)
    assert re.search(r"𝑢\s+𝑦", text)
    assert "\\" not in text


def test_no_remark_in_tex_is_published(published):
    assert not any(b"a private" in data for data in (published.files("ledger") | published.files("site")).values())


@needs_pandoc
def test_the_exports_have_them(published):
    published.ok("export", "F1", "--to", "latex", "--to", "docx")
    latex = published.read("exports/F1/F1.tex")
    assert r"\multicolumn{2}" in latex
    assert latex.index(r"\caption{") == latex.index(r"\caption{Slopes}")
    assert r"\begin{align}" not in latex
    word = ZipFile(published.root / "exports/F1/F1.docx").read("word/document.xml").decode()
    assert all(part in word for part in ("Estimate", "w:gridSpan", '<w:u w:val="single"'))
    assert "\\" not in word


def test_a_wrong_number_is_found_in_a_ruled_table_and_in_a_macro(lab):
    body = "+---------------------+\n| [0.5]{= run.age}    |\n+---------------------+\n\n"
    lab.study(RUN, body + "\\newcommand{\\best}{0.95}\n\nIt scored \\best.")
    said = lab.refused("check")
    assert f"{PAPER}:5: error: " in said
    assert f"{PAPER}:10: error: 0.95 has no source" in said


def test_a_macro_that_never_ends_is_refused(lab):
    lab.paper("\\newcommand{\\d}[1]{#1#1}\\newcommand{\\e}{\\e x}\n\n$\\e$ and " + "\\d{" * 25 + "x" + "}" * 25)
    assert f"{PAPER}:6: error: " in lab.refused("check")


LABEL = '<foreignObject width="90" height="20"><p xmlns="http://www.w3.org/1999/xhtml">All screened</p></foreignObject>'


@pytest.mark.parametrize(
    ("inside", "is_lost"),
    [
        (LABEL, True),
        ("<flowRoot><flowPara>All screened</flowPara></flowRoot>", True),
        (f'<switch>{LABEL}<text y="9">All scr...</text></switch>', True),
        (f'<switch>{LABEL}<text y="9">All screened</text></switch>', False),
        ('<switch><g requiredFeatures="x"/><text>Cannot display</text></switch>', True),
        ('<foreignObject width="0" height="0"/>', False),
    ],
)
def test_a_drawing_whose_words_a_pdf_would_lose_is_refused(lab, inside, is_lost):
    lab.write("studies/F1/a.svg", f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">{inside}</svg>')
    lab.paper("![The flow.](a.svg)")
    assert (f"{PAPER}:4: error: the PDF would " in (said := lab("check"))) == is_lost
    assert said.code == is_lost


@pytest.mark.parametrize(
    "authors",
    [
        {"Ann van Roe": {"affiliation": "Leeds"}, "Bo Wu": "York"},
        [{"Ann van Roe": {"institute": "Leeds"}}, "Bo Wu"],
        [{"name": {"family": "Roe", "non-dropping-particle": "van", "given": "Ann"}, "email": "Leeds"}, "Bo Wu"],
        [{"given-names": "Ann", "surname": "van Roe", "affiliation": "Leeds"}, {"name": "Bo Wu"}],
    ],
)
def test_a_draft_keeps_its_authors_and_its_macros(lab, authors):
    front = f"title: Naps\nauthor: {json.dumps(authors)}\nheader-includes:\n  - \\newcommand{{\\E}}{{E}}"
    lab.ok("new", "--from", lab.write("draft.md", f"---\n{front}\n---\nThe mean is $\\E$.\n"))
    assert 'authors: ["Ann van Roe", "Bo Wu"]' in lab.read(PAPER)
    assert "Leeds" in lab.read(PAPER)
    lab.ok("check")


def test_a_computed_bar_is_printed_with_its_own_figures(lab):
    lab.plan("verdicts:\n  beats: run.score > run.bar")
    assert lab.run({"score": 0.9, "bar": 0.5183}).code == 0
    lab.ok("file", "F1")
    lab.ok("build")
    assert ">0.518</span>" in lab.read("site/F1/index.html")
