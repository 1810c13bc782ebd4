"""Where adopted results came from. This is no part of the ledger, and is never published."""

import json
import posixpath
from functools import lru_cache
from pathlib import Path

from findings.base.files import MAX_TEXT_BYTES, replace
from findings.base.problems import refusal
from findings.base.snapshot import Snapshot
from findings.record.events import Output
from findings.study.closed import PRIVATE, private_folder
from findings.study.timeline import Timeline

ELSEWHERE = "…/"
"""Starts the recorded path of a folder that lies outside its study."""

Origins = dict[str, dict[str, str]]
"""For each name, the `path` that it was adopted from and the hash of the `original` that lay there."""


def _files(timeline: Timeline, folder: str) -> tuple[str, str]:
    """For paths in the workspace, which co-authors share, and for those of this machine alone."""
    return f"{folder}/.origins.json", f"{PRIVATE}/origins/{timeline.study}.json"


def _read(snapshot: Snapshot, file: str) -> Origins:
    return _parsed(snapshot.content(file, MAX_TEXT_BYTES), file) if snapshot.exists(file) else {}


@lru_cache(maxsize=4)
def _parsed(data: bytes, file: str) -> Origins:
    try:
        found = json.loads(data)
        return {name: {key: str(origin[key]) for key in ("path", "original")} for name, origin in found.items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        hint = "Restore it, or delete it and adopt the results again."
        raise refusal(file, "this does not say where results came from", hint, code="unreadable-file") from None


def origin_of(timeline: Timeline, folder: str, output: Output) -> str | None:
    """From the workspace, or absolute. What was noted of an earlier result of that name does not count."""
    snapshot, (shared, private) = timeline.ledger.snapshot, _files(timeline, folder)
    for file in (private, shared):
        origin = _read(snapshot, file).get(output.name)
        if origin and origin["original"] == output.original and (file == private or _is_within(origin["path"])):
            return origin["path"]
    return None


def _is_within(path: str) -> bool:
    return not Path(path).anchor and ".." not in Path(posixpath.normpath(path)).parts


def remember_origin(timeline: Timeline, folder: str, output: Output, path: str | None) -> None:
    """`path` is None for a result that lies in its study, where its record says."""
    snapshot, (shared, private) = timeline.ledger.snapshot, _files(timeline, folder)
    for file in (shared, private):
        before = _read(snapshot, file)
        origins = {name: origin for name, origin in before.items() if name != output.name}
        if path and _is_within(path) == (file == shared):
            origins[output.name] = {"path": path, "original": output.original}
        if origins and origins != before:
            if file == private:
                private_folder(snapshot.root)
            replace(snapshot.root / file, json.dumps(origins, indent=1, sort_keys=True).encode() + b"\n")
        elif before and not origins:
            (snapshot.root / file).unlink()
    snapshot.forget()
