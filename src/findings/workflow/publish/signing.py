"""Signing the ledger's checkpoint and the site's manifest."""

import os
from contextlib import suppress
from pathlib import Path

from findings.base.deferred import dataclass
from findings.base.files import SETTINGS_FILE, read_text, real, replace, sha256
from findings.base.problems import MistakeError, Problems, refusal
from findings.ledger.audit import audit
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.notes import Note, Signer
from findings.ledger.signed import key_name, note_name
from findings.ledger.store import Ledger
from findings.workflow.publish.building import build
from findings.workflow.runs.process import SIGNING_KEY_VARIABLE
from findings.workspace.folder import Where, Workspace
from findings.workspace.git import LOG, Repository
from findings.workspace.git_history import check_history, unmerged_lines
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES, manifest_note


@dataclass
class SignReport:
    checkpoint: str
    verifier_key: str
    new_key_file: Path | None
    site: Path | None
    """The site whose manifest was signed."""


def _config_folder(place: Workspace) -> Path:
    from platformdirs import user_config_path

    folder = Path(os.environ.get("FINDINGS_CONFIG") or user_config_path("findings"))
    _require_outside(place, folder)
    return folder


def _require_outside(place: Workspace, path: Path) -> None:
    if real(path).is_relative_to(place.root):
        hint = "Keep it elsewhere; FINDINGS_CONFIG names the folder for keys."
        raise refusal(str(path), "a private key must not lie in the workspace, where it could be published", hint)


def _signer(place: Workspace, key_file: Where, name: str | None) -> tuple[Signer, Path | None]:
    """The key, and its file if it has just been made."""
    secret = "" if key_file else os.environ.get(SIGNING_KEY_VARIABLE, "")
    file = Path(key_file) if key_file else _config_folder(place) / "signing.key"
    try:
        if secret:
            return Signer.parse(secret), None
        _require_outside(place, file)
        if key_file or file.exists():
            return Signer.parse(read_text(file, str(file))), None
        if os.environ.get("CI"):
            raise MistakeError("there is no key, and one made in CI would be lost", f"Set {SIGNING_KEY_VARIABLE}.")
        signer = Signer.generate(name or place.ledger.origin)
    except MistakeError as mistake:
        raise refusal(SIGNING_KEY_VARIABLE if secret else str(file), mistake.message, mistake.hint) from None
    file.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as stream:
        stream.write(signer.secret() + "\n")
    return signer, file


def sign(*, key_file: Where = None, name: str | None = None, out: Where = None, workspace: Where = None) -> SignReport:
    """Sign the checkpoint; then, if there is a site, build it again and sign its manifest."""
    place, problems = Workspace(workspace), Problems()
    with place.writing() as ledger:
        audit(ledger, ledger.log, problems)
        _check_lines_are_final(place, ledger, problems)
        # Kept outside the workspace too, so that deleting ledger/signed/ does not make a rewrite signable.
        memory = _config_folder(place) / "signed" / sha256(ledger.origin.encode())
        if memory.exists() and not ledger.holds(before := Checkpoint.parse(memory.read_bytes(), str(memory))):
            message = f"this log contradicts the checkpoint of {before.size} entries that you signed before"
            hint = f"Pull, or restore the ledger. Only if that signature was never shared, delete {memory}."
            problems.error(LOG, message, hint)
        problems.stop_on_errors()
        signer, new_key_file = _signer(place, key_file, name)
        if name and name != signer.name:
            hint = "Leave out --name, or set FINDINGS_CONFIG to another folder to make a second key."
            raise refusal("--name", f"you already have a key, called {signer.name}", hint)
        checkpoint = ledger.checkpoint
        note = _signed(bytes(checkpoint), ledger.folder / note_name(checkpoint, signer.verifier), signer)
        replace(memory, bytes(checkpoint), durable=True)
        ledger.write_file(key_name(signer.verifier), f"{signer.verifier}\n".encode())
        ledger.write_file(note_name(checkpoint, signer.verifier), note)
    site = Path(out) if out else place.root / "site"
    if has_site := bool(out) or (site / MANIFEST).is_file():
        build(out=out, workspace=place.root)
        text = manifest_note(checkpoint.origin, (site / MANIFEST).read_bytes())
        replace(site / MANIFEST_SIGNATURES, _signed(text, site / MANIFEST_SIGNATURES, signer))
    return SignReport(str(checkpoint), str(signer.verifier), new_key_file, site if has_site else None)


def _check_lines_are_final(place: Workspace, ledger: Ledger, problems: Problems) -> None:
    if not (repository := Repository.around(place.root)):
        return
    branch = repository.publishing_branch(place.settings)
    check_history(repository, branch, ledger.log, problems)
    message = "a merge may yet move this branch's lines, and break a signature"
    if not repository.is_on(branch):
        problems.error(LOG, message, f"Sign on {branch}, or set `branch` in {SETTINGS_FILE}.")
    elif unmerged_lines(repository, branch, ledger.log):
        problems.error(LOG, message, f"Pull {branch} first: it has lines that this log lacks.")


def _signed(text: bytes, file: Path, signer: Signer) -> bytes:
    """The file's signatures on the same text are kept; a damaged note is replaced."""
    note = Note(text)
    with suppress(FileNotFoundError, MistakeError):
        if (earlier := Note.parse(file.read_bytes())).text == note.text:
            note = earlier
    note.sign(signer)
    return bytes(note)
