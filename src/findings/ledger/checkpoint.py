"""A log's origin, size and Merkle root, in the C2SP tlog-checkpoint format."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass

from findings.base.problems import refusal
from findings.base.stored import DAMAGE_HINT

# The last character of a canonical 32-byte hash leaves its two spare bits at zero.
_CHECKPOINT = re.compile(rb"([!-~]+)\n(0|[1-9][0-9]{0,17})\n([A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=)\n")


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, data: bytes, shown: str, hint: str = DAMAGE_HINT) -> "Checkpoint":
        if not (match := _CHECKPOINT.fullmatch(data)):
            raise refusal(shown, "this is not a checkpoint (origin, size and root hash)", hint)
        return cls(match[1].decode(), int(match[2]), b64decode(match[3]))

    def __str__(self) -> str:
        return f"{self.origin} {self.size} {b64encode(self.root).decode()}"

    def __bytes__(self) -> bytes:
        return str(self).replace(" ", "\n").encode() + b"\n"
