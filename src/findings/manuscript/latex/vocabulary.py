"""What the commands and environments of LaTeX and its common packages do to the text.

A signature lists arguments that are not text, as `TokenStream.skip` reads it. What follows them is read as text.
"""

import re

from findings.manuscript.latex.symbols import SYMBOLS


def _by_name(names_by_value: dict[str, str]) -> dict[str, str]:
    return {name: value for value, names in names_by_value.items() for name in names.split()}


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


SKIPPED = _by_name({
    "": """mbox hbox vbox fbox centerline ensuremath protect relax noindent centering raggedright raggedleft maketitle
        left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr middle displaystyle textstyle scriptstyle limits
        nolimits nonumber notag tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge appendix
        mathcal mathbb mathfrak mathscr mathit hat widehat bar overline tilde widetilde vec dot ddot underbrace
        overbrace boxed - / ! @ unskip ignorespaces selectfont arraybackslash strut sloppy""",
    "[": """linebreak nolinebreak pagebreak nopagebreak toprule midrule bottomrule addlinespace footnotemark makecell
        thead shortstack smash added printbibliography hyperref""",
    "[[": "makebox framebox",
    "*[{": """label vspace hspace includegraphics includesvg includepdf phantom hphantom vphantom color rowcolor
        cellcolor columncolor arrayrulecolor pagecolor textcolor colorbox rotatebox nocite bibliography index tag
        bibliographystyle addbibresource pagestyle thispagestyle pagenumbering graphicspath documentclass
        usetikzlibrary lstinputlisting verbatiminput todo deleted marginpar marginnote missingfigure cline hhline
        Xhline noalign stepcounter refstepcounter newlength newcounter linespread setstretch enlargethispage
        captionsetup hypersetup sisetup lstset tikzset pgfplotsset geometry newgeometry setlist hyperlink hypertarget
        href adjustbox fontfamily fontseries fontshape selectlanguage foreignlanguage externaldocument date email
        affiliation affil institute institution address orcid orcidID orcidlink ead markright titlerunning
        authorrunning icmltitlerunning printAffiliationsAndNotice ccsdesc typeout message needspace tikz SetCell
        SetRow bibinfo bibfield value arabic roman alph theoremstyle setcitestyle addvspace cortext corref""",
    "*[{{": """setlength addtolength setcounter addtocounter settowidth rule fontsize resizebox fcolorbox markboth
        numberwithin counterwithin inputminted icmlaffiliation icmlcorrespondingauthor icmlsetsymbol addtocontents
        AtBeginEnvironment Xcline pdfbookmark crefname Crefname SetKw SetKwInOut SetKwInput SetKwFunction""",
    "*[{{{": "definecolor addcontentsline specialrule rowcolors",
    "[{[{": "colorlet",
    "[({": "cmidrule cdashline",
    "{[": "scalebox",
    "{[[": "raisebox",
    "[[[{": "parbox",
    "{[[{": "newcolumntype",
    "*{[{[": "newtheorem",
    "{{": "multicolumn",
    "[{[{[": "multirow",
    "[{[": "multirowcell",
})  # fmt: skip
"""Commands that print nothing of their own."""

FIRST_OF_TWO = _names("texorpdfstring replaced")

STYLING = _by_name({
    "strong": "textbf mathbf boldsymbol bm pmb mathbold",
    "emphasis": "emph textit textsl",
    "underlined": "underline uline ul underbar uuline",
    "struck": "sout st cancel",
    "code": "texttt lstinline url path",
    "upright": "mathrm mathsf mathtt operatorname",
    "": "text textrm textsf textsc textup textnormal textmd mbox hbox intertext",
})  # fmt: skip
"""Commands that give their argument a look."""

SWITCHES = _by_name({
    "strong": "bf bfseries boldmath",
    "emphasis": "it itshape em sl slshape",
    "upright": "rm",
    "": "normalfont mdseries upshape",
})  # fmt: skip
"""Commands that give a look to the rest of their group."""

SECTIONS = {"part": 1, "chapter": 1, "section": 1, "subsection": 2, "subsubsection": 3, "paragraph": 4}
SECTIONS |= {"subparagraph": 5, "bmhead": 2}
TITLES = _names("title Title icmltitle mlsystitle aistatstitle")
AUTHORS = _names("author Author icmlauthor mlsysauthor")
NOTES = _names("footnote footnotetext thanks tablefootnote endnote")
CAPTIONS = _names("caption captionof subcaption tablecaption")
BREAKS = _names("par newpage clearpage bigskip medskip smallskip item bibitem STATE State Statex REQUIRE ENSURE")
BREAKS |= _names("Require Ensure IF If ELSE Else FOR For WHILE While RETURN Return KwIn KwOut")
CITING = re.compile(r"(?i)(?:paren|text|auto|foot|super|full|short|new|online|smart)?cite\w*")
REFERRING = re.compile(r"(?i)(?:eq|auto|page|name|sub|[cv]|cpage|labelc)?ref")

TABULARS = _by_name({
    "[": "tabular longtable supertabular xtabular NiceTabular tblr longtblr talltblr tabu deluxetable",
    "{[": "tabular* tabularx tabulary xltabular NiceTabular* NiceTabularX",
})  # fmt: skip
"""By what stands before their columns."""
FLOATS = _by_name({
    "[": "table figure sidewaystable sidewaysfigure threeparttable algorithm SCtable SCfigure",
    "[[[{": "minipage subtable subfigure",
    "[{[{": "wraptable wrapfigure",
    "": "center",
})  # fmt: skip
"""What may hold a caption together with what it describes."""
FRAMES = _by_name({
    "[": "algorithmic tablenotes aligned gathered tcolorbox mdframed",
    "{": "multicols spacing adjustbox otherlanguage thebibliography alignat alignedat subarray",
    "[{": "array",
    "{{": "adjustwidth list addmargin CJK",
})  # fmt: skip
DISPLAYS = _names("equation displaymath align alignat flalign gather multline eqnarray dmath IEEEeqnarray")
LISTS = _names("itemize enumerate description compactitem compactenum")
QUOTATIONS = _names("quote quotation displayquote")
DRAWINGS = _names("tikzpicture pgfpicture picture pspicture tikzcd circuitikz forest axis asy CCSXML alltt")

STRUCTURE = frozenset(
    (*SECTIONS, *TITLES, *AUTHORS, *NOTES, *CAPTIONS, *TABULARS, *FLOATS, *LISTS, *DISPLAYS)
) | _names(
    r"""document abstract thebibliography maketitle item bibitem label ref eqref cite citep citet and And AND input
    include par \ textbf emph underline multicolumn multirow hline toprule midrule bottomrule cmidrule url href"""
)
"""What keeps its meaning when a paper redefines it."""


def is_understood(command: str) -> bool:
    known = (STRUCTURE, SKIPPED, STYLING, SWITCHES, SYMBOLS)
    return any(command in names for names in known) or bool(CITING.fullmatch(command))
