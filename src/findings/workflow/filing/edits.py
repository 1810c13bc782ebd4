"""Which filed findings have working files that would change what is published."""

import posixpath

from findings.archive.catalogue import Card
from findings.base.cache import fingerprint, installation
from findings.base.files import decode, sha256
from findings.base.problems import FindingsError
from findings.paper.source import Source
from findings.workspace.folder import Workspace


class Edits:
    """Tells which filed findings have working files that would change what is published."""

    def __init__(self, place: Workspace) -> None:
        self.place = place
        self._hashes: dict[str, str] = {}

    def _working_hash(self, number: str, path: str) -> str:
        shown = posixpath.normpath(f"studies/{number}/{path}")
        if shown not in self._hashes:
            file = self.place.root / shown
            data = file.read_bytes() if file.is_file() else b""
            if data and path.endswith((".md", ".yaml", ".bib")):
                text = decode(data, shown)
                data = (Source(text, path).text if path == "paper.md" else text).encode()
            self._hashes[shown] = sha256(data)
        return self._hashes[shown]

    def are_unfiled(self, card: Card) -> bool:
        try:
            hashes = {path: self._working_hash(card.number, path) for path in card.watched}
            has_no_paper = hashes.get("paper.md") == sha256(b"")
            if has_no_paper or card.has_unfiled_entries or hashes == card.watched:
                return card.has_unfiled_entries and not has_no_paper
            # An edit may change nothing that is published: a comment, or a term that only other studies use.
            from findings.workflow.filing.versions import diff

            key, root = fingerprint(installation(), hashes, card.releases[-1].entry), self.place.root
            return self.place.cache.remember(f"edits {card.study}", key, lambda: any(diff(card.number, workspace=root)))
        except FindingsError:
            return True
