"""The marks of a chart, from mappings, parallel lists or lists of records."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import field
from typing import Any

from findings.base.deferred import dataclass
from findings.base.forms import keys_of
from findings.base.problems import MistakeError
from findings.base.yaml import KeyPath
from findings.document.cells import Cells
from findings.document.chart_form import Marks, draws
from findings.document.inlines import MISSING
from findings.document.rows import DataRow, Derived, rows_of
from findings.evidence.expressions import evaluate
from findings.evidence.functions import Number, number
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, is_missing, spell
from findings.record.nodes import Inlines, plain
from findings.record.plot import MOST_NAMED_POINTS, Form
from findings.record.statements import MEASURES, Measure, Selection

MAX_POINTS = 20_000
_WORDS = ("label", "group", "note")


@dataclass
class Datum:
    words: dict[str, Inlines] = field(default_factory=dict)
    measures: dict[Measure, tuple[Derived, str]] = field(default_factory=dict)
    """Each with the expression that readers are given."""
    sources: frozenset[str] = frozenset()

    def said(self, key: str) -> str:
        return plain(self.words.get(key, []))


class MarkReader:
    """`levels` are the forms that can say where marks come from, nearest first, each with its path in the YAML."""

    def __init__(self, cells: Cells, levels: list[tuple[Marks, KeyPath]], form: Form) -> None:
        self.cells = cells
        self.roots = cells.draft.roots
        self.form = form
        self.needs_x = draws(form, "x")
        self.hides_names = False
        """Names that the author did not ask for: of a closed result, or too many to be drawn."""
        self.settings: dict[str, tuple[Any, KeyPath]] = {
            key: (value, (*path, key))
            for form, path in reversed(levels)
            for key in keys_of(Marks)
            if (value := getattr(form, key))
        }

    def series(self, name: Inlines) -> list[tuple[Inlines, list[Datum]]]:
        """One series, or several where `by` or the shape of the rows splits them."""
        if not (source := self.settings.get("data") or self.settings.get("value")):
            raise MistakeError("the chart has no data", "Add `data:` with a path to a mapping or a list.")
        data, path = source
        if isinstance(data, list) and all(isinstance(row, dict) for row in data):
            written = [self._written_row(row, (*path, at)) for at, row in enumerate(data)]
            with self.cells.at(*path):
                return [(name, self._with_blanks(written))]
        with self.cells.at(*path):
            rows = self._rows(data)
            self.hides_names = self.needs_x and self._keeps_names_back(rows)
            columns = {key: self._column(key, rows) for key in (*MEASURES, "label", "group", "by")}
            keys: dict[str, Value | None] = {}
            split: dict[str, list[Datum]] = {}
            for at, row in enumerate(rows):
                picked = {key: column[at] for key, column in columns.items() if column}
                for key, value in self._values(picked, row):
                    keys.setdefault(spelled := spell(key.data) if key else "", key)
                    split.setdefault(spelled, []).append(self._mark(picked | {"value": value}, row, path))
            # A series with nothing to draw would only give away its name, so its points are counted in the last.
            undrawn = [spelled for spelled, marks in split.items() if all(map(self._is_kept_back, marks))]
            uncounted = [_blank(mark) for spelled in undrawn for mark in split.pop(spelled)]
            found = [
                (self.cells.label(key, *path) if (key := keys[spelled]) else name, self._with_blanks(marks))
                for spelled, marks in split.items()
            ] or [(name, [])] * bool(uncounted)
        for _, marks in found[-1:]:
            marks += uncounted
        return found

    def _is_kept_back(self, mark: Datum) -> bool:
        """A point is not drawn without both of its coordinates, and then only an open result may show the rest."""
        if not self.needs_x or not any(is_missing(mark.measures[key][0].value.data) for key in ("x", "value")):
            return False
        return not self.roots.were_recorded_open(mark.sources)

    def _with_blanks(self, marks: list[Datum]) -> list[Datum]:
        """A blank counts each point that is kept back. It stands last, or in a line where that has its gap."""

        def x_of(mark: Datum) -> Number | None:
            return number(mark.measures["x"][0].value)

        hidden = {id(mark) for mark in marks if self._is_kept_back(mark)}
        if self.form == "line" and any(id(mark) in hidden and x_of(mark) is not None for mark in marks):
            marks = sorted(marks, key=lambda mark: (x_of(mark) is None, x_of(mark) or 0))
        else:
            marks = sorted(marks, key=lambda mark: id(mark) in hidden)
        return [_blank(mark) if id(mark) in hidden else mark for mark in marks]

    def _keeps_names_back(self, rows: list[DataRow]) -> bool:
        draft, sources = self.cells.draft, rows[0].value.sources if rows else frozenset()
        has_too_many = len(rows) > MOST_NAMED_POINTS and not draft.roots.were_recorded_open(sources)
        return has_too_many or not draft.closed.isdisjoint(sources)

    def _rows(self, data: Any) -> list[DataRow]:
        if not isinstance(data, dict | list):
            return rows_of(evaluate(data, self.roots), data, MAX_POINTS)
        rows = []
        for row in rows_of(Value(data), "", MAX_POINTS):
            expression = _as_expression(row.value.data)
            rows.append(DataRow(row.key, evaluate(expression, self.roots), Selection(expression), row.position))
        return rows

    def _column(self, key: str, rows: list[DataRow]) -> list[Derived]:
        if key not in self.settings:
            has_key = isinstance(first := rows[0].value.data, Mapping) and key in first and key not in ("by", "mean")
            has_key &= key != "label" or not self.hides_names
            return [Derived(row.value, "row", row).item(key) for row in rows] if has_key else []
        expression, path = self.settings[key]
        with self.cells.at(*path):
            if not free_names(parse(expression)).isdisjoint(rows[0].variables):
                return [Derived(evaluate(expression, self.roots, row.variables), expression, row) for row in rows]
            whole = Derived(evaluate(expression, self.roots), expression)
            if not isinstance(items := whole.value.data, list | Mapping):
                return [whole] * len(rows)
            if len(items) != len(rows):
                raise MistakeError(f"{key} has {len(items)} items for {len(rows)} rows", "Give one for each.")
            return [whole.item(at if isinstance(items, list) else row.key.data) for at, row in enumerate(rows)]

    def _values(self, picked: dict[str, Derived], row: DataRow) -> Iterator[tuple[Value | None, Derived]]:
        whole = picked.get("value") or Derived(row.value, "row", row)
        if not isinstance(whole.value.data, list | Mapping):
            yield picked["by"].value if "by" in picked else None, whole
            return
        for key, item in whole.value.items():
            # Text is a row's name, unless it stands for a number, as "<0.001" does; that must not vanish.
            is_name = isinstance(item.data, str) and not re.fullmatch(r"[<>≤≥~ ]*[-−+]?[\d.,]+.{0,4}", item.data)
            if key not in picked and not is_name:
                yield (
                    Value(key if isinstance(key, str) else key + 1, whole.value.sources or item.sources),
                    whole.item(key),
                )

    def _mark(self, picked: dict[str, Derived], row: DataRow, path: KeyPath) -> Datum:
        is_named = isinstance(row.key.data, str)
        position = row.key if is_named else Value(row.key.data + 1, row.key.sources or picked["value"].value.sources)
        words: dict[str, Value] = {name: picked[name].value for name in ("label", "group") if name in picked}
        if self.needs_x and "x" not in picked:
            x = evaluate("float(key)", {}, {"key": position})
            picked["x"] = Derived(x, "float(key)" if is_named else "key + 1", row)
        elif not self.needs_x or (is_named and not self.hides_names):
            words = {"label": position} | words
        if not self.roots.were_recorded_open(row.value.sources):
            # A field that only has the name of a setting is published no further than it is drawn.
            unasked = {key for key in picked if key not in self.settings and not draws(self.form, key)}
            words = {key: value for key, value in words.items() if key not in unasked}
            picked = {key: value for key, value in picked.items() if key not in unasked}
        mark = Datum(sources=row.value.sources.union(*(each.value.sources for each in picked.values())))
        for name in MEASURES:
            if name in picked:
                mark.measures[name] = (picked[name], str(self.settings.get(name, self.settings.get("data", [""]))[0]))
        if self._is_kept_back(mark):
            return mark
        mark.words = {name: self.cells.label(value, *path) for name, value in words.items()}
        if "note" in self.settings:
            markdown, note_path = self.settings["note"]
            if (note := self.cells.text(markdown, *note_path, row=row)) != [MISSING]:
                mark.words["note"] = note
        return mark

    def _written_row(self, row: dict[str, Any], path: KeyPath) -> Datum:
        mark = Datum()
        for key, text in row.items():
            with self.cells.at(*(*path, key)):
                if key not in (*MEASURES, *_WORDS) or not isinstance(text, str):
                    hint = f"A row has {', '.join((*MEASURES, *_WORDS))}; put a value with [ ] or a comma in quotes."
                    raise MistakeError(f"a row cannot hold this {key}", hint)
                if key == "mean" and not draws(self.form, key):
                    raise MistakeError(f"a {self.form} chart does not draw `mean`", "Delete it, or change the form.")
                if key in MEASURES:
                    mark.measures[key] = (Derived(value := evaluate(text, self.roots), text), text)
                    mark.sources |= value.sources
                else:
                    mark.words[key] = self.cells.text(text, *path, key)
        with self.cells.at(*path):
            for needed in MEASURES[: 1 + self.needs_x]:
                if needed not in mark.measures:
                    raise MistakeError(f"this row has no {needed}", f"Add `{needed}:` with an expression.")
        return mark


def _blank(mark: Datum) -> Datum:
    nothing = (Derived(Value(None, mark.sources), ""), "")
    return Datum(measures={"value": nothing, "x": nothing})


def _as_expression(data: Any) -> str:
    """A mapping or a list of expressions, as one."""
    if isinstance(data, dict):
        pairs = (f"{json.dumps(key, ensure_ascii=False)}: ({_as_expression(item)})" for key, item in data.items())
        return f"{{{', '.join(pairs)}}}"
    return f"[{', '.join(f'({_as_expression(item)})' for item in data)}]" if isinstance(data, list) else str(data)
