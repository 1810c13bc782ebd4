"""Which digits in prose are measurements that need a source, and which only name something."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from findings.base.patterns import lazy
from findings.evidence.printed import Printed, in_digits, in_words
from findings.manuscript.counting import UNIT, is_year
from findings.manuscript.name_patterns import NAME
from findings.record.statements import DecimalMark

# As in 3D, 16S, 1a, 5-HT and 5HT2A. Other letters after digits are taken for a unit.
_REST_OF_A_NAME = lazy(r"(?:[A-Z]{1,3}|[a-f])\b|-[A-Z]|_|[A-Za-z]+\d[A-Za-z]")
_START_OF_A_NAME = lazy(r"[^\W\d_][\w.]*[-‑]$|[^\W\d_]\w*[\d_][-‑/]$")
_TWO_DEGREES_OF_FREEDOM = lazy(r"(?<=F[(\[])(\d{1,3}),(?=\d{3}[)\]])")
_MAY_HAVE_AN_AMOUNT = lazy(r"ty\b|hundred|thousand|illion|per ?cent")
_MOST_IN_WORDS = 20
_CONTEXT = 60
_BARE = lazy(r"[-−]?(?:\d{1,4}|\d*\.\d+)%?")
_NO_AMOUNT = lazy(
    r"[- ](?:first|second\b(?! [a-z])|third|fourth|fifth|sixth|seventh|eighth|ninth"
    r"|fifty|CI|confidence|credible)"
)
_IN_A_WORD = lazy(r"\d(?<=[^\W\d].)\d{0,39}(?:\.\d{1,40})?")
_ENDS_AN_OPERAND = lazy(r"[\w%)]")
_HEADS_LABELS = lazy(r"(?i:(?:random )?seed|run|arm|replicate)(?: [#]| [Nn]o\.)?|(?:\w+ )?ID")
_BOTH_ERRORS = lazy(r"(?:\+[\d.]+[-−]|[-−][\d.]+\+)[\d.]+")
_MARKER = lazy(r"(?=[(1-9])(?<![\w(])\(?([1-9])\)(?= \w)")


def all_digits(text: str, before: str = "", mark: DecimalMark = ".") -> list[tuple[Printed, bool]]:
    """Each number, and whether it is part of a word, as in D10. `before` is the character before the text."""
    # After a word or a number, a dash joins and is no sign, though markup came between them.
    joins = _ENDS_AN_OPERAND.match(before) and text.startswith(("-", "–"))
    text = _TWO_DEGREES_OF_FREEDOM.sub(r"\1;", before + text)[len(before) :] if "," in text else text
    found = [(printed, False) for printed in in_digits(f"'{text[1:]}" if joins else text, mark)]
    if words := list(_IN_A_WORD.finditer(text)):
        taken = {at for printed, _ in found for at in range(printed.start, printed.end)}
        found += [
            (Printed(*digits.span(), digits[0], Decimal(digits[0]), digits=digits[0]), True)
            for digits in words
            if digits.start() not in taken
        ]
        found.sort(key=lambda pair: pair[0].start)
    return found


def is_uncertainty(text: str, start: int, end: int) -> bool:
    """Whether what is raised or lowered there is the error of the number before it, as in 0.81^{+0.05}_{-0.03}."""
    before, own = text[max(0, start - 30) : start], text[start:end]
    if not re.fullmatch(r"[-−+]?[\d.]+", own) or not before[-1:].isdigit():
        return own.startswith("±")
    is_fraction = "." in own and re.search(r"\.\d+\Z", before)
    is_first = _BOTH_ERRORS.match(text, start)
    return bool(is_fraction or is_first or re.search(rf"\d{_BOTH_ERRORS.pattern}\Z", before + own))


def is_label(cell: str, heading: str) -> bool:
    """Whether a cell only tells its row from the others, as a seed does."""
    return cell.isdigit() and bool(_HEADS_LABELS.fullmatch(heading))


class Names:
    """Those of one passage."""

    def __init__(self, text: str, mark: DecimalMark) -> None:
        self.text = text.replace("\xa0", " ")
        self.spelled = text
        self.mark = mark

    def classified(self, start: int, end: int) -> Iterator[tuple[Printed, bool]]:
        """Each number of this stretch, placed from its start, and whether it is only a name, a date or a label."""
        text = self.text
        for printed, is_in_a_word in all_digits(self.spelled[start:end], text[max(0, start - 1) : start], self.mark):
            first, last = start + printed.digits_start, start + printed.end
            left, right = text[max(0, first - _CONTEXT) : first], text[last : last + _CONTEXT]
            is_name = is_in_a_word or _is_identifier(printed, left, right) or is_year(printed, left, right)
            yield printed, is_name or bool(_named(text)[first])


@lru_cache(maxsize=8_192)
def _named(text: str) -> bytes:
    """A flag for each character that is part of a name, a date, a label or a list's marker."""
    named = bytearray(len(text))
    # Most cells hold one number and nothing else, and no name is so short.
    for match in () if _BARE.fullmatch(text) else (*NAME.finditer(text), *_markers(text)):
        named[match.start() : match.end()] = b"\1" * len(match[0])
    return bytes(named)


def _markers(text: str) -> Iterator[re.Match[str]]:
    """(1), (2) and so on, where they count up from one or open the passage."""
    lists: list[list[re.Match[str]]] = []
    for marker in _MARKER.finditer(text):
        if marker[1] == "1":
            lists.append([marker])
        elif lists and int(marker[1]) == len(lists[-1]) + 1:
            lists[-1].append(marker)
    yield from (marker for markers in lists if markers[1:] for marker in markers)
    yield from filter(None, [_MARKER.match(text)])


def _is_identifier(printed: Printed, left: str, right: str) -> bool:
    if printed.shift == -2:
        return False
    is_joined = left.endswith(("-", "‑", "/"))
    if is_joined and re.search(r"[A-Z]\w*-\d+-$", left) and re.match(r"[a-z]\b", right):
        return True
    if is_joined and _START_OF_A_NAME.search(left) and not printed.digits.startswith(("0.", ".")):
        return not re.search(r"(?:\d[a-z]*|\bto|\bof|\bin)-$", left) or bool(re.search(r"[A-Z]\S*$", left))
    return printed.digits.isdigit() and bool(_REST_OF_A_NAME.match(right)) and not UNIT.match(right)


def amounts_in_words(text: str) -> Iterator[Printed]:
    """Those above twenty, and percentages. Smaller ones mostly count the parts of the paper or of its design."""
    for printed in in_words(text) if _MAY_HAVE_AN_AMOUNT.search(text) else ():
        is_amount = printed.value > _MOST_IN_WORDS or (printed.after and printed.size)
        is_title = printed.digits[0].isupper() and re.search(
            r"[a-z] \Z", text[max(0, printed.start - 2) : printed.start]
        )
        if (
            is_amount
            and not is_title
            and not _NO_AMOUNT.match(text, printed.end)
            and not text.endswith("fifty-", 0, printed.start)
        ):
            yield printed
