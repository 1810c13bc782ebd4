"""A file's body without what no reader of the rendered paper sees: scripts, style sheets and later blocks of YAML."""

import re

from findings.base.patterns import lazy
from findings.manuscript.text import Text, TextBuilder

# Every fence is matched, so that what it shows is left alone. Of raw HTML, only the fence is dropped.
_FENCED_OR_UNSEEN = lazy(
    r"^[ \t]*(?P<fence>`{3,}(?= *\{|[^\n`]*$)|~{3,})(?P<info>(?P<html> *\{=html\d?\})?[^\n]*)"
    r"(?P<inner>.*?)(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|^[ \t]*(?:<div\b[^<>]*>\s*)?<(?P<tag>script|style)\b.*?(?:</(?P=tag)>|\Z)"
    r"|(?<=\n\n)---\n(?=[\w-]+:\s)(?:[^\n]+\n){1,200}?(?:---|\.\.\.)$",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_BACKTICK = lazy("`")


def without_unseen(body: Text) -> Text:
    _copy_seen(built := TextBuilder(body), 0, len(body.value))
    return built.done()


def _copy_seen(built: TextBuilder, start: int, end: int, *, is_raw: bool = False) -> None:
    for match in _FENCED_OR_UNSEEN.finditer(built.parent.value, start, end):
        built.copy(start, match.start())
        start = match.end()
        if match["html"] and not is_raw:
            _copy_seen(built, *match.span("inner"), is_raw=True)
        elif match["fence"]:
            # A chunk's options may hold backticks, with which CommonMark would see no fence.
            built.copy(match.start(), match.start("info"))
            built.substitute(*match.span("info"), _BACKTICK, lambda _: "'")
            start = match.end("info")
    built.copy(start, end)
