"""What filing tells its author of the results that are not public yet."""

from dataclasses import field

from findings.base.deferred import dataclass

AS_BEFORE = "an earlier version kept it closed"
OTHER_STUDY = "another study keeps it closed"
REPLACED = "a later result replaced it"
SAID_CLOSED = "you closed it"
SAID_OPEN = "you opened it"
SUMMARY = "it is a summary that the paper reads"
UNREAD = "the paper does not read it"


@dataclass
class Disclosure:
    """What filing does with one result, or with those files of a folder that share a reason."""

    name: str
    path: str
    sha256: str
    is_opened: bool
    reason: str
    is_current: bool
    """False for one that a later result has replaced."""
    keys: list[str] = field(default_factory=list)
    """Of those files."""
