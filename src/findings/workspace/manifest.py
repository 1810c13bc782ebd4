"""The list of a site's files, and what a signature on it covers."""

import re

from findings.base.files import sha256

MANIFEST = "findings-manifest.txt"


MANIFEST_SIGNATURES = "findings-manifest.note"


MANIFEST_LINE = re.compile(r"([0-9a-f]{64})  ((?:\w[\w.-]*/)*\w[\w.-]*)", re.ASCII)


def manifest_note(origin: str, manifest: bytes) -> bytes:
    """What a signature on a site covers. Its first line keeps it from passing for a checkpoint."""
    return f"findings site manifest\n{origin}\n{sha256(manifest)}\n".encode()
