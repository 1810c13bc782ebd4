"""One run of Markdown to a passage: the words that a reader sees, and the marks on them."""

from collections.abc import Iterator

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token
from markdown_it.utils import EnvType

from findings.base.patterns import lazy
from findings.base.problems import Problem
from findings.manuscript.markdown.macros import expanded
from findings.manuscript.markdown.reported import numbers_of
from findings.manuscript.markdown.syntax import brackets, inline_tokens, split_tail
from findings.manuscript.markdown.tokens import skip_to_close
from findings.manuscript.model import BY_THE_AUTHOR, Mark, MarkKind, Passage, pieces
from findings.manuscript.tex import SYMBOL_PATTERN, SYMBOLS
from findings.manuscript.text import Text, TextBuilder

_STYLES: dict[str, MarkKind] = {"em": "emphasis", "strong": "strong", "s": "struck"}
_SPANS: dict[str, MarkKind] = {
    "?": "assertion",
    "from": "from",
    "given": "given",
    "name": "name",
    "claim": "claim",
    "term": "term",
}
_BROKEN_SPAN = lazy(r"\]\s*\{\s*(?:[=?]|(?:claim|term|from|given|name)\b)|\{[=?] ")
_SPELLED_IN_PROSE = lazy(r"\\[!-/:-@\[-`{-~]|&#?\w{1,32};|--|[ \n]{2,}|\n")
_SPELLED_IN_MATHS = lazy(rf"{SYMBOL_PATTERN}|[ \n]{{2,}}|\n")
_INLINE_CODE = lazy(r"(r|\{r\}|\{python\}) \S")
_PLAIN = lazy(r"[^\n\\`*_\[\]!<>&~^$@{]*")

_InMaths = tuple[int, int, str, MarkKind]
"""Where a span opens and closes, and its braces; or where a number starts and ends, and no braces."""


def read_passage(markdown: Text, links: EnvType | None = None) -> Passage:
    if _PLAIN.fullmatch(markdown.value):
        return Passage(markdown)
    reader = _PassageReader(expanded(markdown), links)
    return reader.passage(reader.marks(iter(reader.tokens)))


def read_formula(tex: Text) -> Passage:
    reader = _PassageReader(tex := expanded(tex), None, is_markdown=False)
    (maths := reader.maths(0, len(tex.value))).argument = "display"
    return reader.passage([maths])


def _spans_in_maths(markdown: str, start: int, end: int) -> Iterator[_InMaths]:
    written, done = markdown[start:end], 0
    for opening, bracket in sorted(brackets(written).items()):
        tail = written[bracket.close + 1 : bracket.end]
        kind, argument = split_tail(tail) if tail else ("", "")
        if opening >= done and (kind == "name" or (kind in ("=", "from", "given") and argument)):
            done = bracket.end
            yield start + opening, start + bracket.close, tail, _SPANS.get(kind, "value")


def _meaning(spelled: str) -> str:
    return " " if spelled.isspace() else "–" if spelled == "--" else SYMBOLS.get(spelled) or unescapeAll(spelled)


class _PassageReader:
    def __init__(self, markdown: Text, links: EnvType | None, *, is_markdown: bool = True) -> None:
        self.markdown = markdown
        self.links = links
        self.tokens, self.starts = inline_tokens(markdown.value, links) if is_markdown else ([], {})
        self.words = TextBuilder(markdown)
        self.problems: list[Problem] = []

    def passage(self, marks: list[Mark]) -> Passage:
        passage = Passage(self.words.done(), marks, self.problems)
        if "{" in passage.text.value:
            self._mark_broken_spans(passage, marks, 0, len(passage.text.value))
        return passage

    def _mark_broken_spans(self, passage: Passage, marks: list[Mark], start: int, end: int) -> None:
        found = []
        for piece in pieces(marks, start, end):
            if isinstance(piece, Mark):
                found.append(piece)
                if piece.kind not in ("code", "maths", "value", "fault"):
                    self._mark_broken_spans(passage, piece.children, piece.start, piece.end)
            else:
                found += self._broken_spans(passage.text, *piece)
        marks[:] = found

    def _broken_spans(self, text: Text, start: int, end: int) -> Iterator[Mark]:
        while broken := _BROKEN_SPAN.search(text.value, start, end):
            hint = "Write [0.966]{= run.auc}: balanced brackets, then the braces with no space between."
            problem = text.range(*broken.span()).problem("bad-span", "this span is not well formed", hint)
            self.problems.append(problem)
            opening, space = (text.value.rfind(sign, start, broken.start()) for sign in "[ ")
            first = opening if opening >= 0 else max(start, space + 1)
            start = text.value.find("}", broken.end(), end) + 1 or end
            yield Mark("fault", first, start, text.range(first, start), f"{problem.message}. {hint}")

    def _open(self, kind: MarkKind, start: int, end: int, argument: str = "") -> Mark:
        return Mark(kind, self.words.length, self.words.length, self.markdown.range(start, end), argument)

    def _close(self, mark: Mark) -> Mark:
        mark.end = self.words.length
        return mark

    def _fault(self, mark: Mark, code: str, message: str, hint: str) -> Mark:
        self.problems.append(mark.range.problem(code, message, hint))
        mark.kind, mark.argument = "fault", f"{message}. {hint}"
        return mark

    def marks(self, tokens: Iterator[Token]) -> list[Mark]:
        """Up to the token that closes what is open."""
        marks = []
        for token in tokens:
            at = self.starts[id(token)]
            if token.nesting < 0:
                break
            if token.type == "text":
                self.words.put(token.content, at, at + len(token.content))
            elif token.type == "text_special":
                self.words.put(token.content, at, at + len(token.markup))
            elif token.type == "softbreak":
                self.words.put(" ", at, at + 1)
            else:
                marks.append(self._container(token, at, tokens) if token.nesting else self._leaf(token, at))
        return marks

    def _container(self, token: Token, at: int, tokens: Iterator[Token]) -> Mark:
        if kind := token.meta.get("mark"):
            mark = self._open(kind, at, token.meta["end"], token.meta["argument"])
            mark.children = self.marks(tokens)
            return self._close(mark)
        name = token.type.removesuffix("_open")
        if name in ("span", "note"):
            close, tail = token.meta["close"], token.meta["tail"]
            mark = self._open("note", at, close + 1 + len(tail))
        else:
            mark = self._open(_STYLES.get(name, "link"), at, at + 1, str(token.attrs.get("href", "")))
        if name == "note":
            skip_to_close(tokens)
            mark.aside = read_passage(self.markdown.slice(at + 2, close), self.links)
            return mark
        mark.children = self.marks(tokens)
        self._close(mark)
        if token.info == "auto":
            mark.children = [Mark("name", mark.start, mark.end, mark.range)]
        elif name == "link":
            mark.range = self.markdown.range(at - 1, self.markdown.value.find("]", at) + 1)
        return self._span(mark, close, tail) if name == "span" else mark

    def _span(self, mark: Mark, close: int, tail: str) -> Mark:
        kind, mark.argument = split_tail(tail)
        if kind not in _SPANS:
            hint = "Use {= …}, {? …}, {from …}, {given …}, {name}, {claim …} or {term …}."
            return self._fault(mark, "bad-span", f"there is no span {{{kind}}}", hint)
        mark.kind = _SPANS[kind]
        if kind == "given" and not mark.argument:
            return self._fault(mark, "bad-span", "{given} does not say what it is", "Write {given number of folds}.")
        if kind == "name" and mark.argument:
            return self._fault(mark, "bad-span", "{name} takes no more words", "Write [S&P 500]{name}.")
        if kind == "name":
            mark.argument = BY_THE_AUTHOR
        if kind == "from":
            if not mark.argument:
                hint = "Write {from @key} or {from an unpublished run}."
                return self._fault(mark, "bad-span", "{from} names no source", hint)
            end = close + 1 + len(tail[:-1].rstrip())
            mark.aside = read_passage(self.markdown.slice(end - len(mark.argument), end), self.links)
        return mark

    def _leaf(self, token: Token, at: int) -> Mark:
        inner = at + len(token.markup)
        match token.type:
            case "number":
                return self._value(at, token.meta["close"], token.meta["tail"])
            case "maths":
                return self.maths(inner, inner + len(token.content))
            case "refused":
                return self._fault(self._whole("fault", token.content, at, inner), *token.meta["problem"])
            case "footnote_ref":
                return self._open("footnote", at, at + len(token.meta["label"]) + 3, token.meta["label"])
            case "hardbreak":
                return self._whole("break", " ", at, at + 1)
            case "mention":
                return self._whole("narrative", f"@{token.content}", at, at + 1 + len(token.content), token.content)
            case "code_inline":
                mark = self._whole("code", token.content, inner, self.markdown.value.find(token.markup, inner))
                if _INLINE_CODE.match(token.content):
                    hint = "Type the number, as [0.966]{= run.auc}."
                    return self._fault(mark, "unsupported-markup", "inline code does not run here", hint)
                return mark
        mark = self._whole("fault", token.content, at + 2, at + 2 + len(token.content))
        hint = "Put an empty line before and after it."
        return self._fault(mark, "bad-figure", "a figure stands in a paragraph of its own", hint)

    def _whole(self, kind: MarkKind, words: str, start: int, end: int, argument: str = "") -> Mark:
        mark = self._open(kind, start, end, argument)
        self.words.put(words, start, end)
        return self._close(mark)

    def _value(self, at: int, close: int, tail: str, *, in_maths: bool = False) -> Mark:
        mark = self._open("value", at, close + 1 + len(tail), split_tail(tail)[1])
        written = self.markdown.value[at + 1 : close]
        stars = 0 if in_maths else len(written) - len(written.lstrip("*"))
        self._spelled(at + 1 + stars, at + 1 + max(stars, len(written.rstrip("" if in_maths else "*"))), in_maths)
        self._close(mark)
        style: MarkKind = "strong" if stars > 1 else "emphasis"
        return Mark(style, mark.start, mark.end, mark.range, children=[mark]) if stars else mark

    def _spelled(self, start: int, end: int, in_maths: bool = False) -> None:
        written = self.markdown.value[start:end]
        start, end = start + len(written) - len(written.lstrip()), start + len(written.rstrip())
        self.words.substitute(start, max(start, end), _SPELLED_IN_MATHS if in_maths else _SPELLED_IN_PROSE, _meaning)

    def maths(self, start: int, end: int) -> Mark:
        maths, done = self._open("maths", start, end), start
        spans = list(_spans_in_maths(self.markdown.value, start, end))
        for at, close, tail, kind in sorted([*spans, *self._numbers_in_maths(start, end, spans)]):
            if at < done:
                continue
            self.words.copy(done, at)
            done = close + 1 + len(tail) if tail else close
            if kind == "value":
                maths.children.append(self._value(at, close, tail, in_maths=True))
            else:
                mark = self._open(kind, at, done)
                self._spelled(at + bool(tail), close, in_maths=True)
                maths.children.append(self._span(self._close(mark), close, tail) if tail else self._close(mark))
        self.words.copy(done, end)
        return self._close(maths)

    def _numbers_in_maths(self, start: int, end: int, spans: list[_InMaths]) -> Iterator[_InMaths]:
        """Those outside its spans, judged as the formula is printed."""
        printed, done = TextBuilder(self.markdown), start
        for at, close, tail, _ in spans:
            printed.copy(done, at)
            printed.copy(at + 1, close)
            done = close + 1 + len(tail)
        printed.copy(done, end)
        spanned = {offset for at, close, _, _ in spans for offset in range(at, close)}
        for first, last, kind in numbers_of(tex := printed.done()):
            first, last = tex.in_parent(first, last)
            if spanned.isdisjoint(range(first, last)):
                yield first, last, "", kind
