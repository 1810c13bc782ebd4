"""Citations and references in a CSL style. Typst formats them once, and the document keeps the words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.base.snapshot import remembered
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import Inlines, find, plain
from findings.record.work import StyledEntry, Work
from findings.render.compiler import compile_files, string
from findings.render.writers.bibtex import bib_entry
from findings.workspace.folder import Study, Workspace

_MAX_STYLE_BYTES = 2_000_000
_TAGS = {"em": "emphasis", "i": "emphasis", "strong": "strong", "b": "strong", "sup": "raised", "sub": "lowered"}
_LOOKS = {"small-caps": "smallcaps", "underline": "underlined"}
# Typst would print the "others" of a list of authors as a name, and has no place for a year such as "in press".
_OTHERS = "Ꙩthers"
_AND_OTHERS = lazy(rf"[,;]?(?: (?:&|and|und|et|en|och|og|[eyi]))? (?i:{_OTHERS})\.?")
_FIRST_WORDED_YEAR = 9001
_HINT = 'Name one of Typst\'s styles, such as "apa", "ieee", "nature" or "cell", or give the path of a .csl file.'

Printed = list[nodes.Inline | int]


class _Run(NamedTuple):
    words: str | int
    styles: tuple[str, ...]
    link: str


def apply_style(study: Study, style: str, document: Document) -> None:
    works = [reference.work for reference in document.references]
    numbers = document.reference_numbers
    citations = [citation for citation in find(document.prose, nodes.Citation) if citation.keys[0] in numbers]
    years = sorted({work.year for work in works if not re.fullmatch(r"\d{4}|", work.year)})
    stand_ins = {year: str(at) for at, year in enumerate(years, _FIRST_WORDED_YEAR)}
    bib = "".join(
        bib_entry(replace(work, year=stand_ins.get(work.year, work.year)), f"w{numbers[work.key]}", _escape, _OTHERS)
        for work in works
    )
    # Typst would call proceedings a special issue, name a collection twice, and drop a school or an institution.
    bib = re.sub("(?m)^@in(?:proceedings|collection)", "@inbook", bib)
    bib = re.sub("(?m)^  (?:howpublished|school|institution) =", "  publisher =", bib)
    groups = [(citation, group) for citation in citations for group in _groups(citation)]
    source = "".join(_asked(citation, group, numbers) for citation, group in groups)
    # Where its link leads tells which entry is each work's.
    source += "".join(f'#html.elem("x-work")[#cite(<w{number}>)]\n\n' for number in numbers.values())
    page = _Page(_formatted(study.workspace, study.number, _located(study, style), source, bib), stand_ins)
    entries = page.entries(style.rpartition("/")[2])
    _require_authors(style, works, entries)
    for work, entry in zip(works, entries, strict=True):
        work.styled = entry
    marks = iter(page.marks())
    for citation in citations:
        citation.printed = _joined(citation, [(group, next(marks)) for group in _groups(citation)])


def _require_authors(style: str, works: list[Work], entries: list[StyledEntry]) -> None:
    """Typst 0.15 drops them in a few styles, and says nothing. A dash stands for those of the entry before."""
    for work, entry in zip(works, entries, strict=True):
        name = max(re.findall(r"\w*", "".join(work.authors[:1]).partition(",")[0]), key=len)
        words = plain(entry.words)
        if name.casefold() not in words.casefold() and not words.startswith(("—", "–", "-", "_")):
            hint = "Choose a style like it, such as elsevier-vancouver for vancouver."
            raise MistakeError(f"in the style {style}, Typst would list {work.key} without its authors", hint)


def _escape(text: str) -> str:
    return re.sub(r"[&%#_$^~]", r"\\\g<0>", text.translate(str.maketrans("\\{}", "∖❴❵")))


def _located(study: Study, style: str) -> str:
    if not style.lower().endswith(".csl"):
        return style
    for folder in (f"{study.shown}/", "studies/", ""):
        if study.snapshot.exists(folder + style):
            return folder + style
    raise MistakeError(f"there is no file {style}", "Put it in the study's folder, or beside findings.toml.")


def _groups(citation: nodes.Citation) -> list[list[int]]:
    """Typst takes no words before a key, so each work that has some starts a citation of its own."""
    groups: list[list[int]] = []
    for at, item in enumerate(citation.items):
        groups += [[]] if item.before or not at else []
        groups[-1].append(at)
    return groups


def _asked(citation: nodes.Citation, group: list[int], numbers: dict[str, int]) -> str:
    """A locator may hold a checked number, so Typst is given only a stand-in for it."""
    form = ', form: "prose"' * bool(citation.names)
    cites = (
        f"#cite(<w{numbers[item.key]}>{form}"
        + f', supplement: html.elem("x-locator")[{2 * at + 1}]' * bool(item.locator)
        + ")"
        for at, item in ((at, citation.items[at]) for at in group)
    )
    return f'#html.elem("x-cite")[{"".join(cites)}]\n\n'


@remembered
def _formatted(place: Workspace, number: str, style: str, source: str, bib: str) -> str:
    files, name = {"works.bib": bib.encode()}, style
    if style.lower().endswith(".csl"):
        files[name := "style.csl"] = place.snapshot.read(style, _MAX_STYLE_BYTES)
    language, _, region = place.settings.language.partition("-")
    setting = f"#set text(lang: {string(language)}, region: {string(region) if region else 'none'})\n"
    files["main.typ"] = f'{setting}{source}#bibliography("works.bib", title: none, style: {string(name)})'.encode()
    try:
        return compile_files(files, "main.typ", (), format="html").decode()
    except MistakeError as mistake:
        reason = mistake.message.partition(": ")[2][:200]
        raise MistakeError(f"the citation style {style} cannot be used: {reason}", _HINT) from None


class _Page:
    def __init__(self, html: str, stand_ins: dict[str, str]) -> None:
        from lxml.html import fromstring

        self.root = fromstring(html)
        self.years = {stand_in: year for year, stand_in in stand_ins.items()}
        if self.root.xpath('//*[@role="doc-noteref"]'):
            raise MistakeError("this citation style sets citations as footnotes", "Use a numeric or author–year one.")
        self.listed = self.root.xpath('//*[@role="doc-bibliography"]//li')
        self.ids = [next(iter(work.xpath(".//a/@href")), "")[1:] for work in self.root.iter("x-work")]
        if sorted(self.ids) != sorted(item.get("id", "") for item in self.listed):
            raise MistakeError("this citation style does not cite and list each work", _HINT)
        self.anchors = {f"#{name}": f"ref-{number}" for number, name in enumerate(self.ids, 1)}

    def marks(self) -> list[list[_Run]]:
        return [self._runs(mark) for mark in self.root.iter("x-cite")]

    def entries(self, style: str) -> list[StyledEntry]:
        entries = {}
        for place, item in enumerate(self.listed, 1):
            label = ""
            for prefix in item.find_class("prefix"):
                label = prefix.text_content().strip()
                prefix.drop_tree()
            words = [node for node in _set(self._runs(item)) if not isinstance(node, int)]
            entries[item.get("id")] = StyledEntry(style, place, label, words)
        return [entries[name] for name in self.ids]

    def _runs(self, element: Any) -> list[_Run]:
        runs = []
        for (is_text, _, link), alike in groupby(
            _walk(element), lambda run: (type(run.words) is str, run.styles, run.link)
        ):
            pieces = list(alike)
            text = self._restored("".join(str(run.words) for run in pieces)) if is_text else ""
            runs += [pieces[0]._replace(words=text, link=self.anchors.get(link, link))] if is_text else pieces
        if runs and isinstance(runs[0].words, str):
            runs[0] = runs[0]._replace(words=runs[0].words.lstrip())
        return runs

    def _restored(self, text: str) -> str:
        text = _AND_OTHERS.sub(" et al.", text).translate(str.maketrans("∖❴❵", "\\{}"))
        # Where a style has no month or year to print, Typst leaves the marks around it.
        text = re.sub(r",(?=[.)])| \(\)$", "", text)
        return re.sub(r"(?<![\d./–-])9\d{3}(?![\d/–-])", lambda found: self.years.get(found[0], found[0]), text)


def _set(runs: list[_Run]) -> Printed:
    return [_node(run) for run in runs if run.words != ""]


def _walk(element: Any, styles: tuple[str, ...] = (), link: str = "") -> Iterator[_Run]:
    if element.tag == "x-locator":
        yield _Run(int(element.text_content()), styles, link)
        return
    styles += (_TAGS[element.tag],) if element.tag in _TAGS else ()
    styles += tuple(style for look, style in _LOOKS.items() if look in element.get("style", ""))
    link = element.get("href", link)
    if text := " " * (element.tag == "div") + (element.text or ""):
        yield _Run(text, styles, link)
    for child in element:
        yield from _walk(child, styles, link)
        yield from [_Run(child.tail, styles, link)] if child.tail else ()


def _node(run: _Run) -> nodes.Inline | int:
    if isinstance(run.words, int):
        return run.words
    words: Inlines = [run.words]
    if run.link.startswith("ref-"):
        words = [nodes.CrossReference(run.link, words)]
    elif re.match("https?://", run.link):
        words = [nodes.Link(run.link, words)]
    for style in run.styles:
        words = [nodes.Styled(style, words)]  # type: ignore[arg-type]
    return words[0]


def _joined(citation: nodes.Citation, groups: list[tuple[list[int], list[_Run]]]) -> Printed:
    has_lead = any(item.before for item in citation.items)
    are_bracketed = all(runs and str(runs[0].words)[:1] + str(runs[-1].words)[-1:] == "()" for _, runs in groups)
    printed: Printed = []
    for group, runs in groups:
        if has_lead and are_bracketed:
            runs[0] = runs[0]._replace(words=str(runs[0].words)[1:])
            runs[-1] = runs[-1]._replace(words=str(runs[-1].words)[:-1])
        printed += ["; "] * bool(printed)
        printed += [2 * group[0]] * bool(citation.items[group[0]].before)
        printed += _set(runs)
        # A style that has no place for a locator must not lose it.
        for at in (at for at in group if citation.items[at].locator and 2 * at + 1 not in printed):
            printed += [" (", 2 * at + 1, ")"]
    if citation.names and not any(re.search(r"[^\W\d]", str(run.words)) for run in groups[0][1]):
        printed.insert(0, f"{citation.names}\xa0")  # This style gives only a number, and the sentence needs a subject.
    return ["(", *printed, ")"] if has_lead and (are_bracketed or citation.items[0].before) else printed
