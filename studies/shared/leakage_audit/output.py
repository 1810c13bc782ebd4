"""Write a result file."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .errors import InputError

DECIMALS = 6
Entries = Iterable[tuple[tuple[str, ...], Any]]
"""Values, each with its path of keys in a result."""


def nested(entries: Entries) -> dict[str, Any]:
    """Each value, rounded, at the end of its path."""
    result: dict[str, Any] = {}
    for (*parents, key), value in entries:
        branch = result
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[key] = _rounded(value)
    return result


def check_destination(path: Path, *, overwrite: bool) -> None:
    """Refuse now what would otherwise fail, or do harm, after minutes of work."""
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where a parent may not be entered
        raise InputError(path, "is a folder", "Give --out the name of a file.")
    if os.path.lexists(path) and not overwrite:
        raise InputError(path, "already exists", "Choose another --out, or add --overwrite to replace it.")
    nearest = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(path, "cannot be written there", "Choose another --out.")


def write_result(result: Mapping[str, Any], path: Path) -> None:
    """Strict JSON, with null for NaN. An earlier file stays whole until the new one is."""
    text = json.dumps(_without_nan(result), indent=2, allow_nan=False) + "\n"
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(text, encoding="utf-8", newline="\n")
        partial.replace(path)
    except OSError as error:
        raise InputError(path, f"cannot be written ({error.strerror})", "Choose another --out.") from error


def _without_nan(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    # Adding zero turns -0.0 into 0.0.
    return round(value, DECIMALS) + 0.0 if isinstance(value, float) else value
