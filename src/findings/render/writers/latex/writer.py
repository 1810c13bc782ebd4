"""Nodes to LaTeX. Every piece of text goes through the speller."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import Blocks, Inline, Inlines, find, plain
from findings.render.sections.pieces import is_elsewhere
from findings.render.writers.bibtex import as_address, bib_entry
from findings.render.writers.latex.maths import Formulas
from findings.render.writers.latex.tables import guarded, is_wide, tabulars
from findings.render.writers.latex.text import Speller
from findings.render.writers.submission import caption_of

_STYLES = {
    "emphasis": "emph", "strong": "textbf", "struck": "struckout", "underlined": "underline", "smallcaps": "textsc",
    "raised": "textsuperscript", "lowered": "textsubscript",
}  # fmt: skip
_HEADINGS = ("section", "subsection", "subsubsection", "paragraph", "paragraph")
_COUNTERS = ("enumi", "enumii", "enumiii", "enumiv")
_NUMBERED = re.compile(r"(Figure|Table|Equation)\xa0\d+")
_LONG_WORD = re.compile(r"(\S{30,})")
_BREAKS_AFTER = re.compile(r"(?<=[._/,(\[=-])(?=[^\W\d])|(?<=\w{12})(?=\w{8})")


class LatexWriter:
    def __init__(self, document: Document, pictures: dict[str, str]) -> None:
        """`pictures` gives each figure's file by its id."""
        self.document = document
        self.pictures = pictures
        self.speller = Speller()
        self.formulas = Formulas(self.speller)
        self.is_author_year = any(ref.work.styled and not ref.work.styled.label for ref in document.references)
        self.keys = _bibtex_keys(list(document.reference_numbers))
        self.targets: set[str] = set()
        self._marks = Counter(mark.number for mark in find(document.prose, nodes.FootnoteMark))
        self._noted: set[int] = set()
        self._own_notes: list[int] | None = None
        self._depth = 0
        self._is_boxed = False

    def expect(self, blocks: Blocks) -> None:
        """These will be written with their labels."""
        for kind in (nodes.Heading, nodes.Table, nodes.Image, nodes.Chart, nodes.Equation):
            self.targets |= {block.id for block in find(blocks, kind) if getattr(block, "number", True)}  # type: ignore[attr-defined]

    def bibliography(self) -> str:
        def escape(text: str) -> str:
            # BibTeX counts a brace even after a backslash.
            tex = self.speller.text(text, only_ascii=True)
            return tex.replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")

        works = (reference.work for reference in self.document.references)
        return "\n".join(bib_entry(work, self.keys[work.key], escape) for work in works)

    def inlines(self, inlines: Inlines) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, node: Inline) -> str:
        match node:
            case nodes.Citation():
                return self._citation(node)
            case nodes.CrossReference() if node.target in self.targets:
                if numbered := _NUMBERED.fullmatch(plain(node.children)):
                    return f"{numbered[1]}~\\ref{{{node.target}}}"
                return f"\\hyperref[{node.target}]{{{self.inlines(node.children)}}}"
            case nodes.FootnoteMark():
                return self._footnote(node.number)
            case nodes.Styled("struck" | "underlined", children) if all(isinstance(each, str) for each in children):
                words = plain(children).split(" ")  # One by one, since neither command breaks a line.
                return " ".join(f"\\{_STYLES[node.style]}{{{self.speller.text(word)}}}" for word in words)
            case nodes.Styled() if node.style in _STYLES:
                return f"\\{_STYLES[node.style]}{{{self.inlines(node.children)}}}"
            case nodes.Link() if is_elsewhere(node.url):
                address = re.sub("[%#&]", r"\\\g<0>", as_address(node.url).replace("~", "%7E"))
                return f"\\href{{{address}}}{{{self.inlines(node.children)}}}"
            case nodes.Code():
                return self._code(node.text)
            case nodes.Maths():
                return f"${self.formulas.tex(node.tex, display=False)}$"
            case nodes.Break():
                return "\\leavevmode\\protect\\newline "
        if hasattr(node, "children"):
            return self.inlines(node.children)
        pieces = _LONG_WORD.split(plain([node]))
        return "".join((self._breakable if at % 2 else self.speller.text)(piece) for at, piece in enumerate(pieces))

    def _breakable(self, text: str) -> str:
        return "\\allowbreak{}".join(map(self.speller.text, _BREAKS_AFTER.split(text)))

    def _code(self, text: str) -> str:
        return "\\texttt{" + re.sub(r"(?<!\\)'(?!\}|')", r"\\textquotesingle{}", self._breakable(text)) + "}"

    def _citation(self, citation: nodes.Citation) -> str:
        if not self.is_author_year:
            if citation.items:
                has_lead = bool(citation.items[0].before)
                words = self.inlines(citation.spelled_out)
                if (only := citation.items[0]).locator and not citation.items[1:] and not citation.names:
                    words = (
                        f"{self.inlines(only.before)}\\cite[{{{self.inlines(only.locator)}}}]{{{self.keys[only.key]}}}"
                    )
                return f"({words})" if has_lead else words
            return f"\\cite{{{','.join(self.keys[key] for key in citation.keys)}}}"
        items = citation.items
        if any(item.before for item in items[1:]) or any(item.locator for item in items[:-1]):
            return f"\\citetext{{{'; '.join(self._natbib('citealp', [item]) for item in items)}}}"
        return self._natbib("citet" if citation.names else "citep", items)

    def _natbib(self, command: str, items: list[nodes.Cited]) -> str:
        before, after = (self.inlines(words).strip() for words in (items[0].before, items[-1].locator))
        options = "".join(f"[{{{words}}}]" if words else "[]" for words in (before, after)) * bool(before or after)
        return f"\\{command}{options}{{{','.join(dict.fromkeys(self.keys[item.key] for item in items))}}}"

    def _footnote(self, number: int) -> str:
        if number in self._noted:
            return f"\\textsuperscript{{\\ref{{note-{number}}}}}"
        if self._own_notes is not None:
            self._own_notes += [number] * (number not in self._own_notes)
            return _letter(self._own_notes.index(number))
        self._noted.add(number)
        with self.keeping_notes() as notes:
            text = self.blocks(self.document.footnotes[number - 1])
        label = f"\\label{{note-{number}}}" * (self._marks[number] > 1)
        return "\\footnote{" + "\\endgraf ".join([label + text.replace("\n\n", "\\endgraf\n"), *notes]) + "}"

    @contextmanager
    def keeping_notes(self) -> Iterator[list[str]]:
        """LaTeX loses a footnote in a float, a title or another note. Such notes get letters, and are given back."""
        if self._own_notes is not None:
            yield []
            return
        notes: list[str] = []
        self._own_notes = own = list[int]()
        was_boxed, self._is_boxed = self._is_boxed, True
        yield notes
        for at, number in enumerate(own):  # It grows where a note has notes.
            text = self.blocks(self.document.footnotes[number - 1]).replace("\n\n", "\\endgraf\n")
            notes.append(f"{_letter(at)}\\,{text}")
        self._own_notes, self._is_boxed = None, was_boxed

    def blocks(self, blocks: Blocks) -> str:
        written = ""
        for block in blocks:
            gap = "\n" if isinstance(block, nodes.Equation) else "\n\n"
            written += gap * bool(written) + self._block(block)
        return written

    def _block(self, block: nodes.Block) -> str:
        match block:
            case nodes.Paragraph():
                return self.inlines(block.children)
            case nodes.Heading():
                return self._heading(block)
            case nodes.List():
                return self._list(block)
            case nodes.Quote():
                with self._deeper() as fits:
                    inner = self.blocks(block.blocks)
                return _within("quote", guarded(inner, "[")) if fits and inner else inner
            case nodes.Listing():
                # Not verbatim, which its own text could end, and which cannot stand in a note.
                lines = (self._code(line).replace(" ", "\\ ") for line in block.text.expandtabs(4).splitlines() or [""])
                return _within("flushleft", "\\small\n" + "\\\\\n".join(f"\\mbox{{}}{line}" for line in lines))
            case nodes.Divider():
                return _within("center", r"\rule{0.4\linewidth}{0.4pt}")
            case nodes.Equation():
                tex = self.formulas.tex(block.maths.tex, display=True)
                return _within("equation", f"{tex}\\label{{{block.id}}}") if block.number else f"\\[ {tex} \\]"
            case nodes.Table():
                return self._table(block)
            case nodes.Facts():
                return self.blocks([nodes.Paragraph([f"{fact.label}: ", *fact.children]) for fact in block.facts])
        return self._figure(block)

    def _heading(self, heading: nodes.Heading) -> str:
        if self._is_boxed or self._depth:
            return f"\\textbf{{{self.inlines(heading.children)}}}" + f"\\label{{{heading.id}}}" * bool(heading.id)
        words = self.inlines(heading.children)
        has_note = any(find(heading, nodes.FootnoteMark))
        short = f"[{{{self.speller.text(plain(heading.children))}}}]" * has_note
        label = f"\\label{{{heading.id}}}" * bool(heading.id)
        if has_note:
            words = words.replace("\\footnote{", "\\protect\\footnote{")
        return f"\\{_HEADINGS[heading.level - 2]}{short}{{{words}}}{label}"

    @contextmanager
    def _deeper(self) -> Iterator[bool]:
        """Whether LaTeX has another level of lists."""
        self._depth += 1
        yield self._depth <= len(_COUNTERS)
        self._depth -= 1

    def _list(self, block: nodes.List) -> str:
        with self._deeper() as fits:
            items = [self.blocks(item) for item in block.items]
        labels = ["--" if block.start is None else f"{block.start + at}." for at in range(len(items))]
        if not fits:
            return "\n\n".join(f"{label}~{item}" for label, item in zip(labels, items, strict=True))
        own = [f"[{label}]" * (block.start not in (None, 1)) for label in labels]
        lines = (f"\\item{label} {guarded(item, '[')}" for label, item in zip(own, items, strict=True))
        return _within("itemize" if block.start is None else "enumerate", "\n".join(lines))

    def _table(self, table: nodes.Table) -> str:
        is_boxed = self._is_boxed
        with self.keeping_notes() as notes:
            caption, parts = self.inlines(caption_of(table)), list(tabulars(table, self.inlines))
        parts[-1] += _set_below(notes)
        if not table.number:
            parts[0] = f"{caption}\\par\\nobreak\\smallskip\n" * bool(caption) + parts[0]
            return "\n\n".join(_within("center", f"\\small\n{part}") for part in parts)
        heads = [f"\\caption{{{caption}}}\\label{{{table.id}}}\n\\medskip"]
        heads += [f"Table~\\ref{{{table.id}}}, continued\\par\\smallskip"] * (len(parts) - 1)
        kind = "table*" if is_wide(table) else "table"
        return "\n\n".join(
            _float(kind, f"{head}\\small\n{part}", is_boxed) for head, part in zip(heads, parts, strict=True)
        )

    def _figure(self, figure: nodes.Chart | nodes.Image) -> str:
        is_boxed = self._is_boxed
        with self.keeping_notes() as notes:
            caption = f"\\caption{{{self.inlines(caption_of(figure))}}}\\label{{{figure.id}}}"
        share = figure.width if isinstance(figure, nodes.Image) else None
        size = f"width={share:.2f}\\linewidth" if share else "max width=\\linewidth"
        size = f"scale=0.85,{size}" if isinstance(figure, nodes.Chart) else size
        picture = f"\\includegraphics[{size},max height=0.7\\textheight]{{{self.pictures.get(figure.id)}}}"
        picture = picture if figure.id in self.pictures else "Evidence withdrawn."
        return _float("figure", f"{picture}\n{caption}{_set_below(notes)}", is_boxed)


def _letter(at: int) -> str:
    return f"\\textsuperscript{{{chr(ord('a') + at % 26) * (at // 26 + 1)}}}"


def _set_below(notes: list[str]) -> str:
    return "".join(f"\n\\par\\smallskip{{\\footnotesize\\raggedright {note}\\par}}" for note in notes)


def _within(environment: str, body: str) -> str:
    return f"\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}"


def _float(kind: str, body: str, is_boxed: bool) -> str:
    if is_boxed:  # Nothing can float out of a note.
        return _within("center", f"\\expandafter\\def\\csname @captype\\endcsname{{{kind.rstrip('*')}}}\n{body}")
    return f"\\begin{{{kind}}}[{'tp' if '*' in kind else 'htbp'}]\n\\centering\n{body}\n\\end{{{kind}}}"


def _bibtex_keys(keys: list[str]) -> dict[str, str]:
    """The author's own, unless TeX cannot take it. To BibTeX, letter case does not tell two apart."""
    safe: dict[str, str] = {}
    taken: set[str] = set()
    for key in keys:
        safe[key] = re.sub(r"[^A-Za-z0-9_:./+-]", "-", key)
        while safe[key].lower() in taken:
            safe[key] += "+"
        taken.add(safe[key].lower())
    return safe
