"""The list of works, in the paper's citation style or else in the plain numeric one."""

from collections.abc import Callable
from itertools import pairwise
from urllib.parse import quote

from findings.record.document import Document, Reference
from findings.record.nodes import Blocks, Citation, Inline, Inlines, Link, List, Paragraph, Styled, plain
from findings.record.words import listed
from findings.record.work import Work
from findings.render.sections.pieces import sentence

_MOST_AUTHORS = 8


def reference_list(document: Document, about: Callable[[Reference], Inlines] = lambda _: []) -> Blocks:
    """`about` gives what follows each entry."""
    entries = {
        work.styled.place if work.styled else number: Paragraph([*entry_of(work), *about(reference)], f"ref-{number}")
        for number, reference in enumerate(document.references, 1)
        for work in [reference.work]
    }
    if not entries or document.references[0].work.styled:
        return [entries[place] for place in sorted(entries)]
    return [List([[entry] for entry in entries.values()], 1)]


def entry_of(work: Work) -> Inlines:
    if work.styled:
        return [f"{work.styled.label}\xa0", *work.styled.words] if work.styled.label else work.styled.words
    more = work.and_others or work.authors[_MOST_AUTHORS:]
    authors = ", ".join(work.authors[:_MOST_AUTHORS]) + " and others" if more else listed(work.authors)
    lead = " ".join(filter(None, [authors, work.year and f"({work.year})"]))
    words: Inlines = [f"{_sentence(lead)}{_sentence(work.title)}", Styled("emphasis", [_sentence(work.venue)])]
    if work.doi:
        words.append(Link(f"https://doi.org/{quote(work.doi)}", [f"doi:{work.doi}"]))
    elif work.url:
        words.append(Link(work.url, [work.url]))
    return words


def _sentence(text: str) -> str:
    return text and f"{sentence(text)} "


def closed_up(inlines: Inlines) -> Inlines:
    """A raised citation stands against its word. After a number it keeps its space, or it would read as a power."""
    closed = list(inlines)
    for at, (node, following) in enumerate(pairwise(inlines)):
        if isinstance(node, str) and _is_raised(following):
            is_after_number = plain(inlines[max(0, at - 1) : at + 1]).rstrip()[-1:].isdigit()
            closed[at] = node if is_after_number else node.rstrip()
    return closed


def _is_raised(node: Inline) -> bool:
    first = node.printed[0] if isinstance(node, Citation) and node.printed else None
    return isinstance(first, Styled) and first.style == "raised"
