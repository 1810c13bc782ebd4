"""A Markdown file without its comments, which are the author's own."""

import re

from findings.base.comments import html_comments
from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import Problem
from findings.manuscript.model import Silence
from findings.manuscript.text import Source, Text, TextBuilder

_SILENCE = lazy(r"<!--\s*findings:\s*silence\b(.*?)-->", re.DOTALL | re.IGNORECASE)
_NEXT_PARAGRAPH = lazy(r"\s*(?:[^\n]*\S[^\n]*\n?)*")


@dataclass
class Uncommented:
    text: Text
    """With as many lines as the file."""
    problems: list[Problem]
    silences: list[Silence]


def without_html_comments(source: Source) -> Uncommented:
    found, built, done = Uncommented(source, [], []), TextBuilder(source), 0
    for start, end in html_comments(source.value):
        comment = source.value[start:end]
        if not comment.endswith("-->"):
            message = "this comment is never closed, so it would be published"
            found.problems.append(
                source.range(start, start + 4).problem("unclosed-comment", message, "End it with -->.")
            )
            continue
        built.copy(done, start)
        for line_end in re.finditer("\n", comment):
            built.copy(start + line_end.start(), start + line_end.end())
        done = end
        if asked := _SILENCE.fullmatch(comment):
            found.silences.append(_silence(source, re.findall(r"[^\s,]+", asked[1]), start, end))
    if done:
        built.copy(done, len(source.value))
        found.text = built.done()
    return found


def _silence(source: Source, codes: list[str], start: int, end: int) -> Silence:
    """It covers its own line or, standing alone on one, the paragraph that follows."""
    first = source.position(start)[0]
    is_alone = source.line(first).in_source()[1:] == (start, end)
    following = _NEXT_PARAGRAPH.match(source.value, end) if is_alone else None
    last = source.position(following.end() - 1 if following else end)[0]
    return Silence(codes, range(first, last + 1), source.range(start, end))
