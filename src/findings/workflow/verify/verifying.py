"""Verifying a workspace or a published site. No cache is trusted, and no code of the workspace runs."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import field
from pathlib import Path

from findings.base.deferred import dataclass
from findings.base.files import SETTINGS_FILE, files_under, real, sha256_file
from findings.base.problems import FindingsError, Problems, refusal
from findings.base.progress import Progress
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.ledger.audit import check_log
from findings.ledger.signed import Signed
from findings.ledger.store import Ledger
from findings.record.words import counted
from findings.study.timeline import Timeline, public_entries
from findings.workflow.verify import site_checks, witnesses
from findings.workflow.verify.report import VerifyReport, entries
from findings.workflow.verify.studies import Checked, check_studies, readable_timeline
from findings.workflow.verify.versions import Tally
from findings.workspace.folder import Where, Workspace
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES

_OF_THE_LEDGER = re.compile(r"ledger/(?:origin$|log\.txt$|checkpoint$|entries/|objects/|signed/)")


def verify(
    target: Where = None,
    *,
    since: str | None = None,
    keys: Sequence[str] = (),
    roots: Sequence[str | Path] = (),
    inputs: Where = None,
    progress: Progress = lambda done, total: None,
) -> VerifyReport:
    """Check a workspace, a downloaded site or a site's address.

    `since` is a checkpoint kept from before, `keys` must have signed, and `roots` are trusted to time-stamp.
    Closed results are looked for in the folder `inputs`, by their hashes and, in a folder, their names.
    """
    report = VerifyReport()
    with tempfile.TemporaryDirectory() as download:
        unfetched = None
        if re.match("https?://", str(target)):
            unfetched = _download(str(target), Path(download), bool(keys), report)
            if MANIFEST in unfetched:
                return report
            target = download
        workspace = _workspace_at(target)
        folder = workspace.root if workspace else Path(target or ".")
        subject = _Subject(folder, Ledger(folder / "ledger"), workspace, report, unfetched)
        subject.ledger.brought_files = _hashes_in(Path(inputs)) if inputs else {}
        subject.ledger.brought = {digest: path for path, digest in subject.ledger.brought_files.items()}
        try:
            if subject.check_ledger(progress):
                site = None if workspace or MANIFEST_SIGNATURES in (unfetched or ()) else folder
                witnesses.check_signatures(subject.ledger, subject.signed, site, keys, report)
                witnesses.check_stamps(subject.ledger, roots, report)
                witnesses.check_past(subject.ledger, workspace, since, report)
                report.cannot(
                    "That a plan was written before its author saw the data, or that the code gave these results."
                )
            elif subject.lacks_part_of_the_ledger:
                subject.check_what_came(keys, since)
        except FindingsError as error:
            report.problems += error.problems
    report.problems = list(Problems(report.problems))
    return report


def _download(url: str, folder: Path, must_be_signed: bool, report: VerifyReport) -> set[str]:
    """Returns the files that could not be fetched."""
    from findings.workflow.verify.downloading import download_site, not_fetched

    try:
        reasons = download_site(url, folder)
    except FindingsError as error:
        if error.problems[0].code != "not-fetched":
            raise
        report.problems += error.problems
        return {MANIFEST}
    unfetched = set(reasons)
    # Some hosts forbid what they lack, and most sites have no signatures.
    if MANIFEST_SIGNATURES in reasons and not must_be_signed:
        report.cannot(f"Whether anyone signed the manifest: {reasons.pop(MANIFEST_SIGNATURES)}.")
    report.problems += not_fetched(reasons)
    report.cannot("That the address serves no page beyond those that its manifest lists.")
    return unfetched


def _hashes_in(folder: Path) -> dict[str, str]:
    if not folder.is_dir():
        raise refusal(
            str(folder), "there is no such folder", "Give the folder that holds your copies of closed results."
        )
    files = (folder.absolute() / path for path in files_under(folder, "."))
    return {
        str(real(file.parent) / file.name): sha256_file(file)
        for file in files
        if file.stat().st_size <= MAX_RESULT_BYTES
    }


def _workspace_at(target: Where) -> Workspace | None:
    """None for a site. A folder that is named must be one or the other, so that an empty site/ does not pass."""
    folder = Path(target or ".")
    if (folder / MANIFEST).is_file() or (folder / "ledger" / "index.html").is_file():
        return None
    if target and not (folder / SETTINGS_FILE).is_file():
        message = f"this holds neither {SETTINGS_FILE} nor {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise refusal(str(folder), message, "Give a workspace, a site or a site's address.")
    return Workspace(folder)


@dataclass
class _Subject:
    folder: Path
    ledger: Ledger
    workspace: Workspace | None
    """None for a site."""
    report: VerifyReport
    unfetched: set[str] | None
    """What a host did not hand over; None for a folder."""
    files: dict[str, str] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    """The files that the host, or Git LFS, has not handed over."""
    rewritten: set[str] = field(default_factory=set)
    """The pages that a host served with other bytes than were built."""
    readable: set[str] = field(default_factory=set)
    """The entries whose objects must be here."""
    signed: list[Signed] = field(default_factory=list)

    @property
    def lacks_part_of_the_ledger(self) -> bool:
        return any(map(_OF_THE_LEDGER.match, self.unread))

    def check_what_came(self, keys: Sequence[str], since: str | None) -> None:
        """So that keeping one file back does not hide what the others show."""
        site_checks.check_hashed_names(self.files, problems := Problems(code="altered-site"))
        self.report.conclude(problems)
        self.report.cannot("Any number, page, date or signed checkpoint: part of the ledger is lacking.")
        lacking = self.unread.union(self.unfetched or ())
        if keys and lacking.isdisjoint([MANIFEST_SIGNATURES, "ledger/origin"]):
            witnesses.check_manifest_alone(self.ledger, self.folder, keys, self.report)
        if since is not None and lacking.isdisjoint(["ledger/origin", "ledger/log.txt", "ledger/checkpoint"]):
            witnesses.check_since(self.ledger, since, self.report)

    def check_ledger(self, progress: Progress) -> bool:
        """Its hashes and its studies. Returns whether it is whole enough to go on."""
        ledger, problems = self.ledger, Problems(code="damaged-ledger")
        if not self.workspace:
            self._check_manifest()
        if self.lacks_part_of_the_ledger:
            return False
        self.readable = set(ledger.hashes() if self.workspace else public_entries(ledger))
        self.signed = check_log(ledger, problems)
        studies = check_studies(ledger, self.readable, problems, progress, has_working_files=bool(self.workspace))
        objects = counted(len(set().union(*(study.objects for study in studies))), "object")
        if not self.report.conclude(
            problems, f"{entries(len(ledger.log))} and {objects} match their hashes, in order."
        ):
            return False
        self.report.checkpoint = str(ledger.checkpoint) if ledger.origin else ""
        if ledger.withdrawn:
            self.report.cannot(f"What {counted(len(ledger.withdrawn), 'withdrawn object')} held.")
        if hidden := sum(entry not in self.readable and not ledger.entry(entry).number for entry in ledger.log):
            self.report.cannot(f"What {entries(hidden)} of unfiled work hold: that is private until filed.")
        self._conclude(studies)
        return True

    def _check_manifest(self) -> None:
        if not (self.folder / MANIFEST).is_file():
            raise refusal(MANIFEST, "the site's manifest is missing", "Download the whole site, or build it again.")
        problems = Problems(code="altered-site")
        self.files = site_checks.read_manifest(self.folder, problems)
        fetched = {name: digest for name, digest in self.files.items() if name not in (self.unfetched or ())}
        if self.unfetched is not None:
            self.rewritten = site_checks.rewritten_pages(self.folder, fetched, pages := Problems())
            self.report.conclude(pages)
        others = {name: digest for name, digest in fetched.items() if name not in self.rewritten}
        site_checks.check_files(self.folder, others, problems)
        pointers = {found.path for found in problems if found.code == "cannot-check"}
        self.unread = pointers | self.files.keys() - fetched.keys()
        site_checks.check_unlisted(self.folder, self.files, problems)
        which = (
            f"The site's {len(others):,}"
            if others == self.files
            else f"{len(others):,} of the site's {len(self.files):,}"
        )
        self.report.conclude(problems, f"{which} files match its manifest.")

    def _conclude(self, studies: list[Checked]) -> None:
        problems, tally = Problems(), Tally()
        for study in studies:
            self.report.include(study.report)
            problems.extend(study.problems)
            tally.add(study.tally)
        claims = [str(tally)]
        if runs := sum(study.runs for study in studies):
            claims.append(f"Each run follows the lock of its plan ({counted(runs, 'run')}).")
        if self.report.conclude(problems, *claims) and not self.workspace:
            numbers = self.ledger.index.numbers.items()
            timelines = ((number, readable_timeline(self.ledger, study, self.readable)) for study, number in numbers)
            self._check_pages({number: timeline for number, timeline in timelines if timeline.versions})

    def _check_pages(self, filed: dict[str, Timeline]) -> None:
        problems = Problems(code="altered-site")
        unread = self.unread | {name for name in self.rewritten if site_checks.is_a_hosts_own(self.folder, name, filed)}
        site_checks.check_findings(self.folder, self.files, filed, unread, problems)
        if unread or self.rewritten:
            self.report.conclude(problems)
            self.report.cannot("That the pages show the filed numbers: not every file came as it was built.")
            return
        claim = "The pages' numbers, the result files and the PDFs as filed are those in the ledger."
        self.report.conclude(problems, claim)
        self.report.cannot("That the words and charts of a page, or what a PDF shows, are those of the filed version.")
