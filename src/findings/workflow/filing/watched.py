"""The hashes of the working files that a version was made from, which tell cheaply whether any has been edited."""

import posixpath

from findings.base.files import SETTINGS_FILE, sha256
from findings.base.snapshot import remembered
from findings.workspace.folder import Study, Workspace


def watched(study: Study, paths: list[str]) -> dict[str, str]:
    """From paths in the workspace, by paths from the study's folder."""
    relative = (posixpath.relpath(f"/{path}", f"/{study.shown}") for path in paths)
    return {path: watched_hash(study.workspace, study.number, path) for path in relative}


def watched_hash(place: Workspace, number: str, path: str) -> str:
    shown = posixpath.normpath(f"studies/{number}/{path}")
    return _byline_hash(place) if shown == SETTINGS_FILE else place.snapshot.hash(shown) or sha256(b"")


@remembered
def _byline_hash(place: Workspace) -> str:
    """No other setting is part of a version."""
    return sha256("\n".join([place.settings.licence, *place.settings.authors]).encode())
