"""Read when each condition ran, and how the person rated it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..wesad.questionnaire import read_questionnaire
from .e4 import RESTORE, read_tags
from .manifest import BetweenTags, IntervalTable, LabelledSamples, WesadQuestionnaire, WholeRecording, identity
from .signals import LONGEST_BRIDGED_GAP, Recording
from .sources import Source
from .tables import Table

OVERLAP_TOLERANCE_S = 1e-3


@dataclass(frozen=True)
class Interval:
    condition: str
    start_s: float
    end_s: float
    origin: str
    line: int | None = None
    ratings: Mapping[str, float] = field(default_factory=dict)


class IntervalReader:
    """Reads a table that many people share only once."""

    def __init__(self) -> None:
        self._tables: dict[tuple[Path, tuple[str | None, ...]], Table] = {}

    def read(self, source: Source, recording: Recording) -> list[Interval]:
        """In time order and on the recording's own clock, with offsets and trimming applied."""
        intervals = sorted(self._as_written(source, recording), key=lambda interval: interval.start_s)
        _check(intervals)
        offset_s, trim_s = self._offset(source), source.group.trim_s
        ratings = {name: self._ratings(source, file, intervals) for name, file in source.group.ratings.items()}
        return [
            replace(
                interval,
                start_s=interval.start_s + offset_s + trim_s,
                end_s=interval.end_s + offset_s - trim_s,
                ratings={**interval.ratings, **{name: found[interval.condition] for name, found in ratings.items()}},
            )
            for interval in intervals
        ]

    def _as_written(self, source: Source, recording: Recording) -> Iterator[Interval]:
        match form := source.group.intervals:
            case IntervalTable():
                table = self._own_rows(source, form, form.start, form.end, *form.ratings)
                yield from _from_table(table, form, recording.start_s if form.clock == "recording" else 0)
            case LabelledSamples():
                table = self._own_rows(source, form, form.time)
                zero_s = recording.start_s if form.clock == "recording" or form.rate else 0
                yield from _from_samples(table, form, zero_s)
            case BetweenTags():
                tags = read_tags(source.path)
                if len(tags) != form.count:
                    raise InputError(source.path, f"has {len(tags)} tags, not {form.count}", RESTORE)
                for condition, (first, last) in form.between.items():
                    yield Interval(condition, tags[first - 1], tags[last - 1], str(source.path))
            case WesadQuestionnaire():
                file, zero_s = source.file(form.file), recording.start_s
                for name, found in read_questionnaire(file).conditions.items():
                    ratings = {"arousal": found.arousal, "valence": found.valence}
                    yield Interval(name, zero_s + found.start_s, zero_s + found.end_s, str(file), ratings=ratings)
            case WholeRecording():
                yield Interval(source.fill(form.condition), recording.start_s, recording.end_s, str(source.path))

    def _table(self, source: Source, template: str, *columns: str | None) -> Table:
        path = source.file(template)
        if "{" in template:
            return Table(path, columns, source.decimal)
        if (path, columns) not in self._tables:
            self._tables[path, columns] = Table(path, columns, source.decimal)
        return self._tables[path, columns]

    def _own_rows(self, source: Source, form: IntervalTable | LabelledSamples, *columns: str | None) -> Table:
        table = self._table(source, form.file, form.person, form.recording, form.condition, *columns)
        own = table.where(form.person, source.person).where(form.recording, source.path.stem)
        if not own.rows:
            remedy = "Add its rows, or list it under `damaged` in the manifest."
            raise InputError(table.path, f"has no row for {source.person}'s recording {source.name}", remedy)
        return own

    def _offset(self, source: Source) -> float:
        if not (form := source.group.offsets):
            return 0
        row = _only_row(self._table(source, form.file, form.person, form.seconds), form.person, source.person)
        return float(row.numbers(form.seconds, required=True)[0])

    def _ratings(self, source: Source, file: str, intervals: list[Interval]) -> dict[str, float]:
        conditions = sorted({interval.condition for interval in intervals})
        row = _only_row(self._table(source, file, *conditions), 0, source.person)
        return {condition: float(row.numbers(condition)[0]) for condition in conditions}


def _only_row(table: Table, column: str | int, person: str) -> Table:
    own = table.where(column, person)
    if len(own.rows) != 1:
        line = own.rows[-1].line if own.rows else None
        raise InputError(table.path, f"has {len(own.rows)} rows for {person}", "Give each person one row.", line)
    return own


def _from_table(table: Table, form: IntervalTable, zero_s: float) -> Iterator[Interval]:
    starts, ends = (zero_s + table.numbers(column, required=True) for column in (form.start, form.end))
    ratings = {name: table.numbers(name) for name in form.ratings}
    for row, condition in enumerate(table.names(form.condition)):
        own = {name: float(values[row]) for name, values in ratings.items()}
        yield Interval(condition, float(starts[row]), float(ends[row]), str(table.path), table.rows[row].line, own)


def _from_samples(table: Table, form: LabelledSamples, zero_s: float) -> Iterator[Interval]:
    """Each unbroken run of one label. An empty cell labels nothing."""
    labels = table.cells(form.condition)
    times = table.rising_seconds(form.time, form.time_unit) if form.time else np.arange(len(labels)) / (form.rate or 1)
    if len(times) < 2:
        raise table.error(0, "one labelled sample has no length", "Use `from: table` for one row an interval.")
    steps = np.diff(times)
    period = float(np.median(steps))
    identities = {label: identity(label) for label in set(labels)}
    same = np.array([identities[label] for label in labels])
    breaks = np.flatnonzero((same[1:] != same[:-1]) | (steps > LONGEST_BRIDGED_GAP * period)) + 1
    for first, stop in pairwise([0, *breaks.tolist(), len(labels)]):
        if labels[first]:
            end_s = min(times[stop - 1] + period, times[stop] if stop < len(times) else np.inf)
            start_s, line = float(zero_s + times[first]), table.rows[first].line
            yield Interval(labels[first], start_s, float(zero_s + end_s), str(table.path), line)


def _check(intervals: list[Interval]) -> None:
    for interval in intervals:
        if interval.end_s <= interval.start_s:
            problem = f"{interval.condition} does not end after it starts"
            raise InputError(interval.origin, problem, "Mend its times.", interval.line)
    for earlier, later in pairwise(intervals):
        if later.start_s < earlier.end_s - OVERLAP_TOLERANCE_S:
            problem = f"{later.condition} starts before {earlier.condition} ends"
            remedy = "Mend the times. If the table holds several people, name its `person` column in the manifest."
            raise InputError(later.origin, problem, remedy, later.line)
