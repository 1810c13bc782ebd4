"""How to cite a version."""

import re

from findings.archive.dossier import Dossier
from findings.base.settings import Settings
from findings.record.names import part_name
from findings.record.nodes import plain
from findings.record.words import listed
from findings.render.sections.sources import page_url

_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"} | {sign: f"\\{sign}" for sign in "&%$#_"}
_OF_GROUPS = re.compile(
    r"^the\s|[&\d]|\b(?:and|of|for|on|team|group|labs?|laboratory|consortium|collaborat(?:ion|ive|ors)|network"
    r"|committee|organi[sz]ation|institute?|universit(?:y|é|ät)|department|cent(?:er|re)|project|society|association"
    r"|council|foundation|initiative|investigators|contributors|authors|developers|research|study|unit|agency|office"
    r"|hospital|college|school|inc|ltd|llc|gmbh)\b",
    re.IGNORECASE,
)


def is_group(author: str) -> bool:
    """Whether BibTeX would make nonsense of the name by parting it into a given name and a family name."""
    return bool(_OF_GROUPS.search(author)) or author.count(",") > 2 or (" " in author and author.split()[-1].islower())


def cited_title(dossier: Dossier) -> str:
    is_taken_back = dossier.standing.startswith("retracted")
    return f"{dossier.standing.capitalize()}: " * is_taken_back + plain(dossier.document.title)


def _warnings(dossier: Dossier) -> list[str]:
    if retraction := dossier.retraction:
        return [f"Retracted on {retraction.day}"]
    parts = (each for each in dossier.corrections if each.retracts)
    said = [f"Retracted in part on {each.day}: {listed(list(map(part_name, each.retracts)))}" for each in parts]
    for mention in dossier.mentions:
        if mention.standing == "retracted":
            said.append(f"{str(mention.leaves).capitalize()} by {mention.number}")
    return said + [f"Replaced by version {dossier.filings[-1].version}"] * dossier.is_old


def bibtex(dossier: Dossier, settings: Settings) -> str:
    if not (filing := dossier.filing):
        return ""

    def text(words: str) -> str:
        return "".join(_ESCAPES.get(character, character) for character in words)

    fields = {
        "title": f"{{{text(cited_title(dossier))}}}",
        "author": " and ".join(f"{{{text(a)}}}" if is_group(a) else text(a) for a in dossier.document.authors),
        "year": filing.time[:4],
        "howpublished": text(f"{settings.title}, finding {dossier.number}, version {filing.version}"),
        "url": page_url(dossier, settings, versioned=True).replace("{", "%7B").replace("}", "%7D"),
        "note": text(". ".join([*_warnings(dossier), f"Ledger checkpoint {filing.checkpoint}"])),
    }
    lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items() if value)
    return f"@misc{{{dossier.number}v{filing.version},\n{lines}}}"
