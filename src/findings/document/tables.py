"""A fenced `table` block."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from findings.base.forms import Form, Key, validate
from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.document import plan_tables
from findings.document.cells import Cells, is_numeric, style
from findings.document.draft import Draft
from findings.document.rows import DataRow, Derived, rows_of
from findings.evidence.expressions import evaluate
from findings.evidence.readers.values import StackedCell
from findings.evidence.values import Value, is_number, step
from findings.manuscript.yaml_text import Yaml
from findings.record import nodes
from findings.record.nodes import Inlines

MAX_ROWS = 5_000
_MOST_SPELLED_DECIMALS = 4
_LABELLING = lazy(r"(?i:(?:^|[\W_])(?:id|seed|pmid|zip|postcode|job))$|[a-z]I[dD]$")


class Column(Form):
    label: str = ""
    value: str = ""
    text: str = ""
    """Words with spans of zeros, which are filled in for each row."""
    like: str = ""
    align: nodes.Alignment | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"value": data} if isinstance(data, str) else data


class TableForm(Form):
    id: str = ""
    caption: str = ""
    of_plans: Annotated[Literal["verdicts", "forecasts"] | None, Key("from")] = None
    plan: str = ""
    rows: str = ""
    columns: list[Column] = []
    labels: dict[str, str] = {}
    like: str = ""


def table(draft: Draft, yaml: Yaml) -> nodes.Table:
    form = validate(TableForm, yaml.loaded)
    cells = Cells(draft, yaml, form.labels)
    if bool(form.of_plans) == bool(form.rows):
        raise MistakeError("a table needs either `rows` or `from`", "Write rows: an expression, or from: verdicts.")
    if form.of_plans and form.columns:
        raise MistakeError(f"a table of {form.of_plans} has its own columns", "Delete `columns`.")
    if form.of_plans:
        built = plan_tables.build(draft, form.of_plans, form.plan, form.like)
        draft.placed_tables.add(f"{form.of_plans} {form.plan}".strip())
    else:
        with cells.at("rows"):
            built = _from_rows(cells, form, rows_of(evaluate(form.rows, draft.roots), form.rows, MAX_ROWS))
        built.sources = sorted(cells.sources)
    built.caption = cells.text(form.caption, "caption") or built.caption
    return built


def _from_rows(cells: Cells, form: TableForm, rows: list[DataRow]) -> nodes.Table:
    header, columns, align = [], [], []
    for at, column in enumerate(form.columns or _every_column(rows)):
        with cells.at("columns", at) if form.columns else cells.at("rows"):
            columns.append(_column(cells, column, rows, at, form.like))
        if form.columns:
            header.append(cells.text(column.label, "columns", at, "label"))
        else:
            header.append(cells.label(Value(column.label, rows[0].value.sources), "rows"))
        align.append(column.align or ("right" if is_numeric(columns[-1]) else "left"))
    return nodes.Table(header, [list(row) for row in zip(*columns, strict=True)], align)


def _every_column(rows: list[DataRow]) -> list[Column]:
    first = rows[0]
    keyed = [Column(value="key")] if isinstance(first.key.data, str) else []
    if not isinstance(first.value.data, dict):
        return [*keyed, Column(label="Value", value="row")]
    return keyed + [Column(label=key, value=f"row{step(key)}") for key in first.value.data]


def _column(cells: Cells, column: Column, rows: list[DataRow], at: int, like: str) -> list[Inlines]:
    if bool(column.text) == bool(column.value):
        raise MistakeError("a column needs either `value` or `text`", "Write value: row.name.")
    if column.text:
        return [cells.text(column.text, "columns", at, "text", row=row) for row in rows]
    values = [evaluate(column.value, cells.draft.roots, row.variables) for row in rows]
    parts = [part for value in values for part in (value if isinstance(value.data, StackedCell) else [value])]
    is_count = all(type(part.data) is int for part in parts)
    printed = style(column.like or (like * (not is_count)) or _as_spelled(parts), parts)

    def cell(derived: Derived) -> Inlines:
        if isinstance(derived.value.data, StackedCell):
            return [*cell(derived.item(0)), " (", *cell(derived.item(1)), ")"]
        if is_number(derived.value.data):
            return cells.number(derived, column.value, printed)
        return cells.label(derived.value, "rows")

    return [cell(Derived(value, column.value, row)) for value, row in zip(values, rows, strict=True)]


def _as_spelled(values: list[Value]) -> str:
    """A style for a column that its file has spelled with care: as 0.10 and 0.25, or as an id with no commas."""
    sizes = [Decimal(value.data) for value in values if is_number(value.data) and Decimal(value.data).is_finite()]
    if not sizes or not all(value.path for value in values):
        return ""
    decimals = max(-int(size.as_tuple().exponent) for size in sizes)
    if decimals <= 0:
        return "0" if _LABELLING.search(str(values[0].key)) else ""
    # Programs write a float that is whole as 12.0, so only a later zero shows a chosen precision.
    is_padded = any(size.as_tuple().exponent == -decimals and not size.as_tuple().digits[-1] for size in sizes)
    whole = "1,000" if max(map(abs, sizes)) >= 10_000 else "0"
    return f"{whole}.{'0' * decimals}" if is_padded and 1 < decimals <= _MOST_SPELLED_DECIMALS else ""
