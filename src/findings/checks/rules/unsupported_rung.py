from collections.abc import Iterator

from findings.checks.rule import Breach, rule
from findings.checks.standing import Claimed


@rule(
    "unsupported-rung",
    "error",
    wrong="rung: thesis\n---\nIt is so.",
    right="rung: thesis\nrival: That it is chance.\n---\nIt is so.",
)
def check(paper: Claimed) -> Iterator[Breach]:
    """A hypothesis needs a locked plan with a rule, and a thesis also a named rival."""
    has_rule = any(locked.plan.verdicts or locked.withdrawn for locked in paper.verdicts.evidence.plans.values())
    if paper.rung.word in ("hypothesis", "thesis") and not has_rule:
        hint = "Lock a plan with a verdict, or make the rung lead."
        yield Breach(paper.rung, f"the rung {paper.rung.word} needs a locked plan with a rule", hint)
    if paper.rung.word == "thesis" and not paper.has_rival:
        hint = "Add `rival:` the other reading, and the observation that beat it."
        yield Breach(paper.rung, "the rung thesis needs a named rival", hint)
