from collections.abc import Iterator

from findings.checks.rule import Breach, rule
from findings.checks.standing import Claimed
from findings.record.words import listed
from findings.study.outcome import reasons_not_held


@rule(
    "outcome-not-held",
    "error",
    wrong="outcome: held\n---\nIt worked.",
    right="outcome: failed\nbound: An AUC near one.\n---\nIt did not work.",
)
def check(paper: Claimed) -> Iterator[Breach]:
    """The outcome is `held`, and [the verdicts do not allow that](plans.md#outcomes)."""
    if paper.outcome.word == "held" and (reasons := list(reasons_not_held(paper.verdicts, paper.used))):
        hint = "Give another outcome and a `bound`, or run a new plan that `answers` or `repairs` the old one."
        yield Breach(paper.outcome, f"the outcome cannot be held: {listed(reasons)}", hint)
