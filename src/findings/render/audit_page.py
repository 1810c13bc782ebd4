"""An audit as one page that needs no other file and runs no script."""

from jinja2 import Environment, StrictUndefined

from findings.base.deferred import dataclass
from findings.record.words import counted
from findings.render.marked_text import PageBlock
from findings.render.theme import BUILT_IN


@dataclass
class PageSource:
    value: str
    expression: str
    reason: str
    files: list[str]


@dataclass
class MarkedNumber:
    number: int
    text: str
    state: str
    place: str
    context: str
    sources: list[PageSource]
    stale_table: str | None
    is_repeat: bool
    """A further use of a macro."""
    differs_from_source: bool
    contradictions: list[str]


Runs = list[str | MarkedNumber]


@dataclass
class AuditPage:
    title: Runs
    manuscript: str
    results: dict[str, str]
    counts: dict[str, int]
    files_read: int
    unreadable: list[str]
    notes: list[str]
    blocks: list[PageBlock[MarkedNumber]]
    marked: list[MarkedNumber]


def audit_page(page: AuditPage) -> bytes:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((BUILT_IN / "audit.html").read_text(encoding="utf-8"))
    disagreeing: dict[str | None, list[MarkedNumber]] = {}
    for number in page.marked:
        if number.differs_from_source and not number.is_repeat:
            disagreeing.setdefault(number.stale_table, []).append(number)
    impossible = [number for number in page.marked if number.contradictions]
    shown = template.render(page=page, disagreeing=disagreeing, impossible=impossible, counted=counted)
    return shown.encode(errors="replace")
