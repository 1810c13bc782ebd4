"""CSV and TSV: text to rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from unicodedata import normalize

from findings.base.files import decode
from findings.base.problems import FindingsError, refusal
from findings.evidence.readers.cells import setting
from findings.evidence.readers.limits import MAX_RESULT_BYTES, check_size
from findings.evidence.readers.table import CellRow, Records, TableRows, is_comment
from findings.evidence.readers.values import quoted
from findings.record.reading import Layout, ReadAs

_SAMPLE_CHARACTERS = 1_000_000
_SAMPLE_LINES = 200
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_delimited(
    data: bytes, shown: str, read_as: ReadAs, layout: Layout | None, edition: int
) -> tuple[Records, Layout]:
    # One form for accents, or a filter on a label would skip the rows that spell it the other way.
    text = normalize("NFC", decode(data, shown))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise refusal(shown, "the file holds a NUL character", "Save it again as plain UTF-8 text.", line)
    separator = layout.separator if layout else read_as.separator
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        separator = separator or declared[1]
        text = text[declared.end() - 1 :]
    separator = _NAMED_SEPARATORS.get(separator, separator) if separator else _find_separator(text, shown, read_as)
    if len(separator) != 1 or separator in '"\r\n':
        raise refusal(shown, f"{quoted(separator)} cannot separate cells", "Give one character, or the word tab.")
    check_size(cells=text.count(separator) + text.count("\n"))
    # Unquoted decimal commas also make rows longer than their header, so with commas R's quotes must be there too.
    row_names = separator != "," or text.startswith('"')
    return TableRows(list(_rows(text, separator, shown)), shown, read_as, separator, row_names).records(layout, edition)


def _rows(text: str, separator: str, shown: str) -> Iterator[CellRow]:
    csv.field_size_limit(MAX_RESULT_BYTES)
    between = re.escape(separator)
    if '="' in text:  # Stata and others write ="…" to stop a spreadsheet from converting the cell
        text = re.sub(rf'(?<![^\n{between}])=(?="[^"\n]*"(?![^\n{between}]))', "", text)
    if '" ' in text:  # the strict reader, which notices an unclosed quote, allows no padding after a closed one
        text = re.sub(rf'(?<=") ++(?![^\n{between}])', "", text)
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield CellRow(line, stripped)
            line = reader.line_num + 1
    except csv.Error:
        hint = f'Close the quote, and write a quote inside a cell as "". Or {setting("separator", "CHARACTER")}.'
        raise refusal(shown, "a quoted cell does not end where it should", hint, line) from None


def _lines(text: str) -> Iterator[str]:
    """A part at a time, since a StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _SAMPLE_CHARACTERS) + 1 or len(text)
        yield from StringIO(text[start:end])
        start = end


def _find_separator(text: str, shown: str, read_as: ReadAs) -> str:
    """The separator that gives the most rows of one length."""
    first_line = read_as.header or 1
    sample = "\n".join(text[:_SAMPLE_CHARACTERS].split("\n")[: first_line + _SAMPLE_LINES])
    if shown.lower().endswith(".tsv") and "\t" in sample:
        return "\t"
    if re.match(r'"[^"\n]*" "', sample):  # the default of R's write.table
        return " "
    scores = {separator: _even_rows(sample, separator, first_line) for separator in ",;\t|"}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[best] and scores[best] == scores[second]:
        if best == "," and not re.search(r"(?<![0-9]),|,(?![0-9])", sample.strip().rpartition("\n")[2]):
            return second  # the commas in the data are all within numbers
        message = f"the cells could be separated by {quoted(best)} or by {quoted(second)}"
        raise refusal(shown, message, f"To say which, {setting('separator', repr(second))}.", 1)
    return best


def _even_rows(sample: str, separator: str, first_line: int) -> int:
    if separator not in sample:
        return 0
    lengths: Counter[int] = Counter()
    with suppress(FindingsError):  # the sample may end inside a quote, or this may be the wrong separator
        for row in _rows(sample, separator, ""):
            if row.line >= first_line and len(row.cells) > 1 and not is_comment(row):
                lengths[len(row.cells)] += 1
    return max(lengths.values(), default=0)
