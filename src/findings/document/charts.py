"""A fenced `chart` block to a plot, its data table and its checked text."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from findings.base.forms import validate
from findings.base.problems import MistakeError, suggest
from findings.base.yaml import KeyPath
from findings.checks.rules.no_evidence import require_evidence
from findings.document import plan_tables
from findings.document.cells import Cells, style
from findings.document.chart_data import Datum, MarkReader
from findings.document.chart_digits import Digits
from findings.document.chart_form import (
    NOTES,
    AxisForm,
    ChartForm,
    LineForm,
    PanelForm,
    RegionForm,
    SeriesForm,
    StepForm,
    draws,
    unused_keys,
)
from findings.document.chart_table import DataTable, described
from findings.document.draft import Draft
from findings.document.rows import Derived
from findings.evidence.expressions import evaluate
from findings.evidence.functions import number
from findings.evidence.printed import Printed
from findings.evidence.values import Value, spell
from findings.manuscript.yaml_text import Yaml
from findings.record import nodes, plot
from findings.record.document import Comparison
from findings.record.nodes import Inlines, plain
from findings.record.statements import Measure, Statement

MAX_ROWS = 200
MAX_SERIES = 8

Drawn = list[tuple[Inlines, list[tuple[Inlines, list[Datum]]]]]
"""Panels with their titles, each holding series with their names."""


def chart(draft: Draft, yaml: Yaml) -> nodes.Chart:
    return _ChartBuilder(validate(ChartForm, yaml.loaded), draft, yaml).build()


class _ChartBuilder:
    def __init__(self, form: ChartForm, draft: Draft, yaml: Yaml) -> None:
        self.form = form
        self.draft = draft
        self.cells = Cells(draft, yaml, form.labels)
        self.labels: list[Inlines] = []
        self.axes: dict[str, Inlines] = {}
        self.has_x = draws(form.form, "x")

    def build(self) -> nodes.Chart:
        form, text = self.form, self.cells.text
        for path in unused_keys(form.form, self.cells.yaml.loaded.data):
            with self.cells.at(*path):
                raise MistakeError(f"a {form.form} chart does not draw `{path[-1]}`", "Delete it, or change the form.")
        title, takeaway = text(form.title, "title"), text(form.takeaway, "takeaway")
        drawing = plot.Plot(form.form, axis=self._axis(form.axis, "axis"), x_axis=self._axis(form.x_axis, "x_axis"))
        if form.columns > max(len(form.panels), 1):
            with self.cells.at("columns"):
                raise MistakeError(f"{form.columns} columns need as many panels", "Add `panels`, or delete `columns`.")
        drawing.columns = form.columns
        drawing.guides = [self._guide(line, "lines", at) for at, line in enumerate(form.lines)]
        drawing.guides += [self._guide(region, "regions", at) for at, region in enumerate(form.regions)]
        data = {"flow": self._flow, "rules": self._rules}.get(form.form, self._marks)(drawing)
        data.sources = sorted(self.cells.sources)
        if form.diagonal not in (None, "false"):
            drawing.diagonal = "" if form.diagonal == "true" else self._label(form.diagonal or "", "diagonal")
        notes = [nodes.Fact(label, text(getattr(form, key), key)) for key, label in NOTES.items() if getattr(form, key)]
        for claim in form.claims:
            self.draft.repeats.append((nodes.Claim(claim, []), self.cells.yaml.range("claims")))
        alt = plain(text(form.alt, "alt")) or described(form.form, title, data)
        return nodes.Chart(title, takeaway, drawing, data, nodes.Facts(notes), alt, form.claims, self.labels)

    def _label(self, markdown: str, *path: str | int) -> str:
        self.labels.append(self.cells.text(markdown, *path))
        return plain(self.labels[-1])

    def _axis(self, axis: AxisForm, key: str) -> plot.Axis:
        with self.cells.at(key):
            ends = [end for end in (axis.min, axis.max) if end is not None]
            if ends != sorted(set(ends)) or (axis.log and any(end <= 0 for end in ends)):
                raise MistakeError("this axis has no room", "Keep min below max, and both above zero on a log axis.")
        label = self._label(axis.label, key, "label")
        self.axes["x" if key == "x_axis" else "value"] = _heading(self.labels[-1])
        return plot.Axis(
            label, axis.min, axis.max, axis.log, axis.percent, self.draft.grounds.conventions.decimal_comma
        )

    def _position(self, value: Value, expression: str, axis: AxisForm) -> float | None:
        if (size := number(value)) is None:
            return None
        position, name = float(size) if -1e300 < size < 1e300 else math.inf, value.path or expression
        if not math.isfinite(position) or (axis.log and position <= 0):
            raise MistakeError(f"{name} is {spell(size)}, which this axis cannot show", "Filter it out, and say so.")
        if (axis.min is not None and position < axis.min) or (axis.max is not None and position > axis.max):
            raise MistakeError(
                f"{name} is {spell(size)}, outside the axis", "Widen the axis, so that nothing is hidden."
            )
        return position

    def _guide(self, guide: LineForm | RegionForm, *path: str | int) -> plot.Guide:
        axis, ends = self.form.x_axis if guide.axis == "x" else self.form.axis, list[Statement]()
        with self.cells.at(*path):
            if guide.axis == "x" and not self.has_x:
                raise MistakeError(f"a {self.form.form} chart has only the axis of its values", "Delete `axis: x`.")
            for expression in [guide.at, *([guide.to] if isinstance(guide, RegionForm) else [])]:
                value = evaluate(expression, self.draft.roots)
                self.cells.sources |= value.sources
                if value.data != 0 and not self.draft.grounds.given.has(value.data):
                    require_evidence(value, expression)
                if self._position(value, expression, axis) is None:
                    raise MistakeError(f"{expression} is null", "Leave this guide out.")
                ends.append(
                    replace(Derived(Value(number(value), value.sources), expression).statement(""), kind="guide")
                )
        label = self._label(guide.label, *path, "label")
        ends.sort(key=lambda end: float(end.value))
        drawn = plot.Guide(float(ends[0].value), float(ends[1].value) if ends[1:] else None, label, guide.axis)
        return self.draft.stating(drawn, *ends)

    def _flow(self, drawing: plot.Plot) -> nodes.Table:
        if not self.form.steps:
            raise MistakeError("a flow diagram needs steps", "Add `steps:`, each with a kind, a title and a text.")
        table = nodes.Table([["Kind"], ["Step"], ["Detail"]], [], ["left"] * 3)
        for at, step in enumerate(self.form.steps):
            title, text = (self.cells.text(getattr(step, key), "steps", at, key) for key in ("title", "text"))
            with self.cells.at("steps", at):
                verdict, state = self._state(step)
            drawing.steps.append(plot.Step(step.kind, plain(title), plain(text), step.follows, verdict, state))
            about = (step.kind, "after the last" * step.follows, f"{verdict} {state}".strip())
            table.rows.append([[", ".join(filter(None, about))], title, text])
        return table

    def _state(self, step: StepForm) -> tuple[str, str]:
        """The verdict that a step shows, and its state. Only a failure is taken on the author's word."""
        if not step.verdict:
            return "", "failed" * step.failed
        if step.failed:
            raise MistakeError("this step's state is read from its verdict", "Delete `failed`.")
        states = {v.path: v.state for v in plan_tables.verdicts_of(self.draft, "") if not v.earlier}
        if step.verdict not in states:
            hint = suggest(step.verdict, states, "Name it as plan.rule.")
            raise MistakeError(f"no plan that was run has the verdict {step.verdict}", hint)
        return step.verdict, states[step.verdict]

    def _rules(self, drawing: plot.Plot) -> nodes.Table:
        points, verdicts = list[plot.Point](), plan_tables.verdicts_of(self.draft, self.form.plan)
        several_plans = len({verdict.plan for verdict in verdicts}) > 1
        for verdict in verdicts:
            # A rule that compares nothing has a row too, or a failed kill could be missing among passes.
            own = [self._compared(part) for part in verdict.comparisons] or [plot.Point(state=verdict.state)]
            for at, point in enumerate(own, 1):
                point.label = plan_tables.verdict_name(verdict) + f", part {at}" * (len(own) > 1)
                point.label += ", earlier run" * verdict.earlier
                point.group = verdict.plan if several_plans else ""
            points += own
        has_gauges = any(verdict.comparisons for verdict in verdicts)
        if not has_gauges and (lacking := self.draft.verdicts.lacking({verdict.plan for verdict in verdicts})):
            raise lacking
        if not has_gauges:
            raise MistakeError("no rule compares two numbers", "Show these verdicts as a table with from: verdicts.")
        drawing.panels = [plot.Panel("", [plot.Series("", points)])]
        return plan_tables.build(self.draft, "verdicts", self.form.plan, self.form.like)

    def _compared(self, part: Comparison) -> plot.Point:
        point = plot.Point(relation=part.relation)
        sides = (float(side) if side else math.nan for side in (part.value, part.bar))
        point.value, point.bar = (side if math.isfinite(side) else None for side in sides)
        point.text = plain([plan_tables.printed_sides(self.draft, part, self.form.like)[0]])
        point.state = "untestable" if part.holds is None else "passed" if part.holds else "failed"
        return point

    def _read_marks(self) -> Drawn:
        drawn: Drawn = []
        panels: list[tuple[PanelForm, KeyPath]] = [(panel, ("panels", at)) for at, panel in enumerate(self.form.panels)]
        for panel, path in panels or [(self.form, ())]:
            found = []
            owner = path if panel.series else ()
            for at, series in enumerate(panel.series or self.form.series or [SeriesForm()]):
                levels = [(series, (*owner, "series", at)), (panel, path), (self.form, ())]
                name = self.cells.text(series.name, *owner, "series", at, "name")
                found += MarkReader(self.cells, levels, self.form.form).series(name)
            self._check_shape(found)
            drawn.append((self.cells.text(panel.title, *path, "title") if path else [], found))
        return drawn

    def _check_shape(self, found: list[tuple[Inlines, list[Datum]]]) -> None:
        form = self.form.form
        if len(found) > (MAX_ROWS if form == "matrix" else MAX_SERIES) or len(found) < 1 + (form == "dumbbell"):
            hint = f"A chart has up to {MAX_SERIES} series, and a dumbbell at least two; `value` picks one of a row."
            raise MistakeError(f"this {form} chart has {len(found)} series", hint)
        if len({plain(name) for name, _ in found}) < len(found):
            raise MistakeError("two series have the same name, or none", "Give each its own `name`, or use `panels`.")
        for _, marks in found:
            if not self.has_x:
                _check_rows(marks)
            if any(("low" in mark.measures) != ("high" in mark.measures) for mark in marks):
                raise MistakeError("whiskers need both ends", "Give `low` and `high`.")
            if form == "band" and not any("low" in mark.measures for mark in marks):
                raise MistakeError("a band needs the control's range", "Give `low` and `high`.")

    def _marks(self, drawing: plot.Plot) -> nodes.Table:
        drawn = self._read_marks()
        marks = [mark for _, found in drawn for _, series in found for mark in series]
        x_like = self.form.like if self.form.diagonal and not self.form.x_axis.percent else ""
        stylers = _styler(drawing, marks, "value", self.form.like), _styler(drawing, marks, "x", x_like)
        data = DataTable(self.axes, has_x=self.has_x)
        for at, (title, found) in enumerate(drawn):
            drawing.panels.append(panel := plot.Panel(plain(title), []))
            for name, series in found:
                panel.series.append(plot.Series(plain(name), []))
                for mark in series:
                    styles = stylers[0](mark) | stylers[1](mark)
                    point, cells = self._point(mark, styles, [at, len(panel.series) - 1, len(panel.series[-1].points)])
                    panel.series[-1].points.append(point)
                    data.add(at, name, cells | {"panel": title})
        return data.table()

    def _point(
        self, mark: Datum, styles: dict[Measure, Printed], place: list[int]
    ) -> tuple[plot.Point, dict[str, Inlines]]:
        point = plot.Point(mark.said("label"), group=mark.said("group"), note=mark.said("note"))
        cells = dict(mark.words)
        for key, (derived, shown) in mark.measures.items():
            setattr(
                point, key, self._position(derived.value, shown, self.form.x_axis if key == "x" else self.form.axis)
            )
            cells[key] = self.cells.number(derived, shown, styles[key])
            for node in nodes.find(cells[key], nodes.Number):
                (stated,) = self.draft.stated_by(node)
                stated.kind, stated.point, stated.measure = "point", place, key
        point.text = plain(cells["value"]) if point.value is not None else ""
        if point.low is not None and point.high is not None and point.low > point.high:
            raise MistakeError(f"the low end of {point.label or 'a point'} is above its high end", "Swap them.")
        return point, cells


def _heading(label: Inlines) -> Inlines:
    """An axis's label as it heads a column of the data: with its maths, but stating none of its numbers again."""

    def piece(node: nodes.Inline) -> nodes.Inline:
        if isinstance(node, nodes.Maths):
            return nodes.Maths(node.tex)
        is_script = isinstance(node, nodes.Styled) and node.style in ("raised", "lowered")
        return node if is_script else plain([node])

    pieces = list(map(piece, label))
    return [plain(label)] if label and all(isinstance(node, str) for node in pieces) else pieces


def _styler(drawing: plot.Plot, marks: list[Datum], axis: str, like: str) -> Callable[[Datum], dict[Measure, Printed]]:
    """What gives the style of each of a mark's measures along one axis."""

    def along(mark: Datum) -> dict[Measure, Value]:
        return {key: derived.value for key, (derived, _) in mark.measures.items() if (key == "x") == (axis == "x")}

    if like:
        asked = style(like, [])
        return lambda mark: dict.fromkeys(along(mark), asked)
    digits = Digits(
        (value for mark in marks for value in along(mark).values()),
        drawing.guide_values(axis),
        percent=(drawing.x_axis if axis == "x" else drawing.axis).percent,
    )
    return lambda mark: dict(zip(values := along(mark), digits.styles(list(values.values())), strict=True))


def _check_rows(marks: list[Datum]) -> None:
    hint = "Select fewer rows, or split them with `by` or `group`."
    (_, label), count = Counter((mark.said("group"), mark.said("label")) for mark in marks).most_common()[0]
    if len(marks) > MAX_ROWS:
        raise MistakeError(f"this chart has more than {MAX_ROWS} rows", hint)
    if count > 1:
        raise MistakeError(f"this chart has two rows {label!r}", hint)
