"""What is asked of a study's files. A check that finds nothing changed asks again, so this imports little."""

import json
from pathlib import Path

from findings.base import lfs
from findings.base.files import sha256
from findings.base.problems import MistakeError
from findings.base.snapshot import Snapshot, observed


def code_bytes(file: Path) -> bytes:
    """What is stored of a file of code. A notebook keeps its cell sources, since running it rewrites the rest."""
    if file.suffix != ".ipynb":
        return file.read_bytes()
    try:
        notebook = json.loads(file.read_bytes())
        cells = [{"cell_type": cell["cell_type"], "source": "".join(cell["source"])} for cell in notebook["cells"]]
    except (ValueError, LookupError, TypeError):
        raise MistakeError(f"{file.name} is not a Jupyter notebook", "Save it again from Jupyter.") from None
    for cell in cells:
        cell |= {"metadata": {}} | ({"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {})
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


@observed
def input_hash(snapshot: Snapshot, path: str) -> str | None:
    return sha256(code_bytes(snapshot.root / path)) if path.endswith(".ipynb") else snapshot.hash(path)


@observed
def pointed_at(snapshot: Snapshot, path: str) -> str | None:
    return lfs.file_points_at(snapshot.root / path)


@observed
def private_content(snapshot: Snapshot, path: str, limit: int) -> bytes:
    """A question of its own, so that a version does not list this file among those that it was made from."""
    return snapshot.content(path, limit) if snapshot.exists(path) else b""
