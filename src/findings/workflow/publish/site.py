"""The published site: every filed version, and as much of the ledger as is public."""

from findings.archive.catalogue import cards, standing_of
from findings.archive.stamps import stamps
from findings.archive.unreported import unreported
from findings.base.problems import Problems
from findings.base.progress import Progress
from findings.ledger.audit import Audit, audit
from findings.ledger.entry import entry_path, object_path
from findings.ledger.signed import signed_files
from findings.ledger.store import Ledger
from findings.render.ledger_pages import ENTRIES_A_PAGE, EntryRow, LedgerView, ledger_index, ledger_page
from findings.study.timeline import Timeline, public_entries, read_object
from findings.workflow.filing.edits import has_unfiled_edits
from findings.workflow.publish.assembly import Assembly, Part, current_part
from findings.workspace.folder import Workspace

_LATEST_ENTRIES = 30


def add_findings(assembly: Assembly, problems: Problems, progress: Progress) -> list[str]:
    place = assembly.workspace
    ledger = place.ledger
    audited = audit(ledger, ledger.log, damage := Problems(code="damaged-ledger"))
    problems.extend(damage)
    for number in ledger.holders:
        with problems.catching():
            ledger.study_numbered(number)
    problems.stop_on_errors()
    filed = list(cards(ledger).values())
    for done, card in enumerate(filed):
        progress(done, len(filed))
        assembly.part(card.number, _finding, card.study)
        if has_unfiled_edits(place, card):
            message = f"{card.number} has unfiled edits; the site shows version {card.releases[-1].version}"
            problems.note(f"studies/{card.number}/paper.md", message, f"See them with `findings diff {card.number}`.")
    assembly.part("listings", _listings)
    _add_ledger_files(assembly, ledger, audited)
    _add_ledger_pages(assembly, audited)
    return [card.number for card in filed]


def _listings(place: Workspace) -> Part:
    from findings.render.listings import Listings

    findings = [(card, standing_of(place.ledger, study)) for study, card in cards(place.ledger).items()]
    return Part(Listings(place.settings, place.theme, findings, draft=False).pages)


def _finding(place: Workspace, study: str) -> Part:
    from findings.archive.gathering import gather
    from findings.record.document import Document
    from findings.record.statements import Statements
    from findings.render.figures import make_figures
    from findings.render.page import finding_page
    from findings.workflow.publish.row_expressions import spell_out_rows

    ledger, files = place.ledger, dict[str, bytes]()
    timeline, number = Timeline(ledger, study), ledger.number_of(study)
    for count, version in timeline.versions.items():
        document = timeline.document(version) or Document(["Evidence withdrawn"])
        if version.data.statements:
            spell_out_rows(document, read_object(ledger, version.data.statements, Statements))
        dossier = gather(timeline, number, document, count, cited=True)
        figures = make_figures(dossier, ledger.object, place.theme.fonts)
        stored = {f"{number}.pdf": version.data.pdf, "receipt.json": version.data.receipt}
        own = {name: ledger.object(digest) for name, digest in stored.items() if digest not in ledger.withdrawn}
        own["index.html"] = finding_page(dossier, figures, place.settings, place.theme, archived=True)
        files |= {f"{number}/v{count}/{name}": data for name, data in (own | figures.files).items()}
    part = current_part(place, dossier, ledger.object, figures)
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


def _add_ledger_pages(assembly: Assembly, audited: Audit) -> None:
    ledger, rows = assembly.workspace.ledger, []
    for line, digest in enumerate(ledger.log, 1):
        entry, stamp = ledger.entry(digest), stamps(ledger).get(digest)
        number = ledger.index.numbers.get(entry.study or "", "")
        rows.append(
            EntryRow(line, digest, entry.time, entry.kind, number, f"stamped {stamp.time[:10]}" if stamp else "")
        )
    standings = {card.number: standing_of(ledger, study) for study, card in cards(ledger).items()}
    for page, start in enumerate(range(0, len(rows), ENTRIES_A_PAGE), 1):
        shown = rows[start : start + ENTRIES_A_PAGE]
        named = {row.number: standings[row.number] for row in shown if row.number in standings}
        assembly.part(f"entries {page}", _entries, page, shown, named)
    view = LedgerView(str(ledger.checkpoint), len(rows), rows[::-1][:_LATEST_ENTRIES], unreported(ledger))
    latest = {str(key): signed for signed in audited.signed for key in signed.signers}
    view.signatures = [(key, signed.checkpoint.size, signed.name) for key, signed in latest.items()]
    assembly.part("ledger", _ledger_index, view, standings)


def _ledger_index(place: Workspace, view: LedgerView, standings: dict[str, str]) -> Part:
    return Part(lambda: {"ledger/index.html": ledger_index(place.settings, place.theme, view, standings)})


def _entries(place: Workspace, page: int, rows: list[EntryRow], standings: dict[str, str]) -> Part:
    return Part(lambda: {f"ledger/page-{page}.html": ledger_page(place.settings, place.theme, rows, standings)})
