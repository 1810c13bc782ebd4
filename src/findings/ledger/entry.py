"""The entries that the log lists, and the salted details that each points to."""

from typing import Annotated, Any

from findings.base.deferred import dataclass
from findings.base.schemas import Constrained

FORMAT = 2
"""Of the entries that this release writes. It reads every earlier one, and a log may hold them all."""
HASH_PATTERN = "[0-9a-f]{64}"
NUMBER_PATTERN = "F[1-9][0-9]{0,8}"

Hash = Annotated[str, Constrained(pattern=HASH_PATTERN)]
StudyId = Annotated[str, Constrained(pattern="[0-9a-f]{32}")]
FindingNumber = Annotated[str, Constrained(pattern=NUMBER_PATTERN)]
Time = Annotated[str, Constrained(pattern=r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z")]


@dataclass
class Entry:
    """Always public, so it holds no words of the user's."""

    format: int
    kind: Annotated[str, Constrained(pattern="[a-z]+")]
    time: Time
    study: StudyId | None
    """None for an entry about the ledger as a whole."""
    previous: list[Hash]
    """The study's entries that no other entry followed yet: more than one after a merge."""
    details: Hash
    number: FindingNumber | None = None
    """Set by the entries that give a study its number."""


@dataclass
class Details:
    salt: str
    """Keeps a reader from guessing unpublished details from their hash."""
    objects: list[Hash]
    data: dict[str, Any]


def entry_path(digest: str) -> str:
    return f"entries/{digest[:2]}/{digest}.json"


def object_path(digest: str) -> str:
    return f"objects/{digest[:2]}/{digest}"
