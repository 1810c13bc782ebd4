"""Having an authority time-stamp a plan or the checkpoint."""

from contextlib import suppress
from urllib.parse import urlsplit

from findings.base.files import SETTINGS_FILE, sha256
from findings.base.problems import MistakeError, refusal
from findings.ledger import stamps
from findings.ledger.entry import entry_path
from findings.record.events import Stamp
from findings.study.evidence import Evidence
from findings.workflow.runs.locking import locked_plan
from findings.workspace.folder import Where, Workspace
from findings.workspace.git import LOG


def _host(address: str) -> str | None:
    with suppress(ValueError):
        if (url := urlsplit(address)).scheme in ("http", "https"):
            return url.hostname
    return None


def stamp(
    number: str | None = None, plan: str | None = None, *, authority: str | None = None, workspace: Where = None
) -> str:
    """Have an authority time-stamp a locked plan or, with no study, the checkpoint. Returns its "no later than"."""
    place = Workspace(workspace)
    address = authority or place.settings.timestamp_authority or ""
    if not (host := _host(address)):
        hint = f'Set timestamp_authority = "https://…" in {SETTINGS_FILE}, or pass --authority.'
        raise refusal(SETTINGS_FILE, "no time-stamp authority is named", hint)
    study, entry, message = None, None, bytes(place.ledger.checkpoint)
    if not place.ledger.log:
        raise refusal(LOG, "the ledger has nothing to stamp yet", "Lock a plan first.")
    if number:
        study = place.study(number)
        entry = locked_plan(study, Evidence(study.timeline, study.number), plan or "main").record.entry
        message = place.ledger.verified(entry_path(entry), entry)
    try:
        reply = stamps.request_stamp(address, message)
    except MistakeError as mistake:
        raise refusal(host, mistake.message, mistake.hint) from None
    event = Stamp(sha256(reply), host, entry, None if entry else sha256(message))
    with place.writing() as ledger:
        objects = [reply] if entry else [reply, message]
        ledger.append(Stamp.kind, study.timeline.study if study else None, event, objects)
    return stamps.stamped_time(reply, message)
