"""The signed checkpoints kept beside the log, and the public keys of their signers."""

from findings.base.deferred import dataclass
from findings.base.problems import MistakeError, Problems
from findings.base.stored import DAMAGE_HINT
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.notes import Note, Verifier
from findings.ledger.store import Ledger


@dataclass
class Signed:
    name: str
    checkpoint: Checkpoint
    signers: list[Verifier]
    note: Note


def note_name(checkpoint: Checkpoint, key: Verifier) -> str:
    """One file a signer, so that two people's signatures never conflict in git."""
    return f"signed/{checkpoint.size:09}-{key.id.hex()}.note"


def key_name(key: Verifier) -> str:
    return f"signed/{key.id.hex()}.vkey"


def signed_files(ledger: Ledger, suffixes: str | tuple[str, ...] = (".note", ".vkey")) -> list[str]:
    names = (path.name for path in (ledger.folder / "signed").glob("[!.]*"))
    return sorted(f"signed/{name}" for name in names if name.endswith(suffixes))


def stored_keys(ledger: Ledger, problems: Problems) -> list[Verifier]:
    keys = []
    for name in signed_files(ledger, ".vkey"):
        with problems.catching(f"ledger/{name}"):
            data = ledger.read_unhashed(name) or b""
            keys.append(key := Verifier.parse(data.decode(errors="replace")))
            if data != f"{key}\n".encode():
                raise MistakeError("the file holds more than its key", DAMAGE_HINT)
    return keys


def signers(note: Note, keys: list[Verifier]) -> list[Verifier]:
    """Signatures by other keys, such as a witness's, are ignored, as the format demands."""
    if not (found := [key for key in dict.fromkeys(keys) if note.signed_by(key)]):
        raise MistakeError("no signature is by a key that ledger/signed/ holds", DAMAGE_HINT)
    return found


def signed_checkpoints(ledger: Ledger, problems: Problems) -> list[Signed]:
    """Those whose signatures are sound, smallest first. Whether the log extends them is not checked here."""
    keys, found = stored_keys(ledger, problems), []
    for name in signed_files(ledger, ".note"):
        with problems.catching(f"ledger/{name}"):
            note = Note.parse(ledger.read_unhashed(name) or b"")
            found.append(Signed(name, Checkpoint.parse(note.text, f"ledger/{name}"), signers(note, keys), note))
    return sorted(found, key=lambda signed: signed.checkpoint.size)
