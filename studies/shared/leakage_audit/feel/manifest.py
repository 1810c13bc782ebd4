"""The schema of a dataset's manifest: its recordings, people, labelled intervals and label mapping."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from ..delimited import fold
from .schema import Key, Schema

Text = Annotated[str, Field(min_length=1)]
Clock = Literal["recording", "absolute"]
"""Seconds since the recording began, or the clock of its own time stamps (Unix time for an E4)."""

QUADRANTS = "quadrants"
EVERY = "all"
"""The result's key for a mean over datasets or tasks, so none may have that name."""


def identity(name: str) -> str:
    """The form in which people and conditions are compared. Spreadsheets turn 02 into 2, 2.0 or 2,00."""
    whole, _, decimals = fold(name).replace(",", ".").partition(".")
    return str(int(whole)) if whole.isdecimal() and not decimals.strip("0") else fold(name)


class Timed(Schema):
    """Rows that come at a fixed `rate` a second, or have their times in a column."""

    file: Text
    rate: PositiveFloat | None = None
    time: Text | None = None
    time_unit: Literal["s", "ms"] = "s"

    @model_validator(mode="after")
    def _one_timing(self) -> Self:
        if (self.rate is None) == (self.time is None):
            raise ValueError("give either `rate` or `time`")
        return self


class SignalFile(Timed):
    column: Text | None = None
    """If not given, the file is one number a line with no header."""

    @model_validator(mode="after")
    def _time_needs_a_table(self) -> Self:
        if self.time and not self.column:
            raise ValueError("`time` needs `column` too")
        return self


class IntervalTable(Schema):
    source: Literal["table"] = Field(alias="from")
    file: Text
    person: Text | None = None
    recording: Text | None = None
    start: Text = "start"
    end: Text = "end"
    condition: Text = "condition"
    ratings: tuple[Text, ...] = ()
    clock: Clock = "recording"


class LabelledSamples(Timed):
    source: Literal["samples"] = Field(alias="from")
    person: Text | None = None
    recording: Text | None = None
    condition: Text = "condition"
    clock: Clock = "recording"


class BetweenTags(Schema):
    source: Literal["tags"] = Field(alias="from")
    count: PositiveInt
    between: dict[Text, tuple[PositiveInt, PositiveInt]]

    @model_validator(mode="after")
    def _tags_in_order(self) -> Self:
        for condition, (first, last) in self.between.items():
            if not first < last <= self.count:
                raise ValueError(f"{condition} needs two tags in rising order, from 1 to {self.count}")
        return self


class WesadQuestionnaire(Schema):
    source: Literal["wesad"] = Field(alias="from")
    file: Text


class WholeRecording(Schema):
    source: Literal["whole"] = Field(alias="from")
    condition: Text


class Offsets(Schema):
    file: Text
    person: Text = "person"
    seconds: Text = "seconds"


class Group(Schema):
    """People whose files are laid out alike. Paths may hold `{person}` and `{recording}`, and `pattern` a `*`."""

    people: Annotated[tuple[Text, ...], Field(min_length=1)]
    e4: Text | None = None
    eda: SignalFile | None = None
    ppg: SignalFile | None = None
    intervals: Annotated[
        IntervalTable | LabelledSamples | BetweenTags | WesadQuestionnaire | WholeRecording,
        Field(discriminator="source"),
    ]
    offsets: Offsets | None = None
    ratings: dict[Text, Text] = Field(default_factory=dict)
    """A rating's name, and a table of it with a row a person and a column a condition."""
    trim_s: NonNegativeFloat = 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (bool(self.e4), bool(self.eda), bool(self.ppg)) not in {(True, False, False), (False, True, True)}:
            raise ValueError("give either `e4`, or both `eda` and `ppg`")
        if isinstance(self.intervals, BetweenTags) and not self.e4:
            raise ValueError("only `e4` recordings have tags")
        if twice := [name for name, count in Counter(map(identity, self.people)).items() if count > 1]:
            raise ValueError(f"`people` lists {twice[0]} twice")
        return self

    @property
    def pattern(self) -> str:
        """The path by which a person's recordings are found."""
        return self.eda.file if self.eda else str(self.e4)


class LabelRule(Schema):
    """Two classes: by condition (`high` and `low`), or by a `rating` and one threshold."""

    high: tuple[Text, ...] = ()
    low: tuple[Text, ...] = ()
    skip: tuple[Text, ...] = ()
    rating: Text | None = None
    high_above: float | None = None
    low_above: float | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        thresholds = (self.high_above is not None) + (self.low_above is not None)
        by_condition = self.high and self.low and not self.rating and not thresholds
        by_rating = self.rating and thresholds == 1 and not self.high and not self.low
        if not by_condition and not by_rating:
            raise ValueError("give `high` and `low`, or a `rating` with one of `high_above` and `low_above`")
        listed = Counter(map(identity, self.high + self.low + self.skip))
        if twice := [name for name, count in listed.items() if count > 1]:
            raise ValueError(f"{twice[0]} is listed twice")
        return self


class Manifest(Schema):
    title: Text
    credit: Text
    folder: Text
    decimal: Literal[".", ","] = "."
    recordings: Annotated[tuple[Group, ...], Field(min_length=1)]
    damaged: dict[Text, Text] = Field(default_factory=dict)
    """A person or a recording's path, and why it is left out."""
    labels: Annotated[dict[Key, LabelRule], Field(min_length=1)]

    @model_validator(mode="after")
    def _no_reserved_task(self) -> Self:
        if reserved := self.labels.keys() & {QUADRANTS, EVERY}:
            raise ValueError(f"labels.{min(reserved)} is computed from the other labels; remove or rename it")
        return self

    @property
    def tasks(self) -> list[str]:
        return [*self.labels, QUADRANTS] if {"arousal", "valence"} <= self.labels.keys() else [*self.labels]
