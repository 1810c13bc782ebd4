import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule

_SWEEPING = lazy(r"\b(all|every|only|above|below)\b", re.IGNORECASE)


@rule(
    "unasserted-claim",
    "note",
    wrong="[Every score is small.]{claim c1}",
    right="[[Every score]{? max(run.scores) < 1} is small.]{claim c1}",
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A claim says all, every, only, above or below, and no assertion checks it."""
    marks = list(passage.passage.walk())
    asserted = {outer for mark, within in marks if mark.kind == "assertion" for outer in within}
    for mark, within in marks:
        is_bare = mark.kind == "claim" and mark not in asserted and all(outer.kind != "assertion" for outer in within)
        if is_bare and (word := _SWEEPING.search(passage.passage.text.value[mark.start : mark.end])):
            hint = "Wrap those words in [ ]{? …} with what must hold, so that they are checked."
            yield Breach(mark, f'this claim says "{word[0]}", and no assertion checks it', hint)
