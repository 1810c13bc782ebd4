"""Build each dataset's rows from its manifest, with an account of what was left out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from leakage_audit.errors import InputError
from leakage_audit.workers import SERIAL, Workers

from .cache import cached_segments
from .damage import recording_damage
from .intervals import Interval, IntervalReader
from .labels import UNLABELLED, class_names, label_interval
from .manifest import Manifest
from .parameters import Parameters
from .rows import CHANNELS, Rows
from .segments import Measurements, segment_starts
from .signals import Recording
from .sources import Source, find_sources


@dataclass(frozen=True, eq=False)
class Dataset:
    rows: Rows
    account: dict[str, Any]


@dataclass(frozen=True, eq=False)
class _Cut:
    """A recording that has been read and labelled, but not yet measured."""

    source: Source
    recording: Recording
    intervals: list[Interval]
    labels: list[dict[str, int]]
    starts_s: list[list[float]]


def load_datasets(
    manifests: Mapping[Path, Manifest], parameters: Parameters, data: Path, cache: Path, workers: Workers = SERIAL
) -> dict[str, Dataset]:
    """Each dataset under the name of its manifest. All input is read and checked before the slow part begins."""
    cuts, declared = {}, {}
    for path, manifest in manifests.items():
        sources, declared[path] = find_sources(manifest, path, data, parameters.people)
        reader = IntervalReader()
        cuts[path] = [_cut(source, reader, manifest, parameters.segment_s) for source in sources]
    _refuse_twins(cuts)
    measured = workers.run(
        "features",
        {
            cut: partial(
                cached_segments,
                cut.recording,
                [s for starts in cut.starts_s for s in starts],
                parameters.sampling,
                cache,
            )
            for own in cuts.values()
            for cut in own
        },
    )
    return {
        path.stem: _assemble(path, manifest, {cut: measured[cut] for cut in cuts[path]}, declared[path])
        for path, manifest in manifests.items()
    }


def _cut(source: Source, reader: IntervalReader, manifest: Manifest, segment_s: int) -> _Cut:
    recording = source.read()
    labelled = [(found, label_interval(found, manifest)) for found in reader.read(source, recording)]
    labelled = [(found, labels) for found, labels in labelled if set(labels.values()) != {UNLABELLED}]
    for found, _ in labelled:
        if found.end_s - found.start_s > 100 * (recording.end_s - recording.start_s):
            problem = f"{found.condition} lasts {found.end_s - found.start_s:g} s, far longer than {source.name}"
            raise InputError(found.origin, problem, "Give times in seconds.", found.line)
    starts_s = [segment_starts(found.start_s, found.end_s, segment_s) for found, _ in labelled]
    return _Cut(source, recording, [found for found, _ in labelled], [labels for _, labels in labelled], starts_s)


def _refuse_twins(cuts: Mapping[Path, list[_Cut]]) -> None:
    """The same recording under two names would put one person on both sides of a split."""
    owners: dict[str, tuple[str, str]] = {}
    for path, own in cuts.items():
        for cut in own:
            owner = (path.stem, cut.source.person)
            first = owners.setdefault(joblib.hash((cut.recording.eda.samples, cut.recording.ppg.samples)), owner)
            if first != owner:
                problem = f"{'/'.join(owner)} has the same samples as {'/'.join(first)}"
                remedy = "Give each person their own recording. A second label mapping goes in the same manifest."
                raise InputError(cut.source.path, problem, remedy)


def _assemble(
    path: Path, manifest: Manifest, measured: Mapping[_Cut, Measurements], declared: list[dict[str, str]]
) -> Dataset:
    parts, left_out, undefined = [], list(declared), 0
    damaged: dict[str, Counter[str]] = {}
    too_short: Counter[str] = Counter()
    for cut, found in measured.items():
        damage: list[str] = found["damage"].tolist()
        if reason := recording_damage(damage):
            left_out.append({"person": cut.source.person, "recording": cut.source.name, "reason": reason})
            continue
        if any(damage):
            damaged[cut.source.name] = Counter(filter(None, damage))
        too_short.update(one.condition for one, starts in zip(cut.intervals, cut.starts_s, strict=True) if not starts)
        undefined += sum(int((~np.isfinite(found[f"{name}_features"])).sum()) for name in CHANNELS["both"])
        parts.append(_rows(path.stem, cut, found, manifest.tasks))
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
    return Dataset(rows, account)


def _rows(dataset: str, cut: _Cut, found: Measurements, tasks: list[str]) -> Rows:
    interval = np.repeat(np.arange(len(cut.intervals)), [len(starts) for starts in cut.starts_s])[found["damage"] == ""]
    return Rows(
        np.full(len(interval), dataset),
        np.full(len(interval), f"{dataset}/{cut.source.person}"),
        np.array([f"{dataset}/{cut.source.name}/{number}" for number in interval]),
        {task: np.array([cut.labels[number][task] for number in interval]) for task in tasks},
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
