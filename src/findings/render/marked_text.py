"""A manuscript's sentences and tables cut at each number, as the pages of an audit and of a review show them."""

from dataclasses import field
from typing import Generic, Literal, TypeVar

from findings.base.deferred import dataclass

Marked = TypeVar("Marked")
"""What a page knows of one number."""


@dataclass
class PageCell(Generic[Marked]):
    runs: list[str | Marked]
    span: int


@dataclass
class PageBlock(Generic[Marked]):
    kind: Literal["heading", "prose", "table"]
    runs: list[str | Marked]
    """For a table, its caption."""
    rows: list[list[PageCell[Marked]]] = field(default_factory=list)
    header_rows: int = 0
