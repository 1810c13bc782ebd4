"""A fenced `chart` block as its author writes it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from findings.base.forms import Form, Key, Several
from findings.base.schemas import Constrained
from findings.base.yaml import KeyPath
from findings.record import plot

Limit = Annotated[float, Constrained(allow_inf_nan=False)]


class Marks(Form):
    """Where marks come from. A series takes what it leaves out from its panel, and a panel from the chart."""

    data: Any = None
    """An expression, a mapping of labels to expressions, or a list of rows."""
    label: str = ""
    value: str = ""
    x: str = ""
    low: str = ""
    high: str = ""
    mean: str = ""
    group: str = ""
    by: str = ""
    note: str = ""


class SeriesForm(Marks):
    name: str = ""


class PanelForm(Marks):
    title: str = ""
    series: list[SeriesForm] = []


class AxisForm(Form):
    label: str = ""
    min: Limit | None = None
    max: Limit | None = None
    log: bool = False
    percent: bool = False

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"label": data} if isinstance(data, str) else data


class LineForm(Form):
    at: str
    label: str = ""
    axis: Literal["value", "x"] = "value"


class RegionForm(Form):
    at: Annotated[str, Key("from")]
    to: str
    label: str = ""
    axis: Literal["value", "x"] = "value"


class StepForm(Form):
    kind: plot.StepKind
    title: str
    text: str = ""
    follows: bool = False
    verdict: str = ""
    failed: bool = False


class ChartForm(PanelForm):
    id: str = ""
    form: plot.Form
    takeaway: str = ""
    alt: str = ""
    claims: Several[str] = []
    panels: list[PanelForm] = []
    columns: Annotated[int, Constrained(ge=1, le=plot.MOST_COLUMNS)] = 1
    steps: list[StepForm] = []
    of_plans: Annotated[Literal["verdicts"] | None, Key("from")] = None
    plan: str = ""
    labels: dict[str, str] = {}
    like: str = ""
    axis: AxisForm = AxisForm()
    x_axis: AxisForm = AxisForm()
    lines: Several[LineForm] = []
    regions: Several[RegionForm] = []
    diagonal: str | None = None

    n: str = ""
    units: str = ""
    interval: str = ""
    baseline: str = ""
    set_in_advance: str = ""
    planted: str = ""
    ruled_out: str = ""


NOTES = {
    "n": "n",
    "units": "Units",
    "interval": "Interval",
    "baseline": "Baseline",
    "set_in_advance": "Set in advance",
    "planted": "Planted check",
    "ruled_out": "Ruled out",
}

_CELLS = {"data", "label", "value", "group", "by", "note", "series", "panels", "columns", "labels", "like", "axis"}
_ROWS = _CELLS | {"low", "high", "lines", "regions"}
_POINTS = _ROWS | {"x", "x_axis", "diagonal"}
_DRAWN: dict[plot.Form, set[str]] = {
    "bars": _ROWS,
    "interval": _ROWS,
    "band": _ROWS | {"mean"},
    "dumbbell": _ROWS,
    "line": _POINTS,
    "scatter": _POINTS,
    "matrix": _CELLS,
    "rules": {"from", "plan", "like", "axis"},
    "flow": {"steps"},
}


def draws(form: plot.Form, key: str) -> bool:
    # A line or scatter chart lists a point's group in its data, but does not draw it.
    return key in _DRAWN[form] and not (key == "group" and "x" in _DRAWN[form])


def unused_keys(form: plot.Form, written: dict[str, Any], path: KeyPath = ()) -> Iterator[KeyPath]:
    """The keys of a chart that belong only to other forms."""
    unused = set().union(*_DRAWN.values()) - _DRAWN[form]
    for key, value in written.items():
        if key in unused:
            yield (*path, key)
        elif key in ("panels", "series") and isinstance(value, list):
            for at, inner in enumerate(value):
                yield from unused_keys(form, inner or {}, (*path, key, at))
