"""Writing the right digits over wrong ones. Every check imports this, so what it needs is imported late."""

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from findings.base.deferred import dataclass
from findings.workspace.folder import Study

if TYPE_CHECKING:
    from findings.document.analysis import Analysis
    from findings.document.tracked.tracking import Tracking
    from findings.manuscript.mentions import Mention

Fixing = Literal["placeholders", "all"]


@dataclass
class Fixed:
    path: str
    line: int
    before: str
    after: str
    sentence: str


def fix_numbers(study: Study, fixing: Fixing) -> tuple[list[Fixed], list[str]]:
    """What was changed, and where each Word file is kept as it was."""
    from findings.workflow.authoring.examining import examine

    if not (analysis := examine(study).analysis):
        return [], []
    fixed, kept = _fix_manuscript(study, analysis.tracking, fixing) if analysis.tracking else ([], [])
    return fixed + _fix_paper(study, analysis, fixing), kept


def _fix_manuscript(study: Study, tracking: "Tracking", fixing: Fixing) -> tuple[list[Fixed], list[str]]:
    from findings.workflow.authoring.tracked import rewrite_numbers

    changes = [(old, fix.replacement) for old, fix in tracking.mends.items() if fixing == "all" or fix.is_safe]
    kept, mended = rewrite_numbers(study, tracking, changes) if changes else [], _as_mended(changes)
    # A macro's number is mended once, however often it is used.
    olds = {old.digits_range.in_source(): old for old, _ in changes}.values()
    return [_fixed(old, mended[old]) for old in olds], kept


def _as_mended(changes: "list[tuple[Mention, str]]") -> "dict[Mention, Mention]":
    """Each number in its passage as that reads once all of them are changed."""
    from findings.manuscript.text import Source

    mended, by_passage = {}, defaultdict(list)
    for old, new in sorted(changes, key=lambda change: change[0].start):
        by_passage[old.passage].append((old, new))
    for passage, own in by_passage.items():
        text, done, after = "", 0, replace(passage)
        for old, new in own:
            text, done = text + passage.text.value[done : old.start] + new, old.end
            printed = replace(old.printed, text=new)
            mended[old] = replace(old, passage=after, start=len(text) - len(new), end=len(text), printed=printed)
        after.text = Source(text + passage.text.value[done:], "")
    return mended


def _fixed(old: "Mention", new: "Mention") -> Fixed:
    heads = ", ".join(filter(None, new.passage.headings))
    around = f"{heads}: {new.passage.text.value}" if heads else new.sentence
    return Fixed(old.range.in_source()[0].shown, old.range.line, old.printed.text, new.printed.text, around)


def _fix_paper(study: Study, analysis: "Analysis", fixing: Fixing) -> list[Fixed]:
    from findings.manuscript.markdown.ruled_tables import in_its_table
    from findings.manuscript.text import Revision, Text
    from findings.workflow.authoring.examining import examine, save

    source, revisions = analysis.source, {}
    for problem in analysis.problems:
        if problem.fix and problem.path == source.shown and (fixing == "all" or problem.fix.is_safe):
            start, end = source.offsets(problem)
            revisions[start] = Revision(start, end, problem.fix.replacement)
    if not revisions:
        return []
    places = ((at, mention, mention.range.in_source()) for at, mention in enumerate(analysis.mentions))
    wrong = [(at, mention) for at, mention, (file, start, _) in places if file is source and start in revisions]
    placed: dict[int, tuple[Text, Revision]] = {start: (source, revision) for start, revision in revisions.items()}
    for _, mention in wrong:
        start = mention.range.in_source()[1]
        placed[start] = in_its_table(mention.range, revisions[start].replacement or "") or placed[start]
    save(study, source, source.revised(placed.values()))
    mended = examine(study).readable().mentions
    return [_fixed(old, new) for at, old in wrong for new in mended[at : at + 1]]
