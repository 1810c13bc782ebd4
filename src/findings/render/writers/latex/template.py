"""A paper's parts, put into the places that a template leaves for them."""

import re

from findings.base.deferred import dataclass
from findings.base.problems import refusal, suggest
from findings.render.writers.latex.text import DEFINITIONS
from findings.render.writers.latex.writer import LatexWriter
from findings.render.writers.submission import Submission

ARTICLE = r"""\documentclass[11pt]{article}
\usepackage[margin=27mm]{geometry}
<<preamble>>
\usepackage[hidelinks]{hyperref}
\setlength{\emergencystretch}{3em}
\renewcommand{\topfraction}{0.9}
\renewcommand{\textfraction}{0.1}
\renewcommand{\floatpagefraction}{0.8}

\title{<<title>>}
\author{<<authors>>}
\date{<<date>>}

\begin{document}
\maketitle

\begin{abstract}
<<abstract>>
\end{abstract}

<<body>>

<<bibliography>>
\end{document}
"""
_PLACE = re.compile(r"<<([a-z]+)>>|(\\.|%.*)")
_OPTIONAL = ("authors", "author", "date")
_NEEDED = ("preamble", "title", "abstract", "body", "bibliography")
_PACKAGES = {
    r"\usepackage{booktabs,array}": r"\begin{tabular}",
    r"\usepackage{multirow}": r"\multirow",
    r"\usepackage{graphicx}": "",
    r"\setcounter{MaxMatrixCols}{99}": "matrix}",
    r"\usepackage[export]{adjustbox}": "max width",
}
_LATIN_MODERN = r"\edef\classfont{\rmdefault}\def\texfont{cmr}\ifx\classfont\texfont\usepackage{lmodern}\fi"
_DEFINITIONS = DEFINITIONS | {"struckout": r"\mbox{\sbox0{#1}\rlap{\rule[.5ex]{\wd0}{.4pt}}\usebox0}"}
# For a venue that does not load hyperref. An address from BibTeX may hold a bare percent sign.
_WITHOUT_LINKS = r"""\def\droplink#1{\endgroup}
\DeclareRobustCommand{\unlinked}{\begingroup\catcode37=12 \droplink}
\AtBeginDocument{\providecommand{\href}{\unlinked}\providecommand{\hyperref}[2][]{#2}}"""


@dataclass
class LatexPaper:
    tex: str
    bib: str
    drawn: dict[str, str]
    """The Typst source of each picture that stands for text or a formula, by its file."""


def check_template(template: str, shown: str) -> None:
    places = {found[1]: found.start() for found in _PLACE.finditer(template) if found[1]}
    for name in places.keys() - {*_NEEDED, *_OPTIONAL}:
        hint = suggest(name, [*_NEEDED, *_OPTIONAL], "See docs/exports.md for the places.")
        raise refusal(shown, f"a template has no place <<{name}>>", hint, template.count("\n", 0, places[name]) + 1)
    if missing := [f"<<{name}>>" for name in _NEEDED if name not in places]:
        raise refusal(
            shown, f"this template lacks {', '.join(missing)}", "Write each where that part of the paper goes."
        )


def latex_paper(paper: Submission, pictures: dict[str, str], name: str, template: str = ARTICLE) -> LatexPaper:
    writer = LatexWriter(paper.document, pictures)
    writer.expect(paper.blocks)
    with writer.keeping_notes() as notes:
        title, abstract = writer.inlines(paper.document.title), writer.blocks(paper.abstract)
    body = [writer.blocks([*paper.notices, *paper.body])]
    body += [f"\\section*{{{section.title}}}\n\n{writer.blocks(section.blocks)}" for section in paper.closing]
    authors, bib = [writer.speller.text(author) for author in paper.document.authors], writer.bibliography()
    style = "plainnat" if writer.is_author_year else "unsrtnat" if template is ARTICLE else "unsrt"
    styling = f"\\bibliographystyle{{{style}}}\n" * (not re.search(r"(?m)^[^%\n]*\\bibliographystyle", template))
    parts = {
        "title": title,
        "authors": " \\and ".join(authors),
        "date": paper.date,
        "abstract": "\n\n".join([abstract, *(f"{{\\footnotesize {note}\\par}}" for note in notes)]),
        "body": "\n\n".join(body),
        "bibliography": f"{styling}\\bibliography{{{name}}}" * bool(bib),
    }
    parts["preamble"] = _preamble(writer, "".join(parts.values()) + bib, is_own=template is ARTICLE)
    if template is ARTICLE and not parts["abstract"]:
        template = re.sub(r"(?s)\\begin\{abstract\}.*\\end\{abstract\}\n\n", "", template)
    lines = (
        _filled(line, parts | {"author": author})
        for line in template.splitlines()
        for author in (authors if "<<author>>" in line else [""])
    )
    drawn = {f"figures/drawn-{number}.pdf": source for source, number in writer.speller.drawn.items()}
    return LatexPaper("\n".join(lines) + "\n", bib, drawn)


def _filled(line: str, parts: dict[str, str]) -> str:
    return _PLACE.sub(lambda found: found[2] or parts[found[1]], line)


def _preamble(writer: LatexWriter, used: str, *, is_own: bool) -> str:
    lines = [r"\usepackage[T1]{fontenc}", r"\usepackage{amsmath}", r"\ifdefined\leqslant\else\usepackage{amssymb}\fi"]
    # Without Latin Modern, a class that keeps TeX's own font may get it as bitmaps.
    lines += [r"\usepackage{lmodern}" if is_own else _LATIN_MODERN]
    lines += [line for line, sign in _PACKAGES.items() if sign in used]
    lines += [f"\\usepackage{{{package}}}" for package in sorted(writer.formulas.packages)]
    lines += [r"\usepackage{url}"] * bool(writer.keys and not is_own)
    if writer.is_author_year:
        lines.append(r"\ifdefined\citep\else\usepackage[round]{natbib}\fi")
    elif is_own and writer.keys:
        lines.append(r"\usepackage[numbers]{natbib}")
    lines += [
        f"\\DeclareRobustCommand{{\\{name}}}[1]{{{tex}}}" for name, tex in _DEFINITIONS.items() if f"\\{name}{{" in used
    ]
    lines += [_WITHOUT_LINKS] * (not is_own and bool(re.search(r"\\href|\\hyperref|(?:url|doi) = ", used)))
    return "\n".join(lines)
