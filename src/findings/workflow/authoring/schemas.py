"""JSON Schemas, for an editor to check against."""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from findings.base.files import replace
from findings.base.forms import Form
from findings.base.schemas import schema_of
from findings.base.settings import Settings
from findings.document.chart_form import ChartForm
from findings.document.front import FrontMatter, GlossaryEntry
from findings.document.tables import TableForm
from findings.ledger.entry import Entry
from findings.record.document import Document
from findings.study.plan import Plan
from findings.workflow.runs.history import HistoryForm
from findings.workspace.folder import Where, Workspace

_WRITTEN: dict[str, Any] = {
    "settings": Settings,
    "paper": FrontMatter,
    "plan": Plan,
    "glossary": dict[str, GlossaryEntry],
    "history": HistoryForm,
    "chart": ChartForm,
    "table": TableForm,
}
_STORED: dict[str, Any] = {"entry": Entry, "document": Document}


class _AsWritten(GenerateJsonSchema):
    """An editor types YAML before it checks it, and authors use the short forms of lists and mappings."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": ["string", "number", "boolean"]}

    def list_schema(self, schema: Any) -> dict[str, Any]:
        several = super().list_schema(schema)
        return {"anyOf": [several, several["items"]]}

    def typed_dict_schema(self, schema: Any) -> dict[str, Any]:
        long_form = super().typed_dict_schema(schema)
        has_short_form = schema["cls"].expand.__func__ is not Form.expand.__func__  # type: ignore[attr-defined]
        return {"anyOf": [long_form, {"type": ["string", "number", "array"]}]} if has_short_form else long_form


def write_schemas(out: Where = None, *, workspace: Where = None) -> list[Path]:
    folder, files = Path(out) if out else Workspace(workspace).scratch / "schemas", []
    for name, kind in (_WRITTEN | _STORED).items():
        schema = (_AsWritten if name in _WRITTEN else GenerateJsonSchema)().generate(schema_of(kind))
        files.append(folder / f"{name}.schema.json")
        replace(files[-1], json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **schema}, indent=1).encode())
    return files
