"""The results that other studies keep closed, found without reading the whole ledger each time."""

from collections.abc import Iterable, Iterator

from findings.base.files import sha256
from findings.base.version import __version__
from findings.ledger.log import WIDTH
from findings.ledger.store import Ledger
from findings.record.events import Adoption, Finish, Output
from findings.study.closed import is_public
from findings.study.timeline import Timeline, read_event

_SLOT = "results not stored"
_FOLDERS = "folders"
_DIGITS = 8


def kept_closed_by_others(ledger: Ledger, study: str, hashes: Iterable[str]) -> Iterator[tuple[str, Output]]:
    """Those with these hashes, and any folders, that an author has closed or a version has kept closed."""
    places = _places(ledger)
    keys = {_FOLDERS, *(digest[:_DIGITS] for digest in hashes)}
    for digest in (ledger.log[at] for at in sorted({at for key in keys for at in places.get(key, ())})):
        if (owner := ledger.entry(digest).study) and owner != study:
            private = [output for output in _outputs(ledger, digest) if not is_public(ledger, owner, output)]
            is_filed = bool(private) and digest in Timeline(ledger, owner).filed.order
            yield from ((owner, output) for output in private if is_filed or output.access == "closed")


def _outputs(ledger: Ledger, digest: str) -> list[Output]:
    """Format 1 stored every result."""
    entry = ledger.entry(digest)
    if entry.format == 1 or entry.kind not in ("adopt", "finish"):
        return []
    if entry.kind == "adopt":
        return [read_event(ledger, digest, Adoption).data.output]
    return read_event(ledger, digest, Finish).data.outputs


def _places(ledger: Ledger) -> dict[str, list[int]]:
    """Where in the log each result that is not stored was recorded, by the start of its hash."""
    log, cache = ledger.log, ledger.snapshot.cache
    known = cache.get(_SLOT, __version__)
    if not known or known["log"] != sha256(log.data[: known["size"] * WIDTH]):
        known = {"size": 0, "places": {}}
    places: dict[str, list[int]] = known["places"]
    for at in range(known["size"], len(log)):
        for output in (output for output in _outputs(ledger, log[at]) if not output.stored):
            places.setdefault(output.sha256[:_DIGITS] if output.files is None else _FOLDERS, []).append(at)
    if known["size"] < len(log):
        cache.put(_SLOT, __version__, {"size": len(log), "log": sha256(log.data), "places": places})
    return places
