"""Giving a study another number."""

import re
import shutil
from pathlib import Path

from findings.base.files import inside, replace
from findings.base.problems import Problems, refusal
from findings.ledger.log import has_conflict
from findings.ledger.signed import signed_checkpoints
from findings.ledger.writer import Writer
from findings.workspace.folder import Where, Workspace, as_number
from findings.workspace.git import LOG, Repository
from findings.workspace.numbering import next_number, taken_numbers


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
    for path in trees[moving].keys() & trees[staying].keys():
        _require_no_new_writing(place.root / path, path, [tree[path] for tree in trees.values()])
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


def _require_no_new_writing(file: Path, shown: str, sides: list[bytes]) -> None:
    """A file with conflict markers is written again from git, which would lose what only the working copy has."""
    if not file.is_file() or not has_conflict(data := file.read_bytes()):
        return
    known, is_base = {line.rstrip() for side in sides for line in side.splitlines()}, False
    for number, line in enumerate(data.splitlines(), 1):
        if marker := re.match(rb"<{7} |\|{7} |={7}$|>{7} ", line):
            is_base = marker[0].startswith(b"|")
        elif line.strip() and not is_base and line.rstrip() not in known:
            hint = "Move the new text to another file, or settle the conflict for the study that keeps its number."
            raise refusal(shown, "this was written after the merge, and git cannot tell for which study", hint, number)


def _rewrite(file: Path, data: bytes, like: Path) -> None:
    """A script stays executable."""
    replace(file, data)
    if like.is_file():
        shutil.copymode(like, file)
