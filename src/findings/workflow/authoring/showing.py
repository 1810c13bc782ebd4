"""Showing what a study's results hold, so that authors can find paths."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice

from findings.base.problems import FindingsError, MistakeError, refusal
from findings.evidence.expressions import evaluate
from findings.evidence.values import Lazy, Value, describe, is_number, spell, step
from findings.matching.facts.columns import is_position
from findings.matching.facts.frames import Frame
from findings.matching.facts.sheets import Record
from findings.workflow.authoring.examining import examine
from findings.workspace.folder import Where, Workspace

_OUTLINE_ITEMS = 30
_OUTLINE_LINES = 300


def show(number: str, expression: str = "", *, workspace: Where = None) -> list[str]:
    """A value, or an outline of a result with the path of each part. With no expression, of every result."""
    study = Workspace(workspace).study(number)
    examined = examine(study)
    roots = examined.readable().roots
    readable = list(examined.evidence.with_values)
    try:
        values = [evaluate(text, roots) for text in ([expression] if expression else readable)]
    except MistakeError as mistake:
        raise refusal(study.shown, mistake.message, mistake.hint) from None
    if expression and not isinstance(values[0].data, list | Mapping):
        return [spell(values[0].data)]
    lines = [line for value in values for line in islice(_outline(value, value.path or "…"), _OUTLINE_LINES + 1)]
    return lines[:_OUTLINE_LINES] + ["… and more; give a longer path."] * (len(lines) > _OUTLINE_LINES)


def _outline(value: Value, path: str) -> Iterator[str]:
    data = value.data
    if not isinstance(data, list | Mapping):
        yield f"{path} = {json.dumps(data, ensure_ascii=False)[:100] if isinstance(data, str) else spell(data)}"
    elif isinstance(data, list) and data and all(isinstance(row, dict) for row in data) and value.path:
        yield from _table_outline(data, path)
    elif isinstance(data, list) and not any(isinstance(item.data, list | Mapping) for item in islice(value, 8)):
        items = ", ".join(spell(item.data) for item in islice(value, 8))
        yield f"{path} = [{items}{', …' * (len(data) > 8)}]" + f" ({describe(data)})" * (len(data) > 8)
    elif isinstance(data, Lazy):
        for key in islice(data.makers, _OUTLINE_ITEMS):
            try:
                yield from _outline(value.child(key), path + step(key))
            except FindingsError as error:
                yield f"{path}{step(key)}: {error.problems[0].message}"
        if len(data.makers) > _OUTLINE_ITEMS:
            yield f"{path}: and {len(data.makers) - _OUTLINE_ITEMS:,} more"
    else:
        for key, item in islice(value.items(), _OUTLINE_ITEMS):
            yield from _outline(item, path + step(key))
        if len(data) > _OUTLINE_ITEMS:
            yield f"{path}: and {len(data) - _OUTLINE_ITEMS:,} more"


def _table_outline(rows: list[dict[str, object]], path: str) -> Iterator[str]:
    yield f"{path}: a table of {len(rows):,} rows"
    for name in islice(rows[0], _OUTLINE_ITEMS * 2):
        cells = list(
            dict.fromkeys(
                describe(c) if isinstance(c := row.get(name), list | dict) else spell(c)[:40] for row in rows[:500]
            )
        )
        yield f"  r{step(name)}: {', '.join(cells[:4])}{', …' * (len(cells) > 4)}"
    frame = Frame(rows, path, Record(()))
    measures = (c for c in frame.columns if is_number(c.cells[0]) and not is_position(c.path[-1], c.cells))
    if frame.keys and 0 in frame.keyed_rows and (column := next((c for c in measures if c not in frame.keys), None)):
        yield f"  one cell: {frame.cell(0, column)}"
