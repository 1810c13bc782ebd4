"""The head of a finding: its status."""

from findings.archive.catalogue import tally
from findings.archive.dossier import Dossier
from findings.record.names import part_name
from findings.record.nodes import (
    Badge,
    Blocks,
    Code,
    CrossReference,
    Fact,
    Inlines,
    Paragraph,
)
from findings.record.words import TIER_NAMES, listed, share_checked
from findings.render.sections.pieces import muted


def status(dossier: Dossier) -> list[Fact]:
    document, facts = dossier.document, []
    if document.outcome:
        facts.append(Fact("Outcome", [Badge(document.outcome)]))
    if document.verdicts:
        facts.append(
            Fact("Verdicts", [CrossReference("verdicts", [tally(document.verdicts, dossier.retracted_parts)])])
        )
    if (coverage := dossier.coverage)[1] or document.manuscript:
        facts.append(Fact("Numbers", [CrossReference("checked", [share_checked(*coverage)])]))
    if document.tier:
        facts.append(Fact("Tier", [f"{document.tier}, {TIER_NAMES[document.tier]}"]))
    if document.rung:
        facts.append(Fact("Rung", [CrossReference("rung", [document.rung])]))
    if dossier.filings or dossier.histories:
        facts.append(Fact("Standing", [Badge(dossier.standing), *_why_it_stands_so(dossier)]))
    if found := dossier.found:
        facts.append(Fact("Found", [found]))
    if corrections := dossier.corrections:
        facts.append(
            Fact("Corrections", [CrossReference("trail", [f"{len(corrections)}, latest {corrections[-1].day}"])])
        )
    if filing := dossier.filing:
        facts.append(Fact("Version", [CrossReference("trail", [f"v{filing.version}, {filing.time[:10]}"])]))
    return facts


def _why_it_stands_so(dossier: Dossier) -> Inlines:
    if (standing := dossier.standing) == "retracted in part" and (parts := sorted(dossier.retracted_parts)):
        return [" ", CrossReference("trail", [listed(list(map(part_name, parts)))])]
    deciding = [mention for mention in dossier.mentions if mention.leaves == standing]
    by = listed([f"{mention.number} ({mention.scope})" if mention.scope else mention.number for mention in deciding])
    return [" ", CrossReference("cited-by", [f"by {by}"])] if deciding else []


def words_of(dossier: Dossier) -> dict[str, str | None]:
    """Its word on each of the scales."""
    document, standing = dossier.document, dossier.standing if dossier.filings or dossier.histories else None
    return {"Outcome": document.outcome, "Tier": document.tier, "Rung": document.rung, "Standing": standing}


def preface(dossier: Dossier) -> Blocks:
    """Says that the text of a tracked manuscript is not the whole of it."""
    if not (path := dossier.document.manuscript):
        return []
    words = ", which was checked where it lives: its abstract, and each sentence and table that states a number."
    return [Paragraph([muted("From ", Code(path), words)])]
