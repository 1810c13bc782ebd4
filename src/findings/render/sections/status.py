"""The head of a finding: its status, and the warnings that a reader must see first."""

import re
from dataclasses import dataclass

from findings.archive.catalogue import tally
from findings.archive.dossier import Dossier
from findings.record.nodes import (
    Badge,
    Blocks,
    Code,
    CrossReference,
    Fact,
    FindingLink,
    Inline,
    Inlines,
    Link,
    Paragraph,
    Styled,
)
from findings.record.words import TIER_NAMES, counted, listed, share_checked


@dataclass
class Section:
    """A computed part of the page. It is made of the paper's own nodes, so that page and PDF draw it alike."""

    id: str
    title: str
    blocks: Blocks


@dataclass
class Notice:
    kind: str
    children: Inlines


def muted(*children: Inline) -> Styled:
    return Styled("muted", list(children))


def hashed(digest: str) -> Styled:
    return Styled("hash", [digest])


def moment(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"


def claim_label(claim: str) -> str:
    return match[1] if (match := re.fullmatch(r"c(\d+)", claim)) else claim


def claim_mark(claim: str) -> str:
    return f"C{label}" if (label := claim_label(claim)).isdigit() else label


def is_elsewhere(url: str) -> bool:
    """Any other address is a path from the top of the site."""
    return url.lower().startswith(("http://", "https://", "mailto:"))


def joined(parts: list[Inlines], separator: Inline = ", ") -> Inlines:
    return [node for part in parts for node in (separator, *part)][1:]


def status(dossier: Dossier) -> list[Fact]:
    document, facts = dossier.document, []
    if document.outcome:
        facts.append(Fact("Outcome", [Badge(document.outcome)]))
    if document.verdicts:
        facts.append(Fact("Verdicts", [CrossReference("verdicts", [tally(document.verdicts)])]))
    if (coverage := document.coverage)[1] or document.manuscript:
        facts.append(Fact("Numbers", [CrossReference("checked", [share_checked(*coverage)])]))
    if document.tier:
        facts.append(Fact("Tier", [f"{document.tier}, {TIER_NAMES[document.tier]}"]))
    if document.rung:
        facts.append(Fact("Rung", [CrossReference("rung", [document.rung])]))
    if dossier.filings or dossier.histories:
        deciding = [mention for mention in dossier.mentions if mention.standing == dossier.standing]
        by: Inlines = (
            [" ", CrossReference("cited-by", [f"by {listed([m.number for m in deciding])}"])] if deciding else []
        )
        facts.append(Fact("Standing", [Badge(dossier.standing), *by]))
    if corrections := dossier.corrections:
        facts.append(
            Fact("Corrections", [CrossReference("trail", [f"{len(corrections)}, latest {corrections[-1][0]}"])])
        )
    if filing := dossier.filing:
        facts.append(Fact("Version", [CrossReference("trail", [f"v{filing.version}, {filing.time[:10]}"])]))
    return facts


def preface(dossier: Dossier) -> Blocks:
    """Says that the text of a tracked manuscript is not the whole of it."""
    if not (path := dossier.document.manuscript):
        return []
    words = ", which was checked where it lives: its abstract, and each sentence and table that states a number."
    return [Paragraph([muted("From ", Code(path), words)])]


def _draft_notice(dossier: Dossier) -> Notice:
    lead, words = "Draft.", "This is not filed, and may still change."
    if dossier.filings and dossier.has_unfiled_edits:
        words = f"Version {dossier.filings[-1].version} is filed; the changes since are not."
    elif dossier.filings:
        lead, words = "Preview.", f"This is filed as version {dossier.filings[-1].version}, and has not changed since."
    return Notice("draft", [Styled("strong", [lead]), f" {words}"])


def notices(dossier: Dossier) -> list[Notice]:
    found = []
    if dossier.version is None:
        found.append(_draft_notice(dossier))
    if retraction := dossier.retraction:
        found.append(Notice("retracted", [Styled("strong", [f"Retracted on {retraction[0]}."]), f" {retraction[1]}"]))
    if dossier.is_old:
        latest = dossier.filings[-1]
        current = Link(f"{dossier.number}/index.html", [f"Read version {latest.version}, of {latest.time[:10]}"])
        found.append(
            Notice("old", [Styled("strong", [f"This is version {dossier.version}, an old one."]), " ", current, "."])
        )
    if dossier.rivals and not dossier.is_old:
        rivals = joined([[Link(f"{dossier.number}/v{n}/index.html", [f"version {n}"])] for n in dossier.rivals])
        found.append(
            Notice("old", ["This version was filed without sight of ", *rivals, "; no correction has settled them."])
        )
    for mention in dossier.said_of:
        if mention.study and mention.standing in ("refuted", "retracted"):
            by = FindingLink(mention.study, mention.number)
            found.append(Notice("retracted", [Styled("strong", [f"{mention.standing.capitalize()} by "]), by, "."]))
    if dossier.withdrawals:
        gone = CrossReference("trail", [counted(len(dossier.withdrawals), "file")])
        found.append(
            Notice("old", [Styled("strong", ["Evidence withdrawn."]), " The ledger no longer holds ", gone, "."])
        )
    return found
