from collections.abc import Iterator

from findings.checks.rule import Breach, rule
from findings.checks.standing import Claimed


@rule(
    "missing-bound",
    "error",
    wrong="outcome: null\n---\nNothing was found.",
    right="outcome: null\nbound: A large effect.\n---\nNothing was found.",
)
def check(paper: Claimed) -> Iterator[Breach]:
    """An outcome other than held or pending does not say what it rules out."""
    if paper.outcome.word not in (None, "held", "pending") and not paper.has_bound:
        yield Breach(
            paper.outcome, f"the outcome {paper.outcome.word} needs a bound", "Add `bound:` what is ruled out."
        )
