"""The numbers that a reader of a passage sees, whether or not anything says where they come from."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from findings.base.patterns import NOT_WITHIN_A_WORD, lazy
from findings.evidence.printed import HEDGE, Printed, numbers_in
from findings.manuscript.conventions import Conventions
from findings.manuscript.counting import could_be_year, is_year_in_cell
from findings.manuscript.model import NOT_PROSE, Mark, Passage, pieces
from findings.manuscript.names import Names, all_digits, amounts_in_words, is_label, is_uncertainty
from findings.manuscript.sentence_breaks import SENTENCE_BREAK
from findings.manuscript.text import Range

_HEDGED = lazy(rf"{NOT_WITHIN_A_WORD}{HEDGE}\Z")
_SCRIPTS = ("raised", "lowered")
_NAMING = ("name", *_SCRIPTS)
_WORDED_OR_DATED = lazy(r"[^\W\d]|\d[-/.]\d\d?[-/.]\d|^(?:19|20)\d\d[-–/](?:19|20)?\d\d$|^[(\[]\d{4}[)\]]$")
_DIGIT = lazy(r"\d")


@dataclass(eq=False)
class Mention:
    passage: Passage
    start: int
    end: int
    printed: Printed
    within: tuple[Mark, ...]
    """The marks around it, outermost first."""
    is_name: bool = False
    """It is no quantity: a year, a label, part of an identifier."""

    @property
    def range(self) -> Range:
        """Where a macro supplies the digits, it leaves out a sign or unit that is written elsewhere."""
        text = self.passage.text
        return text.range(*text.written_with(self.digits_range.start, self.start, self.end))

    @property
    def digits_range(self) -> Range:
        """Without the relation or hedge before it, which may stand on an earlier line."""
        printed = self.printed
        start = self.start + len(printed.before + printed.sign + printed.currency)
        return self.passage.text.range(start, max(start, self.end - len(printed.exponent + printed.after)))

    def before(self, most: int = 300) -> str:
        return self.passage.text.value[max(0, self.start - most) : self.start]

    def after(self, most: int = 300) -> str:
        return self.passage.text.value[self.end : self.end + most]

    @property
    def sentence(self) -> str:
        end = SENTENCE_BREAK.search(after := self.after())
        rest = after[: end.end()].rstrip() if end else after
        return SENTENCE_BREAK.split(self.before())[-1] + self.printed.text + rest

    def among_words(self, most_before: int, most_after: int) -> str:
        """Marked, between as many whole words as these characters hold."""
        before, after = self.before(most_before), self.after(most_after)
        before = "…" + before.partition(" ")[2] if len(before) == most_before else before
        after = after.rpartition(" ")[0] + "…" if len(after) == most_after else after
        return " ".join(f"{before}«{self.printed.text}»{after}".split())

    def is_unmarked_from(self, start: int) -> bool:
        """Whether no mark but its own span opens or closes between there and the number."""
        outer = [mark for mark in self.within if mark.kind != "value"]
        marks = outer[-1].children if outer else self.passage.marks
        earlier = bisect_right(marks, self.start, key=lambda mark: mark.end)
        return (not earlier or marks[earlier - 1].end <= start) and all(mark.start <= start for mark in outer)

    def is_within(self, kind: str) -> bool:
        return any(mark.kind == kind for mark in self.within)


def mentions_in(passage: Passage, conventions: Conventions | None = None) -> list[Mention]:
    conventions = conventions or Conventions()
    names = Names(_without_raised_digits(passage), conventions.mark)
    mentions = list(_mentions(passage, passage.marks, 0, len(passage.text.value), (), names))
    if listed := {at for name in conventions.named(passage.text.value) for at in name} if mentions else None:
        for mention in mentions:
            mention.is_name |= mention.digits_range.start in listed and not mention.is_within("value")
    return mentions


def _without_raised_digits(passage: Passage) -> str:
    """A citation's number is no part of the name before it."""
    text = passage.text.value
    raised = [mark for mark in passage.marks if mark.kind == "raised" and text[mark.start : mark.start + 1].isdigit()]
    return passage.without(raised)


def _numbers(
    passage: Passage, start: int, end: int, within: tuple[Mark, ...], names: Names
) -> Iterable[tuple[Printed, bool]]:
    """Those between two marks."""
    text, kind = passage.text.value, within[-1].kind if within else None
    if kind in NOT_PROSE and kind not in _NAMING:
        return ()
    words, is_spread = text[start:end], kind in _SCRIPTS and is_uncertainty(text, start, end)
    is_named = (kind in _SCRIPTS and not is_spread) or any(outer.kind in ("name", "coefficient") for outer in within)
    amounts = [] if is_named else [(printed, False) for printed in amounts_in_words(words)]
    if not _DIGIT.search(words):
        return amounts
    if is_named or (passage.headings and is_label(text, passage.headings[-1])):
        return ((printed, True) for printed, _ in all_digits(words, mark=names.mark))
    # The words around a citation's keys touch one another here, though not on the page.
    is_apart = kind in ("before", "after")
    found = list(Names(words, names.mark).classified(0, len(words)) if is_apart else names.classified(start, end))
    if passage.row_head and not _WORDED_OR_DATED.search(text):
        heads = passage.row_head is passage
        return (
            (
                printed,
                is_year_in_cell(printed, passage.headings, heads_others=heads) if could_be_year(printed) else is_name,
            )
            for printed, is_name in found
        )
    return sorted(found + amounts, key=lambda pair: pair[0].start) if amounts else found


def _mentions(
    passage: Passage, marks: list[Mark], start: int, end: int, within: tuple[Mark, ...], names: Names
) -> Iterator[Mention]:
    text = passage.text.value
    for piece in pieces(marks, start, end):
        if not isinstance(piece, Mark):
            at = piece[0]
            for printed, is_name in _numbers(passage, *piece, within, names):
                yield Mention(passage, at + printed.start, at + printed.end, printed, within, is_name)
        elif piece.kind == "value":
            # The author has said that these are quantities, so number words count too.
            at, hedged = piece.start, bool(_HEDGED.search(text[max(0, piece.start - 20) : piece.start]))
            for printed in numbers_in(text[at : piece.end], names.mark, hedged=hedged):
                yield Mention(passage, at + printed.start, at + printed.end, printed, (*within, piece))
        else:
            yield from _mentions(passage, piece.children, piece.start, piece.end, (*within, piece), names)
