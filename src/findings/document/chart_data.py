"""The marks of a chart, from mappings, parallel lists or lists of records."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from findings.base.problems import MistakeError
from findings.base.yaml import KeyPath
from findings.document.cells import MISSING, Cells, rows_of
from findings.document.chart_form import Marks
from findings.evidence.expressions import Variables, evaluate
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, spell
from findings.record.nodes import Inlines, plain

MAX_POINTS = 20_000
MEASURES = ("value", "x", "low", "high")
_WORDS = ("label", "group", "note")


@dataclass
class Mark:
    words: dict[str, Inlines] = field(default_factory=dict)
    measures: dict[str, tuple[Value, str]] = field(default_factory=dict)
    """Each with its expression."""

    def said(self, key: str) -> str:
        return plain(self.words.get(key, []))


class MarkReader:
    """`levels` are the forms that can say where marks come from, nearest first, each with its path in the YAML."""

    def __init__(self, cells: Cells, levels: list[tuple[Marks, KeyPath]], *, needs_x: bool) -> None:
        self.cells = cells
        self.roots = cells.scope.roots
        self.needs_x = needs_x
        self.settings: dict[str, tuple[Any, KeyPath]] = {
            key: (value, (*path, key))
            for form, path in reversed(levels)
            for key in Marks.model_fields
            if (value := getattr(form, key))
        }

    def series(self, name: Inlines) -> list[tuple[Inlines, list[Mark]]]:
        """One series, or several where `by` or the shape of the rows splits them."""
        if not (source := self.settings.get("data") or self.settings.get("value")):
            raise MistakeError("the chart has no data", "Add `data:` with a path to a mapping or a list.")
        data, path = source
        if isinstance(data, list) and all(isinstance(row, dict) for row in data):
            return [(name, [self._written_row(row, (*path, at)) for at, row in enumerate(data)])]
        with self._at(path):
            rows = rows_of(self._evaluate(data), MAX_POINTS)
            columns = {key: self._column(key, rows) for key in (*MEASURES, "label", "group", "by")}
            split: dict[str, tuple[Inlines, list[Mark]]] = {}
            for at, row in enumerate(rows):
                picked = {key: column[at] for key, column in columns.items() if column}
                for key, value in self._values(picked, row):
                    spelled = spell(key.data) if key else ""
                    if spelled not in split:
                        split[spelled] = (self.cells.label(key, *path) if key else name, [])
                    split[spelled][1].append(self._mark(picked | {"value": value}, row, path))
        return list(split.values())

    def _at(self, path: KeyPath) -> Any:
        return self.cells.scope.raising_at(self.cells.yaml.line(*path))

    def _evaluate(self, data: Any) -> Value:
        if isinstance(data, dict):
            return Value({label: self._evaluate(item) for label, item in data.items()})
        if isinstance(data, list):
            return Value([self._evaluate(item) for item in data])
        return evaluate(data or "", self.roots)

    def _column(self, key: str, rows: list[Variables]) -> list[Value]:
        if key not in self.settings:
            has_key = isinstance(first := rows[0]["row"].data, Mapping) and key in first and key != "by"
            return [row["row"][key] for row in rows] if has_key else []
        expression, path = self.settings[key]
        with self._at(path):
            if not free_names(parse(expression)).isdisjoint(rows[0]):
                return [evaluate(expression, self.roots, row) for row in rows]
            whole = evaluate(expression, self.roots)
            if not isinstance(whole.data, list | Mapping):
                return [whole] * len(rows)
            if len(whole.data) != len(rows):
                raise MistakeError(f"{key} has {len(whole.data)} items for {len(rows)} rows", "Give one for each.")
            return list(whole) if isinstance(whole.data, list) else [whole[row["key"].data] for row in rows]

    def _values(self, picked: dict[str, Value], row: Variables) -> Iterator[tuple[Value | None, Value]]:
        value = picked.get("value", row["row"])
        if isinstance(value.data, list | Mapping):
            for key, item in value.items():
                # Text is a row's name, unless it stands for a number, as "<0.001" does; that must not vanish.
                is_name = isinstance(item.data, str) and not re.fullmatch(r"[<>≤≥~ ]*[-−+]?[\d.,]+.{0,4}", item.data)
                if key not in picked and not is_name:
                    yield Value(key if isinstance(key, str) else key + 1, value.sources or item.sources), item
        else:
            yield picked.get("by"), value

    def _mark(self, picked: dict[str, Value], row: Variables, path: KeyPath) -> Mark:
        key = row["key"]
        position = key if isinstance(key.data, str) else Value(key.data + 1, key.sources or picked["value"].sources)
        if self.needs_x and "x" not in picked:
            picked["x"] = evaluate("float(key)", {}, {"key": position})
        elif isinstance(key.data, str) or not self.needs_x:
            picked.setdefault("label", position)
        mark = Mark({name: self.cells.label(picked[name], *path) for name in ("label", "group") if name in picked})
        for name in MEASURES:
            if name in picked:
                mark.measures[name] = (picked[name], str(self.settings.get(name, self.settings.get("data", [""]))[0]))
        if "note" in self.settings:
            markdown, note_path = self.settings["note"]
            if (note := self.cells.text(markdown, *note_path, variables=row)) != [MISSING]:
                mark.words["note"] = note
        return mark

    def _written_row(self, row: dict[str, Any], path: KeyPath) -> Mark:
        mark = Mark()
        for key, text in row.items():
            with self._at((*path, key)):
                if key not in (*MEASURES, *_WORDS) or not isinstance(text, str):
                    hint = f"A row has {', '.join((*MEASURES, *_WORDS))}; put a value with [ ] or a comma in quotes."
                    raise MistakeError(f"a row cannot hold this {key}", hint)
                if key in MEASURES:
                    mark.measures[key] = (evaluate(text, self.roots), text)
                else:
                    mark.words[key] = self.cells.text(text, *path, key)
        with self._at(path):
            for needed in ("value", "x")[: 1 + self.needs_x]:
                if needed not in mark.measures:
                    raise MistakeError(f"this row has no {needed}", f"Add `{needed}:` with an expression.")
        return mark
