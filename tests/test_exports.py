"""LaTeX and Word exports, compiled by the real programs, and copies that come back."""

import json
import re
import shutil
import subprocess
from zipfile import ZipFile

import pypdfium2
import pytest
from lab import REPOSITORY, Lab

from findings.render.writers.latex.commands import STANDARD

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")
STUDIES = sorted(paper.parent.name for paper in REPOSITORY.glob("studies/*/paper.md"))

BIB = r"""
@article{nguyen:2020, author = {Nguyễn, Ánh and Dương, Hải and Иванов, Иван}, title = {R\&D on {DNA}: 5\% of $\beta$},
  journal = {Nature}, volume = 3, pages = {1--4}, year = 2020, doi = {10.1000/a_b}, note = {a private remark}}
@book{Odd(key), author = {{Food and Drug Office}}, title = {A guide}, publisher = {Pub}, year = 2019,
  url = {https://example.org/~a/b_c?d=e%20f#g}}
@misc{uncited, title = {A private plan}}
"""
AWKWARD = r"""## Abstract

It scored [0.97]{= run.auc}.^[Note in the abstract.]

## Text & `code_a`^[Note in a heading.] {#sec-text}

@nguyen:2020 wrote [e.g., @{Odd(key)}, p. 4] of Nguyễn, Dương, Жуков, λόγος, β ≥ α → ∞, ~~struck words~~ and [under]{.underline}.
Costs \\input{secret} \^\^ffinput{secret} & \$_ # \~ \{x\} "quoted" \<b> a|b `\end{verbatim} --x 'y' %`
[a link](https://example.org/a_b%20c?d=e&f#g~{h}).[^twice] Again.[^twice] See @tbl-a, @fig-a, @eq-a and @sec-text.

[^twice]: Outer note.^[Inner note.]

    ```
    \end{verbatim}\input{secret}
    ```

$a \lt b \gt \bm{x} \argmax_x x_\max x^\hat a \R \erf \cancel{c} \mathscr{L} \textcolor{red}{r} \left⟨ é ≤ α \right⟩ a \\ b$,
$\llbracket x \rrbracket$, $\mathbb{1} \mathscr{b} \frac é2$, $x^\sqrt[n]{y}$, $\widecheck{x}$ and $\let\par\alpha \par$.

\begin{align}
a &= \begin{dcases} b & \text{if é} \\ c \end{dcases} % a private remark

\\ d &= \sum_{\substack{i \\ j}} e
\end{align} {#eq-a}

- [bracketed] item
  - b
    - c
      - d
        - e
          - deepest

| [head] | Value |
|---|--:|
| \*star^[Note in a cell.] | [0.97]{= run.auc} |
| [x]<br>[y] | [−0.45]{= run.rho} |

: Table 1. Scores.^[Note in a caption.] {#tbl-a}

+-------+---------------+
| Tall  | Wide          |
|       +-------+-------+
|       | left  | right |
+=======+=======+=======+
| x     | y     | z     |
+-------+-------+-------+

![Figure 1. A *square*.^[Note under a figure.]](a.svg){#fig-a width=20%}

They had [0.91]{from @nguyen:2020} and [0.85]{from @nguyen:2020}.
"""
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>'
AMSART = r"""\documentclass[twocolumn]{amsart}
<<preamble>>
\begin{document}
\title{<<title>>}
\author{<<author>>} % not <<here>>
\begin{abstract}<<abstract>>\end{abstract}
\maketitle
<<body>>
\bibliographystyle{amsplain}
<<bibliography>>
\end{document}
"""


def awkward(lab, front=""):
    lab.write("studies/references.bib", BIB)
    lab.write("studies/F1/a.svg", SQUARE)
    lab.study({"auc": 0.97, "rho": -0.45}, AWKWARD, f"authors: [Ann O'Neil_, Bo & Co]\n{front}".strip())
    return lab.root / "exports/F1"


def compiled(folder, name="F1"):
    """The PDF's words, once it has compiled with nothing undefined or lost."""
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
    for command in (latex, *[["bibtex", name]] * (folder / f"{name}.bib").exists(), latex, latex):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    log = (folder / f"{name}.log").read_text(errors="replace")
    assert not re.findall(
        r".*(?:undefined on input|multiply defined|Missing character|Float too large|invalid in math).*", log
    )
    pages = pypdfium2.PdfDocument(folder / f"{name}.pdf")
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).replace("\ufffe", "").split())


def word_text(file):
    return re.sub("<[^>]+>", "", ZipFile(file).read("word/document.xml").decode()).replace("\xa0", " ")


def edited(file, target, *changes):
    """A copy of an export, with each (old, new) made once."""

    def changed(text):
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        return text

    if file.suffix == ".tex":
        target.write_text(changed(file.read_text()))
        return target
    with ZipFile(file) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, changed(old.read(name).decode()) if name == "word/document.xml" else old.read(name))
    return target


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """This repository's studies, where their exports and caches touch nothing."""
    root = tmp_path_factory.mktemp("own")
    for name in ("studies", "ledger"):
        shutil.copytree(REPOSITORY / name, root / name)
    shutil.copy(REPOSITORY / "findings.toml", root)
    return Lab(root)


@needs_pandoc
@pytest.mark.parametrize("number", STUDIES)
def test_every_study_of_this_repository_exports(own, number):
    own.ok("export", number)
    written = own.files(f"exports/{number}")
    assert {f"{number}{end}" for end in (".tex", ".bib", ".docx", "-values.tex", "-crate.zip")} <= written.keys()
    assert "(from " not in word_text(own.root / f"exports/{number}/{number}.docx")


@pytest.mark.slow
@needs_tex
@pytest.mark.parametrize("number", STUDIES)
def test_every_study_of_this_repository_compiles(own, number, tmp_path):
    own.ok("export", number, "--to", "latex", "--to", "macros", "--out", tmp_path)
    assert "References [1]" in compiled(tmp_path, number)
    values = (tmp_path / f"{number}-values.tex").read_text()
    uses = "\n\n".join(re.findall(r"\\val\w+", values))
    (tmp_path / "v.tex").write_text(f"\\documentclass{{article}}{values}\\begin{{document}}{uses}\\end{{document}}")
    assert compiled(tmp_path, "v")


def test_latex_has_real_labels_citations_and_floats(lab):
    folder = awkward(lab)
    lab.ok("export", "F1", "--to", "latex")
    tex, bib = (folder / "F1.tex").read_text(), (folder / "F1.bib").read_text()
    for part in (
        "\\begin{abstract}\nIt scored 0.97.",
        r"Table~\ref{tbl-a}, Figure~\ref{fig-a}, Equation~\ref{eq-a} and \hyperref[sec-text]",
        r"\cite{nguyen:2020}",
        "\\begin{table}[htbp]\n\\centering\n\\caption{Scores.",
        r"\bibliography{F1}",
    ):
        assert part in tex
    assert "@article{nguyen:2020," in bib
    assert bib.isascii()
    assert not re.search(r"private|\\input|\^\^|\\let\\par", tex + bib)


@pytest.mark.slow
@needs_tex
@pytest.mark.parametrize(
    ("front", "template"),
    [
        ("", ""),
        pytest.param("citation_style: apa", "", marks=pytest.mark.slow),
        pytest.param("", AMSART, marks=pytest.mark.slow, id="amsart"),
    ],
)
def test_whatever_passes_the_check_compiles_and_nothing_is_lost(lab, front, template):
    folder = awkward(lab, front)
    lab.ok("export", "F1", "--to", "latex", *["--template", lab.write("venue/frame.tex", template)] * bool(template))
    (folder / "secret.tex").write_text("LEAKED")
    text = compiled(folder)
    assert "LEAKED" not in text
    for place in ("in the abstract", "in a heading", "in a cell", "in a caption", "under a figure"):
        assert f"Note {place}." in text
    for words in ("Outer note.", "Inner note.", "deepest", "[bracketed] item", "*star", r"Costs \input{secret} ^^ff"):
        assert words in text
    assert "See Table 1, Figure 1, Equation 1 and Text" in text
    assert ("(e.g., Food and Drug Office, 2019, p. 4)" in text) == bool(front)


@pytest.mark.slow
@needs_tex
def test_latex_has_every_command_that_is_passed_on_as_it_is(lab):
    asks = "".join(f"\\ifcsname {name}\\endcsname\\else lacks {name} \\fi\n" for name in STANDARD)
    lab.write(
        "a.tex",
        f"\\documentclass{{article}}\\usepackage{{amsmath,amssymb}}\\begin{{document}}x {asks}\\end{{document}}",
    )
    assert compiled(lab.root, "a") == "x 1"


def test_a_template_gets_the_parts_and_brings_its_class(lab):
    folder = awkward(lab)
    lab.write("venue/venue.cls", "class")
    lab.ok("export", "F1", "--template", frame := lab.write("venue/frame.tex", AMSART))
    tex = (folder / "F1.tex").read_text()
    assert "\\author{Ann O'Neil\\_} % not <<here>>\n\\author{Bo \\& Co}" in tex
    assert tex.count("\\bibliographystyle") == 1
    assert (folder / "venue.cls").exists()
    assert not (folder / "F1.docx").exists()
    lab.write("venue/frame.tex", AMSART.replace("<<body>>", "<<bdy>>"))
    assert "frame.tex:8: error: a template has no place <<bdy>>" in lab.refused("export", "F1", "--template", frame)
    lab.write("venue/frame.tex", AMSART.replace("<<body>>", "% <<body>>"))
    assert "lacks <<body>>" in lab.refused("export", "F1", "--template", frame)
    assert "would not be used" in lab.refused("export", "F1", "--to", "docx", "--template", frame)
    assert "not a Word file" in lab.refused("export", "F1", "--template", lab.write("a.docx", "words"))


@needs_pandoc
def test_word_has_plain_running_text_and_takes_its_styles_from_a_reference(lab):
    folder = awkward(lab)
    lab.ok("export", "F1", "--to", "docx")
    text = word_text(folder / "F1.docx")
    assert "They had 0.91 and 0.85." in text
    assert re.search(r"From Nguyễn et al. \[1\], and not checked here: 2 numbers in “Text", text)
    assert (text.count("Figure 1."), text.count("Table 1.")) == (1, 1)
    with ZipFile(folder / "F1.docx") as old, ZipFile(lab.root / "house.docx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"Times New Roman", b"House Serif"))
    lab.ok("export", "F1", "--template", lab.root / "house.docx")
    assert b"House Serif" in ZipFile(folder / "F1.docx").read("word/styles.xml")


def test_values_that_would_share_a_macro_each_get_their_own(lab):
    values = """values: {by: run.by, names: '["a", "b"]', picked: '[run.by["15"], run.z]'}"""
    lab.study({"by": {"1.5": 0.25, "15": 0.75, "a_b": 0.125}, "z": 0.5}, "Words.", f"{values}\nopen: [run]")
    lab.ok("export", "F1", "--to", "macros")
    assert dict(re.findall(r"\\val(\w+)\}\{(.*)\}", lab.read("exports/F1/F1-values.tex"))) == {
        "ByAtOnePointFive": "0.25", "ByAtOneFive": "0.75", "ByAB": "0.125",
        "NamesZero": "a", "NamesOne": "b", "PickedZero": "0.75", "PickedOne": "0.5",
    }  # fmt: skip


def test_no_export_names_a_record_of_a_closed_result(lab):
    people = {f"zq{name}": {"a": at, "b": at * 2, "town": "zqtown"} for at, name in enumerate("abcde", 1)}
    chart = "```chart\nform: scatter\ndata: run\nx: row.a\nvalue: row.b\n```"
    lab.study(people, chart, "values: {all: run}\nclosed: [run]")
    lab.ok("export", "F1", "--to", "macros", "--to", "latex")
    files = lab.files("exports/F1")
    drawn = pypdfium2.PdfDocument(files.pop("figures/figure-1.pdf"))[0].get_textpage().get_text_range()
    assert "zq" not in (b"".join(files.values()).decode() + drawn).lower()


RESULT = {"a": 0.97, "b": 0.81, "n": 15, "size": 2000, "p": 3.7e-27, "q": 0.0004, "rho": -0.45}
COPIED = """The forest scored [0.97]{= run.a} and the line [0.81]{= run.b}. All [fifteen]{= run.n} people stayed.

We drew [2000]{= run.size} samples. The test gave p = [3.7 × 10⁻²⁷]{= run.p}. The other gave p [< 0.001]{= run.q}.

The slope was $r = [-0.45]{= run.rho}$ overall.

| Model | Score |
|---|--:|
| forest | [0.970]{= run.a} |
| line | [0.810]{= run.b} |

: Scores. {#tbl-a}
"""
KINDS = [".tex", pytest.param(".docx", marks=needs_pandoc)]


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    lab = Lab.make(tmp_path_factory.mktemp("sent") / "lab")
    lab.study(RESULT, COPIED)
    lab.ok("export", "F1", "--to", "latex", *["--to", "docx"] * bool(shutil.which("pandoc")))
    return lab


def came_back(lab, tmp_path, kind, *changes):
    copy = edited(lab.root / f"exports/F1/F1{kind}", tmp_path / f"copy{kind}", *changes)
    return lab("check", "F1", "--copy", copy)


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_passes_when_only_words_were_edited(sent, tmp_path, kind):
    assert "9 numbers unchanged, 0 changed, 0 missing, 0 new" in came_back(sent, tmp_path, kind)
    said = came_back(
        sent, tmp_path, kind, ("forest scored", "forest clearly scored"), ("stayed.", "stayed. It took 44 days.")
    )
    assert said.code == 0
    assert "0.97 and 0.81: unchanged, among other words" in said
    assert "44: not in the paper here" in said


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_s_changed_and_missing_numbers_are_each_named(sent, tmp_path, kind):
    exponent = ("{-27}", "{-21}") if kind == ".tex" else ("²⁷", "²¹")
    relation = (r"\textless", r"\textgreater") if kind == ".tex" else ("&lt; 0", "&gt; 0")
    sign = ("{-0.45}", "{0.45}") if kind == ".tex" else ("<m:t>−</m:t>", "<m:t></m:t>")
    swapped = [("0.970", "SWAP"), ("0.810", "0.970"), ("SWAP", "0.810")]
    changes = [("scored 0.97", "scored 0.98"), ("fifteen", "sixteen"), ("We drew 2000 samples.", "")]
    said = came_back(sent, tmp_path, kind, *changes, exponent, relation, sign, *swapped)
    assert said.code == 1
    for words in (
        "0.97 was changed to 0.98",
        "fifteen was changed to sixteen",
        "2000 is missing",
        "0.970 was changed to 0.810",
    ):
        assert words in said
    assert "1 number unchanged, 7 changed, 1 missing" in said


@pytest.mark.parametrize("kind", KINDS)
def test_a_number_that_looks_like_a_citation_or_a_name_is_still_followed(lab, tmp_path, kind):
    lab.study(
        {"low": 3, "high": 7, "best": 12},
        r"It spans \[[3]{= run.low}, [7]{= run.high}\]. The best was S[12]{= run.best}.",
    )
    lab.ok("export", "F1", "--to", "latex" if kind == ".tex" else "docx")
    assert "3 numbers unchanged, 0 changed, 0 missing" in came_back(lab, tmp_path, kind)
    said = came_back(lab, tmp_path, kind, ("3, 7]", "3, 8]"), ("S12", "S13"))
    assert "7 was changed to 8" in said
    assert "12 was changed to 13" in said


def test_a_number_in_a_picture_is_not_called_unchanged(lab, tmp_path):
    lab.study({"a": 0.97}, r"Here $\widecheck{x} = [0.97]{= run.a}$ holds.")
    lab.ok("export", "F1", "--to", "latex")
    said = came_back(lab, tmp_path, ".tex")
    assert said.code == 1
    assert "0.97 cannot be compared" in said


def test_a_copy_of_a_tracked_manuscript_is_held_to_that_manuscript(lab):
    lab.write("paper/main.tex", "The forest scored 0.97 on the held-out people.")
    lab.study({"a": 0.97}, "", "manuscript: paper/main.tex")
    lab.write("studies/F1/numbers.yaml", "- at: The forest scored {1} on the held-out people.\n  1: = run.a\n")
    copy = lab.write("back.tex", "The forest scored 0.79 on the held-out people.")
    assert "back.tex:1: error: 0.97 was changed to 0.79" in lab.refused("check", "F1", "--copy", copy)


def test_a_copy_that_is_not_one_is_refused(sent, tmp_path):
    assert ".docx or a .tex" in sent.refused("check", "F1", "--copy", "a.pdf")
    assert "gone.tex: error" in sent.refused("check", "F1", "--copy", tmp_path / "gone.tex")
    (tmp_path / "other.tex").write_text("It scored 0.97.")
    report = json.loads(sent("check", "F1", "--copy", tmp_path / "other.tex", "--json").out)
    assert (report["ok"], report["unchanged"], report["missing"]) == (False, 0, 9)
    assert sent("check", "--copy", tmp_path / "other.tex").code == 2
