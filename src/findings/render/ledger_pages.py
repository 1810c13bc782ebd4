"""The pages that list the ledger's entries."""

from dataclasses import field
from typing import TYPE_CHECKING

from findings.archive.unreported import Unfiled
from findings.base.deferred import dataclass
from findings.render.theme import Theme

if TYPE_CHECKING:
    from findings.base.settings import Settings

ENTRIES_A_PAGE = 500


@dataclass
class EntryRow:
    """One entry, as far as it is public."""

    line: int
    hash: str
    time: str
    kind: str
    number: str
    stamped: str = ""


@dataclass
class LedgerView:
    checkpoint: str
    size: int
    latest: list[EntryRow]
    unfiled: list[Unfiled] = field(default_factory=list)
    signatures: list[tuple[str, int, str]] = field(default_factory=list)
    """Each signer's key, with the size and file of the latest checkpoint that it signed."""


def ledger_index(site: "Settings", theme: Theme, view: LedgerView, standings: dict[str, str]) -> bytes:
    pages = range(1, -(-view.size // ENTRIES_A_PAGE) + 1)
    return theme.render(
        "ledger.html",
        site=site,
        root="../",
        draft=False,
        ledger=view,
        pages=pages,
        each=ENTRIES_A_PAGE,
        filed=standings,
    )


def ledger_page(site: "Settings", theme: Theme, rows: list[EntryRow], standings: dict[str, str]) -> bytes:
    return theme.render("entries.html", site=site, root="../", draft=False, rows=rows, filed=standings)
