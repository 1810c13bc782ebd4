"""What a chart shows, as plain numbers and words that are ready to draw."""

from dataclasses import field
from typing import Literal

from findings.base.deferred import dataclass

Form = Literal["bars", "interval", "band", "dumbbell", "line", "scatter", "matrix", "rules", "flow"]
MOST_NAMED_POINTS = 80
"""In a line or scatter chart."""
MOST_COLUMNS = 3
StepKind = Literal["data", "measure", "control", "planted", "rule", "verdict"]


@dataclass
class Point:
    label: str = ""
    """The row of a bar, interval, band, dumbbell, matrix or rule; the name of a scatter or line point."""
    value: float | None = None
    """None where the result is missing."""
    text: str = ""
    """The value as it is printed beside its mark."""
    x: float | None = None
    low: float | None = None
    high: float | None = None
    """With `low`: whiskers, or in a band the control's range."""
    group: str = ""
    note: str = ""
    bar: float | None = None
    """In a rules chart, what the value had to reach."""
    relation: str = ""
    """In a rules chart, how the value must stand to the bar: <, <=, >, >=, == or !=."""
    state: str = ""
    """In a rules chart: passed, failed or untestable; or that of a verdict which compares nothing."""
    mean: float | None = None
    """In a band, the control's mean."""


@dataclass
class Series:
    """One colour of marks; in a matrix, one column."""

    name: str
    points: list[Point]


@dataclass
class Panel:
    title: str
    series: list[Series]


@dataclass
class Axis:
    label: str = ""
    low: float | None = None
    high: float | None = None
    log: bool = False
    percent: bool = False
    """Ticks show 100 times the value, with a percent sign."""
    decimal_comma: bool = False


@dataclass
class Guide:
    """A reference line, or a shaded region when it has an end."""

    at: float
    end: float | None = None
    label: str = ""
    axis: Literal["value", "x"] = "value"


@dataclass
class Step:
    kind: StepKind
    title: str
    text: str = ""
    follows: bool = False
    """It comes after the step before it, though that is of its own kind."""
    verdict: str = ""
    """As plan.rule, where the state was read from a plan."""
    state: str = ""
    """That verdict's state. With no verdict it is the author's word, and can only be failed."""


@dataclass
class Plot:
    form: Form
    panels: list[Panel] = field(default_factory=list)
    axis: Axis = field(default_factory=Axis)
    """The axis of the values: vertical in a line or scatter chart, the colour scale of a matrix, else horizontal."""
    x_axis: Axis = field(default_factory=Axis)
    guides: list[Guide] = field(default_factory=list)
    diagonal: str | None = None
    """The label of the line y = x, where one is drawn."""
    steps: list[Step] = field(default_factory=list)
    columns: int = 1
    """How many panels stand side by side, where there is room."""

    @property
    def has_x(self) -> bool:
        return self.form in ("line", "scatter")

    def guide_values(self, axis: str) -> list[float]:
        return [end for guide in self.guides if guide.axis == axis for end in (guide.at, guide.end) if end is not None]
