"""One passage through mentions, bindings and rules, and then to the nodes that a page is drawn from."""

import re
from dataclasses import replace

from findings.base.comments import TEX_COMMENT
from findings.base.deferred import dataclass
from findings.base.maths import to_mathml
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, MistakeError, Problem
from findings.checks.catalogue import OF_PASSAGES
from findings.checks.evaluation import Bound, Evaluated, evaluate_bindings
from findings.checks.rule import Check
from findings.document import citations
from findings.document.draft import Draft, fault
from findings.document.gaps import note_gaps
from findings.document.rows import DataRow, Derived
from findings.document.typography import link_addresses, smarten
from findings.evidence.printed import print_like
from findings.evidence.values import is_missing, is_p_value
from findings.manuscript.bindings import Binding, bindings_in
from findings.manuscript.mentions import Mention, mentions_in
from findings.manuscript.model import Mark, Passage, pieces
from findings.manuscript.tex import to_tex
from findings.record import nodes
from findings.record.nodes import Inlines, plain
from findings.record.statements import Statement
from findings.record.words import BASES

MISSING = "–"
_CLAIM = lazy(r"([A-Za-z0-9_-]+)(?:\s+basis\s*=\s*\"?(\w+)\"?)?")
_CODES = {"link": "bad-link", "citation": "bad-citation", "narrative": "bad-citation", "maths": "bad-formula"}


@dataclass
class Prepared:
    """A passage with its mentions and bindings, which a generated table finds once for all of its rows."""

    passage: Passage
    mentions: list[Mention]
    bindings: list[Binding]


def prepare(draft: Draft, passage: Passage, *, is_quoted: bool = False) -> Prepared:
    mentions = mentions_in(passage, draft.grounds.conventions)
    mentions = [mention for mention in mentions if mention.is_within("value")] if is_quoted else mentions
    draft.problems.extend(passage.problems)
    return Prepared(passage, mentions, bindings_in(passage, mentions, draft.grounds.given))


def typeset(draft: Draft, passage: Passage | Prepared, row: DataRow | None = None) -> Inlines:
    """With a row, the spans are filled in for that row."""
    found = passage if isinstance(passage, Prepared) else prepare(draft, passage)
    evaluated = evaluate_bindings(
        found.passage, found.mentions, found.bindings, draft.grounds, row.variables if row else None
    )
    faults = faults_in(draft, evaluated, OF_PASSAGES if found.mentions or found.passage.marks else [])
    inlines = Typesetter(draft, evaluated, faults, row).inlines(found.passage.marks, 0, len(found.passage.text.value))
    if draft.grounds.shows_unsourced:
        note_gaps(draft, evaluated.unbound, inlines)
    draft.set_as.setdefault(found.passage, inlines)
    return inlines


def faults_in(draft: Draft, evaluated: Evaluated, checks: list[Check[Evaluated]]) -> dict[object, Problem]:
    """Report what the rules find, and give each binding's or number's first error."""
    faults: dict[object, Problem] = {
        binding: draft.report(binding.range, _with_entry(error, binding), "bad-span")
        for binding, error in evaluated.failures.items()
    }
    for check in checks:
        for breach in check.find(evaluated):
            draft.problems.extend([problem := check.problem(breach)])
            if problem.severity == "error":
                faults.setdefault(breach.about, problem)
    draft.passages.append(evaluated)
    return faults


def _with_entry(error: MistakeError | FindingsError, binding: Binding) -> MistakeError | FindingsError:
    if isinstance(error, MistakeError) and binding.entry:
        return MistakeError(error.message, f"{error.hint} Its source is given at {binding.entry}.".strip(), error.code)
    return error


class Typesetter:
    def __init__(self, draft: Draft, evaluated: Evaluated, faults: dict[object, Problem], row: DataRow | None) -> None:
        self.draft = draft
        self.evaluated = evaluated
        self.text = evaluated.passage.text.value
        self.faults = faults
        self.row = row
        self.spans = {binding.mark: binding for binding in evaluated.bindings}
        self.bound: dict[Binding, list[Bound]] = {}
        for bound in evaluated.numbers:
            self.bound.setdefault(bound.binding, []).append(bound)
        self.given = {
            binding.mentions[0]: binding.argument for binding in evaluated.bindings if binding.kind == "given"
        }
        # What is marked outside spans, last first, since the passage is set from its start.
        self.loose = sorted([*self.given, *evaluated.unbound], key=lambda mention: -mention.start)
        self.enclosing: list[str] = []
        sound = (bound for bound in evaluated.numbers if bound.mention not in faults and bound.binding not in faults)
        # A number that holds only as a bound is set together with the words that make it one.
        self.leads = {
            bound.mention.start: len(bound.said.text) - len(bound.mention.printed.text) for bound in sound if not row
        }

    def inlines(self, marks: list[Mark], start: int, end: int) -> Inlines:
        inlines: Inlines = []
        for piece in pieces(marks, start, end):
            inlines += self._marked(piece) if isinstance(piece, Mark) else self._stretch(*piece)
        return inlines

    def _inner(self, mark: Mark) -> Inlines:
        self.enclosing.append(mark.kind)
        inlines = self.inlines(mark.children, mark.start, mark.end)
        self.enclosing.pop()
        return inlines

    def _stretch(self, start: int, end: int) -> Inlines:
        inlines: Inlines = []
        while self.loose and self.loose[-1].start < end:
            mention = self.loose.pop()
            if mention.start >= start:
                inlines += [*self._words_up_to(start, mention.start), self._loose(mention)]
                start = mention.end
        return inlines + self._words_up_to(start, end)

    def _words_up_to(self, start: int, end: int) -> Inlines:
        return self._words(start, end - self.leads.get(end, 0))

    def _loose(self, mention: Mention) -> nodes.Inline:
        text, problem = mention.printed.text, self.faults.get(mention)
        if problem:
            return fault(problem, [text])
        return (
            nodes.Number(text, "given", self.given[mention])
            if mention in self.given
            else nodes.Number(text, "unsourced")
        )

    def _words(self, start: int, end: int) -> Inlines:
        text = self.text[start:end]
        parts = [text] if "link" in self.enclosing else link_addresses(text)
        before = self.text[max(0, start - 1) : start]
        return [smarten(part, before) if isinstance(part, str) else part for part in parts if part]

    def _marked(self, mark: Mark) -> Inlines:
        words = self.text[mark.start : mark.end]
        match mark.kind:
            case "emphasis" | "strong" | "struck" | "underlined" | "smallcaps" | "raised" | "lowered":
                return [nodes.Styled(mark.kind, self._inner(mark))]
            case "name" | "given" | "reported" | "coefficient":
                return self._inner(mark)
            case "code":
                return [nodes.Code(words)]
            case "break":
                return [nodes.Break()]
            case "fault":
                return [nodes.Fault(mark.argument, self._inner(mark))]
            case "value":
                return self._value(self.spans[mark], mark)
            case "footnote" | "note":
                return [self._footnote(mark)]
        inner: Inlines = self._inner(mark) if mark.kind in ("link", "assertion", "from", "claim", "term") else [words]
        try:
            return self._pointing(mark, inner)
        except (MistakeError, FindingsError) as error:
            problem = self.draft.report(mark.range, error, _CODES.get(mark.kind, "bad-reference"))
            written = mark.range.text.value[mark.range.start : mark.range.end]
            shown: Inlines = (
                [nodes.Code(words)] if mark.kind == "maths" else [written] if mark.kind == "citation" else inner
            )
            return [fault(problem, shown)]

    def _pointing(self, mark: Mark, inner: Inlines) -> Inlines:
        """The marks that stand only if what they point to is there."""
        draft = self.draft
        match mark.kind:
            case "link":
                return [citations.link(draft, mark.argument, inner, mark.range)]
            case "narrative":
                return [citations.narrative(draft, mark.argument, mark.range)]
            case "citation":
                return citations.bracketed(draft, [self._cited(cited) for cited in mark.children], mark.range)
            case "maths":
                return [self._maths(mark)]
            case "assertion":
                return [self._assertion(self.spans[mark], inner)]
            case "claim":
                return [self._claim(mark, inner)]
            case "term":
                definition = draft.library.definition(" ".join((mark.argument or plain(inner)).split()))
                draft.terms.setdefault(definition.name, definition)
                return [nodes.Term(definition.name, inner or [definition.name])]
        assert mark.aside
        quoted = sum(not mention.is_name for mention in self.spans[mark].mentions)
        return [nodes.Quoted(inner, typeset(draft, prepare(draft, mark.aside, is_quoted=True)), quoted)]

    def _cited(self, mark: Mark) -> nodes.Cited:
        around = {part.kind: self._inner(part) for part in mark.children}
        return nodes.Cited(mark.argument, around.get("before", []), around.get("after", []))

    def _footnote(self, mark: Mark) -> nodes.FootnoteMark:
        label = mark.argument
        if mark.aside:
            mark.aside.section = self.evaluated.passage.section
            words = typeset(self.draft, prepare(self.draft, mark.aside, is_quoted="from" in self.enclosing), self.row)
            label = f" inline {len(self.draft.footnotes)}"
            self.draft.footnotes[label] = ([nodes.Paragraph(words)], mark.range)
        self.draft.footnote_marks.append((node := nodes.FootnoteMark(0), label, mark.range))
        return node

    def _value(self, binding: Binding, mark: Mark) -> Inlines:
        if problem := self.faults.get(binding):
            return [fault(problem, self._as_written(binding) or [binding.words])]
        if binding not in self.bound:
            derived = Derived(self.evaluated.values[binding], binding.argument, self.row)
            return [self._number(derived, derived.statement(derived.value.data), binding.argument)]
        inlines: Inlines = []
        done = mark.start
        for bound in self.bound[binding]:
            inlines += [self.text[done : bound.mention.start], self._bound(bound)]
            done = bound.mention.end
        return [part for part in (*inlines, self.text[done : mark.end]) if part]

    def _as_written(self, binding: Binding) -> Inlines:
        """Braces that were never closed take in the words after them, which a preview must still show."""
        place = binding.range
        has_run_on = binding in self.evaluated.failures and re.search(r"\]\{?[=?] ", binding.argument)
        return [place.text.value[place.start : place.end]] if has_run_on else []

    def _bound(self, bound: Bound) -> nodes.Inline:
        printed, value = bound.mention.printed if self.row else bound.said, bound.value
        if problem := self.faults.get(bound.mention):
            return fault(problem, [bound.mention.printed.text])
        derived = Derived(self.evaluated.values[bound.binding], bound.binding.argument, self.row)
        derived = derived if bound.item is None else derived.item(bound.item)
        if self.row and is_missing(value.data):
            return MISSING
        stated = derived.statement(
            print_like(value.data, printed, is_p=is_p_value(value.key)) if self.row else printed.text
        )
        stated.decimal_mark = printed.mark
        stated.hedged, stated.shift = printed.hedged, None if printed.after else printed.shift or None
        return self._number(derived, stated, (value.path if self.row else "") or bound.expression)

    def _number(self, derived: Derived, stated: Statement, expression: str) -> nodes.Number:
        node = nodes.Number(
            stated.text, self.draft.roots.origin(stated.sources), expression, stated.value, stated.sources
        )
        self.draft.shown.append(derived.value)
        self.draft.drawn.append((node, derived))
        stated.kind = "cell" if self.row else "number"
        return self.draft.stating(node, stated)

    def _assertion(self, binding: Binding, words: Inlines) -> nodes.Inline:
        if problem := self.faults.get(binding):
            return fault(problem, self._as_written(binding) or words)
        derived = Derived(self.evaluated.values[binding], binding.argument, self.row)
        stated = derived.statement("")
        self.draft.drawn.append((node := nodes.Assertion(words, binding.argument, stated.sources), derived))
        return self.draft.stating(node, replace(stated, kind="assertion"))

    def _maths(self, mark: Mark) -> nodes.Maths:
        maths = nodes.Maths("")
        for piece in pieces(mark.children, mark.start, mark.end):
            if isinstance(piece, Mark):
                checked = self._marked(piece)
                maths.checked += [node for node in checked if not isinstance(node, str)]
                # A space keeps a verifier from reading the 1 of x_1 as the number's first digit.
                is_touching = piece.kind == "value" and re.search(r"\d(?:\\,|\{,\}|[.{])*\Z", maths.tex[-20:])
                # And one keeps the comma of 42,43 from joining them.
                words = plain([", " if node == "," else node for node in checked])
                maths.tex += " " * bool(is_touching) + self._as_tex(piece, words)
            else:
                maths.tex += self.text[piece[0] : piece[1]]
        maths.tex = (TEX_COMMENT.sub("", maths.tex) if mark.argument == "display" else maths.tex).strip()
        if re.search(r"\]\s*\{\s*(\?|= )", maths.tex):
            hint = "Put the whole formula inside the span instead."
            raise MistakeError("this span cannot stand inside maths", hint, "bad-span")
        to_mathml(maths.tex, display=mark.argument == "display")
        return maths

    def _as_tex(self, mark: Mark, words: str) -> str:
        """Braces keep a number apart from its neighbours. A relation stays outside them, to keep its spacing."""
        if mark.kind in ("reported", "coefficient"):
            written = mark.range.text.value[mark.range.start : mark.range.end]
            return f"{{{written}}}" if re.match(r",\d", self.text[mark.end : mark.end + 2]) else written
        number = words.lstrip("<>≤≥≈~ ")
        return f"{to_tex(words.removesuffix(number))}{{{to_tex(number)}}}"

    def _claim(self, mark: Mark, children: Inlines) -> nodes.Claim:
        match = _CLAIM.fullmatch(mark.argument)
        basis = next((word for word in BASES if match and word == (match[2] or "observed").lower()), None)
        if not match or not basis:
            hint = f"Write {{claim c1}}; add basis= {', '.join(BASES)}."
            raise MistakeError("this claim is not well formed", hint, "bad-span")
        if "claim" in self.enclosing:
            raise MistakeError("a claim cannot hold another", "Close the first before the second opens.", "bad-span")
        claim = nodes.Claim(match[1], children, basis, repeat=not children)
        if claim.repeat:
            self.draft.repeats.append((claim, mark.range))
        elif self.draft.claims.setdefault(claim.id, claim) is not claim:
            raise MistakeError(f"the claim {claim.id} is worded twice", f"Repeat it with []{{claim {claim.id}}}.")
        return claim
