"""Whether a filed finding has working files that would change what is published."""

from findings.archive.catalogue import Card
from findings.base.lfs import file_points_at
from findings.base.problems import FindingsError
from findings.base.snapshot import remembered
from findings.workflow.filing.watched import watched_hash
from findings.workspace.folder import Workspace


def has_unfiled_edits(place: Workspace, card: Card) -> bool:
    if not place.snapshot.exists(f"studies/{card.number}/paper.md"):
        return False
    hashes = {path: watched_hash(place, card.number, path) for path in card.watched}
    folder = place.root / "studies" / card.number
    edited = (path for path, then in card.watched.items() if hashes[path] != then != file_points_at(folder / path))
    return card.has_unfiled_entries or (any(edited) and _would_change(place, card.number))


@remembered
def _would_change(place: Workspace, number: str) -> bool:
    """An edit may change nothing that is published: a comment, or a term that only other studies use."""
    from findings.workflow.filing.versions import differences

    try:
        return any(differences(place.study(number)))
    except FindingsError:
        return True
