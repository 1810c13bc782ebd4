"""Verifying a workspace or a published site. No cache is trusted, and no code of the workspace runs."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from findings.base.cache import Cache
from findings.base.files import read_limited
from findings.base.problems import MistakeError, Problem, Problems, refusal
from findings.ledger import stamps
from findings.ledger.audit import Audit, audit
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import object_path
from findings.ledger.notes import Note, Verifier
from findings.ledger.store import Ledger
from findings.record.timeline import Timeline, public_entries
from findings.record.words import counted, listed
from findings.study import freshness
from findings.study.evidence import Evidence
from findings.workflow import site_checks
from findings.workflow.assembly import Progress
from findings.workflow.dossiers import readable_stamps, stamped_bytes
from findings.workflow.git import Repository
from findings.workflow.publishing import MANIFEST
from findings.workflow.rederiving import Tally, check_order, rederive
from findings.workflow.workspace import Where, Workspace


@dataclass
class VerifyReport:
    established: list[str] = field(default_factory=list)
    not_established: list[str] = field(default_factory=list)
    checkpoint: str = ""
    """Keep this, and give it as `since` next time."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.problems)


def verify(
    target: Where = None,
    *,
    since: str | None = None,
    keys: Sequence[str] = (),
    roots: Sequence[str | Path] = (),
    progress: Progress = lambda done, total: None,
) -> VerifyReport:
    """Check a workspace, a downloaded site or a site's address.

    `since` is a checkpoint kept from before, `keys` must have signed, and `roots` are trusted to time-stamp.
    """
    with tempfile.TemporaryDirectory() as download:
        problems, folder = Problems(), Path(target or ".")
        if re.match("https?://", str(target)):
            site_checks.download_site(str(target), folder := Path(download), problems)
        is_site = (folder / MANIFEST).is_file() or (folder / "ledger" / "index.html").is_file()
        if not folder.is_dir():
            raise refusal(str(folder), "there is no such folder", "Give a workspace, a site or a site's address.")
        workspace = None if is_site else Workspace(folder)
        verifier = _Verifier(Ledger((workspace.root if workspace else folder) / "ledger"), workspace, problems)
        with problems.catching(MANIFEST):
            verifier.run(folder, since, keys, roots, progress)
    verifier.report.problems = list(problems)
    return verifier.report


class _Verifier:
    def __init__(self, ledger: Ledger, workspace: Workspace | None, problems: Problems) -> None:
        self.ledger = ledger
        self.workspace = workspace
        self.problems = problems
        self.report = VerifyReport()
        self.files: dict[str, str] = {}
        self._errors = 0

    def establish(self, what: str) -> None:
        """Say so, unless the step that has just ended found an error."""
        errors = len(self.problems.errors)
        self.report.established += [what] * (errors == self._errors)
        self._errors = errors

    def cannot(self, what: str) -> None:
        self.report.not_established += [what] * bool(what)

    def run(
        self, folder: Path, since: str | None, keys: Sequence[str], roots: Sequence[str | Path], progress: Progress
    ) -> None:
        ledger = self.ledger
        if not self.workspace:
            if not (folder / MANIFEST).is_file():
                raise MistakeError("the site's manifest is missing", "Download the whole site, or build it again.")
            self.files = site_checks.read_manifest(folder, self.problems)
            site_checks.check_files(folder, self.files, self.problems)
            self.establish(f"The site's {len(self.files):,} files match its manifest.")
        readable = list(ledger.log) if self.workspace else public_entries(ledger)
        audited = audit(ledger, readable, self.problems)
        if len(self.problems.errors) > self._errors:
            return
        objects = len({digest for brought in audited.objects.values() for digest in brought})
        self.establish(f"{_entries(len(ledger.log))} and {counted(objects, 'object')} match their hashes, in order.")
        self.report.checkpoint = str(ledger.checkpoint) if ledger.origin else ""
        self._studies(folder, set(readable), progress)
        with self.problems.catching("--key"):
            self._signatures(folder, audited, [Verifier.parse(_text_or_file(key)) for key in keys])
        self._stamps(roots)
        self._past(since)
        self.cannot("That a plan was written before its author saw the data, or that the code gave these results.")

    def _studies(self, folder: Path, readable: set[str], progress: Progress) -> None:
        ledger, problems, tally, runs = self.ledger, self.problems, Tally(), 0
        for done, (study, number) in enumerate(ledger.index.numbers.items()):
            progress(done, len(ledger.index.numbers))
            timeline = Timeline(ledger, study, [entry for entry in ledger.of_study(study) if entry in readable])
            with problems.catching(f"studies/{number}"):
                ledger.study_numbered(number)
                runs += check_order(timeline, number, problems)
                for count in timeline.versions:
                    self.cannot(rederive(timeline, count, number, tally, problems))
                if self.workspace:
                    evidence = Evidence(timeline, f"studies/{number}")
                    for check in (freshness.check_plans, freshness.check_results):
                        check(evidence, self.workspace.root / "studies" / number, Cache(), problems)
                elif timeline.versions:
                    site_checks.check_finding(folder, self.files, timeline, number, problems)
        counts = [
            counted(tally.numbers, "number"),
            counted(tally.assertions, "assertion"),
            counted(tally.verdicts, "verdict"),
        ]
        was_sound = len(problems.errors) == self._errors
        self.establish(
            f"{listed(counts)} of {counted(tally.versions, 'version')} were derived again from the stored results."
        )
        if was_sound and runs:
            self.establish(f"Each run follows the lock of its plan ({counted(runs, 'run')}).")
        if was_sound and not self.workspace:
            self.establish("The pages' numbers, the result files and the PDFs as filed are those in the ledger.")
            self.cannot("That the words of a page, or its current PDF, are those of the filed version.")
            if hidden := sum(entry not in readable and ledger.entry(entry).kind != "number" for entry in ledger.log):
                self.cannot(f"What {_entries(hidden)} of unfiled work hold: that is private until filed.")

    def _signatures(self, folder: Path, audited: Audit, trusted: list[Verifier]) -> None:
        sizes = {key: signed.checkpoint.size for signed in audited.signed for key in signed.signers}
        on_site = [] if self.workspace else site_checks.manifest_signers(folder, self.ledger, self.problems)
        total, hint = len(self.ledger.log), "Ask its holder to run `findings sign`, or do not rely on what is unsigned."
        for key in trusted:
            if key not in sizes:
                self.problems.error("ledger/signed", f"{key.name} has signed no checkpoint of this log", hint)
            elif not self.workspace and key not in on_site:
                self.problems.error(MANIFEST, f"{key.name} has not signed this site's manifest", hint)
        for key, size in sizes.items():
            self.establish(f"{key} signed the first {size:,} entries{' and the manifest' * (key in on_site)}.")
            if key not in trusted:
                self.cannot(f"Whose key {key.name} is: it came with the ledger. Get it elsewhere, and pass --key.")
            elif size < total:
                self.cannot(f"That {key.name} stands by the last {_entries(total - size)}.")
        if not sizes:
            self.cannot("Who wrote the ledger: no checkpoint is signed.")

    def _stamps(self, roots: Sequence[str | Path]) -> None:
        trusted, covered = [], set()
        for root in roots:
            with self.problems.catching(str(root)):
                trusted += stamps.read_certificates(read_limited(Path(root), str(root)))
        for event in readable_stamps(self.ledger):
            stamp = event.data
            if {stamp.reply, stamp.checkpoint} & self.ledger.withdrawn:
                continue
            with self.problems.catching(f"ledger/{object_path(stamp.reply)}"):
                (message, entries), reply = stamped_bytes(self.ledger, stamp), self.ledger.object(stamp.reply)
                time = stamps.stamped_time(reply, message)
                if trusted and stamps.chains_to(reply, message, trusted):
                    covered.update(entries)
                    self.establish(f"{_entries(len(entries))} existed by {time}, by a trusted time-stamp.")
                elif trusted:
                    raise MistakeError("this time-stamp is not signed under any given root", "Do not rely on its date.")
                else:
                    self.cannot(f"That {stamp.authority} made the time-stamp of {time}: pass its root with --tsa-root.")
        if undated := len(self.ledger.log) - len(covered):
            self.cannot(f"The dates of {_entries(undated)}: they are the author's word.")

    def _past(self, since: str | None) -> None:
        has_witness = False
        if since:
            with self.problems.catching("--since"):
                old = _checkpoint(since)
                if not self.ledger.holds(old):
                    why = (
                        "it is another ledger's" if old.origin != self.ledger.origin else "history was rewritten or cut"
                    )
                    self.problems.error(
                        "ledger/log.txt", f"the log does not extend that checkpoint: {why}", "Do not rely on it."
                    )
                self.establish(f"The first {old.size:,} entries are as they were at your checkpoint.")
                has_witness = True
        if self.workspace and (repository := Repository.around(self.workspace.root)):
            if commits := repository.check_history(
                self.workspace.settings.branch, list(self.ledger.log), self.problems
            ):
                self.establish(f"Today's log keeps all that {counted(commits, 'git commit')} of it held.")
                has_witness = True
            if repository.ask("rev-parse", "--is-shallow-repository") == "true":
                self.cannot("What older commits held: this clone is shallow. Run `git fetch --unshallow`.")
        if not has_witness:
            self.cannot("That the whole history was never rewritten: keep the checkpoint, and pass --since next time.")


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")


def _text_or_file(given: str) -> str:
    """A key or a checkpoint, typed out or in a file."""
    is_file = len(given) < 250 and "\n" not in given and Path(given).is_file()
    return read_limited(Path(given), given).decode(errors="replace") if is_file else given


def _checkpoint(given: str) -> Checkpoint:
    text = _text_or_file(given).replace("\r\n", "\n")
    words = (Note.parse(text.encode()).text.decode() if "\n\n— " in text else text).split()[-3:]
    hint = "Give a saved ledger/checkpoint file, or its origin, size and hash in quotes, as a citation has them."
    return Checkpoint.parse("".join(f"{word}\n" for word in words).encode(), "--since", hint)
