"""The published site: every filed version, and as much of the ledger as is public."""

from collections import Counter
from functools import partial

from findings.archive.catalogue import Card
from findings.archive.gathering import Archive
from findings.base.problems import Problems
from findings.base.progress import Progress
from findings.ledger.audit import Audit, audit
from findings.ledger.entry import entry_path, object_path
from findings.ledger.signed import signed_files
from findings.ledger.store import Ledger
from findings.render.listings import ENTRIES_A_PAGE, EntryRow, LedgerView, Listings, Unfiled
from findings.study.timeline import Timeline, public_entries
from findings.workflow.filing.edits import Edits
from findings.workflow.publish.assembly import Assembly, Part, current_part
from findings.workspace.folder import Workspace

_LATEST_ENTRIES = 30


def add_findings(assembly: Assembly, problems: Problems, progress: Progress) -> list[str]:
    place = assembly.workspace
    ledger = place.ledger
    audited = audit(ledger, ledger.log, problems)
    for number in ledger.holders:
        with problems.catching():
            ledger.study_numbered(number)
    problems.stop_on_errors()
    archive = Archive(ledger, with_checkpoints=True)
    cards, edits = list(archive.catalogue.cards.values()), Edits(place)
    for done, card in enumerate(cards):
        progress(done, len(cards))
        entries = ledger.of_study(card.study)
        around = (archive.catalogue.said_of(card.study), archive.neighbours(card), ledger.of_kind("withdraw"))
        dated = [(archive.stamps.get(entry), archive.checkpoints.get(entry)) for entry in entries]
        assembly.part(card.number, (entries, around, dated), partial(_finding, place, archive, card))
        if edits.are_unfiled(card):
            message = f"{card.number} has unfiled edits; the site shows version {card.releases[-1].version}"
            problems.note(f"studies/{card.number}/paper.md", message, f"See them with `findings diff {card.number}`.")
    findings = [(card, archive.catalogue.standing(card.study)) for card in cards]
    listings = Listings(place.settings, place.theme, findings, draft=False)
    assembly.part("listings", findings, lambda: Part(listings.pages))
    _add_ledger_files(assembly, ledger, audited)
    _add_ledger_pages(assembly, archive, audited, listings)
    return [card.number for card in cards]


def _finding(place: Workspace, archive: Archive, card: Card) -> Part:
    from findings.record.document import Document
    from findings.render.figures import make_figures
    from findings.render.page import finding_page

    ledger, timeline, files = archive.ledger, Timeline(archive.ledger, card.study), dict[str, bytes]()
    for count, version in timeline.versions.items():
        dossier = archive.dossier(
            timeline, card.number, timeline.document(version) or Document(["Evidence withdrawn"]), count
        )
        figures = make_figures(dossier, ledger.object, place.theme.fonts)
        stored = {f"{card.number}.pdf": version.data.pdf, "receipt.json": version.data.receipt}
        own = {name: ledger.object(digest) for name, digest in stored.items() if digest not in ledger.withdrawn}
        own["index.html"] = finding_page(dossier, figures, place.settings, place.theme, archived=True)
        files |= {f"{card.number}/v{count}/{name}": data for name, data in (own | figures.files).items()}
    part = current_part(place, ledger, dossier, ledger.object, figures)
    return Part(lambda: part.files() | files, part.slow)


def _add_ledger_files(assembly: Assembly, ledger: Ledger, audited: Audit) -> None:
    named = {entry_path(digest): digest for digest in ledger.log}
    named |= {object_path(digest): digest for entry in public_entries(ledger) for digest in audited.objects[entry]}
    for name, digest in named.items():
        if not assembly.folder.keep({f"ledger/{name}": digest}):
            assembly.folder.add({f"ledger/{name}": ledger.verified(name, digest)})
    if ledger.origin:
        files = {"log.txt": ledger.log.data, "checkpoint": bytes(ledger.checkpoint)}
        files |= {name: ledger.read_file(name) or b"" for name in ("origin", *signed_files(ledger))}
    else:
        files = {"log.txt": b"", "checkpoint": b""}
    assembly.folder.add({f"ledger/{name}": data for name, data in files.items()})


def _add_ledger_pages(assembly: Assembly, archive: Archive, audited: Audit, listings: Listings) -> None:
    ledger, rows = archive.ledger, []
    for line, digest in enumerate(ledger.log, 1):
        entry, stamp = ledger.entry(digest), archive.stamps.get(digest)
        number = ledger.index.numbers.get(entry.study or "", "")
        rows.append(
            EntryRow(line, digest, entry.time, entry.kind, number, f"stamped {stamp.time[:10]}" if stamp else "")
        )
    standings = listings.standings()
    for page, start in enumerate(range(0, len(rows), ENTRIES_A_PAGE), 1):
        shown = rows[start : start + ENTRIES_A_PAGE]
        made_from = [(row.hash, row.number, row.stamped, standings.get(row.number)) for row in shown]
        assembly.part(f"entries {page}", made_from, partial(_entries, listings, page, shown))
    view = LedgerView(str(ledger.checkpoint), len(rows), rows[::-1][:_LATEST_ENTRIES])
    for study, number in ledger.index.numbers.items():
        own = [rows[position] for position in ledger.index.studies[study]]
        kinds = Counter(row.kind for row in own)
        if not kinds["version"] and kinds["lock"] + kinds["start"] + kinds["adopt"]:
            view.unfiled.append(Unfiled(number, own[0].time, kinds["lock"], kinds["start"], kinds["adopt"]))
    latest = {str(key): signed for signed in audited.signed for key in signed.signers}
    view.signatures = [(key, signed.checkpoint.size, signed.name) for key, signed in latest.items()]
    assembly.part("ledger", (view, standings), lambda: Part(lambda: {"ledger/index.html": listings.ledger_index(view)}))


def _entries(listings: Listings, page: int, rows: list[EntryRow]) -> Part:
    return Part(lambda: {f"ledger/page-{page}.html": listings.ledger_page(rows)})
