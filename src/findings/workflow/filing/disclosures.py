"""What filing tells its author of the results that are not public yet."""

from dataclasses import dataclass, field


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
