"""Reading and changing the files of a study that tracks a manuscript."""

import posixpath
from itertools import count
from pathlib import PurePosixPath

from findings.base.files import real, replace
from findings.base.problems import MistakeError
from findings.document.tracked.tracking import Tracking
from findings.manuscript.anchored import Anchorage, place
from findings.manuscript.conventions import Conventions
from findings.manuscript.formats import read_manuscript, writing_for
from findings.manuscript.mentions import Mention, mentions_in
from findings.workspace.folder import Study

NUMBERS_FILE = "numbers.yaml"


def in_workspace(study: Study, written: str) -> str:
    """A path of the front matter, which may also start from the study's folder."""
    path = posixpath.normpath(written.replace("\\", "/"))
    beside = posixpath.normpath(f"{study.shown}/{path}")
    path = beside if not study.snapshot.exists(path) and study.snapshot.exists(beside) else path
    if posixpath.isabs(path) or ":" in path[:2]:
        raise MistakeError("this path would be published, and holds only here", "Start it from the workspace's top.")
    study.snapshot.require_inside("", path)
    return path


def track(study: Study, written: str, conventions: Conventions) -> Tracking:
    snapshot, path = study.snapshot, in_workspace(study, written)
    if not snapshot.exists(path):
        raise MistakeError(f"there is no file {path}", "Give its path from the top of the workspace.")
    manuscript = read_manuscript(snapshot, path)
    mentions = {passage: mentions_in(passage, conventions) for passage in manuscript.passages()}
    shown = f"{study.shown}/{NUMBERS_FILE}"
    text = snapshot.text(shown) if snapshot.exists(shown) else ""
    anchorage = Anchorage(manuscript, [mention for found in mentions.values() for mention in found])

    def can_rewrite(old: Mention, new: str) -> bool:
        return bool(writing_for(path).can_rewrite(old, new))

    return Tracking(path, manuscript, mentions, shown, text, anchorage, place(text, shown, anchorage), can_rewrite)


def source_hashes(study: Study, tracking: Tracking) -> dict[str, str]:
    paths = {tracking.numbers_file, *(source.shown for source in tracking.manuscript.sources)}
    return {path: digest for path in sorted(paths) if (digest := study.snapshot.hash(path))}


def rewrite_numbers(study: Study, tracking: Tracking, changes: list[tuple[Mention, str]]) -> list[str]:
    """Returns where the earlier copy of a Word file is kept, since git cannot show what changed in one."""
    root, kept = study.workspace.root, []
    for path, data in writing_for(tracking.path).rewritten(study.snapshot, tracking.manuscript, changes).items():
        if (name := PurePosixPath(path)).suffix.lower() == ".docx":
            copies = (name.with_stem(f"{name.stem}.before-fix{f'-{n}' * (n > 1)}") for n in count(1))
            kept.append(str(next(copy for copy in copies if not (root / copy).exists())))
            replace(root / kept[-1], (root / path).read_bytes(), durable=True)
        replace(real(root / path), data, durable=True)
    study.snapshot.forget()
    return kept
