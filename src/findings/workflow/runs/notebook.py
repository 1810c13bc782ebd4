"""Recording a run whose work is done in the calling Python, as in a notebook."""

import csv
import json
import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from findings.base.problems import FindingsError, Problem, refusal, suggest
from findings.record.document import Verdict
from findings.study.listings import names_many
from findings.workflow.runs.attempt import Attempt
from findings.workflow.runs.process import parameters_json
from findings.workspace.folder import Where

_LIBRARIES = ("numpy", "pandas", "polars", "scipy", "sklearn", "statsmodels", "torch", "jax")


class ActiveRun:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._is_open = True
        self.parameters: dict[str, Any] = json.loads(parameters_json(attempt.locked.plan))
        self.folder: Path = attempt.study.folder
        """The study's folder, from which the plan's paths start."""
        self.verdicts: list[Verdict] = []
        """Read off when the block ends."""
        self.notes: list[Problem] = []

    def save(self, name: str, value: Any) -> Path:
        """Write one of the plan's outputs: dicts, lists, numpy values and data frames, or a matplotlib figure."""
        attempt = self._attempt
        if not self._is_open:
            raise refusal(attempt.shown, "this run has ended", "Save inside the `with findings.run(…)` block.")
        if name not in attempt.files:
            raise refusal(attempt.shown, f"this plan has no output called {name}", suggest(name, attempt.files))
        if names_many(self.folder, path := attempt.locked.plan.outputs[name].path):
            hint = f"Write each of its files yourself, as {path} from the run's `folder`."
            raise refusal(attempt.shown, f"the output {name} is a folder", hint)
        file = attempt.files[name]
        try:
            _write(file, value)
        except (TypeError, ValueError, AttributeError) as error:
            hint = "Save dicts as .json, tables as .json, .csv or .parquet, and figures as .png, .svg or .pdf."
            raise refusal(attempt.shown, f"{name} cannot be saved as {file.name}: {error}", hint) from None
        return file


@contextmanager
def run(number: str, plan: str, *, workspace: Where = None) -> Iterator[ActiveRun]:
    """Record the block as a run of a locked plan. If it raises, the run is failed and earlier results are put back."""
    attempt = Attempt(number, plan, workspace)
    loaded = {name: str(getattr(sys.modules[name], "__version__", "")) for name in _LIBRARIES if name in sys.modules}
    with attempt.alone():
        attempt.start([], {"python": platform.python_version()} | loaded)
        active = ActiveRun(attempt)
        try:
            with attempt.guarding_results():
                yield active
                outputs = attempt.collect()
        finally:
            active._is_open = False
        report = attempt.finish(outputs)
    active.verdicts, active.notes = report.verdicts, report.problems
    if any(problem.severity == "error" for problem in report.problems):
        raise FindingsError(*report.problems)


def _write(file: Path, value: Any) -> None:
    suffix = file.suffix.lower()
    if isinstance(value, bytes):
        file.write_bytes(value)
    elif hasattr(value, "savefig"):
        value.savefig(file)
    elif suffix == ".json":
        file.write_text(json.dumps(_plain(value), indent=1) + "\n", "utf-8", newline="\n")
    elif suffix == ".parquet":
        _flat(value).to_parquet(file, index=False)
    elif suffix in (".csv", ".tsv"):
        rows = _plain(value)
        columns = list(dict.fromkeys(column for row in rows for column in row.keys()))  # noqa: SIM118 - refuses non-tables
        with file.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, columns, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    else:
        raise TypeError("that kind of file must be given as bytes")


def _flat(frame: Any) -> Any:
    """A pandas frame with its index, where that says something, and each level of its headings as plain columns."""
    frame = frame.set_axis(["_".join(filter(None, map(str, c))) if isinstance(c, tuple) else c for c in frame], axis=1)
    is_position = frame.index.names == [None] and frame.index.dtype.kind == "i"
    return frame if is_position else frame.reset_index()


def _plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, float, bool):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "to_dicts"):
        return _plain(value.to_dicts())
    if hasattr(value, "itertuples"):
        frame = _flat(value)
        return [_mapping(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False)]
    if isinstance(value, Mapping) or (hasattr(value, "index") and hasattr(value, "items")):
        return _mapping(value.items())
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return _mapping(zip(value._fields, value, strict=True))
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if type(value).__name__ in ("Interval", "Period", "Timedelta"):
        return str(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    raise TypeError(f"it holds a {type(value).__name__}")


def _mapping(pairs: Any) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, item in pairs:
        name = "_".join(map(str, key)) if isinstance(key, tuple) else str(key)
        if name in mapping:
            raise ValueError(f"it has the key {name} twice")
        try:
            mapping[name] = _plain(item)
        except TypeError as error:
            raise TypeError(f"under {name!r}, {error}") from None
    return mapping
