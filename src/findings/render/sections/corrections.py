"""What one correction changed: the substance in view, and the rest folded if it is long."""

from dataclasses import field

from findings.archive.dossier import Dossier, Filing
from findings.archive.revision import ROW, Revised, Reworded
from findings.base.deferred import dataclass
from findings.record.nodes import Blocks, CrossReference, Fact, Facts, Inlines, Link, Paragraph, Styled
from findings.record.words import counted
from findings.render.sections.pieces import joined, muted

_MOST_UNFOLDED = 6


@dataclass
class Fold(Paragraph):
    """A page opens it to show `hidden`. A PDF prints only the paragraph."""

    summary: str = ""
    hidden: Blocks = field(default_factory=list)


def changes(dossier: Dossier, filing: Filing) -> Blocks:
    if not (revision := dossier.revisions.get(filing.version)):
        return []
    # A chart or a table has its one line, so its rows are the first to be folded.
    fewer = (revision.rest, [row for row in revision.rest if row.label != ROW])
    few = next((rows for rows in fewer if len(rows) <= _MOST_UNFOLDED), list[Reworded]())
    folded = [row for row in revision.rest if row not in few]
    shown, hidden = (
        [_fact(dossier, filing, revision, row) for row in rows] for rows in (revision.substance + few, folded)
    )
    blocks: Blocks = [Facts(shown)] if shown else []
    if hidden:
        summary = counted(len(hidden), f"{'other ' * bool(shown)}change")
        page = Link(f"{dossier.number}/index.html#trail", ["The finding’s page"])
        blocks.append(Fold([muted(page, f" lists {summary}.")], summary=summary, hidden=[Facts(hidden)]))
    return blocks


def _fact(dossier: Dossier, filing: Filing, revision: Revised, row: Reworded) -> Fact:
    place: Inlines = [row.where]
    if row.anchor and filing.version == dossier.version:
        place = [CrossReference(row.anchor, place)]
    elif row.anchor and dossier.version is not None:
        place = [Link(f"{dossier.number}/v{filing.version}/index.html#{row.anchor}", place)]
    files: list[Inlines] = [
        [Link(f"{dossier.number}/v{version}/{file}", [when])]
        for when, version, file in zip(("before", "after"), (revision.against, filing.version), row.files, strict=False)
        if file and dossier.version is not None
    ]
    data: Inlines = [Styled("online", [" Data: ", *joined(files, " and "), "."])] if files else []
    where: Inlines = [" ", muted("(", *place, ")")] if row.where else []
    return Fact(row.label, [*row.words, *data, *where])
