"""Commands on a ledger of 100,000 entries."""

import os
from pathlib import Path

import findings
from benchmarks.papers import corpus
from benchmarks.timing import FINDINGS, removing, report, timed
from findings.base.files import replace, sha256
from findings.base.stored import to_json
from findings.ledger.entry import Details, Entry, entry_path, object_path
from findings.ledger.log import log_line
from findings.workspace.folder import Workspace


def pad_ledger(folder: Path, entries: int) -> None:
    """Add studies of a hundred adoptions each, written in bulk since that is not what is timed."""
    real = Workspace(folder).ledger
    model = real.entry(real.log[1])
    details, lines = real.details(model), []
    for at in range(entries):
        if at % 100 == 0:
            entry = Entry(model.format, "number", model.time, os.urandom(16).hex(), [], "", f"F{1000 + at // 100}")
        else:
            entry = Entry(model.format, model.kind, model.time, entry.study, [lines[-1][:64].decode()], "")
        salted = to_json(Details(os.urandom(16).hex(), details.objects, details.data), 1)
        entry.details = sha256(salted)
        replace(real.folder / object_path(entry.details), salted)
        replace(real.folder / entry_path(sha256(data := to_json(entry, 1))), data)
        lines.append(log_line(sha256(data)))
    replace(real.folder / "log.txt", real.log.data + b"".join(lines))
    findings.init(folder)  # Any write brings the checkpoint up to date.


def run(root: Path) -> None:
    for entries in (0, 100_000):
        folder = corpus(root, "findings")
        pad_ledger(folder, entries)
        cold = removing(folder, ".findings")
        timed(f"{entries} more entries, status with no cache", [*FINDINGS, "status"], folder, cold, 1)
        numbers, plan = iter(range(1, 11)), folder / "studies/F1/plans"
        plan.mkdir()
        for label, words in (
            ("lock", ["lock", "F1", ""]),
            ("file", ["file", ""]),
            ("status", ["status"]),
            ("log", ["log"]),
        ):
            command = [*FINDINGS, *words]

            def prepare(label: str = label, command: list[str] = command, numbers=numbers, plan: Path = plan) -> None:
                if label in ("lock", "file"):
                    command[-1] = f"{'p' if label == 'lock' else 'F'}{next(numbers)}"
                if label == "lock":
                    (plan / f"{command[-1]}.md").write_text("---\noutputs: {out: out.json}\n---\n")

            timed(f"{entries} more entries, {label}", command, folder, prepare)
    ours = timed("100000 more entries, verify", [*FINDINGS, "verify"], folder, runs=3)
    hashing = ["sh", "-c", "find entries objects -type f -print0 | xargs -0 sha256sum"]
    theirs = timed("  sha256sum", hashing, folder / "ledger", runs=3)
    report("", ours / theirs, "times sha256sum", at_most=3)
