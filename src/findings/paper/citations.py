"""What @key, [@key] and links point to: works, parts of the paper, other findings and the web."""

import re
from typing import TYPE_CHECKING

from findings.base.problems import MistakeError
from findings.document.typography import smarten
from findings.ledger.entry import NUMBER_PATTERN
from findings.manuscript.markdown.syntax import CITATION_KEY
from findings.paper.scope import Scope
from findings.paper.source import Place
from findings.record import nodes
from findings.record.work import Work

if TYPE_CHECKING:
    from findings.paper.inlines import Passage

_PART_OF_PAPER = re.compile(r"(?:fig|tbl|eq|sec)-.+", re.IGNORECASE)
_ITEM = re.compile(rf"(.*?)-?@({CITATION_KEY})(.*)", re.DOTALL)


def cite(passage: "Passage", written: str, place: Place, *, bracketed: bool) -> nodes.Inlines:
    scope = passage.scope
    if not bracketed:
        if inner := _within_ledger(scope, written, place):
            passage.said += f"@{written}"
            return [inner]
        passage.said += (names := _surnames(_work(scope, written)))
        return [f"{names}\xa0", nodes.Citation([written])]
    inlines: nodes.Inlines = []
    for item in re.split(r";|,(?=\s*@)", written):
        if not (match := _ITEM.fullmatch(item.strip())) or "@" in match[3]:
            raise MistakeError(f"[{written}] is not a citation", "Write [@key], [@one; @two] or [see @key, p. 4].")
        before, key, after = match.groups()
        node = _within_ledger(scope, key, place) or nodes.Citation([_work(scope, key).key])
        previous = inlines[-1] if inlines else None
        if isinstance(previous, nodes.Citation) and isinstance(node, nodes.Citation) and not before:
            previous.keys += [] if key in previous.keys else [key]
        else:
            inlines += [*(["; "] if inlines else []), *(passage.text(before) if before else []), node]
        if locator := " ".join(after.strip(", \n").split()):
            is_pages = re.fullmatch(r"[\d\s,–-]+", locator)
            inlines += [" (", *([smarten(locator)] if is_pages else passage.text(locator)), ")"]
    return inlines


def _work(scope: Scope, key: str) -> Work:
    if key not in scope.works:
        scope.works[key] = scope.library.work(key)
    return scope.works[key]


def _surnames(work: Work) -> str:
    names = [author.partition(",")[0] for author in work.authors] or [work.title]
    return f"{names[0]} et al." if work.and_others or len(names) > 2 else " and ".join(names)


def _within_ledger(scope: Scope, key: str, place: Place) -> nodes.Inline | None:
    if re.fullmatch(NUMBER_PATTERN, key):
        return nodes.FindingLink(scope.library.study(key), key)
    if _PART_OF_PAPER.fullmatch(key):
        return _reference(scope, key[0].lower() + key[1:], [], place)
    return None


def _reference(scope: Scope, target: str, words: nodes.Inlines, place: Place) -> nodes.CrossReference:
    scope.references.append((reference := nodes.CrossReference(target, words), place))
    return reference


def link(scope: Scope, url: str, words: nodes.Inlines, place: Place) -> nodes.Inline:
    if url.startswith("#"):
        return _reference(scope, url[1:], words, place)
    if not re.match(r"https?://[^/\s]|mailto:\S", url, re.IGNORECASE):
        hint = "Link to https://…, mailto:… or #an-id in this paper; name another finding as @F1."
        raise MistakeError(f"the link {url[:60]} would not work for a reader, or is not safe", hint)
    return nodes.Link(url, words or [url])
