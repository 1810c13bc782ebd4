"""One run of Markdown to a passage. Markup that it does not know is dropped, and is never a problem."""

import re

from markdown_it.token import Token
from markdown_it.utils import EnvType

from findings.base.patterns import lazy
from findings.manuscript.markdown.syntax import inline_tokens
from findings.manuscript.markdown.tokens import skip_to_close
from findings.manuscript.model import MarkKind, Passage
from findings.manuscript.plain.formulas import drawn, spell_formula
from findings.manuscript.plain.marking import Extent, marked
from findings.manuscript.quarto.dialect import parser
from findings.manuscript.text import Text, TextBuilder

COMPUTED = "…"
"""Stands for what inline code would print."""

_PLAIN = lazy(r"[^\n\\`*_\[\]!<&~^$@{]*")
_KINDS: dict[str, MarkKind] = {
    **dict.fromkeys(("b", "strong", "textbf"), "strong"),
    **dict.fromkeys(("i", "em", "emph", "textit"), "emphasis"),
    **dict.fromkeys(("u", "ins", "ul", "underline"), "underlined"),
    **dict.fromkeys(("s", "del"), "struck"),
    **dict.fromkeys(("sup", "textsuperscript"), "raised"),
    **dict.fromkeys(("sub", "textsubscript"), "lowered"),
    **dict.fromkeys(("code", "texttt"), "code"),
}
_BREAKING_TAGS = {"br", "p", "div", "li", "tr", "td", "th", "hr", "summary", "figcaption"}
_HIDDEN = lazy(r"\.hidden\b(?!-)|\.content-hidden\b(?![^}]*(?:when|unless)-)|display:\s*none|\.comment-start")
_ESCAPED = lazy(r"\\.")


def is_hidden(attributes: str) -> bool:
    """Whether a div or a span shows in no format."""
    return bool(_HIDDEN.search(attributes))


class Worded(Text):
    def __init__(self, words: TextBuilder, formulas: list[range]) -> None:
        text = words.done()
        super().__init__(text.value, text.parent, text.pieces)
        self.formulas = formulas
        """The characters that are spelled in TeX."""


def passage_of(markdown: Text, links: EnvType) -> Passage:
    if _PLAIN.fullmatch(markdown.value):
        return marked(markdown, [])
    return _WordsReader(markdown, links).passage()


def formula_of(tex: Text) -> Passage:
    extents = spell_formula(words := TextBuilder(tex), 0, len(tex.value))
    return marked(Worded(words, [range(words.length)]), extents)


class _WordsReader:
    def __init__(self, markdown: Text, links: EnvType, *, is_note: bool = False) -> None:
        """A note within a note is read as part of it."""
        self.markdown = markdown
        self.is_note = is_note
        self.links = links
        self.tokens, self.starts = inline_tokens(markdown.value, links, parser())
        self.words = TextBuilder(markdown)
        self.extents: list[Extent] = []
        self.formulas: list[range] = []
        self.open_tags: dict[str, int] = {}

    def passage(self) -> Passage:
        opened: list[tuple[Token, int]] = []
        for token in (tokens := iter(self.tokens)):
            at = self.starts[id(token)]
            if token.type == "note_open" and not self.is_note:
                note = self.markdown.slice(at + 2, token.meta["close"])
                aside = _WordsReader(note, self.links, is_note=True).passage()
                self.extents.append(Extent("note", self.words.length, self.words.length, aside=aside))
                skip_to_close(tokens)
            elif token.type == "span_open" and is_hidden(token.meta["tail"]):
                skip_to_close(tokens)
            elif token.nesting > 0:
                opened.append((token, self.words.length))
            elif token.nesting < 0:
                self._close(*opened.pop())
            elif "match" in token.meta:
                self._extension(token.type, token.meta["match"])
            else:
                self._leaf(token, at)
        return marked(Worded(self.words, self.formulas), self.extents)

    def _mark(self, kind: MarkKind | None, start: int, argument: str = "") -> None:
        if kind:
            self.extents.append(Extent(kind, start, self.words.length, argument))

    def _close(self, opening: Token, start: int) -> None:
        if opening.type == "link_open":
            href = str(opening.attrs["href"])
            is_name = opening.info == "auto" or href.startswith(("#ref-", "#bib"))
            self._mark(*(("name", start) if is_name else ("link", start, href)))
        for name in [opening.tag, *re.findall(r"\.(\w+)", opening.meta.get("tail", ""))]:
            self._mark(_KINDS.get(name), start)

    def _leaf(self, token: Token, at: int) -> None:
        start, inner = self.words.length, at + len(token.markup)
        match token.type:
            case "text":
                self.words.put(token.content, at, at + len(token.content))
            case "text_special":
                self.words.put(token.content, at, inner)
            case "softbreak" | "hardbreak":
                self.words.put(" ", at, at + 1)
                self._mark("break" if token.type == "hardbreak" else None, start)
            case "maths":
                self._formula(inner, inner + len(token.content))
            case "code_inline":
                self.words.put(token.content, inner, self.markdown.value.find(token.markup, inner))
                self._mark("code", start)
            case "footnote_ref":
                self._mark("footnote", start, token.meta["label"])

    def _formula(self, start: int, end: int) -> None:
        first = self.words.length
        self.extents += spell_formula(self.words, start, end)
        self.formulas.append(range(first, self.words.length))

    def _extension(self, kind: str, match: re.Match[str]) -> None:
        start = self.words.length
        match kind:
            case "maths":
                self._formula(*match.span(1))
            case "computed":
                self.words.put(COMPUTED, *match.span())
                self._mark("code", start)
            case "key":
                self.words.copy(*match.span())
                self._mark("name", start)
            case "space":
                self.words.put("\xa0", *match.span())
            case "raised" | "lowered":
                self.words.substitute(*match.span(1), _ESCAPED, lambda escape: escape[1])
                self._mark("raised" if kind == "raised" else "lowered", start)
            case "command":
                self.words.put(drawn(match[1]), match.start(), match.end(1))
                if match[2]:
                    self.words.copy(*match.span(2))
                    self._mark(_KINDS.get(match[1]), start)
            case "tag":
                self._tag(match[1].lower(), match)

    def _tag(self, name: str, match: re.Match[str]) -> None:
        start = self.words.length
        if name in _BREAKING_TAGS:
            self.words.put(" ", *match.span())
            self._mark("break", start)
        elif not match[0].startswith("</"):
            self.open_tags.setdefault(name, start)
        elif name in self.open_tags:
            self._mark(_KINDS.get(name), self.open_tags.pop(name))
