"""Joining two branches' ledgers, and giving a study another number."""

import re
from dataclasses import dataclass
from itertools import takewhile

from findings.base.files import inside, replace
from findings.base.problems import Problem, Problems, refusal
from findings.ledger.audit import audit
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path
from findings.ledger.log import Log, hashes_in, log_line
from findings.ledger.merkle import root
from findings.ledger.signed import signed_checkpoints
from findings.ledger.store import Ledger
from findings.ledger.writer import Writer, exclusive
from findings.record.timeline import Timeline
from findings.workflow.git import LOG, Repository
from findings.workflow.scaffold import next_number, taken_numbers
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
        working = Ledger(folder)
        sides, origins = [], []
        if repository := Repository.around(place.root):
            published = repository.publishing_tips(place.settings.branch)
            for commit in filter(None, [*published, repository.commit("HEAD"), repository.commit("MERGE_HEAD")]):
                # The publishing branch may have gone on past what was merged here.
                hashes = hashes_in(repository.file(commit, LOG))
                sides.append(list(takewhile(lambda digest: (folder / entry_path(digest)).is_file(), hashes)))
                origins.append(repository.file(commit, "ledger/origin"))
        sides.append(hashes_in(working.read_file("log.txt") or b""))
        present = re.findall(rb"(?m)^[^\s<=>|]\S*\n", working.read_file("origin") or b"")
        if not (origin := next((found for found in (*origins, *present) if found in present), None)):
            raise refusal("ledger/origin", "there is no ledger here to merge", "Run `git merge` first.")
        log = Log(b"".join(map(log_line, dict.fromkeys(digest for side in sides for digest in side))))
        merged = Ledger.proposed(folder, origin.decode().strip(), log)
        audit(merged, log, problems)
        problems.stop_on_errors()
        # An empty checkpoint is a prefix of any log, so a crash between these writes leaves a sound ledger.
        steps = [
            ("checkpoint", bytes(Checkpoint(merged.origin, 0, root([])))),
            ("origin", origin),
            ("log.txt", log.data),
        ]
        for name, data in [*steps, ("checkpoint", bytes(merged.checkpoint))]:
            replace(folder / name, data, durable=True)
    with place.writing() as ledger:
        for number, holders in ledger.holders.items():
            if holders[1:]:
                problems.note(
                    f"studies/{number}", f"two studies took the number {number}", f"Run `findings renumber {number}`."
                )
            elif Timeline(ledger, holders[0]).rivals:
                hint = f"Both are kept. Merge the paper's text, then run `findings correct {number}`."
                problems.note(f"studies/{number}/paper.md", f"each branch filed its own version of {number}", hint)
    return MergeReport(len(log), list(problems))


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
        replace(inside(place.root, place.root, path.replace(folder, f"studies/{target}", 1)), data)
    for path in trees[moving]:
        file = place.root / path
        # What was edited by hand since the merge is left alone.
        is_untouched = file.is_file() and (file.read_bytes() == trees[moving][path] or b"<<<<<<< " in file.read_bytes())
        if is_untouched and path in trees[staying]:
            replace(file, trees[staying][path])
        elif is_untouched:
            file.unlink()
