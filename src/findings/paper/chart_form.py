"""A fenced `chart` block as its author writes it."""

from typing import Annotated, Any, Literal

from pydantic import AllowInfNan, Field

from findings.base.forms import Form, Several
from findings.record import plot

Limit = Annotated[float, AllowInfNan(False)]


class Marks(Form):
    """Where marks come from. A series takes what it leaves out from its panel, and a panel from the chart."""

    data: Any = None
    """An expression, a mapping of labels to expressions, or a list of rows."""
    label: str = ""
    value: str = ""
    x: str = ""
    low: str = ""
    high: str = ""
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
    at: str = Field(alias="from")
    to: str
    label: str = ""
    axis: Literal["value", "x"] = "value"


class StepForm(Form):
    kind: plot.StepKind
    title: str
    text: str = ""


class ChartForm(PanelForm):
    id: str = ""
    form: plot.Form
    takeaway: str = ""
    alt: str = ""
    claims: Several[str] = []
    panels: list[PanelForm] = []
    steps: list[StepForm] = []
    of_plans: Literal["verdicts"] | None = Field(None, alias="from")
    plan: str = ""
    labels: dict[str, str] = {}
    like: str = ""
    axis: AxisForm = Field(default_factory=AxisForm)
    x_axis: AxisForm = Field(default_factory=AxisForm)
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
