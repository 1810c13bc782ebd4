"""The folders that MLflow and Weights & Biases keep, each as a table with a row for each run."""

import re
from collections.abc import Callable
from dataclasses import field
from decimal import Decimal, DecimalException
from typing import Any, Protocol

from findings.base.deferred import dataclass
from findings.base.files import decode
from findings.base.patterns import lazy
from findings.base.problems import refusal
from findings.evidence.readers.values import exact_decimal

_MLFLOW_RUN = lazy(r"(?P<run>(?P<owned>(?P<store>(?:[^/]+/)*?)(?:[0-9]+/)?)[0-9a-f]{32}/)meta\.yaml")
_WANDB_RUN = lazy(
    r"(?P<run>(?P<owned>(?P<store>(?:[^/]+/)*?)(?:offline-)?run-[0-9]{8}_[0-9]{6}-[^/]+/))files/wandb-summary\.json"
)
_MLFLOW_STATES = {1: "RUNNING", 2: "SCHEDULED", 3: "FINISHED", 4: "FAILED", 5: "KILLED"}
_PARAMETER_WORDS = {"True": True, "False": False, "None": None}
_PARAMETER_NUMBER = lazy(r"-?(?:0|[1-9][0-9]{0,30})(\.[0-9]{1,40})?([eE][-+][0-9]{1,3})?")


class FolderFiles(Protocol):
    def data(self, path: str) -> bytes: ...
    def value(self, path: str) -> Any: ...
    def shown(self, path: str) -> str: ...
    def __contains__(self, path: str) -> bool: ...


@dataclass
class TrackedRun:
    folder: str
    read: "Callable[[TrackedRun, FolderFiles], dict[str, Any] | None]"
    """Gives its row, or None if it was deleted."""
    paths: list[str] = field(default_factory=list)
    """From its folder."""


def tracked_runs(paths: list[str]) -> tuple[dict[str, list[TrackedRun]], list[str]]:
    """The runs by their tracker's folder ("." for the top), and the paths that belong to no tracker."""
    stores: dict[str, list[TrackedRun]] = {}
    runs: dict[str, TrackedRun] = {}
    owned: set[str] = set()
    for path in paths:
        for marker, read in ((_MLFLOW_RUN, _mlflow_row), (_WANDB_RUN, _wandb_row)):
            if path.endswith(("meta.yaml", "wandb-summary.json")) and (found := marker.fullmatch(path)):
                runs[found["run"]] = TrackedRun(found["run"], read)
                stores.setdefault(found["store"].rstrip("/") or ".", []).append(runs[found["run"]])
                owned.add(found["owned"])
    if not runs:
        return {}, paths
    # Experiments without runs, and the registry of models, have a meta.yaml too.
    tops = tuple("" if store == "." else f"{store}/" for store in stores)
    others = []
    for path in paths:
        folders = ["", *(path[: slash.end()] for slash in re.finditer("/", path))]
        if run := next((runs[folder] for folder in folders if folder in runs), None):
            run.paths.append(path.removeprefix(run.folder))
        elif owned.isdisjoint(folders[1:]) and not (path.startswith(tops) and path.rpartition("/")[2] == "meta.yaml"):
            others.append(path)
    return stores, others


def _mlflow_row(run: TrackedRun, files: FolderFiles) -> dict[str, Any] | None:
    def texts(kind: str) -> dict[str, str]:
        paths = {path.removeprefix(kind): run.folder + path for path in run.paths if path.startswith(kind)}
        return {name: decode(files.data(path), files.shown(path)) for name, path in paths.items()}

    meta = _mapping(files, f"{run.folder}meta.yaml")
    if meta.get("lifecycle_stage") == "deleted":
        return None
    tags, status = texts("tags/"), meta.get("status")
    logs = {name: _logged(text, files.shown(f"{run.folder}metrics/{name}")) for name, text in texts("metrics/").items()}
    return {
        "id": run.folder[-33:-1],
        "name": tags.get("mlflow.runName") or meta.get("run_name"),
        "experiment": _mapping(files, f"{run.folder[:-33]}meta.yaml").get("name"),
        "status": _MLFLOW_STATES.get(status) if isinstance(status, int) else status,
        "params": {name: _parameter(text) for name, text in texts("params/").items()},
        "metrics": {name: log[-1]["value"] for name, log in logs.items() if log},
        "history": {name: log for name, log in logs.items() if len(log) > 1},
        "tags": {name: text for name, text in tags.items() if not name.startswith("mlflow.")},
    }


def _logged(text: str, shown: str) -> list[dict[str, Any]]:
    """By step and then by time, so that the last is the one that MLflow shows."""
    points = []
    for line, written in enumerate(text.split("\n"), 1):
        if parts := written.split():
            try:
                points.append((int(parts[2]) if parts[2:] else 0, int(parts[0]), exact_decimal(parts[1])))
            except (ValueError, IndexError, DecimalException):
                hint = "MLflow writes a time, a value and a step. Mend the line or remove it."
                raise refusal(shown, "this line is not a logged metric", hint, line, "unreadable-result") from None
    points.sort(key=lambda point: (*point[:2], Decimal("-Infinity") if point[2].is_nan() else point[2]))
    return [{"step": step, "value": value} for step, _, value in points]


def _parameter(text: str) -> Any:
    """MLflow keeps what str() gave."""
    if found := _PARAMETER_NUMBER.fullmatch(text := text.strip()):
        return Decimal(text) if found[1] or found[2] else int(text)
    return _PARAMETER_WORDS.get(text, text)


def _wandb_row(run: TrackedRun, files: FolderFiles) -> dict[str, Any]:
    config = _mapping(files, f"{run.folder}files/config.yaml")
    summary = _mapping(files, f"{run.folder}files/wandb-summary.json")
    return {
        "id": re.split(r"[0-9]{8}_[0-9]{6}-", run.folder)[-1].rstrip("/"),
        "config": {
            name: item["value"]
            for name, item in config.items()
            if isinstance(item, dict) and "value" in item and name != "_wandb"
        },
        "summary": {name: item for name, item in summary.items() if name != "_wandb"},
    }


def _mapping(files: FolderFiles, path: str) -> dict[str, Any]:
    value = files.value(path) if path in files else {}
    if not isinstance(value, dict):
        hint = "Restore the file as the tracker wrote it."
        raise refusal(files.shown(path), "the file does not hold keys with values", hint, code="unreadable-result")
    return value
