"""YAML inside a manuscript, with each value as text that knows its place."""

import re
from functools import cached_property

from findings.base.patterns import lazy
from findings.base.yaml import KeyPath, Loaded, load
from findings.manuscript.text import Range, Revision, Text, TextBuilder

_PROPERTIES = lazy(r"(?:[&!]\S*\s+)*")
_BLOCK_HEADER = lazy(r"[|>].*\n?")
_ESCAPE = lazy(r"\\(?:x..|u....|U........|.)", re.DOTALL)
_ESCAPED_SPACE = lazy(r"(?:\s|\\[\stnr_NLP]|\\(?:x|u00)(?:20|09|0[aA]|[aA]0))*")
_SPACE = lazy(r"\s*")
_ESCAPES = {'"': {'"': '\\"', "\\": "\\\\"}, "'": {"'": "''"}}


class _Bare(Text):
    """A value without quotes. It gets some when markup is put in it, which YAML might take for its own."""

    def lift(self, revisions: list[Revision]) -> list[Revision] | None:
        if all(revision.replacement is not None for revision in revisions):
            return super().lift(revisions)
        quoted = [
            Revision(r.start, r.end, r.replacement, r.opening.replace("'", "''"), r.closing.replace("'", "''"))
            for r in revisions
        ]
        doubled = [Revision(*quote.span(), "''") for quote in re.finditer("'", self.value)]
        return super().lift([*quoted, *doubled, Revision(0, len(self.value), None, "'", "'")])


class Yaml:
    def __init__(self, text: Text, loaded: Loaded | None = None) -> None:
        source, start, _ = text.range().in_source()
        self.whole = text
        self.source = source
        self.loaded = loaded or load(text.value, source.shown, source.position(start)[0])

    def range(self, *path: str | int) -> Range:
        """The value, where it starts on its key's line; else that line."""
        line, start, end = self.loaded.place(self._as_written(path))
        value = self.whole.range(start, end)
        return value if end - start > 1 and value.line == line else self.source.line(line)

    def start(self, *path: str | int) -> int:
        return self.loaded.place(self._as_written(path))[1]

    def text(self, value: str, *path: str | int) -> Text:
        """A value at this path, or one of the keys there, or words that a value only computes."""
        written = self._as_written(path)
        for place in (self.loaded.place(written)[1:], self.loaded.keys.get((*written, value))):
            if place and (text := self._scalar(value, *place)):
                return text
        start = self.range(*path).in_source()[1]
        computed = Text(value, self.source, [(0, start, start)])
        computed.is_editable = False
        return computed

    def _scalar(self, value: str, start: int, end: int) -> Text | None:
        """Quoting and folding change only white space and escapes, so the other characters pair off in order."""
        written, built = self.whole.value, TextBuilder(self.whole)
        at = _skip(_PROPERTIES, written, start)
        style = written[at : at + 1]
        is_block = style in ("|", ">")
        at = _skip(_BLOCK_HEADER, written, at) if is_block else at + (style in _ESCAPES)
        end -= style in _ESCAPES
        for run in [] if written[at:end] == value else re.findall(r"\s+|[^\s\\'\"]+|.", value):
            after = _skip(_ESCAPED_SPACE if style == '"' else _SPACE, written, at)
            if run.isspace():
                built.put(run, at, at := min(after, end))
            elif written.startswith(run, after) and run not in _ESCAPES.get(style, ()):
                built.put(run, after, at := after + len(run))
            else:
                for character in run:
                    at = _skip(_ESCAPED_SPACE if style == '"' else _SPACE, written, at)
                    escape = _ESCAPE.match(written, at) if style == '"' else None
                    if not escape and not written.startswith(character, at):
                        return None
                    built.put(character, at, at := escape.end() if escape else at + 1 + (character == style == "'"))
        if not built.length and written[at:end] == value:
            built.copy(at, at := end)
        if at > end or written[at:end].strip():
            return None
        text = built.done(_ESCAPES.get(style))
        return text if is_block or style in _ESCAPES else _Bare(text.value, text.parent, text.pieces)

    def _as_written(self, path: KeyPath) -> KeyPath:
        return path if path in self.loaded.places else self._spellings.get(path, path)

    @cached_property
    def _spellings(self) -> dict[KeyPath, KeyPath]:
        def tidy(part: str | int) -> str | int:
            return re.sub("[ -]", "_", part.lower()) if isinstance(part, str) else part

        return {tuple(map(tidy, path)): path for path in self.loaded.places}


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return match.end() if (match := pattern.match(text, at)) else at
