"""Build each dataset's rows from its manifest, with an account of what was left out."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from ..errors import InputError
from ..workers import SERIAL, Workers
from .cache import cached_segments
from .damage import recording_damage
from .labels import class_names
from .manifest import EVERY, Manifest
from .manifest_file import SEE_MANUAL, read_manifest
from .models import BUILT_IN
from .parameters import Parameters
from .rows import CHANNELS, Rows
from .schema import KEY_PATTERN, KEY_RULE
from .segments import Measurements, segment_starts
from .sessions import Session, read_sessions


@dataclass(frozen=True, eq=False)
class Dataset:
    rows: Rows
    account: dict[str, Any]
    conditions: dict[str, str]
    """The condition of each interval that `rows` names."""


def chosen_manifests(folder: Path, parameters: Parameters) -> dict[Path, Manifest]:
    paths = sorted(folder.glob("*.yaml"))
    if not paths:
        raise InputError(folder, "is not a folder with a manifest (NAME.yaml)", SEE_MANUAL)
    for path in paths:
        if not re.fullmatch(KEY_PATTERN, path.stem) or path.stem == EVERY:
            raise InputError(path, "cannot name a dataset", f"Use {KEY_RULE}, and not `{EVERY}`.")
    manifests = {path: read_manifest(path) for path in paths}
    chosen = {path: one for path, one in manifests.items() if path.stem in (parameters.datasets or [path.stem])}
    tasks = dict.fromkeys(task for manifest in (chosen or manifests).values() for task in manifest.tasks)
    parameters.require_known(
        {"datasets": [path.stem for path in paths], "tasks": tasks, "models": BUILT_IN | parameters.estimators}
    )
    return chosen


def load_datasets(
    manifests: Mapping[Path, Manifest], parameters: Parameters, data: Path, cache: Path, workers: Workers = SERIAL
) -> dict[str, Dataset]:
    """Each dataset under the name of its manifest. All input is read and checked before the slow part begins."""
    sessions, declared = {}, {}
    for path, manifest in manifests.items():
        sessions[path], declared[path] = read_sessions(manifest, path, data, parameters.people)
    _refuse_twins(sessions)
    measured = workers.run(
        "features",
        {
            session: partial(
                cached_segments,
                session.recording,
                [s for starts in _starts(session, parameters.segment_s) for s in starts],
                parameters.sampling,
                cache,
            )
            for own in sessions.values()
            for session in own
        },
    )
    return {
        path.stem: _assemble(
            path,
            manifest,
            {session: measured[session] for session in sessions[path]},
            declared[path],
            parameters.segment_s,
        )
        for path, manifest in manifests.items()
    }


def _starts(session: Session, segment_s: int) -> list[list[float]]:
    return [segment_starts(found.start_s, found.end_s, segment_s) for found in session.intervals]


def _refuse_twins(sessions: Mapping[Path, list[Session]]) -> None:
    """The same recording under two names would put one person on both sides of a split."""
    owners: dict[str, tuple[str, str]] = {}
    for path, own in sessions.items():
        for session in own:
            owner = (path.stem, session.source.person)
            first = owners.setdefault(
                joblib.hash((session.recording.eda.samples, session.recording.ppg.samples)), owner
            )
            if first != owner:
                problem = f"{'/'.join(owner)} has the same samples as {'/'.join(first)}"
                remedy = "Give each person their own recording. A second label mapping goes in the same manifest."
                raise InputError(session.source.path, problem, remedy)


def _assemble(
    path: Path,
    manifest: Manifest,
    measured: Mapping[Session, Measurements],
    declared: list[dict[str, str]],
    segment_s: int,
) -> Dataset:
    parts, left_out, undefined = [], list(declared), 0
    damaged: dict[str, Counter[str]] = {}
    too_short: Counter[str] = Counter()
    for session, found in measured.items():
        damage: list[str] = found["damage"].tolist()
        if reason := recording_damage(damage):
            left_out.append({"person": session.source.person, "recording": session.source.name, "reason": reason})
            continue
        if any(damage):
            damaged[session.source.name] = Counter(filter(None, damage))
        starts_s = _starts(session, segment_s)
        too_short.update(one.condition for one, starts in zip(session.intervals, starts_s, strict=True) if not starts)
        undefined += sum(int((~np.isfinite(found[f"{name}_features"])).sum()) for name in CHANNELS["both"])
        parts.append(_rows(session, found, manifest.tasks, segment_s))
    if len({part.person[0] for part in parts}) < 2:
        reasons = "".join(f"; {entry['recording']}: {entry['reason']}" for entry in left_out[-3:])
        remedy = "Check the rates, the `clock` and the length of the intervals."
        raise InputError(path, f"fewer than two people have usable segments{reasons}", remedy)
    rows = Rows.joined(parts)
    account = {
        "title": manifest.title,
        "credit": manifest.credit,
        "people": len(set(rows.person)),
        "recordings": len(parts),
        "segments": len(rows),
        "undefined_feature_share": undefined / sum(values.size for values in rows.features.values()),
        "left_out": {
            "recordings": left_out,
            "segments": sum(counts.total() for counts in damaged.values()),
            "segments_by_recording": damaged,
            "short_intervals": too_short,
        },
        "tasks": {task: _count_labels(rows, task, manifest, path) for task in manifest.tasks},
    }
    conditions = {
        name: one.condition for session in measured for name, one in zip(session.names, session.intervals, strict=True)
    }
    return Dataset(rows, account, conditions)


def _rows(session: Session, found: Measurements, tasks: list[str], segment_s: int) -> Rows:
    counts = [len(starts) for starts in _starts(session, segment_s)]
    interval = np.repeat(np.arange(len(session.intervals)), counts)[found["damage"] == ""]
    return Rows(
        np.full(len(interval), session.dataset),
        np.full(len(interval), session.person),
        np.array(session.names)[interval],
        {task: np.array([session.labels[number][task] for number in interval]) for task in tasks},
        # As in FEEL, a feature that a segment cannot give is zero.
        {name: np.nan_to_num(found[f"{name}_features"], nan=0, posinf=0, neginf=0) for name in CHANNELS["both"]},
        {name: found[f"{name}_raw"] for name in CHANNELS["both"]},
    )


def _count_labels(rows: Rows, task: str, manifest: Manifest, path: Path) -> dict[str, Any]:
    labelled = rows.labelled(task)
    labels, people = rows.labels[task][labelled], rows.person[labelled]
    if len(set(labels)) < 2 or len(set(people)) < 2:
        problem = f"{task} does not have two classes and two people among the usable segments"
        raise InputError(path, problem, "Mend or remove that label mapping, or include more people.")
    rule = manifest.labels.get(task)
    return {
        "mapping": rule.model_dump(exclude_defaults=True) if rule else "2 * arousal + valence",
        "classes": {name: int(np.sum(labels == number)) for number, name in enumerate(class_names(task))},
        "unlabelled": len(rows) - len(labelled),
        "people": len(set(people)),
        "people_with_one_class": sum(len(set(labels[people == person])) == 1 for person in set(people)),
    }
