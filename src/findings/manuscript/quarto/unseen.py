"""A file without what no reader of the rendered paper sees: comments, scripts and style sheets."""

import re

from findings.manuscript.markdown.comments import without_comments
from findings.manuscript.model import Manuscript
from findings.manuscript.text import Source, Text, TextBuilder

# Other fences are matched too, so that what they show is left alone. Of raw HTML, only the fence is dropped.
_FENCE_OR_SCRIPT = re.compile(
    r"^ {0,3}(?P<fence>`{3,}(?![^\n]*`)|~{3,})(?P<html> *\{=html\d?\})?[^\n]*"
    r"(?P<inner>.*?)(?:^ {0,3}(?P=fence)[`~]*|\Z)"
    r"|^[ \t]*(?:<div\b[^<>]*>\s*)?<(?P<tag>script|style)\b.*?(?:</(?P=tag)>|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


def without_unseen(source: Source, manuscript: Manuscript) -> Text:
    """The manuscript is told what the comments ask for, and what is wrong with them."""
    bare = without_comments(source)
    manuscript.problems += bare.problems
    manuscript.silences += bare.silences
    _copy_seen(built := TextBuilder(bare.text), 0, len(bare.text.value))
    return built.done()


def _copy_seen(built: TextBuilder, start: int, end: int, *, is_raw: bool = False) -> None:
    for match in _FENCE_OR_SCRIPT.finditer(built.parent.value, start, end):
        if match["tag"] or (match["html"] and not is_raw):
            built.copy(start, match.start())
            if match["html"]:
                _copy_seen(built, *match.span("inner"), is_raw=True)
            start = match.end()
    built.copy(start, end)
