"""Joining two branches' ledgers, and giving a study another number."""

import re
import shutil
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from findings.base.files import inside, replace
from findings.base.problems import Problem, Problems, refusal
from findings.base.stored import DAMAGE_HINT
from findings.ledger.audit import audit
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path
from findings.ledger.log import Log, has_conflict, hashes_in
from findings.ledger.merkle import root
from findings.ledger.signed import signed_checkpoints
from findings.ledger.store import Ledger
from findings.ledger.writer import Writer, exclusive
from findings.record.timeline import Timeline
from findings.workflow.git import LOG, Repository
from findings.workflow.scaffold import next_number, taken_numbers
from findings.workflow.withdrawing import finish_withdrawals
from findings.workflow.workspace import Where, Workspace, as_number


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
        merged = _merged(Ledger(folder), Repository.around(place.root), place.settings.branch)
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


def _merged(working: Ledger, repository: Repository | None, branch: str) -> Ledger:
    def is_here(digest: str) -> bool:
        return (working.folder / entry_path(digest)).is_file()

    sides, origins = [], []
    if repository:
        heads = map(repository.commit, ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"))
        for commit in filter(None, [*repository.publishing_tips(branch), *heads]):
            # The publishing branch may have gone on past what was merged here.
            sides.append(list(takewhile(is_here, hashes_in(repository.file(commit, LOG)))))
            origins.append(repository.file(commit, "ledger/origin"))
    sides.append(hashes_in(working.read_file("log.txt") or b""))
    lines = dict.fromkeys(digest for side in sides for digest in side)
    if repository:
        # Lines dropped by settling a conflict for one side: stage 3 of git's index has them, or an older commit.
        for commit in (":3", *repository.log_commits("HEAD")):
            lines |= dict.fromkeys(takewhile(is_here, hashes_in(repository.file(commit, LOG))))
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
        raise refusal(LOG, "no side of this merge has the lines that ledger/checkpoint describes", DAMAGE_HINT)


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


def renumber(number: str, to: str | None = None, *, workspace: Where = None) -> str:
    """Move a study, or the later of two that clash, to a free number, and return that."""
    place, number = Workspace(workspace), as_number(number)
    old = place.root / "studies" / number
    with place.writing() as ledger:
        holders = ledger.holders.get(number, [])
        if not holders:
            raise refusal(f"studies/{number}", f"the ledger has no study {number}", "Just rename its folder.")
        signed = max((found.checkpoint.size for found in signed_checkpoints(ledger, Problems())), default=0)
        signed_versions = {position for position in ledger.index.kinds.get("version", []) if position < signed}
        if not (movable := [study for study in holders if signed_versions.isdisjoint(ledger.index.studies[study])]):
            raise refusal(f"studies/{number}", f"{number} is filed and signed, so its number cannot move", "Keep it.")
        if not to and not old.exists():
            hint = f"If it was moved, give its new number too, as in `findings renumber {number} F9`."
            raise refusal(f"studies/{number}", "the study's folder is not here", hint)
        taken = taken_numbers(place, ledger)
        target = as_number(to) if to else next_number(taken)
        new = place.root / "studies" / target
        # A folder moved by hand, or by a renumbering that was cut off, only needs recording.
        is_moved = new.is_dir() and target not in ledger.holders and (holders[1:] or not old.exists())
        if target in taken and not is_moved:
            raise refusal(
                f"studies/{target}", f"the number {target} is taken", f"The next free one is {next_number(taken)}."
            )
        if holders[1:] and not is_moved:
            _part_folders(place, ledger, number, target, movable[-1])
        elif not is_moved and old.exists():
            old.rename(new)
        ledger.append("number", movable[-1], number=target)
    return target


def _part_folders(place: Workspace, ledger: Writer, number: str, target: str, moving: str) -> None:
    """Git has mixed two studies in one folder. Write each from the newest commit that has it and not the other."""
    staying = next(study for study in ledger.holders[number] if study != moving)
    repository, folder = Repository.around(place.root), f"studies/{number}"
    firsts = {study: ledger.of_study(study)[0].encode() for study in (moving, staying)}
    trees: dict[str, dict[str, bytes]] = {}
    if repository:
        recent = repository.ask("rev-list", "--max-count=200", "HEAD").split()
        for commit in filter(None, [repository.commit("MERGE_HEAD"), *repository.tips(), *recent]):
            log = repository.file(commit, LOG)
            held = [study for study, first in firsts.items() if first in log]
            if len(held) == 1 and held[0] not in trees:
                trees[held[0]] = {path: repository.file(commit, path) for path in repository.files(commit, folder)}
            if len(trees) == 2:
                break
    if not repository or len(trees) < 2:
        hint = f"Put the later study's files in studies/{target}, then run `findings renumber {number} {target}`."
        raise refusal(folder, "git cannot tell which of these files belong to which study", hint)
    for path, data in trees[moving].items():
        file = inside(place.root, place.root, path)
        moved = inside(place.root, place.root, path.replace(folder, f"studies/{target}", 1))
        if file.is_file() and path not in trees[staying]:
            moved.parent.mkdir(parents=True, exist_ok=True)
            file.replace(moved)
            continue
        _rewrite(moved, data, like=file)
        # What was edited by hand since the merge is left alone.
        if file.is_file() and (file.read_bytes() == data or has_conflict(file.read_bytes())):
            _rewrite(file, trees[staying][path], like=moved)


def _rewrite(file: Path, data: bytes, like: Path) -> None:
    """A script stays executable."""
    replace(file, data)
    if like.is_file():
        shutil.copymode(like, file)
