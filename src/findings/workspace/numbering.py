"""Which numbers of findings are free."""

import re

from findings.ledger.entry import NUMBER_PATTERN
from findings.ledger.store import Ledger
from findings.record.events import AdoptedHistory
from findings.study.timeline import read_event
from findings.workspace.folder import Workspace
from findings.workspace.git import Repository


def taken_numbers(workspace: Workspace, ledger: Ledger) -> set[str]:
    taken = {path.name for path in (workspace.root / "studies").glob("F*")} | {*ledger.holders, *ledger.index.retired}
    for digest in ledger.of_kind("history"):
        taken.update(read_event(ledger, digest, AdoptedHistory).data.numbers)
    if repository := Repository.around(workspace.root):
        taken |= repository.numbers_on_branches()
    return {number for number in taken if re.fullmatch(NUMBER_PATTERN, number)}


def next_number(taken: set[str]) -> str:
    return f"F{max((int(number[1:]) for number in taken), default=0) + 1}"
