"""Reference lists and numbered citations that were typed as plain text, marked as the names that they are."""

import re

from findings.manuscript.model import Grid, Listed, Manuscript, Passage, Prose, SectionTitle
from findings.manuscript.plain.marking import mark_as_name
from findings.record.words import REFERENCES_TITLE

REFERENCES = re.compile(REFERENCES_TITLE, re.IGNORECASE)
CAPTION = re.compile(
    r"(?i:(?:supplementa(?:ry|l)|extended data|appendix|online)\s)?(?i:e?(?:(?P<table>table|tab\.)|figure|fig\.?))\s?"
    r"(?:[A-Z]\.?)?(?:\d+(?:\.\d+)?[a-zA-Z]?|[IVX]+)(?:\s*[.:|—–-](?!\d)|\s+(?=[A-Z])|$)"
)
_ENTRY = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b|\bdoi\b|https?://|\bin press\b|^\[?\d{1,3}[].]\s", re.IGNORECASE)
_LISTED = r"[1-9]\d{0,2}(?:(?:[,;]\s?|\s?[-–−]{1,2}\s?)[1-9]\d{0,2}){0,40}"
_IN_BRACKETS = re.compile(rf"\[{_LISTED}\]")
_IN_PARENTHESES = re.compile(rf"(?<=\s)\({_LISTED}\)")
_BEFORE_AN_INTERVAL = re.compile(
    r"(?:[=∈]|\b(?:CIs?|IQR|SD|range[sd]?|intervals?|scale|between|within|from|of|in|to|was|were|is|are))[\s:,]*\Z"
)
_ESTIMATE = re.compile(r"(?<![\w.-])(\d{1,9}(?:\.\d+)?)\s?(?:%|[a-z]+)?\s?\Z")


def mark_citations(manuscript: Manuscript) -> None:
    entries = _reference_list(manuscript)
    for entry in entries:
        mark_as_name(entry)
    listed = set(entries)
    passages = [passage for passage in manuscript.passages() if passage not in listed]
    cited = _cited(passages, _IN_BRACKETS)
    # "(12)" is more often a count, unless the paper cites most of its references in that way.
    rivals = [found for found in _cited(passages, _IN_PARENTHESES) if max(found[2]) <= len(entries)]
    if len(_numbers_of(rivals)) > max(len(entries) / 2, len(_numbers_of(cited))):
        cited = rivals
    for passage, match, _ in cited:
        mark_as_name(passage, *match.span())


def _reference_list(manuscript: Manuscript) -> list[Passage]:
    """Tables and legends often follow it without a heading of their own."""
    entries, is_inside = list[Passage](), False
    for block in manuscript.blocks:
        if isinstance(block, SectionTitle):
            is_inside = bool(REFERENCES.fullmatch(block.passage.section))
        elif isinstance(block, Grid) or (isinstance(block, Prose) and CAPTION.match(block.passage.text.value)):
            is_inside = False
        elif is_inside:
            passages = Manuscript([], [block]).passages()
            entries += [each for each in passages if isinstance(block, Listed) or _ENTRY.search(each.text.value)]
    return entries


Cited = list[tuple[Passage, re.Match[str], list[int]]]


def _cited(passages: list[Passage], pattern: re.Pattern[str]) -> Cited:
    found = []
    for passage in passages:
        for match in pattern.finditer(passage.text.value):
            numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
            before = passage.text.value[max(0, match.start() - 30) : match.start()]
            # In a table, a citation follows the name of what is cited.
            is_placed = not passage.headings or re.search(r"[^\W\d]\w*[.)]?\s?\Z", before)
            if is_placed and not _is_quantity(numbers, before, match[0]):
                found.append((passage, match, numbers))
    return found


def _is_quantity(numbers: list[int], before: str, written: str) -> bool:
    """As in "56 [47, 68]", "in the range [1, 5]" and "40% (12)"."""
    estimate = _ESTIMATE.search(before)
    if len(numbers) == 2:
        return bool(_BEFORE_AN_INTERVAL.search(before) or (estimate and numbers[0] <= float(estimate[1]) <= numbers[1]))
    return len(numbers) == 1 and written.startswith("(") and bool(re.search(r"\b\d{1,3}%?\s\Z", before) and estimate)


def _numbers_of(cited: Cited) -> set[int]:
    numbers = {number for _, _, listed in cited for number in listed}
    spans = (span for _, match, _ in cited for span in re.findall(r"(\d+)\s?[-–−]+\s?(\d+)", match[0]))
    return numbers.union(*(range(int(first), int(last)) for first, last in spans if int(last) - int(first) < 15))
