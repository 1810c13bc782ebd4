"""Help for editing: templates to change, and schemas for an editor to check against."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from findings.base.files import replace
from findings.base.forms import Form
from findings.base.problems import refusal, suggest
from findings.base.settings import Settings
from findings.ledger.entry import Entry
from findings.paper.chart_form import ChartForm
from findings.paper.front import FrontMatter, GlossaryEntry
from findings.paper.tables import TableForm
from findings.record.document import Document
from findings.render.theme import BUILT_IN
from findings.study.plan import Plan
from findings.workflow.adopting import HistoryForm
from findings.workflow.workspace import Where, Workspace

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


def copy_templates(names: Sequence[str] = (), *, workspace: Where = None) -> dict[str, bool]:
    """Copy the named templates, or all but the fonts, and say of each whether it was new."""
    root, copied = Workspace(workspace).root, {}
    known = [path.relative_to(BUILT_IN).as_posix() for path in sorted(BUILT_IN.rglob("*.*"))]
    for name in set(names).difference(known):
        raise refusal(f"templates/{name}", "there is no such template", suggest(name, known))
    for name in names or [name for name in known if not name.startswith("assets/fonts/")]:
        copied[name] = not (root / "templates" / name).exists()
        if copied[name]:
            replace(root / "templates" / name, (BUILT_IN / name).read_bytes())
    return copied


class _AsWritten(GenerateJsonSchema):
    """An editor types YAML before it checks it, and authors use the short forms of lists and mappings."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": ["string", "number", "boolean"]}

    def list_schema(self, schema: Any) -> dict[str, Any]:
        several = super().list_schema(schema)
        return {"anyOf": [several, several["items"]]}

    def model_schema(self, schema: Any) -> dict[str, Any]:
        long_form = super().model_schema(schema)
        has_short_form = schema["cls"].expand.__func__ is not Form.expand.__func__  # type: ignore[attr-defined]
        return {"anyOf": [long_form, {"type": ["string", "number", "array"]}]} if has_short_form else long_form


def write_schemas(out: Where = None, *, workspace: Where = None) -> list[Path]:
    folder, files = Path(out) if out else Workspace(workspace).scratch / "schemas", []
    for name, kind in (_WRITTEN | _STORED).items():
        schema = TypeAdapter(kind).json_schema(schema_generator=_AsWritten if name in _WRITTEN else GenerateJsonSchema)
        files.append(folder / f"{name}.schema.json")
        replace(files[-1], json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **schema}, indent=1).encode())
    return files
