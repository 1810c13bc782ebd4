"""What @key, [@key] and links point to: works, parts of the paper, other findings and the web."""

import re

from findings.base.patterns import lazy
from findings.base.problems import MistakeError, coded
from findings.document.draft import Draft
from findings.ledger.entry import NUMBER_PATTERN
from findings.manuscript.text import Range
from findings.record import nodes
from findings.record.work import Work

_PART_OF_PAPER = lazy(r"(?:fig|tbl|eq|sec)-.+", re.IGNORECASE)


def narrative(draft: Draft, key: str, place: Range) -> nodes.Inline:
    return _within_ledger(draft, key, place) or nodes.Citation([key], [nodes.Cited(key)], _surnames(_work(draft, key)))


def bracketed(draft: Draft, items: list[nodes.Cited], place: Range) -> nodes.Inlines:
    inlines: nodes.Inlines = []
    for item in items:
        separator = ["; "] if inlines else []
        if node := _within_ledger(draft, item.key, place):
            inlines += [*separator, *item.before, node, *([" (", *item.locator, ")"] if item.locator else [])]
            continue
        _work(draft, item.key)
        if not inlines or not isinstance(citation := inlines[-1], nodes.Citation):
            inlines += [*separator, citation := nodes.Citation([])]
        citation.items.append(item)
    for citation in (node for node in inlines if isinstance(node, nodes.Citation) and not node.keys):
        citation.keys = list(dict.fromkeys(item.key for item in citation.items))
    return inlines


def _work(draft: Draft, key: str) -> Work:
    if key not in draft.works:
        draft.works[key] = draft.library.work(key)
    return draft.works[key]


def _surnames(work: Work) -> str:
    names = [author.partition(",")[0] for author in work.authors] or [work.title]
    return f"{names[0]} et al." if work.and_others or len(names) > 2 else " and ".join(names)


@coded("bad-reference")
def _within_ledger(draft: Draft, key: str, place: Range) -> nodes.Inline | None:
    if re.fullmatch(NUMBER_PATTERN, key):
        return nodes.FindingLink(draft.library.study(key), key)
    if _PART_OF_PAPER.fullmatch(key):
        return _reference(draft, key[0].lower() + key[1:], [], place)
    return None


def _reference(draft: Draft, target: str, words: nodes.Inlines, place: Range) -> nodes.CrossReference:
    draft.references.append((reference := nodes.CrossReference(target, words), place))
    return reference


def link(draft: Draft, url: str, words: nodes.Inlines, place: Range) -> nodes.Inline:
    if url.startswith("#"):
        return _reference(draft, url[1:], words, place)
    if not re.match(r"https?://[^/\s]|mailto:\S", url, re.IGNORECASE):
        hint = "Link to https://…, mailto:… or #an-id in this paper; name another finding as @F1."
        raise MistakeError(f"the link {url[:60]} would not work for a reader, or is not safe", hint)
    return nodes.Link(url, words or [url])
