"""A Markdown file without its comments, which are the author's own."""

import re
from dataclasses import dataclass

from findings.base.problems import Problem
from findings.manuscript.model import Silence
from findings.manuscript.text import Source, Text, TextBuilder

# Code is matched too, so that a comment shown inside it is left alone.
_CODE_OR_COMMENT = re.compile(
    r"^ {0,3}(`{3,}|~{3,}).*?^ {0,3}\1|(?<!`)(`{1,2})(?!`)[^\n]+?\2|(?P<comment><!--.*?(?:-->|\Z))",
    re.DOTALL | re.MULTILINE,
)
_SILENCE = re.compile(r"<!--\s*findings:\s*silence\b(.*?)-->", re.DOTALL | re.IGNORECASE)
_NEXT_PARAGRAPH = re.compile(r"\s*(?:[^\n]*\S[^\n]*\n?)*")


@dataclass
class Uncommented:
    text: Text
    """With as many lines as the file."""
    problems: list[Problem]
    silences: list[Silence]


def without_comments(source: Source) -> Uncommented:
    found, built, done = Uncommented(source, [], []), TextBuilder(source), 0
    for match in _CODE_OR_COMMENT.finditer(source.value) if "<!--" in source.value else ():
        if not match["comment"]:
            continue
        if not match[0].endswith("-->"):
            message, place = (
                "this comment is never closed, so it would be published",
                (match.start(), match.start() + 4),
            )
            found.problems.append(source.range(*place).problem("unclosed-comment", message, "End it with -->."))
            continue
        built.copy(done, match.start())
        for line_end in re.finditer("\n", match[0]):
            built.copy(match.start() + line_end.start(), match.start() + line_end.end())
        done = match.end()
        if asked := _SILENCE.fullmatch(match[0]):
            found.silences.append(_silence(source, re.findall(r"[^\s,]+", asked[1]), *match.span()))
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
