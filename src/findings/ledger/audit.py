"""Whether a ledger is whole.

- Every line names an entry that gives its hash, once, after the entries that it follows.
- The checkpoint, and every signed one, describes a prefix of the log.
- Every required object gives its hash, or a tombstone names it.
"""

import os
from collections.abc import Iterable

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, Problems
from findings.base.stored import DAMAGE_HINT
from findings.ledger import log as logs
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path, object_path
from findings.ledger.merkle import Tree
from findings.ledger.signed import Signed, signed_checkpoints
from findings.ledger.store import Ledger

_WORTH_THREADS = 32


@dataclass
class Audit:
    objects: dict[str, list[str]]
    """For each required entry, the objects that it brings, its details first."""
    signed: list[Signed]


def audit(ledger: Ledger, required: Iterable[str], problems: Problems) -> Audit:
    """Check the log, and the objects of the `required` entries."""
    signed = check_log(ledger, problems)
    return Audit(check_objects(ledger, required, set(), problems), signed)


def check_log(ledger: Ledger, problems: Problems) -> list[Signed]:
    """Returns the signed checkpoints that are sound."""
    check_sequence(ledger, problems)
    if ledger.log.torn:
        message = "the last line is incomplete: a write was cut off before it committed"
        problems.note(logs.SHOWN, message, "The next command that writes removes it.", len(ledger.log) + 1)
    for digest in filter(ledger.has, ledger.withdrawn):
        hint = "The next command that writes deletes it."
        problems.note(f"ledger/{object_path(digest)}", "this was withdrawn, but is still here", hint)
    return _check_signed(ledger, problems)


def check_sequence(ledger: Ledger, problems: Problems) -> None:
    seen: dict[str, str | None] = {}
    for line, digest in enumerate(ledger.hashes(), 1):
        entry = ledger.entry(digest)
        if digest in seen:
            problems.error(logs.SHOWN, "this line repeats an earlier one", DAMAGE_HINT, line)
        for earlier in entry.previous:
            if earlier not in seen or seen[earlier] != entry.study:
                message = f"this entry follows {entry_path(earlier)}, which its study does not have above it"
                problems.error(logs.SHOWN, message, DAMAGE_HINT, line)
        if entry.study and not entry.previous and not entry.number:
            problems.error(logs.SHOWN, "this entry's study was never given a number", DAMAGE_HINT, line)
        seen[digest] = entry.study


def check_objects(ledger: Ledger, required: Iterable[str], seen: set[str], problems: Problems) -> dict[str, list[str]]:
    """Returns what each entry brings. `seen` has the objects that were hashed already, and gains these."""
    brought, withdrawn = dict[str, list[str]](), ledger.withdrawn
    for digest in required:
        try:
            entry = ledger.entry(digest)
            objects = ledger.details(entry).objects
            brought[digest] = [entry.details, *(name for name in objects if name not in withdrawn)]
        except FindingsError as error:
            problems.extend(error.problems)

    def check(names: list[str]) -> None:
        for name in names:
            with problems.catching():
                ledger.object(name)

    names, threads = list({name for own in brought.values() for name in own[1:]} - seen), min(os.cpu_count() or 1, 8)
    seen.update(names)
    if len(names) < _WORTH_THREADS:
        check(names)
    else:
        # Reading and hashing leave Python free, so large objects are checked on every core.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(check, (names[share::threads] for share in range(threads))))
    return brought


def _check_signed(ledger: Ledger, problems: Problems) -> list[Signed]:
    tree, sound = Tree(), []
    for signed in signed_checkpoints(ledger, problems):
        tree.extend(ledger.log.leaves(tree.size, signed.checkpoint.size))
        if signed.checkpoint == Checkpoint(ledger.origin, tree.size, tree.root()):
            sound.append(signed)
        else:
            message = f"the log no longer starts with the {signed.checkpoint.size} lines that were signed"
            hint = "Restore ledger/log.txt. If a merge moves lines whose signature was never shared, delete this file."
            problems.error(f"ledger/{signed.name}", message, hint)
    return sound
