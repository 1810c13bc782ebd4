"""Writing new values into a LaTeX paper, each as the source spelled the old one, and changing nothing else."""

import re
import unicodedata
from dataclasses import dataclass

from findings.base.problems import FindingsError, refusal
from findings.base.snapshot import Snapshot
from findings.evidence.printed import Printed, in_digits
from findings.manuscript.latex.files import MAX_FILE_BYTES, encoding_of, text_of
from findings.manuscript.latex.words import TexText
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.manuscript.text import Source

_SEPARATOR = r"\{[,.]\}|\{\\cdot\}|[,.·~\u2009\u202f\xa0]|\\,|\\thinspace(?:\{\}| ?)"
_DIGITS = re.compile(rf"(?:\d|{_SEPARATOR})+")
_POWER = re.compile(r"[-−+]?\d+(?=\}?\Z)|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+\Z")
_WRITTEN_POWER = re.compile(r"(?:[-−+]|--|\$-\$)? ?\d+|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
# What may hold a sign and nothing else, and so must go with it.
_AROUND_A_SIGN = (("$", "$"), ("\\(", "\\)"), ("\\ensuremath{", "}"))


@dataclass(frozen=True)
class _TexEdit:
    source: Source
    start: int
    end: int
    written: str


def can_rewrite(mention: Mention, new: str) -> bool:
    """Not if markup parts its digits, or its sign or exponent must change and is written apart from them."""
    return _edits(mention, new) is not None


def rewritten(snapshot: Snapshot, manuscript: Manuscript, changes: list[tuple[Mention, str]]) -> dict[str, bytes]:
    """The new bytes of each file that changes. Each change is a value as `mention.printed.restyle` prints it."""
    edits: dict[_TexEdit, None] = {}
    values: dict[tuple[Source, int, int], object] = {}
    for mention, new in changes:
        if (needed := _edits(mention, new)) is None:
            message = f"{mention.printed.text} is written in a way that cannot be changed to {new}"
            raise FindingsError(mention.range.problem("unsupported-markup", message, "Change it by hand."))
        # The uses of a macro share its digits, so they must agree on what those become.
        if (
            values.setdefault(
                mention.digits_range.in_source(), digits := in_digits(new, mention.printed.mark)[0].digits
            )
            != digits
        ):
            message = f"{mention.printed.text} is used in several places, which need different values"
            raise FindingsError(mention.range.problem("unsupported-markup", message, "Give each a macro of its own."))
        edits |= dict.fromkeys(needed)
    by_source = {source: [edit for edit in edits if edit.source is source] for source in manuscript.sources}
    return {source.shown: _edited(snapshot, source, made) for source, made in by_source.items() if made}


def _edited(snapshot: Snapshot, source: Source, edits: list[_TexEdit]) -> bytes:
    data = snapshot.read(source.shown, MAX_FILE_BYTES)
    if text_of(data, source.shown) != source.value:
        raise refusal(source.shown, "the file changed while it was being checked", "Run the command again.")
    text = data.decode(encoding := encoding_of(data))
    line_starts = [int(text.startswith("\ufeff")), *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        start, end = (
            line_starts[line - 1] + column - 1 for line, column in map(source.position, (edit.start, edit.end))
        )
        if start < done:
            problem = source.range(edit.start, edit.end).problem
            raise FindingsError(problem("unsupported-markup", "two changes meet in this number", "Change it by hand."))
        parts += [text[done:start], edit.written]
        done = end
    return "".join([*parts, text[done:]]).encode(encoding)


def _edits(mention: Mention, new: str) -> list[_TexEdit] | None:
    old, text, read = mention.printed, mention.passage.text, in_digits(new, mention.printed.mark)
    if len(read) != 1 or read[0].text != new or old.in_words or not isinstance(text, TexText):
        return None
    wanted = read[0]
    if (wanted.before, wanted.currency, wanted.after) != (old.before, old.currency, old.after):
        return None
    number = _WrittenNumber(mention, text)
    parts = [number.with_sign(wanted), number.with_digits(wanted), number.with_power(wanted)]
    return None if None in parts else [edit for part in parts for edit in part or ()]


def _size(power: str) -> int:
    return int(unicodedata.normalize("NFKC", power).replace("−", "-"))


class _WrittenNumber:
    """Each `with_` gives the edits that make one part as wanted, or None if that cannot be done."""

    def __init__(self, mention: Mention, text: TexText) -> None:
        self.old, self.text = mention.printed, text
        self.sign_at = mention.start + len(self.old.before)
        self.digits = mention.digits_range
        self.end = mention.end - len(self.old.after)

    def _place(self, start: int, end: int) -> tuple[Source, int, int] | None:
        """Where these characters are, if that is with the digits."""
        first, last = self.text.written_with(self.digits.start, self.sign_at, self.end)
        is_together = first <= start and end <= last and self.text.written_with(start, start, end) == (start, end)
        return self.text.range(start, end).in_source() if is_together else None

    def with_sign(self, wanted: Printed) -> list[_TexEdit] | None:
        if wanted.sign == self.old.sign:
            return []
        if not (place := self._place(self.sign_at, self.sign_at + (len(self.old.sign) or 1))):
            return None
        source, start, end = place
        if wanted.sign:
            # A macro may be used in maths and in text, and only a hyphen is allowed in both.
            is_bare = self.text.takes_hyphen_for_minus(self.sign_at) or self.text.is_from_a_macro(self.sign_at)
            if not self.old.sign and self.text.value[: self.sign_at].endswith(("-", "–", "−", "+")):
                return None if is_bare else [_TexEdit(source, start, start, "$-$")]
            return [_TexEdit(source, start, end if self.old.sign else start, "-" if is_bare else "$-$")]
        for opening, closing in _AROUND_A_SIGN:
            if source.value.endswith(opening, 0, start) and source.value.startswith(closing, end):
                return [_TexEdit(source, start - len(opening), end + len(closing), "")]
        return [_TexEdit(source, start, end, "")]

    def with_digits(self, wanted: Printed) -> list[_TexEdit] | None:
        if wanted.digits == self.old.digits:
            return []
        if not (place := self._place(self.digits.start, max(self.digits.end, self.digits.start + 1))):
            return None
        source, start, end = place
        if self.digits.start == self.digits.end:
            # A bare power of ten gains a factor.
            if source.value[start] in "eE":
                return [_TexEdit(source, start, start, wanted.digits)]
            times = r"\times" if self.text.takes_hyphen_for_minus(self.digits.start) else r"$\times$"
            return [_TexEdit(source, start, start, wanted.digits + times)]
        if not _DIGITS.fullmatch(written := source.value[start:end]):
            return None
        spellings = dict(zip(re.findall(r"\D", self.old.digits), re.findall(_SEPARATOR, written), strict=False))
        return [_TexEdit(source, start, end, "".join(spellings.get(shown, shown) for shown in wanted.digits))]

    def with_power(self, wanted: Printed) -> list[_TexEdit] | None:
        old, new = _POWER.search(self.old.exponent), _POWER.search(wanted.exponent)
        if not old or not new:
            return None if old or new else []
        power = new[0].replace("−", "-")
        if _size(power) == _size(old[0]):
            return []
        if not (place := self._place(self.digits.end + old.start(), self.digits.end + old.end())):
            return None
        source, start, end = place
        if source.value.startswith("$-$", start - 1):
            start, power = start - 1, power.replace("-", "$-$")
        if not _WRITTEN_POWER.fullmatch(source.value, start, end):
            return None
        needs_braces = len(power) > 1 and source.value[:start].rstrip().endswith("^")
        return [_TexEdit(source, start, end, f"{{{power}}}" if needs_braces else power)]
