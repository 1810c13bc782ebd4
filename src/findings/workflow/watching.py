"""Telling whether anything that a working paper depends on has changed, by content."""

import time
from pathlib import Path
from typing import Any

from findings.base.cache import fingerprint
from findings.base.files import files_under
from findings.ledger.store import Ledger
from findings.workspace.folder import Study

_CLOCK_TICK_NS = 20_000_000


def ledger_state(ledger: Ledger) -> str:
    """Of all that one study's paper can take from the rest of the ledger."""
    return fingerprint([ledger.of_kind(kind) for kind in ("version", "withdraw", "stamp")], ledger.index.retired)


def _files(study: Study, paths: list[str]) -> list[Path]:
    return [study.folder / file for path in paths for file in files_under(study.folder, path)]


def _state(study: Study, files: list[Path]) -> str:
    return fingerprint([(str(file), study.workspace.cache.file_hash(file)) for file in files])


class Watch:
    """Begun before the files are read."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.began = time.time_ns() - _CLOCK_TICK_NS

    def seen(self, paths: list[str]) -> dict[str, Any]:
        state = _state(self.study, files := _files(self.study, paths))
        # A file saved since the watch began may not be the one that was read.
        is_settled = all(max((stat := file.stat()).st_ctime_ns, stat.st_mtime_ns) < self.began for file in files)
        return {"paths": paths, "state": state if is_settled else ""}


def is_unchanged(study: Study, seen: dict[str, Any]) -> bool:
    return bool(seen["state"] == _state(study, _files(study, seen["paths"])))
