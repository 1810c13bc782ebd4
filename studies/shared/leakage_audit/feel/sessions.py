"""Recordings with their labelled intervals, before any is cut into rows."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .intervals import Interval, IntervalReader
from .labels import UNLABELLED, label_interval
from .manifest import Manifest
from .signals import Recording
from .sources import Source, find_sources


@dataclass(frozen=True, eq=False)
class Session:
    dataset: str
    source: Source
    recording: Recording
    intervals: list[Interval]
    labels: list[dict[str, int]]
    """Each interval's class in each task."""

    @property
    def person(self) -> str:
        return f"{self.dataset}/{self.source.person}"

    @property
    def names(self) -> list[str]:
        """A name for each interval that no other has, in any dataset."""
        return [f"{self.dataset}/{self.source.name}/{number}" for number in range(len(self.intervals))]


def read_sessions(
    manifest: Manifest, path: Path, data: Path, people: int | None = None
) -> tuple[list[Session], list[dict[str, str]]]:
    """A dataset's recordings, and those that its manifest, at `path`, declares damaged."""
    sources, declared = find_sources(manifest, path, data, people)
    reader = IntervalReader()
    return [_session(path.stem, source, reader, manifest) for source in sources], declared


def _session(dataset: str, source: Source, reader: IntervalReader, manifest: Manifest) -> Session:
    recording = source.read()
    labelled = [(found, label_interval(found, manifest)) for found in reader.read(source, recording)]
    labelled = [(found, labels) for found, labels in labelled if set(labels.values()) != {UNLABELLED}]
    for found, _ in labelled:
        if found.end_s - found.start_s > 100 * (recording.end_s - recording.start_s):
            problem = f"{found.condition} lasts {found.end_s - found.start_s:g} s, far longer than {source.name}"
            raise InputError(found.origin, problem, "Give times in seconds.", found.line)
    return Session(dataset, source, recording, [found for found, _ in labelled], [labels for _, labels in labelled])
