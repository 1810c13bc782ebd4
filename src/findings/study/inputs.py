"""The files that a run reads."""

import os
from collections.abc import Iterator
from pathlib import Path

from findings.base.files import sha256
from findings.base.snapshot import Snapshot
from findings.evidence.readers import is_readable
from findings.study.listings import covers
from findings.study.plan import Plan


def input_files(snapshot: Snapshot, folder: str, plan: Plan) -> Iterator[str]:
    """Each file that exists under the plan's inputs and code, as a path from the study's folder."""
    seen = set()
    for listed in (*plan.inputs, *plan.code):
        for path in snapshot.listing(folder, listed):
            if path not in seen and not is_output(path, plan):
                seen.add(path)
                yield path


def is_output(path: str, plan: Plan) -> bool:
    """In a folder of outputs, code stays an input."""
    return any(
        path == output.path or (covers(output.path, path) and (is_readable(path) or not is_code(path, plan)))
        for output in plan.outputs.values()
    )


def is_code(path: str, plan: Plan) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in ("analysis", *plan.code))


def unnamed(path: str, digest: str) -> str:
    """The hash of a file whose name is private. Only someone who has the file can test a guess at its name."""
    return sha256(os.fsencode(f"{digest} {path}"))
