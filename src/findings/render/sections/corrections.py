"""What one correction changed: the substance in view, and the rest folded if it is long."""

from dataclasses import dataclass, field

from findings.archive.dossier import Dossier, Filing
from findings.archive.revision import Revised, Reworded
from findings.record.nodes import Blocks, CrossReference, Fact, Facts, Inlines, Link, Paragraph, Styled
from findings.record.words import counted
from findings.render.sections.status import joined, muted

_MOST_UNFOLDED = 6


@dataclass
class Fold(Paragraph):
    """A page opens it to show `hidden`. A PDF prints only the paragraph."""

    summary: str = ""
    hidden: Blocks = field(default_factory=list)


def changes(dossier: Dossier, filing: Filing) -> Blocks:
    if not (revision := dossier.revisions.get(filing.version)):
        return []
    substance, rest = (
        [_fact(dossier, filing, revision, row) for row in rows] for rows in (revision.substance, revision.rest)
    )
    if len(rest) <= _MOST_UNFOLDED:
        return [Facts(substance + rest)] if substance or rest else []
    summary = counted(len(rest), f"{'other ' * bool(substance)}change")
    page = Link(f"{dossier.number}/index.html#trail", ["the finding’s page"])
    fold = Fold([muted(f"{summary} are listed on ", page, ".")], summary=summary, hidden=[Facts(rest)])
    return [Facts(substance), fold] if substance else [fold]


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
