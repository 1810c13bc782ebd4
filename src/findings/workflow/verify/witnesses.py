"""Checking a ledger against what the reader brings: keys, time-stamp roots, a kept checkpoint, git's history."""

from collections.abc import Sequence
from pathlib import Path

from findings.archive.stamps import readable_stamps, stamped_bytes
from findings.base.files import read_limited
from findings.base.problems import MistakeError, Problems
from findings.ledger import stamps
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import object_path
from findings.ledger.notes import Note, Verifier
from findings.ledger.signed import Signed, signers
from findings.ledger.store import Ledger
from findings.record.words import counted
from findings.workflow.verify.report import VerifyReport, entries
from findings.workflow.verify.site_checks import manifest_signers
from findings.workspace.folder import Workspace
from findings.workspace.git import LOG, Repository
from findings.workspace.git_history import check_history, unmerged_lines
from findings.workspace.manifest import MANIFEST

_UNSIGNED = "Ask its holder to run `findings sign`, or do not rely on what is unsigned."


def _verifiers(keys: Sequence[str], problems: Problems) -> list[Verifier]:
    trusted = []
    for given in keys:
        with problems.catching("--key"):
            trusted.append(Verifier.parse(_text_or_file(given)))
    return trusted


def _lacks_signature(key: Verifier, problems: Problems) -> None:
    problems.error(MANIFEST, f"{key.name} has not signed this site's manifest", _UNSIGNED)


def check_manifest_alone(ledger: Ledger, site: Path, keys: Sequence[str], report: VerifyReport) -> None:
    trusted = _verifiers(keys, problems := Problems())
    on_site = manifest_signers(site, ledger, trusted, problems)
    for key in trusted:
        if key not in on_site:
            _lacks_signature(key, problems)
    report.conclude(problems, *(f"{key} signed the manifest." for key in trusted))


def check_signatures(
    ledger: Ledger, signed: list[Signed], site: Path | None, keys: Sequence[str], report: VerifyReport
) -> None:
    problems, total = Problems(), len(ledger.log)
    trusted = _verifiers(keys, problems)
    sizes: dict[Verifier, int] = {}
    for one in signed:
        with problems.catching(f"ledger/{one.name}"):
            sizes |= dict.fromkeys(signers(one.note, [*one.signers, *trusted]), one.checkpoint.size)
    on_site = manifest_signers(site, ledger, trusted, problems) if site else []
    for key in trusted:
        if key not in sizes:
            problems.error("ledger/signed", f"the key {key} has signed no checkpoint of this log", _UNSIGNED)
        elif site and key not in on_site:
            _lacks_signature(key, problems)
    claims = []
    for key, size in sizes.items():
        claims.append(f"{key} signed the first {entries(size)}{' and the manifest' if key in on_site else ''}.")
        if key not in trusted:
            report.cannot(f"Whose key {key.name} is: it came with the ledger. Get it elsewhere, and pass --key.")
        elif size < total:
            report.cannot(f"That {key.name} stands by the last {entries(total - size)}.")
    if not sizes:
        report.cannot("Who wrote the ledger: no checkpoint is signed.")
    report.conclude(problems, *claims)


def check_stamps(ledger: Ledger, roots: Sequence[str | Path], report: VerifyReport) -> None:
    problems, trusted, claims, undated = Problems(), [], [], set(ledger.log)
    for root in roots:
        with problems.catching(str(root)):
            trusted += stamps.read_certificates(read_limited(Path(root), str(root)))
    for stamp in readable_stamps(ledger):
        if {stamp.reply, stamp.checkpoint} & ledger.withdrawn:
            continue
        with problems.catching(f"ledger/{object_path(stamp.reply)}"):
            (message, covered), reply = stamped_bytes(ledger, stamp), ledger.object(stamp.reply)
            time = stamps.stamped_time(reply, message)
            if not covered:
                report.cannot(f"Anything by the time-stamp of {time}: this log does not extend its checkpoint.")
            elif not trusted:
                report.cannot(f"That {stamp.authority} made the time-stamp of {time}: pass its root with --tsa-root.")
            elif stamps.chains_to(reply, message, trusted):
                undated.difference_update(covered)
                claims.append(f"{entries(len(covered))} existed by {time}, by a trusted time-stamp.")
            else:
                raise MistakeError("this time-stamp is not signed under any given root", "Do not rely on its date.")
    if undated:
        report.cannot(f"The dates of {entries(len(undated))}: they are the author's word.")
    report.conclude(problems, *claims)


def check_past(ledger: Ledger, workspace: Workspace | None, since: str | None, report: VerifyReport) -> None:
    is_witnessed = since is not None and check_since(ledger, since, report)
    if workspace and (repository := Repository.around(workspace.root)):
        is_witnessed |= _check_git(ledger, repository, repository.publishing_branch(workspace.settings), report)
    if not is_witnessed:
        report.cannot("That the whole history was never rewritten: keep the checkpoint, and pass --since next time.")


def check_since(ledger: Ledger, since: str, report: VerifyReport) -> bool:
    problems, claims = Problems(), []
    with problems.catching("--since"):
        if not ledger.holds(old := _checkpoint(since)):
            why = "it is another ledger's" if old.origin != ledger.origin else "history was rewritten or cut"
            problems.error(LOG, f"the log does not extend that checkpoint: {why}", "Do not rely on it.")
        elif old.size:
            claims.append(f"The log starts with the {entries(old.size)} of your checkpoint, unchanged.")
    return report.conclude(problems, *claims) and bool(claims)


def _check_git(ledger: Ledger, repository: Repository, branch: str, report: VerifyReport) -> bool:
    problems = Problems()
    commits = check_history(repository, branch, ledger.log, problems)
    if ignored := repository.ignored(LOG, "ledger/checkpoint", "ledger/entries/*.json", "ledger/objects/*[0-9a-f]"):
        hint = "Run `findings init`. If this stays, remove the rule that `git check-ignore -v` names for it."
        problems.note(ignored[0], "git ignores this file, so no clone will have it", hint)
    claims = [f"Today's log keeps all that {counted(commits, 'git commit')} of it held."] if commits else []
    is_sound = report.conclude(problems, *claims)
    if is_sound and (unmerged := unmerged_lines(repository, branch, ledger.log)):
        report.cannot(f"That this is the whole ledger: {branch} has {entries(unmerged)} that this log lacks.")
    if repository.is_shallow():
        report.cannot("What older commits held: this clone is shallow. Run `git fetch --unshallow`.")
        return False
    return is_sound and commits > 0


def _text_or_file(given: str) -> str:
    """A key or a checkpoint, typed out or in a file."""
    is_file = len(given) < 250 and "\n" not in given and Path(given).is_file()
    return read_limited(Path(given), given).decode("utf-8-sig", "replace") if is_file else given


def _checkpoint(given: str) -> Checkpoint:
    text = _text_or_file(given).replace("\r\n", "\n")
    if "\n\n— " in text:
        text = Note.parse(f"{text.strip()}\n".encode()).text.decode()
    words = text.strip().removesuffix(".").split()[-3:]
    hint = "Give a saved ledger/checkpoint file, or its origin, size and hash in quotes, as a citation has them."
    return Checkpoint.parse("".join(f"{word}\n" for word in words).encode(errors="replace"), "--since", hint)
