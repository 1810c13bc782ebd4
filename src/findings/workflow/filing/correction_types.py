"""A correction's type must not understate what it changes."""

import re
from collections import Counter

from findings.base.problems import refusal
from findings.evidence.printed import in_digits
from findings.kernel.account import Excerpt, excerpts
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find, plain
from findings.record.words import CorrectionType


def require_fit(kind: CorrectionType, old: Document, new: Document, shown: str) -> None:
    if kind not in ("wording", "tier"):
        return
    if _outcomes(old) != _outcomes(new) or _states(old) != _states(new):
        changed, fitting = "the outcome or a verdict", "status"
    elif number := _changed_number(old, new):
        changed, fitting = f"the number {number}", "number"
    elif kind == "wording" and (old.tier != new.tier or old.rung != new.rung):
        changed, fitting = "the tier or the rung", "tier"
    elif kind == "wording" and _treatments(old) != _treatments(new):
        changed, fitting = "how it treats another finding", "status"
    else:
        return
    raise refusal(
        shown, f"this changes {changed}, so it is not a correction of {kind}", f"Use --type {fitting}, or scope."
    )


def _outcomes(document: Document) -> dict[str, str | None]:
    return {"": document.outcome} | {
        claim: said.outcome for claim, said in document.assessments.items() if said.outcome
    }


def _states(document: Document) -> set[tuple[str, str, str]]:
    return {(verdict.plan, verdict.name, verdict.state) for verdict in document.verdicts}


def _treatments(document: Document) -> set[tuple[str, str, bool]]:
    return {(treatment.study, treatment.standing, bool(treatment.scope)) for treatment in document.treats}


def _changed_number(old: Document, new: Document) -> str:
    """One that is gone, or that another has replaced. Saying a number once more or once less changes none."""
    before, after = _printed(old), _printed(new)
    gone = [text for text in before - after if text not in after or after - before]
    return gone[0] if gone else _moved_number(old, new)


def _printed(document: Document) -> Counter[str]:
    quoted = (
        printed.text for part in find(document.prose, nodes.Quoted) for printed in in_digits(plain(part.children))
    )
    # In a formula, a whole number is more often part of the notation than a constant.
    constants = (found for maths in find(document.prose, nodes.Maths) for found in re.findall(r"\d*\.\d+", maths.tex))
    guides = (guide for chart in find(document.prose, nodes.Chart) for guide in chart.plot.guides)
    drawn = (f"{end:g}" for guide in guides for end in (guide.at, guide.end) if end is not None)
    return Counter([*(number.text for number in find(document.prose, nodes.Number)), *quoted, *constants, *drawn])


def _moved_number(old: Document, new: Document) -> str:
    """One that stands where another did, among words that are the same."""
    before, after = ({_frame(part): part for part in _passages(document)} for document in (old, new))
    for frame in before.keys() & after.keys():
        pairs = zip(find(before[frame], nodes.Number), find(after[frame], nodes.Number), strict=False)
        if moved := next((was.text for was, now in pairs if was.text != now.text), ""):
            return moved
    return ""


def _passages(document: Document) -> list[nodes.Inlines]:
    """Those whose words occur only once, so that they can be told again."""
    passages = [part.content for part in excerpts(document, 1) if isinstance(part, Excerpt)]
    counts = Counter(map(_frame, passages))
    return [passage for passage in passages if counts[_frame(passage)] == 1]


def _frame(passage: nodes.Inlines) -> str:
    return re.sub(r"[\d.,−-]+", "", plain(passage))
