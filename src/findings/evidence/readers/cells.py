"""What the cells of a table mean: numbers, missing values, truth values or text."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, MistakeError, refusal
from findings.evidence.readers.long_values import Column, Converted, values_in
from findings.evidence.readers.values import exact_decimal, number, quoted
from findings.record.reading import ColumnType, DecimalMark

_MISSING = (
    *("", ".", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>", "NULL", "null", "NaT", "\\N"),
    *("#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
_CONSTANTS: dict[str, Any] = {
    **dict.fromkeys(_MISSING),
    **dict.fromkeys(("TRUE", "True", "true"), True),
    **dict.fromkeys(("FALSE", "False", "false"), False),
}
# These are also ordinary labels ("none", "Nan", "-"), so they count only in a column that is not of words.
_AMONG_NUMBERS: dict[str, Any] = {
    **dict.fromkeys(("none", "missing", "-", "--", "–", "—", "?", "..", "(.)")),
    **dict.fromkeys(("nan", "-nan"), Decimal("NaN")),
    **dict.fromkeys(("inf", "+inf", "infinity", "+infinity", "∞"), Decimal("Infinity")),
    **dict.fromkeys(("-inf", "−inf", "-infinity", "-∞", "−∞"), Decimal("-Infinity")),
}
_TO_ASCII = str.maketrans("−–‐‑－＋．，％０１２３４５６７８９\u00a0\u202f\u2009’", "-----+.,%0123456789   '")
_DECORATED = lazy(r"([+-]?)([0-9.,][0-9.,' ]*+)([eE][+-]?[0-9]++)? ?(%?)\**+")
_BRACKETED = lazy(r"\((.+)\)\**|\[([^,]+)\]\**")
_DIGITS = {
    "point": lazy(r"(?:[0-9]++|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})++)(?:\.[0-9]*+)?|\.[0-9]++"),
    "comma": lazy(r"(?:[0-9]++|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})++)(?:,[0-9]++)?|,[0-9]++"),
}
_UNGROUP = {"point": str.maketrans("", "", ",' "), "comma": str.maketrans(",", ".", ".' ")}
_PLAIN = lazy(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++(?:[eE][+-]?[0-9]++)?|[eE][+-][0-9]++)?")
# The same, within sizes that no limit refuses.
_PLAIN_LINES = lazy(
    r"(?:-?(?:0|[1-9][0-9]{0,400}+)(?:\.[0-9]{1,400}+(?:[eE][+-]?[0-9]{1,4}+)?|[eE][+-][0-9]{1,4}+)?\n)++"
)
_PADDED = lazy(r"0[0-9]+")
_LIKE_A_HASH = lazy(r"[0-9]+[eE][0-9]+")

_TYPES: dict[type, ColumnType] = {int: "number", Decimal: "number", str: "text", bool: "truth"}

Sign = tuple[Sequence[Any], str]
"""A column, and a cell of it that says something about the decimal mark."""


def setting(name: str, value: object) -> str:
    return f"pass --{name} {value} to adopt, or put `{name}: {value}` in the plan's output"


def is_number(cell: Any) -> bool:
    """Whether a cell is evidence of data. A percentage is not: R names its quantile columns 2.5% and 97.5%."""
    if not isinstance(cell, str):
        return not isinstance(cell, bool)
    return not cell.endswith("%") and bool(_PLAIN.fullmatch(cell) or _readings(cell))


def is_word(cell: Any) -> bool:
    return (
        isinstance(cell, str) and cell not in _CONSTANTS and cell.lower() not in _AMONG_NUMBERS and not _readings(cell)
    )


def type_of(values: Column) -> ColumnType:
    if isinstance(values, Converted):
        return "number"
    kinds = {_TYPES.get(kind, "mixed") for kind in set(map(type, values)) - {type(None)}}
    return "mixed" if len(kinds) > 1 else kinds.pop() if kinds else "empty"


def _readings(cell: str, regression: bool = False) -> dict[str, str]:
    """The number that a cell spells with a decimal point, and with a decimal comma, where it spells one."""
    if regression and (inside := _BRACKETED.fullmatch(cell)):
        cell = inside[1] or inside[2]
    parts = _DECORATED.fullmatch(cell if cell.isascii() else cell.translate(_TO_ASCII))
    if not parts:
        return {}
    sign, digits, exponent, percent = parts.groups("")
    digits = digits.rstrip()
    return {
        mark: sign + digits.translate(_UNGROUP[mark]) + exponent + percent
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits)
    }


def _value(spelled: str) -> int | Decimal:
    if not spelled.endswith("%"):
        return number(spelled)
    sign, digits, exponent = Decimal(number(spelled[:-1])).as_tuple()
    return Decimal((sign, digits, int(exponent) - 2))


def _are_plain_numbers(column: Sequence[Any]) -> bool:
    """The usual column, told in one pass."""
    with suppress(TypeError):  # a workbook's cell may be typed already
        return bool(_PLAIN_LINES.fullmatch(lines := "\n".join(column) + "\n")) and lines.count("\n") == len(column)
    return False


def _numbers(cells: Sequence[str]) -> list[int | Decimal]:
    return [exact_decimal(cell) if "." in cell else number(cell) for cell in cells]


@dataclass
class Columns:
    columns: list[Sequence[Any]]
    lines: list[int]
    shown: str
    regression: bool
    """Here (0.052) is a statistic. Elsewhere it may be an accountant's negative, and stays text."""

    def decimal_marks(self, decimal: DecimalMark | None, separator: str | None) -> list[DecimalMark]:
        texts = ("".join([cell for cell in column if type(cell) is str]) for column in self.columns)
        has_commas = any("," in text or "，" in text for text in texts)
        if decimal == "point" or not (decimal or has_commas or separator == ";"):
            return ["point"] * len(self.columns)
        signs = [self._signs(column) for column in self.columns]
        mark = decimal or self._decimal_mark(signs, separator)
        # A spreadsheet leaves a column of points as it was pasted.
        return ["point" if "point" in found and "comma" not in found else mark for found in signs]

    def values(self, marks: list[DecimalMark]) -> list[Column]:
        return [self._typed(column, mark) for column, mark in zip(self.columns, marks, strict=True)]

    def values_as(self, marks: list[DecimalMark], types: list[ColumnType]) -> list[Column]:
        """What was text stays text, whatever more this release could make of it."""
        values = self.values(marks) if len(marks) == len(self.columns) else []
        for place, (typed, cells, kind) in enumerate(zip(values, self.columns, types, strict=False)):
            if kind == "text":
                pairs = zip(values_in(typed), cells, strict=True)
                values[place] = [cell if value is not None else None for value, cell in pairs]
        if not values or list(map(type_of, values)) != types:
            message = "this release does not find the columns that were recorded for this file"
            raise refusal(self.shown, message, "Use the release that recorded it.", code="cannot-check")
        return values

    def _decimal_mark(self, signs: list[dict[str, Sign]], separator: str | None) -> DecimalMark:
        """Go by the cells that can be read in only one way, and refuse if they leave any other in doubt."""
        first = {kind: place for found in reversed(signs) for kind, place in found.items()}
        if "comma" in first:
            # Between commas, a quoted "64,32" in a column of its own is a list, if other columns use points.
            lists = separator == "," and "point" in first and not any("comma" in s and len(s) > 1 for s in signs)
            if lists and "1,234" not in first:
                return "point"
            mixed = any("point" in found and ("comma" in found or "1,234" in found) for found in signs)
            if separator == "," or mixed or ("point" in first and separator != ";"):
                raise self._doubt(first["comma"], "may hold a decimal comma, or be text")
            for found in signs:
                if "1.234" in found and "point" not in found:
                    raise self._doubt(found["1.234"], "may hold a decimal point, or thousands among decimal commas")
            return "comma"
        if "point" not in first:
            if "1,234" in first:
                raise self._doubt(first["1,234"], "may hold a decimal comma, or a comma between thousands")
            if "1.234" in first and separator == ";":
                raise self._doubt(first["1.234"], "may hold a decimal point, or a point between thousands")
        return "point"

    def _signs(self, column: Sequence[Any]) -> dict[str, Sign]:
        """The first cell of each kind: only a point, only a comma, or either, like 1,234 and 1.234."""
        signs: dict[str, Sign] = {}
        for cell in dict.fromkeys(column):
            if not isinstance(cell, str) or cell.isdigit():
                continue
            readings = _readings(cell, self.regression)
            if len(set(readings.values())) == 2:
                signs.setdefault("1.234" if "." in readings["point"] else "1,234", (column, cell))
            elif len(readings) == 1 and "." in next(iter(readings.values())):
                signs.setdefault(next(iter(readings)), (column, cell))
        return signs

    def _doubt(self, sign: Sign, why: str) -> FindingsError:
        column, cell = sign
        hint = f"If one and a half is written 1,5 here, {setting('decimal', 'comma')}; if 1.5, use point."
        return refusal(self.shown, f"{quoted(cell)} {why}", hint, self.lines[column.index(cell)])

    def _typed(self, column: Sequence[Any], mark: str) -> Column:
        if mark == "point" and _are_plain_numbers(column):
            return Converted(column, _numbers)
        meanings: dict[str, Any] = {}
        spellings: dict[str, str] = {}
        words: list[str] = []
        has_identifiers = False
        for cell in dict.fromkeys(column):
            if not isinstance(cell, str):
                continue
            if mark == "point" and _PLAIN.fullmatch(cell):
                spellings[cell] = cell
            elif cell in _CONSTANTS:
                meanings[cell] = _CONSTANTS[cell]
            elif spelled := _readings(cell, self.regression).get(mark):
                spellings[cell] = spelled
                has_identifiers = has_identifiers or bool(_PADDED.fullmatch(cell))
            else:
                words.append(cell)
        special = {word: _AMONG_NUMBERS[word.lower()] for word in words if word.lower() in _AMONG_NUMBERS}
        has_words = len(special) < len(words)
        if spellings or not has_words:
            meanings |= special
        for cell, spelled in spellings.items():
            if (has_identifiers and cell.isdigit()) or (has_words and _LIKE_A_HASH.fullmatch(cell)):
                continue
            try:
                meanings[cell] = _value(spelled)
            except MistakeError as mistake:
                raise refusal(self.shown, mistake.message, mistake.hint, self.lines[column.index(cell)]) from None
        return list(map(meanings.get, column, column))
