"""Joining two branches' ledgers."""

import re
from functools import cache
from itertools import takewhile

from findings.base.deferred import dataclass
from findings.base.files import replace
from findings.base.problems import Problem, Problems, refusal
from findings.base.settings import Settings
from findings.base.stored import damage
from findings.ledger.audit import audit
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path
from findings.ledger.log import Log, has_conflict, hashes_in
from findings.ledger.merkle import root
from findings.ledger.store import Ledger
from findings.ledger.writer import exclusive
from findings.study.timeline import Timeline
from findings.workflow.filing.withdrawing import finish_withdrawals
from findings.workspace.folder import Where, Workspace
from findings.workspace.git import LOG, Repository


@dataclass
class MergeReport:
    entries: int
    notes: list[Problem]
    """What is left to settle: numbers that clash, and rival versions."""


def merge(*, workspace: Where = None) -> MergeReport:
    """After a git merge, squash or rebase: keep the publishing branch's log as a prefix and append the other lines."""
    place, problems = Workspace(workspace), Problems()
    folder = place.root / "ledger"
    with exclusive(place.scratch / "ledger.lock"):
        merged = _merged(Ledger(folder), Repository.around(place.root), place.settings)
        audit(merged, merged.log, problems)
        problems.stop_on_errors()
        # An empty checkpoint is a prefix of any log, so after a crash between these writes the merge can be repeated.
        replace(folder / "checkpoint", bytes(Checkpoint(merged.origin, 0, root([]))), durable=True)
        replace(folder / "origin", f"{merged.origin}\n".encode(), durable=True)
        replace(folder / "log.txt", merged.log.data, durable=True)
        replace(folder / "checkpoint", bytes(merged.checkpoint), durable=True)
    with place.writing() as ledger:
        finish_withdrawals(place, ledger)
        return MergeReport(len(ledger.log), _left_to_settle(ledger))


def _merged(working: Ledger, repository: Repository | None, settings: Settings) -> Ledger:
    @cache
    def is_here(digest: str) -> bool:
        return (working.folder / entry_path(digest)).is_file()

    sides, origins = [], []
    if repository:
        heads = map(repository.commit, ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"))
        for commit in filter(None, [*repository.publishing_tips(repository.publishing_branch(settings)), *heads]):
            # The publishing branch may have gone on past what was merged here.
            sides.append(list(takewhile(is_here, hashes_in(repository.file(commit, LOG)))))
            origins.append(repository.file(commit, "ledger/origin"))
    sides.append(hashes_in(working.read_file("log.txt") or b""))
    lines = dict.fromkeys(digest for side in sides for digest in side)
    if repository:
        # Lines dropped by settling a conflict for one side: stage 3 of git's index has them, or an older commit.
        known = Log.of(lines).data
        for data in repository.contents((commit, LOG) for commit in (":3", *repository.log_commits("HEAD"))):
            if not known.startswith(data):
                lines |= dict.fromkeys(takewhile(is_here, hashes_in(data)))
    present = re.findall(rb"(?m)^[^\s<=>|][!-~]*\n", working.read_file("origin") or b"")
    if not (origin := next((found for found in (*origins, *present) if found in present), None)):
        raise refusal("ledger/origin", "there is no ledger here to merge", "Run `git merge` first.")
    _refuse_damage(working, [*map(Log.of, sides), log := Log.of(lines)])
    return Ledger.proposed(working.folder, origin.decode().strip(), log)


def _refuse_damage(working: Ledger, logs: list[Log]) -> None:
    """A merge writes a new checkpoint, which must not cover for lines that were lost or moved by hand."""
    data = working.read_file("checkpoint") or b""
    if has_conflict(data):
        is_sound = all(int(size) <= len(logs[-1]) for size in re.findall(rb"(?m)^[0-9]{1,18}$", data))
    else:
        old = Checkpoint.parse(data, "ledger/checkpoint")
        is_sound = any(len(log) >= old.size and root(log.leaves(end=old.size)) == old.root for log in logs)
    if not is_sound:
        raise damage(LOG, "no side of this merge has the lines that ledger/checkpoint describes")


def _left_to_settle(ledger: Ledger) -> list[Problem]:
    notes = Problems()
    for number, holders in ledger.holders.items():
        if len(holders) > 1:
            notes.note(
                f"studies/{number}", f"two studies took the number {number}", f"Run `findings renumber {number}`."
            )
        elif Timeline(ledger, holders[0]).rivals:
            hint = f"Both are kept. Merge the paper's text, then run `findings correct {number}`."
            notes.note(f"studies/{number}/paper.md", f"each branch filed its own version of {number}", hint)
    return list(notes)
