"""C2SP signed notes with Ed25519 keys, in the key formats of Go's sumdb/note."""

import os
import re
from base64 import b64decode, b64encode
from dataclasses import field
from hashlib import sha256

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import MistakeError

_ED25519 = b"\x01"
_KEY = lazy(r"([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})")
_SIGNATURE = lazy(r"— ([^\s+]+) ([A-Za-z0-9+/]+={0,2})")


def _decode_key(text: str, what: str) -> tuple[str, str, bytes]:
    if not (match := _KEY.fullmatch(text.strip())) or not b64decode(match[3]).startswith(_ED25519):
        raise MistakeError(f"this is not an Ed25519 {what}", "A key is one line: its name, +, its id, +, and base64.")
    return match[1], match[2], b64decode(match[3])[1:]


@dataclass(frozen=True)
class Verifier:
    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> "Verifier":
        name, key_id, public = _decode_key(text, "verifier key")
        if (verifier := cls(name, public)).id.hex() != key_id:
            raise MistakeError("the key's id does not match the key", "Copy the whole key again.")
        return verifier

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"


@dataclass(frozen=True)
class Signer:
    name: str
    seed: bytes = field(repr=False)

    @classmethod
    def generate(cls, name: str) -> "Signer":
        if not re.fullmatch(r"[^\s+]+", name) or not name.isprintable():
            raise MistakeError(f"{name!r} cannot name a key", "Use no space and no +, as in example.org/jane.")
        return cls(name, os.urandom(32))

    @classmethod
    def parse(cls, text: str) -> "Signer":
        name, key_id, seed = _decode_key(text.strip().removeprefix("PRIVATE+KEY+"), "private key")
        if (signer := cls(name, seed)).verifier.id.hex() != key_id:
            raise MistakeError("the key's id does not match the key", "Copy the whole private key again.")
        return signer

    @property
    def verifier(self) -> Verifier:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        return Verifier(self.name, Ed25519PrivateKey.from_private_bytes(self.seed).public_key().public_bytes_raw())

    def secret(self) -> str:
        return f"PRIVATE+KEY+{self.name}+{self.verifier.id.hex()}+{b64encode(_ED25519 + self.seed).decode()}"


@dataclass
class Note:
    text: bytes
    signatures: dict[tuple[str, bytes], list[bytes]] = field(default_factory=dict)
    """By the key's name and id. A witness may have signed more than once."""

    @classmethod
    def parse(cls, data: bytes) -> "Note":
        text, _, lines = data.rpartition(b"\n\n")
        note = cls(text + b"\n")
        for line in lines.decode(errors="replace").split("\n"):
            if (match := _SIGNATURE.fullmatch(line)) and len(match[2]) % 4 == 0:
                signature = b64decode(match[2])
                note.signatures.setdefault((match[1], signature[:4]), []).append(signature[4:])
        if not note.signatures or sorted(bytes(note).split(b"\n")) != sorted(data.split(b"\n")):
            raise MistakeError("this is not a well-formed signed note", "Restore it from git or from a backup.")
        return note

    def __bytes__(self) -> bytes:
        lines = (
            f"— {name} {b64encode(key + value).decode()}\n"
            for (name, key), values in self.signatures.items()
            for value in values
        )
        return self.text + b"\n" + "".join(lines).encode()

    def sign(self, signer: Signer) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        signature = Ed25519PrivateKey.from_private_bytes(signer.seed).sign(self.text)
        self.signatures[signer.name, signer.verifier.id] = [signature]

    def signed_by(self, verifier: Verifier) -> bool:
        """False when the key did not sign; an error when its signature is there and wrong."""
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        signatures = self.signatures.get((verifier.name, verifier.id), [])
        try:
            for signature in signatures:
                Ed25519PublicKey.from_public_bytes(verifier.public).verify(signature, self.text)
        except InvalidSignature:
            message = f"the signature of {verifier.name} does not match the text"
            raise MistakeError(message, "Restore the file from git or from a backup.") from None
        return bool(signatures)
