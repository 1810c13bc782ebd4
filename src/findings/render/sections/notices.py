"""The warnings that a reader must see before anything else."""

from collections.abc import Iterator

from findings.archive.catalogue import Remark
from findings.archive.dossier import Corrected, Dossier
from findings.base.deferred import dataclass
from findings.record.names import part_name
from findings.record.nodes import CrossReference, Inlines, Link, Styled, plain
from findings.record.words import counted
from findings.render.sections.pieces import finding_link, joined, sentence


@dataclass
class Notice:
    kind: str
    children: Inlines


def _notice(kind: str, lead: str, *words: Inlines) -> Notice:
    return Notice(kind, joined([[Styled("strong", [lead])], *filter(any, words)], " "))


def notices(dossier: Dossier) -> list[Notice]:
    found = [_draft(dossier)] if dossier.version is None else []
    if retraction := dossier.retraction:
        found.append(_notice("retracted", f"Retracted on {retraction.day}.", [retraction.reason]))
    else:
        found += [_retracted_in_part(dossier, said) for said in dossier.corrections if said.retracts]
    if dossier.is_old:
        found.append(_notice("old", f"This is version {dossier.version}, an old one.", [_latest(dossier), "."]))
    if dossier.rivals and not dossier.is_old:
        rivals = joined([[Link(f"{dossier.number}/v{n}/index.html", [f"version {n}"])] for n in dossier.rivals])
        words: Inlines = ["This version was filed without sight of ", *rivals, "; no correction has settled them."]
        found.append(Notice("old", words))
    found += [_challenge(dossier, said) for said in dossier.mentions if said.standing in ("refuted", "retracted")]
    found += _of_quoted(dossier)
    if dossier.withdrawals:
        gone = CrossReference("trail", [counted(len(dossier.withdrawals), "file")])
        found.append(_notice("old", "Evidence withdrawn.", ["The ledger no longer holds ", gone, "."]))
    return found


def reminder(dossier: Dossier) -> Notice | None:
    """One line that stays in view, for whoever follows a link into the middle of the page."""
    standing, said = dossier.standing, list[Inlines]()
    if is_grave := standing.startswith(("retracted", "refuted")):
        said.append([Styled("strong", [standing.capitalize()]), ": ", CrossReference("top", ["see why"])])
    if dossier.is_old:
        said.append([Styled("strong", ["Old version"]), ": ", _latest(dossier, briefly=True)])
    kind = "retracted" if is_grave and not standing.endswith("in part") else "old"
    return Notice(kind, joined(said, " · ")) if said else None


def _latest(dossier: Dossier, *, briefly: bool = False) -> Link:
    latest = dossier.filings[-1]
    words = f"read version {latest.version}" if briefly else f"Read version {latest.version}, of {latest.time[:10]}"
    return Link(f"{dossier.number}/index.html", [words])


def _draft(dossier: Dossier) -> Notice:
    if not dossier.filings:
        return _notice("draft", "Draft.", ["This is not filed, and may still change."])
    version = dossier.filings[-1].version
    if dossier.has_unfiled_edits:
        return _notice("draft", "Draft.", [f"Version {version} is filed; the changes since are not."])
    return _notice("draft", "Preview.", [f"This is filed as version {version}, and has not changed since."])


def _retracted_in_part(dossier: Dossier, said: Corrected) -> Notice:
    """A claim is quoted, since a later version may have dropped it, or said it again under another name."""
    claims, revision = {claim.id: claim for claim in dossier.claims}, dossier.revisions.get(said.version or 0)
    named: list[Inlines] = []
    for name in said.retracts:
        target = f"claim-{name}" if name in claims else "verdicts" if name in dossier.document.verdict_paths else ""
        words = (
            revision.claims_before.get(name) if revision else [plain(claims[name].children)] if name in claims else []
        )
        named.append([CrossReference(target, [part_name(name)]) if target else part_name(name)])
        named[-1] += [" (“", *words, "”)"] if words else []
    lead, parts = f"Retracted in part on {said.day}:", joined(named, "; ")
    return _notice("in-part", lead, [*parts, "."], [sentence(said.reason)], ["The rest of the finding stands."])


def _challenge(dossier: Dossier, said: Remark) -> Notice:
    lead = f"{said.leaves} by".capitalize()
    by: Inlines = [finding_link(dossier, said), "" if said.study else ", as reported"]
    scope = f": {sentence(said.scope)}" if said.scope else "."
    other = dossier.neighbours.get(said.study or "")
    is_doubted = other and other.standing not in ("unchallenged", "held", "extended")
    itself = f"{other.number} is itself {other.standing}." if other and is_doubted else ""
    return _notice("in-part" if said.scope else "retracted", lead, [*by, scope], [sentence(said.note)], [itself])


def _of_quoted(dossier: Dossier) -> Iterator[Notice]:
    for quoted in dossier.quoted.values():
        if quoted.warning:
            source: Inlines = [Link(f"{quoted.number}/index.html", [quoted.number]), "."]
            kind = "retracted" if quoted.standing in ("retracted", "refuted") else "old"
            yield _notice(kind, "This finding quotes numbers of", source, [quoted.warning])
