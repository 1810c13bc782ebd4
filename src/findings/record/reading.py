"""How a result file is to be read, where its layout alone does not say."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReadAs:
    separator: str | None = None
    decimal: Literal["point", "comma"] | None = None
    header: int | None = None
    """The line (or sheet row) that names the columns, counted from 1; 0 when there is none."""
    sheet: str | None = None
