"""Reading LaTeX as its reader sees it, and writing numbers back as its author spelled them."""

import json
import random
import re
from collections import Counter, defaultdict
from decimal import Decimal

import pytest
from lab import SHARED, needs_shared

from findings.base.problems import FindingsError
from findings.base.snapshot import Snapshot
from findings.manuscript.latex.reader import read
from findings.manuscript.latex.writing import can_rewrite, rewritten
from findings.manuscript.mentions import mentions_in
from findings.manuscript.model import Display, Figure, Grid, Listed, SectionTitle
from findings.manuscript.quarto import reader as quarto
from findings.manuscript.word import reader as word


def document(body, preamble=""):
    return f"\\documentclass{{unheardof}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.fixture
def root(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def project(root):
    def project(files, main="main.tex"):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(Snapshot(root), main)

    return project


@pytest.fixture
def paper(project):
    return lambda body, preamble="": project({"main.tex": document(body, preamble)})


def texts(manuscript):
    return [passage.text.value for passage in manuscript.passages()]


def mentions(manuscript):
    return [mention for passage in manuscript.passages() for mention in mentions_in(passage)]


def quantities(manuscript):
    return [mention for mention in mentions(manuscript) if not mention.is_name]


def place(found):
    source, start, end = found.in_source()
    return source.shown, found.line, source.value[start:end]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        (r"$p<0.001$ and $n{=}1{,}029$", "p < 0.001 and n = 1,029"),
        (r"$3.2\times10^{-4}$, 5$\times$10$^{-3}$, 2 $\times$ 10\textsuperscript{6}", "3.2 × 10^-4, 5×10^-3, 2 × 10^6"),
        (r"\(0.51\pm0.02\), $-$0.3, $- 0.4$, 8--16", "0.51 ± 0.02, −0.3, −0.4, 8–16"),
        (r"$1.8\times$ faster, ${\sim}40$~ms, 10\,000, 5\,\%", "1.8× faster, ~40 ms, 10\u2009000, 5 %"),
        (r"$0.93_{\pm0.02}$, $0.41^{***}$, 0.51{\tiny 0.02}, $R^2$", "0.93 ±0.02, 0.41***, 0.51 0.02, R^2"),
        (r"$k\in\{64,128\}$", "k ∈ {64, 128}"),
        (r"\num{1.5e-3}, \num{-0,25}, \num{4.1+-0.2}, \SI{12}{\percent}", "1.5 × 10^-3, −0.25, 4.1 ± 0.2, 12%"),
        (r"\qtyrange[mode=text]{3}{7}{\milli\second}, \num{12,345}", "3–7 ms, 12,345"),
        (r"Garc\'{\i}a and M\"uller --- ``so''", "García and Müller — “so”"),
        (r"See Table~\ref{tab:2b} \citep[p.~4]{lee2019}.", "See Table [ref] [cite]."),
        (r"\href{https://example.org/a%20b}{data} at \url{example.org/%7E1}", "data at example.org/%7E1"),
        (r"\unheardof[scale=2]{3cm}{kept 7} \textcolor{red!50}{9}", "kept 7 9"),
        (r"a \vspace{-2mm}\vskip 3pt plus 1pt \tabcolsep=4pt \looseness=-1 \rule{1cm}{2pt}b", "a b"),
        (r"\resizebox{0.9\textwidth}{!}{\parbox[t]{3cm}{\phantom{0}5.2}}", "5.2"),
        (r"\begin{theorem}[Bound 4]It holds.\end{theorem}", "Bound 4 It holds."),
        ("one % no\n  two%\nthree\\%", "one twothree%"),
    ],
)
def test_what_a_reader_sees(paper, written, seen):
    manuscript = paper(written)
    assert (texts(manuscript), manuscript.problems) == ([seen], [])


@pytest.mark.parametrize(
    ("body", "preamble"),
    [
        ("% SECRET 1\n", ""),
        (r"\iffalse SECRET \ifx\a\b SECRET \else SECRET \fi SECRET \fi", ""),
        (r"\iftrue \else SECRET \fi \if0 SECRET \fi", ""),
        (r"\ifdraft SECRET \fi \ifshort\else SECRET \fi", r"\newif\ifdraft \newif\ifshort \shorttrue"),
        (r"\if1\blind SECRET \fi \ifnum\blind>0 SECRET \fi", r"\newcommand{\blind}{0}"),
        (r"\iftoggle{long}{SECRET}{} \ifthenelse{\boolean{b}}{}{SECRET}", r"\newtoggle{long}\setboolean{b}{true}"),
        (r"\ifdefined\notes SECRET \fi \ifhide SECRET \fi", r"\let\ifhide\iffalse"),
        ("\\begin{comment}\nSECRET {\n\\end{comment}", ""),
        (r"\begin{aside}SECRET\end{aside}", r"\excludecomment{aside}"),
        (r"\begin{aside}SECRET\end{aside}", r"\NewEnviron{aside}{}"),
        (r"\begin{aside}SECRET\end{aside}", r"\newenvironment{aside}{\comment}{\endcomment}"),
        (r"\note{SECRET} \footnote{SECRET}", r"\newcommand{\note}[1]{}\renewcommand{\footnote}[1]{}"),
        (r"\todo[inline]{SECRET} \deleted{SECRET} \replaced{}{SECRET}", ""),
        (r"\label{SECRET}\includegraphics[width=3cm]{SECRET.pdf}\bibliography{SECRET}", ""),
        (r"\begin{tikzpicture}\node at (1,2) {SECRET};\end{tikzpicture}", ""),
        (r"\begin{lstlisting}SECRET % }\end{lstlisting}", ""),
        ("", r"SECRET \hypersetup{pdftitle=SECRET}\newcommand{\unused}{SECRET}"),
        (r"\end{document} SECRET", ""),
    ],
)
def test_what_no_reader_sees(paper, body, preamble):
    manuscript = paper(f"Shown. {body}", preamble)
    assert (texts(manuscript), manuscript.problems) == (["Shown."], [])


def test_a_conditional_that_only_tex_can_decide_is_reported(paper):
    manuscript = paper(r"\ifdim\width>3pt wide\else narrow\fi")
    assert texts(manuscript) == ["narrow"]
    assert [(problem.severity, problem.line) for problem in manuscript.problems] == [("note", 3)]


@pytest.mark.parametrize(
    ("preamble", "body", "seen"),
    [
        (r"\newcommand{\both}[2][0.1]{#2$\pm$#1}", r"\both{4} \both[0.3]{5}", "4±0.1 5±0.3"),
        (r"\def\ours{Net-2\xspace}", r"\ours wins; so does \ours.", "Net-2 wins; so does Net-2."),
        (r"\def\a{1}\edef\b{\a}\let\c\a\def\a{2}\providecommand{\a}{3}", r"\a, \b, \c", "2, 1, 1"),
        (
            r"\newcommand{\put}[2]{\expandafter\def\csname r#1\endcsname{#2}}\put{f1}{0.8}",
            r"\csname rf1\endcsname",
            "0.8",
        ),
        (r"\newcommand{\maker}[1]{\def\made##1{#1 of ##1}}\maker{3}", r"\made{9}", "3 of 9"),
        (r"\NewDocumentCommand{\n}{s O{7} m}{\IfBooleanTF{#1}{#2}{#3}}", r"\n*{1}, \n{1}", "7, 1"),
        (r"\newenvironment{said}[1]{#1: }{.}", r"\begin{said}{Ann}12\end{said}", "Ann: 12."),
        (r"\let\old\mystery\renewcommand{\mystery}[1]{\old{#1}!}", r"\mystery{6}", "6!"),
    ],
)
def test_macros(paper, preamble, body, seen):
    manuscript = paper(body, preamble)
    assert (texts(manuscript), manuscript.problems) == ([seen], [])


def test_numbers_are_found_where_they_are_written(project):
    manuscript = project(
        {
            "paper/main.tex": document(
                "\\input{parts/one}\n\\subfile{parts/two.tex}\n\\include{../tables/t}",
                r"\usepackage{mine}\input numbers",
            ),
            "paper/numbers.tex": "\n\\newcommand{\\pv}{0.03}\n\\newcommand{\\pct}[1]{#1\\%}",
            "paper/mine.sty": r"\def\size{412}\def\section{\@startsection{1}}",
            "paper/parts/one.tex": "\\section{A}$p<\\pv$ in\n\\pct{61.5} of \\size.\n\n",
            "paper/parts/two.tex": "\\documentclass[../main]{subfiles}\\begin{document}\nabout\n77 \\end{document}",
            "tables/t.tex": "and $-2.5$",
        },
        "paper/main.tex",
    )
    assert [(mention.printed.text, *place(mention.range)) for mention in quantities(manuscript)] == [
        ("< 0.03", "paper/numbers.tex", 2, "0.03"),
        ("61.5%", "paper/parts/one.tex", 2, "61.5"),
        ("412", "paper/mine.sty", 1, "412"),
        ("about 77", "paper/parts/two.tex", 2, "about\n77"),
        ("−2.5", "tables/t.tex", 1, "-2.5"),
    ]
    assert place(quantities(manuscript)[3].digits_range) == ("paper/parts/two.tex", 3, "77")
    assert (manuscript.sources[0].shown, len(manuscript.sources), manuscript.problems) == ("paper/main.tex", 6, [])


@pytest.mark.parametrize(
    ("written", "measured"),
    [
        (r"$y_{t+1}=(1-\gamma)x^2+\frac{1}{n}$ with $\gamma=2$ and $x>0$", ["2"]),
        (r"$0.7a+0.3b$, $t(28)=2.1$, $97K$, $12\,\mathrm{ms}$", ["0.7", "0.3", "28", "2.1", "97K", "12"]),
        (r"Rule D5 stopped 5, as Name-2.1-8B did\textsuperscript{3} in 2019.", ["5"]),
        (r"\textbf{0.2}--0.3 for \textbf{Net}-4", ["0.2", "0.3"]),
        (r"Bars show $\pm1$ SD; the mean was $12\pm1$ SD.", ["12", "1"]),
        (r"Opus 4.1 scored 61.5 on Recall@10, and Gemini 58.2.", ["61.5", "58.2"]),
        (r"Under approval number 77/2021, 12 C57BL/6 mice gave 1650 usable slides.", ["12", "1650"]),
        (r"The sum of items 2, 4 and 9 was 17 in \texttt{run\_3}, or \texttt{0.5}.", ["17", "0.5"]),
        (r"\section{3.1 Results for 40 mice}", ["40"]),
        (r"\begin{thebibliography}{99}\bibitem{a} Lee. A test of 30 rats. 12, 45.\end{thebibliography} 8", ["8"]),
        (r"\section*{References} Lee. A test of 30 rats. \section{Appendix} 8", ["8"]),
        (r"\begin{tabular}{ll}Seed & Wins\\\hline 42 & 17\end{tabular}", ["17"]),
    ],
)
def test_names_are_listed_but_are_not_quantities(paper, written, measured):
    manuscript = paper(written)
    assert [mention.printed.text for mention in quantities(manuscript)] == measured
    assert len(mentions(manuscript)) == len(re.findall(r"\d+(?:\.\d+)?", " ".join(texts(manuscript))))


def test_a_style_takes_a_whole_number(paper):
    found = quantities(paper(r"\textbf{91.2}\% $-$\underline{0.4} $p<\mathbf{.01}$ {\bf\em 7} 8 3\textbf{\%}"))
    assert [(mention.printed.text, [mark.kind for mark in mention.within]) for mention in found] == [
        ("91.2%", ["strong"]),
        ("−0.4", ["underlined"]),
        ("< .01", ["strong"]),
        ("7", ["strong", "emphasis"]),
        ("8", []),
        ("3%", []),
    ]


def test_the_parts_of_a_paper(paper):
    manuscript = paper(
        r"""\maketitle\begin{abstract}Short.\end{abstract}
        \section{Results}\label{sec:r} First\footnote{Of 12.} words.
        \begin{enumerate}[label=(\roman*)]\item One \item Two\end{enumerate}
        \subsection*{More} $$a=1$$
        \begin{figure}[t]\includegraphics[width=2in]{plot.pdf}\caption[Brief]{A plot.}\label{fig:p}\end{figure}""",
        r"\title{A \\ title}\author{Ann Lee\thanks{Funded.}$^{1,2}$ \\ A College \and Bo Wu, Cy Dee}",
    )
    assert manuscript.authors == ["Ann Lee", "Bo Wu", "Cy Dee"]
    assert [(passage.text.value, passage.section) for passage in manuscript.passages()] == [
        ("A title", ""), ("Short.", "Abstract"), ("Results", "Results"), ("First words.", "Results"), ("Of 12.", "Results"),
        ("One", "Results"), ("Two", "Results"), ("More", "More"), ("a = 1", "More"), ("A plot.", "More"),
    ]  # fmt: skip
    section, _, listed, subsection, display, figure = manuscript.blocks
    assert [type(block) for block in (section, listed, display, figure)] == [SectionTitle, Listed, Display, Figure]
    assert (section.anchor, subsection.depth, listed.start, figure.path, figure.anchor) == (
        "sec:r",
        2,
        1,
        "plot.pdf",
        "fig:p",
    )


TABLE = r"""
\begin{table*}[t]\centering
\begin{tabular}{@{}l>{\small}p{2cm}*{2}{S[table-format=1.2]}@{}}\toprule
\multirow{2}{*}{Model} & \multirow{2}{*}{Size} & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){3-4}
 & & {Dev} & \begin{tabular}{@{}c@{}}Held\\out\end{tabular} \\ \midrule
\multicolumn{4}{l}{\emph{Baselines}} \\
\rowcolor{gray!10} Tree & small & 0.61 & 0.58 \\[2pt]
 & large & 0.66 & \textbf{0.64} \\ \midrule
 & wide & 0.70 & 0.69 \\
\multirow{-2}{*}{Net} & deep & 0.72 \\ \bottomrule
\end{tabular}
\caption{Scores of 3 runs.}\label{tab:s}
\end{table*}
"""


def test_a_table(paper):
    (grid,) = paper(TABLE).blocks
    assert (grid.header_rows, grid.caption.text.value, grid.anchor, len(grid.align)) == (
        2,
        "Scores of 3 runs.",
        "tab:s",
        4,
    )
    assert [[cell.text.value for cell in row] for row in grid.rows] == [
        ["Model", "Size", "Score", "Score"],
        ["Model", "Size", "Dev", "Held out"],
        ["Baselines"] * 4,
        ["Tree", "small", "0.61", "0.58"],
        ["Tree", "large", "0.66", "0.64"],
        ["Net", "wide", "0.70", "0.69"],
        ["Net", "deep", "0.72", ""],
    ]
    assert grid.rows[4][3].headings == ["Baselines", "Tree", "large", "Score", "Held out"]
    assert grid.rows[5][2].headings == ["Net", "wide", "Score", "Dev"]


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (r"\hline a & b & c\\\hline x & 1.5 & 2\\\hline y & 3 & 4\\\hline", 1),
        (r"\hline & \multicolumn{2}{c}{k}\\\hline & 1 & 5\\\hline y & 3.5 & 4\\\hline z & 1 & 2", 2),
        (r"a & b & c\\ x & 1.5 & 2.5\\\hline all & 3.5 & 4.5", 1),
        (r"x & 1.5 & 2.5\\ y & 3.5 & 4.5", 0),
        (r"rate & 0.1 & 0.5\\\midrule y & 3.5 & 4.5", 1),
    ],
)
def test_header_rows(paper, rows, count):
    assert paper(rf"\begin{{tabular}}{{lcc}}{rows}\end{{tabular}}").blocks[0].header_rows == count


def test_a_long_table_has_its_head_once(paper):
    (grid,) = paper(
        r"""\begin{longtable}{lr}\caption{Long.}\\ a & b\\\hline\endfirsthead a again & b\\\hline\endhead
        \multicolumn{2}{r}{continued}\\\endfoot x & 1\\ y & 2\end{longtable}"""
    ).blocks
    assert ([row[0].text.value for row in grid.rows], grid.caption.text.value) == (["a", "x", "y"], "Long.")


def test_tables_side_by_side_keep_their_captions(paper):
    one = r"\begin{tabular}{ll}a & 1\\ b & 2\end{tabular}"
    blocks = paper(
        rf"\begin{{table}}\begin{{tabular}}{{cc}}{one}\caption{{L}} & {one}\caption{{R}}\end{{tabular}}\end{{table}}"
    ).blocks
    assert [(type(block), block.caption.text.value) for block in blocks] == [(Grid, "L"), (Grid, "R")]


@pytest.mark.parametrize(
    ("body", "where", "code", "words"),
    [
        (r"\input{gone}", "main.tex", "unreadable-file", "no file gone"),
        (r"\input{loop}", "loop.tex", "unreadable-file", "main.tex → loop.tex → main.tex"),
        (r"\input{../outside}", "main.tex", "unreadable-file", "outside the project"),
        (r"\input{link}", "main.tex", "unreadable-file", "outside the project"),
        (r"\def\a{\a}\a", "main.tex", "unsupported-markup", "never stops"),
        (r"\def\a#1{x\a{#1#1}}\a{y}", "main.tex", "unsupported-markup", "never stops"),
        (r"\newenvironment{e}{\begin{e}}{}\begin{e}", "main.tex", "unsupported-markup", "never stops"),
        (r"\textbf{open", "main.tex", "unsupported-markup", "never closed"),
        (r"\begin{center}", "main.tex", "unsupported-markup", "never ends"),
    ],
)
def test_a_fault_is_located_and_the_rest_is_read(project, root, body, where, code, words):
    root.mkdir()
    (root.parent / "outside.tex").write_text("SECRET")
    (root / "link.tex").symlink_to(root.parent / "outside.tex")
    manuscript = project({"main.tex": document(f"{body}\n\nKept."), "loop.tex": "\n\n\\input{main}"})
    (problem,) = manuscript.problems
    assert (problem.path, problem.line, problem.code, problem.severity) == (where, 3, code, "error")
    assert words in problem.message
    assert texts(manuscript)[-1] == "Kept."
    assert not any("SECRET" in source.value for source in manuscript.sources)


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("{" * 500, id="deep groups"),
        pytest.param(r"\def\a{\csname\a\endcsname}\a", id="deep names"),
        pytest.param(r"\begin{tabular}{l}" + "a&" * 300 + r"\end{tabular}", id="wide table"),
        pytest.param(r"\def\a{" + "word " * 50_000 + "}" + r"\a" * 20_000, id="long expansion"),
        pytest.param("x" * 5_000_001, id="large file"),
    ],
)
def test_a_paper_past_a_limit_is_refused(paper, body):
    with pytest.raises(FindingsError) as refused:
        paper(body)
    assert refused.value.problems[0].path == "main.tex"


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        (r"\textbf{91.2}\%", "0.8849", r"\textbf{88.5}\%"),
        ("$1{,}029$", "1234567", "$1{,}234{,}567$"),
        (r"10\,000", "950", "950"),
        ("$-$0.31", "0.2", "0.20"),
        ("$-$0.31", "-0.2", "$-$0.20"),
        ("0.31", "-0.2", "$-$0.20"),
        ("$d=0.31$", "-0.2", "$d=-0.20$"),
        ("$+$0.31", "-0.2", "$-$0.20"),
        ("$-0.31$", "0.2", "$0.20$"),
        ("--0.31", "0.2", "0.20"),
        (r"$3.2\times10^{-4}$", "0.0000000000071", r"$7.1\times10^{-12}$"),
        (r"$3.2\cdot 10^4$", "0.05", r"$5.0\cdot 10^{-2}$"),
        (r"3.2$\times$10\textsuperscript{$-$4}", "0.05", r"5.0$\times$10\textsuperscript{$-$2}"),
        ("$10^{-4}$", "0.003", r"$3\times10^{-3}$"),
        ("1.5e-04", "0.00026", "2.6e-04"),
        (r"\num{1.5e-3}", "-260", r"\num{-2.6e2}"),
        (r"\SI{0,25}{\metre}", "1.5", r"\SI{1,50}{\metre}"),
        (r"\def\x{0.50}$\x$ and \x", "-0.25", r"\def\x{-0.25}$\x$ and \x"),
        (r"\def\x{50}\x\%", "0.25", r"\def\x{25}\x\%"),
    ],
)
def test_a_number_is_rewritten_in_its_own_spelling(project, root, before, value, after):
    def saved(number):
        return ("\ufeff" + document(f"Café % 1\rgave {number} here.").replace("\n", "\r\n")).encode()

    manuscript = project({"main.tex": saved(before)})
    changes = [(mention, mention.printed.restyle(Decimal(value))) for mention in quantities(manuscript)]
    assert all(can_rewrite(*change) for change in changes)
    assert rewritten(Snapshot(root), manuscript, changes) == {"main.tex": saved(after)}
    assert quantities(project({"main.tex": saved(after)}))[0].printed.matches(Decimal(value))


def test_latin_1_stays_latin_1(project, root):
    manuscript = project({"main.tex": "Café 12".encode("latin-1")})
    assert texts(manuscript) == ["Café 12"]
    assert rewritten(Snapshot(root), manuscript, [(mentions(manuscript)[0], "13")]) == {"main.tex": b"Caf\xe9 13"}


@pytest.mark.parametrize(
    ("body", "new"),
    [(r"\def\x{0.5}$-\x$", "0.4"), (r"0.\textbf{5}", "0.4"), (r"\def\e{4}$2\times10^{\e}$", "2 × 10^5"), ("5", "}")],
)
def test_what_cannot_be_rewritten_is_refused(paper, root, body, new):
    manuscript = paper(body)
    mention = mentions(manuscript)[0]
    assert not can_rewrite(mention, new)
    with pytest.raises(FindingsError, match=r"main\.tex:3"):
        rewritten(Snapshot(root), manuscript, [(mention, new)])


def test_one_macro_is_not_given_two_values(paper, root):
    manuscript = paper(r"\def\x{5}\x\ and \x")
    with pytest.raises(FindingsError, match="different values"):
        rewritten(Snapshot(root), manuscript, list(zip(mentions(manuscript), "67", strict=True)))


def test_a_file_that_changed_meanwhile_is_not_rewritten(paper, root):
    manuscript = paper("It was 5.")
    paper("Now it was 5.")
    with pytest.raises(FindingsError, match="changed"):
        rewritten(Snapshot(root), manuscript, [(mentions(manuscript)[0], "6")])


SAMPLE = document(
    TABLE + r"\section{A} \x{4.5} $p<3.2\times10^{-4}$\footnote{\num{1e3} of 1{,}029} \ifa 7\else $-$8.5\fi \cite{k}",
    r"\newif\ifa\newcommand{\x}[1]{\textbf{#1}\%}\title{T}\author{A \and B}",
)
DEBRIS = r"""{ } [ ] $ $$ & \\ % # #1 ## ^ _ ~ - \ \[ \] \( \{ 0 1,2 \def \let \edef \x \else \fi \ifx \ifnum \unless \csname
    \input \item \caption \multirow \multicolumn \endhead \endfoot \begin{tabular} \end{tabular} \begin{itemize} \verb \'
    \begin{abstract} \frac \SI \author \footnote \textbf \newenvironment \NewDocumentCommand \url{ \section \xspace ٣"""


def test_damaged_papers_are_read_or_refused(project, root):
    chance, words, rewrites = random.Random(7), re.findall(r"\\\w+|[\d.]+|(?s:.)", SAMPLE), 0
    for _ in range(300):
        damaged = list(words)
        for _ in range(chance.randint(1, 8)):
            at = chance.randrange(len(damaged))
            damaged[at : at + chance.choice((0, 0, 1, 4))] = [
                chance.choice(DEBRIS.split()) + chance.choice(("", " ", "\n\n"))
            ]
        try:
            manuscript = project({"main.tex": "".join(damaged)})
        except FindingsError as error:
            assert all(problem.line for problem in error.problems)
            continue
        for passage in manuscript.passages():
            assert all(0 <= mark.start <= mark.end <= len(passage.text.value) for mark, _ in passage.walk())
        for mention in quantities(manuscript):
            assert re.search(r"\d", place(mention.range)[2])
        for mention in quantities(manuscript)[-3:]:
            if can_rewrite(mention, new := mention.printed.restyle(Decimal("-98765"))):
                rewrites += len(rewritten(Snapshot(root), manuscript, [(mention, new)]))
    assert rewrites > 300


@needs_shared
def test_real_papers_have_their_results_listed_and_their_names_known():
    counts = Counter()
    for case in sorted(SHARED.glob("manuscripts/*/case.json")):
        main = json.loads(case.read_text())["manuscript"]
        reader = {"tex": read, "docx": word.read}.get(main.rpartition(".")[2], quarto.read)
        manuscript, places = reader(Snapshot(case.parent / "repo"), main), defaultdict(dict)
        if reader is read:
            assert (manuscript.problems, bool(manuscript.title and manuscript.abstract)) == ([], True)
        for mention in mentions(manuscript):
            source, start, _ = mention.digits_range.in_source()
            places[source.shown, mention.digits_range.line, mention.printed.digits.replace(",", "")][start] = mention
        for label in map(json.loads, (case.parent / "labels.jsonl").read_text().splitlines()):
            found = sorted(places[label["file"], label["line"], label["digits"].replace(",", "")].items())
            is_name = len(found) < label["nth"] or found[label["nth"] - 1][1].is_name
            if label["kind"] in ("result", "derived", "mismatch", "unsaved"):
                assert len(found) >= label["nth"], label
                counts.update(results=1, overlooked=is_name)
            elif label["kind"] == "name":
                counts.update(names=1, flagged=not is_name)
    assert counts["flagged"] <= 0.05 * counts["names"] > 0
    assert counts["overlooked"] <= 0.005 * counts["results"] > 0
