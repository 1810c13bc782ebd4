"""One passage of Markdown to checked inline nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from findings.base.problems import FindingsError, MistakeError
from findings.document.typography import STYLES, link_addresses, script, smarten
from findings.evidence.expressions import Variables, evaluate
from findings.evidence.printed import in_digits
from findings.evidence.values import is_number
from findings.manuscript.markdown.syntax import parser, split_tail
from findings.manuscript.names import measurements
from findings.paper import citations, formulas, spans, wording
from findings.paper.scope import Fix, Scope, Unbound
from findings.paper.source import Place, Region
from findings.record import nodes
from findings.record.nodes import Inlines, find, plain
from findings.record.words import BASES

_TEXT = ("text", "text_special", "softbreak")
_DIGIT = re.compile(r"\d")
_BROKEN_SPAN = re.compile(r"\]\s*\{\s*(?:[=?]|(?:claim|term|from)\b)|\{[=?] ")
_LOOSE_SIGN = re.compile(r"(?:^|[^\w\s%)\]]|[^\d%\s]\s)[-−–]\Z")
_CLAIM = re.compile(r"([A-Za-z0-9_-]+)(?:\s+basis\s*=\s*\"?(\w+)\"?)?")


@dataclass
class Passage:
    scope: Scope
    region: Region
    variables: Variables = field(default_factory=dict)
    generate: bool = False
    """Its spans give only the style of numbers that differ from row to row."""
    headings: list[str] = field(default_factory=list)
    said: str = ""
    numbers: list[wording.Said] = field(default_factory=list)
    enclosing: list[str] = field(default_factory=list)

    def of_text(self, markdown: str) -> Inlines:
        return self.of_tokens(parser().parseInline(markdown.strip())[0].children or [])

    def of_tokens(self, tokens: list[Token]) -> Inlines:
        known = len(self.scope.unbound), len(self.scope.fixes)
        inlines = self._until_close(iter(_join_text(tokens)))
        if not self.generate:
            wording.review(self.scope, self.said, self.numbers)
        for unbound in self.scope.unbound[known[0] :]:
            unbound.after = self.said[len(unbound.before) + len(unbound.printed.text) :][:300]
            unbound.before = unbound.before[-300:]
        for fix in self.scope.fixes[known[1] :]:
            rest = re.split(r"(?<=[.!?]) ", self.said[len(fix.sentence) :], maxsplit=1)[0]
            fix.sentence = re.split(r"(?<=[.!?]) ", fix.sentence)[-1] + rest
        return inlines

    def _until_close(self, tokens: Iterator[Token]) -> Inlines:
        inlines: Inlines = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.type == "text":
                inlines += self.text(token.content)
            elif token.nesting > 0:
                inlines += self._container(token, tokens)
            else:
                inlines += self._leaf(token)
        return inlines

    def text(self, text: str) -> Inlines:
        if "{" in text and _BROKEN_SPAN.search(text):
            hint = "Write [0.966]{= run.auc}: balanced brackets, then the braces with no space between."
            self.scope.error(self.region.read(text[: text.index("{")]), "this span is not well formed", hint)
            text = text[text.index("{") :]
            return self._words(text)
        if "from" in self.enclosing or not _DIGIT.search(text):
            return self._words(text)
        inlines, done = [], 0
        for printed in measurements(text, self.said):
            inlines += self._words(text[done : printed.start])
            place, done = self.region.read(printed.text), printed.end
            if (meaning := self.scope.given_as(text, printed)) is not None:
                inlines.append(nodes.Number(printed.text, "given", meaning))
                wording.review_given(self.scope, place, printed, self.said)
            else:
                self.scope.unbound.append(Unbound(place, printed, self.said, "", self.headings, self.scope.section))
                hint = f"Write [{printed.text}]{{= path}} (`findings bind` may find it), or list it under `given`."
                inlines.append(
                    self.scope.fault(place, MistakeError(f"{printed.text} has no source", hint), [printed.text])
                )
            self.said += printed.text
        return inlines + self._words(text[done:])

    def _words(self, text: str) -> Inlines:
        self.region.read(text)
        inlines = [text] if "link" in self.enclosing else link_addresses(text)
        inlines = [smarten(part, self.said[-1:]) if isinstance(part, str) else part for part in inlines if part]
        self.said += plain(inlines)
        return inlines

    def _leaf(self, token: Token) -> Inlines:
        if token.type == "number":
            return self.number(token.meta["text"], token.meta["tail"])
        if token.type == "maths":
            return [formulas.formula(self, token.content)]
        if token.type == "hardbreak":
            self.said += " "
            return [nodes.Break()]
        place = self.region.read(token.content or token.meta.get("label", ""))
        if token.type == "script":
            return [script(token)]
        if token.type == "code_inline":
            self.said += "code"
            if re.match(r"(r|\{r\}|\{python\}) \S", token.content):
                self.scope.error(place, "inline code does not run here", "Type the number, as [0.966]{= run.auc}.")
            return [nodes.Code(token.content)]
        if token.type == "footnote_ref":
            return [self._footnote_mark(token.meta["label"], place)]
        try:
            if token.type == "image":
                raise MistakeError(
                    "a figure stands in a paragraph of its own", "Put an empty line before and after it."
                )
            return citations.cite(self, token.content, place, bracketed=token.type == "citation")
        except (MistakeError, FindingsError) as error:
            return [self.scope.fault(place, error, [token.content])]

    def _footnote_mark(self, label: str, place: Place) -> nodes.FootnoteMark:
        self.scope.footnote_marks.append((mark := nodes.FootnoteMark(0), label, place))
        return mark

    def number(self, written: str, tail: str, *, in_maths: bool = False) -> Inlines:
        before, expression = self.said, split_tail(tail)[1]
        self.region.read("[")
        place = self.region.read(written)
        self.region.read(f"]{tail}")
        stars = written[: len(written) - len(written.lstrip("*"))][:3]
        text = formulas.from_tex(written) if in_maths else unescapeAll(written.strip("*")).replace("--", "–")
        text = " ".join(re.split(r"[ \n]+", text.strip()))
        try:
            inlines, right, placeholders = self._hold(text, expression, place, in_maths)
        except (MistakeError, FindingsError) as error:
            inlines, right, placeholders = [self.scope.fault(place, error, [text])], text, False
        if right != text and not self.generate:
            after = formulas.to_tex(right) if in_maths else f"{stars}{right}{stars}"
            self.scope.fixes.append(Fix(place, text, after, before, placeholders))
        self.said = before + right
        return [nodes.Styled("strong" if stars[1:] else "emphasis", inlines)] if stars else inlines

    def _hold(self, text: str, expression: str, place: Place, in_maths: bool) -> tuple[Inlines, str, bool]:
        """The span's nodes, the text that it should have, and whether only placeholders stood in the way."""
        value = evaluate(expression, self.scope.roots, self.variables)
        if isinstance(value.data, str) and (self.generate or value.data == text or not in_digits(text)):
            spans.require_evidence(value, expression)
            if value.data != text and not self.generate:
                raise MistakeError(f"the paper says {text}, but `{expression}` is {value.data}", "Say what holds.")
            return [spans.number_node(self.scope, value.data, value, expression)], value.data, False
        if not in_maths and _LOOSE_SIGN.search(self.said[-4:]) and not text.startswith(("-", "−")):
            raise MistakeError("the minus sign is outside the span, where it is not checked", "Move it inside.")
        inlines: Inlines = []
        right, done, placeholders = "", 0, True
        pairs = spans.pair_up(text, value, expression, self.said)
        for printed, item in pairs:
            own = item.path if len(pairs) > 1 or self.generate else ""
            bound = spans.hold(self.scope, printed, item, own or expression, generate=self.generate)
            inlines.append(text[done : printed.start])
            right += text[done : printed.start]
            if bound.mistake:
                inlines.append(self.scope.fault(place, bound.mistake, [printed.text]))
                placeholders &= printed.is_placeholder
            else:
                inlines.append(spans.number_node(self.scope, bound.text, item, bound.expression))
                if is_number(item.data):
                    start, asserted = len(self.said) + len(right), "?" in self.enclosing
                    said = wording.Said(
                        start, start + len(bound.text), printed, item, bound.expression, place, asserted
                    )
                    self.numbers.append(said)
            right, done = right + bound.text, printed.end
        return [part for part in (*inlines, text[done:]) if part], right + text[done:], placeholders

    def _container(self, token: Token, tokens: Iterator[Token]) -> Inlines:
        name = token.type.removesuffix("_open")
        kind, argument = split_tail(token.meta["tail"]) if name == "span" else (name, "")
        opening, said = self.region.read("" if name in STYLES or token.info else "["), self.said
        self.enclosing.append(kind)
        children = self._until_close(tokens)
        self.enclosing.pop()
        if name in STYLES:
            return [nodes.Styled(STYLES[name], children)]
        if name == "note":
            self.said, label = said, f" inline {len(self.scope.footnotes)}"
            self.numbers = [number for number in self.numbers if number.end <= len(said)]
            self.scope.footnotes[label] = [nodes.Paragraph(children)]
            return [self._footnote_mark(label, opening)]
        try:
            if name == "link":
                self.region.read("" if token.info else f"]({token.attrs['href']}")
                return [citations.link(self.scope, str(token.attrs["href"]), children, opening)]
            if kind == "from":
                return [self.quoted(argument, children)]
            self.region.read(f"]{token.meta['tail']}")
            return [self.span(kind, argument, children, opening)]
        except (MistakeError, FindingsError) as error:
            return [self.scope.fault(opening, error, children)]

    def quoted(self, source: str, children: Inlines) -> nodes.Quoted:
        if not source:
            raise MistakeError("{from} names no source", "Write {from @key} or {from an unpublished run}.")
        return nodes.Quoted(children, Passage(self.scope, self.region, enclosing=["from"]).of_text(source))

    def span(self, kind: str, argument: str, children: Inlines, place: Place) -> nodes.Inline:
        if kind == "?":
            return spans.assertion(self.scope, argument, children, self.variables)
        if kind == "claim":
            return self._claim(argument, children, place)
        if kind == "term":
            definition = self.scope.library.definition(" ".join((argument or plain(children)).split()))
            self.scope.terms.setdefault(definition.name, definition)
            return nodes.Term(definition.name, children or [definition.name])
        raise MistakeError(f"there is no span {{{kind}}}", "Use {= …}, {? …}, {from …}, {claim …} or {term …}.")

    def _claim(self, argument: str, children: Inlines, place: Place) -> nodes.Claim:
        match = _CLAIM.fullmatch(argument)
        basis = next((word for word in BASES if match and word == (match[2] or "observed").lower()), None)
        if not match or not basis:
            raise MistakeError("this claim is not well formed", f"Write {{claim c1}}; add basis= {', '.join(BASES)}.")
        if "claim" in self.enclosing:
            raise MistakeError("a claim cannot hold another", "Close the first before the second opens.")
        claim = nodes.Claim(match[1], children, basis, repeat=not children)
        if claim.repeat:
            self.scope.repeats.append((claim, place))
        elif self.scope.claims.setdefault(claim.id, claim) is not claim:
            raise MistakeError(f"the claim {claim.id} is worded twice", f"Repeat it with []{{claim {claim.id}}}.")
        elif not next(find(children, nodes.Assertion), None) and "?" not in self.enclosing:
            wording.review_claim(self.scope, place, plain(children))
        return claim


def _join_text(tokens: list[Token]) -> Iterator[Token]:
    for is_text, run in groupby(tokens, lambda token: token.type in _TEXT):
        if is_text:
            yield Token("text", "", 0, content="".join(" " if t.type == "softbreak" else t.content for t in run))
        else:
            yield from run
