"""Read SX_quest.csv: when each condition ran, and what the person reported after it."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from ..delimited import Row, fold, read_rows
from ..errors import InputError
from ..files import File, read_text

CONDITIONS = {
    "base": "baseline",
    "tsst": "stress",
    "fun": "amusement",
    "medi1": "meditation 1",
    "medi2": "meditation 2",
}
REVERSED_STAI_ITEMS = (0, 3, 5)  # at ease, relaxed, pleasant
CLOCK = re.compile(r"(\d+)(?:[.,](\d{1,2})|:(\d\d))?")
RESTORE = "Restore the file from the WESAD download."


@dataclass(frozen=True)
class Condition:
    """Times are seconds from the start of the chest recording. An item left unanswered is NaN."""

    name: str
    start_s: int
    end_s: int
    stai_items: tuple[float, ...]
    valence: float
    arousal: float

    @property
    def stai(self) -> float:
        """State anxiety, from 6 to 24."""
        return sum(5 - value if item in REVERSED_STAI_ITEMS else value for item, value in enumerate(self.stai_items))


@dataclass(frozen=True)
class Questionnaire:
    person: str
    conditions: dict[str, Condition]
    """baseline, stress, amusement, meditation 1 and meditation 2, in the file's order."""

    @property
    def stai_rise(self) -> float:
        return self.conditions["stress"].stai - self.conditions["baseline"].stai


def read_questionnaire(file: File) -> Questionnaire:
    sheet = _Sheet(file)
    (subject,), (order,), (starts,), (ends,) = (sheet.rows(tag, 1) for tag in ("Subj", "ORDER", "START", "END"))
    if not subject.cells:
        raise InputError(file, "the Subj row names nobody", RESTORE, subject.line)
    # The reading blocks that follow the five conditions have no answers, and are passed over.
    names = [CONDITIONS.get(fold(cell).replace(" ", ""), "") for cell in order.cells[: len(CONDITIONS)]]
    if sorted(names) != sorted(CONDITIONS.values()):
        problem = "ORDER does not begin with Base, TSST, Fun, Medi 1 and Medi 2, in any order"
        raise InputError(file, problem, RESTORE, order.line)
    stai = [sheet.answers(row, items=6, highest=4) for row in sheet.rows("STAI", len(names))]
    affect = [sheet.answers(row, items=2, highest=9) for row in sheet.rows("DIM", len(names))]
    conditions = [
        Condition(name, sheet.seconds(starts, place), sheet.seconds(ends, place), stai[place], *affect[place])
        for place, name in enumerate(names)
    ]
    for condition in conditions:
        if condition.end_s <= condition.start_s:
            raise InputError(file, f"{condition.name} does not end after it starts", RESTORE, ends.line)
    for earlier, later in pairwise(sorted(conditions, key=lambda condition: condition.start_s)):
        if later.start_s < earlier.end_s:
            raise InputError(file, f"{later.name} starts before {earlier.name} ends", RESTORE, starts.line)
    return Questionnaire(subject.cells[0].upper(), {condition.name: condition for condition in conditions})


def _tag(cell: str) -> str:
    return fold(cell.strip("#: "))


class _Sheet:
    """The file's rows by their tag, without the tag and the padding."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.tagged: dict[str, list[Row]] = {}
        for line, cells in read_rows(read_text(file), file, lambda cells: _tag(cells[0]) == "subj"):
            while not cells[-1]:
                cells.pop()
            self.tagged.setdefault(_tag(cells[0]), []).append(Row(line, cells[1:]))

    def rows(self, tag: str, expected: int) -> list[Row]:
        rows = self.tagged.get(fold(tag), [])
        if len(rows) != expected:
            problem = f"{len(rows)} rows begin with '# {tag}', where a WESAD questionnaire has {expected}"
            raise InputError(self.file, problem, RESTORE, rows[-1].line if rows else None)
        return rows

    def seconds(self, row: Row, place: int) -> int:
        """Times are minutes.seconds with trailing zeros dropped: 50.3 is 50:30, not 50:03 or 50.3 minutes."""
        cell = row.cells[place] if place < len(row.cells) else ""
        if clock := CLOCK.fullmatch(cell):
            seconds = int((clock[2] or clock[3] or "").ljust(2, "0"))
            if seconds < 60:
                return 60 * int(clock[1]) + seconds
        problem = f"time {place + 1} is {cell!r}, not minutes.seconds such as 7.08"
        raise InputError(self.file, problem, RESTORE, row.line)

    def answers(self, row: Row, items: int, highest: int) -> tuple[float, ...]:
        if len(row.cells) != items:
            raise InputError(self.file, f"this row has {len(row.cells)} answers, not {items}", RESTORE, row.line)
        allowed = {str(value): float(value) for value in range(1, highest + 1)} | {"nan": math.nan, "": math.nan}
        spelled = [re.sub(r"[.,]0+$", "", fold(cell)) for cell in row.cells]
        for cell in spelled:
            if cell not in allowed:
                raise InputError(self.file, f"the answer {cell!r} is not from 1 to {highest}", RESTORE, row.line)
        return tuple(allowed[cell] for cell in spelled)
