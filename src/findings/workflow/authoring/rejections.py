"""The sources that an author has ruled out, kept in the study's `rejected.yaml` so that none is offered again."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Annotated

from findings.base.forms import Form, Key, Several, validate
from findings.base.patterns import lazy
from findings.base.yaml import load
from findings.document.analysis import Analysis
from findings.manuscript.mentions import Mention
from findings.matching.matcher import Match
from findings.workspace.folder import Study

_HEADER = """\
# Sources that were rejected in review. `findings bind` offers none of them again; delete an entry to take it back.
rejected:
"""
_DIGITS = lazy(r"[-−+]?[\d.,]*\d")


class Rejection(Form):
    number: str
    words: str
    expressions: Annotated[Several[str], Key("not")]


class RejectionsFile(Form):
    rejected: list[Rejection] = []


class Rejections:
    def __init__(self, study: Study, mentions: Iterable[Mention], text: str | None = None) -> None:
        """`text` stands in for the file's own."""
        self.path = f"{study.shown}/rejected.yaml"
        if text is None:
            text = study.snapshot.text(self.path) if study.snapshot.exists(self.path) else ""
        self.text = text
        self.of: dict[Mention, list[str]] = {}
        entries = validate(RejectionsFile, load(text, self.path)).rejected
        by_digits: dict[str, list[Mention]] = {}
        for mention in mentions if entries else ():
            by_digits.setdefault(mention.printed.text, []).append(mention)
        by_words: dict[str, list[Mention]] = {}
        for entry in entries:
            meant = [mention for mention in by_digits.get(entry.number, []) if _words(mention) == entry.words]
            if not meant:
                by_words = by_words or _by_words(mention for alike in by_digits.values() for mention in alike)
                alike = by_words.get(_DIGITS.sub("", entry.words)) or by_digits.get(entry.number, [])
                meant = _nearest(entry.words, alike)
            for mention in meant:
                self.of.setdefault(mention, []).extend(entry.expressions)

    def extended(self, mention: Mention, expressions: list[str]) -> str:
        """The file's text with one more entry."""
        number, words = (json.dumps(text, ensure_ascii=False) for text in (mention.printed.text, _words(mention)))
        quoted = (" ".join(expression.split("\n")).replace("'", "''") for expression in expressions)
        entry = f"- number: {number}\n  words: {words}\n  not:\n" + "".join(f"  - '{each}'\n" for each in quoted)
        return (self.text.removesuffix("\n") + "\n" if self.text.strip() else _HEADER) + entry


def _words(mention: Mention) -> str:
    heads = f"({', '.join(mention.passage.headings)}) " if mention.passage.headings else ""
    before, after = mention.before(60).rpartition(". ")[2], mention.after(40).partition(". ")[0]
    return f"{heads}{before}«»{after}"


def _by_words(mentions: Iterable[Mention]) -> dict[str, list[Mention]]:
    """Without their digits, which a new run changes."""
    found: dict[str, list[Mention]] = {}
    for mention in mentions:
        found.setdefault(_DIGITS.sub("", _words(mention)), []).append(mention)
    return found


def _nearest(words: str, mentions: list[Mention]) -> list[Mention]:
    """However far: a rejection that slips only withholds an offer, and one that lapses lets a wrong source in."""
    nearness = {mention: SequenceMatcher(None, words.split(), _words(mention).split()).ratio() for mention in mentions}
    best = max(nearness.values(), default=0)
    return [mention for mention in mentions if nearness[mention] == best]


def all_mentions(analysis: Analysis) -> list[Mention]:
    return analysis.tracking.all_mentions if analysis.tracking else analysis.mentions


def without_rejected(study: Study, analysis: Analysis, matches: list[Match]) -> list[Match]:
    rejected = Rejections(study, all_mentions(analysis)).of
    return [_without(found, rejected) for found in matches]


def _without(found: Match, rejected: Mapping[Mention, list[str]]) -> Match:
    """What is left when the best is ruled out is never sure."""
    left = [offer for offer in found.candidates if offer.expression not in rejected.get(found.mention, ())]
    if left[:1] == found.candidates[:1]:
        return replace(found, candidates=left)
    return replace(found, candidates=left, state="possible" if left else "unsourced", is_in_stale_table=False)
